package llvm

import (
	"slices"
	"strconv"
	"strings"

	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/container/grow"
)

func (p *parser) topLevel() {
	switch p.tok.kind {
	case tokLocal:
		p.typeDefinition()
	case tokGlobal:
		p.global()
	case tokMetadata:
		p.metadataDefinition()
	case tokComdat:
		p.next()
		p.expect('=')
		p.expectWord("comdat")
		p.expectWord("any")
	default:
		p.directive()
	}
}

func (p *parser) directive() {
	directives := []string{"define", "declare", "attributes", "target", "source_filename", "shader"}
	switch word := p.acceptOneOf(directives...); word {
	case "define", "declare":
		p.function(word == "define")
	case "attributes":
		p.attributeGroup()
	case "target":
		property := &p.m.Triple
		if !p.acceptWord("triple") {
			p.expectWord("datalayout")
			property = &p.m.DataLayout
		}
		p.expect('=')
		*property = p.quoted()
	case "source_filename":
		p.expect('=')
		p.m.SourceName = p.quoted()
	case "shader":
		p.m.Shader = &ir.Shader{}
		parseRecord(p, p.m.Shader)
	default:
		p.refuse("module", "uselistorder", "uselistorder_bb")
		p.expected("a definition or declaration", directives...)
	}
}

// refuse fails at any of the given keywords, which LLVM has and GPU code does not.
func (p *parser) refuse(words ...string) {
	if slices.Contains(words, p.word()) {
		p.fail("'" + p.word() + "' is not supported")
	}
}

// linkage parses the words that start a symbol, and reports whether they say that it
// is defined elsewhere.
func (p *parser) linkage(s *ir.Symbol) (elsewhere bool) {
	if elsewhere = p.acceptWord("external"); !elsewhere {
		s.Linkage = acceptEnum(p, ir.WeakODR)
	}
	s.DSOLocal = p.acceptOneOf("dso_local", "dso_preemptable") == "dso_local"
	p.acceptWord("default")
	s.Visibility = acceptEnum(p, ir.Protected)
	s.DLLStorage = acceptEnum(p, ir.DLLExport)
	return elsewhere || s.Linkage == ir.ExternWeak
}

// defineSymbol gives a new symbol what the words before its name said, and makes
// it the one that earlier mentions refer to.
func (p *parser) defineSymbol(name token, s *ir.Symbol, said ir.Symbol) {
	said.Value = s.Value
	*s = said
	s.Pos, s.Type = name.place(), p.pointer(s.Type.Elem, s.Type.Space)
	b := p.symbols.define(p, name)
	if b.value != nil {
		p.checkType(int(b.pos), s.Type, b.value.Type)
		s.Adopt(b.value)
	}
	b.value = s.Value
}

// symbolProperty parses one of the things that may follow a variable or a signature.
func (p *parser) symbolProperty(s *ir.Symbol) bool {
	at := s.Placement()
	switch p.acceptOneOf("section", "comdat", "align", "prefalign") {
	case "prefalign": // only a preference
		p.parenthesised()
	case "section":
		at.Section = p.quoted()
	case "align":
		s.SetAlign(p.alignment())
	case "comdat":
		if at.Comdat = s.Name(); p.accept('(') {
			if p.tok.kind != tokComdat {
				p.expected("the name of a comdat")
			}
			at.Comdat = p.next().text
			p.expect(')')
		}
	default:
		return false
	}
	s.Place(at)
	return true
}

func (p *parser) global() {
	name := p.next()
	p.expect('=')
	var said ir.Symbol
	elsewhere := p.linkage(&said)
	said.UnnamedAddr = acceptEnum(p, ir.LocallyUnnamed)
	space := p.addressSpace()
	external := p.acceptWord("externally_initialized")
	if p.mode != exactDXIL && p.acceptWord("alias") {
		p.alias(name, said)
		return
	}
	p.refuse("alias", "ifunc", "thread_local")
	constant := p.acceptWord("constant")
	if !constant {
		p.expectWord("global")
	}
	g := p.m.NewGlobal(name.name(), p.storableType(), space)
	g.Constant, g.ExternallyInitialized = constant, external
	p.defineSymbol(name, &g.Symbol, said)
	if !elsewhere {
		g.Init = p.value(g.Content)
	}
	for p.accept(',') {
		if p.tok.kind == tokMetadata {
			g.Attach(p.attachment())
		} else if !p.symbolProperty(&g.Symbol) && !p.shaderProperty(g) {
			p.expected("align, section, comdat or metadata")
		}
	}
	if p.tok.kind == tokHash && p.mode != exactDXIL { // attributes of variables mean nothing to a GPU
		p.next()
	}
}

// alias reads another name for a function, such as clang gives to a constructor.
func (p *parser) alias(name token, said ir.Symbol) {
	at := p.tok.pos
	signature := p.typ()
	if signature.Kind != ir.Func {
		p.failAt(at, "an alias of a variable is not supported")
	}
	f := p.m.NewFunction(name.name(), signature)
	p.defineSymbol(name, &f.Symbol, said)
	p.expect(',')
	aliasee := p.typedValue()
	p.deferred = append(p.deferred, func() {
		if err := f.MakeAlias(aliasee); err != nil {
			p.failAt(name.pos, err.Error())
		}
	})
}

func (p *parser) function(hasBody bool) {
	var said ir.Symbol
	var attrs ir.Attributes
	var attached []ir.Attachment
	for p.tok.kind == tokMetadata {
		attached = append(attached, p.attachment())
	}
	p.linkage(&said)
	conv := p.callConv()
	attrs.Result = p.attributes()
	result := p.typ()
	name := p.tok
	if !p.accept(tokGlobal) {
		p.expected("the function's name")
	}
	p.expect('(')
	params := p.params[:0]
	signature := p.signature(result, func() {
		p.parameterAttributes(&attrs, len(params))
		params = append(params, p.optionalName(tokLocal))
	})
	said.UnnamedAddr = acceptEnum(p, ir.LocallyUnnamed)
	if at := p.tok.pos; p.addressSpace() != 0 {
		p.failAt(at, "functions outside address space 0 are not supported")
	}
	f := p.m.Declare(name.name(), signature)
	if p.params = params; hasBody || p.mode != exactDXIL {
		f.AddParams()
	}
	p.defineSymbol(name, &f.Symbol, said)
	f.SetAttached(attached)
	groups := make([]token, 0, 1)
	for more := true; more; more = p.symbolProperty(&f.Symbol) {
		groups = p.functionAttributes(&attrs, groups)
	}
	f.CallConv, f.Attrs = conv, p.keepAttributes(attrs, groups)
	p.refuse("gc", "prefix", "prologue", "personality")
	if hasBody {
		for p.tok.kind == tokMetadata {
			f.Attach(p.attachment())
		}
		p.functionBody(f, params)
	}
}

// optionalName takes a token of the given kind, or returns one of kind tokEnd in its place.
func (p *parser) optionalName(kind tokenKind) token {
	if p.tok.kind != kind {
		return token{number: -1, pos: p.tok.pos}
	}
	return p.next()
}

func (p *parser) callConv() ir.CallConv {
	if p.acceptWord("cc") {
		return ir.CallConv(p.unsigned(1023))
	}
	if number, ok := strings.CutPrefix(p.word(), "cc"); ok && numbered(number) >= 0 && numbered(number) <= 1023 {
		p.next()
		return ir.CallConv(numbered(number))
	}
	conv, _ := acceptKeyword(p, callConvWords)
	return conv
}

func (p *parser) attributes() ir.AttributeSet {
	var set ir.AttributeSet
	for p.tok.kind == tokString || p.tok.kind == tokWord && isAttribute(p.tok.text) {
		set = append(set, p.attribute())
	}
	return set
}

func (p *parser) parameterAttributes(attrs *ir.Attributes, i int) {
	if set := p.attributes(); set != nil {
		attrs.Params = append(grow.Extend(attrs.Params, i), set)
	}
}

func (p *parser) attribute() ir.Attribute {
	a := ir.Attribute{Quoted: p.tok.kind == tokString}
	switch a.Key = p.next().text; {
	case a.Quoted:
		if p.accept('=') {
			a.Value = p.quoted()
		}
	case p.accept('=') || a.Key == "align" && p.tok.kind == tokNumber:
		a.Value = strconv.FormatUint(uint64(p.alignment()), 10)
	case takesType(a.Key) && p.accept('('):
		a.Type = p.typ()
		p.expect(')')
	case p.tok.kind == '(':
		a.Value = strings.TrimSpace(p.parenthesised())
	}
	return a
}

// groupUse is a mention of an attribute group, which is usually defined later.
type groupUse struct {
	attrs *ir.Attributes
	group token
}

func (p *parser) atFunctionAttribute() bool {
	return p.tok.kind == tokHash && p.tok.number >= 0 || p.tok.kind == tokString ||
		p.tok.kind == tokWord && p.tok.text != "align" && isAttribute(p.tok.text)
}

// functionAttributes adds attributes to attrs, and the names of groups to groups.
func (p *parser) functionAttributes(attrs *ir.Attributes, groups []token) []token {
	for p.atFunctionAttribute() {
		if p.tok.kind == tokHash {
			groups = append(groups, p.next())
		} else {
			attrs.Func = append(attrs.Func, p.attribute())
		}
	}
	return groups
}

// keepAttributes returns attrs as a function or call holds them. The groups are added at the
// end of the text. All that name one group and nothing else share the result.
func (p *parser) keepAttributes(attrs ir.Attributes, groups []token) *ir.Attributes {
	bare := attrs.Func == nil && attrs.Result == nil && attrs.Params == nil
	if bare && len(groups) == 0 {
		return nil
	}
	if bare && len(groups) == 1 {
		if shared := p.onlyGroup[groups[0].number]; shared != nil {
			return shared
		}
	}
	kept := new(attrs)
	for _, group := range groups {
		p.groupUses = append(p.groupUses, groupUse{kept, group})
	}
	if bare && len(groups) == 1 {
		p.onlyGroup[groups[0].number] = kept
	}
	return kept
}

func (p *parser) attributeGroup() {
	if p.tok.kind != tokHash || p.tok.number < 0 {
		p.expected("a number such as #0")
	}
	number := p.next().number
	p.expect('=')
	p.expect('{')
	p.groups[number] = append(p.groups[number], p.attributes()...)
	if !p.accept('}') {
		p.expected("an attribute", attributeWords...)
	}
}

// intrinsicCall is a call whose callee is settled once all declarations are known.
type intrinsicCall struct {
	call *ir.Value
	name token
}

func isIntrinsic(name string) bool { return strings.HasPrefix(name, "llvm.") }

func (p *parser) declareIntrinsics() {
	type overload struct {
		name      string
		signature *ir.Type
	}
	known := map[overload]*ir.Function{}
	for _, f := range p.m.Funcs {
		if isIntrinsic(f.Name()) {
			known[overload{f.Name(), f.Signature}] = f
		}
	}
	for _, use := range p.intrinsic {
		key := overload{use.name.text, use.call.Elem()}
		f := known[key]
		if f == nil {
			f = p.m.NewFunction(key.name, key.signature)
			f.Pos, f.Type = use.name.place(), p.pointer(key.signature, 0)
			known[key] = f
		}
		use.call.Args[len(use.call.Args)-1] = f.Value
	}
}

func (p *parser) finish() {
	p.structs.close(p, "type")
	p.symbols.close(p, "symbol")
	p.nodes.close(p, "metadata")
	p.declareIntrinsics()
	for _, use := range p.groupUses {
		set, ok := p.groups[use.group.number]
		if !ok && p.mode == exactDXIL { // LLVM lets it pass, and its tests rely on that
			p.failAt(use.group.pos, "undefined attribute group '#"+use.group.text+"'")
		}
		use.attrs.Func = append(use.attrs.Func, set...)
	}
	for _, resolve := range p.deferred {
		resolve()
	}
	if p.mode != exactDXIL {
		var tuples []*ir.Metadata
		for b := range p.nodes.all() {
			tuples = append(tuples, b.value)
		}
		p.m.DropDebugInfo(tuples)
	}
}
