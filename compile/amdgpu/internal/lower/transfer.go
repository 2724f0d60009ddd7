package lower

import (
	"slices"
	"strconv"

	"github.com/gpuobj/gpuobj/compile/amdgpu/internal/known"
	"github.com/gpuobj/gpuobj/compile/ir"
)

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
		load.SetAlign(align(1, step))
		load.Flags = ir.Volatile * ir.Flags(call.Args[3].Imm)
		return load
	}
	write := func(x, offset *ir.Value, step int) {
		store := l.Store(x, l.GEP(l.I8, to, offset))
		store.SetAlign(align(0, step))
		store.Flags = ir.Volatile * ir.Flags(call.Args[3].Imm)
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
