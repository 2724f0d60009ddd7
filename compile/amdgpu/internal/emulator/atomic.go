package emulator

import (
	"strings"

	"github.com/gpuobj/gpuobj/hsaco/isa"
)

// atomicFormula gives what memory is to hold, from a, which it holds, the data b and the comparand c.
func atomicFormula(stem string, n number) func(o *operands) int64 {
	float := func(f func(x, y float64) float64) func(o *operands) int64 {
		return func(o *operands) int64 { return int64(n.encode(f(n.float(uint64(o.a)), n.float(uint64(o.b))))) }
	}
	switch stem {
	case "swap", "wrxchg", "storexchg":
		return func(o *operands) int64 { return o.b }
	case "cmpswap", "cmpst", "cmpstore":
		return func(o *operands) int64 { return choose(o.a == o.c, o.b, o.a) }
	case "inc":
		return func(o *operands) int64 { return choose(uint64(o.a) >= uint64(o.b), 0, o.a+1) }
	case "dec":
		return func(o *operands) int64 { return choose(o.a == 0 || uint64(o.a) > uint64(o.b), o.b, o.a-1) }
	case "min":
		if n.kind == 'f' {
			return float(minNum)
		}
		return func(o *operands) int64 { return choose(o.relation() == less, o.a, o.b) }
	case "max":
		if n.kind == 'f' {
			return float(maxNum)
		}
		return func(o *operands) int64 { return choose(o.relation() == greater, o.a, o.b) }
	case "add", "sub", "and", "or", "xor":
		if n.kind == 'f' {
			return float(func(x, y float64) float64 { return x + y })
		}
		return integerFormulas()[stem].eval
	}
	unknown()
	return nil
}

// parseAtomic brings the spellings of all generations to one stem and type.
func parseAtomic(name string) (stem string, n number) {
	name, wide := strings.CutSuffix(strings.NewReplacer("_atomic", "", "_rtn", "").Replace(name), "_x2")
	m := parseMnemonic(name)
	if m.result.bits != 0 {
		return m.stem, m.result
	}
	n = number{'u', 32 << bit(wide)}
	if kind := m.stem[0]; m.stem[1:] == "min" || m.stem[1:] == "max" {
		if n.kind = kind; kind == 's' {
			n.kind = 'i'
		}
		return m.stem[1:], n
	}
	return m.stem, n
}

func prepareAtomic(t *isa.Target, in *isa.Inst, locate locator) step {
	stem, n := parseAtomic(in.Op.Name)
	update, dwords := atomicFormula(stem, n), n.bits/32
	result, data, comparand := arg(in, "vdst"), arg(in, "data0"), arg(in, "data1")
	if in.Op.Encoding != isa.DS {
		all := arg(in, "vdata")
		data = isa.Regs(all.Kind, int(all.Reg), dwords)
		if stem == "cmpswap" {
			comparand = displace(data, uint32(dwords))
		}
		if in.Op.Encoding == isa.MUBUF && (in.Mods[isa.GLC]|in.Mods[isa.TH])&1 != 0 {
			result = data
		}
	} else if stem == "cmpst" && t.Generation < isa.GFX11 {
		data, comparand = comparand, data
	}
	return func(w *wave) {
		for lane := range lanesOf(w.exec()) {
			place := locate(w, lane, 0, n.bits/8)
			old := getUint(place)
			w.operands = operands{
				result: n, source: n,
				a: n.extend(old), b: n.extend(w.value(data, lane)), c: n.extend(w.value(comparand, lane)),
			}
			putUint(place, uint64(update(&w.operands)))
			w.setValue(result, lane, old)
		}
	}
}
