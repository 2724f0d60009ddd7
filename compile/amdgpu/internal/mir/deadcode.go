package mir

import (
	"slices"

	"github.com/gpuobj/gpuobj/hsaco/isa"
)

// DeadCode deletes the instructions, and the parts of copies, that no effect depends on.
// Selection leans on it: it makes every value, whether or not its users absorb it.
func (f *Func) DeadCode() {
	d := demand{regs: make([]bool, len(f.Regs))}
	for d.grew = true; d.grew; {
		d.grew = false
		for _, b := range slices.Backward(f.Blocks) {
			for i := len(b.Insts) - 1; i >= 0; i-- {
				d.visit(&b.Insts[i])
			}
		}
	}
	for _, b := range f.Blocks {
		for i := len(b.Insts) - 1; i >= 0; i-- {
			if in := &b.Insts[i]; !d.visit(in) {
				in.Op = nil
			} else if in.Op == Copy {
				in.Args = d.neededPairs(in.Args)
			}
		}
		b.Insts = slices.DeleteFunc(b.Insts, func(in Inst) bool { return in.Op == nil })
	}
}

// demand is what the instructions that stay have asked for.
type demand struct {
	regs []bool
	scc  bool // the scalar instruction before sets a condition that is wanted
	grew bool
}

func (d *demand) wants(o Operand) bool {
	return o.Kind == Fixed || o.Kind.IsAllocated() && slices.Contains(d.regs[o.Reg:o.End()], true)
}

func (d *demand) ask(o Operand) {
	for r := o.Reg; o.Kind.IsAllocated() && r < o.End(); r++ {
		d.grew = d.grew || !d.regs[r]
		d.regs[r] = true
	}
}

// visit reports whether an instruction stays, and if so asks for its sources.
func (d *demand) visit(in *Inst) (stays bool) {
	if in.Op == Copy {
		for i := 0; i < len(in.Args); i += 2 {
			if d.wants(in.Args[i]) {
				d.ask(in.Args[i+1])
				stays = true
			}
		}
		return stays
	}
	stays = in.Volatile || in.Op.Is(Writes) || d.scc && in.Op.Is(SALU) ||
		slices.ContainsFunc(in.Args, func(o Operand) bool { return o.Access&isa.Write != 0 && d.wants(o) })
	if !stays {
		return false
	}
	if in.Op.Is(SALU) {
		d.scc = in.Op.Is(ReadsSCC)
	}
	for _, o := range in.Args {
		if o.Access&isa.Read != 0 {
			d.ask(o)
		}
	}
	return true
}

func (d *demand) neededPairs(pairs []Operand) []Operand {
	kept := pairs[:0]
	for i := 0; i < len(pairs); i += 2 {
		if d.wants(pairs[i]) {
			kept = append(kept, pairs[i], pairs[i+1])
		}
	}
	return kept
}
