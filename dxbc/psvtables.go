package dxbc

import (
	"bytes"
	"slices"
	"strings"

	"github.com/gpuobj/gpuobj/container"
)

// NameLayout is the way that a PSV0 part stores its strings.
type NameLayout uint8

// The layouts.
const (
	NamesLLVM NameLayout = iota // sorted by their endings, so that suffixes are shared
	NamesDXC                    // a copy for each use, in order
)

// Names lists the names by value.
func (NameLayout) Names() []string { return []string{"LLVM", "DXC"} }

// TableString is a string at a given place in a string table.
type TableString struct {
	String string
	Offset uint32
}

// psvTables holds the strings and semantic indices that a PSV0 part's records point into.
type psvTables struct {
	strings  []byte
	indices  []uint32
	entry    uint32
	elements []elementRefs // inputs, outputs, then patch constants
	written  int
}

type elementRefs struct{ name, indices uint32 }

// next returns the references of the next element to be written.
func (t *psvTables) next() elementRefs {
	if t.written++; t.written > len(t.elements) {
		return elementRefs{}
	}
	return t.elements[t.written-1]
}

// names lists the strings in the order of their use. The entry point's comes last.
func (p *PSV) names() []string {
	var names []string
	for _, elements := range p.Signatures() {
		for _, e := range *elements {
			names = append(names, e.Name)
		}
	}
	if p.Version >= 3 {
		names = append(names, p.EntryName)
	}
	return names
}

// tables lays out the strings and indices for writing.
func (p *PSV) tables(c *coder) psvTables {
	names := p.names()
	for _, name := range names {
		c.capture(func() { c.cstring(&name) }) // checks it
	}
	t := psvTables{indices: slices.Clone(p.IndexTable)}
	var offsets []uint32
	switch {
	case p.StringTable != nil:
		t.strings, offsets = statedStrings(c, p.StringTable, names)
	case p.NameLayout == NamesDXC:
		t.strings, offsets = separateStrings(names, p.Version >= 3)
	default:
		t.strings, offsets = mergedStrings(names)
	}
	for _, elements := range p.Signatures() {
		c.fits(uint64(len(*elements)), 8)
		for _, e := range *elements {
			if c.fits(uint64(len(e.Indices)), 8); c.err != nil {
				return t
			}
			t.elements = append(t.elements, elementRefs{offsets[len(t.elements)], t.addRows(e.Indices)})
		}
	}
	if p.Version >= 3 {
		t.entry = offsets[len(offsets)-1]
	}
	return t
}

// addRows returns where rows occur in the index table, and adds them if they do not.
func (t *psvTables) addRows(rows []uint32) uint32 {
	for at := 0; at+len(rows) <= len(t.indices); at++ {
		if slices.Equal(t.indices[at:at+len(rows)], rows) {
			return uint32(at)
		}
	}
	t.indices = append(t.indices, rows...)
	return uint32(len(t.indices) - len(rows))
}

// separateStrings gives each name a copy. Empty ones share the first byte, apart from the entry point's.
func separateStrings(names []string, hasEntry bool) ([]byte, []uint32) {
	table, offsets := container.Writer{0}, make([]uint32, len(names))
	for i, name := range names {
		if name != "" || hasEntry && i == len(names)-1 {
			offsets[i] = uint32(len(table))
			table.CString(name)
		}
	}
	table.Align(4, 0)
	return table, offsets
}

// mergedStrings sorts names downwards by their last bytes, which puts each after
// any that ends with it.
func mergedStrings(names []string) ([]byte, []uint32) {
	order, reversed := make([]int, len(names)), make([][]byte, len(names))
	for i, name := range names {
		order[i], reversed[i] = i, []byte(name)
		slices.Reverse(reversed[i])
	}
	slices.SortFunc(order, func(a, b int) int { return bytes.Compare(reversed[b], reversed[a]) })
	table, offsets, previous := container.Writer{0}, make([]uint32, len(names)), ""
	for _, i := range order {
		if !strings.HasSuffix(previous, names[i]) {
			previous = names[i]
			table.CString(previous)
		}
		offsets[i] = uint32(len(table) - 1 - len(names[i]))
	}
	table.Align(4, 0)
	return table, offsets
}

// statedStrings puts strings where they are told to be, and appends the names that they lack.
func statedStrings(c *coder, stated []TableString, names []string) ([]byte, []uint32) {
	table, offsets := container.Writer{0}, make([]uint32, len(names))
	for _, s := range stated {
		end := int(s.Offset) + len(s.String) + 1
		if c.fail(container.FileSize.Check(end)); c.err == nil {
			table.Fill(end-len(table), 0)
			copy(table[s.Offset:], s.String)
		}
	}
	for i, name := range names {
		at := bytes.Index(table, append([]byte(name), 0))
		if at < 0 {
			at = len(table)
			table.CString(name)
		}
		offsets[i] = uint32(at)
	}
	table.Align(4, 0)
	return table, offsets
}

// describe records in p, which was read with these tables, how its producer laid them out.
func (t *psvTables) describe(p *PSV) {
	usual := p.tables(new(coder))
	sameName := func(a, b elementRefs) bool { return a.name == b.name }
	if !bytes.Equal(usual.strings, t.strings) || usual.entry != t.entry ||
		!slices.EqualFunc(usual.elements, t.elements, sameName) {
		p.NameLayout = NamesDXC
	}
	if !slices.Equal(usual.indices, t.indices) {
		p.IndexTable = t.indices
	}
}

func (t *psvTables) code(c *coder) {
	c.bytes(&t.strings, c.implied(len(t.strings), 4))
	c.words(&t.indices, c.implied(len(t.indices), 4))
}

func (t *psvTables) name(c *coder, offset uint32) string {
	if int(offset) > len(t.strings) {
		c.failf("a name at %d is outside the string table of %d bytes", offset, len(t.strings))
		return ""
	}
	name, _, _ := bytes.Cut(t.strings[offset:], []byte{0})
	c.spend(len(name))
	return string(name)
}

func (t *psvTables) rows(c *coder, offset uint32, n int) []uint32 {
	if int(offset)+n > len(t.indices) {
		c.failf("%d semantic indices at %d are outside their table of %d", n, offset, len(t.indices))
		return nil
	}
	return slices.Clone(t.indices[offset : int(offset)+n])
}
