package heap

import (
	"runtime/metrics"
	"time"

	"github.com/gpuobj/gpuobj/cmd/gpuobj/internal/hugepage"
)

// fillAhead has the system supply fresh pages just before the allocator gets to them, which would
// otherwise take a twentieth of a large compilation. It is for another core, while nothing is collected.
func fillAhead(pages hugepage.Pages) {
	for start, filled := allocated(), 0; ; {
		if filled > allocated()-start+step {
			time.Sleep(time.Millisecond)
			continue
		}
		more := pages.FillNext()
		if filled += more; more == 0 {
			return
		}
	}
}

// allocated returns how many bytes the process has ever allocated.
func allocated() int { return metric("/gc/heap/allocs:bytes") }

func metric(name string) int {
	sample := []metrics.Sample{{Name: name}}
	metrics.Read(sample)
	return int(sample[0].Value.Uint64())
}
