package isel

import (
	"slices"

	"github.com/gpuobj/gpuobj/compile/amdgpu/internal/mir"
	"github.com/gpuobj/gpuobj/hsaco/isa"
)

// This file makes instructions from values, and copies each operand that its slot cannot take as it is.

// request is an instruction to make.
type request struct {
	name    string
	mods    []uint32
	sources []value // one for each slot that is only read; nil is "off"
	// initial is what the first result starts as, and into is where it goes if not to new registers.
	initial, into value
	dwords        int  // of the first result, if its slot does not say
	discard       bool // an atomic that gives nothing back
	volatile      bool
}

// emit makes an instruction and returns its results, end to end.
func (s *selector) emit(name string, sources ...value) value {
	return s.make(request{name: name, sources: sources})
}

// assign is emit with a given destination.
func (s *selector) assign(into value, name string, sources ...value) {
	s.make(request{name: name, sources: sources, into: into})
}

func (s *selector) append(in mir.Inst) { s.block.Insts = append(s.block.Insts, in) }

func (s *selector) last() *mir.Inst { return &s.block.Insts[len(s.block.Insts)-1] }

// bus tracks the scalar values that an instruction reads.
type bus struct {
	values  [3]mir.Operand
	count   int
	limit   int
	literal bool
}

// admit reports whether the instruction can read o too, and notes that it does.
func (b *bus) admit(o mir.Operand) bool {
	o.Flags = 0
	switch {
	case slices.Contains(b.values[:b.count], o):
	case b.count >= b.limit, o.Kind == mir.Const && b.literal:
		return false
	default:
		b.values[b.count], b.count, b.literal = o, b.count+1, b.literal || o.Kind == mir.Const
	}
	return true
}

func (s *selector) make(r request) (results value) {
	op := s.t.Op(r.name)
	if op == nil {
		return s.fail("%s has no instruction %s", s.t.Name, r.name)
	}
	form := op.Long
	if op.Is(mir.VALU) && s.t.Generation < isa.GFX10 {
		op, form = s.formForLiteral(op, &r)
	}
	in := mir.Inst{Op: op, Form: form, Mods: r.mods, Volatile: r.volatile, Args: s.Operands(len(form.Slots))}
	var sources [isa.MaxArgs]value
	next := 0
	for i := range form.Slots {
		if form.Slots[i].Access == isa.Read {
			if next++; next <= len(r.sources) {
				sources[i] = r.sources[next-1]
			}
		}
	}
	if next != len(r.sources) {
		return s.fail("%s takes %d operands, not %d", r.name, next, len(r.sources))
	}
	// The operands that can only be scalar claim the bus first.
	b := bus{limit: form.BusLimit()}
	if b.limit < 0 {
		b.limit = len(b.values)
	}
	for _, flexible := range [...]bool{false, true} {
		for i := range form.Slots {
			switch slot := &form.Slots[i]; {
			case len(sources[i]) == 0 || (slot.Class&isa.TakesVGPR != 0) != flexible:
			case slot.Role == "vaddr" && form.Has(isa.DMask):
				in.Args = s.imageAddress(in.Args, i, sources[i])
			default:
				in.Args[i] = s.fit(sources[i], slot, form, &b)
			}
		}
	}
	for i := range form.Slots {
		if slot := &form.Slots[i]; slot.Access != isa.Read {
			if in.Args[i] = s.destination(slot, op, &r); in.Args[i].Access&isa.Write != 0 {
				results = s.join(results, s.spread(in.Args[i]))
			}
			r.initial, r.into, r.dwords = nil, nil, 0
		}
	}
	s.append(in)
	return results
}

// formForLiteral picks the short form where that spares a literal its register: before
// gfx10 only that form has room for one, as its first source.
func (s *selector) formForLiteral(op *mir.Op, r *request) (*mir.Op, *isa.Opcode) {
	isLiteral := func(x value) bool {
		if len(x) != 1 || x[0].Kind != mir.Const || x[0].Flags != 0 {
			return false
		}
		_, inline := s.t.InlineCode(x[0].Value, op.Short.Slots[op.Short.Slot("src0")].Type)
		return !inline
	}
	isPlainVGPR := func(x value) bool { return len(x) == 1 && x[0].Kind == mir.VGPR && x[0].Flags == 0 }
	switch {
	case op.Short == nil || r.mods != nil || len(r.sources) != 2 || op.Short.Slot("vcc") >= 0:
	case isPlainVGPR(r.sources[1]) && isLiteral(r.sources[0]):
		return op, op.Short
	case isPlainVGPR(r.sources[0]) && isLiteral(r.sources[1]) && op.Swapped != "":
		if other := s.t.Op(op.Swapped); other != nil && other.Short != nil {
			r.sources[0], r.sources[1] = r.sources[1], r.sources[0]
			return other, other.Short
		}
	}
	return op, op.Long
}

func (s *selector) destination(slot *isa.Slot, op *mir.Op, r *request) mir.Operand {
	file, count := mir.SGPR, max(r.dwords, len(r.initial))
	if slot.Class&isa.TakesVGPR != 0 {
		file = mir.VGPR
	}
	if count == 0 {
		count = int(slot.Dwords)
	}
	switch {
	case r.discard && r.initial != nil:
		return s.gather(r.initial, file)
	case r.discard:
		return mir.Operand{}
	case r.into != nil:
		o, _ := s.contiguous(r.into)
		return o.Written()
	}
	o := s.NewTuple(file, count)
	for i := range count {
		reg := &s.Describe(o)[i]
		reg.Mask = file == mir.SGPR && op.Is(mir.VALU) && !op.Is(mir.Gathers)
		reg.Mutable = r.initial != nil
	}
	if o = o.Written(); r.initial != nil {
		s.copy(s.spread(o), r.initial)
		o.Access |= isa.Read
	}
	return o
}

// constant returns x as one constant, if it is one of at most 64 bits. Undefined dwords count as zero.
func constant(x value) (o mir.Operand, ok bool) {
	if len(x) > 2 || slices.ContainsFunc(x, func(o mir.Operand) bool { return o.Kind != mir.Const && o.Kind != mir.Undef }) {
		return o, false
	}
	if o = mir.Imm(x[0].Value); len(x) == 2 {
		o.Value = x[1].Value<<32 | int64(uint32(x[0].Value))
	}
	return o, true
}

// fit returns x in a form that a slot takes.
func (s *selector) fit(x value, slot *isa.Slot, form *isa.Opcode, b *bus) (o mir.Operand) {
	flags := x[0].Flags
	if flags != 0 {
		x = s.List(x...)
		x[0].Flags = 0
	}
	o = s.place(x, slot, form, b)
	o.Flags = flags
	return o
}

func (s *selector) place(x value, slot *isa.Slot, form *isa.Opcode, b *bus) mir.Operand {
	takes := func(class isa.Class) bool { return slot.Class&class != 0 }
	if x[0].Kind == mir.Symbol {
		return x[0]
	}
	if c, ok := constant(x); ok {
		_, inline := s.t.InlineCode(c.Value, slot.Type)
		switch isOffset := slot.Role == "soffset"; {
		case takes(isa.TakesImmediate) || isOffset && form.Encoding == isa.SMEM:
			return c
		case isOffset && c.Value == 0:
			return s.t.NoBufferOffset()
		case inline && takes(isa.TakesInline) && (slot.Type != isa.B16 || c.Value <= 64):
			return c
		case takes(isa.TakesLiteral) && (len(x) == 1 || slot.Type == isa.F64 && uint32(c.Value) == 0) && b.admit(c):
			return c
		}
	}
	switch {
	case takes(isa.TakesImmediate):
		s.fail("operand %s of %s must be a constant", slot.Role, form.Name)
	case !takes(isa.TakesVGPR):
		o := s.gather(x, mir.SGPR)
		b.admit(o)
		return o
	case takes(isa.TakesSGPR) && x.isScalar():
		if o := s.gather(x, mir.SGPR); b.admit(o) {
			return o
		}
	}
	return s.gather(x, mir.VGPR)
}

// contiguous returns x as one range, if it is an aligned part of one tuple.
func (s *selector) contiguous(x value) (mir.Operand, bool) {
	o := mir.Regs(x[0].Kind, int(x[0].Reg), len(x))
	for i, part := range x {
		if part.Kind != o.Kind || part.Reg != o.Reg+int32(i) {
			return o, false
		}
	}
	if !o.Kind.IsAllocated() {
		return o, o.Kind == mir.Fixed
	}
	first := s.Regs[o.Reg]
	return o, int(first.Index)+len(x) <= int(first.Count) && int(first.Index)%s.t.Alignment(o.Kind, len(x)) == 0
}

// copyKey is a scalar value of one or two dwords, and the file that it was copied to.
type copyKey struct {
	dwords [2]mir.Operand
	file   mir.Kind
}

// copyReach is how many virtual registers later a copy is still reused. Holding every one
// to the end of a long block would take more registers than it saves instructions.
const copyReach = 256

// gather returns x as one range of a file's registers.
func (s *selector) gather(x value, file mir.Kind) mir.Operand {
	if o, ok := s.contiguous(x); ok && (o.Kind == file || o.Kind == mir.Fixed && file == mir.SGPR) {
		return o
	}
	key, reusable := copyKey{file: file}, len(x) <= 2 && x.isScalar() && !x.has(mir.Fixed)
	copy(key.dwords[:], x)
	if reusable {
		if o, ok := s.copies[key]; ok && len(s.Regs)-int(o.Reg) < copyReach {
			return o
		}
	}
	o := s.NewTuple(file, len(x))
	if s.copy(s.spread(o), x); reusable {
		s.copies[key] = o
	}
	return o
}

// inVGPRs moves the dwords of x that are in SGPRs.
func (s *selector) inVGPRs(x value) value {
	if !x.has(mir.SGPR) {
		return x
	}
	return s.spread(s.gather(x, mir.VGPR))
}

// inSGPRs moves the dwords of a uniform x that are in VGPRs.
func (s *selector) inSGPRs(x value) value {
	if x.isScalar() {
		return x
	}
	moved := value(s.List(x...))
	for i, o := range x {
		if o.Kind == mir.VGPR {
			moved[i] = s.emit("v_readfirstlane_b32", x[i:i+1])[0]
		}
	}
	return moved
}

// copy moves values in parallel.
func (s *selector) copy(to, from value) {
	pairs := s.Operands(2 * len(to))
	for i := range to {
		source := from[i : i+1]
		if to[i].Kind != mir.VGPR {
			source = s.inSGPRs(source)
		}
		pairs[2*i], pairs[2*i+1] = to[i].Written(), source[0]
	}
	if len(to) > 0 {
		s.append(mir.Inst{Op: mir.Copy, Args: pairs})
	}
}

// imageAddress sets an image instruction's address, as a list where that spares copies.
// Members after the first go at the end of args.
func (s *selector) imageAddress(args []mir.Operand, slot int, x value) []mir.Operand {
	members := 1
	whole, isRange := s.contiguous(x)
	switch gen := s.t.Generation; {
	case gen >= isa.GFX12 && len(args) > 3 && args[len(args)-1].Kind != mir.None: // a sampler takes a member's place
		members = min(len(x), 4)
	case gen >= isa.GFX12:
		members = min(len(x), 5)
	case gen < isa.GFX10, isRange && whole.Kind == mir.VGPR, len(x) < 3:
	case gen == isa.GFX11:
		members = min(len(x), 5)
	case !s.t.IsRDNA1() || len(x) <= 5:
		members = len(x)
	}
	for i := range members {
		part := x[i : i+1]
		if i == members-1 {
			part = x[i:]
		}
		if o := s.gather(part, mir.VGPR); i == 0 {
			args[slot] = o
		} else {
			args = append(args, o)
		}
	}
	return args
}
