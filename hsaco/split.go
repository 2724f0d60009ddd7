package hsaco

import (
	"bytes"
	"cmp"
	"debug/elf"
	"encoding/binary"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/gpuobj/gpuobj/container"
	"github.com/gpuobj/gpuobj/container/grow"
	"github.com/gpuobj/gpuobj/hsaco/elfobj"
)

// span is a block as it lies in the file.
type span struct {
	*Block     // the Object's own, once it has one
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
	survey     *survey
	position   int // in the usual order of blocks

	links *links // nil until it has some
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
	bySymbol := make([]*span, len(r.symbols))
	for i := range r.symbols {
		sym := &r.symbols[i]
		if !sym.InSection() || !holdsBlocks(r.file.Sections[sym.Section]) || sym.Type == elf.STT_SECTION {
			continue
		}
		marks[sym.Section] = grow.Append(marks[sym.Section], r.spotOf(sym).offset)
		if s := r.spanOf(i, descriptors); s != nil {
			starts[sym.Section], bySymbol[i] = grow.Append(starts[sym.Section], s), s
		}
	}
	r.spans = make([][]*span, len(r.file.Sections))
	for i, s := range r.file.Sections {
		if holdsBlocks(s) {
			slices.Sort(marks[i])
			r.splitSection(i, starts[i], marks[i])
		}
	}
	for _, from := range slices.Sorted(maps.Keys(descriptors)) {
		to := descriptors[from]
		if !r.claimed[from] || !r.claimed[to] {
			sym := &r.symbols[from]
			return unsupported(r.file.Sections[sym.Section], "%s overlaps another symbol", spell(sym.Name))
		}
		if s := bySymbol[from]; s.role == kernelRole {
			s.descriptor = bySymbol[to]
		}
	}
	return nil
}

func mayBeDescriptor(s elfobj.Symbol) bool {
	return s.Size == descriptorSize && s.InSection() && strings.HasSuffix(s.Name, descriptorSuffix)
}

// findDescriptors pairs the symbols of kernels and their descriptors, both ways.
func (r *reader) findDescriptors() map[int]int {
	pairs := map[int]int{}
	if r.object.version() < 3 || !slices.ContainsFunc(r.symbols, mayBeDescriptor) {
		return pairs
	}
	type key struct {
		name string
		at   spot
	}
	code := map[key]int{}
	for i := range r.symbols {
		if s := &r.symbols[i]; s.InSection() && isCode(r.file.Sections[s.Section]) {
			code[key{s.Name, r.spotOf(s)}] = i
		}
	}
	for i := range r.symbols {
		s := &r.symbols[i]
		if !mayBeDescriptor(*s) {
			continue
		}
		name := strings.TrimSuffix(s.Name, descriptorSuffix)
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
	s := &span{Block: &Block{Name: r.names[index]}, symbol: index}
	s.section, s.start, s.end = at.section, at.offset, at.offset+sym.Size
	s.Binding, s.Visibility = Binding(sym.Binding+1), Visibility(sym.Other+1)
	s.Unsized, s.Untyped = sym.Size == 0, sym.Type == elf.STT_NOTYPE
	partner, paired := descriptors[index]
	switch code := isCode(section); {
	case paired && len(sym.Name) > len(r.symbols[partner].Name):
		s.role = descriptorRole
	case paired:
		s.role = kernelRole
	case code && sym.Type == inlineKernelSymbol:
		s.role, s.codeAt = kernelRole, inlineSize
	case code && sym.Type == elf.STT_FUNC:
		entry := s.Binding != Local || isPALEntry(sym.Name)
		if s.role = functionRole; r.object.ABI != HSA && entry && s.start%kernelAlign == 0 {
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
			kept, covered = grow.Append(kept, s), max(s.end, s.start+max(s.codeAt, 1))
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
		r.spans[index], r.claimed[s.symbol], end = grow.Append(r.spans[index], s), true, s.end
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
	for end >= 4 && end-4 >= least && s.Size-end+4 < pad.size+pad.align &&
		binary.LittleEndian.Uint32(s.Data[end-4:]) == pad.word {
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
	filled := s.Attributes
	if section.Type != elf.SHT_NOBITS {
		gap := section.Data[end:s.start]
		filled.ZeroFill = isCode(section) && len(gap) >= 4 && isZero(gap)
		if !bytes.Equal(gap, padCode(make([]byte, end%4), end%4+s.start-end, filled.fillWord(section))[end%4:]) {
			return false
		}
	}
	for ; filled.Align <= most; filled.Align *= 2 {
		if container.AlignUp(end, filled.Align) == s.start {
			s.Attributes = filled
			return true
		}
	}
	return false
}

func isZero(data []byte) bool { return len(bytes.TrimLeft(data, "\x00")) == 0 }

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
