package exectest

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/gpuobj/gpuobj/container/reftool"
)

const laneKernel = `target triple = "amdgcn-amd-amdhsa"
define amdgpu_kernel void @lanes(ptr addrspace(1) %out, ptr addrspace(1) %in, i64 %long, i32 %word) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  call void @lane(ptr addrspace(1) %out, ptr addrspace(1) %in, i64 %long, i32 %word, i32 %id)
  ret void
}
`

// laneProgram is laneKernel for the CPU. It takes the input's words, then the other arguments, the lanes and the output's size.
const laneProgram = `@in = addrspace(1) global [%d x i64] [i64 %s], align 16
@out = addrspace(1) global [%[6]d x i8] zeroinitializer, align 16
declare i64 @write(i32, ptr addrspace(1), i64)
define i32 @main() {
  br label %%each
each:
  %%id = phi i32 [ 0, %%0 ], [ %%next, %%each ]
  call void @lane(ptr addrspace(1) @out, ptr addrspace(1) @in, i64 %[3]d, i32 %[4]d, i32 %%id)
  %%next = add i32 %%id, 1
  %%more = icmp ult i32 %%next, %[5]d
  br i1 %%more, label %%each, label %%done
done:
  call i64 @write(i32 1, ptr addrspace(1) @out, i64 %[6]d)
  ret i32 0
}
`

// compareLanes takes what a function for one lane computes on the CPU as the truth for every processor.
func compareLanes(t *testing.T, r *rand.Rand, lane string, outputWords int) {
	in, long, word, out := integers[uint64](r, 2*group), r.Uint64(), r.Uint32(), make([]uint64, outputWords)
	words := strings.ReplaceAll(strings.Trim(fmt.Sprint(in), "[]"), " ", ", i64 ")
	program := fmt.Sprintf(laneProgram, len(in), words, long, word, group, 8*len(out)) + lane
	want := decode[uint64](reftool.Run(t, []byte(program), "lli", "-O0"))
	c := kernelCase{"lanes", [3]int{1}, [3]int{group}, []argument{changed(out, want), input(in...), input(long), input(word)}}
	forTargets(t, func(t *testing.T, tg target) { c.verify(t, load(t, ours, tg, []byte(laneKernel+lane))) })
}

func TestRandomIR(t *testing.T) {
	const perSeed = 4 // they are quicker than the other random programs
	for seed := perSeed * *firstSeed; seed < perSeed*(*firstSeed+*seedCount); seed++ {
		t.Run(fmt.Sprint("program=", seed), func(t *testing.T) {
			r := rand.New(rand.NewPCG(seed, 7))
			compareLanes(t, r, randomLane(r), 2*group*laneResults)
		})
	}
}
