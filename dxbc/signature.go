package dxbc

import (
	"cmp"
	"slices"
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

// nameTable is a signature's strings in file order, with their offsets from the first.
type nameTable struct {
	keys    []nameKey
	offsets map[nameKey]uint32
	size    uint32
}

func (s *Signature) table() nameTable {
	t := nameTable{offsets: map[nameKey]uint32{}}
	add := func(key nameKey) {
		if _, ok := t.offsets[key]; !ok {
			t.keys, t.offsets[key] = append(t.keys, key), t.size
			t.size += uint32(len(key.name)) + 1
		}
	}
	copies := map[string]uint32{}
	for _, name := range s.Names {
		add(nameKey{name, copies[name]})
		copies[name]++
	}
	for i := range s.Parameters {
		add(s.Parameters[i].key())
	}
	return t
}

func (t nameTable) compare(a, b Parameter) int {
	return cmp.Or(cmp.Compare(a.Stream, b.Stream), cmp.Compare(a.Register, b.Register),
		cmp.Compare(t.offsets[a.key()], t.offsets[b.key()]))
}

// Sorted reports whether Sort would change nothing.
func (s *Signature) Sorted() bool { return slices.IsSortedFunc(s.Parameters, s.table().compare) }

// Sort orders the rows as DXC and LLVM do: by stream, register and place in the
// string table, which keeps its order. So list the rows by element, then sort.
func (s *Signature) Sort() {
	t := s.table()
	slices.SortStableFunc(s.Parameters, t.compare)
	s.setNames(t.keys)
}

// setNames makes Names give the table keys.
func (s *Signature) setNames(keys []nameKey) {
	if s.Names = nil; slices.Equal(s.table().keys, keys) {
		return
	}
	for _, key := range keys {
		s.Names = append(s.Names, key.name)
	}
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
	var refs []int
	c.visit(start, func() {
		list(c, &s.Parameters, count, rowSize, func(p *Parameter) {
			refs = append(refs, p.code(c, namesAt+int(names.offsets[p.key()])))
		})
	})
	if c.reading() {
		s.readNames(c, namesAt, refs)
	}
	for _, key := range names.keys {
		c.cstring(&key.name)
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
	var keys []nameKey
	copies, copyAt := map[string]uint32{}, map[int]uint32{}
	for c.in.Seek(start); c.pos() < end && c.error() == nil; {
		at, name := c.pos(), c.in.CString()
		keys, copyAt[at] = append(keys, nameKey{name, copies[name]}), copies[name]
		copies[name]++
	}
	for i, ref := range refs {
		s.Parameters[i].NameCopy = copyAt[ref]
	}
	s.setNames(keys)
}
