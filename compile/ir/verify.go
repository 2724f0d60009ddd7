package ir

import (
	"slices"
	"strings"

	"github.com/gpuobj/gpuobj/container"
	"github.com/gpuobj/gpuobj/container/grow"
)

// Verify checks that m is well formed: types agree, blocks end in one terminator,
// phis match the edges, and every value is defined before it is used. It links
// each function.
func Verify(m *Module) error {
	c := verifier{m: m, checked: make([]bool, m.numConstants), heights: make([]int32, m.NumTypes())}
	c.counts = make([]int32, m.NumTypes())
	for _, t := range m.Structs {
		if err := container.SyntaxDepth.Check(c.height(t, 0)); err != nil {
			return m.Errorf(0, "type %%%q contains itself, or %v", t.Name, err)
		}
		if err := container.StructMembers.Check(c.members(t)); err != nil {
			return m.Errorf(0, "type %%%q: %v", t.Name, err)
		}
	}
	for _, g := range m.Globals {
		if fault := c.global(g); fault != "" {
			return m.Errorf(g.Pos, "variable %q: %s", g.Name(), fault)
		}
	}
	for _, f := range m.Funcs {
		if len(f.Blocks) == 0 {
			continue
		}
		if strings.HasPrefix(f.Name(), "llvm.") {
			return m.Errorf(f.Pos, "function %q: an intrinsic cannot have a body", f.Name())
		}
		if at, fault := c.function(f); fault != "" {
			if at == f.Value {
				return m.Errorf(f.Pos, "function %q: %s", f.Name(), fault)
			}
			return m.Errorf(at.Pos, "%s in function %q: %s", at.Op, f.Name(), fault)
		}
	}
	return nil
}

// verifier's methods return what is wrong, or "".
type verifier struct {
	m       *Module
	checked []bool  // by constant id
	heights []int32 // by type id
	counts  []int32 // by type id: the result of members

	f      *Function
	dom    *Dominators // nil until it is needed
	placed []*Block    // by block id
	ranks  []int32     // by value id: the position in its block, from 1
	edges  []int32     // by block id; all zero between phis
	inputs []*Value    // by block id; scratch for a phi
}

// height returns how deeply t nests by value, or something past the limit.
func (c *verifier) height(t *Type, depth int) int {
	if !t.IsComposite() && t.Kind != Target || depth > container.SyntaxDepth.Max {
		return depth
	}
	if c.heights[t.ID] == 0 {
		deepest, parts := depth+1, t.Fields
		if t.Elem != nil {
			parts = []*Type{t.Elem}
		}
		for _, part := range parts {
			if deepest = max(deepest, c.height(part, depth+1)); deepest > container.SyntaxDepth.Max {
				return deepest
			}
		}
		c.heights[t.ID] = int32(deepest - depth)
	}
	return depth + int(c.heights[t.ID])
}

// members counts the fields in t at every depth, up to just past the limit. Passes visit
// each of them, and a few structs that each hold two of the last have very many.
func (c *verifier) members(t *Type) int {
	for t.Kind == Array {
		t = t.Elem
	}
	if (t.Kind == Struct || t.Kind == Target) && c.counts[t.ID] == 0 {
		for _, field := range t.Fields {
			c.counts[t.ID] = int32(min(int(c.counts[t.ID])+1+c.members(field), container.StructMembers.Max+1))
		}
	}
	return int(c.counts[t.ID])
}

func (c *verifier) global(g *Global) string {
	switch {
	case !g.Content.IsStorable():
		return "no variable can have this type"
	case g.Init == nil:
		return ""
	case g.Init.IsLocal() || !same(g.Init.Type, g.Content):
		return "the initialiser must be a constant of the variable's type"
	}
	return c.constant(g.Init)
}

func (c *verifier) constant(v *Value) string {
	if len(v.Args) == 0 || c.checked[v.ID] {
		return ""
	}
	c.checked[v.ID] = true
	for _, arg := range v.Args {
		if arg.IsLocal() {
			return "a constant uses a value that is not constant"
		}
		if fault := c.constant(arg); fault != "" {
			return fault
		}
	}
	if fault := v.TypeFault(); fault != "" {
		return "constant " + v.Op.String() + ": " + fault
	}
	return ""
}

func (c *verifier) function(f *Function) (at *Value, fault string) {
	c.f, c.placed, c.ranks = f, grow.Reuse(c.placed, f.NumBlocks()), grow.Reuse(c.ranks, f.NumValues())
	c.edges, c.inputs = grow.Reuse(c.edges, f.NumBlocks()), grow.Reuse(c.inputs, f.NumBlocks())
	for _, b := range f.Blocks {
		if b.Func != f || c.placed[b.ID] != nil {
			return f.Value, "a block is listed twice or belongs elsewhere"
		}
		c.placed[b.ID] = b
	}
	for _, b := range f.Blocks {
		if at, fault := c.layout(b); fault != "" {
			return at, fault
		}
	}
	c.dom = nil
	f.Graph().Link()
	if preds := f.Blocks[0].Preds; len(preds) > 0 {
		return preds[0].Terminator(), "the entry block cannot be branched to"
	}
	for _, b := range f.Blocks {
		for _, v := range b.Instrs {
			if fault := c.instruction(v); fault != "" {
				return v, fault
			}
		}
	}
	return nil, ""
}

func (c *verifier) isPlaced(b *Block) bool { return b != nil && b.Func == c.f && c.placed[b.ID] == b }

// layout checks all that computing dominators relies on.
func (c *verifier) layout(b *Block) (at *Value, fault string) {
	if b.Terminator() == nil {
		return c.f.Value, "a block has no terminator"
	}
	if b.Merge != nil && !c.isPlaced(b.Merge) || b.Continue != nil && !c.isPlaced(b.Continue) {
		return b.Terminator(), "its merge or continue block is not in the function"
	}
	for i, v := range b.Instrs {
		switch {
		case v.Op < OpAdd:
			return v, "this is not an instruction"
		case v.Block != b || int(v.ID) >= len(c.ranks) || c.ranks[v.ID] != 0:
			return v, "it is listed twice or belongs to another block"
		case v.Op.IsTerminator() && i < len(b.Instrs)-1:
			return v, "a terminator must end its block"
		case v.Op == OpPhi && i > 0 && b.Instrs[i-1].Op != OpPhi:
			return v, "phis must come first in their block"
		}
		for _, target := range v.Targets() {
			if !c.isPlaced(target) {
				return v, "it names a block that is not in the function"
			}
		}
		c.ranks[v.ID] = int32(i + 1)
	}
	return nil, ""
}

func (c *verifier) instruction(v *Value) string {
	if slices.Contains(v.Args, nil) {
		return "an operand is missing"
	}
	if fault := v.TypeFault(); fault != "" {
		return fault
	}
	for i, arg := range v.Args {
		if fault := c.operand(v, i, arg); fault != "" {
			return fault
		}
	}
	switch result := c.f.Signature.Elem; v.Op {
	case OpPhi:
		return c.phi(v)
	case OpRet:
		if (result.Kind == Void) != (len(v.Args) == 0) || len(v.Args) == 1 && !same(v.Args[0].Type, result) {
			return "the value does not have the function's result type"
		}
	}
	return ""
}

func (c *verifier) operand(user *Value, i int, arg *Value) string {
	switch {
	case arg.Removed():
		return "it uses an instruction that was removed"
	case !arg.IsLocal():
		return c.constant(arg)
	case arg.Op == OpParam:
		if arg.Imm >= uint64(len(c.f.Params)) || c.f.Params[arg.Imm] != arg {
			return "it uses another function's parameter"
		}
		return ""
	case arg.Block.Func != c.f || c.ranks[arg.ID] == 0:
		return "it uses an instruction that is not in the function"
	}
	from := user.Block
	if user.Op == OpPhi {
		from = user.Targets()[i]
	}
	early := user.Op != OpPhi && arg.Block == from && c.ranks[arg.ID] >= c.ranks[user.ID]
	if !early && arg.Block == from {
		return ""
	}
	if c.dom == nil {
		c.dom = c.f.Dominators()
	}
	if (early || !c.dom.Dominates(arg.Block, from)) && c.dom.Reachable(from) {
		return "the definition of an operand does not dominate this use"
	}
	return ""
}

func (c *verifier) phi(v *Value) string {
	const mismatch = "it needs one value for each edge into its block"
	if len(v.Targets()) != len(v.Block.Preds) {
		return mismatch
	}
	for _, pred := range v.Block.Preds {
		c.edges[pred.ID]++
		c.inputs[pred.ID] = nil
	}
	for i, from := range v.Targets() {
		if c.edges[from.ID]--; c.edges[from.ID] < 0 {
			return mismatch
		}
		if other := c.inputs[from.ID]; other != nil && other != v.Args[i] {
			return "it has different values for one predecessor"
		}
		c.inputs[from.ID] = v.Args[i]
	}
	return ""
}
