package isa

import (
	"encoding/binary"
	"math/bits"

	"github.com/gpuobj/gpuobj/hsaco/isa/internal/layout"
)

// Decode reads the instruction at the start of code into in, and returns its size in bytes.
// It returns 0, and leaves in meaningless, if there is no whole instruction there.
func (t *Target) Decode(code []byte, in *Inst) int {
	var w layout.Word
	available := min(len(code)/4, len(w))
	for i := range available {
		w[i] = binary.LittleEndian.Uint32(code[4*i:])
	}
	return 4 * t.decodeWords(&w, available, in)
}

// decodeWords returns how many of the words available it took.
func (t *Target) decodeWords(w *layout.Word, available int, in *Inst) int {
	for candidates := t.byPrefix[w[0]>>23]; candidates != 0; candidates &= candidates - 1 {
		f := &t.formats[bits.TrailingZeros64(candidates)]
		if !f.Match.Matches(w) {
			continue
		}
		if op := t.opcodeIn(f, f.Opcode.Get(w)); op != &noOpcode && op.decode(w, available, in) {
			return int(in.Original.Len)
		}
	}
	return 0
}

// decode reports whether the words are an instruction with this opcode.
func (op *Opcode) decode(w *layout.Word, available int, in *Inst) bool {
	if !op.required.Matches(w) {
		return false
	}
	*in = Inst{}
	in.Op = op
	d := decoder{Target: op.target, in: in, w: w, words: op.format.Words}
	if !d.instruction() || d.words > available {
		return false
	}
	in.Original.Len = int32(d.words)
	for i := range d.words {
		in.Original.Word[i] = w[i]
	}
	return true
}

// decoder fills in an instruction whose opcode is known. Its methods report whether the bits mean anything.
type decoder struct {
	*Target
	in    *Inst
	w     *layout.Word
	words int // the length so far
}

func (d *decoder) instruction() bool {
	op := d.in.Op
	for i := range op.modifiers {
		m := &op.modifiers[i]
		if m.field == nil {
			continue
		}
		value := int32(m.field.Bits.Get(d.w)&m.valid - m.field.Bias)
		if m.field.Signed {
			value = signExtend(uint32(value), m.field.Bits.Width())
		}
		if d.in.Mods[m.mod] = value; !m.allows(d.Target, value) {
			return false
		}
	}
	// Backwards, because the size of a vector address depends on the scalar one after it.
	for i := len(op.Slots) - 1; i >= 0; i-- {
		if !d.operand(i) {
			return false
		}
	}
	return true
}

func (d *decoder) operand(i int) bool {
	s, o := &d.in.Op.Slots[i], &d.in.Args[i]
	f := s.field
	switch {
	case s.Class == TakesImmediate:
		return d.number(s, o)
	case f == nil && s.Class == TakesLiteral:
		return d.literal(s, o, s.Dwords == 2)
	case f == nil:
		*o = Regs(Special, VCCLo, int(s.Dwords))
		return true
	}
	code, count := f.Code(d.w), d.in.Dwords(i)
	if count == 0 || s.enabled && f.Enable.Get(d.w) == 0 || f.Off != 0 && code == f.Off {
		return true
	}
	switch d.in.Op.Encoding {
	case EXP:
		code = d.in.exportField(i).Code(d.w)
	case SCRATCH:
		if d.hasNoAddress(s) {
			return true
		}
	}
	switch f.Coding {
	case layout.ScalarOffset:
		return d.scalarOffset(s, o)
	case layout.ImageAddress:
		return d.imageAddress(f, o, count)
	case layout.CompareDest:
		if f.Aux.Get(d.w) == 0 {
			code = VCCLo
		}
	case layout.SecondDest:
		code |= f.Aux.Get(d.w) ^ 1
	}
	if !d.source(s, o, code, count) {
		return false
	}
	if s.Flags != 0 {
		d.flags(s, o)
	}
	return true
}

func (d *decoder) number(s *Slot, o *Operand) bool {
	stored := s.field.Bits.Get(d.w)
	*o = Imm(int64(stored))
	switch {
	case s.field.Signed || s.syntax == label:
		o.Value = int64(signExtend(stored, s.field.Bits.Width()))
	case s.syntax == waitcnt:
		o.Value &= counterMask(d.counters)
	case s.optional && stored == 0:
		*o = Operand{}
	}
	return true
}

// source decodes an operand code.
func (d *decoder) source(s *Slot, o *Operand, code uint32, count int) bool {
	switch {
	case code >= layout.FirstVGPR:
		*o = Regs(VGPR, int(code-layout.FirstVGPR), count)
		if s.Class&TakesAGPR != 0 && (s.Class&TakesVGPR == 0 || s.field.Acc.Get(d.w) != 0) {
			o.Kind = AGPR
		}
		return int(o.Reg)+count <= 256
	case code < codeZero:
		*o = d.scalars[code]
		o.Count = uint8(count)
		if o.Kind == Special {
			return nameOfSpecial(o.Reg, o.Count) != ""
		}
		o.Reg &^= uint16(scalarAlignment(count) - 1) // the hardware ignores these bits
		return o.Kind != None
	case code == codeLiteral, code == codeLiteral64 && d.isGFX125():
		return d.in.Op.format.Literal && d.literal(s, o, code == codeLiteral64)
	}
	if value, ok := d.inlineValue(code, s.Type); ok {
		*o = Imm(value)
		return true
	}
	*o = Regs(Special, int(code), count)
	return d.hasSourceRegister(int(code)) && nameOfSpecial(o.Reg, o.Count) != ""
}

// literal reads the words after the instruction. The kind and value are those that LLVM's text assembles to.
func (d *decoder) literal(s *Slot, o *Operand, wide bool) bool {
	at := d.in.Op.format.Words
	value := int64(d.w[at])
	d.words = max(d.words, at+1)
	if wide {
		d.words, value = at+2, value|int64(d.w[at+1])<<32
		*o = Imm(value)
		// A double prints as its high half if that is all it has, which up to 64 would read as an inline constant.
		readsAsInline := d.in.Op.wideLiteral && s.field != nil && uint32(value) == 0 && uint64(value)>>32 <= 64
		if value>>32 == 0 || s.Type == F64 && (fits(value, 32) || readsAsInline) {
			o.Kind = Literal64
		}
		return s.Type.is64()
	}
	_, inline := d.InlineCode(value, s.Type)
	switch {
	case s.field == nil:
		inline = false
	case s.Type == F64:
		value, inline = value<<32, value <= 64
	case s.Type.is16() && !inline:
		value &= 0xffff
	}
	if *o = Imm(value); inline {
		o.Kind = Literal
	}
	return true
}

func (d *decoder) flags(s *Slot, o *Operand) {
	f := s.field
	o.Flags = OperandFlags(f.Neg.Get(d.w)|f.Abs.Get(d.w)<<1|f.Sext.Get(d.w)<<2) & s.Flags
	if s.Flags&Hi == 0 || o.Kind != VGPR {
		return
	}
	high := f.Hi.Get(d.w) != 0
	if f.Hi.Width() == 0 { // the register number's top bit serves instead
		high, o.Reg = o.Reg >= 128, o.Reg&127
	}
	if high {
		o.Flags |= Hi
	} else {
		o.Flags |= Lo
	}
}

// exportField returns the field that holds an export's source. When compressed, each holds two.
func (in *Inst) exportField(slot int) *layout.Field {
	if in.Mods[Compr] != 0 {
		slot = (slot + 1) / 2
	}
	return in.Op.Slots[slot].field
}
