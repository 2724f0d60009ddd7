package ir

import (
	"errors"
	"iter"
)

// Function is a definition, or a declaration if it has no blocks.
type Function struct {
	Symbol

	Module    *Module
	Signature *Type
	Attrs     *Attributes // may be nil, or shared
	Params    []*Value    // a function from Declare has none until AddParams
	Blocks    []*Block    // the entry block first
	CallConv  CallConv

	unswept              bool // an instruction has been removed since Rewrite began
	numValues, numBlocks int32
}

// NumValues returns a bound on the ids of the function's parameters and instructions.
func (f *Function) NumValues() int { return int(f.numValues) }

// NumBlocks returns a bound on the ids of the function's blocks.
func (f *Function) NumBlocks() int { return int(f.numBlocks) }

// AddParams makes the parameters that the signature lists.
func (f *Function) AddParams() {
	f.Params = f.Module.args.Make(len(f.Signature.Fields))
	for i, t := range f.Signature.Fields {
		f.Params[i] = f.NewValue(OpParam, t)
		f.Params[i].Imm = uint64(i)
	}
}

// NewValue returns an instruction that is in no block yet. It copies args.
func (f *Function) NewValue(op Op, t *Type, args ...*Value) *Value {
	v := &f.Module.values.Make(1)[0]
	v.Op, v.Type, v.ID = op, t, f.numValues
	v.Args = f.Module.CopyArgs(args)
	f.numValues++
	return v
}

// CloneValue returns a copy of v, with the same operands, that is in no block yet.
func (f *Function) CloneValue(v *Value) *Value {
	c := f.NewValue(v.Op, v.Type, v.Args...)
	id, args := c.ID, c.Args
	*c = *v
	c.ID, c.Args, c.Block = id, args, nil
	c.SetTargets(c.dropTargets()...)
	return c
}

// NewBlock returns a block that is not in f.Blocks yet, so that it can be branched
// to before its place is known.
func (f *Function) NewBlock(name string) *Block {
	b := &f.Module.blocks.Make(1)[0]
	b.ID, b.Name, b.Func, b.Instrs, b.Preds = int(f.numBlocks), name, f, b.instrs[:0], b.preds[:0]
	f.numBlocks++
	return &b.Block
}

// Adopt moves the body of another function to the end of f, and returns its blocks.
// The other function's parameters are the caller's to replace.
func (f *Function) Adopt(other *Function) []*Block {
	body := other.Blocks
	for _, b := range body {
		b.Func, b.ID = f, int(f.numBlocks)
		f.numBlocks++
		for _, v := range b.Instrs {
			v.ID = f.numValues
			f.numValues++
		}
	}
	f.Blocks, other.Blocks = append(f.Blocks, body...), nil
	return body
}

// MakeAlias gives f, which has parameters but no body, one that calls the function that it is another name for.
func (f *Function) MakeAlias(aliasee *Value) error {
	target := aliasee.Func()
	if target == nil || target.Signature != f.Signature || f.Signature.Variadic || target.CallConv != 0 {
		return errors.New("an alias of anything but a plain function of its own type is not supported")
	}
	f.Attrs = target.Attrs
	b := StartBody(f)
	b.RetResult(b.Call(target, f.Params...))
	return nil
}

// Instrs visits every instruction that has not been removed, in order.
func (f *Function) Instrs() iter.Seq[*Value] {
	return func(yield func(*Value) bool) {
		for b := range Forward(f.Blocks) {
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

// Renumber makes ids follow the order of the code again, with no gaps.
func (f *Function) Renumber() {
	f.RenumberBlocks()
	f.numValues = int32(len(f.Params))
	for b := range Forward(f.Blocks) {
		for _, v := range b.Instrs {
			v.ID = f.numValues
			f.numValues++
		}
	}
}

// RenumberBlocks makes each block's id its position.
func (f *Function) RenumberBlocks() {
	f.numBlocks = int32(len(f.Blocks))
	for i, b := range f.Blocks {
		b.ID = i
	}
}

// NumInstrs returns how many instructions the function's blocks hold.
func (f *Function) NumInstrs() (n int) {
	for _, b := range f.Blocks {
		n += len(b.Instrs)
	}
	return n
}

// NumNames returns how many of the function's parameters, blocks and instructions have a name.
func (f *Function) NumNames() (n int) {
	count := func(name string) { n += min(len(name), 1) }
	for _, param := range f.Params {
		count(param.Name())
	}
	for _, b := range f.Blocks {
		count(b.Name)
		for _, v := range b.Instrs {
			count(v.Name())
		}
	}
	return n
}
