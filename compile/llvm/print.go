package llvm

import (
	"math"
	"strconv"
	"unsafe"

	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/container/source"
)

// Print returns a module in current LLVM syntax, with the IR's shader extensions.
// It prints malformed modules too. Names that clash get a suffix.
func Print(m *ir.Module) string { return newPrinter(m, false).module() }

type printer struct {
	m        *ir.Module
	old      bool // LLVM 3.7
	buf      []byte
	limit    int // on len(buf): shared parts let a small module stand for a huge text
	foreseen int // a length that the text is unlikely to pass, up to limit

	altered bool // the text does not say quite what the module does

	types, constants []memo   // by id
	texts            []string // that those refer to

	structs []*ir.Type
	nodes   []*ir.Metadata
	slots   []int32 // by metadata id: its number plus one
	groups  groups

	namer          namer   // of the current scope
	values, blocks []label // by id, in the current function
	preds          [][]*ir.Block
}

func newPrinter(m *ir.Module, old bool) *printer {
	return &printer{
		m: m, old: old, limit: math.MaxInt,
		types: make([]memo, m.NumTypes()), constants: make([]memo, m.NumConstants()),
		slots: make([]int32, m.NumMetadata()),
	}
}

func (p *printer) put(text string) { p.buf = append(p.buf, text...) }

func (p *printer) putAll(texts ...string) {
	for _, text := range texts {
		p.put(text)
	}
}

func (p *printer) int(n int64)   { p.buf = strconv.AppendInt(p.buf, n, 10) }
func (p *printer) uint(n uint64) { p.buf = strconv.AppendUint(p.buf, n, 10) }

// full reports whether the text is past its limit. A text that is far longer than the survey
// foresaw gets all its room at once, since growing by steps would take five times that.
func (p *printer) full() bool {
	if len(p.buf) <= p.foreseen {
		return false
	}
	const lineEnd = 1 << 20
	if p.foreseen < p.limit && p.limit < math.MaxInt {
		p.buf, p.foreseen = append(make([]byte, 0, p.limit+lineEnd), p.buf...), p.limit
	}
	return len(p.buf) > p.limit
}

// comma goes before item i of a list.
func (p *printer) comma(i int) {
	if i > 0 {
		p.put(", ")
	}
}

// optional prints a word and a space, unless the word is empty.
func (p *printer) optional(word string) {
	if word != "" {
		p.putAll(word, " ")
	}
}

// gap separates two sections.
func (p *printer) gap(needed bool) {
	if needed && len(p.buf) > 0 {
		p.put("\n")
	}
}

const hexDigits = "0123456789ABCDEF"

func (p *printer) escape(c byte) { p.buf = append(p.buf, '\\', hexDigits[c>>4], hexDigits[c&15]) }

func needsEscape(c byte) bool { return c < ' ' || c > '~' || c == '"' || c == '\\' }

func quotedSize(s string) int {
	size := len(s)
	for _, c := range []byte(s) {
		if needsEscape(c) {
			size += len("FF")
		}
	}
	return size
}

func (p *printer) quoted(s string) {
	if p.full() {
		return
	}
	p.put(`"`)
	for _, c := range []byte(s) {
		if needsEscape(c) {
			p.escape(c)
		} else {
			p.buf = append(p.buf, c)
		}
	}
	p.put(`"`)
}

func (p *printer) name(s string) {
	for i, c := range []byte(s) {
		if !isNameByte(c) || c == '$' || i == 0 && source.IsDigit(c) {
			p.quoted(s)
			return
		}
	}
	p.put(s)
}

func (p *printer) module() string {
	m := p.m
	p.survey()
	if m.SourceName != "" && !p.old {
		p.property("source_filename", m.SourceName)
	}
	p.property("target datalayout", m.DataLayout)
	p.property("target triple", m.Triple)
	if m.Shader != nil && !p.old {
		printRecord(p, "shader", m.Shader)
		p.put("\n")
	}
	p.gap(len(p.structs) > 0)
	for _, t := range p.structs {
		p.typ(t)
		p.put(" = type ")
		p.structBody(t)
		p.put("\n")
	}
	p.comdats()
	p.gap(len(m.Globals) > 0)
	for _, g := range m.Globals {
		p.global(g)
	}
	for _, f := range m.Funcs {
		p.gap(true)
		p.function(f)
	}
	p.attributeGroups()
	p.metadataDefinitions()
	return unsafe.String(unsafe.SliceData(p.buf), len(p.buf)) // nothing writes to it again
}

func (p *printer) property(key, value string) {
	if value != "" {
		p.putAll(key, " = ")
		p.quoted(value)
		p.put("\n")
	}
}

func (p *printer) comdats() {
	seen := map[string]bool{"": true}
	for s := range p.m.Symbols() {
		if comdat := s.Placement().Comdat; !seen[comdat] {
			seen[comdat] = true
			p.gap(true)
			p.put("$")
			p.name(comdat)
			p.put(" = comdat any\n")
		}
	}
}

func (p *printer) linkage(s *ir.Symbol) {
	p.optional(s.Linkage.String())
	if s.DSOLocal && s.Exported() && s.Visibility == ir.Visible && !p.old {
		p.put("dso_local ")
	}
	p.optional(s.Visibility.String())
	p.optional(s.DLLStorage.String())
}

func (p *printer) symbolProperties(s *ir.Symbol, separator string) {
	at := s.Placement()
	if at.Section != "" {
		p.putAll(separator, "section ")
		p.quoted(at.Section)
	}
	if at.Comdat != "" {
		if p.putAll(separator, "comdat"); at.Comdat != s.Name() {
			p.put("($")
			p.name(at.Comdat)
			p.put(")")
		}
	}
	p.alignment(s.Value, separator)
}

func (p *printer) alignment(v *ir.Value, separator string) {
	if v.Align() != 0 {
		p.putAll(separator, "align ")
		p.int(int64(v.Align()))
	}
}

func (p *printer) global(g *ir.Global) {
	p.value(g.Value)
	if p.put(" = "); g.Init == nil && g.Linkage == ir.External {
		p.put("external ")
	}
	p.linkage(&g.Symbol)
	p.optional(g.UnnamedAddr.String())
	p.addressSpace("", g.Type.Space, " ")
	if g.ExternallyInitialized {
		p.put("externally_initialized ")
	}
	if g.Constant {
		p.put("constant ")
	} else {
		p.put("global ")
	}
	if p.typ(g.Content); g.Init != nil {
		p.put(" ")
		p.value(g.Init)
		p.altered = p.altered || g.Linkage == ir.ExternWeak
	} else if g.Linkage != ir.External && g.Linkage != ir.ExternWeak {
		p.put(" undef") // the text has no other way to say it
		p.altered = true
	}
	p.symbolProperties(&g.Symbol, ", ")
	p.shaderProperties(g)
	p.attachments(g.Attached(), ", ")
	p.put("\n")
}

func (p *printer) function(f *ir.Function) {
	p.attributeComment(f.Attrs.OfFunc())
	if len(f.Blocks) == 0 {
		p.put("declare")
		p.attachments(f.Attached(), " ")
	} else {
		p.put("define")
		p.nameLocals(f)
	}
	p.put(" ")
	p.linkage(&f.Symbol)
	p.result(f.CallConv, f.Attrs, f.Signature.Elem)
	p.put(" ")
	p.value(f.Value)
	p.parameters(f.Signature, func(i int) {
		p.attributes(f.Attrs.Param(i), " ", "")
		if len(f.Blocks) > 0 && (!p.old || f.Params[i].Name() != "") {
			p.put(" ")
			p.value(f.Params[i])
		}
	})
	if f.UnnamedAddr != ir.NamedAddr {
		p.putAll(" ", f.UnnamedAddr.String())
	}
	p.groupName(f.Attrs.OfFunc())
	p.symbolProperties(&f.Symbol, " ")
	if len(f.Blocks) > 0 {
		p.attachments(f.Attached(), " ")
		p.put(" {")
		for _, b := range f.Blocks {
			p.block(b)
		}
		p.put("}")
	}
	p.put("\n")
}

// result prints what a function or a call says before the callee's name.
func (p *printer) result(conv ir.CallConv, attrs *ir.Attributes, t *ir.Type) {
	if conv != ir.CallC {
		if word := callConvWords.word(conv); word != "" {
			p.putAll(word, " ")
		} else {
			p.putAll("cc", strconv.Itoa(int(conv)), " ")
		}
	}
	p.attributes(attrs.OfResult(), "", " ")
	p.typ(t)
}

func (p *printer) attributes(set ir.AttributeSet, before, after string) {
	for _, a := range set {
		p.put(before)
		p.attribute(a)
		p.put(after)
	}
}

func (p *printer) attribute(a ir.Attribute) {
	switch {
	case a.Quoted:
		if p.quoted(a.Key); a.Value != "" {
			p.put("=")
			p.quoted(a.Value)
		}
	case a.Type != nil:
		p.putAll(a.Key, "(")
		p.typ(a.Type)
		p.put(")")
	case a.Value == "":
		p.put(a.Key)
	case a.Key == "align":
		p.putAll("align ", a.Value)
	default:
		p.putAll(a.Key, "(", a.Value, ")")
	}
}

func (p *printer) attributeComment(set ir.AttributeSet) {
	start := len(p.buf)
	p.put("; Function Attrs:")
	empty := len(p.buf)
	for _, a := range set {
		if !a.Quoted {
			p.put(" ")
			p.attribute(a)
		}
	}
	if len(p.buf) == empty {
		p.buf = p.buf[:start]
	} else {
		p.put("\n")
	}
}

// groups numbers the sets of function attributes by their text.
type groups struct {
	numbers map[string]int
	texts   []string
}

func (p *printer) group(set ir.AttributeSet) int {
	start := len(p.buf)
	p.attributes(set, "", " ")
	text, g := p.buf[start:], &p.groups
	p.buf = p.buf[:start]
	n, ok := g.numbers[string(text)]
	if !ok {
		n, g.texts = len(g.texts), append(g.texts, string(text))
		g.numbers[g.texts[n]] = n
	}
	return n
}

func (p *printer) groupName(set ir.AttributeSet) {
	if len(set) > 0 {
		p.put(" #")
		p.int(int64(p.group(set)))
	}
}

func (p *printer) attributeGroups() {
	p.gap(len(p.groups.texts) > 0)
	for i, text := range p.groups.texts {
		p.putAll("attributes #", strconv.Itoa(i), " = { ", text, "}\n")
	}
}
