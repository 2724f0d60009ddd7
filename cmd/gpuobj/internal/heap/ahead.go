package heap

import (
	"runtime"
	"runtime/metrics"

	"github.com/gpuobj/gpuobj/cmd/gpuobj/internal/pages"
)

// fillAhead has another core get fresh pages just before the allocator reaches them.
// It is for addresses that are used in order, while nothing is collected. The lead
// grows with the job, as do the tables that it makes at one stroke.
func fillAhead(free pages.Run) {
	const piece, lead = 256 << 10, 2 << 20
	const patience = 1000 // naps, after which the job may be waiting for a pager or an editor
	if free.Size == 0 || runtime.GOMAXPROCS(0) == 1 {
		return
	}
	go func() {
		first := allocated()
		for filled := first; free.Size > 0; filled += piece {
			for naps := 0; filled > allocated()+max(lead, (filled-first)/8); naps++ {
				if pages.Nap(); naps == patience {
					return
				}
			}
			var next pages.Run
			if next, free = free.Cut(piece); !next.Fill() {
				return
			}
		}
	}()
}

// allocated returns how many bytes the process has ever allocated.
func allocated() int { return metric("/gc/heap/allocs:bytes") }

func metric(name string) int {
	sample := []metrics.Sample{{Name: name}}
	metrics.Read(sample)
	return int(sample[0].Value.Uint64())
}
