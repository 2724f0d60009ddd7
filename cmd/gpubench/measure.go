package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"
)

// medians times the calls in turn, so that a change in the machine's load touches all alike.
func medians(runs int, calls ...func() error) ([]time.Duration, error) {
	times := make([][]time.Duration, len(calls))
	for range runs {
		for i, call := range calls {
			start := time.Now()
			if err := call(); err != nil {
				return nil, err
			}
			times[i] = append(times[i], time.Since(start))
		}
	}
	middle := make([]time.Duration, len(calls))
	for i := range times {
		slices.Sort(times[i])
		middle[i] = times[i][runs/2]
	}
	return middle, nil
}

// command returns a call that runs a program in the sample's folder and drops its output.
func (s sample) command(program, args string) func() error {
	return func() error {
		cmd := exec.Command(program, strings.Fields(args)...)
		cmd.Dir = s.folder
		if finished(cmd, cmd.Run()) == nil {
			return nil
		}
		_, err := s.output(program, cmd.Args[1:]...) // again, for the message
		return errors.Join(fmt.Errorf("%s failed", cmd), err)
	}
}

// finished returns err, unless that only says that gpuobj diff found a difference.
func finished(cmd *exec.Cmd, err error) error {
	if cmd.Args[1] == "diff" && cmd.ProcessState.ExitCode() == 1 {
		return nil
	}
	return err
}

// output runs a program in the sample's folder and returns what it prints.
func (s sample) output(program string, args ...string) ([]byte, error) {
	cmd := exec.Command(program, args...)
	cmd.Dir = s.folder
	output, err := cmd.Output()
	err = finished(cmd, err)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return nil, fmt.Errorf("%s: %s", cmd, bytes.TrimSpace(exit.Stderr))
	}
	return output, err
}

// peakCommand makes gpubench run its other arguments and print their peak memory.
// A child inherits the peak of its parent, which therefore has to be a fresh process.
const peakCommand = "peak-memory-of"

// peak returns the most bytes of memory that gpuobj holds in any of several runs.
func (s sample) peak(runs int, args string) (most int, err error) {
	self, err := os.Executable()
	for ; runs > 0 && err == nil; runs-- {
		output, runErr := s.output(self, append([]string{peakCommand, s.gpuobj}, strings.Fields(args)...)...)
		size, sizeErr := strconv.Atoi(string(output))
		most, err = max(most, size), cmp.Or(runErr, sizeErr)
	}
	return most, err
}

func printPeak(args []string) error {
	cmd := exec.Command(args[0], args[1:]...)
	if err := finished(cmd, cmd.Run()); err != nil {
		return err
	}
	fmt.Print(peakBytes(cmd.ProcessState))
	return nil
}
