package hsaco

import (
	"debug/elf"
	"encoding/binary"

	"github.com/gpuobj/gpuobj/container"
	"github.com/gpuobj/gpuobj/hsaco/elfobj"
)

// This file reads a file's relocations, and turns them into references.

// relocation is an entry of a relocation section.
type relocation struct {
	kind   RefType
	symbol int // in reader.symbols
	addend int64
}

func (r *reader) readRelocations() error {
	r.relocations = map[spot]relocation{}
	for _, s := range r.file.Sections {
		if !isRelocations(s.Type) {
			continue
		}
		list, err := s.Relocations()
		if err != nil {
			return err
		}
		symbols, err := r.symbolNumbers(r.file.Link(s))
		if err != nil {
			return err
		}
		for _, e := range list {
			at, ok := spot{int(s.Info), e.Offset}, s.Info > 0 && int(s.Info) < len(r.keys)
			if !r.object.Relocatable {
				at, ok = r.spotAt(e.Offset)
			}
			symbol, known := symbols(e.Symbol)
			if _, repeated := r.relocations[at]; !ok || !known || repeated {
				return unsupported(s, "the relocation for offset %#x is repeated, or has no place or no symbol", e.Offset)
			}
			if s.Type == elf.SHT_REL {
				e.Addend = addendAt(r.file.Sections[at.section].Data, at.offset, RefType(e.Type))
			}
			r.relocations[at] = relocation{RefType(e.Type), symbol, e.Addend}
		}
	}
	return nil
}

// addendAt reads the addend of a SHT_REL relocation, which is in the field itself.
func addendAt(data []byte, offset uint64, t RefType) int64 {
	c := container.NewCursor("", data, 0)
	c.Seek(int(offset))
	switch t.info().size {
	case 2:
		return int64(int16(c.U16()))
	case 4:
		return int64(int32(c.U32()))
	case 8:
		return int64(c.U64())
	}
	return 0
}

// putAddend is the inverse of addendAt.
func putAddend(data []byte, offset uint64, t RefType, addend int64) {
	copy(data[offset:], binary.LittleEndian.AppendUint64(nil, uint64(addend))[:t.info().size])
}

// symbolNumbers returns a function from the indices of a symbol table to those of r.symbols.
func (r *reader) symbolNumbers(table *elfobj.Section) (func(uint32) (int, bool), error) {
	if table.Type != elf.SHT_DYNSYM {
		return func(i uint32) (int, bool) { return int(i), int(i) < len(r.symbols) }, nil
	}
	dynamic, err := r.file.Symbols(table)
	global := map[string]int{"": 0}
	for i, s := range r.symbols {
		if s.Binding != elf.STB_LOCAL {
			global[s.Name] = i
		}
	}
	return func(i uint32) (int, bool) {
		if int(i) >= len(dynamic) {
			return 0, false
		}
		number, ok := global[dynamic[i].Name]
		return number, ok
	}, err
}

func (r *reader) recoverRelocation(at spot, pc uint32) error {
	e, section := r.relocations[at], r.file.Sections[at.section]
	sym := &r.symbols[e.symbol]
	inBlocks := sym.InSection() && holdsBlocks(r.file.Sections[sym.Section])
	ref := pendingRef{Ref: Ref{Offset: uint32(at.offset), Type: e.kind, Symbol: r.symbolName(e.symbol), Addend: e.addend}}
	if !holdsBlocks(section) {
		spec := r.spec(at.section)
		if spec.Refs = append(spec.Refs, ref.Ref); inBlocks && (sym.Type == elf.STT_SECTION || e.addend != 0) {
			spec.Pinned = toBePinned
		}
		return nil
	}
	s, _ := r.spanAt(at)
	if s == nil || at.offset < s.start+s.codeAt || at.offset >= s.end ||
		s.role == descriptorRole && at.offset != s.start+entryAt {
		return unsupported(section, "the relocation at its offset %#x is outside code and data", at.offset)
	}
	if s.role == descriptorRole {
		return nil
	}
	if ref.Offset = uint32(at.offset - s.start - s.codeAt); pc != 0 && e.kind.info().pcSuffix != "" {
		ref.PC, ref.Addend = pc, e.addend-int64(ref.Offset)+int64(pc)
	}
	follows := true
	switch {
	case e.kind == Relative64:
		target, ok := r.spotAt(uint64(e.addend))
		if ref.Addend = 0; !ok || !r.aim(&ref, s, target, false) {
			return unsupported(section, "the pointer at its offset %#x is to no code or data", at.offset)
		}
	case sym.Type == elf.STT_SECTION && inBlocks:
		named, target := ref, spot{int(sym.Section), uint64(ref.Addend)}
		named.Addend = 0
		if follows = r.aim(&named, nil, target, false); follows {
			ref = named
		}
		if to, _ := r.spanAt(target); follows && target.section == at.section && to != nil && to.isCode() && ref.Symbol != to.Name {
			r.spec(at.section).RelocateLabels = true
		}
	case inBlocks && isCode(r.file.Sections[sym.Section]) && sym.Type != elf.STT_OBJECT:
		follows = ref.Addend == 0
	}
	if s.add(ref); !follows {
		s.pin(s.instructionAround(ref.Offset))
	}
	return nil
}

func (s *span) instructionAround(offset uint32) uint32 {
	for offset &^= 3; s.isCode() && !s.survey.starts(uint64(offset)); {
		offset -= 4
	}
	return offset
}
