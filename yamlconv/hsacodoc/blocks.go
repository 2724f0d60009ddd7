package hsacodoc

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/gpuobj/gpuobj/hsaco"
	"github.com/gpuobj/gpuobj/yamlconv/mapping"
)

var (
	bindings     = []string{hsaco.Local: "STB_LOCAL", hsaco.Global: "STB_GLOBAL", hsaco.Weak: "STB_WEAK"}
	visibilities = []string{
		hsaco.Default: "STV_DEFAULT", hsaco.Internal: "STV_INTERNAL",
		hsaco.Hidden: "STV_HIDDEN", hsaco.Protected: "STV_PROTECTED",
	}
)

// named maps an enum whose numbers are not the file's, and so are not read.
func named[T mapping.Integer](names []string) mapping.Func[T] {
	return mapping.EnumOr(mapping.Indexed[T](names), func(m *mapping.Mapper, _ *T) {
		if m.Reading() {
			m.Failf("expected one of%s", strings.Join(names, " "))
		}
	})
}

func mapAttributes(m *mapping.Mapper, a *hsaco.Attributes) {
	mapping.Optional(m, "Section", &a.Section, "", mapping.String).
		Doc("The default is .text for code and .rodata for data.")
	mapping.Optional(m, "Align", &a.Align, 0, mapping.Int).
		Doc("The default is 256 for a kernel, 4 for a function, 64 for a descriptor and 8 for a variable.")
	mapping.Optional(m, "ZeroFill", &a.ZeroFill, false, mapping.Bool).Doc("Aligns code with zeros, and not with s_nop.")
	mapping.Optional(m, "Order", &a.Order, 0, mapping.Int).
		Doc("Sorts the blocks of a section. The default is that of the block before.")
	mapping.Optional(m, "Binding", &a.Binding, 0, named[hsaco.Binding](bindings)).Doc("The default is STB_GLOBAL.")
	mapping.Optional(m, "Visibility", &a.Visibility, 0, named[hsaco.Visibility](visibilities)).
		Doc("The default is STV_PROTECTED, or STV_DEFAULT for a local symbol.")
	mapping.Optional(m, "Unsized", &a.Unsized, false, mapping.Bool).Doc("Gives the symbol the size 0.")
	mapping.Optional(m, "Untyped", &a.Untyped, false, mapping.Bool).Doc("Gives the symbol the type STT_NOTYPE.")
	mapping.Optional(m, "DebugAddress", &a.DebugAddress, 0, mapping.Hex).
		Doc("Where the debug information has the block's start, so that it can follow the block.")
}

func mapBlock(m *mapping.Mapper, b *hsaco.Block) {
	mapping.Optional(m, "Name", &b.Name, "", mapping.String).Doc("The symbol. A name that starts with .L gives none.")
	mapAttributes(m, &b.Attributes)
}

func (d *document) mapKernel(m *mapping.Mapper, k *hsaco.Kernel) {
	mapBlock(m, &k.Block)
	stages := mapping.Stringers(hsaco.CS, hsaco.PS, hsaco.VS, hsaco.GS, hsaco.ES, hsaco.HS, hsaco.LS)
	mapping.Optional(m, "Stage", &k.Stage, hsaco.NoStage, mapping.Enum(stages)).
		Doc("Under PAL and Mesa, the hardware stage whose registers are to be generated.")
	mapping.NonEmpty(m, "Registers", &k.Registers, mapping.List(mapping.Flow(func(m *mapping.Mapper, r *hsaco.Register) {
		mapping.Required(m, "Address", &r.Address, mapping.Hex).Doc("The register's byte address.")
		mapping.Field(m, "Value", &r.Value, mapping.Hex).Doc("What is loaded into it.")
	}))).Doc("More of the stage's registers, by byte address.")
	mapping.Optional(m, "Note", &k.Note, 0, mapping.Int).Doc("Which metadata note lists the kernel, from 0; -1 is none.")
	mapMetadata(m, &k.Metadata).
		Doc("The kernel's entry in amdhsa.kernels. A required key is computed if left out, and dropped if null.")
	mapping.Optional(m, "InlineDescriptor", &k.InlineDescriptor, false, mapping.Bool).
		Doc("Puts an amd_kernel_code_t before the code, as version 2 always does.")
	mapping.If(m, "Descriptor", len(k.Descriptor) > 0, &k.Descriptor, mapDescriptor).
		Doc("Descriptor fields that the metadata does not give, named as the .amdhsa_ directives are.")
	mapping.Optional(m, "DescriptorSymbol", &k.DescriptorAttributes, hsaco.Attributes{}, mapping.Flow(mapAttributes)).
		Doc("How NAME.kd differs from the usual.")
	d.mapCode(m, &k.Function)
}

func (d *document) mapFunction(m *mapping.Mapper, f *hsaco.Function) {
	mapBlock(m, &f.Block)
	d.mapCode(m, f)
}

func (d *document) mapCode(m *mapping.Mapper, f *hsaco.Function) {
	b := d.nextBlock(m)
	mapping.NonEmpty(m, "Resources", &f.Resources, mapping.FlowList(mapping.Parsed(formatResource, parseResource))).
		Doc("Absolute symbols such as NAME.num_vgpr, as num_vgpr to follow the metadata or as uses_vcc=1.")
	d.codeKey = mapping.Field(m, "Code", &b.code, mapping.Text).
		Doc("The instructions, as llvm-objdump prints them, with labels.")
	b.codeAt = d.codeKey.Position()
}

func formatResource(r hsaco.Resource) string {
	if r.Value == nil {
		return r.Name
	}
	return r.Name + "=" + strconv.FormatUint(*r.Value, 10)
}

func parseResource(text string) (hsaco.Resource, error) {
	name, digits, stated := strings.Cut(text, "=")
	if !stated {
		return hsaco.Resource{Name: name}, nil
	}
	value, err := strconv.ParseUint(digits, 0, 64)
	if err != nil {
		err = fmt.Errorf("%q is not a number", digits)
	}
	return hsaco.Resource{Name: name, Value: &value}, err
}

func (d *document) mapVariable(m *mapping.Mapper, v *hsaco.Variable) {
	d.nextBlock(m)
	mapBlock(m, &v.Block)
	mapPinned(m, &v.Pinned)
	mapping.NonEmpty(m, "Content", &v.Content, mapping.Bytes).Doc("Its bytes.")
	mapping.Optional(m, "Size", &v.Size, 0, mapping.Int).Doc("Extends the content with zeros.")
	mapRefs(m, &v.Refs)
}

func mapPinned(m *mapping.Mapper, f *hsaco.Fingerprint) {
	mapping.Optional(m, "Pinned", f, 0, mapping.Hex).
		Doc("The layout that the addresses in this content are for. For any other, build rewrites DWARF and refuses the rest.")
}

func mapRefs(m *mapping.Mapper, refs *[]hsaco.Ref) {
	mapping.NonEmpty(m, "Relocations", refs, mapping.List(mapping.Flow(func(m *mapping.Mapper, r *hsaco.Ref) {
		mapping.Field(m, "Offset", &r.Offset, mapping.Hex).Doc("The field to fill.")
		mapping.Required(m, "Symbol", &r.Symbol, mapping.String).
			Doc("The block, label, symbol or section that it points at. In a relocatable file it may be empty.")
		mapping.Default(m, "Type", &r.Type, hsaco.Abs64, mapping.Enum(hsaco.RefTypes)).Doc("The kind of field.")
		mapping.Optional(m, "Addend", &r.Addend, 0, mapping.Int).Doc("What is added to the address.")
	}))).Doc("The fields of the content that hold addresses.")
}

type descriptorField struct {
	name  string
	value uint64
}

func mapDescriptor(m *mapping.Mapper, d *hsaco.Descriptor) {
	fields := make([]descriptorField, 0, len(*d))
	for _, name := range d.Names() {
		fields = append(fields, descriptorField{name, (*d)[name]})
	}
	mapping.Entries(func(f *descriptorField) *string { return &f.name }, func(m *mapping.Mapper, f *descriptorField) {
		mapping.Int(m, &f.value)
	})(m, &fields)
	if m.Reading() {
		*d = make(hsaco.Descriptor, len(fields))
		for _, f := range fields {
			// The assembler has two names for this bit, depending on the processor.
			if f.name == "system_sgpr_private_segment_wavefront_offset" {
				f.name = "enable_private_segment"
			}
			(*d)[f.name] = f.value
		}
	}
}

func mapMetadata(m *mapping.Mapper, v *hsaco.Value) mapping.Key {
	return mapping.If(m, "Metadata", len(v.Items) > 0, v, func(m *mapping.Mapper, v *hsaco.Value) {
		if mapping.Any(treeOf)(m, v); m.Reading() && v.Kind != hsaco.MapKind && v.Kind != hsaco.NilKind {
			m.Failf("expected a mapping")
		}
	})
}

// treeOf relies on the two packages listing their kinds in the same order.
func treeOf(v *hsaco.Value) mapping.Tree[hsaco.Value] {
	return mapping.Tree[hsaco.Value]{
		Kind: (*mapping.TreeKind)(&v.Kind), Bits: &v.Bits, Text: &v.Text, Items: &v.Items, Name: &v.Key,
	}
}
