package bitcode

// An instruction's place in the source is a node in the IR, and a record after the
// instruction in bitcode.

import (
	"slices"

	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/compile/llvm/internal/debuginfo"
)

// place is the contents of a location.
type place struct {
	line, column     uint64
	scope, inlinedAt *ir.Metadata
}

func placeOf(md *ir.Metadata) place {
	return place{
		md.Numbers()[debuginfo.LineAt], md.Numbers()[debuginfo.ColumnAt],
		md.Ops[debuginfo.ScopeOp], md.Ops[debuginfo.InlinedAtOp],
	}
}

func (p place) node(m *ir.Module) *ir.Metadata {
	md := m.NewMetadata(debuginfo.Named(debuginfo.Location).New())
	md.Numbers()[debuginfo.LineAt], md.Numbers()[debuginfo.ColumnAt] = p.line, p.column
	md.Ops[debuginfo.ScopeOp], md.Ops[debuginfo.InlinedAtOp] = p.scope, p.inlinedAt
	return md
}

// location reads where an instruction came from. Equal places share a node, except
// that one written out twice running must have been distinct.
func (r *reader) location() *ir.Metadata {
	at := place{line: r.field(), column: r.field(), scope: r.nodeOperand(r.field() - 1)}
	if field := r.field(); field != 0 {
		at.inlinedAt = r.nodeOperand(field - 1)
	}
	if r.locations == nil {
		r.locations = map[place]*ir.Metadata{}
		for _, md := range r.nodes {
			if debuginfo.IsLocationNode(md) && !md.Distinct {
				r.locations[placeOf(md)] = md
			}
		}
	}
	switch shared := r.locations[at]; shared {
	case nil:
		r.locations[at] = at.node(r.m)
		return r.locations[at]
	case r.body.location:
		md := at.node(r.m)
		md.Distinct = true
		return md
	default:
		return shared
	}
}

// location writes where the last instruction came from.
func (w *writer) location(md *ir.Metadata) {
	if md == w.body.location {
		w.Record(plain, funcSameLocation)
		return
	}
	w.body.location = md
	at := placeOf(md)
	w.Record(plain, funcLocation, at.line, at.column, w.nodeOrNull(at.scope), w.nodeOrNull(at.inlinedAt))
}

// splitLocation parts an instruction's place in the source from its other attachments.
func splitLocation(v *ir.Value) (location *ir.Metadata, others []ir.Attachment) {
	switch i := slices.IndexFunc(v.Attached(), debuginfo.IsLocation); i {
	case -1:
		return nil, v.Attached()
	case 0:
		return v.Attached()[0].Node, v.Attached()[1:]
	default:
		return v.Attached()[i].Node, slices.Concat(v.Attached()[:i], v.Attached()[i+1:])
	}
}
