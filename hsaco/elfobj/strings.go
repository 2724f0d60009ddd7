package elfobj

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/gpuobj/gpuobj/container"
)

// Packing is the way a writer arranges a string table.
type Packing uint8

// The packings.
const (
	DefaultPacking Packing = iota // whichever the caller's usual writer has
	TailMerged                    // sorted by their ends, so that a string can be the tail of another
	InOrder                       // in order of first use
	Repeated                      // in order, once for each use
)

// Strings says how to arrange a string table, whatever names it comes to hold.
type Strings struct {
	Packing Packing
	// Seed lists strings that the table starts with, used or not. It describes a table that no packing explains.
	Seed []string
}

// Build returns a table that holds names, and where each name is in it.
func (t Strings) Build(names []string, usual Packing) (data []byte, offsets []uint32) {
	size := 1
	for _, s := range names {
		size += len(s) + 1
	}
	w, packing := make(container.Writer, 1, size), cmp.Or(t.Packing, usual)
	// first has each string's next unused copy, and later the others, which only a seed can have.
	kept := len(t.Seed)
	if packing != Repeated {
		kept = max(kept, len(names))
	}
	first, later := make(map[string]uint32, kept), map[string][]uint32{}
	add := func(s string) {
		if first[s] == 0 {
			first[s] = uint32(len(w))
		} else {
			later[s] = append(later[s], uint32(len(w)))
		}
		w.CString(s)
	}
	for _, s := range t.Seed {
		add(s)
	}
	if packing == TailMerged {
		// In this order a string comes straight after one that ends with it, if there is one.
		sorted := slices.Concat(t.Seed, names)
		slices.SortFunc(sorted, compareEnds)
		for i, s := range sorted {
			switch {
			case s == "" || first[s] != 0:
			case i > 0 && strings.HasSuffix(sorted[i-1], s):
				first[s] = first[sorted[i-1]] + uint32(len(sorted[i-1])-len(s))
			default:
				add(s)
			}
		}
	}
	offsets = make([]uint32, len(names))
	for i, s := range names {
		switch offsets[i] = first[s]; {
		case s == "":
			offsets[i] = 0
		case offsets[i] == 0:
			if offsets[i] = uint32(len(w)); packing != Repeated {
				first[s] = offsets[i]
			}
			w.CString(s)
		case packing == Repeated:
			if first[s] = 0; len(later[s]) > 0 {
				first[s], later[s] = later[s][0], later[s][1:]
			}
		}
	}
	return w, offsets
}

// Use is a name in a string table, and the field that points at it.
type Use struct {
	Name string
	At   *uint32
}

// Uses lists the uses of one table.
type Uses []Use

// Split returns the names, and the offsets that their fields hold now.
func (uses Uses) Split() (names []string, offsets []uint32) {
	names, offsets = make([]string, len(uses)), make([]uint32, len(uses))
	for i, u := range uses {
		names[i], offsets[i] = u.Name, *u.At
	}
	return names, offsets
}

// Build returns a table that holds the names, and points their fields into it.
func (uses Uses) Build(t Strings, usual Packing) []byte {
	names, _ := uses.Split()
	data, offsets := t.Build(names, usual)
	for i, u := range uses {
		*u.At = offsets[i]
	}
	return data
}

// compareEnds orders strings by their bytes from last to first, descending.
func compareEnds(a, b string) int {
	for i, j := len(a)-1, len(b)-1; i >= 0 && j >= 0; i, j = i-1, j-1 {
		if a[i] != b[j] {
			return cmp.Compare(b[j], a[i])
		}
	}
	return cmp.Compare(len(b), len(a))
}

// DescribeStrings finds the simplest arrangement that builds a table with names at the given offsets.
func DescribeStrings(data []byte, names []string, offsets []uint32, usual Packing) (t Strings, ok bool) {
	try := func(seed []string) bool {
		return slices.ContainsFunc([]Packing{DefaultPacking, InOrder, Repeated, TailMerged}, func(packing Packing) bool {
			if t = (Strings{packing, seed}); packing == usual {
				return false // the default has been tried
			}
			d, o := t.Build(names, usual)
			return bytes.Equal(d, data) && slices.Equal(o, offsets)
		})
	}
	ok = try(nil) || len(data) > 1 && try(strings.Split(string(data[1:len(data)-1]), "\x00"))
	return t, ok
}

// stringReader reads names out of a string table.
type stringReader struct {
	section *Section
	text    string
	// budget bounds the names' total length: many records that share one long string
	// would otherwise make a dump quadratic in the file's size.
	budget int
	err    error
}

func newStringReader(s *Section, records int) *stringReader {
	return &stringReader{section: s, text: string(s.Data), budget: 64*len(s.Data) + 256*records}
}

func (r *stringReader) at(offset uint32) string {
	if offset == 0 || r.err != nil {
		return ""
	}
	name, _, ended := strings.Cut(r.text[min(int(offset), len(r.text)):], "\x00")
	if r.budget -= len(name); r.budget < 0 {
		r.err = container.Errorf("string table", int(r.section.Offset), "too many names share the same bytes")
	} else if !ended {
		r.err = container.Errorf("string table", int(r.section.Offset), "no string starts at its offset %d", offset)
	}
	return name
}

// Link returns the section that s links to, or an empty one.
func (f *File) Link(s *Section) *Section {
	if int(s.Link) < len(f.Sections) {
		return f.Sections[s.Link]
	}
	return &Section{}
}

// StringsAt reads strings from the table that s links to.
func (f *File) StringsAt(s *Section, offsets []uint32) ([]string, error) {
	r := newStringReader(f.Link(s), len(offsets))
	names := make([]string, len(offsets))
	for i, offset := range offsets {
		names[i] = r.at(offset)
	}
	return names, r.err
}
