package heap

import (
	"math"
	"os"
	"os/exec"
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

var sink []byte

func TestAJobThatKeepsItsDataCollectsLate(t *testing.T) {
	const child = "GPUOBJ_TEST_FRESH_HEAP"
	if os.Getenv(child) == "" { // other tests have collected in this process
		fresh := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
		fresh.Env = append(os.Environ(), child+"=1", "GOGC=", "GOMEMLIMIT=")
		if out, err := fresh.CombinedOutput(); err != nil {
			t.Errorf("%v: %s", err, out)
		}
		return
	}
	const expected, piece = 48 << 20, 64 << 10
	ExpectWork(1 << 20)
	ExpectToKeep(expected)
	size := 0
	for ; metric("/gc/cycles/total:gc-cycles") == 0; size += piece {
		sink = make([]byte, piece)
	}
	if size < expected-step {
		t.Errorf("the first collection came after %d bytes, want %d", size, expected)
	}
	for metric("/gc/gogc:percent") != workPercent { // the test's timeout ends this
		time.Sleep(time.Millisecond)
	}
}
