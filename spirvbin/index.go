package spirvbin

// This file finds what a module says of its ids ahead of its functions.

// noMember is the member of a target that is a whole id.
const noMember = ^uint32(0)

// target is an id, or a member of a struct.
type target struct{ id, member uint32 }

func whole(id uint32) target { return target{id, noMember} }

// index holds a module's declarations. Whatever a damaged module lacks reads as zero.
type index struct {
	declarations []Instruction // all that precede the first function
	definitions  idTable[int32]
	names        map[target][]uint32
	decorations  map[target][][]uint32 // each is the decoration and its operands
}

// word returns an operand's word, or zero.
func (in Instruction) word(i int) uint32 {
	if i < len(in.Operands) {
		return in.Operands[i]
	}
	return 0
}

// from returns the operands from the ith word on.
func (in Instruction) from(i int) []uint32 { return in.Operands[min(i, len(in.Operands)):] }

func indexModule(m *Module) *index {
	x := &index{declarations: m.Instructions, names: map[target][]uint32{}, decorations: map[target][][]uint32{}}
	const most = 32 // for one target, so that groups cannot multiply them
	decorate := func(t target, decorations ...[]uint32) {
		known := x.decorations[t]
		x.decorations[t] = append(known, decorations[:min(len(decorations), most-len(known))]...)
	}
	for i, in := range m.Instructions {
		switch in.Op {
		case OpFunction:
			x.declarations = m.Instructions[:i]
			return x
		case OpName:
			x.names[whole(in.word(0))] = in.from(1)
		case OpMemberName:
			x.names[target{in.word(0), in.word(1)}] = in.from(2)
		case OpDecorate, OpDecorateString:
			decorate(whole(in.word(0)), in.from(1))
		case OpMemberDecorate, OpMemberDecorateString:
			decorate(target{in.word(0), in.word(1)}, in.from(2))
		case OpGroupDecorate:
			for _, id := range in.from(1) {
				decorate(whole(id), x.decorations[whole(in.word(0))]...)
			}
		case OpGroupMemberDecorate:
			for at := 1; at < len(in.Operands); at += 2 {
				decorate(target{in.word(at), in.word(at + 1)}, x.decorations[whole(in.word(0))]...)
			}
		default:
			if id := in.Result(); id != 0 && x.definitions.get(id) == 0 {
				x.definitions.set(id, int32(i+1))
			}
		}
	}
	return x
}

// definition returns the instruction that declares an id, or an OpNop.
func (x *index) definition(id uint32) Instruction {
	if i := x.definitions.get(id); i > 0 {
		return x.declarations[i-1]
	}
	return Instruction{}
}

// decoration returns the operands of a decoration, and whether the target has it.
func (x *index) decoration(t target, d Decoration) (Instruction, bool) {
	for _, words := range x.decorations[t] {
		if len(words) > 0 && Decoration(words[0]) == d {
			return Instruction{Operands: words[1:]}, true
		}
	}
	return Instruction{}, false
}

func (x *index) has(t target, d Decoration) bool {
	_, found := x.decoration(t, d)
	return found
}

// number returns the first operand of a decoration.
func (x *index) number(t target, d Decoration, otherwise int) int {
	if operands, found := x.decoration(t, d); found {
		return int(operands.word(0))
	}
	return otherwise
}

// constant returns an integer constant, or the default of one that can be specialised.
func (x *index) constant(id uint32) int {
	if in := x.definition(id); in.Op == OpConstant || in.Op == OpSpecConstant {
		return int(in.word(2))
	}
	return 0
}

// text returns the text of an OpString.
func (x *index) text(id uint32) string { return String(x.definition(id).from(1)) }
