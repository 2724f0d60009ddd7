package hsaco

import (
	"cmp"
	"debug/elf"
	"fmt"
	"maps"
	"slices"

	"github.com/gpuobj/gpuobj/container"
	"github.com/gpuobj/gpuobj/container/source"
	"github.com/gpuobj/gpuobj/hsaco/elfobj"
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

// symbol is a symbol being linked. Value and Section are filled in from at, if that is in a section.
type symbol struct {
	elfobj.Symbol
	at                  *place
	index, dynamicIndex uint32
	dynamicNameAt       uint32
	// kernel and resource say where the value of a resource symbol comes from.
	kernel   *kernel
	resource string
}

func (s *symbol) binding() elf.SymBind { return s.Binding }

// exported reports whether the loader sees the symbol.
func (s *symbol) exported() bool {
	v := elf.ST_VISIBILITY(s.Other)
	return s.Binding != elf.STB_LOCAL && (v == elf.STV_DEFAULT || v == elf.STV_PROTECTED)
}

func (l *linker) addSymbol(s elfobj.Symbol, at *place) *symbol {
	sym := &symbol{Symbol: s, at: at}
	if !l.Relocatable && !sym.exported() && at.section != nil {
		sym.Binding = elf.STB_LOCAL
	}
	at.symbol, l.symbols = sym, append(l.symbols, sym)
	return sym
}

// usualVisibility is that of a block whose attributes state none.
func usualVisibility(b Binding) Visibility {
	if b == Local {
		return Default
	}
	return Protected
}

const dynamicSymbol = "_DYNAMIC"

// defineSymbols names every place, and lists the symbols in the order that an assembler would meet them.
func (l *linker) defineSymbols() error {
	if err := l.namePieces(); err != nil {
		return err
	}
	stated := make([]*place, len(l.Symbols))
	for i := range l.Symbols {
		var err error
		if stated[i], err = l.locateSymbol(&l.Symbols[i]); err != nil {
			return fmt.Errorf("symbol %s: %w", spell(l.Symbols[i].Name), err)
		}
	}
	addStated := func(types func(elf.SymType) bool) error {
		for i := range l.Symbols {
			if s := &l.Symbols[i]; stated[i] != nil && types(s.Type) {
				if err := l.addStatedSymbol(s, stated[i]); err != nil {
					return fmt.Errorf("symbol %s: %w", spell(s.Name), err)
				}
			}
		}
		return nil
	}
	leads := func(t elf.SymType) bool { return t == elf.STT_FILE || t == elf.STT_SECTION }
	err := addStated(leads)
	l.addBlockSymbols()
	if err = cmp.Or(err, addStated(func(t elf.SymType) bool { return !leads(t) })); err != nil {
		return err
	}
	if dynamic := l.byName[".dynamic"]; dynamic != nil && !slices.Contains(l.Layout.Omit, dynamicSymbol) {
		l.addSymbol(elfobj.Symbol{Name: dynamicSymbol, Other: uint8(elf.STV_HIDDEN)}, &place{section: dynamic})
	}
	return nil
}

func (l *linker) namePieces() error {
	for _, p := range l.pieces {
		if p.Name == "" {
			continue
		}
		if l.names[p.Name] != nil {
			return p.errorf("the name %s is taken", spell(p.Name))
		}
		l.names[p.Name] = &place{section: p.section, offset: p.offset, piece: p}
	}
	for _, p := range l.pieces {
		if p.function == nil {
			continue
		}
		p.labels = make(map[string]*place, len(p.function.Code.Labels))
		for _, label := range p.function.Code.Labels {
			if int(label.Offset) > len(p.data) || p.labels[label.Name] != nil {
				return p.errorf("label %s is defined twice or lies outside the code", spell(label.Name))
			}
			at := &place{section: p.section, offset: p.offset + p.codeAt + uint64(label.Offset), piece: p, label: true}
			p.labels[label.Name] = at
			if other, taken := l.names[label.Name]; !taken {
				l.names[label.Name] = at
			} else if other != nil && other.label {
				l.names[label.Name] = nil
			}
		}
	}
	return nil
}

// lookUp finds what a name stands for, as seen from a piece or, for nil, from outside.
func (l *linker) lookUp(name string, from *piece) (*place, error) {
	if from != nil && from.labels[name] != nil {
		return from.labels[name], nil
	}
	at, defined := l.names[name]
	switch {
	case at != nil:
		return at, nil
	case defined:
		return nil, fmt.Errorf("several blocks have the label %s", spell(name))
	case l.byName[name] != nil:
		return &place{section: l.byName[name]}, nil
	}
	return nil, fmt.Errorf("%s is not defined%s", spell(name), source.Suggest(name, maps.Keys(l.names)))
}

// locateSymbol returns a stated symbol's place, or nil if its section has been dropped.
func (l *linker) locateSymbol(s *Symbol) (*place, error) {
	if s.At == "" {
		return &place{stated: true}, nil
	}
	if l.byName[s.At] == nil && l.specs[s.At] != nil {
		return nil, nil
	}
	if s.Type == elf.STT_SECTION && l.byName[s.At] != nil {
		return &place{section: l.byName[s.At], offset: s.Value}, nil
	}
	at, err := l.lookUp(s.At, nil)
	if err != nil {
		return nil, err
	}
	return &place{section: at.section, offset: at.offset + s.Value, piece: at.piece, stated: true}, nil
}

func (l *linker) addStatedSymbol(s *Symbol, at *place) error {
	sym := l.addSymbol(elfobj.Symbol{
		Name: elfobj.Plain(s.Name), Binding: s.Binding, Type: s.Type, Other: s.Other,
		Section: s.Index, Value: s.Value, Size: s.Size,
	}, at)
	if s.End != "" {
		end, err := l.lookUp(s.End, nil)
		if err != nil || end.section != at.section || end.offset < at.offset {
			return cmp.Or(err, fmt.Errorf("it does not end after it starts, at %s", spell(s.End)))
		}
		sym.Size = end.offset - at.offset
	}
	if s.Type == elf.STT_SECTION && at.section != nil {
		at.section.symbol = sym
	} else if s.Name != "" {
		if other := l.names[s.Name]; other != nil && !other.label {
			return fmt.Errorf("the name is taken")
		}
		l.names[s.Name] = at
	}
	return nil
}

func (l *linker) addBlockSymbols() {
	descriptors := map[*kernel]*piece{}
	var rest []*piece
	for _, s := range l.created {
		for _, p := range s.pieces {
			if p.kernel != nil && p.function == nil {
				descriptors[p.kernel] = p
			} else {
				rest = append(rest, p)
			}
		}
	}
	slices.SortStableFunc(rest, func(a, b *piece) int { return cmp.Compare(bit(a.function == nil), bit(b.function == nil)) })
	for _, p := range rest {
		l.addBlockSymbol(p)
		if p.function == nil {
			continue
		}
		l.addLabelSymbols(p)
		if descriptor := descriptors[p.kernel]; descriptor != nil {
			l.addBlockSymbol(descriptor)
		}
		for _, r := range p.function.Resources {
			entry := elfobj.Symbol{Name: p.symbolName() + "." + r.Name, Section: elf.SHN_ABS, Value: container.Or(r.Value, 0)}
			sym := l.addSymbol(entry, &place{})
			if r.Value == nil {
				sym.kernel, sym.resource = p.kernel, r.Name
			}
		}
	}
}

func (l *linker) addBlockSymbol(p *piece) {
	if isTemporary(p.Name) {
		return
	}
	s := elfobj.Symbol{
		Name: p.symbolName(), Binding: elf.SymBind(cmp.Or(p.Binding, Global) - 1),
		Other: uint8(cmp.Or(p.Visibility, usualVisibility(p.Binding)) - 1),
	}
	if !p.Untyped {
		s.Type = p.symbolType
	}
	if !p.Unsized {
		s.Size = p.size
	}
	l.addSymbol(s, l.names[p.Name])
}

// addLabelSymbols adds a block's labels in the order in which its text first mentions them.
func (l *linker) addLabelSymbols(p *piece) {
	mention := func(name string) {
		if at := p.labels[name]; at != nil && at.symbol == nil && !isTemporary(name) {
			l.addSymbol(elfobj.Symbol{Name: name}, at)
		}
	}
	refs := p.refs
	for _, label := range p.function.Code.Labels {
		for ; len(refs) > 0 && refs[0].Offset < label.Offset; refs = refs[1:] {
			mention(refs[0].Symbol)
		}
		mention(label.Name)
	}
}

func (l *linker) sectionSymbol(s *section) *symbol {
	if s.symbol == nil {
		s.symbol = l.addSymbol(elfobj.Symbol{Type: elf.STT_SECTION}, &place{section: s})
	}
	return s.symbol
}

// symbolOrder returns the symbols in the order of their names in the string table.
func (l *linker) symbolOrder() []*symbol {
	if symtab := l.byName[".symtab"]; symtab != nil {
		return permute(symtab.spec.Order, l.symbols)
	}
	return l.symbols
}

// localsFirst returns the order of a symbol table.
func localsFirst[S any](symbols []S, binding func(S) elf.SymBind) []S {
	return slices.SortedStableFunc(slices.Values(symbols), func(a, b S) int {
		return cmp.Compare(bit(binding(a) != elf.STB_LOCAL), bit(binding(b) != elf.STB_LOCAL))
	})
}

// exportedSymbols returns the loader's symbols in their usual order.
func (l *linker) exportedSymbols() []*symbol {
	return slices.DeleteFunc(slices.Clone(l.symbolOrder()), func(s *symbol) bool { return !s.exported() })
}

// entries returns a table's entries, from the null one on, as far as their values are known.
func entries(symbols []*symbol) []elfobj.Symbol {
	list := make([]elfobj.Symbol, 1, 1+len(symbols))
	for _, s := range symbols {
		entry := s.Symbol
		if s.at.section != nil {
			entry.Section, entry.Value = elf.SectionIndex(s.at.section.index), s.at.address()
		} else if s.kernel != nil {
			entry.Value = s.kernel.resource(s.resource)
		}
		list = append(list, entry)
	}
	return list
}
