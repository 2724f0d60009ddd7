package hsaco

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"slices"
	"strconv"
	"strings"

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

// stages gives the byte address of each stage's RSRC1 register, which RSRC2 follows.
var stages = [...]struct {
	name  string
	rsrc1 uint32
}{
	NoStage: {"none", 0},
	CS:      {"cs", 0xb848}, PS: {"ps", 0xb028}, VS: {"vs", 0xb128}, GS: {"gs", 0xb228},
	ES: {"es", 0xb328}, HS: {"hs", 0xb428}, LS: {"ls", 0xb528},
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
	)
	rsrc1, rsrc2 := binary.LittleEndian.Uint32(k.descriptor[rsrc1At:]), binary.LittleEndian.Uint32(k.descriptor[rsrc2At:])
	if k.Stage != CS {
		rsrc1, rsrc2 = rsrc1&graphicsRSRC1, rsrc2&graphicsRSRC2
		if k.processor.Generation >= isa.GFX10 && k.Descriptor.or("memory_ordered", 1) != 0 {
			rsrc1 |= [...]uint32{PS: 1 << 25, VS: 1 << 27, GS: 1 << 25, HS: 1 << 24, LS: 0}[k.Stage]
		}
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

// palMetadata adds a pipeline of the kernels that have a stage, unless metadata has its own.
func (l *linker) palMetadata(metadata Value) Value {
	hardware, registers := Map(), Map()
	for _, k := range l.staged {
		hardware.Set("."+k.Stage.String(), Map(
			String("_amdgpu_"+k.Stage.String()+"_main").As(".entry_point"),
			String(k.symbolName()).As(".entry_point_symbol"),
			Uint(k.field("private_segment_fixed_size")).As(".scratch_memory_size"),
			Uint(k.sgprs).As(".sgpr_count"),
			Uint(k.vgprs).As(".vgpr_count"),
			Uint(uint64(k.lanes)).As(".wavefront_size"),
		))
		for _, r := range k.programRegisters() {
			registers.Set(strconv.Itoa(int(r.Address/4)), Uint(uint64(r.Value)))
		}
	}
	if len(hardware.Items) == 0 {
		return metadata.withDefaults()
	}
	return metadata.withDefaults(List(Map(hardware.As(".hardware_stages"), registers.As(".registers"))).As("amdpal.pipelines"))
}

// palStages lists the hardware stages of each pipeline.
func palStages(metadata Value) (list []Value) {
	for _, pipeline := range metadata.Get("amdpal.pipelines").Items {
		list = append(list, pipeline.Get(".hardware_stages").Items...)
	}
	return list
}

func palEntry(stage Value) string {
	usual := "_amdgpu_" + strings.TrimPrefix(stage.Key, ".") + "_main"
	return cmp.Or(stage.Get(".entry_point_symbol").Text, stage.Get(".entry_point").Text, usual)
}

// checkPALEntries makes sure that the stages' entry points exist.
func (l *linker) checkPALEntries() error {
	for _, stage := range palStages(l.Metadata) {
		named := stage.Has(".entry_point") || stage.Has(".entry_point_symbol")
		if _, defined := l.find(palEntry(stage)); named && !defined {
			return fmt.Errorf("the metadata's stage %q starts at %s, which is not defined", stage.Key, spell(palEntry(stage)))
		}
	}
	return nil
}

// checkShader compares a PAL or Mesa shader with the counts that the metadata or the config section states.
func (l *linker) checkShader(k *kernel) error {
	const vgprMask = 0x3f
	vgprs := k.totalVGPRs(k.usage.VGPRs, k.usage.AGPRs)
	checkRSRC1 := func(rsrc1 uint64, where string) error {
		return tooFew(vgprs, "VGPRs", (rsrc1&vgprMask+1)*k.vgprGranule(), "the RSRC1 register in "+where)
	}
	var errs []error
	for _, pipeline := range l.Metadata.Get("amdpal.pipelines").Items {
		for _, stage := range pipeline.Get(".hardware_stages").Items {
			if palEntry(stage) != k.Name {
				continue
			}
			if count := stage.Get(".vgpr_count"); count.Kind == UintKind {
				errs = append(errs, tooFew(vgprs, "VGPRs", count.Bits, "its stage's .vgpr_count"))
			}
			for _, s := range &stages {
				r := pipeline.Get(".registers").Get(strconv.Itoa(int(s.rsrc1 / 4)))
				if r.Kind == UintKind && "."+s.name == stage.Key {
					errs = append(errs, checkRSRC1(r.Bits, "the metadata"))
				}
			}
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
