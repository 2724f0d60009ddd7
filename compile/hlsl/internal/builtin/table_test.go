package builtin_test

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"github.com/gpuobj/gpuobj/compile/hlsl"
	"github.com/gpuobj/gpuobj/compile/hlsl/internal/builtin"
	"github.com/gpuobj/gpuobj/compile/hlsl/internal/types"
	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/container/reftool"
)

const objects = `Texture1D<float4> Texture1DArray<float4> Texture2D<float4> Texture2DArray<float4> Texture2D<uint>
	Texture3D<float4> TextureCube<float4> TextureCubeArray<float4> Texture2DMS<float4> Texture2DMSArray<float4>
	RWTexture1D<float4> RWTexture2DArray<float4> RWTexture2DMS<float4> RWTexture3D<float4> Buffer<float4> RWBuffer<float4>
	ByteAddressBuffer RWByteAddressBuffer StructuredBuffer<float4> RWStructuredBuffer<float4>
	AppendStructuredBuffer<float4> ConsumeStructuredBuffer<float4> FeedbackTexture2D<0>
	FeedbackTexture2DArray<1> RayQuery<0>`

const prelude = `
	SamplerState plain; SamplerComparisonState comparison; RaytracingAccelerationStructure scene;
	Texture2D flat; Texture2DArray layered; struct Payload { float x; }; groupshared uint integers; groupshared float reals;
`

// argument returns an expression for a parameter, and declares what it needs.
func argument(class, word string, p builtin.Param, object types.Type, shape string, locals *strings.Builder) string {
	switch word {
	case "sampler", "anysampler":
		return "plain"
	case "comparison", "scene":
		return word
	case "texture":
		return map[bool]string{false: "flat", true: "layered"}[object.Resource.Arrayed]
	}
	if p.Mode == builtin.Ref && word != "struct" {
		return map[bool]string{false: "integers", true: "reals"}[word == "float"]
	}
	scalar := "uint"
	switch class {
	case "real", "anyreal", "any", "number":
		scalar = "float"
	case "double":
		scalar = "double"
	case "bits16":
		scalar = "half"
	}
	dimensions, coordinates := 1, 1
	if object.IsValid() {
		dimensions, coordinates = object.Resource.Dimensions(), object.Resource.Coordinates()
	}
	spelled := strings.NewReplacer(
		"ray", "RayDesc", "struct", "Payload", "memory", "uint", "E", "float4", "X", "float2", "T", scalar,
		"#", shape, "~", "2x2", "*", "2",
		"D", fmt.Sprint(dimensions), "C", fmt.Sprint(coordinates), "L", fmt.Sprint(coordinates+1),
	).Replace(word)
	if spelled = strings.TrimSuffix(spelled, "1"); p.Mode == builtin.In && word != "struct" {
		return "(" + spelled + ")1"
	}
	name := fmt.Sprint("v", locals.Len())
	fmt.Fprintf(locals, "%s %s = (%[1]s)0;\n", spelled, name)
	return name
}

// library returns a source that calls every row with all its parameters, on vectors and on matrices.
// It leaves out the few rows that need a particular stage or target.
func library() string {
	var out strings.Builder
	out.WriteString(prelude)
	for i, spelled := range append(strings.Fields(objects), "") {
		var object types.Type
		var locals, calls strings.Builder
		name, _, _ := strings.Cut(spelled, "<")
		receiver := ""
		if r, _, ok := types.ObjectNamed(name); ok {
			object, receiver = types.Type{Kind: types.KindObject, Def: &types.Def{Resource: r}}, fmt.Sprintf("o%d.", i)
			object.Elem, _ = types.Numeric(strings.Trim(spelled[len(name):], "<>"), false)
			fmt.Fprintf(map[bool]*strings.Builder{false: &out, true: &locals}[r.Shape == ir.RayQuery], "%s o%d;\n", spelled, i)
		}
		for _, row := range builtin.Rows(object) {
			class, words, params := row.Form(object)
			onlyForFloats := strings.HasPrefix(row.Name, "Sample") && !object.Elem.Scalar.IsFloat()
			if onlyForFloats || strings.Contains(row.Name, "Attribute") || strings.Contains(row.Name, "TessFactors") ||
				strings.HasPrefix(row.Name, "vk::") || row.Name == "printf" {
				continue
			}
			for _, shape := range []string{"3", "2x3"} {
				var args []string
				for i, word := range words {
					args = append(args, argument(class, word, params[i], object, shape, &locals))
				}
				fmt.Fprintf(&calls, "%s%s(%s);\n", receiver, row.Name, strings.Join(args, ", "))
			}
		}
		fmt.Fprintf(&out, "export void f%d() {\n%s%s}\n", i, &locals, &calls)
	}
	return out.String()
}

func TestEveryRowLowers(t *testing.T) {
	profile := hlsl.Profile{Stage: ir.Library, Major: 6, Minor: 8}
	m, _, err := hlsl.Compile("rows.hlsl", library(), hlsl.Options{Profile: profile, Native16Bit: true, WarningsAsErrors: true})
	if err == nil {
		err = ir.Verify(m)
	}
	if err != nil {
		t.Fatal(err)
	}
}

// No distribution packages dxc, so this skips without it even in CI.
func TestDXCHasEveryRow(t *testing.T) {
	dxc, err := exec.LookPath("dxc")
	if err != nil {
		t.Skip("dxc is not installed")
	}
	path := reftool.File(t, "rows.hlsl", []byte(library()))
	command := exec.Command(dxc, "-T", "lib_6_8", "-enable-16bit-types", "-no-warnings", "-fcgl", "-Fo", path+".o", path)
	if out, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
}
