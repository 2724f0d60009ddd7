package lower

import (
	"math"

	"github.com/gpuobj/gpuobj/compile/amdgpu/internal/mir"
	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/compile/opt"
	"github.com/gpuobj/gpuobj/hsaco/isa"
)

// This file lowers operations across a wave. None of them touches an inactive lane, whose
// registers may hold that lane's own values.

// opaqueTrue names the condition that keeps wave operations inside their loops.
const opaqueTrue = "opaque true"

func (l *lowerer) ballot(condition *ir.Value) *ir.Value {
	return l.t.Call(l.Builder, mir.Ballot, l.Int(l.t.WaveSize), condition)
}

func (l *lowerer) readFirst(x *ir.Value) *ir.Value {
	return l.eachWord(x, func(word *ir.Value, _ int) *ir.Value { return l.op("v_readfirstlane_b32", l.I32, word) })
}

// readLane reads a lane that all lanes agree on.
func (l *lowerer) readLane(x, lane *ir.Value) *ir.Value {
	return l.eachWord(x, func(word *ir.Value, _ int) *ir.Value { return l.op("v_readlane_b32", l.I32, word, lane) })
}

// countBelow returns how many bits of a mask stand for lanes before this one.
func (l *lowerer) countBelow(mask *ir.Value) *ir.Value {
	count := l.Const32(0)
	for i, word := range l.words(mask) {
		count = l.op([...]string{"v_mbcnt_lo_u32_b32", "v_mbcnt_hi_u32_b32"}[i], l.I32, word, count)
	}
	return count
}

func (l *lowerer) laneIndex() *ir.Value { return l.countBelow(l.ConstInt(l.Int(l.t.WaveSize), -1)) }

// overLanes folds something over the active lanes, in order.
func (l *lowerer) overLanes(initial *ir.Value, step func(sum, lane *ir.Value) *ir.Value) *ir.Value {
	return l.loop([]*ir.Value{initial, l.ballot(l.ConstBool(true))}, func(state []*ir.Value) ([]*ir.Value, *ir.Value) {
		left := l.and(state[1], l.add(state[1], l.like(state[1], -1)))
		return []*ir.Value{step(state[0], l.findBit(state[1], false)), left}, l.is(ir.NE, left, 0)
	})[0]
}

// shuffle reads from the lane that each lane names.
func (l *lowerer) shuffle(x, from *ir.Value) *ir.Value {
	switch {
	case from.Op == ir.OpConst:
		return l.readLane(x, l.Const32(int(from.Imm)%l.t.WaveSize))
	case l.t.PermutesWave():
		return l.eachWord(x, func(word *ir.Value, _ int) *ir.Value {
			return l.t.Call(l.Builder, mir.Shuffle, l.I32, word, from)
		})
	}
	return l.overLanes(x, func(found, lane *ir.Value) *ir.Value {
		return l.Select(l.Compare(ir.EQ, lane, from), l.readLane(x, lane), found)
	})
}

// inQuad gives each lane of a quad the value of the one that pick names.
func (l *lowerer) inQuad(x *ir.Value, pick func(lane int) int) *ir.Value {
	pattern := 0
	for lane := range 4 {
		pattern |= pick(lane) & 3 << (2 * lane)
	}
	return l.eachWord(x, func(word *ir.Value, _ int) *ir.Value {
		if l.t.Generation < isa.GFX8 {
			return with(l.op("ds_swizzle_b32", l.I32, word), mir.Mod(isa.Offset, 0x8000|pattern))
		}
		return with(l.op("v_mov_b32_dpp", l.I32, word), mir.Mod(isa.DPPCtrl, pattern), mir.Mod(isa.BoundCtrl, 1))
	})
}

// reduceLanes combines x over the active lanes, or over those that pass a test.
func (l *lowerer) reduceLanes(kind ir.Reduction, x *ir.Value, counts func(lane *ir.Value) *ir.Value) *ir.Value {
	identity := l.Zero(x.Type)
	switch isFloat := x.Type.Kind != ir.Int; kind {
	case ir.ReduceProduct, ir.ReduceUProduct:
		if identity = l.Const(x.Type, 1); isFloat {
			identity = l.number(x, 1)
		}
	case ir.ReduceAnd:
		identity = l.like(x, -1)
	case ir.ReduceMin, ir.ReduceMax, ir.ReduceUMin, ir.ReduceUMax:
		identity = l.readFirst(x)
	case ir.ReduceSum:
		if isFloat && counts == nil {
			identity = l.number(x, math.Copysign(0, -1))
		}
	}
	return l.overLanes(identity, func(sum, lane *ir.Value) *ir.Value {
		next := opt.Combine(l.Builder, kind, sum, l.readLane(x, lane))
		if counts == nil {
			return next
		}
		return l.Select(counts(lane), next, sum)
	})
}

// sameBits reports whether two scalars or vectors are the same bit for bit.
func (l *lowerer) sameBits(x, y *ir.Value) *ir.Value {
	same, ys := l.ConstBool(true), l.scalars(y)
	for i, part := range l.scalars(x) {
		same = l.and(l.Compare(ir.EQ, l.asInteger(part), l.asInteger(ys[i])), same)
	}
	return same
}

// HLSL's masks are vectors of four dwords.
func (l *lowerer) toMaskVector(mask *ir.Value, t *ir.Type) *ir.Value {
	zero := l.Const32(0)
	return l.Construct(t, append(l.words(mask), zero, zero, zero)[:t.Len]...)
}

func (l *lowerer) fromMaskVector(x *ir.Value) *ir.Value {
	return l.fromWords(opt.Parts(l.Builder, x), l.Int(l.t.WaveSize))
}

// waveOperation lowers a shader's operation across lanes, and leaves any other as it is.
func (l *lowerer) waveOperation(v *ir.Value) *ir.Value {
	x, last := l.Absent(), l.Absent()
	if len(v.Args) > 0 {
		x, last = v.Args[0], v.Args[len(v.Args)-1]
	}
	earlier := func(lane *ir.Value) *ir.Value { return l.Compare(ir.ULT, lane, l.laneIndex()) }
	switch op := v.GPU(); op {
	case ir.Barrier:
		l.barrier(ir.BarrierFlags(x.Imm))
		return nil
	case ir.WaveLaneIndex:
		return l.laneIndex()
	case ir.WaveLaneCount:
		return l.Const32(l.t.WaveSize)
	case ir.WaveIsFirstLane:
		return l.is(ir.EQ, l.countBelow(l.ballot(l.ConstBool(true))), 0)
	case ir.WaveAny:
		return l.is(ir.NE, l.ballot(x), 0)
	case ir.WaveAll:
		return l.is(ir.EQ, l.ballot(l.Not(x)), 0)
	case ir.WaveAllEqual:
		if x.Type.Kind == ir.Float {
			return l.is(ir.EQ, l.ballot(l.Compare(ir.FUNE, x, l.readFirst(x))), 0)
		}
		return l.is(ir.EQ, l.ballot(l.Compare(ir.NE, x, l.readFirst(x))), 0)
	case ir.WaveBallot:
		return l.toMaskVector(l.ballot(x), v.Type)
	case ir.WaveCountBits:
		return l.GPU(ir.CountBits, l.I32, l.ballot(x))
	case ir.WavePrefixCountBits:
		return l.countBelow(l.ballot(x))
	case ir.WaveMultiPrefixCountBits:
		return l.countBelow(l.and(l.ballot(x), l.fromMaskVector(last)))
	case ir.WaveReadFirst:
		return l.readFirst(x)
	case ir.WaveReadLane:
		return l.shuffle(x, last)
	case ir.WaveReduce:
		return l.reduceLanes(ir.Reduction(last.Imm), x, nil)
	case ir.WavePrefix:
		return l.reduceLanes(ir.Reduction(last.Imm), x, earlier)
	case ir.WaveMultiPrefix:
		mask, parts := l.fromMaskVector(v.Args[1]), l.scalars(x)
		return l.assemble(v.Type, false, func(*ir.Type) (result *ir.Value) {
			result, parts = l.reduceLanes(ir.Reduction(last.Imm), parts[0], func(lane *ir.Value) *ir.Value {
				return l.and(earlier(lane), l.zext(l.Binary(ir.OpLShr, mask, l.zext(lane, mask.Type)), l.Bool))
			}), parts[1:]
			return result
		})
	case ir.WaveMatch:
		return l.toMaskVector(l.overLanes(l.Zero(l.Int(l.t.WaveSize)), func(mask, lane *ir.Value) *ir.Value {
			return l.or(mask, l.Binary(ir.OpShl, l.zext(l.sameBits(x, l.readLane(x, lane)), mask.Type),
				l.zext(lane, mask.Type)))
		}), v.Type)
	case ir.Msad:
		return l.op("v_msad_u8", l.I32, v.Args[1], x, last)
	case ir.NonUniform:
		return x
	case ir.IsHelperLane:
		return l.ConstBool(false)
	default:
		if op > ir.Msad {
			return l.quadOperation(v, x, last)
		}
	}
	return v
}

func (l *lowerer) quadOperation(v, x, last *ir.Value) *ir.Value {
	across := func(x *ir.Value, flip int) *ir.Value { return l.inQuad(x, func(lane int) int { return lane ^ flip }) }
	// slope subtracts along the axis with a given bit, in the row or column that keep leaves.
	slope := func(bit, keep int) *ir.Value {
		if size := l.out.Interface.GroupSize; size[1]*size[2] != 1 && size[0] != 2 {
			return l.fail(v.Type, "derivatives are supported only in a workgroup of one row or of two columns")
		}
		return l.fsub(l.inQuad(x, func(lane int) int { return lane&keep | bit }),
			l.inQuad(x, func(lane int) int { return lane & keep }))
	}
	switch v.GPU() {
	case ir.QuadSwap:
		return across(x, int(last.Imm)+1)
	case ir.QuadReadLane:
		if last.Op == ir.OpConst {
			return l.inQuad(x, func(int) int { return int(last.Imm) })
		}
		return l.shuffle(x, l.or(l.and(l.laneIndex(), l.Const32(-4)), l.and(last, l.Const32(3))))
	case ir.QuadAny, ir.QuadAll:
		votes := l.ballot(l.xor(x, l.ConstBool(v.GPU() == ir.QuadAll)))
		own := l.Binary(ir.OpLShr, votes, l.zext(l.and(l.laneIndex(), l.Const32(-4)), votes.Type))
		return l.xor(l.is(ir.NE, l.and(own, l.like(own, 15)), 0), l.ConstBool(v.GPU() == ir.QuadAll))
	case ir.Ddx, ir.DdxCoarse:
		return slope(1, 0)
	case ir.Ddy, ir.DdyCoarse:
		return slope(2, 0)
	case ir.DdxFine:
		return slope(1, 2)
	case ir.DdyFine:
		return slope(2, 1)
	}
	return l.fail(v.Type, "the operation %v is not supported on AMDGPU", v.GPU())
}

func (l *lowerer) barrier(flags ir.BarrierFlags) {
	scope := uint8(mir.ScopeGroup)
	if flags&ir.FenceDevice != 0 {
		scope = mir.ScopeDevice
	}
	if flags&ir.SyncGroup == 0 {
		l.fence(scope, ir.AcquireRelease)
		return
	}
	l.fence(scope, ir.Release)
	l.t.Call(l.Builder, mir.Barrier, l.Void)
	l.fence(scope, ir.Acquire)
}
