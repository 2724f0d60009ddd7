package directx

import (
	"slices"

	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/compile/opt"
)

// Clang keeps handles in memory, in objects that it copies and passes by address, and DXIL cannot.

// handleSize is the bytes that LLVM gives a handle.
const handleSize = 4

// slot is a place in a variable that holds a handle.
type slot struct {
	variable, offset *ir.Value
}

// holdsReference reports whether v is a variable that DXIL cannot keep in memory.
func holdsReference(v *ir.Value) bool {
	return v.Op == ir.OpAlloca && (v.Elem().Holds(ir.Target) || v.Elem().Holds(ir.Pointer))
}

// freeHandles takes the handles out of memory.
func (im *importer) freeHandles() {
	for _, f := range im.Definitions() {
		opt.Prune(f)
		im.exposeHandles(f)
		im.retype(f)
		im.localizeHandles(f)
	}
	for _, f := range im.Definitions() {
		im.remakeHandles(f)
		im.addressMembers(f)
	}
}

// exposeHandles makes every access to a handle in memory a load or store of just that, from a known variable.
func (im *importer) exposeHandles(f *ir.Function) {
	if !slices.ContainsFunc(f.Blocks[0].Instrs, holdsReference) {
		return
	}
	for opt.Promote(f) {
	}
	c := &converter{importer: im, Module: im.Module}
	f.Rewrite(func(b *ir.Builder, v *ir.Value) *ir.Value {
		if c.Builder = b; v.Callee() != nil && opt.IsIntrinsic(v.Callee(), "memcpy") && holdsReference(v.Args[0].Root()) {
			return c.transfer(v)
		}
		return v
	})
	opt.SplitAccesses(f)
}

// table names the local array that takes over a variable's handles of one type.
type table struct {
	variable *ir.Value
	handle   *ir.Type
}

// localizeHandles moves the handles of each variable that f stores one in to local arrays, and from those to values.
// An array with a varying index stays. What was stored in global variables is noted for other functions.
func (im *importer) localizeHandles(f *ir.Function) {
	own := map[*ir.Value]bool{}
	for v := range f.Instrs() {
		if v.Op == ir.OpStore && isHandle(v.Args[0].Type) && v.Address().Root().VariableType() != nil {
			own[v.Address().Root()] = true
		}
	}
	if len(own) == 0 {
		return
	}
	start, tables := ir.NewBuilder(f), map[table]*ir.Value{}
	start.Block = &ir.Block{}
	f.Rewrite(func(b *ir.Builder, v *ir.Value) *ir.Value {
		pointer := v.Address()
		if pointer == nil || !isHandle(v.AccessedType()) || !own[pointer.Root()] {
			return v
		} else if v.Op == ir.OpStore && v.Args[0].IsUndefined() {
			return nil
		}
		key := table{pointer.Root(), v.AccessedType()}
		if tables[key] == nil {
			t := b.Array(key.handle, im.sizeOf(key.variable.VariableType())/handleSize)
			tables[key] = start.Emit(ir.OpAlloca, b.Pointer(t, ir.SpacePrivate))
			tables[key].SetElem(t)
		}
		if v.Op == ir.OpStore && !key.variable.IsLocal() {
			at := slot{key.variable, im.offsetOf(b, pointer)}
			im.stored[at] = append(im.stored[at], v.Args[0])
		}
		v.Args[len(v.Args)-1] = b.PartPointer(tables[key], im.indexOf(b, pointer, handleSize))
		return v
	})
	f.Blocks[0].Insert(0, start.Block.Instrs...)
	opt.SplitVariables(f)
	opt.Promote(f)
}

func isHandle(t *ir.Type) bool { return t.Kind == ir.Handle || t.Kind == ir.Target }

// remakeHandles replaces each load of a handle from a variable that only other functions fill.
func (im *importer) remakeHandles(f *ir.Function) {
	f.Rewrite(func(b *ir.Builder, v *ir.Value) *ir.Value {
		if v.Op != ir.OpLoad || v.Type.Kind != ir.Handle || isTable(v.Args[0].Root()) {
			return v
		}
		return im.remake(b, v.Args[0], v.Type)
	})
}

func isTable(v *ir.Value) bool { return v.Op == ir.OpAlloca && v.Elem().Holds(ir.Handle) }

// remake repeats the call that made the one handle ever stored at a pointer.
func (im *importer) remake(b *ir.Builder, pointer *ir.Value, t *ir.Type) *ir.Value {
	if call := onlyBinding(im.stored[slot{pointer.Root(), im.offsetOf(b, pointer)}]); call != nil && call.Type == t {
		return b.Like(call, t, call.Args...)
	}
	im.failf(b.Pos, "this handle does not come from one binding with a constant index")
	return b.Undef(t)
}

// onlyBinding returns the call with constant arguments that all the handles are, or nil.
func onlyBinding(handles []*ir.Value) (call *ir.Value) {
	for _, handle := range handles {
		handle = handle.Current()
		if handle.Op != ir.OpCall || slices.ContainsFunc(handle.Args, (*ir.Value).IsLocal) ||
			call != nil && !slices.Equal(handle.Args, call.Args) {
			return nil
		}
		call = handle
	}
	return call
}
