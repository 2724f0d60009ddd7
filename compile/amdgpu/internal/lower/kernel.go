package lower

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/gpuobj/gpuobj/compile/amdgpu/internal/abi"
	"github.com/gpuobj/gpuobj/compile/amdgpu/internal/known"
	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/container"
	"github.com/gpuobj/gpuobj/hsaco"
	"github.com/gpuobj/gpuobj/hsaco/isa"
)

// This file has a kernel's inputs and its block of arguments.

// kernelInputs gives the function one parameter for each abi.Input.
func (l *lowerer) kernelInputs() {
	l.Func.Params = nil
	for in := range abi.NumInputs {
		l.newParam(l.Int(32 * in.Dwords()))
	}
	l.input(abi.KernargPtr).SetAlign(16)
	l.input(abi.DispatchPtr).SetAlign(16)
	out := &l.out.Interface
	for axis, size := range out.GroupSize {
		known.Assume(l.input(abi.ItemX+abi.Input(axis)), cmp.Or(size, out.MaxGroupSize)-1)
	}
	out.KernargAlign = 4
}

func (l *lowerer) input(in abi.Input) *ir.Value {
	if l.out.Interface.Kind != abi.Kernel {
		return l.fail(l.Int(32*in.Dwords()), "only a kernel can ask for its work-item, workgroup or dispatch")
	}
	if in >= abi.ItemX && l.out.Interface.GroupSize[in-abi.ItemX] == 1 {
		return l.Const32(0)
	}
	return l.Func.Params[in]
}

// addArgument appends an argument to the kernel's block, and returns its offset.
func (l *lowerer) addArgument(arg abi.Argument, align int) int {
	out := &l.out.Interface
	arg.Offset = container.AlignUp(out.KernargSize, align)
	out.Arguments = append(out.Arguments, arg)
	out.KernargSize, out.KernargAlign = arg.Offset+arg.Size, max(out.KernargAlign, align)
	return arg.Offset
}

// kernarg returns the place of a byte of the argument block. Without an ABI, the
// block starts with nine dwords that describe the grid.
func (l *lowerer) kernarg(offset int) place {
	if l.t.ABI == hsaco.NoABI {
		offset += 36
	}
	return l.advance(place{space: abi.Invariant, address: l.input(abi.KernargPtr), align: 16}, offset)
}

func (l *lowerer) kernelParameters() {
	params := l.Func.Params
	l.kernelInputs()
	for i, param := range params {
		attrs, t := l.Func.Attrs.Param(i), param.Type
		stated, _ := attrs.Get("align")
		statedAlign, _ := strconv.Atoi(stated)
		byReference := slices.IndexFunc(attrs, func(a ir.Attribute) bool { return a.Key == "byref" })
		if byReference >= 0 {
			t = attrs[byReference].Type
		}
		size, align := abi.SizeOf(t)
		arg := abi.Argument{Name: param.Name(), Size: size, Kind: "by_value"}
		switch {
		case byReference >= 0:
			align = cmp.Or(statedAlign, align)
		case t.Kind == ir.Pointer && t.Space == abi.Shared:
			arg.Kind, arg.Space, arg.PointeeAlign = "dynamic_shared_pointer", "local", max(statedAlign, 1)
		case t.Kind == ir.Pointer && abi.Bits(t) == 64:
			spaces := [...]string{abi.Flat: "generic", abi.Global: "global", abi.Constant: "constant"}
			arg.Kind, arg.Space = "global_buffer", spaces[t.Space]
		}
		// Without noalias, another argument could reach the same memory.
		if t.Kind == ir.Pointer && attrs.Has("noalias") && (attrs.Has("readonly") || attrs.Has("readnone")) {
			arg.Access = "read_only"
		} else if t.Kind == ir.Pointer && attrs.Has("noalias") && attrs.Has("writeonly") {
			arg.Access = "write_only"
		}
		if at := l.kernarg(l.addArgument(arg, align)); byReference >= 0 {
			param.Replace(l.fromInteger(at.address, param.Type))
		} else {
			param.Replace(l.loadArgument(at, t))
		}
	}
	l.hiddenAt = container.AlignUp(l.out.Interface.KernargSize, 8)
}

func (l *lowerer) loadArgument(at place, t *ir.Type) *ir.Value {
	if !t.IsAggregate() {
		load := l.Load(t, l.pointer(at))
		load.SetAlign(uint32(at.align))
		return load
	}
	parts := make([]*ir.Value, t.NumParts())
	for i := range parts {
		parts[i] = l.loadArgument(l.advance(at, abi.OffsetOf(t, i)), t.Part(i))
	}
	return l.Construct(t, parts...)
}

// hiddenArguments are what an HSA runtime appends to a kernel's own, from code object version 5 on.
var hiddenArguments = [...]struct {
	kind         string
	offset, size int
	unless       string // the attribute that says that it is not needed
}{
	{"block_count_x", 0, 4, ""}, {"block_count_y", 4, 4, ""}, {"block_count_z", 8, 4, ""},
	{"group_size_x", 12, 2, ""}, {"group_size_y", 14, 2, ""}, {"group_size_z", 16, 2, ""},
	{"remainder_x", 18, 2, ""}, {"remainder_y", 20, 2, ""}, {"remainder_z", 22, 2, ""},
	{"global_offset_x", 40, 8, ""}, {"global_offset_y", 48, 8, ""}, {"global_offset_z", 56, 8, ""},
	{"grid_dims", 64, 2, ""}, {"printf_buffer", hiddenPrintf, 8, ""},
	{"hostcall_buffer", 80, 8, "amdgpu-no-hostcall-ptr"}, {"multigrid_sync_arg", 88, 8, "amdgpu-no-multigrid-sync-arg"},
	{"heap_v1", 96, 8, "amdgpu-no-heap-ptr"}, {"default_queue", 104, 8, "amdgpu-no-default-queue"},
	{"completion_action", 112, 8, "amdgpu-no-completion-action"},
	{"private_base", hiddenPrivateBase, 4, ""}, {"shared_base", hiddenSharedBase, 4, ""},
	{"queue_ptr", 200, 8, "amdgpu-no-queue-ptr"},
}

const hiddenPrintf, hiddenPrivateBase, hiddenSharedBase, hiddenSize = 72, 192, 196, 256

// hidden returns the place of an implicit argument, and makes sure that the kernel asks for them.
func (l *lowerer) hidden(offset int) place {
	if out := &l.out.Interface; out.Kind == abi.Kernel && out.KernargSize <= l.hiddenAt {
		for _, h := range &hiddenArguments {
			needed := !l.Func.Attrs.OfFunc().Has(h.unless)
			switch h.offset {
			case hiddenPrivateBase, hiddenSharedBase:
				needed = l.t.Generation < isa.GFX9
			case hiddenPrintf:
				needed = len(l.NamedMetadata(abi.PrintfFormats)) > 0
			}
			if needed {
				out.Arguments = append(out.Arguments,
					abi.Argument{Offset: l.hiddenAt + h.offset, Size: h.size, Kind: "hidden_" + h.kind})
			}
		}
		out.KernargSize, out.KernargAlign = l.hiddenAt+hiddenSize, max(out.KernargAlign, 8)
	}
	return l.kernarg(l.hiddenAt + offset)
}
