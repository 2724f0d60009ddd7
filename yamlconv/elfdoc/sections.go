package elfdoc

// This file works out each section's header and content.

import (
	"cmp"
	"debug/elf"
	"slices"

	"github.com/gpuobj/gpuobj/container"
	"github.com/gpuobj/gpuobj/hsaco/bundle"
	"github.com/gpuobj/gpuobj/hsaco/elfobj"
)

func usualLink(t elf.SectionType) string {
	switch t {
	case elf.SHT_REL, elf.SHT_RELA, elf.SHT_GROUP, typeCallGraph, elfobj.SectionAddrsig:
		return ".symtab"
	case elf.SHT_GNU_VERSYM, elf.SHT_HASH, elf.SHT_GNU_HASH:
		return ".dynsym"
	case elf.SHT_DYNSYM, elf.SHT_GNU_VERDEF, elf.SHT_GNU_VERNEED:
		return ".dynstr"
	case elf.SHT_SYMTAB:
		return ".strtab"
	}
	return ""
}

func usualFlags(name string) elf.SectionFlag {
	switch name {
	case ".dynsym", ".dynstr":
		return elf.SHF_ALLOC
	case ".debug_str":
		return elf.SHF_MERGE | elf.SHF_STRINGS
	}
	return 0
}

func usualEntrySize(name string, t elf.SectionType) uint64 {
	if name == ".debug_str" {
		return 1
	}
	return cmp.Or(numberSize(t), elfobj.EntrySize(t))
}

// fillHeader settles all of a section's header but its place.
func (b *builder) fillHeader(p *part) (err error) {
	p.Type, p.Align = p.typ, p.align
	p.Flags, p.EntrySize = container.Or(p.flags, usualFlags(p.name)), container.Or(p.entrySize, usualEntrySize(p.name, p.typ))
	if p.link != nil {
		p.Link, err = b.sectionIndex(p.key, *p.link)
	} else if usual := b.part(usualLink(p.typ)); usual != nil {
		p.Link = usual.index
	}
	data, tableErr := b.table(p)
	if err = cmp.Or(err, tableErr); err != nil {
		return err
	}
	if p.info != nil && p.typ == elf.SHT_GROUP {
		p.Info, err = b.symbolIndex(p, *p.info)
	} else if p.info != nil {
		p.Info, err = b.sectionIndex(p.key, *p.info)
	}
	return cmp.Or(err, b.fillContent(p, data))
}

func (b *builder) fillContent(p *part, table []byte) error {
	generated := p.Data != nil ||
		p.typ == elf.SHT_SYMTAB && b.symbols == nil || p.typ == elf.SHT_DYNSYM && b.dynamicSymbols == nil
	switch {
	case len(p.bundles) > 0 && p.size == nil && b.header.Type != elf.ET_REL:
		return errorAt(p.key, "section %q needs its Size, since nothing in a linked file can move", p.name)
	case p.hasContent && (len(table) > 0 && !generated || p.typ == elf.SHT_NOBITS):
		return errorAt(p.key, "section %q cannot have Content, since its type or its other keys give that", p.name)
	case p.hasContent || p.size != nil && generated:
		table = p.content
	}
	p.Data, p.Size = table, container.Or(p.size, uint64(len(table)))
	if p.typ == elf.SHT_NOBITS || p == b.headers[0] {
		return nil
	}
	if p.Size < uint64(len(table)) {
		return errorAt(p.key, "the content needs %d bytes, but section %q has %d", len(table), p.name, p.Size)
	}
	if err := container.FileSize.Check(int(p.Size)); err != nil {
		return p.key.Locate(err)
	}
	p.Data = append(slices.Clip(table), make([]byte, int(p.Size)-len(table))...)
	return nil
}

const comdat = "GRP_COMDAT"

// table encodes what the keys of a section's type say, and sets Info where that has a usual value.
func (b *builder) table(p *part) (data []byte, err error) {
	for _, t := range &b.tables {
		if p.name == t.name {
			p.Info = elfobj.CountLocals(t.entries)
			return elfobj.EncodeSymbols(t.entries), nil
		}
	}
	if b.dwarf.has(p.name) {
		return b.dwarf.encode(p.name)
	}
	switch {
	case p.Data != nil:
		return p.Data, nil
	case p.bundles != nil:
		data, err = bundle.MarshalSection(p.bundles, valueOf(p.size))
		return data, p.key.Locate(err)
	case p.hash != nil:
		return p.hash.Encode(), nil
	case p.gnuHash != nil:
		return p.gnuHash.Encode(), nil
	}
	switch p.typ {
	case elf.SHT_NOTE:
		return elfobj.EncodeNotes(p.notes, p.align), nil
	case elf.SHT_DYNAMIC:
		return elfobj.EncodeDynamic(p.dynamic), nil
	case elf.SHT_REL, elf.SHT_RELA:
		list := make([]elfobj.Relocation, len(p.relocations))
		for i := 0; i < len(list) && err == nil; i++ {
			list[i] = p.relocations[i].Relocation
			list[i].Symbol, err = b.symbolIndex(p, p.relocations[i].symbol)
		}
		return elfobj.EncodeRelocations(p.typ, list), err
	case elf.SHT_GROUP, elfobj.SectionAddrsig:
		return b.indexTable(p)
	}
	p.Info = uint32(len(p.needs) + len(p.definitions))
	return p.hostTable(p.versionOffsets), nil
}

func (b *builder) indexTable(p *part) (data []byte, err error) {
	indices := make([]uint32, len(p.names))
	for i := 0; i < len(indices) && err == nil; i++ {
		switch name := p.names[i]; {
		case p.typ != elf.SHT_GROUP:
			indices[i], err = b.symbolIndex(p, name)
		case name == comdat:
			indices[i] = 1
		default:
			indices[i], err = b.sectionIndex(p.key, name)
		}
	}
	if p.typ == elf.SHT_GROUP {
		return elfobj.EncodeWords(indices), err
	}
	return elfobj.EncodeSignificant(indices), err
}
