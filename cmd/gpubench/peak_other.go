//go:build !linux

package main

import "os"

// peakBytes is zero, as systems differ in what they count.
func peakBytes(*os.ProcessState) int { return 0 }
