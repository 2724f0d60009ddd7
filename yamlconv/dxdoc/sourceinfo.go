package dxdoc

import (
	"github.com/gpuobj/gpuobj/dxbc"
	"github.com/gpuobj/gpuobj/yamlconv/mapping"
)

func (d *document) mapSourceInfo(m *mapping.Mapper, s *dxbc.SourceInfo) {
	mapping.Group(m, "Header", m.LLVM || s.Size.Stated || s.Flags != 0 || s.SectionCount.Stated, func() {
		d.derived(m, "AlignedSizeInBytes", &s.Size)
		reservedFlags(m, &s.Flags)
		d.derived(m, "SectionCount", &s.SectionCount)
	}).Doc("The part's header. All of it can be computed.")
	d.section(m, "Names", &s.Names, func() { d.mapNames(m, s) }).Doc("The names of the files.")
	contents := 0
	key := d.section(m, "Contents", &s.Contents, func() { contents = d.mapContents(m, s) }).
		Doc("The contents of the files, in the same order.")
	if m.Reading() && contents != len(s.Files) {
		key.Failf("there are %d names, but %d contents", len(s.Files), contents)
	}
	d.section(m, "Args", &s.Arguments, func() { d.mapArgs(m, s) }).Doc("The compiler's arguments.")
}

func reservedFlags[T mapping.Integer](m *mapping.Mapper, flags *T) {
	usually(m, "Flags", flags, 0, mapping.Int).Doc("Reserved.")
}

func (d *document) section(m *mapping.Mapper, key string, s *dxbc.SourceSection, rest func()) mapping.Key {
	return mapping.Group(m, key, true, func() {
		mapping.Group(m, "SectionHeader", m.LLVM || s.Size.Stated || s.Flags != 0 || s.Type.Stated, func() {
			d.derived(m, "AlignedSizeInBytes", &s.Size)
			reservedFlags(m, &s.Flags)
			state(d, m, &s.Type, mapping.If(m, "Type", m.LLVM || s.Type.Stated, (*dxbc.SectionType)(&s.Type.Value), enum).
				Doc("Computed if absent."))
		}).Doc("The section's size and type.")
		rest()
	})
}

func oddHeader(s *dxbc.SourceSection) bool {
	return s.HeaderFlags != 0 || s.Count.Stated || s.EntriesSize.Stated
}

func (d *document) mapNames(m *mapping.Mapper, s *dxbc.SourceInfo) {
	mapping.Group(m, "Header", m.LLVM || oddHeader(&s.Names), func() {
		reservedFlags(m, &s.Names.HeaderFlags)
		d.derived(m, "Count", &s.Names.Count)
		d.derived(m, "EntriesSizeInBytes", &s.Names.EntriesSize)
	}).Doc("The size and count of the entries.")
	mapping.Field(m, "Entries", &s.Files, mapping.List(func(m *mapping.Mapper, f *dxbc.SourceFile) {
		d.derived(m, "AlignedSizeInBytes", &f.NameEntry.Size)
		reservedFlags(m, &f.NameEntry.Flags)
		d.derived(m, "NameSizeInBytes", &f.NameSize)
		d.derived(m, "ContentSizeInBytes", &f.NameEntry.ContentSize)
		mapping.Field(m, "FileName", &f.Name, mapping.String).Doc("The file's name as the compiler saw it.")
	})).Doc("One for each file.")
}

// mapContents returns the number of entries.
func (d *document) mapContents(m *mapping.Mapper, s *dxbc.SourceInfo) int {
	mapping.Group(m, "Header", true, func() {
		d.derived(m, "AlignedSizeInBytes", &s.ContentsSize)
		reservedFlags(m, &s.Contents.HeaderFlags)
		mapping.Field(m, "Type", &s.Compression, enum).Doc("The compression. The default is None.")
		d.derived(m, "EntriesSizeInBytes", &s.Contents.EntriesSize)
		d.derived(m, "UncompressedEntriesSizeInBytes", &s.UnpackedSize)
		d.derived(m, "Count", &s.Contents.Count)
	}).Doc("The compression, and the size and count of the entries.")
	var entries []dxbc.SourceFile
	if m.Writing() {
		entries = s.Files
	}
	mapping.Field(m, "Entries", &entries, mapping.List(func(m *mapping.Mapper, f *dxbc.SourceFile) {
		d.derived(m, "AlignedSizeInBytes", &f.ContentEntry.Size)
		reservedFlags(m, &f.ContentEntry.Flags)
		d.derived(m, "ContentSizeInBytes", &f.ContentEntry.ContentSize)
		if m.LLVM {
			mapping.Field(m, "FileContent", &f.Content, mapping.String)
		} else {
			m.Comment(f.Name)
			mapping.Field(m, "FileContent", &f.Content, mapping.Text).Doc("The file's text.")
		}
	})).Doc("One for each file.")
	if m.Reading() && len(entries) == len(s.Files) {
		for i, entry := range entries {
			s.Files[i].Content, s.Files[i].ContentEntry = entry.Content, entry.ContentEntry
		}
	}
	mapping.NonEmpty(m, "Original", &s.Original, mapping.Bytes).
		Doc("The producer's compressed stream. It is used while it unpacks to the entries.")
	return len(entries)
}

func (d *document) mapArgs(m *mapping.Mapper, s *dxbc.SourceInfo) {
	mapping.Group(m, "Header", m.LLVM || oddHeader(&s.Arguments), func() {
		reservedFlags(m, &s.Arguments.HeaderFlags)
		d.derived(m, "SizeInBytes", &s.Arguments.EntriesSize)
		d.derived(m, "Count", &s.Arguments.Count)
	}).Doc("The size and count of the arguments.")
	mapping.Field(m, "Args", &s.Args, mapping.List(row(func(m *mapping.Mapper, a *dxbc.Arg) {
		usually(m, "Arg", &a.Name, "", mapping.String).Doc("The option. A positional argument has none.")
		usually(m, "Value", &a.Value, "", mapping.String).Doc("The option's value, or a positional argument.")
	}))).Doc("The arguments, in order.")
}
