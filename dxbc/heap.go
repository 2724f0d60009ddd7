package dxbc

import "github.com/gpuobj/gpuobj/container"

// fxcFiller is the byte that fxc pads with.
const fxcFiller = 0xAB

// heap is an area that records point into. Equal items are written once, in the
// order of their first use.
type heap struct {
	unit int // bytes per step of a reference

	start, size int // within the part, when reading

	data container.Writer
	seen map[heapKey]uint32
}

// heapKey identifies an item. Equal bytes with different marks are not shared.
type heapKey struct {
	bytes string
	mark  uint32
}

// add returns the reference to item.
func (h *heap) add(item []byte, align int, mark uint32) uint32 {
	key := heapKey{string(item), mark}
	ref, ok := h.seen[key]
	if !ok {
		h.data.Align(align, fxcFiller)
		ref = uint32(len(h.data) / h.unit)
		h.data.Bytes(item)
		if h.seen == nil {
			h.seen = map[heapKey]uint32{}
		}
		h.seen[key] = ref
	}
	return ref
}

// item codes what ref points at: a reader follows ref, and a writer sets it.
func (c *coder) item(h *heap, ref *uint32, align int, mark uint32, fields func()) {
	if !c.reading() {
		*ref = h.add(c.capture(fields), align, mark)
		return
	}
	c.visit(h.start+int(*ref)*h.unit, func() {
		if fields(); c.pos() > h.start+h.size {
			c.failf("reference %d leads past the end of its table", *ref)
		}
	})
}

// linked codes a record and what it points at. A reader needs the record first,
// and a writer the targets.
func (c *coder) linked(record, targets func()) {
	first, second := targets, record
	if c.reading() {
		first, second = record, targets
	}
	if first(); c.error() == nil {
		second()
	}
}

// stringAt codes the string that ref points at.
func (c *coder) stringAt(h *heap, ref *uint32, s *string) {
	c.item(h, ref, 1, 0, func() { c.cstring(s) })
}

// name codes a reference to a string, and the string.
func (c *coder) name(h *heap, s *string) {
	var ref uint32
	c.linked(func() { c.u32(&ref) }, func() { c.stringAt(h, &ref, s) })
}

// span is the count and offset of a table.
type span struct{ count, offset uint32 }

func (c *coder) span(s *span) { c.u32(&s.count, &s.offset) }

// selfContained codes a part of fxc's that is its own heap: a header of size
// bytes, then whatever the header leads to.
func (c *coder) selfContained(size int, header func(h *heap)) {
	if c.reading() {
		header(&heap{unit: 1, size: c.in.Len()})
		return
	}
	h := &heap{unit: 1, data: make(container.Writer, size)}
	fields := c.capture(func() { header(h) })
	copy(h.data, fields)
	c.out = h.data
}

// table codes rows of size bytes, which lie before all that they point at.
func table[T any](c *coder, h *heap, s *span, rows *[]T, size int, row func(*T)) {
	fields := func() { list(c, rows, int(s.count), size, row) }
	if c.reading() && s.count > 0 {
		c.visit(int(s.offset), fields)
	} else if len(*rows) > 0 {
		h.data.Align(4, fxcFiller)
		*s = span{uint32(len(*rows)), uint32(len(h.data))}
		h.data.Fill(len(*rows)*size, 0)
		written := c.capture(fields)
		copy(h.data[s.offset:], written)
	}
}
