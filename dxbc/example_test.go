package dxbc_test

import (
	"fmt"

	"github.com/gpuobj/gpuobj/dxbc"
)

func Example() {
	inputs := &dxbc.Signature{Parameters: []dxbc.Parameter{{Name: "UV", Type: dxbc.ComponentFloat32, Mask: 3}}}
	file, err := dxbc.New(dxbc.Part{Name: "ISG1", Body: inputs}).MarshalBinary()
	if err != nil {
		panic(err)
	}

	c, err := dxbc.Parse(file)
	if err != nil {
		panic(err)
	}
	dxbc.Find[*dxbc.Signature](c, "ISG1", "ISGN").Parameters[0].Name = "TEXCOORD"
	edited, err := c.MarshalBinary()
	if err != nil {
		panic(err)
	}
	fmt.Println(len(file), len(edited), dxbc.Digest(edited[4:20]) == dxbc.Checksum(edited))
	// Output: 88 96 true
}
