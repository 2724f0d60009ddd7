package dxbc

import (
	"cmp"
	"math"
	"slices"
)

// tableID is a section of an RDAT part, numbered in file order.
type tableID int

const (
	stringBuffer tableID = iota
	resourceTable
	functionTable
	indexArrays
	rawBytes
	subobjectTable
	nodeIDTable
	nodeAttributeTable
	portAttributeTable
	portTable
	nodeTable
	elementTable
	vertexTable
	pixelTable
	hullTable
	domainTable
	geometryTable
	computeTable
	meshTable
	amplificationTable
	numTables
	noTable tableID = -1
)

// tableFormats gives each section's type in the file, and the size of its items.
var tableFormats = [numTables]struct {
	kind, previewKind, unit int
	hasHeader               bool // of count and stride
}{
	stringBuffer:       {1, 1, 1, false},
	resourceTable:      {3, 3, 32, true},
	functionTable:      {4, 4, 0, true}, // see functionStrides
	indexArrays:        {2, 2, 4, false},
	rawBytes:           {5, 5, 1, false},
	subobjectTable:     {6, 6, 24, true},
	nodeIDTable:        {7, 16, 8, true},
	nodeAttributeTable: {9, 18, 8, true},
	portAttributeTable: {8, 17, 8, true},
	portTable:          {10, 19, 8, true},
	nodeTable:          {11, 20, 20, true},
	elementTable:       {13, 7, 16, true},
	vertexTable:        {14, 8, 16, true},
	pixelTable:         {15, 9, 8, true},
	hullTable:          {16, 10, 48, true},
	domainTable:        {17, 11, 40, true},
	geometryTable:      {18, 12, 28, true},
	computeTable:       {19, 13, 8, true},
	meshTable:          {20, 14, 48, true},
	amplificationTable: {21, 15, 12, true},
}

// functionStrides holds the size of a function's row, by which the revisions are told apart.
var functionStrides = [...]int{RevisionRaytracing: 44, RevisionNodes: 52, RevisionNodesPreview: 56}

const (
	runtimeDataVersion = 0x10
	nullRef            = math.MaxUint32
)

// entryTable returns the table of EntryDetail rows for a stage.
func entryTable(stage Stage) tableID {
	switch stage {
	case StageVertex:
		return vertexTable
	case StagePixel:
		return pixelTable
	case StageHull:
		return hullTable
	case StageDomain:
		return domainTable
	case StageGeometry:
		return geometryTable
	case StageCompute:
		return computeTable
	case StageMesh:
		return meshTable
	case StageAmplification:
		return amplificationTable
	}
	return noTable
}

// runtimeTables codes references between the sections of an RDAT part.
type runtimeTables struct {
	*coder
	revision Revision
	heaps    [numTables]heap
	imports  []TableString // the dependencies that were read
}

func newRuntimeTables(c *coder, revision Revision) *runtimeTables {
	t := &runtimeTables{coder: c}
	for id := range t.heaps {
		t.heaps[id].unit = tableFormats[id].unit
	}
	if int(revision) >= len(functionStrides) {
		c.failf("revision %d is unknown", revision)
		revision = RevisionRaytracing
	}
	t.setRevision(revision)
	return t
}

func (t *runtimeTables) setRevision(r Revision) {
	t.revision, t.heaps[functionTable].unit = r, functionStrides[r]
}

func (t *runtimeTables) kind(id tableID) int {
	if t.revision == RevisionNodesPreview {
		return tableFormats[id].previewKind
	}
	return tableFormats[id].kind
}

// directory codes the header, and the sections as plain bytes.
func (t *runtimeTables) directory() {
	if version := t.implied(runtimeDataVersion, 4); version != runtimeDataVersion {
		t.failf("version %#x is not supported", version)
	}
	var present []tableID
	for id := range numTables {
		if len(t.heaps[id].data) > 0 {
			present = append(present, id)
		}
	}
	var offsets []slot
	list(t.coder, &present, t.implied(len(present), 4), 4, func(*tableID) { offsets = append(offsets, t.offset32()) })
	for i, offset := range offsets {
		offset.leadsTo(func() { t.section(present[i]) })
	}
}

// section codes one section. A reader finds out which it is.
func (t *runtimeTables) section(id tableID) {
	if kind := t.implied(t.kind(id), 4); t.reading() {
		for id = 0; t.kind(id) != kind; {
			if id++; id == numTables {
				t.failf("table type %d is unknown", kind)
				return
			}
		}
	}
	h := &t.heaps[id]
	size, start := t.offset32(), t.pos()
	n := int(size.field.Value)
	if tableFormats[id].hasHeader {
		count, stride := t.implied(len(h.data)/h.unit, 4), t.implied(h.unit, 4)
		if revision := slices.Index(functionStrides[:], stride); id == functionTable && revision >= 0 {
			t.setRevision(Revision(revision))
		}
		if n = count * h.unit; stride != h.unit {
			t.failf("table type %d has rows of %d bytes, not %d", t.kind(id), stride, h.unit)
		}
	}
	h.start = t.pos()
	content := []byte(h.data)
	t.bytes(&content, n)
	h.size = len(content)
	size.closes(start)
}

// rows codes a table that is listed in full.
func rows[T any](t *runtimeTables, id tableID, items *[]T, fields func(*T)) {
	h := &t.heaps[id]
	all := func() {
		list(t.coder, items, h.size/h.unit, h.unit, func(item *T) { t.record(h.unit, func() { fields(item) }) })
	}
	if t.reading() {
		t.visit(h.start, all)
	} else {
		h.data = t.capture(all)
	}
}

// text codes a reference to a string.
func (t *runtimeTables) text(s *string) { t.name(&t.heaps[stringBuffer], s) }

// dependency is text, but notes where a reader found the string.
func (t *runtimeTables) dependency(s *string) {
	var ref uint32
	t.linked(func() { t.u32(&ref) }, func() { t.stringAt(&t.heaps[stringBuffer], &ref, s) })
	if t.reading() {
		t.imports = append(t.imports, TableString{*s, ref})
	}
}

// importOrder returns the dependencies in table order, or nil if that is the order of their first use.
func (t *runtimeTables) importOrder() (names []string) {
	seen := map[TableString]bool{}
	imports := slices.DeleteFunc(t.imports, func(s TableString) bool {
		repeated := seen[s]
		seen[s] = true
		return repeated
	})
	byOffset := func(a, b TableString) int { return cmp.Compare(a.Offset, b.Offset) }
	if slices.IsSortedFunc(imports, byOffset) {
		return nil
	}
	slices.SortFunc(imports, byOffset)
	for _, s := range imports {
		names = append(names, s.String)
	}
	return names
}

// optional codes a reference that may be null. A reader ignores present.
func (t *runtimeTables) optional(present bool, reference func()) {
	if t.reading() {
		t.visit(t.pos(), func() { present = t.in.U32() != nullRef })
	}
	if present {
		reference()
	} else {
		t.implied(nullRef, 4)
	}
}

// row codes a reference to a row of a table, and the row's fields.
func (t *runtimeTables) row(id tableID, fields func()) {
	h := &t.heaps[id]
	var ref uint32
	t.linked(func() { t.u32(&ref) }, func() { t.item(h, &ref, 1, 0, func() { t.record(h.unit, fields) }) })
}

// pointer codes a reference to a row that may be absent.
func pointer[T any](t *runtimeTables, id tableID, p **T, fields func(*T)) {
	t.optional(*p != nil, func() {
		if id == noTable {
			t.failf("a function has details that its stage cannot have")
			return
		}
		if t.reading() {
			*p = new(T)
		}
		t.row(id, func() { fields(*p) })
	})
}

// refsAt codes the index array at ref, each of whose words item codes.
func refsAt[T any](t *runtimeTables, ref *uint32, items *[]T, item func(*T)) {
	if t.reading() && *ref == nullRef {
		return
	}
	t.item(&t.heaps[indexArrays], ref, 1, 0, func() { list(t.coder, items, t.implied(len(*items), 4), 4, item) })
}

// refs codes a reference to an index array, and the array.
func refs[T any](t *runtimeTables, items *[]T, item func(*T)) {
	var ref uint32
	t.linked(func() { t.u32(&ref) }, func() { refsAt(t, &ref, items, item) })
}

// indices codes a reference to an array of plain numbers.
func (t *runtimeTables) indices(items *[]uint32) { refs(t, items, func(v *uint32) { t.u32(v) }) }

// rowOf turns the fields of a row into the coding of a reference to it.
func rowOf[T any](t *runtimeTables, id tableID, fields func(*T)) func(*T) {
	return func(item *T) { t.row(id, func() { fields(item) }) }
}

// blobs codes references to runs of raw bytes.
func (t *runtimeTables) blobs(all ...*[]byte) {
	for _, b := range all {
		var offset uint32
		size := uint32(len(*b))
		t.linked(func() { t.u32(&offset, &size) }, func() {
			if size > 0 {
				t.item(&t.heaps[rawBytes], &offset, 1, 0, func() { t.bytes(b, int(size)) })
			}
		})
	}
}

// embedded codes a reference to raw bytes that hold a root signature.
func (t *runtimeTables) embedded(r *RootSignature) {
	var content []byte
	if !t.reading() {
		content = t.capture(func() { r.code(t.coder) })
	}
	if t.blobs(&content); t.reading() && t.error() == nil {
		inner := newReader("RDAT root signature", content, place{offset: t.offset + t.heaps[rawBytes].start})
		inner.budget = t.budget
		r.code(inner)
		t.budget = inner.budget
		t.fail(inner.error())
	}
}
