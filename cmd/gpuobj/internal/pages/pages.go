// Package pages asks Linux for memory in bulk, which is cheaper than a fault for each page.
// Elsewhere it does nothing. No call changes any contents, so each is harmless whatever lies there.
package pages

import (
	"unsafe"

	"github.com/gpuobj/gpuobj/container"
)

// Run is a range of addresses. It keeps nothing alive.
type Run struct {
	start uintptr
	Size  int
}

// Of returns the addresses of a block that starts a page.
func Of(block []byte) Run { return Run{uintptr(unsafe.Pointer(&block[0])), len(block)} }

// Next returns the addresses that follow r, from the next of the allocator's pages.
func (r Run) Next(size int) Run {
	const page = 8 << 10
	return Run{uintptr(container.AlignUp(uint64(r.start)+uint64(r.Size), page)), size}
}

// Cut returns the first bytes of r, and the rest.
func (r Run) Cut(size int) (first, rest Run) {
	size = min(size, r.Size)
	return Run{r.start, size}, Run{r.start + uintptr(size), r.Size - size}
}
