package hsaco

import (
	"encoding/binary"
	"strings"

	"github.com/gpuobj/gpuobj/hsaco/isa"
)

// tracer follows what a block of code does with the program counter.
type tracer struct {
	isa  *isa.Target
	code []byte
	in   isa.Inst
	// steps counts the instructions that reaches has visited. Past a multiple of the code's
	// size it assumes the worst, which keeps the time linear.
	steps int
	lanes map[lane][]holding
}

// decode reads the instruction at an offset into t.in, and returns its end, or zero if there is none.
func (t *tracer) decode(at uint32) uint32 {
	if int(at) < len(t.code) {
		if size := t.isa.Decode(t.code[at:], &t.in); size > 0 {
			return at + uint32(size)
		}
	}
	return 0
}

// access returns what the instruction does with a scalar register.
func (t *tracer) access(register int) (access isa.Access) {
	for i, slot := range t.in.Op.Slots {
		if first, ok := pcRegister(t.in.Args[i]); ok && register >= first && register < first+int(t.in.Args[i].Count) {
			access |= slot.Access
		}
	}
	return access
}

// constant returns the number that the instruction, which runs from at to end, adds to a
// register in place, and the size of the literal that holds it.
func (t *tracer) constant(register int, at, end uint32) (value int64, size uint32, ok bool) {
	if t.access(register) != isa.Read|isa.Write {
		return 0, 0, false
	}
	switch size = end - at - 4; size {
	case 4:
		return int64(int32(binary.LittleEndian.Uint32(t.code[at+4:]))), size, true
	case 8:
		return int64(binary.LittleEndian.Uint64(t.code[at+4:])), size, true
	}
	for _, o := range t.in.Args[:len(t.in.Op.Slots)] {
		if o.Kind == isa.Const {
			return int64(int32(o.Value)), 0, true
		}
	}
	return 0, 0, false
}

// pcSum is a constant that is added to the program counter.
type pcSum struct {
	register int    // the low half of the pair that holds the sum, or -1
	pc, end  uint32 // where the program counter was read, and where the sum is complete
	distance int64
	fields   []Ref // the literals that hold the distance
}

// lookahead is how far apart the instructions that make up an address may be.
const lookahead = 64

// findSum matches the additions that follow the s_getpc_b64 at an offset, or an s_add_pc_i64.
func (t *tracer) findSum(at uint32) (sum pcSum, found bool) {
	sum = pcSum{register: -1, pc: t.decode(at)}
	if t.in.Op.Flow == isa.AddPC {
		if sum.pc-at != 12 {
			return sum, false
		}
		sum.distance, sum.fields = int64(binary.LittleEndian.Uint64(t.code[at+4:])), []Ref{{Offset: at + 4, Type: Rel64}}
		return sum, true
	}
	lo, ok := pcRegister(t.in.Args[0])
	if !ok {
		return sum, false
	}
	sum.register, sum.end = lo, sum.pc
	for range lookahead {
		at = sum.end
		if sum.end = t.decode(at); sum.end == 0 || t.in.Op.Flow != isa.Next {
			break
		}
		if t.access(lo)|t.access(lo+1) == 0 {
			continue
		}
		value, size, ok := t.constant(lo+len(sum.fields), at, sum.end)
		switch name, started := t.in.Op.Name, len(sum.fields) > 0; {
		case name == "s_sext_i32_i16" && t.access(lo) == 0:
		case (name == "s_add_u32" || name == "s_add_co_u32") && ok && size == 4 && !started:
			sum.distance, sum.fields = int64(uint32(value)), []Ref{{Offset: at + 4, Type: Rel32Lo}}
		case (name == "s_addc_u32" || name == "s_add_co_ci_u32") && ok && started:
			// With an inline constant the high half stays as it is, since the distance keeps its sign.
			if sum.distance |= value << 32; size == 4 {
				sum.fields = append(sum.fields, Ref{Offset: at + 4, Type: Rel32Hi})
			}
			return sum, true
		case name == "s_add_nc_u64" && ok && size == 8 && !started:
			sum.distance, sum.fields = value, []Ref{{Offset: at + 4, Type: Rel64}}
			return sum, true
		default:
			return sum, false
		}
	}
	return sum, false
}

// isNotPrefetch leaves out the instructions for which a stale address only costs time.
func isNotPrefetch(op *isa.Opcode) bool { return !strings.HasPrefix(op.Name, "s_prefetch_inst") }

func isNotJump(op *isa.Opcode) bool {
	return op.Flow != isa.SetPC && op.Flow != isa.SwapPC && isNotPrefetch(op)
}

func isArithmetic(op *isa.Opcode) bool {
	return strings.Contains(op.Name, "_add") || strings.Contains(op.Name, "_sub")
}

// holding says that a register has the value being followed, before the instruction at an offset.
type holding struct {
	at       uint32
	register int
}

// reaches reports whether the value that a register has at an offset can be read by an
// instruction that matches. It follows the value through copies and through spills to a lane.
func (t *tracer) reaches(from uint32, register int, match func(*isa.Opcode) bool) bool {
	seen := map[holding]bool{}
	var work []holding
	visit := func(h holding) {
		if !seen[h] {
			seen[h], work = true, append(work, h)
		}
	}
	for visit(holding{from, register}); len(work) > 0; {
		h := work[len(work)-1]
		work = work[:len(work)-1]
		for int(h.at) < len(t.code) {
			if t.steps++; t.steps > 8*len(t.code) {
				return true
			}
			end := t.decode(h.at)
			if end == 0 {
				h.at += 4
				continue
			}
			access, op := t.access(h.register), t.in.Op
			if slot := labelSlot(&t.in); slot >= 0 && access&isa.Write == 0 {
				visit(holding{end + 4*uint32(int16(t.in.Args[slot].Value)), h.register})
			}
			if access&isa.Read != 0 && !t.followCopy(h.register, end, visit) && match(op) {
				return true
			}
			leaves := op.Flow == isa.End || op.Flow == isa.SetPC || op.Flow == isa.Branch
			if h.at = end; access&isa.Write != 0 || leaves || seen[h] {
				break
			}
		}
	}
	return false
}

// followCopy reports whether the instruction, which ends at end, only copies a register, and visits the copies.
func (t *tracer) followCopy(register int, end uint32, visit func(holding)) bool {
	args := &t.in.Args
	switch t.in.Op.Name {
	case "s_mov_b32", "s_mov_b64":
		to, ok := pcRegister(args[0])
		if from, _ := pcRegister(args[1]); ok {
			visit(holding{end, to + register - from})
		}
		return ok
	case "v_writelane_b32":
		if args[2].Kind != isa.Const {
			return false
		}
		spilled := lane{args[0].Reg, args[2].Value}
		for _, reload := range t.reloads()[spilled] {
			t.steps++
			visit(reload)
		}
		return true
	}
	return false
}

// lane is one lane of a vector register.
type lane struct {
	register uint16
	number   int64
}

// reloads lists where each lane is read back into a scalar register.
func (t *tracer) reloads() map[lane][]holding {
	if t.lanes != nil {
		return t.lanes
	}
	t.lanes = map[lane][]holding{}
	for at := uint32(0); int(at) < len(t.code); {
		end := t.decode(at)
		if args := &t.in.Args; end != 0 && t.in.Op.Name == "v_readlane_b32" && args[2].Kind == isa.Const {
			if to, ok := pcRegister(args[0]); ok {
				from := lane{args[1].Reg, args[2].Value}
				t.lanes[from] = append(t.lanes[from], holding{end, to})
			}
		}
		at = max(end, at+4)
	}
	return t.lanes
}

// culprit returns the jump that soon follows the instruction at an offset, or else that offset.
func (t *tracer) culprit(at uint32) uint32 {
	next := t.decode(at)
	for range lookahead {
		end := t.decode(next)
		if end == 0 || t.in.Op.Flow != isa.Next {
			if end != 0 && (t.in.Op.Flow == isa.SetPC || t.in.Op.Flow == isa.SwapPC) {
				return next
			}
			break
		}
		next = end
	}
	return at
}
