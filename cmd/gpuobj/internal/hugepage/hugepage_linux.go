package hugepage

import (
	"syscall"
	"unsafe"
)

const size = 2 << 20

// skipped is never touched. Being global keeps the blocks on the heap.
var skipped []byte

// init uses up the addresses before the next huge page, as the allocator takes the lowest first.
func init() {
	if Unwanted() {
		return
	}
	// Small blocks come from pages that the thread has set aside, and a large one from after those.
	const small, large, setAside = 40 << 10, 128 << 10, 512 << 10
	skipped = make([]byte, large)
	end := address(skipped) + large
	next := (end + size - 1) &^ (size - 1)
	skipped = make([]byte, next-end)
	for i := 0; i < setAside/small && address(skipped) < next-small; i++ {
		skipped = make([]byte, small)
	}
	advise(next, 2*size)
	growStack(0)
}

// growStack moves the stack on to the huge page too, at a size that most jobs fit. Each
// move looks every frame up in tables that are not in memory yet, and now there are few.
//
//go:noinline
func growStack(at int) byte {
	var frame [96 << 10]byte
	return frame[at]
}

// Advise covers a block that starts a page, and some bytes after it. It returns the block's pages.
func Advise(block []byte, after int) Pages {
	advise(address(block), len(block)+after)
	return Pages{address(block), len(block)}
}

// FillNext gives memory to the first huge page, without changing its contents, and drops it
// from p. It returns its size, or zero if none is left or the system refuses.
func (p *Pages) FillNext() int {
	const populateWrite = 23
	length := min(p.Size, size)
	if _, _, refusal := syscall.Syscall(syscall.SYS_MADVISE, p.start, uintptr(length), populateWrite); refusal != 0 {
		return 0
	}
	p.start, p.Size = p.start+uintptr(length), p.Size-length
	return length
}

func address(block []byte) uintptr { return uintptr(unsafe.Pointer(&block[0])) }

// advise changes no contents, so it is harmless whatever lies there. A refusal leaves ordinary pages.
func advise(from uintptr, length int) {
	_, _, _ = syscall.Syscall(syscall.SYS_MADVISE, from, uintptr(length), syscall.MADV_HUGEPAGE)
}
