package hsaco

import (
	"cmp"
	"debug/elf"
	"slices"

	"github.com/gpuobj/gpuobj/container"
	"github.com/gpuobj/gpuobj/hsaco/elfobj"
)

// fitter takes the linker through its steps, and before each one gives the Object whatever
// that step needs to come out as in the file. The linker's sections are the file's, in order.
type fitter struct {
	*linker
	object  *Object
	surveys []survey
	want    *elfobj.File
}

// fit completes the Object, drops what it need not state, and checks that it links to data.
func (f fitter) fit(descriptors descriptors, data []byte) (err error) {
	o := f.object
	for _, name := range o.usualSections() {
		if f.want.Section(name) == nil {
			o.Layout.Omit = append(o.Layout.Omit, name)
		}
	}
	if f.linker, err = plan(o, f.surveys, descriptors.simplify); err != nil {
		return container.Errorf("code object", 0, "%v", err)
	}
	if len(f.sections) != len(f.want.Sections)-1 {
		return container.Errorf("section headers", int(f.want.SectionsAt), "a section that the others call for is missing")
	}
	if err := f.fitTables(); err != nil {
		return err
	}
	if err := f.fitLayout(); err != nil {
		return err
	}
	f.fitRelocations()
	for i := range o.Functions {
		(*kernel)(nil).simplifyResources(o.Functions[i].Resources)
	}
	f.simplifySections()
	return verify(o, f.surveys, f.want, data)
}

// findPermutation returns the Permutation that turns usual into want, or nil if none is needed or none does.
func findPermutation[K comparable](usual, want []K) Permutation {
	if len(usual) != len(want) || slices.Equal(usual, want) {
		return nil
	}
	// Equal keys keep their order: first has a key's next place plus one, and later the one after each.
	first, later := make(map[K]int, len(usual)), make([]int, len(usual))
	for i, key := range slices.Backward(usual) {
		first[key], later[i] = i+1, first[key]
	}
	p := make(Permutation, len(want))
	for i, key := range want {
		if p[i] = first[key] - 1; p[i] < 0 {
			return nil
		}
		first[key] = later[p[i]]
	}
	return p
}

// symbolKey identifies a symbol, whatever the layout.
type symbolKey struct {
	name    string
	offset  uint64
	section uint32
	info    uint8
}

func (s *symbol) key() symbolKey {
	key := symbolKey{name: s.Name, info: s.info}
	if s.at.section != nil {
		key.section, key.offset = uint32(s.at.section.index), s.at.offset
	}
	return key
}

// wantedSymbol is a symbol in the file.
type wantedSymbol struct {
	symbolKey
	nameAt uint32
}

func (f fitter) wanted(s elfobj.Symbol) wantedSymbol {
	key := symbolKey{name: s.Name, info: elf.ST_INFO(s.Binding, s.Type)}
	if s.InSection() {
		key.section, key.offset = uint32(s.Section), s.Value-f.want.Sections[s.Section].Address
	}
	return wantedSymbol{key, s.NameAt}
}

func sameSymbols(linked []*symbol, want []*wantedSymbol) bool {
	return slices.EqualFunc(linked, want, func(a *symbol, b *wantedSymbol) bool { return a.key() == b.symbolKey })
}

// permuteSymbols is findPermutation for symbols.
func permuteSymbols(usual []*symbol, want []*wantedSymbol) Permutation {
	if len(usual) != len(want) || sameSymbols(usual, want) {
		return nil
	}
	usualKeys, wantedKeys := make([]symbolKey, len(usual)), make([]symbolKey, len(want))
	for i := range usual {
		usualKeys[i], wantedKeys[i] = usual[i].key(), want[i].symbolKey
	}
	return findPermutation(usualKeys, wantedKeys)
}

func byNameOffset(symbols []*wantedSymbol) []*wantedSymbol {
	return sortedBy(symbols, func(s *wantedSymbol) uint32 { return s.nameAt })
}

// wantedSymbols returns the entries of one of the file's tables, without the null one. It returns nil for no table.
func (f fitter) wantedSymbols(name string) ([]*wantedSymbol, error) {
	s := f.byName[name]
	if s == nil {
		return nil, nil
	}
	symbols, err := elfobj.ReadSymbols(f.want, f.want.Sections[s.index], f.wanted)
	if len(symbols) == 0 {
		return nil, err
	}
	list := make([]*wantedSymbol, len(symbols)-1)
	for i := range list {
		list[i] = &symbols[1+i]
	}
	return list, nil
}

// fitTables fits the order of the symbols, the hash tables and the string tables.
func (f fitter) fitTables() error {
	static, err := f.wantedSymbols(".symtab")
	dynamic, dynamicErr := f.wantedSymbols(".dynsym")
	if err = cmp.Or(err, dynamicErr); err != nil {
		return err
	}
	if s := f.byName[".symtab"]; s != nil {
		// A linker writes the names first, and only then moves the local symbols to the front.
		order, binding := byNameOffset(static), func(s *wantedSymbol) elf.SymBind { return elf.ST_BIND(s.info) }
		if f.Relocatable || !slices.Equal(localsFirst(order, binding), static) {
			order = static
		}
		if !f.Relocatable || !sameSymbols(localsFirst(f.symbols, (*symbol).binding), static) {
			s.spec.Order = permuteSymbols(f.symbols, order)
		}
	}
	if s := f.byName[".dynsym"]; s != nil {
		f.fitHashes(len(dynamic))
		for _, order := range [...][]*wantedSymbol{byNameOffset(dynamic), dynamic} {
			s.spec.Order = permuteSymbols(f.exportedSymbols(), order)
			if f.orderSymbols() == nil && sameSymbols(f.dynamic, dynamic) {
				break
			}
		}
	}
	if err := f.orderSymbols(); err != nil {
		return err
	}
	if !sameSymbols(f.dynamic, dynamic) || static != nil && len(static) != len(f.static) {
		return container.Errorf("symbol tables", 0, "they do not agree with each other")
	}
	f.fitStrings(static, dynamic)
	for _, s := range f.sections {
		if !s.holdsBlocks() { // verify builds the tables, and finds any that comes out at another size
			s.Size = f.want.Sections[s.index].Size
		}
	}
	return nil
}

func (f fitter) fitHashes(symbols int) {
	if s := f.byName[".hash"]; s != nil {
		table, _ := f.want.Sections[s.index].Hash()
		s.spec.Hash.Buckets = unless(uint32(len(table.Buckets)), uint32(1+symbols))
	}
	if s := f.byName[".gnu.hash"]; s != nil {
		table, _ := f.want.Sections[s.index].GNUHash()
		if len(table.Buckets) == 0 {
			s.spec.Content = f.want.Sections[s.index].Data
		}
		usual := elfobj.UsualGNUHashShape(len(table.Values))
		s.spec.Hash = elfobj.GNUHashShape{
			Buckets: unless(uint32(len(table.Buckets)), usual.Buckets), Shift: unless(table.Shift, usual.Shift),
			BloomWords: unless(uint32(len(table.Bloom)), usual.BloomWords),
		}
	}
}

func (f fitter) fitStrings(static, dynamic []*wantedSymbol) {
	// Give every user of a name the file's offset, and read them back table by table.
	for _, s := range f.sections {
		s.NameAt = f.want.Sections[s.index].NameAt
	}
	for i := range static {
		f.static[i].NameAt = static[i].nameAt
	}
	for i := range dynamic {
		f.dynamic[i].dynamicNameAt = dynamic[i].nameAt
	}
	if f.listDynamicEntries(); f.entries != nil {
		list, _ := f.want.Sections[f.byName[".dynamic"].index].DynamicEntries()
		for i := range min(len(list), len(f.entryNames)) {
			f.entryNames[i] = uint32(list[i].Value)
		}
	}
	for _, s := range f.sections {
		if s.Type != elf.SHT_STRTAB {
			continue
		}
		describe := func(uses elfobj.Uses) (elfobj.Strings, bool) {
			names, offsets := uses.Split()
			return elfobj.DescribeStrings(f.want.Sections[s.index].Data, names, offsets, f.usualPacking(s))
		}
		usual := f.namesIn(s)
		var ok bool
		if s.spec.Strings, ok = describe(usual); ok && s.spec.Strings.Seed == nil {
			continue
		}
		sorted := sortedBy(usual, func(u elfobj.Use) uint32 { return *u.At })
		if table, sortedOK := describe(sorted); sortedOK && (table.Seed == nil || !ok) {
			s.spec.Strings, s.spec.Order = table, findPermutation(usual, sorted)
		}
	}
}

// fitLayout fits the program headers, the order of the sections' bytes and the gaps between them.
func (f fitter) fitLayout() error {
	if !f.hasUsualSegments() {
		f.Layout.Segments = f.wantedSegments()
	}
	f.Layout.Unaligned = f.want.SectionsAt%8 != 0 || slices.ContainsFunc(f.want.Sections, func(s *elfobj.Section) bool {
		return (f.Relocatable || !s.Allocated()) && s.Offset%f.fileAlign(s) != 0
	})
	usual := f.usualFileOrder()
	f.Layout.FileOrder = findPermutation(usual, slices.SortedStableFunc(slices.Values(usual), func(a, b *section) int {
		x, y := f.want.Sections[a.index], f.want.Sections[b.index]
		if !f.Relocatable && (a.Allocated() || b.Allocated()) {
			return cmp.Compare(bit(b.Allocated()), bit(a.Allocated()))
		}
		return cmp.Or(cmp.Compare(x.Offset, y.Offset), cmp.Compare(x.End(), y.End()))
	}))
	p, err := f.newPlacer(f.segments())
	if err != nil {
		return container.Errorf("program headers", int(f.want.SegmentsAt), "%v", err)
	}
	for _, s := range f.fileOrder() {
		want := f.want.Sections[s.index]
		// short says by how much the section would come too early.
		short := func(newPage bool) int64 {
			address, offset := p.position(s, newPage, 0)
			if p.loads[s] != nil {
				return int64(want.Address - address)
			}
			return int64(want.Offset - offset)
		}
		gap := short(false)
		if s.spec.NewPage = gap < 0 || gap > 0 && short(true) == 0; s.spec.NewPage {
			gap = short(true)
		}
		if s.spec.Gap = uint64(max(gap, 0)); p.place(s) != nil || s.Offset != want.Offset || s.Address != want.Address {
			return unsupported(want, "it is not where a linker would put it")
		}
	}
	if n := len(f.want.Fills); n > 0 && f.want.Fills[n-1].Offset > f.want.SectionsAt {
		f.Layout.Trailer = f.want.Fills[n-1].Data
	}
	return nil
}

// hasUsualSegments reports whether the usual segments give the file's, once the sections are where the file has them.
func (f fitter) hasUsualSegments() bool {
	for _, s := range f.sections {
		if want := f.want.Sections[s.index]; s.Allocated() {
			s.Address, s.Offset, s.Size = want.Address, want.Offset, want.Size
		}
	}
	return slices.Equal(f.programHeaders(f.usualSegments()), f.want.Segments)
}

func (f fitter) wantedSegments() (list []Segment) {
	loaded := map[*section]bool{}
	for _, h := range f.want.Segments {
		p := Segment{Type: h.Type, Flags: h.Flags, Align: h.Align}
		var end uint64
		for _, s := range f.sections {
			want := f.want.Sections[s.index]
			// An empty section on the edge between two segments belongs with the first that is like it.
			belongs := want.Size > 0 || h.Type == elf.PT_GNU_RELRO && s.kind().relro
			if h.Type == elf.PT_LOAD {
				belongs = !loaded[s] && (want.Size > 0 || segmentFlags(s) == h.Flags)
			}
			if s.Allocated() && h.Covers(want) && belongs {
				p.First, p.Last, end = cmp.Or(p.First, s.key), s.key, want.Address+want.Size
				loaded[s] = loaded[s] || h.Type == elf.PT_LOAD
			}
		}
		atPageEnd := p.First != "" && h.VAddr+h.MemSize == container.AlignUp(end, pageSize)
		p.ToPageEnd = atPageEnd && (h.Type == elf.PT_GNU_RELRO || end%pageSize != 0)
		list = append(list, p)
	}
	return list
}

func (f fitter) fitRelocations() {
	for _, s := range f.sections {
		if isRelocations(s.Type) {
			want, _ := f.want.Sections[s.index].Relocations()
			s.spec.Order = findPermutation(f.usualRelocations(s), want)
		}
	}
}
