package dxbc

import (
	"cmp"
	"slices"

	"github.com/gpuobj/gpuobj/container/grow"
	"github.com/gpuobj/gpuobj/container/intern"
)

// Signature lists a stage's inputs (ISGN, ISG1), outputs (OSGN, OSG5, OSG1) or
// patch constants and primitive attributes (PCSG, PSG1), one row for each register.
type Signature struct {
	Parameters []Parameter
	// Names is the start of the string table, where that is not in the order of
	// the rows. Names that it lacks follow as the rows use them.
	Names []string
}

// Parameter is a row of a signature.
type Parameter struct {
	Stream        uint32 // see HasStream
	Name          string
	Index         uint32
	SystemValue   SystemValue
	Type          ComponentType
	Register      uint32
	Mask          uint8
	ExclusiveMask uint8        // the components that an input always reads, or an output never writes
	MinPrecision  MinPrecision // see HasMinPrecision
	Reserved      uint16       // early compilers leave it uninitialised

	// NameCopy picks among equal strings in the table. Before validator 1.7, DXC
	// gives each element a copy of its own.
	NameCopy uint32
}

// HasMinPrecision reports whether rows of the named signature part have that field.
func HasMinPrecision(part string) bool { return part == "ISG1" || part == "OSG1" || part == "PSG1" }

// HasStream reports whether rows of the named signature part have that field.
func HasStream(part string) bool { return part == "OSG5" || HasMinPrecision(part) }

// nameKey is one string of the table.
type nameKey struct {
	name string
	copy uint32
}

func (p *Parameter) key() nameKey { return nameKey{p.Name, p.NameCopy} }

// nameTable is a signature's strings in file order.
type nameTable struct {
	entries []nameEntry
	rows    []int // the entry that each row names
}

type nameEntry struct {
	nameKey
	offset int // from the first
}

// add puts a string at the end, and returns its place.
func (t *nameTable) add(key nameKey) int {
	entry := nameEntry{nameKey: key}
	if n := len(t.entries); n > 0 {
		entry.offset = t.entries[n-1].offset + len(t.entries[n-1].name) + 1
	}
	t.entries = append(t.entries, entry)
	return len(t.entries) - 1
}

// adder returns a function that adds a string as the next copy of its text.
func (t *nameTable) adder(expected int) func(name string) {
	var latest intern.Table[int32] // places from 1
	latest.Reserve(expected)
	return func(name string) {
		key, place := nameKey{name: name}, latest.Find(intern.Hash(0).WithText(name), func(i int32) bool { return t.entries[i-1].name == name })
		if *place != 0 {
			key.copy = t.entries[*place-1].copy + 1
		}
		*place = int32(t.add(key) + 1)
	}
}

func (s *Signature) table() nameTable {
	most := max(len(s.Names), len(s.Parameters))
	t := nameTable{make([]nameEntry, 0, most), make([]int, len(s.Parameters))}
	var known intern.Table[int32] // places from 1
	known.Reserve(most)
	find := func(key nameKey) *int32 {
		return known.Find(intern.Hash(key.copy).WithText(key.name), func(i int32) bool { return t.entries[i-1].nameKey == key })
	}
	add := t.adder(len(s.Names))
	for i, name := range s.Names {
		add(name)
		*find(t.entries[i].nameKey) = int32(i + 1)
	}
	for i := range s.Parameters {
		key := s.Parameters[i].key()
		place := find(key)
		if *place == 0 {
			*place = int32(t.add(key) + 1)
		}
		t.rows[i] = int(*place - 1)
	}
	return t
}

// order returns the positions of the rows as Sort would list them.
func (s *Signature) order(t nameTable) []int {
	order := make([]int, len(s.Parameters))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(i, j int) int {
		a, b := &s.Parameters[i], &s.Parameters[j]
		return cmp.Or(cmp.Compare(a.Stream, b.Stream), cmp.Compare(a.Register, b.Register), t.rows[i]-t.rows[j], i-j)
	})
	return order
}

// Sorted reports whether Sort would change nothing.
func (s *Signature) Sorted() bool { return slices.IsSorted(s.order(s.table())) }

// Sort orders the rows as DXC and LLVM do: by stream, register and place in the
// string table, which keeps its order. So list the rows by element, then sort.
func (s *Signature) Sort() {
	t := s.table()
	if order := s.order(t); !slices.IsSorted(order) {
		parameters, rows := slices.Clone(s.Parameters), slices.Clone(t.rows)
		for to, from := range order {
			s.Parameters[to], t.rows[to] = parameters[from], rows[from]
		}
	}
	s.setNames(t)
}

// setNames makes Names give the table.
func (s *Signature) setNames(t nameTable) {
	if s.Names = nil; t.followsRows() {
		return
	}
	for _, entry := range t.entries {
		s.Names = append(s.Names, entry.name)
	}
}

// followsRows reports whether the table has just the rows' strings, in the order of their first use.
func (t nameTable) followsRows() bool {
	used := 0
	for _, place := range t.rows {
		if place > used {
			return false
		}
		used = max(used, place+1)
	}
	return used == len(t.entries)
}

func (s *Signature) code(c *coder) {
	rowSize := 24
	if HasStream(c.part) {
		rowSize += 4
	}
	if HasMinPrecision(c.part) {
		rowSize += 4
	}
	count := c.implied(len(s.Parameters), 4)
	start := c.implied(8, 4)
	namesAt := start + count*rowSize

	var names nameTable
	if !c.reading() {
		names = s.table()
	}
	var refs []int // that have been read
	unwritten := names.rows
	c.visit(start, func() {
		list(c, &s.Parameters, count, rowSize, func(p *Parameter) {
			if c.reading() {
				refs = grow.Append(refs, p.code(c, 0))
			} else {
				p.code(c, namesAt+names.entries[unwritten[0]].offset)
				unwritten = unwritten[1:]
			}
		})
	})
	if c.reading() {
		s.readNames(c, namesAt, refs)
	}
	for i := range names.entries {
		c.cstring(&names.entries[i].name)
	}
}

// code returns the offset of the row's name, which is nameAt when writing.
func (p *Parameter) code(c *coder, nameAt int) int {
	if HasStream(c.part) {
		c.u32(&p.Stream)
	} else if p.Stream != 0 {
		c.failf("%s has a stream, which this part cannot hold", p.Name)
	}
	nameAt = c.implied(nameAt, 4)
	c.u32(&p.Index)
	word(c, &p.SystemValue)
	word(c, &p.Type)
	c.u32(&p.Register)
	c.u8(&p.Mask, &p.ExclusiveMask)
	c.u16(&p.Reserved)
	if HasMinPrecision(c.part) {
		word(c, &p.MinPrecision)
	} else if p.MinPrecision != PrecisionDefault {
		c.failf("%s has a minimum precision, which this part cannot hold", p.Name)
	}
	return nameAt
}

// readNames reads the string table at start, and names the rows from their refs.
func (s *Signature) readNames(c *coder, start int, refs []int) {
	end := start
	for i, ref := range refs {
		c.visit(ref, func() {
			c.cstring(&s.Parameters[i].Name)
			end = max(end, c.pos())
		})
	}
	t := nameTable{make([]nameEntry, 0, len(refs)), make([]int, len(refs))}
	add := t.adder(len(refs))
	for c.in.Seek(start); c.pos() < end && c.error() == nil; {
		add(c.in.CString())
	}
	for i, ref := range refs {
		place, found := slices.BinarySearchFunc(t.entries, ref-start, func(e nameEntry, offset int) int { return e.offset - offset })
		if t.rows[i] = len(t.entries); found { // or else the name is the tail of another
			t.rows[i], s.Parameters[i].NameCopy = place, t.entries[place].copy
		}
	}
	s.setNames(t)
}
