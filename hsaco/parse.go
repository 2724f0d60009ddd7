package hsaco

import (
	"bytes"
	"cmp"
	"debug/elf"
	"slices"
	"strconv"

	"github.com/gpuobj/gpuobj/container"
	"github.com/gpuobj/gpuobj/hsaco/elfobj"
	"github.com/gpuobj/gpuobj/hsaco/isa"
)

// reader undoes linking. It cuts the sections into blocks at their symbols (split.go), gives
// those to an Object (blocks.go), turns addresses into names (recover.go, relocations.go and
// debug.go), links the result and adjusts it until that gives the file back (fit.go), drops what
// need not be said (simplify.go), and checks the result (verify.go).
type reader struct {
	file   *elfobj.File
	object *Object
	keys   []string // each section's unique name

	symbols []elfobj.Symbol
	names   []string // each symbol's unique name
	// claimed marks the symbols that a block, a label or a resource accounts for.
	claimed []bool
	namer   elfobj.Namer

	relocations map[spot]relocation
	spans       [][]*span // of each section, in order
	surveys     []survey  // of the units
	descriptors descriptors
	labelCounts map[string]int
	sharedNames int
}

// spot is an offset in a section.
type spot struct {
	section int
	offset  uint64
}

// Parse reads a code object. MarshalBinary gives data back, byte for byte: a file for
// which it would not is an error here, and package elfobj can still read it.
func Parse(data []byte) (*Object, error) { return parse(data, true) }

// ParseUnmarked is Parse without the labels and addresses that let debug information follow an edit.
func ParseUnmarked(data []byte) (*Object, error) { return parse(data, false) }

func parse(data []byte, marks bool) (*Object, error) {
	r, err := readToSpell(data)
	if err != nil {
		return nil, err
	}
	if marks {
		r.markDebugAddresses()
	}
	// The rest of the reader is as large as the linker, and can be freed before that starts.
	f := fitter{object: r.object, want: r.file, surveys: r.surveys}
	if err := f.fit(r.descriptors, data); err != nil {
		return nil, err
	}
	return f.object, nil
}

// TargetOf returns the target of a code object, without reading its code.
func TargetOf(data []byte) (Target, error) {
	r, err := readHeader(data)
	if r == nil {
		return Target{}, err
	}
	return r.object.Target, err
}

// readHeader returns a reader that knows the target. It is nil only if the file is no ELF.
func readHeader(data []byte) (*reader, error) {
	file, err := elfobj.Parse(data)
	if err != nil {
		return nil, err
	}
	r := &reader{file: file, object: &Object{}}
	return r, r.readHeader()
}

// readToSpell is read for a caller that turns the code into text. It refuses at once what would make
// too long a text: very much code, or many references that share a long name.
func readToSpell(data []byte) (*reader, error) {
	if err := checkTextSize(ForecastNearLimit(data).YAML.Size); err != nil {
		return nil, err
	}
	file, err := elfobj.Parse(data)
	if err != nil {
		return nil, err
	}
	r, err := read(file)
	if err != nil {
		return nil, err
	}
	names := 0
	for _, s := range slices.Concat(r.spans...) {
		for i := 0; s.links != nil && i < len(s.links.refs); i++ {
			names += len(s.links.refs[i].Symbol)
		}
	}
	return r, checkTextSize(names)
}

func read(file *elfobj.File) (*reader, error) {
	r := &reader{file: file, object: &Object{}, keys: file.SectionNames()}
	for _, step := range [...]func() error{
		r.readHeader, r.readSections, r.readSymbols, r.readRelocations, r.split, r.makeBlocks, r.recoverNames,
	} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	return r, nil
}

func unsupported(s *elfobj.Section, format string, args ...any) error {
	return container.Errorf("section "+spell(s.Name), int(s.Offset), format, args...)
}

func (r *reader) readHeader() error {
	f, o := r.file, r.object
	fail := func(format string, args ...any) error { return container.Errorf("ELF header", 0, format, args...) }
	abi := slices.IndexFunc(abis[:], func(a abiInfo) bool { return a.osABI == f.OSABI })
	switch {
	case f.Machine != elf.EM_AMDGPU:
		return fail("the machine is %v, not EM_AMDGPU", f.Machine)
	case f.Type != elf.ET_REL && f.Type != elf.ET_DYN:
		return fail("a code object of type %v is not supported", f.Type)
	case abi < 0:
		return fail("OS ABI %d is not supported", f.OSABI)
	case len(f.Segments) > maxSegments || f.Type == elf.ET_DYN && len(f.Sections) > maxLinkedSections:
		return fail("a linked code object has up to %d segments and %d sections", maxSegments, maxLinkedSections)
	case f.Names == 0:
		return fail("the sections have no names")
	}
	o.ABI, o.Relocatable = ABI(abi), f.Type == elf.ET_REL
	if o.ABI == HSA {
		o.Version = int(f.ABIVersion) + 2
	}
	if o.Target.Processor = processorOf(f.Flags); o.Target.Processor != nil {
		o.readSettings(f.Flags)
	} else if o.Target = r.targetInNotes(); o.Target.Processor == nil {
		return fail("processor %#x is not supported", uint8(f.Flags))
	}
	if f.Flags != o.usualFlags() {
		o.Layout.Flags = new(f.Flags)
	}
	return o.checkTarget()
}

// targetInNotes returns the target that the notes of version 2 name, if they do.
func (r *reader) targetInNotes() (t Target) {
	section := r.file.Section(".note")
	if section == nil {
		return t
	}
	notes, _ := section.Notes()
	finalized := false
	for _, n := range notes {
		if n.Name == "AMD" && n.Type == NoteISAVersion {
			t = targetOfISAVersion(n.Desc)
		}
		finalized = finalized || n.Name == "AMD" && n.Type == NoteHSAIL
	}
	// The HSAIL finaliser gives xnack the lowest bit of the header's flags.
	if finalized && t.Processor != nil && t.Processor.Has(isa.XNACK) {
		t.XNACK = Off + Setting(r.file.Flags&1)
	}
	return t
}

// holdsBlocks reports whether a section is cut into blocks, rather than generated or kept whole.
func holdsBlocks(s *elfobj.Section) bool {
	switch s.Type {
	case elf.SHT_PROGBITS, elf.SHT_NOBITS, elf.SHT_INIT_ARRAY, elf.SHT_FINI_ARRAY:
		return s.Allocated() && s.Name != relroPadding && !isDebug(s.Name)
	}
	return false
}

// readSections lists every section with its whole header. fit drops what need not be said.
func (r *reader) readSections() error {
	r.object.Sections = make([]Section, len(r.file.Sections)-1)
	for i, s := range r.file.Sections[1:] {
		spec := &r.object.Sections[i]
		*spec = Section{Name: r.keys[i+1], Type: s.Type, Flags: new(s.Flags), Align: new(s.Align), EntrySize: new(s.EntrySize)}
		link, info := usualLinks(spec.Name, s)
		spec.Link = r.linkName(s.Link, link)
		if s.InfoIsSection() {
			spec.Info = r.linkName(s.Info, info)
		} else if s.Info != 0 && s.Type != elf.SHT_DYNSYM || s.Type == elf.SHT_SYMTAB {
			spec.Info = strconv.Itoa(int(s.Info))
		}
		if err := r.readContent(s, spec); err != nil {
			return err
		}
	}
	return nil
}

func (r *reader) spec(section int) *Section { return &r.object.Sections[section-1] }

// linkName names a section, unless it is the usual one.
func (r *reader) linkName(index uint32, usual string) string {
	switch {
	case int(index) >= len(r.keys) || r.keys[index] == usual:
		return ""
	case index == 0:
		return "0"
	}
	return r.keys[index]
}

func (r *reader) readContent(s *elfobj.Section, spec *Section) error {
	switch s.Type {
	case elf.SHT_SYMTAB, elf.SHT_DYNSYM, elf.SHT_STRTAB, elf.SHT_RELA, elf.SHT_REL, elf.SHT_HASH, elf.SHT_GNU_HASH:
	case elf.SHT_NOTE:
		r.readNotes(s, spec)
	case elf.SHT_DYNAMIC:
		return r.readDynamic(s, spec)
	case elf.SHT_GROUP:
		words, err := s.Words()
		for _, member := range words[min(1, len(words)):] {
			spec.Members = append(spec.Members, r.linkName(member, ""))
		}
		return err
	case elfobj.SectionAddrsig:
		if s.Link == 0 {
			spec.Content = s.Data
		}
	default:
		if holdsBlocks(s) || s.Name == relroPadding {
			break
		}
		if s.Allocated() && !isDebug(s.Name) || r.file.Link(s).Type == elf.SHT_SYMTAB {
			return unsupported(s, "its type, %v, is not supported in a code object", s.Type)
		}
		if spec.Content = s.Data; describesCode(s, r.object.Relocatable) {
			spec.Pinned = toBePinned
		}
	}
	return nil
}

// toBePinned stands for the fingerprint until the layout is known.
const toBePinned Fingerprint = 1

// describesCode reports whether a section that is kept whole has addresses or sizes of code in it.
func describesCode(s *elfobj.Section, relocatable bool) bool {
	switch s.Name {
	case ".debug_str", ".debug_line_str", ".debug_str_offsets", ".debug_abbrev":
		return false
	case ".debug_line":
		return s.Flags&elf.SHF_COMPRESSED != 0 || hasLineProgram(s.Data)
	case ".stack_sizes":
		return !relocatable
	}
	return s.Size > 0 && (isDebug(s.Name) || s.Name == ".llvm_bb_addr_map")
}

// hasLineProgram reports whether a DWARF line table has more than headers. Assemblers leave ones that do not.
func hasLineProgram(data []byte) bool {
	c := container.NewCursor(".debug_line", data, 0)
	for c.Len() > 0 {
		unit := container.NewCursor(".debug_line", c.Bytes(int(c.U32())), 0)
		if unit.U16() >= 5 {
			unit.U16() // the sizes of an address and of a segment selector
		}
		if unit.Bytes(int(unit.U32())); unit.Len() > 0 || unit.Err() != nil {
			return true
		}
	}
	return c.Err() != nil
}

func (r *reader) readNotes(s *elfobj.Section, spec *Section) {
	notes, err := s.Notes()
	if err != nil || !bytes.Equal(elfobj.EncodeNotes(notes, s.Align), s.Data) {
		spec.Content = s.Data
		return
	}
	for _, n := range notes {
		note := Note{Name: n.Name, Type: n.Type, Desc: n.Desc}
		switch {
		case spec.Name != ".note":
		case note.isMetadata():
			if v, err := ParseMetadata(n.Desc); err == nil {
				note.Unsorted = !bytes.Equal(v.encode(true), n.Desc)
				if !note.Unsorted || bytes.Equal(v.encode(false), n.Desc) {
					note.Metadata = v
				}
			}
		case n.Name == "AMD" && n.Type == NoteISAName && string(n.Desc) == r.object.isaName():
			note.Desc = nil
		}
		spec.Notes = append(spec.Notes, note)
	}
}

func (r *reader) readDynamic(s *elfobj.Section, spec *Section) error {
	list, err := s.DynamicEntries()
	for _, e := range list {
		entry := DynamicEntry{Tag: e.Tag}
		switch e.Tag {
		case elf.DT_NEEDED, elf.DT_SONAME, elf.DT_RPATH, elf.DT_RUNPATH:
			names, err := r.file.StringsAt(s, []uint32{uint32(e.Value)})
			if err != nil {
				return err
			}
			entry.Name = names[0]
		case elf.DT_NULL, elf.DT_FLAGS, elf.DT_FLAGS_1, elf.DT_TEXTREL, elf.DT_SYMBOLIC, elf.DT_DEBUG, elf.DT_BIND_NOW:
			if e.Value != 0 {
				entry.Value = new(e.Value)
			}
		default:
			if computedTag(e.Tag) == nil {
				return unsupported(s, "the entry %v is not supported in a code object", e.Tag)
			}
		}
		spec.Entries = append(spec.Entries, entry)
	}
	return err
}

// readSymbols reads the full symbol table or, in a stripped file, the loader's.
func (r *reader) readSymbols() (err error) {
	if table := cmp.Or(r.file.SectionOfType(elf.SHT_SYMTAB), r.file.SectionOfType(elf.SHT_DYNSYM)); table != nil {
		r.symbols, err = r.file.Symbols(table)
	}
	if len(r.symbols) == 0 {
		r.symbols = []elfobj.Symbol{{}} // relocations can name the null symbol
	}
	r.names, r.claimed = make([]string, len(r.symbols)), make([]bool, len(r.symbols))
	r.namer = make(elfobj.Namer, len(r.symbols))
	// Global symbols come last in the table, and have the better claim to a plain name.
	for i := len(r.symbols) - 1; i > 0 && err == nil; i-- {
		if s := &r.symbols[i]; s.Name != "" && !r.mayBeLabel(s) {
			r.names[i] = r.namer.Unique(s.Name)
		}
	}
	return err
}

// mayBeLabel reports whether a symbol is just what a label in code gives.
func (r *reader) mayBeLabel(s *elfobj.Symbol) bool {
	return s.InSection() && r.file.Sections[s.Section].Flags&elf.SHF_EXECINSTR != 0 &&
		s.Type == elf.STT_NOTYPE && s.Binding == elf.STB_LOCAL && s.Other == 0 && s.Size == 0 && !isTemporary(s.Name)
}

// spotOf returns where a symbol that is in a section is.
func (r *reader) spotOf(s *elfobj.Symbol) spot {
	return spot{int(s.Section), s.Value - r.file.Sections[s.Section].Address}
}

// spotAt finds the loaded section that an address is in or, failing that, at the end of.
func (r *reader) spotAt(address uint64) (at spot, ok bool) {
	for i, s := range r.file.Sections {
		if s.Allocated() && address >= s.Address && address-s.Address <= s.Size && s.Name != relroPadding {
			if at, ok = (spot{i, address - s.Address}), true; at.offset < s.Size {
				break
			}
		}
	}
	return at, ok
}
