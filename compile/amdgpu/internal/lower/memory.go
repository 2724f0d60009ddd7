package lower

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/gpuobj/gpuobj/compile/amdgpu/internal/abi"
	"github.com/gpuobj/gpuobj/compile/amdgpu/internal/known"
	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/compile/opt"
	"github.com/gpuobj/gpuobj/hsaco"
	"github.com/gpuobj/gpuobj/hsaco/isa"
)

// findInvariantLoads notes the loads of global memory that nothing can have written since
// the dispatch began. Only those may go through the scalar cache, which stores do not reach.
func (l *lowerer) findInvariantLoads() {
	f := l.Func
	l.invariant = map[*ir.Value]bool{}
	dirty := make([]bool, f.NumBlocks())
	dirty[f.Blocks[0].ID] = l.out.Interface.Kind == abi.Callable
	var spread func(b *ir.Block)
	spread = func(b *ir.Block) {
		for _, succ := range b.Succs() {
			if !dirty[succ.ID] {
				dirty[succ.ID] = true
				spread(succ)
			}
		}
	}
	for _, b := range f.Blocks {
		if dirty[b.ID] || slices.ContainsFunc(b.Instrs, mayChangeGlobalMemory) {
			spread(b)
		}
	}
	for _, b := range f.Blocks {
		written := dirty[b.ID]
		for _, v := range b.Instrs {
			written = written || mayChangeGlobalMemory(v)
			if v.Op == ir.OpLoad && v.Args[0].Type.Space == abi.Global && v.Effects()&ir.Writes == 0 &&
				(!written || v.Attachment("invariant.load") != nil || l.isReadOnlyArgument(v.Args[0].Root())) {
				l.invariant[v] = true
			}
		}
	}
}

// mayChangeGlobalMemory includes what makes other waves' stores visible.
func mayChangeGlobalMemory(v *ir.Value) bool {
	if callee := v.Callee(); callee != nil {
		return slices.ContainsFunc([]string{"store", "atomic", "barrier", "llvm.mem"},
			func(word string) bool { return strings.Contains(callee.Name, word) })
	}
	if pointer := v.Address(); pointer != nil && v.Atomic.Ordering <= ir.Monotonic {
		return v.Op != ir.OpLoad && pointer.Type.Space != abi.Shared && pointer.Type.Space != abi.Private
	}
	return v.Atomic.Ordering != ir.NotAtomic
}

func (l *lowerer) isReadOnlyArgument(root *ir.Value) bool {
	if root.Op != ir.OpParam || l.out.Interface.Kind == abi.Callable {
		return false
	}
	attrs := l.Func.Attrs.Param(int(root.Imm))
	return attrs.Has("noalias") && attrs.Has("readonly")
}

// memory lowers pointers, accesses, and the bitcasts that regroup a vector.
func (l *lowerer) memory() {
	l.rewrite(func(v *ir.Value) *ir.Value {
		switch v.Op {
		case ir.OpGEP:
			return l.gep(v)
		case ir.OpAddrSpaceCast:
			return l.castSpace(v)
		case ir.OpPtrToInt:
			return l.zext(l.asInteger(v.Args[0]), v.Type)
		case ir.OpIntToPtr:
			v.Args[0] = l.zext(v.Args[0], l.Int(abi.Bits(v.Type)))
		case ir.OpBitcast:
			return l.bitcast(v)
		case ir.OpLoad:
			return l.load(v, l.placeOf(v, v.Type))
		case ir.OpStore:
			l.store(v, l.placeOf(v, v.Args[0].Type))
			return nil
		case ir.OpAtomicRMW, ir.OpCmpXchg:
			return l.atomic(v, l.placeOf(v, v.Args[1].Type))
		}
		return v
	})
}

func (l *lowerer) bitcast(v *ir.Value) *ir.Value {
	x := v.Args[0]
	switch {
	case v.Type.Kind == ir.Pointer:
		return l.fromInteger(l.asInteger(x), v.Type)
	case x.Type.Kind != ir.Vector && v.Type.Kind != ir.Vector:
		return v
	}
	return l.fromWords(l.words(x), v.Type)
}

// placeOf returns where an access of a t goes.
func (l *lowerer) placeOf(access *ir.Value, t *ir.Type) place {
	pointer := access.Address()
	p := place{space: pointer.Type.Space, address: l.asInteger(pointer)}
	_, natural := abi.SizeOf(t)
	p.align = max(cmp.Or(int(access.Align), natural), known.Alignment(p.address))
	switch p.space {
	case abi.Buffer, abi.InvariantBuffer:
		p.resource = pointer.Args[1].Current()
	case abi.Constant32:
		p.space, p.address = abi.Invariant, l.widenConstantAddress(p.address)
	case abi.Constant:
		p.space = abi.Invariant
	case abi.Global:
		if l.invariant[access] {
			p.space = abi.Invariant
		}
	case abi.Flat:
		if l.t.Generation == isa.GFX6 {
			l.fail(t, "%s has no flat addresses", l.t.Name)
		}
		fallthrough
	case abi.Shared:
		l.out.Interface.UsesShared = true
	case abi.Private:
		l.out.Interface.UsesPrivate = true
	case abi.Invariant:
	default:
		l.fail(t, "address space %d is not supported", p.space)
	}
	return p
}

func (l *lowerer) widenConstantAddress(address *ir.Value) *ir.Value {
	text, _ := l.Func.Attrs.Func.Get("amdgpu-32bit-address-high-bits")
	high, _ := strconv.ParseUint(text, 0, 32)
	return l.joined(address, l.Const(l.I32, high))
}

// maxDwords is the widest access. Selection cuts it to what an instruction can do.
const maxDwords = 16

// pieces calls visit for each access that some bytes take: runs of dwords, or single
// shorts or bytes where the size or the alignment demands it.
func (l *lowerer) pieces(p place, size int, visit func(at int, t *ir.Type, p place)) {
	unit := min(p.align, 4)
	if l.t.ABI == hsaco.HSA && (p.space == abi.Global || p.space == abi.Invariant) {
		unit = 4 // its runtime turns unaligned access on
	}
	for at := 0; at < size; {
		t := l.I8
		if left := size - at; unit == 4 && left >= 4 {
			t = l.dwords(min(left/4, maxDwords))
		} else if unit >= 2 && left >= 2 {
			t = l.I16
		}
		visit(at, t, l.advance(p, at))
		at += abi.Bits(t) / 8
	}
}

// access makes a piece of a load, store or atomic.
func (l *lowerer) access(like *ir.Value, t *ir.Type, p place, args ...*ir.Value) *ir.Value {
	v := l.Like(like, t, args...)
	v.Align = uint32(p.align)
	return v
}

func (l *lowerer) load(v *ir.Value, p place) *ir.Value {
	size := abi.AlignUp(abi.Bits(v.Type), 8) / 8
	// A scalar load reads whole dwords, and the one around a value is as safe to read as the value.
	if base, offset := known.SplitOffset(p.address); p.space == abi.Invariant && size < 4 && base != nil &&
		int(offset&3)+size <= 4 && known.Alignment(base) >= 4 && v.Effects()&ir.Writes == 0 {
		p.address, p.align = l.offset(base, offset&^3, false), 4
		word := l.access(v, l.I32, p, l.pointer(p))
		return l.fromWords([]*ir.Value{l.lshr(word, 8*int(offset&3))}, v.Type)
	}
	var words []*ir.Value
	l.pieces(p, size, func(at int, t *ir.Type, p place) {
		switch piece := l.access(v, t, p, l.pointer(p)); {
		case t.Kind == ir.Vector:
			words = append(words, opt.Parts(l.Builder, piece)...)
		case at%4 == 0:
			words = append(words, l.zext(piece, l.I32))
		default:
			words[at/4] = l.or(words[at/4], l.shl(l.zext(piece, l.I32), at%4*8))
		}
	})
	return l.fromWords(words, v.Type)
}

func (l *lowerer) store(v *ir.Value, p place) {
	x := v.Args[0]
	if x.Type.Kind == ir.Int && x.Type.Bits%8 != 0 {
		x = l.zext(x, l.Int(abi.AlignUp(x.Type.Bits, 8)))
	}
	words := l.words(x)
	if l.err != nil {
		return
	}
	l.pieces(p, abi.AlignUp(abi.Bits(x.Type), 8)/8, func(at int, t *ir.Type, p place) {
		piece := l.tuple(words[at/4:][:t.Lanes()])
		if t.Kind != ir.Vector {
			piece = l.zext(l.lshr(piece, at%4*8), t)
		}
		l.access(v, l.Void, p, piece, l.pointer(p))
	})
}

// Transfers up to maxUnrolled bytes are straight code, in chunks of transferChunk.
const maxUnrolled, transferChunk = 256, 16

// transfer lowers memcpy, memmove and memset.
func (l *lowerer) transfer(call *ir.Value, name string) {
	to, from, length := call.Args[0], call.Args[1], call.Args[2]
	align := func(operand, offset int) uint32 {
		text := ""
		if attrs := call.CallAttrs(); attrs != nil {
			text, _ = attrs.Param(operand).Get("align")
		}
		n, _ := strconv.Atoi(text)
		return uint32(min(max(n, 1), offset&-offset))
	}
	// The offset is a multiple of step.
	read := func(offset *ir.Value, step, size int) *ir.Value {
		if from.Type.Kind != ir.Pointer {
			word := l.mul(l.zext(from, l.I32), l.Const32(0x01010101))
			return l.fromWords(slices.Repeat([]*ir.Value{word}, (size+3)/4), l.chunkType(size))
		}
		load := l.Load(l.chunkType(size), l.GEP(l.I8, from, offset))
		load.Align, load.Flags = align(1, step), ir.Volatile*ir.Flags(call.Args[3].Imm)
		return load
	}
	write := func(x, offset *ir.Value, step int) {
		store := l.Store(x, l.GEP(l.I8, to, offset))
		store.Align, store.Flags = align(0, step), ir.Volatile*ir.Flags(call.Args[3].Imm)
	}
	if length.Op == ir.OpConst && length.Imm <= maxUnrolled {
		var pending []func() // a move reads all before it writes
		for at := 0; at < int(length.Imm); at += transferChunk {
			x := read(l.Const32(at), transferChunk, min(int(length.Imm)-at, transferChunk))
			if store := func() { write(x, l.Const32(at), transferChunk) }; name == "memmove" {
				pending = append(pending, store)
			} else {
				store()
			}
		}
		for _, store := range pending {
			store()
		}
		return
	}
	step := min(known.Alignment(length), transferChunk)
	backward := l.ConstBool(false)
	if name == "memmove" && to.Type == from.Type {
		backward = l.Compare(ir.UGT, to, from)
	} else if name == "memmove" {
		l.fail(l.Void, "a memmove of this length between address spaces is not supported")
	}
	l.when(l.is(ir.NE, length, 0), nil, func() *ir.Value {
		return l.loop([]*ir.Value{l.like(length, 0)}, func(state []*ir.Value) ([]*ir.Value, *ir.Value) {
			done := l.add(state[0], l.like(length, int64(step)))
			at := l.Select(backward, l.sub(length, done), state[0])
			write(read(at, step, step), at, step)
			return []*ir.Value{done}, l.Compare(ir.ULT, done, length)
		})[0]
	})
}

func (l *lowerer) chunkType(bytes int) *ir.Type {
	if bytes%4 == 0 {
		return l.dwords(bytes / 4)
	}
	return l.VectorOrScalar(l.I8, bytes)
}
