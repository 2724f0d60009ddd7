package ir

import "slices"

// Sweep drops removed instructions and redirects the uses of replaced ones.
func (f *Function) Sweep() {
	for b := range Forward(f.Blocks) {
		b.Sweep()
	}
}

// Sweep is the function's Sweep for one block.
func (b *Block) Sweep() {
	b.Instrs = slices.DeleteFunc(b.Instrs, func(v *Value) bool {
		if v.Removed() {
			return true
		}
		v.UpdateArgs()
		return false
	})
}

// Rewrite visits each instruction in order with its operands up to date, and with a
// builder that inserts before it. visit returns the instruction to keep it, another
// value to replace it, or nil to delete it. It may add control flow: the rest of the
// block then follows in the block where it leaves the builder.
//
// The function ends up swept, unless visit replaces a parameter.
func (f *Function) Rewrite(visit func(b *Builder, v *Value) *Value) {
	b, blocks := NewBuilder(f), f.Blocks
	f.Blocks, f.unswept = make([]*Block, 0, len(blocks)), false
	for block := range Forward(blocks) {
		b.Start(block)
		b.RewriteBlock(block, visit)
	}
	if f.unswept {
		f.Sweep()
	}
}

// RewriteBlock is Rewrite for one block, without the sweep. New blocks go to the end of the function.
func (b *Builder) RewriteBlock(block *Block, visit func(b *Builder, v *Value) *Value) {
	merge, hint, isLoop := block.Merge, block.Hint, block.Continue != nil
	instrs := append(b.spare[:0], block.Instrs...)
	b.Block, block.Instrs, b.spare = block, block.Instrs[:0], nil
	for _, v := range instrs {
		b.Visit(v, visit)
	}
	if b.spare = instrs; b.Block == block {
		return
	}
	for _, succ := range b.Block.Succs() {
		succ.RenamePred(block, b.Block)
	}
	if !isLoop { // a selection's merge goes with its branch
		b.Block.Merge, b.Block.Hint = merge, hint
		if block.Merge == merge {
			block.Merge, block.Hint = nil, NoHint
		}
	}
}

// Visit is Rewrite for one instruction, which has been taken out of its block.
func (b *Builder) Visit(v *Value, visit func(b *Builder, v *Value) *Value) {
	if v.Removed() {
		return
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

// AtEnd runs build with b just before the terminator of a block, and at its position.
func (b *Builder) AtEnd(block *Block, build func() *Value) *Value {
	last, was := block.Terminator(), b.Block
	b.Block, b.Pos, block.Instrs = block, last.Pos, block.Instrs[:len(block.Instrs)-1]
	v := build()
	block.Append(last)
	b.Block = was
	return v
}
