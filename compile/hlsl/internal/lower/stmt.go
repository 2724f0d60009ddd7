package lower

import (
	"cmp"

	"github.com/gpuobj/gpuobj/compile/hlsl/internal/emit"
	"github.com/gpuobj/gpuobj/compile/hlsl/internal/token"
	"github.com/gpuobj/gpuobj/compile/hlsl/internal/tree"
	"github.com/gpuobj/gpuobj/compile/hlsl/internal/types"
	"github.com/gpuobj/gpuobj/compile/ir"
)

// function is the state of the function that is being lowered. Its builder's
// Block is nil wherever control cannot reach, and statements there are skipped.
type function struct {
	*lowerer
	emit.Builder

	source              *tree.Func // nil for code that the compiler adds
	places              map[*tree.Var]place
	breakTo, continueTo *ir.Block
}

// branch leaves the current block, if there is one, and notes that the target is reachable.
func (f *function) branch(target *ir.Block) {
	if f.Block != nil {
		target.Preds = append(target.Preds, f.Block)
		f.Br(target)
		f.Block = nil
	}
}

func (f *function) branchIf(condition *ir.Value, then, otherwise *ir.Block) {
	then.Preds, otherwise.Preds = append(then.Preds, f.Block), append(otherwise.Preds, f.Block)
	f.CondBr(condition, then, otherwise)
	f.Block = nil
}

// resume goes on in a merge block, unless nothing branches there.
func (f *function) resume(merge *ir.Block) {
	if f.Start(merge); len(merge.Preds) == 0 {
		f.Unreachable()
		f.Block = nil
	}
}

func (f *function) statement(s tree.Stmt) {
	if f.Block == nil {
		return
	}
	switch s := s.(type) {
	case tree.Block:
		for _, inner := range s {
			f.statement(inner)
		}
	case tree.Declare:
		f.declare(s.Var)
	case tree.Eval:
		f.discard(s.X)
	case *tree.If:
		f.ifThen(f.value(s.Cond), s.Hint, s.Then, s.Else)
	case *tree.Loop:
		f.loop(s)
	case *tree.Switch:
		f.switchStatement(s)
	case *tree.Jump:
		f.jump(s)
	}
}

func (f *function) declare(v *tree.Var) {
	_, constant := v.Init.(*tree.Const)
	switch f.Pos = v.Pos; {
	case v.Init == nil || constant && (v.Storage == tree.Static || v.Const || !v.Written && !f.Plain):
	case v.Storage == tree.Static:
		f.initializeOnce(v)
	case v.Type.Is(ir.RayQuery):
		if _, fresh := v.Init.(*tree.Fresh); !fresh {
			f.places[v] = f.place(v.Init) // a query cannot be copied, so this is another name for it
		}
	case v.Written: // its value may refer to it
		f.variable(v).store(f, f.valueFor(&v.Decor, v.Init))
	case v.Type.Kind == types.KindObject && !v.Coherent:
		f.bind(v, f.loose(v.Init))
	default:
		f.bind(v, f.valueFor(&v.Decor, v.Init))
	}
}

func (f *function) initializeOnce(v *tree.Var) {
	if f.guards[v] == nil {
		f.guards[v] = f.newGuard(v.Name)
	}
	f.once(f.guards[v], func() { f.Store(f.valueFor(&v.Decor, v.Init), f.global(v).Value) })
}

func (f *function) newGuard(name string) *ir.Global {
	g := f.NewGlobal(f.unique(name+".pending"), f.Bool, ir.SpacePrivate)
	g.Linkage, g.Init = ir.Internal, f.ConstBool(true)
	return g
}

// once emits code that runs only the first time that a thread passes its guard.
func (f *function) once(guard *ir.Global, emit func()) {
	pending := memory{guard.Value}
	f.either(pending.load(f), func() *ir.Value {
		pending.store(f, f.ConstBool(false))
		emit()
		return nil
	}, nil)
}

func (f *function) ifThen(condition *ir.Value, hint ir.Hint, then, otherwise tree.Stmt) {
	if condition.Op == ir.OpConst {
		f.statement([...]tree.Stmt{otherwise, then}[condition.Imm])
		return
	}
	first, merge := f.Func.NewBlock("if.true"), f.Func.NewBlock("if.merge")
	second := merge
	if otherwise != nil {
		second = f.Func.NewBlock("if.false")
	}
	f.Block.Merge, f.Block.Hint = merge, hint
	f.branchIf(condition, first, second)
	f.arm(first, then, merge)
	if otherwise != nil {
		f.arm(second, otherwise, merge)
	}
	f.resume(merge)
}

func (f *function) arm(block *ir.Block, s tree.Stmt, next *ir.Block) {
	f.Start(block)
	f.statement(s)
	f.branch(next)
}

func (f *function) loop(s *tree.Loop) {
	header, body := f.Func.NewBlock("loop"), f.Func.NewBlock("loop.body")
	header.Merge, header.Continue = f.Func.NewBlock("loop.merge"), f.Func.NewBlock("loop.continue")
	header.Hint, header.UnrollCount, f.Pos = s.Hint, s.UnrollCount, s.Pos
	f.branch(header)
	f.Start(header)
	if s.TestLast || s.Cond == nil {
		f.branch(body)
	} else {
		test := f.Func.NewBlock("loop.test")
		f.branch(test)
		f.Start(test)
		f.statement(s.Before)
		f.test(s, body, header.Merge)
	}

	outerBreak, outerContinue := f.breakTo, f.continueTo
	f.breakTo, f.continueTo = header.Merge, header.Continue
	f.arm(body, s.Body, header.Continue)
	f.breakTo, f.continueTo = outerBreak, outerContinue

	f.Start(header.Continue)
	reached := len(header.Continue.Preds) > 0
	if reached && s.Step != nil {
		f.discard(s.Step)
	}
	if reached && s.TestLast {
		f.test(s, header, header.Merge)
	}
	f.branch(header)
	f.resume(header.Merge)
}

// test goes on with a loop while its condition holds.
func (f *function) test(s *tree.Loop, again, done *ir.Block) {
	condition := f.value(s.Cond)
	if f.Pos = s.Pos; condition == f.ConstBool(true) {
		f.branch(again)
	} else {
		f.branchIf(condition, again, done)
	}
}

func (f *function) switchStatement(s *tree.Switch) {
	selector, merge := f.value(s.Value), f.Func.NewBlock("switch.merge")
	header, jump := f.Block, f.Switch(selector, merge)
	header.Merge, header.Hint, f.Block = merge, s.Hint, nil

	outer := f.breakTo
	f.breakTo = merge
	for _, c := range s.Cases {
		block := f.Func.NewBlock("switch.case")
		for _, value := range c.Values {
			jump.AddIncoming(f.Const(selector.Type, value), block)
		}
		if c.Default {
			jump.Targets()[0] = block
		}
		f.branch(block)
		f.Start(block)
		f.statement(c.Body)
	}
	f.branch(merge)
	f.breakTo = outer
	if jump.Targets()[0] == merge {
		merge.Preds = append(merge.Preds, header)
	}
	f.resume(merge)
}

func (f *function) jump(s *tree.Jump) {
	switch f.Pos = s.Pos; {
	case s.Word == token.Break:
		f.branch(f.breakTo)
	case s.Word == token.Continue:
		f.branch(f.continueTo)
	case s.Word == token.Discard:
		f.GPU(ir.Discard, f.Void, f.ConstBool(true))
	case s.Value == nil:
		f.leave(nil)
	default:
		result := f.valueFor(&f.source.Decor, s.Value)
		if f.source.Decor.Precise {
			result = f.precise(result)
		}
		f.leave(result)
	}
}

// leave returns from the function, if control gets here. A result that is nil is undefined.
func (f *function) leave(result *ir.Value) {
	switch t := f.Func.Signature.Elem; {
	case f.Block == nil:
	case t.Kind == ir.Void:
		f.Ret()
	default:
		f.Ret(cmp.Or(result, f.Undef(t)))
	}
	f.Block = nil
}

// finish is the last leave of a function.
func (f *function) finish(result *ir.Value) {
	f.leave(result)
	f.Finish()
}
