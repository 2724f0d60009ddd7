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

// temporary calls create, and has an interrupt call remove from then until forget is called.
func temporary(create func() error, remove func()) (forget func(), err error) {
	temporaries.Lock()
	defer temporaries.Unlock()
	if temporaries.removals == nil {
		temporaries.removals = map[*func()]bool{}
	}
	watching.Do(watchSignals)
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

// expectOutput gets ready to write a file while the job runs. The watch for signals
// starts two threads, which would add a tenth to a small job.
func expectOutput(path string) {
	if !isStandard(path) {
		go watching.Do(watchSignals)
	}
}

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
