package dxdoc

import (
	"math"

	"github.com/gpuobj/gpuobj/dxbc"
	"github.com/gpuobj/gpuobj/yamlconv/mapping"
)

func (d *document) mapRootSignature(m *mapping.Mapper, r *dxbc.RootSignature) {
	mapping.Default(m, "Version", &r.Version, dxbc.RootSignature1_1, mapping.Int).
		Doc("1, 2 or 3, for versions 1.0, 1.1 and 1.2. The default is 2.")
	d.derived(m, "NumRootParameters", &r.ParameterCount)
	d.derived(m, "RootParametersOffset", &r.ParametersOffset)
	d.derived(m, "NumStaticSamplers", &r.SamplerCount)
	d.derived(m, "StaticSamplersOffset", &r.SamplersOffset)
	listed(m, "Parameters", &r.Parameters, func(m *mapping.Mapper, p *dxbc.RootParameter) {
		d.mapRootParameter(m, p, r.Version)
	}).Doc("The root constants, root descriptors and tables.")
	mapping.NonEmpty(m, "Samplers", &r.Samplers, mapping.List(row(func(m *mapping.Mapper, s *dxbc.StaticSampler) {
		mapSampler(m, s, r.Version)
	}))).Doc("The static samplers. Their defaults are HLSL's.")
	rootFlagKeys(m, &r.Flags, "None")
}

func (d *document) mapRootParameter(m *mapping.Mapper, p *dxbc.RootParameter, version uint32) {
	mapping.Field(m, "ParameterType", &p.Type, enum).Doc("It decides which of Constants, Descriptor and Table follows.")
	usually(m, "ShaderVisibility", &p.Visibility, dxbc.VisibleAll, enum).Doc("The stages that see it. The default is All.")
	register := func() {
		usually(m, "RegisterSpace", &p.Space, 0, mapping.Int).Doc("The register space.")
		mapping.Field(m, "ShaderRegister", &p.Register, mapping.Int).Doc("The register that it binds.")
	}
	if m.When(p.Type == dxbc.ParameterConstants) {
		mapping.Field(m, "Constants", p, row(func(m *mapping.Mapper, p *dxbc.RootParameter) {
			mapping.Field(m, "Num32BitValues", &p.Num32BitValues, mapping.Int).Doc("How many there are.")
			register()
		})).Doc("Values in the root signature itself.")
	}
	if m.When(p.Type == dxbc.ParameterCBV || p.Type == dxbc.ParameterSRV || p.Type == dxbc.ParameterUAV) {
		mapping.Field(m, "Descriptor", p, row(func(m *mapping.Mapper, p *dxbc.RootParameter) {
			if register(); m.When(version >= dxbc.RootSignature1_1) {
				rootFlagKeys(m, &p.Flags, "NONE")
			}
		})).Doc("One buffer, by its address.")
	}
	if m.When(p.Type == dxbc.ParameterTable) {
		mapping.Group(m, "Table", true, func() {
			d.derived(m, "NumRanges", &p.RangeCount)
			d.derived(m, "RangesOffset", &p.RangesOffset)
			mapping.Field(m, "Ranges", &p.Ranges, mapping.List(row(func(m *mapping.Mapper, r *dxbc.DescriptorRange) {
				mapRange(m, r, version)
			}))).Doc("The runs of registers.")
		}).Doc("Ranges of descriptors in a heap.")
	}
}

func mapRange(m *mapping.Mapper, r *dxbc.DescriptorRange, version uint32) {
	mapping.Field(m, "RangeType", &r.Class, enum).Doc("The kind of register.")
	mapping.Default(m, "NumDescriptors", &r.Count, 1, orNone).Doc("-1 for no limit. The default is 1.")
	mapping.Field(m, "BaseShaderRegister", &r.Register, mapping.Int).Doc("The first register.")
	usually(m, "RegisterSpace", &r.Space, 0, mapping.Int).Doc("The register space.")
	usually(m, "OffsetInDescriptorsFromTableStart", &r.Offset, dxbc.OffsetAppend, registerOrNone).
		Doc("The default, -1, is just after the range before.")
	if m.When(version >= dxbc.RootSignature1_1) {
		rootFlagKeys(m, &r.Flags, "NONE")
	}
}

func mapSampler(m *mapping.Mapper, s *dxbc.StaticSampler, version uint32) {
	usual := dxbc.DefaultSampler()
	if m.Reading() {
		*s = usual
	}
	float := func(key string, v *float32, def float32) {
		mapping.If(m, key, m.LLVM || math.Float32bits(*v) != math.Float32bits(def), v, mapping.Float32).
			Doc("A bias or a bound of the level of detail.")
	}
	usually(m, "Filter", &s.Filter, usual.Filter, enum).Doc("How texels are filtered.")
	usually(m, "AddressU", &s.AddressU, usual.AddressU, enum).Doc("What lies outside the texture on this axis.")
	usually(m, "AddressV", &s.AddressV, usual.AddressV, enum).Doc("What lies outside the texture on this axis.")
	usually(m, "AddressW", &s.AddressW, usual.AddressW, enum).Doc("What lies outside the texture on this axis.")
	float("MipLODBias", &s.MipLODBias, usual.MipLODBias)
	usually(m, "MaxAnisotropy", &s.MaxAnisotropy, usual.MaxAnisotropy, mapping.Int).Doc("The default is 16.")
	usually(m, "ComparisonFunc", &s.Comparison, usual.Comparison, enum).Doc("The test of a comparison sampler.")
	usually(m, "BorderColor", &s.BorderColor, usual.BorderColor, enum).Doc("The colour outside the texture.")
	float("MinLOD", &s.MinLOD, usual.MinLOD)
	float("MaxLOD", &s.MaxLOD, usual.MaxLOD)
	mapping.Field(m, "ShaderRegister", &s.Register, mapping.Int).Doc("The register that it binds.")
	usually(m, "RegisterSpace", &s.Space, 0, mapping.Int).Doc("The register space.")
	usually(m, "ShaderVisibility", &s.Visibility, dxbc.VisibleAll, enum).Doc("The stages that see it. The default is All.")
	if m.When(version >= dxbc.RootSignature1_2) {
		rootFlagKeys(m, &s.Flags, "SAMPLER_FLAG_NONE")
	}
}

// rootFlagKeys is flagKeys, and takes LLVM's key for the flag of value zero.
func rootFlagKeys[T dxbc.Vocabulary](m *mapping.Mapper, v *T, none string) {
	flagKeys(m, v)
	mapping.If(m, none, false, new(bool), mapping.Bool).Doc("Sets no flag.")
}
