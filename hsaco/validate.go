package hsaco

// This file has the faults for which the linker refuses an Object, unless it sets AllowInvalid.

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/gpuobj/gpuobj/container"
	"github.com/gpuobj/gpuobj/hsaco/isa"
)

// check finds what would make a loader or the hardware fail.
func (l *linker) check() error {
	for _, k := range l.kernels {
		if err := cmp.Or(k.checkMetadataKeys(), l.checkKernel(k)); err != nil {
			return &BlockError{&k.Block, err}
		}
	}
	return cmp.Or(l.checkPALEntries(), l.checkNotes())
}

func (l *linker) checkKernel(k *kernel) error {
	if l.ABI != HSA && !l.inline(k.Kernel) && k.Stage == NoStage {
		return l.checkShader(k)
	}
	if symbol := k.entry(".symbol"); symbol.Kind == StringKind && symbol.Text != k.symbolName()+descriptorSuffix {
		return fmt.Errorf("the metadata's .symbol is %q, not this kernel's descriptor; leave it out", symbol.Text)
	}
	return cmp.Or(k.checkRegisters(), k.checkPreload())
}

// shortfall is code that needs more registers than a field grants.
type shortfall struct {
	needed, granted uint64
	what, by        string
}

func (s *shortfall) Error() string {
	return fmt.Sprintf("the code needs %d %s, but %s grants %d; raise it, leave it out to have it computed, or set AllowInvalid",
		s.needed, s.what, s.by, s.granted)
}

func tooFew(needed uint64, what string, granted uint64, by string) error {
	if needed <= granted {
		return nil
	}
	return &shortfall{needed, granted, what, by}
}

// checkVGPRCount compares the code with the count in the metadata.
func (k *kernel) checkVGPRCount() error {
	by := ".vgpr_count"
	if _, stated := k.Descriptor[inlineVGPRs]; stated {
		by = inlineVGPRs
	}
	return cmp.Or(
		tooFew(k.totalVGPRs(k.usage.VGPRs, k.usage.AGPRs), "VGPRs", k.vgprs, by),
		tooFew(k.usage.AGPRs, "AGPRs", k.agprs, ".agpr_count"),
	)
}

func (k *kernel) neededSGPRs() uint64 {
	if k.processor.Generation >= isa.GFX10 {
		return k.usage.SGPRs
	}
	return k.usage.SGPRs + 2*bit(k.usage.VCC)
}

// grantedSGPRs returns the size of a wave's allocation before gfx10. From gfx8 on it grows by two granules at a time.
func (k *kernel) grantedSGPRs() uint64 {
	granted := (k.field(sgprBlocks) + 1) * sgprGranule
	if k.processor.Generation >= isa.GFX8 {
		return container.AlignUp(granted, 2*sgprGranule)
	}
	return granted
}

func (k *kernel) checkSGPRCount() error {
	by := ".sgpr_count"
	if _, stated := k.Descriptor[inlineSGPRs]; stated {
		by = inlineSGPRs
	}
	return tooFew(k.neededSGPRs(), "SGPRs", k.sgprs, by)
}

// checkRegisters makes sure that the code stays inside what the hardware will allocate.
// A descriptor field that is stated takes the place of the metadata's count.
func (k *kernel) checkRegisters() error {
	p, u := k.processor, k.usage
	_, vgprsStated := k.Descriptor[vgprBlocks]
	_, sgprsStated := k.Descriptor[sgprBlocks]
	if _, inline := k.Descriptor[inlineVGPRs]; u.Indexed != "" && !vgprsStated && !inline && !k.Metadata.Has(".vgpr_count") {
		return fmt.Errorf("the register counts cannot be computed from code that uses %s; state .vgpr_count", u.Indexed)
	}
	var errs []error
	if !vgprsStated {
		errs = append(errs, k.checkVGPRCount())
	}
	if !sgprsStated || p.Generation >= isa.GFX10 {
		errs = append(errs, k.checkSGPRCount())
	}
	vgprs := max(u.VGPRs, u.AGPRs)
	if p.Has(isa.UnifiedVGPRs) && u.AGPRs > 0 {
		offset := (k.field("accum_offset") + 1) * accumGranule
		errs, vgprs = append(errs, tooFew(u.VGPRs, "VGPRs below its AGPRs", offset, "accum_offset")), offset+u.AGPRs
	}
	if k.field("enable_dynamic_vgpr") == 0 {
		errs = append(errs, tooFew(vgprs, "VGPRs", (k.field(vgprBlocks)+1)*k.vgprGranule(), vgprBlocks))
	}
	if p.Generation < isa.GFX10 {
		errs = append(errs, tooFew(k.neededSGPRs(), "SGPRs", k.grantedSGPRs(), sgprBlocks))
	}
	return cmp.Or(errs...)
}

// checkPreload looks at the prologue that loads a kernel's arguments where the firmware does
// not. Firmware that does starts 256 bytes in, so only padding may lie between there and the body.
func (k *kernel) checkPreload() error {
	const preloadedEntry = 256
	code := &k.Code
	if k.field("user_sgpr_kernarg_preload_length") == 0 || k.processor.Has(isa.ExtendedVGPRs) || len(code.Refs) == 0 {
		return nil
	}
	branch, jump := code.Refs[0], slices.Index(k.code.survey.words, jumpStart)
	label := slices.IndexFunc(code.Labels, func(l Label) bool { return l.Name == branch.Symbol })
	if label < 0 || int(branch.Offset) != 4*jump || binary.LittleEndian.Uint16(code.Bytes[branch.Offset+2:]) != wordBranch>>16 {
		return nil
	}
	end, body := branch.Offset+4, code.Labels[label].Offset
	if body <= end || !onlyPadding(code.Bytes[end:body]) || end <= preloadedEntry && body >= preloadedEntry {
		return nil
	}
	return code.errorAt(branch.Offset, branch.pos, "with preloaded arguments the kernel starts at byte %d, but its "+
		"prologue ends at %d and its body starts at %d; put .p2align 8 between them", preloadedEntry, end, body)
}
