package emulator

import (
	"slices"
	"strings"

	"github.com/gpuobj/gpuobj/hsaco/isa"
)

// A vector instruction is one part, or two if it is packed or a VOPD pair. All parts read
// their sources in all lanes before any writes.

// part is an operation with the places that it reads and writes.
type part struct {
	operation
	inputs   []input
	output   output
	carryIn  isa.Operand
	carryOut isa.Operand // or the result of a comparison
	setsExec bool
	shuffle  *shuffle // of the first input
}

// input is some of the bits of an operand.
type input struct {
	isa.Operand
	shift int
	width number // with kind 'i' to extend the sign
}

// output is where a result goes in a register.
type output struct {
	isa.Operand
	shift, bits int
	rest        filling
}

// filling says what becomes of the rest of a register, numbered as SDWA's dst_unused.
type filling uint8

const (
	zeros filling = iota
	signs
	preserved
)

// results holds what a part has computed and not yet written.
type results struct {
	values           [64]uint64
	written, carries uint64 // lane masks
}

func prepareVector(t *isa.Target, in *isa.Inst) step {
	if run := prepareLaneMove(in); run != nil {
		return run
	}
	var parts []*part
	switch name, second, dual := strings.Cut(in.Op.Name, "::"); {
	case dual:
		split := 1 + slices.IndexFunc(in.Op.Slots[1:], func(s isa.Slot) bool { return s.Role == "vdst" })
		parts = []*part{newPart(t, in, name, 0, split), newPart(t, in, second, split, len(in.Op.Slots))}
	case strings.HasPrefix(name, "v_pk_"):
		parts = packedParts(t, in)
	case strings.Contains(name, "_mix"):
		parts = []*part{mixedPart(t, in)}
	case strings.HasSuffix(name, "_iu8"):
		parts = []*part{signedDotPart(t, in)}
	default:
		parts = []*part{newPart(t, in, name, 0, len(in.Op.Slots))}
		parts[0].selectHalves(in)
	}
	return func(w *wave) {
		for i, p := range parts {
			p.compute(w, &w.results[i])
		}
		for i, p := range parts {
			p.write(w, &w.results[i])
		}
	}
}

// newPart prepares the operation with a name on the operands from first up to end.
func newPart(t *isa.Target, in *isa.Inst, name string, first, end int) *part {
	p := &part{setsExec: strings.HasPrefix(name, "v_cmpx"), shuffle: newShuffle(in)}
	name = strings.NewReplacer("v_cmpx", "v_cmp", "v_s_", "v_").Replace(name)
	p.operation = newOperation(parseMnemonic(name), false)
	p.clamp, p.scale = in.Mods[isa.Clamp] != 0, [...]float64{1, 2, 4, 0.5}[in.Mods[isa.OMod]]
	if p.clamp && p.result.kind == 'b' {
		unknown()
	}
	if p.stem == "cndmask" || p.stem == "div_fmas" {
		p.carryIn = isa.Regs(isa.Special, isa.VCCLo, t.WaveSize/32)
	}
	for i := first; i < end; i++ {
		switch o, written := in.Args[i], in.Op.Slots[i].Access&isa.Write != 0; {
		case written && i == first && !strings.HasPrefix(p.stem, "cmp_"):
			p.output = output{o, 0, p.result.bits, restOfRegister(t, in, p)}
		case written:
			p.carryOut = o
		case p.sources[len(p.inputs)] == number{}:
			p.carryIn = o
		default:
			p.inputs = append(p.inputs, input{widenLiteral(o, p.sources[len(p.inputs)]), 0, number{'b', 64}})
		}
	}
	if accumulates(p.stem) {
		p.inputs = append(p.inputs, input{p.output.Operand, 0, number{'b', 64}})
	}
	return p
}

func accumulates(stem string) bool {
	return stem == "mac" || stem == "fmac" || strings.HasPrefix(stem, "dot") && strings.HasSuffix(stem, "c")
}

// restOfRegister says what a 16-bit result does to the other half. gfx8 clears it, gfx10 keeps it, and
// gfx9 keeps it in the multiply-adds and in the operations that can select halves.
func restOfRegister(t *isa.Target, in *isa.Inst, p *part) filling {
	keeps := t.Generation >= isa.GFX10 ||
		t.Generation == isa.GFX9 && (in.Op.Has(isa.OpSel) || p.stem == "mac" || p.stem == "madak" || p.stem == "madmk")
	if p.result.bits == 16 && keeps {
		return preserved
	}
	return zeros
}

// selectHalves applies SDWA's selectors, op_sel and the .h suffix.
func (p *part) selectHalves(in *isa.Inst) {
	if in.Op.Extension == isa.SDWA {
		for i, mod := range []isa.Mod{isa.Src0Sel, isa.Src1Sel} {
			if in.Op.Has(mod) {
				s := &p.inputs[i]
				if s.shift, s.width.bits = sdwaField(in.Mods[mod]); s.Flags&isa.Sext != 0 {
					s.width.kind = 'i'
				}
			}
		}
		if in.Op.Has(isa.DstSel) {
			p.output.shift, p.output.bits = sdwaField(in.Mods[isa.DstSel])
			p.output.rest = filling(in.Mods[isa.DstUnused])
		}
		return
	}
	opSel := in.Mods[isa.OpSel]
	for i := range p.inputs {
		if s := &p.inputs[i]; s.Flags&isa.Hi != 0 || field(opSel, i, 1) != 0 {
			s.shift = 16
		}
	}
	if p.output.Flags&isa.Hi != 0 || field(opSel, 3, 1) != 0 {
		p.output.shift, p.output.rest = 16, preserved
	}
}

func sdwaField(selector int32) (shift, bits int) {
	switch n := int(selector); {
	case n < 4:
		return 8 * n, 8
	case n < 6:
		return 16 * (n - 4), 16
	}
	return 0, 32
}

func packedParts(t *isa.Target, in *isa.Inst) (parts []*part) {
	name := strings.Replace(in.Op.Name, "_pk", "", 1)
	for half, mods := range [2][2]isa.Mod{{isa.OpSel, isa.NegLo}, {isa.OpSelHi, isa.NegHi}} {
		p := newPart(t, in, name, 0, len(in.Op.Slots))
		selects, negates, bits := in.Mods[mods[0]], in.Mods[mods[1]], p.result.bits
		switch p.stem {
		case "mov": // takes one half from each source
			p.inputs, selects = p.inputs[half:half+1], in.Mods[isa.OpSel]>>half
		case "fmac":
			selects = int32(7 * half)
		}
		for i := range p.inputs {
			p.inputs[i].shift = bits * field(selects, i, 1)
			p.inputs[i].Flags = isa.Neg * isa.OperandFlags(field(negates, i, 1))
		}
		p.output = output{dword(p.output.Operand, half*bits/32), half * bits % 32, bits, preserved}
		parts = append(parts, p)
	}
	return parts
}

// mixedPart is a multiply-add in single precision whose sources op_sel_hi can make halves.
func mixedPart(t *isa.Target, in *isa.Inst) *part {
	name := strings.NewReplacer("mixlo", "mix", "mixhi", "mix").Replace(in.Op.Name)
	p := newPart(t, in, name, 0, len(in.Op.Slots))
	for i := range p.inputs {
		p.sources[i] = f32
		if s := &p.inputs[i]; field(in.Mods[isa.OpSelHi], i, 1) != 0 || s.Kind == isa.Const {
			p.sources[i], s.shift = f16, 16*field(in.Mods[isa.OpSel], i, 1)
		}
	}
	if strings.Contains(in.Op.Name, "mixhi") {
		p.output.shift = 16
	}
	p.output.rest = preserved
	return p
}

// signedDotPart is the dot product whose neg_lo bits say which sources are signed.
func signedDotPart(t *isa.Target, in *isa.Inst) *part {
	if in.Mods[isa.NegLo] != 3 {
		unknown()
	}
	return newPart(t, in, strings.Replace(in.Op.Name, "_iu8", "_i8", 1), 0, len(in.Op.Slots))
}

func (p *part) compute(w *wave, r *results) {
	r.written, r.carries = w.exec(), 0
	if p.output.IsRegister() && !isVector(p.output.Operand) {
		r.written = 1 // a scalar result ignores exec
	}
	carries, exec := w.scalar(p.carryIn), w.exec()
	for lane := range lanesOf(r.written) {
		var raw [3]uint64
		for i := range p.inputs {
			s, from := &p.inputs[i], lane
			if i == 0 && p.shuffle != nil {
				var writes bool
				if from, writes = p.shuffle.source(lane, exec); !writes {
					r.written &^= 1 << lane
				}
			}
			if from >= 0 {
				raw[i] = w.value(w.indexed(s.Operand, i), from)
			}
			raw[i] = s.modify(raw[i], p.sources[i])
		}
		w.operands.lane, w.operands.carry = lane, carries>>lane&1 != 0
		r.values[lane] = p.evaluate(w, &raw)
		r.carries |= bit(w.operands.carry) << lane & r.written
	}
}

func (s *input) modify(raw uint64, n number) uint64 {
	raw = uint64(s.width.extend(raw >> s.shift))
	if s.Flags&isa.Abs != 0 {
		raw &^= 1 << (n.bits - 1)
	}
	if s.Flags&isa.Neg != 0 {
		raw ^= 1 << (n.bits - 1)
	}
	return raw
}

func (p *part) write(w *wave, r *results) {
	if out := &p.output; isVector(out.Operand) {
		to := w.indexed(out.Operand, 3)
		for lane := range lanesOf(r.written) {
			w.setValue(to, lane, out.merge(w.value(to, lane), r.values[lane]))
		}
	} else {
		w.setScalar(out.Operand, r.values[0])
	}
	w.setScalar(p.carryOut, r.carries)
	if p.setsExec {
		w.setScalar(w.execMask(), r.carries)
	}
}

func (out *output) merge(old, value uint64) uint64 {
	n := number{'b', out.bits}
	switch out.rest {
	case signs:
		n.kind = 'i'
	case preserved:
		return old&^(n.mask()<<out.shift) | value&n.mask()<<out.shift
	}
	return uint64(n.extend(value)) << out.shift
}

// indexed applies s_set_gpr_idx_on to the source at a position, or with 3 to the result.
func (w *wave) indexed(o isa.Operand, position int) isa.Operand {
	if w.indexing && o.Kind == isa.VGPR && field(*w.m0(), 12+position, 1) != 0 {
		return displace(o, *w.m0()&0xff)
	}
	return o
}
