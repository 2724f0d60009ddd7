package bitcode

import (
	"slices"

	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/compile/llvm/internal/debuginfo"
	"github.com/gpuobj/gpuobj/container/grow"
)

// metadataReader is the state of a block of metadata.
type metadataReader struct {
	*reader
	name    string // of the next list
	waiting []waitingRef
}

// waitingRef is a reference to metadata that comes later in the block.
type waitingRef struct {
	slot **ir.Metadata
	id   uint64
}

func (r *reader) metadataBlock() {
	b := metadataReader{reader: r}
	r.records(b.record)
	for _, ref := range b.waiting {
		*ref.slot = r.nodeOperand(ref.id)
	}
}

func (b *metadataReader) record() {
	switch b.Code {
	case mdString:
		b.nodes = grow.Append(b.nodes, b.m.MDString(b.text()))
	case mdValue:
		t, id := b.storable(b.typ()), b.field()
		b.nodes = grow.Append(b.nodes, b.m.MDValue(b.valueAt(id, t)))
	case mdTuple, mdDistinctTuple:
		ops := make([]*ir.Metadata, len(b.fields))
		for i, field := range b.fields {
			b.refer(&ops[i], field)
		}
		b.add(ir.Metadata{Kind: ir.MDTuple, Distinct: b.Code == mdDistinctTuple, Ops: ops})
	case mdName:
		b.name = b.text()
	case mdNamed:
		named := &ir.NamedMetadata{Name: b.nonEmpty(b.name), Ops: make([]*ir.Metadata, 0, len(b.fields))}
		for b.more() {
			named.Ops = append(named.Ops, b.node())
		}
		b.m.Named = append(b.m.Named, named)
	case mdKind:
		id, name := b.field(), b.nonEmpty(b.text())
		if b.kinds[id] = name; id >= uint64(len(builtinKinds)) {
			b.encoding.MetadataKinds = append(b.encoding.MetadataKinds, name)
		}
	default:
		if b.current {
			b.currentRecord()
		} else {
			b.debugRecord()
		}
	}
}

func (r *reader) nonEmpty(name string) string {
	if name == "" {
		r.failf("metadata has an empty name")
	}
	return name
}

func (b *metadataReader) add(md ir.Metadata) { b.nodes = grow.Append(b.nodes, b.m.NewMetadata(md)) }

// refer fills slot from a field that is zero for null, and otherwise a number plus one.
func (b *metadataReader) refer(slot **ir.Metadata, field uint64) {
	if field > uint64(len(b.nodes)) {
		b.waiting = grow.Append(b.waiting, waitingRef{slot, field - 1})
	} else if field != 0 {
		*slot = b.nodeOperand(field - 1)
	}
}

func (r *reader) metadataAt(id uint64) *ir.Metadata {
	return r.nodes[r.index(id, len(r.nodes), "metadata")]
}

func (r *reader) nodeOperand(id uint64) *ir.Metadata {
	md := r.metadataAt(id)
	if isLocal(md) {
		r.failf("a metadata node holds a local value")
	}
	return md
}

// node reads a reference that must be to a tuple or a record.
func (r *reader) node() *ir.Metadata {
	md := r.metadataAt(r.field())
	if md.Kind < ir.MDTuple {
		r.failf("expected a metadata node")
	}
	return md
}

func (b *metadataReader) debugRecord() {
	record := debuginfo.Coded(b.Code)
	if record == nil || record.Fields != nil && len(b.fields) != len(record.Fields)+1 {
		b.unsupported("metadata")
	}
	md, fields := record.New(), b.fields
	if md.Distinct = b.field() != 0; record.Fields == nil {
		md.SetNumbers(slices.Clone(b.fields))
	}
	for _, f := range record.Fields {
		switch field := fields[f.At]; {
		case f.Kind == debuginfo.Scope:
			b.refer(&md.Ops[f.Op], max(field+1, field))
		case f.Kind.IsRef():
			b.refer(&md.Ops[f.Op], field)
		case f.Kind == debuginfo.Rotated:
			md.Numbers()[f.At] = field>>1 ^ -(field & 1)
		default:
			md.Numbers()[f.At] = field
		}
	}
	b.add(md)
}

// attach reads pairs of a kind and a node.
func (r *reader) attach(v *ir.Value) {
	for r.more() {
		kind := r.kinds[r.field()]
		if kind == "" {
			r.failf("a kind of metadata is not defined")
		}
		v.Attach(ir.Attachment{Kind: kind, Node: r.node()})
	}
}

func (r *reader) attachments() {
	instrs := slices.AppendSeq(make([]*ir.Value, 0, r.body.f.NumValues()), r.body.f.Instrs())
	instrs = slices.DeleteFunc(instrs, func(v *ir.Value) bool { return r.body.unlisted[v] })
	r.records(func() {
		if len(r.fields)%2 == 0 {
			r.attach(r.body.f.Value)
		} else {
			r.attach(instrs[r.index(r.field(), len(instrs), "instruction")])
		}
	})
}
