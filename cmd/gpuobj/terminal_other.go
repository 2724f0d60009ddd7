//go:build !windows

package main

import "os"

// enableEscapes has nothing to do, since only a Windows console must be asked.
func enableEscapes(*os.File) bool { return true }
