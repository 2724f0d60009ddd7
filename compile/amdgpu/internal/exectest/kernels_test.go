package exectest

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"github.com/gpuobj/gpuobj/hsaco/isa"
)

const kernelSource = "testdata/kernels.cl"

var kernelCases = sync.OnceValue(func() []kernelCase {
	r := rand.New(rand.NewPCG(1, 1))
	return slices.Concat(hashCases(r), divisionCases(r), bitCases(r), narrowCases(r), floatCases(r), simulationCases(r),
		loopCases(r), branchCases(r), reductionCases(r), tileCases(r), laneCases(r), privateCases(r), atomicCases(r),
		spillCases(r))
})

func TestKernels(t *testing.T) {
	forTargets(t, func(t *testing.T, tg target) {
		ir := clang(t, tg, kernelSource)
		for _, c := range compilers {
			t.Run(c.name, func(t *testing.T) {
				object := c.load(t, tg, ir)
				for _, test := range kernelCases() {
					// Some kernels need more than gfx6 and gfx7 have.
					if bytes.Contains(ir, []byte("@"+test.name+"(")) || object.Kernels[0].Target.Generation >= isa.GFX8 {
						t.Run(test.name, func(t *testing.T) { test.verify(t, object) })
					}
				}
			})
		}
	})
}
