package finish

import (
	"strings"
	"sync"

	"github.com/gpuobj/gpuobj/compile/amdgpu/internal/mir"
	"github.com/gpuobj/gpuobj/hsaco/isa"
)

// picker chooses some of an instruction's registers, or none if the instruction is of the wrong kind.
type picker = func(s *seen) mir.RegSet

func everything() (all mir.RegSet) {
	for i := range all {
		all[i] = ^uint64(0)
	}
	return all
}

func scalarRange(first, count int) mir.RegSet { return mir.SetOf(mir.Regs(mir.SGPR, first, count)) }

// reading picks those of some registers that a unit reads, and writing those that it writes.
func reading(unit mir.Traits, among mir.RegSet) picker {
	return func(s *seen) (regs mir.RegSet) {
		if s.is(unit) {
			regs = s.reads.And(among)
		}
		return regs
	}
}

func writing(unit mir.Traits, among mir.RegSet) picker {
	return func(s *seen) (regs mir.RegSet) {
		if s.is(unit) {
			regs = s.writes.And(among)
		}
		return regs
	}
}

// only narrows a picker to the instructions that pass a test.
func only(test func(s *seen) bool, pick picker) picker {
	return func(s *seen) mir.RegSet {
		if regs := pick(s); !regs.IsEmpty() && test(s) {
			return regs
		}
		return mir.RegSet{}
	}
}

// whenever picks every register of the instructions that pass a test, for a hazard that is not about any.
func whenever(test func(s *seen) bool) picker {
	return func(s *seen) (regs mir.RegSet) {
		if test(s) {
			regs = everything()
		}
		return regs
	}
}

func named(prefixes ...string) func(*seen) bool {
	return func(s *seen) bool { return s.named(prefixes...) }
}

func of(unit mir.Traits) func(*seen) bool { return func(s *seen) bool { return s.is(unit) } }

func generations(first, last isa.Generation) func(*mir.Target) bool {
	return func(t *mir.Target) bool { return first <= t.Generation && t.Generation <= last }
}

// hazardTable lists the hazards of the instructions that selection makes.
var hazardTable = sync.OnceValue(func() []hazard {
	table := append(gcnHazards(), rdnaHazards()...)
	return append(table, replayHazard(mir.SMEM), replayHazard(mir.VMEM))
})

func gcnHazards() []hazard {
	sgprs, vgprs := everything().Scalars(), everything().Vectors()
	gcn, gfx6, cdna3 := generations(isa.GFX6, isa.GFX9), generations(isa.GFX6, isa.GFX6), (*mir.Target).IsCDNA3
	isDPP := func(s *seen) bool { return s.Form.Extension >= isa.DPP16 }
	laneSelect := func(s *seen) (regs mir.RegSet) {
		if s.is(mir.Convergent) && s.named("v_readlane", "v_writelane") {
			regs.Add(s.Args[2])
		}
		return regs
	}
	wideData := func(s *seen) (regs mir.RegSet) {
		if s.is(mir.VMEM) && s.is(mir.Writes) {
			if slot := s.Form.Slot("vdata"); slot >= 0 && s.Args[slot].Count > 2 {
				regs.Add(s.Args[slot])
			}
		}
		return regs
	}
	return []hazard{
		{applies: gcn, arms: writing(mir.VALU, sgprs), trips: reading(mir.VMEM, sgprs), window: 5},
		{applies: gcn, arms: writing(mir.VALU, sgprs), trips: laneSelect, window: 4},
		{applies: gcn, arms: writing(mir.VALU, sgprs),
			trips: only(named("v_div_fmas"), reading(mir.VALU, scalarRange(isa.VCCLo, 2))), window: 4},
		{applies: gcn, arms: writing(mir.VALU, vgprs), trips: only(isDPP, reading(mir.VALU, vgprs)), window: 2},
		{applies: gcn, arms: writing(mir.SALU, scalarRange(isa.M0, 1)), trips: whenever(of(mir.ReadsM0)), window: 1},
		{applies: gcn, arms: whenever(named("s_setreg")), trips: whenever(named("s_setreg", "s_getreg")), window: 2},
		{applies: generations(isa.GFX7, isa.GFX9), arms: wideData, trips: writing(mir.VALU, vgprs), window: 1},
		{applies: gfx6, arms: writing(mir.VALU, sgprs), trips: reading(mir.SMEM, sgprs), window: 4},
		{applies: gfx6, arms: writing(mir.SALU, sgprs), trips: only(named("s_buffer"), reading(mir.SMEM, sgprs)), window: 4},

		{applies: cdna3, arms: wideData, trips: writing(mir.VALU, vgprs), window: 2},
		{applies: cdna3, arms: writing(mir.VALU, sgprs), trips: reading(mir.VALU, sgprs), window: 2},
		{applies: cdna3, arms: writing(mir.VALU, vgprs), trips: only(of(mir.Gathers), reading(mir.VALU, vgprs)), window: 1},
		{
			applies: cdna3, arms: writing(mir.Transcendental, vgprs), window: 1,
			trips: only(func(s *seen) bool { return !s.is(mir.Transcendental) }, reading(mir.VALU, vgprs)),
		},
	}
}

func rdnaHazards() []hazard {
	sgprs, vgprs := everything().Scalars(), everything().Vectors()
	exec, vcc, general := scalarRange(isa.ExecLo, 2), scalarRange(isa.VCCLo, 2), scalarRange(0, isa.VCCLo)
	gfx12, rdna1 := generations(isa.GFX12, isa.GFX12), (*mir.Target).IsRDNA1
	gfx11Wave64 := func(t *mir.Target) bool { return t.Generation == isa.GFX11 && t.WaveSize == 64 }
	keepsSGPRs := func(t *mir.Target) bool { return gfx11Wave64(t) || gfx12(t) }
	isPlainVMEM := func(s *seen) bool { return s.is(mir.VMEM) && !s.is(mir.Flat) }
	isPlainLDS := func(s *seen) bool { return s.is(mir.LDS) && !s.is(mir.Flat) }
	branches := func(s *seen) bool { return s.Target != nil }
	inPairs := func(pick picker) picker { return func(s *seen) mir.RegSet { return pick(s).Pairs() } }
	readsMask := func(s *seen) bool { return s.named("v_cndmask", "v_div_fmas") || strings.Contains(s.Op.Name, "_ci_") }
	return []hazard{
		// A memory instruction reads its SGPRs and exec late.
		{
			applies: rdna1, trips: writing(mir.SALU|mir.SMEM, sgprs), clears: of(mir.VALU), cure: memoryReads,
			arms: func(s *seen) (regs mir.RegSet) {
				if s.is(mir.VMEM | mir.LDS) {
					regs = s.reads.Scalars().Or(exec)
				}
				return regs
			},
		},
		{
			applies: rdna1, arms: reading(mir.SMEM, sgprs), trips: writing(mir.VALU, sgprs), cure: anyScalar,
			clears: func(s *seen) bool { return s.is(mir.SALU) && !s.is(mir.Writes) },
		},
		// LDS and vector memory may swap places across a branch.
		{applies: rdna1, arms: whenever(isPlainLDS), clears: isPlainVMEM, cure: storeWait},
		{applies: rdna1, arms: whenever(branches), primed: true, trips: whenever(isPlainVMEM), cure: storeWait},
		{applies: rdna1, arms: whenever(isPlainVMEM), clears: isPlainLDS, cure: storeWait},
		{applies: rdna1, arms: whenever(branches), primed: true, trips: whenever(isPlainLDS), cure: storeWait},
		{
			applies: rdna1, window: 1, trips: whenever(named("buffer", "tbuffer")),
			arms: whenever(func(s *seen) bool { return s.Form.Encoding == isa.MIMG && len(s.Args) > len(s.Form.Slots) }),
		},
		{applies: generations(isa.GFX10, isa.GFX12), arms: whenever(named("s_setreg")),
			trips: whenever(named("s_setreg", "s_getreg")), window: 2},

		{
			applies: (*mir.Target).IsRDNA3, arms: writing(mir.Transcendental, vgprs), trips: reading(mir.VALU, vgprs),
			window: 6, ticks: mir.VALU, clears: of(mir.VMEM | mir.LDS | mir.Export), cure: vectorWrites,
		},
		{
			applies: generations(isa.GFX11, isa.GFX11), trips: writing(mir.Parameters, vgprs),
			clears: of(mir.VALU | mir.Export), cure: memoryReads,
			arms: reading(mir.VMEM|mir.LDS, vgprs),
		},
		// Results from either side of a change of exec cannot both be forwarded.
		{
			applies: gfx11Wave64, arms: whenever(func(s *seen) bool { return s.writes.Meets(&exec) }),
			trips:  whenever(func(s *seen) bool { return s.is(mir.VALU) && s.reads.Vectors().Len() > 1 }),
			window: 8, ticks: mir.VALU, clears: of(mir.VMEM | mir.LDS | mir.Export), cure: vectorWrites,
		},
		// Once the vector unit has read a pair of SGPRs, it may miss that they are written.
		{applies: gfx11Wave64, arms: inPairs(only(readsMask, reading(mir.VALU, general.Or(vcc))))},
		{applies: gfx12, arms: inPairs(reading(mir.VALU, general.Or(vcc)))},
		{applies: keepsSGPRs, primed: true, arms: writing(mir.SALU, sgprs), trips: reading(mir.SALU|mir.VALU, sgprs),
			cure: scalarWrites},
		{applies: keepsSGPRs, primed: true, arms: writing(mir.VALU, general), trips: reading(mir.VALU, sgprs),
			cure: maskWrites},
		{applies: keepsSGPRs, primed: true, arms: writing(mir.VALU, vcc), trips: reading(mir.VALU, sgprs), cure: vccWrites},
		{applies: gfx11Wave64, primed: true, arms: writing(mir.VALU, general), trips: reading(mir.SALU, sgprs),
			cure: maskWrites},
		{applies: gfx11Wave64, primed: true, arms: writing(mir.VALU, vcc), trips: reading(mir.SALU, sgprs), cure: vccWrites},
	}
}

// replayHazard keeps a run of memory instructions from overwriting what any of them reads,
// since after a page fault the whole run starts again.
func replayHazard(unit mir.Traits) hazard {
	afterLoad := scalarRange(isa.SCC, 1) // no memory instruction names it
	return hazard{
		applies: func(t *mir.Target) bool { return t.Replays },
		clears:  func(s *seen) bool { return !s.is(unit) },
		arms: func(s *seen) (regs mir.RegSet) {
			switch {
			case !s.is(unit):
			case s.reads.Meets(&s.writes):
				regs = everything()
			case !s.writes.IsEmpty():
				regs = s.reads.Or(afterLoad)
			default:
				regs = s.reads
			}
			return regs
		},
		trips: func(s *seen) (regs mir.RegSet) {
			switch {
			case !s.is(unit):
			case s.reads.Meets(&s.writes):
				regs = everything()
			case s.is(mir.Writes):
				regs = s.writes.Or(afterLoad)
			default:
				regs = s.writes
			}
			return regs
		},
	}
}
