package heap

import (
	"syscall"
	"unsafe"
)

// adviseHugePages asks for huge pages in a block that starts a page, and in some bytes
// after it. One fault then does the work of 512. The advice changes no contents, so it
// is harmless whatever lies there, and a refusal leaves ordinary pages.
func adviseHugePages(block []byte, after int) {
	size := uintptr(len(block) + after)
	_, _, _ = syscall.Syscall(syscall.SYS_MADVISE, uintptr(unsafe.Pointer(&block[0])), size, syscall.MADV_HUGEPAGE)
}
