package emulator

import (
	"fmt"
	"iter"
	"math/bits"
	"slices"

	"github.com/gpuobj/gpuobj/hsaco/isa"
)

// wave is the state of one wavefront.
type wave struct {
	*machine
	group *workgroup
	index int // in the group
	lanes int

	pc           uint64 // of the next instruction
	scalars      [firstTTMP + 16]uint32
	sgprCount    int
	vgprs, agprs [][64]uint32
	scc          bool
	mode         uint32 // the hardware register MODE
	indexing     bool   // s_set_gpr_idx_on is in force
	scratch      []byte // each lane's in turn

	steps    int
	arrivals int // at barriers
	waiting  bool
	ended    bool

	// Working space for the instruction under way.
	operands operands
	results  [2]results
}

// Where the other kinds of scalar register follow the SGPRs in wave.scalars.
const (
	firstSpecial = 128
	firstTTMP    = 256
)

// step does what one instruction does.
type step func(w *wave)

// instruction is decoded and prepared once for all waves.
type instruction struct {
	isa.Inst
	size uint64
	run  step
}

// fault is what a wave panics with. Only wave.run recovers it.
type fault string

func faultf(format string, args ...any) { panic(fault(fmt.Sprintf(format, args...))) }

func unknown() { faultf("this instruction is not emulated") }

// run runs up to count instructions, or to a barrier that other waves have yet to reach.
func (w *wave) run(count int) (err error) {
	var in *instruction
	var at uint64
	defer func() {
		switch r := recover().(type) {
		case nil:
		case fault:
			err = fmt.Errorf("at %#x, %s: %s", at-imageBase, in, r)
		default:
			panic(r)
		}
	}()
	for ; count > 0 && !w.ended && !w.blocked(); count-- {
		at = w.pc
		if in = w.fetch(); in == nil {
			return fmt.Errorf("no instruction at %#x", at-imageBase)
		}
		if in.run == nil {
			in.run = w.prepare(&in.Inst)
		}
		if w.steps++; w.steps > maxSteps {
			faultf("still running after %d instructions", maxSteps)
		}
		w.pc += in.size
		in.run(w)
		if w.Trace != nil {
			w.trace(at, &in.Inst)
		}
	}
	return nil
}

func (w *wave) blocked() bool {
	behind := func(other *wave) bool { return !other.ended && other.arrivals < w.arrivals }
	w.waiting = w.waiting && slices.ContainsFunc(w.group.waves, behind)
	return w.waiting
}

func (w *wave) fetch() *instruction {
	in, image := w.decoded[w.pc], w.memory[0].data
	if in == nil && w.pc-imageBase < uint64(len(image)) {
		in = new(instruction)
		if in.size = uint64(w.Target.Decode(image[w.pc-imageBase:], &in.Inst)); in.size == 0 {
			return nil
		}
		w.decoded[w.pc] = in
	}
	return in
}

func (m *machine) prepare(in *isa.Inst) step {
	t := m.Target
	if run := prepareInterpolation(in); run != nil {
		return run
	}
	switch encoding := in.Op.Encoding; {
	case m.world != nil && encoding == isa.EXP:
		return prepareExport(in)
	case m.world != nil && isTexelAccess(in):
		return prepareTexelAccess(t, in)
	case encoding <= isa.SOPP:
		return prepareScalar(t, in)
	case encoding.IsVALU():
		return prepareVector(t, in)
	case encoding == isa.SMEM:
		return prepareScalarLoad(t, in)
	}
	return prepareAccess(t, in)
}

func (w *wave) trace(at uint64, in *isa.Inst) {
	line := fmt.Appendf(nil, "g%v w%d %5x  %-56s exec=%x scc=%t", w.group.id, w.index, at-imageBase, in, w.exec(), w.scc)
	for i, slot := range in.Op.Slots {
		if o := in.Args[i]; slot.Access&isa.Write != 0 && o.IsRegister() {
			for n := range int(o.Count) {
				if r := dword(o, n); isVector(r) {
					line = fmt.Appendf(line, "\n\t[%d] %x", r.Reg, w.vector(r)[:w.lanes])
				} else {
					line = fmt.Appendf(line, " %08x", w.scalar(r))
				}
			}
		}
	}
	fmt.Fprintf(w.Trace, "%s\n", line)
}

// dword returns one register of a range.
func dword(o isa.Operand, n int) isa.Operand { return isa.Regs(o.Kind, int(o.Reg)+n, 1) }

func isVector(o isa.Operand) bool { return o.Kind == isa.VGPR || o.Kind == isa.AGPR }

// arg returns the operand with a role, or the zero Operand.
func arg(in *isa.Inst, role string) isa.Operand {
	if i := in.Op.Slot(role); i >= 0 {
		return in.Args[i]
	}
	return isa.Operand{}
}

func (w *wave) scalarRegisters(o isa.Operand) []uint32 {
	first := int(o.Reg)
	switch {
	case o.Kind == isa.TTMP:
		first += firstTTMP
	case o.Kind == isa.Special && o.Reg <= isa.ExecHi:
		first += firstSpecial
	case o.Kind != isa.SGPR:
		faultf("an operand is not emulated")
	case first+int(o.Count) > w.sgprCount:
		faultf("the descriptor grants only %d SGPRs", w.sgprCount)
	}
	return w.scalars[first:][:o.Count]
}

// scalar returns a constant or up to two scalar registers. An absent operand is zero.
func (w *wave) scalar(o isa.Operand) uint64 {
	if !o.IsRegister() {
		return uint64(o.Value)
	}
	if o.Kind == isa.Special {
		switch o.Reg {
		case isa.Null:
			return 0
		case isa.SCC:
			return bit(w.scc)
		case isa.VCCZ:
			return bit(w.scalar(w.vcc()) == 0)
		case isa.ExecZ:
			return bit(w.exec() == 0)
		case isa.SharedBase:
			return sharedAperture << 32
		case isa.PrivateBase:
			return privateAperture << 32
		}
	}
	r := w.scalarRegisters(o)
	if len(r) == 1 {
		return uint64(r[0])
	}
	return uint64(r[0]) | uint64(r[1])<<32
}

// setScalar writes up to two scalar registers, or nothing to an absent or null operand.
func (w *wave) setScalar(o isa.Operand, value uint64) {
	if o.Kind != isa.None && (o.Kind != isa.Special || o.Reg != isa.Null) {
		for i := range w.scalarRegisters(o) {
			w.scalarRegisters(o)[i] = uint32(value >> (32 * i))
		}
	}
}

// vector returns the lanes of the first register of a range.
func (w *wave) vector(o isa.Operand) *[64]uint32 {
	file := w.vgprs
	if o.Kind == isa.AGPR {
		file = w.agprs
	}
	if int(o.Reg)+int(o.Count) > len(file) {
		faultf("the descriptor grants only %d VGPRs and %d AGPRs", len(w.vgprs), len(w.agprs))
	}
	return &file[o.Reg]
}

// value returns what a lane sees of an operand of any kind.
func (w *wave) value(o isa.Operand, lane int) uint64 {
	switch {
	case !isVector(o):
		return w.scalar(o)
	case o.Count == 1:
		return uint64(w.vector(o)[lane])
	}
	return uint64(w.vector(o)[lane]) | uint64(w.vector(dword(o, 1))[lane])<<32
}

func (w *wave) setValue(o isa.Operand, lane int, value uint64) {
	for i := range int(o.Count) {
		w.vector(dword(o, i))[lane] = uint32(value >> (32 * i))
	}
}

func (w *wave) vcc() isa.Operand      { return isa.Regs(isa.Special, isa.VCCLo, w.lanes/32) }
func (w *wave) execMask() isa.Operand { return isa.Regs(isa.Special, isa.ExecLo, w.lanes/32) }
func (w *wave) exec() uint64          { return w.scalar(w.execMask()) }
func (w *wave) m0() *uint32           { return &w.scalars[firstSpecial+isa.M0] }

// lanesOf yields the lanes of a mask, lowest first.
func lanesOf(mask uint64) iter.Seq[int] {
	return func(yield func(int) bool) {
		for rest := mask; rest != 0 && yield(bits.TrailingZeros64(rest)); rest &= rest - 1 {
		}
	}
}

func bit(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}
