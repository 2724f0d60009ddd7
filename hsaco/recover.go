package hsaco

import (
	"cmp"
	"debug/elf"
	"encoding/binary"
	"maps"
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/gpuobj/gpuobj/container"
	"github.com/gpuobj/gpuobj/hsaco/elfobj"
	"github.com/gpuobj/gpuobj/hsaco/isa"
)

// label is an offset in code that has or needs a name.
type label struct {
	symbols []string // the names that it has in the symbol table
	shared  string   // the name that other blocks use, if none of those will do
}

// pendingRef is a Ref that may still wait for its own block's label to be named.
type pendingRef struct {
	Ref
	local bool
	to    uint32 // where that label is
}

// localRef says that one of a span's references is to an offset in its own code.
type localRef struct{ ref, to uint32 }

// links is what recoverNames finds for a span.
type links struct {
	labels map[uint32]*label // those that the symbol table or another block names
	refs   []Ref
	local  []localRef
}

func (s *span) linked() *links {
	if s.links == nil {
		s.links = &links{}
	}
	return s.links
}

func (s *span) add(ref pendingRef) {
	l := s.linked()
	if ref.local {
		l.local = append(l.local, localRef{uint32(len(l.refs)), ref.to})
	}
	l.refs = append(l.refs, ref.Ref)
}

// recoverNames turns symbols into labels, and relocations, branches and addresses into references.
func (r *reader) recoverNames() error {
	r.claimLabels()
	r.claimResources()
	anchors := map[spot]uint32{}
	for _, spans := range r.spans {
		for _, s := range spans {
			if s.isCode() {
				r.recoverFlow(s, anchors)
			}
		}
	}
	for _, at := range slices.SortedFunc(maps.Keys(r.relocations), compareSpots) {
		if err := r.recoverRelocation(at, anchors[at]); err != nil {
			return err
		}
	}
	r.listOtherSymbols()
	r.recoverEntry()
	for _, spans := range r.spans {
		for _, s := range spans {
			r.finishSpan(s)
		}
	}
	return r.nameSymbolUses()
}

func compareSpots(a, b spot) int {
	return cmp.Or(cmp.Compare(a.section, b.section), cmp.Compare(a.offset, b.offset))
}

// spanAt returns the last span that starts at or before a spot, and the one after it. Either may be nil.
func (r *reader) spanAt(at spot) (s, next *span) {
	spans := r.spans[at.section]
	i := sort.Search(len(spans), func(i int) bool { return spans[i].start > at.offset })
	if i > 0 {
		s = spans[i-1]
	}
	if i < len(spans) {
		next = spans[i]
	}
	return s, next
}

// codeOffset reports whether a label can stand at a spot of a span, and its offset in the code.
func (r *reader) codeOffset(s *span, at spot) (uint32, bool) {
	if s == nil || !s.isCode() || at.offset < s.start+s.codeAt || at.offset > s.end {
		return 0, false
	}
	offset := at.offset - s.start - s.codeAt
	return uint32(offset), at.offset == s.end || s.survey.starts(offset)
}

func (s *span) label(offset uint32) *label {
	l := s.linked()
	if l.labels == nil {
		l.labels = map[uint32]*label{}
	}
	if l.labels[offset] == nil {
		l.labels[offset] = &label{}
	}
	return l.labels[offset]
}

// claimLabels makes labels of the plain local symbols in code. Several blocks may have one name.
func (r *reader) claimLabels() {
	type scoped struct {
		span *span
		name string
	}
	seen, sections := map[scoped]bool{}, map[string]bool{}
	for _, key := range r.keys {
		sections[key] = true
	}
	r.labelCounts = map[string]int{}
	var demoted []int
	for i := range r.symbols {
		sym := &r.symbols[i]
		if !r.mayBeLabel(sym) || r.names[i] != "" {
			continue
		}
		s, _ := r.spanAt(r.spotOf(sym))
		offset, ok := r.codeOffset(s, r.spotOf(sym))
		if !ok || r.namer[sym.Name] > 0 || sections[sym.Name] || seen[scoped{s, sym.Name}] {
			demoted = append(demoted, i)
			continue
		}
		l := s.label(offset)
		l.symbols, r.claimed[i], seen[scoped{s, sym.Name}] = append(l.symbols, sym.Name), true, true
		r.labelCounts[sym.Name]++
	}
	for name := range r.labelCounts {
		r.namer[name]++
	}
	for _, i := range demoted {
		r.names[i] = r.namer.Unique(r.symbols[i].Name)
	}
}

func (r *reader) claimResources() {
	if !slices.ContainsFunc(r.symbols, func(s elfobj.Symbol) bool { return s.Section == elf.SHN_ABS }) {
		return
	}
	functions := make(map[string]*Function, len(r.surveys))
	for _, spans := range r.spans {
		for _, s := range spans {
			if s.isCode() && s.Name != "" {
				functions[s.Name] = s.function
			}
		}
	}
	for _, e := range r.relocations {
		// A resource has no name that a reference could use.
		if name := r.names[e.symbol]; r.symbols[e.symbol].Section == elf.SHN_ABS {
			delete(functions, name[:max(strings.LastIndexByte(name, '.'), 0)])
		}
	}
	for i, sym := range r.symbols {
		dot := strings.LastIndexByte(sym.Name, '.')
		plain := elfobj.Symbol{Name: sym.Name, NameAt: sym.NameAt, Section: elf.SHN_ABS, Value: sym.Value}
		if f := functions[sym.Name[:max(dot, 0)]]; f != nil && sym == plain && !strings.Contains(sym.Name[dot:], "=") {
			f.Resources, r.claimed[i] = append(f.Resources, Resource{sym.Name[dot+1:], new(sym.Value)}), true
		}
	}
}

// sharedLabel returns a name by which anything can reach a label.
func (r *reader) sharedLabel(l *label) string {
	for _, name := range l.symbols {
		if r.labelCounts[name] == 1 {
			return name
		}
	}
	if l.shared == "" {
		l.shared = r.sharedName(".Lshared")
	}
	return l.shared
}

// aim points a reference that is in from at a spot, and reports whether it will follow that spot.
// byLabel asks for a label even at the start of a function.
func (r *reader) aim(ref *pendingRef, from *span, at spot, byLabel bool) bool {
	s, next := r.spanAt(at)
	if s == nil || s.role == descriptorRole && at.offset > s.start && next != nil && next.role == variableRole {
		// The compiler has folded a negative index into the address of the next variable.
		s = next
	}
	if s == nil {
		return false
	}
	if !s.isCode() || at.offset == s.start && s.Name != "" && (s != from && !byLabel || s.codeAt > 0) {
		ref.Symbol, ref.Addend = s.Name, int64(at.offset-s.start)
		return true
	}
	offset, ok := r.codeOffset(s, at)
	if ok && s == from {
		ref.local, ref.to = true, offset
	} else if ok {
		ref.Symbol = r.sharedLabel(s.label(offset))
	}
	return ok
}

// spotFrom returns the spot at a distance from an offset in a span's code.
func (r *reader) spotFrom(s *span, offset uint32, distance int64) (spot, bool) {
	section := r.file.Sections[s.section]
	at := spot{s.section, s.start + s.codeAt + uint64(offset) + uint64(distance)}
	if at.offset <= section.Size || r.object.Relocatable {
		return at, at.offset <= section.Size
	}
	return r.spotAt(section.Address + at.offset)
}

func (s *span) spot(offset uint32) spot { return spot{s.section, s.start + s.codeAt + uint64(offset)} }

func (s *span) pin(offset uint32) {
	if s.variable != nil {
		s.variable.Pinned = toBePinned
	} else if s.function != nil {
		s.function.Code.Pins = append(s.function.Code.Pins, Pin{Offset: offset, Layout: toBePinned})
	}
}

// recoverFlow names the targets of a span's branches and of the addresses that it computes, or
// pins them. For an address that a relocation fills in, it notes the s_getpc_b64 in anchors.
func (r *reader) recoverFlow(s *span, anchors map[spot]uint32) {
	t := tracer{isa: s.survey.isa, code: s.function.Code.Bytes}
	if s.codeAt > 0 && binary.LittleEndian.Uint64(r.bytesOf(s)[entryAt:]) != s.codeAt {
		s.pin(0) // the kernel starts somewhere inside its code
	}
	n := 0
	for range s.survey.jumps {
		n++
	}
	if n > 1 { // a lone one is a function's return
		l := s.linked()
		l.refs, l.local = slices.Grow(l.refs, n), slices.Grow(l.local, n)
	}
	for at := range s.survey.jumps {
		end := t.decode(at)
		switch slot := labelSlot(&t.in); {
		case slot >= 0:
			if _, relocated := r.relocations[s.spot(at)]; relocated {
				break
			}
			if !takesLabel(s.survey.isa, &t.in) || !r.recoverBranch(s, &t, at, end, 4*int64(int16(t.in.Args[slot].Value))) {
				s.pin(at)
			}
		case t.in.Op.Flow == isa.GetPC || t.in.Op.Flow == isa.AddPC:
			if !r.recoverAddress(s, &t, at, anchors) {
				s.pin(t.culprit(at))
			}
		}
	}
}

// recoverBranch handles the branch or call in t.in, and reports whether code can move around it.
func (r *reader) recoverBranch(s *span, t *tracer, at, end uint32, distance int64) bool {
	ref := pendingRef{Ref: Ref{Offset: at, Type: Branch}}
	target, ok := r.spotFrom(s, end, distance)
	to, _ := r.spanAt(target)
	if !ok || to == nil || !to.isCode() || target.section != s.section {
		return false
	}
	// A branch to a global symbol would get a relocation, which this one does not have.
	if !r.aim(&ref, s, target, r.object.Relocatable && to.Binding != Local) {
		return false
	}
	s.add(ref)
	link, ok := pcRegister(t.in.Args[0])
	return t.in.Op.Flow != isa.Call || !ok || to != s || !t.reaches(end+uint32(distance), link, isArithmetic)
}

// recoverAddress handles an instruction that reads the program counter, and reports whether code can move around it.
func (r *reader) recoverAddress(s *span, t *tracer, at uint32, anchors map[spot]uint32) bool {
	sum, found := t.findSum(at)
	if !found {
		return sum.register >= 0 && !t.reaches(sum.pc, sum.register, isNotPrefetch)
	}
	if e, relocated := r.relocations[s.spot(sum.fields[0].Offset)]; relocated {
		for _, field := range sum.fields {
			anchors[s.spot(field.Offset)] = sum.pc
		}
		sym := &r.symbols[e.symbol]
		if !sym.InSection() || e.kind.info().direct != 0 {
			return true
		}
		target := r.spotOf(sym)
		target.offset += uint64(e.addend) - uint64(sum.fields[0].Offset-sum.pc)
		return r.isUsedWhole(t, sum, target)
	}
	target, ok := r.spotFrom(s, sum.pc, sum.distance)
	to, _ := r.spanAt(target)
	toCode := to != nil && to.isCode()
	// In a relocatable file only the distance to a label goes without a relocation.
	var ref pendingRef
	if !ok || r.object.Relocatable && !toCode || !r.aim(&ref, s, target, r.object.Relocatable) {
		return false
	}
	for _, field := range sum.fields {
		ref.Offset, ref.Type, ref.PC = field.Offset, field.Type, sum.pc
		s.add(ref)
	}
	return r.isUsedWhole(t, sum, target)
}

// isUsedWhole reports whether an address in code serves only as itself, and not as the base for others.
func (r *reader) isUsedWhole(t *tracer, sum pcSum, target spot) bool {
	switch to, _ := r.spanAt(target); {
	case to == nil || !to.isCode() || sum.register < 0:
		return true
	case target.offset == to.start && to.Name != "":
		return !t.reaches(sum.end, sum.register, isArithmetic)
	}
	return !t.reaches(sum.end, sum.register, isNotJump)
}

// symbolName returns the name that stands for a symbol in references.
func (r *reader) symbolName(index int) string {
	if s := &r.symbols[index]; s.Type == elf.STT_SECTION && s.InSection() {
		return r.keys[s.Section]
	}
	return cmp.Or(r.names[index], r.symbols[index].Name)
}

// listOtherSymbols states the symbols that nothing else accounts for.
func (r *reader) listOtherSymbols() {
	o := r.object
	hasDynamic := false
	for i := 1; i < len(r.symbols); i++ {
		sym := &r.symbols[i]
		if r.claimed[i] {
			continue
		}
		stated := Symbol{
			Name: r.names[i], Type: sym.Type, Binding: sym.Binding, Other: sym.Other, Value: sym.Value, Size: sym.Size,
		}
		if stated.Index = sym.Section; sym.InSection() {
			at := r.spotOf(sym)
			stated.Index, stated.At, stated.Value = 0, r.keys[at.section], at.offset
			if sym.Type != elf.STT_SECTION {
				r.anchorSymbol(&stated, at)
			}
		}
		if stated == (Symbol{Name: dynamicSymbol, Other: uint8(elf.STV_HIDDEN), At: ".dynamic"}) {
			hasDynamic = true
		} else {
			o.Symbols = append(o.Symbols, stated)
		}
	}
	if !hasDynamic && r.file.Section(".dynamic") != nil && r.file.Section(".symtab") != nil {
		o.Layout.Omit = append(o.Layout.Omit, dynamicSymbol)
	}
}

// anchorSymbol ties a symbol to the block or the labels that it lies at.
func (r *reader) anchorSymbol(stated *Symbol, at spot) {
	s, _ := r.spanAt(at)
	if s == nil {
		return
	}
	if !s.isCode() || at.offset < s.start+s.codeAt && stated.Size == 0 {
		stated.At, stated.Value = s.Name, at.offset-s.start
		return
	}
	offset, ok := r.codeOffset(s, at)
	if !ok {
		s.pin(0)
		return
	}
	stated.At, stated.Value = r.sharedLabel(s.label(offset)), 0
	if stated.Size == 0 {
		return
	}
	last, _ := r.spanAt(spot{at.section, at.offset + stated.Size - 1})
	if end, ok := r.codeOffset(last, spot{at.section, at.offset + stated.Size}); ok {
		stated.End, stated.Size = r.sharedLabel(last.label(end)), 0
	} else {
		s.pin(0)
	}
}

func (r *reader) recoverEntry() {
	at, ok := r.spotAt(r.file.Entry)
	var ref pendingRef
	switch {
	case r.file.Entry == 0 || !ok:
	case at.offset == 0:
		r.object.Layout.Entry = r.keys[at.section]
	case r.aim(&ref, nil, at, false):
		r.object.Layout.Entry = ref.Symbol
	}
}

// nameLabels returns a span's labels, and gives their names to its references to them.
func (r *reader) nameLabels(s links) []Label {
	offsets := slices.AppendSeq(make([]uint32, 0, len(s.labels)+len(s.local)), maps.Keys(s.labels))
	for _, local := range s.local {
		offsets = append(offsets, local.to)
	}
	slices.Sort(offsets)
	offsets = slices.Compact(offsets)
	labels, next := slices.Grow([]Label(nil), len(offsets)), 0
	for _, offset := range offsets {
		first := len(labels)
		if l := s.labels[offset]; l != nil {
			for _, name := range l.symbols {
				labels = append(labels, Label{name, offset})
			}
			if l.shared != "" {
				labels = append(labels, Label{l.shared, offset})
			}
		}
		for ; len(labels) == first; next++ {
			if name := ".L" + strconv.Itoa(next); r.namer[name] == 0 {
				labels = append(labels, Label{name, offset})
			}
		}
	}
	for _, local := range s.local {
		first := sort.Search(len(labels), func(i int) bool { return labels[i].Offset >= local.to })
		s.refs[local.ref].Symbol = labels[first].Name
	}
	return labels
}

// finishSpan gives a span's block its labels and its references.
func (r *reader) finishSpan(s *span) {
	found := container.Or(s.links, links{})
	labels, refs := r.nameLabels(found), found.refs
	slices.SortStableFunc(refs, func(a, b Ref) int { return cmp.Compare(a.Offset, b.Offset) })
	if v := s.variable; v != nil {
		v.Refs = refs
		v.trimZeros()
	} else if s.function != nil {
		code := &s.function.Code
		code.Labels, code.Refs = labels, refs
		for _, ref := range refs {
			clear(code.Bytes[ref.Offset:min(int(ref.Offset+ref.Type.info().size), len(code.Bytes))])
		}
		slices.SortFunc(code.Pins, func(a, b Pin) int { return cmp.Compare(a.Offset, b.Offset) })
		code.Pins = slices.Compact(code.Pins)
	}
}

// trimZeros replaces content that is all zeros with its size.
func (v *Variable) trimZeros() {
	if len(v.Content) > 0 && isZero(v.Content) {
		v.Content, v.Size = nil, uint64(len(v.Content))
	}
}

// nameSymbolUses fills in the sections that refer to symbols by index.
func (r *reader) nameSymbolUses() error {
	for i, s := range r.file.Sections[1:] {
		var indices []uint32
		var err error
		if s.Type == elf.SHT_GROUP {
			indices = []uint32{s.Info}
		} else if s.Type == elfobj.SectionAddrsig && s.Link != 0 {
			indices, err = s.Significant()
		}
		if err != nil || slices.ContainsFunc(indices, func(n uint32) bool { return int(n) >= len(r.symbols) }) {
			return cmp.Or(err, unsupported(s, "it names a symbol that does not exist"))
		}
		for _, n := range indices {
			if spec := &r.object.Sections[i]; s.Type == elf.SHT_GROUP {
				spec.Info = r.symbolName(int(n))
			} else {
				spec.Significant = append(spec.Significant, r.symbolName(int(n)))
			}
		}
	}
	return nil
}
