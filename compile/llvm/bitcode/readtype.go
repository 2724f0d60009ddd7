package bitcode

import (
	"math"
	"slices"

	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/container"
	"github.com/gpuobj/gpuobj/container/grow"
)

// typeReader is the state of the table of types.
type typeReader struct {
	*reader
	name    string              // of the next struct
	ahead   map[uint64]*ir.Type // structs that were referred to before their turn
	heights []int32             // by type id
	tallest int32               // among the parts of the current type
}

func (r *reader) typeTable() {
	t := typeReader{reader: r, ahead: map[uint64]*ir.Type{}}
	r.records(func() {
		switch r.Code {
		case typeCount:
			r.types = slices.Grow(r.types, int(min(r.optional(), uint64(r.Left()/8))))
		case typeName:
			t.name = r.text()
		case typeX86Float, typeQuad, typePowerPCQuad, typeMMX, typeAMX:
			if !r.forCompiler {
				r.unsupported("type")
			}
			r.types = append(r.types, nil) // Zig lists them all, used or not
		default:
			t.tallest = 0
			made := t.record()
			t.heights = grow.Extend(t.heights, r.m.NumTypes())
			t.heights[made.ID] = r.above(t.tallest)
			r.types = append(r.types, made)
		}
	})
	if len(t.ahead) > 0 {
		r.failf("a type is used before its definition, and is not a named struct")
	}
}

// above returns the height of something whose tallest part has the given height.
// The text spends up to two more levels on it.
func (r *reader) above(tallest int32) int32 {
	if err := container.SyntaxDepth.Check(int(tallest) + 3); err != nil {
		r.failf("%v", err)
	}
	return tallest + 1
}

func (t *typeReader) part() *ir.Type {
	id := t.field()
	if id < uint64(len(t.types)) {
		part := t.typeAt(id)
		t.tallest = max(t.tallest, t.heights[part.ID])
		return part
	}
	return t.named(id)
}

func (t *typeReader) named(id uint64) *ir.Type {
	if t.ahead[id] == nil {
		t.ahead[id] = t.m.NewStruct("")
	}
	return t.ahead[id]
}

func (t *typeReader) parts(allowed ir.Kind) (parts []*ir.Type) {
	for parts = slices.Grow(parts, len(t.fields)); t.more(); {
		part := t.part()
		if part.Kind != allowed {
			t.storable(part)
		}
		parts = append(parts, part)
	}
	return parts
}

func (t *typeReader) record() *ir.Type {
	m := t.m
	switch t.Code {
	case typeInteger:
		return m.Int(1 + t.index(t.field()-1, ir.MaxIntBits, "integer type whose last bit is"))
	case typePointer:
		pointee := t.part()
		if pointee.Kind != ir.Func {
			t.storable(pointee)
		}
		return t.pointer(pointee, t.space(t.optional()))
	case typeOpaquePointer:
		return m.Pointer(nil, t.space(t.field()))
	case typeArray, typeVector:
		return t.sequence()
	case typeFunction:
		variadic, result := t.field() != 0, t.part()
		if result.Kind != ir.Void && result.Kind != ir.Token {
			t.storable(result)
		}
		return m.Intern(ir.Type{Kind: ir.Func, Variadic: variadic, Elem: result, Fields: t.parts(ir.Meta)})
	case typeTuple:
		return m.Intern(ir.Type{Kind: ir.Struct, Packed: t.field() != 0, Fields: t.parts(ir.Struct)})
	case typeStruct, typeOpaque:
		id := uint64(len(t.types))
		s := t.named(id)
		if s.Name, s.Opaque, t.name = t.name, t.Code == typeOpaque, ""; !s.Opaque {
			s.Packed, s.Fields = t.field() != 0, t.parts(ir.Struct)
		}
		delete(t.ahead, id)
		return s
	case typeTarget:
		return t.targetType()
	}
	for _, p := range plainTypes {
		if p.code == t.Code {
			return m.Intern(ir.Type{Kind: p.kind, Bits: p.bits})
		}
	}
	t.unsupported("type")
	return nil
}

func (t *typeReader) sequence() *ir.Type {
	n, elem := t.field(), t.storable(t.part())
	if n > min(math.MaxUint32, math.MaxInt) || t.Code == typeVector && (n == 0 || !elem.IsElement() || t.optional() != 0) {
		t.failf("invalid array or vector type")
	}
	if t.Code == typeVector {
		return t.m.Vector(elem, int(n))
	}
	return t.m.Array(elem, int(n))
}

func (r *reader) typeAt(id uint64) *ir.Type {
	t := r.types[r.index(id, len(r.types), "type")]
	if t == nil {
		r.failf("floats of 80 or 128 bits, and the vector types of x86, are not supported")
	}
	return t
}

func (r *reader) typ() *ir.Type { return r.typeAt(r.field()) }

func (r *reader) storable(t *ir.Type) *ir.Type {
	if !t.IsStorable() {
		r.failf("a value cannot have a void, label, metadata or function type")
	}
	return t
}

func (r *reader) space(field uint64) ir.Space {
	return ir.Space(r.index(field, int(ir.MaxSpace)+1, "address space"))
}

// pointer is opaque in current bitcode.
func (r *reader) pointer(pointee *ir.Type, space ir.Space) *ir.Type {
	if r.current {
		pointee = nil
	}
	return r.m.Pointer(pointee, space)
}

func (r *reader) pointee(t *ir.Type) *ir.Type {
	if t.Kind != ir.Pointer || t.Elem == nil {
		r.failf("expected a pointer that knows its pointee")
	}
	return t.Elem
}
