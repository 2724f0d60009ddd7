package elfdoc

import (
	"debug/elf"

	"github.com/gpuobj/gpuobj/container"
	"github.com/gpuobj/gpuobj/hsaco/bundle"
	"github.com/gpuobj/gpuobj/hsaco/elfobj"
	"github.com/gpuobj/gpuobj/yamlconv/bundledoc"
	"github.com/gpuobj/gpuobj/yamlconv/mapping"
)

// chunk is an entry of Sections: a section, a fill or the section header table.
type chunk struct {
	name                             string
	typ                              elf.SectionType
	flags                            *elf.SectionFlag
	address, entrySize, offset, size *uint64
	align                            uint64
	link, info                       *string // a name or a number
	content                          []byte  // or a fill's pattern
	hasContent                       bool
	contentAt                        int // in the file that is dumped
	overrides                        [len(sectionOverrides)]*uint64
	flagsOverride                    *elf.SectionFlag
	typeOverride                     *elf.SectionType
	key                              mapping.Key

	// Which of the rest a chunk has depends on its type.
	strings     elfobj.Strings
	notes       []elfobj.Note
	relocations []relocation
	dynamic     []elfobj.Dynamic
	hash        *elfobj.Hash
	gnuHash     *elfobj.GNUHash
	names       []string // of a group's members, of symbols, of libraries, or of the sections in the header table
	numbers     []uint64
	stackSizes  []stackSize
	needs       []versionNeed
	definitions []versionDefinition
	bundles     []bundle.Placed
	noHeaders   bool
}

var sectionOverrides = [...]override{{"ShAddrAlign", 48, 8}, {"ShName", 0, 4}, {"ShOffset", 24, 8}, {"ShSize", 32, 8}}

// The indices of the overrides that a dump can need.
const (
	shName   = 1
	shOffset = 2
)

type relocation struct {
	elfobj.Relocation
	symbol string
}

type stackSize struct{ address, size uint64 }

func (c *chunk) isSection() bool { return c.typ != typeFill && c.typ != typeHeaderTable }

type chunkMapper struct{ relocationType mapping.Func[uint32] }

func (cm chunkMapper) mapChunk(m *mapping.Mapper, c *chunk) {
	c.key = m.Here()
	mapping.Optional(m, "Name", &c.name, "", mapping.String).Doc(`A suffix such as " (1)" tells equal names apart.`)
	mapping.Required(m, "Type", &c.typ, Spell().SectionType).Doc("A section type, Fill or SectionHeaderTable.")
	if m.When(c.typ == typeFill) {
		mapping.NonEmpty(m, "Pattern", &c.content, mapping.Bytes).Doc("The bytes that a fill repeats.")
		mapping.Pointer(m, "Offset", &c.offset, mapping.Hex).
			Doc("Where it starts in the file, if not at the next aligned place.")
		mapping.Pointer(m, "Size", &c.size, mapping.Hex).Doc("Its size in bytes.")
	}
	if m.When(c.typ == typeHeaderTable) {
		mapping.Pointer(m, "Offset", &c.offset, mapping.Hex).
			Doc("Where it starts in the file, if not at the next aligned place.")
		mapping.NonEmpty(m, "Sections", &c.names, mapping.List(under("Name"))).
			Doc("The sections, in the order of their headers.")
		mapping.Optional(m, "NoHeaders", &c.noHeaders, false, mapping.Bool).Doc("Leaves the section headers out.")
	}
	if m.When(c.isSection()) {
		mapSection(m, c)
		cm.mapTables(m, c)
		mapHashes(m, c)
		mapHostTables(m, c)
	}
}

// under maps a string as a mapping with one key.
func under(key string) mapping.Func[string] {
	return func(m *mapping.Mapper, s *string) { mapping.Required(m, key, s, mapping.String).Doc("The name.") }
}

func mapSection(m *mapping.Mapper, c *chunk) {
	mapping.Pointer(m, "Flags", &c.flags, Spell().SectionFlags).Doc("Its permissions and other flags.")
	mapping.Pointer(m, "Address", &c.address, mapping.Hex).Doc("Its address when loaded.")
	mapping.Pointer(m, "Link", &c.link, mapping.String).Doc("The section that it refers to.")
	mapping.Optional(m, "AddressAlign", &c.align, 0, mapping.Hex).Doc("Its alignment.")
	mapping.Pointer(m, "EntSize", &c.entrySize, mapping.Hex).Doc("The size of its entries.")
	mapping.Pointer(m, "Offset", &c.offset, mapping.Hex).
		Doc("Where it starts in the file, if not at the next aligned place.")
	c.hasContent = mapping.If(m, "Content", c.hasContent, &c.content, mapping.Bytes).Doc("Its bytes.").Present
	c.hasContent = mapping.If(m, "ContentArray", false, &c.content, mapping.ByteList).
		Doc("Its bytes, as a list.").Present || c.hasContent
	mapping.Pointer(m, "Size", &c.size, mapping.Hex).Doc("Extends the content with zeros.")
	mapOverrides(m, sectionOverrides[:], c.overrides[:])
	mapping.Pointer(m, "ShFlags", &c.flagsOverride, Spell().SectionFlags).Doc("Replaces the flags in the header only.")
	mapping.Pointer(m, "ShType", &c.typeOverride, Spell().SectionType).Doc("Replaces the type in the header only.")
	mapping.Pointer(m, "Info", &c.info, mapping.String).Doc("The section, symbol or number in its info field.")
}

func (cm chunkMapper) mapTables(m *mapping.Mapper, c *chunk) {
	if m.When(c.typ == elf.SHT_PROGBITS) {
		mapping.NonEmpty(m, "Bundles", &c.bundles, mapping.List(bundledoc.MapPlaced)).
			Doc("The offload bundles that fill the section.")
	}
	if m.When(c.typ == elf.SHT_STRTAB) {
		MapStrings(m, &c.strings)
	}
	if m.When(c.typ == elf.SHT_NOTE) {
		mapping.NonEmpty(m, "Notes", &c.notes, mapping.List(func(m *mapping.Mapper, n *elfobj.Note) {
			mapping.Optional(m, "Name", &n.Name, "", mapping.String).Doc("The note's owner.")
			mapping.NonEmpty(m, "Desc", &n.Desc, mapping.Bytes).Doc("The note's bytes.")
			mapping.Required(m, "Type", &n.Type, NoteType(n.Name)).Doc("The kind of note or relocation.")
		})).Doc("Its notes.")
	}
	if m.When(c.typ == elf.SHT_RELA || c.typ == elf.SHT_REL) {
		mapping.NonEmpty(m, "Relocations", &c.relocations, mapping.List(func(m *mapping.Mapper, r *relocation) {
			mapping.Optional(m, "Offset", &r.Offset, 0, mapping.Hex).Doc("The field to fill.")
			mapping.Optional(m, "Symbol", &r.symbol, "", mapping.String).Doc("A symbol's name or index.")
			mapping.Required(m, "Type", &r.Type, cm.relocationType).Doc("The kind of note or relocation.")
			mapping.Optional(m, "Addend", &r.Addend, 0, mapping.Int).Doc("What is added to the symbol.")
		})).Doc("Its relocations.")
	}
	if m.When(c.typ == elf.SHT_DYNAMIC) {
		mapping.NonEmpty(m, "Entries", &c.dynamic, mapping.List(func(m *mapping.Mapper, e *elfobj.Dynamic) {
			mapping.Required(m, "Tag", &e.Tag, Spell().DynamicTag).Doc("The kind of entry.")
			mapping.Field(m, "Value", &e.Value, mapping.Hex).Doc("Its value.")
		})).Doc("Its entries.")
	}
	if m.When(c.typ == elf.SHT_GROUP) {
		mapping.NonEmpty(m, "Members", &c.names, mapping.List(under("SectionOrType"))).
			Doc("The group's flags, then its sections.")
	}
	if m.When(c.typ == elfobj.SectionAddrsig) {
		mapping.If(m, "Symbols", !c.hasContent, &c.names, mapping.FlowList(mapping.String[string])).
			Doc("The symbols whose addresses are significant.")
	}
}

func mapHashes(m *mapping.Mapper, c *chunk) {
	if m.When(c.typ == elf.SHT_HASH) {
		t := valueOf(c.hash)
		buckets := mapping.If(m, "Bucket", c.hash != nil, &t.Buckets, mapping.FlowList(mapping.Int[uint32])).
			Doc("The first symbol of each bucket.")
		chains := mapping.If(m, "Chain", c.hash != nil, &t.Chains, mapping.FlowList(mapping.Int[uint32])).
			Doc("The symbol after each symbol.")
		if chains.Present || buckets.Present {
			c.hash = &t
		}
	}
	if m.When(c.typ == elf.SHT_GNU_HASH) {
		t, present := valueOf(c.gnuHash), c.gnuHash != nil
		header := mapping.Group(m, "Header", present, func() {
			mapping.Field(m, "SymNdx", &t.First, mapping.Hex).Doc("The first symbol that is indexed.")
			mapping.Field(m, "Shift2", &t.Shift, mapping.Hex).Doc("The shift for the filter's second bit.")
		}).Doc("The table's parameters.")
		bloom := mapping.If(m, "BloomFilter", present, &t.Bloom, mapping.FlowList(mapping.Hex[uint64])).
			Doc("The words of the filter.")
		buckets := mapping.If(m, "HashBuckets", present, &t.Buckets, mapping.FlowList(mapping.Hex[uint32])).
			Doc("The first symbol of each bucket.")
		values := mapping.If(m, "HashValues", present, &t.Values, mapping.FlowList(mapping.Hex[uint32])).
			Doc("The hash of each symbol.")
		if header.Present || bloom.Present || buckets.Present || values.Present {
			c.gnuHash = &t
		}
	}
}

func valueOf[T any](p *T) (v T) { return container.Or(p, v) }
