package hsaco

// This file refuses what an Object states and its file has no place for. AllowInvalid does not
// lift that, since the result would be a file that silently lacks it.

import (
	"debug/elf"
	"errors"
	"fmt"
	"slices"

	"github.com/gpuobj/gpuobj/container/source"
	"github.com/gpuobj/gpuobj/hsaco/elfobj"
)

func (l *linker) checkPlaces() error {
	for _, s := range l.sections {
		if key := misplacedIn(s); key != "" {
			return sectionErrorf(s.key, "a section of its name and type has no place for %s", key)
		}
	}
	for _, k := range l.kernels {
		if err := l.checkKernelPlaces(k); err != nil {
			return &BlockError{&k.Block, err}
		}
	}
	for i := range l.Symbols {
		if s := &l.Symbols[i]; s.At != "" && s.Index != 0 || s.End != "" && s.Size != 0 {
			return fmt.Errorf("symbol %s: At takes the place of Index, and End of Size, so give one of each", spell(s.Name))
		}
	}
	if len(l.Metadata.Items) > 0 && !slices.ContainsFunc(l.usualNotes(), func(n Note) bool { return n.isMetadata() }) &&
		!slices.ContainsFunc(l.statedNotes(), func(n Note) bool { return n.isMetadata() && n.Desc == nil }) {
		return errors.New("the file has no note for Metadata, which only amdhsa from version 3 on and amdpal have")
	}
	if l.Triple != "" && !l.namesTarget() {
		return errors.New("the file has no place for Triple, which only amdhsa from version 4 on has")
	}
	if fixed := l.waveSize(nil); l.WaveSize != 0 && l.WaveSize != fixed {
		return fmt.Errorf("WaveSize is %d, but %s has waves of %d", l.WaveSize, l.Target.Processor.Name, fixed)
	}
	return l.checkOmitted()
}

func (l *linker) statedNotes() []Note {
	if spec := l.specs[".note"]; spec != nil {
		return spec.Notes
	}
	return nil
}

// misplacedIn names a field of a section that its type does not use.
func misplacedIn(s *section) string {
	spec := s.spec
	computed := []elf.SectionType{
		elf.SHT_STRTAB, elf.SHT_SYMTAB, elf.SHT_DYNSYM, elf.SHT_RELA, elf.SHT_REL, elf.SHT_DYNAMIC, elf.SHT_HASH, elf.SHT_GROUP,
		elf.SHT_NOBITS,
	}
	switch {
	case len(spec.Content) > 0 && slices.Contains(computed, s.Type):
		return "Content"
	case len(spec.Notes) > 0 && s.Type != elf.SHT_NOTE:
		return "Notes"
	case len(spec.Entries) > 0 && s.key != ".dynamic":
		return "Entries"
	case len(spec.Members) > 0 && s.Type != elf.SHT_GROUP:
		return "Members"
	case len(spec.Significant) > 0 && s.Type != elfobj.SectionAddrsig:
		return "Symbols"
	case len(spec.Strings.Seed) > 0 && s.Type != elf.SHT_STRTAB:
		return "Strings"
	case s.Type != elf.SHT_GNU_HASH && (spec.Hash.BloomWords|spec.Hash.Shift != 0 || spec.Hash.Buckets != 0 && s.Type != elf.SHT_HASH):
		return "the parameters of a hash table"
	}
	return ""
}

// sizingKeys are the keys of a kernel's metadata that its descriptor or registers follow.
var sizingKeys = [...]string{
	".vgpr_count", ".sgpr_count", ".agpr_count", ".wavefront_size", ".workgroup_processor_mode", ".uses_dynamic_stack",
	".args", ".kernarg_segment_size", ".group_segment_fixed_size", ".private_segment_fixed_size",
}

func (l *linker) checkKernelPlaces(k *kernel) error {
	if l.version() < 3 {
		for _, entry := range k.Metadata.Items {
			if !slices.Contains(sizingKeys[:], entry.Key) {
				return fmt.Errorf("only amdhsa from version 3 on lists a kernel's metadata, so %s has no place", spell(entry.Key))
			}
		}
	}
	switch _, hasWaveSize := k.Descriptor["wavefront_size32"]; {
	case l.ABI == HSA:
	case k.Stage == NoStage && !l.inline(k.Kernel) && uint64(len(k.Descriptor)) > bit(hasWaveSize):
		return fmt.Errorf("%v has no descriptors, so the fields in Descriptor need a Stage to go into its registers", l.ABI)
	case k.Stage == NoStage:
	case l.ABI == NoABI && l.byName[configSection] == nil:
		return fmt.Errorf("without an ABI, the registers of a Stage need the section %s", configSection)
	case l.ABI == PAL && l.Metadata.Has(pipelinesKey):
		return errors.New("a Stage would generate amdpal.pipelines, which Metadata has already; edit the registers there")
	}
	return nil
}

func (l *linker) checkOmitted() error {
	usual := append(new(Object).usualSections(), dynamicSymbol)
	for _, name := range l.Layout.Omit {
		if !slices.Contains(usual, name) {
			return fmt.Errorf("%s is not a usual section, so it cannot be omitted%s", spell(name), source.Suggest(name, slices.Values(usual)))
		}
	}
	return nil
}
