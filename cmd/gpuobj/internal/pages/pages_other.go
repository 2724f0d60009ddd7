//go:build !linux

package pages

// MakeHuge does nothing.
func (Run) MakeHuge() {}

// Fill reports that the system gives no memory in advance.
func (Run) Fill() bool { return false }

// Nap does nothing.
func Nap() {}
