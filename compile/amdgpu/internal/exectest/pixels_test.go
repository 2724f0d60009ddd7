package exectest

import (
	"bytes"
	"debug/elf"
	"flag"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"github.com/gpuobj/gpuobj/compile/amdgpu/internal/emulator"
	"github.com/gpuobj/gpuobj/compile/amdgpu/internal/waitcheck"
	"github.com/gpuobj/gpuobj/hsaco"
	"github.com/gpuobj/gpuobj/hsaco/isa"
)

var pixelCount = flag.Uint64("pixels", 40, "how many random pixel shaders to run on each processor")

// Image operands, channel masks, whole-quad mode and waterfall loops all show in what a shader leaves
// behind, so ours must leave what llc's does. Each processor here encodes images in its own way.
func TestRandomPixelShaders(t *testing.T) {
	for i, tg := range []target{"gfx600", "gfx803", "gfx900", "gfx1010", "gfx1030-w64", "gfx1100", "gfx1150-w64", "gfx1200"} {
		t.Run(string(tg), func(t *testing.T) {
			t.Parallel()
			processor, _ := hsaco.ParseTarget(tg.options().Target)
			set, _ := processor.Processor.Target(tg.options().WaveSize)
			first, text := *firstSeed+uint64(i)<<20, []byte("target triple = \"amdgcn\"\n")
			for seed := first; seed < first+*pixelCount; seed++ {
				text = append(text, randomPixelShader(seed, set.Generation)...)
			}
			save(t, ".ll", text)
			theirs, our := functions(t, llcObject(t, tg, text)), functions(t, ours(t, tg, text))
			for seed := first; seed < first+*pixelCount; seed++ {
				name := fmt.Sprint("seed", seed)
				t.Run(name, func(t *testing.T) {
					start := pixelInputs(rand.New(rand.NewPCG(seed, 6)), set.WaveSize)
					checkWaits(t, set, our[name], waitcheck.Options{})
					compareOutcomes(t, runPixels(t, set, our[name], start), runPixels(t, set, theirs[name], start))
				})
			}
		})
	}
}

// functions returns the code in an object, by name.
func functions(t *testing.T, object []byte) map[string][]byte {
	file, err := elf.NewFile(bytes.NewReader(object))
	if err != nil {
		t.Fatal(err)
	}
	text, code := file.Section(".text"), map[string][]byte{}
	symbols, _ := file.Symbols()
	for _, s := range symbols {
		if elf.ST_TYPE(s.Info) == elf.STT_FUNC {
			code[s.Name] = object[text.Offset+s.Value-text.Addr:][:s.Size]
		}
	}
	return code
}

// pixelInputs covers some quads in part and some not at all.
func pixelInputs(r *rand.Rand, lanes int) emulator.Registers {
	start := emulator.Registers{
		SGPRs: append(generate(13, func(int) uint32 { return r.Uint32() }), r.Uint32N(3)),
		VGPRs: make([][64]uint32, 4), Exec: (r.Uint64()&r.Uint64() | 0xf0) >> (64 - lanes),
	}
	for lane := range lanes {
		start.VGPRs[0][lane] = math.Float32bits(float32(r.IntN(16)) / 16)
		start.VGPRs[1][lane] = math.Float32bits(float32(r.IntN(16)) / 16)
		start.VGPRs[2][lane], start.VGPRs[3][lane] = r.Uint32(), uint32(lane/4%3)
	}
	return start
}

// runPixels counts the two registers that a shader returns among its effects.
func runPixels(t *testing.T, set *isa.Target, code []byte, start emulator.Registers) map[string]uint32 {
	t.Helper()
	shader := emulator.Shader{Target: set, Code: code}
	if *trace {
		shader.Trace = os.Stdout
	}
	outcome, err := shader.Run(start)
	if err != nil {
		t.Fatal(err)
	}
	for lane := range set.WaveSize {
		for i := 0; i < 2 && outcome.Exec>>lane&1 != 0; i++ {
			outcome.Effects[fmt.Sprintf("result %d of lane %d", i, lane)] = outcome.VGPRs[i][lane]
		}
	}
	if len(outcome.Effects) == 0 {
		t.Fatal("the shader ends without a result or an export")
	}
	return outcome.Effects
}

func compareOutcomes(t *testing.T, got, want map[string]uint32) {
	t.Helper()
	for _, place := range slices.Concat(slices.Sorted(maps.Keys(want)), slices.Sorted(maps.Keys(got))) {
		g, isWritten := got[place]
		if w, isWanted := want[place]; g != w || isWritten != isWanted {
			t.Fatalf("%s is %#x (written: %t), want %#x (%t)", place, g, isWritten, w, isWanted)
		}
	}
}
