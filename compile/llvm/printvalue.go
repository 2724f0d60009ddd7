package llvm

import (
	"bytes"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/container/grow"
)

// maxTypeName keeps a type in a message short.
const maxTypeName = 200

// typeName returns a type's text, for a message.
func typeName(t *ir.Type) string {
	p := printer{limit: maxTypeName, foreseen: maxTypeName}
	p.typ(t)
	return string(p.buf)
}

// memo is what the printer knows of a text: its place in texts from 1, or else minus how often it came.
type memo int32

// maxCached is the length of the longest text that the printer remembers.
const maxCached = 4096

// remember prints a text, and keeps it once it has come three times. Most constants and types never do.
func (p *printer) remember(m *memo, print func()) {
	switch start := len(p.buf); {
	case p.full():
	case *m > 0:
		p.put(p.texts[*m-1])
	case *m > -2: // it has not come twice yet
		*m--
		print()
	default:
		if print(); len(p.buf)-start <= maxCached {
			*m = p.keep(start)
		}
	}
}

// keep remembers what has been printed from start on.
func (p *printer) keep(start int) memo {
	p.texts = grow.Append(p.texts, string(p.buf[start:]))
	return memo(len(p.texts))
}

func (p *printer) typ(t *ir.Type) {
	if int(t.ID) < len(p.types) {
		p.remember(&p.types[t.ID], func() { p.spellType(t) })
	} else if !p.full() {
		p.spellType(t)
	}
}

func (p *printer) spellType(t *ir.Type) {
	if t.MinPrecision {
		p.put("min ")
	}
	switch t.Kind {
	case ir.Int:
		p.putAll(signLetters[t.Sign:t.Sign+1], strconv.Itoa(t.Bits))
	case ir.Float:
		p.put(floatWords.word(t.Bits))
	case ir.BFloat:
		p.put("bfloat")
	case ir.Pointer:
		p.pointerType(t)
	case ir.Vector:
		p.sequence("<", t, ">")
	case ir.Matrix:
		p.sequence("matrix<", t, ">")
	case ir.Array:
		p.sequence("[", t, "]")
	case ir.Struct:
		if t.Name != "" {
			p.put("%")
			p.name(t.Name)
		} else {
			p.structBody(t)
		}
	case ir.Func:
		p.typ(t.Elem)
		p.put(" ")
		p.parameters(t, func(int) {})
	case ir.Target:
		p.targetType(t)
	case ir.Handle:
		p.handleType(t)
	default:
		p.put(plainTypeWords.word(t.Kind))
	}
}

func (p *printer) pointerType(t *ir.Type) {
	if t.Elem == nil {
		p.put("ptr")
		p.addressSpace(" ", t.Space, "")
		return
	}
	p.typ(t.Elem)
	p.addressSpace(" ", t.Space, "")
	p.put("*")
}

func (p *printer) addressSpace(before string, space ir.Space, after string) {
	if space == 0 {
		return
	}
	word := spaceWords.word(space)
	if word == "" {
		word = strconv.Itoa(int(space))
	}
	p.putAll(before, "addrspace(", word, ")", after)
}

func (p *printer) sequence(opening string, t *ir.Type, closing string) {
	p.putAll(opening, strconv.Itoa(t.Len), " x ")
	p.typ(t.Elem)
	p.put(closing)
}

// parameters prints those of the function type t, calling after for what follows each one's type.
func (p *printer) parameters(t *ir.Type, after func(i int)) {
	p.put("(")
	for i, param := range t.Fields {
		p.comma(i)
		p.typ(param)
		after(i)
	}
	if t.Variadic {
		p.comma(len(t.Fields))
		p.put("...")
	}
	p.put(")")
}

func (p *printer) structBody(t *ir.Type) {
	if t.Opaque {
		p.put("opaque")
		return
	}
	p.parts(t, len(t.Fields), func(i int) {
		if p.typ(t.Fields[i]); i < len(t.Members()) && !p.old {
			printRecord(p, " member", &t.Members()[i])
		}
	})
}

// parts prints n parts in the brackets that go with a composite type.
func (p *printer) parts(t *ir.Type, n int, part func(i int)) {
	opening, closing := brackets(t)
	padding := ""
	if t.Kind == ir.Struct && n > 0 {
		padding = " "
	}
	p.putAll(opening, padding)
	for i := 0; i < n && !p.full(); i++ {
		p.comma(i)
		part(i)
	}
	p.putAll(padding, closing)
}

func (p *printer) targetType(t *ir.Type) {
	p.put("target(")
	p.quoted(t.Name)
	for _, field := range t.Fields {
		p.put(", ")
		p.typ(field)
	}
	for _, n := range t.Ints() {
		p.put(", ")
		p.int(int64(n))
	}
	p.put(")")
}

// operand prints a value with its type.
func (p *printer) operand(v *ir.Value) {
	if v.Present() {
		p.typ(v.Type)
		p.put(" ")
	}
	p.value(v)
}

func (p *printer) operands(args []*ir.Value) {
	for i, arg := range args {
		p.comma(i)
		p.operand(arg)
	}
}

func (p *printer) value(v *ir.Value) {
	switch {
	case p.full():
	case v.Op == ir.OpReplaced:
		p.value(v.Current())
	case v.IsLocal() || v.Op == ir.OpDeleted:
		var l label
		if int(v.ID) < len(p.values) {
			l = p.values[v.ID]
		}
		p.label("%", l)
	case v.Op == ir.OpMetadata:
		p.metadata(v.Metadata())
	case v.Op == ir.OpConst && v.Type.Kind == ir.Int: // as quick to print as to look up
		p.scalar(v)
	default:
		p.remember(&p.constants[v.ID], func() { p.constant(v) })
	}
}

func (p *printer) constant(v *ir.Value) {
	switch t := v.Type; v.Op {
	case ir.OpConst:
		p.scalar(v)
	case ir.OpZero:
		if t.Kind == ir.Pointer {
			p.put("null")
		} else {
			p.put("zeroinitializer")
		}
	case ir.OpUndef, ir.OpPoison, ir.OpAbsent:
		p.put(v.Op.String())
	case ir.OpGlobal, ir.OpFunc:
		p.put("@")
		p.name(v.Name())
	case ir.OpAsm:
		text, constraints, _ := strings.Cut(v.Name(), "\x00")
		p.put("asm sideeffect ")
		p.quoted(text)
		p.put(", ")
		p.quoted(constraints)
	case ir.OpAggregate, ir.OpData:
		p.aggregate(v)
	default:
		p.opcode(v)
		p.put(" (")
		p.computation(v, p.operand)
		p.put(")")
	}
}

func (p *printer) aggregate(v *ir.Value) {
	text, isString := v.Bytes()
	switch t := v.Type; {
	case isString && t.Elem == p.m.I8:
		p.put("c")
		p.quoted(text)
	case v.Op == ir.OpData:
		p.data(v)
	case t.Kind == ir.Vector && t.Len <= maxSplat && !p.old && len(v.Args) > 0 && v.Args[0].Op == ir.OpConst &&
		!slices.ContainsFunc(v.Args, func(part *ir.Value) bool { return part != v.Args[0] }):
		p.put("splat (")
		p.operand(v.Args[0])
		p.put(")")
	default:
		p.parts(t, len(v.Args), func(i int) { p.operand(v.Args[i]) })
	}
}

func (p *printer) data(v *ir.Value) {
	element := ir.Value{Type: v.Type.Elem}
	p.parts(v.Type, v.Type.Len, func(i int) {
		element.Imm = v.Datum(i)
		p.typ(element.Type)
		p.put(" ")
		p.scalar(&element)
	})
}

func (p *printer) scalar(v *ir.Value) {
	switch t := v.Type; {
	case t.IsBool():
		p.buf = strconv.AppendBool(p.buf, v.Imm != 0)
	case t.Kind == ir.Int && t.Sign == ir.Unsigned:
		p.uint(v.Imm)
	case t.Kind == ir.Int:
		p.int(v.Int64())
	case t.Bits == 16:
		p.putAll("0x", shortFloatLetter(t))
		p.hex(v.Imm, 4)
	default:
		p.float(v)
	}
}

// float prints six decimals if they are exact, and otherwise the bits of a double.
func (p *printer) float(v *ir.Value) {
	x := v.Float64()
	shortest := strconv.AppendFloat(make([]byte, 0, 32), math.Abs(x), 'e', -1, 64)
	if digits := bytes.IndexByte(shortest, 'e'); digits > 0 && digits <= len("1.234567") {
		p.buf = strconv.AppendFloat(p.buf, x, 'e', 6, 64)
		return
	}
	bits := math.Float64bits(x)
	if v.Type.Bits == 64 {
		bits = v.Imm
	} else if math.IsNaN(x) { // the hardware has made it quiet
		bits = v.Imm>>31<<63 | 0x7ff<<52 | v.Imm<<41>>12
	}
	p.put("0x")
	p.hex(bits, 16)
}

func (p *printer) hex(n uint64, digits int) {
	for shift := 4 * (digits - 1); shift >= 0; shift -= 4 {
		p.buf = append(p.buf, hexDigits[n>>shift&15])
	}
}
