package check

import (
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/gpuobj/gpuobj/compile/hlsl/internal/builtin"
	"github.com/gpuobj/gpuobj/compile/hlsl/internal/syntax"
	"github.com/gpuobj/gpuobj/compile/hlsl/internal/token"
	"github.com/gpuobj/gpuobj/compile/hlsl/internal/tree"
	"github.com/gpuobj/gpuobj/compile/hlsl/internal/types"
	"github.com/gpuobj/gpuobj/container/source"
)

// entity is what a name stands for.
type entity interface{ declaredAt() token.Pos }

// The entities, besides *scope, *overloads and *template.
type (
	variable struct{ *tree.Var }

	// constant is an enumerator, a template's value parameter or a predeclared number.
	constant struct{ *tree.Const }

	// field is a member of a struct, or of the cbuffer that is its buffer.
	field struct {
		*types.Field
		owner  types.Type
		buffer *tree.Var
	}

	typeName struct {
		at token.Pos
		qualifiedType
	}

	// The predeclared names.
	intrinsic      struct{ rows []*builtin.Row }
	genericType    struct{ name string }
	descriptorHeap struct{ name string }
)

func (v variable) declaredAt() token.Pos      { return v.Pos }
func (k constant) declaredAt() token.Pos      { return k.At }
func (f *field) declaredAt() token.Pos        { return f.Pos }
func (t *typeName) declaredAt() token.Pos     { return t.at }
func (*intrinsic) declaredAt() token.Pos      { return 0 }
func (*genericType) declaredAt() token.Pos    { return 0 }
func (*descriptorHeap) declaredAt() token.Pos { return 0 }
func (s *scope) declaredAt() token.Pos        { return s.at }

// scope holds the names of a namespace, a struct, an enum, a template or a block.
type scope struct {
	parent  *scope
	imports []*scope // namespaces that it uses, or its struct's base
	entries []entry
	index   map[token.Sym]entity // replaces entries once they are many
	asked   token.Table[bool]    // the names that it has tried to predeclare

	at          token.Pos
	prefix      string // of the qualified names of its members
	record      *record
	namespace   bool
	predeclares bool // it has the built-in names that start with its prefix
	lasting     bool // a struct or an enum is inside it, so it outlives its block
	searching   bool // guards against namespaces that use each other
}

type entry struct {
	sym token.Sym
	entity
}

const maxEntries = 32

func (s *scope) own(sym token.Sym) entity {
	if s.index != nil {
		return s.index[sym]
	}
	for i := len(s.entries) - 1; i >= 0; i-- {
		if s.entries[i].sym == sym {
			return s.entries[i].entity
		}
	}
	return nil
}

func (s *scope) add(sym token.Sym, e entity) {
	if len(s.entries) == maxEntries {
		s.index = make(map[token.Sym]entity, 2*maxEntries)
		for _, old := range s.entries {
			s.index[old.sym] = old.entity
		}
		s.entries = nil
	}
	if s.index != nil {
		s.index[sym] = e
	} else {
		s.entries = append(s.entries, entry{sym, e})
	}
}

func (s *scope) all() iter.Seq2[token.Sym, entity] {
	if s.index != nil {
		return maps.All(s.index)
	}
	return func(yield func(token.Sym, entity) bool) {
		for i := 0; i < len(s.entries) && yield(s.entries[i].sym, s.entries[i].entity); i++ {
		}
	}
}

func (s *scope) enclosingNamespace() *scope {
	for !s.namespace {
		s = s.parent
	}
	return s
}

// newPredeclared returns a scope that fills with built-in names as they are asked for.
func newPredeclared(prefix string) *scope {
	return &scope{prefix: prefix, namespace: true, predeclares: true}
}

// nested returns a new scope inside s that adds nothing to qualified names.
func (s *scope) nested() *scope { return &scope{parent: s, prefix: s.prefix} }

// open starts a block scope, and close ends it.
func (c *checker) open() {
	s := c.spare
	if s == nil {
		s = &scope{}
	}
	c.spare = s.parent
	*s = scope{parent: c.scope, prefix: c.scope.prefix, entries: s.entries[:0]}
	c.scope = s
}

func (c *checker) close() {
	s := c.scope
	if c.scope = s.parent; !s.lasting {
		s.parent, c.spare = c.spare, s
	}
}

func (c *checker) qualified(name *syntax.Name) string { return c.scope.prefix + c.Text(name.Sym) }

// declare adds a name to the current scope.
func (c *checker) declare(name *syntax.Name, e entity) {
	if name == nil {
		return
	}
	old := c.scope.own(name.Sym)
	if t, ok := old.(*typeName); ok {
		switch e := e.(type) {
		case *typeName:
			if e.Type == t.Type {
				return
			}
		case variable, *field, *overloads: // as in C, these may share a struct's name
			if t.Kind == types.KindStruct && t.Name == c.qualified(name) {
				old = nil
			}
		}
	}
	if old != nil && old != e {
		c.redefinition(name, old.declaredAt())
		return
	}
	c.scope.add(name.Sym, e)
}

func (c *checker) redefinition(name *syntax.Name, previous token.Pos) {
	c.Errorf(name.At, "redefinition of '%s'", c.Text(name.Sym))
	c.Notef(previous, "previous definition is here")
}

// member looks a name up in one scope and those that it imports.
func (c *checker) member(s *scope, sym token.Sym) entity {
	e := s.own(sym)
	if e == nil && s.predeclares && !s.asked.Get(sym) {
		if e = c.predeclared(s.prefix + c.Text(sym)); e != nil {
			s.add(sym, e)
		}
		*s.asked.At(sym) = true
	}
	if e == nil && len(s.imports) > 0 && !s.searching {
		s.searching = true
		for i := 0; i < len(s.imports) && e == nil; i++ {
			e = c.member(s.imports[i], sym)
		}
		s.searching = false
	}
	return e
}

// lookup finds an unqualified name, from a scope outwards.
func (c *checker) lookup(from *scope, sym token.Sym) entity {
	for s := from; s != nil; s = s.parent {
		if e := c.member(s, sym); e != nil {
			return e
		}
	}
	return nil
}

// lookupType is lookup that passes over variables and functions.
func (c *checker) lookupType(from *scope, sym token.Sym) entity {
	for s := from; s != nil; s = s.parent {
		switch e := c.member(s, sym).(type) {
		case *typeName, *template, *genericType, *scope:
			return e
		}
	}
	return nil
}

// resolve finds a name in an expression, or reports it and returns nil. It leaves the
// template arguments of the last part to the caller.
func (c *checker) resolve(name *syntax.Name) entity {
	return c.find(name, c.lookup, "use of undeclared identifier")
}

// resolveType is resolve for a name that must be a type or a scope.
func (c *checker) resolveType(name *syntax.Name) entity {
	return c.find(name, c.lookupType, "unknown type name")
}

func (c *checker) find(name *syntax.Name, lookup func(*scope, token.Sym) entity, complaint string) entity {
	from := c.scope
	if name.Global {
		from = c.global
	}
	if name.Scope != nil {
		return c.findQualified(name)
	}
	e := lookup(from, name.Sym)
	switch text := c.Text(name.Sym); {
	case e != nil:
	case types.Needs16Bit(text):
		c.Errorf(name.At, "type '%s' needs -enable-16bit-types", text)
	case builtin.IsUnsupported(text):
		c.Errorf(name.At, "'%s' is not supported", text)
	case text == "vk":
		c.Errorf(name.At, "namespace 'vk' is only for SPIR-V targets")
	default:
		c.Errorf(name.At, "%s '%s'%s", complaint, text, c.suggest(text, c.visibleNames(from)))
	}
	return e
}

func (c *checker) findQualified(name *syntax.Name) entity {
	s := c.scopeNamed(name.Scope)
	if s == nil {
		return nil
	}
	e := c.member(s, name.Sym)
	switch text := c.Text(name.Sym); {
	case e != nil:
	case builtin.IsUnsupported(s.prefix+text) && s.predeclares:
		c.Errorf(name.At, "'%s%s' is not supported", s.prefix, text)
	default:
		c.Errorf(name.At, "no member named '%s' in '%s'%s", text, s.name(), c.suggest(text, c.names(s)))
	}
	return e
}

func (s *scope) name() string { return s.prefix[:max(len(s.prefix)-len("::"), 0)] }

// scopeNamed returns the namespace, struct or enum that comes before a ::, or nil after an error.
func (c *checker) scopeNamed(name *syntax.Name) *scope {
	e := c.resolveType(name)
	if s, ok := e.(*scope); ok || e == nil {
		return s
	}
	t := c.typeFrom(e, name).Type
	if c.complete(name.At, t); c.records[t.Def] != nil {
		return c.records[t.Def].scope
	}
	if t.IsValid() {
		c.Errorf(name.At, "'%v' is not a struct, a namespace or an enum", t)
	}
	return nil
}

// suggest proposes a name, unless the error is only a trial's or the name is so short that any other is near.
func (c *checker) suggest(typed string, known iter.Seq[string]) string {
	if c.Trying() || len(typed) < 3 {
		return ""
	}
	return source.Suggest(typed, known)
}

func (c *checker) names(s *scope) iter.Seq[string] {
	var names []string
	for sym := range s.all() {
		names = append(names, c.Text(sym))
	}
	return slices.Values(names)
}

// commonTypes are the predeclared types that are worth suggesting.
const commonTypes = `bool int uint half float double float2 float3 float4 float3x3 float4x4 SamplerState Texture2D RWTexture2D
	ConstantBuffer StructuredBuffer RWStructuredBuffer ByteAddressBuffer RWByteAddressBuffer`

func (c *checker) visibleNames(from *scope) iter.Seq[string] {
	names := slices.AppendSeq(strings.Fields(commonTypes), builtin.FunctionNames())
	for s := from; s != nil; s = s.parent {
		names = slices.AppendSeq(names, c.names(s))
	}
	return slices.Values(names)
}
