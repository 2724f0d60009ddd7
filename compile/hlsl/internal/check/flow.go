package check

import (
	"slices"

	"github.com/gpuobj/gpuobj/compile/hlsl/internal/token"
	"github.com/gpuobj/gpuobj/compile/hlsl/internal/tree"
	"github.com/gpuobj/gpuobj/compile/hlsl/internal/types"
)

// exit is a set of ways in which control can leave a statement, other than by returning.
type exit uint8

const (
	fallsThrough exit = 1 << iota
	breaks
	continues
)

// exits returns the ways out of a statement. It follows only the live side of a constant condition.
func exits(s tree.Stmt) exit {
	switch s := s.(type) {
	case tree.Block:
		ways := fallsThrough
		for i := 0; i < len(s) && ways&fallsThrough != 0; i++ {
			ways = ways&^fallsThrough | exits(s[i])
		}
		return ways
	case *tree.If:
		switch {
		case isAlways(s.Cond, 1):
			return exits(s.Then)
		case isAlways(s.Cond, 0):
			return exits(s.Else)
		}
		return exits(s.Then) | exits(s.Else)
	case *tree.Loop:
		ways := exits(s.Body)
		tested := !s.TestLast || ways&(fallsThrough|continues) != 0
		if ways&breaks != 0 || tested && s.Cond != nil && !isAlways(s.Cond, 1) {
			return fallsThrough
		}
		return 0
	case *tree.Switch:
		return switchExits(s)
	case *tree.Jump:
		switch s.Word {
		case token.Break:
			return breaks
		case token.Continue:
			return continues
		case token.Return:
			return 0
		}
	}
	return fallsThrough
}

func switchExits(s *tree.Switch) exit {
	var ways exit
	for _, c := range s.Cases {
		ways = ways&^fallsThrough | exits(c.Body)
	}
	// A switch on an enum is taken to cover it, and one on a constant to have its case.
	_, decided := tree.Constant(s.Value)
	if convert, ok := s.Value.(*tree.Convert); ok && convert.X.Type().Kind == types.KindEnum {
		decided = true
	}
	if ways&breaks != 0 || !decided && !slices.ContainsFunc(s.Cases, func(c *tree.Case) bool { return c.Default }) {
		ways |= fallsThrough
	}
	return ways &^ breaks
}

func isAlways(condition tree.Expr, value uint64) bool {
	leaves, ok := tree.Constant(condition)
	return ok && leaves[0] == value
}
