package ir

import "slices"

// Dominators is a function's dominator tree.
type Dominators struct {
	Order    []*Block // the reachable blocks in reverse postorder
	preorder []*Block
	nodes    []domNode
}

type domNode struct {
	parent      *Block
	leap        *Block // an ancestor; such leaps reach any other in logarithmic time
	depth       int32
	rank        int32 // position in Order, from 1; 0 if unreachable
	first, size int32 // the subtree's span in preorder
	filled      int32 // how much of that span has been given out
}

// Dominators links f and computes its dominator tree, by intersecting predecessors'
// dominators until nothing changes.
func (f *Function) Dominators() *Dominators {
	f.Link()
	return f.linkedDominators()
}

func (f *Function) linkedDominators() *Dominators {
	d := &Dominators{Order: f.Reachable(), nodes: make([]domNode, f.numBlocks)}
	for i, b := range d.Order {
		d.nodes[b.ID].rank = int32(i + 1)
	}
	d.nodes[d.Order[0].ID].leap = d.Order[0]
	for changed := true; changed; {
		changed = false
		for _, b := range d.Order[1:] {
			var parent *Block
			// The last predecessor tends to be the deepest; from there the walks up stay short.
			for _, pred := range slices.Backward(b.Preds) {
				if pred == d.Order[0] || d.Parent(pred) != nil {
					parent = d.common(parent, pred)
				}
			}
			changed = changed || parent != d.Parent(b)
			d.setParent(b, parent)
		}
	}
	d.layOut()
	return d
}

// setParent chooses b's leap as in a skew-binary list.
func (d *Dominators) setParent(b, parent *Block) {
	node, above := &d.nodes[b.ID], &d.nodes[parent.ID]
	node.parent, node.leap, node.depth = parent, parent, above.depth+1
	if next := &d.nodes[above.leap.ID]; above.depth-next.depth == next.depth-d.nodes[next.leap.ID].depth {
		node.leap = next.leap
	}
}

// layOut gives each subtree its span.
func (d *Dominators) layOut() {
	for _, b := range slices.Backward(d.Order) {
		node := &d.nodes[b.ID]
		if node.size++; node.parent != nil {
			d.nodes[node.parent.ID].size += node.size
		}
	}
	d.preorder = make([]*Block, len(d.Order))
	for _, b := range d.Order {
		node := &d.nodes[b.ID]
		if node.parent != nil {
			parent := &d.nodes[node.parent.ID]
			node.first = parent.first + parent.filled
			parent.filled += node.size
		}
		node.filled, d.preorder[node.first] = 1, b
	}
}

// common returns the nearest block that dominates both a and b. If a is nil, that is b.
func (d *Dominators) common(a, b *Block) *Block {
	for a != nil && a != b {
		if d.nodes[a.ID].rank < d.nodes[b.ID].rank {
			a, b = b, a
		}
		node := &d.nodes[a.ID]
		if a = node.parent; d.nodes[node.leap.ID].rank >= d.nodes[b.ID].rank {
			a = node.leap
		}
	}
	return b
}

// Parent returns b's immediate dominator, or nil for the entry and unreachable blocks.
func (d *Dominators) Parent(b *Block) *Block { return d.nodes[b.ID].parent }

// Subtree returns the blocks that b dominates, depth first from b, with siblings in reverse postorder.
func (d *Dominators) Subtree(b *Block) []*Block {
	node := &d.nodes[b.ID]
	return slices.Clip(d.preorder[node.first : node.first+node.size])
}

// Reachable reports whether any path leads from the entry to b.
func (d *Dominators) Reachable(b *Block) bool { return d.nodes[b.ID].rank > 0 }

// Dominates reports whether b is reachable, and only through a. A block dominates itself.
func (d *Dominators) Dominates(a, b *Block) bool {
	outer, inner := &d.nodes[a.ID], &d.nodes[b.ID]
	return inner.rank > 0 && outer.first <= inner.first && inner.first < outer.first+outer.size
}
