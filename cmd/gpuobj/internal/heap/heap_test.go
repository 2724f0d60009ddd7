package heap

import (
	"runtime"
	"runtime/metrics"
	"testing"
	"time"
)

func read(name string) uint64 {
	sample := []metrics.Sample{{Name: name}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}

// A new release of Go may lay out its heap in another way, which would cost speed unnoticed.
func TestRoomIsMappedAndCollectionResumes(t *testing.T) {
	t.Setenv("GOGC", "")
	t.Setenv("GOMEMLIMIT", "")
	runtime.GC()
	cycles := read("/gc/cycles/total:gc-cycles")
	ExpectWork(0)
	if free := read("/memory/classes/heap/released:bytes") + read("/memory/classes/heap/free:bytes"); free < room-step {
		t.Errorf("%d bytes are mapped and free, want about %d", free, room)
	}
	if now := read("/gc/cycles/total:gc-cycles"); now != cycles {
		t.Errorf("the ballast set off %d collections", now-cycles)
	}
	runtime.GC()
	for read("/gc/gogc:percent") > 100 { // the test's timeout ends this
		time.Sleep(time.Millisecond)
	}
}
