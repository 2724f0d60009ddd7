package spirv

import (
	"github.com/gpuobj/gpuobj/compile/internal/layout"
	"github.com/gpuobj/gpuobj/compile/ir"
)

// placedStruct is a struct that starts some bytes into a row.
type placedStruct struct {
	typeKey
	start uint64
}

// checkStraddling refuses a buffer in which a vector crosses a row, which Vulkan allows only with
// scalarBlockLayout. DXC's default layout places a struct's vectors as if the struct started a row.
func (c *compiler) checkStraddling(block *ir.Type, f form) {
	if f.rule.has(packedVectors) && !f.rule.has(scalarAligned) && !c.AllowStraddling {
		c.checkRows(block, f, 0, map[placedStruct]bool{})
	}
}

func (c *compiler) checkRows(t *ir.Type, f form, start uint64, seen map[placedStruct]bool) {
	start %= layout.Row
	for ; t.Kind == ir.Array; t = t.Elem {
		// Like the validator, look at only the first element if the length is unknown.
		for i := 1; t.Elem.Kind == ir.Struct && i < min(t.Len, layout.Row); i++ {
			c.checkRows(t.Elem, f, start+uint64(i)*uint64(c.extent(t, f).stride), seen)
		}
	}
	key := placedStruct{typeKey{t, f}, start}
	if t.Kind != ir.Struct || seen[key] {
		return
	}
	seen[key] = true
	for i, offset := range c.structLayout(t, f.rule).offsets {
		e, at := c.extent(t.Fields[i], f.part(t, i)), (start+uint64(offset))%layout.Row
		if e.size > e.lane && e.lane > 0 && at > 0 && at+e.size > layout.Row {
			c.failf(t.Member(i).Pos, "%s crosses a 16-byte row where %s lies in its buffer; move it, or use -fvk-use-gl-layout or -fvk-use-scalar-layout",
				t.Member(i).Name, t.Name)
		}
		c.checkRows(t.Fields[i], f.part(t, i), at, seen)
	}
}
