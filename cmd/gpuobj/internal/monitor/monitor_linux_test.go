package monitor

import (
	"os"
	"runtime"
	"syscall"
	"testing"
)

// A new release of Go may start its threads in another order.
func TestOnlyTheMonitorWaitsItsTurn(t *testing.T) {
	thread, ok := firstThread()
	if !ok || policy(os.Getpid()) != normal {
		t.Skip("the machine is too busy, or the test runs under another policy")
	}
	if got := policy(thread); got != batch {
		t.Errorf("the policy is %d, want %d", got, batch)
	}
	tasks, err := os.ReadDir("/proc/self/task")
	if err != nil {
		t.Fatal(err)
	}
	// Each goroutine keeps a thread, so that together they take every one that can run Go code.
	ids, done := make(chan int), make(chan struct{})
	defer close(done)
	for range tasks {
		go func() {
			runtime.LockOSThread()
			ids <- syscall.Gettid()
			<-done
		}()
		if id := <-ids; id == thread {
			t.Errorf("thread %d runs goroutines, so it is not the monitor", id)
		}
	}
}
