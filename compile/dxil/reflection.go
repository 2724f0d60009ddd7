package dxil

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/gpuobj/gpuobj/compile/internal/layout"
	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/dxbc"
)

// Reflection learns what is in a resource from the type of its symbol, and from the
// annotations of that type's structs.

// mirror makes the types of the resources' symbols.
type mirror struct {
	*Program
	structs map[*ir.Type]*ir.Type
	classes map[class]*ir.Type
}

type class struct {
	name string
	elem *ir.Type
}

// annotated is a struct of a symbol's type, with the one that it mirrors.
type annotated struct {
	host, source *ir.Type
	resource     *resource // if the struct is the whole of a constant buffer
}

// makeSymbols gives each resource the address that stands for it. Outside a library that
// is only a type, and no variable: dxil-spirv takes a variable that nothing loads for an unused resource.
func (p *Program) makeSymbols() {
	mr, m := mirror{p, map[*ir.Type]*ir.Type{}, map[class]*ir.Type{}}, p.m
	for _, r := range p.resources {
		repeat := func(t *ir.Type) *ir.Type {
			if r.Count == 1 {
				return t
			}
			return m.Array(t, int(r.Count%dxbc.Unbounded))
		}
		t := repeat(mr.classOf(r))
		if r.symbol = m.Undef(m.Pointer(t, 0)); !p.isLibrary() {
			continue
		}
		if p.annotatesHandles() {
			t = repeat(p.types.handle())
		}
		g := m.NewGlobal(r.name, t, 0)
		if g.Constant = true; g.Type == r.symbol.Type {
			r.symbol = g.Value
		} else {
			r.symbol = m.ConstExpr(ir.Value{Op: ir.OpBitcast, Type: r.symbol.Type, Args: []*ir.Value{g.Value}})
		}
	}
}

func (mr mirror) classOf(r *resource) *ir.Type {
	if r.contents != nil && r.kind != dxbc.KindStructuredBuffer {
		return mr.bufferOf(r)
	}
	key := class{r.className(), cmp.Or(r.elem, mr.m.I32)}
	if !mr.fromLLVM {
		key.name = "class." + key.name
	}
	if mr.classes[key] == nil {
		holder := mr.holding("h", key.elem, r.RowMajor)
		mr.classes[key] = mr.types.newStruct(key.name, mr.host(key.elem, r.RowMajor))
		if r.kind == dxbc.KindStructuredBuffer {
			mr.annotated = append(mr.annotated, annotated{host: mr.classes[key], source: holder})
		}
	}
	return mr.classes[key]
}

// holding returns a struct with one member.
func (mr mirror) holding(name string, t *ir.Type, rowMajor bool) *ir.Type {
	holder := mr.m.NewStruct("", t)
	holder.SetMembers([]ir.Member{{Name: name, RowMajor: rowMajor}})
	return holder
}

func (mr mirror) bufferOf(r *resource) *ir.Type {
	name, source := r.name, r.elem
	if mr.fromLLVM {
		name = strings.TrimSuffix("CBuffer."+name, ".")
	} else if !r.variable.Binding.Block {
		source = mr.holding(r.name, r.elem, false)
	}
	return mr.structure(name, source, r)
}

func (mr mirror) structure(name string, source *ir.Type, whole *resource) *ir.Type {
	fields := make([]*ir.Type, len(source.Fields))
	for i, field := range source.Fields {
		fields[i] = mr.host(field, source.Member(i).RowMajor)
	}
	host := mr.types.newStruct(name, fields...)
	mr.annotated = append(mr.annotated, annotated{host, source, whole})
	return host
}

// host returns t as a buffer holds it. A matrix is an array of its vectors in memory.
func (mr mirror) host(t *ir.Type, rowMajor bool) *ir.Type {
	m := mr.m
	switch {
	case mr.fromLLVM && t.Members() == nil && t.Kind == ir.Struct && !t.Holds(ir.Target):
		return t
	case t.Kind == ir.Struct:
		if mr.structs[t] == nil {
			// With this prefix, reflection takes no struct for the resource type that its name starts like.
			mr.structs[t] = mr.structure("hostlayout.struct."+t.Name, t, nil)
		}
		return mr.structs[t]
	case t.Kind == ir.Array:
		return m.Array(mr.host(t.Elem, rowMajor), t.Len)
	case t.Kind == ir.Matrix:
		vectors, lanes := t.Elem.Lanes(), t.Len
		if rowMajor {
			vectors, lanes = lanes, vectors
		}
		vector := m.Vector(mr.host(t.Scalar(), false), lanes)
		if vectors == 1 {
			return vector
		}
		return m.Array(vector, vectors)
	case t.Kind == ir.Vector:
		return m.Vector(mr.host(t.Elem, false), t.Len)
	case t.Kind == ir.Handle, t.Kind == ir.Target:
		return m.Tuple()
	}
	return mr.types.value(mr.types.inBuffer(t))
}

// className spells a resource's type as LLVM does.
func (r *resource) className() string {
	name := r.kind.String()
	switch r.kind {
	case dxbc.KindTypedBuffer:
		name = "Buffer"
	case dxbc.KindRawBuffer:
		name = "ByteAddressBuffer"
	case dxbc.KindSampler:
		name = "SamplerState"
	}
	if r.Ordered {
		name = "RasterizerOrdered" + name
	} else if r.Writable {
		name = "RW" + name
	}
	if r.elem == nil || r.elem.Kind == ir.Struct && r.elem.Name == "" {
		return name
	}
	scalar, count := r.elem.Repeated(), r.elem.Repeats()
	argument := scalar.Name
	switch {
	case scalar.Kind == ir.Float:
		argument = [...]string{"half", "float", "double"}[scalar.Bits/32]
	case scalar.Kind != ir.Int:
	case scalar.Sign == ir.Signed || scalar.Sign == ir.Signless && r.kind == dxbc.KindStructuredBuffer:
		argument = "int" + strconv.Itoa(scalar.Bits) + "_t"
	default:
		argument = "uint" + strconv.Itoa(min(scalar.Bits, 32)) + "_t" // LLVM has no name for 64 bits
	}
	if r.elem != scalar {
		argument += strconv.Itoa(count)
	}
	return name + "<" + argument + ">"
}

// The tags of a field's annotation.
const (
	tagMatrix    = 2
	tagOffset    = 3
	tagSemantic  = 4
	tagName      = 6
	tagComponent = 7
	tagRead      = 9
	tagLanes     = 13
)

// reflect turns the module into that of the STAT part: no code, but every name.
func (p *Program) reflect() {
	m := p.m
	p.nameResources()
	m.SetNamedMetadata("dx.source.contents")
	m.SetNamedMetadata("dx.source.mainFileName")
	if !p.isLibrary() {
		p.countCode()
	}
	m.Funcs = slices.DeleteFunc(m.Funcs, func(f *ir.Function) bool { return len(f.Blocks) == 0 })
	for _, f := range m.Funcs {
		f.Blocks, f.Linkage = nil, ir.External
	}
	m.Globals = slices.DeleteFunc(m.Globals, func(g *ir.Global) bool { return g.Init != nil || g.Type.Space != 0 })
	annotations := []*ir.Metadata{p.number(0)}
	for _, a := range p.annotated {
		if len(a.host.Fields) > 0 {
			annotations = append(annotations, m.MDValue(m.Undef(a.host)), p.structAnnotation(a))
		}
	}
	if len(annotations) > 1 {
		m.SetNamedMetadata("dx.typeAnnotations", m.MDTuple(annotations...))
	}
}

// structAnnotation gives the offsets of a constant buffer, whatever the struct is in.
func (p *Program) structAnnotation(a annotated) *ir.Metadata {
	placed := p.layouts.Of(layout.Constants, a.source, false)
	r := a.resource
	if r != nil && r.elem == a.source {
		placed = r.contents
	}
	ops := []*ir.Metadata{p.number(placed.Size)}
	for i, field := range placed.Fields {
		member, properties := a.source.Member(i), &tagged{p: p}
		properties.add(tagName, p.m.MDString(reflectedName(member.Name)))
		t := field.Type.Innermost()
		if t.Kind == ir.Matrix {
			order := uint32(2)
			if member.RowMajor {
				order = 1
			}
			properties.add(tagMatrix, p.numbers(uint32(t.Len), uint32(t.Elem.Lanes()), order))
		}
		if properties.add(tagOffset, p.number(field.Offset)); member.Semantic != "" {
			properties.add(tagSemantic, p.m.MDString(member.Semantic))
		}
		if t.Scalar().IsElement() {
			properties.add(tagComponent, p.number(int(elementTypeOf(t.Scalar()))))
		}
		if r != nil && p.validator >= validatorUsage && (r.elem != a.source || field.Size > 0 && r.fieldsRead[field.Offset]) {
			properties.add(tagRead, p.boolean(true))
		}
		if t.Kind == ir.Vector && p.validator >= validatorPerFunction {
			properties.add(tagLanes, p.number(t.Len))
		}
		ops = append(ops, properties.node())
	}
	return p.m.MDTuple(ops...)
}
