package ir

import (
	"math/rand/v2"
	"slices"
	"testing"
	"unsafe"
)

func startFunction() *Builder {
	m := NewModule()
	b := NewBuilder(m.NewFunction("f", m.FuncType(m.Void, m.I32)))
	b.Start(b.Func.NewBlock("entry"))
	return b
}

// The memory that a dump takes, and a good part of the compiler's time, follow from this.
func TestAValueStaysSmall(t *testing.T) {
	if size := unsafe.Sizeof(Value{}); size > 72 {
		t.Errorf("a value takes %d bytes", size)
	}
}

func TestChangingAValueLeavesThoseThatSharedItsFields(t *testing.T) {
	b := startFunction()
	first, second := b.Alloca("", b.F32), b.Alloca("", b.F32)
	first.SetName("x")
	first.Attach(Attachment{Kind: "note", Node: b.MDTuple()})
	clone, like := b.Func.CloneValue(first), b.Like(first, first.Type)
	first.SetElem(b.I64)
	first.SetName("y")
	first.SetAttached(nil)
	for _, c := range []struct {
		v        *Value
		name     string
		elem     *Type
		attached int
	}{{first, "y", b.I64, 0}, {second, "", b.F32, 0}, {clone, "x", b.F32, 1}, {like, "", b.F32, 1}} {
		if c.v.Name() != c.name || c.v.Elem() != c.elem || len(c.v.Attached()) != c.attached {
			t.Errorf("got the name %q, %d bits and %d attachments, want %q, %d and %d",
				c.v.Name(), c.v.Elem().Bits, len(c.v.Attached()), c.name, c.elem.Bits, c.attached)
		}
	}

	pair := b.Undef(b.Tuple(b.Tuple(b.I32, b.I32), b.I32))
	short, long := b.Extract(pair, 0), b.Extract(pair, 0)
	if b.AddIndex(long, 1); !slices.Equal(short.Indices(), []uint32{0}) || !slices.Equal(long.Indices(), []uint32{0, 1}) {
		t.Errorf("got the paths %v and %v", short.Indices(), long.Indices())
	}
}

func TestACopyHasTargetsOfItsOwn(t *testing.T) {
	b := startFunction()
	x, y, z := b.Func.NewBlock("x"), b.Func.NewBlock("y"), b.Func.NewBlock("z")
	phi := b.Phi(b.I32)
	phi.AddIncoming(b.Const32(1), x)
	phi.SetName("named later")
	phi.AddIncoming(b.Const32(2), y)
	clone, like := b.Func.CloneValue(phi), b.Like(phi, b.I32)
	clone.Targets()[0] = z
	clone.AddIncoming(b.Const32(3), x)
	like.AddIncoming(b.Const32(4), z)
	for v, want := range map[*Value][]*Block{phi: {x, y}, clone: {z, y, x}, like: {z}} {
		if !slices.Equal(v.Targets(), want) {
			t.Errorf("value %d has %d targets, or not the %d wanted", v.ID, len(v.Targets()), len(want))
		}
	}
	if phi.Delete(); len(phi.Targets()) > 0 || clone.Name() != "named later" {
		t.Errorf("the deleted phi has %d targets, and its copy the name %q", len(phi.Targets()), clone.Name())
	}
}

func TestIncomingFindsEachEdgeInAnyOrder(t *testing.T) {
	const edges = 40
	b, r := startFunction(), rand.New(rand.NewPCG(1, 2))
	phi, preds, removed := b.Phi(b.I32), make([]*Block, edges), make([]bool, edges)
	for i := range preds {
		preds[i] = b.Func.NewBlock("")
		phi.AddIncoming(b.Const32(i), preds[i])
	}
	for _, gone := range r.Perm(edges) {
		for _, i := range r.Perm(edges) {
			if got := phi.Incoming(preds[i]); removed[i] != (got == nil) || got != nil && got != b.Const32(i) {
				t.Fatalf("edge %d, which was removed (%v), gives %v", i, removed[i], got)
			}
		}
		b.Block.RemoveEdge(preds[gone])
		removed[gone] = true
	}
}

func TestAlignmentIsKeptAsAPowerOfTwo(t *testing.T) {
	for bytes, want := range map[uint32]uint32{0: 0, 1: 1, 16: 16, 12: 4, 1 << 31: 1 << 31} {
		var v Value
		if v.SetAlign(bytes); v.Align() != want {
			t.Errorf("a multiple of %d is aligned to %d, want %d", bytes, v.Align(), want)
		}
	}
}
