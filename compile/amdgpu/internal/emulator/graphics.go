package emulator

import (
	"fmt"

	"github.com/gpuobj/gpuobj/hsaco/isa"
)

// prepareExport numbers a lane's exports to one place, so that their order and their count show.
func prepareExport(in *isa.Inst) step {
	return func(w *wave) {
		note := func(value uint32, format string, args ...any) {
			place := fmt.Sprintf(format, args...)
			for _, taken := w.world.effects[place]; taken; _, taken = w.world.effects[place] {
				place += " again"
			}
			w.world.effects[place] = value
		}
		if in.Mods[isa.Done] != 0 {
			note(1, "done")
		}
		for lane := range lanesOf(w.exec()) {
			note(uint32(in.Mods[isa.VM]), "export %d of lane %d", in.Args[0].Value, lane)
			for channel, source := range in.Args[1:5] {
				value := uint32(w.value(source, lane))
				if in.Mods[isa.Compr] != 0 {
					value = value >> (channel % 2 * 16) & 0xffff
				}
				if source.IsRegister() {
					note(value, "export %d.%d of lane %d", in.Args[0].Value, channel, lane)
				}
			}
		}
	}
}

// The three terms of an attribute, as v_interp_mov_f32 numbers them: how it changes towards the second and
// the third corner of the triangle, and its value at the first.
const slopeI, slopeJ, corner = 0, 1, 2

// term gives each quad a triangle of its own, and depends on m0 as the place of the attributes does.
func (w *wave) term(attribute isa.Operand, which uint64, lane int) float64 {
	return f32.float(uint64(digest(0).with(uint64(*w.m0()), uint64(attribute.Value), which, uint64(lane/4)).float()))
}

// prepareInterpolation returns nil for an instruction that has nothing to do with a pixel's attributes.
func prepareInterpolation(in *isa.Inst) step {
	to, attribute, first := in.Args[0], arg(in, "attr"), in.Args[1]
	value := func(w *wave, o isa.Operand, lane int) float64 {
		source := input{o, 0, b32}
		return f32.float(source.modify(w.value(o, lane), f32))
	}
	var compute func(w *wave, lane int) float64
	switch in.Op.Name {
	case "v_interp_mov_f32":
		compute = func(w *wave, lane int) float64 { return w.term(attribute, uint64(first.Value), lane) }
	case "v_interp_p1_f32":
		compute = func(w *wave, lane int) float64 {
			return w.term(attribute, slopeI, lane)*value(w, first, lane) + w.term(attribute, corner, lane)
		}
	case "v_interp_p2_f32":
		compute = func(w *wave, lane int) float64 {
			if in.Op.Encoding == isa.VINTERP {
				return value(w, first, lane&^3+2)*value(w, in.Args[2], lane) + value(w, in.Args[3], lane)
			}
			return w.term(attribute, slopeJ, lane)*value(w, first, lane) + value(w, to, lane)
		}
	case "lds_param_load", "ds_param_load": // a quad's lanes get a term each
		compute = func(w *wave, lane int) float64 {
			return w.term(attribute, [...]uint64{corner, slopeI, slopeJ, 3}[lane%4], lane)
		}
	case "v_interp_p10_f32":
		compute = func(w *wave, lane int) float64 {
			return value(w, first, lane&^3+1)*value(w, in.Args[2], lane) + value(w, in.Args[3], lane&^3)
		}
	default:
		return nil
	}
	return func(w *wave) {
		lanes, result := w.exec(), *w.vector(to)
		if in.Op.Encoding == isa.LDSDIR {
			lanes = wholeQuads(lanes)
		}
		for lane := range lanesOf(lanes) {
			result[lane] = uint32(f32.encode(compute(w, lane)))
		}
		*w.vector(to) = result
	}
}

// wholeQuads returns the lanes of every quad that has any in a mask.
func wholeQuads(mask uint64) uint64 {
	return (mask | mask>>1 | mask>>2 | mask>>3) & 0x1111111111111111 * 15
}
