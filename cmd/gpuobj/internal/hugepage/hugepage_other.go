//go:build !linux

package hugepage

// Advise does nothing on this system.
func Advise(block []byte, _ int) Pages { return Pages{Size: len(block)} }

// FillNext does nothing on this system.
func (*Pages) FillNext() int { return 0 }
