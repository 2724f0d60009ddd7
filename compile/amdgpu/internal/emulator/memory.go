package emulator

import "github.com/gpuobj/gpuobj/hsaco/isa"

// The address space has a region every 8 GiB, and the first holds the code object.
const (
	regionShift = 33
	imageBase   = 1<<32 - 0x1000
	scratchBase = 0x7000<<32 - 0x1000

	// The high halves of flat addresses in LDS and scratch.
	sharedAperture  = 0x10000
	privateAperture = 0x20000
)

// Bits of a buffer descriptor's second and fourth words that mark it as the one for scratch.
const (
	swizzled = 1 << 31
	addsLane = 1 << 23
)

type region struct {
	base uint64
	data []byte
}

// memory is global memory.
type memory []region

// add maps a buffer and returns its address.
func (m *memory) add(data []byte) uint64 {
	base := uint64(len(*m))<<regionShift + 1<<32 - 256
	*m = append(*m, region{base, data})
	return base
}

// find returns nil unless all the bytes are mapped.
func (m memory) find(address uint64, size int) []byte {
	if i := address >> regionShift; i < uint64(len(m)) {
		return within(m[i].data, address-m[i].base, size)
	}
	return nil
}

func within(data []byte, offset uint64, size int) []byte {
	if offset > uint64(len(data)) || int(offset)+size > len(data) {
		return nil
	}
	return data[offset:][:size]
}

func getUint(data []byte) (value uint64) {
	for i, b := range data {
		value |= uint64(b) << (8 * i)
	}
	return value
}

func putUint(data []byte, value uint64) {
	for i := range data {
		data[i] = byte(value >> (8 * i))
	}
}

// locator returns size bytes at an offset from a lane's address. It returns nil for those
// that a buffer's bounds check rejects.
type locator func(w *wave, lane int, offset uint64, size int) []byte

func (w *wave) global(lane int, address uint64, size int) []byte {
	data := w.memory.find(address, size)
	if w.world != nil {
		data = w.world.find(address, size)
	}
	if data == nil {
		faultf("lane %d: no %d bytes at address %#x", lane, size, address)
	}
	return data
}

func (w *wave) local(lane int, address uint32, size int) []byte {
	data := within(w.group.lds, uint64(address), size)
	if data == nil {
		faultf("lane %d: no %d bytes at %#x in %d bytes of LDS", lane, size, address, len(w.group.lds))
	}
	return data
}

func (w *wave) private(lane int, address uint32, size int) []byte {
	each := len(w.scratch) / w.lanes
	data := within(w.scratch[lane*each:][:each], uint64(address), size)
	if data == nil {
		faultf("lane %d: no %d bytes at %#x in %d bytes of scratch", lane, size, address, each)
	}
	return data
}

// scratchOffset is where the wave's scratch lies from scratchBase. It is never zero, so code must add it.
func (w *wave) scratchOffset() uint64 { return uint64(w.index+1) << 24 }

func (w *wave) checkFlatScratch() {
	if t := w.Target; t.Generation >= isa.GFX9 && !t.Has(isa.ArchitectedFlatScratch) &&
		w.scalar(isa.Regs(isa.Special, isa.FlatScratchLo, 2)) != scratchBase+w.scratchOffset() {
		faultf("flat_scratch is not set up")
	}
}

func newLocator(t *isa.Target, in *isa.Inst) locator {
	vaddr, saddr, displacement := arg(in, "vaddr"), arg(in, "saddr"), uint64(in.Mods[isa.Offset])
	sum := func(w *wave, lane int, offset uint64) uint64 {
		return w.value(vaddr, lane) + w.scalar(saddr) + displacement + offset
	}
	switch in.Op.Encoding {
	case isa.GLOBAL:
		return func(w *wave, lane int, offset uint64, size int) []byte {
			return w.global(lane, sum(w, lane, offset), size)
		}
	case isa.SCRATCH:
		return func(w *wave, lane int, offset uint64, size int) []byte {
			w.checkFlatScratch()
			return w.private(lane, uint32(sum(w, lane, offset)), size)
		}
	case isa.FLAT:
		return func(w *wave, lane int, offset uint64, size int) []byte {
			switch w.value(vaddr, lane) >> 32 {
			case sharedAperture:
				return w.local(lane, uint32(sum(w, lane, offset)), size)
			case privateAperture:
				if size > 4 {
					faultf("lane %d: scratch has no atomics of 64 bits", lane)
				}
				w.checkFlatScratch()
				return w.private(lane, uint32(sum(w, lane, offset)), size)
			}
			return w.global(lane, sum(w, lane, offset), size)
		}
	case isa.DS:
		return func(w *wave, lane int, offset uint64, size int) []byte {
			address := uint32(sum(w, lane, offset))
			if t.Generation < isa.GFX9 && (*w.m0() != 1<<32-1 && *w.m0() != 1<<16 || address%uint32(size) != 0) {
				faultf("lane %d: m0 does not lift the limit on LDS, or %#x is misaligned", lane, address)
			}
			return w.local(lane, address, size)
		}
	case isa.MUBUF:
		return newBufferLocator(in)
	}
	unknown()
	return nil
}

// buffer is a buffer descriptor.
type buffer struct {
	base, stride, records uint64
	flags                 uint32
}

func (w *wave) buffer(o isa.Operand) buffer {
	r := w.scalarRegisters(o)
	return buffer{uint64(r[0]) | uint64(r[1]&0xffff)<<32, uint64(field(r[1], 16, 14)), uint64(r[2]), r[3]}
}

func newBufferLocator(in *isa.Inst) locator {
	vaddr, resource, soffset, m := arg(in, "vaddr"), arg(in, "srsrc"), arg(in, "soffset"), &in.Mods
	return func(w *wave, lane int, offset uint64, size int) []byte {
		b, skipped, index := w.buffer(resource), w.scalar(soffset), uint64(0)
		offset += uint64(m[isa.Offset])
		if m[isa.Addr64] != 0 {
			return w.global(lane, (b.base+w.value(vaddr, lane)+skipped+offset)&(1<<48-1), size)
		}
		if m[isa.Idxen] != 0 {
			index = w.value(dword(vaddr, 0), lane)
		}
		if m[isa.Offen] != 0 {
			offset = (offset + w.value(dword(vaddr, int(m[isa.Idxen])), lane)) & b32.mask()
		}
		if w.world != nil {
			return w.global(lane, b.base+skipped+index*b.stride+offset, size)
		}
		if b.flags&addsLane != 0 {
			// The lanes' words are interleaved, so a scalar offset counts for all lanes together.
			start := b.base + skipped - scratchBase - w.scratchOffset()
			if start%uint64(4*w.lanes) != 0 || start >= 1<<24 {
				faultf("the scratch descriptor and offset do not lead to this wave's scratch")
			}
			return w.private(lane, uint32(start/uint64(w.lanes)+offset), size)
		}
		inside := b.holds(w.Target, index, offset+uint64(size))
		if inside != b.holds(w.Target, index, skipped+offset+uint64(size)) {
			faultf("lane %d: processors differ on whether the scalar offset counts in the bounds check", lane)
		}
		if !inside {
			return nil
		}
		return w.global(lane, b.base+skipped+index*b.stride+offset, size)
	}
}

// holds is the bounds check of an access that ends at an offset in a record.
func (b buffer) holds(t *isa.Target, index, end uint64) bool {
	const structured, byIndex, unchecked, raw = 0, 1, 2, 3
	check, format := field(b.flags, 28, 2), field(b.flags, 12, 7)
	if t.Generation < isa.GFX10 {
		check, format = int(choose[int64](b.stride == 0, raw, byIndex)), field(b.flags, 15, 4)
	}
	if format == 0 && t.Generation < isa.GFX12 || t.Generation == isa.GFX10 && field(b.flags, 24, 1) == 0 {
		faultf("the buffer descriptor lacks a format or its resource level: %#x", b.flags)
	}
	switch check {
	case structured:
		return index < b.records && end <= b.stride
	case byIndex:
		return index < b.records
	case unchecked:
		return b.records != 0
	}
	return end <= b.records
}
