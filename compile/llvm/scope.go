package llvm

import (
	"iter"
	"slices"
	"strings"

	"github.com/gpuobj/gpuobj/compile/internal/slab"
	"github.com/gpuobj/gpuobj/container/intern"
	"github.com/gpuobj/gpuobj/container/source"
)

// scope holds names that may be used before they are defined.
type scope[T comparable] struct {
	named intern.Table[*namedBinding[T]]
	// Numbers mostly come in order, so they index pages. A text may use any, so pages are small.
	pages    map[int]*page[T]
	last     *page[T]
	bindings slab.Slab[namedBinding[T]]
	spare    slab.Slab[page[T]]
	open     int // bindings that are not defined yet
}

const pageSize = 16

type page[T comparable] struct {
	index    int
	bindings [pageSize]binding[T]
}

type binding[T comparable] struct {
	value              T // zero until the caller sets it
	pos                int32
	mentioned, defined bool
}

type namedBinding[T comparable] struct {
	name string
	binding[T]
}

func called[T comparable](name string) (intern.Hash, func(*namedBinding[T]) bool) {
	return intern.Hash(0).WithText(name), func(b *namedBinding[T]) bool { return b.name == name }
}

// lookup returns the binding for a name, making it if this is the first mention.
func (s *scope[T]) lookup(name token) *binding[T] {
	var b *binding[T]
	if name.number >= 0 {
		b = &s.page(name.number / pageSize).bindings[name.number%pageSize]
	} else {
		place := s.named.Find(called[T](name.text))
		if *place == nil {
			*place = s.bindings.New(namedBinding[T]{name: name.text})
		}
		b = &(*place).binding
	}
	if !b.mentioned {
		b.mentioned, b.pos = true, int32(name.pos)
		s.open++
	}
	return b
}

func (s *scope[T]) page(index int) *page[T] {
	if s.pages == nil {
		s.pages = map[int]*page[T]{}
	}
	if s.last == nil || s.last.index != index {
		if s.last = s.pages[index]; s.last == nil {
			s.last = &s.spare.Make(1)[0]
			s.last.index, s.pages[index] = index, s.last
		}
	}
	return s.last
}

func (s *scope[T]) define(p *parser, name token) *binding[T] {
	b := s.lookup(name)
	if b.defined {
		p.failAt(name.pos, "'"+name.String()+"' is defined twice")
	}
	b.defined = true
	s.open--
	return b
}

// clear forgets every name, and keeps the room of a few for the next.
func (s *scope[T]) clear() {
	const few = 64 // clearing a map takes as long as it once was large
	if len(s.pages) > few {
		s.pages = nil
	}
	s.named.Clear()
	clear(s.pages)
	s.bindings.Release(false)
	s.spare.Release(false)
	s.last = nil
}

// all visits every binding, in no particular order.
func (s *scope[T]) all() iter.Seq[*binding[T]] {
	return func(yield func(*binding[T]) bool) {
		for b := range s.named.All() {
			if !yield(&b.binding) {
				return
			}
		}
		for _, page := range s.pages {
			for i := range page.bindings {
				if b := &page.bindings[i]; b.mentioned && !yield(b) {
					return
				}
			}
		}
	}
}

// close reports the first name that was never defined.
func (s *scope[T]) close(p *parser, what string) {
	if s.open == 0 {
		return
	}
	first := len(p.text)
	for b := range s.all() {
		if !b.defined {
			first = min(first, int(b.pos))
		}
	}
	name := p.spelling(first)
	var defined []string
	for b := range s.named.All() {
		if b.defined {
			defined = append(defined, b.name)
		}
	}
	hint := source.Suggest(strings.Trim(name[1:], `"`), slices.Values(defined))
	p.failAt(first, "undefined "+what+" '"+name+"'"+source.Printable(hint))
}
