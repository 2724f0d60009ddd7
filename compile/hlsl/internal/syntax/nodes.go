package syntax

import "github.com/gpuobj/gpuobj/compile/internal/slab"

// nodes holds the commonest nodes, whose memory serves one declaration after another.
type nodes struct {
	names       slab.Slab[Name]
	literals    slab.Slab[Literal]
	binaries    slab.Slab[Binary]
	calls       slab.Slab[Call]
	members     slab.Slab[Member]
	types       slab.Slab[Type]
	declarators slab.Slab[Declarator]
	vars        slab.Slab[Vars]
	params      slab.Slab[Param]
	funcs       slab.Slab[Func]
	blocks      slab.Slab[Block]
	exprStmts   slab.Slab[ExprStmt]
	jumps       slab.Slab[Jump]

	exprLists       slab.Slab[Expr]
	stmtLists       slab.Slab[Stmt]
	declaratorLists slab.Slab[*Declarator]
	paramLists      slab.Slab[*Param]
}

func (n *nodes) release(keep bool) {
	n.names.Release(keep)
	n.literals.Release(keep)
	n.binaries.Release(keep)
	n.calls.Release(keep)
	n.members.Release(keep)
	n.types.Release(keep)
	n.declarators.Release(keep)
	n.vars.Release(keep)
	n.params.Release(keep)
	n.funcs.Release(keep)
	n.blocks.Release(keep)
	n.exprStmts.Release(keep)
	n.jumps.Release(keep)
	n.exprLists.Release(keep)
	n.stmtLists.Release(keep)
	n.declaratorLists.Release(keep)
	n.paramLists.Release(keep)
}
