package waitcheck

import (
	"slices"

	"github.com/gpuobj/gpuobj/hsaco/isa"
)

// The fields of s_waitcnt_depctr and s_wait_alu, each named for the accesses that it waits for.
const (
	saluWritesSGPR = 0x0001
	valuWritesVCC  = 0x0002
	vmemReads      = 0x001c
	valuWritesSGPR = 0x0e00
	valuWritesVGPR = 0xf000
)

// drains reports whether an instruction waits for a field to reach zero.
func (in *instruction) drains(field int) bool {
	return in.is("s_waitcnt_depctr", "s_wait_alu") && in.immediate()&field == 0
}

// drainsVALU includes the instructions that wait for VALU results of their own accord.
func (in *instruction) drainsVALU() bool {
	return in.drains(valuWritesVGPR) || in.isVMEM() || in.isLDS() || in.isExport()
}

// rdnaHazards lists the faults of gfx10 to gfx12, whose ordinary dependencies the hardware resolves.
func rdnaHazards(t *isa.Target, program []*instruction) []rule {
	gen := t.Generation
	rdna1, rdna3 := gen == isa.GFX10 && t.Minor == 1, gen == isa.GFX11
	isLDSOrVMEM := func(in *instruction) bool { return in.isLDS() || in.isVMEM() && !in.isFlat() }
	return []rule{
		{"v_permlane follows v_cmpx", rdna1 || gen >= isa.GFX11, func(in *instruction) bool { return in.is("v_cmpx") },
			func(_, b *instruction, _ *progress) verdict {
				return decide(b.is("v_permlane"), b.isVALU() && !b.is("v_nop"))
			}},
		{"a scalar write to what VMEM reads", rdna1, func(in *instruction) bool { return in.isVMEM() || in.isLDS() },
			func(a, b *instruction, _ *progress) verdict {
				named := b.role("sdst").or(b.role("sdata")).and(b.writes)
				return decide(!b.isVALU() && named.meets(a.reads.or(exec)),
					b.isVALU() || b.drains(vmemReads) || b.Op.Name == "s_waitcnt" && b.immediate() == 0)
			}},
		{"VALU writes what SMEM reads", rdna1, (*instruction).isSMEM,
			func(a, b *instruction, _ *progress) verdict {
				return decide(b.isVALU() && b.writes.meets(a.reads),
					b.isSALU() && b.Op.Encoding != isa.SOPP && !b.is("s_wait") || counters{t}.allows(b, ldsCounter) == 0)
			}},
		{"VALU writes exec after SALU reads it", rdna1,
			func(in *instruction) bool { return !in.isVALU() && in.reads.meets(exec) },
			func(_, b *instruction, _ *progress) verdict {
				return decide(b.isVALU() && b.writes.meets(exec),
					b.isVALU() && b.writes.meets(scalars) || b.drains(saluWritesSGPR))
			}},
		{"a branch between LDS and VMEM", rdna1, isLDSOrVMEM,
			func(a, b *instruction, p *progress) verdict {
				if b.isBranch() {
					p.marked = b
				}
				return decide(p.marked != nil && isLDSOrVMEM(b) && a.isLDS() != b.isLDS(),
					isLDSOrVMEM(b) || counters{t}.allows(b, storeCounter) == 0)
			}},
		{"a branch by 0x3f words", rdna1, func(in *instruction) bool { return in.isBranch() && in.Args[0].Value == 0x3f },
			within(1, func(_, _ *instruction) bool { return true })},
		{"a buffer access with an offset follows an address list", rdna1,
			func(in *instruction) bool { return in.Op.Encoding == isa.MIMG && in.Original.Len >= 4 },
			within(1, func(_, b *instruction) bool { return b.is("buffer", "tbuffer") && b.Mods[isa.Offset]&6 != 0 })},

		{"VALU reads a transcendental's result", rdna3 && t.Minor == 0,
			(*instruction).isTranscendental, judgeTranscendental},
		{"v_mad_u64_u32 overwrites its source", rdna3 && t.Minor == 0,
			func(in *instruction) bool {
				return in.is("v_mad_u64", "v_mad_i64") && in.role("vdst").meets(in.role("src0").or(in.role("src1")))
			},
			within(1, func(_, _ *instruction) bool { return true })},
		{"VALU reads results from both sides of a change of exec", rdna3 && t.WaveSize == 64,
			valuWrites(vectors), judgeForwarding},
		{"a lane mask is overwritten and read again", rdna3 && t.WaveSize == 64,
			func(in *instruction) bool { return in.laneMask().meets(sgprs) }, judgeMaskWrite},
		{"a parameter overwrites what VALU has yet to use", gen >= isa.GFX11, (*instruction).isVALU, judgeParameter},
		{"a parameter overwrites what VMEM has yet to read", gen >= isa.GFX11,
			func(in *instruction) bool { return in.isVMEM() || in.isLDS() },
			func(a, b *instruction, _ *progress) verdict {
				waits := b.Op.Has(isa.WaitVMVSrc) && b.Mods[isa.WaitVMVSrc] == 0 || b.drains(vmemReads) ||
					b.Op.Name == "s_waitcnt" && b.immediate() == 0
				return decide(!waits && b.Op.Encoding == isa.LDSDIR && b.writes.meets(a.reads),
					waits || b.isVALU() || b.isExport())
			}},
		sgprReadHazard(gen == isa.GFX12 && t.Minor == 0, program),
	}
}

// judgeParameter: a parameter load says how many VALU instructions may still be under way, up to 15.
func judgeParameter(first, next *instruction, p *progress) verdict {
	if next.Op.Encoding == isa.LDSDIR {
		waits := int(next.Mods[isa.WaitVDst]) <= p.count
		return decide(!waits && first.touches(next.writes), waits)
	}
	if next.isVALU() {
		p.count++
	}
	return decide(false, p.count == 15 || next.drainsVALU())
}

// judgeTranscendental: the result is safe after six other VALU instructions, or two transcendental ones.
func judgeTranscendental(first, next *instruction, p *progress) verdict {
	if !next.isVALU() {
		return decide(false, next.drainsVALU())
	}
	if p.count++; next.isTranscendental() {
		p.phase++
	}
	return decide(next.reads.meets(first.writes) && !readsOtherHalf(first, next), p.count == 6 || p.phase == 2)
}

// readsOtherHalf reports whether next takes nothing from first's register but the half that first does not write.
func readsOtherHalf(first, next *instruction) bool {
	const halves = isa.Hi | isa.Lo
	for i, slot := range next.Op.Slots {
		differ := (first.Args[0].Flags^next.Args[i].Flags)&halves == halves
		if slot.Access == isa.Read && next.operand(i).meets(first.writes) && !differ {
			return false
		}
	}
	return first.Args[0].Flags&halves != 0
}

// judgeForwarding looks for a write to exec, then a second result with at most two VALU instructions
// since the first, and within five more an instruction that reads both.
func judgeForwarding(first, next *instruction, p *progress) verdict {
	const execWritten = 1
	switch {
	case next.drainsVALU():
		return closed
	case saluWrites(exec)(next):
		p.phase = execWritten
	case !next.isVALU():
	case p.phase == execWritten && p.readsBoth(next, first.writes.and(vectors)):
		return violated
	default:
		for i, second := range p.recent {
			if second != nil && second.writes.and(vectors).meets(next.writes) {
				p.recent[i] = nil
			}
		}
		if p.phase == execWritten && p.count <= 2 {
			p.recent[p.count] = next
		}
		p.count++
		overwritten := first.writes.and(vectors).without(next.writes) == registers{}
		return decide(false, overwritten || p.count > 7 || p.count > 2 && p.recent == [3]*instruction{})
	}
	return open
}

// readsBoth reports whether one operand reads the first result, and another a recent one.
func (p *progress) readsBoth(in *instruction, first registers) bool {
	var others registers
	for i, slot := range in.Op.Slots {
		if slot.Access == isa.Read && !in.operand(i).meets(first) {
			others = others.or(in.operand(i).and(vectors))
		}
	}
	for position, second := range p.recent {
		if second != nil && p.count-position <= 5 && in.reads.meets(first) && others.meets(second.writes) {
			return true
		}
	}
	return false
}

// laneMask returns the registers that an instruction reads one bit of for each lane.
func (in *instruction) laneMask() registers {
	switch {
	case in.is("v_div_fmas"):
		return vcc
	case in.is("v_cndmask") || in.isVALU() && in.contains("_co_ci_"):
		return in.operand(len(in.Op.Slots) - 1)
	}
	return registers{}
}

// judgeMaskWrite: once the mask is overwritten, no ALU may read it before a wait. VALU's reading of
// any other scalar beforehand lifts the danger.
func judgeMaskWrite(first, next *instruction, p *progress) verdict {
	if p.marked != nil {
		written := p.marked.writes.and(first.laneMask())
		computes := next.isVALU() || next.isSALU() && !next.isBranch()
		return decide(computes && next.reads.meets(written), next.drains(p.marked.writeField(written)))
	}
	if !next.isSMEM() && next.writes.meets(first.laneMask()) {
		p.marked = next
	}
	readsScalar := next.isVALU() && (next.reads.meets(sgprs.or(m0)) || next.hasLiteral())
	return decide(false, readsScalar || next.drains(saluWritesSGPR))
}

// writeField returns the field that waits for an instruction's write to some scalar registers.
func (in *instruction) writeField(written registers) int {
	switch {
	case in.isSALU():
		return saluWritesSGPR
	case written.meets(vcc):
		return valuWritesVCC
	}
	return valuWritesSGPR
}

func (in *instruction) hasLiteral() bool {
	words := 1
	if in.Op.Encoding >= isa.VOP3 {
		words++
	}
	return in.Op.Extension == isa.Plain && int(in.Original.Len) > words
}

// sgprReadHazard is gfx12's: after VALU has read either half of a pair of SGPRs, however long ago, a
// new value in the pair must be waited for.
func sgprReadHazard(applies bool, program []*instruction) rule {
	var exposed map[*instruction]registers
	if applies {
		exposed = pairsReadByVALU(program)
	}
	return rule{
		"an SGPR that VALU once read is used before its new value lands", applies,
		func(in *instruction) bool { return (in.isSALU() || in.isVALU()) && in.writes.meets(exposed[in]) },
		func(first, next *instruction, _ *progress) verdict {
			return judgeSGPRWrite(first, next, first.writes.and(exposed[first]))
		},
	}
}

func judgeSGPRWrite(first, next *instruction, written registers) verdict {
	field, alike := first.writeField(written), sgprs.without(vcc)
	if field == valuWritesVCC {
		alike = vcc
	}
	// Scalar and buffer loads wait for all writes to SGPRs, and SALU waits for VALU's before it reads one.
	waits := next.drains(field) || next.isSMEM() || next.Op.Encoding >= isa.MUBUF && next.Op.Encoding <= isa.VSAMPLE ||
		first.isVALU() && next.isSALU() && next.reads.meets(alike)
	return decide(!waits && (next.isSALU() || next.isVALU()) && next.reads.meets(written),
		waits || written.without(next.writes) == registers{})
}

// pairsReadByVALU returns for each instruction the pairs of SGPRs that VALU reads on some path up to its end.
func pairsReadByVALU(program []*instruction) map[*instruction]registers {
	const evenBits = 0x5555555555555555
	exposed := map[*instruction]registers{}
	for _, in := range program {
		if pairs := in.reads.and(sgprs); in.isVALU() {
			for i, word := range pairs {
				pairs[i] = (word | word>>1) & evenBits * 3
			}
			exposed[in] = pairs
		}
	}
	for pending := slices.Clone(program); len(pending) > 0; pending = pending[1:] {
		for _, next := range pending[0].successors {
			if all := exposed[next].or(exposed[pending[0]]); all != exposed[next] {
				exposed[next], pending = all, append(pending, next)
			}
		}
	}
	return exposed
}
