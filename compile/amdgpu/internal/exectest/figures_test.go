package exectest

import (
	"math"
	"testing"
	"time"

	"github.com/gpuobj/gpuobj/compile/amdgpu/internal/emulator"
)

// BenchmarkAgainstLLC compares the two compilers on the kernels: the time from the text of their IR to an
// object, and the geometric means of the instructions and VGPRs that a kernel takes. -v lists each kernel's.
func BenchmarkAgainstLLC(b *testing.B) {
	for _, tg := range targets() {
		b.Run(string(tg), func(b *testing.B) {
			ir := clang(b, tg, kernelSource)
			var ourTime, theirTime time.Duration
			for b.Loop() {
				start := time.Now()
				ours(b, tg, ir)
				middle := time.Now()
				llcObject(b, tg, ir)
				ourTime, theirTime = ourTime+middle.Sub(start), theirTime+time.Since(middle)
			}
			b.ReportMetric(float64(ourTime)/float64(b.N), "ns/op")
			b.ReportMetric(float64(theirTime)/float64(ourTime), "x-speed")

			our, their := load(b, ours, tg, ir), load(b, llc, tg, ir)
			var instructions, vgprs float64 // sums of logarithms
			for _, k := range our.Kernels {
				other := their.Kernel(k.Name)
				instructions += math.Log(float64(length(k)) / float64(length(other)))
				vgprs += math.Log(float64(k.VGPRs) / float64(other.VGPRs))
				if testing.Verbose() {
					b.Logf("%-18s %4d/%-4d instructions %3d/%-3d VGPRs",
						k.Name, length(k), length(other), k.VGPRs, other.VGPRs)
				}
			}
			b.ReportMetric(math.Exp(instructions/float64(len(our.Kernels))), "x-instructions")
			b.ReportMetric(math.Exp(vgprs/float64(len(our.Kernels))), "x-VGPRs")
		})
	}
}

// length leaves out the hints and the padding that llc adds from gfx10 on, which would flatter our code.
func length(k *emulator.Kernel) (n int) {
	for _, in := range instructions(k.Target, k.Code) {
		switch in.Op.Name {
		case "s_delay_alu", "s_clause", "s_inst_prefetch", "s_set_inst_prefetch_distance":
		case "s_nop":
			n += int(oneIf[int32](k.Target.Generation < 10))
		default:
			n++
		}
	}
	return n
}
