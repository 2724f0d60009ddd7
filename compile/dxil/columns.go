package dxil

import "github.com/gpuobj/gpuobj/compile/ir"

// The IR moves a matrix by rows, but a column-major one in a buffer is read and written by columns.

// isScattered reports whether a is a row of a column-major matrix, whose lanes lie apart.
func (a *address) isScattered() bool {
	return a.layout.Elem != nil && a.layout.Stride != a.layout.Elem.Size
}

// column is a column of a matrix in a buffer that has been read since the last write.
type column struct {
	root    *ir.Value
	offset  offset
	scalars []*ir.Value
}

// loadFromColumn reads lane i of a scattered row. It reads the whole column, which the
// other rows will then find.
func (l *lowering) loadFromColumn(a address, i int, scalar *ir.Type) *ir.Value {
	at, size := a.position().add(i*a.layout.Stride), a.layout.Elem.Size
	if a.row < 0 {
		return l.loadRaw(at, scalar, 1).scalars[0]
	}
	at = at.add(-a.row * size)
	for _, c := range l.columns {
		if c.root == a.root && c.offset.equals(at.offset) && c.scalars[0].Block == l.Block {
			return c.scalars[a.row]
		}
	}
	scalars := l.loadRaw(at, scalar, a.layout.Stride/size).scalars
	l.columns = append(l.columns[max(len(l.columns)-3, 0):], column{a.root, at.offset, scalars})
	return scalars[a.row]
}

// heldRows is the rows of one matrix that have been stored, but not yet written.
type heldRows struct {
	first address // of row 0
	rows  [4][]*ir.Value
}

// storeRow holds a scattered row back, so that it shares its writes with the rows that follow.
func (l *lowering) storeRow(a address, scalars []*ir.Value) {
	row := max(a.row, 0)
	a.offset = a.offset.add(-row * a.layout.Elem.Size)
	if h := l.held; h == nil || h.first.root != a.root || h.first.layout != a.layout || !h.first.offset.equals(a.offset) {
		l.storeColumns()
		l.held = &heldRows{first: a}
	}
	l.held.rows[row] = scalars
}

// storeColumns writes what is held back. It comes before anything else that could touch memory.
func (l *lowering) storeColumns() {
	h := l.held
	if h == nil {
		return
	}
	l.held = nil
	for i := range h.first.layout.Type.Lanes() {
		var run []*ir.Value
		for row, scalars := range append(h.rows[:], nil) {
			if scalars != nil {
				run = append(run, scalars[i])
			} else if run != nil {
				l.storeRaw(h.first.position().add(i*h.first.layout.Stride+(row-len(run))*h.first.layout.Elem.Size), run)
				run = nil
			}
		}
	}
}
