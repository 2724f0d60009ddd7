package hsaco

// This file completes a kernel's entry in the metadata.

import (
	"math/bits"
	"slices"

	"github.com/gpuobj/gpuobj/container"
	"github.com/gpuobj/gpuobj/hsaco/isa"
)

// filledKeys lists the keys that the metadata gets unless it states them, apart from the arguments' .offset.
func filledKeys(p *isa.Processor) []string {
	if p.Has(isa.AGPRs) {
		return allFilledKeys[:]
	}
	return allFilledKeys[:len(allFilledKeys)-1]
}

var allFilledKeys = [...]string{
	".name", ".symbol", ".sgpr_count", ".vgpr_count", ".wavefront_size", ".max_flat_workgroup_size",
	".group_segment_fixed_size", ".private_segment_fixed_size", ".kernarg_segment_size", ".kernarg_segment_align",
	".agpr_count",
}

// entry returns the value that the metadata gets for one of filledKeys.
func (k *kernel) entry(key string) Value {
	const maxWorkgroup = 1024
	if i := k.Metadata.index(key); i >= 0 {
		return k.Metadata.Items[i]
	}
	var n uint64
	switch key {
	case ".name":
		return String(k.symbolName()).As(key)
	case ".symbol":
		return String(k.symbolName() + descriptorSuffix).As(key)
	case ".sgpr_count":
		n = k.sgprs
	case ".vgpr_count":
		n = k.vgprs
	case ".agpr_count":
		n = k.agprs
	case ".wavefront_size":
		n = uint64(k.lanes)
	case ".max_flat_workgroup_size":
		n = maxWorkgroup
	case ".group_segment_fixed_size", ".private_segment_fixed_size":
		n = k.Descriptor[key[1:]]
	case ".kernarg_segment_size":
		n = k.Descriptor.or("kernarg_size", container.AlignUp(k.argsEnd, 4))
	case ".kernarg_segment_align":
		n = k.argsAlign
	}
	return Uint(n).As(key)
}

// metadata returns the kernel's whole entry in amdhsa.kernels. It may use room for its items.
func (k *kernel) metadata(room []Value) Value {
	full := Map(append(room[:0], k.Metadata.Items...)...)
	for _, key := range filledKeys(k.processor) {
		full.supply(k.entry(key))
	}
	if args, _, _ := k.placeArguments(); args.Kind == ListKind {
		full.Set(".args", args)
	}
	return full
}

// placeArguments returns the list of arguments with every offset, where they end, and their alignment.
func (k *kernel) placeArguments() (args Value, end, align uint64) {
	args, align = k.Metadata.Get(".args"), 4
	shared := true // with the Object, which must not change
	for i, arg := range args.Items {
		if arg.Kind != MapKind {
			continue
		}
		// The metadata has no alignment, so an argument is taken to be a scalar or a vector.
		size := arg.Get(".size").Uint()
		natural := uint64(1) << bits.TrailingZeros64(size|16)
		if arg.Get(".offset").Kind == NilKind {
			if shared {
				args.Items, shared = slices.Clone(args.Items), false
			}
			args.Items[i] = arg.withDefaults(Uint(container.AlignUp(end, natural)).As(".offset"))
		}
		end, align = max(end, args.Items[i].Get(".offset").Uint()+size), max(align, natural)
	}
	return args, end, align
}
