package hsaco_test

import (
	"fmt"
	"log"

	"github.com/gpuobj/gpuobj/hsaco"
)

// A kernel goes in as text and comes out as a linked code object, with its descriptor and metadata.
func Example() {
	target, err := hsaco.ParseTarget("gfx1100")
	if err != nil {
		log.Fatal(err)
	}
	instructions, err := target.Processor.Target(32)
	if err != nil {
		log.Fatal(err)
	}
	kernel := hsaco.Kernel{Metadata: hsaco.Map(hsaco.List(hsaco.Map(
		hsaco.Uint(8).As(".size"), hsaco.String("global_buffer").As(".value_kind"),
	)).As(".args"))}
	kernel.Name = "store_seven"
	kernel.Code, err = hsaco.Assemble(instructions, `
		s_load_b64 s[0:1], s[0:1], 0x0
		v_dual_mov_b32 v0, 0 :: v_dual_mov_b32 v1, 7
		s_waitcnt lgkmcnt(0)
		global_store_b32 v0, v1, s[0:1]
		s_endpgm`)
	if err != nil {
		log.Fatal(err)
	}
	object := hsaco.Object{Target: target, Kernels: []hsaco.Kernel{kernel}}
	data, err := object.MarshalBinary()
	if err != nil {
		log.Fatal(err)
	}

	parsed, err := hsaco.Parse(data)
	if err != nil {
		log.Fatal(err)
	}
	k := parsed.Kernels[0]
	fmt.Println(k.Name, "has", len(k.Code.Bytes), "bytes and", k.Metadata.Get(".vgpr_count").Uint(), "VGPRs")
	// Output: store_seven has 32 bytes and 2 VGPRs
}
