package waitcheck

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gpuobj/gpuobj/hsaco/isa"
)

// registers is a set: the scalar registers by their numbers in package isa, then the VGPRs and AGPRs.
type registers [10]uint64

const (
	firstTTMP = 108
	firstVGPR = 128
	firstAGPR = firstVGPR + 256
)

var (
	vcc     = span(isa.VCCLo, 2)
	exec    = span(isa.ExecLo, 2)
	m0      = span(isa.M0, 1)
	sgprs   = span(0, isa.VCCHi+1) // with vcc
	scalars = span(0, firstVGPR)
	vectors = span(firstVGPR, 512)
)

func span(first, count int) (set registers) {
	for r := first; r < first+count; r++ {
		set[r/64] |= 1 << (r % 64)
	}
	return set
}

func (a registers) or(b registers) registers {
	for i := range a {
		a[i] |= b[i]
	}
	return a
}

func (a registers) and(b registers) registers {
	for i := range a {
		a[i] &= b[i]
	}
	return a
}

func (a registers) without(b registers) registers {
	for i := range a {
		a[i] &^= b[i]
	}
	return a
}

func (a registers) meets(b registers) bool { return a.and(b) != registers{} }

// instruction is a node of the control-flow graph.
type instruction struct {
	isa.Inst
	offset        int
	successors    []*instruction
	isTarget      bool      // of a branch, so that paths can meet here
	reads, writes registers // without the exec mask that every vector instruction reads
}

func (in *instruction) String() string { return fmt.Sprintf("%#x %s", in.offset, &in.Inst) }

func decode(t *isa.Target, code []byte) (program []*instruction, err error) {
	at := map[int]*instruction{}
	for offset := 0; offset < len(code); {
		in := &instruction{offset: offset}
		size := t.Decode(code[offset:], &in.Inst)
		if size == 0 {
			return nil, fmt.Errorf("no instruction at %#x", offset)
		}
		in.findRegisters(t)
		program, at[offset] = append(program, in), in
		offset += size
	}
	for i, in := range program {
		flow := in.Op.Flow
		if (flow == isa.Next || flow == isa.GetPC || flow == isa.CondBranch) && i+1 < len(program) {
			in.successors = append(in.successors, program[i+1])
		}
		if in.isBranch() {
			switch to := in.offset + 4 + 4*int(in.Args[0].Value); {
			case at[to] != nil:
				in.successors, at[to].isTarget = append(in.successors, at[to]), true
			case to != len(code): // a graphics shader may run on into its epilogue
				return nil, fmt.Errorf("%s leads to no instruction", in)
			}
		}
	}
	return program, nil
}

func (in *instruction) findRegisters(t *isa.Target) {
	for i, slot := range in.Op.Slots {
		access := slot.Access
		switch {
		case slot.Flags&isa.Hi != 0 && access&isa.Write != 0 && !in.contains("mac"):
			access = isa.Write // nothing waits for the half of a register that it leaves alone
		case !in.isMemory() || access&isa.Write == 0:
		case !in.contains("atomic"):
			access = isa.Write // likewise in a load
		case in.Mods[isa.GLC]|in.Mods[isa.TH]&1 == 0:
			access = isa.Read
		}
		if access&isa.Read != 0 {
			in.reads = in.reads.or(in.operand(i))
		}
		if access&isa.Write != 0 {
			in.writes = in.writes.or(in.operand(i))
		}
	}
	switch {
	case in.is("v_div_fmas", "s_cbranch_vcc") || in.Op.Encoding == isa.VOPD && in.contains("cndmask"):
		in.reads = in.reads.or(span(isa.VCCLo, t.WaveSize/32))
	case in.is("v_cmpx"):
		in.writes = in.writes.or(exec)
	case in.isSALU() && in.contains("exec_b"):
		in.reads, in.writes = in.reads.or(exec), in.writes.or(exec)
	case in.is("s_cbranch_exec"):
		in.reads = exec
	case in.is("v_movrel", "s_movrel", "s_sendmsg") || in.Op.Encoding == isa.VINTRP || in.Op.Encoding == isa.LDSDIR:
		in.reads = in.reads.or(m0)
	}
}

// operand returns the registers in a slot, and none for slot -1.
func (in *instruction) operand(slot int) (set registers) {
	if slot < 0 {
		return set
	}
	o := in.Args[slot]
	first, count := int(o.Reg), int(o.Count)
	switch o.Kind {
	case isa.SGPR:
		return span(first, count)
	case isa.Special:
		if first != isa.Null && first <= isa.ExecHi {
			return span(first, count)
		}
	case isa.TTMP:
		return span(firstTTMP+first, count)
	case isa.VGPR:
		return span(firstVGPR+first, count)
	case isa.AGPR:
		return span(firstAGPR+first, count)
	case isa.List:
		for _, r := range in.Addresses[:count] {
			set = set.or(span(firstVGPR+int(r.First), int(r.Count)))
		}
	}
	return set
}

func (in *instruction) role(name string) registers { return in.operand(in.Op.Slot(name)) }

func (in *instruction) touches(set registers) bool { return in.reads.or(in.writes).meets(set) }

// is reports whether the mnemonic starts in one of some ways.
func (in *instruction) is(prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(p string) bool { return strings.HasPrefix(in.Op.Name, p) })
}

func (in *instruction) contains(parts ...string) bool {
	return slices.ContainsFunc(parts, func(p string) bool { return strings.Contains(in.Op.Name, p) })
}

func (in *instruction) isSALU() bool   { return in.Op.Encoding <= isa.SOPP }
func (in *instruction) isSMEM() bool   { return in.Op.Encoding == isa.SMEM }
func (in *instruction) isVALU() bool   { return in.Op.Encoding.IsVALU() }
func (in *instruction) isLDS() bool    { return in.Op.Encoding == isa.DS }
func (in *instruction) isFlat() bool   { return in.Op.Encoding == isa.FLAT }
func (in *instruction) isExport() bool { return in.Op.Encoding == isa.EXP }
func (in *instruction) isVMEM() bool {
	return in.Op.Encoding >= isa.MUBUF && in.Op.Encoding <= isa.SCRATCH
}
func (in *instruction) isMemory() bool { return in.isSMEM() || in.isLDS() || in.isVMEM() }
func (in *instruction) isBranch() bool {
	return in.Op.Flow == isa.Branch || in.Op.Flow == isa.CondBranch
}
func (in *instruction) hasResult() bool { return in.writes != registers{} }

// isStore includes the atomics.
func (in *instruction) isStore() bool {
	return in.isMemory() && in.contains("store", "write", "atomic")
}

func (in *instruction) isTranscendental() bool {
	return in.is("v_rcp", "v_rsq", "v_sqrt", "v_exp", "v_log", "v_sin", "v_cos")
}

// immediate returns the last operand of a wait.
func (in *instruction) immediate() int { return int(in.Args[len(in.Op.Slots)-1].Value) }

// waitStates is how many the instruction puts between its neighbours.
func (in *instruction) waitStates() int {
	if in.Op.Name == "s_nop" {
		return 1 + in.immediate()&15
	}
	return 1
}
