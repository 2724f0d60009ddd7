package sm4

import (
	"fmt"
	"math"
)

// Declared is what a program's declarations say of its interface. Enumerations keep
// their numbers, which are Direct3D's.
type Declared struct {
	Profile   Profile
	Resources []DeclaredResource
	Varyings  []DeclaredVarying

	Doubles, MinPrecision              bool
	DoubleExtensions, ShaderExtensions bool // those of Direct3D 11.1

	Threads                   [3]uint32
	Temps, SharedBytes        uint32
	InputPoints, OutputPoints uint32
	Domain, TessellatorOutput uint32
	InputPrimitive, Topology  uint32
	MaxVertices               uint32

	// Damage is a fault in the first instruction that cannot be decoded, which is at DamageAt in the part.
	Damage   error
	DamageAt int
}

// DeclaredResource is a range of registers.
type DeclaredResource struct {
	Register           Register // Sampler, Resource, ConstantBuffer or UnorderedAccessView
	Space, First, Last uint32

	Dimension  uint32 // 0 unless it is typed
	ReturnType uint32
	Raw        bool
	Size       uint32 // in bytes, of a structure or of the part of a constant buffer that is read

	Comparison, Counter, Ordered bool
}

// DeclaredVarying is some components of an input or output register.
type DeclaredVarying struct {
	Output           bool
	Stream, Register uint32
	Mask             uint8
	Interpolation    uint32
}

// Declarations reads what a SHDR or SHEX part declares. It fails only where [Parse] does.
func Declarations(part []byte) (*Declared, error) {
	profile, body, err := unpack(part)
	if err != nil {
		return nil, err
	}
	d, at, stream := &Declared{Profile: profile}, 4*headerWords, uint32(0)
	var in Instruction
	for words := range instructions(body) {
		switch err := in.decode(words); {
		case err != nil && d.Damage == nil:
			d.Damage, d.DamageAt = fmt.Errorf("%v: %w", Opcode(words[0]&opcodeMask), err), at
		case err != nil:
		case in.Opcode.String() == "dcl_stream":
			stream = uint32(in.Operands[0].Indices[0].Offset)
		default:
			d.note(&in, stream)
		}
		at += 4 * len(words)
	}
	return d, nil
}

func (d *Declared) note(in *Instruction, stream uint32) {
	const doublesBit, minPrecisionBit, doubleExtensionsBit, shaderExtensionsBit = 12, 16, 17, 18
	flag := func(bit uint8) bool { return in.get(control(bit, 1)) != 0 }
	word := func(i int) uint32 { return in.get(data(i)) }
	typed := func() DeclaredResource {
		return DeclaredResource{Dimension: in.get(dimensionField), ReturnType: in.get(field{0, 0, 4})}
	}
	switch in.Opcode.String() {
	case "dcl_constantbuffer":
		registers := uint32(in.Operands[0].Indices[1].Offset)
		if d.Profile.hasSpaces() {
			registers = word(0)
		}
		d.bind(in, 1, DeclaredResource{Size: 16 * min(registers, math.MaxUint32/16)})
	case "dcl_sampler":
		d.bind(in, 0, DeclaredResource{Comparison: in.get(samplerModeField) == 1})
	case "dcl_resource", "dcl_uav_typed":
		d.bind(in, 1, typed())
	case "dcl_resource_raw", "dcl_uav_raw":
		d.bind(in, 0, DeclaredResource{Raw: true})
	case "dcl_resource_structured", "dcl_uav_structured":
		d.bind(in, 1, DeclaredResource{Size: word(0)})
	case "dcl_input", "dcl_input_sgv", "dcl_input_siv", "dcl_output", "dcl_output_sgv", "dcl_output_siv",
		"dcl_input_ps", "dcl_input_ps_sgv", "dcl_input_ps_siv":
		if o := &in.Operands[0]; (o.Register == Input || o.Register == Output) && o.Selection == Mask && o.Dimensions > 0 {
			d.Varyings = append(d.Varyings, DeclaredVarying{
				Output: o.Register == Output, Stream: stream, Register: uint32(o.Indices[o.Dimensions-1].Offset),
				Mask: o.Components, Interpolation: in.get(interpolationField),
			})
		}
	case "dcl_globalFlags":
		d.Doubles, d.MinPrecision = flag(doublesBit), flag(minPrecisionBit)
		d.DoubleExtensions, d.ShaderExtensions = flag(doubleExtensionsBit), flag(shaderExtensionsBit)
	case "dcl_thread_group":
		d.Threads = [3]uint32{word(0), word(1), word(2)}
	case "dcl_temps":
		d.Temps = max(d.Temps, word(0))
	case "dcl_tgsm_raw":
		d.SharedBytes += word(0)
	case "dcl_tgsm_structured":
		d.SharedBytes += word(0) * word(1)
	case "dcl_input_control_point_count":
		d.InputPoints = in.get(controlPointsField)
	case "dcl_output_control_point_count":
		d.OutputPoints = in.get(controlPointsField)
	case "dcl_tessellator_domain":
		d.Domain = in.get(domainField)
	case "dcl_tessellator_output_primitive":
		d.TessellatorOutput = in.get(tessellatorField)
	case "dcl_inputprimitive":
		d.InputPrimitive = in.get(primitiveField)
	case "dcl_outputtopology":
		d.Topology = in.get(primitiveField)
	case "dcl_maxout":
		d.MaxVertices = word(0)
	}
}

// bind adds the registers of a declaration, whose space is in the given word of its data.
func (d *Declared) bind(in *Instruction, spaceWord int, r DeclaredResource) {
	o := &in.Operands[0]
	r.Register, r.First, r.Last = o.Register, uint32(o.Indices[0].Offset), uint32(o.Indices[0].Offset)
	if d.Profile.hasSpaces() {
		r.Space, r.First, r.Last = in.get(data(spaceWord)), uint32(o.Indices[1].Offset), uint32(o.Indices[2].Offset)
	}
	if r.Register == UnorderedAccessView {
		r.Ordered, r.Counter = in.get(control(orderedBit, 1)) != 0, in.get(control(counterBit, 1)) != 0
	}
	d.Resources = append(d.Resources, r)
}
