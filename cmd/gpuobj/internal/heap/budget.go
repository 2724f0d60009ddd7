package heap

import (
	"math"
	"runtime"
	"runtime/debug"
)

// KeepNear tries to hold the process to 30 MB plus eight times a size: the larger of its one input
// and its output. Only near that does it cost time: the collector then runs more often, and
// hands back the gaps that it leaves. Without an earlier ExpectWork it does nothing.
func KeepNear(size int) {
	const outsideHeap = 18 << 20 // the program's own pages, and the unused ends of huge ones
	if ballast[0] != nil {
		// What was mapped in advance would count towards a limit until the first collection.
		// Half the size is kept back, since the limit is soft and a growing table overshoots it.
		afterCollection(budget{room: 30e6 + 8*size - size/2 - outsideHeap, collections: 40}.review)
	}
}

// ExpectToKeep puts off the first collection until a job has allocated some more bytes, most of which
// it will keep. Collecting those frees little, and itself takes 5 MB. A very large job is left as it is,
// since its huge pages come with that collection. Without an earlier ExpectWork it does nothing.
func ExpectToKeep(size int) {
	const most = 64 << 20
	if ballast[0] != nil && size <= most && metric("/gc/cycles/total:gc-cycles") == 0 {
		setGCPercent((allocated()+size+step)/(step/100), workPercent)
	}
}

type budget struct {
	room        int // for the heap
	collections int // that are still worth it; a job that needs more has a larger output than was thought
	live, total int // bytes in use, and ever allocated, at the last collection
}

func (b budget) review() {
	live, total := metric("/gc/heap/live:bytes")-ballastSize, allocated()
	fresh := total - b.total
	garbage := fresh - (live - b.live)
	switch b.live, b.total = live, total; {
	case live > b.room*3/2 || b.collections == 0: // a little past the room, the limit still hands back gaps
		debug.SetMemoryLimit(math.MaxInt64)
		return
	case 2*live+4*step > b.room: // sooner, it would only hand back what was mapped in advance
		slack := step
		if live >= b.room { // the bound is lost, so spend less time on it
			slack += live / 8
			if garbage < fresh/4 { // collecting more often would free next to nothing
				slack += 3 * step
			}
		}
		debug.SetMemoryLimit(int64(ballastSize + max(b.room, live+slack)))
		b.collections--
	}
	afterCollection(b.review)
}

func afterCollection(f func()) runtime.Cleanup {
	return runtime.AddCleanup(new([32]byte), func(f func()) { f() }, f)
}
