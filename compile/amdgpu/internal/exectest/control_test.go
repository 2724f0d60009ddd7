package exectest

import (
	"math/big"
	"math/rand/v2"
	"slices"
)

func loopCases(r *rand.Rand) []kernelCase {
	words := generate(items, func(int) uint32 { return r.Uint32() })
	sorted := generate(items, func(i int) uint32 { return uint32(2 * i) })
	return []kernelCase{
		mapped("collatz", words, func(_ int, x []uint32) []uint32 {
			steps := uint32(0)
			for v := x[0]%64 + 1; v != 1; steps++ {
				v = [2]uint32{v / 2, 3*v + 1}[v&1]
			}
			return list(steps)
		}),
		mapped("gcd", integers[uint32](r, 2*items), func(_ int, x []uint32) []uint32 {
			return list(uint32(new(big.Int).GCD(nil, nil, big.NewInt(int64(x[0])), big.NewInt(int64(x[1]))).Uint64()))
		}),
		mapped("mandelbrot", quarters[float32](r, 2*items), func(_ int, c []float32) []uint32 {
			var x, y float32
			steps := uint32(0)
			for ; steps < 40 && float32(x*x)+float32(y*y) <= 4; steps++ {
				x, y = float32(x*x)-float32(y*y)+c[0]/64, float32(2*x*y)+c[1]/64
			}
			return list(steps)
		}),
		mapped("binary_search", sorted, func(i int, _ []uint32) []int32 {
			at, found := slices.BinarySearch(sorted, uint32(3*i))
			return list(int32(at) ^ -oneIf[int32](!found))
		}),
		mapped("nested_exits", words, func(i int, _ []uint32) []uint32 { return list(nestedExits(words, uint32(i))) }),
		mapped("carried_flags", words, func(i int, _ []uint32) []uint32 {
			odd, seen := false, false
			for ; i < items && words[i]%7 != 0; i++ {
				odd = odd != (words[i]&1 != 0)
				seen = seen && words[i]%5 != 0 || !seen && words[i]%3 == 0
			}
			if odd {
				return list(uint32(i))
			}
			return list(2000 - 1000*oneIf[uint32](seen))
		}),
		sparseProduct(r),
	}
}

func nestedExits(in []uint32, i uint32) uint32 {
	var total, row, column uint32
rows:
	for ; row < items/25; row++ {
		if in[i]>>row&3 == 0 {
			continue
		}
		for column = 0; column < items/40; column++ {
			x := in[row*5+column] + i
			if x%8 == 0 {
				break
			}
			if x%32 == 1 {
				break rows
			}
			total += x
		}
		total ^= column
	}
	return total + row*1000 + column
}

func sparseProduct(r *rand.Rand) kernelCase {
	const rows = 300
	x, starts, want := integers[int32](r, 50), list[uint32](0), make([]int32, rows)
	var columns []uint32
	var values []int16
	for row := range want {
		for _, value := range integers[int16](r, r.IntN(6)) {
			column := r.Uint32N(50)
			columns, values = append(columns, column), append(values, value)
			want[row] += int32(value) * x[column]
		}
		starts = append(starts, uint32(len(values)))
	}
	return linear("sparse_product", output(want), input(starts...), input(columns...), input(values...), input(x...),
		input[uint32](rows))
}

func branchCases(r *rand.Rand) []kernelCase {
	words := integers[uint32](r, items)
	return []kernelCase{
		mapped("switch_divergent", words, func(i int, x []uint32) []uint32 {
			v := uint32(i)
			for program := x[0]; program != 0; program >>= 3 {
				v = execute(program&7, v)
			}
			return list(v)
		}),
		mapped("switch_uniform", words, func(i int, _ []uint32) []uint32 {
			v := uint32(i)
			for _, word := range words[:items/8] {
				v = execute(word&7, v)
			}
			return list(v)
		}),
		mapped("calls", words, func(i int, x []uint32) []uint32 {
			total, base := uint32(100), uint32(i+2)
			if i&1 != 0 {
				total, base = 0, 10
			}
			for v := x[0]; v != 0; v /= base {
				total += v % base
			}
			return list(total)
		}),
	}
}

func execute(op, x uint32) uint32 {
	switch op {
	case 0:
		return x + 17
	case 1:
		return 3*x ^ 3*x>>3
	case 2:
		return x ^ x>>3
	case 4, 5:
		if x < 1000 {
			return x << 4
		}
		return x / 5
	case 7:
		return ^x
	}
	return x - op
}
