package hsaco

// In an object file, relocations supply the addresses in the debug information. So they are
// applied as if the file were linked, and read back from the rewritten sections.

import (
	"fmt"
	"slices"

	"github.com/gpuobj/gpuobj/container"
	"github.com/gpuobj/gpuobj/hsaco/elfobj"
	"github.com/gpuobj/gpuobj/hsaco/internal/dwarf"
)

// pretendLinked gives addresses to the sections of an object file, with a gap after each.
func pretendLinked(sections []*elfobj.Section) (undo func()) {
	next := uint64(pageSize)
	for _, s := range sections {
		if s.Allocated() {
			s.Address, next = next, container.AlignUp(next+s.Size+1, pageSize)
		}
	}
	return func() {
		for _, s := range sections {
			s.Address = 0
		}
	}
}

// debugBase returns what a name adds to a field, and false if it cannot follow. Only a loaded section
// adds anything: a variable's own symbol follows by itself, and zero is no address.
type debugBase func(name string) (uint64, bool)

// applyDebugRefs returns a section's content with its references filled in. Only .eh_frame has relative ones.
func applyDebugRefs(s *Section, base debugBase) ([]byte, bool) {
	content := slices.Clone(s.Content)
	start, _ := base(s.Name)
	for _, ref := range s.Refs {
		info := ref.Type.info()
		value, ok := base(ref.Symbol)
		if info.relative {
			value -= start + uint64(ref.Offset)
		}
		isWhole := ref.Type == Abs32 || ref.Type == Abs64 || ref.Type == Rel32 && s.Name == dwarf.Unwind
		if !ok || !isWhole || int(ref.Offset)+int(info.size) > len(content) {
			return nil, false
		}
		putAddend(content, uint64(ref.Offset), ref.Type, int64(value)+ref.Addend)
	}
	return content, true
}

func (r *reader) debugBase() debugBase {
	bases := map[string]uint64{}
	if r.object.Relocatable { // a linked file's debug information names no symbols
		for i, s := range r.symbols {
			if !s.InSection() || !isCode(r.file.Sections[s.Section]) {
				bases[r.symbolName(i)] = 0
			}
		}
	}
	for i, s := range r.file.Sections {
		bases[r.keys[i]] = s.Address
	}
	return func(name string) (uint64, bool) {
		base, ok := bases[name]
		return base, ok
	}
}

func (l *linker) debugBase(name string) (uint64, bool) {
	if s := l.byName[name]; s != nil {
		return s.spec.DebugAddress, s.spec.DebugAddress != 0 || !s.Allocated()
	}
	at := l.named(name)
	return 0, at != nil && (at.section == nil || !isCode(&at.section.Section))
}

// takeDebugRefs moves the values of a rewritten section's fields into its relocations.
func (l *linker) takeDebugRefs(s *section, moved dwarf.Moved) error {
	for _, f := range s.rela.relocations {
		ref, info := *f.Ref, f.Type.info()
		if ref.Offset = uint32(moved.Shifted(int(ref.Offset))); int(ref.Offset)+int(info.size) > len(moved.Data) {
			return fmt.Errorf("the relocation at offset %#x is of no field; %s", f.Offset, stripDebugAdvice)
		}
		if ref.Addend = addendAt(moved.Data, uint64(ref.Offset), ref.Type); info.relative {
			ref.Addend += int64(s.Address) + int64(ref.Offset)
		}
		if target := l.byName[ref.Symbol]; target != nil {
			ref.Addend -= int64(target.Address)
		}
		clear(moved.Data[ref.Offset:][:info.size])
		f.Ref, f.offset = &ref, uint64(ref.Offset)
	}
	return nil
}
