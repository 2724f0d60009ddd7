package llvm

import (
	"iter"
	"maps"
	"strings"

	"github.com/gpuobj/gpuobj/compile/internal/slab"
	"github.com/gpuobj/gpuobj/container/source"
)

// scope holds names that may be used before they are defined.
type scope[T comparable] struct {
	named map[string]*binding[T]
	// Numbers mostly come in order, so they index pages. A text may use any, so pages are small.
	pages    map[int]*page[T]
	last     *page[T]
	bindings slab.Slab[binding[T]]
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

// lookup returns the binding for a name, making it if this is the first mention.
func (s *scope[T]) lookup(name token) *binding[T] {
	if s.named == nil {
		s.named, s.pages = map[string]*binding[T]{}, map[int]*page[T]{}
	}
	var b *binding[T]
	if name.number >= 0 {
		b = &s.page(name.number / pageSize).bindings[name.number%pageSize]
	} else if b = s.named[name.text]; b == nil {
		b = &s.bindings.Make(1)[0]
		s.named[name.text] = b
	}
	if !b.mentioned {
		b.mentioned, b.pos = true, int32(name.pos)
		s.open++
	}
	return b
}

func (s *scope[T]) page(index int) *page[T] {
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
	if len(s.named)+len(s.pages) > few {
		s.named, s.pages = nil, nil
	}
	clear(s.named)
	clear(s.pages)
	s.bindings.Release(false)
	s.spare.Release(false)
	s.last = nil
}

// all visits every binding, in no particular order.
func (s *scope[T]) all() iter.Seq[*binding[T]] {
	return func(yield func(*binding[T]) bool) {
		for _, b := range s.named {
			if !yield(b) {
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
	maps.DeleteFunc(s.named, func(_ string, b *binding[T]) bool { return !b.defined })
	hint := source.Suggest(strings.Trim(name[1:], `"`), maps.Keys(s.named))
	p.failAt(first, "undefined "+what+" '"+name+"'"+source.Printable(hint))
}
