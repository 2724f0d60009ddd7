package hsaco

import (
	"encoding/binary"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/gpuobj/gpuobj/container/source"
	"github.com/gpuobj/gpuobj/hsaco/isa"
)

// Descriptor holds fields of a kernel descriptor, named as the assembler's .amdhsa_
// directives are, without that prefix. Bits that no field of the processor covers go under
// "reserved_" and the byte offset of their 32-bit word.
type Descriptor map[string]uint64

// The two forms of descriptor, and the places that they share.
const (
	descriptorSize = 64
	inlineSize     = 256
	entryAt        = 16 // the distance from the descriptor to the code
	rsrc1At        = 48
	rsrc2At        = 52
)

// scope is a set of descriptor layouts.
type scope uint16

const (
	gfx6 scope = 1 << iota // to gfx8
	gfx9
	gfx90a // with gfx942 and gfx950
	gfx10
	gfx11
	gfx120
	gfx125
	separateOnly
	inlineOnly

	gfx12   = gfx120 | gfx125
	from10  = gfx10 | gfx11 | gfx12
	until11 = gfx6 | gfx9 | gfx90a | gfx10 | gfx11
	all     = until11 | gfx12
)

func scopeOf(p *isa.Processor) scope {
	switch {
	case p.Generation < isa.GFX9:
		return gfx6
	case p.Has(isa.UnifiedVGPRs):
		return gfx90a
	case p.Has(isa.ExtendedVGPRs):
		return gfx125
	}
	return [...]scope{gfx9, gfx10, gfx11, gfx120}[p.Generation-isa.GFX9]
}

type field struct {
	name             string
	at, shift, width uint8 // a byte offset, and bits from there
	scope            scope
	usual            uint8
}

var fields = [...]field{
	{"group_segment_fixed_size", 0, 0, 32, all | separateOnly, 0},
	{"private_segment_fixed_size", 4, 0, 32, all | separateOnly, 0},
	{"kernarg_size", 8, 0, 32, all | separateOnly, 0},

	{"amd_code_version_major", 0, 0, 32, all | inlineOnly, 1},
	{"amd_code_version_minor", 4, 0, 32, all | inlineOnly, 2},
	{"amd_machine_kind", 8, 0, 16, all | inlineOnly, 1},
	{"amd_machine_version_major", 10, 0, 16, all | inlineOnly, 0},
	{"amd_machine_version_minor", 12, 0, 16, all | inlineOnly, 0},
	{"amd_machine_version_stepping", 14, 0, 16, all | inlineOnly, 0},
	{"kernel_code_entry_byte_offset", entryAt, 0, 64, all | inlineOnly, 0},
	{"kernel_code_prefetch_byte_offset", 24, 0, 64, all | inlineOnly, 0},
	{"kernel_code_prefetch_byte_size", 32, 0, 64, all | inlineOnly, 0},

	{"accum_offset", 44, 0, 6, gfx90a | separateOnly, 0},
	{"tg_split", 44, 16, 1, gfx90a | separateOnly, 0},
	{"shared_vgpr_count", 44, 0, 4, gfx10 | gfx11 | separateOnly, 0},
	{"inst_pref_size", 44, 4, 6, gfx11 | separateOnly, 0},
	{"inst_pref_size", 44, 4, 8, gfx12 | separateOnly, 0},
	{"trap_on_start", 44, 10, 1, gfx11 | separateOnly, 0},
	{"trap_on_end", 44, 11, 1, gfx11 | separateOnly, 0},
	{"glg_en", 44, 13, 1, gfx12 | separateOnly, 0},
	{"named_barrier_count", 44, 14, 3, gfx125 | separateOnly, 0},
	{"enable_dynamic_vgpr", 44, 17, 1, gfx125 | separateOnly, 0},
	{"tcp_split", 44, 18, 3, gfx125 | separateOnly, 0},
	{"enable_didt_throttle", 44, 21, 1, gfx125 | separateOnly, 0},
	{"image_op", 44, 31, 1, gfx11 | gfx12 | separateOnly, 0},

	{vgprBlocks, rsrc1At, 0, 6, all, 0},
	{sgprBlocks, rsrc1At, 6, 4, all, 0},
	{"priority", rsrc1At, 10, 2, all, 0},
	{"float_round_mode_32", rsrc1At, 12, 2, all, 0},
	{"float_round_mode_16_64", rsrc1At, 14, 2, all, 0},
	{"float_denorm_mode_32", rsrc1At, 16, 2, all, 0},
	{"float_denorm_mode_16_64", rsrc1At, 18, 2, all, 3},
	{"priv", rsrc1At, 20, 1, all, 0},
	{"dx10_clamp", rsrc1At, 21, 1, until11, 1},
	{"round_robin_scheduling", rsrc1At, 21, 1, gfx12, 0},
	{"debug_mode", rsrc1At, 22, 1, all, 0},
	{"ieee_mode", rsrc1At, 23, 1, until11, 1},
	{"disable_perf", rsrc1At, 23, 1, gfx12, 0},
	{"bulky", rsrc1At, 24, 1, all, 0},
	{"cdbg_user", rsrc1At, 25, 1, all, 0},
	{"fp16_overflow", rsrc1At, 26, 1, all &^ gfx6, 0},
	{"flat_scratch_is_nv", rsrc1At, 27, 1, gfx125, 0},
	{"workgroup_processor_mode", rsrc1At, 29, 1, from10, 0},
	{"memory_ordered", rsrc1At, 30, 1, from10, 1},
	{"forward_progress", rsrc1At, 31, 1, from10, 1},

	{"enable_private_segment", rsrc2At, 0, 1, all, 0},
	{"user_sgpr_count", rsrc2At, 1, 5, all &^ gfx125, 0},
	{"user_sgpr_count", rsrc2At, 1, 6, gfx125, 0},
	{"enable_trap_handler", rsrc2At, 6, 1, until11, 0},
	{"enable_dynamic_vgpr", rsrc2At, 6, 1, gfx120, 0},
	{"system_sgpr_workgroup_id_x", rsrc2At, 7, 1, all, 1},
	{"system_sgpr_workgroup_id_y", rsrc2At, 8, 1, all, 0},
	{"system_sgpr_workgroup_id_z", rsrc2At, 9, 1, all, 0},
	{"system_sgpr_workgroup_info", rsrc2At, 10, 1, all, 0},
	{"system_vgpr_workitem_id", rsrc2At, 11, 2, all, 0},
	{"exception_address_watch", rsrc2At, 13, 1, all, 0},
	{"exception_memory", rsrc2At, 14, 1, all, 0},
	{"granulated_lds_size", rsrc2At, 15, 9, all, 0},
	{"exception_fp_ieee_invalid_op", rsrc2At, 24, 1, all, 0},
	{"exception_fp_denorm_src", rsrc2At, 25, 1, all, 0},
	{"exception_fp_ieee_div_zero", rsrc2At, 26, 1, all, 0},
	{"exception_fp_ieee_overflow", rsrc2At, 27, 1, all, 0},
	{"exception_fp_ieee_underflow", rsrc2At, 28, 1, all, 0},
	{"exception_fp_ieee_inexact", rsrc2At, 29, 1, all, 0},
	{"exception_int_div_zero", rsrc2At, 30, 1, all, 0},

	{"user_sgpr_private_segment_buffer", 56, 0, 1, all, 0},
	{"user_sgpr_dispatch_ptr", 56, 1, 1, all, 0},
	{"user_sgpr_queue_ptr", 56, 2, 1, all, 0},
	{"user_sgpr_kernarg_segment_ptr", 56, 3, 1, all, 0},
	{"user_sgpr_dispatch_id", 56, 4, 1, all, 0},
	{"user_sgpr_flat_scratch_init", 56, 5, 1, all, 0},
	{"user_sgpr_private_segment_size", 56, 6, 1, all, 0},
	{"user_sgpr_grid_workgroup_count_x", 56, 7, 1, all | inlineOnly, 0},
	{"user_sgpr_grid_workgroup_count_y", 56, 8, 1, all | inlineOnly, 0},
	{"user_sgpr_grid_workgroup_count_z", 56, 9, 1, all | inlineOnly, 0},
	{"wavefront_size32", 56, 10, 1, from10, 0},
	{"uses_dynamic_stack", 56, 11, 1, all | separateOnly, 0},
	{"user_sgpr_kernarg_preload_length", 58, 0, 7, gfx90a | gfx125 | separateOnly, 0},
	{"user_sgpr_kernarg_preload_offset", 58, 7, 9, gfx90a | gfx125 | separateOnly, 0},

	{"enable_ordered_append_gds", 56, 16, 1, all | inlineOnly, 0},
	{"private_element_size", 56, 17, 2, all | inlineOnly, 1},
	{"is_ptr64", 56, 19, 1, all | inlineOnly, 1},
	{"uses_dynamic_stack", 56, 20, 1, all | inlineOnly, 0},
	{"is_debug_enabled", 56, 21, 1, all | inlineOnly, 0},
	{"is_xnack_enabled", 56, 22, 1, all | inlineOnly, 0},
	{"private_segment_fixed_size", 60, 0, 32, all | inlineOnly, 0},
	{"group_segment_fixed_size", 64, 0, 32, all | inlineOnly, 0},
	{"gds_segment_byte_size", 68, 0, 32, all | inlineOnly, 0},
	{"kernarg_size", 72, 0, 64, all | inlineOnly, 0},
	{"workgroup_fbarrier_count", 80, 0, 32, all | inlineOnly, 0},
	{inlineSGPRs, 84, 0, 16, all | inlineOnly, 0},
	{inlineVGPRs, 86, 0, 16, all | inlineOnly, 0},
	{"reserved_vgpr_first", 88, 0, 16, all | inlineOnly, 0},
	{"reserved_vgpr_count", 90, 0, 16, all | inlineOnly, 0},
	{"reserved_sgpr_first", 92, 0, 16, all | inlineOnly, 0},
	{"reserved_sgpr_count", 94, 0, 16, all | inlineOnly, 0},
	{"debug_wavefront_private_segment_offset_sgpr", 96, 0, 16, all | inlineOnly, 0},
	{"debug_private_segment_buffer_sgpr", 98, 0, 16, all | inlineOnly, 0},
	{"kernarg_segment_alignment", 100, 0, 8, all | inlineOnly, 4},
	{"group_segment_alignment", 101, 0, 8, all | inlineOnly, 4},
	{"private_segment_alignment", 102, 0, 8, all | inlineOnly, 4},
	{"wavefront_size", 103, 0, 8, all | inlineOnly, 0},
	{"call_convention", 104, 0, 32, all | inlineOnly, 0},
	{"runtime_loader_kernel_symbol", 120, 0, 64, all | inlineOnly, 0},
}

// The fields that hold register counts.
const (
	vgprBlocks  = "granulated_workitem_vgpr_count"
	sgprBlocks  = "granulated_wavefront_sgpr_count"
	inlineVGPRs = "workitem_vgpr_count"
	inlineSGPRs = "wavefront_sgpr_count"
)

const reservedPrefix = "reserved_"

// descriptorForm is the layout of one processor's descriptors.
type descriptorForm struct {
	size   int
	fields []*field
}

func formOf(p *isa.Processor, inline bool) descriptorForm {
	form, other := descriptorForm{descriptorSize, make([]*field, 0, len(fields))}, inlineOnly
	if inline {
		form.size, other = inlineSize, separateOnly
	}
	for i := range fields {
		if f := &fields[i]; f.scope&scopeOf(p) != 0 && f.scope&other == 0 {
			form.fields = append(form.fields, f)
		}
	}
	return form
}

func (f *field) mask() uint64 { return 1<<f.width - 1 }

// word gives the eight bytes that hold a field. Buffers have that much room to spare at their end.
func (f *field) word(data []byte) []byte { return data[f.at:][:8] }

func (f *field) read(data []byte) uint64 {
	return binary.LittleEndian.Uint64(f.word(data)) >> f.shift & f.mask()
}

// decode fills the empty d with every field, and any reserved word that is not zero, and returns it.
func (form descriptorForm) decode(data []byte, d Descriptor) Descriptor {
	rest := make([]byte, inlineSize+8)
	if copy(rest, data[:form.size]); form.size == descriptorSize {
		clear(rest[entryAt:][:8])
	}
	for _, f := range form.fields {
		d[f.name] = f.read(rest)
		binary.LittleEndian.PutUint64(f.word(rest), binary.LittleEndian.Uint64(f.word(rest))&^(f.mask()<<f.shift))
	}
	for at := 0; at < form.size; at += 4 {
		if word := binary.LittleEndian.Uint32(rest[at:]); word != 0 {
			d[reservedPrefix+strconv.Itoa(at)] = uint64(word)
		}
	}
	return d
}

// isWave32 decodes only the field that gives the wave size.
func (form descriptorForm) isWave32(data []byte) uint64 {
	for _, f := range form.fields {
		if f.name == "wavefront_size32" {
			return f.read(data)
		}
	}
	return 0
}

// field finds a field, or the reserved word that a name stands for.
func (form descriptorForm) field(name string) (*field, error) {
	for _, f := range form.fields {
		if f.name == name {
			return f, nil
		}
	}
	if digits, ok := strings.CutPrefix(name, reservedPrefix); ok {
		if at, err := strconv.Atoi(digits); err == nil && at >= 0 && at < form.size && at%4 == 0 {
			return &field{name: name, at: uint8(at), width: 32}, nil
		}
	}
	var known []string
	for _, f := range form.fields {
		known = append(known, f.name)
	}
	return nil, fmt.Errorf("this target's descriptor has no field %q%s", name, source.Suggest(name, slices.Values(known)))
}

// encode writes the fields that derived gives and, in place of those, the ones that stated does.
func (form descriptorForm) encode(stated Descriptor, derived func(name string, usual uint64) uint64) ([]byte, error) {
	data := make([]byte, form.size+8)
	put := func(f *field, value uint64) error {
		if value > f.mask() {
			return fmt.Errorf("the descriptor's %s cannot be %d; its limit is %d", f.name, value, f.mask())
		}
		binary.LittleEndian.PutUint64(f.word(data), binary.LittleEndian.Uint64(f.word(data))|value<<f.shift)
		return nil
	}
	others := len(stated)
	for _, f := range form.fields {
		value, isStated := stated[f.name]
		if isStated {
			others--
		} else {
			value = derived(f.name, uint64(f.usual))
		}
		if err := put(f, value); err != nil {
			return nil, err
		}
	}
	if others > 0 { // reserved words, or mistakes
		for _, name := range slices.Sorted(maps.Keys(stated)) {
			f, err := form.field(name)
			if err == nil {
				err = put(f, stated[name])
			}
			if err != nil {
				return nil, err
			}
		}
	}
	return data[:form.size], nil
}

func (d Descriptor) or(name string, otherwise uint64) uint64 {
	if value, stated := d[name]; stated {
		return value
	}
	return otherwise
}

// Names returns the names of d's fields, in the order of their bits.
func (d Descriptor) Names() []string {
	names, others := make([]string, 0, len(d)), []string(nil)
	for i := range fields {
		if _, has := d[fields[i].name]; has && !slices.Contains(names, fields[i].name) {
			names = append(names, fields[i].name)
		}
	}
	for name := range d {
		if !slices.Contains(names, name) {
			others = append(others, name)
		}
	}
	slices.Sort(others)
	return append(names, others...)
}
