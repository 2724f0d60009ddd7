package heap

import (
	"math"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// KeepNear tries to hold the process to 30 MB plus eight times a size: the larger of its one input
// and its output. Only near that does it cost time: the collector then runs more often, and
// hands back the gaps that it leaves. Without an earlier ExpectWork it does nothing.
func KeepNear(size int) {
	const outsideHeap = 18 << 20 // the program's own pages, and the unused ends of huge ones
	if ballast[0] != nil {
		// What was mapped in advance would count towards a limit until the first collection.
		afterCollection(limitHeap, 30e6+8*size-outsideHeap)
	}
}

func limitHeap(room int) {
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	switch live := int(sample[0].Value.Uint64()) - ballastSize; {
	case live > room: // no collector can help
		debug.SetMemoryLimit(math.MaxInt64)
		return
	case live > room/3: // sooner, it would only hand back what was mapped in advance
		debug.SetMemoryLimit(int64(ballastSize + max(room, live+live/8+step)))
	}
	afterCollection(limitHeap, room)
}

func afterCollection(f func(int), arg int) runtime.Cleanup {
	return runtime.AddCleanup(new([32]byte), f, arg)
}
