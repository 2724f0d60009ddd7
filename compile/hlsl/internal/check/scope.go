package check

import (
	"github.com/gpuobj/gpuobj/compile/hlsl/internal/builtin"
	"github.com/gpuobj/gpuobj/compile/hlsl/internal/syntax"
	"github.com/gpuobj/gpuobj/compile/hlsl/internal/token"
	"github.com/gpuobj/gpuobj/compile/hlsl/internal/tree"
	"github.com/gpuobj/gpuobj/compile/hlsl/internal/types"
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
		inner  *field // the member that is meant, if Field is an anonymous struct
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
	index   map[token.Sym]int32 // of the entries, once they are many
	asked   token.Table[bool]   // the names that it has tried to predeclare

	at          token.Pos
	prefix      string // of the qualified names of its members
	record      *record
	namespace   bool
	predeclares bool // it has the built-in names that start with its prefix
	lasting     bool // a struct or an enum is inside it, so it outlives its block
	lastSearch  int  // so that one search visits it once, however namespaces use each other
}

type entry struct {
	sym token.Sym
	entity
}

// maxEntries is the most names that are searched one by one.
const maxEntries = 32

func (s *scope) own(sym token.Sym) entity {
	if s.index != nil {
		if i, ok := s.index[sym]; ok {
			return s.entries[i].entity
		}
		return nil
	}
	for i := len(s.entries) - 1; i >= 0; i-- {
		if s.entries[i].sym == sym {
			return s.entries[i].entity
		}
	}
	return nil
}

func (s *scope) add(sym token.Sym, e entity) {
	if s.entries = append(s.entries, entry{sym, e}); s.index != nil {
		s.index[sym] = int32(len(s.entries) - 1)
	} else if len(s.entries) > maxEntries {
		s.index = make(map[token.Sym]int32, 2*maxEntries)
		for i, old := range s.entries {
			s.index[old.sym] = int32(i)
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
