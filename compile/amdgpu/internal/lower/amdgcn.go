package lower

import (
	"strings"

	"github.com/gpuobj/gpuobj/compile/amdgpu/internal/abi"
	"github.com/gpuobj/gpuobj/compile/amdgpu/internal/mir"
	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/compile/opt"
	"github.com/gpuobj/gpuobj/hsaco"
	"github.com/gpuobj/gpuobj/hsaco/isa"
)

// instructions lists the llvm.amdgcn intrinsics that are one instruction on the same operands.
// A mnemonic that ends in "_f" takes the width of the first operand.
var instructions = [...]struct{ intrinsic, mnemonic string }{
	{"rcp", "v_rcp_f"}, {"rsq", "v_rsq_f"}, {"sqrt", "v_sqrt_f"}, {"exp2", "v_exp_f"}, {"log", "v_log_f"},
	{"sin", "v_sin_f"}, {"cos", "v_cos_f"}, {"fract", "v_fract_f"}, {"ldexp", "v_ldexp_f"}, {"fmed3", "v_med3_f"},
	{"frexp.mant", "v_frexp_mant_f"}, {"frexp.exp", "v_frexp_exp_i32_f"},
	{"div.fixup", "v_div_fixup_f"}, {"trig.preop", "v_trig_preop_f"}, {"fmul.legacy", "v_mul_legacy_f"},
	{"cubeid", "v_cubeid_f"}, {"cubema", "v_cubema_f"}, {"cubesc", "v_cubesc_f"}, {"cubetc", "v_cubetc_f"},
	{"cvt.pkrtz", "v_cvt_pkrtz_f16_f32"}, {"cvt.pk.u8.f32", "v_cvt_pk_u8_f32"},
	{"cvt.pknorm.i16", "v_cvt_pknorm_i16_f32"}, {"cvt.pknorm.u16", "v_cvt_pknorm_u16_f32"},
	{"cvt.pk.i16", "v_cvt_pk_i16_i32"}, {"cvt.pk.u16", "v_cvt_pk_u16_u32"},
	{"mul.i24", "v_mul_i32_i24"}, {"mul.u24", "v_mul_u32_u24"},
	{"mulhi.i24", "v_mul_hi_i32_i24"}, {"mulhi.u24", "v_mul_hi_u32_u24"},
	{"ubfe.i32", "v_bfe_u32"}, {"sbfe.i32", "v_bfe_i32"}, {"sffbh", "v_ffbh_i32"},
	{"alignbyte", "v_alignbyte_b32"}, {"perm", "v_perm_b32"}, {"lerp", "v_lerp_u8"},
	{"sad.u8", "v_sad_u8"}, {"sad.hi.u8", "v_sad_hi_u8"}, {"sad.u16", "v_sad_u16"}, {"msad.u8", "v_msad_u8"},
	{"mbcnt.lo", "v_mbcnt_lo_u32_b32"}, {"mbcnt.hi", "v_mbcnt_hi_u32_b32"},
	{"interp.inreg.p10", "v_interp_p10_f32"}, {"interp.inreg.p2", "v_interp_p2_f32"},
	{"ds.bpermute", "ds_bpermute_b32"}, {"ds.permute", "ds_permute_b32"},
	{"s.getpc", "s_getpc_b64"}, {"s.getreg", "s_getreg_b32"}, {"s.sleep", "s_sleep"}, {"s.setprio", "s_setprio"},
	{"s.nop", "s_nop"}, {"s.waitcnt", "s_waitcnt"}, {"s.sendmsg", "s_sendmsg"},
	{"s.barrier.signal", "s_barrier_signal"}, {"s.barrier.wait", "s_barrier_wait"},
}

func (l *lowerer) targetIntrinsic(c *intrinsic) *ir.Value {
	for _, row := range &instructions {
		if row.intrinsic == c.name || strings.HasPrefix(c.spelling, row.intrinsic) && withoutTypes(row.intrinsic) == c.name {
			return l.instruction(c, row.mnemonic)
		}
	}
	stem, axis, hasAxis := strings.Cut(c.name, ".id.")
	switch {
	case hasAxis && len(axis) == 1 && axis >= "x" && axis <= "z" && stem == "workitem":
		return l.input(abi.ItemX + abi.Input(axis[0]-'x'))
	case hasAxis && len(axis) == 1 && axis >= "x" && axis <= "z" && stem == "workgroup":
		return l.input(abi.GroupX + abi.Input(axis[0]-'x'))
	case strings.HasPrefix(c.name, "image."):
		return l.image(c)
	case strings.HasPrefix(c.name, "raw."), strings.HasPrefix(c.name, "struct."):
		return l.buffer(c)
	}
	switch c.name {
	case "endpgm":
		return l.t.Call(l.Builder, mir.End, l.Void)
	case "dispatch.ptr":
		return l.fromInteger(l.input(abi.DispatchPtr), c.Type)
	case "queue.ptr":
		return l.fromInteger(l.input(abi.QueuePtr), c.Type)
	case "kernarg.segment.ptr":
		return l.fromInteger(l.input(abi.KernargPtr), c.Type)
	case "implicitarg.ptr":
		return l.fromInteger(l.hidden(0).address, c.Type)
	case "dispatch.id":
		return l.input(abi.DispatchID)
	case "wavefrontsize":
		return l.Const32(l.t.WaveSize)
	case "groupstaticsize":
		return l.Const32(l.out.Interface.SharedSize)
	case "is.shared":
		return l.leadsTo(abi.Shared, c.arg(0))
	case "is.private":
		return l.leadsTo(abi.Private, c.arg(0))
	case "class":
		if x, mask := c.arg(0), c.arg(1); x.Type.Kind == ir.Float && mask.Type == l.I32 {
			return l.inClasses(x, mask)
		}
	case "s.barrier":
		return l.t.Call(l.Builder, mir.Barrier, l.Void)
	case "wave.barrier":
		l.fence(mir.ScopeWave, ir.AcquireRelease)
		return nil
	case "sched.barrier", "sched.group.barrier", "iglp.opt", "unreachable":
		return nil
	case "s.buffer.load":
		return l.scalarBufferLoad(c)
	case "make.buffer.rsrc":
		low, high := l.halves(c.arg(0))
		high = l.or(l.and(high, l.Const32(0xffff)), l.shl(l.zext(c.arg(1), l.I32), 16))
		return l.fromWords([]*ir.Value{low, high, l.zext(c.arg(2), l.I32), c.arg(3)}, c.Type)
	case "exp", "exp.compr":
		return l.export(c)
	case "interp.p1", "interp.p2", "interp.mov":
		return l.interpolate(c, "v_interp_"+c.name[len("interp."):]+"_f32")
	case "lds.param.load":
		return l.interpolate(c, "lds_param_load")
	}
	return l.laneIntrinsic(c)
}

func (l *lowerer) instruction(c *intrinsic, mnemonic string) *ir.Value {
	if strings.HasSuffix(mnemonic, "_f") {
		mnemonic += floatSuffix(c.arg(0).Type)[2:]
	}
	if op := l.t.Op(mnemonic); op != nil && !c.takes(op.Arity()) {
		return l.Undef(c.Type)
	}
	if c.Type.Kind == ir.Vector {
		return l.fromWords([]*ir.Value{l.op(mnemonic, l.I32, c.CallArgs()...)}, c.Type)
	}
	return l.op(mnemonic, c.Type, c.CallArgs()...)
}

func (l *lowerer) fence(scope uint8, ordering ir.Ordering) {
	l.Emit(ir.OpFence, l.Void).Atomic = ir.Atomic{Ordering: ordering, Scope: scope}
}

// laneIntrinsic lowers the intrinsics that work across the wave.
func (l *lowerer) laneIntrinsic(c *intrinsic) *ir.Value {
	// keeping applies an operation that leaves some lanes with an old value.
	keeping := func(old, x *ir.Value, do func(old, word *ir.Value) *ir.Value) *ir.Value {
		if old.Type != x.Type {
			return c.malformed()
		}
		olds := l.words(old)
		return l.eachWord(x, func(word *ir.Value, i int) *ir.Value { return do(olds[i], word) })
	}
	dpp := func(old *ir.Value, at int) *ir.Value {
		return keeping(old, c.arg(at), func(old, word *ir.Value) *ir.Value {
			return with(l.op("v_mov_b32_dpp", l.I32, old, word), mir.Mod(isa.DPPCtrl, c.constant(at+1)),
				mir.Mod(isa.RowMask, c.constant(at+2)), mir.Mod(isa.BankMask, c.constant(at+3)),
				mir.Mod(isa.BoundCtrl, c.constant(at+4)))
		})
	}
	switch c.name {
	case "readfirstlane":
		return l.readFirst(c.arg(0))
	case "readlane":
		return l.readLane(c.arg(0), c.arg(1))
	case "writelane":
		return keeping(c.arg(2), c.arg(0), func(old, word *ir.Value) *ir.Value {
			return l.op("v_writelane_b32", l.I32, old, word, c.arg(1))
		})
	case "ballot":
		return l.zext(l.ballot(c.arg(0)), c.Type)
	case "icmp", "fcmp":
		if c.arg(0).Type.Kind == ir.Vector {
			return c.malformed()
		} else if p := ir.Predicate(c.constant(2)); p.String() != "" && c.arg(0).Type == c.arg(1).Type {
			return l.zext(l.ballot(l.Compare(p, c.arg(0), c.arg(1))), c.Type)
		}
		return l.Undef(c.Type)
	case "inverse.ballot":
		return l.t.Call(l.Builder, mir.InverseBallot, l.Bool, l.zext(c.arg(0), l.Int(l.t.WaveSize)))
	case "ds.swizzle":
		return with(l.op("ds_swizzle_b32", l.I32, c.arg(0)), mir.Mod(isa.Offset, c.constant(1)))
	case "update.dpp":
		return dpp(c.arg(0), 1)
	case "mov.dpp":
		return dpp(c.arg(0), 0)
	case "permlane16", "permlanex16":
		return keeping(c.arg(0), c.arg(1), func(old, word *ir.Value) *ir.Value {
			return with(l.op("v_"+c.name+"_b32", l.I32, old, word, c.arg(2), c.arg(3)),
				mir.Mod(isa.OpSel, c.constant(4)|c.constant(5)<<1))
		})
	case "permlane64":
		return l.eachWord(c.arg(0), func(word *ir.Value, _ int) *ir.Value { return l.op("v_permlane64_b32", l.I32, word) })
	case "wqm":
		return l.eachWord(c.arg(0), func(word *ir.Value, _ int) *ir.Value {
			return l.t.Call(l.Builder, mir.WholeQuad, l.I32, word)
		})
	case "softwqm":
		return c.arg(0)
	case "kill":
		if l.out.Interface.Stage == hsaco.PS {
			return l.kill(c.arg(0))
		}
	}
	if name, ok := strings.CutPrefix(c.name, "wave.reduce."); ok {
		if kind, ok := opt.ReductionNamed(name); ok && c.arg(0).Type.Kind == ir.Int {
			return l.reduceLanes(kind, c.arg(0), nil)
		}
	}
	return c.unsupported()
}
