package ir

import (
	"slices"

	"github.com/gpuobj/gpuobj/container/grow"
)

// Link recomputes every block's Preds.
func (f *Function) Link() {
	for _, b := range f.Blocks {
		b.Preds = b.Preds[:0]
	}
	for b := range Branching(f.Blocks) {
		for _, succ := range b.Succs() {
			succ.Preds = grow.Append(succ.Preds, b)
		}
	}
}

// ReversePostorder returns the reachable blocks, each after its dominators. In
// structured code a construct's blocks come before its continue block, and that
// before its merge block, and those two are listed even if they are unreachable.
func (f *Function) ReversePostorder() []*Block { return f.reversePostorder(true) }

// Reachable returns the blocks that a path from the entry leads to, each after its dominators.
func (f *Function) Reachable() []*Block { return f.reversePostorder(false) }

// vertex is a block in a search, with the span of its edges that is still to follow, last first.
type vertex struct {
	block      *Block
	start, end int32
	seen       bool
}

// graph copies the edges out by block id. In a large function each step of a search through
// the blocks themselves would wait for memory several times, and here those waits overlap.
func (f *Function) graph(structured bool) (vertices []vertex, edges []int32) {
	vertices, edges = make([]vertex, f.numBlocks), make([]int32, 0, 2*len(f.Blocks))
	for b := range Branching(f.Blocks) {
		start := len(edges)
		for _, succ := range b.Succs() {
			edges = append(edges, int32(succ.ID))
		}
		for _, landmark := range [...]*Block{b.Continue, b.Merge} {
			if structured && landmark != nil {
				edges = append(edges, int32(landmark.ID))
			}
		}
		vertices[b.ID] = vertex{block: b, start: int32(start), end: int32(len(edges))}
	}
	return vertices, edges
}

func (f *Function) reversePostorder(structured bool) []*Block {
	if len(f.Blocks) == 1 {
		return []*Block{f.Blocks[0]}
	}
	vertices, edges := f.graph(structured)
	order := make([]*Block, 0, len(f.Blocks))
	stack := append(make([]int32, 0, len(f.Blocks)), int32(f.Blocks[0].ID))
	vertices[stack[0]].seen = true
	for len(stack) > 0 {
		top := &vertices[stack[len(stack)-1]]
		if top.end == top.start {
			order, stack = append(order, top.block), stack[:len(stack)-1]
			continue
		}
		top.end--
		if next := edges[top.end]; !vertices[next].seen {
			vertices[next].seen, stack = true, append(stack, next)
		}
	}
	slices.Reverse(order)
	return order
}
