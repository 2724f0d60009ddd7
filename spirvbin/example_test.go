package spirvbin_test

import (
	"fmt"
	"log"
	"slices"

	"github.com/gpuobj/gpuobj/spirvbin"
)

// Edit a module's instructions, then write and list it.
func Example() {
	m, err := spirvbin.Assemble(`
		OpMemoryModel Logical GLSL450
		%f = OpTypeFloat 32
		%c = OpConstant %f 0.5`)
	if err != nil {
		log.Fatal(err)
	}
	m.Instructions = slices.Insert(m.Instructions, 0, spirvbin.Instruction{
		Op:       spirvbin.OpCapability,
		Operands: []uint32{uint32(spirvbin.CapabilityShader)},
	})
	data, err := m.MarshalBinary()
	if err != nil {
		log.Fatal(err)
	}
	if m, err = spirvbin.Parse(data); err != nil {
		log.Fatal(err)
	}
	text, _ := m.Disassemble(spirvbin.Style{Compact: true, KeepNumbers: true})
	fmt.Print(text)
	// Output:
	// OpCapability Shader
	// OpMemoryModel Logical GLSL450
	// %float = OpTypeFloat 32 ; id %1
	// %float_0_5 = OpConstant %float 0.5 ; id %2
}

// Find the ids among an instruction's words.
func ExampleDecoder() {
	m, err := spirvbin.Assemble(`%3 = OpLoad %1 %2 Aligned 16`)
	if err != nil {
		log.Fatal(err)
	}
	var decoder spirvbin.Decoder
	for _, in := range m.Instructions {
		operands, err := decoder.Decode(in)
		if err != nil {
			log.Fatal(err)
		}
		for _, operand := range operands {
			fmt.Println(operand.Words, operand.Kind.IsID())
		}
	}
	// Output:
	// [1] true
	// [3] true
	// [2] true
	// [2] false
	// [16] false
}
