package llvm

import (
	"errors"
	"math"
	"strings"

	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/container/grow"
)

// errOpaque asks for the text to be parsed again with opaque pointers.
var errOpaque = errors.New("the text has opaque pointers")

func (p *parser) typ() *ir.Type {
	p.descend(&p.typeDepth)
	t := p.baseType()
	for suffixes := 0; ; suffixes++ {
		switch {
		case p.tok.kind == '*' || p.word() == "addrspace":
			if t.Kind == ir.Void || t.Kind == ir.Label || t.Kind == ir.Meta {
				p.fail("nothing can point to " + typeName(t))
			}
			t = p.pointer(t, p.addressSpace())
			p.expect('*')
		case p.accept('('):
			t = p.signature(t, func() {})
		default:
			p.typeDepth -= 1 + suffixes
			return t
		}
		p.descend(&p.typeDepth)
	}
}

func (p *parser) pointer(pointee *ir.Type, space ir.Space) *ir.Type {
	if p.mode == opaquePointers {
		pointee = nil
	}
	return p.m.Pointer(pointee, space)
}

func (p *parser) addressSpace() ir.Space {
	if !p.acceptWord("addrspace") {
		return 0
	}
	p.expect('(')
	space, ok := acceptKeyword(p, spaceWords)
	if !ok {
		space = ir.Space(p.unsigned(uint64(ir.MaxSpace)))
	}
	p.expect(')')
	return space
}

// signature parses parameters up to the closing parenthesis, calling after for
// what follows each one's type.
func (p *parser) signature(result *ir.Type, after func()) *ir.Type {
	t, base := ir.Type{Kind: ir.Func, Elem: result}, len(p.types)
	p.list(')', func() {
		if t.Variadic {
			p.fail("'...' must come last")
		}
		if t.Variadic = p.acceptWord("..."); !t.Variadic {
			at, param := p.here(), p.typ()
			if param.Kind == ir.Void || param.Kind == ir.Func || param.Kind == ir.Label {
				p.failAt(at, "no parameter can have type "+typeName(param))
			}
			p.types = append(p.types, param)
			after()
		}
	})
	t.Fields, p.types = p.types[base:], p.types[:base]
	return p.m.Intern(t)
}

func (p *parser) baseType() *ir.Type {
	switch p.tok.kind {
	case tokWord:
		return p.wordType()
	case tokLocal:
		return p.structNamed(p.structs.lookup(p.tok))
	case '[':
		p.next()
		return p.sequence(ir.Array, ']')
	case '<':
		if p.peek() != '{' {
			p.next()
			return p.sequence(ir.Vector, '>')
		}
		fallthrough
	case '{':
		t := ir.Type{Kind: ir.Struct}
		p.fields(&t)
		return p.m.Intern(t)
	}
	p.expected("a type")
	return nil
}

// structNamed takes the current token, which is b's name.
func (p *parser) structNamed(b *binding[*ir.Type]) *ir.Type {
	if name := p.next(); b.value == nil {
		b.value = p.m.NewStruct(name.name())
	}
	return b.value
}

func (p *parser) wordType() *ir.Type {
	if t := p.scalarType(p.tok.text); t != nil {
		p.next()
		return t
	}
	if kind, ok := acceptKeyword(p, plainTypeWords); ok {
		return p.m.Simple(kind)
	}
	switch at := p.tok.pos; p.acceptOneOf("ptr", "target", "min", "matrix", "handle") {
	case "ptr":
		switch p.mode {
		case exactDXIL:
			p.failAt(at, "DXIL has no opaque pointers; write the pointee, as in float*")
		case typedPointers:
			panic(bailout{errOpaque})
		}
		return p.pointer(nil, p.addressSpace())
	case "target":
		return p.targetType()
	case "min":
		t := p.scalarType(p.word())
		if t == nil {
			p.expected("a scalar type")
		}
		p.next()
		return p.m.Intern(ir.Type{Kind: t.Kind, Bits: t.Bits, Sign: t.Sign, MinPrecision: true})
	case "matrix":
		p.expect('<')
		return p.sequence(ir.Matrix, '>')
	case "handle":
		return p.handleType()
	}
	if word := p.acceptOneOf("fp128", "x86_fp80", "ppc_fp128", "x86_mmx", "x86_amx"); word != "" {
		p.fail("the type " + word + " is not supported")
	}
	p.expected("a type", "void", "half", "float", "double", "ptr")
	return nil
}

// scalarType returns the integer or float type that a word names, or nil.
func (p *parser) scalarType(word string) *ir.Type {
	switch word {
	case "":
		return nil
	case "i1":
		return p.m.Bool
	case "i8":
		return p.m.I8
	case "i32":
		return p.m.I32
	case "float":
		return p.m.F32
	case "bfloat":
		return p.m.Intern(ir.Type{Kind: ir.BFloat, Bits: 16})
	}
	if bits, ok := floatWords.value(word); ok {
		return p.m.Float(bits)
	}
	sign, bits := strings.IndexByte(signLetters, word[0]), numbered(word[1:])
	if sign < 0 || bits < 1 || bits > ir.MaxIntBits {
		return nil
	}
	return p.m.SignedInt(bits, ir.Sign(sign))
}

// sequence parses "4 x float" and the closing mark.
func (p *parser) sequence(kind ir.Kind, closing tokenKind) *ir.Type {
	if digits, _, joined := strings.Cut(p.tok.text, "x"); joined && p.tok.kind == tokNumber { // as in 4xi32
		p.tok.text, p.at = digits, p.tok.pos+len(digits)
	}
	at, n := p.here(), int(p.unsigned(min(math.MaxUint32, math.MaxInt)))
	if !strings.HasPrefix(p.word(), "x") {
		p.expected("'x'")
	}
	p.at = p.tok.pos + 1
	p.next()
	elem := p.storableType()
	if kind != ir.Array && (n == 0 || !elem.IsElement() && (kind == ir.Vector || elem.Kind != ir.Vector)) {
		p.failAt(at, "a vector needs at least one integer, float or pointer")
	}
	p.expect(closing)
	return p.m.Intern(ir.Type{Kind: kind, Len: n, Elem: elem})
}

func (p *parser) storableType() *ir.Type {
	at, t := p.here(), p.typ()
	if !t.IsStorable() {
		p.failAt(at, "memory cannot hold a value of type "+typeName(t))
	}
	return t
}

// fields parses the body of the struct t.
func (p *parser) fields(t *ir.Type) {
	t.Packed = p.accept('<')
	p.expect('{')
	var members []ir.Member
	p.list('}', func() {
		t.Fields = append(t.Fields, p.storableType())
		if p.acceptWord("member") {
			members = grow.Extend(members, len(t.Fields))
			parseRecord(p, &members[len(t.Fields)-1])
		}
	})
	if members != nil {
		t.SetMembers(grow.Extend(members, len(t.Fields)))
	}
	if t.Packed {
		p.expect('>')
	}
}

func (p *parser) typeDefinition() {
	t := p.structNamed(p.structs.define(p, p.tok))
	p.expect('=')
	p.expectWord("type")
	if t.Opaque = p.acceptWord("opaque"); !t.Opaque {
		p.fields(t)
	}
}

func (p *parser) targetType() *ir.Type {
	p.expect('(')
	t := ir.Type{Kind: ir.Target, Name: p.quoted()}
	for p.accept(',') {
		if p.tok.kind == tokNumber {
			t.SetInts(append(t.Ints(), uint32(p.unsigned(math.MaxUint32))))
		} else {
			t.Fields = append(t.Fields, p.typ())
		}
	}
	p.expect(')')
	return p.m.Intern(t)
}
