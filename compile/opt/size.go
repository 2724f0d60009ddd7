package opt

import (
	"cmp"

	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/container"
)

// CheckSize refuses a function that would be past the limit once its aggregates and long
// vectors are taken apart. One line can copy a huge array, so this comes before any pass
// that does so. Inline and Unroll make the same check.
func CheckSize(funcs ...*ir.Function) error {
	for _, f := range funcs {
		size := 0
		for _, param := range f.Params {
			size += countParts(param.Type)
		}
		if err := container.FunctionSize.Check(size); err != nil {
			return f.Module.Errorf(f.Pos, "%v", err)
		}
		if _, err := measure(f.Blocks); err != nil {
			return err
		}
	}
	return nil
}

// checkDepth refuses loops that are nested past the limit, since each level goes through all that it holds.
func checkDepth(f *ir.Function) error {
	if len(f.Blocks) <= container.SyntaxDepth.Max {
		return nil
	}
	if err := container.SyntaxDepth.Check(f.Dominators().LoopDepth()); err != nil {
		return f.Module.Errorf(f.Pos, "in the loops of %s, %v", f.Name(), err)
	}
	return nil
}

// measure returns the size that CheckSize goes by.
func measure(blocks []*ir.Block) (size int, err error) {
	for b := range ir.Forward(blocks) {
		for _, v := range b.Instrs {
			size += splitSize(v) + spelledOut(v)
			if err := container.FunctionSize.Check(size); err != nil {
				return 0, b.Func.Module.Errorf(cmp.Or(v.Pos, b.Func.Pos), "%v", err)
			}
		}
	}
	return size, nil
}

// splitSize estimates how many instructions v becomes. A vector of up to four counts as one.
func splitSize(v *ir.Value) int {
	t := v.AccessedType()
	switch {
	case t.Kind == ir.Vector:
		return (t.Len + 3) / 4
	case t.IsAggregate() && (v.Op == ir.OpLoad || v.Op == ir.OpStore):
		return 2 * countParts(t) // an address and an access each
	case t.IsAggregate() && (v.Op == ir.OpPhi || v.Op == ir.OpSelect):
		return countParts(t)
	case v.Op == ir.OpInsertValue:
		if n := countParts(t); n <= container.FunctionSize.Max {
			return 1 + n/8 // an operand for each part
		}
		return container.FunctionSize.Max + 1
	}
	return 1
}

// spelledOut counts the parts of v's constant operands, of which one word such as poison can stand for any number.
func spelledOut(v *ir.Value) (n int) {
	if v.Op == ir.OpCall || v.Op == ir.OpRet || v.Op == ir.OpBitcast || v.Op == ir.OpExtractElement || v.Op == ir.OpShuffle {
		for _, arg := range v.Args {
			if !arg.IsLocal() {
				n += countParts(arg.Type) / 4
			}
		}
	}
	return n
}

// countParts counts t and its parts at every depth, up to just past the limit.
func countParts(t *ir.Type) int {
	over, n := container.FunctionSize.Max+1, 1
	switch {
	case t.Kind == ir.Struct:
		for i := 0; i < len(t.Fields) && n < over; i++ {
			n += countParts(t.Fields[i])
		}
	case t.IsComposite():
		n += min(t.Len, over) * countParts(t.Elem)
	}
	return min(n, over)
}
