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
		p.place(&function.Block, &f.Symbol, elf.SHF_EXECINSTR)
		if align := uint64(f.Align()); align > usualAlign(f) {
			function.Align = align
		}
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
			k.InputSGPRs, k.InputVGPRs = uint64(f.start.SGPRs), uint64(f.start.VGPRs)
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

func usualAlign(f *function) uint64 {
	if f.Interface.Kind == abi.Callable {
		return 4
	}
	return 256
}

// place puts a block in the section that its symbol names, if any, and gives that section the access that the block needs.
func (p *Program) place(b *hsaco.Block, s *ir.Symbol, access elf.SectionFlag) {
	o, name := p.Object, s.Placement().Section
	if name == "" {
		return
	}
	if b.Section = name; p.section(name) == nil {
		o.Sections = append(o.Sections, hsaco.Section{Name: name, Flags: new(elf.SHF_ALLOC)})
	}
	*p.section(name).Flags |= access
}

// section returns the section of a name that a symbol has asked for, or nil.
func (p *Program) section(name string) *hsaco.Section {
	if i := slices.IndexFunc(p.Object.Sections, func(s hsaco.Section) bool { return s.Name == name && s.Flags != nil }); i >= 0 {
		return &p.Object.Sections[i]
	}
	return nil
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
