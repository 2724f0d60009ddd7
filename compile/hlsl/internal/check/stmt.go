package check

import (
	"github.com/gpuobj/gpuobj/compile/hlsl/internal/syntax"
	"github.com/gpuobj/gpuobj/compile/hlsl/internal/token"
	"github.com/gpuobj/gpuobj/compile/hlsl/internal/tree"
	"github.com/gpuobj/gpuobj/compile/hlsl/internal/types"
)

func (c *checker) statements(stmts []syntax.Stmt) tree.Block {
	block := c.stmtLists.Make(len(stmts))[:0]
	for _, s := range stmts {
		block = append(block, c.statement(s))
	}
	return block
}

// scoped checks a statement that another one controls.
func (c *checker) scoped(s syntax.Stmt) tree.Stmt {
	if _, declares := s.(*syntax.Vars); declares {
		c.open()
		defer c.close()
	}
	return c.statement(s)
}

// statement returns an empty block for nil.
func (c *checker) statement(s syntax.Stmt) tree.Stmt {
	switch s := s.(type) {
	case *syntax.Block:
		c.open()
		defer c.close()
		return c.statements(s.Stmts)
	case *syntax.ExprStmt:
		return tree.Eval{X: c.expr(s.X)}
	case *syntax.If:
		return c.ifStatement(s)
	case *syntax.Loop:
		return c.loop(s)
	case *syntax.Switch:
		return c.switchStatement(s)
	case *syntax.Case:
		c.Errorf(s.At, "a case label must be directly inside a switch")
		return tree.Block{}
	case *syntax.Jump:
		return c.jump(s)
	}
	return c.declaration(s)
}

func (c *checker) condition(e syntax.Expr) tree.Expr {
	x := c.value(e)
	if t := x.Type(); t.IsNumeric() && !t.IsSingle() {
		return c.unsuited(x, "a condition must be a scalar, not '%v'; use any or all")
	}
	return c.convert(x, types.Of(types.Bool))
}

func (c *checker) ifStatement(s *syntax.If) tree.Stmt {
	if s.Init != nil {
		c.open()
		defer c.close()
	}
	init, checked := c.statement(s.Init), &tree.If{}
	checked.Hint, _ = c.hint(s.Attrs, false)
	checked.Cond, checked.Then = c.condition(s.Cond), c.scoped(s.Then)
	if s.Else != nil {
		checked.Else = c.scoped(s.Else)
	}
	if s.Init == nil {
		return checked
	}
	return tree.Block{init, checked}
}

func (c *checker) loop(s *syntax.Loop) tree.Stmt {
	c.open()
	defer c.close()
	init, loop := c.statement(s.Init), &tree.Loop{Pos: s.At, TestLast: s.TestLast}
	if c.Version < version2021 { // the variables of a for loop outlive it
		for _, e := range c.scope.entries {
			c.scope.parent.add(e.sym, e.entity)
		}
	}
	loop.Hint, loop.UnrollCount = c.hint(s.Attrs, true)
	loop.Before = c.statement(s.CondInit)
	if s.Cond != nil {
		loop.Cond = c.condition(s.Cond)
	}
	if s.Step != nil {
		loop.Step = c.expr(s.Step)
	}
	c.body.loops++
	if block, ok := s.Body.(*syntax.Block); ok && c.Version >= version2021 && !s.TestLast {
		loop.Body = c.statements(block.Stmts) // it cannot declare the loop's variables again
	} else {
		loop.Body = c.scoped(s.Body)
	}
	c.body.loops--
	return tree.Block{init, loop}
}

func (c *checker) switchStatement(s *syntax.Switch) tree.Stmt {
	c.open()
	defer c.close()
	init, checked := c.statement(s.Init), &tree.Switch{Value: c.value(s.Value)}
	checked.Hint, _ = c.hint(s.Attrs, false)
	t := checked.Value.Type()
	if t.NumLeaves() != 1 || t.Scalar == types.NoScalar {
		checked.Value = c.unsuited(checked.Value, "a switch needs an integer, not '%v'")
		t = types.Of(types.Int)
	}
	if t = types.Of(types.Combine(t.Scalar, types.Int)); t.Scalar.IsFloat() {
		t.Scalar = types.Int
	}
	checked.Value = c.cast(s.At, checked.Value, t)

	c.body.switches++
	labels := switchLabels{t: t, seen: map[uint64]token.Pos{}}
	current := &tree.Case{} // what comes before the first label never runs
	for _, stmt := range s.Body {
		label, ok := stmt.(*syntax.Case)
		if !ok {
			current.Body = append(current.Body, c.statement(stmt))
			continue
		}
		if len(checked.Cases) == 0 || len(current.Body) > 0 {
			current = &tree.Case{}
			checked.Cases = append(checked.Cases, current)
		}
		c.label(&labels, label, current)
	}
	c.body.switches--
	for _, declared := range c.scope.entries { // a jump to a label may skip their values
		if v, ok := declared.entity.(variable); ok {
			v.Written = true
		}
	}
	return tree.Block{init, checked}
}

// switchLabels are the labels of a switch so far.
type switchLabels struct {
	t         types.Type
	seen      map[uint64]token.Pos
	otherwise token.Pos
}

func (c *checker) label(labels *switchLabels, label *syntax.Case, into *tree.Case) {
	previous := labels.otherwise
	if label.Value == nil {
		into.Default, labels.otherwise = true, label.At
	} else if n, ok := c.integer(label.Value, "a case label"); ok {
		value := normalize(labels.t.Scalar, uint64(n))
		previous, labels.seen[value] = labels.seen[value], label.At
		into.Values = append(into.Values, value)
	} else {
		return
	}
	if previous != 0 {
		c.Errorf(label.At, "duplicate label in switch")
		c.Notef(previous, "previous label is here")
	}
}

func (c *checker) jump(s *syntax.Jump) tree.Stmt {
	jump, result := &tree.Jump{Pos: s.At, Word: s.Word}, c.body.Result
	switch {
	case s.Word == token.Break && c.body.loops+c.body.switches == 0:
		c.Errorf(s.At, "'break' is not in a loop or a switch")
	case s.Word == token.Continue && c.body.loops == 0:
		c.Errorf(s.At, "'continue' is not in a loop")
	case s.Word != token.Return:
	case s.Value == nil && result.Kind != types.KindVoid && result.IsValid():
		c.Errorf(s.At, "'%s' must return a value of type '%v'", c.body.Name, result)
	case s.Value != nil && result.Kind == types.KindVoid:
		value := c.expr(s.Value)
		if value.Type().Kind != types.KindVoid {
			c.unsuited(value, "a void function cannot return a value of type '%v'")
		}
		return tree.Block{tree.Eval{X: value}, jump}
	case s.Value != nil:
		jump.Value = c.initializer(s.Value, result)
	}
	return jump
}
