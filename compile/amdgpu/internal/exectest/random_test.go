package exectest

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/gpuobj/gpuobj/container/reftool"
)

var (
	firstSeed = flag.Uint64("seed", 0, "the first random program")
	seedCount = flag.Uint64("seeds", 6, "how many random programs to run")
)

// TestRandomPrograms takes what llc's code for the first target computes as the truth.
func TestRandomPrograms(t *testing.T) {
	var names []string
	var source strings.Builder
	fmt.Fprintf(&source, "#define THREADS %d\n#define INPUTS %d\n#define OUTPUTS %d\n#include \"random.cl\"\n",
		programThreads, programInputs, programOutputs)
	for i := range *seedCount {
		names = append(names, fmt.Sprint("seed", *firstSeed+i))
		source.WriteString(randomProgram(names[i], *firstSeed+i))
	}
	save(t, ".cl", []byte(source.String()))
	comparePrograms(t, reftool.File(t, "programs.cl", []byte(source.String())), names)
}

func comparePrograms(t *testing.T, path string, names []string) {
	first := targets()[0]
	truth, in := load(t, llc, first, clang(t, first, path, "-fwrapv")), integers[uint64](rand.New(rand.NewPCG(3, 3)), programInputs)
	var cases []kernelCase
	for _, name := range names {
		c := kernelCase{name: name, args: []argument{
			input(make([]uint64, programThreads*programOutputs)...), input(in...), input[uint32](0, 0, 0, 0), input[uint32](3),
		}}
		results := c.launch(t, truth)
		c.args[0].check, c.args[2].check = matches(decode[uint64](results[0]), 0), matches(decode[uint32](results[2]), 0)
		cases = append(cases, c)
	}
	forTargets(t, func(t *testing.T, tg target) {
		ir := clang(t, tg, path, "-fwrapv")
		object := load(t, llc, tg, ir)
		for _, c := range cases {
			t.Run(c.name, func(t *testing.T) {
				c.verify(t, object)
				k := object.Kernel(c.name)
				checkWaits(t, k.Target, k.Code, fenced)
			})
		}
	})
}
