package sm4

import (
	"strings"

	"github.com/gpuobj/gpuobj/dxbc"
)

// Count returns the STAT part that goes with a SHDR or SHEX part, with all its counters.
// It fails only where [Parse] does.
//
// fxc sorts instructions into kinds before its last optimisations, so its own figures for
// those can differ by a few. Documents store these counts, so the rules never change.
func Count(part []byte) (dxbc.Statistics, error) {
	profile, body, err := unpack(part)
	if err != nil {
		return nil, err
	}
	s, patchPhase := make(dxbc.Statistics, dxbc.NumCounters), false
	var in Instruction
	for words := range instructions(body) {
		if in.decode(words) != nil {
			continue
		}
		switch name := in.form().name; {
		case strings.HasPrefix(name, "hs_"):
			patchPhase = name == "hs_fork_phase" || name == "hs_join_phase"
		case name == "dcl_input_control_point_count" && profile.Stage == Hull:
			s[dxbc.CounterInputPrimitive] = uint32(dxbc.PrimitivePatch1) - 1 + in.get(controlPointsField)
		case strings.HasPrefix(name, "dcl_"):
			countDeclaration(s, &in, name)
		case in.Opcode != opCustomData && name != "label":
			s[dxbc.CounterInstructions]++
			if !patchPhase { // fxc has only their total
				countOperation(s, &in, name)
			}
		}
	}
	return s, nil
}

func countDeclaration(s dxbc.Statistics, in *Instruction, name string) {
	const linearSample, sampleIndex = 6, 10
	switch name {
	case "dcl_input_ps", "dcl_input_ps_sgv", "dcl_input_ps_siv":
		if in.get(interpolationField) >= linearSample || in.get(systemValueField) == sampleIndex {
			s[dxbc.CounterSampleFrequency] = 1
		}
		fallthrough
	case "dcl_input", "dcl_input_sgv", "dcl_input_siv", "dcl_output", "dcl_output_sgv", "dcl_output_siv":
		s[dxbc.CounterDeclarations]++
	case "dcl_immediateConstantBuffer":
		s[dxbc.CounterDefines] += uint32(len(in.Data) / 4)
	case "dcl_temps":
		s[dxbc.CounterTempRegisters] = max(s[dxbc.CounterTempRegisters], in.get(data(0)))
	case "dcl_indexableTemp":
		s[dxbc.CounterTempArrays] += in.get(data(1))
	case "dcl_inputprimitive":
		s[dxbc.CounterInputPrimitive] = in.get(primitiveField)
	case "dcl_outputtopology":
		s[dxbc.CounterOutputTopology] = in.get(primitiveField)
	case "dcl_maxout":
		s[dxbc.CounterMaxOutputVertices] = in.get(data(0))
	case "dcl_gsinstances":
		s[dxbc.CounterGSInstances] = in.get(data(0))
	case "dcl_input_control_point_count", "dcl_output_control_point_count":
		s[dxbc.CounterControlPoints] = in.get(controlPointsField)
	case "dcl_tessellator_output_primitive":
		s[dxbc.CounterHSOutputPrimitive] = in.get(tessellatorField)
	case "dcl_tessellator_partitioning":
		s[dxbc.CounterHSPartitioning] = in.get(tessellatorField)
	case "dcl_tessellator_domain":
		s[dxbc.CounterTessellatorDomain] = in.get(domainField)
	}
}

func countOperation(s dxbc.Statistics, in *Instruction, name string) {
	count := func(c dxbc.Counter, counts bool) { s[c] += bit(counts) }
	uses := func(r Register) bool {
		for i := range in.Operands {
			if in.Operands[i].Register == r {
				return true
			}
		}
		return false
	}
	switch name {
	case "frc", "round_ne", "round_ni", "round_pi", "round_z":
		s[dxbc.CounterConversions]++
		fallthrough
	case "add", "mul", "mad", "div", "dp2", "dp3", "dp4", "min", "max", "eq", "ne", "ge", "lt", "exp", "log", "rsq",
		"sqrt", "sincos", "deriv_rtx", "deriv_rty", "deriv_rtx_coarse", "deriv_rty_coarse", "deriv_rtx_fine",
		"deriv_rty_fine":
		s[dxbc.CounterFloatInstructions]++
	case "iadd", "imul", "imad", "imin", "imax", "ieq", "ine", "ige", "ilt", "ineg", "ishl", "ishr":
		s[dxbc.CounterIntInstructions]++
	case "and", "or", "xor", "not", "udiv", "umul", "umad", "umin", "umax", "uge", "ult", "ushr":
		s[dxbc.CounterUIntInstructions]++
	case "ftoi", "ftou", "itof", "utof", "dtof", "ftod", "dtoi", "dtou", "itod", "utod":
		s[dxbc.CounterConversions]++
	case "mov":
		count(dxbc.CounterArrayInstructions, uses(IndexableTemp))
		count(dxbc.CounterMovInstructions, !uses(IndexableTemp))
	case "movc":
		s[dxbc.CounterMovcInstructions]++
	case "break", "continue", "call", "else", "ret":
		s[dxbc.CounterStaticFlowControl]++
	case "if", "switch", "breakc", "continuec", "callc", "retc":
		count(dxbc.CounterStaticFlowControl, uses(ConstantBuffer))
		count(dxbc.CounterDynamicFlowControl, !uses(ConstantBuffer))
	case "cut", "cut_stream":
		s[dxbc.CounterCutInstructions]++
	case "emit", "emit_stream", "emit_then_cut", "emit_then_cut_stream":
		s[dxbc.CounterEmitInstructions]++
	case "sample", "sample_cl_s":
		s[dxbc.CounterTextureSamples]++
	case "sample_c", "sample_c_lz", "sample_c_cl_s", "sample_c_lz_s":
		s[dxbc.CounterTextureCompares]++
	case "sample_b", "sample_b_cl_s":
		s[dxbc.CounterTextureBiases]++
	case "sample_d", "sample_d_cl_s":
		s[dxbc.CounterTextureGradients]++
	case "lod":
		s[dxbc.CounterLODInstructions]++
	case "sync":
		s[dxbc.CounterBarriers]++
	default:
		loads := strings.HasPrefix(name, "ld") || strings.HasPrefix(name, "sample_l")
		count(dxbc.CounterTextureLoads, loads && !uses(GroupShared))
		count(dxbc.CounterTextureStores, strings.HasPrefix(name, "store_") && !uses(GroupShared))
		count(dxbc.CounterTextureGathers, strings.HasPrefix(name, "gather4") && !strings.HasSuffix(name, "_c"))
		count(dxbc.CounterAtomicInstructions, strings.Contains(name, "atomic_"))
	}
}
