package main

import (
	"io"
	"runtime"
)

// job turns one file's bytes into output. It may run on any goroutine.
type job func(path string, data []byte, warn func(error)) ([]byte, error)

// outcome is what a job leaves to print.
type outcome struct {
	output   []byte
	warnings []error
	err      error
}

// eachFile runs a job on every file, or on standard input, using all cores. Output
// and messages keep the order of the files, and a bad file does not stop the rest.
func eachFile(paths []string, out io.Writer, do job) error {
	if len(paths) == 0 {
		paths = []string{"-"}
	}
	// Workers run this far ahead of the file being printed, which bounds memory.
	ahead := min(len(paths), 2*runtime.GOMAXPROCS(0))
	outcomes := make([]chan outcome, len(paths))
	start := func(i int) {
		outcomes[i] = make(chan outcome, 1)
		if len(paths) == 1 { // waking another thread would take a noticeable part of a small job
			outcomes[i] <- runJob(paths[i], do)
			return
		}
		go func() { outcomes[i] <- runJob(paths[i], do) }()
	}
	for i := range ahead {
		start(i)
	}
	var failed error
	for i := range paths {
		result := <-outcomes[i]
		if i+ahead < len(paths) {
			start(i + ahead)
		}
		for _, warning := range result.warnings {
			warn(warning)
		}
		if result.err != nil {
			report("error", result.err)
			failed = errReported
		} else if _, err := out.Write(result.output); err != nil {
			return err
		}
	}
	return failed
}

func runJob(path string, do job) (result outcome) {
	data, err := readInput(path)
	if err != nil {
		return outcome{err: err}
	}
	result.output, err = do(path, data, func(warning error) {
		result.warnings = append(result.warnings, inFile(path, warning))
	})
	result.err = inFile(path, err)
	return result
}
