package hsaco

import (
	"cmp"
	"debug/elf"
	"slices"
	"strconv"
	"strings"

	"github.com/gpuobj/gpuobj/container"
	"github.com/gpuobj/gpuobj/hsaco/elfobj"
)

// section is a section being linked.
type section struct {
	elfobj.Section
	key    string // its unique name
	spec   *Section
	listed bool
	index  int
	pieces []*piece
	group  *section
	// followsCode is set once a pinned section has been rewritten for the new layout.
	followsCode bool

	symbol      *symbol
	relocations []*fixup // those that this section lists
	rela        *section // the section that lists this one's
}

// sectionKind is what the name of a section says about it. The name also covers those
// that continue it after a dot.
type sectionKind struct {
	name  string
	typ   elf.SectionType
	flags elf.SectionFlag
	align uint64
	relro bool // writable only while it is relocated
}

const (
	readOnly   = elf.SHF_ALLOC
	writable   = elf.SHF_ALLOC | elf.SHF_WRITE
	executable = elf.SHF_ALLOC | elf.SHF_EXECINSTR
)

// sectionKinds is in the order of a linked file. The nameless row stands for every other name.
var sectionKinds = [...]sectionKind{
	{".note", elf.SHT_NOTE, readOnly, 4, false},
	{".dynsym", elf.SHT_DYNSYM, readOnly, 8, false},
	{".gnu.hash", elf.SHT_GNU_HASH, readOnly, 8, false},
	{".hash", elf.SHT_HASH, readOnly, 4, false},
	{".dynstr", elf.SHT_STRTAB, readOnly, 1, false},
	{".rela.dyn", elf.SHT_RELA, readOnly, 8, false},
	{".rodata", elf.SHT_PROGBITS, readOnly, 1, false},
	{".eh_frame", elf.SHT_PROGBITS, readOnly, 8, false},
	{".text", elf.SHT_PROGBITS, executable, 4, false},
	{".init_array", elf.SHT_INIT_ARRAY, writable, 1, true},
	{".fini_array", elf.SHT_FINI_ARRAY, writable, 1, true},
	{".data.rel.ro", elf.SHT_PROGBITS, writable, 1, true},
	{".dynamic", elf.SHT_DYNAMIC, writable, 8, true},
	{".got", elf.SHT_PROGBITS, writable, 1, true},
	{relroPadding, elf.SHT_NOBITS, writable, 1, true},
	{".data", elf.SHT_PROGBITS, writable, 1, false},
	{".bss", elf.SHT_NOBITS, writable, 1, false},
	{"", elf.SHT_PROGBITS, 0, 1, false},
	{".rela", elf.SHT_RELA, elf.SHF_INFO_LINK, 8, false},
	{".rel", elf.SHT_REL, elf.SHF_INFO_LINK, 8, false},
	{".group", elf.SHT_GROUP, 0, 4, false},
	{".comment", elf.SHT_PROGBITS, elf.SHF_MERGE | elf.SHF_STRINGS, 1, false},
	{".note.GNU-stack", elf.SHT_PROGBITS, 0, 1, false},
	{".llvm_addrsig", elfobj.SectionAddrsig, excludeFlag, 1, false},
	{".symtab", elf.SHT_SYMTAB, 0, 8, false},
	{".shstrtab", elf.SHT_STRTAB, 0, 1, false},
	{".strtab", elf.SHT_STRTAB, 0, 1, false},
}

const (
	relroPadding                 = ".relro_padding"
	excludeFlag  elf.SectionFlag = 0x80000000
)

// kindOf returns the row with the longest name that covers a section's.
func kindOf(name string) int {
	best := slices.IndexFunc(sectionKinds[:], func(k sectionKind) bool { return k.name == "" })
	for i := range sectionKinds {
		prefix := sectionKinds[i].name
		rest, ok := strings.CutPrefix(name, prefix)
		if ok && (rest == "" || rest[0] == '.') && len(prefix) > len(sectionKinds[best].name) {
			best = i
		}
	}
	return best
}

func (s *section) kind() *sectionKind {
	kind := &sectionKinds[kindOf(s.Name)]
	if kind.name != "" || len(s.pieces) == 0 {
		return kind
	}
	if s.pieces[0].function != nil {
		return &sectionKinds[kindOf(".text")]
	}
	return &sectionKinds[kindOf(".rodata")]
}

func (s *section) holdsBlocks() bool { return len(s.pieces) > 0 || s.key == ".text" }

// flags returns the flags that the section will have, apart from SHF_GROUP, before its header is settled.
func (s *section) flags() elf.SectionFlag { return container.Or(s.spec.Flags, s.kind().flags) }

func isDebug(name string) bool {
	return strings.HasPrefix(name, ".debug_") || strings.HasPrefix(name, ".zdebug_") || strings.HasPrefix(name, ".eh_frame")
}

func (l *linker) stripped(name string) bool {
	return l.StripDebug && (isDebug(name) || isDebug(relocated(name)))
}

// relocated names the section that a relocation section applies to.
func relocated(name string) string {
	if target, ok := strings.CutPrefix(name, ".rela"); ok {
		return target
	}
	return strings.TrimPrefix(name, ".rel")
}

func isRelocations(t elf.SectionType) bool { return t == elf.SHT_RELA || t == elf.SHT_REL }

func (l *linker) readSpecs() error {
	for i := range l.Sections {
		spec := &l.Sections[i]
		if l.specs[spec.Name] != nil {
			return sectionErrorf(spec.Name, `it is listed twice; a suffix such as " (1)" tells equal names apart`)
		}
		if spec.Align != nil && *spec.Align != 0 {
			if err := checkAlign(*spec.Align); err != nil {
				return &SectionError{spec.Name, err}
			}
		}
		l.specs[spec.Name] = spec
	}
	return nil
}

// section returns the section with a unique name, and creates it if need be.
func (l *linker) section(key string) *section {
	s := l.byName[key]
	if s == nil {
		s = &section{key: key, spec: l.specs[key], listed: l.specs[key] != nil}
		if s.Name = elfobj.Plain(key); !s.listed {
			s.spec = &Section{Name: key}
		}
		l.byName[key], l.created = s, append(l.created, s)
	}
	return s
}

// usualSections names the sections that a file has even if nothing asks for them.
func (o *Object) usualSections() []string {
	names := []string{".text", ".note", ".symtab", ".strtab"}
	if !o.Relocatable {
		names = append(names, ".dynsym", ".gnu.hash", ".hash", ".dynstr", ".dynamic", relroPadding, ".shstrtab")
	}
	return names
}

// addUsualSections creates the sections that hold no blocks.
func (l *linker) addUsualSections() error {
	for _, name := range l.usualSections() {
		if !slices.Contains(l.Layout.Omit, name) {
			l.section(name)
		}
	}
	if l.ABI == Mesa && len(l.staged) > 0 {
		l.section(configSection)
	}
	// A group goes when the block that gives it its signature has gone.
	dropped := map[string]bool{}
	hasBlocks := func(name string) bool { return l.byName[name] != nil }
	for _, spec := range l.Sections {
		if len(spec.Members) > 0 && spec.Info == "" && !slices.ContainsFunc(spec.Members, hasBlocks) {
			for _, name := range append([]string{spec.Name}, spec.Members...) {
				dropped[name] = true
			}
		}
	}
	for _, spec := range l.Sections {
		if dropped[spec.Name] || l.stripped(spec.Name) {
			continue
		}
		s := l.section(spec.Name)
		if s.holdsBlocks() && len(spec.Content)+len(spec.Refs) > 0 {
			return sectionErrorf(spec.Name, "it is made of blocks, so it cannot have Content; give that as a variable")
		}
	}
	for _, group := range l.created {
		for _, name := range group.spec.Members {
			if member := l.byName[name]; member != nil {
				member.group = group
			} else if !l.stripped(name) {
				return sectionErrorf(group.key, "its member %s is unknown", spell(name))
			}
		}
	}
	if text := l.byName[".text"]; text != nil && !text.spec.NoCodeEnd {
		text.Size = container.AlignUp(text.Size, l.codeEnd().align) + l.codeEnd().size
	}
	return nil
}

// relaFor returns the section that lists s's relocations.
func (l *linker) relaFor(s *section) *section {
	if !l.Relocatable {
		return l.section(".rela.dyn")
	}
	if s.rela == nil {
		name := ".rel" + s.key
		// The loaders of PAL and Mesa take addends only from the code. A dump has no stages, and names its table.
		if l.specs[name] == nil && (len(l.staged) == 0 || l.specs[".rela"+s.key] != nil) {
			name = ".rela" + s.key
		}
		s.rela = l.section(name)
		s.rela.group = s.group
	}
	return s.rela
}

// rank orders the sections that the Object does not.
func (l *linker) rank(s *section) int {
	rank := kindOf(s.kind().name)
	if l.Relocatable {
		switch s.Name {
		case ".strtab":
			return -2
		case ".text":
			return -1
		case ".note":
			return kindOf(".note.GNU-stack")
		}
	}
	return rank
}

// orderSections merges the sections that are not listed into those that are, and settles their headers.
func (l *linker) orderSections() error {
	var listed, unlisted []*section
	for _, spec := range l.Sections {
		if s := l.byName[spec.Name]; s != nil {
			listed = append(listed, s)
		}
	}
	for _, s := range l.created {
		if !s.listed && (!l.Relocatable || len(s.relocations) == 0) {
			unlisted = append(unlisted, s)
		}
	}
	for _, s := range l.merge(listed, unlisted) {
		if l.sections = append(l.sections, s); s.rela != nil && !s.rela.listed {
			l.sections = append(l.sections, s.rela)
		}
	}
	for i, s := range l.sections {
		s.index = i + 1
	}
	for _, s := range l.sections {
		usual := l.usualHeader(s)
		s.Type, s.Flags = cmp.Or(s.spec.Type, usual.Type), container.Or(s.spec.Flags, usual.Flags)
		s.Align, s.EntrySize = container.Or(s.spec.Align, usual.Align), container.Or(s.spec.EntrySize, usual.EntrySize)
		for _, p := range s.pieces {
			if p.align > max(s.Align, 1) {
				s.Align = p.align
			}
		}
		if s.holdsBlocks() && !holdsBlocks(&s.Section) || len(s.spec.Refs) > 0 && s.Type != elf.SHT_PROGBITS {
			return sectionErrorf(s.key, "a section with its name, type and flags cannot hold blocks or references")
		}
		if err := l.linkHeader(s); err != nil {
			return err
		}
	}
	return nil
}

func (l *linker) merge(listed, unlisted []*section) (merged []*section) {
	slices.SortStableFunc(unlisted, func(a, b *section) int { return cmp.Compare(l.rank(a), l.rank(b)) })
	for _, s := range listed {
		for len(unlisted) > 0 && l.rank(unlisted[0]) < l.rank(s) {
			merged, unlisted = append(merged, unlisted[0]), unlisted[1:]
		}
		merged = append(merged, s)
	}
	return append(merged, unlisted...)
}

// usualHeader returns the type, flags, alignment and entry size of a section that states none.
func (l *linker) usualHeader(s *section) elfobj.Section {
	kind := s.kind()
	h := elfobj.Section{Type: kind.typ, Flags: kind.flags, Align: kind.align}
	h.EntrySize = elfobj.EntrySize(cmp.Or(s.spec.Type, kind.typ))
	if s.Name == ".note" && l.ABI != HSA {
		h.Flags = 0
	}
	if s.group != nil {
		h.Flags |= elf.SHF_GROUP
	}
	if container.Or(s.spec.Flags, h.Flags)&elf.SHF_STRINGS != 0 {
		h.EntrySize = 1
	}
	if s.key == ".text" && !s.spec.NoCodeEnd {
		h.Align = max(h.Align, l.codeEnd().align)
	}
	for _, p := range s.pieces {
		h.Align = max(h.Align, p.align)
	}
	return h
}

// usualLinks names the sections that a header's link and info fields refer to, unless it says otherwise.
func usualLinks(key string, h *elfobj.Section) (link, info string) {
	switch h.Type {
	case elf.SHT_RELA, elf.SHT_REL:
		if h.Allocated() {
			return ".dynsym", ""
		}
		return ".symtab", relocated(key)
	case elf.SHT_GROUP, elfobj.SectionAddrsig:
		return ".symtab", ""
	case elf.SHT_HASH, elf.SHT_GNU_HASH:
		return ".dynsym", ""
	case elf.SHT_DYNSYM, elf.SHT_DYNAMIC:
		return ".dynstr", ""
	case elf.SHT_SYMTAB:
		return ".strtab", ""
	}
	return "", ""
}

func (l *linker) linkHeader(s *section) error {
	index := func(name string, field *uint32) error {
		if target := l.byName[name]; target != nil {
			*field = uint32(target.index)
		} else if n, err := strconv.ParseUint(name, 10, 32); err == nil {
			*field = uint32(n)
		} else if name != "" {
			return sectionErrorf(s.key, "it needs the section %s", spell(name))
		}
		return nil
	}
	link, info := usualLinks(s.key, &s.Section)
	if s.Type != elf.SHT_GROUP {
		info = cmp.Or(s.spec.Info, info)
	}
	return cmp.Or(index(cmp.Or(s.spec.Link, link), &s.Link), index(info, &s.Info))
}

// groupMembers lists each group's sections: those that it names, then relocations that were added to them.
func (l *linker) groupMembers(group *section) (members []uint32) {
	var added []uint32
	for _, name := range group.spec.Members {
		if s := l.byName[name]; s != nil {
			members = append(members, uint32(s.index))
			if s.rela != nil && !slices.Contains(group.spec.Members, s.rela.key) {
				added = append(added, uint32(s.rela.index))
			}
		}
	}
	return append(members, added...)
}
