package exectest

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/x448/float16"
)

func quotientAndRoot[T float32 | float64](_ int, x []T) []T {
	return list(x[0]/x[1], T(math.Sqrt(math.Abs(float64(x[0])))))
}

func floatCases(r *rand.Rand) []kernelCase {
	x, y := quarters[float32](r, items), quarters[float32](r, items)
	doubles := generate(items, func(int) float64 { return 100 * r.NormFloat64() })
	halves := generate(4*items, func(int) float16.Float16 {
		return half(float32(1+r.IntN(2000)) / 97 * float32(1-2*r.IntN(2)))
	})
	return []kernelCase{
		linear("saxpy", changed(y, generate(items, func(i int) float32 { return 2.5*x[i] + y[i] })),
			input(x...), input[float32](2.5), input[uint32](items)),
		mapped("divide_float", extremes[float32](r, 2*items), quotientAndRoot),
		mapped("divide_double", extremes[float64](r, 2*items), quotientAndRoot),
		mapped("horner_double", doubles, func(_ int, x []float64) []float64 {
			total := 0.1
			for j := range 6 {
				total = math.FMA(total, x[0], 1/float64(j+1))
			}
			return list(max(total, -x[0]) - math.Floor(x[0]))
		}),
		mapped("rounding", x, func(i int, x []float32) []float32 {
			v := float64(x[0])
			results := list(math.Floor(v), math.Ceil(v), math.Trunc(v), math.RoundToEven(v), math.Round(v),
				math.Copysign(2.5, v), min(max(v, 0), 1), math.Ldexp(v, i%9))
			return generate(8, func(j int) float32 { return float32(results[j]) })
		}),
		mapped("to_integer", doubles, func(_ int, x []float64) []int64 {
			v := x[0]
			return list(int64(v*0x1p30), int64(float32(v)*0x1p30), int64(v)+int64(float32(v)), int64(v*v))
		}),
		mapped("from_integer", integers[int64](r, items), func(_ int, x []int64) []float64 {
			a := x[0]
			return list(float64(a), float64(float32(a)), float64(float32(uint64(a))),
				float64(uint32(a))+float64(int16(a))+float64(uint8(a>>8)))
		}),
		mapped("compare_floats", extremes[float32](r, 2*items), func(_ int, x []float32) []uint32 {
			a, b := float64(x[0]), float64(x[1])
			facts := []bool{a < b, !(a >= b), a == b, a != b, math.IsNaN(a), math.IsInf(b, 0),
				math.Abs(a) >= 0x1p-126 && !math.IsInf(a, 0)}
			return list(sum(generate(len(facts), func(j int) uint32 { return oneIf[uint32](facts[j]) << j })))
		}),
		mapped("half_math", halves, func(_ int, x []float16.Float16) []float16.Float16 {
			v := generate(4, func(j int) float32 { return x[j].Float32() })
			return list(half(half(v[0]*v[2]).Float32()+v[1]), half(half(v[1]*v[3]).Float32()+v[0]),
				half(v[0]/v[3]), half(half(v[1]*3.25).Float32()-max(v[2], v[3])))
		}),
	}
}

func simulationCases(r *rand.Rand) []kernelCase {
	const size = 8
	line, bodies, cube := quarters[float32](r, items), quarters[float32](r, 4*items), quarters[float32](r, size*size*size)
	laplacian := generate(len(cube), func(at int) float32 {
		if x, y, z := at%size, at/size%size, at/size/size; min(x, y, z) == 0 || max(x, y, z) == size-1 {
			return cube[at]
		}
		return cube[at-1] + cube[at+1] + cube[at-size] + cube[at+size] + cube[at-size*size] + cube[at+size*size] - 6*cube[at]
	})
	return []kernelCase{
		mappedWithin(1e-5, "softmax", line, func(_ int, x []float32) []float32 {
			greatest := slices.Max(line[:items/10])
			total := sum(generate(items/10, func(j int) float64 { return math.Exp2(float64(line[j]-greatest) / 16) }))
			return list(float32(math.Exp(float64(x[0])/32)/total + math.Log2(total+1)))
		}),
		mappedWithin(1e-5, "n_body", bodies, func(_ int, x []float32) []float32 {
			force := list(0, 0, 0, x[3])
			for other := range slices.Chunk(bodies[:4*(items/8)], 4) {
				squares := generate(3, func(j int) float32 { return (other[j] - x[j]) * (other[j] - x[j]) })
				for j, square := range squares {
					force[j] += square * float32(math.Pow(float64(sum(squares)+1), -1.5))
				}
			}
			return force
		}),
		mapped("stencil_1d", line, func(i int, _ []float32) []float32 {
			weights := list[float32](1, 2, 3, 2, 1)
			return list(sum(generate(5, func(j int) float32 { return weights[j] * line[clamp(i+j-2, 0, items-1)] })))
		}),
		grid("stencil_3d", [3]int{1, 2, 4}, output(laplacian), input(cube...), input[int32](size)),
	}
}
