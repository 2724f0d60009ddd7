package exectest

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"github.com/x448/float16"

	"github.com/gpuobj/gpuobj/compile/amdgpu/internal/emulator"
)

// kernelCase is a launch of a kernel, and what it must leave in its buffers.
type kernelCase struct {
	name              string
	groups, groupSize [3]int
	args              []argument
}

// argument is a value or a buffer, with a check of what becomes of it.
type argument struct {
	data  []byte
	check func(got []byte) error
}

type integer interface {
	~int8 | ~uint8 | ~int16 | ~uint16 | ~int32 | ~uint32 | ~int64 | ~uint64
}

type scalar interface{ integer | float32 | float64 }

// A MAP kernel has two groups, and the last wave with work to do is only partly active.
const (
	group = 128
	items = 200
)

// launch runs the kernel on copies of the arguments, and returns what it makes of them.
func (c *kernelCase) launch(t *testing.T, object *emulator.Object) [][]byte {
	t.Helper()
	k, d := object.Kernel(c.name), emulator.Dispatch{Groups: c.groups, GroupSize: c.groupSize}
	if k == nil {
		t.Fatalf("there is no kernel %s", c.name)
	}
	if *trace {
		d.Trace = os.Stdout
	}
	for _, a := range c.args {
		d.Args = append(d.Args, slices.Clone(a.data))
	}
	if err := k.Run(d); err != nil {
		t.Fatal(err)
	}
	return d.Args
}

// verify launches the kernel and reports the first wrong value in each argument.
func (c *kernelCase) verify(t *testing.T, object *emulator.Object) {
	t.Helper()
	for i, got := range c.launch(t, object) {
		if err := c.args[i].check(got); err != nil {
			t.Errorf("argument %d: %v", i, err)
		}
	}
}

// linear is a launch of two groups along one axis.
func linear(name string, args ...argument) kernelCase {
	return kernelCase{name, [3]int{2}, [3]int{group}, args}
}

// grid is a launch of a kernel that states its groups' size.
func grid(name string, groups [3]int, args ...argument) kernelCase {
	return kernelCase{name: name, groups: groups, args: args}
}

// mapped is the case of a MAP kernel. f gets an item's index and its share of the input.
func mapped[In, Out scalar](name string, in []In, f func(i int, x []In) []Out) kernelCase {
	return mappedWithin(0, name, in, f)
}

// mappedWithin allows a relative error.
func mappedWithin[In, Out scalar](tolerance float64, name string, in []In, f func(i int, x []In) []Out) kernelCase {
	var want []Out
	for i, width := 0, len(in)/items; i < items; i++ {
		want = append(want, f(i, in[i*width:][:width])...)
	}
	out := output(want)
	out.check = matches(want, tolerance)
	return linear(name, out, input(in...), input[uint32](items))
}

// input is an argument that must stay as it is.
func input[T scalar](values ...T) argument { return changed(values, values) }

func output[T scalar](want []T) argument {
	return changed(slices.Repeat([]T{0x55}, len(want)), want)
}

func changed[T scalar](before, after []T) argument {
	return argument{encode(before), matches(after, 0)}
}

func encode[T any](values T) []byte {
	data, err := binary.Append(nil, binary.LittleEndian, values)
	if err != nil {
		panic(err)
	}
	return data
}

func decode[T scalar](data []byte) []T {
	values := make([]T, len(data)/binary.Size(T(0)))
	if _, err := binary.Decode(data, binary.LittleEndian, values); err != nil {
		panic(err)
	}
	return values
}

// matches takes all NaNs as equal, and tells the two zeros apart unless there is a tolerance.
func matches[T scalar](want []T, tolerance float64) func([]byte) error {
	return func(data []byte) error {
		got := decode[T](data)
		for i := range want {
			g, w := float64(got[i]), float64(want[i])
			same := got[i] == want[i] && math.Signbit(g) == math.Signbit(w) || math.IsNaN(g) && math.IsNaN(w)
			if near := math.Abs(g-w) < tolerance*math.Abs(w); !same && !near {
				return fmt.Errorf("element %d is %v (%x), want %v (%x)", i, got[i], got[i], want[i], want[i])
			}
		}
		return nil
	}
}

func list[T scalar](values ...T) []T { return values }

func generate[T any](count int, f func(i int) T) []T {
	values := make([]T, count)
	for i := range values {
		values[i] = f(i)
	}
	return values
}

// integers returns numbers of every magnitude and both signs.
func integers[T integer](r *rand.Rand, count int) []T {
	bits := 8 * binary.Size(T(0))
	return generate(count, func(int) T {
		switch r.IntN(4) {
		case 0:
			return T(r.Uint64() >> (64 - r.IntN(bits)))
		case 1:
			return -T(r.Uint64() >> (64 - r.IntN(bits)))
		}
		return T(r.Uint64())
	})
}

// quarters returns multiples of a quarter up to ±100, whose sums and products are exact.
func quarters[T float32 | float64](r *rand.Rand, count int) []T {
	return generate(count, func(int) T { return T(r.IntN(801)-400) / 4 })
}

// extremes returns floats from all over the range: zeros, denormals, infinities and NaN too.
func extremes[T float32 | float64](r *rand.Rand, count int) []T {
	special, exponents := []float64{0, math.Copysign(0, -1), 1, math.Inf(1), math.Inf(-1), math.NaN()}, 145
	if binary.Size(T(0)) == 8 {
		exponents = 1050
	}
	return generate(count, func(int) T {
		if r.IntN(8) == 0 {
			return T(special[r.IntN(len(special))])
		}
		return T(math.Ldexp(r.NormFloat64(), r.IntN(2*exponents)-exponents))
	})
}

func half(x float32) float16.Float16 { return float16.Fromfloat32(x) }

func oneIf[T scalar](condition bool) T {
	if condition {
		return 1
	}
	return 0
}

func sum[T scalar](values []T) (total T) {
	for _, v := range values {
		total += v
	}
	return total
}
