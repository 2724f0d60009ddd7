package sm4

import "strconv"

// Opcode is the number of an instruction.
type Opcode uint16

// The opcodes that are laid out or indented in a way of their own.
const (
	opElse          Opcode = 18
	opEndIf         Opcode = 21
	opEndLoop       Opcode = 22
	opEndSwitch     Opcode = 23
	opIf            Opcode = 31
	opLoop          Opcode = 48
	opCustomData    Opcode = 53
	opSwitch        Opcode = 76
	opInterfaceCall Opcode = 120
	opFunctionBody  Opcode = 144
	opFunctionTable Opcode = 145
	opInterface     Opcode = 146
	opThreadGroup   Opcode = 155
)

// String returns the mnemonic without suffixes, such as "sample_l" or "dcl_temps".
func (op Opcode) String() string {
	if f := op.form(); f != nil {
		return f.name
	}
	return "opcode " + strconv.Itoa(int(op))
}

// form returns nil for an unknown opcode.
func (op Opcode) form() *form {
	if int(op) >= len(opcodes) || opcodes[op].name == "" {
		return nil
	}
	return &opcodes[op]
}

// A form is all that is known of an instruction, for decoding, printing and parsing alike.
type form struct {
	name   string
	roles  string      // one role for each operand
	syntax func(*line) // what follows the name
}

// A role is what an instruction does with an operand. It decides whether ".x" is a
// write mask, and how an immediate is spelled.
type role byte

const (
	declared    role = 'R'
	floatResult role = 'F' // a destination that can be saturated
	otherResult role = 'I'
	floats      role = 'f'
	doubles     role = 'd'
	signed      role = 'i'
	unsigned    role = 'u'
	untyped     role = 'x'
	reference   role = 'r' // a resource, sampler, label or stream
)

func (r role) masked() bool { return r == declared || r == floatResult || r == otherResult }

var opcodes = [...]form{
	0:   {"add", "Fff", operation},
	1:   {"and", "Iuu", operation},
	2:   {"break", "", operation},
	3:   {"breakc", "x", conditional},
	4:   {"call", "r", operation},
	5:   {"callc", "xr", conditional},
	6:   {"case", "x", operation},
	7:   {"continue", "", operation},
	8:   {"continuec", "x", conditional},
	9:   {"cut", "", operation},
	10:  {"default", "", operation},
	11:  {"deriv_rtx", "Ff", operation},
	12:  {"deriv_rty", "Ff", operation},
	13:  {"discard", "x", conditional},
	14:  {"div", "Fff", operation},
	15:  {"dp2", "Fff", operation},
	16:  {"dp3", "Fff", operation},
	17:  {"dp4", "Fff", operation},
	18:  {"else", "", operation},
	19:  {"emit", "", operation},
	20:  {"emit_then_cut", "", operation},
	21:  {"endif", "", operation},
	22:  {"endloop", "", operation},
	23:  {"endswitch", "", operation},
	24:  {"eq", "Iff", operation},
	25:  {"exp", "Ff", operation},
	26:  {"frc", "Ff", operation},
	27:  {"ftoi", "If", operation},
	28:  {"ftou", "If", operation},
	29:  {"ge", "Iff", operation},
	30:  {"iadd", "Iii", operation},
	31:  {"if", "x", conditional},
	32:  {"ieq", "Iii", operation},
	33:  {"ige", "Iii", operation},
	34:  {"ilt", "Iii", operation},
	35:  {"imad", "Iiii", operation},
	36:  {"imax", "Iii", operation},
	37:  {"imin", "Iii", operation},
	38:  {"imul", "IIii", operation},
	39:  {"ine", "Iii", operation},
	40:  {"ineg", "Ii", operation},
	41:  {"ishl", "Iii", operation},
	42:  {"ishr", "Iii", operation},
	43:  {"itof", "Fi", operation},
	44:  {"label", "r", operation},
	45:  {"ld", "Fir", operation},
	46:  {"ldms", "Firi", operation},
	47:  {"log", "Ff", operation},
	48:  {"loop", "", operation},
	49:  {"lt", "Iff", operation},
	50:  {"mad", "Ffff", operation},
	51:  {"min", "Fff", operation},
	52:  {"max", "Fff", operation},
	53:  {"customdata", "", customData},
	54:  {"mov", "Fx", operation},
	55:  {"movc", "Fxxx", operation},
	56:  {"mul", "Fff", operation},
	57:  {"ne", "Iff", operation},
	58:  {"nop", "", operation},
	59:  {"not", "Iu", operation},
	60:  {"or", "Iuu", operation},
	61:  {"resinfo", "Fir", resourceInfo},
	62:  {"ret", "", operation},
	63:  {"retc", "x", conditional},
	64:  {"round_ne", "Ff", operation},
	65:  {"round_ni", "Ff", operation},
	66:  {"round_pi", "Ff", operation},
	67:  {"round_z", "Ff", operation},
	68:  {"rsq", "Ff", operation},
	69:  {"sample", "Ffrr", operation},
	70:  {"sample_c", "Ffrrf", operation},
	71:  {"sample_c_lz", "Ffrrf", operation},
	72:  {"sample_l", "Ffrrf", operation},
	73:  {"sample_d", "Ffrrff", operation},
	74:  {"sample_b", "Ffrrf", operation},
	75:  {"sqrt", "Ff", operation},
	76:  {"switch", "x", operation},
	77:  {"sincos", "FFf", operation},
	78:  {"udiv", "IIuu", operation},
	79:  {"ult", "Iuu", operation},
	80:  {"uge", "Iuu", operation},
	81:  {"umul", "IIuu", operation},
	82:  {"umad", "Iuuu", operation},
	83:  {"umax", "Iuu", operation},
	84:  {"umin", "Iuu", operation},
	85:  {"ushr", "Iuu", operation},
	86:  {"utof", "Fu", operation},
	87:  {"xor", "Iuu", operation},
	88:  {"dcl_resource", "R", typedResource},
	89:  {"dcl_constantbuffer", "R", constantBuffer},
	90:  {"dcl_sampler", "R", sampler},
	91:  {"dcl_indexrange", "R", indexRange},
	92:  {"dcl_outputtopology", "", outputTopology},
	93:  {"dcl_inputprimitive", "", inputPrimitive},
	94:  {"dcl_maxout", "", count},
	95:  {"dcl_input", "R", register},
	96:  {"dcl_input_sgv", "R", systemValue},
	97:  {"dcl_input_siv", "R", systemValue},
	98:  {"dcl_input_ps", "R", pixelInput},
	99:  {"dcl_input_ps_sgv", "R", pixelSystemValue},
	100: {"dcl_input_ps_siv", "R", pixelSystemValue},
	101: {"dcl_output", "R", register},
	102: {"dcl_output_sgv", "R", systemValue},
	103: {"dcl_output_siv", "R", systemValue},
	104: {"dcl_temps", "", count},
	105: {"dcl_indexableTemp", "", indexableTemp},
	106: {"dcl_globalFlags", "", globalFlags},

	// Shader model 4.1.
	108: {"lod", "Ffrr", operation},
	109: {"gather4", "Ffrr", operation},
	110: {"samplepos", "Fri", operation},
	111: {"sampleinfo", "Fr", sampleInfo},

	// Shader model 5.
	113: {"hs_decls", "", operation},
	114: {"hs_control_point_phase", "", operation},
	115: {"hs_fork_phase", "", operation},
	116: {"hs_join_phase", "", operation},
	117: {"emit_stream", "r", operation},
	118: {"cut_stream", "r", operation},
	119: {"emit_then_cut_stream", "r", operation},
	120: {"fcall", "r", interfaceCall},
	121: {"bufinfo", "Ir", operation},
	122: {"deriv_rtx_coarse", "Ff", operation},
	123: {"deriv_rtx_fine", "Ff", operation},
	124: {"deriv_rty_coarse", "Ff", operation},
	125: {"deriv_rty_fine", "Ff", operation},
	126: {"gather4_c", "Ffrrf", operation},
	127: {"gather4_po", "Ffirr", operation},
	128: {"gather4_po_c", "Ffirrf", operation},
	129: {"rcp", "Ff", operation},
	130: {"f32tof16", "If", operation},
	131: {"f16tof32", "Fu", operation},
	132: {"uaddc", "IIuu", operation},
	133: {"usubb", "IIuu", operation},
	134: {"countbits", "Iu", operation},
	135: {"firstbit_hi", "Iu", operation},
	136: {"firstbit_lo", "Iu", operation},
	137: {"firstbit_shi", "Ii", operation},
	138: {"ubfe", "Iuuu", operation},
	139: {"ibfe", "Iiii", operation},
	140: {"bfi", "Iuuuu", operation},
	141: {"bfrev", "Iu", operation},
	142: {"swapc", "FFxxx", operation},
	143: {"dcl_stream", "R", register},
	144: {"dcl_function_body", "", functionBody},
	145: {"dcl_function_table", "", functionTable},
	146: {"dcl_interface", "", interfaceTables},
	147: {"dcl_input_control_point_count", "", controlPoints},
	148: {"dcl_output_control_point_count", "", controlPoints},
	149: {"dcl_tessellator_domain", "", tessellatorDomain},
	150: {"dcl_tessellator_partitioning", "", tessellatorPartitioning},
	151: {"dcl_tessellator_output_primitive", "", tessellatorOutput},
	152: {"dcl_hs_max_tessfactor", "", maxTessFactor},
	153: {"dcl_hs_fork_phase_instance_count", "", count},
	154: {"dcl_hs_join_phase_instance_count", "", count},
	155: {"dcl_thread_group", "", threadGroup},
	156: {"dcl_uav_typed", "R", typedUAV},
	157: {"dcl_uav_raw", "R", rawUAV},
	158: {"dcl_uav_structured", "R", structuredUAV},
	159: {"dcl_tgsm_raw", "R", rawShared},
	160: {"dcl_tgsm_structured", "R", structuredShared},
	161: {"dcl_resource_raw", "R", rawResource},
	162: {"dcl_resource_structured", "R", structuredResource},
	163: {"ld_uav_typed", "Fir", operation},
	164: {"store_uav_typed", "Iix", operation},
	165: {"ld_raw", "Fir", operation},
	166: {"store_raw", "Iix", operation},
	167: {"ld_structured", "Fiir", operation},
	168: {"store_structured", "Iiix", operation},
	169: {"atomic_and", "Iiu", operation},
	170: {"atomic_or", "Iiu", operation},
	171: {"atomic_xor", "Iiu", operation},
	172: {"atomic_cmp_store", "Iiii", operation},
	173: {"atomic_iadd", "Iii", operation},
	174: {"atomic_imax", "Iii", operation},
	175: {"atomic_imin", "Iii", operation},
	176: {"atomic_umax", "Iiu", operation},
	177: {"atomic_umin", "Iiu", operation},
	178: {"imm_atomic_alloc", "Ir", operation},
	179: {"imm_atomic_consume", "Ir", operation},
	180: {"imm_atomic_iadd", "IIii", operation},
	181: {"imm_atomic_and", "IIiu", operation},
	182: {"imm_atomic_or", "IIiu", operation},
	183: {"imm_atomic_xor", "IIiu", operation},
	184: {"imm_atomic_exch", "IIii", operation},
	185: {"imm_atomic_cmp_exch", "IIiii", operation},
	186: {"imm_atomic_imax", "IIii", operation},
	187: {"imm_atomic_imin", "IIii", operation},
	188: {"imm_atomic_umax", "IIiu", operation},
	189: {"imm_atomic_umin", "IIiu", operation},
	190: {"sync", "", barrier},
	191: {"dadd", "Fdd", operation},
	192: {"dmax", "Fdd", operation},
	193: {"dmin", "Fdd", operation},
	194: {"dmul", "Fdd", operation},
	195: {"deq", "Idd", operation},
	196: {"dge", "Idd", operation},
	197: {"dlt", "Idd", operation},
	198: {"dne", "Idd", operation},
	199: {"dmov", "Fd", operation},
	200: {"dmovc", "Fxdd", operation},
	201: {"dtof", "Fd", operation},
	202: {"ftod", "Ff", operation},
	203: {"eval_snapped", "Ffi", operation},
	204: {"eval_sample_index", "Ffi", operation},
	205: {"eval_centroid", "Ff", operation},
	206: {"dcl_gsinstances", "", count},
	207: {"abort", "", operation},
	208: {"debug_break", "", operation},

	// Direct3D 11.1.
	210: {"ddiv", "Fdd", operation},
	211: {"dfma", "Fddd", operation},
	212: {"drcp", "Fd", operation},
	213: {"msad", "Iuuu", operation},
	214: {"dtoi", "Id", operation},
	215: {"dtou", "Id", operation},
	216: {"itod", "Fi", operation},
	217: {"utod", "Fu", operation},

	// Tiled resources: the second destination receives the residency status.
	219: {"gather4_s", "FIfrr", operation},
	220: {"gather4_c_s", "FIfrrf", operation},
	221: {"gather4_po_s", "FIfirr", operation},
	222: {"gather4_po_c_s", "FIfirrf", operation},
	223: {"ld_s", "FIir", operation},
	224: {"ldms_s", "FIiri", operation},
	225: {"ld_uav_typed_s", "FIir", operation},
	226: {"ld_raw_s", "FIir", operation},
	227: {"ld_structured_s", "FIiir", operation},
	228: {"sample_l_s", "FIfrrf", operation},
	229: {"sample_c_lz_s", "FIfrrf", operation},
	230: {"sample_cl_s", "FIfrrf", operation},
	231: {"sample_b_cl_s", "FIfrrff", operation},
	232: {"sample_d_cl_s", "FIfrrfff", operation},
	233: {"sample_c_cl_s", "FIfrrff", operation},
	234: {"check_access_fully_mapped", "Iu", operation},
}
