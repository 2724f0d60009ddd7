package lower

import (
	"strings"

	"github.com/gpuobj/gpuobj/compile/amdgpu/internal/abi"
	"github.com/gpuobj/gpuobj/compile/amdgpu/internal/known"
	"github.com/gpuobj/gpuobj/compile/amdgpu/internal/mir"
	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/compile/opt"
	"github.com/gpuobj/gpuobj/hsaco/isa"
)

// withPolicy gives an access its modifiers, and the cache policy that an intrinsic's last argument asks for.
func (l *lowerer) withPolicy(access *ir.Value, bits int, mods []uint32) *ir.Value {
	const volatile = 1 << 31
	if bits&volatile != 0 && access.Op == ir.OpCall {
		access.Flags |= ir.Volatile
	}
	type field struct {
		mod         isa.Mod
		shift, mask int
	}
	fields := []field{{isa.GLC, 0, 1}, {isa.SLC, 1, 1}}
	switch {
	case l.t.Generation >= isa.GFX12:
		fields = []field{{isa.TH, 0, 7}, {isa.Scope, 3, 3}}
	case l.t.Generation >= isa.GFX10:
		fields = append(fields, field{isa.DLC, 2, 1})
	case l.t.Has(isa.UnifiedVGPRs):
		fields = append(fields, field{isa.SCCB, 4, 1})
	}
	for _, f := range fields {
		if value := bits >> f.shift & f.mask; value != 0 {
			mods = append(mods, mir.Mod(f.mod, value))
		}
	}
	return with(access, mods...)
}

// descriptor returns a resource or sampler as a vector of dwords.
func (l *lowerer) descriptor(x *ir.Value) *ir.Value {
	if x.Type.Kind == ir.Vector && x.Type.Elem == l.I32 {
		return x
	}
	return l.tuple(l.words(x))
}

// texelWords returns the registers of formatted data. Early processors give a half a whole one.
func (l *lowerer) texelWords(x *ir.Value) (words []*ir.Value) {
	if !l.t.Has(isa.UnpackedD16) {
		return l.words(x)
	}
	for _, part := range l.scalars(x) {
		words = append(words, l.pack(part)...)
	}
	return words
}

// texelDwords returns how many registers n channels take, and channel reads one of them.
func (l *lowerer) texelDwords(n int, t *ir.Type) int {
	if t.Bits == 16 && !l.t.Has(isa.UnpackedD16) {
		return (n + 1) / 2
	}
	return n
}

func (l *lowerer) channel(words []*ir.Value, i int, t *ir.Type) *ir.Value {
	if l.texelDwords(2, t) == 1 {
		return l.fromWords([]*ir.Value{l.lshr(words[i/2], i%2*16)}, t)
	}
	return l.fromWords(words[i:], t)
}

// buffer lowers the raw and struct buffer intrinsics. Their arguments are any data, the
// descriptor, an index if it is struct, two offsets, a format if it is typed, and the cache policy.
func (l *lowerer) buffer(c *intrinsic) *ir.Value {
	addressing, name, _ := strings.Cut(c.name, ".")
	family, verb, _ := strings.Cut(strings.TrimPrefix(name, "ptr."), ".")
	at := 0
	if verb == "atomic.cmpswap" {
		at = 2
	} else if !strings.HasPrefix(verb, "load") {
		at = 1
	}
	data, resource := c.Args[:min(at, len(c.Args)-1)], l.descriptor(c.arg(at))
	var address []*ir.Value
	var mods []uint32
	if at++; addressing == "struct" {
		address, mods = append(address, c.arg(at)), append(mods, mir.Mod(isa.Idxen, 1))
		at++
	}
	offset, constant := known.SplitOffset(c.arg(at))
	if constant < 0 || constant > l.t.MaxBufferOffset() {
		offset, constant = c.arg(at), 0
	}
	if mods = append(mods, mir.Mod(isa.Offset, int(constant))); offset != nil {
		address, mods = append(address, offset), append(mods, mir.Mod(isa.Offen, 1))
	}
	operands := []*ir.Value{l.Absent(), resource, c.arg(at + 1)}
	if address != nil {
		operands[0] = l.tuple(address)
	}
	if at += 2; family == "tbuffer" {
		verb, mods = verb+".format", append(mods, mir.Mod(isa.Format, c.constant(at)))
		at++
	}
	if !c.takes(at+1) || c.Type.Kind == ir.Struct || family != "buffer" && family != "tbuffer" {
		return c.unsupported()
	}
	return l.bufferAccess(c, family+"_", verb, data, func(name string, result *ir.Type, data ...*ir.Value) *ir.Value {
		return l.withPolicy(l.op(name, result, append(data, operands...)...), c.constant(at), mods)
	})
}

// bufferAccess picks the instruction and the registers of its data.
func (l *lowerer) bufferAccess(c *intrinsic, prefix, verb string, data []*ir.Value,
	access func(name string, result *ir.Type, data ...*ir.Value) *ir.Value,
) *ir.Value {
	t := c.Type
	if len(data) > 0 {
		t = data[0].Type
	}
	bytes, channels := abi.Bits(t)/8, "_format_"+"xyzw"[:min(t.Lanes(), 4)]
	if t.Scalar().Bits == 16 {
		channels = "_format_d16_" + "xyzw"[:min(t.Lanes(), 4)]
	}
	whole := l.dwords(max(bytes/4, 1))
	switch atomic, isAtomic := strings.CutPrefix(verb, "atomic."); {
	case t.Scalar().Bits != 16 && t.Scalar().Bits != 32 && strings.HasSuffix(verb, "format"):
	case verb == "load.format":
		texel := access(prefix+"load"+channels, l.dwords(l.texelDwords(t.Lanes(), t.Scalar())))
		words, lane := opt.Parts(l.Builder, texel), -1
		return l.assemble(t, false, func(t *ir.Type) *ir.Value { lane++; return l.channel(words, lane, t) })
	case verb == "store.format":
		return access(prefix+"store"+channels, l.Void, l.tuple(l.texelWords(data[0])))
	case bytes > 2 && bytes%4 != 0 || bytes == 0:
	case verb == "load":
		return l.fromWords(opt.Parts(l.Builder, access(prefix+"load_"+mir.SizeSuffix(bytes, true), whole)), t)
	case verb == "store":
		return access(prefix+"store_"+mir.SizeSuffix(bytes, false), l.Void, l.tuple(l.words(data[0])))
	case isAtomic && t.Kind != ir.Vector:
		if atomic == "fadd" {
			atomic = "add" + floatSuffix(t)
		} else if bytes == 8 {
			atomic += "_x2"
		}
		return l.fromWords(opt.Parts(l.Builder, access(prefix+"atomic_"+atomic, whole, l.tuple(l.pack(data...)))), t)
	}
	return c.unsupported()
}

func (l *lowerer) scalarBufferLoad(c *intrinsic) *ir.Value {
	bits := abi.Bits(c.Type)
	if !c.takes(3) || bits%32 != 0 || bits == 0 {
		return c.unsupported()
	}
	p := place{space: abi.InvariantBuffer, resource: l.descriptor(c.arg(0)), address: c.arg(1)}
	load := l.Load(c.Type, l.pointer(p))
	load.SetAlign(4)
	return load
}
