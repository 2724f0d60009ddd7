package exectest

import (
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"github.com/gpuobj/gpuobj/compile"
	"github.com/gpuobj/gpuobj/compile/amdgpu/internal/waitcheck"
	"github.com/gpuobj/gpuobj/compile/hlsl"
	"github.com/gpuobj/gpuobj/compile/internal/randomshader"
	"github.com/gpuobj/gpuobj/compile/ir"
)

// shaderCase passes buffers as the kernel ABI says: their addresses in binding order, then their sizes.
func shaderCase(groups [3]int, buffers ...argument) kernelCase {
	c := kernelCase{name: "main", groups: groups, args: buffers}
	for _, b := range buffers {
		c.args = append(c.args, input(uint32(len(b.data))))
	}
	return c
}

func runShader(t *testing.T, tg target, source []byte, c kernelCase) {
	object := load(t, oursFromHLSL, tg, source)
	c.verify(t, object)
	checkWaits(t, object.Kernels[0].Target, object.Kernels[0].Code, waitcheck.Options{})
}

func TestShaders(t *testing.T) {
	r := rand.New(rand.NewPCG(4, 4))
	cases := map[string]kernelCase{
		"particles": particles(r), "tiles": tiles(r), "waves": waves(r), "copies": copies(r),
		"leaving": shaderCase([3]int{}, output(slices.Repeat(list[uint32](8, 8, 8, 32), 32))),
		"bounds":  shaderCase([3]int{}, input[uint32](1, 2, 3, 4, 5, 6), output(list[uint32](303, 307, 311, 300, 300))),
	}
	forTargets(t, func(t *testing.T, tg target) {
		for name, c := range cases {
			t.Run(name, func(t *testing.T) {
				source, err := os.ReadFile("testdata/" + name + ".hlsl")
				if err != nil {
					t.Fatal(err)
				}
				runShader(t, tg, source, c)
			})
		}
	})
}

// The front end's tests check their own results, as expect.hlsli describes. These hold for any target.
func TestLanguage(t *testing.T) {
	const folder = "../../../hlsl/testdata/run/"
	forTargets(t, func(t *testing.T, tg target) {
		for _, name := range []string{"aggregates", "calls", "control", "intrinsics", "names", "templates", "scalars", "vectors"} {
			t.Run(name, func(t *testing.T) {
				c := shaderCase([3]int{}, input(make([]uint32, 1024)...), input(make([]uint32, 64)...))
				results := decode[uint32](c.launch(t, load(t, oursFromHLSL, tg, []byte(`#include "`+folder+name+`.hlsl"`)))[0])
				if checks, failed := results[1], results[3:][:results[2]]; checks == 0 || len(failed) > 0 {
					t.Errorf("of %d checks, those on lines %v failed", checks, failed)
				}
			})
		}
	})
}

func TestRandomShaders(t *testing.T) {
	forTargets(t, func(t *testing.T, tg target) {
		for seed := *firstSeed; seed < *firstSeed+*seedCount; seed++ {
			t.Run(fmt.Sprint("seed", seed), func(t *testing.T) {
				source, want := randomshader.New(seed)
				runShader(t, tg, []byte(source), shaderCase([3]int{}, changed(make([]uint32, len(want)), want)))
			})
		}
	})
}

func particles(r *rand.Rand) kernelCase {
	const count, dt, fields = 40, 0.5, 7
	gravity := list[float32](0, -10, 2)
	constants := slices.Concat(encode(gravity), encode(list[float32](dt, -60, -70, 0, 0, 80, 90)),
		encode(list[uint32](count, 0)))
	before := quarters[float32](r, fields*(count+2))
	after, escaped, counter := slices.Clone(before), make([]uint32, count), uint32(0)
	for p := range slices.Chunk(after[:fields*count], fields) {
		position, velocity := p[:3], p[4:]
		for i := range position {
			velocity[i] += gravity[i] * dt
			position[i] += velocity[i] * dt
		}
		if p[0] < -60 || p[1] < -70 || p[0] > 80 || p[1] > 90 {
			escaped[counter] = 1
			counter++
		}
	}
	return shaderCase([3]int{3}, input(constants...), changed(before, after), changed(make([]uint32, count), escaped),
		changed(list[uint32](0), list(counter)))
}

func tiles(r *rand.Rand) kernelCase {
	const width, height = 32, 16
	pixels, greatest := generate(width*height, func(int) uint32 { return r.Uint32() }), make([]uint32, 4)
	for at, pixel := range pixels {
		tile := at/width/8*2 + at%width/16
		greatest[tile] = max(greatest[tile], pixel)
	}
	mirrored := generate(len(pixels), func(at int) uint32 { return pixels[at^(7*width+15)] })
	return shaderCase([3]int{2, 2}, input(pixels...), output(mirrored), output(greatest))
}

func copies(r *rand.Rand) kernelCase {
	const size = 2 + 3*200
	before := integers[uint32](r, 4*size)
	after := slices.Concat(before[:2*size], before[:2*size])
	return shaderCase([3]int{}, changed(before, after))
}

func waves(r *rand.Rand) kernelCase {
	values := integers[uint32](r, 32)
	var want []uint32
	for i, x := range values {
		alike := func(lanes []uint32) []uint32 {
			return slices.DeleteFunc(slices.Clone(lanes), func(y uint32) bool { return (x^y)&1 != 0 })
		}
		active, earlier := alike(values), alike(values[:i])
		if x&1 != 0 {
			want = append(want, sum(active), sum(earlier), slices.Max(active), values[31-i])
		} else {
			count := sum(generate(len(active), func(j int) uint32 { return active[j] >> 1 & 1 }))
			want = append(want, count, uint32(len(earlier)), active[0], values[31-i])
		}
	}
	return shaderCase([3]int{}, input(values...), output(want))
}

func oursFromHLSL(t testing.TB, tg target, source []byte) []byte {
	t.Helper()
	opts := compile.Options{AMDGPU: tg.options()}
	opts.Target, opts.HLSL.Profile = opts.AMDGPU.Target, hlsl.Profile{Stage: ir.Compute, Major: 6, Minor: 6}
	result, err := compile.Compile("shader.hlsl", source, opts)
	if err != nil {
		t.Fatal(err)
	}
	return result.Binary
}
