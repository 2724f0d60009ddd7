package exectest

import (
	"math"
	"math/rand/v2"
	"slices"
)

func privateCases(r *rand.Rand) []kernelCase {
	words, primes := integers[uint32](r, 2*group), list[uint32](2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53)
	generic := generate(2*group, func(i int) uint32 {
		x, own, shared := words[i], list[uint32](1, 2, 3, 4), uint32(5)
		*[]*uint32{&x, &shared, &own[i%4]}[x%3] += 100
		return x + shared*3 + own[i/4%4]*7
	})
	return []kernelCase{
		mapped("private_sort", words[:items], func(i int, _ []uint32) []uint32 {
			keys, hash := generate(i%20+4, func(j int) uint32 { return words[(i+j)%items] }), uint32(0)
			for _, key := range slices.Sorted(slices.Values(keys)) {
				hash = hash*31 + key
			}
			return list(hash)
		}),
		mapped("private_bytes", words[:items], func(i int, x []uint32) []uint32 {
			var counts [160]uint32
			for v := x[0]; v != 0; v /= 4 {
				counts[v%160]++
			}
			return list(counts[1] + 16*counts[x[0]%160] + 256*counts[i%160])
		}),
		mapped("vector_index", quarters[float32](r, 8*items), func(i int, x []float32) []float32 {
			v := slices.Clone(x)
			v[i%8] = -1
			v[(i/group+items)%8] += 2
			return list(v[i/8%8], v[items%7])
		}),
		mapped("constant_table", words[:items], func(_ int, x []uint32) []uint32 {
			return list(primes[x[0]%16] * primes[items%13])
		}),
		linear("generic_pointers", changed(words, generic)),
		records(r),
	}
}

func records(r *rand.Rand) kernelCase {
	type record struct {
		Tag, Padding int8
		Weight       int16
		Values       [5]uint32
		Total        int64
	}
	const bias, scale = -3, 40000
	in := generate(2*group+1, func(int) record {
		return record{int8(r.Int()), 0, int16(r.Int()), [5]uint32(integers[uint32](r, 5)), r.Int64N(1 << 60)}
	})
	in, extra := in[1:], in[0]
	want := generate(len(in), func(i int) record {
		out := in[i]
		out.Total += int64(out.Values[out.Tag&3]+extra.Values[4]) + extra.Total
		out.Weight = int16(int(out.Weight)*scale+bias) + extra.Weight
		return out
	})
	return linear("records", changed(make([]byte, len(encode(want))), encode(want)), input(encode(in)...),
		input(encode(extra)...), input[int8](bias), input[uint16](scale))
}

func atomicCases(r *rand.Rand) []kernelCase {
	words := integers[uint32](r, 2*group)
	counters, wide := make([]uint32, 8), make([]uint64, 2)
	products, sums := slices.Repeat(list[uint32](1), 8), make([]float32, 8)
	counters[3] = math.MaxInt32
	before := slices.Clone(counters)
	for _, x := range words {
		counters[0] += x
		counters[1] -= x
		counters[2] = max(counters[2], x)
		counters[3] = uint32(min(int32(counters[3]), int32(x)))
		counters[4+x%2] ^= x
		counters[6+x%2] |= 1 << (x % 31)
		wide[x%2] += uint64(x) << 8
		products[x%8] *= x | 1
		sums[x%8] += float32(x % 100)
	}
	return []kernelCase{
		linear("atomics", changed(before, counters), changed(make([]uint64, 2), wide), input(words...)),
		linear("compare_and_swap", changed(slices.Repeat(list[uint32](1), 8), products), changed(make([]float32, 8), sums),
			input(words...)),
		linear("tickets", output(generate(4*group, func(i int) uint32 { return uint32(1 + i/(2*group)) })),
			changed(list[uint32](0), list[uint32](2*group))),
	}
}

func spillCases(r *rand.Rand) []kernelCase {
	const rounds, size = 3, 96
	words := integers[uint32](r, 2*group)
	churn := func(name string, window func(i int) []uint32) kernelCase {
		want := generate(size, func(i int) (hash uint32) {
			v := slices.Clone(window(i))
			for j := range rounds * len(v) {
				v[j%len(v)] += v[(j+7)%len(v)] >> 1
			}
			for _, x := range v {
				hash = hash*3 ^ x
			}
			return hash
		})
		return kernelCase{name, [3]int{1}, [3]int{size}, []argument{output(want), input(words...), input[uint32](rounds)}}
	}
	return []kernelCase{
		churn("spill_vgprs", func(i int) []uint32 { return words[i:][:80] }),
		churn("spill_sgprs", func(int) []uint32 { return words[:120] }),
	}
}
