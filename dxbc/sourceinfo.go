package dxbc

import (
	"bytes"

	"github.com/gpuobj/gpuobj/container"
	"github.com/gpuobj/gpuobj/container/compress"
)

// SourceInfo is the SRCI part: the sources and arguments of a compilation.
type SourceInfo struct {
	Files       []SourceFile
	Args        []Arg
	Compression Compression // of the files' contents

	// Original is the compressed stream of another encoder. It is used only while
	// it still unpacks to the files' contents.
	Original []byte

	Flags                      uint16
	Size, SectionCount         Derived[uint32]
	Names, Contents, Arguments SourceSection
	ContentsSize               Derived[uint32] // DXC leaves it zero, which is no mismatch
	UnpackedSize               Derived[uint32]
}

// SourceFile is an embedded source. It has an entry in two sections.
type SourceFile struct {
	Name, Content string

	NameEntry, ContentEntry SourceEntry
	NameSize                Derived[uint32]
}

// Arg is a compiler option without its dash. The name of a positional one is empty.
type Arg struct{ Name, Value string }

// SourceSection is the bookkeeping of a section of a SourceInfo.
type SourceSection struct {
	Size, Type         Derived[uint32]
	Flags              uint16
	HeaderFlags        uint32
	Count, EntriesSize Derived[uint32]
}

// SourceEntry is the bookkeeping of a file's entry in a section.
type SourceEntry struct {
	Size, ContentSize Derived[uint32]
	Flags             uint32
}

const sourceEntrySize = 12 // at least

func (s *SourceInfo) code(c *coder) {
	sections := [...]struct {
		kind    SectionType
		section *SourceSection
		fields  func(*coder)
	}{
		{SectionNames, &s.Names, s.codeNames},
		{SectionContents, &s.Contents, s.codeContents},
		{SectionArgs, &s.Arguments, s.codeArgs},
	}
	size := c.derived("AlignedSizeInBytes", &s.Size, 4)
	c.u16(&s.Flags)
	if n := c.derived("SectionCount", &s.SectionCount, 2).is(len(sections)); n != len(sections) && c.reading() {
		c.failf("there are %d sections, not %d", n, len(sections))
	}
	for _, each := range sections {
		start := c.pos()
		size := c.derived("AlignedSizeInBytes", &each.section.Size, 4)
		c.u16(&each.section.Flags)
		if kind := c.derived("Type", &each.section.Type, 2).is(int(each.kind)); kind != int(each.kind) && c.reading() {
			c.failf("section %v stands in the place of %v", SectionType(kind), each.kind)
		}
		each.fields(c)
		size.closes(start)
	}
	size.is(c.pos())
}

func (s *SourceInfo) codeNames(c *coder) {
	c.u32(&s.Names.HeaderFlags)
	count := c.derived("Count", &s.Names.Count, 4).is(len(s.Files))
	size, first := c.derived("EntriesSizeInBytes", &s.Names.EntriesSize, 2), c.pos()
	list(c, &s.Files, count, sourceEntrySize, func(f *SourceFile) {
		start := c.pos()
		size := c.derived("AlignedSizeInBytes", &f.NameEntry.Size, 4)
		c.u32(&f.NameEntry.Flags)
		c.derived("NameSizeInBytes", &f.NameSize, 4).is(len(f.Name) + 1)
		c.derived("ContentSizeInBytes", &f.NameEntry.ContentSize, 4).is(len(f.Content) + 1)
		c.cstring(&f.Name)
		size.closes(start)
	})
	size.is(int(uint16(c.pos() - first))) // the field is too narrow for a large project, and wraps
}

func (s *SourceInfo) codeContents(c *coder) {
	start := c.pos()
	size := c.derived("AlignedSizeInBytes", &s.ContentsSize, 4)
	number(c, &s.Contents.HeaderFlags, 2)
	number(c, &s.Compression, 2)
	packedSize := c.derived("EntriesSizeInBytes", &s.Contents.EntriesSize, 4)
	plainSize := c.derived("UncompressedEntriesSizeInBytes", &s.UnpackedSize, 4)
	if n := c.derived("Count", &s.Contents.Count, 4).is(len(s.Files)); n != len(s.Files) && c.reading() {
		c.failf("there are %d names, but %d contents", len(s.Files), n)
	}
	if s.Compression > CompressionZlib {
		c.failf("compression type %d is unknown", s.Compression)
	}
	var plain, packed []byte
	if !c.reading() {
		plain = c.capture(func() { s.codeEntries(c) })
		packed = s.pack(c, plain)
	}
	c.bytes(&packed, packedSize.is(len(packed)))
	if n := plainSize.is(len(plain)); c.reading() && c.error() == nil {
		s.unpack(c, packed, n)
	}
	if !s.ContentsSize.Stated || s.ContentsSize.Value != 0 {
		size.is((c.pos() - start + 3) &^ 3)
	}
}

func (s *SourceInfo) codeEntries(c *coder) {
	for i := range s.Files {
		f, start := &s.Files[i], c.pos()
		size := c.derived("AlignedSizeInBytes", &f.ContentEntry.Size, 4)
		c.u32(&f.ContentEntry.Flags)
		content := []byte(f.Content)
		c.bytes(&content, c.derived("ContentSizeInBytes", &f.ContentEntry.ContentSize, 4).is(len(content)+1)-1)
		if c.skip(1); c.reading() {
			f.Content = string(content)
		}
		size.closes(start)
	}
}

func (s *SourceInfo) pack(c *coder, plain []byte) []byte {
	if s.Compression != CompressionZlib {
		return plain
	}
	if s.Original != nil {
		if before, err := compress.Zlib.Decompress(s.Original, len(plain)); err == nil && bytes.Equal(before, plain) {
			return s.Original
		}
	}
	packed, err := compress.Zlib.Compress(plain)
	c.fail(err)
	return packed
}

func (s *SourceInfo) unpack(c *coder, packed []byte, size int) {
	plain := packed
	if s.Compression == CompressionZlib {
		*c.unpacked += size
		if c.fail(container.PackedSources.Check(*c.unpacked)); c.error() != nil {
			return
		}
		var err error
		if plain, err = compress.Zlib.Decompress(packed, size); err != nil {
			c.failf("%v", err)
			return
		}
		if !bytes.Equal(s.pack(c, plain), packed) {
			s.Original = packed
		}
	}
	entries := newReader("SRCI contents", plain, place{offset: c.offset + c.pos() - len(packed)})
	s.codeEntries(entries)
	c.fail(entries.error())
}

func (s *SourceInfo) codeArgs(c *coder) {
	c.u32(&s.Arguments.HeaderFlags)
	size := c.derived("SizeInBytes", &s.Arguments.EntriesSize, 4)
	count, start := c.derived("Count", &s.Arguments.Count, 4).is(len(s.Args)), c.pos()
	list(c, &s.Args, count, 2, func(a *Arg) {
		c.cstring(&a.Name)
		c.cstring(&a.Value)
	})
	size.is(c.pos() - start)
}
