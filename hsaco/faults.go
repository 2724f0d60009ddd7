package hsaco

// This file has the faults that Check reports and that the linker only warns of. Each is a
// stated value that the rest of the object contradicts, and a stated value always wins.

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/gpuobj/gpuobj/container"
	"github.com/gpuobj/gpuobj/hsaco/isa"
)

// fault says "FIELD is FOUND, but BASIS EXPECTED".
type fault struct {
	rule string
	// field is a path, or for a kernel a descriptor's field or a key of the metadata.
	field, found, basis, expected string
}

func (f fault) finding(path string, offset int) container.Finding {
	return container.Mismatch(f.rule, path, offset, f.found, f.basis, f.expected)
}

type faults []fault

func (list *faults) addIf(wrong bool, rule, field string, found uint64, basis string, expected uint64) {
	if wrong {
		*list = append(*list, fault{rule, field, strconv.FormatUint(found, 10), basis, strconv.FormatUint(expected, 10)})
	}
}

// targetFaults lists the places that name another target than the object's.
func (l *linker) targetFaults() (list faults) {
	p := l.Target.Processor
	// The triple before the target's id is the compiler's, which may have a version or an environment.
	if stated := l.Metadata.Get("amdhsa.target"); stated.Kind == StringKind && !strings.HasSuffix(stated.Text, "-"+l.Target.String()) {
		list = append(list, fault{"metadata", "Metadata[amdhsa.target]", stated.Text, "the ELF header says", l.isaName()})
	}
	if flagged := processorOf(container.Or(l.Layout.Flags, 0)); flagged != nil && flagged != p {
		list = append(list, fault{"structure", "the processor in Flags", flagged.Name, "Target is", p.Name})
	}
	if s := l.byName[".note"]; s != nil && l.version() == 2 {
		for _, n := range s.spec.Notes {
			if n.Name != "AMD" || n.Type != NoteISAVersion {
				continue
			}
			if noted := targetOfISAVersion(n.Desc).Processor; noted != nil && noted != p {
				list = append(list, fault{"metadata", "the processor in the ISA note", noted.Name, "the target is", p.Name})
			}
		}
	}
	version := uint64(l.version())
	list.addIf(p.Has(isa.Generic) && l.ABI == HSA && version < 6, "structure", "Version", version, "a generic processor needs", 6)
	return list
}

func (k *kernel) faults() (list faults) {
	if k.object.hasSeparateDescriptor(k.Kernel) {
		k.statedFieldFaults(&list)
		k.hardwareFaults(&list)
		k.metadataFaults(&list)
	} else {
		for _, name := range [...]string{vgprBlocks, "group_segment_fixed_size", "private_segment_fixed_size"} {
			stated, want := k.field(name), k.derived(name, 0)
			list.addIf(stated < want, "descriptor", name, stated, "the metadata calls for", want)
		}
	}
	return list
}

// statedFieldFaults compares the descriptor with the one that the metadata calls for.
func (k *kernel) statedFieldFaults(list *faults) {
	compare := func(name, basis string, wrong func(stated, want uint64) bool) {
		stated, has := k.Descriptor[name]
		want := k.derived(name, 0)
		list.addIf(has && wrong(stated, want), "descriptor", name, stated, basis, want)
	}
	differs := func(stated, want uint64) bool { return stated != want }
	less := func(stated, want uint64) bool { return stated < want }
	compare("group_segment_fixed_size", "the metadata says", differs)
	compare("private_segment_fixed_size", "the metadata says", differs)
	if k.field("kernarg_size") != 0 { // which leaves the size open
		compare("kernarg_size", "the metadata says", differs)
	}
	if k.field("enable_dynamic_vgpr") == 0 {
		compare(vgprBlocks, "the metadata's .vgpr_count calls for", less)
	}
	compare("enable_private_segment", "the kernel's use of scratch calls for", less)
	compare("user_sgpr_count", "the user SGPRs that it enables take", less)
}

// hardwareFaults lists what the processor cannot do.
func (k *kernel) hardwareFaults(list *faults) {
	p := k.processor
	atMost := func(name string, most uint64, basis string) {
		list.addIf(k.field(name) > most, "descriptor", name, k.field(name), basis, most)
	}
	atMost("user_sgpr_count", 16<<bit(p.Has(isa.ExtendedVGPRs)), "the hardware loads at most")
	if p.Has(isa.ArchitectedFlatScratch) {
		atMost("user_sgpr_private_segment_buffer", 0, "on this processor it must be")
		atMost("user_sgpr_flat_scratch_init", 0, "on this processor it must be")
	}
	if k.lanes == 32 {
		atMost("shared_vgpr_count", 0, "in waves of 32 it must be")
	}
	if size, offset := k.field("kernarg_size")/4, k.field("user_sgpr_kernarg_preload_offset"); size > 0 {
		atMost("user_sgpr_kernarg_preload_length", size-min(offset, size), "the arguments leave room for")
	}
	// The linker's own check counts only vcc, but flat_scratch and xnack_mask lie below it.
	// Compilers leave room for xnack_mask only in code that asks for xnack+.
	needed := k.usage.SGPRs + k.extraSGPRs(k.usage.VCC, k.usage.FlatScratch, k.object.Target.XNACK == On)
	list.addIf(p.Generation < isa.GFX10 && k.neededSGPRs() <= k.grantedSGPRs() && needed > k.grantedSGPRs(),
		"registers", sgprBlocks, k.field(sgprBlocks), "the code and the special registers need", granulate(needed, sgprGranule))
}

// metadataFaults lists where a kernel's metadata contradicts itself or the wave size.
func (k *kernel) metadataFaults(list *faults) {
	if lanes := k.entry(".wavefront_size"); lanes.Kind == UintKind && lanes.Bits != uint64(k.lanes) {
		wave32, stated := k.Descriptor["wavefront_size32"]
		list.addIf(stated, "descriptor", "wavefront_size32", wave32, "the metadata's .wavefront_size calls for", 1-min(wave32, 1))
		list.addIf(!stated, "metadata", ".wavefront_size", lanes.Bits, "the kernel runs in waves of", uint64(k.lanes))
	}
	if sizes := k.Metadata.Get(".reqd_workgroup_size").Items; len(sizes) == 3 {
		most, threads := k.entry(".max_flat_workgroup_size"), sizes[0].Uint()*sizes[1].Uint()*sizes[2].Uint()
		list.addIf(most.Kind == UintKind && most.Bits < threads,
			"metadata", most.Key, most.Bits, ".reqd_workgroup_size calls for", threads)
	}
	size, end := k.entry(".kernarg_segment_size").Uint(), uint64(0)
	args, _, _ := k.placeArguments()
	for i, arg := range args.Items {
		for _, key := range [...]string{".size", ".value_kind"} {
			if arg.Get(key).Kind == NilKind {
				*list = append(*list, fault{"metadata", fmt.Sprintf(".args[%d]%s", i, key), "absent", "a loader needs", "one"})
			}
		}
		at := arg.Get(".offset").Uint()
		if at < end {
			list.addIf(true, "metadata", fmt.Sprintf(".args[%d].offset", i), at, "the argument before it ends at", end)
		}
		end = at + arg.Get(".size").Uint()
	}
	list.addIf(end > size, "metadata", ".kernarg_segment_size", size, "the arguments end at", end)
}
