package hsaco

import (
	"bytes"
	"cmp"
	"debug/elf"
	"encoding/binary"
	"slices"
	"strconv"
	"strings"

	"github.com/gpuobj/gpuobj/container"
	"github.com/gpuobj/gpuobj/hsaco/elfobj"
	"github.com/gpuobj/gpuobj/hsaco/isa"
)

// span is a block as it lies in the file.
type span struct {
	*Block
	role       role
	section    int
	start, end uint64
	symbol     int    // zero if it has none
	codeAt     uint64 // the size of an inline descriptor
	descriptor *span  // of a kernel

	// makeBlocks sets these, once the Object has the block.
	attributes *Attributes
	function   *Function
	variable   *Variable
	isa        *isa.Target

	labels  map[uint32]*label
	pending []pendingRef
}

// role is a kind of block. They are in their usual order in a section.
type role uint8

const (
	descriptorRole role = iota
	kernelRole
	functionRole
	variableRole
)

var roles = [...]struct {
	section string
	align   uint64
}{{".rodata", descriptorAlign}, {".text", kernelAlign}, {".text", functionAlign}, {".rodata", variableAlign}}

func (s *span) isCode() bool { return s.role == kernelRole || s.role == functionRole }

// split cuts each section into spans.
func (r *reader) split() error {
	descriptors := r.findDescriptors()
	starts := make([][]*span, len(r.file.Sections))
	marks := make([][]uint64, len(r.file.Sections))
	bySymbol := map[int]*span{}
	for i := range r.symbols {
		sym := &r.symbols[i]
		if !sym.InSection() || !holdsBlocks(r.file.Sections[sym.Section]) || sym.Type == elf.STT_SECTION {
			continue
		}
		marks[sym.Section] = append(marks[sym.Section], r.spotOf(sym).offset)
		if s := r.spanOf(i, descriptors); s != nil {
			starts[sym.Section], bySymbol[i] = append(starts[sym.Section], s), s
		}
	}
	r.spans = make([][]*span, len(r.file.Sections))
	for i, s := range r.file.Sections {
		if holdsBlocks(s) {
			slices.Sort(marks[i])
			r.splitSection(i, starts[i], marks[i])
		}
	}
	for from, to := range descriptors {
		if !r.claimed[from] || !r.claimed[to] {
			return unsupported(r.file.Sections[r.symbols[from].Section], "%s overlaps another symbol", spell(r.symbols[from].Name))
		}
		if s := bySymbol[from]; s.role == kernelRole {
			s.descriptor = bySymbol[to]
		}
	}
	return nil
}

// findDescriptors pairs the symbols of kernels and their descriptors, both ways.
func (r *reader) findDescriptors() map[int]int {
	pairs := map[int]int{}
	if r.object.version() < 3 {
		return pairs
	}
	type key struct {
		name string
		at   spot
	}
	code := map[key]int{}
	for i := range r.symbols {
		if s := &r.symbols[i]; s.InSection() && r.file.Sections[s.Section].Flags&elf.SHF_EXECINSTR != 0 {
			code[key{s.Name, r.spotOf(s)}] = i
		}
	}
	for i := range r.symbols {
		s := &r.symbols[i]
		name, ok := strings.CutSuffix(s.Name, descriptorSuffix)
		if !ok || !s.InSection() || s.Size != descriptorSize {
			continue
		}
		k, found := code[key{name, r.entryOf(r.spotOf(s))}]
		if _, paired := pairs[k]; found && !paired {
			if r.names[k] == "" {
				r.names[k] = r.namer.Unique(name)
			}
			pairs[k], pairs[i] = i, k
		}
	}
	return pairs
}

// entryOf returns where the descriptor at a spot points.
func (r *reader) entryOf(at spot) spot {
	s := r.file.Sections[at.section]
	if size := uint64(len(s.Data)); size < descriptorSize || at.offset > size-descriptorSize {
		return spot{}
	}
	if !r.object.Relocatable {
		entry, _ := r.spotAt(s.Address + at.offset + binary.LittleEndian.Uint64(s.Data[at.offset+entryAt:]))
		return entry
	}
	e, ok := r.relocations[spot{at.section, at.offset + entryAt}]
	if !ok || e.kind != Rel64 || !r.symbols[e.symbol].InSection() {
		return spot{}
	}
	entry := r.spotOf(&r.symbols[e.symbol])
	entry.offset += uint64(e.addend - entryAt)
	return entry
}

// spanOf returns the block that a symbol could start, or nil. An unsized one has no end yet.
func (r *reader) spanOf(index int, descriptors map[int]int) *span {
	sym := &r.symbols[index]
	at, section := r.spotOf(sym), r.file.Sections[sym.Section]
	if isTemporary(r.names[index]) || sym.Binding > elf.STB_WEAK || sym.Other > uint8(elf.STV_PROTECTED) ||
		at.offset >= section.Size || sym.Size > section.Size-at.offset {
		return nil
	}
	s := &span{Block: &Block{Name: r.names[index]}, section: at.section, start: at.offset, end: at.offset + sym.Size, symbol: index}
	s.Binding, s.Visibility = Binding(sym.Binding+1), Visibility(sym.Other+1)
	s.Unsized, s.Untyped = sym.Size == 0, sym.Type == elf.STT_NOTYPE
	_, paired := descriptors[index]
	switch code := isCode(section); {
	case paired && code:
		s.role = kernelRole
	case paired:
		s.role = descriptorRole
	case code && sym.Type == inlineKernelSymbol:
		s.role, s.codeAt = kernelRole, inlineSize
	case code && sym.Type == elf.STT_FUNC:
		if s.role = functionRole; r.object.ABI != HSA && s.Binding != Local && s.start%kernelAlign == 0 {
			s.role = kernelRole
		}
	case sym.Type == elf.STT_OBJECT, s.Untyped && !code:
		s.role = variableRole
	default:
		return nil
	}
	return s
}

func isCode(s *elfobj.Section) bool {
	return s.Flags&elf.SHF_EXECINSTR != 0 && s.Type != elf.SHT_NOBITS
}

// splitSection keeps those of starts that do not overlap, and covers the rest of the section
// with alignment or with nameless blocks. marks lists the offsets of all its symbols.
func (r *reader) splitSection(index int, starts []*span, marks []uint64) {
	section := r.file.Sections[index]
	slices.SortStableFunc(starts, func(a, b *span) int {
		return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(a.role, b.role), cmp.Compare(bit(a.Unsized), bit(b.Unsized)))
	})
	var kept []*span
	var covered uint64
	for _, s := range starts {
		if s.start >= covered {
			kept, covered = append(kept, s), max(s.end, s.start+max(s.codeAt, 1))
		}
	}
	if len(marks) > 0 {
		covered = max(covered, marks[len(marks)-1])
	}
	limit := r.cutCodeEnd(index, covered)
	var end uint64
	for i, s := range kept {
		if s.Unsized {
			if s.end = limit; i+1 < len(kept) {
				s.end = kept[i+1].start
			}
			if s.isCode() {
				s.end = s.start + trimPadding(section.Data[s.start:s.end])
			}
		}
		if s.end-s.start < s.codeAt {
			continue
		}
		next, _ := slices.BinarySearch(marks, end+1)
		if !s.explainGap(section, end) || next < len(marks) && marks[next] < s.start {
			r.addNameless(index, end, s.start)
		}
		r.spans[index], r.claimed[s.symbol], end = append(r.spans[index], s), true, s.end
	}
	r.addNameless(index, end, limit)
}

// cutCodeEnd returns where the usual padding at the end of .text starts, if that is at or after least.
func (r *reader) cutCodeEnd(index int, least uint64) uint64 {
	s, pad := r.file.Sections[index], r.object.codeEnd()
	if r.keys[index] != ".text" || pad.size == 0 {
		return s.Size
	}
	end := uint64(len(s.Data))
	for end >= 4 && end-4 >= least && s.Size-end+4 < pad.size+pad.align && binary.LittleEndian.Uint32(s.Data[end-4:]) == pad.word {
		end -= 4
	}
	if container.AlignUp(end, pad.align)+pad.size != s.Size {
		r.spec(index).NoCodeEnd, end = true, s.Size
	}
	return end
}

// trimPadding returns the length of code without any padding that follows an s_endpgm at its end.
func trimPadding(code []byte) uint64 {
	const endpgm, endpgmSinceGFX11 = 0xbf810000, 0xbfb00000
	for end := len(code); end >= 4; end -= 4 {
		if word := binary.LittleEndian.Uint32(code[end-4:]); word == endpgm || word == endpgmSinceGFX11 {
			return uint64(end)
		} else if !isPadding(word) {
			break
		}
	}
	return uint64(len(code))
}

// mostAlign returns the largest alignment that an offset in a section can be relied on to have.
func mostAlign(s *elfobj.Section, offset uint64) uint64 {
	bits := offset | max(s.Align, 1) | maxAlign
	return bits & -bits
}

// explainGap sets the span's alignment, and reports whether that accounts for the bytes since end.
// Data keeps all the alignment that it has, since nothing says how much it needs.
func (s *span) explainGap(section *elfobj.Section, end uint64) bool {
	most := mostAlign(section, s.start)
	if s.Align = min(roles[s.role].align, most); s.role == variableRole {
		s.Align = most
	}
	if section.Type != elf.SHT_NOBITS {
		var word uint32
		if isCode(section) {
			word = wordNop
		}
		if !bytes.Equal(section.Data[end:s.start], padCode(make([]byte, end%4), end%4+s.start-end, word)[end%4:]) {
			return false
		}
	}
	for align := s.Align; align <= most; align *= 2 {
		if container.AlignUp(end, align) == s.start {
			s.Align = align
			return true
		}
	}
	return false
}

func (r *reader) addNameless(section int, start, end uint64) {
	if start >= end {
		return
	}
	s := &span{Block: &Block{}, role: variableRole, section: section, start: start, end: end}
	if s.Align = mostAlign(r.file.Sections[section], start); isCode(r.file.Sections[section]) {
		s.role, s.Align = functionRole, min(s.Align, functionAlign)
	} else {
		s.Name = r.sharedName(".Ldata")
	}
	r.spans[section] = append(r.spans[section], s)
}

// sharedName makes up a name that is unique in the file.
func (r *reader) sharedName(prefix string) string {
	for {
		name := prefix + strconv.Itoa(r.sharedNames)
		if r.sharedNames++; r.namer[name] == 0 {
			return name
		}
	}
}

func (r *reader) bytesOf(s *span) []byte {
	if section := r.file.Sections[s.section]; section.Type != elf.SHT_NOBITS {
		return section.Data[s.start:s.end]
	}
	return nil
}

// makeBlocks fills the Object's lists of kernels, functions and variables.
func (r *reader) makeBlocks() error {
	var lists [len(roles)][]*span
	for _, spans := range r.spans {
		for _, s := range spans {
			lists[s.role] = append(lists[s.role], s)
		}
	}
	o := r.object
	kernels := r.makeKernels(lists[kernelRole])
	o.Functions, o.Variables = make([]Function, len(lists[functionRole])), make([]Variable, len(lists[variableRole]))
	for i, s := range lists[functionRole] {
		r.adoptCode(s, &o.Functions[i])
	}
	for i, s := range lists[variableRole] {
		v := &o.Variables[i]
		v.Block, v.Content = *s.Block, slices.Clone(r.bytesOf(s))
		if s.variable, s.attributes = v, &v.Attributes; v.Content == nil {
			v.Size = s.end - s.start
		}
		if strings.HasSuffix(v.Name, descriptorSuffix) && !o.Relocatable {
			v.Pinned = toBePinned // a descriptor whose kernel was not found
		}
	}
	var descriptors []*span
	for _, k := range kernels {
		if k.descriptor != nil {
			descriptors = append(descriptors, k.descriptor)
		}
	}
	r.simplifyAttributes(slices.Concat(descriptors, kernels, lists[functionRole], lists[variableRole]))
	units, err := o.Units()
	if err != nil {
		return err
	}
	for i, s := range slices.Concat(kernels, lists[functionRole]) {
		s.isa = units[i].ISA
	}
	r.surveys = surveyUnits(units)
	return nil
}

func (r *reader) adoptCode(s *span, f *Function) {
	f.Block, f.Code.Bytes = *s.Block, slices.Clone(r.bytesOf(s)[s.codeAt:])
	s.function, s.attributes = f, &f.Attributes
}

// makeKernels fills the Object's kernels, and returns their spans in that order: the metadata's.
func (r *reader) makeKernels(spans []*span) []*span {
	o := r.object
	listed := r.takeMetadata(spans)
	slices.SortStableFunc(spans, func(a, b *span) int {
		return cmp.Compare(uint(listed[a].rank-1), uint(listed[b].rank-1))
	})
	o.Kernels = make([]Kernel, len(spans))
	for i, s := range spans {
		k := &o.Kernels[i]
		r.adoptCode(s, &k.Function)
		k.Metadata, k.Note = listed[s].metadata, listed[s].note
		if listed[s].rank == 0 && o.ABI == HSA && r.generatesMetadata() {
			k.Note = -1
		}
		if s.codeAt > 0 {
			k.InlineDescriptor = o.version() != 2
			k.Descriptor = formOf(o.Target.Processor, true).decode(r.bytesOf(s))
		} else if d := s.descriptor; d != nil {
			k.Descriptor = formOf(o.Target.Processor, false).decode(r.bytesOf(d))
			k.DescriptorAttributes, d.attributes = d.Attributes, &k.DescriptorAttributes
		}
	}
	return spans
}

// simplifyAttributes clears what is usual, and adds the keys that turn the usual order of the spans into the real one.
func (r *reader) simplifyAttributes(usual []*span) {
	position, keys := make(map[*span]int, len(usual)), make(map[*span]int, len(usual))
	for i, s := range usual {
		position[s] = i
	}
	for _, spans := range r.spans {
		key := 1
		for i, s := range spans {
			if i > 0 && position[s] < position[spans[i-1]] {
				key++
			}
			keys[s] = key
		}
	}
	inherited := map[int]int{}
	for _, s := range usual {
		a := s.attributes
		if keys[s] != cmp.Or(inherited[s.section], 1) {
			a.Order, inherited[s.section] = keys[s], keys[s]
		}
		a.Section = unless(r.keys[s.section], roles[s.role].section)
		a.Align = unless(a.Align, roles[s.role].align)
		if s.role == descriptorRole {
			continue
		}
		a.Binding, a.Visibility = unless(a.Binding, Global), unless(a.Visibility, usualVisibility(a.Binding))
		if s.descriptor != nil {
			d := s.descriptor.attributes
			d.Visibility = unless(d.Visibility, cmp.Or(a.Visibility, usualVisibility(d.Binding)))
			d.Binding = unless(d.Binding, s.Binding)
		}
	}
}

// unless returns v, or the zero value if v is the usual one.
func unless[T comparable](v, usual T) T {
	var zero T
	if v == usual {
		return zero
	}
	return v
}

// listing is a kernel's entry in the metadata.
type listing struct {
	metadata Value
	note     int
	rank     int // from 1, through all the notes
}

func (r *reader) notes() []Note {
	if i := slices.Index(r.keys, ".note"); i > 0 {
		return r.spec(i).Notes
	}
	return nil
}

func (r *reader) generatesMetadata() bool {
	return slices.ContainsFunc(r.notes(), func(n Note) bool { return n.isMetadata() && n.Desc == nil })
}

// takeMetadata moves the content of the metadata notes to the Object and to the kernels.
func (r *reader) takeMetadata(kernels []*span) map[*span]listing {
	o, listed := r.object, map[*span]listing{}
	bySymbol := map[string]*span{}
	for _, s := range kernels {
		bySymbol[s.symbolName()+descriptorSuffix] = s
	}
	generated := 0
	for i := range r.notes() {
		n := &r.notes()[i]
		if n.Metadata.Kind != MapKind {
			n.Unsorted = false
			continue
		}
		if o.ABI == HSA {
			// Entries that have no kernel stay behind, and all after them with them.
			entries := n.Metadata.Get(kernelsKey).Items
			for ; len(entries) > 0; entries = entries[1:] {
				s := bySymbol[entries[0].Get(".symbol").Text]
				if s == nil || listed[s].rank != 0 {
					break
				}
				listed[s] = listing{r.simplifyKernelMetadata(entries[0], s, n.Unsorted), generated, len(listed) + 1}
			}
			r.simplifyMetadata(n, entries)
		}
		if n.Desc = nil; generated == 0 {
			o.Metadata, n.Metadata = n.Metadata, Value{}
		}
		generated++
	}
	for _, stage := range palStages(o.Metadata) {
		if lanes := int(stage.Get(".wavefront_size").Uint()); o.WaveSize == 0 && (lanes == 32 || lanes == 64) {
			o.WaveSize = lanes
		}
	}
	return listed
}

// simplifyMetadata removes what the linker adds. In unsorted metadata the keys stay, to hold their places.
func (r *reader) simplifyMetadata(n *Note, leftOver []Value) {
	m := &n.Metadata
	for _, usual := range append(r.object.usualMetadata(), List().As(kernelsKey)) {
		if usual.Key == kernelsKey && m.Get(kernelsKey).Kind == ListKind {
			m.Set(kernelsKey, List(leftOver...))
		}
		m.blockDefaults(usual.Key)
		if stated := m.Get(usual.Key); !n.Unsorted && bytes.Equal(stated.appendTo(nil, true), usual.appendTo(nil, true)) {
			m.Delete(usual.Key)
		}
	}
}

func (r *reader) simplifyKernelMetadata(m Value, s *span, unsorted bool) Value {
	m.blockDefaults(filledKeys[:]...)
	if r.object.Target.Processor.Has(isa.AGPRs) {
		m.blockDefaults(".agpr_count")
	}
	for i, args := 0, m.Get(".args").Items; i < len(args); i++ {
		if args[i].Kind == MapKind {
			args[i].blockDefaults(".offset")
		}
	}
	if !unsorted {
		if m.Delete(".symbol"); m.Get(".name").Text == s.symbolName() {
			m.Delete(".name")
		}
	}
	return m
}
