package directx

import (
	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/dxbc"
)

// readRootSignatures reads !dx.rootsignatures. The back end validates the result.
func (im *importer) readRootSignatures() {
	im.RootSignatures = map[*ir.Function]*dxbc.RootSignature{}
	for _, node := range im.NamedMetadata("dx.rootsignatures") {
		r := im.record(node, "an entry of !dx.rootsignatures", 3)
		f, elements := r.function(), im.record(r.next(), "the list of root elements")
		root := &dxbc.RootSignature{Version: r.number()}
		for _, element := range elements.ops {
			im.readRootElement(root, element)
		}
		if len(root.Samplers) == 0 {
			root.SamplersOffset = dxbc.State[uint32](0) // as LLVM writes it
		}
		im.RootSignatures[f] = root
	}
}

func (im *importer) readRootElement(root *dxbc.RootSignature, node *ir.Metadata) {
	name := im.record(node, "a root element").text()
	operands := func(lengths ...int) *record {
		r := im.record(node, name, lengths...)
		r.next()
		return r
	}
	parameter := func(kind dxbc.ParameterType, r *record) dxbc.RootParameter {
		return dxbc.RootParameter{Type: kind, Visibility: dxbc.Visibility(r.number()), Register: r.number(),
			Space: r.number()}
	}
	descriptor := func(kind dxbc.ParameterType) {
		r := operands(5)
		p := parameter(kind, r)
		p.Flags = dxbc.DescriptorFlags(im.rootFlags(root, r, uint32(dxbc.DescriptorDataVolatile)))
		root.Parameters = append(root.Parameters, p)
	}
	switch name {
	case "RootFlags":
		root.Flags = dxbc.RootFlags(operands(2).number())
	case "RootConstants":
		r := operands(5)
		p := parameter(dxbc.ParameterConstants, r)
		p.Num32BitValues = r.number()
		root.Parameters = append(root.Parameters, p)
	case "RootCBV":
		descriptor(dxbc.ParameterCBV)
	case "RootSRV":
		descriptor(dxbc.ParameterSRV)
	case "RootUAV":
		descriptor(dxbc.ParameterUAV)
	case "DescriptorTable":
		r := operands()
		p := dxbc.RootParameter{Type: dxbc.ParameterTable, Visibility: dxbc.Visibility(r.number())}
		for r.more() {
			p.Ranges = append(p.Ranges, im.readRange(root, im.record(r.next(), "a descriptor range", 6)))
		}
		root.Parameters = append(root.Parameters, p)
	case "StaticSampler":
		root.Samplers = append(root.Samplers, readSampler(operands(14, 15)))
	default:
		im.failf(0, "%q is not a root signature element", name)
	}
}

// rootFlags reads the flags of a descriptor or range. Version 1.0 stores none, and
// behaves as if they were the implied ones.
func (im *importer) rootFlags(root *dxbc.RootSignature, r *record, implied uint32) uint32 {
	flags := r.number()
	if root.Version != dxbc.RootSignature1_0 {
		return flags
	}
	if flags != implied {
		im.failf(0, "the flags of %s are %d, and root signature version 1.0 allows only %d", r.what, flags, implied)
	}
	return 0
}

func (im *importer) readRange(root *dxbc.RootSignature, r *record) dxbc.DescriptorRange {
	class, implied := dxbc.ClassSRV, dxbc.RangeDescriptorsVolatile|dxbc.RangeDataVolatile
	switch name := r.text(); name {
	case "SRV":
	case "UAV":
		class = dxbc.ClassUAV
	case "CBV":
		class = dxbc.ClassCBuffer
	case "Sampler":
		class, implied = dxbc.ClassSampler, dxbc.RangeDescriptorsVolatile
	default:
		im.failf(0, "%q is not a kind of descriptor range", name)
	}
	return dxbc.DescriptorRange{
		Class: class, Count: r.number(), Register: r.number(), Space: r.number(), Offset: r.number(),
		Flags: dxbc.RangeFlags(im.rootFlags(root, r, uint32(implied))),
	}
}

func readSampler(r *record) dxbc.StaticSampler {
	address := func() dxbc.AddressMode { return dxbc.AddressMode(r.number()) }
	s := dxbc.StaticSampler{
		Filter: dxbc.Filter(r.number()), AddressU: address(), AddressV: address(), AddressW: address(),
		MipLODBias: r.float(), MaxAnisotropy: r.number(), Comparison: dxbc.Comparison(r.number()),
		BorderColor: dxbc.BorderColor(r.number()), MinLOD: r.float(), MaxLOD: r.float(),
		Register: r.number(), Space: r.number(), Visibility: dxbc.Visibility(r.number()),
	}
	if r.more() {
		s.Flags = dxbc.SamplerFlags(r.number())
	}
	return s
}
