//go:build !linux

package main

import "os"

func peakMB(*os.ProcessState) string { return "not measured" }
