package dxbc

import "math"

// RootSignature is the RTS0 part: how a pipeline's resources reach its shaders.
// Flags that Version lacks are not written.
type RootSignature struct {
	Version    uint32 // RootSignature1_0 and so on
	Flags      RootFlags
	Parameters []RootParameter
	Samplers   []StaticSampler

	ParameterCount, ParametersOffset Derived[uint32]
	SamplerCount, SamplersOffset     Derived[uint32]
}

// The versions of a root signature.
const (
	RootSignature1_0 = 1
	RootSignature1_1 = 2 // adds the flags of descriptors and ranges
	RootSignature1_2 = 3 // adds the flags of samplers
)

// RootParameter is a table of descriptors, a run of constants or one descriptor, as Type says.
type RootParameter struct {
	Type       ParameterType
	Visibility Visibility

	Register, Space uint32          // all but a table
	Num32BitValues  uint32          // constants
	Flags           DescriptorFlags // a descriptor

	Ranges                   []DescriptorRange // a table
	RangeCount, RangesOffset Derived[uint32]
}

// DescriptorRange is a run of registers in a descriptor table.
type DescriptorRange struct {
	Class           ResourceClass
	Count           uint32 // or Unbounded
	Register, Space uint32
	Flags           RangeFlags
	Offset          uint32 // in descriptors from the table's start, or OffsetAppend
}

const (
	// Unbounded is the count, or the upper bound, of a range that has no end.
	Unbounded = math.MaxUint32
	// OffsetAppend places a range just after the one before it.
	OffsetAppend = math.MaxUint32
)

// StaticSampler is a sampler that the root signature itself defines.
type StaticSampler struct {
	Filter                       Filter
	AddressU, AddressV, AddressW AddressMode
	MipLODBias                   float32
	MaxAnisotropy                uint32
	Comparison                   Comparison
	BorderColor                  BorderColor
	MinLOD, MaxLOD               float32
	Register, Space              uint32
	Visibility                   Visibility
	Flags                        SamplerFlags
}

// DefaultSampler returns a sampler with the values that HLSL assumes.
func DefaultSampler() StaticSampler {
	return StaticSampler{
		Filter:   FilterAnisotropic,
		AddressU: AddressWrap, AddressV: AddressWrap, AddressW: AddressWrap,
		MaxAnisotropy: 16,
		Comparison:    CompareLessEqual,
		BorderColor:   BorderOpaqueWhite,
		MaxLOD:        math.MaxFloat32,
	}
}

// The least sizes of the records.
const (
	rootParameterSize = 12
	rangeSize         = 20
	samplerSize       = 52
)

func (r *RootSignature) code(c *coder) {
	c.u32(&r.Version)
	parameters := c.derived("NumRootParameters", &r.ParameterCount, 4).is(len(r.Parameters))
	parametersAt := c.derived("RootParametersOffset", &r.ParametersOffset, 4)
	samplers := c.derived("NumStaticSamplers", &r.SamplerCount, 4).is(len(r.Samplers))
	samplersAt := c.derived("StaticSamplersOffset", &r.SamplersOffset, 4)
	word(c, &r.Flags)

	var payloads []slot
	parametersAt.leadsToAny(parameters, func() {
		list(c, &r.Parameters, parameters, rootParameterSize, func(p *RootParameter) {
			word(c, &p.Type)
			word(c, &p.Visibility)
			payloads = append(payloads, c.offset32())
		})
	})
	for i, payload := range payloads {
		payload.leadsTo(func() { r.Parameters[i].code(c, r.Version) })
	}
	samplersAt.leadsToAny(samplers, func() {
		list(c, &r.Samplers, samplers, samplerSize, func(s *StaticSampler) { s.code(c, r.Version) })
	})
}

func (p *RootParameter) code(c *coder, version uint32) {
	switch p.Type {
	case ParameterTable:
		n := c.derived("NumRanges", &p.RangeCount, 4).is(len(p.Ranges))
		c.derived("RangesOffset", &p.RangesOffset, 4).leadsToAny(n, func() {
			list(c, &p.Ranges, n, rangeSize, func(r *DescriptorRange) { r.code(c, version) })
		})
	case ParameterConstants:
		c.u32(&p.Register, &p.Space, &p.Num32BitValues)
	case ParameterCBV, ParameterSRV, ParameterUAV:
		c.u32(&p.Register, &p.Space)
		if version >= RootSignature1_1 {
			word(c, &p.Flags)
		}
	default:
		if c.reading() { // writing one makes a broken fixture
			c.failf("parameter type %d is unknown", p.Type)
		}
	}
}

func (r *DescriptorRange) code(c *coder, version uint32) {
	word(c, &r.Class)
	c.u32(&r.Count, &r.Register, &r.Space)
	if version >= RootSignature1_1 {
		word(c, &r.Flags)
	}
	c.u32(&r.Offset)
}

func (s *StaticSampler) code(c *coder, version uint32) {
	word(c, &s.Filter)
	word(c, &s.AddressU)
	word(c, &s.AddressV)
	word(c, &s.AddressW)
	c.f32(&s.MipLODBias)
	c.u32(&s.MaxAnisotropy)
	word(c, &s.Comparison)
	word(c, &s.BorderColor)
	c.f32(&s.MinLOD)
	c.f32(&s.MaxLOD)
	c.u32(&s.Register, &s.Space)
	word(c, &s.Visibility)
	if version >= RootSignature1_2 {
		word(c, &s.Flags)
	}
}
