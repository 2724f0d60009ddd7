package isa

// AppendText appends an instruction as llvm-objdump prints it. If it is as decoded, and that text would not
// assemble to the same bits, they follow in a comment.
func (t *Target) AppendText(dst []byte, in *Inst) []byte {
	start := len(dst)
	dst = t.appendInstruction(dst, in)
	if in.Original.Len != 0 && t.needsComment(in, dst[start:]) {
		dst = t.appendEncodingComment(dst, in)
	}
	return dst
}

// String returns the instruction's text.
func (in *Inst) String() string { return string(in.Op.target.AppendText(nil, in)) }

func (t *Target) appendInstruction(dst []byte, in *Inst) []byte {
	op := in.Op
	dst = append(dst, op.mnemonics[0]...)
	if in.Args[1].Kind == List && op.Slots[1].padded {
		dst = append(dst, ' ')
	}
	comma := false
	for i := range op.Slots {
		s, o := &op.Slots[i], &in.Args[i]
		if i == op.second && i > 0 {
			dst, comma = append(append(dst, " :: "...), op.mnemonics[1]...), false
		}
		if o.Kind == None && s.optional && !in.anyAfter(i) {
			continue
		}
		if comma {
			dst = append(dst, ',')
		}
		dst, comma = t.appendOperand(append(dst, ' '), in, s, o), s.syntax != exportTarget
	}
	for i := range op.modifiers {
		m := &op.modifiers[i]
		value := in.Mods[m.mod]
		if value != m.standard || m.always || m.field == nil && in.showsAddedOffset() {
			dst = m.append(append(dst, ' '), in, value)
		}
	}
	return dst
}

// anyAfter reports whether an optional operand must be written after all, since the optional one after it is there.
func (in *Inst) anyAfter(slot int) bool {
	return slot+1 < len(in.Op.Slots) && in.Op.Slots[slot+1].optional && in.Args[slot+1].Kind != None
}

// showsAddedOffset reports whether a scalar load prints an offset even of zero.
func (in *Inst) showsAddedOffset() bool {
	o := &in.Args[len(in.Op.Slots)-1]
	return in.Op.target.Generation >= GFX12 && o.IsRegister()
}

func (t *Target) appendOperand(dst []byte, in *Inst, s *Slot, o *Operand) []byte {
	if o.Flags&(Neg|Abs|Sext) == 0 {
		return t.appendValue(dst, in, s, o)
	}
	var before, after string
	switch {
	case o.Flags&Sext != 0:
		before, after = "sext(", ")"
	case o.Flags&(Neg|Abs) == Neg|Abs:
		before, after = "-|", "|"
	case o.Flags&Abs != 0:
		before, after = "|", "|"
	case o.Kind == Const || o.Kind == Symbolic: // -1 would be another constant
		before, after = "neg(", ")"
	default:
		before = "-"
	}
	return append(t.appendValue(append(dst, before...), in, s, o), after...)
}

func (t *Target) appendValue(dst []byte, in *Inst, s *Slot, o *Operand) []byte {
	switch o.Kind {
	case None:
		return append(dst, "off"...)
	case Symbolic:
		return append(dst, in.Expr...)
	case List:
		separator := "["
		for _, part := range in.Addresses[:o.Count] {
			dst, separator = appendRegisters(append(dst, separator...), VGPR, uint16(part.First), part.Count), ", "
		}
		return append(dst, ']')
	case Const, Literal, Literal64:
		switch {
		case s.Class == TakesImmediate:
			return t.appendNumber(dst, s, o.Value)
		case s.field != nil && s.field.Further != nil:
			return appendSignedHex(dst, o.Value)
		}
		return t.appendConstant(dst, s, o)
	}
	dst = appendRegisters(dst, o.Kind, o.Reg, o.Count)
	switch {
	case o.Flags&Hi != 0:
		return append(dst, ".h"...)
	case s.Flags&Hi != 0 && o.Kind == VGPR:
		return append(dst, ".l"...)
	}
	return dst
}
