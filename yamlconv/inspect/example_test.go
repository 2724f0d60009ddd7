package inspect_test

import (
	"fmt"
	"log"

	"github.com/gpuobj/gpuobj/compile"
	"github.com/gpuobj/gpuobj/compile/hlsl"
	"github.com/gpuobj/gpuobj/yamlconv/inspect"
)

func Example() {
	const shader = `
		RWBuffer<uint> counts : register(u2);
		[numthreads(64, 1, 1)] void main(uint i : SV_GroupIndex) { counts[i] = i; }`
	profile, err := hlsl.ParseProfile("cs_6_0")
	if err != nil {
		log.Fatal(err)
	}
	for _, target := range []string{compile.DXIL, compile.SPIRV} {
		options := compile.Options{Target: target, HLSL: hlsl.Options{Profile: profile}}
		result, err := compile.Compile("count.hlsl", []byte(shader), options)
		if err != nil {
			log.Fatal(err)
		}
		summaries, err := inspect.Summarize(result.Binary)
		if err != nil {
			log.Fatal(err)
		}
		s := summaries[0]
		fmt.Println(s.Target, s.Entries[0].Threads, s.Bindings[0].Name, s.Bindings[0].Slot)
	}
	// Output:
	// cs_6_0 [64 1 1] counts 2
	// SPIR-V 1.0 [64 1 1] counts 2
}
