package check

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/gpuobj/gpuobj/compile/hlsl/internal/builtin"
	"github.com/gpuobj/gpuobj/compile/hlsl/internal/syntax"
	"github.com/gpuobj/gpuobj/compile/hlsl/internal/token"
	"github.com/gpuobj/gpuobj/compile/hlsl/internal/types"
	"github.com/gpuobj/gpuobj/container/source"
)

// local looks a name up in one scope, which may predeclare it.
func (c *checker) local(s *scope, sym token.Sym) entity {
	e := s.own(sym)
	if e == nil && s.predeclares && !s.asked.Get(sym) {
		if e = c.predeclared(s.prefix + c.Text(sym)); e != nil {
			s.add(sym, e)
		}
		*s.asked.At(sym) = true
	}
	return e
}

// member looks a name up in one scope, and failing that in those that it imports.
func (c *checker) member(s *scope, sym token.Sym) entity {
	c.searches++
	return c.visit(s, sym)
}

func (c *checker) visit(s *scope, sym token.Sym) entity {
	if s.lastSearch == c.searches {
		return nil
	}
	s.lastSearch = c.searches
	e := c.local(s, sym)
	if e == nil {
		for _, imported := range s.imports {
			e = merged(e, c.visit(imported, sym))
		}
	}
	return e
}

// merged joins two sets of overloads that are visible together. Of other entities it gives the first.
func merged(first, second entity) entity {
	a, okA := first.(*overloads)
	b, okB := second.(*overloads)
	if okA && okB && a != b {
		return a.with(b)
	}
	return cmp.Or(first, second)
}

// lookup finds an unqualified name, from a scope outwards.
func (c *checker) lookup(from *scope, sym token.Sym) entity { return c.search(from, sym, false) }

// lookupType is lookup that passes over variables and functions.
func (c *checker) lookupType(from *scope, sym token.Sym) entity { return c.search(from, sym, true) }

// search sees the names of a namespace that is used as if they were declared
// in the nearest namespace around both that and the using directive.
func (c *checker) search(from *scope, sym token.Sym, onlyTypes bool) entity {
	var used []*scope
	for s := from; s != nil; s = s.parent {
		var e entity
		if s.record != nil {
			e = c.member(s, sym)
		} else if e = c.local(s, sym); used == nil {
			used = slices.Clip(s.imports)
		} else {
			used = append(used, s.imports...)
		}
		for _, namespace := range used {
			if s == c.global || s.encloses(namespace) {
				e = merged(e, c.member(namespace, sym))
			}
		}
		switch e.(type) {
		case nil:
		case *typeName, *template, *genericType, *scope:
			return e
		default:
			if !onlyTypes {
				return e
			}
		}
	}
	return nil
}

func (s *scope) encloses(inner *scope) bool {
	for inner != nil && inner != s {
		inner = inner.parent
	}
	return inner == s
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
	if r := c.records[t.Def]; r != nil {
		if !r.started { // inside a definition, the members so far can be named
			c.complete(name.At, t)
		}
		return r.scope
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
	for _, e := range s.entries {
		names = append(names, c.Text(e.sym))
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
