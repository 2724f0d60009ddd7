package amdgpu

import (
	"cmp"
	"debug/elf"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/gpuobj/gpuobj/compile/amdgpu/internal/abi"
	"github.com/gpuobj/gpuobj/compile/amdgpu/internal/mir"
	"github.com/gpuobj/gpuobj/compile/ir"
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
		k := hsaco.Kernel{Function: function, Metadata: f.metadata(), Descriptor: f.start.Descriptor}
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
		if g.Exported() && g.Init != nil && abi.Bits(g.Type) == 64 && m.Shader == nil && !strings.HasPrefix(g.Name, "llvm.") {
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
	if s.Visibility == "hidden" {
		b.Visibility = hsaco.Hidden
	}
	return b
}

func (f *function) metadata() hsaco.Value {
	in := &f.Interface
	number := func(key string, n int) hsaco.Value { return hsaco.Uint(uint64(n)).As(key) }
	md := hsaco.Map(
		number(".group_segment_fixed_size", in.SharedSize), number(".private_segment_fixed_size", f.machine.ScratchSize),
		number(".sgpr_spill_count", f.machine.Spills[mir.Lane]), number(".vgpr_spill_count", f.machine.Spills[mir.Scratch]),
	)
	if vgprs := f.code.VGPRs(); vgprs > f.start.VGPRs {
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
	md.Items = append(md.Items, args.As(".args"), number(".max_flat_workgroup_size", in.MaxGroupSize),
		number(".kernarg_segment_size", abi.AlignUp(in.KernargSize, 4)), number(".kernarg_segment_align", in.KernargAlign))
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
	return append(list, hsaco.Register{Address: address, Value: uint32(abi.AlignUp(f.machine.ScratchSize*t.WaveSize, unit) / unit << 12)})
}

// addVariables adds some variables, and those that their contents point to.
func (p *Program) addVariables(work []*ir.Global) error {
	added := map[*ir.Global]bool{}
	for ; len(work) > 0; work = work[1:] {
		g := work[0]
		if added[g] {
			continue
		}
		added[g] = true
		size, align := abi.SizeOf(g.Content)
		v := hsaco.Variable{Block: blockOf(&g.Symbol), Size: uint64(size)}
		v.Align = uint64(cmp.Or(int(g.Align), align))
		d := data{Variable: &v}
		switch {
		case g.Init == nil:
			return fmt.Errorf("the variable %q is not defined in this module", g.Name)
		case !g.Constant && (g.Init.IsZero() || g.Init.IsUndefined()):
			v.Section = ".bss"
		case size > maxVariable:
			return fmt.Errorf("the variable %q is larger than %d bytes", g.Name, maxVariable)
		default:
			v.Content = make([]byte, size)
			if !d.write(0, g.Init) {
				return fmt.Errorf("the initial value of %q is of a kind that is not supported", g.Name)
			}
			if !g.Constant || v.Refs != nil {
				v.Section = ".data"
			}
		}
		p.Object.Variables, work = append(p.Object.Variables, v), append(work, d.pointees...)
	}
	return nil
}

// maxVariable is as far as code can reach.
const maxVariable = 1<<31 - 1

// data is a variable being filled in.
type data struct {
	*hsaco.Variable
	pointees []*ir.Global
}

// write puts a constant at an offset, and reports whether it could.
func (d *data) write(at int, c *ir.Value) bool {
	switch {
	case c.IsUndefined() || c.Op == ir.OpZero:
	case c.Op == ir.OpConst:
		for i := range (c.Type.Bits + 7) / 8 {
			d.Content[at+i] = byte(int64(c.Imm) >> min(8*i, 63))
		}
	case c.Op == ir.OpAggregate && (c.Type.Kind != ir.Vector || abi.Bits(c.Type.Elem)%8 == 0):
		for i, part := range c.Args {
			if !d.write(at+abi.OffsetOf(c.Type, i), part) {
				return false
			}
		}
	default:
		g, offset := constantAddress(c)
		if g == nil || abi.Bits(c.Type) != 64 || abi.Bits(g.Type) != 64 {
			return false
		}
		d.Refs = append(d.Refs, hsaco.Ref{Offset: uint32(at), Type: hsaco.Abs64, Symbol: abi.SymbolName(&g.Symbol), Addend: offset})
		d.pointees = append(d.pointees, g)
	}
	return true
}

// constantAddress returns a constant as a variable plus an offset, or nil.
func constantAddress(c *ir.Value) (g *ir.Global, offset int64) {
	switch c.Op {
	case ir.OpAddrSpaceCast, ir.OpBitcast, ir.OpPtrToInt:
		return constantAddress(c.Args[0])
	case ir.OpGEP:
		g, offset = constantAddress(c.Args[0])
		t := &ir.Type{Kind: ir.Array, Elem: c.Elem}
		for _, index := range c.Args[1:] {
			if index.Op != ir.OpConst {
				return nil, 0
			}
			offset, t = offset+int64(abi.OffsetOf(t, int(index.Int64()))), t.Part(int(index.Int64()))
		}
		return g, offset
	}
	return c.Global(), 0
}
