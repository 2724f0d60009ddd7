package opt

import (
	"slices"

	"github.com/gpuobj/gpuobj/compile/ir"
)

// singleReturn gives a structured function one return, outside every construct, so
// that it can be inlined. The body becomes a loop that runs once and each return a
// break. A return within the function's own loops sets a flag, which is tested after
// each of them. No SSA value may be live out of a loop, as in a front end's output.
func singleReturn(f *ir.Function) {
	if !isStructured(f) || !returnsEarly(f) {
		return
	}
	b, body, entry := ir.NewBuilder(f), f.Blocks, f.NewBlock("")
	once, exit := f.NewBlock(""), f.NewBlock("return")
	f.Blocks = nil
	b.Start(entry)
	r := returner{b: b, exit: exit, flag: b.Alloca("returned", b.Bool), checks: map[*ir.Block]*ir.Block{}}
	if f.Signature.Elem != b.Void {
		r.result = b.Alloca("result", f.Signature.Elem)
	}
	entry.Insert(0, takeAllocas(body[0])...)
	b.Store(b.ConstBool(false), r.flag)
	b.Br(once)
	b.Start(once)
	b.Br(body[0])
	neverRepeat(once, exit)
	f.Blocks = append(f.Blocks, body...)
	r.rewrite(body)
	if b.Start(exit); r.result == nil {
		b.Ret()
	} else {
		b.Ret(b.Load(r.result.Elem(), r.result))
	}
	Prune(f)
}

// returnsEarly reports whether f, in reverse postorder, returns from within a construct.
func returnsEarly(f *ir.Function) bool {
	var end *ir.Block // of the outermost open construct
	for _, b := range f.Blocks {
		if end == nil || b == end {
			end = b.Merge
		}
		if end != nil && b.Terminator().Op == ir.OpRet {
			return true
		}
	}
	return false
}

// takeAllocas removes a block's allocas and returns them.
func takeAllocas(b *ir.Block) (allocas []*ir.Value) {
	b.Instrs = slices.DeleteFunc(b.Instrs, func(v *ir.Value) bool {
		if v.Op == ir.OpAlloca {
			allocas = append(allocas, v)
		}
		return v.Op == ir.OpAlloca
	})
	return allocas
}

type returner struct {
	b            *ir.Builder
	exit         *ir.Block
	flag, result *ir.Value
	checks       map[*ir.Block]*ir.Block // by loop header, the block that tests the flag
}

func (r *returner) rewrite(body []*ir.Block) {
	var loops []*ir.Block
	innermost := make([]*ir.Block, len(body))
	for i, block := range body {
		if n := len(loops); n > 0 && loops[n-1].Merge == block {
			loops = loops[:n-1]
		}
		if block.Continue != nil {
			loops = append(loops, block)
		}
		if len(loops) > 0 {
			innermost[i] = loops[len(loops)-1]
		}
		if ret := block.Terminator(); ret.Op == ir.OpRet {
			b := ir.Reopen(block)
			if r.result != nil {
				b.Store(ret.Args[0], r.result)
			}
			b.Store(b.ConstBool(true), r.flag)
			b.Br(r.wayOut(loops))
		}
	}
	for i, block := range body {
		if check := r.checks[innermost[i]]; check != nil {
			retarget(block, innermost[i].Merge, check)
		}
	}
	for header, check := range r.checks {
		header.Merge = check
	}
}

// wayOut returns the block that a return within the given loops branches to.
func (r *returner) wayOut(loops []*ir.Block) *ir.Block {
	if len(loops) == 0 {
		return r.exit
	}
	header := loops[len(loops)-1]
	if r.checks[header] == nil {
		outer := r.wayOut(loops[:len(loops)-1])
		r.b.Start(r.b.Func.NewBlock(""))
		r.b.CondBr(r.b.Load(r.b.Bool, r.flag), outer, header.Merge)
		r.checks[header] = r.b.Block
	}
	return r.checks[header]
}
