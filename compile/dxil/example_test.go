package dxil_test

import (
	"fmt"
	"log"

	"github.com/gpuobj/gpuobj/compile/dxil"
	"github.com/gpuobj/gpuobj/compile/hlsl"
	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/dxbc"
)

func ExampleCompile() {
	const text = "float4 main(float2 uv : TEXCOORD0, float fog : FOG) : SV_Target { return uv.xyxy * fog; }"
	profile := hlsl.Profile{Stage: ir.Pixel, Major: 6}
	m, _, err := hlsl.Compile("fog.hlsl", text, hlsl.Options{Profile: profile, NarrowMinimum: true})
	if err != nil {
		log.Fatal(err)
	}
	c, err := dxil.Compile(m, dxil.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, input := range dxbc.Find[*dxbc.Signature](c, "ISG1").Parameters {
		fmt.Printf("%s: register %d, mask %04b\n", input.Name, input.Register, input.Mask)
	}
	// Output:
	// TEXCOORD: register 0, mask 0011
	// FOG: register 0, mask 0100
}
