package hsaco

import (
	"errors"
	"math/bits"
	"slices"

	"github.com/gpuobj/gpuobj/container"
	"github.com/gpuobj/gpuobj/hsaco/isa"
)

// kernel is a Kernel with everything filled in. Facts flow one way: from the code to the
// register counts, from those to the metadata, and from that to the descriptor and the
// resource symbols. A value stated at any step replaces the one that would arrive there.
type kernel struct {
	*Kernel
	object    *Object
	processor *isa.Processor
	index     int // among the kernels
	lanes     int
	form      descriptorForm
	usage     Usage // of the kernel and all that it can call

	code, separateDescriptor *piece
	resources                []resourceSymbol

	vgprs, agprs, sgprs uint64
	argsEnd, argsAlign  uint64
	descriptor          []byte
}

func (o *Object) inline(k *Kernel) bool { return k.InlineDescriptor || o.version() == 2 }

func (o *Object) hasSeparateDescriptor(k *Kernel) bool { return o.ABI == HSA && !o.inline(k) }

func (k *kernel) resolve() (err error) {
	if k.Metadata.Kind != NilKind && k.Metadata.Kind != MapKind {
		return errors.New("the metadata must be a map")
	}
	k.countRegisters()
	_, k.argsEnd, k.argsAlign = k.placeArguments()
	for _, s := range k.resources {
		s.Value = k.resource(s.resource)
	}
	k.descriptor, err = k.form.encode(k.Descriptor, k.derived)
	return err
}

// field returns the value that the descriptor gets.
func (k *kernel) field(name string) uint64 {
	if value, stated := k.Descriptor[name]; stated {
		return value
	}
	return k.derived(name, 0)
}

// number returns a number that the metadata states.
func (k *kernel) number(key string, otherwise uint64) uint64 {
	if v := k.Metadata.Get(key); v.Kind == UintKind || v.Kind == BoolKind {
		return v.Bits
	}
	return otherwise
}

// totalVGPRs returns what .vgpr_count says of code that names so many registers of each kind.
func (k *kernel) totalVGPRs(vgprs, agprs uint64) uint64 {
	if agprs > 0 && k.processor.Has(isa.UnifiedVGPRs) {
		return container.AlignUp(vgprs, 4) + agprs
	}
	return max(vgprs, agprs)
}

// plainVGPRs is the reverse of totalVGPRs, as far as there is one.
func (k *kernel) plainVGPRs() uint64 {
	if k.processor.Has(isa.UnifiedVGPRs) {
		return k.vgprs - min(k.agprs, k.vgprs)
	}
	return k.vgprs
}

// extraSGPRs counts the special registers that take up the end of a wave's allocation.
func (k *kernel) extraSGPRs(vcc, flatScratch, xnack bool) uint64 {
	switch p := k.processor; {
	case p.Generation >= isa.GFX10:
	case p.Generation >= isa.GFX8 && (flatScratch || p.Has(isa.ArchitectedFlatScratch)):
		return 6
	case flatScratch, p.Has(isa.XNACK) && xnack:
		return 4
	}
	return 2 * bit(vcc)
}

func (k *kernel) usesFlatScratch() bool {
	return k.usage.FlatScratch || k.field("user_sgpr_flat_scratch_init") != 0
}

var userSGPRs = [...]struct {
	field string
	count uint64
}{
	{"user_sgpr_private_segment_buffer", 4}, {"user_sgpr_dispatch_ptr", 2}, {"user_sgpr_queue_ptr", 2},
	{"user_sgpr_kernarg_segment_ptr", 2}, {"user_sgpr_dispatch_id", 2}, {"user_sgpr_flat_scratch_init", 2},
	{"user_sgpr_private_segment_size", 1}, {"user_sgpr_kernarg_preload_length", 1},
	{"user_sgpr_grid_workgroup_count_x", 1}, {"user_sgpr_grid_workgroup_count_y", 1}, {"user_sgpr_grid_workgroup_count_z", 1},
}

func (k *kernel) countUserSGPRs() (n uint64) {
	for _, u := range &userSGPRs {
		n += u.count * k.field(u.field)
	}
	return n
}

// countRegisters takes the counts that are stated, and works out the others from the code
// and from the registers that the hardware fills before it starts.
func (k *kernel) countRegisters() {
	const fixedSGPRs = 96
	sgprs := k.field("user_sgpr_count") + k.Descriptor.or("system_sgpr_workgroup_id_x", 1) +
		k.field("system_sgpr_workgroup_id_y") + k.field("system_sgpr_workgroup_id_z") + k.field("system_sgpr_workgroup_info")
	vgprs := uint64(1)
	if !k.processor.Has(isa.ArchitectedFlatScratch) {
		sgprs += k.field("enable_private_segment")
	}
	if !k.processor.Has(isa.PackedWorkItemID) {
		vgprs += k.field("system_vgpr_workitem_id")
	}
	sgprs = max(sgprs, k.InputSGPRs, k.usage.SGPRs) + k.extraSGPRs(k.usage.VCC, k.usesFlatScratch(), k.object.Target.XNACK != Off)
	if k.processor.Has(isa.FixedSGPRCount) {
		sgprs = max(sgprs, fixedSGPRs)
	}
	k.sgprs = k.Descriptor.or(inlineSGPRs, k.number(".sgpr_count", sgprs))
	k.agprs = k.number(".agpr_count", k.usage.AGPRs)
	k.vgprs = k.Descriptor.or(inlineVGPRs, k.number(".vgpr_count", k.totalVGPRs(max(vgprs, k.InputVGPRs, k.usage.VGPRs), k.agprs)))
}

// vgprGranule is the unit in which the descriptor counts vector registers.
func (k *kernel) vgprGranule() uint64 {
	switch {
	case k.processor.Has(isa.ExtendedVGPRs):
		return 16
	case k.processor.Has(isa.UnifiedVGPRs), k.lanes == 32:
		return 8
	}
	return 4
}

const (
	sgprGranule  = 8
	accumGranule = 4
)

func granulate(count, granule uint64) uint64 { return (max(count, 1) - 1) / granule }

// derived returns the value that a descriptor's field gets unless it is stated.
func (k *kernel) derived(name string, otherwise uint64) uint64 {
	switch p := k.processor; name {
	case "user_sgpr_kernarg_segment_ptr":
		return bit(len(k.Metadata.Get(".args").Items) > 0 || k.number(".kernarg_segment_size", 0) > 0)
	case "uses_dynamic_stack":
		return k.number(".uses_dynamic_stack", 0)
	case "enable_private_segment":
		scratch := k.number(".private_segment_fixed_size", k.Descriptor["private_segment_fixed_size"])
		return bit(scratch > 0 || k.field("uses_dynamic_stack") != 0)
	case "user_sgpr_count":
		return k.countUserSGPRs()
	case "group_segment_fixed_size":
		return k.entry(".group_segment_fixed_size").Uint()
	case "private_segment_fixed_size":
		return k.entry(".private_segment_fixed_size").Uint()
	case "kernarg_size":
		return k.entry(".kernarg_segment_size").Uint()
	case "wavefront_size32":
		return bit(k.lanes == 32)
	case "workgroup_processor_mode":
		return k.number(".workgroup_processor_mode", bit(!p.Has(isa.ExtendedVGPRs)))
	case vgprBlocks:
		return granulate(k.vgprs, k.vgprGranule())
	case sgprBlocks:
		return bit(p.Generation < isa.GFX10) * granulate(k.sgprs, sgprGranule)
	case "accum_offset":
		return min(granulate(k.plainVGPRs(), accumGranule), 63)
	case "granulated_lds_size":
		if k.Stage == CS || k.Stage == PS { // under HSA the dispatch gives the size
			granule := uint64(unitOf(p, k.lanes, false).ldsGranule)
			return (k.field("group_segment_fixed_size") + granule - 1) / granule
		}
	}
	if k.form.size == inlineSize {
		return k.derivedInline(name, otherwise)
	}
	return otherwise
}

// derivedInline is derived for the fields that only an amd_kernel_code_t has.
func (k *kernel) derivedInline(name string, otherwise uint64) uint64 {
	switch name {
	case inlineVGPRs:
		return k.vgprs
	case inlineSGPRs:
		return k.sgprs
	case "amd_machine_version_major":
		return uint64(k.processor.Generation)
	case "amd_machine_version_minor":
		return uint64(k.processor.Minor)
	case "amd_machine_version_stepping":
		return uint64(k.processor.Stepping)
	case "kernel_code_entry_byte_offset":
		return inlineSize
	case "is_xnack_enabled":
		return bit(k.object.Target.XNACK == On)
	case "wavefront_size":
		return uint64(bits.TrailingZeros(uint(k.lanes)))
	}
	return otherwise
}

// resource returns the value of a resource symbol that states none.
func (k *kernel) resource(name string) uint64 {
	if k == nil {
		return 0
	}
	switch name {
	case "num_vgpr":
		return k.plainVGPRs()
	case "num_agpr":
		return k.agprs
	case "private_seg_size":
		return k.entry(".private_segment_fixed_size").Uint()
	case "has_dyn_sized_stack":
		return k.number(".uses_dynamic_stack", 0)
	case "numbered_sgpr":
		flag := func(name string) bool {
			return slices.ContainsFunc(k.Resources, func(r Resource) bool {
				return r.Name == name && container.Or(r.Value, 0) != 0
			})
		}
		return k.sgprs - min(k.sgprs, k.extraSGPRs(flag("uses_vcc"), flag("uses_flat_scratch"), k.object.Target.XNACK != Off))
	}
	return 0
}

// KernelFacts is all that a file says about a kernel, stated or not.
type KernelFacts struct {
	Kernel   *Kernel
	Metadata Value
	// Descriptor has every field. It is nil for a PAL or Mesa shader, which has none.
	Descriptor        Descriptor
	EncodedDescriptor []byte
	// Usage covers the kernel and the functions that it names.
	Usage Usage
	// Registers are what PAL or Mesa sets for a kernel that has a Stage.
	Registers []Register
	// Invalid says how the code exceeds the registers that it is granted, if it does.
	Invalid error
}

// Facts works out each kernel's metadata and descriptor as MarshalBinary does.
func (o *Object) Facts() ([]KernelFacts, error) {
	l, err := plan(o, nil, (*kernel).resolve)
	if err != nil {
		return nil, err
	}
	facts := make([]KernelFacts, len(l.kernels))
	for i, k := range l.kernels {
		facts[i] = KernelFacts{Kernel: k.Kernel, Metadata: k.metadata(nil), Usage: k.usage, Invalid: l.checkKernel(k)}
		if k.Stage != NoStage {
			facts[i].Registers = k.programRegisters()
		}
		if o.ABI == HSA || o.inline(k.Kernel) {
			facts[i].Descriptor, facts[i].EncodedDescriptor = k.form.decode(k.descriptor, Descriptor{}), k.descriptor
		}
	}
	return facts, nil
}
