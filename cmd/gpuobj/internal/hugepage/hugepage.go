// Package hugepage asks Linux to back parts of the heap with huge pages, so that one
// page fault does the work of 512. Elsewhere it does nothing.
//
// Importing it moves the allocator on to such a page. It imports next to nothing,
// so that this happens before other packages fill their tables.
package hugepage

import "syscall"

// Unwanted reports whether the user has tuned the collector, and so wants the heap left alone.
func Unwanted() bool {
	percent, _ := syscall.Getenv("GOGC")
	limit, _ := syscall.Getenv("GOMEMLIMIT")
	return percent != "" || limit != ""
}

// Pages is a run of addresses. It keeps nothing alive.
type Pages struct {
	start uintptr
	Size  int
}
