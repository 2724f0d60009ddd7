package emulator

import (
	"slices"
	"strings"

	"github.com/gpuobj/gpuobj/hsaco/isa"
)

// scalarArithmetic lists what only the scalar ALU does, or does in its own way.
func scalarArithmetic() []formula[int64] {
	shiftAndAdd := func(n int) func(o *operands) int64 {
		return func(o *operands) int64 { sum := o.a<<n + o.b; o.carry = sum>>32 != 0; return sum }
	}
	return []formula[int64]{
		{"cselect", "", func(o *operands) int64 { return choose(o.carry, o.a, o.b) }},
		{"cmov", "", func(o *operands) int64 { return choose(o.carry, o.b, o.a) }},
		{"andn2 and_not1", "", func(o *operands) int64 { return o.a &^ o.b }},
		{"orn2 or_not1", "", func(o *operands) int64 { return o.a | ^o.b }},
		{"andn1 and_not0", "", func(o *operands) int64 { return ^o.a & o.b }},
		{"orn1 or_not0", "", func(o *operands) int64 { return ^o.a | o.b }},
		{"nand", "", func(o *operands) int64 { return ^(o.a & o.b) }},
		{"nor", "", func(o *operands) int64 { return ^(o.a | o.b) }},
		{"abs", "", func(o *operands) int64 { return max(o.a, -o.a) }},
		{"absdiff", "", func(o *operands) int64 { d := int64(int32(o.a - o.b)); return max(d, -d) }},
		{"bfe", "", func(o *operands) int64 { return o.extract(o.count(o.b), o.b>>16&127) }},
		{"bcnt0", "", func(o *operands) int64 { return int64(o.source.bits) - ones(o.a) }},
		{"bitset0", "", func(o *operands) int64 { return o.a &^ (1 << o.count(o.b)) }},
		{"bitset1", "", func(o *operands) int64 { return o.a | 1<<o.count(o.b) }},
		{"bitcmp0", "", func(o *operands) int64 { o.carry = o.a>>o.count(o.b)&1 == 0; return 0 }},
		{"bitcmp1", "", func(o *operands) int64 { o.carry = o.a>>o.count(o.b)&1 != 0; return 0 }},
		{"lshl1_add", "", shiftAndAdd(1)},
		{"lshl2_add", "", shiftAndAdd(2)},
		{"lshl3_add", "", shiftAndAdd(3)},
		{"lshl4_add", "", shiftAndAdd(4)},
		{"pack_ll", "_ b32 b32", func(o *operands) int64 { return pair(o.a, o.b) }},
		{"pack_lh", "_ b32 b32", func(o *operands) int64 { return pair(o.a, o.b>>16) }},
		{"pack_hl", "_ b32 b32", func(o *operands) int64 { return pair(o.a>>16, o.b) }},
		{"pack_hh", "_ b32 b32", func(o *operands) int64 { return pair(o.a>>16, o.b>>16) }},
		{"wqm", "", func(o *operands) int64 { return int64(wholeQuads(uint64(o.a))) }},
	}
}

// sccRule says what an operation leaves in SCC.
type sccRule uint8

const (
	sccKept sccRule = iota
	sccCarry
	sccOverflow
	sccNonZero
)

func sccRuleOf(op *operation) sccRule {
	switch op.stem {
	case "add", "sub":
		switch op.result {
		case number{'i', 32}:
			return sccOverflow
		case number{'u', 32}:
			return sccCarry
		}
	case "min", "max", "addc", "add_ci", "subb", "sub_ci", "bitcmp0", "bitcmp1",
		"lshl1_add", "lshl2_add", "lshl3_add", "lshl4_add":
		if op.result.kind != 'f' {
			return sccCarry
		}
	case "not", "and", "or", "xor", "nand", "nor", "xnor", "andn1", "andn2", "orn1", "orn2", "and_not0", "and_not1",
		"or_not0", "or_not1", "lshl", "lshr", "ashr", "bfe", "abs", "absdiff", "bcnt0", "bcnt1", "wqm":
		return sccNonZero
	}
	if strings.HasPrefix(op.stem, "cmp_") {
		return sccCarry
	}
	return sccKept
}

func prepareScalar(t *isa.Target, in *isa.Inst) step {
	if run := prepareControl(t, in); run != nil {
		return run
	}
	m := parseMnemonic(in.Op.Name)
	var sources []isa.Operand
	var result isa.Operand
	for i, slot := range in.Op.Slots {
		if slot.Access&isa.Read != 0 {
			sources = append(sources, in.Args[i])
		}
		if slot.Access&isa.Write != 0 {
			result = in.Args[i]
		}
	}
	switch last := len(sources) - 1; {
	case in.Op.Encoding == isa.SOPK:
		m.stem = strings.Replace(m.stem, "k", "", 1)
		sources[last].Value = number{m.source.kind, 16}.extend(uint64(sources[last].Value))
	case m.stem == "fmac":
		sources = []isa.Operand{sources[1], sources[2], result}
	case strings.HasSuffix(m.stem, "exec"):
		return prepareExecUpdate(m, result, sources[0])
	}
	op := newOperation(m, true)
	rule := sccRuleOf(&op)
	return func(w *wave) {
		var raw [3]uint64
		for i, o := range sources {
			raw[i] = w.scalar(widenLiteral(o, op.sources[i]))
		}
		o := &w.operands
		o.carry = w.scc
		value := op.evaluate(w, &raw)
		w.setScalar(result, value)
		switch rule {
		case sccCarry:
			w.scc = o.carry
		case sccOverflow:
			w.scc = op.result.extend(value) != op.integer(o)
		case sccNonZero:
			w.scc = value != 0
		}
	}
}

// widenLiteral extends the sign of a 32-bit literal that stands for a signed 64-bit number.
func widenLiteral(o isa.Operand, n number) isa.Operand {
	if n == (number{'i', 64}) && o.Value>>32 == 0 { // an inline float has all its bits
		o.Value = int64(int32(o.Value))
	}
	return o
}

// prepareExecUpdate handles s_and_saveexec and its kin, which combine a source with exec.
func prepareExecUpdate(m mnemonic, result, source isa.Operand) step {
	stem, saves := strings.CutSuffix(m.stem, "_saveexec")
	m.stem = strings.TrimSuffix(stem, "_wrexec")
	op, exec := newOperation(m, true), isa.Regs(isa.Special, isa.ExecLo, m.result.bits/32)
	return func(w *wave) {
		before := w.scalar(exec)
		after := op.evaluate(w, &[3]uint64{w.scalar(source), before})
		w.setScalar(result, uint64(choose(saves, int64(before), int64(after))))
		w.setScalar(exec, after)
		w.scc = after != 0
	}
}

// prepareControl returns nil for an instruction that merely computes.
func prepareControl(t *isa.Target, in *isa.Inst) step {
	name, first, second := strings.TrimPrefix(in.Op.Name, "s_"), in.Args[0], in.Args[1]
	branchIf := func(taken func(w *wave) bool) step {
		return func(w *wave) { w.pc += uint64(choose(taken(w), 4*first.Value, 0)) }
	}
	switch name {
	case "endpgm":
		return func(w *wave) { w.ended = true }
	case "branch":
		return branchIf(func(*wave) bool { return true })
	case "cbranch_scc0", "cbranch_scc1":
		return branchIf(func(w *wave) bool { return w.scc == (name == "cbranch_scc1") })
	case "cbranch_vccz", "cbranch_vccnz":
		return branchIf(func(w *wave) bool { return (w.scalar(w.vcc()) == 0) == (name == "cbranch_vccz") })
	case "cbranch_execz", "cbranch_execnz":
		return branchIf(func(w *wave) bool { return (w.exec() == 0) == (name == "cbranch_execz") })
	case "getpc_b64":
		return func(w *wave) { w.setScalar(first, w.pc) }
	case "setpc_b64":
		return func(w *wave) { w.pc = w.scalar(first) }
	case "swappc_b64":
		return func(w *wave) { to := w.scalar(second); w.setScalar(first, w.pc); w.pc = to }
	case "trap":
		return func(*wave) { faultf("trap") }

	case "barrier":
		return func(w *wave) { w.arrivals++; w.waiting = true }
	case "barrier_signal":
		return func(w *wave) { w.arrivals++ }
	case "barrier_wait":
		return func(w *wave) { w.waiting = true }

	case "movrels_b32", "movrels_b64":
		return func(w *wave) { w.setScalar(first, w.scalar(displace(second, *w.m0()))) }
	case "movreld_b32", "movreld_b64":
		return func(w *wave) { w.setScalar(displace(first, *w.m0()), w.scalar(second)) }
	case "set_gpr_idx_on":
		return func(w *wave) { w.indexing, *w.m0() = true, uint32(w.scalar(first)&0xff)|uint32(second.Value)<<12 }
	case "set_gpr_idx_off":
		return func(w *wave) { w.indexing = false }

	case "denorm_mode":
		return func(w *wave) { w.mode = w.mode&^0xf0 | uint32(first.Value)&15<<4 }
	case "setreg_b32", "setreg_imm32_b32":
		return func(w *wave) { w.setHardwareRegister(uint32(first.Value), uint32(w.scalar(second))) }
	case "getreg_b32":
		return func(w *wave) {
			register, offset, mask := w.hardwareRegister(uint32(second.Value))
			w.setScalar(first, uint64(*register&mask>>offset))
		}
	case "sendmsg":
		const deallocateVGPRs = 3
		if t.Generation >= isa.GFX11 && first.Value == deallocateVGPRs {
			return func(w *wave) { w.vgprs = nil }
		}
	}
	timingOnly := []string{"nop", "sleep", "setprio", "clause", "delay_alu", "inst_prefetch", "set_inst_prefetch_distance"}
	if strings.HasPrefix(name, "wait") || slices.Contains(timingOnly, name) {
		return func(*wave) {}
	}
	return nil
}

// displace returns the registers some way past an operand's.
func displace(o isa.Operand, by uint32) isa.Operand {
	o.Reg += uint16(min(by, 1024))
	return o
}

// hardwareRegister decodes the hwreg operand of s_getreg and s_setreg.
func (w *wave) hardwareRegister(operand uint32) (register *uint32, offset int, mask uint32) {
	const mode, flatScratchLo, flatScratchHi = 1, 20, 21
	switch id := field(operand, 0, 6); id {
	case mode:
		register = &w.mode
	case flatScratchLo, flatScratchHi:
		register = &w.scalars[firstSpecial+isa.FlatScratchLo+id-flatScratchLo]
	default:
		unknown()
	}
	offset = field(operand, 6, 5)
	return register, offset, (2<<field(operand, 11, 5) - 1) << offset
}

func (w *wave) setHardwareRegister(operand, value uint32) {
	register, offset, mask := w.hardwareRegister(operand)
	*register = *register&^mask | value<<offset&mask
	if field(w.mode, 0, 4) != 0 {
		faultf("only rounding to nearest is emulated")
	}
}
