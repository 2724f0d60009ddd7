package check

import (
	"strings"

	"github.com/gpuobj/gpuobj/compile/hlsl/internal/builtin"
	"github.com/gpuobj/gpuobj/compile/hlsl/internal/syntax"
	"github.com/gpuobj/gpuobj/compile/hlsl/internal/token"
	"github.com/gpuobj/gpuobj/compile/hlsl/internal/types"
	"github.com/gpuobj/gpuobj/compile/ir"
)

// Classify tells the parser about a predeclared name, in any namespace and any dialect.
func Classify(name string) syntax.Class {
	if _, ok := types.Numeric(name, true); ok || name == "void" || name == "string" || structFields(name) != "" {
		return syntax.IsType
	}
	if isGeneric(name) || name == "BufferPointer" || strings.HasPrefix(name, "S") && isGeneric("vk::"+name) {
		return syntax.IsType | syntax.IsTemplate
	}
	switch name {
	case "SpirvType", "SpirvOpaqueType", "Literal", "integral_constant": // so that the checker can name them as unsupported
		return syntax.IsType | syntax.IsTemplate
	case "Load", "Store", "RawBufferLoad", "RawBufferStore", "static_pointer_cast", "reinterpret_pointer_cast":
		return syntax.IsTemplate
	}
	return 0
}

const addressName = "vk::BufferPointer"

func isGeneric(name string) bool {
	switch name {
	case "vector", "matrix", "InputPatch", "OutputPatch", "PointStream", "LineStream", "TriangleStream", addressName:
		return true
	}
	_, _, ok := types.ObjectNamed(name)
	return ok
}

// structFields returns the types and names of the fields of a predeclared struct.
func structFields(name string) string {
	switch name {
	case "RayDesc":
		return "float3 Origin float TMin float3 Direction float TMax"
	case "BuiltInTriangleIntersectionAttributes":
		return "float2 barycentrics"
	}
	return ""
}

// predeclared makes the entity for a built-in name, the first time that a program uses it.
func (c *checker) predeclared(name string) entity {
	named := func(t types.Type) entity { return &typeName{qualifiedType: qualifiedType{Type: t}} }
	if t, ok := types.Numeric(name, c.Native16); ok {
		return named(t)
	}
	if rows := builtin.Function(name); rows != nil {
		return &intrinsic{rows}
	}
	if value, ok := builtin.Constant(name); ok {
		return constant{c.scalarConst(0, types.Of(types.Uint), value)}
	}
	switch {
	case name == "void":
		return named(types.Void)
	case name == "string":
		return named(types.String)
	case name == "ResourceDescriptorHeap" || name == "SamplerDescriptorHeap":
		return &descriptorHeap{name}
	case structFields(name) != "":
		return named(c.predeclaredStruct(name))
	case isGeneric(name):
		return &genericType{name}
	case name == "vk::static_pointer_cast" || name == "vk::reinterpret_pointer_cast":
		return &genericType{addressName} // to call one is to construct a pointer
	case c.Vulkan && name == "vk":
		return newPredeclared("vk::")
	case c.Vulkan && strings.HasPrefix(name, "SubpassInput"):
		return c.predeclared("vk::" + name)
	}
	return nil
}

func (c *checker) predeclaredStruct(name string) types.Type {
	r := c.newRecord(types.NewStruct(name), c.global)
	for words := strings.Fields(structFields(name)); len(words) > 0; words = words[2:] {
		f := &types.Field{}
		f.Type, _ = types.Numeric(words[0], false)
		f.Name = words[1]
		r.typ.Add(f)
		r.scope.add(c.Intern(f.Name), &field{Field: f, owner: r.typ})
	}
	r.typ.Complete = true
	return r.typ
}

// generic returns a predeclared type that takes template arguments.
func (c *checker) generic(g *genericType, name *syntax.Name) types.Type {
	args, ok := c.templateArguments(name.Args)
	if !ok {
		return types.Invalid
	}
	list := genericArgs{c, name.At, g.name, args, true}
	t := list.build()
	if len(list.args) > 0 && list.ok {
		list.fail("too many template arguments for '%s'", g.name)
	}
	if !list.ok {
		return types.Invalid
	}
	return t
}

// genericArgs takes the template arguments of a predeclared type one by one.
type genericArgs struct {
	*checker
	pos  token.Pos
	name string
	args []argument
	ok   bool
}

func (g *genericArgs) fail(format string, args ...any) {
	if g.ok {
		g.Errorf(g.pos, format, args...)
	}
	g.ok = false
}

// typ takes a type, which may be left out if otherwise is valid.
func (g *genericArgs) typ(otherwise types.Type, what string, fits func(types.Type) bool) qualifiedType {
	arg := argument{qualifiedType: qualifiedType{Type: otherwise}}
	if len(g.args) > 0 {
		arg, g.args = g.args[0], g.args[1:]
	}
	if arg.isValue || !arg.IsValid() || !g.complete(g.pos, arg.Type) || !fits(arg.Type) {
		g.fail("the element type of '%s' must be %s", g.name, what)
	}
	return arg.qualifiedType
}

// number takes an integer from least to most, which may be left out if otherwise is in that range.
func (g *genericArgs) number(otherwise, least, most int) int {
	n := otherwise
	if len(g.args) > 0 {
		if n = int(g.args[0].bits); !g.args[0].isValue {
			n = least - 1
		}
		g.args = g.args[1:]
	}
	if n < least || n > most {
		g.fail("'%s' needs a number from %d to %d here", g.name, least, most)
		return least
	}
	return n
}

func isScalar(t types.Type) bool { return t.Kind == types.KindScalar }

func isTexel(t types.Type) bool {
	return (t.Kind == types.KindScalar || t.Kind == types.KindVector) && t.Size() <= 16
}

func isData(t types.Type) bool {
	return !t.HoldsObject() && (t.IsAggregate() || t.Scalar != types.NoScalar)
}

// address makes a pointer, whose pointee may be incomplete so that a struct can point to its own kind.
// Its alignment is only a promise that would allow faster code, so it is dropped.
func (g *genericArgs) address() types.Type {
	if len(g.args) == 0 || g.args[0].isValue || !isData(g.args[0].Type) {
		g.fail("'%s' must point to a type with no object in it", g.name)
		return types.Invalid
	}
	t := g.table.Intern(types.KindAddress, types.Def{Name: g.name, Elem: g.args[0].Type, Resource: ir.Resource{Writable: true}})
	g.args = g.args[1:]
	g.number(0, 0, 1<<16)
	return t.With(types.Uint64)
}

const maxControlPoints = 32

func (g *genericArgs) build() types.Type {
	const data = "a type with no object in it"
	float := types.Of(types.Float)
	switch g.name {
	case "vector":
		return types.Vector(g.typ(float, "a scalar", isScalar).Scalar, g.number(4, 1, 4))
	case "matrix":
		return types.Matrix(g.typ(float, "a scalar", isScalar).Scalar, g.number(4, 1, 4), g.number(4, 1, 4))
	case "InputPatch", "OutputPatch":
		elem := g.typ(types.Invalid, data, isData).Type
		return g.table.Intern(types.KindArray, types.Def{Patch: g.name, Elem: elem, Len: g.number(0, 1, maxControlPoints)})
	case addressName:
		return g.address()
	case "PointStream", "LineStream", "TriangleStream":
		return g.table.Intern(types.KindStream, types.Def{Name: g.name, Elem: g.typ(types.Invalid, data, isData).Type})
	}
	r, holds, _ := types.ObjectNamed(g.name)
	var elem qualifiedType
	switch holds {
	case types.HoldsTexel:
		otherwise := types.Vector(types.Float, 4)
		if r.Writable || r.Multisampled && r.Shape != ir.SubpassInput && !r.Combined {
			otherwise = types.Invalid
		}
		elem = g.typ(otherwise, "a scalar or a vector of at most 16 bytes", isTexel)
		if r.Multisampled && r.Shape != ir.SubpassInput {
			r.Param = uint32(g.number(0, 0, 128))
		}
	case types.HoldsData:
		if elem = g.typ(types.Invalid, data, isData); r.Shape != ir.StructuredBuffer && elem.Kind != types.KindStruct {
			g.fail("the element type of '%s' must be a struct", g.name)
		}
	case types.HoldsNumber:
		if r.Param = uint32(g.number(-1, 0, 1<<16)); r.Shape == ir.RayQuery {
			g.number(0, 0, 0)
		}
	}
	if r.RowMajor = g.rowMajor(elem); g.DXILMatrices && elem.Kind == types.KindMatrix {
		r.RowMajor = g.RowMajor
	}
	if elem.mods.Has(token.UNorm) {
		r.Norm = ir.UNorm
	} else if elem.mods.Has(token.SNorm) {
		r.Norm = ir.SNorm
	}
	name := strings.Replace(g.name, "sampler", "SamplerState", 1)
	return g.table.Intern(types.KindObject, types.Def{Name: name, Elem: elem.Type, Resource: r})
}
