package lower

import (
	"cmp"
	"math"
	"strconv"
	"strings"

	"github.com/gpuobj/gpuobj/compile/amdgpu/internal/abi"
	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/hsaco"
)

// This file works out what kind of function is being compiled, and makes its start.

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
	return 0, 0, f.Module.Errorf(f.Pos, "the calling convention of %q, number %d, is not supported", f.Name(), f.CallConv)
}

// describe reads the function's attributes.
func (l *lowerer) describe() {
	f, out := l.Func, &l.out.Interface
	l.Pos = f.Pos
	if out.Kind, out.Stage, _ = kindOf(f); out.Kind == abi.Shader && l.t.ABI == hsaco.HSA {
		l.fail(l.Void, "amdhsa runs only kernels; a graphics calling convention needs amdpal or mesa3d")
	}
	attribute := func(key string) string {
		text, _ := f.Attrs.OfFunc().Get(key)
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
	other, single, _ := strings.Cut(attribute("denormal_fpenv"), "float:") // LLVM 23's form of the next two
	other, single = cmp.Or(other, attribute("denormal-fp-math")), cmp.Or(single, attribute("denormal-fp-math-f32"))
	out.OtherDenormals = denormals(other)
	if shaderEntry(f) == nil { // Direct3D flushes them
		out.SingleDenormals = denormals(cmp.Or(single, other))
	}
	ieee := attribute("amdgpu-ieee")
	out.QuietsNaNs = ieee == "true" || ieee == "" && out.Kind != abi.Shader
	out.ClampsNaNs = attribute("amdgpu-dx10-clamp") != "false"
	out.PixelPlaced = uint32(last("InitialPSInputAddr"))
	out.ExportsColour, out.ExportsDepth = attribute("amdgpu-color-export") != "0", last("amdgpu-depth-export") != 0
	if high, err := strconv.ParseUint(attribute("amdgpu-git-ptr-high"), 0, 32); err == nil && high != math.MaxUint32 {
		out.TableHigh = new(uint32(high))
	}
	if out.Stage == hsaco.PS && f.Attrs.OfFunc().Has("amdgpu-ps-wqm-outputs") {
		l.fail(l.Void, "amdgpu-ps-wqm-outputs, which returns results for helper lanes too, is not supported")
	}
	if last("amdgpu-dynamic-vgpr-block-size") != 0 {
		l.fail(l.Void, "amdgpu-dynamic-vgpr-block-size is not supported")
	}
}

// denormals reads "preserve-sign,ieee" or "preservesign|ieee", which is about results and then inputs.
func denormals(attribute string) (mode abi.Denormals) {
	words := strings.FieldsFunc(attribute, func(c rune) bool { return c == ',' || c == '|' || c == ' ' })
	if len(words) == 0 {
		return abi.KeepAll
	}
	if !strings.HasPrefix(words[0], "preserve") {
		mode |= abi.KeepResults
	}
	if !strings.HasPrefix(words[len(words)-1], "preserve") {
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
	param.ID, param.Imm = int32(len(l.Func.Params)), uint64(len(l.Func.Params))
	l.Func.Params = append(l.Func.Params, param)
	return param
}
