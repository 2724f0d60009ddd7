package flow

import (
	"slices"

	"github.com/gpuobj/gpuobj/compile/amdgpu/internal/mir"
	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/compile/opt"
	"github.com/gpuobj/gpuobj/hsaco/isa"
)

// This file rewrites the places where a divergent value would have to be in a scalar register.

// addWaterfalls puts each memory instruction with a divergent descriptor in a loop that
// serves the lanes of one descriptor at a time. It reports whether there was any.
func (p *Plan) addWaterfalls() bool {
	operands := map[*ir.Value][]int{}
	for v := range p.Func.Instrs() {
		if found := p.divergentScalars(v); found != nil {
			operands[v] = found
		}
	}
	if len(operands) == 0 {
		return false
	}
	uses := p.Func.UseCounts()
	p.Func.Rewrite(func(b *ir.Builder, v *ir.Value) *ir.Value {
		if operands[v] == nil {
			return v
		}
		return p.waterfall(b, v, operands[v], uses[v.ID] > 0)
	})
	return true
}

// divergentScalars returns which operands of v must be uniform and are not. For a plain
// access it is the pointer, whose descriptor is meant.
func (p *Plan) divergentScalars(v *ir.Value) (found []int) {
	if pointer := v.Address(); pointer != nil && len(pointer.Args) > 1 {
		if p.Divergent(pointer.Args[1]) || p.escapes(pointer.Args[1], v.Block) {
			return []int{slices.Index(v.Args, pointer)}
		}
	}
	if v.Op != ir.OpCall || p.target.TraitsOf(v.Callee().Name())&(mir.VMEM|mir.SMEM) == 0 {
		return nil
	}
	// The last operands are the last slots, whether or not the result has an initial value.
	slots, args := p.target.Op(v.Callee().Name()).Long.Slots, v.CallArgs()
	for i, arg := range args {
		if slots[len(slots)-len(args)+i].Class&isa.TakesVGPR == 0 && p.divergentAt(arg, v.Block) {
			found = append(found, i)
		}
	}
	return found
}

func (p *Plan) waterfall(b *ir.Builder, v *ir.Value, operands []int, isUsed bool) *ir.Value {
	header, body, join, exit := b.Func.NewBlock(""), b.Func.NewBlock(""), b.Func.NewBlock(""), b.Func.NewBlock("")
	b.Br(header)
	b.Start(header)
	var turn *ir.Value
	readFirst := func(x *ir.Value) *ir.Value {
		words := opt.Parts(b, x)
		for i, word := range words {
			words[i] = p.target.Call(b, "v_readfirstlane_b32", word.Type, word)
			if same := b.Compare(ir.EQ, words[i], word); turn == nil {
				turn = same
			} else {
				turn = b.Binary(ir.OpAnd, turn, same)
			}
		}
		if !x.Type.IsComposite() {
			return words[0]
		}
		return b.Construct(x.Type, words...)
	}
	args := slices.Clone(v.Args)
	for _, i := range operands {
		if x := args[i]; x == v.Address() {
			args[i] = b.Like(x, x.Type, x.Args[0], readFirst(x.Args[1]))
		} else {
			args[i] = readFirst(x)
		}
	}
	// Branching twice keeps the access inside the loop, where its descriptor is uniform.
	b.CondBr(turn, body, join)
	b.Start(body)
	access := b.Like(v, v.Type, args...)
	b.Br(join)
	b.Start(join)
	var result *ir.Value
	if isUsed {
		result = b.Phi(v.Type)
		result.AddIncoming(access, body)
		result.AddIncoming(b.Undef(v.Type), header)
	}
	b.CondBr(turn, exit, header)
	b.Start(exit)
	return result
}

// builder makes divergent instructions for a block, which the caller then places there.
type builder struct {
	*ir.Builder
	plan *Plan
}

func (p *Plan) builder() builder {
	b := ir.NewBuilder(p.Func)
	b.Block = &ir.Block{}
	return builder{b, p}
}

func (b builder) place(block *ir.Block, at int) {
	block.Insert(at, b.Block.Instrs...)
	b.Block.Instrs = b.Block.Instrs[:0]
	for len(b.plan.divergent) < b.Func.NumValues() {
		b.plan.divergent = append(b.plan.divergent, true)
	}
}

// widenBooleanPhis keeps the booleans that lanes bring to a join at different times in
// vector registers, where each lane writes only its own.
func (p *Plan) widenBooleanPhis() {
	b, changed := p.builder(), false
	for block := range ir.Forward(p.Func.Blocks) {
		for i, phi := range block.Phis() {
			if !phi.Type.IsBool() || !p.Blocks[block.ID].Waits {
				continue
			}
			wide := b.Func.NewValue(ir.OpPhi, b.I32)
			for edge, pred := range phi.Targets() {
				wide.AddIncoming(b.widened(phi.Args[edge]), pred)
				b.place(pred, len(pred.Instrs)-1)
			}
			wide.Block, block.Instrs[i], changed = block, wide, true
			phi.Replace(b.Compare(ir.NE, wide, b.Const32(0)))
			b.place(block, len(block.Phis()))
		}
	}
	if changed {
		p.Func.Sweep()
	}
}

func (b builder) widened(boolean *ir.Value) *ir.Value {
	if boolean = boolean.Current(); !boolean.IsLocal() {
		return b.Const(b.I32, boolean.Imm)
	}
	return b.Cast(ir.OpZExt, boolean, b.I32)
}

// closeLoops copies each value that escapes a loop to a vector register as it is computed,
// so that a lane keeps the one from its own last iteration. The copy is a freeze, which
// selection never looks through.
func (p *Plan) closeLoops() {
	if !slices.ContainsFunc(p.Blocks, func(b Block) bool { return b.drains }) {
		return
	}
	b := p.builder()
	copies := map[*ir.Value]*ir.Value{}
	for _, v := range slices.Collect(p.Func.Instrs()) {
		for i, arg := range v.Args {
			user, block := v, v.Block
			if v.Op == ir.OpPhi {
				user, block = v.Targets()[i].Terminator(), v.Targets()[i]
			}
			if !p.escapes(arg, block) {
				continue
			}
			if copies[arg] == nil {
				copies[arg] = b.keep(arg)
			}
			if v.Args[i] = copies[arg]; arg.Type.IsBool() {
				v.Args[i] = b.Compare(ir.NE, copies[arg], b.Const32(0))
				b.place(block, slices.Index(block.Instrs, user))
			}
		}
	}
}

// keep copies v just after it is computed.
func (b builder) keep(v *ir.Value) *ir.Value {
	kept := v
	if v.Type.IsBool() {
		kept = b.widened(v)
	}
	kept = b.Emit(ir.OpFreeze, kept.Type, kept)
	b.place(v.Block, max(slices.Index(v.Block.Instrs, v)+1, len(v.Block.Phis())))
	return kept
}
