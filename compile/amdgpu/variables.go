package amdgpu

import (
	"cmp"
	"debug/elf"
	"fmt"

	"github.com/gpuobj/gpuobj/compile/amdgpu/internal/abi"
	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/hsaco"
)

// addVariables adds some variables, and those that their contents point to.
func (p *Program) addVariables(work []*ir.Global) error {
	added := map[*ir.Global]bool{}
	for ; len(work) > 0; work = work[1:] {
		g := work[0]
		if added[g] {
			continue
		}
		added[g] = true
		size, align := abi.SizeOf(g.Content)
		v := hsaco.Variable{Block: blockOf(&g.Symbol), Size: uint64(size)}
		v.Align = uint64(cmp.Or(int(g.Align()), align))
		d := data{Variable: &v}
		switch {
		case g.Init == nil:
			return fmt.Errorf("the variable %q is not defined in this module", g.Name())
		case !g.Constant && (g.Init.IsZero() || g.Init.IsUndefined()):
			v.Section = ".bss"
		case size > maxVariable:
			return fmt.Errorf("the variable %q is larger than %d bytes", g.Name(), maxVariable)
		default:
			v.Content = make([]byte, size)
			if !d.write(0, g.Init) {
				return fmt.Errorf("the initial value of %q is of a kind that is not supported", g.Name())
			}
			if !g.Constant || v.Refs != nil {
				v.Section = ".data"
			}
		}
		if v.Section == "" {
			p.place(&v.Block, &g.Symbol, 0)
		} else {
			p.place(&v.Block, &g.Symbol, elf.SHF_WRITE)
		}
		p.Object.Variables, work = append(p.Object.Variables, v), append(work, d.pointees...)
	}
	return nil
}

// maxVariable is as far as code can reach.
const maxVariable = 1<<31 - 1

// data is a variable being filled in.
type data struct {
	*hsaco.Variable
	pointees []*ir.Global
}

// write puts a constant at an offset, and reports whether it could.
func (d *data) write(at int, c *ir.Value) bool {
	switch {
	case c.IsUndefined() || c.Op == ir.OpZero:
	case c.Op == ir.OpConst:
		for i := range (c.Type.Bits + 7) / 8 {
			d.Content[at+i] = byte(int64(c.Imm) >> min(8*i, 63))
		}
	case c.Op == ir.OpAggregate && (c.Type.Kind != ir.Vector || fillsItsRoom(c.Type.Elem)):
		for i, part := range c.Args {
			if !d.write(at+abi.OffsetOf(c.Type, i), part) {
				return false
			}
		}
	case c.Op == ir.OpTrunc && c.Type.Bits > 64 && c.Args[0].Type.Bits == 128,
		c.Op == ir.OpBitcast && c.Args[0].Op == ir.OpAggregate: // as from ir.Module.ConstWide
		return d.write(at, c.Args[0])
	default:
		g, offset := constantAddress(c)
		if g == nil || abi.Bits(c.Type) != 64 || abi.Bits(g.Type) != 64 {
			return false
		}
		d.Refs = append(d.Refs, hsaco.Ref{Offset: uint32(at), Type: hsaco.Abs64, Symbol: abi.SymbolName(&g.Symbol),
			Addend: offset})
		d.pointees = append(d.pointees, g)
	}
	return true
}

// fillsItsRoom reports whether a scalar has no padding. Only then is a vector of it laid out like an array.
func fillsItsRoom(t *ir.Type) bool {
	size, _ := abi.SizeOf(t)
	return abi.Bits(t) == 8*size
}

// constantAddress returns a constant as a variable plus an offset, or nil.
func constantAddress(c *ir.Value) (g *ir.Global, offset int64) {
	switch c.Op {
	case ir.OpAddrSpaceCast, ir.OpBitcast, ir.OpPtrToInt:
		return constantAddress(c.Args[0])
	case ir.OpGEP:
		g, offset = constantAddress(c.Args[0])
		t := &ir.Type{Kind: ir.Array, Elem: c.Elem()}
		for _, index := range c.Args[1:] {
			if index.Op != ir.OpConst {
				return nil, 0
			}
			offset, t = offset+int64(abi.OffsetOf(t, int(index.Int64()))), t.Part(int(index.Int64()))
		}
		return g, offset
	}
	return c.Global(), 0
}
