package spirv

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/gpuobj/gpuobj/compile/internal/layout"
	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/container"
)

// rule says how data lies in one kind of memory.
type rule uint8

const (
	// laidOut is part of every rule that gives offsets and strides.
	laidOut rule = 1 << iota
	// wideBools stores a boolean as a 32-bit integer.
	wideBools
	// rowAligned starts arrays, structs and the vectors of matrices on 16-byte rows.
	rowAligned
	// packedVectors lets a vector start wherever its components could, short of straddling a row.
	packedVectors
	// scalarAligned aligns a vector as its components.
	scalarAligned
	// openEnded lets the next member use the rest of an aggregate's last row.
	openEnded

	std430 = laidOut | wideBools
	std140 = std430 | rowAligned
)

// rules returns the rules for constant buffers, texture buffers, and all other buffers.
func (l Layout) rules() (constants, textures, storage rule) {
	switch l {
	case GLLayout:
		return std140, std430, std430
	case DXLayout:
		const cbuffer = std140 | packedVectors | scalarAligned | openEnded
		return cbuffer, cbuffer, std430 | scalarAligned
	case ScalarLayout:
		return std430 | scalarAligned, std430 | scalarAligned, std430 | scalarAligned
	}
	return std140 | packedVectors, std430 | packedVectors, std430 | packedVectors
}

func (r rule) has(part rule) bool { return r&part != 0 }

// form is all that decides which SPIR-V type stands for an IR type. The zero form
// is that of values and of private memory.
type form struct {
	rule     rule
	rowMajor bool // of the matrices in the nearest enclosing member
	spread   bool // this vector has a row for each component, and so is an array
}

// part returns the form of part i of a t.
func (f form) part(t *ir.Type, i int) form {
	switch {
	case !f.rule.has(laidOut):
		return f
	case t.Kind == ir.Struct:
		return form{rule: f.rule, rowMajor: t.Member(i).RowMajor}
	case t.Kind == ir.Matrix:
		return form{rule: f.rule, spread: t.Len == 1 && f.spreads(t)}
	}
	return form{rule: f.rule, rowMajor: f.rowMajor}
}

// storedVectors returns how many vectors a matrix is stored as, and their length.
func (f form) storedVectors(t *ir.Type) (count, length int) {
	if f.rowMajor {
		return t.Len, t.Elem.Lanes()
	}
	return t.Elem.Lanes(), t.Len
}

// transposes reports whether t is stored as an array of its columns. SPIR-V
// itself transposes only matrices of floats.
func (f form) transposes(t *ir.Type) bool {
	return t.Kind == ir.Matrix && !isMatrix(t) && !isThin(t) && f.rule.has(laidOut) && !f.rowMajor
}

// reshapes reports whether any part of t is stored with another structure than its value has.
func (f form) reshapes(t *ir.Type) bool {
	switch t.Kind {
	case ir.Array:
		return f.reshapes(t.Elem)
	case ir.Struct:
		for i, field := range t.Fields {
			if f.part(t, i).reshapes(field) {
				return true
			}
		}
	}
	return f.spread || f.transposes(t) || isThin(t) && f.spreads(t)
}

// spreads reports whether a matrix of one row or column takes a row for each component.
func (f form) spreads(t *ir.Type) bool {
	count, length := f.storedVectors(t)
	return f.rule.has(openEnded) && length == 1 && count > 1
}

// isThin reports whether t is a matrix of one row or one column, which is a vector in SPIR-V.
func isThin(t *ir.Type) bool { return t.Kind == ir.Matrix && (t.Len == 1 || t.Elem.Kind != ir.Vector) }

// isMatrix reports whether t is a matrix in SPIR-V too.
func isMatrix(t *ir.Type) bool {
	return t.Kind == ir.Matrix && !isThin(t) && t.Scalar().Kind == ir.Float
}

// extent is the room that a type takes, in bytes.
type extent struct {
	align, size uint64
	stride      uint32 // of an array or a matrix
	lane        uint64 // the size of a component, if the type counts as a vector
}

type structLayout struct {
	extent
	offsets []uint32
}

func (c *compiler) extent(t *ir.Type, f form) extent {
	switch t.Kind {
	case ir.Vector:
		return vectorExtent(t.Elem, t.Len, f.rule)
	case ir.Matrix:
		count, length := f.storedVectors(t)
		if isThin(t) && !f.spreads(t) {
			return vectorExtent(t.Scalar(), count*length, f.rule)
		}
		return c.repeat(vectorExtent(t.Scalar(), length, f.rule), count, f.rule)
	case ir.Array:
		return c.repeat(c.extent(t.Elem, f), t.Len, f.rule)
	case ir.Struct:
		return c.structLayout(t, f.rule).extent
	}
	return vectorExtent(t, 1, f.rule)
}

func vectorExtent(scalar *ir.Type, lanes int, r rule) extent {
	lane := uint64(max(scalar.Bits/8, 1))
	if scalar.IsBool() {
		lane = 4
	}
	e := extent{align: lane, size: lane * uint64(lanes), lane: lane}
	if !r.has(scalarAligned) && lanes > 1 {
		e.align *= uint64(container.AlignUp(lanes, 2))
	}
	return e
}

// repeat returns the extent of n elements.
func (c *compiler) repeat(element extent, n int, r rule) extent {
	align := element.align
	if r.has(rowAligned) {
		align = container.AlignUp(align, layout.Row)
	}
	stride := container.AlignUp(max(element.size, 1), align)
	size := stride * uint64(n)
	if r.has(openEnded) && n > 0 && element.size > 0 {
		size -= stride - element.size
	}
	return extent{align: align, size: uint64(c.offset(size)), stride: c.offset(stride)}
}

func (c *compiler) offset(n uint64) uint32 {
	if n > math.MaxUint32 {
		c.failf(0, "a buffer's contents take more than 4 GiB")
	}
	return uint32(n)
}

func (c *compiler) structLayout(t *ir.Type, r rule) *structLayout {
	key := typeKey{t, form{rule: r}}
	if l := c.layouts[key]; l != nil {
		return l
	}
	l := &structLayout{extent: extent{align: 1}, offsets: make([]uint32, len(t.Fields))}
	for _, i := range placementOrder(t) {
		field := c.extent(t.Fields[i], key.form.part(t, i))
		offset := r.place(field, l.size)
		if stated := cmp.Or(t.Member(i).VkOffset, t.Member(i).PackOffset); stated.Set {
			offset = uint64(stated.N)
			c.checkAlignment(t.Member(i), offset, field, r)
		}
		l.offsets[i], l.size, l.align = c.offset(offset), offset+field.size, max(l.align, field.align)
	}
	if r.has(rowAligned) {
		l.align = container.AlignUp(l.align, layout.Row)
	}
	if !r.has(openEnded) {
		l.size = container.AlignUp(l.size, l.align)
	}
	c.layouts[key] = l
	c.checkOverlap(t, key.form, l.offsets)
	return l
}

// place returns the first offset from end at which a member may start.
func (r rule) place(e extent, end uint64) uint64 {
	if e.lane == 0 || !r.has(packedVectors) {
		return container.AlignUp(end, e.align)
	}
	if e.lane <= 4 {
		e.align = e.lane
	}
	offset := container.AlignUp(end, e.align)
	if offset%layout.Row+e.size > layout.Row {
		return container.AlignUp(offset, layout.Row)
	}
	return offset
}

// placementOrder lists a struct's members. Loose constants that name a register go first.
func placementOrder(t *ir.Type) []int {
	order := make([]int, len(t.Fields))
	for i := range order {
		order[i] = i
	}
	if strings.HasSuffix(t.Name, ir.LooseGlobals) {
		register := func(i int) uint32 { return cmp.Or(t.Member(i).PackOffset, ir.Some(math.MaxUint32)).N }
		slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(register(i), register(j)) })
	}
	return order
}

// byOffset lists a struct's members in the order of memory.
func byOffset(t *ir.Type, offsets []uint32) []int {
	order := placementOrder(t)
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(offsets[i], offsets[j]) })
	return order
}

// checkOverlap refuses stated offsets that make two members share bytes.
func (c *compiler) checkOverlap(t *ir.Type, f form, offsets []uint32) {
	order := byOffset(t, offsets)
	for n := 1; n < len(order); n++ {
		i, j := order[n-1], order[n]
		if uint64(offsets[i])+c.extent(t.Fields[i], f.part(t, i)).size > uint64(offsets[j]) {
			c.failf(t.Member(j).Pos, "%s, at offset %d, overlaps %s", t.Member(j).Name, offsets[j], t.Member(i).Name)
		}
	}
}
