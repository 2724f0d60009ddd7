package lower

import (
	"math"

	"github.com/gpuobj/gpuobj/compile/amdgpu/internal/abi"
	"github.com/gpuobj/gpuobj/compile/amdgpu/internal/mir"
	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/compile/opt"
	"github.com/gpuobj/gpuobj/container"
	"github.com/gpuobj/gpuobj/hsaco"
	"github.com/gpuobj/gpuobj/hsaco/isa"
)

// This file has the parameters and results of the functions that take them in registers.

// callableVGPRs is how many carry a callable function's arguments or results. LLVM puts more on the stack.
const callableVGPRs = 32

// isScalarParameter reports whether parameter i arrives in SGPRs. Old shaders say so with byval.
func (l *lowerer) isScalarParameter(i int) bool {
	attrs := l.Func.Attrs.Param(i)
	if attrs.Has("byval") && l.out.Interface.Kind == abi.Callable {
		l.fail(l.Void, "a function that is not inlined cannot take a byval argument, which is on the stack")
	}
	return attrs.Has("inreg") || attrs.Has("byval")
}

// packsInRegisters reports whether a vector is passed as its bits, and not a lane to a register.
func (l *lowerer) packsInRegisters(t *ir.Type) bool {
	if t.Kind == ir.Vector && t.Elem.Bits > 32 && t.Elem.Bits%32 != 0 {
		l.fail(l.Void, "passing a vector of i%d in registers is not supported", t.Elem.Bits)
	}
	return t.Kind == ir.Vector && t.Elem.Bits == 16 && l.t.Generation >= isa.GFX8
}

// travelsAsFloat reports whether t is a 16-bit float that the processor has no registers for.
func (l *lowerer) travelsAsFloat(t *ir.Type) bool {
	return (t == l.F16 || t.Kind == ir.BFloat) && l.t.Generation < isa.GFX8
}

// registerParameters replaces the parameters of a shader or callable function with one for each dword.
func (l *lowerer) registerParameters() {
	params, out := l.Func.Params, &l.out.Interface
	dropped, firstVGPR := l.pixelInputs()
	next := [mir.NumFiles]int{mir.SGPR: out.FirstSGPR(l.t), mir.VGPR: firstVGPR}
	l.Func.Params = nil
	for i, param := range params {
		file := mir.VGPR
		if l.isScalarParameter(i) {
			file = mir.SGPR
		}
		var leaf func(t *ir.Type) *ir.Value
		leaf = func(t *ir.Type) *ir.Value {
			if t.Kind == ir.Vector && !l.packsInRegisters(t) {
				return l.assemble(t, false, leaf)
			}
			words := make([]*ir.Value, container.AlignUp(abi.Bits(t), 32)/32)
			for i := range words {
				words[i] = l.newParam(l.I32)
				if out.Kind == abi.Callable && file == mir.SGPR && next[file] == abi.CallerInputs {
					next[file] = abi.CallerInputsEnd
				}
				out.Params = append(out.Params, abi.Location{Operand: mir.Regs(file, next[file], 1)})
				next[file]++
			}
			if l.travelsAsFloat(t) {
				return l.Cast(ir.OpFPTrunc, l.fromInteger(words[0], l.F32), t)
			}
			return l.fromWords(words, t)
		}
		if !dropped[param] {
			param.Replace(l.assemble(param.Type, true, leaf))
		}
	}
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
		if l.isScalarParameter(i) || bit == 1<<count {
			continue
		}
		if param.Type.IsAggregate() {
			l.fail(l.Void, "a pixel shader's first %d inputs that are not inreg must be scalars or vectors", count)
		}
		if uses[param.ID] > 0 {
			out.PixelEnabled |= bit
			out.PixelPlaced |= bit
		}
		dropped[param], bit = out.PixelPlaced&bit == 0, bit<<1
	}
	// The hardware hangs unless it has something to interpolate with, which for W must have perspective.
	hangs := func(inputs uint32) bool {
		return inputs&anyInterpolation == 0 || inputs&perspective == 0 && inputs&positionW != 0
	}
	if placed := out.PixelPlaced; hangs(placed) {
		out.PixelPlaced, out.PixelEnabled, firstVGPR = placed|1, out.PixelEnabled|1, 2
	} else if hangs(out.PixelEnabled) {
		out.PixelEnabled |= placed & -placed
	}
	return dropped, firstVGPR
}

// results returns the dwords of a returned value, and notes where they go: a shader's
// integers in SGPRs, and all else in VGPRs. LLVM splits doubles and vectors of bfloat into integers.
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
		file := mir.SGPR
		if t := x.Type.Scalar(); out.Kind != abi.Shader || t == l.F16 || t == l.F32 || x.Type.Kind == ir.BFloat {
			file = mir.VGPR
		}
		if l.travelsAsFloat(x.Type) {
			x = l.Cast(ir.OpFPExt, x, l.F32)
		}
		for _, word := range l.words(x) {
			words = append(words, word)
			out.Results = append(out.Results, abi.Location{Operand: mir.Regs(file, next[file], 1)})
			next[file]++
		}
	}
	attrs := l.Func.Attrs.OfResult()
	if signed := attrs.Has("signext"); x.Type.Kind == ir.Int && (signed || attrs.Has("zeroext")) {
		x = l.resize(x, l.Int(container.AlignUp(x.Type.Bits, 32)), signed)
	}
	if visit(x); len(words) > math.MaxUint8 || out.Kind == abi.Callable && len(words) > callableVGPRs {
		l.fail(l.Void, "the results take more registers than there are")
	}
	return words
}
