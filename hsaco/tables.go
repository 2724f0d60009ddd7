package hsaco

import (
	"cmp"
	"debug/elf"
	"errors"
	"fmt"
	"slices"

	"github.com/gpuobj/gpuobj/container"
	"github.com/gpuobj/gpuobj/hsaco/elfobj"
)

// tables holds the order of the symbol tables and what else is settled before there are addresses.
type tables struct {
	static, dynamic []*symbol
	gnuHash         elfobj.GNUHashShape
	unhashed        int // how many dynamic symbols come before those in the GNU hash table
	entries         []DynamicEntry
	entryNames      []uint32
}

// sectionNames returns the string table that holds the sections' names, or nil.
func (l *linker) sectionNames() *section { return cmp.Or(l.byName[".shstrtab"], l.byName[".strtab"]) }

func (l *linker) usualPacking(table *section) elfobj.Packing {
	switch {
	case l.Relocatable:
		return elfobj.TailMerged
	case table.key == ".strtab":
		return elfobj.Repeated
	}
	return elfobj.InOrder
}

// namesIn lists the names that a string table holds, in their usual order.
func (l *linker) namesIn(table *section) (uses elfobj.Uses) {
	if table == l.sectionNames() {
		for _, s := range l.sections {
			uses = append(uses, elfobj.Use{Name: s.Name, At: &s.NameAt})
		}
	}
	if symtab := l.byName[".symtab"]; symtab != nil && int(symtab.Link) == table.index {
		uses = slices.Grow(uses, len(l.symbols))
		for _, s := range l.symbolOrder() {
			uses = append(uses, elfobj.Use{Name: s.Name, At: &s.NameAt})
		}
	}
	if dynsym := l.byName[".dynsym"]; dynsym != nil && int(dynsym.Link) == table.index {
		uses = slices.Grow(uses, len(l.dynamic)+len(l.entries))
		for _, s := range permute(dynsym.spec.Order, l.exportedSymbols()) {
			uses = append(uses, elfobj.Use{Name: s.Name, At: &s.dynamicNameAt})
		}
		for i, e := range l.entries {
			uses = append(uses, elfobj.Use{Name: e.Name, At: &l.entryNames[i]})
		}
	}
	return slices.DeleteFunc(uses, func(u elfobj.Use) bool { return u.Name == "" })
}

// orderSymbols numbers the symbols in both tables.
func (l *linker) orderSymbols() error {
	l.static = localsFirst(l.symbolOrder(), (*symbol).binding)
	for i, s := range l.static {
		s.index = uint32(i + 1)
	}
	dynsym := l.byName[".dynsym"]
	if dynsym == nil {
		return nil
	}
	l.dynamic = permute(dynsym.spec.Order, l.exportedSymbols())
	if table := l.byName[".gnu.hash"]; table != nil {
		defined := func(s *symbol) bool { return s.at.section != nil || s.section != uint16(elf.SHN_UNDEF) }
		l.unhashed = len(slices.DeleteFunc(slices.Clone(l.dynamic), defined))
		stated, usual := table.spec.Hash, elfobj.UsualGNUHashShape(len(l.dynamic)-l.unhashed)
		l.gnuHash = elfobj.GNUHashShape{
			Buckets: cmp.Or(stated.Buckets, usual.Buckets), BloomWords: cmp.Or(stated.BloomWords, usual.BloomWords),
			Shift: cmp.Or(stated.Shift, usual.Shift),
		}
		if err := container.FileSize.Check(4*int(stated.Buckets) + 8*int(stated.BloomWords)); err != nil {
			return err
		}
		l.dynamic = sortedBy(l.dynamic, func(s *symbol) uint32 {
			return uint32(bit(defined(s))) * (1 + elfobj.GNUHashOf(s.Name)%l.gnuHash.Buckets)
		})
	}
	for i, s := range l.dynamic {
		s.dynamicIndex = uint32(i + 1)
	}
	return nil
}

// sizeTables builds the tables that hold no addresses, and gives the others their sizes.
func (l *linker) sizeTables() error {
	if l.sectionNames() == nil {
		return errors.New("the file needs .shstrtab or .strtab for the sections' names")
	}
	if err := l.orderSymbols(); err != nil {
		return err
	}
	l.listDynamicEntries()
	for _, s := range l.sections {
		if s.holdsBlocks() {
			continue
		}
		if err := l.sizeTable(s); err != nil {
			return &SectionError{s.key, err}
		}
	}
	return nil
}

func (l *linker) sizeTable(s *section) error {
	switch s.Type {
	case elf.SHT_STRTAB:
		s.SetData(elfobj.Uses(permute(s.spec.Order, l.namesIn(s))).Build(s.spec.Strings, l.usualPacking(s)))
	case elf.SHT_SYMTAB:
		s.Size = uint64(1+len(l.static)) * elfobj.SymbolSize
	case elf.SHT_DYNSYM:
		s.Size = uint64(1+len(l.dynamic)) * elfobj.SymbolSize
	case elf.SHT_RELA, elf.SHT_REL:
		s.Size = uint64(len(s.relocations)) * elfobj.EntrySize(s.Type)
	case elf.SHT_DYNAMIC:
		s.Size = uint64(len(l.entries)) * elfobj.DynamicSize
	case elf.SHT_HASH:
		if err := container.FileSize.Check(4 * int(s.spec.Hash.Buckets)); err != nil {
			return err
		}
		s.SetData(elfobj.NewHash(namesOf(l.dynamic), cmp.Or(s.spec.Hash.Buckets, uint32(1+len(l.dynamic)))).Encode())
	case elf.SHT_GNU_HASH:
		if l.gnuHash.Buckets == 0 {
			return errors.New("a GNU hash table must be named .gnu.hash and needs .dynsym")
		}
		s.SetData(elfobj.NewGNUHash(namesOf(l.dynamic), 1+l.unhashed, l.gnuHash).Encode())
		if len(s.spec.Content) > 0 && l.unhashed == len(l.dynamic) {
			s.SetData(s.spec.Content) // linkers disagree on what an empty table is
		}
	case elf.SHT_NOTE:
		s.SetData(slices.Insert(elfobj.EncodeNotes(l.notes(s), s.Align), 0, s.spec.Content...))
	case elf.SHT_GROUP:
		return l.buildGroup(s)
	case elfobj.SectionAddrsig:
		return l.buildSignificant(s)
	case elf.SHT_NOBITS:
	default:
		if s.SetData(slices.Clone(s.spec.Content)); s.key == configSection {
			s.SetData(append(s.Data, l.config()...))
		}
	}
	return nil
}

// firstBlock names the first block in a group, whose symbol is the group's usual signature.
func (l *linker) firstBlock(group *section) string {
	for _, member := range group.spec.Members {
		if s := l.byName[member]; s != nil && len(s.pieces) > 0 {
			return s.pieces[0].Name
		}
	}
	return ""
}

func (l *linker) symbolNamed(name string) (*symbol, error) {
	at, err := l.lookUp(name)
	if err != nil {
		return nil, err
	}
	if at.symbol == nil && at.piece == nil && at.section.symbol != nil {
		return at.section.symbol, nil
	}
	if at.symbol == nil {
		return nil, fmt.Errorf("%s has no symbol", spell(name))
	}
	return at.symbol, nil
}

const comdatFlag = 1

func (l *linker) buildGroup(s *section) error {
	signature, err := l.symbolNamed(cmp.Or(s.spec.Info, l.firstBlock(s)))
	if err != nil {
		return err
	}
	s.Info = signature.index
	s.SetData(elfobj.EncodeWords([]uint32{comdatFlag}, l.groupMembers(s)))
	return nil
}

func (l *linker) buildSignificant(s *section) error {
	var indices []uint32
	for _, name := range s.spec.Significant {
		sym, err := l.symbolNamed(name)
		if err != nil {
			return err
		}
		indices = append(indices, sym.index)
	}
	s.SetData(append(slices.Clone(s.spec.Content), elfobj.EncodeSignificant(indices)...))
	return nil
}

// fillTables builds the tables that hold addresses.
func (l *linker) fillTables() error {
	for _, s := range l.sections {
		switch s.Type {
		case elf.SHT_SYMTAB:
			if s.Data = encodeSymbols(l.static, func(s *symbol) uint32 { return s.NameAt }); s.spec.Info == "" {
				s.Info = countLocals(l.static)
			}
		case elf.SHT_DYNSYM:
			s.Data, s.Info = encodeSymbols(l.dynamic, func(s *symbol) uint32 { return s.dynamicNameAt }), 1
		case elf.SHT_RELA, elf.SHT_REL:
			s.Data = elfobj.EncodeRelocations(s.Type, permute(s.spec.Order, l.usualRelocations(s)))
		case elf.SHT_DYNAMIC:
			s.Data = elfobj.EncodeDynamic(l.dynamicEntries())
		}
	}
	if l.Layout.Entry == "" {
		return nil
	}
	entry, err := l.lookUp(l.Layout.Entry)
	if err != nil {
		return fmt.Errorf("the entry point: %w", err)
	}
	l.file.Entry = entry.address()
	return nil
}

// dynamicTag is an entry of the dynamic section that describes another section.
type dynamicTag struct {
	tag     elf.DynTag
	section string
	value   func(*section) uint64
}

func addressOf(s *section) uint64   { return s.Address }
func sizeOf(s *section) uint64      { return s.Size }
func entrySizeOf(s *section) uint64 { return s.EntrySize }

func countRelative(s *section) (n uint64) {
	for _, f := range s.relocations {
		n += bit(f.kind == Relative64)
	}
	return n
}

// dynamicTags is in the usual order.
var dynamicTags = [...]dynamicTag{
	{elf.DT_RELA, ".rela.dyn", addressOf}, {elf.DT_RELASZ, ".rela.dyn", sizeOf}, {elf.DT_RELAENT, ".rela.dyn", entrySizeOf},
	{elf.DT_RELACOUNT, ".rela.dyn", countRelative},
	{elf.DT_SYMTAB, ".dynsym", addressOf}, {elf.DT_SYMENT, ".dynsym", entrySizeOf},
	{elf.DT_STRTAB, ".dynstr", addressOf}, {elf.DT_STRSZ, ".dynstr", sizeOf},
	{elf.DT_GNU_HASH, ".gnu.hash", addressOf}, {elf.DT_HASH, ".hash", addressOf},
	{elf.DT_INIT_ARRAY, ".init_array", addressOf}, {elf.DT_INIT_ARRAYSZ, ".init_array", sizeOf},
	{elf.DT_FINI_ARRAY, ".fini_array", addressOf}, {elf.DT_FINI_ARRAYSZ, ".fini_array", sizeOf},
}

func computedTag(tag elf.DynTag) *dynamicTag {
	if i := slices.IndexFunc(dynamicTags[:], func(t dynamicTag) bool { return t.tag == tag }); i >= 0 {
		return &dynamicTags[i]
	}
	return nil
}

// completeEntries adds to the stated entries those that the sections call for, and the terminator.
func (l *linker) completeEntries(stated []DynamicEntry) []DynamicEntry {
	end := len(stated)
	for end > 0 && stated[end-1].Tag == elf.DT_NULL {
		end--
	}
	list := slices.Clone(stated[:end])
	for _, t := range &dynamicTags {
		s := l.byName[t.section]
		if s == nil || slices.ContainsFunc(stated, func(e DynamicEntry) bool { return e.Tag == t.tag }) {
			continue
		}
		if t.tag != elf.DT_RELACOUNT || len(stated) == 0 && countRelative(s) > 0 {
			list = append(list, DynamicEntry{Tag: t.tag})
		}
	}
	if end == len(stated) {
		return append(list, DynamicEntry{Tag: elf.DT_NULL})
	}
	return append(list, stated[end:]...)
}

func (l *linker) listDynamicEntries() {
	if s := l.byName[".dynamic"]; s != nil {
		l.entries = l.completeEntries(s.spec.Entries)
		l.entryNames = make([]uint32, len(l.entries))
	}
}

func (l *linker) dynamicEntries() []elfobj.Dynamic {
	list := make([]elfobj.Dynamic, len(l.entries))
	for i, e := range l.entries {
		value := uint64(l.entryNames[i])
		if t := computedTag(e.Tag); t != nil && l.byName[t.section] != nil {
			value = t.value(l.byName[t.section])
		}
		list[i] = elfobj.Dynamic{Tag: e.Tag, Value: container.Or(e.Value, value)}
	}
	return list
}
