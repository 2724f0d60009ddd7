package ir

import (
	"slices"

	"github.com/gpuobj/gpuobj/container/grow"
)

// Graph is a copy of a function's edges, by block id. In a large function each step of a search through
// the blocks themselves would wait for memory several times, and in making the copy those waits overlap.
type Graph struct {
	f        *Function
	vertices []vertex
	edges    []int32
	stack    []visit
	seen     []bool
}

// vertex spans a block's edges: its successors up to landmarks, and from there its continue and merge blocks.
type vertex struct {
	block                 *Block
	start, landmarks, end int32
}

// visit is a block in a search, which has yet to follow the edges before end, last first.
type visit struct{ id, end int32 }

// Graph copies f's edges. The module has room for one copy, so the next call overwrites it.
func (f *Function) Graph() *Graph {
	g := &f.Module.graph
	g.f, g.vertices, g.edges = f, grow.Reuse(g.vertices, f.NumBlocks()), slices.Grow(g.edges[:0], 2*len(f.Blocks))
	for b := range Branching(f.Blocks) {
		start := len(g.edges)
		for _, succ := range b.Succs() {
			g.edges = append(g.edges, int32(succ.ID))
		}
		landmarks := len(g.edges)
		for _, landmark := range [...]*Block{b.Continue, b.Merge} {
			if landmark != nil {
				g.edges = append(g.edges, int32(landmark.ID))
			}
		}
		g.vertices[b.ID] = vertex{b, int32(start), int32(landmarks), int32(len(g.edges))}
	}
	return g
}

func (g *Graph) succs(id int) []int32 { return g.edges[g.vertices[id].start:g.vertices[id].landmarks] }

// Link recomputes every block's Preds. Blocks may have been dropped or reordered since the copy was made.
func (g *Graph) Link() {
	for _, b := range g.f.Blocks {
		b.Preds = b.Preds[:0]
	}
	for _, b := range g.f.Blocks {
		for _, id := range g.succs(b.ID) {
			succ := g.vertices[id].block
			succ.Preds = grow.Append(succ.Preds, b)
		}
	}
}

// ReversePostorder returns the reachable blocks, each after its dominators. In
// structured code a construct's blocks come before its continue block, and that
// before its merge block, and those two are listed even if they are unreachable.
func (g *Graph) ReversePostorder() []*Block { return g.reversePostorder(true) }

// Reachable returns the blocks that a path from the entry leads to, each after its dominators.
func (g *Graph) Reachable() []*Block { return g.reversePostorder(false) }

func (g *Graph) reversePostorder(structured bool) []*Block {
	order := make([]*Block, 0, len(g.f.Blocks))
	g.seen, g.stack = grow.Reuse(g.seen, len(g.vertices)), slices.Grow(g.stack[:0], len(g.f.Blocks))
	enter := func(id int32) {
		end := g.vertices[id].landmarks
		if structured {
			end = g.vertices[id].end
		}
		g.seen[id], g.stack = true, append(g.stack, visit{id, end})
	}
	for enter(int32(g.f.Blocks[0].ID)); len(g.stack) > 0; {
		top := &g.stack[len(g.stack)-1]
		if top.end == g.vertices[top.id].start {
			order, g.stack = append(order, g.vertices[top.id].block), g.stack[:len(g.stack)-1]
			continue
		}
		if top.end--; !g.seen[g.edges[top.end]] {
			enter(g.edges[top.end])
		}
	}
	slices.Reverse(order)
	return order
}
