package hsaco

// This file reads and generates the pipeline in PAL's metadata.

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/gpuobj/gpuobj/container"
)

const pipelinesKey = "amdpal.pipelines"

// registerKey returns the key of a register, which PAL counts in dwords.
func registerKey(address uint32) string { return strconv.Itoa(int(address / 4)) }

func usualPALEntry(stage string) string { return "_amdgpu_" + stage + "_main" }

func isPALEntry(symbol string) bool {
	return strings.HasPrefix(symbol, "_amdgpu_") && strings.HasSuffix(symbol, "s_main")
}

// palMetadata adds a pipeline of the kernels that have a stage, unless metadata has its own.
func (l *linker) palMetadata(metadata Value) Value {
	if len(l.staged) == 0 {
		return metadata.withDefaults()
	}
	hardware, registers := Map(), Map()
	for _, k := range l.staged {
		if enable := stages[k.Stage].wave32; k.lanes == 32 && enable.Value != 0 {
			key := registerKey(enable.Address)
			registers.Set(key, Uint(registers.Get(key).Uint()|uint64(enable.Value)))
		}
	}
	for _, k := range l.staged {
		hardware.Set("."+k.Stage.String(), Map(
			String(usualPALEntry(k.Stage.String())).As(".entry_point"),
			String(k.symbolName()).As(".entry_point_symbol"),
			Uint(k.field("private_segment_fixed_size")).As(".scratch_memory_size"),
			Uint(k.sgprs).As(".sgpr_count"),
			Uint(k.vgprs).As(".vgpr_count"),
			Uint(uint64(k.lanes)).As(".wavefront_size"),
		))
		for _, r := range k.programRegisters() {
			registers.Set(registerKey(r.Address), Uint(uint64(r.Value)))
		}
	}
	return metadata.withDefaults(List(Map(hardware.As(".hardware_stages"), registers.As(".registers"))).As(pipelinesKey))
}

// palStage is what a pipeline states about one of its hardware stages.
type palStage struct {
	Value // its map in .hardware_stages
	entry string
	rsrc1 Value
	lanes int // zero if nothing says
}

func newPALStage(keys Value, register func(address uint32) Value) palStage {
	name := strings.TrimPrefix(keys.Key, ".")
	s := palStage{Value: keys, entry: cmp.Or(keys.Get(".entry_point_symbol").Text, keys.Get(".entry_point").Text, usualPALEntry(name))}
	for stage := CS; stage <= LS; stage++ {
		if stage.String() != name {
			continue
		}
		s.rsrc1 = register(stages[stage].rsrc1)
		if enable := stages[stage].wave32; register(enable.Address).Uint()&uint64(enable.Value) != 0 {
			s.lanes = 32
		} else if s.rsrc1.Kind == UintKind && stage != CS { // LLVM leaves a kernel's bit to the driver
			s.lanes = 64
		}
	}
	if lanes := keys.Get(".wavefront_size").Uint(); lanes == 32 || lanes == 64 {
		s.lanes = int(lanes)
	}
	return s
}

// palStages lists the stages in Metadata, and in the older kind of note, which only pairs registers with values.
func (o *Object) palStages() (list []palStage) {
	for _, pipeline := range o.Metadata.Get(pipelinesKey).Items {
		register := func(address uint32) Value { return pipeline.Get(".registers").Get(registerKey(address)) }
		for _, keys := range pipeline.Get(".hardware_stages").Items {
			list = append(list, newPALStage(keys, register))
		}
	}
	for i := range o.Sections {
		for _, n := range o.Sections[i].Notes {
			for stage := CS; stage <= LS && n.Type == NotePALMetadata; stage++ {
				if s := newPALStage(Map().As("."+stage.String()), n.register); s.rsrc1.Kind == UintKind {
					list = append(list, s)
				}
			}
		}
	}
	return list
}

// register looks a value up in a note of type NotePALMetadata.
func (n *Note) register(address uint32) Value {
	for c := container.NewCursor("", n.Desc, 0); c.Len() >= 8; {
		if key, value := c.U32(), c.U32(); key == address/4 {
			return Uint(uint64(value))
		}
	}
	return Value{}
}

// checkPALEntries makes sure that the stages' entry points exist.
func (l *linker) checkPALEntries() error {
	for _, stage := range l.pal {
		named := stage.Has(".entry_point") || stage.Has(".entry_point_symbol")
		if _, defined := l.find(stage.entry); named && !defined {
			return fmt.Errorf("the metadata's stage %q starts at %s, which is not defined", stage.Key, spell(stage.entry))
		}
	}
	return nil
}
