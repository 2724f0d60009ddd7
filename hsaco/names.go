package hsaco

// This file finds what the names in an Object stand for.

import (
	"fmt"
	"maps"
	"slices"

	"github.com/gpuobj/gpuobj/container/intern"
	"github.com/gpuobj/gpuobj/container/source"
)

// place is what a name stands for.
type place struct {
	section *section // nil for an absolute or undefined symbol
	offset  uint64   // in the section
	piece   *piece   // nil for a section as a whole
	symbol  *symbol  // nil for a temporary name
	label   bool
	stated  bool // by Object.Symbols
}

func (p *place) address() uint64 {
	if p.section == nil {
		return p.symbol.Value
	}
	return p.section.Address + p.offset
}

// definition returns the name and place of a piece or a stated symbol. They are numbered from 1, in that order.
func (l *linker) definition(number int32) (string, *place) {
	if i := int(number) - 1 - len(l.pieces); i >= 0 {
		return l.Symbols[i].Name, l.stated[i]
	}
	return l.pieces[number-1].Name, &l.pieces[number-1].place
}

func (l *linker) hasName(name string) (intern.Hash, func(int32) bool) {
	return intern.Hash(0).WithText(name), func(number int32) bool {
		other, _ := l.definition(number)
		return other == name
	}
}

// define lets find see a definition, and reports whether its name was free.
func (l *linker) define(number int) bool {
	name, _ := l.definition(int32(number))
	entry := l.names.Find(l.hasName(name))
	if *entry != 0 {
		return false
	}
	*entry = int32(number)
	return true
}

func (l *linker) namePieces() error {
	l.names.Reserve(len(l.pieces) + len(l.Symbols))
	for i, p := range l.pieces {
		if p.Name != "" && !l.define(i+1) {
			return p.errorf("the name %s is taken", spell(p.Name))
		}
	}
	for _, p := range l.pieces {
		if p.function == nil || len(p.function.Code.Labels) == 0 {
			continue
		}
		if err := p.placeLabels(p.function.Code.Labels); err != nil {
			return err
		}
	}
	return nil
}

func (p *piece) placeLabels(labels []Label) error {
	p.labels = &ownLabels{make([]place, len(labels)), make([]*place, len(p.refs()))}
	var index labelIndex
	for i, label := range labels {
		p.labels.places[i] = place{section: p.section, offset: p.offset + p.codeAt() + uint64(label.Offset), piece: p, label: true}
		if !index.add(label.Name, i) || int(label.Offset) > len(p.data()) {
			return p.errorf("label %s is defined twice or lies outside the code", spell(label.Name))
		}
	}
	for i, ref := range p.refs() {
		if label, found := index.find(ref.Symbol); found {
			p.labels.targets[i] = &p.labels.places[label]
		}
	}
	return nil
}

// find returns the block, symbol or label with a name. A label that several blocks have is
// defined, but has no place. Few files name a label from outside its block, so they are listed on demand.
func (l *linker) find(name string) (at *place, defined bool) {
	if number := l.names.Get(l.hasName(name)); number != 0 {
		_, at = l.definition(number)
		return at, true
	}
	if l.labels == nil {
		l.labels = map[string]*place{}
		for _, p := range l.pieces {
			for i := 0; p.labels != nil && i < len(p.labels.places); i++ {
				label := p.function.Code.Labels[i].Name
				if _, taken := l.labels[label]; taken {
					l.labels[label] = nil
				} else {
					l.labels[label] = &p.labels.places[i]
				}
			}
		}
	}
	at, defined = l.labels[name]
	return at, defined
}

// named is find for a caller that needs the place.
func (l *linker) named(name string) *place {
	at, _ := l.find(name)
	return at
}

// lookUp is find, and also takes the name of a section.
func (l *linker) lookUp(name string) (*place, error) {
	at, defined := l.find(name)
	switch {
	case at != nil:
		return at, nil
	case defined:
		return nil, fmt.Errorf("several blocks have the label %s", spell(name))
	case l.byName[name] != nil:
		return &place{section: l.byName[name]}, nil
	}
	known := slices.Collect(maps.Keys(l.labels))
	for number := range l.names.All() {
		other, _ := l.definition(number)
		known = append(known, other)
	}
	return nil, fmt.Errorf("%s is not defined%s", spell(name), source.Suggest(name, slices.Values(known)))
}
