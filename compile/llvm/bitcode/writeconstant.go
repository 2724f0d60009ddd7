package bitcode

import (
	"slices"
	"strings"

	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/compile/llvm/bitstream"
)

// aggregateAbbrevs is the abbreviations that only the module's constants have.
type aggregateAbbrevs struct{ aggregate, string8, cString7, cString6 int }

func (w *writer) constants(constants []*ir.Value, ofModule bool) {
	if len(constants) == 0 {
		return
	}
	w.Enter(blockConstants, 4)
	abbrevs := aggregateAbbrevs{plain, plain, plain, plain}
	if code, array := bitstream.Literal, bitstream.Array(); ofModule {
		abbrevs = aggregateAbbrevs{
			aggregate: w.Define(code(constAggregate), array, upTo(len(w.values))),
			string8:   w.Define(code(constString), array, bitstream.Fixed(8)),
			cString7:  w.Define(code(constCString), array, bitstream.Fixed(7)),
			cString6:  w.Define(code(constCString), array, bitstream.Char6()),
		}
	}
	var t *ir.Type
	for _, c := range constants {
		if c.Type != t {
			t = c.Type
			w.Record(abbrevConstType, constType, w.typeID(t))
		}
		if s, ok := c.Bytes(); ok && !c.IsZero() {
			w.text(stringRecord(s, abbrevs))
		} else {
			w.emit(w.constantRecord(c, abbrevs))
		}
	}
	w.End()
}

func (w *writer) constantRecord(v *ir.Value, abbrevs aggregateAbbrevs) (abbrev, code int) {
	switch {
	case v.IsZero():
		return plain, constNull
	case v.IsUndefined():
		return plain, constUndef
	case v.Op == ir.OpConst && v.Type.Kind != ir.Int:
		w.add(v.Imm)
		return plain, constFloat
	case v.Op == ir.OpConst && v.Type.Bits > 64:
		w.lacks(0, "a constant of more than 64 bits")
		return plain, constUndef
	case v.Op == ir.OpConst:
		w.add(bitstream.Signed(v.Int64()))
		return abbrevConstInteger, constInteger
	case v.Op == ir.OpData, v.Op == ir.OpAggregate && isData(v):
		w.expect(v.Type.Len)
		for i := range v.Type.Len {
			w.add(v.Datum(i))
		}
		return plain, constData
	case v.Op == ir.OpAggregate:
		w.addConstants(v.Args...)
		return abbrevs.aggregate, constAggregate
	case v.Op.IsCast():
		w.add(uint64(v.Op - ir.OpTrunc))
		w.addTypedConstants(v.Args...)
		return abbrevConstCast, constCast
	}
	return plain, w.expressionRecord(v)
}

func stringRecord(s string, abbrevs aggregateAbbrevs) (abbrev, code int, text string) {
	switch text, rest, terminated := strings.Cut(s, "\x00"); {
	case !terminated || rest != "":
		return abbrevs.string8, constString, s
	case bitstream.IsChar6(text):
		return abbrevs.cString6, constCString, text
	case isASCII(text):
		return abbrevs.cString7, constCString, text
	default:
		return plain, constCString, text
	}
}

func (w *writer) addConstants(constants ...*ir.Value) {
	w.expect(len(constants))
	for _, c := range constants {
		w.add(w.constantID(c))
	}
}

func (w *writer) addTypedConstants(constants ...*ir.Value) {
	for _, c := range constants {
		w.add(w.typeID(c.Type), w.constantID(c))
	}
}

func (w *writer) expressionRecord(v *ir.Value) (code int) {
	if v.Op.IsBinary() {
		w.add(binaryOpcode(v.Op))
		w.addConstants(v.Args...)
		w.addFlags(v)
		return constBinary
	}
	switch v.Op {
	case ir.OpGEP:
		w.add(w.typeID(v.Elem()))
		w.addTypedConstants(v.Args...)
		return choose(v.Flags&ir.InBounds != 0, constInBoundsGEP, constGEP)
	case ir.OpSelect:
		w.addConstants(v.Args...)
		return constSelect
	case ir.OpExtractElement:
		w.addTypedConstants(v.Args...)
		return constExtractElement
	case ir.OpInsertElement:
		w.addConstants(v.Args[:2]...)
		w.addTypedConstants(v.Args[2])
		return constInsertElement
	case ir.OpShuffle:
		if code = constShuffle; v.Type != v.Args[0].Type {
			code = constShuffleTyped
			w.add(w.typeID(v.Args[0].Type))
		}
		w.addConstants(v.Args...)
		return code
	case ir.OpICmp, ir.OpFCmp:
		w.addTypedConstants(v.Args[0])
		w.add(w.constantID(v.Args[1]), v.Imm)
		return constCompare
	}
	w.lacks(v.Pos, v.Op.String()+" as a constant")
	return constUndef
}

func binaryOpcode(op ir.Op) uint64 {
	if op < ir.OpFAdd {
		return uint64(op - ir.OpAdd)
	}
	return uint64(slices.Index(floatOps[:], op))
}

// addFlags adds the field of flags and reports whether v has any.
func (w *writer) addFlags(v *ir.Value) bool {
	var field uint64
	for bit, flags := range flagBits(v.Op) {
		field |= flag(v.Flags&flags == flags) << bit
	}
	if field != 0 {
		w.add(field)
	}
	return field != 0
}
