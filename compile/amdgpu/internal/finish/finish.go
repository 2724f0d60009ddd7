// Package finish takes allocated code to bytes and text: it lays the blocks end to end,
// picks the shortest encodings, and adds the waits that the hardware does not make by itself.
package finish

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gpuobj/gpuobj/compile/amdgpu/internal/mir"
	"github.com/gpuobj/gpuobj/container/source"
	"github.com/gpuobj/gpuobj/hsaco"
	"github.com/gpuobj/gpuobj/hsaco/isa"
)

// Code is a finished function.
type Code struct {
	target *mir.Target
	insts  []mir.Inst
	spare  []mir.Inst // for the next pass to fill
	labels int        // how many there are; each Label's block has its number as Index
	prefix string     // of their names
	entry  string     // the first block's name
}

// Finish completes a function, and takes its instructions. Its number keeps its labels apart from those of the module's others.
func Finish(f *mir.Func, number int) *Code {
	c := &Code{target: f.Target, prefix: ".LBB" + strconv.Itoa(number) + "_", entry: f.Blocks[0].Name}
	c.layOut(f)
	for i := range c.insts {
		shrink(f.Target, &c.insts[i])
	}
	rewrite(c, newWaits(f))
	rewrite(c, newHazards(f))
	c.spare = nil
	return c
}

// shrink picks the short form of an instruction if that takes its operands.
func shrink(t *mir.Target, in *mir.Inst) {
	op := in.Op
	if op.Is(mir.VMEM) && len(in.Args) > len(in.Form.Slots) && t.Generation < isa.GFX12 {
		joinAddress(in)
	}
	if op.Short == nil || in.Form == op.Short || in.Mods != nil || len(op.Short.Slots) != len(in.Args) {
		return
	}
	var room [isa.MaxArgs]mir.Operand
	args, first := append(room[:0], in.Args...), op.Short.Slot("src0")
	if op.Swapped != "" && args[first+1].Kind != mir.VGPR {
		if op = t.Op(op.Swapped); op == nil || op.Short == nil {
			return
		}
		args[first], args[first+1] = args[first+1], args[first]
	}
	// Where a register can be half of one, the field's top bit says which half.
	const halfReach = 128
	halves := t.Generation >= isa.GFX11 && strings.Contains(op.Name, "16")
	for i, o := range args {
		switch slot := &op.Short.Slots[i]; {
		case o.Flags != 0, o.Kind == mir.VGPR && halves && o.Reg >= halfReach,
			slot.Role == "vcc" && (o.Kind != mir.SGPR || o.Reg != isa.VCCLo),
			slot.Class == isa.TakesVGPR && o.Kind != mir.VGPR, slot.Role != op.Long.Slots[i].Role && slot.Role != "vcc":
			return
		}
	}
	in.Op, in.Form = op, op.Short
	copy(in.Args, args)
}

// joinAddress makes an image's address list one range if its members have ended up side by side.
func joinAddress(in *mir.Inst) {
	slot, slots := in.Form.Slot("vaddr"), len(in.Form.Slots)
	whole := in.Args[slot]
	for _, member := range in.Args[slots:] {
		if member.Reg != whole.End() {
			return
		}
		whole.Count += member.Count
	}
	in.Args[slot], in.Args = whole, in.Args[:slots]
}

func operand(o mir.Operand) isa.Operand {
	const lastTTMP = mir.FirstTTMP + 15
	made := isa.Operand{Flags: o.Flags, Reg: uint16(o.Reg), Count: o.Count, Value: o.Value}
	switch o.Kind {
	case mir.None:
		return isa.Operand{}
	case mir.VGPR:
		made.Kind = isa.VGPR
	case mir.Const:
		made.Kind = isa.Const
	case mir.Symbol:
		made.Kind = isa.Symbolic
	default:
		made.Kind = isa.SGPR
		if mir.FirstTTMP <= o.Reg && o.Reg <= lastTTMP {
			made.Kind, made.Reg = isa.TTMP, made.Reg-mir.FirstTTMP
		} else if o.Reg >= isa.VCCLo {
			made.Kind = isa.Special
		}
	}
	return made
}

func (c *Code) label(b *mir.Block) string { return c.prefix + strconv.Itoa(b.Index) }

// translate fills in an instruction of package isa.
func (c *Code) translate(to *isa.Inst, in *mir.Inst) {
	*to = in.Form.New()
	for _, packed := range in.Mods {
		mod, value := mir.SplitMod(packed)
		to.Mods[mod] = value
	}
	slots := len(in.Form.Slots)
	for i, o := range in.Args[:slots] {
		to.Args[i] = operand(o)
		// Before gfx10 the allocator stops short of the numbers that flat_scratch has.
		if c.target.Generation < isa.GFX10 && to.Args[i].Kind == isa.SGPR && o.Reg >= isa.FlatScratchLo {
			to.Args[i].Kind = isa.Special
		}
	}
	if to.Mods[isa.LWE] > to.Mods[isa.TFE] { // it writes a status too, but assembly counts that only with tfe
		to.Args[0].Count--
	}
	switch {
	case in.Target != nil:
		to.Args[0].Kind, to.Expr = isa.Symbolic, c.label(in.Target)
	case in.Symbol != nil: // quoted, or it might read as a register
		to.Expr = strconv.Quote(in.Symbol.Name) + [...]string{"@abs32@lo", "@rel32@lo+", "@rel32@hi+"}[in.Symbol.Part]
		if in.Symbol.Part != mir.Absolute {
			to.Expr += strconv.Itoa(in.Symbol.Addend)
		}
	case len(in.Args) > slots && in.Form.Has(isa.DMask):
		vaddr := in.Form.Slot("vaddr")
		for i, o := range slices.Concat(in.Args[vaddr:vaddr+1], in.Args[slots:]) {
			to.Addresses[i] = isa.VGPRRange{First: uint8(o.Reg), Count: o.Count}
		}
		to.Args[vaddr] = isa.Operand{Kind: isa.List, Count: uint8(1 + len(in.Args) - slots)}
	}
}

// Assemble encodes the function.
func (c *Code) Assemble() (hsaco.Code, error) {
	const maxRounds = 64 // each fix may push another branch over the edge
	offsets := make([]int, len(c.insts))
	code, err := c.encode(offsets)
	if err != nil {
		return code, err
	}
	for round := range maxRounds {
		switch moved := c.fixBranches(offsets); {
		case moved != nil:
			offsets = moved
		case round == 0:
			return code, nil
		default:
			return c.encode(offsets)
		}
	}
	return code, errors.New("too many branches are longer than an instruction can jump")
}

// encode also notes where each instruction starts, in dwords.
func (c *Code) encode(offsets []int) (hsaco.Code, error) {
	a := hsaco.NewAssembler(c.target.Target)
	var made isa.Inst
	pc := 0 // what the last s_getpc_b64 gave
	for i := range c.insts {
		in, here := &c.insts[i], len(a.Code().Bytes)
		if offsets[i] = here / 4; in.Op == mir.Label {
			if err := a.Label(c.label(in.Target)); err != nil {
				return hsaco.Code{}, err
			}
		}
		if in.Form == nil {
			continue
		}
		if in.Form.Flow == isa.GetPC {
			pc = here + 4
		} else if in.Symbol != nil && in.Symbol.Part != mir.Absolute {
			in.Symbol.Addend = here + 4 - pc // a relocation counts from its own literal
		}
		c.translate(&made, in)
		if err := a.Emit(&made); err != nil {
			return hsaco.Code{}, fmt.Errorf("cannot encode %v: %w", &made, err)
		}
	}
	return a.Code(), nil
}

// AppendText appends the function's body as assembly, once it has been assembled.
func (c *Code) AppendText(text []byte) []byte {
	if text = append(text, "; %bb.0:"...); c.entry != "" {
		text = append(append(text, " ; %"...), source.Printable(c.entry)...)
	}
	text = append(text, '\n')
	var made isa.Inst
	for i := range c.insts {
		if in := &c.insts[i]; in.Op == mir.Label {
			text = append(append(text, c.label(in.Target)...), ":\n"...)
		} else if in.Form != nil {
			c.translate(&made, in)
			text = append(c.target.AppendText(append(text, '\t'), &made), '\n')
		}
	}
	if c.insts[len(c.insts)-1].Op == mir.Return {
		text = append(text, "\t; return to shader part epilog\n"...)
	}
	return text
}

// VGPRs returns how many VGPRs the code must be given, with some to spare, if that is more than it
// names, and otherwise 0. On gfx90a a 64-bit shift reads the register after its amount too.
func (c *Code) VGPRs(spare int) int {
	if !c.target.IsCDNA2() && spare == 0 {
		return 0
	}
	var named, read int32
	for i := range c.insts {
		in := &c.insts[i]
		for _, o := range in.Args {
			if o.Kind == mir.VGPR {
				named = max(named, o.End())
			}
		}
		if strings.HasSuffix(in.Op.Name, "64") && strings.Contains(in.Op.Name, "rev_") && in.Args[1].Kind == mir.VGPR {
			read = max(read, in.Args[1].End()+1)
		}
	}
	if read = max(read, named+int32(spare)); read > named {
		return int(read)
	}
	return 0
}
