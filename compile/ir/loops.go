package ir

import (
	"cmp"
	"slices"
)

// Loop is a natural loop.
type Loop struct {
	Header *Block
	Parent *Loop
	Blocks []*Block // in reverse postorder, with those of inner loops

	outer  *Loop // some loop around it, as a short cut to the outermost
	height int   // of the loops inside it
}

// Loops returns the innermost loop of each block, by block id, with nil outside loops.
func (d *Dominators) Loops() []*Loop {
	innermost, _ := d.nest()
	for _, b := range d.Order {
		for loop := innermost[b.ID]; loop != nil; loop = loop.Parent {
			loop.Blocks = append(loop.Blocks, b)
		}
	}
	return innermost
}

// LoopDepth returns how deeply loops are nested. Unlike Loops, it takes no longer for that.
func (d *Dominators) LoopDepth() int {
	_, depth := d.nest()
	return depth
}

// nest finds the loops, but not their Blocks.
func (d *Dominators) nest() (innermost []*Loop, depth int) {
	innermost = make([]*Loop, len(d.ranks))
	var work []*Block
	for _, header := range slices.Backward(d.Order) {
		for _, pred := range header.Preds {
			if d.Dominates(header, pred) {
				work = append(work, pred)
			}
		}
		if len(work) == 0 {
			continue
		}
		loop := &Loop{Header: header}
		innermost[header.ID] = loop
		for len(work) > 0 {
			b := work[len(work)-1]
			work = work[:len(work)-1]
			if inner := innermost[b.ID].outermost(); inner == nil && d.Reachable(b) {
				innermost[b.ID] = loop
				work = append(work, b.Preds...)
			} else if inner != nil && inner != loop {
				inner.Parent, inner.outer, loop.height = loop, loop, max(loop.height, inner.height+1)
				work = append(work, inner.Header.Preds...)
			}
		}
		depth = max(depth, loop.height+1)
	}
	return innermost, depth
}

func (l *Loop) outermost() *Loop {
	for ; l != nil && l.outer != nil; l = l.outer {
		l.outer = cmp.Or(l.outer.outer, l.outer)
	}
	return l
}

// Contains reports whether inner is l or lies within it.
func (l *Loop) Contains(inner *Loop) bool {
	for inner != nil && inner != l {
		inner = inner.Parent
	}
	return inner == l
}
