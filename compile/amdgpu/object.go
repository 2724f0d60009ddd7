package amdgpu

import (
	"debug/elf"
	"math"
	"slices"
	"strings"

	"github.com/gpuobj/gpuobj/compile/amdgpu/internal/abi"
	"github.com/gpuobj/gpuobj/compile/amdgpu/internal/mir"
	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/container"
	"github.com/gpuobj/gpuobj/hsaco"
	"github.com/gpuobj/gpuobj/hsaco/isa"
)

// makeObject describes the compiled functions to package hsaco, which counts their registers and links them.
func (p *Program) makeObject(m *ir.Module) error {
	o := p.Object
	var variables []*ir.Global
	for _, f := range p.functions {
		variables = append(variables, f.Variables...)
		function := hsaco.Function{Block: blockOf(&f.Symbol), Code: f.bytes}
		if f.Interface.Kind == abi.Callable {
			o.Functions = append(o.Functions, function)
			continue
		}
		k := hsaco.Kernel{Function: function, Metadata: f.metadata(o.ABI == hsaco.HSA), Descriptor: f.start.Descriptor}
		if k.Binding != hsaco.Local && o.ABI == hsaco.HSA {
			k.Visibility = hsaco.Protected
		}
		if o.ABI != hsaco.HSA {
			k.Stage, k.Registers = f.Interface.Stage, f.registers(p.target)
			if k.InlineDescriptor = o.ABI == hsaco.Mesa && f.Interface.Kind == abi.Kernel; k.InlineDescriptor {
				k.Descriptor["call_convention"] = math.MaxUint32 // none
			}
		}
		o.Kernels = append(o.Kernels, k)
		for _, name := range mir.ScratchSymbols {
			if slices.ContainsFunc(f.bytes.Refs, func(r hsaco.Ref) bool { return r.Symbol == name }) {
				p.declare(name)
			}
		}
	}
	for _, g := range m.Globals {
		if g.Exported() && g.Init != nil && abi.Bits(g.Type) == 64 && m.Shader == nil && !strings.HasPrefix(g.Name(), "llvm.") {
			variables = append(variables, g)
		}
	}
	err := p.addVariables(variables)
	p.addSections()
	return err
}

// addSections asks for what LLVM writes outside HSA, since the drivers read nothing else:
// relocations whose addend is in place, and without an ABI, Mesa's list of registers.
func (p *Program) addSections() {
	o := p.Object
	if o.ABI == hsaco.NoABI && len(o.Kernels) > 0 {
		o.Sections = append(o.Sections, hsaco.Section{Name: ".AMDGPU.config"})
	}
	if o.ABI == hsaco.HSA || !o.Relocatable {
		return
	}
	isRelocation := func(r hsaco.Ref) bool { return r.Type != hsaco.Branch }
	if slices.ContainsFunc(p.functions, func(f *function) bool { return slices.ContainsFunc(f.bytes.Refs, isRelocation) }) {
		o.Sections = append(o.Sections, hsaco.Section{Name: ".rel.text"})
	}
	if slices.ContainsFunc(o.Variables, func(v hsaco.Variable) bool { return v.Refs != nil }) {
		o.Sections = append(o.Sections, hsaco.Section{Name: ".rel.data"})
	}
}

// declare adds an undefined symbol.
func (p *Program) declare(name string) {
	if o := p.Object; !slices.ContainsFunc(o.Symbols, func(s hsaco.Symbol) bool { return s.Name == name }) {
		o.Symbols = append(o.Symbols, hsaco.Symbol{Name: name, Binding: elf.STB_GLOBAL})
	}
}

func blockOf(s *ir.Symbol) hsaco.Block {
	b := hsaco.Block{Name: abi.SymbolName(s)}
	switch {
	case !s.Exported():
		b.Binding = hsaco.Local
	case s.Linkage != ir.External:
		b.Binding = hsaco.Weak
	}
	if s.Visibility == ir.Hidden {
		b.Visibility = hsaco.Hidden
	}
	return b
}

// metadata returns the sizes that the descriptor follows and, if a note will list the kernel, all else about it.
func (f *function) metadata(listed bool) hsaco.Value {
	in := &f.Interface
	number := func(key string, n int) hsaco.Value { return hsaco.Uint(uint64(n)).As(key) }
	md := hsaco.Map(number(".group_segment_fixed_size", in.SharedSize), number(".private_segment_fixed_size", f.scratchSize))
	if vgprs := f.code.VGPRs(in.SpareVGPRs); vgprs > f.start.VGPRs {
		md.Items = append(md.Items, number(".vgpr_count", vgprs))
	}
	if in.Kind != abi.Kernel {
		return md
	}
	args := hsaco.List()
	for _, arg := range in.Arguments {
		entry := hsaco.Map(number(".offset", arg.Offset), number(".size", arg.Size), hsaco.String(arg.Kind).As(".value_kind"))
		if arg.Name != "" {
			entry.Set(".name", hsaco.String(arg.Name))
		}
		if arg.Space != "" {
			entry.Set(".address_space", hsaco.String(arg.Space))
		}
		if arg.PointeeAlign != 0 {
			entry.Set(".pointee_align", hsaco.Uint(uint64(arg.PointeeAlign)))
		}
		args.Items = append(args.Items, entry)
	}
	md.Items = append(md.Items, args.As(".args"), number(".kernarg_segment_size", container.AlignUp(in.KernargSize, 4)))
	if !listed {
		return md
	}
	md.Items = append(md.Items,
		number(".max_flat_workgroup_size", in.MaxGroupSize), number(".kernarg_segment_align", in.KernargAlign),
		number(".sgpr_spill_count", f.spills[mir.Lane]), number(".vgpr_spill_count", f.spills[mir.Scratch]))
	if size := in.GroupSize; size[0] != 0 {
		md.Set(".reqd_workgroup_size", hsaco.List(number("", size[0]), number("", size[1]), number("", size[2])))
	}
	return md
}

// registers returns what a PAL or Mesa driver must set besides the stage's program registers.
func (f *function) registers(t *mir.Target) (list []hsaco.Register) {
	const (
		computeScratchSize, graphicsScratchSize = 0xb860, 0x286e8
		pixelInputEnable, pixelInputAddress     = 0x286cc, 0x286d0
	)
	if in := &f.Interface; in.Stage == hsaco.PS {
		list = append(list, hsaco.Register{Address: pixelInputEnable, Value: in.PixelEnabled},
			hsaco.Register{Address: pixelInputAddress, Value: in.PixelPlaced})
	}
	if t.ABI == hsaco.PAL { // its metadata has the size
		return list
	}
	address, unit := uint32(graphicsScratchSize), 1024
	if f.Interface.Stage == hsaco.CS {
		address = computeScratchSize
	}
	if t.Generation >= isa.GFX11 {
		unit = 256
	}
	return append(list, hsaco.Register{Address: address,
		Value: uint32(container.AlignUp(f.scratchSize*t.WaveSize, unit) / unit << 12)})
}
