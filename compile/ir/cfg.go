package ir

import "slices"

// Link recomputes every block's Preds.
func (f *Function) Link() {
	for _, b := range f.Blocks {
		b.Preds = b.Preds[:0]
	}
	for _, b := range f.Blocks {
		for _, succ := range b.Succs() {
			succ.Preds = append(succ.Preds, b)
		}
	}
}

// ReversePostorder returns the reachable blocks, each after its dominators. In
// structured code a construct's blocks come before its continue block, and that
// before its merge block, and those two are listed even if they are unreachable.
func (f *Function) ReversePostorder() []*Block { return f.reversePostorder(true) }

func (f *Function) reversePostorder(structured bool) []*Block {
	type frame struct {
		block *Block
		left  int // edges still to follow: the successors, then continue, then merge
	}
	order := make([]*Block, 0, len(f.Blocks))
	seen := make([]bool, f.numBlocks)
	var stack []frame
	enter := func(b *Block) {
		if b != nil && !seen[b.ID] {
			seen[b.ID] = true
			stack = append(stack, frame{b, len(b.Succs()) + 2})
		}
	}
	for enter(f.Blocks[0]); len(stack) > 0; {
		top := &stack[len(stack)-1]
		top.left--
		switch succs := top.block.Succs(); {
		case top.left < 0:
			order, stack = append(order, top.block), stack[:len(stack)-1]
		case top.left < len(succs):
			enter(succs[top.left])
		case structured && top.left == len(succs):
			enter(top.block.Continue)
		case structured:
			enter(top.block.Merge)
		}
	}
	slices.Reverse(order)
	return order
}

// Dominators is a function's dominator tree.
type Dominators struct {
	Order []*Block // the reachable blocks in reverse postorder
	nodes []domNode
}

type domNode struct {
	parent      *Block
	children    []*Block
	rank        int // position in Order, from 1; 0 if unreachable
	first, size int // the subtree's span in a preorder walk
}

// Dominators links f and computes its dominator tree, by intersecting predecessors'
// dominators until nothing changes.
func (f *Function) Dominators() *Dominators {
	f.Link()
	d := &Dominators{Order: f.reversePostorder(false), nodes: make([]domNode, f.numBlocks)}
	for i, b := range d.Order {
		d.nodes[b.ID].rank = i + 1
	}
	for changed := true; changed; {
		changed = false
		for _, b := range d.Order[1:] {
			var parent *Block
			// The last predecessor tends to be the deepest; from there the walks up stay short.
			for _, pred := range slices.Backward(b.Preds) {
				if pred == d.Order[0] || d.Parent(pred) != nil {
					parent = d.Common(parent, pred)
				}
			}
			changed = changed || parent != d.Parent(b)
			d.nodes[b.ID].parent = parent
		}
	}
	for _, b := range slices.Backward(d.Order) {
		node := &d.nodes[b.ID]
		if node.size++; node.parent != nil {
			d.nodes[node.parent.ID].size += node.size
		}
	}
	for _, b := range d.Order[1:] {
		parent := &d.nodes[d.Parent(b).ID]
		d.nodes[b.ID].first = parent.first + 1
		if n := len(parent.children); n > 0 {
			sibling := &d.nodes[parent.children[n-1].ID]
			d.nodes[b.ID].first = sibling.first + sibling.size
		}
		parent.children = append(parent.children, b)
	}
	return d
}

// Common returns the nearest block that dominates both a and b. If a is nil, that is b.
func (d *Dominators) Common(a, b *Block) *Block {
	for a != nil && a != b {
		if d.nodes[a.ID].rank > d.nodes[b.ID].rank {
			a = d.Parent(a)
		} else {
			b = d.Parent(b)
		}
	}
	return b
}

// Parent returns b's immediate dominator, or nil for the entry and unreachable blocks.
func (d *Dominators) Parent(b *Block) *Block { return d.nodes[b.ID].parent }

// Children returns the blocks that b immediately dominates, in reverse postorder.
func (d *Dominators) Children(b *Block) []*Block { return d.nodes[b.ID].children }

// Reachable reports whether any path leads from the entry to b.
func (d *Dominators) Reachable(b *Block) bool { return d.nodes[b.ID].rank > 0 }

// Dominates reports whether b is reachable, and only through a. A block dominates itself.
func (d *Dominators) Dominates(a, b *Block) bool {
	outer, inner := &d.nodes[a.ID], &d.nodes[b.ID]
	return inner.rank > 0 && outer.first <= inner.first && inner.first < outer.first+outer.size
}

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
