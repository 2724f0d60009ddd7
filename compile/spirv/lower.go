package spirv

import (
	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/compile/opt"
	spv "github.com/gpuobj/gpuobj/spirvbin"
)

// lower rewrites what SPIR-V has no instruction for, so that the optimiser can tidy the result.
func (s *stage) lower(f *ir.Function) {
	s.exposeVertices(f)
	changed := false
	f.Rewrite(func(b *ir.Builder, v *ir.Value) *ir.Value {
		lowered := s.lowerInstruction(lowerer{b}, v)
		changed = changed || lowered != v
		return lowered
	})
	if changed && !s.Unoptimized {
		opt.NumberValues(f)
		opt.Simplify(f)
	}
}

// lowerer writes the replacements.
type lowerer struct{ *ir.Builder }

func (s *stage) lowerInstruction(l lowerer, v *ir.Value) *ir.Value {
	if v.Op == ir.OpLoad || v.Op == ir.OpStore {
		if a := s.adapters[v.Address().Root().Global()]; a != nil {
			return a.rewrite(l.Builder, v)
		}
	}
	switch v.GPU() {
	case ir.EvalCentroid, ir.EvalSample, ir.EvalSnapped:
		s.checkReread(v)
		if a := s.adapters[v.Args[0].Root().Global()]; a != nil && a.isPlain() {
			v.Args[0] = pointerTo(l.Builder, a.target, indices(v.Args[0]))
		}
	case ir.RawLoad:
		return l.rawLoad(v.Type, v.Args[0], opt.Resize(l.Builder, v.Args[1], l.I32))
	case ir.RawStore:
		l.rawStore(v.Args[2], v.Args[0], opt.Resize(l.Builder, v.Args[1], l.I32))
		return nil
	case ir.RawOffset:
		return l.Const(v.Type, s.rawOffset(v.Args[0].Type, int(v.Args[1].Imm)))
	case ir.RawPointer:
		if v.Type.Elem.Bits != 32 {
			s.failf(v.Pos, "a %d-bit atomic on a ByteAddressBuffer is not supported in SPIR-V", v.Type.Elem.Bits)
		}
		return l.GPU(ir.BufferPointer, v.Type, v.Args[0], l.with(ir.OpLShr, v.Args[1], 2))
	case ir.CountBits, ir.ReverseBits, ir.FirstBitLow, ir.FirstBitHigh, ir.FirstBitSHigh:
		if v.Args[0].Type.Scalar().Bits != 32 {
			return l.bitsOfOtherWidth(v.GPU(), v.Type, v.Args[0])
		}
	case ir.Msad:
		return l.maskedDifferences(v)
	case ir.SamplePosition:
		return l.samplePosition(v)
	case ir.WaveLaneIndex:
		s.needs(Vulkan1_1, v.Pos, "a wave operation")
		return s.readBuiltIn(l.Builder, spv.BuiltInSubgroupLocalInvocationId, v.Type)
	case ir.QuadReadLane:
		if v.Args[1].IsLocal() && s.version < spv.Version1_5 { // where the lane of a broadcast must be constant
			s.quads = true
			own := s.readBuiltIn(l.Builder, spv.BuiltInSubgroupLocalInvocationId, l.I32)
			lane := l.Binary(ir.OpOr, l.with(ir.OpAnd, own, ^uint64(3)), l.with(ir.OpAnd, l.resize(v.Args[1], 32), 3))
			return l.GPU(ir.WaveReadLane, v.Type, v.Args[0], lane)
		}
	case ir.WaveLaneCount:
		s.needs(Vulkan1_1, v.Pos, "a wave operation")
		return s.readBuiltIn(l.Builder, spv.BuiltInSubgroupSize, v.Type)
	case ir.IsHelperLane:
		if s.entry.Stage != ir.Pixel {
			return l.ConstBool(false)
		} else if !s.demotes() {
			return s.readBuiltIn(l.Builder, spv.BuiltInHelperInvocation, v.Type)
		}
	case ir.RayValue:
		return s.rayValue(l.Builder, v)
	}
	return v
}

// with applies an operation to x and a constant.
func (l lowerer) with(op ir.Op, x *ir.Value, n uint64) *ir.Value {
	return l.Binary(op, x, l.Const(x.Type, n))
}

func (l lowerer) resize(x *ir.Value, bits int) *ir.Value {
	return opt.Resize(l.Builder, x, l.WithScalar(x.Type, l.Int(bits)))
}

// A raw buffer is an array of words. An offset is a multiple of its scalar's size, or of 4 if that is larger.

// rawOffset places part i of a struct, or of an array of structs, as in a structured buffer.
func (c *compiler) rawOffset(t *ir.Type, i int) uint64 {
	_, _, storage := c.Layout.rules()
	if t.Kind == ir.Struct {
		return uint64(c.structLayout(t, storage).offsets[i])
	}
	return uint64(i) * uint64(c.extent(t, form{rule: storage}).stride)
}

// word returns the address of the word that holds the byte at offset+more.
func (l lowerer) word(buffer, offset *ir.Value, more int) *ir.Value {
	if more%4 != 0 {
		offset = l.with(ir.OpAdd, offset, uint64(more%4))
	}
	index := l.with(ir.OpAdd, l.with(ir.OpLShr, offset, 2), uint64(more/4))
	return l.GPU(ir.BufferPointer, l.Pointer(l.I32, ir.SpaceBuffer), buffer, index)
}

// halfShift returns how far up its word the 16-bit number at offset+more lies.
func (l lowerer) halfShift(offset *ir.Value, more int) *ir.Value {
	return l.with(ir.OpShl, l.with(ir.OpAnd, l.with(ir.OpAdd, offset, uint64(more)), 2), 3)
}

// storedBits returns the integer type that holds the bits of a t in a raw buffer.
func (l lowerer) storedBits(t *ir.Type) *ir.Type {
	if t.Scalar().IsBool() {
		return l.WithScalar(t, l.I32)
	}
	return l.WithScalar(t, l.Int(t.Scalar().Bits))
}

func (l lowerer) rawLoad(t *ir.Type, buffer, offset *ir.Value) *ir.Value {
	if t.Scalar().Bits == 64 {
		return l.eachLane(t, func(i int) *ir.Value {
			words := l.rawLoad(l.Vector(l.I32, 2), buffer, l.with(ir.OpAdd, offset, uint64(8*i)))
			return l.Cast(ir.OpBitcast, words, t.Scalar())
		})
	}
	stored := l.storedBits(t)
	size := stored.Scalar().Bits / 8
	bits := l.eachLane(stored, func(i int) *ir.Value {
		word := l.Load(l.I32, l.word(buffer, offset, size*i))
		if size == 2 {
			return l.resize(l.Binary(ir.OpLShr, word, l.halfShift(offset, size*i)), 16)
		}
		return word
	})
	if t.Scalar().IsBool() {
		return l.Compare(ir.NE, bits, l.Zero(stored))
	}
	return opt.Resize(l.Builder, bits, t)
}

func (l lowerer) eachLane(t *ir.Type, lane func(i int) *ir.Value) *ir.Value {
	if t.Kind != ir.Vector {
		return lane(0)
	}
	lanes := make([]*ir.Value, t.Len)
	for i := range lanes {
		lanes[i] = lane(i)
	}
	return l.Construct(t, lanes...)
}

func (l lowerer) rawStore(x, buffer, offset *ir.Value) {
	if x.Type.Scalar().Bits == 64 {
		for i, lane := range opt.Parts(l.Builder, x) {
			l.rawStore(l.Cast(ir.OpBitcast, lane, l.Vector(l.I32, 2)), buffer, l.with(ir.OpAdd, offset, uint64(8*i)))
		}
		return
	}
	for i, lane := range opt.Parts(l.Builder, opt.Resize(l.Builder, x, l.storedBits(x.Type))) {
		if lane.Type.Bits == 32 {
			l.Store(lane, l.word(buffer, offset, 4*i))
			continue
		}
		// Another thread may be writing the other half of the word.
		word, shift := l.word(buffer, offset, 2*i), l.halfShift(offset, 2*i)
		l.atomic(ir.RMWAnd, word, l.Not(l.Binary(ir.OpShl, l.Const32(0xFFFF), shift)))
		l.atomic(ir.RMWOr, word, l.Binary(ir.OpShl, l.resize(lane, 32), shift))
	}
}

func (l lowerer) atomic(op ir.RMW, pointer, x *ir.Value) {
	v := l.Emit(ir.OpAtomicRMW, x.Type, pointer, x)
	v.Imm, v.Atomic.Ordering = uint64(op), ir.Monotonic
}

// bitsOfOtherWidth counts, finds or reverses bits with 32-bit operations, which are all that Vulkan has.
func (l lowerer) bitsOfOtherWidth(op ir.GPUOp, t *ir.Type, x *ir.Value) *ir.Value {
	width := x.Type.Scalar().Bits
	if op == ir.FirstBitSHigh { // the highest bit that differs from the sign
		op, x = ir.FirstBitHigh, l.Binary(ir.OpXor, x, l.with(ir.OpAShr, x, uint64(width-1)))
	}
	apply := func(word *ir.Value) *ir.Value { return l.GPU(op, word.Type, word) }
	lowWord := l.resize(x, 32)
	result := apply(lowWord)
	if width < 32 {
		if op == ir.ReverseBits {
			result = l.with(ir.OpLShr, result, uint64(32-width))
		}
		return opt.Resize(l.Builder, result, t)
	}
	highWord := l.resize(l.with(ir.OpLShr, x, 32), 32)
	high, zero := apply(highWord), l.Zero(lowWord.Type)
	switch op {
	case ir.CountBits:
		result = l.Binary(ir.OpAdd, result, high)
	case ir.ReverseBits:
		result = l.Binary(ir.OpOr, l.with(ir.OpShl, l.resize(result, 64), 32), l.resize(high, 64))
	case ir.FirstBitLow: // the "or" adds 32, and leaves -1 as it is
		result = l.Select(l.Compare(ir.NE, lowWord, zero), result, l.with(ir.OpOr, high, 32))
	case ir.FirstBitHigh:
		result = l.Select(l.Compare(ir.EQ, highWord, zero), result, l.with(ir.OpOr, high, 32))
	}
	return opt.Resize(l.Builder, result, t)
}

// maskedDifferences adds to a sum the distance between each pair of bytes whose reference byte is not zero.
func (l lowerer) maskedDifferences(v *ir.Value) *ir.Value {
	sum := v.Args[2]
	for shift := uint64(0); shift < 32; shift += 8 {
		byteOf := func(x *ir.Value) *ir.Value { return l.with(ir.OpAnd, l.with(ir.OpLShr, x, shift), 0xFF) }
		reference := byteOf(v.Args[0])
		distance := l.GPU(ir.SAbs, v.Type, l.Binary(ir.OpSub, reference, byteOf(v.Args[1])))
		zero := l.Zero(v.Type)
		sum = l.Binary(ir.OpAdd, sum, l.Select(l.Compare(ir.EQ, reference, zero), zero, distance))
	}
	return sum
}

// standardSamples holds the standard positions of 2, 4, 8 and 16 samples, in
// sixteenths of a pixel from its centre. Those of n samples start at index n.
var standardSamples = [32][2]int8{
	2: {4, 4}, {-4, -4},
	{-2, -6}, {6, -2}, {-6, 2}, {2, 6},
	{1, -3}, {-1, 3}, {5, 1}, {-3, -5}, {-5, 5}, {-7, -1}, {3, 7}, {7, -7},
	{1, 1}, {-1, -3}, {-3, 2}, {4, -1}, {-5, -2}, {2, 5}, {5, 3}, {3, -5},
	{-2, 6}, {0, -7}, {-4, -6}, {-6, 4}, {-8, 0}, {7, -4}, {6, 7}, {-7, -8},
}

// samplePosition assumes the standard pattern, since Vulkan has no query for an image's.
func (l lowerer) samplePosition(v *ir.Value) *ir.Value {
	var positions []*ir.Value
	for _, at := range standardSamples {
		x, y := l.ConstFloat(v.Type.Elem, float64(at[0])/16), l.ConstFloat(v.Type.Elem, float64(at[1])/16)
		positions = append(positions, l.Aggregate(v.Type, []*ir.Value{x, y}))
	}
	table := l.NewGlobal("sample.positions", l.Array(v.Type, len(positions)), ir.SpacePrivate)
	table.Linkage, table.Constant, table.Init = ir.Internal, true, l.Aggregate(table.Content, positions)
	count, sample := l.GPU(ir.TextureSamples, l.I32, v.Args[0]), l.resize(v.Args[1], 32)
	known := l.Binary(ir.OpAnd, l.Compare(ir.ULT, sample, count), l.Compare(ir.ULE, count, l.Const32(16)))
	return l.Load(v.Type, l.PartPointer(table.Value, l.Select(known, l.Binary(ir.OpAdd, count, sample), l.Const32(0))))
}
