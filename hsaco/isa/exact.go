package isa

import (
	"slices"
	"strconv"
	"strings"

	"github.com/gpuobj/gpuobj/hsaco/isa/internal/layout"
)

// Several encodings may print alike. Those that the text does not assemble to keep their words in
// Inst.Original and, as text, in a comment. Both count only while they still decode to the instruction.

const encodingComment = "/* encoding:"

// keepsOriginal reports whether an instruction is still as decoded, although encoding it gave other words or a fault.
func (t *Target) keepsOriginal(in *Inst, encoded *Words, fault fault) bool {
	if in.Original.Len == 0 || fault.message == "" && *encoded == in.Original {
		return false
	}
	var decoded Inst
	t.decodeWords(in.Original.bits(), int(in.Original.Len), &decoded)
	return decoded == *in
}

func (w *Words) bits() *layout.Word { return (*layout.Word)(&w.Word) }

// needsComment reports whether a decoded instruction's text would assemble to other words.
func (t *Target) needsComment(in *Inst, text []byte) bool {
	words, fault := t.encode(in, terse)
	if in.Op.shadowed && fault.message == "" {
		words, _ = t.assemble(string(text), new(Inst), terse)
	}
	return t.keepsOriginal(in, &words, fault)
}

// Canonical reports whether a decoded instruction's text gives the same words with no comment.
func (t *Target) Canonical(in *Inst) bool { return !t.needsComment(in, t.appendInstruction(nil, in)) }

// UnusedSources reports whether a decoded instruction has any, and whether they are as FillingSources writes them.
func (in *Inst) UnusedSources() (has, filled bool) {
	return in.Op.unused != 0, in.Original.Word[1]&in.Op.unused != 0
}

func (t *Target) appendEncodingComment(dst []byte, in *Inst) []byte {
	dst = append(append(dst, ' '), encodingComment...)
	for _, word := range in.Original.Word[:in.Original.Len] {
		dst = append(dst, ' ')
		for shift := 28; shift >= 0; shift -= 4 {
			dst = append(dst, "0123456789ABCDEF"[word>>shift&15])
		}
	}
	var halves Inst
	if t.HidesHalves(in, &halves) {
		dst = t.appendInstruction(append(dst, " = "...), &halves)
	}
	return append(dst, " */"...)
}

// HidesHalves reports whether a decoded instruction uses the high half of a register but has an opcode that
// cannot say so, as on gfx12. It decodes into halves with the opcode that can.
func (t *Target) HidesHalves(in, halves *Inst) bool {
	if t.halves() == 0 {
		return false
	}
	for op := range t.Forms(in.Op.Name) {
		if op != in.Op && op.format == in.Op.format && op.decode(in.Original.bits(), int(in.Original.Len), halves) {
			return slices.ContainsFunc(halves.Args[:], func(o Operand) bool { return o.Flags&Hi != 0 })
		}
	}
	return false
}

// restore decodes the words in a line's encoding comment, and reports whether the line still says what they do.
// An edit wins over them, unless it would silently lose a high half.
func (t *Target) restore(line string, in *Inst) (bool, error) {
	if strings.IndexByte(line, '*') < 0 {
		return false, nil
	}
	text, comment, _ := strings.Cut(line, encodingComment)
	var w layout.Word
	count := 0
	for digits := range strings.FieldsSeq(comment) {
		if len(digits) != 8 || count == len(w) {
			break
		}
		word, err := strconv.ParseUint(digits, 16, 32)
		if err != nil {
			break
		}
		w[count] = uint32(word)
		count++
	}
	if count == 0 || t.decodeWords(&w, count, in) != count {
		return false, nil
	}
	var buffer [256]byte
	if string(t.appendInstruction(buffer[:0], in)) == strings.TrimSpace(text) {
		return true, nil
	}
	var halves Inst
	if t.HidesHalves(in, &halves) && !containsAny(text, ".h", ".l") {
		return false, &SyntaxError{len(text),
			"this edit would lose the high halves that the comment shows; write them with .h, or delete the comment"}
	}
	return false, nil
}
