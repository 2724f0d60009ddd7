package directx

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/dxbc"
)

// Shapes gives the resource that each of DXIL's texture kinds stands for.
var Shapes = [...]ir.Resource{
	dxbc.KindTexture1D:               {Shape: ir.Texture1D},
	dxbc.KindTexture2D:               {Shape: ir.Texture2D},
	dxbc.KindTexture2DMS:             {Shape: ir.Texture2D, Multisampled: true},
	dxbc.KindTexture3D:               {Shape: ir.Texture3D},
	dxbc.KindTextureCube:             {Shape: ir.TextureCube},
	dxbc.KindTexture1DArray:          {Shape: ir.Texture1D, Arrayed: true},
	dxbc.KindTexture2DArray:          {Shape: ir.Texture2D, Arrayed: true},
	dxbc.KindTexture2DMSArray:        {Shape: ir.Texture2D, Arrayed: true, Multisampled: true},
	dxbc.KindTextureCubeArray:        {Shape: ir.TextureCube, Arrayed: true},
	dxbc.KindTypedBuffer:             {Shape: ir.TypedBuffer},
	dxbc.KindRawBuffer:               {Shape: ir.RawBuffer},
	dxbc.KindStructuredBuffer:        {Shape: ir.StructuredBuffer},
	dxbc.KindCBuffer:                 {Shape: ir.ConstantBuffer},
	dxbc.KindSampler:                 {Shape: ir.Sampler},
	dxbc.KindTBuffer:                 {Shape: ir.TextureBuffer},
	dxbc.KindRTAccelerationStructure: {Shape: ir.AccelerationStructure},
	dxbc.KindFeedbackTexture2D:       {Shape: ir.FeedbackTexture},
	dxbc.KindFeedbackTexture2DArray:  {Shape: ir.FeedbackTexture, Arrayed: true},
}

// convertType returns the IR's own type for one of the target's, or nil if it has none.
func (im *importer) convertType(t *ir.Type) *ir.Type {
	if im.types[t] == nil {
		if t.Name == "dx.Layout" && len(t.Fields) == 1 && len(t.Ints()) == len(t.Fields[0].Fields)+1 {
			im.types[t] = im.placedStruct(t.Fields[0], t.Ints()[1:])
		} else if resource, elem := im.describe(t); resource.Shape != 0 {
			im.types[t] = im.HandleType(resource, elem)
		}
	}
	return im.types[t]
}

// retype gives the handles in a function their types.
func (im *importer) retype(f *ir.Function) {
	isResource := func(t *ir.Type) bool { return t.Holds(ir.Target) }
	if isResource(f.Signature.Elem) || slices.ContainsFunc(f.Signature.Fields, isResource) {
		im.failf(f.Pos, "%s takes or returns a resource, which no function in DXIL can", f.Name())
	}
	for v := range f.Instrs() {
		if v.Type.Kind != ir.Target {
			continue
		} else if t := im.convertType(v.Type); t != nil && t.Kind == ir.Handle {
			v.Type = t
		} else {
			im.failf(v.Pos, "%s with these parameters is not a resource type", v.Type.Name)
		}
	}
}

func (im *importer) describe(t *ir.Type) (r ir.Resource, elem *ir.Type) {
	var n [4]uint32
	if copy(n[:], t.Ints()); len(t.Fields) > 0 {
		elem = t.Fields[0]
	}
	kind := func(n uint32) ir.Resource {
		if n >= uint32(len(Shapes)) {
			return ir.Resource{}
		}
		return Shapes[n]
	}
	switch typed := elem != nil && elem.Scalar().IsElement(); {
	case t.Name == "dx.Sampler":
		return ir.Resource{Shape: ir.Sampler, Comparison: n[0] == 1}, nil
	case t.Name == "dx.FeedbackTexture":
		r = kind(n[1])
		r.Writable, r.Param = true, n[0]
		return r, nil
	case t.Name == "dx.CBuffer" && elem != nil && im.constants(elem).Kind == ir.Struct:
		return ir.Resource{Shape: ir.ConstantBuffer}, im.constants(elem)
	case t.Name == "dx.RawBuffer" && elem == im.I8:
		return ir.Resource{Shape: ir.RawBuffer, Writable: n[0] != 0, Ordered: n[1] != 0}, nil
	case t.Name == "dx.RawBuffer" && elem != nil:
		return ir.Resource{Shape: ir.StructuredBuffer, Writable: n[0] != 0, Ordered: n[1] != 0}, elem
	case t.Name == "dx.TypedBuffer" && typed:
		r = ir.Resource{Shape: ir.TypedBuffer, Ordered: n[1] != 0}
	case t.Name == "dx.Texture" && typed && n[3] < uint32(dxbc.KindTypedBuffer):
		r = kind(n[3])
		r.Ordered = n[1] != 0
	case t.Name == "dx.MSTexture" && typed && kind(n[3]).Multisampled:
		r = kind(n[3])
		r.Param = n[1]
	default:
		return r, nil
	}
	if r.Writable = n[0] != 0; n[2] != 0 && elem.Scalar().Kind == ir.Int {
		elem = im.WithScalar(elem, im.SignedInt(elem.Scalar().Bits, ir.Signed))
	}
	return r, elem
}

// constants returns t with each dx.Layout in it turned into a struct that has offsets.
func (im *importer) constants(t *ir.Type) *ir.Type {
	switch {
	case t.Kind == ir.Array:
		return im.Array(im.constants(t.Elem), t.Len)
	case t.Kind == ir.Target && im.convertType(t) != nil:
		return im.convertType(t)
	}
	return t
}

func (im *importer) placedStruct(t *ir.Type, offsets []uint32) *ir.Type {
	placed, members := im.NewStruct(t.Name), make([]ir.Member, len(t.Fields))
	for i, field := range t.Fields {
		placed.Fields = append(placed.Fields, im.constants(field))
		members[i].PackOffset = ir.Some(offsets[i])
	}
	placed.SetMembers(members)
	return placed
}

// binding identifies a resource. Without a register, its place is its turn to get one.
type binding struct {
	handle             *ir.Type
	space, place, size uint32
	implicit           bool
}

// bind returns the handle that a call of handlefrombinding or handlefromimplicitbinding gives.
// Older modules have a flag for a non-uniform index before the name.
func (c *converter) bind(call *ir.Value, implicit bool) *ir.Value {
	args := call.CallArgs()
	if len(args) < 5 || call.Type.Kind != ir.Handle || args[3].Type != c.I32 ||
		slices.ContainsFunc(args[:3], func(arg *ir.Value) bool { return arg.Op != ir.OpConst }) {
		return c.reject(call, "needs a constant space, register and size, an index and a name, and gives a handle")
	}
	key := binding{call.Type, uint32(args[0].Imm), uint32(args[1].Imm), uint32(args[2].Imm), implicit}
	if implicit {
		key.space, key.place = key.place, key.space
	}
	g := c.bound[key]
	if g == nil {
		g = c.declare(key, stringAt(args[len(args)-1]))
		g.Pos = call.Pos
	}
	pointer, index := g.Value, args[3]
	if g.Content.Kind == ir.Array {
		if args[4] == c.ConstBool(true) {
			index = c.GPU(ir.NonUniform, index.Type, index)
		}
		pointer = c.PartPointer(pointer, index)
	}
	return c.Load(call.Type, pointer)
}

func (im *importer) declare(key binding, name string) *ir.Global {
	content := key.handle
	if key.size != 1 {
		content = im.Array(content, max(int(int32(key.size)), 0))
	}
	g := im.NewGlobal(name, content, ir.SpaceResource)
	if g.Binding = (&ir.Binding{Space: ir.Some(key.space)}); !key.implicit {
		g.Binding.Register = ir.Some(key.place)
	}
	im.bound[key] = g
	return g
}

// stringAt returns the text in the constant that a pointer names, or "".
func stringAt(pointer *ir.Value) string {
	var text strings.Builder
	if g := pointer.Root().Global(); g != nil && g.Init != nil {
		for _, char := range g.Init.Args {
			if char.Imm == 0 {
				break
			}
			text.WriteByte(byte(char.Imm))
		}
	}
	return text.String()
}

// orderResources lists the resources by register, and then in their turn to get one.
func (im *importer) orderResources() {
	ranks := map[*ir.Global]uint64{}
	for key, g := range im.bound {
		if ranks[g] = uint64(key.space)<<32 | uint64(key.place); key.implicit {
			ranks[g] |= dxbc.Unbounded << 32
		}
	}
	slices.SortStableFunc(im.Globals, func(a, b *ir.Global) int { return cmp.Compare(ranks[a], ranks[b]) })
}
