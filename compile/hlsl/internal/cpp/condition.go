package cpp

import (
	"strings"

	"github.com/gpuobj/gpuobj/compile/hlsl/internal/token"
	"github.com/gpuobj/gpuobj/container"
)

// integer is a value in an #if, where all arithmetic has 64 bits.
type integer struct {
	bits     uint64
	unsigned bool
}

func truth(b bool) integer {
	if b {
		return integer{bits: 1}
	}
	return integer{}
}

// evaluator computes the expression of an #if.
type evaluator struct {
	unit   *token.Unit
	tokens []token.Token // the last is EOF
	depth  int
	unused int // depth of operands whose value cannot matter
	failed bool
}

func (p *Preprocessor) evaluate(pos token.Pos, line []token.Token) bool {
	e := evaluator{unit: p.unit, tokens: append(p.drain(line, p.nextInCondition), token.Token{Pos: pos})}
	value := e.conditional()
	e.expect(token.None)
	return !e.failed && value.bits != 0
}

// nextInCondition is next, except that it turns a use of defined into true or false.
func (p *Preprocessor) nextInCondition() token.Token {
	t := p.next()
	if t.Sym != token.Defined {
		return t
	}
	name := p.raw()
	closed := true
	if name.Sym == token.LParen {
		name = p.raw()
		closed = p.raw().Sym == token.RParen
	}
	if name.Kind != token.Ident || !closed {
		p.unit.Errorf(t.Pos, "'defined' needs a macro name")
	}
	if t.Sym = token.False; p.lookup(name.Sym) != nil {
		t.Sym = token.True
	}
	return t
}

func (e *evaluator) fail(pos token.Pos, msg string) {
	if !e.failed {
		e.unit.Errorf(pos, "%s", msg)
	}
	e.failed, e.tokens = true, e.tokens[len(e.tokens)-1:]
}

func (e *evaluator) take() token.Token {
	t := e.tokens[0]
	if t.Kind != token.EOF {
		e.tokens = e.tokens[1:]
	}
	return t
}

func (e *evaluator) expect(sym token.Sym) {
	switch t := e.take(); {
	case t.Sym == sym:
	case sym == token.None:
		e.fail(t.Pos, "expected an operator in preprocessor expression")
	default:
		e.fail(t.Pos, "expected '"+sym.Spelling()+"' in preprocessor expression")
	}
}

// operand evaluates with read. Division by zero is no error in an operand that is not used.
func (e *evaluator) operand(used bool, read func() integer) integer {
	e.depth++
	e.unit.Limit(e.tokens[0].Pos, container.SyntaxDepth, e.depth)
	if !used {
		e.unused++
		defer func() { e.unused-- }()
	}
	value := read()
	e.depth--
	return value
}

func (e *evaluator) conditional() integer {
	condition := e.binary(1)
	if e.tokens[0].Sym != token.Question {
		return condition
	}
	e.take()
	result := e.operand(condition.bits != 0, e.conditional)
	e.expect(token.Colon)
	other := e.operand(condition.bits == 0, e.conditional)
	if condition.bits == 0 {
		result, other = other, result
	}
	return integer{result.bits, result.unsigned || other.unsigned}
}

func (e *evaluator) binary(least int) integer {
	x := e.unary()
	for e.tokens[0].Sym.Precedence() >= least {
		op := e.take()
		decided := op.Sym == token.AndAnd && x.bits == 0 || op.Sym == token.OrOr && x.bits != 0
		x = e.apply(op, x, e.operand(!decided, func() integer { return e.binary(op.Sym.Precedence() + 1) }))
	}
	return x
}

func (e *evaluator) apply(op token.Token, x, y integer) integer {
	unsigned := x.unsigned || y.unsigned
	switch {
	case op.Sym == token.AndAnd:
		return truth(x.bits != 0 && y.bits != 0)
	case op.Sym == token.OrOr:
		return truth(x.bits != 0 || y.bits != 0)
	case op.Sym.IsComparison() && unsigned:
		return truth(token.Compare(op.Sym, x.bits, y.bits))
	case op.Sym.IsComparison():
		return truth(token.Compare(op.Sym, int64(x.bits), int64(y.bits)))
	case op.Sym == token.Shl || op.Sym == token.Shr:
		unsigned = x.unsigned
	}
	bits, ok := token.Arithmetic(op.Sym, x.bits, y.bits, unsigned)
	if !ok && e.unused == 0 {
		e.fail(op.Pos, "division by zero in preprocessor expression")
	}
	return integer{bits, unsigned}
}

func (e *evaluator) unary() integer {
	t := e.take()
	switch t.Sym {
	case token.LParen:
		defer e.expect(token.RParen)
		return e.operand(true, e.conditional)
	case token.Plus:
		return e.operand(true, e.unary)
	case token.Minus:
		x := e.operand(true, e.unary)
		return integer{-x.bits, x.unsigned}
	case token.Tilde:
		x := e.operand(true, e.unary)
		return integer{^x.bits, x.unsigned}
	case token.Not:
		return truth(e.operand(true, e.unary).bits == 0)
	}
	switch t.Kind {
	case token.Ident:
		return truth(t.Sym == token.True)
	case token.Char:
		return integer{bits: token.CharValue(e.unit.Text(t.Sym))}
	case token.Number:
		n, err := token.ParseNumeral(e.unit.Text(t.Sym))
		if err != nil || n.IsFloat {
			e.fail(t.Pos, "expected an integer in preprocessor expression")
		}
		return integer{n.Int, strings.Contains(n.Suffix, "u") || int64(n.Int) < 0}
	}
	e.fail(t.Pos, "expected a value in preprocessor expression")
	return integer{}
}
