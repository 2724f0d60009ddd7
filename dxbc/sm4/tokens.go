package sm4

import (
	"errors"
	"fmt"
	"iter"
	"math"
	"slices"

	"github.com/gpuobj/gpuobj/container"
)

// The first token of an instruction.
const (
	opcodeMask  = 0x7FF
	controlMask = 0x00FFF800
	lengthShift = 24
	maxLength   = 0x7F
	continued   = 1 << 31 // in any token: an extension of it follows
)

// The token that extends an operand.
const (
	modifierToken  = 1
	negateBit      = 1 << 6
	absBit         = 1 << 7
	precisionShift = 14
	nonUniformBit  = 1 << 17
)

// extensionKindMask selects the kind of a token that extends an instruction.
const extensionKindMask = 0x3F

// indexForms lists, by the number that stands for it in a token, how an index is stored.
var indexForms = [...]indexForm{{1, false}, {2, false}, {0, true}, {1, true}, {2, true}}

type indexForm struct {
	words    uint8
	relative bool
}

var errCutShort = errors.New("the instruction ends before its operands do")

// canBeLong reports whether the word that extends the opcode's token is the instruction's length.
func (op Opcode) canBeLong() bool {
	return op == opInterfaceCall || op == opFunctionBody || op == opFunctionTable || op == opInterface || op == opThreadGroup
}

// lengthFollows reports whether the instruction's length is in its second word.
func lengthFollows(token uint32) bool {
	op := Opcode(token & opcodeMask)
	return op == opCustomData || op.canBeLong() && token&continued != 0
}

// statedLength returns the length in words of the instruction that starts words,
// or 0 if that length is impossible.
func statedLength(words []uint32) int {
	length := words[0] >> lengthShift & maxLength
	if lengthFollows(words[0]) {
		if len(words) < 2 || words[1] < 2 {
			return 0
		}
		length = words[1]
	}
	if uint64(length) > uint64(len(words)) {
		return 0
	}
	return int(length)
}

// instructions splits a program's body. A token with an impossible length stands alone.
func instructions(body []uint32) iter.Seq[[]uint32] {
	return func(yield func([]uint32) bool) {
		for len(body) > 0 {
			n := max(statedLength(body), 1)
			if !yield(body[:n:n]) {
				return
			}
			body = body[n:]
		}
	}
}

// leadingWords returns how much of Data comes before the operands.
func (in *Instruction) leadingWords() int {
	switch {
	case in.Opcode == opInterfaceCall:
		return 1
	case in.isMessage():
		return messageHeaderWords
	}
	return 0
}

// A decoder reads one instruction's words. Its first error sticks.
type decoder struct {
	words []uint32
	err   error
}

func (d *decoder) fail(err error) {
	if d.err == nil {
		d.words, d.err = nil, err
	}
}

func (d *decoder) word() uint32 {
	if len(d.words) == 0 {
		d.fail(errCutShort)
		return 0
	}
	word := d.words[0]
	d.words = d.words[1:]
	return word
}

// decode fills in from the words of one instruction. It passes over reserved bits,
// so a caller that must be exact encodes the result and compares.
func (in *Instruction) decode(words []uint32) error {
	in.reset()
	d := decoder{words: words}
	token := d.word()
	in.Opcode, in.Controls = Opcode(token&opcodeMask), token&controlMask
	form := in.Opcode.form()
	switch {
	case statedLength(words) == 0:
		return errors.New("the instruction's length is impossible")
	case form == nil:
		return fmt.Errorf("unknown %v", in.Opcode)
	case in.Opcode == opCustomData:
		in.Controls = token &^ opcodeMask
	}
	if lengthFollows(token) {
		d.word()
	} else {
		d.extensions(in, token)
	}
	for range in.leadingWords() {
		in.Data = append(in.Data, d.word())
	}
	operands := uint32(len(form.roles))
	if in.isMessage() {
		operands = in.get(messageOperands)
	}
	for ; operands > 0 && d.err == nil; operands-- {
		in.Operands = append(in.Operands, Operand{})
		d.operand(&in.Operands[len(in.Operands)-1], 0)
	}
	in.Data = append(in.Data, d.words...)
	return d.err
}

func (d *decoder) extensions(in *Instruction, token uint32) {
	for token&continued != 0 {
		token = d.word()
		kind := int(token & extensionKindMask)
		if kind < 1 || kind > len(in.Extended) {
			d.fail(fmt.Errorf("unknown extended token %#x", token))
			return
		}
		in.Extended[kind-1] = token &^ continued
	}
}

func (d *decoder) operand(o *Operand, depth int) {
	token := d.word()
	o.Register, o.Dimensions = Register(token>>12), uint8(token>>20&3)
	if o.Selection = Selection(token & 3); o.Selection >= Mask {
		o.Selection, o.Components = Mask+Selection(token>>2&3), uint8(token>>4)
	}
	if token&continued != 0 {
		modifiers := d.word()
		o.Negate, o.Abs, o.NonUniform = modifiers&negateBit != 0, modifiers&absBit != 0, modifiers&nonUniformBit != 0
		o.Precision = Precision(modifiers >> precisionShift & 7)
	}
	if err := o.check(depth); err != nil {
		d.fail(err)
		return
	}
	for i := range o.valueWords() {
		o.Values[i] = d.word()
	}
	for i := range o.Dimensions {
		number := int(token >> (22 + 3*i) & 7)
		if number >= len(indexForms) {
			d.fail(fmt.Errorf("unknown index representation %d", number))
			return
		}
		index := &o.Indices[i]
		index.Words = indexForms[number].words
		for range index.Words {
			index.Offset = index.Offset<<32 | uint64(d.word())
		}
		if indexForms[number].relative {
			index.Relative = new(Operand)
			d.operand(index.Relative, depth+1)
		}
	}
}

// check reports a field that no token can hold.
func (o *Operand) check(depth int) error {
	switch {
	case int(o.Register) >= len(registers):
		return fmt.Errorf("unknown register type %d", o.Register)
	case o.Selection > Select:
		return fmt.Errorf("unknown component selection %d", o.Selection)
	case o.Precision != Full && (int(o.Precision) >= len(precisionNames) || precisionNames[o.Precision] == ""):
		return fmt.Errorf("unknown minimum precision %d", o.Precision)
	case int(o.Dimensions) > len(o.Indices):
		return fmt.Errorf("an operand has %d indices", o.Dimensions)
	}
	return container.SyntaxDepth.Check(depth)
}

// encode appends the instruction's words to out.
func (in *Instruction) encode(out []uint32) ([]uint32, error) {
	if len(in.Raw) > 0 {
		return append(out, in.Raw...), nil
	}
	if err := in.check(); err != nil {
		return out, err
	}
	start := len(out)
	out = append(out, uint32(in.Opcode)|in.Controls)
	for _, token := range in.Extended {
		if token != 0 {
			out[len(out)-1] |= continued
			out = append(out, token)
		}
	}
	leading := in.leadingWords()
	out = append(out, in.Data[:leading]...)
	operands := len(out)
	for i := range in.Operands {
		var err error
		if out, err = in.Operands[i].encode(out, 0); err != nil {
			return out, err
		}
	}
	if in.isMessage() { // its header ends with the number and the size of its operands
		out[operands-2], out[operands-1] = uint32(len(in.Operands)), uint32(len(out)-operands)
	}
	out = append(out, in.Data[leading:]...)

	length := uint32(len(out) - start)
	switch {
	case in.Opcode == opCustomData:
	case length <= maxLength:
		out[start] |= length << lengthShift
		return out, nil
	case in.Opcode.canBeLong():
		out[start] |= continued
	default:
		return out, fmt.Errorf("the instruction takes %d words, and the most is %d", length, maxLength)
	}
	return slices.Insert(out, start+1, length+1), nil
}

// check reports what would make the instruction decode as something else.
func (in *Instruction) check() error {
	form, controls := in.Opcode.form(), uint32(controlMask)
	if in.Opcode == opCustomData {
		controls = ^uint32(opcodeMask)
	}
	switch {
	case form == nil:
		return errors.New("unknown opcode")
	case in.Controls&^controls != 0:
		return fmt.Errorf("controls %#x overlap the opcode or the length", in.Controls)
	case len(in.Operands) != len(form.roles) && !in.isMessage():
		return fmt.Errorf("it takes %d operands, not %d", len(form.roles), len(in.Operands))
	case len(in.Data) < in.leadingWords():
		return fmt.Errorf("it needs %d words of data", in.leadingWords())
	case in.Extended != [3]uint32{} && (in.Opcode == opCustomData || in.Opcode.canBeLong()):
		return errors.New("it cannot have extended tokens")
	}
	return nil
}

func (o *Operand) encode(out []uint32, depth int) ([]uint32, error) {
	err := o.check(depth)
	if err != nil {
		return out, err
	}
	start := len(out)
	token := uint32(min(o.Selection, Mask)) | uint32(o.Register)<<12 | uint32(o.Dimensions)<<20
	if o.Selection >= Mask {
		token |= uint32(o.Selection-Mask)<<2 | uint32(o.Components)<<4
	}
	modifiers := bit(o.Negate)*negateBit | bit(o.Abs)*absBit | bit(o.NonUniform)*nonUniformBit |
		uint32(o.Precision)<<precisionShift
	if modifiers != 0 {
		out = append(out, token|continued, modifierToken|modifiers)
	} else {
		out = append(out, token)
	}
	out = append(out, o.Values[:o.valueWords()]...)
	for i, index := range o.Indices[:o.Dimensions] {
		form := index.form()
		out[start] |= uint32(slices.Index(indexForms[:], form)) << (22 + 3*i)
		words := [2]uint32{uint32(index.Offset >> 32), uint32(index.Offset)}
		out = append(out, words[2-form.words:]...)
		if form.relative {
			if out, err = index.Relative.encode(out, depth+1); err != nil {
				return out, err
			}
		}
	}
	return out, nil
}

func (x Index) form() indexForm {
	form := indexForm{relative: x.Relative != nil}
	switch {
	case x.Words > 1 || x.Offset > math.MaxUint32:
		form.words = 2
	case x.Words == 1 || x.Offset != 0 || x.Relative == nil:
		form.words = 1
	}
	return form
}

func bit(set bool) uint32 {
	if set {
		return 1
	}
	return 0
}
