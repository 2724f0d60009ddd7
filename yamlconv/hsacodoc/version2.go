package hsacodoc

import (
	"cmp"
	"strconv"

	"github.com/gpuobj/gpuobj/container"
	"github.com/gpuobj/gpuobj/hsaco"
	"github.com/gpuobj/gpuobj/yamlconv/internal/parse"
)

// Version2Kernels reads the YAML metadata of a version 2 code object, for hsaco.Summarize.
// It returns what no descriptor says of each kernel, under the keys of later versions.
func Version2Kernels(text string) (kernels []hsaco.Value) {
	file, err := parse.Split("", []byte(text), nil)
	if err != nil || file.Len() == 0 {
		return nil
	}
	document, err := file.Parse(0)
	if err != nil {
		return nil
	}
	for _, k := range (node{document, document.Root}).get("Kernels").items() {
		args, size, end := hsaco.List(), hsaco.List(), uint64(0)
		for _, arg := range k.get("Args").items() {
			offset := container.AlignUp(end, max(arg.get("Align").number().Bits, 1))
			end = offset + arg.get("Size").number().Bits
			args.Items = append(args.Items, hsaco.Map(
				hsaco.String(arg.get("Name").text()).As(".name"),
				hsaco.String(cmp.Or(arg.get("TypeName").text(), arg.get("ValueKind").text())).As(".type_name"),
				hsaco.Uint(offset).As(".offset"), arg.get("Size").number().As(".size"),
			))
		}
		for _, n := range k.get("Attrs").get("ReqdWorkGroupSize").items() {
			size.Items = append(size.Items, n.number())
		}
		code := k.get("CodeProps")
		kernels = append(kernels, hsaco.Map(
			hsaco.String(k.get("Name").text()).As(".name"), args.As(".args"), size.As(".reqd_workgroup_size"),
			code.get("MaxFlatWorkGroupSize").number().As(".max_flat_workgroup_size"),
			code.get("NumSpilledSGPRs").number().As(".sgpr_spill_count"),
			code.get("NumSpilledVGPRs").number().As(".vgpr_spill_count"),
		))
	}
	return kernels
}

// node is a value of the metadata. One that is missing, or of another kind, reads as empty.
type node struct {
	document *parse.Document
	*parse.Node
}

func (n node) is(kind parse.Kind) bool { return n.Node != nil && n.Kind == kind }

func (n node) get(key string) node {
	if !n.is(parse.Mapping) {
		return node{}
	}
	return node{n.document, n.Get(key)}
}

func (n node) items() (items []node) {
	if n.is(parse.List) {
		for _, item := range n.document.Items(n.Node) {
			items = append(items, node{n.document, item})
		}
	}
	return items
}

func (n node) text() string {
	if !n.is(parse.Scalar) {
		return ""
	}
	return n.Text
}

func (n node) number() hsaco.Value {
	number, _ := strconv.ParseUint(n.text(), 0, 64)
	return hsaco.Uint(number)
}
