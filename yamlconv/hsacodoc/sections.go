package hsacodoc

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"github.com/gpuobj/gpuobj/hsaco"
	"github.com/gpuobj/gpuobj/yamlconv/elfdoc"
	"github.com/gpuobj/gpuobj/yamlconv/mapping"
)

func mapSymbol(m *mapping.Mapper, s *hsaco.Symbol) {
	spell := elfdoc.Spell()
	mapping.Optional(m, "Name", &s.Name, "", mapping.String).Doc("A suffix such as (1) tells equal names apart.")
	mapping.Optional(m, "Type", &s.Type, 0, spell.SymbolType).Doc("What the symbol stands for.")
	mapping.Optional(m, "Binding", &s.Binding, 0, spell.Binding).Doc("The default is STB_LOCAL.")
	mapping.Optional(m, "Other", &s.Other, 0, spell.SymbolOther).Doc("Its visibility and other flags.")
	mapping.Optional(m, "At", &s.At, "", mapping.String).Doc("The block, label or section that Value counts from.")
	mapping.Optional(m, "Index", &s.Index, 0, spell.SectionIndex).
		Doc("For a symbol that is in no section. The default is undefined.")
	mapping.Optional(m, "Value", &s.Value, 0, mapping.Hex).Doc("Its address, offset or value.")
	mapping.Optional(m, "End", &s.End, "", mapping.String).Doc("The label at which the symbol ends, in place of Size.")
	mapping.Optional(m, "Size", &s.Size, 0, mapping.Hex).Doc("Its size in bytes.")
}

func mapNames(m *mapping.Mapper, key string, names *[]string) mapping.Key {
	return mapping.NonEmpty(m, key, names, mapping.FlowList(mapping.String[string]))
}

func mapPermutation(m *mapping.Mapper, key string, p *hsaco.Permutation) mapping.Key {
	return mapping.NonEmpty(m, key, (*[]int)(p), mapping.FlowList(mapping.Int[int]))
}

func (d *document) mapSection(m *mapping.Mapper, s *hsaco.Section) {
	spell := elfdoc.Spell()
	mapping.Required(m, "Name", &s.Name, mapping.String).Doc("The usual type, flags and alignment follow from it.")
	if m.Reading() {
		d.sectionKeys[s.Name] = m.Here()
	}
	mapping.Optional(m, "Type", &s.Type, 0, spell.SectionType).Doc("The kind of section.")
	mapping.Pointer(m, "Flags", &s.Flags, spell.SectionFlags).Doc("Its permissions and other flags.")
	mapping.Pointer(m, "AddressAlign", &s.Align, mapping.Hex).Doc("Its alignment.")
	mapping.Pointer(m, "EntSize", &s.EntrySize, mapping.Hex).Doc("The size of its entries.")
	mapping.Optional(m, "Link", &s.Link, "", mapping.String).Doc("The section that it refers to.")
	mapping.Optional(m, "Info", &s.Info, "", mapping.String).Doc("The section, symbol or number in its info field.")
	mapping.Optional(m, "NewPage", &s.NewPage, false, mapping.Bool).Doc("Starts the section on a page boundary.")
	mapping.Optional(m, "Gap", &s.Gap, 0, mapping.Hex).Doc("Leaves this many bytes before the section.")
	mapping.Optional(m, "NoCodeEnd", &s.NoCodeEnd, false, mapping.Bool).Doc("Leaves out the padding at the end of .text.")
	mapping.Optional(m, "RelocateLabels", &s.RelocateLabels, false, mapping.Bool).
		Doc("Leaves even the addresses of the section's own labels to the linker.")
	mapPinned(m, &s.Pinned)
	mapping.Optional(m, "DebugAddress", &s.DebugAddress, 0, mapping.Hex).
		Doc("Where the debug information has the section's start, so that it can follow the code.")
	mapContent(m, s)
	mapRefs(m, &s.Refs)
	mapping.NonEmpty(m, "Notes", &s.Notes, mapping.List(mapNote)).
		Doc("Its notes. Those of .note follow from the ABI if left out.")
	mapping.NonEmpty(m, "Entries", &s.Entries, mapping.List(mapping.Flow(func(m *mapping.Mapper, e *hsaco.DynamicEntry) {
		mapping.Required(m, "Tag", &e.Tag, spell.DynamicTag).Doc("The kind of entry.")
		mapping.Pointer(m, "Value", &e.Value, mapping.Hex).Doc("Its value, if that is not to be computed.")
		mapping.Optional(m, "Name", &e.Name, "", mapping.String).Doc("The string that it points at.")
	}))).Doc("The dynamic section's entries. Those that describe other sections are added and computed.")
	mapNames(m, "Members", &s.Members).Doc("The sections of a COMDAT group.")
	mapNames(m, "Symbols", &s.Significant).Doc("The symbols whose addresses are significant.")
	elfdoc.MapStrings(m, &s.Strings)
	mapPermutation(m, "Order", &s.Order).
		Doc("The usual place of each symbol, relocation or string. It is ignored once it no longer fits.")
	mapping.Optional(m, "NBuckets", &s.Hash.Buckets, 0, mapping.Int).Doc("The number of buckets of a hash table.")
	mapping.Optional(m, "MaskWords", &s.Hash.BloomWords, 0, mapping.Int).
		Doc("The number of words in a GNU hash table's filter.")
	mapping.Optional(m, "Shift2", &s.Hash.Shift, 0, mapping.Int).Doc("The shift of a GNU hash table's filter.")
}

// mapContent writes a section of strings as a list of them, and any other in hex.
func mapContent(m *mapping.Mapper, s *hsaco.Section) {
	var list []string
	text, ended := bytes.CutSuffix(s.Content, []byte{0})
	if ended && (s.Name == ".comment" || strings.HasSuffix(s.Name, "_str")) && utf8.Valid(text) {
		list = strings.Split(string(text), "\x00")
	}
	mapping.If(m, "Content", len(s.Content) > 0 && list == nil, &s.Content, mapping.Bytes).Doc("Its bytes.")
	mapping.NonEmpty(m, "CStrings", &list, mapping.List(mapping.String[string])).
		Doc("More content: strings, each with a zero byte after it.")
	if m.Reading() {
		for _, item := range list {
			s.Content = append(append(s.Content, item...), 0)
		}
	}
}

func mapNote(m *mapping.Mapper, n *hsaco.Note) {
	mapping.Optional(m, "Name", &n.Name, "", mapping.String).Doc("The note's owner.")
	mapping.Required(m, "Type", &n.Type, elfdoc.NoteType(n.Name)).Doc("The kind of note.")
	text := string(n.Desc)
	asText := n.Desc != nil && n.IsText() && utf8.ValidString(text)
	desc := mapping.If(m, "Desc", n.Desc != nil && !asText, &n.Desc, mapping.Bytes).
		Doc("Left out of a metadata note or an ISA name, it is generated.")
	written := mapping.If(m, "Text", asText, &text, mapping.Text).Doc("More of Desc, as text.")
	if m.Reading() && (desc.Present || written.Present) {
		n.Desc = append(append([]byte{}, n.Desc...), text...)
	}
	mapMetadata(m, &n.Metadata).Doc("What each metadata note but the first has besides its kernels.")
	mapping.Optional(m, "Unsorted", &n.Unsorted, false, mapping.Bool).Doc("Keeps the metadata's keys in the order given.")
}

func mapLayout(m *mapping.Mapper, l *hsaco.Layout) {
	mapNames(m, "Omit", &l.Omit).Doc("The usual sections that the file goes without, and _DYNAMIC for that symbol.")
	mapPermutation(m, "FileOrder", &l.FileOrder).
		Doc("The usual place of each section's bytes. It is ignored once it no longer fits.")
	mapping.Optional(m, "Unaligned", &l.Unaligned, false, mapping.Bool).
		Doc("Puts the bytes of sections that are not loaded right after one another.")
	mapping.NonEmpty(m, "ProgramHeaders", &l.Segments, mapping.List(mapping.Flow(func(m *mapping.Mapper, p *hsaco.Segment) {
		mapping.Required(m, "Type", &p.Type, elfdoc.Spell().SegmentType).Doc("The kind of segment.")
		mapping.Optional(m, "Flags", &p.Flags, 0, elfdoc.Spell().SegmentFlags).Doc("Its permissions.")
		mapping.Optional(m, "FirstSec", &p.First, "", mapping.String).Doc("The first section in it.")
		mapping.Optional(m, "LastSec", &p.Last, "", mapping.String).Doc("The last section in it.")
		mapping.Optional(m, "Align", &p.Align, 0, mapping.Hex).Doc("Its alignment.")
		mapping.Optional(m, "ToPageEnd", &p.ToPageEnd, false, mapping.Bool).
			Doc("Rounds the size in memory up to the end of a page.")
	}))).Doc("The segments, if they are not those that ld.lld makes.")
	mapping.Pointer(m, "Flags", &l.Flags, mapping.Hex).Doc("The ELF header's flags, if they do not follow from Target.")
	mapping.Optional(m, "Entry", &l.Entry, "", mapping.String).
		Doc("The block, label or section that the ELF header points at.")
	mapping.NonEmpty(m, "Trailer", &l.Trailer, mapping.Bytes).Doc("Bytes after the section headers.")
}
