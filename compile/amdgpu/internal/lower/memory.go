package lower

import (
	"cmp"
	"strconv"

	"github.com/gpuobj/gpuobj/compile/amdgpu/internal/abi"
	"github.com/gpuobj/gpuobj/compile/amdgpu/internal/known"
	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/compile/opt"
	"github.com/gpuobj/gpuobj/container"
	"github.com/gpuobj/gpuobj/hsaco"
	"github.com/gpuobj/gpuobj/hsaco/isa"
)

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
	p.align = max(cmp.Or(int(access.Align()), natural), known.Alignment(p.address))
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
	text, _ := l.Func.Attrs.OfFunc().Get("amdgpu-32bit-address-high-bits")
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
	v.SetAlign(uint32(p.align))
	return v
}

func (l *lowerer) load(v *ir.Value, p place) *ir.Value {
	size := container.AlignUp(abi.Bits(v.Type), 8) / 8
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
		x = l.zext(x, l.Int(container.AlignUp(x.Type.Bits, 8)))
	}
	words := l.words(x)
	if l.err != nil {
		return
	}
	l.pieces(p, container.AlignUp(abi.Bits(x.Type), 8)/8, func(at int, t *ir.Type, p place) {
		piece := l.tuple(words[at/4:][:t.Lanes()])
		if t.Kind != ir.Vector {
			piece = l.zext(l.lshr(piece, at%4*8), t)
		}
		l.access(v, l.Void, p, piece, l.pointer(p))
	})
}
