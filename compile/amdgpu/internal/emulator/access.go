package emulator

import (
	"slices"
	"strings"

	"github.com/gpuobj/gpuobj/hsaco/isa"
)

// transfer is a load or a store, as its name describes it.
type transfer struct {
	stores  bool
	element number // of up to 128 bits
	half    bool   // to or from half a register,
	shift   int    // which starts at this bit
	pair    bool   // two elements, at offset0 and offset1
	stride  uint64 // the unit of those offsets, in elements
}

// parseTransfer reports false for the name of any other instruction.
func parseTransfer(name string) (t transfer, ok bool) {
	t.stride = 1
	for _, word := range strings.Split(modernNames.Replace(name), "_")[1:] {
		switch word {
		case "buffer":
		case "load", "store":
			ok, t.stores = true, word == "store"
		case "2addr":
			t.pair = true
		case "stride64":
			t.stride = 64
		case "d16":
			t.half = true
		case "hi":
			t.shift = 16
		default:
			var known bool
			if t.element, known = parseNumber(word); !known {
				return t, false
			}
		}
	}
	return t, ok
}

// modernNames respells older mnemonics in gfx11's words.
var modernNames = strings.NewReplacer(
	"sbyte", "i8", "ubyte", "u8", "byte", "b8", "sshort", "i16", "ushort", "u16", "short", "b16",
	"dwordx16", "b512", "dwordx8", "b256", "dwordx4", "b128", "dwordx3", "b96", "dwordx2", "b64", "dword", "b32",
	"read2", "load_2addr", "write2", "store_2addr", "read", "load", "write", "store", "st64", "_stride64")

// isCacheControl reports whether an instruction only writes back, invalidates or fills a cache.
func isCacheControl(name string) bool {
	return strings.Contains(name, "_inv") || strings.Contains(name, "_wb") || strings.Contains(name, "_prefetch")
}

func prepareAccess(target *isa.Target, in *isa.Inst) step {
	if run := prepareCrossbar(target, in); run != nil {
		return run
	}
	if isCacheControl(in.Op.Name) {
		return func(*wave) {}
	}
	if in.Mods[isa.GDS]|in.Mods[isa.LDS]|in.Mods[isa.TFE] != 0 {
		unknown()
	}
	locate := newLocator(target, in)
	t, ok := parseTransfer(in.Op.Name)
	if !ok {
		return prepareAtomic(target, in, locate)
	}
	pieces, size := t.pieces(in), min(t.element.bits/8, 4)
	if t.stores {
		return func(w *wave) {
			for lane := range lanesOf(w.exec()) {
				for _, p := range pieces {
					putUint(locate(w, lane, p.offset, size), w.value(p.register, lane)>>t.shift)
				}
			}
		}
	}
	element, out := number{t.element.kind, 8 * size}, output{bits: 32}
	if t.half {
		out = output{shift: t.shift, bits: 16, rest: preserved}
		if target.Has(isa.SRAMECC) { // whole registers are written
			out.rest = zeros
		}
	}
	return func(w *wave) {
		for lane := range lanesOf(w.exec()) {
			var loaded [4]uint64 // all before any is written, as the address may be among the registers
			for i, p := range pieces {
				loaded[i] = uint64(element.extend(getUint(locate(w, lane, p.offset, size))))
			}
			for i, p := range pieces {
				w.setValue(p.register, lane, out.merge(w.value(p.register, lane), loaded[i]))
			}
		}
	}
}

// piece is a register and where its content lies from the address.
type piece struct {
	register isa.Operand
	offset   uint64
}

func (t *transfer) pieces(in *isa.Inst) (pieces []piece) {
	for i, slot := range in.Op.Slots {
		if slices.Contains([]string{"vdst", "vdata", "data0", "data1"}, slot.Role) {
			for n := range int(in.Args[i].Count) {
				pieces = append(pieces, piece{dword(in.Args[i], n), uint64(4 * len(pieces))})
			}
		}
	}
	if t.pair {
		each := len(pieces) / 2
		for i := range pieces {
			start := uint64(in.Mods[isa.Offset0+isa.Mod(i/each)]) * t.stride * uint64(each)
			pieces[i].offset = 4 * (start + uint64(i%each))
		}
	}
	return pieces
}

func prepareScalarLoad(target *isa.Target, in *isa.Inst) step {
	if isCacheControl(in.Op.Name) {
		return func(*wave) {}
	}
	t, ok := parseTransfer(in.Op.Name)
	if !ok || t.stores {
		unknown()
	}
	to, base, soffset := in.Args[0], in.Args[1], in.Args[2]
	if target.Generation < isa.GFX8 && !soffset.IsRegister() {
		soffset.Value *= 4
	}
	element := number{t.element.kind, min(t.element.bits, 32)}
	size := element.bits / 8
	return func(w *wave) {
		b := buffer{base: w.scalar(base), records: 1<<64 - 1}
		offset := w.scalar(soffset) + uint64(in.Mods[isa.Offset])
		if base.Count == 4 {
			b = w.buffer(base)
			b.records *= max(b.stride, 1)
		}
		address := (b.base + offset) &^ uint64(size-1)
		for i := range uint64(to.Count) {
			var value uint64
			if base.Count != 4 || offset+4*i < b.records || w.world != nil {
				value = w.readAhead(address, 4*i, size)
			}
			w.setScalar(dword(to, int(i)), uint64(element.extend(value)))
		}
	}
}

// readAhead reads part of a scalar load. Compilers widen those, which is harmless within a cache line,
// so what lies past a buffer's end in its last line is junk rather than a fault.
func (w *wave) readAhead(address, offset uint64, size int) uint64 {
	if w.world != nil {
		return getUint(w.global(0, address+offset, size))
	}
	if data := w.memory.find(address+offset, size); data != nil {
		return getUint(data)
	}
	w.global(0, address, 1)
	w.global(0, (address+offset)&^(lineSize-1), 1)
	data := w.junkBytes(size)
	for i := range size {
		copy(data[i:], w.memory.find(address+offset+uint64(i), 1))
	}
	return getUint(data)
}
