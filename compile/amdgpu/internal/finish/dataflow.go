package finish

import "github.com/gpuobj/gpuobj/compile/amdgpu/internal/mir"

// A tracker follows some state S of the hardware through the code, and inserts instructions where that demands them.
type tracker[S any] interface {
	// step appends what must come before an instruction, then the instruction, and updates the state.
	step(state *S, in *mir.Inst, out []mir.Inst) []mir.Inst
	// merge makes a state at least as bad as another, sharing no memory with it, and reports whether it changed.
	merge(into, from *S) bool
}

// rewrite goes through the code until the state at each loop's start is no longer made worse by the way round.
func rewrite[S any](c *Code, t tracker[S]) {
	states := make([]S, c.labels)
	out := c.spare
	if out == nil {
		out = make([]mir.Inst, 0, withWaits(len(c.insts)))
	}
	for again := true; again; {
		var state S
		again, out = false, out[:0]
		passed := make([]bool, c.labels)
		for i := range c.insts {
			in := &c.insts[i]
			if in.Op == mir.Label {
				passed[in.Target.Index], out = true, append(out, *in)
				t.merge(&state, &states[in.Target.Index])
				t.merge(&states[in.Target.Index], &state)
				continue
			}
			out = t.step(&state, in, out)
			if isBranch(in) && t.merge(&states[in.Target.Index], &state) && passed[in.Target.Index] {
				again = true
			}
			if !fallsThrough(in) {
				state = *new(S)
			}
		}
	}
	c.insts, c.spare = out, c.insts
}
