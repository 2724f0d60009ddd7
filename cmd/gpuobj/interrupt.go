package main

import (
	"os"
	"os/signal"
	"sync"
	"sync/atomic"
	"syscall"
	"time"
)

// temporaries are the files and folders that must not outlast an interrupt.
var temporaries struct {
	sync.Mutex
	removals map[*func()]bool
	// childHasTerminal is set while an editor runs, to which an interrupt from the keyboard belongs.
	childHasTerminal atomic.Bool
}

// temporary calls create. From then until forget is called, an interrupt calls remove,
// if cleanUpOnInterrupt has been called.
func temporary(create func() error, remove func()) (forget func(), err error) {
	temporaries.Lock()
	defer temporaries.Unlock()
	if temporaries.removals == nil {
		temporaries.removals = map[*func()]bool{}
	}
	if err := create(); err != nil {
		return nil, err
	}
	temporaries.removals[&remove] = true
	return func() {
		temporaries.Lock()
		defer temporaries.Unlock()
		delete(temporaries.removals, &remove)
	}, nil
}

var watching sync.Once

// cleanUpOnInterrupt starts the watch for signals. It takes two threads and a tenth of a
// small job's time, so it is only for temporaries that last longer than one short write.
func cleanUpOnInterrupt() { watching.Do(watchSignals) }

func watchSignals() {
	signals := make(chan os.Signal, 1)
	for _, s := range [...]os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP} {
		if !signal.Ignored(s) { // as under nohup
			signal.Notify(signals, s)
		}
	}
	go func() {
		s := <-signals
		for s == os.Interrupt && temporaries.childHasTerminal.Load() {
			s = <-signals
		}
		temporaries.Lock() // for good, so that no more are made
		for remove := range temporaries.removals {
			(*remove)()
		}
		// A shell stops its script only if the signal itself ends the process.
		signal.Reset(s)
		if self, err := os.FindProcess(os.Getpid()); err == nil && self.Signal(s) == nil {
			time.Sleep(time.Second)
		}
		os.Exit(1)
	}()
}
