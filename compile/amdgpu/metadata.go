package amdgpu

// This file tells an HSA runtime how to launch each kernel.

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/gpuobj/gpuobj/compile/amdgpu/internal/abi"
	"github.com/gpuobj/gpuobj/compile/amdgpu/internal/mir"
	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/container"
	"github.com/gpuobj/gpuobj/hsaco"
)

func number(key string, n int) hsaco.Value { return hsaco.Uint(uint64(n)).As(key) }

// metadata returns the sizes that the descriptor follows and, if a note will list the kernel, all else about it.
func (f *function) metadata(listed bool) hsaco.Value {
	in := &f.Interface
	md := hsaco.Map(number(".group_segment_fixed_size", in.SharedSize), number(".private_segment_fixed_size", f.scratchSize))
	if vgprs := f.code.VGPRs(in.SpareVGPRs); vgprs > f.start.VGPRs {
		md.Items = append(md.Items, number(".vgpr_count", vgprs))
	}
	if in.Kind != abi.Kernel {
		return md
	}
	args := hsaco.List()
	for i := range in.Arguments {
		args.Items = append(args.Items, f.argument(i))
	}
	md.Items = append(md.Items, args.As(".args"), number(".kernarg_segment_size", container.AlignUp(in.KernargSize, 4)))
	if !listed {
		return md
	}
	md.Items = append(md.Items,
		number(".max_flat_workgroup_size", in.MaxGroupSize), number(".kernarg_segment_align", in.KernargAlign),
		number(".sgpr_spill_count", f.spills[mir.Lane]), number(".vgpr_spill_count", f.spills[mir.Scratch]))
	if size := in.GroupSize; size[0] != 0 {
		md.Set(".reqd_workgroup_size", hsaco.List(number("", size[0]), number("", size[1]), number("", size[2])))
	}
	f.describeLaunch(&md)
	f.describeOpenCL(&md)
	return md
}

// argument describes an argument. Only OpenCL's own word for its type tells an image from a buffer.
func (f *function) argument(i int) hsaco.Value {
	arg := f.Interface.Arguments[i]
	stated := func(list string) string {
		if node := f.Attachment("kernel_arg_" + list); node != nil && i < len(node.Ops) && node.Ops[i] != nil {
			return node.Ops[i].Text
		}
		return ""
	}
	qualifiers := strings.Fields(stated("type_qual"))
	switch base := stated("base_type"); {
	case slices.Contains(qualifiers, "pipe"):
		arg.Kind, arg.Space = "pipe", ""
	case base == "sampler_t" || base == "queue_t":
		arg.Kind, arg.Space = strings.TrimSuffix(base, "_t"), ""
	case isImageType(base):
		arg.Kind, arg.Space = "image", ""
	}
	entry := hsaco.Map(number(".offset", arg.Offset), number(".size", arg.Size))
	for _, word := range [...][2]string{
		{".value_kind", arg.Kind}, {".name", cmp.Or(stated("name"), arg.Name)}, {".address_space", arg.Space},
		{".type_name", stated("type")}, {".access", stated("access_qual")}, {".actual_access", arg.Access},
	} {
		if word[1] != "" && word != [2]string{".access", "none"} {
			entry.Set(word[0], hsaco.String(word[1]))
		}
	}
	for _, qualifier := range [...]string{"const", "restrict", "volatile", "pipe"} {
		if slices.Contains(qualifiers, qualifier) {
			entry.Set(".is_"+qualifier, hsaco.Bool(true))
		}
	}
	if arg.PointeeAlign != 0 {
		entry.Set(".pointee_align", hsaco.Uint(uint64(arg.PointeeAlign)))
	}
	return entry
}

func isImageType(name string) bool {
	return strings.HasSuffix(name, "_t") &&
		(strings.HasPrefix(name, "image1d_") || strings.HasPrefix(name, "image2d_") || name == "image3d_t")
}

// describeLaunch adds the limits that the code may rely on, and when the runtime itself is to run the kernel.
func (f *function) describeLaunch(md *hsaco.Value) {
	attributes := f.Attrs.OfFunc()
	if uniform, _ := attributes.Get("uniform-work-group-size"); uniform == "true" {
		md.Set(".uniform_work_group_size", hsaco.Uint(1))
	}
	most, _ := attributes.Get("amdgpu-max-num-workgroups")
	for axis, text := range strings.SplitN(most, ",", 3) {
		if n, err := strconv.ParseUint(text, 0, 32); err == nil && n != 0 && n != math.MaxUint32 {
			md.Set(".max_num_workgroups_"+"xyz"[axis:axis+1], hsaco.Uint(n))
		}
	}
	for _, kind := range [...]string{"init", "fini"} {
		if attributes.Has("device-" + kind) {
			md.Set(".kind", hsaco.String(kind))
		}
	}
}

func (f *function) describeOpenCL(md *hsaco.Value) {
	if versions := f.Module.NamedMetadata("opencl.ocl.version"); len(versions) > 0 {
		if version, ok := numbers(versions[0], 2); ok {
			md.Items = append(md.Items, hsaco.String("OpenCL C").As(".language"), version.As(".language_version"))
		}
	}
	if hint, ok := numbers(f.Attachment("work_group_size_hint"), 3); ok {
		md.Set(".workgroup_size_hint", hint)
	}
}

// numbers reads a node of so many integers.
func numbers(node *ir.Metadata, count int) (list hsaco.Value, ok bool) {
	if list = hsaco.List(); node == nil || len(node.Ops) != count {
		return list, false
	}
	for _, op := range node.Ops {
		n, ok := op.Int()
		if !ok {
			return list, false
		}
		list.Items = append(list.Items, hsaco.Uint(uint64(n)))
	}
	return list, true
}

// moduleMetadata returns what the note has besides its kernels: the formats of printf, by which the runtime reads its buffer.
func moduleMetadata(m *ir.Module) hsaco.Value {
	formats := hsaco.List().As("amdhsa.printf")
	for _, node := range m.NamedMetadata(abi.PrintfFormats) {
		if node != nil && len(node.Ops) > 0 && node.Ops[0] != nil {
			formats.Items = append(formats.Items, hsaco.String(node.Ops[0].Text))
		}
	}
	if len(formats.Items) == 0 {
		return hsaco.Value{}
	}
	return hsaco.Map(formats)
}
