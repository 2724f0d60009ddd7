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
	const block = 40 << 10 // large enough to take whole pages
	skipped = make([]byte, block)
	next := address(skipped)&^(size-1) + size
	for range size / block {
		if skipped = make([]byte, block); address(skipped)+block > next {
			break
		}
	}
	advise(next, 2*size)
}

// Advise covers a block that starts a page, and some bytes after it.
func Advise(block []byte, after int) { advise(address(block), len(block)+after) }

func address(block []byte) uintptr { return uintptr(unsafe.Pointer(&block[0])) }

// advise changes no contents, so it is harmless whatever lies there. A refusal leaves ordinary pages.
func advise(from uintptr, length int) {
	_, _, _ = syscall.Syscall(syscall.SYS_MADVISE, from, uintptr(length), syscall.MADV_HUGEPAGE)
}
