package ir

import "slices"

// Block is a basic block: phis, other instructions, and one terminator.
//
// In structured code, the header of an if or switch has a Merge block where its arms
// meet again. A loop header has a Merge block, which every break goes to, and a
// Continue block, which every continue goes to and which leads to the one back edge.
// A loop header ends in a plain branch or in the loop's test. Merge and Continue
// blocks belong to one header each and may be unreachable. A conditional branch
// needs no Merge if one of its sides is a break, a continue or the back edge.
type Block struct {
	ID     int // dense in the function
	Instrs []*Value
	Preds  []*Block // one for each incoming edge, as of the last Link

	Merge, Continue *Block
	Hint            Hint
	UnrollCount     int // with HintUnroll, if the source gave one

	Func *Function
	Name string
}

// roomyBlock keeps a small block's lists beside it, which saves allocations and cache misses.
type roomyBlock struct {
	instrs [4]*Value
	Block
	preds [2]*Block
}

// Hint is an attribute on the statement that a header block comes from.
type Hint uint8

// The hints.
const (
	NoHint Hint = iota
	HintUnroll
	HintLoop
	HintFlatten
	HintBranch
)

// Append adds v at the end of b.
func (b *Block) Append(v *Value) {
	v.Block = b
	b.Instrs = append(b.Instrs, v)
}

// Fill gives an empty block the instructions in a list, which belong to it already. It returns
// an empty list for the caller to go on with, which is the same one if that was short.
func (b *Block) Fill(instrs []*Value) []*Value {
	const long = 4096
	switch {
	case len(instrs) > long:
		b.Instrs = slices.Clip(instrs)
		return instrs[len(instrs):]
	case len(instrs) > cap(b.Instrs):
		b.Instrs = b.Func.Module.CopyArgs(instrs)
	default:
		b.Instrs = append(b.Instrs, instrs...)
	}
	return instrs[:0]
}

// Insert adds instructions before position i.
func (b *Block) Insert(i int, instrs ...*Value) {
	for _, v := range instrs {
		v.Block = b
	}
	b.Instrs = slices.Insert(b.Instrs, i, instrs...)
}

// Terminator returns the block's last instruction, or nil if the block is still open.
func (b *Block) Terminator() *Value {
	if n := len(b.Instrs); n > 0 && b.Instrs[n-1].Op.IsTerminator() {
		return b.Instrs[n-1]
	}
	return nil
}

// Succs returns the targets of the block's terminator.
func (b *Block) Succs() []*Block {
	if last := b.Terminator(); last != nil {
		return last.Targets()
	}
	return nil
}

// Phis returns the phis at the start of the block, with any that wait for Sweep.
func (b *Block) Phis() []*Value {
	n := 0
	for i, v := range b.Instrs {
		if v.Op == OpPhi {
			n = i + 1
		} else if !v.Removed() {
			break
		}
	}
	return b.Instrs[:n]
}

// RenamePred tells b's phis that the edges that came from old now come from pred.
func (b *Block) RenamePred(old, pred *Block) {
	for _, phi := range b.Phis() {
		for i, from := range phi.Targets() {
			if from == old {
				phi.Targets()[i] = pred
			}
		}
	}
}

// RemoveEdge tells b's phis that one edge from pred is gone.
func (b *Block) RemoveEdge(pred *Block) {
	for _, phi := range b.Phis() {
		if i := slices.Index(phi.Targets(), pred); i >= 0 {
			phi.Args = slices.Delete(phi.Args, i, i+1)
			phi.SetTargets(slices.Delete(phi.Targets(), i, i+1)...)
		}
	}
}
