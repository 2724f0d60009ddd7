package llvm

// What the printer settles beforehand: which structs and metadata the module uses,
// in LLVM's order, and what everything is called.

import (
	"slices"
	"strconv"

	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/container/grow"
	"github.com/gpuobj/gpuobj/container/intern"
)

// label is what something is called: a number counted from 1, or a place in the
// namer's names counted from -1. Something that is not in the module has zero.
type label int32

func (l label) isName() bool { return l < 0 }

// namer hands out the labels of one scope.
type namer struct {
	numbers  label
	names    []string // that labels refer to
	taken    intern.Table[label]
	suffixes map[string]int // the last that was tried, for a name that came twice
}

func (n *namer) name(l label) string { return n.names[-l-1] }

// startScope forgets all labels. It takes the number of names to come.
func (p *printer) startScope(names int) {
	n := &p.namer
	n.numbers, n.names, n.suffixes = 0, slices.Grow(n.names[:0], names), nil
	n.taken.Clear()
	n.taken.Reserve(names)
}

func (p *printer) newLabel(name string) label {
	n := &p.namer
	if name == "" {
		n.numbers++
		return n.numbers
	}
	for base := name; ; name = base + "." + strconv.Itoa(n.suffixes[base]) {
		place := n.taken.Find(intern.Hash(0).WithText(name), func(l label) bool { return n.name(l) == name })
		if *place == 0 {
			n.names = grow.Append(n.names, name)
			*place = label(-len(n.names))
			return *place
		}
		if p.altered = true; n.suffixes == nil {
			n.suffixes = map[string]int{}
		}
		n.suffixes[base]++
	}
}

func (p *printer) label(sigil string, l label) {
	switch p.put(sigil); {
	case p.full():
	case l == 0:
		p.put("<badref>")
	case l.isName():
		p.name(p.namer.name(l))
	default:
		p.int(int64(l - 1))
	}
}

func (p *printer) nameLocals(f *ir.Function) {
	p.values, p.blocks = grow.Reuse(p.values, f.NumValues()), grow.Reuse(p.blocks, f.NumBlocks())
	p.preds = grow.Reuse(p.preds, f.NumBlocks())
	p.startScope(f.NumNames())
	for _, v := range f.Params {
		p.values[v.ID] = p.newLabel(v.Name())
	}
	for _, b := range f.Blocks {
		p.blocks[b.ID] = p.newLabel(b.Name)
		for _, v := range b.Instrs {
			if !v.Removed() && v.Type.Kind != ir.Void {
				p.values[v.ID] = p.newLabel(v.Name())
			}
		}
		for _, succ := range b.Succs() {
			if succ.Func == f {
				p.preds[succ.ID] = grow.Append(p.preds[succ.ID], b)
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
		s.size += len(", !100000") * len(named.Ops)
		for _, md := range named.Ops {
			p.number(md)
		}
	}
	for _, g := range m.Globals {
		s.size += 24 + len(g.Name()) + len(g.Linkage.String())
		if s.typ(g.Content); g.Init != nil {
			s.value(g.Init)
		}
		p.numberAttached(g.Value)
	}
	for _, f := range m.Funcs {
		s.size += 24 + len(f.Name()) + 8*len(f.Signature.Fields) + 32*len(f.Attrs.OfFunc()) + 72*max(len(f.Blocks)-1, 0)
		s.typ(f.Signature)
		s.attributes(f.Attrs)
		p.numberAttached(f.Value)
		for v := range f.Instrs() {
			s.instruction(v)
			p.numberOperands(v)
		}
	}
	for _, md := range p.nodes {
		s.metadata(md)
	}
	p.buf, p.foreseen = make([]byte, 0, s.size+4096), min(4*s.size+1<<20, p.limit)
	p.nameStructs(s.found)
	p.nameSymbols()
}

// rename returns the text for a struct or symbol that cannot go by its own name, and otherwise zero.
func (p *printer) rename(sigil, name string) memo {
	l := p.newLabel(name)
	if l.isName() && p.namer.name(l) == name {
		return 0
	}
	start := len(p.buf)
	p.label(sigil, l)
	text := p.keep(start)
	p.buf = p.buf[:start]
	return text
}

// nameStructs names the structs that have a definition of their own, numbered ones first.
func (p *printer) nameStructs(found []*ir.Type) {
	slices.SortStableFunc(found, func(a, b *ir.Type) int { return min(len(a.Name), 1) - min(len(b.Name), 1) })
	p.structs = found
	p.startScope(len(p.structs))
	for _, t := range p.structs {
		p.types[t.ID] = p.rename("%", t.Name)
	}
}

func (p *printer) nameSymbols() {
	p.startScope(len(p.m.Globals) + len(p.m.Funcs))
	for s := range p.m.Symbols() {
		p.constants[s.ID] = p.rename("@", s.Name())
	}
	p.namer = namer{} // or its room would stay taken
	p.groups.numbers = map[string]int{}
	for _, f := range p.m.Funcs {
		if set := f.Attrs.OfFunc(); len(set) > 0 {
			p.group(set)
		}
	}
}

// number gives numbers to the nodes that md leads to, parents first.
func (p *printer) number(md *ir.Metadata) {
	md.Walk(func(md *ir.Metadata) bool {
		if md.Kind < ir.MDTuple || p.slots[md.ID] != 0 {
			return false
		}
		p.nodes = grow.Append(p.nodes, md)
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
	size                    int // a guess at the text's
}

func (s *structFinder) typ(t *ir.Type) {
	if t == nil || s.types[t.ID] {
		return
	}
	for s.push(t); len(s.work) > 0; {
		t, s.work = s.work[len(s.work)-1], s.work[:len(s.work)-1]
		if s.size += 8 + 2*len(t.Name) + 12*len(t.Fields); t.Identified {
			s.found = grow.Append(s.found, t)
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

// likelySize guesses at the length of an instruction's text.
func likelySize(v *ir.Value) int {
	size := 28 + 8*len(v.Args) + 2*len(v.Name()) + 16*len(v.Attached())
	switch {
	case v.Op.IsTerminator():
		return size + 32*len(v.Targets())
	case v.Op == ir.OpCall, v.Op == ir.OpPhi, v.Op == ir.OpExtractValue, v.Op >= ir.OpAlloca, v.Op == ir.OpGEP:
		return size + 20 + 12*len(v.Args)
	}
	return size
}

// likelyPartSize guesses at the text of a constant of type t in a list, apart from that of its own parts.
func likelyPartSize(t *ir.Type) int {
	switch t.Kind {
	case ir.Float:
		return len("double 0x3FF0000000000001, ")
	case ir.Int:
		return len("i32 -0, ") + t.Bits/4
	}
	return len("<4 x float> <>, ") + len(t.Name)
}

func (s *structFinder) instruction(v *ir.Value) {
	s.size += likelySize(v)
	s.typ(v.Type)
	for _, arg := range v.Args {
		s.value(arg)
	}
	s.typ(v.Elem())
	s.attributes(v.CallAttrs())
	for _, a := range v.Attached() {
		if a.Kind != "dbg" {
			s.metadata(a.Node)
		}
	}
}

func (s *structFinder) attributes(attrs *ir.Attributes) {
	if attrs == nil {
		return
	}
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
	if v.Op == ir.OpData && v.Type.Elem.Bits == 8 {
		s.size += quotedSize(v.Name())
	} else if v.Op == ir.OpData {
		s.size += likelyPartSize(v.Type.Elem) * v.Type.Len
	}
	s.typ(v.Type)
	s.metadata(v.Metadata())
	for _, arg := range v.Args {
		s.size += likelyPartSize(arg.Type)
		s.value(arg)
	}
	s.typ(v.Elem())
}

func (s *structFinder) metadata(md *ir.Metadata) {
	md.Walk(func(md *ir.Metadata) bool {
		if s.nodes[md.ID] {
			return false
		}
		s.size += 4 + 8*len(md.Ops) + 14*len(md.Numbers()) + quotedSize(md.Text)
		if s.nodes[md.ID] = true; md.Kind == ir.MDValue {
			s.value(md.Value)
		}
		return true
	}, nil)
}
