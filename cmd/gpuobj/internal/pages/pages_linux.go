package pages

import "syscall"

// MakeHuge asks for huge pages, of which one fault does the work of 512.
func (r Run) MakeHuge() { r.advise(syscall.MADV_HUGEPAGE) }

// Fill gives r its memory now, and reports whether the system did.
func (r Run) Fill() bool {
	const populateWrite = 23
	return r.advise(populateWrite)
}

func (r Run) advise(advice uintptr) bool {
	_, _, refusal := syscall.Syscall(syscall.SYS_MADVISE, r.start, uintptr(r.Size), advice)
	return refusal == 0
}

// Nap sleeps for a tenth of a millisecond, where time.Sleep may take a whole one.
func Nap() { _ = syscall.Nanosleep(&syscall.Timespec{Nsec: 100e3}, nil) }
