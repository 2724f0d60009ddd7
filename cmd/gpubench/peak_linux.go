package main

import (
	"os"
	"syscall"
)

func peakBytes(p *os.ProcessState) int { return int(p.SysUsage().(*syscall.Rusage).Maxrss) << 10 }
