package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/gpuobj/gpuobj/compile/hlsl"
	"github.com/gpuobj/gpuobj/container/source"
)

// usageError is a fault in the command line.
type usageError struct{ error }

func (e usageError) Unwrap() error { return e.error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

var (
	// errReported is a failure, a finding or a difference that has been printed already.
	errReported = errors.New("reported")
	// errFinished stops a command that has nothing more to do, as after --help.
	errFinished = errors.New("finished")
)

// exitCode reports err and returns the status for it.
func exitCode(err error) int {
	switch {
	case err == nil, errors.Is(err, errFinished):
		return 0
	case errors.Is(err, errReported):
		return 1
	}
	report("error", err)
	if _, ok := errors.AsType[usageError](err); ok {
		return 2
	}
	return 1
}

// report prints an error or a warning, with the line and a caret if it has them.
// Messages quote the input, so nothing in them may reach the terminal as a control.
func report(severity string, err error) {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		for _, err := range joined.Unwrap() {
			report(severity, err)
		}
		return
	}
	if messages, ok := errors.AsType[hlsl.Diagnostics](err); ok {
		fmt.Fprintln(os.Stderr, messages)
		return
	}
	where, message, excerpt := program, err.Error(), ""
	if located, ok := errors.AsType[*source.Error](err); ok && located.File != "" {
		where, message, excerpt = located.Position(), located.Msg, located.Excerpt()
	}
	fmt.Fprint(os.Stderr, source.Printable(where+": "+severity+": "+message), "\n", excerpt)
}

func warn(err error) { report("warning", err) }

// fileError is an error about a file.
type fileError struct {
	name string
	err  error
}

func (e *fileError) Error() string { return e.name + ": " + e.err.Error() }
func (e *fileError) Unwrap() error { return e.err }

// inFile adds a file's name to an error, unless that names a file already. It returns nil for nil.
func inFile(path string, err error) error {
	if _, named := err.(*fileError); named || err == nil { //nolint:errorlint // a wrapped one says more
		return err
	}
	if system, ok := err.(*fs.PathError); ok { //nolint:errorlint // a wrapped one is about another file
		err = system.Err
	}
	return &fileError{displayName(path), err}
}
