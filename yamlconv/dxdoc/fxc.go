package dxdoc

import (
	"github.com/gpuobj/gpuobj/dxbc"
	"github.com/gpuobj/gpuobj/yamlconv/mapping"
)

// This file maps the parts that only fxc's containers have.

func targets(yield func(dxbc.Target, string) bool) {
	for stage, target := range dxbc.Targets {
		if !yield(target, dxbc.Stage(stage).String()) {
			return
		}
	}
}

// definitions maps the records of an RDEF part, whose keys depend on its version.
type definitions struct{ *dxbc.Definitions }

func mapDefinitions(m *mapping.Mapper, d *dxbc.Definitions) {
	mapping.Default(m, "ShaderKind", &d.Target, dxbc.TargetPixel, mapping.EnumOr(targets, mapping.Hex)).Doc("The stage.")
	mapping.Default(m, "MajorVersion", &d.Major, 5, mapping.Int).Doc("The shader model. The default is 5.0.")
	mapping.Field(m, "MinorVersion", &d.Minor, mapping.Int).Doc("The shader model's second number.")
	optional(m, "Flags", &d.Flags, mapping.Hex).Doc("The D3DCOMPILE flags.")
	mapping.Field(m, "Creator", &d.Creator, mapping.String).Doc("The compiler's name and version.")
	if m.When(d.Extended()) {
		optional(m, "InterfaceSlots", &d.InterfaceSlots, mapping.Int).Doc("The number of class instances to bind.")
	}
	listed(m, "Bindings", &d.Bindings, mapping.Flow(definitions{d}.mapBinding)).Doc("The resources, by name.")
	listed(m, "Buffers", &d.Buffers, definitions{d}.mapBuffer).
		Doc("The layouts of constant buffers, texture buffers and the elements of structured buffers.")
}

func (d definitions) mapBinding(m *mapping.Mapper, b *dxbc.NamedBinding) {
	mapping.Field(m, "Name", &b.Name, mapping.String).Doc("The resource's name in the source.")
	mapping.Field(m, "Type", &b.Type, enum).Doc("The kind of resource.")
	optional(m, "ReturnType", &b.ReturnType, enum).Doc("The scalar that a texture gives.")
	optional(m, "Dimension", &b.Dimension, enum).Doc("The shape of a texture or buffer.")
	optional(m, "Samples", &b.Samples, orNone).Doc("The sample count, -1 for none, or a structured buffer's stride.")
	mapping.Field(m, "Register", &b.Register, orNone).Doc("The first register, or -1.")
	mapping.Optional(m, "Count", &b.Count, 1, orNone).Doc("The number of registers. The default is 1.")
	if m.When(d.HasSpaces()) {
		optional(m, "Space", &b.Space, mapping.Int).Doc("The register space.")
		mapping.Field(m, "ID", &b.ID, mapping.Int).Doc("The number by which the code names the range.")
	}
	optional(m, "Flags", &b.Flags, flagList).Doc("The binding's properties.")
}

func (d definitions) mapBuffer(m *mapping.Mapper, b *dxbc.Buffer) {
	mapping.Field(m, "Name", &b.Name, mapping.String).Doc("The buffer's name, which is that of its binding.")
	optional(m, "Kind", &b.Kind, enum).Doc("What the buffer holds.")
	mapping.Field(m, "Size", &b.Size, mapping.Int).Doc("In bytes.")
	optional(m, "Flags", &b.Flags, mapping.Hex).Doc("1 if the source gives its register.")
	listed(m, "Variables", &b.Variables, d.mapVariable).Doc("The buffer's members.")
}

func (d definitions) mapVariable(m *mapping.Mapper, v *dxbc.Variable) {
	mapping.Field(m, "Name", &v.Name, mapping.String).Doc("The variable's name.")
	mapping.Field(m, "Offset", &v.Offset, orNone).Doc("In bytes.")
	mapping.Field(m, "Size", &v.Size, mapping.Int).Doc("In bytes.")
	optional(m, "Flags", &v.Flags, flagList).Doc("Whether the variable is used, or placed by the source.")
	mapping.Field(m, "Type", &v.Type, d.mapType).Doc("The variable's type.")
	mapping.NonEmpty(m, "Default", &v.Default, mapping.Bytes).Doc("The initial value, of Size bytes.")
	if m.When(d.Extended()) {
		mapping.Optional(m, "TextureStart", &v.TextureStart, dxbc.NoSlot, orNone).Doc("The first texture in it, or -1.")
		optional(m, "TextureCount", &v.TextureCount, mapping.Int).Doc("How many textures it holds.")
		mapping.Optional(m, "SamplerStart", &v.SamplerStart, dxbc.NoSlot, orNone).Doc("The first sampler in it, or -1.")
		optional(m, "SamplerCount", &v.SamplerCount, mapping.Int).Doc("How many samplers it holds.")
	}
}

// mapType puts a type on one line unless it contains others.
func (d definitions) mapType(m *mapping.Mapper, t *dxbc.Type) {
	keys := mapping.Shared("Type", d.mapTypeKeys)
	if len(t.Members)+len(t.Interfaces) == 0 && t.Pointee == nil && t.Parent == nil {
		keys = mapping.Flow(keys)
	}
	keys(m, t)
}

func (d definitions) mapTypeKeys(m *mapping.Mapper, t *dxbc.Type) {
	if m.When(d.Extended()) {
		optional(m, "Name", &t.Name, mapping.String).Doc("The type's name in the source.")
	}
	mapping.Field(m, "Class", &t.Class, bits(16, enum[dxbc.VariableClass])).
		Doc("Whether it is a scalar, vector, matrix, struct or object.")
	optional(m, "Base", &t.Base, bits(16, enum[dxbc.VariableType])).Doc("The scalar or object that it is made of.")
	mapping.Optional(m, "Rows", &t.Rows, 1, mapping.Int).Doc("The default is 1.")
	mapping.Optional(m, "Columns", &t.Columns, 1, mapping.Int).Doc("The default is 1.")
	optional(m, "Elements", &t.Elements, mapping.Int).Doc("The length of an array.")
	optional(m, "Copy", &t.Copy, mapping.Int).Doc("Which of the part's equal type records this is, from 0.")
	if m.When(d.Extended()) {
		mapping.Pointer(m, "Pointee", &t.Pointee, d.mapType).Doc("The interface of an interface pointer.")
		mapping.Pointer(m, "Parent", &t.Parent, d.mapType).Doc("The base of a class.")
		mapping.NonEmpty(m, "Interfaces", &t.Interfaces, mapping.List(d.mapType)).Doc("The interfaces that a class has.")
	}
	mapping.NonEmpty(m, "Members", &t.Members, mapping.List(func(m *mapping.Mapper, member *dxbc.Member) {
		mapping.Field(m, "Name", &member.Name, mapping.String).Doc("The field's name.")
		mapping.Field(m, "Offset", &member.Offset, orNone).Doc("In bytes.")
		mapping.Field(m, "Type", &member.Type, d.mapType).Doc("The field's type.")
	})).Doc("The fields of a struct or class.")
}

func mapInterfaces(m *mapping.Mapper, f *dxbc.Interfaces) {
	listed(m, "Types", &f.Types, mapping.Flow(func(m *mapping.Mapper, t *dxbc.ClassType) {
		mapping.Field(m, "Name", &t.Name, mapping.String).Doc("The class's name.")
		optional(m, "Stride", &t.Stride, mapping.Int).Doc("How many registers of a constant buffer an instance takes.")
		optional(m, "Textures", &t.Textures, mapping.Int).Doc("How many textures it holds.")
		optional(m, "Samplers", &t.Samplers, mapping.Int).Doc("How many samplers it holds.")
		optional(m, "Reserved", &t.Reserved, mapping.Hex).Doc("The two bytes after the name's offset.")
	})).Doc("The classes.")
	listed(m, "Instances", &f.Instances, mapping.Flow(func(m *mapping.Mapper, v *dxbc.ClassInstance) {
		mapping.Field(m, "Name", &v.Name, mapping.String).Doc("The variable's name.")
		mapping.Field(m, "Type", &v.Type, mapping.Int).Doc("An index into Types.")
		mapping.Optional(m, "Count", &v.Count, 1, mapping.Int).Doc("The length of an array. The default is 1.")
		mapping.Field(m, "Buffer", &v.Buffer, mapping.Int).Doc("The constant buffer that holds it.")
		mapping.Field(m, "Offset", &v.Offset, mapping.Int).Doc("Its first register there.")
		mapping.Optional(m, "Texture", &v.Texture, dxbc.NoClassSlot, mapping.Int).Doc("Its first texture, if it has any.")
		mapping.Optional(m, "Sampler", &v.Sampler, dxbc.NoClassSlot, mapping.Int).Doc("Its first sampler, if it has any.")
	})).Doc("The shader's variables of those classes.")
	listed(m, "Slots", &f.Slots, func(m *mapping.Mapper, s *dxbc.InterfaceSlot) {
		mapping.Optional(m, "Count", &s.Count, 1, mapping.Int).Doc("The length of an array. The default is 1.")
		mapping.Field(m, "Choices", &s.Choices, mapping.List(mapping.Flow(func(m *mapping.Mapper, c *dxbc.ClassChoice) {
			mapping.Field(m, "Type", &c.Type, mapping.Int).Doc("An index into Types.")
			mapping.Field(m, "Table", &c.Table, mapping.Int).Doc("The code's function table for that class.")
		}))).Doc("The classes that may be bound.")
	}).Doc("The interface variables.")
	optional(m, "Reserved", &f.Reserved, mapping.Hex).Doc("The eight bytes after the header.")
}

func mapLibraryHeader(m *mapping.Mapper, l *dxbc.LibraryHeader) {
	mapping.Optional(m, "Version", &l.Version, 1, mapping.Int).Doc("The default is 1.")
	mapping.Field(m, "Creator", &l.Creator, mapping.String).Doc("The compiler's name and version.")
	optional(m, "Flags", &l.Flags, mapping.Hex).Doc("The compiler's flags.")
	listed(m, "Functions", &l.Functions, mapping.Flow(func(m *mapping.Mapper, f *dxbc.LibraryFunction) {
		mapping.Field(m, "Name", &f.Name, mapping.String).Doc("The function's name.")
		optional(m, "Profile", &f.Profile, mapping.Int).Doc("Not zero if the function also has Direct3D 9 code.")
	})).Doc("One for each LIBF part, in order.")
}

func mapFunctionSignature(m *mapping.Mapper, s *dxbc.FunctionSignature) {
	listed(m, "Parameters", &s.Parameters, mapping.Flow(func(m *mapping.Mapper, p *dxbc.FunctionParameter) {
		mapping.Field(m, "Name", &p.Name, mapping.String).Doc("The parameter's name, or the function's for its result.")
		optional(m, "Semantic", &p.Semantic, mapping.String).Doc("The parameter's semantic.")
		mapping.Field(m, "Class", &p.Class, enum).Doc("Whether it is a scalar, vector, matrix, struct or object.")
		mapping.Field(m, "Base", &p.Type, enum).Doc("The scalar or object that it is made of.")
		mapping.Optional(m, "Rows", &p.Rows, 1, mapping.Int).Doc("The default is 1.")
		mapping.Optional(m, "Columns", &p.Columns, 1, mapping.Int).Doc("The default is 1.")
		optional(m, "Interpolation", &p.Interpolation, enum).Doc("How it varies over a primitive.")
		optional(m, "Flags", &p.Flags, flagList).Doc("The parameter's direction.")
		mapping.Optional(m, "InRegister", &p.InRegister, dxbc.NoSlot, orNone).Doc("Its first input register, or -1.")
		mapping.Optional(m, "InComponent", &p.InComponent, dxbc.NoSlot, orNone).Doc("Its first component there, or -1.")
		mapping.Optional(m, "OutRegister", &p.OutRegister, dxbc.NoSlot, orNone).Doc("Its first output register, or -1.")
		mapping.Optional(m, "OutComponent", &p.OutComponent, dxbc.NoSlot, orNone).Doc("Its first component there, or -1.")
	})).Doc("The result, under the function's name, and then the parameters.")
}

func (d *document) mapEffect(m *mapping.Mapper, e *dxbc.Effect) {
	mapping.List(func(m *mapping.Mapper, piece *dxbc.EffectPiece) {
		mapping.Field(m, "Records", &piece.Records, mapping.Bytes).Doc("The effect's own bytes, up to the next shader.")
		mapping.Pointer(m, "Container", &piece.Shader, d.mapContainer).Doc("The shader that follows the records.")
	})(m, (*[]dxbc.EffectPiece)(e))
}
