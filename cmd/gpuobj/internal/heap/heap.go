// Package heap readies Go's heap for a process that lives a few milliseconds. Such a
// process spends more time on the first touch of each page, and on collecting
// garbage that exit would free, than on most of its real work.
//
// All of this is advice: if the runtime changes its ways, only speed is lost.
package heap

import (
	"os"
	"runtime"
	"runtime/debug"
	"sync"

	"github.com/gpuobj/gpuobj/cmd/gpuobj/internal/pages"
)

const (
	step        = 4 << 20 // the runtime maps its heap in multiples of this
	steps       = 4
	room        = steps * step // what a job can allocate before the first collection
	ballastSize = step * steps * (steps + 1) / 2
	maxSpare    = 512 << 20
	workPercent = 25 // GOGC, once a job of ExpectWork has collected
)

// ballast is never touched, so it takes addresses but no memory. It counts as live,
// which keeps collections apart when little else is.
var ballast [steps][]byte

var (
	once    sync.Once
	resetGC runtime.Cleanup
)

// tuned reports whether the user has set the collector, and so wants the heap left alone.
func tuned() bool { return os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" }

// Start suits a small job, most of which then end before the first collection, at 10 MB.
func Start() {
	if tuned() {
		return
	}
	growStack(0)
	debug.SetGCPercent(250)
}

// growStack moves the stack once, to a size that most jobs fit. Each move looks
// every frame up in tables that are not in memory yet, and now there are few.
//
//go:noinline
func growStack(at int) byte {
	if at == 0 { // clearing the frame would touch its pages
		return 0
	}
	var frame [96 << 10]byte
	return frame[at]
}

// ExpectWork maps room for a job in advance, and puts off the first collection until that is used. It
// takes about 0.2 ms, which a job wins back once it allocates a few megabytes. Only the first call counts.
func ExpectWork(inputSize int) {
	once.Do(func() {
		// Bitcode takes up to this many times its size. What a job does not use costs nothing.
		_, free := reserve(96, inputSize, workPercent)
		fillAhead(free)
	})
}

// ExpectCompilation is ExpectWork for a compiler, which keeps most of what it allocates.
// Call it before starting goroutines.
func ExpectCompilation(sourceSize int) {
	const percent = 300
	multiple := 256
	if sourceSize > 128<<10 { // it pays for a collection anyway, so take what the hungriest back end needs
		multiple = 512
	}
	once.Do(func() {
		spare, free := reserve(multiple, sourceSize, percent)
		if spare.Size > 0 {
			// Collecting now, while it is cheap, lets the job use all that is mapped before the next time.
			resetGC.Stop()
			runtime.GC()
			setGCPercent(max(spare.Size/(ballastSize/100), percent), percent)
			free = spare
		}
		fillAhead(free)
	})
}

// reserve maps room, and a multiple of an input's size more unless that is less. It returns those
// further pages, which the first collection frees for use, and the room. GOGC is percent after that.
func reserve(multiple, inputSize, percent int) (further, free pages.Run) {
	if tuned() {
		return further, free
	}
	spare := multiple * min(inputSize, maxSpare/multiple)
	if spare <= room+step {
		spare = 0
	}
	setGCPercent((ballastSize+spare+room)/(step/100), percent) // the first collection is due at a step times GOGC/100
	// A block that is just too large for the free space makes the runtime map its whole
	// size anew, rounded up. So each of these leaves one more step mapped and free.
	for i := range ballast {
		ballast[i] = make([]byte, (i+1)*step+1)
	}
	if free = pages.Of(ballast[steps-1]).Next(room); spare > 0 {
		further = pages.Of(make([]byte, spare))
		// Not the room: a virtual machine may hand free huge pages back to its host, and each then
		// takes milliseconds to return. Only a large job runs out of ordinary pages that are at hand.
		further.MakeHuge()
		free = further.Next(room)
	}
	return further, free
}

// setGCPercent sets GOGC for the next collection, and for those after it.
func setGCPercent(next, later int) {
	debug.SetGCPercent(next)
	resetGC.Stop()
	resetGC = afterCollection(func() { debug.SetGCPercent(later) })
}
