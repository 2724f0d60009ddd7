package llvm

import (
	"math"
	"math/big"
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"github.com/gpuobj/gpuobj/compile/ir"
)

// maxSplat bounds the memory that a few characters of text can ask for.
const maxSplat = 1024

func (p *parser) typedValue() *ir.Value { return p.value(p.typ()) }

// value parses a value that must have type t.
func (p *parser) value(t *ir.Type) *ir.Value {
	at := p.tok.pos
	var v *ir.Value
	switch {
	case t.Kind == ir.Meta:
		return p.m.MetadataOperand(p.metadataOperand())
	case !t.IsStorable() && t.Kind != ir.Token:
		p.fail("no value can have type " + typeName(t))
	case p.tok.kind == tokLocal:
		v = p.local(t)
	case p.tok.kind == tokGlobal:
		v = p.symbol(p.next(), t)
	case p.atNumber() && t.Kind == ir.Int && 64 < t.Bits && t.Bits <= 128 && p.mode != exactDXIL && !isHexInteger(p.tok.text):
		return p.wideInteger(t)
	case p.atNumber():
		return p.m.Const(t, p.number(t))
	default:
		p.descend(&p.valueDepth)
		v = p.constant(t)
		p.valueDepth--
	}
	p.checkType(at, v.Type, t)
	return v
}

func (p *parser) checkType(at int, actual, stated *ir.Type) {
	if actual != stated {
		p.failAt(at, "'"+p.spelling(at)+"' has type "+typeName(actual)+", not "+typeName(stated))
	}
}

// symbol returns the address of a variable or function, which has type t unless it
// is already known.
func (p *parser) symbol(name token, t *ir.Type) *ir.Value {
	b := p.symbols.lookup(name)
	if b.value == nil {
		b.value = p.m.Forward(t)
	}
	return b.value
}

func (p *parser) constant(t *ir.Type) *ir.Value {
	if p.tok.kind == '[' || p.tok.kind == '<' || p.tok.kind == '{' {
		return p.aggregate(t)
	}
	at := p.tok.pos
	switch word := p.acceptOneOf("undef", "true", "false", "poison", "zeroinitializer", "null", "c", "splat"); word {
	case "undef":
		return p.m.Undef(t)
	case "true", "false":
		return p.m.ConstBool(word == "true")
	case "poison":
		return p.m.Poison(t)
	case "null", "zeroinitializer":
		if word == "null" && t.Kind != ir.Pointer {
			p.failAt(at, "null is a pointer, not "+typeName(t))
		}
		return p.m.Zero(t)
	case "c":
		text := p.quoted()
		if p.mode == exactDXIL {
			return p.m.Data(p.m.Array(p.m.I8, len(text)), text)
		}
		parts := make([]*ir.Value, len(text))
		for i := range parts {
			parts[i] = p.m.Const(p.m.I8, uint64(text[i]))
		}
		return p.m.Aggregate(p.m.Array(p.m.I8, len(parts)), parts)
	case "splat":
		if t.Kind != ir.Vector || t.Len > maxSplat {
			p.failAt(at, "splat makes vectors of up to "+strconv.Itoa(maxSplat)+" lanes, not "+typeName(t))
		}
		p.expect('(')
		lane := p.part(t.Elem)
		p.expect(')')
		return p.m.Aggregate(t, slices.Repeat([]*ir.Value{lane}, t.Len))
	}
	return p.constantExpression()
}

// part parses a constant with its type, which must be t.
func (p *parser) part(t *ir.Type) *ir.Value {
	at, stated := p.here(), p.typ()
	if stated != t {
		p.failAt(at, "expected a part of type "+typeName(t)+", not "+typeName(stated))
	}
	return p.value(t)
}

func (p *parser) aggregate(t *ir.Type) *ir.Value {
	at := p.tok.pos
	if !t.IsComposite() {
		p.expected("a value of type " + typeName(t))
	}
	if p.mode == exactDXIL && t.Kind == ir.Array && t.Elem.IsDatum() {
		if data := p.data(t); data != nil {
			return data
		}
	}
	opening, closing := brackets(t)
	for _, mark := range []byte(opening) {
		p.expect(tokenKind(mark))
	}
	base := len(p.args)
	miscounted := func() { p.failAt(at, typeName(t)+" has "+strconv.Itoa(t.NumParts())+" parts") }
	p.list(tokenKind(closing[0]), func() {
		switch {
		case t.Kind == ir.Struct && t.Fields == nil && !t.Opaque:
			p.fail("the type " + typeName(t) + " has no fields here; define it before its constants")
		case len(p.args)-base == t.NumParts():
			miscounted()
		}
		p.push(p.part(t.Part(len(p.args) - base)))
	})
	parts := p.m.CopyArgs(p.args[base:])
	p.args = p.args[:base]
	if len(parts) != t.NumParts() {
		miscounted()
	}
	if t.Packed {
		p.expect('>')
	}
	return p.m.Aggregate(t, parts)
}

// data parses an array that holds nothing but numbers. If t's is another, it takes nothing and returns nil.
func (p *parser) data(t *ir.Type) *ir.Value {
	lexer, first := p.lexer, p.tok
	var packed []byte
	count := 0
	for mark := tokenKind('['); count < t.Len && p.accept(mark) && p.typ() == t.Elem && p.atNumber(); mark = ',' {
		packed = t.Elem.AppendDatum(packed, p.number(t.Elem))
		count++
	}
	if count == t.Len && p.accept(']') {
		return p.m.Data(t, string(packed))
	}
	p.lexer, p.tok = lexer, first
	return nil
}

// brackets returns what encloses a constant of a composite type.
func brackets(t *ir.Type) (opening, closing string) {
	switch {
	case t.Packed:
		return "<{", "}>"
	case t.Kind == ir.Struct:
		return "{", "}"
	case t.Kind == ir.Vector:
		return "<", ">"
	}
	return "[", "]"
}

func (p *parser) constantExpression() *ir.Value {
	at := p.tok.pos
	op, ok := opNamed(p.word())
	if !ok || op > ir.OpGEP || op == ir.OpConstruct {
		p.expected("a value", "undef", "poison", "zeroinitializer", "null", "true", "false")
	}
	p.next()
	v := ir.Value{Op: op, Flags: p.flags(op)}
	p.predicate(&v)
	p.expect('(')
	base := len(p.args)
	p.computation(&v, p.typedOperand)
	p.expect(')')
	v.Args = slices.Clone(p.args[base:])
	p.args = p.args[:base]
	if slices.ContainsFunc(v.Args, (*ir.Value).IsLocal) {
		p.failAt(at, "a constant expression cannot use a local value")
	}
	if fault := v.TypeFault(); fault != "" {
		p.failAt(at, op.String()+": "+fault)
	}
	return p.m.ConstExpr(v)
}

func (p *parser) atNumber() bool {
	return p.tok.kind == tokNumber || isHexInteger(p.word()) || strings.HasPrefix(p.word(), floatBitsPrefix)
}

// number returns the bits of a t, and maybe others above them.
func (p *parser) number(t *ir.Type) (bits uint64) {
	ok := false
	switch t.Kind {
	case ir.Int:
		bits, ok = p.integer(p.tok.text, t)
	case ir.Float, ir.BFloat:
		if name := strings.TrimPrefix(p.tok.text, "-"); name == "inf" || strings.HasSuffix(name, "nan") {
			return p.nonFinite(t, name)
		}
		bits, ok = floatBits(p.tok.text, t)
	}
	p.takeNumber(t, ok)
	return bits
}

func (p *parser) takeNumber(t *ir.Type, valid bool) {
	if !valid {
		p.fail("'" + p.spelling(p.tok.pos) + "' is not a value of type " + typeName(t))
	}
	p.next()
}

// wideInteger takes a decimal number of 65 to 128 bits, signed or not.
func (p *parser) wideInteger(t *ir.Type) *ir.Value {
	const longest = len("-170141183460469231731687303715884105728")
	n, ok := new(big.Int), len(p.tok.text) <= longest
	if ok {
		_, ok = n.SetString(p.tok.text, 10)
	}
	p.takeNumber(t, ok && n.BitLen() <= t.Bits && (n.Sign() >= 0 || new(big.Int).Not(n).BitLen() < t.Bits))
	word := func(shift uint) uint64 {
		return new(big.Int).And(new(big.Int).Rsh(n, shift), new(big.Int).SetUint64(math.MaxUint64)).Uint64()
	}
	return p.m.ConstWide(t, word(0), word(64))
}

func isHexInteger(word string) bool {
	return strings.HasPrefix(word, "u0x") || strings.HasPrefix(word, "s0x")
}

// integer takes a number that fits t as signed or as unsigned.
func (p *parser) integer(text string, t *ir.Type) (uint64, bool) {
	if isHexInteger(text) {
		n, err := strconv.ParseUint(text[3:], 16, 64)
		if unused := 64 - bits.Len64(n); err == nil && text[0] == 's' { // its highest set bit is the sign
			text = strconv.FormatInt(int64(n)<<unused>>unused, 10)
		} else if err == nil {
			text = strconv.FormatUint(n, 10)
		}
	}
	if n, err := strconv.ParseInt(text, 10, 64); err == nil {
		return uint64(n), t.Bits >= 64 || n>>t.Bits == 0 || n>>(t.Bits-1) == -1
	}
	if n, err := strconv.ParseUint(text, 10, 64); err == nil && t.Bits == 64 {
		return n, true
	}
	if t.Bits > 64 {
		p.fail("this constant of type " + typeName(t) + " needs more than 64 bits, which is not supported")
	}
	return 0, false
}

// nonFinite takes LLVM 23's +inf, +qnan, +nan(0x1) or +snan(0x1), or the same with a minus.
func (p *parser) nonFinite(t *ir.Type, name string) uint64 {
	at, raw := p.tok.pos, t.FloatBits(math.Inf(1))
	quiet := raw & -raw >> 1
	if p.next().text[0] == '-' {
		raw |= 1 << (t.Bits - 1)
	}
	var payload uint64
	var err error
	if name == "nan" || name == "snan" {
		payload, err = strconv.ParseUint(strings.TrimSpace(p.parenthesised()), 0, 64)
	}
	switch {
	case name == "inf":
		return raw
	case err != nil || payload >= quiet:
	case name == "nan" || name == "qnan":
		return raw | quiet | payload
	case name == "snan" && payload != 0:
		return raw | payload
	}
	p.failAt(at, "this is not a NaN of type "+typeName(t))
	return 0
}

const floatBitsPrefix = "f0x"

// floatBits takes a number, which it rounds, the bits of a double, or the bits of t itself.
func floatBits(text string, t *ir.Type) (uint64, bool) {
	if digits, own := strings.CutPrefix(text, floatBitsPrefix); own {
		raw, err := strconv.ParseUint(digits, 16, t.Bits)
		return raw, err == nil && 4*len(digits) == t.Bits
	}
	digits, isHex := strings.CutPrefix(text, "0x")
	if !isHex || strings.Contains(digits, ".") {
		x, err := strconv.ParseFloat(text, 64)
		rounded := ir.Value{Type: t, Imm: t.FloatBits(x)}
		return rounded.Imm, err == nil && !math.IsInf(rounded.Float64(), 0)
	}
	if digits, short := strings.CutPrefix(digits, shortFloatLetter(t)); short && t.Bits == 16 {
		if raw, err := strconv.ParseUint(digits, 16, 16); err == nil {
			return raw, true
		}
	}
	raw, err := strconv.ParseUint(digits, 16, 64)
	switch x := math.Float64frombits(raw); {
	case err != nil || t.Bits == 64:
		return raw, err == nil
	case t.Bits == 32 && math.IsNaN(x) && raw<<12>>41 != 0: // the hardware would make it quiet
		return raw>>63<<31 | 0xff<<23 | raw<<12>>41, true
	default:
		return t.FloatBits(x), true
	}
}

func shortFloatLetter(t *ir.Type) string {
	if t.Kind == ir.BFloat {
		return "R"
	}
	return "H"
}
