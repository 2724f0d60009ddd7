package isa_test

import (
	"fmt"
	"log"

	"github.com/gpuobj/gpuobj/hsaco/isa"
)

func Example() {
	target, err := isa.ProcessorNamed("gfx1100").Target(32)
	if err != nil {
		log.Fatal(err)
	}
	var in isa.Inst
	code, err := target.Assemble(nil, "v_add_f32 v0, -v1, 1.5", &in)
	if err != nil {
		log.Fatal(err)
	}
	size := target.Decode(code, &in)
	fmt.Println(size, in.String())

	in.Args[0].Reg, in.Mods[isa.Clamp] = 7, 1
	code, err = target.Encode(nil, &in)
	fmt.Printf("%s\n%x %v\n", in.String(), code, err)
	// Output:
	// 12 v_add_f32_e64 v0, -v1, 0x3fc00000
	// v_add_f32_e64 v7, -v1, 0x3fc00000 clamp
	// 078003d501ff01200000c03f <nil>
}

func ExampleOpcode_New() {
	target, err := isa.ProcessorNamed("gfx942").Target(64)
	if err != nil {
		log.Fatal(err)
	}
	load := target.Lookup("global_load_dwordx2")
	in := load.New(isa.Regs(isa.VGPR, 2, 2), isa.Regs(isa.VGPR, 0, 1), isa.Regs(isa.SGPR, 4, 2))
	in.Mods[isa.Offset] = -16
	fmt.Println(in.String())
	for i, slot := range load.Slots {
		fmt.Println(slot.Role, in.Dwords(i), slot.Access == isa.Write)
	}
	// Output:
	// global_load_dwordx2 v[2:3], v0, s[4:5] offset:-16
	// vdst 2 true
	// vaddr 1 false
	// saddr 2 false
}
