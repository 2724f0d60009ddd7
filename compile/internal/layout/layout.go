// Package layout places the parts of a type in memory, by each of Direct3D's rules.
package layout

import (
	"cmp"
	"iter"
	"math/bits"
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/container"
)

// Row is the size in bytes of a register of a constant buffer or signature.
const Row = 16

const word = 4

// Rule is a way to lay types out.
type Rule uint8

// The rules.
const (
	// Packed aligns everything to its scalars, as in structured buffers and payloads.
	Packed Rule = iota

	// LLVM is Packed, but aligns vectors as the DataLayout of the Cache says.
	LLVM

	// Constants starts arrays, their elements, structs and matrices on a row, and lets no
	// vector straddle two.
	Constants

	// Block is Constants for the members of a cbuffer, where minimum and full precision
	// do not share a row.
	Block

	// Registers is Constants with four bytes to every scalar, as in signatures.
	Registers
)

// Layout is a type with a place for each of its parts. Sizes are in bytes.
type Layout struct {
	Type        *ir.Type
	Size, Align int

	// Elem is the lane of a vector, the element of an array or the row of a matrix, and
	// Stride the distance between two. The rows of a column-major matrix interleave.
	Elem   *Layout
	Stride int

	Fields []Field

	byOffset  []int // the numbers of the fields that take room
	slack     int   // what a constant buffer leaves free after it
	startsRow bool
}

// Field is a member of a struct.
type Field struct {
	Offset int
	*Layout
}

func (f Field) end() int { return f.Offset + f.Size + f.slack }

// Part returns the offset and layout of part i of a composite.
func (l *Layout) Part(i int) (int, *Layout) {
	if l.Elem == nil {
		return l.Fields[i].Offset, l.Fields[i].Layout
	}
	return i * l.Stride, l.Elem
}

// FieldAt returns the first field of a struct that ends after an offset, or -1 if none does.
func (l *Layout) FieldAt(offset int) int {
	i := sort.Search(len(l.byOffset), func(i int) bool {
		field := l.Fields[l.byOffset[i]]
		return offset < field.Offset+field.Size
	})
	if i == len(l.byOffset) {
		return -1
	}
	return l.byOffset[i]
}

// ByOffset returns the numbers of a struct's fields, but for empty ones, in the order of memory.
func (l *Layout) ByOffset() []int { return l.byOffset }

// Item returns the scalar or struct that a nest of arrays, matrices and vectors repeats.
func (l *Layout) Item() *Layout {
	for l.Elem != nil {
		l = l.Elem
	}
	return l
}

// Scalars visits the offset and value of each scalar of a constant.
func (l *Layout) Scalars(m *ir.Module, constant *ir.Value) iter.Seq2[int, *ir.Value] {
	return func(yield func(int, *ir.Value) bool) { l.scalars(m, constant, 0, yield) }
}

func (l *Layout) scalars(m *ir.Module, constant *ir.Value, at int, yield func(int, *ir.Value) bool) bool {
	if !l.Type.IsComposite() || m.ConstPart(constant, 0) == nil {
		return yield(at, constant)
	}
	for i := range l.Type.NumParts() {
		if offset, part := l.Part(i); !part.scalars(m, m.ConstPart(constant, i), at+offset, yield) {
			return false
		}
	}
	return true
}

// Cache computes each layout once. The zero Cache is ready for use.
type Cache struct {
	DataLayout string // of a module of LLVM IR
	known      map[key]*Layout
}

type key struct {
	t        *ir.Type
	rule     Rule
	rowMajor bool
}

// Of lays t out. rowMajor applies if it is a matrix or an array of them.
func (c *Cache) Of(rule Rule, t *ir.Type, rowMajor bool) *Layout {
	k := key{t, rule, rowMajor}
	if l := c.known[k]; l != nil {
		return l
	}
	l := &Layout{Type: t, Align: 1}
	switch t.Kind {
	case ir.Int, ir.Float, ir.BFloat, ir.Pointer:
		l.Size = scalarSize(rule, t)
		l.Align = l.Size
	case ir.Target:
		if l.Size, l.Align = word, word; t.Name == "dx.Padding" && len(t.Ints()) > 0 {
			l.Size, l.Align = int(t.Ints()[0]), 1
		}
	case ir.Vector:
		c.vector(l, rule)
	case ir.Matrix:
		c.matrix(l, rule, rowMajor)
	case ir.Array:
		l.Elem = c.Of(rule, t.Elem, rowMajor)
		l.Align, l.slack, l.startsRow = l.Elem.Align, l.Elem.slack, true
		l.Stride, l.Size = repeat(rule, l.Elem.Size, t.Len)
	case ir.Struct:
		c.structure(l, rule)
	}
	if c.known == nil {
		c.known = map[key]*Layout{}
	}
	c.known[k] = l
	return l
}

func scalarSize(rule Rule, t *ir.Type) int {
	if rule == Registers || t.IsBool() || t.MinPrecision || t.Kind == ir.Pointer {
		return word
	}
	return powerOfTwo((t.Bits + 7) / 8)
}

// repeat returns the stride and size of n items. The last row of a buffer is not filled up.
func repeat(rule Rule, size, n int) (stride, total int) {
	if stride = size; rule >= Constants {
		stride = container.AlignUp(size, Row)
	}
	return stride, max(n-1, 0)*stride + min(n, 1)*size
}

func (c *Cache) vector(l *Layout, rule Rule) {
	l.Elem = c.Of(rule, l.Type.Elem, false)
	l.Stride, l.Size, l.Align = l.Elem.Size, l.Elem.Size*l.Type.Len, l.Elem.Align
	if rule == LLVM {
		l.Align = c.vectorAlign(l)
		l.Size = container.AlignUp(l.Size, l.Align)
	}
}

// vectorAlign follows the data layout, which for DirectX has been another in each of LLVM 21, 22 and 23.
func (c *Cache) vectorAlign(l *Layout) int {
	align, sized := powerOfTwo(l.Size), "v"+strconv.Itoa(8*l.Size)
	for spec := range strings.SplitSeq(c.DataLayout, "-") {
		if parts := strings.Split(spec, ":"); parts[0] == sized && len(parts) > 1 {
			bits, _ := strconv.Atoi(parts[1])
			return powerOfTwo(bits / 8)
		} else if spec == "ve" {
			align = l.Elem.Align
		}
	}
	return align
}

func (c *Cache) matrix(l *Layout, rule Rule, rowMajor bool) {
	row, scalar := *c.Of(rule, l.Type.Elem, false), c.Of(rule, l.Type.Scalar(), false)
	rows, columns := l.Type.Len, l.Type.Elem.Lanes()
	count, length := columns, rows // of the vectors that it is stored as
	if rowMajor {
		count, length = rows, columns
	}
	l.Elem, l.Align, l.startsRow = &row, scalar.Align, count > 1
	l.Stride, l.Size = repeat(rule, length*scalar.Size, count)
	if !rowMajor { // that is the distance between a row's lanes, and the rows interleave
		row.Stride, l.Stride = l.Stride, scalar.Size
	}
	if rule >= Constants { // DXC takes the scalars of the last vector for words at the least
		l.slack = length * max(word-scalar.Size, 0)
	}
}

func (c *Cache) structure(l *Layout, rule Rule) {
	t, inner := l.Type, rule
	if rule == Block {
		inner = Constants
	}
	l.Fields, l.startsRow = make([]Field, len(t.Fields)), true
	for i, field := range t.Fields {
		l.Fields[i].Layout = c.Of(inner, field, t.Member(i).RowMajor)
		if placed := t.Member(i).PackOffset; placed.Set && rule >= Constants {
			l.Fields[i].Offset = int(placed.N)
			l.Size = max(l.Size, l.Fields[i].end())
		}
	}
	reduced := false // whether the last scalar, vector or matrix had minimum precision, with no struct since
	for i := range l.Fields {
		field, member := &l.Fields[i], t.Member(i)
		switch {
		case rule < Constants && t.Packed:
			field.Offset = l.Size
		case rule < Constants:
			field.Offset, l.Align = container.AlignUp(l.Size, field.Align), max(l.Align, field.Align)
		case member.PackOffset.Set:
			continue
		case field.Size == 0 && (rule != Constants || member.IsBase):
			field.Offset = l.Size
		case rule == Block:
			was := reduced
			if scalar := field.Type.Scalar(); field.Type.Kind != ir.Array {
				reduced = scalar.MinPrecision || member.Reduced && scalar.IsBool()
			}
			field.Offset = inRows(l.Size, field.Align, field.Size+field.slack, field.startsRow || reduced != was)
		case member.Reduced:
			field.Offset = inRows(l.Size, word, field.Size, field.startsRow)
		default:
			field.Offset = inRows(l.Size, field.Align, field.Size, field.startsRow)
		}
		l.Size = field.end()
	}
	l.Size = container.AlignUp(l.Size, l.Align)
	l.byOffset = make([]int, 0, len(l.Fields))
	for i, field := range l.Fields {
		if field.Size > 0 {
			l.byOffset = append(l.byOffset, i)
		}
	}
	slices.SortStableFunc(l.byOffset, func(a, b int) int { // of fields that start together, the longest is last
		return cmp.Or(l.Fields[a].Offset-l.Fields[b].Offset, l.Fields[a].Size-l.Fields[b].Size)
	})
}

// inRows returns the first offset from end at which a member does not straddle two rows.
func inRows(end, align, size int, startsRow bool) int {
	if offset := container.AlignUp(end, align); !startsRow && offset%Row+size <= Row {
		return offset
	}
	return container.AlignUp(end, Row)
}

func powerOfTwo(n int) int { return 1 << bits.Len(uint(max(n, 1)-1)) }
