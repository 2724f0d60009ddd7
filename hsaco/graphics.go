package hsaco

import (
	"cmp"
	"encoding/binary"
	"slices"
	"strconv"

	"github.com/gpuobj/gpuobj/container"
	"github.com/gpuobj/gpuobj/hsaco/isa"
)

// Stage is a hardware shader stage. PAL and Mesa have no kernel descriptors: they load each
// stage's program registers from the metadata or from the section .AMDGPU.config.
type Stage uint8

// The stages.
const (
	NoStage Stage = iota
	CS
	PS
	VS
	GS
	ES
	HS
	LS
)

var stages = [...]struct {
	name  string
	rsrc1 uint32 // its byte address; RSRC2 follows

	// These are from gfx10 on.
	memoryOrdered, workgroupProcessor uint32   // bits of a graphics stage's RSRC1
	wave32                            Register // the bit that turns it on
}{
	NoStage: {name: "none"},
	CS:      {"cs", 0xb848, 0, 0, Register{0xb800, 1 << 15}},
	PS:      {"ps", 0xb028, 1 << 25, 0, Register{0x286d8, 1 << 15}},
	VS:      {"vs", 0xb128, 1 << 27, 0, Register{0x28b54, 1 << 23}},
	GS:      {"gs", 0xb228, 1 << 25, 1 << 27, Register{0x28b54, 1 << 22}},
	ES:      {name: "es", rsrc1: 0xb328},
	HS:      {"hs", 0xb428, 1 << 24, 1 << 26, Register{0x28b54, 1 << 21}},
	LS:      {name: "ls", rsrc1: 0xb528},
}

// String returns the stage's name in PAL metadata.
func (s Stage) String() string {
	if s > LS {
		return strconv.Itoa(int(s))
	}
	return stages[s].name
}

// Register is a value for the hardware register at a byte address.
type Register struct{ Address, Value uint32 }

const configSection = ".AMDGPU.config"

// programRegisters returns RSRC1, RSRC2 and the kernel's Registers, which may replace either.
func (k *kernel) programRegisters() []Register {
	const (
		graphicsRSRC1 = 0x00ffffff // the fields that every stage has where compute has them
		graphicsRSRC2 = 0x0000003f
		extraLDSAt    = 8 // in a pixel shader's RSRC2
	)
	rsrc1, rsrc2 := binary.LittleEndian.Uint32(k.descriptor[rsrc1At:]), binary.LittleEndian.Uint32(k.descriptor[rsrc2At:])
	if k.Stage != CS {
		fields := k.form.decode(k.descriptor, Descriptor{})
		rsrc1, rsrc2 = rsrc1&graphicsRSRC1, rsrc2&graphicsRSRC2
		rsrc1 |= stages[k.Stage].memoryOrdered * uint32(fields["memory_ordered"])
		rsrc1 |= stages[k.Stage].workgroupProcessor * uint32(fields["workgroup_processor_mode"])
	}
	if k.Stage == PS {
		blocks := uint32(k.field("granulated_lds_size"))
		if k.processor.Generation >= isa.GFX11 { // a pixel shader's are twice as large
			blocks = (blocks + 1) / 2
		}
		rsrc2 |= blocks << extraLDSAt
	}
	address := stages[k.Stage].rsrc1
	usual := slices.DeleteFunc([]Register{{address, rsrc1}, {address + 4, rsrc2}}, func(usual Register) bool {
		return slices.ContainsFunc(k.Registers, func(r Register) bool { return r.Address == usual.Address })
	})
	return append(usual, k.Registers...)
}

// config returns the content of .AMDGPU.config.
func (l *linker) config() []byte {
	var w container.Writer
	for _, k := range l.staged {
		for _, r := range k.programRegisters() {
			w.U32(r.Address)
			w.U32(r.Value)
		}
	}
	return w
}

// checkShader compares a PAL or Mesa shader with the counts that the metadata or the config section states.
func (l *linker) checkShader(k *kernel) error {
	const vgprMask = 0x3f
	vgprs := k.totalVGPRs(k.usage.VGPRs, k.usage.AGPRs)
	checkRSRC1 := func(rsrc1 uint64, where string) error {
		return tooFew(vgprs, "VGPRs", (rsrc1&vgprMask+1)*k.vgprGranule(), "the RSRC1 register in "+where)
	}
	var errs []error
	for _, stage := range l.pal {
		if stage.entry != k.Name {
			continue
		}
		if count := stage.Get(".vgpr_count"); count.Kind == UintKind {
			errs = append(errs, tooFew(vgprs, "VGPRs", count.Bits, "its stage's .vgpr_count"))
		}
		if stage.rsrc1.Kind == UintKind {
			errs = append(errs, checkRSRC1(stage.rsrc1.Bits, "the metadata"))
		}
	}
	// The config section lists the shaders' registers in turn, without their names.
	if shaders := l.configured; len(shaders) == len(l.kernels) && len(l.Functions) == 0 {
		errs = append(errs, checkRSRC1(uint64(shaders[k.index][0].Value), configSection))
	}
	return cmp.Or(errs...)
}

// configuredShaders cuts .AMDGPU.config at each shader's first register.
func (l *linker) configuredShaders() (shaders [][]Register) {
	config := l.byName[configSection]
	if config == nil {
		return nil
	}
	for c := container.NewCursor(configSection, config.spec.Content, 0); c.Len() >= 8; {
		r := Register{c.U32(), c.U32()}
		if stageAt(r.Address) != NoStage {
			shaders = append(shaders, []Register{r})
		} else if last := len(shaders) - 1; last >= 0 {
			shaders[last] = append(shaders[last], r)
		}
	}
	return shaders
}

// stageAt returns the stage whose RSRC1 register is at an address.
func stageAt(address uint32) Stage {
	for stage := CS; stage <= LS; stage++ {
		if stages[stage].rsrc1 == address {
			return stage
		}
	}
	return NoStage
}
