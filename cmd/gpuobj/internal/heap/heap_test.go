package heap

import (
	"math"
	"runtime"
	"testing"
	"time"
)

// A new release of Go may lay out its heap in another way, which would cost speed unnoticed.
func TestRoomIsMappedAndCollectionResumes(t *testing.T) {
	t.Setenv("GOGC", "")
	t.Setenv("GOMEMLIMIT", "")
	runtime.GC()
	cycles := metric("/gc/cycles/total:gc-cycles")
	ExpectWork(0)
	if free := metric("/memory/classes/heap/released:bytes") + metric("/memory/classes/heap/free:bytes"); free < room-step {
		t.Errorf("%d bytes are mapped and free, want about %d", free, room)
	}
	if now := metric("/gc/cycles/total:gc-cycles"); now != cycles {
		t.Errorf("the ballast set off %d collections", now-cycles)
	}
	runtime.GC()
	for metric("/gc/gogc:percent") > 100 { // the test's timeout ends this
		time.Sleep(time.Millisecond)
	}
}

func TestTheLimitFollowsTheLiveData(t *testing.T) {
	t.Setenv("GOGC", "")
	t.Setenv("GOMEMLIMIT", "")
	ExpectWork(0)
	limited := func() bool { return metric("/gc/gomemlimit:bytes") < math.MaxInt }
	await := func(want bool) {
		for limited() != want { // the test's timeout ends this
			runtime.GC()
			time.Sleep(time.Millisecond)
		}
	}
	KeepNear(10e6)
	for range 5 {
		runtime.GC()
		time.Sleep(time.Millisecond)
	}
	if limited() {
		t.Error("there is a limit while the heap is far from it")
	}
	near := make([]byte, 60e6)
	await(true)
	beyond := make([]byte, 60e6)
	await(false)
	runtime.KeepAlive([][]byte{near, beyond})
}
