package lower

import (
	"slices"
	"strconv"
	"strings"

	"github.com/gpuobj/gpuobj/compile/amdgpu/internal/abi"
	"github.com/gpuobj/gpuobj/compile/amdgpu/internal/known"
	"github.com/gpuobj/gpuobj/compile/amdgpu/internal/mir"
	"github.com/gpuobj/gpuobj/compile/internal/layout"
	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/compile/opt"
)

// This file makes an HLSL compute shader a kernel like any other: its types become LLVM's,
// its variables bytes with Direct3D's layouts, and its system values the hardware's inputs.

func shaderEntry(f *ir.Function) *ir.Entry {
	if shader := f.Module.Shader; shader != nil {
		if i := slices.IndexFunc(shader.Entries, func(e *ir.Entry) bool { return e.Func == f }); i >= 0 {
			return shader.Entries[i]
		}
	}
	return nil
}

// spot is where a shader's pointer leads.
type spot struct {
	place
	*layout.Layout
	lane *ir.Value // in a system value, which is no memory
}

type shaderLowerer struct {
	*lowerer
	resources
	layouts layout.Cache
	spots   map[*ir.Value]spot
	handles map[*ir.Value]*ir.Type // the type that each operation's handle had
}

func (l *lowerer) shader() {
	entry := shaderEntry(l.Func)
	if entry == nil {
		return
	}
	if size := entry.WaveSize; size[0] != 0 &&
		(uint32(l.t.WaveSize) < size[0] || uint32(l.t.WaveSize) > max(size[0], size[1])) {
		l.fail(l.Void, "the shader asks for waves of %d lanes, and the target has %d", size[0], l.t.WaveSize)
	}
	s := &shaderLowerer{lowerer: l, spots: map[*ir.Value]spot{}, handles: map[*ir.Value]*ir.Type{}}
	l.kernelInputs()
	l.Func.Renumber()
	s.dropSigns()
	l.atStart(func() {
		s.bindResources()
		s.placeStatics()
	})
	l.rewrite(s.visit)
	if l.err == nil {
		opt.Simplify(l.Func)
	}
}

// plain returns a type as LLVM would have it, with a handle as the number of its argument.
func (s *shaderLowerer) plain(t *ir.Type) *ir.Type {
	switch t.Kind {
	case ir.Int:
		return s.Int(t.Bits)
	case ir.Float:
		return s.Float(t.Bits)
	case ir.Handle:
		return s.I32
	case ir.Vector, ir.Matrix:
		return s.WithScalar(t, s.plain(t.Scalar()))
	case ir.Struct:
		if t.Name == "" && len(t.Fields) == 2 { // the two results of an operation
			return s.Tuple(s.plain(t.Fields[0]), s.plain(t.Fields[1]))
		}
	}
	return t
}

func (s *shaderLowerer) plainConstant(c *ir.Value) *ir.Value {
	if c.IsLocal() {
		return c
	}
	switch t := s.plain(c.Type); {
	case c.Op == ir.OpConst:
		return s.Const(t, c.Imm)
	case t == c.Type:
		return c
	case c.Op == ir.OpZero:
		return s.Zero(t)
	case c.Op == ir.OpAggregate:
		parts := make([]*ir.Value, len(c.Args))
		for i, part := range c.Args {
			parts[i] = s.plainConstant(part)
		}
		return s.Aggregate(t, parts)
	default:
		return s.Undef(t)
	}
}

func (s *shaderLowerer) dropSigns() {
	var handles []*ir.Value // they keep their types until every user has been seen
	for v := range s.Func.Instrs() {
		if v.Op == ir.OpGPU && len(v.Args) > 0 && v.Args[0].Type.Kind == ir.Handle {
			s.handles[v] = v.Args[0].Type
		}
		if v.Type.Kind == ir.Handle {
			handles = append(handles, v)
		} else {
			v.Type = s.plain(v.Type)
		}
		for i, arg := range v.Args {
			v.Args[i] = s.plainConstant(arg)
		}
	}
	for _, v := range handles {
		v.Type = s.plain(v.Type)
	}
}

// placeStatics gives each groupshared variable and constant table a twin made of bytes.
func (s *shaderLowerer) placeStatics() {
	for _, g := range slices.Clone(s.Globals) {
		space := g.Type.Space
		if space != ir.SpaceShared && (space != ir.SpacePrivate || !g.Constant) || g.Type.Elem == nil {
			continue
		}
		shape := s.layouts.Of(layout.Packed, g.Content, false)
		twin := s.NewGlobal(".L"+s.Func.Name()+"."+strconv.Itoa(int(g.ID)), s.Array(s.I8, shape.Size), space)
		twin.Linkage, twin.Constant, twin.Type = ir.Private, g.Constant, s.Pointer(nil, space)
		twin.SetAlign(16)
		if space == ir.SpacePrivate {
			space, twin.Init = abi.Invariant, s.tableBytes(g.Init, shape)
		}
		s.spots[g.Value] = spot{place: place{space: space, address: s.asInteger(twin.Value)}, Layout: shape}
	}
}

func (s *shaderLowerer) tableBytes(table *ir.Value, shape *layout.Layout) *ir.Value {
	bytes := slices.Repeat([]*ir.Value{s.Zero(s.I8)}, shape.Size)
	for at, scalar := range shape.Scalars(s.Module, table) {
		for i := range (scalar.Type.Bits + 7) / 8 {
			bytes[at+i] = s.Const(s.I8, scalar.Imm>>(8*i))
		}
	}
	return s.Aggregate(s.Array(s.I8, shape.Size), bytes)
}

// isLowered tells the pointers that this package makes from a shader's own, which have a pointee.
func isLowered(t *ir.Type) bool { return t.Kind == ir.Pointer && t.Elem == nil }

func (s *shaderLowerer) visit(v *ir.Value) *ir.Value {
	if isLowered(v.Type) || v.Address() != nil && isLowered(v.Address().Type) {
		return v
	}
	if v.Type.Kind == ir.Pointer {
		s.spots[v] = s.locate(v)
		return nil
	}
	if v.Op == ir.OpGPU && s.handles[v] != nil {
		return s.resourceOperation(v, s.handles[v])
	}
	pointer := v.Address()
	if pointer == nil {
		return v
	}
	switch at := s.spotOf(pointer); {
	case s.err != nil:
	case at.space == ir.SpaceInput:
		return s.systemValue(at)
	case at.Type.Kind == ir.Handle && at.space == handleSpace:
		return at.address
	case at.Size == 0:
		s.fail(v.Type, "a resource in an array variable with a varying index is not supported")
	case v.Op == ir.OpLoad:
		return s.read(at)
	case v.Op == ir.OpStore:
		s.write(at, v.Args[0])
		return nil
	default:
		v.Args[0], v.Atomic.Scope = s.pointer(at.place), mir.ScopeDevice
	}
	return v
}

func (s *shaderLowerer) spotOf(pointer *ir.Value) spot {
	if at, ok := s.spots[pointer]; ok {
		return at
	}
	return s.locate(pointer)
}

// locate works out where a pointer leads, at the place where it is computed.
func (s *shaderLowerer) locate(pointer *ir.Value) spot {
	switch g := pointer.Global(); {
	case g != nil && g.Type.Space == ir.SpaceInput:
		return spot{place: place{space: ir.SpaceInput, address: pointer}}
	case pointer.Op == ir.OpAlloca:
		shape := s.layouts.Of(layout.Packed, pointer.Elem(), false)
		bytes := s.Emit(ir.OpAlloca, s.Pointer(nil, abi.Private))
		bytes.SetElem(s.Array(s.I8, shape.Size))
		bytes.SetAlign(uint32(shape.Align))
		return spot{place: place{space: abi.Private, address: s.asInteger(bytes)}, Layout: shape}
	case pointer.Op == ir.OpGEP:
		at := s.spotOf(pointer.Args[0])
		for _, index := range pointer.Args[2:] {
			if s.err == nil {
				at = s.step(at, s.plainConstant(index))
			}
		}
		return at
	case pointer.Op == ir.OpBitcast:
		return s.spotOf(pointer.Args[0])
	case pointer.Op == ir.OpGPU && s.handles[pointer] != nil:
		return s.element(pointer, s.handles[pointer])
	case g != nil && g.Content.Kind == ir.Array && g.Content.Len == 0:
		s.fail(s.Void, "%s is an unbounded array, which a kernel's arguments cannot hold", g.Name())
	case g != nil && g.Binding != nil && !isBuffer(g.Content):
		s.fail(s.Void, "%s is not supported on AMDGPU, where a kernel takes only buffers, and at most %d", g.Name(), maxBuffers)
	case g != nil:
		s.fail(s.Void, "the variable %s is of a kind that is not supported on AMDGPU", g.Name())
	default:
		s.fail(s.Void, "a pointer that comes from %v is not supported on AMDGPU", pointer.Op)
	}
	return spot{}
}

// step goes to a part of what a spot holds.
func (s *shaderLowerer) step(at spot, index *ir.Value) spot {
	switch {
	case at.space == ir.SpaceInput:
		at.lane = index
	case index.Op == ir.OpConst:
		offset, part := at.Part(int(index.Imm))
		at.address, at.Layout = s.offset(at.address, int64(offset), true), part
	default:
		at.address, at.Layout = s.indexed(at.address, index, at.Stride), at.Elem
	}
	return at
}

// indexed adds a multiple of a stride to an address, and keeps constants outermost.
func (s *shaderLowerer) indexed(address, index *ir.Value, stride int) *ir.Value {
	base, before := known.SplitOffset(address)
	rest, constant := s.peel(index, address.Type, false, peelDepth)
	if rest != nil {
		if rest = s.scale(rest, int64(stride)); base != nil {
			rest = s.add(base, rest)
		}
		base = rest
	}
	if base == nil {
		return s.like(address, before+constant*int64(stride))
	}
	return s.offset(base, before+constant*int64(stride), constant == 0)
}

// scalarAccess says what is known of an access to one scalar.
func (s *shaderLowerer) scalarAccess(v *ir.Value, at spot) *ir.Value {
	if v.SetAlign(uint32(at.Size)); s.coherent && at.space == abi.Buffer {
		v.Flags = ir.Volatile
	}
	return v
}

// read loads scalar by scalar, since the lanes of a row may lie apart. Those that do not are merged later.
func (s *shaderLowerer) read(at spot) *ir.Value {
	t := s.plain(at.Type)
	switch {
	case t.IsComposite():
		parts := make([]*ir.Value, t.NumParts())
		for i := range parts {
			parts[i] = s.read(s.step(at, s.Const32(i)))
		}
		return s.Construct(t, parts...)
	case t.IsBool():
		return s.is(ir.NE, s.scalarAccess(s.Load(s.I32, s.pointer(at.place)), at), 0)
	}
	return s.scalarAccess(s.Load(t, s.pointer(at.place)), at)
}

func (s *shaderLowerer) write(at spot, x *ir.Value) {
	if x.Type.IsComposite() {
		for i, part := range opt.Parts(s.Builder, x) {
			s.write(s.step(at, s.Const32(i)), part)
		}
		return
	}
	if x.Type.IsBool() {
		x = s.zext(x, s.I32)
	}
	s.scalarAccess(s.Store(x, s.pointer(at.place)), at)
}

func (s *shaderLowerer) systemValue(at spot) *ir.Value {
	g, size := at.address.Global(), s.out.Interface.GroupSize
	item := func(axis int) *ir.Value { return s.input(abi.ItemX + abi.Input(axis)) }
	group := func(axis int) *ir.Value { return s.input(abi.GroupX + abi.Input(axis)) }
	along := func(axis int) *ir.Value {
		switch strings.ToLower(g.Semantic.Name) {
		case "sv_groupthreadid":
			return item(axis)
		case "sv_groupid":
			return group(axis)
		case "sv_dispatchthreadid":
			return s.add(s.scale(group(axis), int64(size[axis])), item(axis))
		case "sv_groupindex":
			return s.add(s.scale(s.add(s.scale(item(2), int64(size[1])), item(1)), int64(size[0])), item(0))
		}
		return s.fail(s.I32, "the system value %s is not supported on AMDGPU", g.Name())
	}
	var lanes []*ir.Value
	whole := s.assemble(s.plain(g.Content), false, func(t *ir.Type) *ir.Value {
		x := along(min(len(lanes), 2))
		if t.Kind == ir.Int {
			x = s.zext(x, t)
		} else {
			x = s.Cast(ir.OpUIToFP, x, t)
		}
		lanes = append(lanes, x)
		return x
	})
	if at.lane == nil {
		return whole
	}
	for i, x := range lanes[1:] {
		lanes[0] = s.Select(s.is(ir.EQ, at.lane, int64(i+1)), x, lanes[0])
	}
	return lanes[0]
}
