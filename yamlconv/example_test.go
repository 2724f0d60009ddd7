package yamlconv_test

import (
	"fmt"
	"log"

	"github.com/gpuobj/gpuobj/yamlconv"
)

func Example() {
	const document = `--- !spirv
Version: 1.3
Code: |
  OpCapability [[USE=Shader]]
`
	binary, err := yamlconv.Build([]byte(document), yamlconv.BuildOptions{Defines: map[string]string{"USE": "Kernel"}})
	if err != nil {
		log.Fatal(err)
	}
	json, err := yamlconv.Dump(binary, yamlconv.DumpOptions{JSON: true})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%d bytes\n%s", len(binary), json)
	// Output:
	// 28 bytes
	// {
	//   "Format": "spirv",
	//   "Version": "1.3",
	//   "Code": "OpCapability Kernel\n"
	// }
}
