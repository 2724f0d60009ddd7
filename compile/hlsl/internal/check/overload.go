package check

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/gpuobj/gpuobj/compile/hlsl/internal/tree"
	"github.com/gpuobj/gpuobj/compile/hlsl/internal/types"
)

// choice is the best overload for a call, and another that is as good, if there is one.
type choice struct {
	*function
	cost  types.Cost
	rival *function
}

// candidates returns a set's functions, and the instances of its templates that the call allows.
func (c *checker) candidates(set *overloads, s *site) []*function {
	var all []*function
	if !s.name.Templated {
		all = slices.Clip(set.funcs)
	}
	for _, f := range all {
		if !f.typed {
			c.instantiating(s.pos, f.Name, func() { c.Aloud(func() { c.signature(f) }) })
		}
	}
	for _, t := range set.templates {
		if f := c.deduceCall(s.pos, t, s.explicit, s.types, types.Invalid); f != nil {
			all = append(all, f)
		}
	}
	// A template's body is checked late, but sees a later function only through the type of an argument.
	later := func(f *function) bool { return f.ordinal > c.body.decl.Ordinal }
	if c.Context != nil && c.body != nil && !set.inRecord() && s.object == nil && !slices.ContainsFunc(s.types, isCompound) {
		all = slices.DeleteFunc(slices.Clone(all), later)
	}
	return all
}

func isCompound(t types.Type) bool { return t.Kind != types.KindScalar }

func (c *checker) best(set *overloads, s *site) choice {
	var best choice
	for _, f := range c.candidates(set, s) {
		cost, flaw := c.cost(f, s)
		if flaw != fits || f == best.function {
			continue
		}
		order := -1
		if best.function != nil {
			order = cmp.Or(cmp.Compare(cost, best.cost), cmp.Compare(s.preference(best.function), s.preference(f)))
		}
		if order < 0 {
			best = choice{function: f, cost: cost}
		} else if order == 0 {
			best.rival = f
		}
	}
	return best
}

// preference breaks ties: a plain function beats a template, a specialised template
// a general one, and a method that is as const as its object one that is not.
func (s *site) preference(f *function) int {
	const plain = 1 << 24
	rank := plain
	if f.template != nil {
		rank = f.template.weight()
	}
	if v := tree.Root(s.object); f.isConst == (v != nil && v.Const) {
		return 2*rank + 1
	}
	return 2 * rank
}

// The flaws of a candidate. Any other is the position of an argument that does not convert.
const (
	fits = -1 - iota
	wrongCount
)

func (c *checker) cost(f *function, s *site) (cost types.Cost, flaw int) {
	params := f.params()
	if n := len(s.args); n > len(params) || slices.ContainsFunc(params[n:], func(p *tree.Var) bool { return p.Init == nil }) {
		return 0, wrongCount
	}
	for i, arg := range s.types {
		p := params[i]
		if arg.Kind == types.KindStruct && arg != p.Type {
			c.complete(s.pos, arg)
		}
		if p.Storage != tree.OutParam {
			if !c.converts(arg, p.Type) {
				return 0, i
			}
			cost += types.ConversionCost(arg, p.Type)
		}
		if p.Storage != tree.InParam {
			cut := arg.IsNumeric() && (arg.NumLeaves() > p.Type.NumLeaves() || !c.converts(arg, p.Type))
			if cut || arg.Kind == types.KindObject && arg != p.Type || !c.converts(p.Type, arg) && !arg.Derives(p.Type) {
				return 0, i
			}
			if cost += types.ConversionCost(p.Type, arg); !tree.IsPlace(s.args[i]) {
				cost += types.Unassignable // so that an in parameter wins, and without one the error names the cause
			}
		}
	}
	return cost, fits
}

// takes reports whether a built-in function accepts a call. Then it wins over the program's own of that name.
func (c *checker) takes(standard *intrinsic, s *site) bool {
	sig, err := c.resolveBuiltin(standard.rows, s)
	for i := 0; err == nil && i < len(sig.Params); i++ {
		if !c.converts(s.types[i], sig.Params[i].Type) {
			return false
		}
	}
	return err == nil
}

// maxExplained is the most candidates that an error describes.
const maxExplained = 8

// explain reports a call that no overload suits, or that two suit equally.
func (c *checker) explain(set *overloads, s *site, best choice) {
	name := c.Text(s.name.Sym)
	if best.rival != nil {
		c.Errorf(s.pos, "call to '%s' is ambiguous", name)
		c.Notef(best.Pos, "candidate: %v", best.function)
		c.Notef(best.rival.Pos, "candidate: %v", best.rival)
		return
	}
	all := c.candidates(set, s)
	c.Errorf(s.pos, "no matching function for call to '%s'", name)
	for _, f := range all[:min(len(all), maxExplained)] {
		why := fmt.Sprintf("the number of arguments cannot be %d", len(s.args))
		if _, i := c.cost(f, s); i >= 0 {
			why = fmt.Sprintf("no conversion between '%v' and '%v' for argument %d", s.types[i], f.params()[i].Type, i+1)
		}
		c.Notef(f.Pos, "candidate '%v' is not viable: %s", f, why)
	}
	for _, t := range set.templates[:min(len(set.templates), maxExplained)] {
		if !slices.ContainsFunc(all, func(f *function) bool { return f.template == t }) {
			c.Notef(t.name.At, "candidate template ignored: no template arguments fit this call")
		}
	}
}
