package sm4_test

import (
	"fmt"
	"log"
	"math"

	"github.com/gpuobj/gpuobj/dxbc/sm4"
)

func Example() {
	part, err := sm4.Assemble(`
		ps_5_0
		dcl_output o0.x
		mov o0.x, l(0.5)
		ret`)
	if err != nil {
		log.Fatal(err)
	}

	program, err := sm4.Parse(part)
	if err != nil {
		log.Fatal(err)
	}
	program.Instructions[1].Operands[1].Values[0] = math.Float32bits(1.0 / 3)
	if part, err = program.MarshalBinary(); err != nil {
		log.Fatal(err)
	}

	text, err := sm4.Disassemble(part)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(text)
	// Output:
	// ps_5_0
	// dcl_output o0.x
	// mov o0.x, l(0.33333334)
	// ret
}
