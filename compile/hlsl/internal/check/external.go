package check

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gpuobj/gpuobj/compile/hlsl/internal/syntax"
	"github.com/gpuobj/gpuobj/compile/hlsl/internal/tree"
	"github.com/gpuobj/gpuobj/compile/hlsl/internal/types"
	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/container"
)

// external declares a global that the application supplies: a resource, a uniform, or a struct with both.
func (c *checker) external(decl *syntax.Vars, base qualifiedType, d *syntax.Declarator) {
	t := c.objectType(base, d)
	v := &tree.Var{Type: t.Type, Decor: c.decor(decl.Attrs, decl.Type, t, d), Const: true}
	binding := c.vulkanBinding(decl.Attrs)
	binding.Coherent = v.Coherent
	if (binding.PushConstant || binding.ShaderRecord) && !t.IsBlock() && t.IsValid() {
		if t.Kind != types.KindStruct || t.HoldsObject() {
			c.Errorf(d.At, "a push constant or shader record must be a struct with no object in it")
		}
		v.Type = c.blockType(ir.ConstantBuffer, t.Type)
	}
	switch element := v.Type.Innermost(); {
	case !t.IsValid() || t.Kind == types.KindString:
		v.Storage = tree.Static
		c.initialize(v, d)
	case c.specConstant(v, decl.Attrs, d):
		c.program.Globals = append(c.program.Globals, v)
	case element.Kind == types.KindStream || element.Is(ir.RayQuery):
		c.Errorf(d.At, "a global variable of type '%v' must be static", element)
	case element.Kind == types.KindObject:
		binding.HalfTexels = element.Elem.Scalar == types.WideHalf
		c.bind(v, binding, c.registers(d, element.Resource))
		c.ignoreValue(v, d)
	case t.HoldsObject():
		c.splitExternal(v, binding, d)
	default:
		c.ignoreValue(v, d)
		c.declare(d.Name, c.uniform(v, d))
		return
	}
	c.declare(d.Name, variable{v})
}

// ignoreValue checks a value that only the effects framework would have used.
func (c *checker) ignoreValue(v *tree.Var, d *syntax.Declarator) {
	if d.Init != nil {
		v.Type = c.initializer(d.Init, v.Type).Type()
		c.Warnf(d.At, "ignored-initializer", "the initial value of '%s' is ignored, as it is not static", v.Name)
	}
}

func (c *checker) blockType(shape ir.Shape, contents types.Type) types.Type {
	name := "ConstantBuffer"
	if shape == ir.TextureBuffer {
		name = "TextureBuffer"
	}
	return c.table.Intern(types.KindObject, types.Def{Name: name, Elem: contents, Resource: ir.Resource{Shape: shape}})
}

// block makes the resource behind a cbuffer, a tbuffer or $Globals.
func (c *checker) block(name string, shape ir.Shape, binding ir.Binding, d *syntax.Declarator) *tree.Var {
	v := &tree.Var{Type: c.blockType(shape, types.NewStruct(name)), Const: true}
	v.Name, v.Pos, v.Type.Elem.Complete, binding.Block = name, d.At, true, true
	c.bind(v, binding, c.registers(d, v.Type.Resource))
	return v
}

func (c *checker) constantBuffer(d *syntax.Buffer) {
	if !c.scope.namespace {
		c.Errorf(d.At, "a cbuffer can only be defined at file scope or in a namespace")
		return
	}
	shape, outer := ir.ConstantBuffer, c.buffer
	if d.Texture {
		shape = ir.TextureBuffer
	}
	c.buffer = c.block(c.Text(d.Name.Sym), shape, c.vulkanBinding(c.usable(d.Attrs)), &d.Declarator)
	c.declarations(d.Members)
	if len(c.buffer.Type.Elem.Fields) > 0 { // it is bound after the resources in it
		c.program.Globals = append(c.program.Globals, c.buffer)
	}
	c.buffer = outer
}

// uniform adds a variable to the enclosing cbuffer, or to $Globals.
func (c *checker) uniform(v *tree.Var, d *syntax.Declarator) *field {
	buffer := c.buffer
	if buffer == nil {
		if c.uniforms == nil {
			c.uniforms = c.block(ir.LooseGlobals, ir.ConstantBuffer, ir.Binding{}, &syntax.Declarator{Node: d.Node})
			c.program.Globals = append(c.program.Globals, c.uniforms)
		}
		buffer = c.uniforms
	}
	if v.Type.IsOpen() {
		c.Errorf(d.At, "an array needs a size or a value")
	}
	f := &types.Field{Decor: v.Decor, Type: v.Type}
	for _, a := range d.Annotations {
		switch name := strings.ToLower(a.Name); {
		case a.Args == nil:
		case name == "packoffset" && c.buffer == nil:
			c.Errorf(a.At, "packoffset is only allowed in a cbuffer")
		case name == "packoffset" || c.buffer == nil && strings.HasPrefix(strings.ToLower(a.Args[0]), "c"):
			f.PackOffset = c.packOffset(a, f.Type)
		}
	}
	buffer.Type.Elem.Add(f)
	return &field{Field: f, owner: buffer.Type.Elem, buffer: buffer}
}

func (c *checker) packOffset(a syntax.Annotation, t types.Type) ir.Optional {
	const registerSize, componentSize = 16, 4
	register, component, _ := strings.Cut(strings.ToLower(a.Args[0]), ".")
	number, err := strconv.ParseUint(strings.TrimPrefix(register, "c"), 10, 16)
	lane := max(strings.Index("xyzw", component), strings.Index("rgba", component))
	switch {
	case err != nil || lane < 0 || len(component) > 1 || len(a.Args) > 1:
		c.Errorf(a.At, "expected an offset such as c2 or c2.y")
	case lane > 0 && (t.IsAggregate() || lane*componentSize+t.Size() > registerSize):
		c.Errorf(a.At, "at this offset '%v' would cross a register boundary", t)
	}
	return ir.Some(uint32(number)*registerSize + uint32(lane)*componentSize)
}

// splitExternal makes a struct with resources in it a static variable, whose value
// is built from a resource for each of those and from a uniform for all the rest.
func (c *checker) splitExternal(v *tree.Var, binding ir.Binding, d *syntax.Declarator) {
	c.Limit(d.At, container.UnrollCount, v.Type.NumLeaves())
	if v.Type.NumLeaves() == 0 {
		c.Errorf(d.At, "an array of structs needs a size")
	}
	registers := c.registers(d, ir.Resource{})
	if c.Vulkan && len(registers) > 0 { // there, one register counts up over resources of every class
		registers, registers[0].stray = registers[:1], true
	}
	binding.InStruct = true
	var data tree.Expr
	if rest := c.withoutObjects(v.Type); rest.NumLeaves() > 0 {
		data = c.fieldValue(d.At, c.uniform(&tree.Var{Decor: v.Decor, Type: rest}, d))
	}
	var parts []tree.Expr
	var walk func(t types.Type, name string, data tree.Expr)
	walk = func(t types.Type, name string, data tree.Expr) {
		switch {
		case t.NumLeaves() == 0:
		case !t.HoldsObject():
			parts = append(parts, data)
		case t.Innermost().Kind == types.KindObject:
			resource := &tree.Var{Type: t, Const: true}
			resource.Name, resource.Pos = name, d.At
			c.bind(resource, binding, registers)
			binding.VkBinding.N += uint32(t.NumLeaves())
			parts = append(parts, c.reference(d.At, resource))
		case t.Kind == types.KindArray:
			for i := range t.Len {
				walk(t.Elem, fmt.Sprintf("%s[%d]", name, i), c.dataPart(data, i, nil))
			}
		default:
			for _, f := range t.Fields {
				walk(f.Type, name+"."+f.Name, c.dataPart(data, 0, f))
			}
		}
	}
	walk(v.Type, v.Name, data)
	v.Storage, v.Init = tree.Static, &tree.Construct{Typed: node(d.At, v.Type), Args: parts}
	c.program.Globals = append(c.program.Globals, v)
}

// dataPart returns element i of data, or its copy of a field. It returns nil if there is no such part.
func (c *checker) dataPart(data tree.Expr, i int, f *types.Field) tree.Expr {
	if data == nil {
		return nil
	}
	t := data.Type()
	if f == nil {
		return c.subscript(data.Pos(), data, c.scalarConst(data.Pos(), types.Of(types.Int), uint64(i)))
	}
	if i = slices.IndexFunc(t.Fields, func(kept *types.Field) bool { return kept.Name == f.Name }); i < 0 {
		return nil
	}
	return c.selectField(data.Pos(), data, t.Fields[i], t)
}

// withoutObjects returns a type like t that lacks its objects.
func (c *checker) withoutObjects(t types.Type) types.Type {
	switch {
	case !t.HoldsObject():
		return t
	case t.Kind == types.KindArray:
		return c.table.Array(c.withoutObjects(t.Elem), t.Len)
	}
	rest := c.newRecord(types.NewStruct(t.Name), c.global).typ
	rest.Complete = true
	for _, f := range t.Fields {
		if kept := c.withoutObjects(f.Type); kept.NumLeaves() > 0 {
			rest.Add(&types.Field{Decor: f.Decor, Type: kept, Width: f.Width})
		}
	}
	return rest
}
