package opt

import (
	"slices"

	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/container/grow"
)

// cloner copies blocks into a function. Its tables are indexed by the originals' ids;
// what has no entry is referred to unchanged.
type cloner struct {
	into   *ir.Function
	values []*ir.Value
	blocks []*ir.Block
}

func newCloner(from, into *ir.Function) *cloner {
	return &cloner{into, make([]*ir.Value, from.NumValues()), make([]*ir.Block, from.NumBlocks())}
}

func (c *cloner) value(v *ir.Value) *ir.Value {
	if v.IsLocal() && int(v.ID) < len(c.values) && c.values[v.ID] != nil {
		return c.values[v.ID]
	}
	return v
}

func (c *cloner) block(b *ir.Block) *ir.Block {
	if b != nil && b.ID < len(c.blocks) && c.blocks[b.ID] != nil {
		return c.blocks[b.ID]
	}
	return b
}

// clone appends copies of the blocks to the function, and returns them.
func (c *cloner) clone(blocks []*ir.Block) []*ir.Block {
	start := len(c.into.Blocks)
	for _, b := range blocks {
		twin := c.into.NewBlock(b.Name)
		twin.Instrs = slices.Grow(twin.Instrs, len(b.Instrs))
		twin.Merge, twin.Continue, twin.Hint, twin.UnrollCount = b.Merge, b.Continue, b.Hint, b.UnrollCount
		for _, v := range b.Instrs {
			c.values[v.ID] = c.into.CloneValue(v)
			twin.Append(c.values[v.ID])
		}
		c.blocks[b.ID], c.into.Blocks = twin, grow.Append(c.into.Blocks, twin)
	}
	twins := c.into.Blocks[start:]
	for _, twin := range twins {
		twin.Merge, twin.Continue = c.block(twin.Merge), c.block(twin.Continue)
		for _, v := range twin.Instrs {
			for i, arg := range v.Args {
				v.Args[i] = c.value(arg)
			}
			for i, target := range v.Targets() {
				v.Targets()[i] = c.block(target)
			}
		}
	}
	return twins
}
