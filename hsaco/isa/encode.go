package isa

import (
	"encoding/binary"
	"fmt"
	"math"

	"github.com/gpuobj/gpuobj/hsaco/isa/internal/layout"
)

// Encode appends an instruction's bytes to dst. Its opcode must be one of this target's.
func (t *Target) Encode(dst []byte, in *Inst) ([]byte, error) {
	if in.Op == nil || in.Op.target != t {
		return dst, fmt.Errorf("the instruction has no opcode of %s in wave%d", t.Name, t.WaveSize)
	}
	if mod, ok := in.strayModifier(); ok {
		return dst, fmt.Errorf("%s takes no %s", in.Op.Name, mod)
	}
	words, fault := t.encode(in, explained)
	switch {
	case t.keepsOriginal(in, &words, fault):
		words = in.Original
	case fault.message != "":
		return dst, fmt.Errorf("%s: %s", in.Op.Name, fault.message)
	}
	return words.append(dst), nil
}

// strayModifier finds a modifier that is set although the opcode does not take it.
func (in *Inst) strayModifier() (Mod, bool) {
	for mod := range modCount {
		if in.Mods[mod] != 0 && !in.Op.Has(mod) {
			return mod, true
		}
	}
	return 0, false
}

func (w *Words) append(dst []byte) []byte {
	for _, word := range w.Word[:w.Len] {
		dst = binary.LittleEndian.AppendUint32(dst, word)
	}
	return dst
}

// encoder gathers an instruction's bits. It keeps the first fault and carries on.
type encoder struct {
	*Target
	wording
	in      *Inst
	w       layout.Word
	words   int
	place   int
	fault   fault
	claimed layout.Word // Acc bits, which operands may share, that have been set

	literal      uint64
	literalWords int
	symbolic     bool // the literal is yet to be filled in
	bus          constantBus
}

func (e *encoder) fail(message string) {
	if e.fault.message == "" {
		e.fault = fault{e.place, message}
	}
}

func (t *Target) encode(in *Inst, w wording) (Words, fault) {
	op := in.Op
	e := encoder{Target: t, wording: w, in: in, w: op.template, words: op.format.Words}
	e.modifiers()
	if op.hidden.Kind != None {
		e.useBus(op.hidden)
	}
	for i := 0; i < len(op.Slots) && e.fault.message == ""; i++ {
		e.place = i
		e.operand(&op.Slots[i], &in.Args[i])
	}
	if e.fault.message == "" {
		e.checkRules()
	}
	for i := range e.literalWords {
		e.w[e.words+i] = uint32(e.literal >> (32 * i))
	}
	return Words{e.w, int32(e.words + e.literalWords)}, e.fault
}

func (e *encoder) modifiers() {
	for i := range e.in.Op.modifiers {
		m := &e.in.Op.modifiers[i]
		value := e.in.Mods[m.mod]
		if value == m.standard || m.field == nil {
			continue // the template has it, or an operand does
		}
		if !m.holds(value) || !m.allows(e.Target, value) {
			e.place = MaxArgs + int(m.mod)
			e.fail(m.complaint(value))
		}
		m.set(&e.w, value)
	}
}

func (e *encoder) operand(s *Slot, o *Operand) {
	f, count := s.field, e.in.Dwords(e.place)
	switch {
	case o.Kind == None:
		e.absent(s, count)
		return
	case count == 0:
		e.fail("with these modifiers and addresses the instruction has no " + s.Role)
		return
	case o.Flags&^s.Flags != 0 || o.Flags&(Hi|Lo) != 0 && o.Kind != VGPR:
		e.fail(e.join(s.Role, " cannot take this modifier"))
	}
	switch {
	case s.Class == TakesImmediate:
		e.number(s, o)
	case f == nil && s.Class == TakesLiteral:
		e.constant(s, o)
	case f == nil:
		if *o != Regs(Special, VCCLo, count) {
			e.fail(e.join("expected ", nameOfSpecial(VCCLo, s.Dwords)))
		} else if s.Access == Read {
			e.useBus(*o)
		}
	case f.Coding == layout.ScalarOffset:
		e.scalarOffset(s, o)
	case f.Coding == layout.ImageAddress:
		e.imageAddress(s, o, count)
	default:
		e.store(s, o, e.source(s, o, count))
	}
}

// absent encodes an operand that is left out or "off".
func (e *encoder) absent(s *Slot, count int) {
	switch {
	case count == 0, s.enabled, s.Class == TakesImmediate && s.optional:
	case s.size == scratchAddress && e.set == gfx1030:
	case s.field != nil && s.field.Off != 0:
		s.field.SetCode(&e.w, e.offCode(s))
	default:
		e.fail(e.expected(s, count))
	}
}

func (e *encoder) number(s *Slot, o *Operand) {
	width := s.field.Bits.Width()
	switch {
	case o.Kind != Const && (o.Kind != Symbolic || s.syntax != label):
		e.fail("expected a number")
	case !fits(o.Value, width), s.field.Signed && o.Value >= 1<<(width-1):
		e.fail(fmt.Sprintf("%d does not fit in %d bits", o.Value, width))
	case s.syntax == parameter && int(o.Value) >= len(parameters),
		s.syntax == exportTarget && exportTargets.name(e.Target, o.Value) == "":
		e.fail(fmt.Sprintf("%s has no %s %d", e.Name, s.Role, o.Value))
	case o.Kind == Symbolic && o.Value > math.MaxInt16:
		e.fail(fmt.Sprintf("a branch cannot go %d words forward", o.Value))
	}
	s.field.Bits.Set(&e.w, uint32(o.Value))
}

// store writes an operand's code and flags.
func (e *encoder) store(s *Slot, o *Operand, code uint32) {
	f := s.field
	if s.Flags != 0 {
		code = e.flags(s, o, code)
	}
	if s.enabled {
		f.Enable.Set(&e.w, 1)
	}
	switch {
	case e.in.Op.Encoding == EXP:
		if f = e.in.exportField(e.place); e.in.Mods[Compr] != 0 && e.place%2 == 0 &&
			e.in.Args[e.place-1].Kind != None && e.in.Args[e.place-1] != *o {
			e.fail("a compressed export names each register twice")
		}
	case f.Coding == layout.CompareDest && code == VCCLo:
		return
	case f.Coding == layout.CompareDest:
		f.Aux.Set(&e.w, 1)
	case f.Coding == layout.SecondDest:
		if code&1 == f.Aux.Get(&e.w) {
			e.fail("one result must go to an even register and the other to an odd one")
		}
		code &^= 1
	}
	if !f.SetCode(&e.w, code) || f.Off != 0 && code == f.Off && !s.optional {
		e.fail(e.expected(s, int(s.Dwords)))
	}
}

func (e *encoder) flags(s *Slot, o *Operand, code uint32) uint32 {
	f := s.field
	if o.Flags&Neg != 0 {
		f.Neg.Set(&e.w, 1)
	}
	if o.Flags&Abs != 0 {
		f.Abs.Set(&e.w, 1)
	}
	if o.Flags&Sext != 0 {
		f.Sext.Set(&e.w, 1)
	}
	switch {
	case s.Flags&Hi == 0 || o.Kind != VGPR:
	case f.Hi.Width() == 0 && o.Reg > 127:
		e.fail("this encoding reaches halves of registers only up to v127")
	case o.Flags&Lo != 0 && f.Hi.Get(&e.w) != 0:
		e.fail("op_sel picks the high half of this register")
	case o.Flags&Hi != 0 && f.Hi.Width() == 0:
		code |= 128
	case o.Flags&Hi != 0:
		f.Hi.Set(&e.w, 1)
	}
	return code
}

// source returns the operand code of a register or constant.
func (e *encoder) source(s *Slot, o *Operand, count int) uint32 {
	takes := TakesSGPR
	switch o.Kind {
	case VGPR:
		takes = TakesVGPR
	case AGPR:
		takes = TakesAGPR
	case Const, Literal, Literal64, Symbolic:
		return e.constant(s, o)
	}
	if o.Kind == Special && o.Reg == LDSDirect { // it has a value for each lane, like a VGPR
		takes = TakesVGPR
	}
	if s.Class&takes == 0 || int(o.Count) != count || !o.IsRegister() {
		e.fail(e.expected(s, count))
		return 0
	}
	if o.Kind != VGPR && o.Kind != AGPR {
		return e.scalar(s, o)
	}
	e.checkVector(int(o.Reg), count)
	if s.lowOnly && o.Reg > 127 {
		e.fail("this encoding reaches 16-bit registers only up to v127")
	}
	if s.eitherVectorFile() {
		acc, value := &s.field.Acc, uint32(o.Kind-VGPR)
		if acc.Get(&e.claimed) != 0 && acc.Get(&e.w) != value {
			e.fail("these operands must be all VGPRs or all AGPRs")
		}
		acc.Set(&e.claimed, 1)
		acc.Set(&e.w, value)
	}
	return layout.FirstVGPR + uint32(o.Reg)
}

func (e *encoder) scalar(s *Slot, o *Operand) uint32 {
	code, ok := e.scalarCode(o.Kind, int(o.Reg))
	if o.Kind == Special {
		ok = ok && nameOfSpecial(o.Reg, o.Count) != ""
		e.checkSpecial(s, o)
	} else if o.Count > 1 {
		_, ok = e.scalarCode(o.Kind, int(o.Reg)+int(o.Count)-1)
		if alignment := scalarAlignment(int(o.Count)); int(o.Reg)%alignment != 0 {
			e.fail(fmt.Sprintf("%d scalar registers must start at a multiple of %d", o.Count, alignment))
		}
	}
	if !ok {
		e.fail(e.Name + " has no such register")
	}
	if s.Access == Read && e.in.Op.busLimit != 0 {
		e.useBus(Operand{Kind: o.Kind, Reg: o.Reg, Count: o.Count})
	}
	return code
}

// constant returns the code of an inline constant, or records the literal.
func (e *encoder) constant(s *Slot, o *Operand) uint32 {
	if !s.holdsConstant(o) {
		e.fail(fmt.Sprintf("%#x does not fit in %s", o.Value, s.Role))
	}
	if o.Kind == Const && s.Class&TakesInline != 0 {
		if code, ok := e.InlineCode(o.Value, s.Type); ok {
			return code
		}
	}
	if s.Class&TakesLiteral == 0 || o.IsRegister() || o.Kind == List {
		e.fail(e.expected(s, int(s.Dwords)))
		return 0
	}
	bits, words, code := uint64(uint32(o.Value)), 1, uint32(codeLiteral)
	canBeWide := e.isGFX125() && s.Type.is64() && e.in.Op.format.Words == 1
	switch needsWide := e.in.Op.wideLiteral || s.needsWideLiteral(o); {
	case canBeWide && (needsWide || o.Kind == Symbolic || o.Kind == Const && s.Type == B64 && o.Value>>31 != 0):
		bits, words, code = uint64(o.Value), 2, codeLiteral64
	case needsWide:
		e.fail("this needs a 64-bit literal, which the instruction cannot have")
	case s.Type == F64 && o.Kind != Symbolic:
		bits = uint64(o.Value) >> 32
	case s.Type.is16() && s.Type != B16 && o.Kind == Const && s.field != nil:
		bits &= math.MaxUint16
	}
	if e.literalWords != 0 && (bits != e.literal || words != e.literalWords || e.symbolic != (o.Kind == Symbolic)) {
		e.fail("an instruction can have only one literal")
	}
	e.literal, e.literalWords, e.symbolic = bits, words, o.Kind == Symbolic
	e.useBus(Operand{Kind: Literal, Count: s.Dwords})
	return code
}

// holdsConstant reports whether a constant is within the slot's width.
func (s *Slot) holdsConstant(o *Operand) bool {
	switch {
	case s.Type.is64():
		return true
	case s.Type.is16() && o.Kind == Const && s.field != nil:
		for i := range inlineFloats {
			if s.Type.inlineFloat(i) == o.Value {
				return true
			}
		}
		return fits(o.Value, 16)
	}
	return fits(o.Value, 32)
}

// needsWideLiteral reports whether 32 bits will not do: they are the high half of a double, the low half of an integer.
func (s *Slot) needsWideLiteral(o *Operand) bool {
	switch {
	case o.Kind == Literal64:
		return true
	case s.Type == F64 && o.Kind != Symbolic:
		return uint32(o.Value) != 0
	}
	return !fits(o.Value, 32)
}
