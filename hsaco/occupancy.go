package hsaco

import (
	"slices"

	"github.com/gpuobj/gpuobj/container"
	"github.com/gpuobj/gpuobj/hsaco/isa"
)

// computeUnit is what the waves of one compute unit, or of one pair of them, share.
type computeUnit struct {
	simds, waves    int // waves is for each SIMD
	vgprs, granule  int // of each lane of a SIMD
	lds, ldsGranule int
	barriers        int
}

// unitOf describes a processor as waves of that many lanes see it. From gfx10 on a group
// may spread over a pair of compute units.
func unitOf(p *isa.Processor, lanes int, paired bool) computeUnit {
	u := computeUnit{simds: 4, waves: 10, vgprs: 256, granule: 4, lds: 64 << 10, ldsGranule: 512, barriers: 16}
	switch {
	case p.Generation == isa.GFX6:
		u.lds, u.ldsGranule = 32<<10, 256
	case p.Has(isa.UnifiedVGPRs):
		if u.waves, u.vgprs, u.granule = 8, 512, 8; p.Name == "gfx950" {
			u.lds, u.ldsGranule = 160<<10, 1280
		}
	case p.Has(isa.ExtendedVGPRs):
		u.waves, u.vgprs, u.granule, u.lds, u.ldsGranule = 16, 1024, 16, 320<<10, 2048
	case p.Generation >= isa.GFX10:
		u.waves, u.vgprs, u.granule = 16, 512, 8
		if p.Generation == isa.GFX10 && p.Minor < 3 {
			u.waves, u.granule = 20, 4
		} else if slices.Contains([]string{"gfx1100", "gfx1101", "gfx1151", "gfx1200", "gfx1201"}, p.Name) {
			u.vgprs, u.granule = 768, 12
		}
		if lanes == 32 {
			u.vgprs, u.granule = 2*u.vgprs, 2*u.granule
		}
		if u.simds = 2; paired {
			u.simds, u.lds, u.barriers = 4, 2*u.lds, 2*u.barriers
		}
	}
	return u
}

// wavesBySGPRs returns how many waves fit in the scalar register file, which gfx10 no longer shares.
func wavesBySGPRs(p *isa.Processor, sgprs, most int) int {
	steps := []int{48, 56, 64, 72, 80}
	if p.Generation >= isa.GFX10 {
		return most
	} else if p.Generation >= isa.GFX8 {
		steps = []int{80, 88, 100}
	}
	passed, _ := slices.BinarySearch(steps, sgprs)
	return 10 - passed
}

// occupy works out how many waves of a kernel one SIMD holds, in groups of that many threads.
func occupy(use *container.Usage, p *isa.Processor, threads int, paired bool) {
	u := unitOf(p, use.WaveSize, paired)
	perGroup := max((threads+use.WaveSize-1)/max(use.WaveSize, 1), 1)
	ofGroups := func(groups int) int { return (groups*perGroup + u.simds - 1) / u.simds }
	groups := u.simds * u.waves / perGroup
	if perGroup > 1 {
		groups = min(groups, u.barriers)
	}
	use.Occupancy, use.MaxOccupancy = u.waves, u.waves
	limit := func(by string, waves int) {
		if waves = max(waves, 1); waves < use.Occupancy {
			use.Occupancy, use.LimitedBy = waves, by
		}
	}
	limit("VGPRs", u.vgprs/container.AlignUp(max(use.VGPRs, 1), u.granule))
	limit("SGPRs", wavesBySGPRs(p, use.SGPRs, u.waves))
	limit("group size", ofGroups(groups))
	if use.LDS > 0 {
		limit("LDS", ofGroups(min(u.lds/container.AlignUp(use.LDS, u.ldsGranule), groups)))
	}
}
