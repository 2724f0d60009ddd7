package directx

import (
	"slices"
	"strings"

	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/compile/opt"
)

// intrinsic is an llvm.dx function that is one GPU operation.
type intrinsic struct {
	name string
	op   ir.GPUOp

	// The operation's names for the function's arguments, if they are not simply its
	// first operands. A name followed by "=" takes the constant and no argument.
	arguments string
	constant  int
}

const (
	sampling = "handle sampler coordinate "
	barrier  = "flags="
	reduce   = "x reduction="

	group, device, sync = int(ir.FenceShared), int(ir.FenceDevice), int(ir.SyncGroup)
)

var intrinsics = [...]intrinsic{
	{name: "asdouble", op: ir.MakeDouble},
	{name: "cross", op: ir.Cross}, {name: "degrees", op: ir.Degrees}, {name: "radians", op: ir.Radians},
	{name: "nclamp", op: ir.FClamp}, {name: "sclamp", op: ir.SClamp}, {name: "uclamp", op: ir.UClamp},
	{name: "fdot", op: ir.FDot}, {name: "sdot", op: ir.SDot}, {name: "udot", op: ir.UDot},
	{name: "imad", op: ir.SMad}, {name: "umad", op: ir.UMad}, {name: "frac", op: ir.Frac},
	{name: "isinf", op: ir.IsInf}, {name: "isnan", op: ir.IsNaN}, {name: "lerp", op: ir.Lerp},
	{name: "normalize", op: ir.Normalize}, {name: "rsqrt", op: ir.Rsqrt}, {name: "saturate", op: ir.Saturate},
	{name: "step", op: ir.Step}, {name: "firstbitlow", op: ir.FirstBitLow},
	{name: "legacyf16tof32", op: ir.F16ToF32}, {name: "legacyf32tof16", op: ir.F32ToF16},
	{name: "dot4add.i8packed", op: ir.Dot4AddI8, arguments: "sum x y"},
	{name: "dot4add.u8packed", op: ir.Dot4AddU8, arguments: "sum x y"},

	{name: "ddx.coarse", op: ir.DdxCoarse}, {name: "ddy.coarse", op: ir.DdyCoarse},
	{name: "ddx.fine", op: ir.DdxFine}, {name: "ddy.fine", op: ir.DdyFine}, {name: "discard", op: ir.Discard},
	{name: "thread.id", op: ir.ThreadID}, {name: "thread.id.in.group", op: ir.ThreadIDInGroup},
	{name: "group.id", op: ir.GroupID}, {name: "flattened.thread.id.in.group", op: ir.FlatThreadIDInGroup},
	{"group.memory.barrier", ir.Barrier, barrier, group},
	{"group.memory.barrier.with.group.sync", ir.Barrier, barrier, group | sync},
	{"device.memory.barrier", ir.Barrier, barrier, device},
	{"device.memory.barrier.with.group.sync", ir.Barrier, barrier, device | sync},
	{"all.memory.barrier", ir.Barrier, barrier, group | device},
	{"all.memory.barrier.with.group.sync", ir.Barrier, barrier, group | device | sync},

	{name: "wave.all", op: ir.WaveAll}, {name: "wave.any", op: ir.WaveAny}, {name: "wave.all.equal", op: ir.WaveAllEqual},
	{name: "wave.ballot", op: ir.WaveBallot}, {name: "wave.active.countbits", op: ir.WaveCountBits},
	{name: "wave.prefix.bit.count", op: ir.WavePrefixCountBits}, {name: "wave.getlaneindex", op: ir.WaveLaneIndex},
	{name: "wave.get.lane.count", op: ir.WaveLaneCount}, {name: "wave.is.first.lane", op: ir.WaveIsFirstLane},
	{name: "wave.readlane", op: ir.WaveReadLane},
	{"wave.reduce.sum", ir.WaveReduce, reduce, int(ir.ReduceSum)},
	{"wave.reduce.usum", ir.WaveReduce, reduce, int(ir.ReduceUSum)},
	{"wave.reduce.min", ir.WaveReduce, reduce, int(ir.ReduceMin)},
	{"wave.reduce.umin", ir.WaveReduce, reduce, int(ir.ReduceUMin)},
	{"wave.reduce.max", ir.WaveReduce, reduce, int(ir.ReduceMax)},
	{"wave.reduce.umax", ir.WaveReduce, reduce, int(ir.ReduceUMax)},
	{"wave.reduce.and", ir.WaveReduce, reduce, int(ir.ReduceAnd)},
	{"wave.reduce.or", ir.WaveReduce, reduce, int(ir.ReduceOr)},
	{"wave.reduce.xor", ir.WaveReduce, reduce, int(ir.ReduceXor)},
	{"wave.product", ir.WaveReduce, reduce, int(ir.ReduceProduct)},
	{"wave.uproduct", ir.WaveReduce, reduce, int(ir.ReduceUProduct)},
	{"wave.prefix.sum", ir.WavePrefix, reduce, int(ir.ReduceSum)},
	{"wave.prefix.usum", ir.WavePrefix, reduce, int(ir.ReduceUSum)},
	{"wave.prefix.product", ir.WavePrefix, reduce, int(ir.ReduceProduct)},
	{"wave.prefix.uproduct", ir.WavePrefix, reduce, int(ir.ReduceUProduct)},
	{"quad.read.across.x", ir.QuadSwap, "x direction=", 0},
	{"quad.read.across.y", ir.QuadSwap, "x direction=", 1},
	{"quad.read.across.diagonal", ir.QuadSwap, "x direction=", 2},

	{name: "resource.nonuniformindex", op: ir.NonUniform},
	{name: "resource.updatecounter", op: ir.UpdateCounter},
	{name: "resource.getdimensions.x", op: ir.BufferSize},
	{name: "resource.getdimensions.xy", op: ir.TextureSize, arguments: "handle"},
	{name: "resource.load.typedbuffer", op: ir.TexelLoad, arguments: "handle coordinate"},
	{name: "resource.store.typedbuffer", op: ir.TexelStore, arguments: "handle coordinate value"},
	{name: "resource.load.rawbuffer", op: ir.RawLoad, arguments: "handle element offset"},
	{name: "resource.store.rawbuffer", op: ir.RawStore, arguments: "handle element offset value"},
	{name: "resource.load.level", op: ir.TexelLoad},
	{name: "resource.store.texture", op: ir.TexelStore, arguments: "handle coordinate value"},
	{name: "resource.sample", op: ir.Sample, arguments: sampling + "offset"},
	{name: "resource.sample.clamp", op: ir.Sample},
	{name: "resource.samplebias", op: ir.SampleBias, arguments: sampling + "bias offset"},
	{name: "resource.samplebias.clamp", op: ir.SampleBias, arguments: sampling + "bias offset clamp"},
	{name: "resource.samplelevel", op: ir.SampleLevel, arguments: sampling + "level offset"},
	{name: "resource.samplegrad", op: ir.SampleGrad, arguments: sampling + "ddx ddy offset"},
	{name: "resource.samplegrad.clamp", op: ir.SampleGrad, arguments: sampling + "ddx ddy offset clamp"},
	{name: "resource.samplecmp", op: ir.SampleCmp, arguments: sampling + "reference offset"},
	{name: "resource.samplecmp.clamp", op: ir.SampleCmp, arguments: sampling + "reference offset clamp"},
	{name: "resource.samplecmplevelzero", op: ir.SampleCmpLevel, arguments: sampling + "reference offset"},
	{name: "resource.gather", op: ir.Gather, arguments: sampling + "channel offset"},
	{name: "resource.gather.cmp", op: ir.Gather, arguments: sampling + "reference channel offset"},
	{"resource.calculate.lod", ir.QueryLOD, sampling + "clamped=", 1},
	{"resource.calculate.lod.unclamped", ir.QueryLOD, sampling + "clamped=", 0},
}

// lookup returns the row with the longest name that f has, since one name may start another.
func lookup(f *ir.Function) (found *intrinsic) {
	for i := range intrinsics {
		row := &intrinsics[i]
		if opt.IsIntrinsic(f, "dx."+row.name) && (found == nil || len(row.name) > len(found.name)) {
			found = row
		}
	}
	return found
}

// converter rewrites one function.
type converter struct {
	*importer
	*ir.Builder
	*ir.Module
	statusRead map[*ir.Value]bool // the loads whose second result is used
}

func (im *importer) convertFunctions() {
	rows := map[*ir.Function]*intrinsic{}
	for _, f := range im.Funcs {
		rows[f] = lookup(f)
	}
	for _, f := range im.Definitions() {
		c := &converter{importer: im, Module: im.Module}
		im.splitChoices(f)
		c.findStatusReads(f)
		f.Rewrite(func(b *ir.Builder, v *ir.Value) *ir.Value {
			if c.Builder = b; im.err != nil {
				return v
			} else if row := rows[v.Callee()]; row != nil {
				return c.operation(v, row)
			}
			return c.convert(v)
		})
	}
}

// findStatusReads notes which loads have their status read.
func (c *converter) findStatusReads(f *ir.Function) {
	c.statusRead = map[*ir.Value]bool{}
	for v := range f.Instrs() {
		for _, arg := range v.Args {
			if arg.Op == ir.OpCall && (v.Op != ir.OpExtractValue || v.Indices()[0] != 0) {
				c.statusRead[arg] = true
			}
		}
	}
}

// reject reports a fault in v, and returns a value that can stand for its result.
func (c *converter) reject(v *ir.Value, rule string) *ir.Value {
	name := v.Op.String()
	if callee := v.Callee(); callee != nil {
		name = callee.Name()
	}
	c.failf(v.Pos, "%s %s", name, rule)
	return c.Undef(v.Type)
}

func (c *converter) operation(call *ir.Value, row *intrinsic) *ir.Value {
	operands := strings.Fields(strings.ReplaceAll(row.op.Info().Operands, "?", ""))
	names, given := operands, call.CallArgs()
	if row.arguments != "" {
		names = strings.Fields(row.arguments)
	}
	args := slices.Repeat([]*ir.Value{c.Absent()}, len(operands))
	for _, name := range names {
		name, isConstant := strings.CutSuffix(name, "=")
		at := slices.Index(operands, name)
		switch {
		case isConstant:
			args[at] = c.Const32(row.constant)
		case len(given) == 0:
			return c.reject(call, "lacks the argument "+name)
		case !c.fits(name, given[0], call.Args[0].Type):
			return c.reject(call, "has the wrong type of "+name)
		default:
			args[at], given = given[0], given[1:]
		}
	}
	if len(given) > 0 {
		return c.reject(call, "has too many arguments")
	} else if row.op == ir.Cross && call.Type.Lanes() != 3 {
		return c.reject(call, "needs vectors of three")
	}
	if (row.op == ir.RawLoad || row.op == ir.RawStore) && args[0].Type.Resource.Shape == ir.RawBuffer {
		args[1], args[len(args)-1] = c.sum(args[len(args)-1], args[1]), c.Absent()
	}
	return c.result(call, row.op, args)
}

// fits reports whether an argument suits an operand. first is the type of the first argument.
func (c *converter) fits(operand string, arg *ir.Value, first *ir.Type) bool {
	switch t := arg.Type; operand {
	case "handle", "sampler":
		return t.Kind == ir.Handle
	case "condition":
		return t == c.Bool
	case "axis", "lane", "index", "element", "channel":
		return t == c.I32
	case "x", "y", "z", "t", "low", "high", "sum":
		return t == first && isNumeric(t)
	case "bias", "clamp", "reference":
		return t == c.F32
	default:
		return isNumeric(t)
	}
}

// resultOf returns the type that an operation gives for its first operand, or nil if the
// intrinsic may choose.
func (c *converter) resultOf(op ir.GPUOp, first *ir.Type) *ir.Type {
	switch op {
	case ir.IsInf, ir.IsNaN, ir.WaveAllEqual:
		return c.WithScalar(first, c.Bool)
	case ir.WaveAny, ir.WaveAll, ir.WaveIsFirstLane:
		return c.Bool
	case ir.FirstBitLow, ir.F32ToF16, ir.ThreadID, ir.GroupID, ir.ThreadIDInGroup, ir.FlatThreadIDInGroup,
		ir.WaveLaneIndex,
		ir.WaveLaneCount, ir.WaveCountBits, ir.WavePrefixCountBits, ir.UpdateCounter, ir.BufferSize:
		return c.WithScalar(first, c.I32)
	case ir.F16ToF32, ir.QueryLOD:
		return c.WithScalar(first, c.F32)
	case ir.MakeDouble:
		return c.WithScalar(first, c.F64)
	case ir.WaveBallot:
		return c.Vector(c.I32, 4)
	case ir.FDot, ir.SDot, ir.UDot:
		return first.Scalar()
	case ir.Discard, ir.Barrier, ir.RawStore, ir.TexelStore:
		return c.Void
	}
	if first.Kind == ir.Handle {
		return nil
	}
	return first
}

func isNumeric(t *ir.Type) bool { return t.Scalar().Kind == ir.Int || t.Scalar().Kind == ir.Float }

func (c *converter) sum(x, y *ir.Value) *ir.Value {
	if y.IsZero() || y.IsUndefined() {
		return x
	}
	return c.Binary(ir.OpAdd, x, y)
}

// result appends the operation that stands for a call. A load gives its value with a
// flag, where the operation has a status.
func (c *converter) result(call *ir.Value, op ir.GPUOp, args []*ir.Value) *ir.Value {
	t, wanted := call.Type, c.resultOf(op, call.Args[0].Type)
	switch isLoad := op == ir.TexelLoad || op == ir.RawLoad; {
	case t == wanted, wanted == nil && isNumeric(t):
		return c.GPU(op, t, args...)
	case op == ir.WaveBallot && slices.Equal(t.Fields, []*ir.Type{c.I32, c.I32, c.I32, c.I32}):
		return c.Construct(t, opt.Parts(c.Builder, c.GPU(op, wanted, args...))...)
	case !isLoad || len(t.Fields) != 2 || !isNumeric(t.Fields[0]) || !t.Fields[1].IsBool():
		return c.reject(call, "has the wrong type of result")
	case !c.statusRead[call]:
		return c.Construct(t, c.GPU(op, t.Fields[0], args...), c.Undef(c.Bool))
	}
	pair := c.GPU(op, c.Tuple(t.Fields[0], c.I32), args...)
	return c.Construct(t, c.Extract(pair, 0), c.GPU(ir.FullyMapped, c.Bool, c.Extract(pair, 1)))
}
