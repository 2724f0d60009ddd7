package hsaco

// This file knows the keys of a kernel's metadata. Producers add keys and words of their
// own, so an unknown one is a fault only if it looks like a slip for a known one.

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

type metadataKey struct {
	name  string
	kind  Kind
	words []string // that a string is one of
}

var kernelKeys = [...]metadataKey{
	{name: ".args", kind: ListKind},
	{name: ".group_segment_fixed_size", kind: UintKind}, {name: ".private_segment_fixed_size", kind: UintKind},
	{name: ".kernarg_segment_size", kind: UintKind}, {name: ".kernarg_segment_align", kind: UintKind},
	{name: ".sgpr_count", kind: UintKind}, {name: ".vgpr_count", kind: UintKind}, {name: ".agpr_count", kind: UintKind},
	{name: ".sgpr_spill_count", kind: UintKind}, {name: ".vgpr_spill_count", kind: UintKind},
	{name: ".wavefront_size", kind: UintKind}, {name: ".max_flat_workgroup_size", kind: UintKind},
	{name: ".uses_dynamic_stack", kind: UintKind}, {name: ".workgroup_processor_mode", kind: UintKind},
	{name: ".uniform_work_group_size", kind: UintKind},
	{name: ".reqd_workgroup_size", kind: ListKind}, {name: ".workgroup_size_hint", kind: ListKind},
	{name: ".name", kind: StringKind}, {name: ".symbol", kind: StringKind},
	{name: ".language", kind: StringKind}, {name: ".language_version", kind: ListKind},
}

var argumentKeys = [...]metadataKey{
	{name: ".offset", kind: UintKind}, {name: ".size", kind: UintKind},
	{".value_kind", StringKind, []string{
		"by_value", "global_buffer", "dynamic_shared_pointer", "sampler", "image", "pipe", "queue",
		"hidden_block_count_x", "hidden_block_count_y", "hidden_block_count_z",
		"hidden_group_size_x", "hidden_group_size_y", "hidden_group_size_z",
		"hidden_remainder_x", "hidden_remainder_y", "hidden_remainder_z",
		"hidden_global_offset_x", "hidden_global_offset_y", "hidden_global_offset_z",
		"hidden_grid_dims", "hidden_none", "hidden_printf_buffer", "hidden_hostcall_buffer", "hidden_heap_v1",
		"hidden_default_queue", "hidden_completion_action", "hidden_multigrid_sync_arg", "hidden_dynamic_lds_size",
		"hidden_private_base", "hidden_shared_base", "hidden_queue_ptr",
	}},
	{".address_space", StringKind, []string{"global", "constant", "local", "generic", "private", "region"}},
	{".access", StringKind, accessWords}, {".actual_access", StringKind, accessWords},
	{name: ".pointee_align", kind: UintKind},
}

var accessWords = []string{"read_only", "write_only", "read_write"}

// checkMetadataKeys finds what a loader, and the descriptor, would pass over or misread.
func (k *kernel) checkMetadataKeys() error {
	if err := checkKeys(&k.Metadata, kernelKeys[:]); err != nil {
		return fmt.Errorf("in the metadata, %w", err)
	}
	args := k.Metadata.Get(".args").Items
	for i := range args {
		if args[i].Kind != MapKind {
			return fmt.Errorf("in the metadata, .args[%d] must be %s", i, kindNames[MapKind])
		} else if err := checkKeys(&args[i], argumentKeys[:]); err != nil {
			return fmt.Errorf("in the metadata's .args[%d], %w", i, err)
		}
	}
	return nil
}

var kindNames = [...]string{
	UintKind: "a number that is not negative or quoted", StringKind: "a string", ListKind: "a list", MapKind: "a mapping",
}

func checkKeys(entries *Value, known []metadataKey) error {
	for i := range entries.Items {
		entry := &entries.Items[i]
		at := slices.IndexFunc(known, func(key metadataKey) bool { return key.name == entry.Key })
		if at >= 0 {
			if err := known[at].check(entry); err != nil {
				return err
			}
			continue
		}
		for _, key := range known {
			if isSlip(entry.Key, key.name) && !entries.Has(key.name) {
				return fmt.Errorf("the key %q is unknown; did you mean %s?", entry.Key, key.name)
			}
		}
	}
	return nil
}

func (key *metadataKey) check(v *Value) error {
	switch {
	case v.Kind == NilKind, v.Kind == BoolKind && key.kind == UintKind:
	case v.Kind != key.kind:
		return fmt.Errorf("%s must be %s", key.name, kindNames[key.kind])
	case !slices.Contains(key.words, v.Text):
		if at := slices.IndexFunc(key.words, func(word string) bool { return isSlip(v.Text, word) }); at >= 0 {
			return fmt.Errorf("the %s %q is unknown; did you mean %s?", key.name, v.Text, key.words[at])
		}
	}
	return nil
}

func isSlip(typed, meant string) bool {
	const most = 2
	return max(len(typed)-len(meant), len(meant)-len(typed)) <= most && levenshtein.ComputeDistance(strings.ToLower(typed), meant) <= most
}
