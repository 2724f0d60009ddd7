package amdgpu

import (
	"cmp"
	"debug/elf"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gpuobj/gpuobj/compile/amdgpu/internal/abi"
	"github.com/gpuobj/gpuobj/container"
	"github.com/gpuobj/gpuobj/hsaco"
	"github.com/gpuobj/gpuobj/hsaco/isa"
)

// Assembly returns the program as text, from which llvm-mc makes a like object.
func (p *Program) Assembly() ([]byte, error) {
	o := p.Object
	facts, err := o.Facts()
	if err != nil {
		return nil, err
	}
	w := listing{Program: p}
	if o.ABI == hsaco.HSA {
		w.line(".amdgcn_target \"amdgcn-amd-amdhsa--%v\"", o.Target)
		w.line(".amdhsa_code_object_version %d", o.Version)
	}
	kernels, callables := facts, o.Functions
	for _, f := range p.functions {
		if f.Interface.Kind == abi.Callable {
			w.function(f, &callables[0].Block, nil)
			callables = callables[1:]
		} else {
			w.function(f, &kernels[0].Kernel.Block, &kernels[0])
			kernels = kernels[1:]
		}
	}
	w.endOfCode()
	for i := range o.Variables {
		w.variable(&o.Variables[i])
	}
	err = w.metadata(facts)
	return w.text, err
}

type listing struct {
	*Program
	text []byte
}

func (w *listing) line(format string, args ...any) {
	w.text = append(fmt.Appendf(append(w.text, '\t'), format, args...), '\n')
}

func symbol(name string) string {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_.$0123456789"
	if strings.Trim(name, plain) == "" && (name[0] < '0' || name[0] > '9') {
		return name
	}
	return strconv.Quote(name)
}

// enter switches to a section.
func (w *listing) enter(name string) {
	s := w.section(name)
	switch {
	case s == nil && name == ".text":
		w.line(".text")
	case s == nil:
		w.line(".section %s", name)
	default:
		flags := "a"
		if *s.Flags&elf.SHF_WRITE != 0 {
			flags += "w"
		}
		if *s.Flags&elf.SHF_EXECINSTR != 0 {
			flags += "x"
		}
		w.line(".section %s,%q", symbol(name), flags)
	}
}

// define starts a symbol, and returns its spelling.
func (w *listing) define(b *hsaco.Block, kind string, align uint64) string {
	name := symbol(b.Name)
	if b.Binding == hsaco.Weak {
		w.line(".weak %s", name)
	} else if b.Binding != hsaco.Local {
		w.line(".globl %s", name)
	}
	if b.Visibility == hsaco.Hidden {
		w.line(".hidden %s", name)
	} else if b.Binding != hsaco.Local {
		w.line(".protected %s", name)
	}
	w.line(".balign %d", align)
	w.line(".type %s,@%s", name, kind)
	return name
}

func (w *listing) function(f *function, b *hsaco.Block, k *hsaco.KernelFacts) {
	w.enter(cmp.Or(b.Section, ".text"))
	name, inline := w.define(b, "function", cmp.Or(b.Align, usualAlign(f))), k != nil && k.Kernel.InlineDescriptor
	if inline {
		w.line(".amdgpu_hsa_kernel %s", name)
	}
	if w.text = append(append(w.text, name...), ":\n"...); inline {
		w.bytes(k.EncodedDescriptor) // llvm-mc's .amd_kernel_code_t sets stray bits in RSRC2
	}
	w.text = f.code.AppendText(w.text)
	if w.line(".size %s, .-%[1]s", name); k != nil && w.Object.ABI == hsaco.HSA {
		w.descriptor(name, k, f.start.SGPRs)
	}
}

// endOfCode pads the code, so that the hardware prefetches nothing beyond it.
func (w *listing) endOfCode() {
	t, filler, words := w.target, uint32(0xbf9f0000), 96 // s_code_end
	if t.Has(isa.UnifiedVGPRs) {
		filler, words = 0xbf800000, 256 // s_nop
	}
	if (t.Generation >= isa.GFX10 || t.Has(isa.UnifiedVGPRs)) && t.ABI <= hsaco.PAL {
		w.line(".text")
		w.line(".p2alignl 7, %#x", filler)
		w.line(".fill %d, 4, %#x", words, filler)
	}
}

func (w *listing) descriptor(name string, k *hsaco.KernelFacts, filledSGPRs int) {
	t := w.target
	field := func(name string, n uint64) { w.line("\t.amdhsa_%s %d", name, n) }
	flag := func(name string, on bool) {
		if field(name, 0); on {
			w.text[len(w.text)-2] = '1'
		}
	}
	w.line(".section .rodata,\"a\",@progbits")
	w.line(".balign 64")
	w.line(".amdhsa_kernel %s", name)
	names := append([]string{"group_segment_fixed_size", "private_segment_fixed_size", "kernarg_size"},
		k.Kernel.Descriptor.Names()...)
	if t.Generation >= isa.GFX10 {
		names = append(names, "wavefront_size32")
	}
	for _, name := range names {
		if name == "enable_private_segment" && !t.Has(isa.ArchitectedFlatScratch) {
			field("system_sgpr_private_segment_wavefront_offset", k.Descriptor[name])
		} else {
			field(name, k.Descriptor[name])
		}
	}
	vgprs := k.Metadata.Get(".vgpr_count").Uint()
	field("next_free_vgpr", vgprs)
	field("next_free_sgpr", max(k.Usage.SGPRs, uint64(filledSGPRs)))
	if t.Has(isa.UnifiedVGPRs) {
		field("accum_offset", container.AlignUp(vgprs, 4))
	}
	flag("reserve_vcc", k.Usage.VCC)
	if t.Generation >= isa.GFX7 && !t.Has(isa.ArchitectedFlatScratch) {
		flag("reserve_flat_scratch", k.Usage.FlatScratch)
	}
	w.line(".end_amdhsa_kernel")
}

func (w *listing) bytes(data []byte) {
	for row := range slices.Chunk(data, 16) {
		w.text = append(w.text, "\t.byte "...)
		for _, b := range row {
			w.text = append(strconv.AppendUint(w.text, uint64(b), 10), ',')
		}
		w.text[len(w.text)-1] = '\n'
	}
}

func (w *listing) variable(v *hsaco.Variable) {
	w.enter(cmp.Or(v.Section, ".rodata"))
	name := w.define(&v.Block, "object", v.Align)
	w.text = append(append(w.text, name...), ":\n"...)
	at := 0
	for _, ref := range v.Refs {
		w.bytes(v.Content[at:ref.Offset])
		w.line(".quad %s%+d", symbol(ref.Symbol), ref.Addend)
		at = int(ref.Offset) + 8
	}
	if w.bytes(v.Content[at:]); v.Content == nil {
		w.line(".zero %d", v.Size)
	}
	w.line(".size %s, %d", name, v.Size)
}

// metadata writes what the object's note or config section holds.
func (w *listing) metadata(facts []hsaco.KernelFacts) error {
	if len(facts) == 0 {
		return nil
	}
	switch o := w.Object; o.ABI {
	case hsaco.HSA:
		kernels := hsaco.List()
		for _, k := range facts {
			kernels.Items = append(kernels.Items, k.Metadata)
		}
		w.document("amdgpu_metadata", hsaco.Map(append(slices.Clip(o.Metadata.Items), kernels.As("amdhsa.kernels"),
			hsaco.String("amdgcn-amd-amdhsa--"+o.Target.String()).As("amdhsa.target"),
			hsaco.List(hsaco.Uint(1), hsaco.Uint(2)).As("amdhsa.version"))...))
	case hsaco.PAL:
		data, err := o.MarshalBinary()
		if err == nil {
			o, err = hsaco.Parse(data)
		}
		if err != nil {
			return err
		}
		w.document("amdgpu_pal_metadata", o.Metadata)
	default:
		w.line(".section .AMDGPU.config,\"\",@progbits")
		for _, k := range facts {
			for _, r := range k.Registers {
				w.line(".long %#x, %#x", r.Address, r.Value)
			}
		}
	}
	return nil
}

// document writes metadata as YAML in flow style, which needs no rules for quoting but JSON's.
func (w *listing) document(directive string, v hsaco.Value) {
	w.line(".%s", directive)
	w.text = append(appendValue(append(w.text, "---\n"...), v, 0), "\n...\n"...)
	w.line(".end_%s", directive)
}

func appendValue(text []byte, v hsaco.Value, depth int) []byte {
	switch v.Kind {
	case hsaco.StringKind:
		quoted, _ := json.Marshal(v.Text) // any string can be marshalled
		return append(append(text, "!str "...), quoted...)
	case hsaco.BoolKind:
		return strconv.AppendBool(text, v.Bits != 0)
	case hsaco.ListKind, hsaco.MapKind:
	default:
		return strconv.AppendUint(text, v.Bits, 10)
	}
	const lastBroken = 3 // the depth of a kernel's arguments
	brackets := "[]"
	if v.Kind == hsaco.MapKind {
		brackets = "{}"
	}
	text = append(text, brackets[0])
	for i, item := range v.Items {
		if i > 0 {
			text = append(text, ',')
		}
		if text = append(text, ' '); depth <= lastBroken && (v.Kind == hsaco.MapKind || item.Kind == hsaco.MapKind) {
			text = append(append(text[:len(text)-1], '\n'), strings.Repeat("  ", depth+1)...)
		}
		if v.Kind == hsaco.MapKind {
			text = append(append(text, item.Key...), ": "...)
		}
		text = appendValue(text, item, depth+1)
	}
	return append(text, ' ', brackets[1])
}
