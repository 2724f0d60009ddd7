package emulator

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gpuobj/gpuobj/hsaco/isa"
)

// No image is filtered here. A texel is a hash of all that would choose it: the descriptors, the operation, and
// each operand by its meaning rather than its register. Two programs thus agree only if they ask the same.

// shapes lists the kinds of image, in the order of the dim modifier and of a descriptor's type.
var shapes = [...]struct{ coordinates, gradients int }{{1, 1}, {2, 2}, {3, 3}, {3, 2}, {2, 1}, {3, 2}, {3, 2}, {4, 2}}

// texelAccess is an instruction on an image, or on a buffer with a format.
type texelAccess struct {
	*isa.Inst
	words    []string // of its name
	channels []int    // that its data has
	halves   bool     // the data's channels are 16 bits wide,
	packed   bool     // and two share a register
}

func (a *texelAccess) has(words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(a.words, word) })
}

// isTexelAccess reports whether an instruction goes through a format.
func isTexelAccess(in *isa.Inst) bool {
	return strings.HasPrefix(in.Op.Name, "image_") || strings.Contains(in.Op.Name, "_format_")
}

func prepareTexelAccess(t *isa.Target, in *isa.Inst) step {
	a := &texelAccess{Inst: in, words: strings.Split(in.Op.Name, "_")}
	a.halves = in.Mods[isa.D16] != 0 || a.has("d16")
	a.packed = a.halves && !t.Has(isa.UnpackedD16)
	locate, mask := a.inImage, uint64(in.Mods[isa.DMask])
	if !a.has("image") {
		locate, mask = a.inBuffer, 1<<len(a.words[len(a.words)-1])-1
	}
	for channel := range lanesOf(mask) {
		a.channels = append(a.channels, channel)
	}
	if a.has("gather4") || a.has("msaa") && t.Generation >= isa.GFX11 { // one channel of four texels
		a.channels = []int{int(mask) << 2, int(mask)<<2 | 1, int(mask)<<2 | 2, int(mask)<<2 | 3}
	}
	access := a.load
	if a.has("store") {
		access = a.store
	} else if a.has("atomic") {
		access = a.atomic()
	}
	return func(w *wave) {
		var texels [64]digest // all before any result, which may take the address's registers
		for lane := range lanesOf(w.exec()) {
			texels[lane] = locate(w, lane)
		}
		for lane := range lanesOf(w.exec()) {
			access(w, lane, texels[lane])
		}
	}
}

func (a *texelAccess) inBuffer(w *wave, lane int) digest {
	vaddr, m := arg(a.Inst, "vaddr"), &a.Mods
	index, offset := uint64(0), uint64(m[isa.Offset])+w.scalar(arg(a.Inst, "soffset"))
	if m[isa.Idxen] != 0 {
		index = w.value(dword(vaddr, 0), lane)
	}
	if m[isa.Offen] != 0 {
		offset += w.value(dword(vaddr, int(m[isa.Idxen])), lane)
	}
	return digest(0).withWords(w.scalarRegisters(arg(a.Inst, "srsrc"))).
		with(uint64(m[isa.Idxen]), index, offset&b32.mask(), uint64(m[isa.Format]))
}

// imageAddress is an image instruction's operands in one lane.
type imageAddress struct {
	extras, coordinates []uint32 // the first are the offset, the bias, the reference and the gradients
	level               uint32   // or the clamp
}

// address reads the registers. Each group of operands starts a new one, whether or not it is made of halves.
func (a *texelAccess) address(w *wave, lane, shape int) (address imageAddress) {
	next := 0
	take := func(count int, halves bool) (values []uint32) {
		for i := range count {
			if halves {
				values = append(values, uint32(w.value(a.addressRegister(next+i/2), lane))>>(i%2*16)&0xffff)
			} else {
				values = append(values, uint32(w.value(a.addressRegister(next+i), lane)))
			}
		}
		next += (count + int(bit(halves))) >> bit(halves)
		return values
	}
	count := func(words ...string) int { return int(bit(a.has(words...))) }
	a16 := a.Mods[isa.A16] != 0
	g16, gradients := a.has("g16") || a16 && w.Target.Generation < isa.GFX10, count("d", "cd")*shapes[shape].gradients
	address.extras = slices.Concat(take(count("o"), false), take(count("b"), a16), take(count("c"), false),
		take(gradients, g16), take(gradients, g16))
	coordinates := shapes[shape].coordinates * (1 - count("resinfo"))
	last := append(take(coordinates+count("l", "cl", "mip", "resinfo"), a16), 0)
	address.coordinates, address.level = last[:coordinates], last[coordinates]
	if a.has("l") && address.level>>(31-16*bit(a16)) != 0 { // there is no level below zero
		address.level = 0
	}
	return address
}

// addressRegister goes on from the last member of a list, as it does from the start of a range.
func (a *texelAccess) addressRegister(i int) isa.Operand {
	vaddr := arg(a.Inst, "vaddr")
	if vaddr.Kind != isa.List {
		return dword(vaddr, i)
	}
	member := min(i, int(vaddr.Count)-1)
	return isa.Regs(isa.VGPR, int(a.Addresses[member].First)+i-member, 1)
}

func (a *texelAccess) inImage(w *wave, lane int) digest {
	resource, m := w.scalarRegisters(isa.Regs(isa.SGPR, int(arg(a.Inst, "srsrc").Reg), 8)), &a.Mods
	if m[isa.R128] != 0 {
		resource = resource[:4]
	}
	shape := int(m[isa.Dim])
	if w.Target.Generation < isa.GFX10 {
		shape = field(resource[3], 28, 3)
	}
	address := a.address(w, lane, shape)
	texel := digest(0).withWords(resource).with(uint64(shape), uint64(m[isa.DA]), uint64(m[isa.A16])).
		withWords(address.coordinates).with(uint64(address.level))
	if a.has("load", "store", "atomic") && !a.has("msaa") {
		return texel
	}
	texel = texel.withText(strings.Replace(a.Op.Name, "_lz", "_l", 1)).withWords(address.extras)
	if sampler := arg(a.Inst, "ssamp"); a.has("sample", "gather4", "lod") {
		texel = texel.withWords(w.scalarRegisters(sampler)).with(uint64(m[isa.Unorm]))
	}
	if a.has("sample", "gather4", "lod") && !a.has("l", "lz", "d", "cd") {
		for other := lane &^ 3; other <= lane|3; other++ { // whether or not it is active
			texel = texel.withWords(a.address(w, other, shape).coordinates[:shapes[shape].gradients])
		}
	}
	return texel
}

func placeOf(texel digest, channel int) string { return fmt.Sprintf("texel %016x.%d", texel, channel) }

func (o *world) channel(texel digest, channel int) uint64 {
	if value, written := o.effects[placeOf(texel, channel)]; written {
		return uint64(value)
	}
	return uint64(texel.with(uint64(channel)).float())
}

// data returns where the data's channel number i is.
func (a *texelAccess) data(i int) output {
	switch vdata := arg(a.Inst, "vdata"); {
	case a.packed:
		return output{dword(vdata, i/2), i % 2 * 16, 16, preserved}
	case a.halves:
		return output{dword(vdata, i), 0, 16, zeros}
	default:
		return output{dword(vdata, i), 0, 32, zeros}
	}
}

// load finds one texel in four not resident, if it is asked. It writes only the status then, and otherwise
// only the data, so the program must have cleared both.
func (a *texelAccess) load(w *wave, lane int, texel digest) {
	if !arg(a.Inst, "vdata").IsRegister() {
		return
	}
	if a.Mods[isa.TFE]|a.Mods[isa.LWE] != 0 && texel%4 == 0 {
		w.setValue(displace(a.data(len(a.channels)-1).Operand, 1), lane, 1)
		return
	}
	for i, channel := range a.channels {
		out, value := a.data(i), w.world.channel(texel, channel)
		if a.halves {
			value = f16.encode(f32.float(value))
		}
		w.setValue(out.Operand, lane, out.merge(w.value(out.Operand, lane), value))
	}
}

func (a *texelAccess) store(w *wave, lane int, texel digest) {
	for i, channel := range a.channels {
		value := w.value(a.data(i).Operand, lane) >> a.data(i).shift
		if a.halves {
			value = f32.encode(f16.float(value))
		}
		w.world.effects[placeOf(texel, channel)] = uint32(value)
	}
}

func (a *texelAccess) atomic() func(w *wave, lane int, texel digest) {
	name := strings.NewReplacer("min_int", "smin", "max_int", "smax", "min_uint", "umin", "max_uint", "umax",
		"_uint", "", "_flt", "_f32", "fmin", "min_f32", "fmax", "max_f32").Replace(a.Op.Name)
	stem, n := parseAtomic(name)
	dwords := len(a.channels) >> bit(stem == "cmpswap")
	n.bits = 32 * dwords
	update, data := atomicFormula(stem, n), isa.Regs(isa.VGPR, int(arg(a.Inst, "vdata").Reg), dwords)
	return func(w *wave, lane int, texel digest) {
		old := (w.world.channel(texel, 0) | w.world.channel(texel, 1)<<32) & n.mask()
		w.operands = operands{result: n, source: n, a: n.extend(old), b: n.extend(w.value(data, lane))}
		if stem == "cmpswap" {
			w.operands.c = n.extend(w.value(displace(data, uint32(dwords)), lane))
		}
		for i, value := 0, uint64(update(&w.operands)); i < dwords; i++ {
			w.world.effects[placeOf(texel, i)] = uint32(value >> (32 * i))
		}
		if (a.Mods[isa.GLC]|a.Mods[isa.TH])&1 != 0 {
			w.setValue(data, lane, old)
		}
	}
}
