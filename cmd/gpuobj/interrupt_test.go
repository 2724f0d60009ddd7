//go:build unix

package main

import (
	"os"
	"os/exec"
	"syscall"
	"testing"
	"time"
)

func TestAnInterruptLeavesNoTemporaryFile(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.WriteFile("out", []byte("old"), 0o666))
	cmd := exec.CommandContext(t.Context(), "gpuobj", "dump", "-o", "out")
	_, err := cmd.StdinPipe() // which stays open, so that the command waits with its output begun
	must(t, err)
	must(t, cmd.Start())
	for entries, _ := os.ReadDir("."); len(entries) < 2; entries, _ = os.ReadDir(".") {
		time.Sleep(time.Millisecond)
	}
	must(t, cmd.Process.Signal(syscall.SIGTERM)) // a test may be run with SIGINT ignored
	_ = cmd.Wait()
	if status := cmd.ProcessState.Sys().(syscall.WaitStatus); status.Signal() != syscall.SIGTERM {
		t.Errorf("it ended with %v", cmd.ProcessState)
	}
	if left, _ := os.ReadDir("."); len(left) != 1 {
		t.Errorf("left %v", left)
	}
	wantFile(t, "out", "old")
}
