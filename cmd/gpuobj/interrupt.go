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
	paths map[string]bool
	// childHasTerminal is set while an editor runs, to which an interrupt from the keyboard belongs.
	childHasTerminal atomic.Bool
}

// temporary makes a file or folder that an interrupt removes, until forget is called.
func temporary(create func() (path string, err error)) (forget func(), err error) {
	temporaries.Lock()
	defer temporaries.Unlock()
	if temporaries.paths == nil {
		temporaries.paths = map[string]bool{}
		watchSignals()
	}
	path, err := create()
	if err != nil {
		return nil, err
	}
	temporaries.paths[path] = true
	return func() {
		temporaries.Lock()
		defer temporaries.Unlock()
		delete(temporaries.paths, path)
	}, nil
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
		for path := range temporaries.paths {
			os.RemoveAll(path)
		}
		// A shell stops its script only if the signal itself ends the process.
		signal.Reset(s)
		if self, err := os.FindProcess(os.Getpid()); err == nil && self.Signal(s) == nil {
			time.Sleep(time.Second)
		}
		os.Exit(1)
	}()
}
