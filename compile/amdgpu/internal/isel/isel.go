// Package isel turns lowered IR into machine instructions on virtual registers.
//
// A value is a list of dwords, each a register or a constant, so regrouping one costs
// nothing and a half that is known to be zero stays known. A boolean is a lane mask, whose
// bits for inactive lanes are arbitrary. Arithmetic goes to the scalar unit whenever that
// has the operation and no operand is in a VGPR. An instruction may absorb the one that
// computes its operand; that one is selected all the same, and deleted if it ends up unused.
package isel

import (
	"slices"

	"github.com/gpuobj/gpuobj/compile/amdgpu/internal/abi"
	"github.com/gpuobj/gpuobj/compile/amdgpu/internal/flow"
	"github.com/gpuobj/gpuobj/compile/amdgpu/internal/mir"
	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/hsaco/isa"
)

// value is the dwords of an IR value, the lowest first.
type value []mir.Operand

func (x value) low() value  { return x[:1] }
func (x value) high() value { return x[1:2] }

func (x value) has(kind mir.Kind) bool {
	return slices.ContainsFunc(x, func(o mir.Operand) bool { return o.Kind == kind })
}

// isScalar reports whether the scalar unit can read x.
func (x value) isScalar() bool { return !x.has(mir.VGPR) }

// is reports whether every dword of x is the constant n.
func (x value) is(n int64) bool {
	return !slices.ContainsFunc(x, func(o mir.Operand) bool { return o.Kind != mir.Const || o.Value != n })
}

type selector struct {
	*mir.Func
	t     *mir.Target
	plan  *flow.Plan
	iface *abi.Interface
	err   error

	values []value // by id
	uses   []int32
	fused  []bool              // it absorbed another instruction
	tuples map[*ir.Value]value // descriptors, in registers of their own

	at     *ir.Value
	block  *mir.Block
	copies map[copyKey]mir.Operand // the constants and SGPRs that this block has copied
	bases  map[baseKey]value       // and the addresses that it has offset

	blocks   []*mir.Block  // by id
	masks    []value       // by id: the lanes that wait at each block
	anchored [][]*ir.Block // by id: the blocks whose masks each starts
	diverged map[*mir.Block]bool
	pixels   pixelState
}

// Select compiles a planned function. Unless scratch is set or it reaches there, it gets no private memory.
func Select(plan *flow.Plan, t *mir.Target, iface *abi.Interface, scratch bool) (*mir.Func, abi.Start, error) {
	f := plan.Func
	scratch = scratch || iface.ScratchSize > 0 || iface.UsesPrivate && iface.Kind != abi.Callable
	s := &selector{
		Func: &mir.Func{Target: t, ScratchSize: iface.ScratchSize, HasScratch: scratch},
		t:    t, plan: plan, iface: iface,
		values: make([]value, f.NumValues()), uses: f.UseCounts(), fused: make([]bool, f.NumValues()),
		tuples: map[*ir.Value]value{}, copies: map[copyKey]mir.Operand{}, bases: map[baseKey]value{},
		diverged: map[*mir.Block]bool{}, at: f.Value,
	}
	s.Regs = make([]mir.Reg, 0, 2*f.NumValues())
	s.Limit, s.Reserved = iface.Limits(t)
	s.makeBlocks()
	s.makePhis()
	start := iface.Start(t, func(param int) bool { return s.uses[param] > 0 }, s.HasScratch)
	for b := range ir.Forward(f.Blocks) {
		if s.enter(b); b.ID == 0 {
			s.prologue(&start)
		}
		for _, s.at = range b.Instrs {
			if s.at.Op.IsTerminator() {
				s.leave(b)
			} else if s.at.Op != ir.OpPhi {
				s.values[s.at.ID] = s.instruction(s.at)
			}
			if s.err != nil {
				return nil, start, s.err
			}
		}
	}
	s.DeadCode()
	return s.Func, start, nil
}

// fail notes the first error, and returns a stand-in for the current instruction's value.
func (s *selector) fail(format string, args ...any) value {
	if s.err == nil {
		s.err = mir.Errorf(s.at.Pos, format, args...)
	}
	return s.filled(mir.Operand{Kind: mir.Undef}, 32)
}

// dwords returns how many a value of a type has. Each lane of a vector starts a new one.
func (s *selector) dwords(t *ir.Type) (n int) {
	switch {
	case t.IsBool():
		return s.t.MaskDwords()
	case t.Kind == ir.Struct:
		return s.startOf(t, len(t.Fields))
	case t.IsComposite():
		return t.Len * s.dwords(t.Elem)
	}
	return (abi.Bits(t) + 31) / 32
}

// startOf returns the first dword of part i of a composite.
func (s *selector) startOf(t *ir.Type, i int) (n int) {
	if t.Kind != ir.Struct {
		return i * s.dwords(t.Elem)
	}
	for _, field := range t.Fields[:i] {
		n += s.dwords(field)
	}
	return n
}

func (s *selector) filled(o mir.Operand, n int) value {
	x := s.Operands(n)
	for i := range x {
		x[i] = o
	}
	return x
}

func (s *selector) imm(n int64) value { return s.List(mir.Imm(int64(int32(n)))) }

func (s *selector) imm64(n int64) value { return s.join(s.imm(n), s.imm(n>>32)) }

// spread returns a range of registers as a value.
func (s *selector) spread(o mir.Operand) value {
	x := s.Operands(int(o.Count))
	for i := range x {
		x[i] = mir.Regs(o.Kind, int(o.Reg)+i, 1)
	}
	return x
}

func (s *selector) join(x, y value) value {
	if len(x) == 0 {
		return y
	}
	return append(append(s.Operands(len(x) + len(y))[:0], x...), y...)
}

func (s *selector) value(v *ir.Value) value {
	if v.IsLocal() {
		return s.values[v.ID]
	}
	n := s.dwords(v.Type)
	switch {
	case v.Op == ir.OpConst && v.Type.IsBool():
		return s.filled(mir.Imm(-int64(v.Imm)), n)
	case v.Op == ir.OpConst && n == 1:
		return s.imm(int64(v.Imm))
	case v.Op == ir.OpConst:
		return s.join(s.imm64(int64(v.Imm)), s.filled(mir.Imm(int64(v.Imm)>>63), n-2))
	case v.Op == ir.OpZero:
		return s.filled(mir.Imm(0), n)
	case v.Op == ir.OpAggregate:
		return s.concatenate(v.Args)
	}
	return s.filled(mir.Operand{Kind: mir.Undef}, n)
}

func (s *selector) concatenate(parts []*ir.Value) value {
	x := value(s.Operands(len(parts))[:0])
	for _, part := range parts {
		x = append(x, s.value(part)...)
	}
	return x
}

// absorbable reports whether the current instruction is all that needs v, and v does op.
func (s *selector) absorbable(v *ir.Value, op ir.Op) bool {
	return v.Op == op && v.Block == s.at.Block && s.uses[v.ID] == 1
}

func (s *selector) instruction(v *ir.Value) value {
	switch v.Op {
	case ir.OpBitcast, ir.OpPtrToInt, ir.OpIntToPtr:
		return s.value(v.Args[0])
	case ir.OpFreeze:
		return s.inVGPRs(s.value(v.Args[0]))
	case ir.OpConstruct:
		return s.construct(v)
	case ir.OpExtractElement, ir.OpExtractValue:
		return s.extract(v)
	case ir.OpTrunc, ir.OpZExt, ir.OpSExt:
		return s.resize(v)
	case ir.OpSelect:
		return s.choose(v.Args[0], s.value(v.Args[1]), s.value(v.Args[2]), v.Type.IsBool())
	case ir.OpICmp, ir.OpFCmp:
		return s.compare(v)
	case ir.OpLoad, ir.OpStore, ir.OpAtomicRMW, ir.OpCmpXchg:
		return s.access(v)
	case ir.OpFence:
		s.release(v)
		s.acquire(v)
		return nil
	case ir.OpCall:
		return s.call(v)
	}
	switch {
	case v.Type.IsComposite() || !v.Op.IsBinary() && v.Op != ir.OpFNeg && v.Op != ir.OpGPU:
		return s.fail("this form of %v is not supported", v.Op)
	case v.Type.Kind != ir.Int:
		return s.float(v)
	case v.Type.IsBool():
		return s.logic(v)
	case v.Type.Bits > 32:
		return s.integer64(v)
	}
	return s.integer(v)
}

// construct also gathers what may be a descriptor, so that every block that uses it shares one copy.
func (s *selector) construct(v *ir.Value) value {
	x := s.concatenate(v.Args)
	if (len(x) == 4 || len(x) == 8) && x.isScalar() {
		s.tuples[v] = s.spread(s.gather(x, mir.SGPR))
	}
	return x
}

func (s *selector) descriptor(v *ir.Value) value {
	if tuple := s.tuples[v]; tuple != nil {
		return tuple
	}
	return s.value(v)
}

func (s *selector) extract(v *ir.Value) value {
	x, t, path := s.value(v.Args[0]), v.Args[0].Type, v.Indices()
	if v.Op == ir.OpExtractElement {
		if index := v.Args[1]; index.Op != ir.OpConst || index.Imm >= uint64(t.Len) {
			return s.fail("this form of %v is not supported", v.Op)
		}
		path = []uint32{uint32(v.Args[1].Imm)}
	}
	for _, i := range path {
		x, t = x[s.startOf(t, int(i)):], t.Part(int(i))
	}
	return x[:s.dwords(t)]
}

// makePhis gives each phi its registers. A uniform one is scalar, unless a value that the
// vector unit computes flows into it.
func (s *selector) makePhis() {
	f := s.plan.Func
	if len(f.Blocks) == 1 {
		return
	}
	vector := make([]bool, f.NumValues())
	isVector := func(v *ir.Value) bool {
		return v.IsLocal() && !v.Type.IsBool() && (vector[v.ID] || s.plan.Divergent(v))
	}
	for grew := true; grew; {
		grew = false
		for v := range f.Instrs() {
			if !isVector(v) && !v.Type.IsBool() && s.isVectorResult(v, slices.ContainsFunc(v.Args, isVector)) {
				vector[v.ID], grew = true, true
			}
		}
	}
	for b := range ir.Forward(f.Blocks) {
		for _, phi := range b.Phis() {
			file := mir.SGPR
			if isVector(phi) {
				file = mir.VGPR
			}
			s.values[phi.ID] = s.spread(s.NewTuple(file, s.dwords(phi.Type)))
		}
	}
}

// isVectorResult foresees where a uniform value will be. A wrong guess costs a copy.
func (s *selector) isVectorResult(v *ir.Value, vectorOperand bool) bool {
	switch v.Op {
	case ir.OpLoad:
		return v.Args[0].Type.Space != abi.Invariant && v.Args[0].Type.Space != abi.InvariantBuffer
	case ir.OpCall:
		name := v.Callee().Name()
		if s.t.TraitsOf(name)&mir.Gathers != 0 || leavesFloats(name) {
			return false
		}
		return vectorOperand || s.scalarTwin(name) == ""
	case ir.OpFAdd, ir.OpFSub, ir.OpFMul, ir.OpFDiv:
		return true
	}
	return vectorOperand || v.GPU() == ir.Fma
}

// exec returns the mask of active lanes, as an instruction's operand.
func (s *selector) exec() value { return s.spread(s.t.Exec()) }

func (s *selector) fixed(register, count int) value {
	return s.spread(mir.Regs(mir.Fixed, register, count))
}

func (s *selector) m0() value { return s.fixed(isa.M0, 1) }
