package mir

import (
	"sync"

	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/hsaco"
	"github.com/gpuobj/gpuobj/hsaco/isa"
)

// Target is an instruction set with the settings that one module is compiled for. It is safe for concurrent use.
type Target struct {
	*isa.Target
	ABI hsaco.ABI
	// Replays says that a memory instruction may run again after a page fault.
	Replays bool

	ops     sync.Map // of names to *Op
	callees map[string]*ir.Function
}

// MaxScratch is the most private memory that every generation can give a lane.
const MaxScratch = 128<<10 - 16

// MaskDwords returns the size of a lane mask.
func (t *Target) MaskDwords() int { return t.WaveSize / 32 }

// Exec returns the mask of active lanes.
func (t *Target) Exec() Operand { return Regs(Fixed, isa.ExecLo, t.MaskDwords()) }

// Alignment returns the multiple at which a tuple starts.
func (t *Target) Alignment(file Kind, count int) int {
	switch {
	case file == SGPR && count > 2:
		return 4
	case count > 1 && (file == SGPR || file == VGPR && t.Has(isa.AlignedVGPRs)):
		return 2
	}
	return 1
}

// IsCDNA2 reports whether the processor is gfx90a.
func (t *Target) IsCDNA2() bool { return t.Has(isa.UnifiedVGPRs) && !t.IsCDNA3() }

// IsCDNA3 reports whether the processor is gfx942 or gfx950.
func (t *Target) IsCDNA3() bool { return t.Has(isa.UnifiedVGPRs | isa.ArchitectedFlatScratch) }

// IsRDNA1 reports whether the processor is one of gfx101x.
func (t *Target) IsRDNA1() bool { return t.Generation == isa.GFX10 && t.Minor == 1 }

// IsRDNA3 reports whether the code may run on one of gfx110x.
func (t *Target) IsRDNA3() bool { return t.Generation == isa.GFX11 && t.Minor == 0 }

// PermutesWave reports whether ds_bpermute_b32 reaches every lane.
func (t *Target) PermutesWave() bool {
	return t.Generation >= isa.GFX8 && t.WaveSize == t.DefaultWaveSize()
}

// MaxBufferOffset returns the greatest offset that a buffer instruction holds.
func (t *Target) MaxBufferOffset() int64 {
	if t.Generation >= isa.GFX12 {
		return 1<<23 - 1
	}
	return 1<<12 - 1
}

// NoBufferOffset returns the scalar offset of a buffer instruction that needs none.
func (t *Target) NoBufferOffset() Operand {
	if t.Generation >= isa.GFX12 {
		return Regs(Fixed, isa.Null, 1)
	}
	return Imm(0)
}

// RawBufferFormat returns the last word of a descriptor for untyped memory that is checked byte by byte.
func (t *Target) RawBufferFormat() uint32 {
	switch {
	case t.Generation >= isa.GFX11:
		return 0x31004000
	case t.Generation == isa.GFX10:
		return 0x31014000
	}
	return 0x00027000
}

// ReturnsOld returns the modifier with which an atomic gives the value that it found.
func (t *Target) ReturnsOld() uint32 {
	if t.Generation >= isa.GFX12 {
		return Mod(isa.TH, 1)
	}
	return Mod(isa.GLC, 1)
}
