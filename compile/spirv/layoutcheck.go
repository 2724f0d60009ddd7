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

// checkLayout refuses a buffer for which DXC's rules give offsets that Vulkan's do not allow.
func (c *compiler) checkLayout(block *ir.Type, f form) {
	if f.rule.has(packedVectors) && !c.UncheckedLayout {
		c.checkRows(block, f, 0, map[placedStruct]bool{})
	}
}

// checkAlignment refuses a stated offset that Vulkan does not allow for its member.
func (c *compiler) checkAlignment(member ir.Member, offset uint64, e extent, r rule) {
	need := e.lane
	if need == 0 && (!r.has(scalarAligned) || !r.has(rowAligned)) { // with both, rows are Direct3D's rule and not Vulkan's
		need = e.align
	}
	if need > 0 && offset%need != 0 && !c.UncheckedLayout {
		c.failf(member.Pos, "the offset of %s is %d, and must be a multiple of %d", member.Name, offset, need)
	}
}

// unfilled returns how many bytes Vulkan's validator counts to a t beyond its size: the rest of a matrix's last row.
func (c *compiler) unfilled(t *ir.Type, f form) uint64 {
	if t = t.Innermost(); !isMatrix(t) || !f.rowMajor {
		return 0
	}
	e := c.extent(t, f)
	return uint64(t.Len)*uint64(e.stride) - e.size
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
	offsets, taken := c.structLayout(t, f.rule).offsets, uint64(0)
	for _, i := range byOffset(t, offsets) {
		member, offset := t.Member(i), uint64(offsets[i])
		e, at := c.extent(t.Fields[i], f.part(t, i)), (start+offset)%layout.Row
		switch {
		case offset < taken:
			c.failf(member.Pos, "%s shares a row with the matrix before it, which Vulkan does not allow; widen the matrix, or move it",
				member.Name)
		case !f.rule.has(scalarAligned) && e.size > e.lane && e.lane > 0 && at > 0 && at+e.size > layout.Row:
			c.failf(member.Pos, "%s crosses a 16-byte row where %s lies in its buffer; move it, or use -fvk-use-scalar-layout",
				member.Name, t.Name)
		}
		taken = offset + e.size + c.unfilled(t.Fields[i], f.part(t, i))
		c.checkRows(t.Fields[i], f.part(t, i), at, seen)
	}
}
