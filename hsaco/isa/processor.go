package isa

import "strings"

// Generation is a processor's major version: 6 for gfx600, 12 for gfx1250.
type Generation uint8

// The generations.
const (
	GFX6 Generation = iota + 6
	GFX7
	GFX8
	GFX9
	GFX10
	GFX11
	GFX12
)

// Feature is a set of properties that neither the generation nor the opcode tables imply.
type Feature uint16

// The features.
const (
	Generic                Feature = 1 << iota // stands for a family; needs code object version 6
	XNACK                                      // has the target setting xnack
	SRAMECC                                    // has the target setting sramecc
	AGPRs                                      // has accumulation registers
	UnifiedVGPRs                               // AGPRs follow the VGPRs in one file of 512
	AlignedVGPRs                               // vector register tuples start at an even number
	ArchitectedFlatScratch                     // the hardware sets flat_scratch up
	PackedWorkItemID                           // v0 holds all three work-item ids, ten bits each
	KernargPreload                             // kernel arguments can arrive in SGPRs
	FixedSGPRCount                             // every kernel must claim 96 SGPRs
	UnpackedD16                                // d16 buffer and image data takes a register per value
	Wave32Only                                 // has no wave64 mode
	ExtendedVGPRs                              // s_set_vgpr_msb reaches 1024 VGPRs
)

// Processor is a GPU, or a generic target that a family of GPUs runs. Each is a row
// of a shared table, so do not change one.
type Processor struct {
	Name            string
	Mach            uint8 // the low byte of an ELF header's e_flags
	Generation      Generation
	Minor, Stepping uint8
	Features        Feature
	set             instructionSet
}

const (
	cdna1  = XNACK | SRAMECC | AGPRs
	cdna2  = cdna1 | UnifiedVGPRs | AlignedVGPRs | PackedWorkItemID | KernargPreload
	cdna3  = cdna2 | ArchitectedFlatScratch
	rdna3  = ArchitectedFlatScratch | PackedWorkItemID
	gfx125 = rdna3 | XNACK | SRAMECC | AlignedVGPRs | KernargPreload | Wave32Only | ExtendedVGPRs
)

var processors = [...]Processor{
	{"gfx600", 0x20, GFX6, 0, 0, 0, gfx600},
	{"gfx601", 0x21, GFX6, 0, 1, 0, gfx600},
	{"gfx602", 0x3a, GFX6, 0, 2, 0, gfx600},
	{"gfx700", 0x22, GFX7, 0, 0, 0, gfx700},
	{"gfx701", 0x23, GFX7, 0, 1, 0, gfx700},
	{"gfx702", 0x24, GFX7, 0, 2, 0, gfx700},
	{"gfx703", 0x25, GFX7, 0, 3, 0, gfx700},
	{"gfx704", 0x26, GFX7, 0, 4, 0, gfx700},
	{"gfx705", 0x3b, GFX7, 0, 5, 0, gfx700},
	{"gfx801", 0x28, GFX8, 0, 1, XNACK | UnpackedD16, gfx803},
	{"gfx802", 0x29, GFX8, 0, 2, FixedSGPRCount | UnpackedD16, gfx803},
	{"gfx803", 0x2a, GFX8, 0, 3, UnpackedD16, gfx803},
	{"gfx805", 0x3c, GFX8, 0, 5, FixedSGPRCount | UnpackedD16, gfx803},
	{"gfx810", 0x2b, GFX8, 1, 0, XNACK, gfx810},
	{"gfx900", 0x2c, GFX9, 0, 0, XNACK, gfx900},
	{"gfx902", 0x2d, GFX9, 0, 2, XNACK, gfx900},
	{"gfx904", 0x2e, GFX9, 0, 4, XNACK, gfx904},
	{"gfx906", 0x2f, GFX9, 0, 6, XNACK | SRAMECC, gfx906},
	{"gfx908", 0x30, GFX9, 0, 8, cdna1, gfx908},
	{"gfx909", 0x31, GFX9, 0, 9, XNACK, gfx900},
	{"gfx90a", 0x3f, GFX9, 0, 10, cdna2, gfx90a},
	{"gfx90c", 0x32, GFX9, 0, 12, XNACK, gfx900},
	{"gfx942", 0x4c, GFX9, 4, 2, cdna3, gfx942},
	{"gfx950", 0x4f, GFX9, 5, 0, cdna3, gfx950},
	{"gfx1010", 0x33, GFX10, 1, 0, XNACK, gfx1010},
	{"gfx1011", 0x34, GFX10, 1, 1, XNACK, gfx1011},
	{"gfx1012", 0x35, GFX10, 1, 2, XNACK, gfx1011},
	{"gfx1013", 0x42, GFX10, 1, 3, XNACK, gfx1013},
	{"gfx1030", 0x36, GFX10, 3, 0, 0, gfx1030},
	{"gfx1031", 0x37, GFX10, 3, 1, 0, gfx1030},
	{"gfx1032", 0x38, GFX10, 3, 2, 0, gfx1030},
	{"gfx1033", 0x39, GFX10, 3, 3, 0, gfx1030},
	{"gfx1034", 0x3e, GFX10, 3, 4, 0, gfx1030},
	{"gfx1035", 0x3d, GFX10, 3, 5, 0, gfx1030},
	{"gfx1036", 0x45, GFX10, 3, 6, 0, gfx1030},
	{"gfx1100", 0x41, GFX11, 0, 0, rdna3, gfx1100},
	{"gfx1101", 0x46, GFX11, 0, 1, rdna3, gfx1100},
	{"gfx1102", 0x47, GFX11, 0, 2, rdna3, gfx1100},
	{"gfx1103", 0x44, GFX11, 0, 3, rdna3, gfx1100},
	{"gfx1150", 0x43, GFX11, 5, 0, rdna3, gfx1150},
	{"gfx1151", 0x4a, GFX11, 5, 1, rdna3, gfx1150},
	{"gfx1152", 0x55, GFX11, 5, 2, rdna3, gfx1150},
	{"gfx1153", 0x58, GFX11, 5, 3, rdna3, gfx1150},
	{"gfx1154", 0x57, GFX11, 5, 4, rdna3, gfx1150},
	{"gfx1200", 0x48, GFX12, 0, 0, rdna3, gfx1200},
	{"gfx1201", 0x4e, GFX12, 0, 1, rdna3, gfx1200},
	{"gfx1250", 0x49, GFX12, 5, 0, gfx125, gfx1250},
	{"gfx1251", 0x5a, GFX12, 5, 1, gfx125, gfx1251},
	{"gfx9-generic", 0x51, GFX9, 0, 0, Generic | XNACK, gfx9Generic},
	{"gfx9-4-generic", 0x5f, GFX9, 4, 0, Generic | cdna3, gfx94Generic},
	{"gfx10-1-generic", 0x52, GFX10, 1, 0, Generic | XNACK, gfx1010},
	{"gfx10-3-generic", 0x53, GFX10, 3, 0, Generic, gfx1030},
	{"gfx11-generic", 0x54, GFX11, 0, 0, Generic | rdna3, gfx1100},
	{"gfx12-generic", 0x59, GFX12, 0, 0, Generic | rdna3, gfx1200},
	{"gfx12-5-generic", 0x5b, GFX12, 5, 0, Generic | gfx125, gfx1250},
}

// codeNames are the older names that LLVM's tools still take.
var codeNames = [...]struct{ name, processor string }{
	{"tahiti", "gfx600"}, {"pitcairn", "gfx601"}, {"verde", "gfx601"}, {"hainan", "gfx602"}, {"oland", "gfx602"},
	{"kaveri", "gfx700"}, {"hawaii", "gfx701"}, {"kabini", "gfx703"}, {"mullins", "gfx703"}, {"bonaire", "gfx704"},
	{"carrizo", "gfx801"}, {"iceland", "gfx802"}, {"tonga", "gfx802"}, {"fiji", "gfx803"},
	{"polaris10", "gfx803"}, {"polaris11", "gfx803"}, {"tongapro", "gfx805"}, {"stoney", "gfx810"},
}

// Processors lists every processor. The caller must not change it.
func Processors() []Processor { return processors[:] }

// ProcessorNamed finds a processor by a name such as "gfx90a" or "fiji", in any letter case, or returns nil.
func ProcessorNamed(name string) *Processor {
	for _, c := range &codeNames {
		if strings.EqualFold(c.name, name) {
			name = c.processor
		}
	}
	for i := range processors {
		if strings.EqualFold(processors[i].Name, name) {
			return &processors[i]
		}
	}
	return nil
}

// ProcessorOf finds the processor that an ELF header's e_flags name, or returns nil.
func ProcessorOf(flags uint32) *Processor {
	for i := range processors {
		if processors[i].Mach == uint8(flags) {
			return &processors[i]
		}
	}
	return nil
}

// Has reports whether the processor has all the given features.
func (p *Processor) Has(f Feature) bool { return p.Features&f == f }

// DefaultWaveSize is the number of lanes that LLVM's tools assume.
func (p *Processor) DefaultWaveSize() int {
	if p.Generation >= GFX10 {
		return 32
	}
	return 64
}

// SGPRs is how many general scalar registers an instruction can name.
func (p *Processor) SGPRs() int {
	switch {
	case p.Generation >= GFX10:
		return 106
	case p.Generation >= GFX8:
		return 102
	}
	return 104
}

// instructionSet has a bit for each group of processors that share their opcodes, named after one member.
type instructionSet uint32
