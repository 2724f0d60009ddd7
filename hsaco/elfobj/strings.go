package elfobj

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/gpuobj/gpuobj/container"
	"github.com/gpuobj/gpuobj/container/intern"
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
	w, packing := stringWriter{Writer: make(container.Writer, 1, size)}, cmp.Or(t.Packing, usual)
	if packing != Repeated {
		w.known.Reserve(max(len(t.Seed), len(names)))
	}
	later := map[string][]uint32{} // the copies after a string's next, which only a seed can have
	for _, s := range t.Seed {
		if next, at := w.next(s), w.add(s); next.unused {
			later[s] = append(later[s], at)
		} else {
			*next = stringCopy{at, true}
		}
	}
	if packing == TailMerged {
		w.mergeTails(slices.Concat(t.Seed, names))
	}
	offsets = make([]uint32, len(names))
	for i, s := range names {
		if s == "" {
			continue
		}
		next := &stringCopy{}
		if packing != Repeated || len(t.Seed) > 0 {
			next = w.next(s)
		}
		if !next.unused {
			*next = stringCopy{w.add(s), true}
		}
		if offsets[i] = next.at; packing == Repeated {
			if next.unused = len(later[s]) > 0; next.unused {
				next.at, later[s] = later[s][0], later[s][1:]
			}
		}
	}
	return w.Writer, offsets
}

// stringWriter is a string table that can be searched.
type stringWriter struct {
	container.Writer
	known intern.Table[stringCopy]
}

// stringCopy is where a table has a string. Only the Repeated packing uses one up.
type stringCopy struct {
	at     uint32
	unused bool
}

// next returns the copy that the next use of s gets. If there is none, the caller fills it in.
func (w *stringWriter) next(s string) *stringCopy {
	return w.known.Find(intern.Hash(0).WithText(s), func(c stringCopy) bool {
		rest := w.Writer[c.at:]
		return len(rest) > len(s) && rest[len(s)] == 0 && string(rest[:len(s)]) == s
	})
}

func (w *stringWriter) add(s string) uint32 {
	at := len(w.Writer)
	w.CString(s)
	return uint32(at)
}

// mergeTails gives each string a copy, which is the end of another's if it can be. It sorts them.
func (w *stringWriter) mergeTails(all []string) {
	// In this order a string comes straight after one that ends with it, if there is one.
	slices.SortFunc(all, compareEnds)
	var end uint32 // of the one before
	for i, s := range all {
		if s == "" {
			return
		}
		next := w.next(s)
		switch {
		case next.unused:
		case i > 0 && strings.HasSuffix(all[i-1], s):
			*next = stringCopy{end - uint32(len(s)), true}
		default:
			*next = stringCopy{w.add(s), true}
		}
		end = next.at + uint32(len(s))
	}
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
