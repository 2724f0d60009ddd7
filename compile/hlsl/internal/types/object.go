package types

import (
	"strings"

	"github.com/gpuobj/gpuobj/compile/ir"
)

// Holding is what an object type takes as its first template argument.
type Holding uint8

// The holdings.
const (
	HoldsNothing Holding = iota
	HoldsTexel           // a scalar or vector, float4 by default
	HoldsData            // any type with no object in it
	HoldsNumber          // flags or a kind of feedback
)

// ObjectNamed returns what a predeclared object type's name says about it. The
// names in namespace vk are looked up with that prefix.
func ObjectNamed(name string) (r ir.Resource, holds Holding, ok bool) {
	switch name {
	case "SamplerState", "sampler":
		return ir.Resource{Shape: ir.Sampler}, HoldsNothing, true
	case "SamplerComparisonState":
		return ir.Resource{Shape: ir.Sampler, Comparison: true}, HoldsNothing, true
	case "ConstantBuffer":
		return ir.Resource{Shape: ir.ConstantBuffer}, HoldsData, true
	case "TextureBuffer":
		return ir.Resource{Shape: ir.TextureBuffer}, HoldsData, true
	case "AppendStructuredBuffer":
		return ir.Resource{Shape: ir.StructuredBuffer, Writable: true, Append: true}, HoldsData, true
	case "ConsumeStructuredBuffer":
		return ir.Resource{Shape: ir.StructuredBuffer, Writable: true, Consume: true}, HoldsData, true
	case "RaytracingAccelerationStructure":
		return ir.Resource{Shape: ir.AccelerationStructure}, HoldsNothing, true
	case "RayQuery":
		return ir.Resource{Shape: ir.RayQuery}, HoldsNumber, true
	case "FeedbackTexture2D", "FeedbackTexture2DArray":
		arrayed := strings.HasSuffix(name, "Array")
		return ir.Resource{Shape: ir.FeedbackTexture, Writable: true, Arrayed: arrayed}, HoldsNumber, true
	case "vk::SubpassInput", "vk::SubpassInputMS":
		return ir.Resource{Shape: ir.SubpassInput, Multisampled: strings.HasSuffix(name, "MS")}, HoldsTexel, true
	}
	if name, r.Combined = strings.CutPrefix(name, "vk::Sampled"); r.Combined {
		return textureNamed(strings.Replace(name, "CUBE", "Cube", 1), r)
	}
	if name, r.Ordered = strings.CutPrefix(name, "RasterizerOrdered"); r.Ordered {
		r.Writable = true
	} else {
		name, r.Writable = strings.CutPrefix(name, "RW")
	}
	switch name {
	case "Buffer":
		r.Shape, holds = ir.TypedBuffer, HoldsTexel
	case "ByteAddressBuffer":
		r.Shape = ir.RawBuffer
	case "StructuredBuffer":
		r.Shape, holds = ir.StructuredBuffer, HoldsData
	default:
		return textureNamed(name, r)
	}
	return r, holds, true
}

func textureNamed(name string, r ir.Resource) (ir.Resource, Holding, bool) {
	name, r.Arrayed = strings.CutSuffix(name, "Array")
	switch {
	case name == "Texture1D":
		r.Shape = ir.Texture1D
	case name == "Texture2D":
		r.Shape = ir.Texture2D
	case name == "Texture2DMS" && !r.Ordered:
		r.Shape, r.Multisampled = ir.Texture2D, true
	case name == "Texture3D" && !r.Arrayed:
		r.Shape = ir.Texture3D
	case name == "TextureCube" && !r.Writable:
		r.Shape = ir.TextureCube
	}
	return r, HoldsTexel, r.Shape != 0
}

// IsTexture reports whether a resource is one of the textures that hold texels.
func IsTexture(r ir.Resource) bool { return ir.Texture1D <= r.Shape && r.Shape <= ir.TextureCube }

// RegisterClass returns the letter of the registers that a resource binds to.
func RegisterClass(r ir.Resource) byte {
	switch {
	case r.Shape == ir.ConstantBuffer:
		return 'b'
	case r.Shape == ir.Sampler:
		return 's'
	case r.Writable:
		return 'u'
	}
	return 't'
}
