package ir

import "slices"

// Loop is a natural loop.
type Loop struct {
	Header *Block
	Parent *Loop
	Blocks []*Block // in reverse postorder, with those of inner loops
}

// Loops returns the innermost loop of each block, by block id, with nil outside loops.
func (d *Dominators) Loops() []*Loop {
	innermost := make([]*Loop, len(d.nodes))
	for _, header := range slices.Backward(d.Order) {
		var work []*Block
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
				inner.Parent = loop
				work = append(work, inner.Header.Preds...)
			}
		}
	}
	for _, b := range d.Order {
		for loop := innermost[b.ID]; loop != nil; loop = loop.Parent {
			loop.Blocks = append(loop.Blocks, b)
		}
	}
	return innermost
}

func (l *Loop) outermost() *Loop {
	for l != nil && l.Parent != nil {
		l = l.Parent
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
