package llvm

// What the printer settles beforehand: which structs and metadata the module uses,
// in LLVM's order, and what everything is called.

import (
	"slices"
	"strconv"

	"github.com/gpuobj/gpuobj/compile/ir"
)

// label is what something is called: a number counted from 1, or a place in the
// printer's names counted from -1. Something that is not in the module has zero.
type label int32

func (l label) isName() bool { return l < 0 }

// namer hands out the labels of one scope.
type namer struct {
	p       *printer
	numbers label
	taken   map[string]int // the last suffix tried for each name
}

func (n *namer) label(name string) label {
	if name == "" {
		n.numbers++
		return n.numbers
	}
	if n.taken == nil {
		n.taken = map[string]int{}
	}
	for base := name; ; name = base + "." + strconv.Itoa(n.taken[base]) {
		if _, clash := n.taken[name]; !clash {
			n.taken[name] = 0
			n.p.names = append(n.p.names, name)
			return label(-len(n.p.names))
		}
		n.p.altered = true
		n.taken[base]++
	}
}

func (p *printer) label(sigil string, l label) {
	switch p.put(sigil); {
	case p.full():
	case l == 0:
		p.put("<badref>")
	case l.isName():
		p.name(p.names[-l-1])
	default:
		p.int(int64(l - 1))
	}
}

func (p *printer) nameLocals(f *ir.Function) {
	p.values, p.blocks = make([]label, f.NumValues()), make([]label, f.NumBlocks())
	p.preds = make([][]*ir.Block, f.NumBlocks())
	names := namer{p: p}
	for _, v := range f.Params {
		p.values[v.ID] = names.label(v.Name)
	}
	for _, b := range f.Blocks {
		p.blocks[b.ID] = names.label(b.Name)
		for _, v := range b.Instrs {
			if !v.Removed() && v.Type.Kind != ir.Void {
				p.values[v.ID] = names.label(v.Name)
			}
		}
		for _, succ := range b.Succs() {
			if succ.Func == f {
				p.preds[succ.ID] = append(p.preds[succ.ID], b)
			}
		}
	}
}

// survey walks the module once, and sizes the output.
func (p *printer) survey() {
	m := p.m
	s := structFinder{
		types: make([]bool, m.NumTypes()), constants: make([]bool, m.NumConstants()), nodes: make([]bool, m.NumMetadata()),
	}
	for _, named := range m.Named {
		for _, md := range named.Ops {
			p.number(md)
		}
	}
	for _, g := range m.Globals {
		if s.typ(g.Content); g.Init != nil {
			s.value(g.Init)
		}
		p.numberAttached(g.Value)
	}
	for _, f := range m.Funcs {
		s.typ(f.Signature)
		s.attributes(&f.Attrs)
		p.numberAttached(f.Value)
		for v := range f.Instrs() {
			s.instruction(v)
			p.numberOperands(v)
		}
	}
	for _, md := range p.nodes {
		s.metadata(md)
	}
	p.buf = make([]byte, 0, s.size+4096)
	p.nameStructs(s.found)
	p.nameSymbols()
}

// nameStructs keeps the structs that are written by name, numbered ones first.
func (p *printer) nameStructs(found []*ir.Type) {
	identified := p.m.Identified()
	for _, numbered := range []bool{true, false} {
		for _, t := range found {
			if identified[t.ID] && (t.Name == "") == numbered {
				p.structs = append(p.structs, t)
			}
		}
	}
	names := namer{p: p}
	for _, t := range p.structs {
		p.types[t.ID] = p.captured(func() { p.label("%", names.label(t.Name)) })
	}
}

func (p *printer) nameSymbols() {
	names := namer{p: p}
	for s := range p.m.Symbols() {
		p.constants[s.ID] = p.captured(func() { p.label("@", names.label(s.Name)) })
	}
	p.groups.numbers = map[string]int{}
	for _, f := range p.m.Funcs {
		if len(f.Attrs.Func) > 0 {
			p.group(f.Attrs.Func)
		}
	}
}

// number gives numbers to the nodes that md leads to, parents first.
func (p *printer) number(md *ir.Metadata) {
	md.Walk(func(md *ir.Metadata) bool {
		if md.Kind < ir.MDTuple || p.slots[md.ID] != 0 {
			return false
		}
		p.nodes = append(p.nodes, md)
		p.slots[md.ID] = int32(len(p.nodes))
		return true
	}, nil)
}

func (p *printer) numberAttached(v *ir.Value) {
	for _, a := range v.Attached() {
		p.number(a.Node)
	}
}

func (p *printer) numberOperands(v *ir.Value) {
	if v.Op == ir.OpCall {
		for _, arg := range v.Args {
			if arg.Op == ir.OpMetadata {
				p.number(arg.Metadata())
			}
		}
	}
	p.numberAttached(v)
}

type structFinder struct {
	types, constants, nodes []bool // seen, by id
	found, work             []*ir.Type
	size                    int // a generous guess at the text's
}

func (s *structFinder) typ(t *ir.Type) {
	if t == nil || s.types[t.ID] {
		return
	}
	for s.push(t); len(s.work) > 0; {
		t, s.work = s.work[len(s.work)-1], s.work[:len(s.work)-1]
		if s.size += 64 + 2*len(t.Name) + 16*len(t.Fields); t.Kind == ir.Struct {
			s.found = append(s.found, t)
		}
		for _, field := range slices.Backward(t.Fields) {
			s.push(field)
		}
		s.push(t.Elem)
	}
}

func (s *structFinder) push(t *ir.Type) {
	if t != nil && !s.types[t.ID] {
		s.types[t.ID], s.work = true, append(s.work, t)
	}
}

func (s *structFinder) instruction(v *ir.Value) {
	s.size += 40 + 20*len(v.Args) + 32*len(v.Attached())
	s.typ(v.Type)
	for _, arg := range v.Args {
		s.value(arg)
	}
	s.typ(v.Elem)
	if attrs := v.CallAttrs(); attrs != nil {
		s.attributes(attrs)
	}
	for _, a := range v.Attached() {
		if a.Kind != "dbg" {
			s.metadata(a.Node)
		}
	}
}

func (s *structFinder) attributes(attrs *ir.Attributes) {
	for _, set := range attrs.Params {
		for _, a := range set {
			s.typ(a.Type)
		}
	}
}

func (s *structFinder) value(v *ir.Value) {
	if v.IsLocal() || v.Op == ir.OpGlobal || v.Op == ir.OpFunc || v.Removed() || s.constants[v.ID] {
		return
	}
	s.constants[v.ID] = true
	s.size += 28 * len(v.Args)
	s.typ(v.Type)
	s.metadata(v.Metadata())
	for _, arg := range v.Args {
		s.value(arg)
	}
	s.typ(v.Elem)
}

func (s *structFinder) metadata(md *ir.Metadata) {
	md.Walk(func(md *ir.Metadata) bool {
		if s.nodes[md.ID] {
			return false
		}
		s.size += 16 + 12*(len(md.Ops)+len(md.Numbers)) + 2*len(md.Text)
		if s.nodes[md.ID] = true; md.Kind == ir.MDValue {
			s.value(md.Value)
		}
		return true
	}, nil)
}
