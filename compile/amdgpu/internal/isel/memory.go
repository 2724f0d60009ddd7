package isel

import (
	"math/bits"

	"github.com/gpuobj/gpuobj/compile/amdgpu/internal/abi"
	"github.com/gpuobj/gpuobj/compile/amdgpu/internal/known"
	"github.com/gpuobj/gpuobj/compile/amdgpu/internal/mir"
	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/hsaco/isa"
)

// access selects a load, a store or an atomic.
func (s *selector) access(v *ir.Value) (result value) {
	s.release(v)
	if v.Op == ir.OpStore && v.Flags&ir.Volatile != 0 {
		s.beforeStore(s.cachePolicy(v))
	}
	// A helper lane needs its private memory as it needs its registers.
	s.exactly(v.Op != ir.OpLoad && v.Address().Type.Space != abi.Private, func() {
		switch a := known.AddressOf(v.Address()); {
		case v.Op == ir.OpAtomicRMW || v.Op == ir.OpCmpXchg:
			result = s.atomic(v, a)
		case s.isScalarLoad(v, a):
			result = s.scalarLoad(a, s.dwords(v.Type))
		default:
			result = s.transfer(v, a)
		}
	})
	if v.Flags&ir.Volatile != 0 && v.Address().Type.Space != abi.Shared {
		s.drain(mir.AllTraffic)
	}
	s.acquire(v)
	return result
}

func (s *selector) isScalarLoad(v *ir.Value, a known.Address) bool {
	return (a.Space == abi.Invariant || a.Space == abi.InvariantBuffer) && v.Op == ir.OpLoad && !s.plan.Divergent(v) &&
		v.Align() >= 4 && abi.Bits(v.Type) >= 32 && v.Effects()&ir.Writes == 0
}

// baseKey is an address plus a constant.
type baseKey struct {
	base   *ir.Value
	offset int64
}

// split returns an address, some bytes further on, as registers plus an offset from least
// to greatest. Where the offset is too large, accesses near one another share the addition.
func (s *selector) split(a known.Address, at int, least, greatest int64) (base value, offset int64) {
	offset = a.Offset + int64(at)
	switch {
	case least <= offset && offset <= greatest && a.Base != nil:
		return s.value(a.Base), offset
	case greatest == 0 && at == 0:
		return s.value(a.Whole), 0
	}
	key := baseKey{a.Base, offset &^ greatest}
	if s.bases[key] == nil {
		switch wide := a.Whole.Type.Bits == 64; {
		case a.Base == nil:
			s.bases[key] = s.imm64(key.offset)[:s.dwords(a.Whole.Type)]
		case wide:
			s.bases[key] = s.add64(s.value(a.Base), s.imm64(key.offset))
		default:
			s.bases[key] = s.dword(ir.OpAdd, s.value(a.Base), s.imm(key.offset))
		}
	}
	return s.bases[key], offset - key.offset
}

// splitPlain is split for the instructions that check their registers before they add the
// offset, or add it without wrapping round.
func (s *selector) splitPlain(a known.Address, at int, greatest int64) (base value, offset int64) {
	if !a.IsPlainSum() || a.Offset < 0 {
		a.Base, a.Offset = a.Whole, 0
	}
	return s.split(a, at, 0, greatest)
}

func (s *selector) scalarLoad(a known.Address, dwords int) (result value) {
	for len(result) < dwords {
		n := min(dwords-len(result), 16)
		if n != 3 || s.t.Generation < isa.GFX12 {
			n = 1 << (bits.Len(uint(n)) - 1)
		}
		name, greatest, unit := "load_"+mir.SizeSuffix(4*n, true), int64(1<<20-1), int64(1)
		if s.t.Generation < isa.GFX8 {
			greatest, unit = 1<<10-1, 4
		} else if n == 3 {
			name = "load_b96"
		}
		if a.Offset%4 != 0 { // the hardware drops the low bits of each part
			a.Base, a.Offset = a.Whole, 0
		}
		if a.Resource == nil {
			base, offset := s.split(a, 4*len(result), 0, greatest)
			result = s.join(result, s.emit("s_"+name, base, s.imm(offset/unit)))
			continue
		}
		offset := s.dword(ir.OpAdd, s.value(a.Whole), s.imm(int64(4*len(result))))
		if a.Base == nil {
			offset = s.imm(a.Offset + int64(4*len(result)))
		}
		if c := offset[0].Value; offset.has(mir.Const) && 0 <= c && c <= greatest {
			offset = s.imm(c / unit)
		} else {
			offset = s.spread(s.gather(offset, mir.SGPR))
		}
		result = s.join(result, s.emit("s_buffer_"+name, s.descriptor(a.Resource), offset))
	}
	return result
}

// route is how a vector instruction reaches an address.
type route struct {
	family string // such as "global"
	vaddr  value
	rest   []value // the operands after the data
	mods   []uint32
}

// sources returns the operands of an instruction that writes data, or of a load if that is nil.
func (r *route) sources(data value) []value {
	switch {
	case data == nil:
		return append([]value{r.vaddr}, r.rest...)
	case r.family == "buffer":
		return append([]value{data, r.vaddr}, r.rest...)
	}
	return append([]value{r.vaddr, data}, r.rest...)
}

func (r *route) add(mod isa.Mod, n int64) {
	if n != 0 {
		r.mods = append(r.mods, mir.Mod(mod, int(n)))
	}
}

func (s *selector) route(a known.Address, at int) (r route) {
	var offset int64
	switch gen := s.t.Generation; {
	case a.Space == abi.Shared && gen == isa.GFX6:
		r.family = "ds"
		r.vaddr, offset = s.splitPlain(a, at, 1<<16-1)
	case a.Space == abi.Shared:
		r.family = "ds"
		r.vaddr, offset = s.split(a, at, 0, 1<<16-1)
	case a.Space == abi.Private && s.t.Has(isa.ArchitectedFlatScratch):
		r = route{family: "scratch", rest: []value{nil}}
		if r.vaddr, offset = s.splitPlain(a, at, 1<<12-1); r.vaddr.is(0) {
			r.vaddr = nil
		} else if r.vaddr.isScalar() {
			r.vaddr, r.rest[0] = nil, r.vaddr
		}
	case a.Space == abi.Private:
		r, offset = s.bufferRoute(s.spread(s.ScratchBuffer), a, at)
	case a.Resource != nil:
		r, offset = s.bufferRoute(s.descriptor(a.Resource), a, at)
	case gen == isa.GFX6:
		r = route{family: "buffer", rest: []value{s.join(s.imm64(0), s.imm64(int64(s.t.RawBufferFormat())<<32)), s.imm(0)}}
		r.vaddr, offset = s.split(a, at, 0, s.t.MaxBufferOffset())
		r.add(isa.Addr64, 1)
	case a.Space == abi.Flat || gen < isa.GFX9: // an offset could not take it into another aperture
		r.family = "flat"
		if r.vaddr, offset = s.split(a, at, 0, 0); s.t.Op("flat_load_dword").Long.Slot("saddr") >= 0 {
			r.rest = []value{nil}
		}
	default:
		r, offset = s.globalRoute(a, at)
	}
	r.add(isa.Offset, offset)
	return r
}

func (s *selector) bufferRoute(descriptor value, a known.Address, at int) (r route, offset int64) {
	r = route{family: "buffer", rest: []value{descriptor, s.imm(0)}}
	if r.vaddr, offset = s.splitPlain(a, at, s.t.MaxBufferOffset()); r.vaddr.is(0) {
		r.vaddr = nil
	} else {
		r.add(isa.Offen, 1)
	}
	return r, offset
}

// globalRoute keeps a uniform base in SGPRs if what varies fits 32 bits.
func (s *selector) globalRoute(a known.Address, at int) (r route, offset int64) {
	reach := int64(1 << 12)
	if s.t.Generation == isa.GFX10 {
		reach = 1 << 11
	} else if s.t.Generation >= isa.GFX12 {
		reach = 1 << 23
	}
	r = route{family: "global", rest: []value{nil}}
	if sum := a.Base; sum != nil && sum.Op == ir.OpAdd && !s.value(sum).isScalar() {
		for side, base := range sum.Args {
			if s.value(base).isScalar() && known.Fits(sum.Args[1-side], 32) {
				a.Base, r.vaddr = base, s.value(sum.Args[1-side]).low()
				r.rest[0], offset = s.split(a, at, -reach, reach-1)
				return r, offset
			}
		}
	}
	if r.vaddr, offset = s.split(a, at, -reach, reach-1); r.vaddr.isScalar() {
		r.vaddr, r.rest[0] = s.imm(0), r.vaddr
	}
	return r, offset
}

// widest returns how many of some dwords one vector instruction can move.
func (s *selector) widest(space ir.Space, dwords int) int {
	switch n := min(dwords, 4); {
	case space == abi.Private && !s.t.Has(isa.ArchitectedFlatScratch): // the lanes' dwords interleave
		return 1
	case space == abi.Flat && s.iface.FlatScratch && s.t.Generation < isa.GFX9:
		return 1
	case s.t.Generation == isa.GFX6 && (n == 3 || space == abi.Shared):
		return min(n, 2)
	default:
		return n
	}
}

// transfer selects a vector load or store, in as many instructions as it takes.
func (s *selector) transfer(v *ir.Value, a known.Address) (result value) {
	t, verb, data := v.Type, "_load_", value(nil)
	if v.Op == ir.OpStore {
		t, verb, data = v.Args[0].Type, "_store_", s.value(v.Args[0])
	}
	for at, size := 0, abi.Bits(t)/8; at < size; {
		bytes, align := min(size, 4*s.widest(a.Space, (size-at+3)/4)), int(v.Align())
		if at != 0 {
			align = min(align, at&-at)
		}
		if a.Space == abi.Flat { // it may lead to LDS
			bytes = min(bytes, align)
		}
		var r request
		if a.Space == abi.Shared {
			r, bytes = s.sharedTransfer(a, at, bytes, align, data)
		} else {
			way, piece := s.route(a, at), data
			if data != nil {
				piece = data[at/4:][:(bytes+3)/4]
			}
			r = request{name: way.family + verb + mir.SizeSuffix(bytes, data == nil), sources: way.sources(piece)}
			r.mods = append(way.mods, s.cachePolicy(v)...)
		}
		r.volatile = v.Flags&ir.Volatile != 0
		result, at = s.join(result, s.make(r)), at+bytes
	}
	return result
}

// sharedTransfer moves up to so many bytes of LDS. A wide access must be aligned to its
// size, but a pair of halves need only be aligned to theirs.
func (s *selector) sharedTransfer(a known.Address, at, bytes, align int, data value) (r request, moved int) {
	if bytes == 12 && align < 16 || bytes == 16 && align < 8 {
		bytes = 8
	}
	paired := bytes > align
	if paired && s.t.Generation == isa.GFX6 {
		bytes, paired = 4, false
	}
	if r.name = "ds_read"; data != nil {
		r.name, data = "ds_write", data[at/4:][:(bytes+3)/4]
	}
	if !paired {
		way := s.route(a, at)
		size := [...]string{1: "_b8", 2: "_b16", 4: "_b32", 8: "_b64", 12: "_b96", 16: "_b128"}[bytes]
		if data == nil && bytes < 4 {
			size = "_u" + size[2:]
		}
		return request{name: r.name + size, sources: way.sources(data), mods: way.mods}, bytes
	}
	half := int64(bytes / 2)
	if (a.Offset+int64(at))%half != 0 {
		a.Base, a.Offset = a.Whole, 0
	}
	greatest := 255*half - 1
	if offset := a.Offset + int64(at); a.Base == nil || offset < 0 || offset > greatest {
		greatest = 128*half - 1 // a shared addition needs a power of two
	}
	base, offset := s.split(a, at, 0, greatest)
	r.name += "2_b" + widths[half/4]
	r.mods = []uint32{mir.Mod(isa.Offset0, int(offset/half)), mir.Mod(isa.Offset1, int(offset/half)+1)}
	if r.sources = []value{base}; data != nil {
		r.sources = append(r.sources, data[:len(data)/2], data[len(data)/2:])
	}
	return r, bytes
}

func (s *selector) atomic(v *ir.Value, a known.Address) value {
	way, data, width := s.route(a, 0), s.value(v.Args[1]), abi.Bits(v.Type)
	used := s.uses[v.ID] > 0
	r := request{mods: way.mods}
	if v.Op == ir.OpCmpXchg {
		r.name, data = way.family+"_atomic_cmpswap"+[...]string{"", "_x2"}[width/64], s.join(s.value(v.Args[2]), data)
	} else {
		r.name = mir.AtomicName(way.family, v.RMW(), width, used)
	}
	switch {
	case way.family == "ds" && v.Op == ir.OpCmpXchg && s.t.Generation >= isa.GFX11:
		r.name, r.sources = "ds_cmpstore_rtn_b"+widths[width/32], []value{way.vaddr, s.value(v.Args[2]), s.value(v.Args[1])}
	case way.family == "ds" && v.Op == ir.OpCmpXchg:
		r.name, r.sources = "ds_cmpst_rtn_b"+widths[width/32], []value{way.vaddr, s.value(v.Args[1]), s.value(v.Args[2])}
	case way.family == "buffer":
		r.initial, r.sources = data, way.sources(nil)
	default:
		r.sources = way.sources(data)
	}
	if way.family != "ds" {
		if r.mods, r.discard = append(r.mods, s.cachePolicy(v)...), !used; used {
			r.mods = append(r.mods, s.t.ReturnsOld())
		}
	}
	result := s.make(r)
	return result[:min(len(result), width/32)]
}
