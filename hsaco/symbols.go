package hsaco

import (
	"cmp"
	"debug/elf"
	"errors"
	"fmt"
	"slices"
	"sort"

	"github.com/gpuobj/gpuobj/container"
	"github.com/gpuobj/gpuobj/hsaco/elfobj"
)

// symbol is an elfobj.Symbol being linked, in less room. Value and section are filled in from at, if that is in a section.
type symbol struct {
	Name                  string
	at                    *place
	Value, Size           uint64
	index, dynamicIndex   uint32
	NameAt, dynamicNameAt uint32
	info, other           uint8
	section               uint16
}

// resourceSymbol is a symbol whose value follows from a kernel.
type resourceSymbol struct {
	*symbol
	resource string
}

func (s *symbol) binding() elf.SymBind { return elf.ST_BIND(s.info) }

// exported reports whether the loader sees the symbol.
func (s *symbol) exported() bool {
	v := elf.ST_VISIBILITY(s.other)
	return s.binding() != elf.STB_LOCAL && (v == elf.STV_DEFAULT || v == elf.STV_PROTECTED)
}

func (l *linker) addSymbol(s elfobj.Symbol, at *place) *symbol {
	sym := &symbol{
		Name: s.Name, at: at, Value: s.Value, Size: s.Size,
		info: elf.ST_INFO(s.Binding, s.Type), other: s.Other, section: uint16(s.Section),
	}
	if !l.Relocatable && !sym.exported() && at.section != nil {
		sym.info = elf.ST_INFO(elf.STB_LOCAL, s.Type)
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
	l.stated = make([]*place, len(l.Symbols))
	for i := range l.Symbols {
		var err error
		if l.stated[i], err = l.locateSymbol(&l.Symbols[i]); err != nil {
			return fmt.Errorf("symbol %s: %w", spell(l.Symbols[i].Name), err)
		}
	}
	addStated := func(types func(elf.SymType) bool) error {
		for i := range l.Symbols {
			if s := &l.Symbols[i]; l.stated[i] != nil && types(s.Type) {
				if err := l.addStatedSymbol(i); err != nil {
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
	at, err := l.lookUp(s.At)
	if err != nil {
		return nil, err
	}
	return &place{section: at.section, offset: at.offset + s.Value, piece: at.piece, stated: true}, nil
}

func (l *linker) addStatedSymbol(i int) error {
	s, at := &l.Symbols[i], l.stated[i]
	sym := l.addSymbol(elfobj.Symbol{
		Name: elfobj.Plain(s.Name), Binding: s.Binding, Type: s.Type, Other: s.Other,
		Section: s.Index, Value: s.Value, Size: s.Size,
	}, at)
	if s.End != "" {
		end, err := l.lookUp(s.End)
		if err != nil || end.section != at.section || end.offset < at.offset {
			return cmp.Or(err, fmt.Errorf("it does not end after it starts, at %s", spell(s.End)))
		}
		sym.Size = end.offset - at.offset
	}
	if s.Type == elf.STT_SECTION && at.section != nil {
		at.section.symbol = sym
	} else if s.Name != "" && !l.define(len(l.pieces)+i+1) {
		return errors.New("the name is taken")
	}
	return nil
}

// addBlockSymbols adds those of code, and then those of variables.
func (l *linker) addBlockSymbols() {
	l.symbols = slices.Grow(l.symbols, len(l.pieces)+len(l.Symbols)+1)
	for _, s := range l.created {
		for _, p := range s.pieces {
			if p.function != nil {
				l.addCodeSymbols(p)
			}
		}
	}
	for _, s := range l.created {
		for _, p := range s.pieces {
			if p.function == nil && p.kernel == nil {
				l.addBlockSymbol(p)
			}
		}
	}
}

func (l *linker) addCodeSymbols(p *piece) {
	if l.addBlockSymbol(p); p.labels != nil {
		l.addLabelSymbols(p)
	}
	if p.kernel != nil && p.kernel.separateDescriptor != nil {
		l.addBlockSymbol(p.kernel.separateDescriptor)
	}
	for _, r := range p.function.Resources {
		entry := elfobj.Symbol{Name: p.symbolName() + "." + r.Name, Section: elf.SHN_ABS, Value: container.Or(r.Value, 0)}
		if sym := l.addSymbol(entry, &place{}); r.Value == nil && p.kernel != nil {
			p.kernel.resources = append(p.kernel.resources, resourceSymbol{sym, r.Name})
		}
	}
}

func (l *linker) addBlockSymbol(p *piece) {
	if isTemporary(p.Name) {
		return
	}
	s := elfobj.Symbol{
		Name: p.symbolName(), Type: p.symbolType(), Binding: elf.SymBind(cmp.Or(p.Binding, Global) - 1),
		Other: uint8(cmp.Or(p.Visibility, usualVisibility(p.Binding)) - 1),
	}
	if !p.Unsized {
		s.Size = p.size
	}
	l.addSymbol(s, &p.place)
}

// addLabelSymbols adds a block's labels in the order in which its text first mentions them.
func (l *linker) addLabelSymbols(p *piece) {
	mention := func(name string, at *place) {
		if at != nil && !isTemporary(name) && at.symbol == nil {
			l.addSymbol(elfobj.Symbol{Name: name}, at)
		}
	}
	ref := 0
	for i, label := range p.function.Code.Labels {
		for ; ref < len(p.refs()) && p.refs()[ref].Offset < label.Offset; ref++ {
			mention(p.refs()[ref].Symbol, p.labels.targets[ref])
		}
		mention(label.Name, &p.labels.places[i])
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
	return sortedBy(symbols, func(s S) uint32 { return uint32(bit(binding(s) != elf.STB_LOCAL)) })
}

// sortedBy sorts a list stably, in a copy if anything moves. It asks for each key once, since lists of symbols outgrow the cache.
func sortedBy[T any](items []T, key func(T) uint32) []T {
	order := make([]uint64, len(items))
	for i, item := range items {
		order[i] = uint64(key(item))<<32 | uint64(i)
	}
	if slices.IsSorted(order) {
		return items
	}
	slices.Sort(order)
	sorted := make([]T, len(items))
	for i, keyed := range order {
		sorted[i] = items[uint32(keyed)]
	}
	return sorted
}

// exportedSymbols returns the loader's symbols in their usual order.
func (l *linker) exportedSymbols() []*symbol {
	return slices.DeleteFunc(slices.Clone(l.symbolOrder()), func(s *symbol) bool { return !s.exported() })
}

// encodeSymbols returns the bytes of a symbol table.
func encodeSymbols(symbols []*symbol, nameAt func(*symbol) uint32) []byte {
	w := make(container.Writer, elfobj.SymbolSize, (1+len(symbols))*elfobj.SymbolSize)
	for _, s := range symbols {
		entry := elfobj.Symbol{
			NameAt: nameAt(s), Binding: s.binding(), Type: elf.ST_TYPE(s.info), Other: s.other,
			Section: elf.SectionIndex(s.section), Value: s.Value, Size: s.Size,
		}
		if s.at.section != nil {
			entry.Section, entry.Value = elf.SectionIndex(s.at.section.index), s.at.address()
		}
		entry.Encode(&w)
	}
	return w
}

// countLocals returns how many entries at the start of a table are local, with the null one.
func countLocals(symbols []*symbol) uint32 {
	return uint32(1 + sort.Search(len(symbols), func(i int) bool { return symbols[i].binding() != elf.STB_LOCAL }))
}

// namesOf returns the names in a table, from the null entry's on.
func namesOf(symbols []*symbol) []string {
	names := make([]string, 1+len(symbols))
	for i, s := range symbols {
		names[1+i] = s.Name
	}
	return names
}
