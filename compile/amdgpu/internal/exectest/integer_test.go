package exectest

import (
	"encoding/binary"
	"hash/crc32"
	"hash/fnv"
	"math"
	"math/big"
	"math/bits"
	"math/rand/v2"
	"slices"
)

func hashCases(r *rand.Rand) []kernelCase {
	text, blocks := integers[uint8](r, items), integers[uint32](r, 2*items)
	return []kernelCase{
		mapped("murmur3", integers[uint32](r, 4*items), func(_ int, x []uint32) []uint32 {
			h := uint32(items)
			for _, k := range x {
				h ^= bits.RotateLeft32(k*0xcc9e2d51, 15) * 0x1b873593
				h = bits.RotateLeft32(h, 13)*5 + 0xe6546b64
			}
			h = (h ^ h>>16) * 0x85ebca6b
			h = (h ^ h>>13) * 0xc2b2ae35
			return list(h ^ h>>16)
		}),
		mapped("fnv1a64", text, func(i int, _ []uint8) []uint64 {
			h := fnv.New64a()
			h.Write(text[i:min(i+20, items)])
			return list(h.Sum64())
		}),
		mapped("crc32", integers[uint32](r, items), func(_ int, x []uint32) []uint32 {
			return list(crc32.ChecksumIEEE(binary.LittleEndian.AppendUint32(nil, x[0])))
		}),
		mapped("xtea", blocks, func(_ int, x []uint32) []uint32 {
			a, b, total := x[0], x[1], uint32(0)
			for range items / 16 {
				a += (b<<4 ^ b>>5 + b) ^ (total + blocks[total&3])
				total += 0x9e3779b9
				b += (a<<4 ^ a>>5 + a) ^ (total + blocks[total>>11&3])
			}
			return list(a, b)
		}),
	}
}

// divisions is what the kernels that divide give for a type and its signed twin. No divisor is 0 or -1.
func divisions[U, S integer](_ int, x []U) []U {
	a, b, d := x[0], x[1]|1, S(x[1])&^1|2
	return list(a/b, a%b, U(S(a)/d), U(S(a)%d))
}

func divisionCases(r *rand.Rand) []kernelCase {
	wide := integers[uint64](r, items)
	return []kernelCase{
		mapped("divide32", integers[uint32](r, 2*items), divisions[uint32, int32]),
		mapped("divide64", integers[uint64](r, 2*items), divisions[uint64, int64]),
		mapped("divide_uniform", wide, func(i int, _ []uint64) []uint64 {
			a, b := wide[i/group+7], wide[i/group+9]|1
			return list(a/b+uint64(i), uint64(uint32(a)%items+uint32(int32(b)/(items-300))))
		}),
		mapped("divide_constant", wide, func(_ int, x []uint64) []uint64 {
			a := x[0]
			return list(a/1000003, uint64(int64(a)%-77), uint64(uint32(a)/7), uint64(int32(a)/16+int32(a)%10))
		}),
		mapped("divide_narrow", integers[uint16](r, 2*items), func(i int, x []uint16) []uint16 {
			shorts := divisions[uint16, int16](i, x)
			bytes := divisions[uint8, int8](i, list(uint8(x[0]), uint8(x[1])))
			return list(shorts[0], shorts[3], uint16(bytes[1]), uint16(int8(bytes[2])))
		}),
		mapped("power_mod", integers[uint32](r, 2*items), func(_ int, x []uint32) []uint32 {
			power := new(big.Int).Exp(big.NewInt(int64(x[0])), big.NewInt(int64(x[1]&0xff)), big.NewInt(4294967291))
			return list(uint32(power.Uint64()))
		}),
	}
}

func bitCases(r *rand.Rand) []kernelCase {
	return []kernelCase{
		mapped("count_bits", integers[uint64](r, items), func(_ int, x []uint64) []uint32 {
			a, low := x[0], uint32(x[0])
			return list(
				uint32(bits.OnesCount64(a)+bits.OnesCount32(low)<<8),
				uint32(bits.LeadingZeros64(a)+bits.LeadingZeros32(low)<<8),
				uint32(bits.TrailingZeros64(a)+bits.TrailingZeros32(low)<<8),
				bits.Reverse32(low)^bits.ReverseBytes32(uint32(a>>32)))
		}),
		mapped("shift64", integers[uint64](r, 2*items), func(_ int, x []uint64) []uint64 {
			a, by := x[0], int(x[1]&63)
			return list(a<<by, a>>by, uint64(int64(a)>>by), bits.RotateLeft64(a, by))
		}),
		mapped("compare64", integers[int64](r, 2*items), func(_ int, x []int64) []int64 {
			a, b := x[0], x[1]
			return list(min(a, b), int64(max(uint64(a), uint64(b))), max(a, -a),
				oneIf[int64](a < b)+2*oneIf[int64](uint64(a) <= uint64(b))+4*oneIf[int64](a == b))
		}),
		mapped("multiply_wide", integers[uint64](r, 2*items), func(_ int, x []uint64) []uint64 {
			a, b := x[0], x[1]
			high, _ := bits.Mul32(uint32(a), uint32(b))
			return list(a*b+uint64(int64(int32(a))*int64(int32(b))), uint64(high)^(a&0xffffff)*(b>>40))
		}),
		mapped("saturate", integers[uint32](r, 2*items), func(_ int, x []uint32) []uint32 {
			total, carry := bits.Add32(x[0], x[1], 0)
			a, b := int64(int32(x[0])), int64(int32(x[1]))
			return list(total|-carry, uint32(clamp(a-b, math.MinInt32, math.MaxInt32)),
				total+carry, uint32(clamp(a, -100, 1000)))
		}),
		mapped("bit_fields", integers[uint32](r, items), func(i int, x []uint32) []uint32 {
			a, spread := x[0], uint32(0)
			for nibble := range 4 {
				spread |= a >> (4 * nibble) & 15 << (8 * nibble)
			}
			return list(spread, uint32(int32(a<<7)>>20)+a>>5&0x7ff+(a&0xff00ff|uint32(i)&^0xff00ff))
		}),
	}
}

func narrowCases(r *rand.Rand) []kernelCase {
	return []kernelCase{
		mapped("blend_bytes", integers[uint8](r, 8*items), func(_ int, x []uint8) []uint8 {
			mixed := generate(4, func(j int) uint8 {
				return uint8((int(x[j])*int(x[7]) + int(x[4+j])*int(255-x[7])) >> 8)
			})
			slices.Reverse(mixed[:3])
			return generate(4, func(j int) uint8 { return mixed[j] + x[j] })
		}),
		mapped("packed_shorts", integers[int16](r, 4*items), func(_ int, x []int16) []int16 {
			first := func(a, b int16) int16 { return max(a, b)*a - b>>3 }
			second := func(a, b int16) int16 { return int16(clamp(int(a)+int(b), math.MinInt16, math.MaxInt16)) ^ a<<2 }
			return list(first(x[0], x[2]), first(x[1], x[3]), second(x[0], x[3]), second(x[1], x[2]))
		}),
		mapped("dot_bytes", integers[int8](r, 8*items), func(i int, x []int8) []int32 {
			return list(int32(i) + sum(generate(4, func(j int) int32 { return int32(x[j]) * int32(x[4+j]) })))
		}),
	}
}

func clamp[T int | int64 | float32](x, low, high T) T { return max(low, min(x, high)) }
