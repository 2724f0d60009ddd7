package ir

import (
	"iter"
	"slices"
)

// Function is a definition, or a declaration if it has no blocks.
type Function struct {
	Symbol

	Module    *Module
	Signature *Type
	CallConv  CallConv
	Attrs     Attributes
	Params    []*Value
	Blocks    []*Block // the entry block first

	numValues, numBlocks int
}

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
	Name   string
	Func   *Function
	Instrs []*Value
	Preds  []*Block // one for each incoming edge, as of the last Link

	Merge, Continue *Block
	Hint            Hint
	UnrollCount     int // with HintUnroll, if the source gave one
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

// NumValues returns a bound on the ids of the function's parameters and instructions.
func (f *Function) NumValues() int { return f.numValues }

// NumBlocks returns a bound on the ids of the function's blocks.
func (f *Function) NumBlocks() int { return f.numBlocks }

// NewValue returns an instruction that is in no block yet. It copies args.
func (f *Function) NewValue(op Op, t *Type, args ...*Value) *Value {
	v := f.Module.values.one()
	v.Op, v.Type, v.ID = op, t, f.numValues
	v.Args = f.Module.args.many(len(args))
	copy(v.Args, args)
	f.numValues++
	return v
}

// CloneValue returns a copy of v, with the same operands, that is in no block yet.
func (f *Function) CloneValue(v *Value) *Value {
	c := f.NewValue(v.Op, v.Type, v.Args...)
	id, args := c.ID, c.Args
	*c = *v
	c.ID, c.Args, c.Targets, c.Block = id, args, slices.Clone(v.Targets), nil
	return c
}

// NewBlock returns a block that is not in f.Blocks yet, so that it can be branched
// to before its place is known.
func (f *Function) NewBlock(name string) *Block {
	f.numBlocks++
	return &Block{ID: f.numBlocks - 1, Name: name, Func: f}
}

// Adopt moves the body of another function to the end of f, and returns its blocks.
// The other function's parameters are the caller's to replace.
func (f *Function) Adopt(other *Function) []*Block {
	body := other.Blocks
	for _, b := range body {
		b.Func, b.ID = f, f.numBlocks
		f.numBlocks++
		for _, v := range b.Instrs {
			v.ID = f.numValues
			f.numValues++
		}
	}
	f.Blocks, other.Blocks = append(f.Blocks, body...), nil
	return body
}

// Instrs visits every instruction that has not been removed, in order.
func (f *Function) Instrs() iter.Seq[*Value] {
	return func(yield func(*Value) bool) {
		for _, b := range f.Blocks {
			for _, v := range b.Instrs {
				if !v.Removed() && !yield(v) {
					return
				}
			}
		}
	}
}

// UseCounts returns how often each instruction and parameter is an operand, by id.
func (f *Function) UseCounts() []int32 {
	uses := make([]int32, f.numValues)
	for v := range f.Instrs() {
		for _, arg := range v.Args {
			if arg.IsLocal() {
				uses[arg.ID]++
			}
		}
	}
	return uses
}

// Sweep drops removed instructions and redirects the uses of replaced ones.
func (f *Function) Sweep() {
	for _, b := range f.Blocks {
		b.Instrs = slices.DeleteFunc(b.Instrs, (*Value).Removed)
		for _, v := range b.Instrs {
			v.UpdateArgs()
		}
	}
}

// Renumber makes ids follow the order of the code again, with no gaps.
func (f *Function) Renumber() {
	f.numValues, f.numBlocks = len(f.Params), len(f.Blocks)
	for i, b := range f.Blocks {
		b.ID = i
		for _, v := range b.Instrs {
			v.ID = f.numValues
			f.numValues++
		}
	}
}

// Rewrite visits each instruction in order with its operands up to date, and with a
// builder that inserts before it. visit returns the instruction to keep it, another
// value to replace it, or nil to delete it. It may add control flow: the rest of the
// block then follows in the block where it leaves the builder.
func (f *Function) Rewrite(visit func(b *Builder, v *Value) *Value) {
	b, blocks := NewBuilder(f), f.Blocks
	f.Blocks = make([]*Block, 0, len(blocks))
	var instrs []*Value
	var split [][2]*Block
	for _, block := range blocks {
		instrs = append(instrs[:0], block.Instrs...)
		block.Instrs = block.Instrs[:0]
		header := *block
		b.Start(block)
		for _, v := range instrs {
			if v.Removed() {
				continue
			}
			v.UpdateArgs()
			b.Pos, b.Flags = v.Pos, v.Flags&(Fast|Precise)
			switch w := visit(b, v); w {
			case v:
				b.Block.Append(v)
			case nil:
				v.Delete()
			default:
				v.Replace(w)
			}
		}
		if b.Block != block {
			split = append(split, [2]*Block{block, b.Block})
			if header.Continue == nil { // a selection's merge goes with its branch
				b.Block.Merge, b.Block.Hint = header.Merge, header.Hint
				if block.Merge == header.Merge {
					block.Merge, block.Hint = nil, NoHint
				}
			}
		}
	}
	for _, ends := range split {
		for _, succ := range ends[1].Succs() {
			succ.RenamePred(ends[0], ends[1])
		}
	}
	f.Sweep()
}

// Append adds v at the end of b.
func (b *Block) Append(v *Value) {
	v.Block = b
	b.Instrs = append(b.Instrs, v)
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
		return last.Targets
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
		for i, from := range phi.Targets {
			if from == old {
				phi.Targets[i] = pred
			}
		}
	}
}

// RemoveEdge tells b's phis that one edge from pred is gone.
func (b *Block) RemoveEdge(pred *Block) {
	for _, phi := range b.Phis() {
		if i := slices.Index(phi.Targets, pred); i >= 0 {
			phi.Args, phi.Targets = slices.Delete(phi.Args, i, i+1), slices.Delete(phi.Targets, i, i+1)
		}
	}
}
