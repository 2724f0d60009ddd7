package exectest

import (
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
)

func unusualCases(r *rand.Rand) []kernelCase {
	words, bytes, shorts := integers[uint32](r, 2*group), make([]uint8, 8), make([]int16, 4)
	for _, x := range words {
		bytes[x%8] += uint8(x >> 3)
		shorts[x%4] = max(shorts[x%4], int16(x>>2))
	}
	before := integers[uint8](r, 32*2*group)
	moved := slices.Clone(before)
	for own := range slices.Chunk(moved, 32) {
		copy(own[own[0]%8:][:own[2]%24], own[own[1]%8:])
	}
	return []kernelCase{
		mapped("integers_128", integers[uint64](r, 2*items), integers128),
		mapped("float_remainder", quarters[float32](r, 2*items), func(_ int, x []float32) []float32 {
			return list(float32(math.Mod(float64(x[0]), float64(x[1]))))
		}),
		linear("narrow_atomics", changed(make([]uint8, 8), bytes), changed(make([]int16, 4), shorts), input(words...)),
		linear("overlapping_moves", changed(before, moved)),
		mapped("divergent_descriptors", words[:items], func(i int, _ []uint32) []uint32 {
			return list(words[i%3*8+i%7] * oneIf[uint32](i%7 < i%2+5))
		}),
	}
}

func integers128(_ int, x []uint64) []uint64 {
	word := func(n *big.Int, i uint) uint64 {
		return new(big.Int).And(new(big.Int).Rsh(n, 64*i), new(big.Int).SetUint64(math.MaxUint64)).Uint64()
	}
	high, low := new(big.Int).SetUint64(x[0]), new(big.Int).SetUint64(x[1])
	a, product := new(big.Int).Or(new(big.Int).Lsh(high, 64), low), new(big.Int).Mul(high, low)
	total := new(big.Int).Sub(product, new(big.Int).Rsh(a, uint(x[1]%128)))
	shifted := new(big.Int).Lsh(a, uint(x[0]%128))
	return list(word(total, 0), word(total, 1), word(shifted, 1), oneIf[uint64](a.Cmp(product) < 0))
}
