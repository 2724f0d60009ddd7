package hsaco

import (
	"cmp"
	"debug/elf"
	"encoding/binary"
	"slices"

	"github.com/gpuobj/gpuobj/hsaco/elfobj"
)

// fixup is a Ref whose name has been looked up.
type fixup struct {
	*Ref
	piece   *piece   // nil in a section without blocks
	section *section // that the field is in
	offset  uint64   // of the field in the section
	target  *place
	kind    RefType // differs from Type once the linker has had its say
	// deferred is set if a relocation leaves the field to the linker or the loader.
	// That relocation names symbol, and adds bias to the addend.
	deferred bool
	symbol   *symbol
	bias     int64
}

func (f *fixup) errorf(format string, args ...any) error {
	switch {
	case f.piece == nil:
		return sectionErrorf(f.section.key, format, args...)
	case f.piece.function == nil:
		return f.piece.errorf(format, args...)
	}
	return &BlockError{f.piece.owner, f.piece.function.Code.errorAt(f.Offset, f.pos, format, args...)}
}

// fixups visits the references of a piece. One has a target only if that is a label of the piece itself.
func (p *piece) fixups(yield func(fixup) bool) {
	for i := range p.refs() {
		r := &p.refs()[i]
		f := fixup{Ref: r, piece: p, section: p.section, offset: p.offset + p.codeAt() + uint64(r.Offset), kind: r.Type}
		if p.labels != nil {
			f.target = p.labels.targets[i]
		}
		if !yield(f) {
			return
		}
	}
}

// isInternal reports whether f branches to a temporary label of its own piece.
// Most references do, and they need no looking up, so the linker does not list them.
func (f *fixup) isInternal() bool {
	return f.kind == Branch && f.target != nil && f.target.symbol == nil
}

// resolveRefs looks up every reference, and sorts out the ones that need a relocation.
func (l *linker) resolveRefs() error {
	for _, s := range slices.Clone(l.created) {
		for i := range s.spec.Refs {
			r := &s.spec.Refs[i]
			if err := l.resolve(fixup{Ref: r, section: s, offset: uint64(r.Offset), kind: r.Type}, l.contentSize(s)); err != nil {
				return err
			}
		}
		for _, p := range s.pieces {
			for f := range p.fixups {
				if err := l.resolve(f, p.size-p.codeAt()); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// contentSize bounds the references of a section without blocks. A linker applies them to the unpacked content.
func (l *linker) contentSize(s *section) uint64 {
	if content := s.spec.Content; l.Relocatable && s.flags()&elf.SHF_COMPRESSED != 0 && len(content) >= packedHeaderSize {
		return binary.LittleEndian.Uint64(content[packedSizeAt:])
	}
	return uint64(len(s.spec.Content))
}

func (l *linker) resolve(f fixup, blockSize uint64) (err error) {
	info, name := f.Type.info(), f.Symbol
	if uint64(f.Offset)+uint64(info.size) > blockSize {
		return f.errorf("a reference at offset %#x lies outside the %d bytes", f.Offset, blockSize)
	}
	if f.isInternal() {
		return nil
	}
	if !l.Relocatable && info.direct != 0 {
		f.kind, f.target, name = info.direct, nil, gotPrefix+name
	}
	if name == "" && l.Relocatable {
		f.target = &place{symbol: &symbol{}} // the null symbol
	} else if f.target == nil {
		if f.target, err = l.lookUp(name); err != nil && isDebug(f.section.Name) {
			return f.errorf("it describes %s, which is gone; %s", spell(name), stripDebugAdvice)
		} else if err != nil {
			return f.errorf("%v", err)
		}
	}
	if l.Relocatable {
		l.deferToLinker(&f)
	} else if err := l.deferToLoader(&f); err != nil {
		return err
	}
	listed := new(f)
	if l.fixups = append(l.fixups, listed); f.deferred {
		rela := l.relaFor(f.section)
		rela.relocations = append(rela.relocations, listed)
	}
	return nil
}

// deferToLinker settles only the distances within a section that involve no symbol, as an assembler does.
func (l *linker) deferToLinker(f *fixup) {
	to, info := f.target, f.kind.info()
	fixed := to.label && !f.section.spec.RelocateLabels
	if f.kind == Branch {
		fixed = to.symbol == nil || to.symbol.binding() == elf.STB_LOCAL
	}
	if fixed && to.section == f.section && info.relative && info.direct == 0 {
		return
	}
	f.deferred, f.symbol = true, to.symbol
	if to.section == nil || to.stated {
		return
	}
	// A local symbol gives way to its section's, except where the linker must know which object is meant.
	anonymous := to.section.symbol != nil && info.direct == 0 && (to.section.flags()&elf.SHF_MERGE == 0 || f.elfAddend() == 0)
	if to.symbol == nil || to.symbol.binding() == elf.STB_LOCAL && anonymous {
		f.symbol, f.bias = l.sectionSymbol(to.section), int64(to.offset)
	}
}

// deferToLoader settles all but the absolute addresses, which depend on where the file is loaded.
func (l *linker) deferToLoader(f *fixup) error {
	to, info := f.target, f.kind.info()
	absolute := to.section == nil && elf.SectionIndex(to.symbol.section) == elf.SHN_ABS
	switch {
	case info.size == 0:
		return f.errorf("relocation type %d is not supported in a linked file", f.kind)
	case info.relative && to.section == nil:
		return f.errorf("%s is not in this file, so only @got@lo and @got@hi can reach it", spell(f.Symbol))
	case info.relative, f.section.flags()&elf.SHF_ALLOC == 0, absolute && !to.symbol.exported():
	case f.kind != Relative64 && to.symbol != nil && to.symbol.exported():
		f.deferred, f.symbol = true, to.symbol
	case info.size == 8 && to.section != nil:
		f.deferred, f.kind = true, Relative64
	default:
		return f.errorf("the loader cannot apply %s to %s, which is not exported", info.name, spell(f.Symbol))
	}
	return nil
}

// apply fills in a field that no relocation covers.
func (f *fixup) apply() error {
	value := int64(f.target.address()) + f.elfAddend()
	if f.kind.info().relative {
		value -= int64(f.section.Address + f.offset)
	}
	field := f.section.Data[f.offset:]
	switch f.kind {
	case Branch:
		words := (value - 4) / 4
		if value%4 != 0 || words != int64(int16(words)) {
			return f.errorf("%s is %d bytes away, which a branch cannot reach", spell(f.Symbol), value-4)
		}
		binary.LittleEndian.PutUint16(field, uint16(words))
	case Abs64, Rel64, Relative64:
		binary.LittleEndian.PutUint64(field, uint64(value))
	case Abs32Hi, Rel32Hi:
		binary.LittleEndian.PutUint32(field, uint32(value>>32))
	default:
		binary.LittleEndian.PutUint32(field, uint32(value))
	}
	return nil
}

func (p *piece) applyInternal() error {
	for f := range p.fixups {
		if f.isInternal() {
			if err := f.apply(); err != nil {
				return err
			}
		}
	}
	return nil
}

// prime gives a field what an assembler leaves under a relocation in a table of the given type.
func (f *fixup) prime(table elf.SectionType) {
	var value int64
	switch {
	case f.piece == nil && f.section.Flags&elf.SHF_COMPRESSED != 0:
		return
	case table == elf.SHT_REL:
		value = f.elfAddend() + f.bias
	case f.kind == Branch:
		value = -1
	default:
		return
	}
	putAddend(f.section.Data, f.offset, f.kind, value)
}

// usualRelocations returns a section's entries in their usual order. In a linked file that is
// the relative ones first, then by symbol, then by address.
func (l *linker) usualRelocations(s *section) []elfobj.Relocation {
	list := make([]elfobj.Relocation, len(s.relocations))
	for i, f := range s.relocations {
		r := elfobj.Relocation{Offset: f.section.Address + f.offset, Type: uint32(f.kind), Addend: f.elfAddend() + f.bias}
		switch {
		case l.Relocatable:
			r.Symbol = f.symbol.index
		case f.symbol != nil:
			r.Symbol = f.symbol.dynamicIndex
		default:
			r.Addend += int64(f.target.address())
		}
		if s.Type == elf.SHT_REL {
			r.Addend = 0
		}
		list[i] = r
	}
	if !l.Relocatable {
		slices.SortStableFunc(list, func(a, b elfobj.Relocation) int {
			return cmp.Or(cmp.Compare(a.Symbol, b.Symbol), cmp.Compare(a.Offset, b.Offset))
		})
	}
	return list
}

// fillWord returns what aligns a block in a section.
func (a *Attributes) fillWord(s *elfobj.Section) uint32 {
	if isCode(s) && !a.ZeroFill {
		return wordNop
	}
	return 0
}

// fillBlocks puts the blocks' bytes together and fills in their references.
func (l *linker) fillBlocks() error {
	for _, s := range l.sections {
		if !s.holdsBlocks() {
			continue
		}
		s.Data = make([]byte, 0, s.Size*bit(s.Type != elf.SHT_NOBITS))
		for _, p := range s.pieces {
			if s.Type == elf.SHT_NOBITS {
				if len(p.data())+len(p.refs()) > 0 {
					return p.errorf("section %s takes no content, only a Size", spell(s.key))
				}
				continue
			}
			s.Data = padCode(s.Data, p.offset, p.fillWord(&s.Section))
			if p.kernel != nil && (p.function == nil || p.codeAt() > 0) {
				s.Data = append(s.Data, p.kernel.descriptor...)
			}
			s.Data = padCode(append(s.Data, p.data()...), p.offset+p.size, 0)
			if err := p.applyInternal(); err != nil {
				return err
			}
		}
		if s.Type != elf.SHT_NOBITS {
			s.Data = padCode(s.Data, s.Size, l.codeEnd().word)
		}
	}
	for _, f := range l.fixups {
		if f.deferred {
			f.prime(l.relaFor(f.section).Type)
		} else if err := f.apply(); err != nil {
			return err
		}
	}
	return nil
}
