package hsaco

// This file drops from a parsed Object whatever the linker would work out anyway.

import (
	"cmp"
	"debug/elf"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// simplify drops from a whole descriptor the fields that are computed, and the ones that are zero as usual.
func (k *kernel) simplify() {
	k.simplifyResources(k.Resources)
	stated := func(key string) bool { return k.Metadata.Get(key).Kind != NilKind }
	if k.Descriptor == nil {
		return
	}
	kept := Descriptor{} // a new map, since one never shrinks
	for name, value := range k.Descriptor {
		if strings.HasPrefix(name, reservedPrefix) {
			kept[name] = value
		}
	}
	for _, f := range k.form.fields {
		value := k.Descriptor[f.name]
		drop := value == k.derived(f.name, uint64(f.usual))
		switch f.name {
		case "accum_offset", "user_sgpr_count", "kernel_code_entry_byte_offset", "wavefront_size",
			"amd_machine_version_major", "amd_machine_version_minor", "amd_machine_version_stepping":
		case vgprBlocks:
			drop = drop && k.checkVGPRCount() == nil && (k.usage.Indexed == "" || stated(".vgpr_count"))
		case sgprBlocks:
			drop = drop && k.checkSGPRCount() == nil
		case inlineVGPRs, inlineSGPRs:
			drop = false
		case "wavefront_size32":
			drop = drop && k.number(".wavefront_size", 0) == uint64(k.lanes)
		case "kernarg_size":
			drop = drop && (value == 0 || stated(".kernarg_segment_size"))
		default:
			drop = drop && (value == 0 || stated("."+f.name))
		}
		if drop {
			delete(kept, f.name)
		} else {
			kept[f.name] = value
		}
	}
	k.Descriptor = kept
}

func (k *kernel) simplifyResources(resources []Resource) {
	computed := make([]bool, len(resources))
	for i, r := range resources {
		computed[i] = *r.Value == k.resource(r.Name)
	}
	for i := range resources {
		if computed[i] {
			resources[i].Value = nil
		}
	}
}

// simplifySections clears the fields that follow from a section's name, and then drops the
// sections that are left with nothing to say and would stand where they do anyway.
func (f fitter) simplifySections() {
	var listed, unlisted []*section
	for _, s := range f.sections {
		f.simplifySection(s)
		implied := len(s.pieces) > 0 && s.group == nil || slices.Contains(f.usualSections(), s.key) ||
			s.key == ".rela.dyn" && len(s.relocations) > 0
		switch bare := reflect.DeepEqual(*s.spec, Section{Name: s.key}); {
		case bare && implied:
			unlisted = append(unlisted, s)
		case bare && s.group == nil && s.Type == elf.SHT_RELA && s.index > 1 && f.sections[s.index-2].rela == s:
			s.listed = false
		default:
			listed = append(listed, s)
		}
	}
	// The linker meets the sections with blocks first, which decides between equal ranks.
	created := make(map[*section]int, len(f.created))
	for i, s := range f.created {
		created[s] = i
	}
	slices.SortFunc(unlisted, func(a, b *section) int { return cmp.Compare(created[a], created[b]) })
	if slices.IsSortedFunc(f.merge(listed, unlisted), func(a, b *section) int { return cmp.Compare(a.index, b.index) }) {
		for _, s := range unlisted {
			s.listed = false
		}
	}
	var specs []Section
	for _, s := range f.sections {
		if s.listed {
			specs = append(specs, *s.spec)
		}
	}
	f.Sections = specs
}

func (f fitter) simplifySection(s *section) {
	spec, usual := s.spec, f.usualHeader(s)
	spec.Type = unless(spec.Type, usual.Type)
	if *spec.Flags == usual.Flags {
		spec.Flags = nil
	}
	if *spec.Align == usual.Align {
		spec.Align = nil
	}
	if *spec.EntrySize == usual.EntrySize {
		spec.EntrySize = nil
	}
	if len(spec.Content) == 0 {
		spec.Content = nil
	}
	if s.key == ".note" && reflect.DeepEqual(spec.Notes, f.usualNotes()) {
		spec.Notes = nil
	}
	if slices.Equal(spec.Entries, f.completeEntries(nil)) {
		spec.Entries = nil
	}
	switch s.Type {
	case elf.SHT_GROUP:
		spec.Info = unless(spec.Info, f.firstBlock(s))
	case elf.SHT_SYMTAB:
		spec.Info = unless(spec.Info, strconv.Itoa(int(countLocals(f.static))))
	}
}
