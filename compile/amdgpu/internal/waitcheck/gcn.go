package waitcheck

import "github.com/gpuobj/gpuobj/hsaco/isa"

// within makes a judge of a test of each instruction that follows by fewer than some wait states.
func within(states int, violates func(first, next *instruction) bool) judgement {
	return func(first, next *instruction, p *progress) verdict {
		p.count += next.waitStates()
		return decide(violates(first, next), p.count >= states)
	}
}

func valuWrites(set registers) func(*instruction) bool {
	return func(in *instruction) bool { return in.isVALU() && in.writes.meets(set) }
}

func saluWrites(set registers) func(*instruction) bool {
	return func(in *instruction) bool { return in.isSALU() && in.writes.meets(set) }
}

// gcnHazards lists the wait states that gfx6 to gfx9 leave to software.
func gcnHazards(t *isa.Target) []rule {
	gen := t.Generation
	gcn, cdna3 := gen <= isa.GFX9, gen == isa.GFX9 && t.Minor >= 4
	isDPP := func(in *instruction) bool { return in.Op.Extension == isa.DPP16 }
	setsRegister := func(in *instruction) bool { return in.is("s_setreg") }
	storeStates, setregStates := 1, 1
	if cdna3 {
		storeStates = 2
	}
	if gen >= isa.GFX8 {
		setregStates = 2
	}
	return []rule{
		{"VALU writes an SGPR that VMEM reads", gcn && gen >= isa.GFX8, valuWrites(scalars),
			within(5, func(a, b *instruction) bool {
				return b.isVMEM() && a.writes.and(scalars).meets(b.reads.or(exec))
			})},
		{"VALU writes an SGPR that SMEM reads", gen == isa.GFX6, valuWrites(scalars),
			within(4, func(a, b *instruction) bool { return b.isSMEM() && a.writes.meets(b.reads) })},
		{"SALU writes a descriptor that SMEM reads", gen == isa.GFX6, saluWrites(sgprs),
			within(4, func(a, b *instruction) bool { return b.is("s_buffer_load") && a.writes.meets(b.reads) })},
		{"VALU writes a lane selector", gcn, valuWrites(scalars),
			within(4, func(a, b *instruction) bool {
				return b.is("v_readlane", "v_writelane") && a.writes.meets(b.operand(2))
			})},
		{"VALU writes vcc before v_div_fmas", gcn, valuWrites(vcc),
			within(4, func(_, b *instruction) bool { return b.is("v_div_fmas") })},
		{"VALU writes a VGPR that DPP reads", gcn, valuWrites(vectors),
			within(2, func(a, b *instruction) bool { return isDPP(b) && a.writes.and(vectors).meets(b.reads) })},
		{"VALU writes exec before DPP", gcn, valuWrites(exec), within(5, func(_, b *instruction) bool {
			return isDPP(b)
		})},
		{"VALU overwrites the data of a wide store", gcn && gen >= isa.GFX7, isWideStore,
			within(storeStates, func(a, b *instruction) bool { return b.isVALU() && b.writes.meets(a.role("vdata")) })},
		{"SALU writes m0 before its implicit use", gen == isa.GFX8 || gen == isa.GFX9, saluWrites(m0),
			within(1, func(_, b *instruction) bool {
				return b.is("s_sendmsg") || b.Mods[isa.GDS] != 0 ||
					gen == isa.GFX9 && (b.is("s_movrel") || b.Op.Encoding == isa.VINTRP)
			})},
		{"s_getreg follows s_setreg", gcn, setsRegister,
			within(2, func(a, b *instruction) bool {
				return b.is("s_getreg") && (a.Args[0].Value^b.Args[1].Value)&63 == 0
			})},
		{"s_setreg follows s_setreg", gcn, setsRegister,
			within(setregStates, func(a, b *instruction) bool {
				return setsRegister(b) && (a.Args[0].Value^b.Args[0].Value)&63 == 0
			})},
		{"a clause overwrites what a replay would read", t.Has(isa.XNACK) && gen <= isa.GFX10,
			func(in *instruction) bool { return in.isSMEM() || gcn && in.isVMEM() }, judgeClause},
		{"SMEM may have spoilt vccz", gen <= isa.GFX7, (*instruction).isSMEM, counters{t}.judgeVCCZ},

		{"VALU reads a transcendental's result", cdna3, (*instruction).isTranscendental,
			within(1, func(a, b *instruction) bool {
				return b.isVALU() && !b.isTranscendental() && a.writes.meets(b.reads)
			})},
		{"VALU uses a register that is partly written", cdna3, writesShiftedPart,
			within(1, func(a, b *instruction) bool { return b.isVALU() && b.touches(a.role("vdst")) })},
		{"VALU writes an SGPR that VALU reads", cdna3, valuWrites(scalars),
			within(2, func(a, b *instruction) bool { return b.isVALU() && a.writes.and(scalars).meets(b.reads) })},
		{"VALU writes exec before a lane is moved", cdna3, valuWrites(exec),
			within(4, func(_, b *instruction) bool { return b.is("v_readlane", "v_readfirstlane", "v_writelane") })},
		{"VALU writes a VGPR that a lane is read from", cdna3, valuWrites(vectors),
			within(1, func(a, b *instruction) bool {
				return b.is("v_readlane", "v_readfirstlane") && a.writes.meets(b.operand(1))
			})},
		{"another operation uses a dot product", gen == isa.GFX9 && t.Has(isa.UnifiedVGPRs),
			func(in *instruction) bool { return in.is("v_dot") },
			within(3, func(a, b *instruction) bool {
				if a.Op.Name == b.Op.Name { // the sum is forwarded
					return a.writes.meets(b.role("src0").or(b.role("src1")))
				}
				return (b.isVALU() || b.isVMEM() || b.isLDS()) && b.touches(a.writes)
			})},
	}
}

// isWideStore reports whether a store reads more than 64 bits of data, and has no scalar offset to delay it.
func isWideStore(in *instruction) bool {
	slot := in.Op.Slot("vdata")
	return in.isVMEM() && in.isStore() && in.Op.Encoding != isa.MIMG && slot >= 0 && in.Args[slot].Count > 2 &&
		in.role("soffset") == registers{}
}

func writesShiftedPart(in *instruction) bool {
	const wholeDword, resultBit = 6, 8
	return in.Op.Has(isa.DstSel) && in.Mods[isa.DstSel] != wholeDword ||
		in.Op.Encoding == isa.VOP3 && in.Mods[isa.OpSel]&resultBit != 0
}

// judgeClause follows a run of memory instructions of one sort. After a page fault the whole run is
// issued again, so none may overwrite what another reads, or what it reads itself.
func judgeClause(first, next *instruction, _ *progress) verdict {
	if first.isSMEM() != next.isSMEM() || first.isVMEM() != next.isVMEM() {
		return closed
	}
	replayed := first.reads.meets(next.writes) || first.writes.meets(first.reads) && !first.isStore()
	return decide(first.hasResult() && (replayed || next.writes.meets(next.reads) && !next.isStore()), false)
}

// judgeVCCZ looks for a write to vcc after the load is done, which sets vccz right again.
func (t counters) judgeVCCZ(_, next *instruction, p *progress) verdict {
	const done = 1
	if t.allows(next, ldsCounter) == 0 {
		p.phase = done
	}
	return decide(next.is("s_cbranch_vcc"), p.phase == done && next.writes.meets(vcc))
}
