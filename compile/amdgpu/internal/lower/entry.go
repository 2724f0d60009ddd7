package lower

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/gpuobj/gpuobj/compile/amdgpu/internal/abi"
	"github.com/gpuobj/gpuobj/compile/amdgpu/internal/known"
	"github.com/gpuobj/gpuobj/compile/amdgpu/internal/mir"
	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/compile/opt"
	"github.com/gpuobj/gpuobj/hsaco"
	"github.com/gpuobj/gpuobj/hsaco/isa"
)

// This file replaces a function's parameters and results with what the hardware passes.

const maxGroupSize = 1024

func kindOf(f *ir.Function) (abi.Kind, hsaco.Stage, error) {
	stages := [...]hsaco.Stage{
		ir.CallAMDCS: hsaco.CS, ir.CallAMDPS: hsaco.PS, ir.CallAMDVS: hsaco.VS, ir.CallAMDGS: hsaco.GS,
		ir.CallAMDES: hsaco.ES, ir.CallAMDHS: hsaco.HS, ir.CallAMDLS: hsaco.LS,
	}
	switch conv := f.CallConv; {
	case conv == ir.CallAMDKernel, conv == ir.CallSPIRKernel, shaderEntry(f) != nil:
		return abi.Kernel, hsaco.CS, nil
	case int(conv) < len(stages) && stages[conv] != hsaco.NoStage:
		return abi.Shader, stages[conv], nil
	case conv == ir.CallC, conv == ir.CallFast, conv == ir.CallCold, conv == ir.CallSPIRFunc, !f.Exported():
		return abi.Callable, hsaco.NoStage, nil
	}
	return 0, 0, f.Module.Errorf(f.Pos, "the calling convention of %q, number %d, is not supported", f.Name, f.CallConv)
}

// describe reads the function's attributes.
func (l *lowerer) describe() {
	f, out := l.Func, &l.out.Interface
	l.Pos = f.Pos
	if out.Kind, out.Stage, _ = kindOf(f); out.Kind == abi.Shader && l.t.ABI == hsaco.HSA {
		l.fail(l.Void, "amdhsa runs only kernels; a graphics calling convention needs amdpal or mesa3d")
	}
	attribute := func(key string) string {
		text, _ := f.Attrs.Func.Get(key)
		return text
	}
	last := func(key string) int {
		text := attribute(key)
		n, _ := strconv.Atoi(text[strings.LastIndexByte(text, ',')+1:])
		return max(n, 0)
	}
	out.MaxVGPRs, out.MaxSGPRs = last("amdgpu-num-vgpr"), last("amdgpu-num-sgpr")
	if out.MaxGroupSize = last("amdgpu-flat-work-group-size"); out.Stage == hsaco.CS {
		out.MaxGroupSize = min(cmp.Or(out.MaxGroupSize, maxGroupSize), maxGroupSize)
	}
	if required := f.Attachment("reqd_work_group_size"); required != nil && len(required.Ops) == 3 {
		for axis, size := range required.Ops {
			if size != nil && size.Value != nil {
				out.GroupSize[axis] = int(size.Value.Imm)
			}
		}
	}
	if entry := shaderEntry(f); entry != nil {
		out.GroupSize = [3]int{int(entry.Threads[0]), int(entry.Threads[1]), int(entry.Threads[2])}
	}
	if size := out.GroupSize[0] * out.GroupSize[1] * out.GroupSize[2]; size > maxGroupSize {
		l.fail(l.Void, "a workgroup of %d is too large; the most is %d", size, maxGroupSize)
	} else if size > 0 {
		out.MaxGroupSize = size
	}
	out.OtherDenormals = denormals(attribute("denormal-fp-math"))
	if shaderEntry(f) == nil { // Direct3D flushes them
		out.SingleDenormals = denormals(cmp.Or(attribute("denormal-fp-math-f32"), attribute("denormal-fp-math")))
	}
	ieee := attribute("amdgpu-ieee")
	out.QuietsNaNs = ieee == "true" || ieee == "" && out.Kind != abi.Shader
	out.ClampsNaNs = attribute("amdgpu-dx10-clamp") != "false"
	out.PixelPlaced, out.DepthOnly = uint32(last("InitialPSInputAddr")), attribute("amdgpu-color-export") == "0"
}

// denormals reads an attribute such as "preserve-sign,ieee", which is about results and then inputs.
func denormals(attribute string) (mode abi.Denormals) {
	results, inputs, _ := strings.Cut(attribute, ",")
	if results != "preserve-sign" {
		mode |= abi.KeepResults
	}
	if cmp.Or(inputs, results) != "preserve-sign" {
		mode |= abi.KeepInputs
	}
	return mode
}

// prologue computes the parameters, and the constants that are not plain numbers, at the function's start.
func (l *lowerer) prologue() {
	l.atStart(func() {
		switch {
		case l.Shader != nil:
		case l.out.Interface.Kind == abi.Kernel:
			l.kernelParameters()
		default:
			l.registerParameters()
		}
		l.placeVariables()
	})
	l.Func.Renumber()
}

func (l *lowerer) newParam(t *ir.Type) *ir.Value {
	param := l.Func.NewValue(ir.OpParam, t)
	param.ID, param.Imm = len(l.Func.Params), uint64(len(l.Func.Params))
	l.Func.Params = append(l.Func.Params, param)
	return param
}

// kernelInputs gives the function one parameter for each abi.Input.
func (l *lowerer) kernelInputs() {
	l.Func.Params = nil
	for in := range abi.NumInputs {
		l.newParam(l.Int(32 * in.Dwords()))
	}
	l.input(abi.KernargPtr).Align, l.input(abi.DispatchPtr).Align = 16, 16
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
	arg.Offset = abi.AlignUp(out.KernargSize, align)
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
		arg := abi.Argument{Name: param.Name, Size: size, Kind: "by_value"}
		switch {
		case byReference >= 0:
			align = cmp.Or(statedAlign, align)
		case t.Kind == ir.Pointer && t.Space == abi.Shared:
			arg.Kind, arg.Space, arg.PointeeAlign = "dynamic_shared_pointer", "local", max(statedAlign, 1)
		case t.Kind == ir.Pointer && abi.Bits(t) == 64:
			spaces := [...]string{abi.Flat: "generic", abi.Global: "global", abi.Constant: "constant"}
			arg.Kind, arg.Space = "global_buffer", spaces[t.Space]
		}
		if at := l.kernarg(l.addArgument(arg, align)); byReference >= 0 {
			param.Replace(l.fromInteger(at.address, param.Type))
		} else {
			param.Replace(l.loadArgument(at, t))
		}
	}
	l.hiddenAt = abi.AlignUp(l.out.Interface.KernargSize, 8)
}

func (l *lowerer) loadArgument(at place, t *ir.Type) *ir.Value {
	if !t.IsAggregate() {
		load := l.Load(t, l.pointer(at))
		load.Align = uint32(at.align)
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
	{"grid_dims", 64, 2, ""},
	{"hostcall_buffer", 80, 8, "amdgpu-no-hostcall-ptr"}, {"multigrid_sync_arg", 88, 8, "amdgpu-no-multigrid-sync-arg"},
	{"heap_v1", 96, 8, "amdgpu-no-heap-ptr"}, {"default_queue", 104, 8, "amdgpu-no-default-queue"},
	{"completion_action", 112, 8, "amdgpu-no-completion-action"},
	{"private_base", hiddenPrivateBase, 4, ""}, {"shared_base", hiddenSharedBase, 4, ""},
	{"queue_ptr", 200, 8, "amdgpu-no-queue-ptr"},
}

const hiddenPrivateBase, hiddenSharedBase, hiddenSize = 192, 196, 256

// hidden returns the place of an implicit argument, and makes sure that the kernel asks for them.
func (l *lowerer) hidden(offset int) place {
	if out := &l.out.Interface; out.Kind == abi.Kernel && out.KernargSize <= l.hiddenAt {
		for _, h := range &hiddenArguments {
			isAperture := h.offset == hiddenPrivateBase || h.offset == hiddenSharedBase
			if !l.Func.Attrs.Func.Has(h.unless) && (!isAperture || l.t.Generation < isa.GFX9) {
				out.Arguments = append(out.Arguments,
					abi.Argument{Offset: l.hiddenAt + h.offset, Size: h.size, Kind: "hidden_" + h.kind})
			}
		}
		out.KernargSize, out.KernargAlign = l.hiddenAt+hiddenSize, max(out.KernargAlign, 8)
	}
	return l.kernarg(l.hiddenAt + offset)
}

// packsInRegisters reports whether a vector is passed as its bits, and not a lane to a register.
func (l *lowerer) packsInRegisters(t *ir.Type) bool {
	return t.Kind == ir.Vector && t.Elem.Bits == 16 && l.t.Generation >= isa.GFX8
}

// registerParameters replaces the parameters of a shader or callable function with one for each dword.
func (l *lowerer) registerParameters() {
	params, out := l.Func.Params, &l.out.Interface
	dropped, firstVGPR := l.pixelInputs()
	next := [mir.NumFiles]int{mir.SGPR: out.FirstSGPR(l.t), mir.VGPR: firstVGPR}
	l.Func.Params = nil
	for i, param := range params {
		file := mir.VGPR
		if l.Func.Attrs.Param(i).Has("inreg") {
			file = mir.SGPR
		}
		var leaf func(t *ir.Type) *ir.Value
		leaf = func(t *ir.Type) *ir.Value {
			if t.Kind == ir.Vector && !l.packsInRegisters(t) {
				return l.assemble(t, false, leaf)
			}
			words := make([]*ir.Value, abi.AlignUp(abi.Bits(t), 32)/32)
			for i := range words {
				words[i] = l.newParam(l.I32)
				if out.Kind == abi.Callable && file == mir.SGPR && next[file] == abi.CallerInputs {
					next[file] = abi.CallerInputsEnd
				}
				out.Params = append(out.Params, abi.Location{Operand: mir.Regs(file, next[file], 1)})
				next[file]++
			}
			if t == l.F16 && l.t.Generation < isa.GFX8 { // it travels as a float
				return l.Cast(ir.OpFPTrunc, l.fromInteger(words[0], l.F32), t)
			}
			return l.fromWords(words, t)
		}
		if !dropped[param] {
			param.Replace(l.assemble(param.Type, true, leaf))
		}
	}
	const callableVGPRs = 32
	if out.Kind == abi.Callable && (next[mir.VGPR] >= callableVGPRs || next[mir.SGPR] > abi.ReturnAddress) {
		l.fail(l.Void, "a function that is not inlined cannot take more arguments than fit in registers")
	}
}

// pixelInputs works out which of a pixel shader's 16 inputs the hardware must compute. One
// that is neither used nor asked for gets no registers.
func (l *lowerer) pixelInputs() (dropped map[*ir.Value]bool, firstVGPR int) {
	const count, perspective, anyInterpolation, positionW = 16, 0xf, 0x7f, 1 << 11
	out := &l.out.Interface
	if out.Stage != hsaco.PS {
		return nil, 0
	}
	uses, bit := l.Func.UseCounts(), uint32(1)
	dropped = map[*ir.Value]bool{}
	for i, param := range l.Func.Params {
		if l.Func.Attrs.Param(i).Has("inreg") || bit == 1<<count {
			continue
		}
		if uses[param.ID] > 0 {
			out.PixelEnabled |= bit
			out.PixelPlaced |= bit
		}
		dropped[param], bit = out.PixelPlaced&bit == 0, bit<<1
	}
	// The hardware hangs unless it has something to interpolate with.
	if placed := out.PixelPlaced; placed&anyInterpolation == 0 || placed&perspective == 0 && placed&positionW != 0 {
		out.PixelPlaced, out.PixelEnabled, firstVGPR = placed|1, out.PixelEnabled|1, 2
	} else if out.PixelEnabled&anyInterpolation == 0 {
		out.PixelEnabled |= placed & -placed
	}
	return dropped, firstVGPR
}

// results returns the dwords of a returned value, and notes where they go: a shader's
// integers in SGPRs, and all else in VGPRs.
func (l *lowerer) results(x *ir.Value) (words []*ir.Value) {
	out := &l.out.Interface
	out.Results = nil
	var next [mir.NumFiles]int
	var visit func(x *ir.Value)
	visit = func(x *ir.Value) {
		if x.Type.IsComposite() && !l.packsInRegisters(x.Type) {
			for _, part := range opt.Parts(l.Builder, x) {
				visit(part)
			}
			return
		}
		file := mir.VGPR
		if t := x.Type.Scalar(); out.Kind == abi.Shader && (t.Kind == ir.Int || t.Kind == ir.Pointer || t == l.F64) {
			file = mir.SGPR
		}
		if x.Type == l.F16 && l.t.Generation < isa.GFX8 {
			x = l.Cast(ir.OpFPExt, x, l.F32)
		}
		for _, word := range l.words(x) {
			words = append(words, word)
			out.Results = append(out.Results, abi.Location{Operand: mir.Regs(file, next[file], 1)})
			next[file]++
		}
	}
	visit(x)
	return words
}
