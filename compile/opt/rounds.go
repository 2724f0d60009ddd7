package opt

import "github.com/gpuobj/gpuobj/compile/ir"

// LimitRounds ends each loop marked [unroll(n)] after n iterations, even if its test would let it
// go on, which also gives Unroll its length. That is what the attribute means to Direct3D. A loop
// with no test stays as it is. It runs on the front end's structured code.
func LimitRounds(f *ir.Function) {
	var dom *ir.Dominators
	for _, header := range f.Blocks {
		if header.Hint != ir.HintUnroll || header.UnrollCount == 0 || header.Continue == nil || header.Merge == nil {
			continue
		}
		if dom == nil {
			dom = f.Dominators()
		}
		for _, pred := range header.Merge.Preds {
			// A break is a plain branch, so only the test can go either way.
			test := pred.Terminator()
			if test.Op == ir.OpCondBr && test.Targets()[1] == header.Merge && dom.Dominates(header, pred) {
				limit(header, test, dom)
			}
		}
	}
}

func limit(header *ir.Block, test *ir.Value, dom *ir.Dominators) {
	b := ir.NewBuilder(header.Func)
	finished := b.Func.NewValue(ir.OpPhi, b.I32)
	header.Insert(0, finished)
	begun := b.AtEnd(header, func() *ir.Value { return b.Binary(ir.OpAdd, finished, b.Const32(1)) })
	for _, pred := range header.Preds {
		if dom.Dominates(header, pred) {
			finished.AddIncoming(begun, pred)
		} else {
			finished.AddIncoming(b.Const32(0), pred)
		}
	}
	if test.Targets()[0] == header { // the test comes last
		finished = begun
	}
	test.Args[0] = b.AtEnd(test.Block, func() *ir.Value {
		return b.Binary(ir.OpAnd, test.Args[0], b.Compare(ir.ULT, finished, b.Const32(header.UnrollCount)))
	})
}
