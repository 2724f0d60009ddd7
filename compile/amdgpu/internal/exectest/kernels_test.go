package exectest

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"github.com/gpuobj/gpuobj/compile/amdgpu/internal/emulator"
	"github.com/gpuobj/gpuobj/hsaco/isa"
)

const kernelSource = "testdata/kernels.cl"

var kernelCases = sync.OnceValue(func() []kernelCase {
	r := rand.New(rand.NewPCG(1, 1))
	return slices.Concat(hashCases(r), divisionCases(r), bitCases(r), narrowCases(r), floatCases(r), simulationCases(r),
		loopCases(r), branchCases(r), reductionCases(r), tileCases(r), laneCases(r), privateCases(r), atomicCases(r),
		spillCases(r), unusualCases(r))
})

func TestKernels(t *testing.T) {
	forTargets(t, func(t *testing.T, tg target) {
		ir := clang(t, tg, kernelSource)
		t.Run("ours", func(t *testing.T) { runKernels(t, ir, load(t, ours, tg, ir)) })
		t.Run("llc", func(t *testing.T) {
			object := load(t, llc, tg, ir)
			runKernels(t, ir, object)
			t.Run("deleted waits", func(t *testing.T) { checkDeletions(t, object) })
		})
	})
}

func runKernels(t *testing.T, ir []byte, object *emulator.Object) {
	target := object.Kernels[0].Target
	for _, test := range kernelCases() {
		// Some kernels need more than gfx6 and gfx7 have.
		if target.Generation >= isa.GFX8 || bytes.Contains(ir, []byte("@"+test.name+"(")) {
			t.Run(test.name, func(t *testing.T) {
				test.verify(t, object)
				checkWaits(t, target, object.Kernel(test.name).Code, fenced)
			})
		}
	}
}
