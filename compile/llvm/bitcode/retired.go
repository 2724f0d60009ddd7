package bitcode

// The instruction records that LLVM 3.7 reads but does not write. Mesa's cmpxchg is one.

import "github.com/gpuobj/gpuobj/compile/ir"

const (
	retiredGEP         = 4
	retiredSelect      = 5
	retiredCompare     = 9
	retiredStore       = 24
	retiredInBoundsGEP = 30
	retiredCmpXchg     = 37
	retiredAtomicStore = 42
)

// retiredInstruction reads those records. They take a type from a pointer where their successors state it.
func (r *reader) retiredInstruction(v *ir.Value) {
	switch r.Code {
	case retiredGEP, retiredInBoundsGEP:
		v.SetElem(r.pointee(r.typedOperand()))
		if v.Op = ir.OpGEP; r.Code == retiredInBoundsGEP {
			v.Flags = ir.InBounds
		}
		r.gepIndices(v)
	case retiredSelect:
		v.Op, v.Type = ir.OpSelect, r.operand(r.typedOperand()).Type
		r.operand(r.m.Bool)
		r.rotate()
	case retiredStore, retiredAtomicStore:
		r.operand(r.storable(r.pointee(r.typedOperand())))
		r.rotate()
		v.SetAlign(r.alignment(r.field()))
		v.Op, v.Flags = ir.OpStore, r.volatile()
		if r.Code == retiredAtomicStore {
			r.synchronisation(v)
		}
	case retiredCmpXchg:
		r.retiredCmpXchg(v)
	default:
		r.unsupported("instruction")
	}
}

// retiredCmpXchg reads a record that may end early. Without its last field it gives only the
// old value, so v becomes the extractvalue that follows the cmpxchg.
func (r *reader) retiredCmpXchg(v *ir.Value) {
	const wholeRecord = 8
	b, t := &r.body, r.storable(r.pointee(r.typedOperand()))
	r.operand(r.operand(t).Type)
	exchange := v
	if len(r.Fields) < wholeRecord {
		exchange = b.f.NewValue(ir.OpCmpXchg, nil, b.args...)
		exchange.Block, b.instrs, b.args = r.block(uint64(b.filled)), append(b.instrs, exchange), append(b.args[:0], exchange)
		if b.unlisted == nil {
			b.unlisted = map[*ir.Value]bool{}
		}
		b.unlisted[exchange] = true
		v.Op, v.Type = ir.OpExtractValue, t
		r.m.AddIndex(v, 0)
	}
	exchange.Op, exchange.Type, exchange.Flags = ir.OpCmpXchg, r.m.Tuple(t, r.m.Bool), r.volatile()
	r.synchronisation(exchange)
}

// strongestFailure returns the ordering that a cmpxchg has when it fails, if its record gives none.
func strongestFailure(success ir.Ordering) ir.Ordering {
	switch success {
	case ir.Release:
		return ir.Monotonic
	case ir.AcquireRelease:
		return ir.Acquire
	}
	return success
}
