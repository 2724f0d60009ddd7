package hsaco

import (
	"cmp"
	"debug/elf"
	"math"
	"strconv"
	"strings"

	"github.com/gpuobj/gpuobj/container"
	"github.com/gpuobj/gpuobj/hsaco/elfobj"
	"github.com/gpuobj/gpuobj/hsaco/isa"
)

// Summarize describes a code object and each kernel's use of the hardware. Where it also
// returns an error, the summary has what the sections and the metadata alone say.
//
// The metadata of version 2 is YAML, which this package does not read. readYAML, unless it
// is nil, turns that text into entries such as amdhsa.kernels has.
func Summarize(data []byte, readYAML func(string) []Value) (*container.Summary, error) {
	file, err := elfobj.Parse(data)
	if err != nil {
		return nil, err
	}
	s := &container.Summary{Sections: container.Sizes(Sections(file))}
	if comment := file.Section(".comment"); comment != nil {
		for text := range strings.SplitSeq(string(comment.Data), "\x00") {
			if !strings.HasPrefix(text, "Linker:") {
				s.Properties.Set("Compiler", text)
			}
		}
	}
	r, l, err := readAndPlan(file)
	if err != nil {
		summarizeNotes(s, file)
		return s, err
	}
	o := r.object
	s.Target = o.Target.String()
	s.Properties.Set("ABI", o.ABI.String())
	if s.Properties.Set("Linked", strconv.FormatBool(!o.Relocatable)); o.ABI == HSA {
		s.Properties.Set("Version", strconv.Itoa(o.version()))
	}
	older, stages := r.version2Kernels(readYAML), map[string]Value{}
	for _, stage := range l.pal {
		stages[stage.entry] = stage.Value
	}
	for i, k := range l.kernels {
		// What the file says comes first, and then what the descriptor and the code imply.
		metadata, stage := k.Metadata, "Compute"
		if pal, ok := stages[k.Name]; ok {
			metadata, stage = fromPAL(pal), stageName(pal.Key)
		} else if more, ok := older[k.symbolName()]; ok {
			metadata = more
		} else if o.ABI != HSA && !o.inline(k.Kernel) {
			if stage = ""; len(l.configured) == len(l.kernels) {
				metadata, stage = k.fromConfig(l.configured[i])
			}
		}
		metadata = metadata.withDefaults(Uint(0).As(".max_flat_workgroup_size")).withDefaults(k.metadata(nil).Items...)
		e := kernelEntry(metadata, k.processor, k.field("workgroup_processor_mode") != 0)
		e.Name, e.Stage, e.Usage.CodeSize = k.symbolName(), stage, len(k.Code.Bytes)
		s.Entries = append(s.Entries, e)
	}
	return s, nil
}

// readAndPlan takes a file as far as its kernels' facts, which some files that Parse refuses have too.
func readAndPlan(file *elfobj.File) (*reader, *linker, error) {
	r, err := read(file)
	if err != nil {
		return nil, nil, err
	}
	l, err := plan(r.object, r.surveys, r.descriptors.resolve)
	return r, l, err
}

// Sections returns the sections that take room in an ELF file.
func Sections(file *elfobj.File) (list []container.File) {
	for _, section := range file.Sections {
		if section.Type != elf.SHT_NOBITS && len(section.Data) > 0 {
			list = append(list, container.File{Name: section.Name, Data: section.Data})
		}
	}
	return list
}

// summarizeNotes lists the kernels of a file whose code cannot be read, as one for an unknown processor.
func summarizeNotes(s *container.Summary, file *elfobj.File) {
	section := file.Section(".note")
	if section == nil {
		return
	}
	notes, _ := section.Notes()
	for _, n := range notes {
		if metadata, err := ParseMetadata(n.Desc); err == nil && n.Type == NoteMetadata {
			if _, rest, found := strings.Cut(metadata.Get("amdhsa.target").Text, "-gfx"); found {
				s.Target = "gfx" + rest
			}
			for _, k := range metadata.Get(kernelsKey).Items {
				s.Entries = append(s.Entries, kernelEntry(k, isa.ProcessorOf(file.Flags), true))
			}
		}
	}
}

// kernelEntry describes a kernel by its entry in amdhsa.kernels. The processor may be nil.
func kernelEntry(metadata Value, p *isa.Processor, paired bool) container.Entry {
	count := func(v Value) int { return int(min(v.Uint(), math.MaxInt32)) }
	number := func(key string) int { return count(metadata.Get(key)) }
	e := container.Entry{Name: metadata.Get(".name").Text, Stage: "Compute", Usage: &container.Usage{
		WaveSize: number(".wavefront_size"), SGPRs: number(".sgpr_count"), VGPRs: number(".vgpr_count"), AGPRs: number(".agpr_count"),
		SGPRSpills: number(".sgpr_spill_count"), VGPRSpills: number(".vgpr_spill_count"),
		LDS: number(".group_segment_fixed_size"), Scratch: number(".private_segment_fixed_size"),
		DynamicStack: number(".uses_dynamic_stack") != 0,
	}}
	threads := number(".max_flat_workgroup_size")
	if sizes := metadata.Get(".reqd_workgroup_size").Items; len(sizes) == 3 && sizes[0].Uint() != 0 {
		e.Threads = []int{count(sizes[0]), count(sizes[1]), count(sizes[2])}
		threads = min(e.Threads[0]*e.Threads[1], math.MaxInt32) * e.Threads[2]
	} else if threads > 0 {
		e.Properties.Set("MaxThreads", strconv.Itoa(threads))
	}
	if p != nil {
		occupy(e.Usage, p, threads, paired)
	}
	for _, arg := range metadata.Get(".args").Items {
		e.Arguments = append(e.Arguments, container.Member{
			Name: arg.Get(".name").Text, Type: cmp.Or(arg.Get(".type_name").Text, arg.Get(".value_kind").Text),
			Offset: count(arg.Get(".offset")), Size: count(arg.Get(".size")),
		})
	}
	return e
}

// fromPAL gives a hardware stage the keys of a kernel.
func fromPAL(stage Value) Value {
	for _, key := range [...]struct{ pal, hsa string }{
		{".lds_size", ".group_segment_fixed_size"}, {".scratch_memory_size", ".private_segment_fixed_size"},
		{".threadgroup_dimensions", ".reqd_workgroup_size"},
	} {
		if stage.Has(key.pal) {
			stage = stage.withDefaults(stage.Get(key.pal).As(key.hsa))
		}
	}
	return stage
}

// fromConfig gives a shader's part of .AMDGPU.config the keys of a kernel. It also has two
// made-up registers that count spills.
func (k *kernel) fromConfig(registers []Register) (metadata Value, stage string) {
	const spilledSGPRs, spilledVGPRs, computeScratch, graphicsScratch = 4, 8, 0xb860, 0x286e8
	scratchUnit := uint64(1024) // for a whole wave
	if k.processor.Generation >= isa.GFX11 {
		scratchUnit = 256
	}
	for _, r := range registers {
		switch value := uint64(r.Value); r.Address {
		case spilledSGPRs:
			metadata.Set(".sgpr_spill_count", Uint(value))
		case spilledVGPRs:
			metadata.Set(".vgpr_spill_count", Uint(value))
		case computeScratch, graphicsScratch:
			metadata.Set(".private_segment_fixed_size", Uint(value>>12*scratchUnit/uint64(k.lanes)))
		case stages[CS].rsrc1 + 4:
			metadata.Set(".group_segment_fixed_size", Uint(value>>15&0x1ff*uint64(unitOf(k.processor, k.lanes, false).ldsGranule)))
		}
	}
	return metadata, stageName("." + stageAt(registers[0].Address).String())
}

// stageName names a hardware stage after the shader that mostly runs in it.
func stageName(key string) string {
	switch key {
	case ".cs":
		return "Compute"
	case ".ps":
		return "Pixel"
	case ".gs":
		return "Geometry"
	case ".hs":
		return "Hull"
	}
	return "Vertex"
}

// version2Kernels returns the kernels that the notes of version 2 describe, by name.
func (r *reader) version2Kernels(readYAML func(string) []Value) map[string]Value {
	kernels := map[string]Value{}
	for _, n := range r.notes() {
		if readYAML != nil && n.IsText() && n.Type == NoteV2Metadata {
			for _, k := range readYAML(strings.TrimRight(string(n.Desc), "\x00")) {
				kernels[k.Get(".name").Text] = k
			}
		}
	}
	return kernels
}
