package exectest

import (
	"math/rand/v2"
	"slices"
)

func reductionCases(r *rand.Rand) []kernelCase {
	words, longs, keys := integers[uint32](r, 2*group), integers[uint64](r, 2*group), integers[int32](r, 2*group)
	sorted := slices.Clone(keys)
	slices.Sort(sorted[:group])
	slices.Sort(sorted[group:])
	bytes, bins := integers[uint8](r, 1000), make([]uint32, 32)
	for _, b := range bytes {
		bins[b/8]++
	}
	const odd = 77
	doubles := quarters[float64](r, 2*odd)
	return []kernelCase{
		linear("reduce_sum", output(list(sum(words[:group]), sum(words[group:]))), input(words...)),
		{"reduce_max", [3]int{2}, [3]int{odd}, []argument{
			output(list(slices.Max(doubles[:odd]), slices.Max(doubles[odd:]))),
			input(doubles...), input(make([]float64, odd)...),
		}},
		linear("scan_inclusive", output(generate(2*group, func(i int) uint64 { return sum(longs[i&-group : i+1]) })),
			input(longs...)),
		linear("scan_exclusive", output(generate(2*group, func(i int) uint32 { return sum(words[i&-group : i]) })),
			input(words...), input[uint32](group)),
		linear("bitonic_sort", changed(keys, sorted), input[uint32](group)),
		linear("histogram", changed(make([]uint32, 32), bins), input(bytes...), input(uint32(len(bytes)))),
	}
}

func tileCases(r *rand.Rand) []kernelCase {
	const size = 16
	a, b := quarters[float32](r, size*size), quarters[float32](r, size*size)
	product := generate(size*size, func(at int) float32 {
		return sum(generate(size, func(k int) float32 { return a[at/size*size+k] * b[k*size+at%size] }))
	})
	pixels := integers[uint8](r, size*size)
	blurred := generate(size*size, func(at int) uint8 {
		total := 0
		for y := max(at/size-1, 0); y < min(at/size+2, size); y++ {
			for x := max(at%size-1, 0); x < min(at%size+2, size); x++ {
				total += int(pixels[y*size+x])
			}
		}
		return uint8(total / 9)
	})
	shorts := integers[uint16](r, 32*32)
	transposed := generate(len(shorts), func(at int) uint16 { return shorts[at%32*32+at/32] })
	square := [3]int{2, 2}
	return []kernelCase{
		grid("matrix_multiply", square, output(product), input(a...), input(b...), input[uint32](size)),
		grid("transpose", square, output(transposed), input(shorts...), input[uint32](32)),
		grid("blur", square, output(blurred), input(pixels...), input[int32](size)),
	}
}

func laneCases(r *rand.Rand) []kernelCase {
	words := integers[uint32](r, 2*group)
	votes := generate(64, func(i int) uint32 {
		wave := words[i&-32:][:32]
		first := wave[slices.IndexFunc(wave, func(x uint32) bool { return x&1 != 0 })]
		ballot := sum(generate(32, func(lane int) uint32 { return oneIf[uint32](wave[lane]&3 == 3) << lane }))
		return wave[i/32+5] + words[i]&1*(ballot+first)
	})
	return []kernelCase{
		linear("lanes_butterfly", output(generate(2*group, func(i int) uint32 { return sum(words[i&-32:][:32]) })),
			input(words...)),
		linear("lanes_row_scan", output(generate(2*group, func(i int) uint32 { return sum(words[i&-16 : i+1]) })),
			input(words...)),
		grid("lanes_vote", [3]int{2}, output(votes), input(words...)),
	}
}
