package exectest

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/gpuobj/gpuobj/container/reftool"
)

var (
	firstSeed = flag.Uint64("seed", 0, "the first random program")
	seedCount = flag.Uint64("seeds", 8, "how many random programs to run")
)

func TestRandomPrograms(t *testing.T) {
	const batch = 8 // programs to a run of clang
	for first, end := *firstSeed, *firstSeed+*seedCount; first < end; first += batch {
		t.Run(fmt.Sprint("from", first), func(t *testing.T) {
			var source strings.Builder
			fmt.Fprintf(&source, "#define THREADS %d\n#define INPUTS %d\n#define OUTPUTS %d\n#include \"random.cl\"\n",
				programThreads, programInputs, programOutputs)
			for seed := first; seed < min(first+batch, end); seed++ {
				source.WriteString(randomProgram(seed))
			}
			save(t, ".cl", []byte(source.String()))
			comparePrograms(t, reftool.File(t, "programs.cl", []byte(source.String())))
		})
	}
}

// comparePrograms takes what llc's code computes on one processor as the truth for all. Every other
// target gets IR that clang has not optimized, with its allocas and its branches as written.
func comparePrograms(t *testing.T, path string) {
	const reference = "gfx900"
	truth := load(t, llc, reference, clang(t, reference, path, "-fwrapv"))
	in := integers[uint64](rand.New(rand.NewPCG(3, 3)), programInputs)
	var cases []kernelCase
	for _, k := range truth.Kernels {
		out, counters := make([]uint64, programThreads*programOutputs), make([]uint32, 4)
		c := grid(k.Name, [3]int{1}, input(out...), input(in...), input(counters...), input[uint32](3))
		results := c.launch(t, truth)
		c.args[0], c.args[2] = changed(out, decode[uint64](results[0])), changed(counters, decode[uint32](results[2]))
		cases = append(cases, c)
	}
	forTargets(t, func(t *testing.T, tg target) {
		flags := []string{"-fwrapv"}
		if slices.Index(targets(), tg)%2 == 1 {
			flags = append(flags, "-Xclang", "-disable-llvm-passes")
		}
		object := load(t, ours, tg, clang(t, tg, path, flags...))
		for _, c := range cases {
			t.Run(c.name, func(t *testing.T) {
				c.verify(t, object)
				checkWaits(t, object.Kernel(c.name).Target, object.Kernel(c.name).Code, fenced)
			})
		}
	})
}
