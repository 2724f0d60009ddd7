package ir

import "slices"

// Dominators is a function's dominator tree.
type Dominators struct {
	Order    []*Block // the reachable blocks in reverse postorder
	preorder []*Block
	ranks    []int32   // by block id, the position in Order from 1, or 0 if it is unreachable
	nodes    []domNode // by rank
}

// domNode names others by rank, so that finding the tree never goes back to the blocks.
type domNode struct {
	parent      int32
	leap        int32 // an ancestor; such leaps reach any other in logarithmic time
	depth       int32
	first, size int32 // the subtree's span in preorder
	filled      int32 // how much of that span has been given out
}

// Dominators links f and computes its dominator tree. Each edge moves its target's parent up
// to a common ancestor with its source. One pass does it, unless a loop has two ways in.
func (f *Function) Dominators() *Dominators {
	g := f.Graph()
	g.Link()
	d := &Dominators{Order: g.Reachable(), ranks: make([]int32, f.numBlocks)}
	d.nodes = make([]domNode, len(d.Order)+1)
	for i, b := range d.Order {
		d.ranks[b.ID] = int32(i + 1)
	}
	for pass, settled := 0, false; !settled; pass++ {
		settled = true
		for i, b := range d.Order {
			from := int32(i + 1)
			d.setLeap(from)
			for _, id := range g.succs(b.ID) {
				to := d.ranks[id]
				if parent := d.common(d.nodes[to].parent, from); to > 1 && parent != d.nodes[to].parent {
					d.nodes[to].parent, settled = parent, settled && pass == 0 && to > from
				}
			}
		}
	}
	d.layOut()
	return d
}

// setLeap chooses a node's leap as in a skew-binary list.
func (d *Dominators) setLeap(rank int32) {
	node := &d.nodes[rank]
	above := &d.nodes[node.parent]
	node.leap, node.depth = node.parent, above.depth+1
	if next := &d.nodes[above.leap]; above.depth-next.depth == next.depth-d.nodes[next.leap].depth {
		node.leap = next.leap
	}
}

// common returns the nearest node that dominates both a and b. If a is none, that is b.
func (d *Dominators) common(a, b int32) int32 {
	for a != 0 && a != b {
		a, b = max(a, b), min(a, b)
		node := &d.nodes[a]
		if a = node.parent; node.leap >= b {
			a = node.leap
		}
	}
	return b
}

// layOut gives each subtree its span.
func (d *Dominators) layOut() {
	for rank := len(d.Order); rank > 0; rank-- {
		node := &d.nodes[rank]
		if node.size++; node.parent != 0 {
			d.nodes[node.parent].size += node.size
		}
	}
	d.preorder = make([]*Block, len(d.Order))
	for i, b := range d.Order {
		node := &d.nodes[i+1]
		parent := &d.nodes[node.parent]
		node.first = parent.first + parent.filled
		parent.filled += node.size
		node.filled, d.preorder[node.first] = 1, b
	}
}

// node is empty for an unreachable block.
func (d *Dominators) node(b *Block) *domNode { return &d.nodes[d.ranks[b.ID]] }

// Parent returns b's immediate dominator, or nil for the entry and unreachable blocks.
func (d *Dominators) Parent(b *Block) *Block {
	if parent := d.node(b).parent; parent != 0 {
		return d.Order[parent-1]
	}
	return nil
}

// Subtree returns the blocks that b dominates, depth first from b, with siblings in reverse postorder.
func (d *Dominators) Subtree(b *Block) []*Block {
	node := d.node(b)
	return slices.Clip(d.preorder[node.first : node.first+node.size])
}

// Reachable reports whether any path leads from the entry to b.
func (d *Dominators) Reachable(b *Block) bool { return d.ranks[b.ID] > 0 }

// Dominates reports whether b is reachable, and only through a. A block dominates itself.
func (d *Dominators) Dominates(a, b *Block) bool {
	outer, inner := d.node(a), d.node(b)
	return inner.size > 0 && outer.first <= inner.first && inner.first < outer.first+outer.size
}
