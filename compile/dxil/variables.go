package dxil

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/gpuobj/gpuobj/compile/internal/layout"
	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/container"
)

// variable is a local, static or groupshared variable, or a payload. DXIL keeps no
// vectors or nested arrays in memory, so each scalar field becomes a piece: one flat
// array with an element for every copy of that field. A variable whose address is
// handed on stays whole, as a record.
type variable struct {
	root    *ir.Value
	layout  *layout.Layout
	whole   bool
	linked  bool              // another library may see its record
	loose   bool              // the constant in an offset need not tell which field it leads to
	storage map[int]*ir.Value // the pieces by their first offset, or the record at 0
}

// memoryRule is how variables, and buffers other than those of constants, are laid out.
func (p *Program) memoryRule() layout.Rule {
	if p.fromLLVM {
		return layout.LLVM
	}
	return layout.Packed
}

// findVariables decides how each variable is stored. In LLVM IR, one whose address is
// handed on is left as it is, since anything may be done with that.
func (p *Program) findVariables() {
	escapes, rowMajor, ofMesh := map[*ir.Value]bool{}, map[*ir.Value]bool{}, map[*ir.Value]bool{}
	for _, e := range p.entries {
		if e.Stage == ir.Mesh && e.Payload != nil {
			ofMesh[e.Payload.Value] = true
		}
	}
	var roots []*ir.Value
	loose := map[*ir.Value]bool{}
	for _, g := range p.m.Globals {
		if g.Type.Space < ir.SpaceInput && g.Binding == nil || g.Type.Space == ir.SpacePayload {
			roots, escapes[g.Value] = append(roots, g.Value), escapes[g.Value] || g.Type.Space == ir.SpacePayload
			markAddresses(g.Init, escapes)
		}
	}
	for _, f := range p.m.Definitions() {
		for i, param := range f.Params {
			if param.Type.Kind == ir.Pointer {
				roots, escapes[param] = append(roots, param), true
				rowMajor[param] = f.Attrs.Param(i).Has(ir.RowMajorAttribute)
			}
		}
		for v := range f.Instrs() {
			if v.Op == ir.OpAlloca {
				roots, escapes[v] = append(roots, v), escapes[v] || len(v.Args) > 0 && v.Args[0].Imm != 1
			}
			for i, arg := range v.Args {
				if p.fromLLVM && p.isLoose(arg) {
					loose[arg.Root()] = true
				}
				if arg.Type.Kind == ir.Pointer && v.Root() == v && (v.Address() != arg || v.Op == ir.OpStore && i == 0) {
					escapes[arg.Root()] = true
					if v.GPU() == ir.DispatchMesh {
						ofMesh[arg.Root()] = true
					} else if v.Callee() != nil && v.Callee().Attrs.Param(i).Has(ir.RowMajorAttribute) {
						rowMajor[arg.Root()] = true
					}
				}
			}
		}
	}
	for _, root := range roots {
		if t := contentOf(root); !p.fromLLVM || !escapes[root] && !t.Holds(ir.Pointer) {
			if loose[root] {
				t = p.flattened(t)
			}
			p.variables[root] = &variable{
				root: root, layout: p.layouts.Of(p.memoryRule(), t, rowMajor[root]), storage: map[int]*ir.Value{},
				whole: escapes[root], linked: escapes[root] && !ofMesh[root], loose: loose[root],
			}
		}
	}
}

// isLoose reports whether v is a GEP that steps backwards, or by a varying count of bytes.
func (p *Program) isLoose(v *ir.Value) bool {
	if v.Op != ir.OpGEP || len(v.Args) == 1 {
		return false
	}
	backwards := func(index *ir.Value) bool { return index.Op == ir.OpConst && index.Int64() < 0 }
	return v.Elem() == p.m.I8 && v.Args[1].IsLocal() || slices.ContainsFunc(v.Args[1:], backwards)
}

// flattened returns an array of integers that covers a t with structs in it, or t itself if its scalars differ in size.
func (p *Program) flattened(t *ir.Type) *ir.Type {
	if bits := commonBits(t); bits >= 16 && t.Holds(ir.Struct) {
		return p.m.Array(p.m.Int(bits), p.layouts.Of(layout.LLVM, t, false).Size/(bits/8))
	}
	return t
}

// commonBits returns the size of every scalar in t, or 0 if they have no one size.
func commonBits(t *ir.Type) (bits int) {
	if t = t.Repeated(); t.Kind != ir.Struct {
		return t.Bits
	}
	for i, field := range t.Fields {
		own := commonBits(field)
		if i > 0 && own != bits {
			return 0
		}
		bits = own
	}
	return bits
}

func markAddresses(constant *ir.Value, taken map[*ir.Value]bool) {
	if constant == nil || !constant.Type.Holds(ir.Pointer) {
		return
	}
	taken[constant] = true
	for _, arg := range constant.Args {
		markAddresses(arg, taken)
	}
}

func contentOf(root *ir.Value) *ir.Type { return cmp.Or(root.VariableType(), root.Type.Elem) }

// place is where a part of a variable lies in its storage.
type place struct {
	layout *layout.Layout
	piece  int      // the offset of the part's first copy
	count  int      // how many copies there are
	index  offset   // which of them it is
	path   []offset // the indices that lead to it in a record
	bytes  offset   // more of the index, where LLVM IR computes it in bytes
}

// locate descends to the scalar at an offset, or stops at a part of type t. It
// reports whether one starts there.
func (v *variable) locate(at offset, t *ir.Type) (p place, found bool) {
	p.layout, p.count = v.layout, 1
	for p.layout.Type.IsComposite() && (p.layout.Type != t || at.constant != 0 || at.terms != nil) {
		if item := p.layout.Item(); item != p.layout && item.Size > 0 {
			whole, rest := at.divide(item.Size)
			if rest.terms != nil && item.Fields == nil { // an offset in bytes
				whole, rest = offset{}, at
			}
			n := p.layout.Size / item.Size
			p.layout, p.count, p.index, p.path, at = item, p.count*n, p.index.scaled(n, whole), append(p.path, whole),
				rest
			continue
		}
		i := p.layout.FieldAt(at.constant)
		if i < 0 || v.loose && at.terms != nil {
			return p, false
		}
		field := p.layout.Fields[i]
		p.layout, p.piece, p.path = field.Layout, p.piece+field.Offset, append(p.path, offset{constant: i})
		at.constant -= field.Offset
	}
	p.bytes = at
	return p, at.terms != nil && p.layout != v.layout || at.constant == 0
}

// pointerTo appends the address of a part. It gives nil for one that is plainly outside
// the variable, which the validator would refuse.
func (l *lowering) pointerTo(v *variable, at offset, t *ir.Type) *ir.Value {
	p, found := v.locate(at, t)
	if !found {
		return l.unsupported(l.Pointer(t, 0), "an access that straddles the parts of a variable")
	}
	if !t.IsBool() && t.Bits != p.layout.Type.Bits {
		return l.unsupported(l.Pointer(t, 0), "reading or writing a variable as a type of another size")
	}
	if p.bytes.terms != nil {
		p.index = p.index.plus(l.sum(p.bytes, p.layout.Size), 1)
	}
	if p.count == 0 {
		return l.unsupported(l.Pointer(t, 0), "a variable or parameter that is an unbounded array")
	} else if p.index.terms == nil && (p.index.constant < 0 || p.index.constant >= p.count) {
		return nil
	}
	pointer, path := l.storageOf(v, p), p.path
	if !v.whole {
		path = []offset{p.index}[:min(p.count-1, 1)]
	}
	if len(path) == 0 {
		return pointer
	}
	indices := []*ir.Value{l.Const32(0)}
	if v.linked {
		return l.GEP(pointer.Type.Elem, pointer, l.appendShaped(indices, v.layout.Type, path)...)
	}
	for _, step := range path {
		indices = append(indices, l.sum(step, 1))
	}
	return l.GEP(pointer.Type.Elem, pointer, indices...)
}

// appendShaped appends the indices that lead along a path in a t that keeps its shape.
// The path has one step for each nest, which there takes an index for each level.
func (l *lowering) appendShaped(indices []*ir.Value, t *ir.Type, path []offset) []*ir.Value {
	for _, step := range path {
		if t.Kind == ir.Struct {
			indices, t = append(indices, l.Const32(step.constant)), t.Fields[step.constant]
			continue
		}
		for ; t.Kind == ir.Array || t.Kind == ir.Vector; t = t.Elem {
			var whole offset
			whole, step = step.divide(t.Elem.Repeats())
			indices = append(indices, l.sum(whole, 1))
		}
		if t.Kind == ir.Matrix { // its vectors only hold the scalars in order, and need not be its rows
			k, lanes := l.sum(step, 1), l.Const32(t.Elem.Lanes())
			indices = append(indices, l.Const32(0), l.Binary(ir.OpUDiv, k, lanes), l.Binary(ir.OpURem, k, lanes))
		}
	}
	return indices
}

// recordOf returns the type that holds a t within a variable that stays whole.
func (p *Program) recordOf(v *variable, t *ir.Type) *ir.Type {
	if v.linked {
		return p.types.linked(t)
	}
	return p.types.record(t)
}

func (l *lowering) newAlloca(t *ir.Type) *ir.Value {
	alloca := l.Func.NewValue(ir.OpAlloca, l.Pointer(t, 0))
	alloca.SetElem(t)
	alloca.SetAlign(l.alignment(t))
	alloca.Block = &l.prologue
	l.allocas = append(l.allocas, alloca)
	return alloca
}

func (l *lowering) storageOf(v *variable, p place) *ir.Value {
	key, t := p.piece, p.layout.Type
	if v.whole {
		key, t = 0, l.recordOf(v, v.layout.Type)
	} else if t = l.types.record(t); p.count > 1 {
		t = l.Array(t, p.count)
	}
	if v.storage[key] != nil {
		return v.storage[key]
	}
	if err := container.TypeSize.Check(p.count); err != nil {
		l.failf(l.Pos, "%v", err)
	}
	switch g := v.root.Global(); {
	case v.root.Op == ir.OpParam:
		v.storage[key], v.root.Type = v.root, l.Pointer(t, 0)
	case g != nil && g.Type.Space == ir.SpacePayload:
		v.storage[key] = l.unsupported(l.Pointer(t, 0), "a second payload")
	case g == nil:
		v.storage[key] = l.newAlloca(t)
	default:
		v.storage[key] = l.newGlobal(v, key, t)
	}
	return v.storage[key]
}

func (p *Program) alignment(t *ir.Type) uint32 {
	return uint32(p.layouts.Of(layout.Packed, t, false).Align)
}

func (l *lowering) newGlobal(v *variable, piece int, t *ir.Type) *ir.Value {
	old := v.root.Global()
	g := l.NewGlobal(old.Name(), t, old.Type.Space)
	if v.layout.Item().Fields != nil && !v.whole {
		g.SetName(g.Name() + "." + strconv.Itoa(piece))
	}
	g.Pos, g.Constant = old.Pos, old.Constant || old.SpecID.Set
	g.SetAlign(l.alignment(t))
	switch g.Linkage, g.Init = ir.Internal, l.Undef(t); {
	case old.Type.Space == ir.SpaceShared:
		g.Linkage = ir.External
	case old.Init == nil && l.fromLLVM:
		g.Linkage, g.Init = ir.External, nil
	case old.Init == nil || old.Init.IsUndefined():
	case old.Init.IsZero():
		g.Init = l.Zero(t)
	case v.whole:
		l.unsupported(t, "handing on the address of a static variable that has an initialiser")
	default:
		g.Init = l.initializer(v, piece, t)
	}
	return g.Value
}

func (l *lowering) initializer(v *variable, piece int, t *ir.Type) *ir.Value {
	scalar, count := t.Repeated(), t.Repeats()
	if err := container.FunctionSize.Check(count); err != nil {
		return l.unsupported(t, "an initialiser of this size")
	}
	values := slices.Repeat([]*ir.Value{l.Zero(scalar)}, count)
	for at, value := range l.layouts.Of(l.memoryRule(), contentOf(v.root), false).Scalars(l.Module, v.root.Global().Init) {
		if p, _ := v.locate(offset{constant: at}, value.Type); p.piece == piece && value.Op == ir.OpConst {
			values[p.index.constant] = l.Const(scalar, value.Imm)
		}
	}
	if t == scalar {
		return values[0]
	}
	return l.Aggregate(t, values)
}

// recordAddress returns the pointer to hand on in place of one into a variable.
func (l *lowering) recordAddress(pointer *ir.Value) *ir.Value {
	t := pointer.Type.Elem
	if v := l.variables[pointer.Root()]; v != nil {
		address := l.pointerTo(v, l.trace(pointer, t).offset, t)
		if address != nil && address.Type.Elem == l.recordOf(v, t) {
			return address
		}
	}
	return l.unsupported(l.Pointer(l.types.record(t), 0), "handing on the address of this value")
}
