package main

import (
	"fmt"
	"os"
	"syscall"
)

func peakMB(p *os.ProcessState) string {
	return fmt.Sprint(p.SysUsage().(*syscall.Rusage).Maxrss >> 10)
}
