package bitcode

// Numbering. The order of everything in the file follows from the order of the
// walks here, which are therefore DXC's step for step.

import (
	"cmp"
	"slices"

	"github.com/gpuobj/gpuobj/compile/ir"
)

// visiting marks a named struct or a node whose parts are being numbered.
const visiting = -1

// numbering gives each thing its number in the file. The tables are by the IR's ids
// and hold the number plus one.
type numbering struct {
	implied
	sorted bool

	types     []*ir.Type
	values    []*ir.Value // symbols, the module's constants, then the current function's
	nodes     []*ir.Metadata
	typeIDs   []int32
	valueIDs  []int32
	nodeIDs   []int32
	uses      []int32 // by constant id
	typesSeen []bool  // by constant id

	zeros, undefs map[*ir.Type]*ir.Value // see representative

	attributes attributeTable
	kinds      []string       // those that follow builtinKinds
	kindIDs    map[string]int // of kinds
}

func (n *numbering) module(m *ir.Module, encoding Encoding) {
	n.implied, n.sorted = imply(m), !encoding.UnsortedConstants
	n.typeIDs = make([]int32, m.NumTypes())
	n.valueIDs, n.typesSeen = make([]int32, m.NumConstants()), make([]bool, m.NumConstants())
	n.nodeIDs, n.kindIDs = make([]int32, m.NumMetadata()), map[string]int{}
	n.types, n.nodes = make([]*ir.Type, 0, m.NumTypes()), make([]*ir.Metadata, 0, m.NumMetadata())
	n.values, n.uses = make([]*ir.Value, 0, m.NumConstants()), make([]int32, m.NumConstants())
	n.zeros, n.undefs = map[*ir.Type]*ir.Value{}, map[*ir.Type]*ir.Value{}
	for _, kind := range encoding.MetadataKinds {
		n.kind(kind)
	}
	for s := range m.Symbols() {
		n.constant(s.Value)
		if f := s.Func(); f != nil {
			n.attributes.number(f.Attrs, f.Pos)
		}
	}
	symbols := len(n.values)
	for _, g := range m.Globals {
		if g.Init != nil {
			n.constant(g.Init)
		}
	}
	n.typ(n.metadata)
	for _, named := range m.Named {
		for _, md := range named.Ops {
			n.node(md)
		}
	}
	for _, f := range m.Definitions() {
		n.attached(f.Attached())
		for v := range f.Instrs() {
			n.instruction(v)
		}
	}
	n.sort(symbols)
}

// instruction numbers what an instruction needs from the module's tables.
func (n *numbering) instruction(v *ir.Value) {
	for _, arg := range n.operands(v) {
		if arg.Op != ir.OpMetadata {
			n.operandTypes(arg)
		} else if md := arg.Metadata(); !isLocal(md) {
			n.node(md)
		}
	}
	if v.Op.IsTerminator() && len(v.Targets()) > 0 {
		n.typ(n.label)
	}
	n.typ(v.Type)
	if attrs := v.CallAttrs(); attrs != nil {
		n.attributes.number(attrs, v.Pos)
	}
	if len(v.Attached()) > 0 {
		location, others := splitLocation(v)
		if n.attached(others); location != nil {
			for _, op := range location.Ops {
				n.node(op)
			}
		}
	}
}

func (n *numbering) operands(v *ir.Value) []*ir.Value {
	if v.Op == ir.OpAlloca && len(v.Args) == 0 {
		return []*ir.Value{n.one}
	}
	return v.Args
}

func isLocal(md *ir.Metadata) bool { return md.Kind == ir.MDValue && md.Value.IsLocal() }

func (n *numbering) attached(attached []ir.Attachment) {
	for _, a := range attached {
		n.kind(a.Kind)
		n.node(a.Node)
	}
}

// kind returns the number of a kind of attachment, and gives it one if it has none.
func (n *numbering) kind(name string) uint64 {
	if id := slices.Index(builtinKinds, name); id >= 0 {
		return uint64(id)
	}
	if _, ok := n.kindIDs[name]; !ok {
		n.kindIDs[name], n.kinds = len(builtinKinds)+len(n.kinds), append(n.kinds, name)
	}
	return uint64(n.kindIDs[name])
}

// typ numbers t after its parts. Only a named struct can be referred to before its turn.
func (n *numbering) typ(t *ir.Type) {
	if n.typeIDs[t.ID] != 0 {
		return
	}
	if t.Identified {
		n.typeIDs[t.ID] = visiting
	}
	if t.Elem != nil {
		n.typ(t.Elem)
	}
	for _, field := range t.Fields {
		n.typ(field)
	}
	if n.typeIDs[t.ID] <= 0 {
		n.types = append(n.types, t)
		n.typeIDs[t.ID] = int32(len(n.types))
	}
}

func (n *numbering) operandTypes(v *ir.Value) {
	if n.typ(v.Type); v.IsLocal() || len(v.Args) == 0 || n.typesSeen[v.ID] {
		return
	}
	n.typesSeen[v.ID] = true
	for _, part := range parts(v) {
		n.operandTypes(part)
	}
}

// constant numbers v after its parts, or counts one more use of it.
func (n *numbering) constant(v *ir.Value) {
	v = n.representative(v)
	if n.uses[v.ID]++; n.valueIDs[v.ID] != 0 {
		return
	}
	n.typ(v.Type)
	for _, part := range parts(v) {
		n.constant(part)
	}
	n.values = append(n.values, v)
	n.valueIDs[v.ID] = int32(len(n.values))
}

// parts returns the constants that v's record refers to.
func parts(v *ir.Value) []*ir.Value {
	if v.Op == ir.OpAggregate && (isData(v) || v.IsZero()) {
		return nil
	}
	return v.Args
}

// representative returns the first that was seen of the constants that bitcode
// spells as it spells v: the forms of zero, or undef and poison.
func (n *numbering) representative(v *ir.Value) *ir.Value {
	first := n.zeros
	if v.IsUndefined() {
		first = n.undefs
	} else if v.Op == ir.OpConst || !v.IsZero() {
		return v
	}
	if seen := first[v.Type]; seen != nil {
		return seen
	}
	first[v.Type] = v
	return v
}

// isData reports whether an aggregate's record holds the bits of its elements.
func isData(v *ir.Value) bool {
	return v.Type.Elem != nil && v.Type.Elem.IsDatum() &&
		!slices.ContainsFunc(v.Args, func(part *ir.Value) bool { return part.Op != ir.OpConst })
}

func (n *numbering) node(md *ir.Metadata) {
	md.Walk(func(md *ir.Metadata) bool {
		if n.nodeIDs[md.ID] != 0 {
			return false
		}
		n.nodeIDs[md.ID] = visiting
		return true
	}, func(md *ir.Metadata) {
		if md.Kind == ir.MDValue {
			n.constant(md.Value)
		}
		n.nodes = append(n.nodes, md)
		n.nodeIDs[md.ID] = int32(len(n.nodes))
	})
}

// sort groups the constants from first on by type, the most used first. It then
// moves integers to the front by swapping from both ends, which upsets that order.
func (n *numbering) sort(first int) {
	if !n.sorted {
		return
	}
	constants := n.values[first:]
	slices.SortFunc(constants, func(a, b *ir.Value) int {
		return cmp.Or(int(n.typeIDs[a.Type.ID]-n.typeIDs[b.Type.ID]), int(n.uses[b.ID]-n.uses[a.ID]), int(n.valueIDs[a.ID]-n.valueIDs[b.ID]))
	})
	for front, back := 0, len(constants)-1; front < back; {
		switch {
		case constants[front].Type.Scalar().Kind == ir.Int:
			front++
		case constants[back].Type.Scalar().Kind != ir.Int:
			back--
		default:
			constants[front], constants[back] = constants[back], constants[front]
		}
	}
	for i, c := range constants {
		n.valueIDs[c.ID] = int32(first + i + 1)
	}
}

// enter numbers f's parameters and constants after the module's. It returns the constants,
// and each use of one of f's own values as metadata.
func (n *numbering) enter(f *ir.Function) (constants []*ir.Value, wrapped []*ir.Value) {
	n.values = append(n.values, f.Params...)
	first := len(n.values)
	for v := range f.Instrs() {
		for _, arg := range n.operands(v) {
			switch {
			case arg.IsLocal():
			case arg.Op != ir.OpMetadata:
				n.constant(arg)
			case isLocal(arg.Metadata()):
				wrapped = append(wrapped, arg.Metadata().Value)
			}
		}
	}
	n.sort(first)
	return n.values[first:], wrapped
}

// leave forgets what enter numbered.
func (n *numbering) leave(f *ir.Function, constants []*ir.Value) {
	for _, c := range constants {
		n.valueIDs[c.ID], n.uses[c.ID] = 0, 0
	}
	n.values = n.values[:len(n.values)-len(constants)-len(f.Params)]
}

func (n *numbering) typeID(t *ir.Type) uint64 { return uint64(n.typeIDs[t.ID] - 1) }

func (n *numbering) constantID(v *ir.Value) uint64 {
	return uint64(n.valueIDs[n.representative(v).ID] - 1)
}

// nodeOrNull returns a node's number plus one, or zero.
func (n *numbering) nodeOrNull(md *ir.Metadata) uint64 {
	if md == nil {
		return 0
	}
	return uint64(n.nodeIDs[md.ID])
}
