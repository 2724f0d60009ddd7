package rootsig

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/gpuobj/gpuobj/dxbc"
)

// Format returns the elements of r in the root signature language, without the
// arguments that have their defaults. Joined by commas, those of a valid r parse to r.
func Format(r *dxbc.RootSignature) []string {
	var elements []string
	if r.Flags != 0 {
		elements = append(elements, "RootFlags("+flagText(r.Flags)+")")
	}
	for i := range r.Parameters {
		elements = append(elements, formatParameter(&r.Parameters[i]))
	}
	for i := range r.Samplers {
		elements = append(elements, formatSampler(&r.Samplers[i]))
	}
	return elements
}

// arguments is the inside of a clause.
type arguments []string

func registerArguments(class dxbc.ResourceClass, register, space uint32) arguments {
	a := arguments{registerName(class, register)}
	a.add("space", space != 0, decimal(space))
	return a
}

func (a *arguments) add(name string, needed bool, value string) {
	if needed {
		*a = append(*a, name+"="+value)
	}
}

func (a *arguments) addFloat(name string, v, usual float32) {
	bits := 32
	if math.Abs(float64(v)) == math.MaxFloat32 { // its shortest spelling is just out of range
		bits = 64
	}
	text := strconv.FormatFloat(float64(v), 'g', -1, bits)
	if text == "-0" {
		text = "-0.0"
	}
	a.add(name, math.Float32bits(v) != math.Float32bits(usual), text)
}

func addEnum[T dxbc.Vocabulary](a *arguments, name, prefix string, v, usual T) {
	word := strconv.FormatUint(uint64(v), 10)
	if known(v) {
		word = prefix + keyword(v.Names()[v])
	}
	a.add(name, v != usual, word)
}

func (a arguments) in(clause string) string { return clause + "(" + strings.Join(a, ", ") + ")" }

func decimal(n uint32) string { return strconv.FormatUint(uint64(n), 10) }

func registerName(class dxbc.ResourceClass, n uint32) string {
	if !known(class) {
		return decimal(n)
	}
	return string(classes[class].letter) + decimal(n)
}

func flagText[T dxbc.Vocabulary](set T) string {
	var words []string
	for bit, word := range keywords[T]("") {
		if set>>bit&1 != 0 {
			words, set = append(words, word), set&^(1<<bit)
		}
	}
	if set != 0 {
		words = append(words, fmt.Sprintf("%#x", uint64(set)))
	}
	return strings.Join(words, " | ")
}

func formatParameter(p *dxbc.RootParameter) string {
	class := classOf(p.Type)
	clause, a := classes[class].keyword, registerArguments(class, p.Register, p.Space)
	switch p.Type {
	case dxbc.ParameterTable:
		clause, a = "DescriptorTable", nil
		for _, r := range p.Ranges {
			a = append(a, formatRange(r))
		}
	case dxbc.ParameterConstants:
		clause = "RootConstants"
		a.add("num32BitConstants", true, decimal(p.Num32BitValues))
	default:
		a.add("flags", p.Flags != 0, flagText(p.Flags))
	}
	addEnum(&a, "visibility", visibilityPrefix, p.Visibility, dxbc.VisibleAll)
	return a.in(clause)
}

func formatRange(r dxbc.DescriptorRange) string {
	a := registerArguments(r.Class, r.Register, r.Space)
	a.add("numDescriptors", r.Count == dxbc.Unbounded, "unbounded")
	a.add("numDescriptors", r.Count != dxbc.Unbounded && r.Count != 1, decimal(r.Count))
	a.add("offset", r.Offset != dxbc.OffsetAppend, decimal(r.Offset))
	a.add("flags", r.Flags != 0, flagText(r.Flags))
	if !known(r.Class) {
		return a.in(r.Class.String())
	}
	return a.in(classes[r.Class].keyword)
}

func formatSampler(s *dxbc.StaticSampler) string {
	a, usual := registerArguments(dxbc.ClassSampler, s.Register, s.Space), dxbc.DefaultSampler()
	addEnum(&a, "filter", filterPrefix, s.Filter, usual.Filter)
	addEnum(&a, "addressU", addressPrefix, s.AddressU, usual.AddressU)
	addEnum(&a, "addressV", addressPrefix, s.AddressV, usual.AddressV)
	addEnum(&a, "addressW", addressPrefix, s.AddressW, usual.AddressW)
	a.addFloat("mipLODBias", s.MipLODBias, usual.MipLODBias)
	a.add("maxAnisotropy", s.MaxAnisotropy != usual.MaxAnisotropy, decimal(s.MaxAnisotropy))
	addEnum(&a, "comparisonFunc", comparisonPrefix, s.Comparison, usual.Comparison)
	addEnum(&a, "borderColor", borderPrefix, s.BorderColor, usual.BorderColor)
	a.addFloat("minLOD", s.MinLOD, usual.MinLOD)
	a.addFloat("maxLOD", s.MaxLOD, usual.MaxLOD)
	addEnum(&a, "visibility", visibilityPrefix, s.Visibility, usual.Visibility)
	a.add("flags", s.Flags != 0, flagText(s.Flags))
	return a.in("StaticSampler")
}
