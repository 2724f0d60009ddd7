package mir

import (
	"slices"

	"github.com/gpuobj/gpuobj/hsaco/isa"
)

// A group of loads holds at most groupDwords of results, and a load moves past at most
// hoistReach instructions. Both bound the registers that hoisting costs.
const groupDwords, hoistReach = 16, 48

// GroupLoads moves loads, with the arithmetic that their addresses need, up to the loads
// before them, so that they wait for memory together.
func (f *Func) GroupLoads() {
	g := grouper{Func: f, wanted: make([]int32, len(f.Regs)), loaded: make([]int32, len(f.Regs))}
	for _, b := range f.Blocks {
		g.start(0)
		for i := range b.Insts {
			switch in := &b.Insts[i]; {
			case isPlainLoad(in):
				size := int(in.Args[0].Count)
				if g.dwords+size > groupDwords || i-g.end > hoistReach || !g.hoist(b.Insts[g.end:i+1]) {
					g.start(i + 1)
				}
				result := b.Insts[g.end-1].Args[0]
				for r := result.Reg; r < result.End(); r++ {
					g.loaded[r] = g.group
				}
				if result.Kind == VGPR {
					g.dwords += size
				}
			case isFence(in):
				g.start(i + 1)
			}
		}
	}
}

type grouper struct {
	*Func
	end, dwords    int     // of the current group
	group, attempt int32   // serial numbers
	wanted, loaded []int32 // for each register, the attempt that needs it and the group that loads it
	moved          []int
}

func (g *grouper) start(at int) { g.end, g.dwords, g.group = at, 0, g.group+1 }

func isPlainLoad(in *Inst) bool {
	return in.Op.Is(SMEM|VMEM|LDS) && !in.Op.Is(Writes) && !in.Volatile && in.Args[0].Access == isa.Write &&
		in.Args[0].Kind != Fixed
}

// isFence reports whether no load may pass an instruction. A store stops only some.
func isFence(in *Inst) bool {
	return in.Volatile || in.Op.Is(Writes) && (!in.Op.Is(VMEM|LDS) || in.Op.Is(Atomic) || len(in.Args) < 2) ||
		slices.ContainsFunc(in.Args, func(o Operand) bool { return o.Kind == Fixed && o.Access&isa.Write != 0 })
}

// hoist moves the load at the end of some code to its start, and reports whether it could.
func (g *grouper) hoist(insts []Inst) bool {
	load := &insts[len(insts)-1]
	g.attempt++
	g.moved = g.moved[:0]
	var sccMoves, sccStays bool // an instruction that reads the SCC of the next scalar one back
	for i := len(insts) - 1; i >= 0; i-- {
		in := &insts[i]
		moves := in == load || g.computesWanted(in) || sccMoves && in.Op.Is(SALU)
		switch {
		case in.Op.Is(Writes) && in.Op.Is(load.Op.Traits&(VMEM|LDS)):
			return false
		case moves && (in != load && in.Op.Is(Reads|LDS) || sccStays && in.Op.Is(SALU) || !g.wantSources(in)):
			return false
		case moves:
			g.moved = append(g.moved, i)
		}
		if in.Op.Is(SALU) {
			reads := in.Op.Is(ReadsSCC)
			sccMoves, sccStays = reads && moves, reads && !moves
		}
	}
	for to, from := range slices.Backward(g.moved) {
		in, to := insts[from], len(g.moved)-1-to
		copy(insts[to+1:from+1], insts[to:from])
		insts[to] = in
	}
	g.end += len(g.moved)
	return true
}

func (g *grouper) computesWanted(in *Inst) bool {
	return slices.ContainsFunc(in.Args, func(o Operand) bool {
		return o.Access&isa.Write != 0 && o.Kind.IsAllocated() && slices.Contains(g.wanted[o.Reg:o.End()], g.attempt)
	})
}

// wantSources reports whether an instruction can run early: without waiting for the group, and
// on registers that hold one value for good.
func (g *grouper) wantSources(in *Inst) bool {
	for _, o := range in.Args {
		for r := o.Reg; o.Kind.IsAllocated() && r < o.End(); r++ {
			if reg := g.Regs[r]; g.loaded[r] == g.group || reg.Mutable || reg.Pinned {
				return false
			}
			if o.Access&isa.Read != 0 {
				g.wanted[r] = g.attempt
			}
		}
	}
	return true
}
