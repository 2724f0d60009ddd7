package ir

import (
	"slices"
	"strings"

	"github.com/gpuobj/gpuobj/container/grow"
	"github.com/gpuobj/gpuobj/container/intern"
)

// MetadataKind is the shape of a piece of metadata.
type MetadataKind uint8

// The kinds of metadata.
const (
	MDString MetadataKind = iota
	MDValue
	MDTuple
	MDDebug // a debug info record, such as DILocation
)

// Metadata is a vertex of the metadata graph. A nil *Metadata is LLVM's null.
type Metadata struct {
	Kind     MetadataKind
	Distinct bool
	ID       int32       // dense in the module
	Text     string      // MDString; the record's name for MDDebug
	Value    *Value      // MDValue
	Ops      []*Metadata // MDTuple, MDDebug
	numbers  *[]uint64
}

// Numbers returns the fields of an MDDebug that are not references, or nil.
func (md *Metadata) Numbers() []uint64 {
	if md.numbers == nil {
		return nil
	}
	return *md.numbers
}

// SetNumbers keeps the slice as what Numbers returns.
func (md *Metadata) SetNumbers(numbers []uint64) { md.numbers = &numbers }

// NamedMetadata is a module-level list such as !dx.entryPoints.
type NamedMetadata struct {
	Name string
	Ops  []*Metadata
}

// Attachment is metadata on an instruction or symbol, such as !dbg.
type Attachment struct {
	Kind string
	Node *Metadata
}

// Attachment returns v's metadata of the given kind, or nil.
func (v *Value) Attachment(kind string) *Metadata {
	for _, a := range v.Attached() {
		if a.Kind == kind {
			return a.Node
		}
	}
	return nil
}

// NumMetadata returns a bound on the ids of the metadata made so far.
func (m *Module) NumMetadata() int { return m.numMetadata }

// NewMetadata returns a node that is not interned, so it may be filled in later.
func (m *Module) NewMetadata(md Metadata) *Metadata {
	node := m.nodes.New(md)
	node.ID = int32(m.numMetadata)
	m.numMetadata++
	return node
}

// MDString returns a metadata string.
func (m *Module) MDString(s string) *Metadata {
	return m.internMetadata(intern.Hash(0).WithText(s), Metadata{Kind: MDString, Text: s})
}

func (m *Module) internMetadata(hash intern.Hash, md Metadata) *Metadata {
	place := m.metadata.Find(hash, func(old *Metadata) bool {
		return old.Kind == md.Kind && old.Text == md.Text && slices.Equal(old.Ops, md.Ops)
	})
	if *place == nil {
		*place = m.NewMetadata(md)
	}
	return *place
}

// MDValue returns v as metadata, interned if v is a constant.
func (m *Module) MDValue(v *Value) *Metadata {
	md := Metadata{Kind: MDValue, Value: v}
	if v.IsLocal() {
		return m.NewMetadata(md)
	}
	if m.wrapped = grow.Extend(m.wrapped, m.numConstants); m.wrapped[v.ID] == nil {
		m.wrapped[v.ID] = m.NewMetadata(md)
	}
	return m.wrapped[v.ID]
}

// MDTuple returns the interned tuple of ops, and keeps the slice.
func (m *Module) MDTuple(ops ...*Metadata) *Metadata {
	var hash intern.Hash
	for _, op := range ops {
		if hash = hash.With(0); op != nil {
			hash = hash.With(uint64(op.ID))
		}
	}
	return m.internMetadata(hash, Metadata{Kind: MDTuple, Ops: ops})
}

// MetadataOperand wraps md so that a call can take it.
func (m *Module) MetadataOperand(md *Metadata) *Value {
	if m.operands = grow.Extend(m.operands, m.numMetadata); m.operands[md.ID] == nil {
		m.operands[md.ID] = m.standFor(md, OpMetadata, "", m.Simple(Meta))
	}
	return m.operands[md.ID]
}

// Int returns the integer constant that md holds, sign-extended, if it holds one.
func (md *Metadata) Int() (int64, bool) {
	if md == nil || md.Kind != MDValue || md.Value.Op != OpConst || md.Value.Type.Kind != Int {
		return 0, false
	}
	return md.Value.Int64(), true
}

// Walk goes through the graph from md, depth first. It descends into each vertex
// that enter accepts, and then calls leave, unless that is nil. Debug info makes
// chains too long for recursion.
func (md *Metadata) Walk(enter func(*Metadata) bool, leave func(*Metadata)) {
	type frame struct {
		node *Metadata
		next int
	}
	if md == nil || !enter(md) {
		return
	}
	stack := append(make([]frame, 0, 16), frame{node: md})
	for len(stack) > 0 {
		top := &stack[len(stack)-1]
		if top.next == len(top.node.Ops) {
			if leave != nil {
				leave(top.node)
			}
			stack = stack[:len(stack)-1]
			continue
		}
		op := top.node.Ops[top.next]
		switch top.next++; {
		case op == nil || !enter(op):
		case leave == nil && top.next == len(top.node.Ops):
			*top = frame{node: op}
		default:
			stack = grow.Append(stack, frame{node: op})
		}
	}
}

// NamedMetadata returns the operands of the named list, or nil.
func (m *Module) NamedMetadata(name string) []*Metadata {
	if i := slices.IndexFunc(m.Named, func(n *NamedMetadata) bool { return n.Name == name }); i >= 0 {
		return m.Named[i].Ops
	}
	return nil
}

// SetNamedMetadata moves the named list to the end with the given operands, or
// removes it if there are none.
func (m *Module) SetNamedMetadata(name string, ops ...*Metadata) {
	m.Named = slices.DeleteFunc(m.Named, func(n *NamedMetadata) bool { return n.Name == name })
	if len(ops) > 0 {
		m.Named = append(m.Named, &NamedMetadata{name, ops})
	}
}

// DropDebugInfo removes every mention of debug info from the module and from the given tuples.
func (m *Module) DropDebugInfo(tuples []*Metadata) {
	isRecord := func(md *Metadata) bool { return md != nil && md.Kind == MDDebug }
	isIntrinsic := func(f *Function) bool { return f != nil && strings.HasPrefix(f.Name(), "llvm.dbg.") }
	detach := func(v *Value) {
		v.SetAttached(slices.DeleteFunc(v.Attached(), func(a Attachment) bool { return isRecord(a.Node) }))
	}
	m.HadDebugInfo = len(m.NamedMetadata("llvm.dbg.cu")) > 0
	for _, md := range tuples {
		md.Ops = slices.DeleteFunc(md.Ops, isRecord)
	}
	m.Named = slices.DeleteFunc(m.Named, func(n *NamedMetadata) bool { return slices.ContainsFunc(n.Ops, isRecord) })
	m.Funcs = slices.DeleteFunc(m.Funcs, isIntrinsic)
	for _, g := range m.Globals {
		detach(g.Value)
	}
	for _, f := range m.Funcs {
		detach(f.Value)
		for _, b := range f.Blocks {
			b.Instrs = slices.DeleteFunc(b.Instrs, func(v *Value) bool {
				detach(v)
				return isIntrinsic(v.Callee())
			})
		}
	}
}
