package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/urfave/cli/v3"

	"github.com/gpuobj/gpuobj/cmd/gpuobj/internal/heap"
	"github.com/gpuobj/gpuobj/container"
	"github.com/gpuobj/gpuobj/yamlconv/inspect"
)

// input is a file that a command is to read.
type input struct {
	path  string
	name  string // what it is called in a folder of outputs
	found bool   // in a folder, where files of other kinds are passed over
	err   error  // why it cannot be read or written
}

// listInputs returns the files that arguments name, with those in each folder in sorted
// order. Hidden folders, links to folders and special files are left out.
func listInputs(args []string) (inputs []input) {
	if len(args) == 0 {
		args = []string{"-"}
	}
	for _, arg := range args {
		if !isFolder(arg) {
			inputs = append(inputs, input{path: arg, name: filepath.Base(strings.Trim(displayName(arg), "<>"))})
			continue
		}
		prefix := "" // keeps the files of several folders apart
		if len(args) > 1 && filepath.IsLocal(filepath.Base(arg)) {
			prefix = filepath.Base(arg)
		}
		root := arg + string(filepath.Separator) // so that a link is followed
		_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			switch name, _ := filepath.Rel(root, path); {
			case err != nil:
				inputs = append(inputs, input{path: path, err: inFile(path, err)})
			case entry.IsDir() && path != root && strings.HasPrefix(entry.Name(), "."):
				return fs.SkipDir
			case entry.Type().IsRegular() || entry.Type() == fs.ModeSymlink && isRegular(path):
				inputs = append(inputs, input{path: path, name: filepath.Join(prefix, name), found: true})
			}
			return nil // each error is kept with its file
		})
	}
	return inputs
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return !isStandard(path) && err == nil && info.IsDir()
}

func isRegular(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// errSkipped is the outcome of a file in a folder that is not of the kind wanted.
var errSkipped = errors.New("skipped")

// readBinary reads an input. Of those found in a folder it reads only GPU binaries.
func readBinary(in input) (data []byte, err error) {
	if in.found {
		data, err = readIfGPUCode(in.path)
	} else {
		data, err = readInput(in.path)
	}
	if len(data) >= largeBinary {
		heap.ExpectWork(len(data))
	}
	return data, err
}

func readIfGPUCode(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, inFile(path, err)
	}
	defer file.Close()
	var start [64]byte
	if n, _ := file.ReadAt(start[:], 0); container.Detect(start[:n]) == container.Unknown {
		return nil, errSkipped
	}
	data, err := readAll(path, file, heap.ExpectWork)
	if err == nil && !inspect.HoldsGPUCode(data) {
		return nil, errSkipped
	}
	return data, err
}

// job turns one file's bytes into output. It may run on any goroutine. Its output is printed
// even if it fails, and errReported says that the output tells why.
type job func(in input, data []byte, warn func(error)) (content, error)

// whole returns the job for a function whose output is in one piece.
func whole(do func(in input, data []byte, warn func(error)) ([]byte, error)) job {
	return func(in input, data []byte, warn func(error)) (content, error) {
		output, err := do(in, data, warn)
		return bytes.NewBuffer(output), err
	}
}

// batch is a command's work on many files.
type batch struct {
	inputs []input
	read   func(input) ([]byte, error)
	do     job
	what   string // the kind of file, for when there is none
	// between separates the outputs of two files.
	between string
}

// binaries returns the batch of a job over a command's files and folders.
func binaries(c *cli.Command, do job) batch {
	return batch{inputs: listInputs(c.Args().Slice()), read: readBinary, do: do, what: "GPU binary"}
}

// outcome is what a job leaves to print.
type outcome struct {
	output   content // or nil
	warnings []error
	err      error
}

// run does every job, using all cores. Output and messages keep the order of the files,
// and a bad file does not stop the rest.
func (b batch) run(out io.Writer) error {
	if len(b.inputs) > 1 {
		heap.ExpectWork(0)
	}
	// Workers run this far ahead of the file being printed, which bounds memory.
	ahead := min(len(b.inputs), 2*runtime.GOMAXPROCS(0))
	outcomes := make([]chan outcome, len(b.inputs))
	start := func(i int) {
		outcomes[i] = make(chan outcome, 1)
		if len(b.inputs) == 1 { // waking another thread would take a noticeable part of a small job
			outcomes[i] <- b.one(b.inputs[i])
			return
		}
		go func() { outcomes[i] <- b.one(b.inputs[i]) }()
	}
	for i := range ahead {
		start(i)
	}
	meter := newProgress(len(b.inputs), out)
	defer meter.clear()
	failed, separator, seen := errors.New("found no "+b.what), strings.NewReader(""), false
	for i, in := range b.inputs {
		meter.show(i, in.path)
		result := <-outcomes[i]
		if i+ahead < len(b.inputs) {
			start(i + ahead)
		}
		if errors.Is(result.err, errSkipped) {
			continue
		} else if !seen {
			seen, failed = true, nil
		}
		prints := result.output != nil && result.output.Len() > 0
		if len(result.warnings) > 0 || result.err != nil || prints && meter.sharesScreen {
			meter.clear()
		}
		for _, warning := range result.warnings {
			warn(warning)
		}
		if prints {
			if _, err := separator.WriteTo(out); err != nil {
				return err
			}
			if _, err := result.output.WriteTo(out); err != nil {
				return err
			}
			separator.Reset(b.between)
		}
		if result.err != nil {
			if failed = errReported; !errors.Is(result.err, errReported) {
				report("error", result.err)
			}
		}
	}
	return failed
}

func (b batch) one(in input) (result outcome) {
	data, err := b.read(in)
	if errors.Is(err, errSkipped) {
		return outcome{err: err}
	} else if err = cmp.Or(in.err, err); err != nil {
		return outcome{err: err}
	}
	result.output, err = b.do(in, data, func(warning error) {
		result.warnings = append(result.warnings, inFile(in.path, warning))
	})
	result.err = inFile(in.path, err)
	return result
}

// print runs the batch into a command's output.
func (b batch) print(c *cli.Command) error {
	path := c.String("output")
	if !isStandard(path) {
		cleanUpOnInterrupt()
	}
	return withOutput(path, b.run)
}

// namesFolder reports whether a command's -o stands for a folder of outputs.
func namesFolder(c *cli.Command) bool {
	output := c.String("output")
	if isStandard(output) {
		return false
	}
	return isFolder(output) || os.IsPathSeparator(output[len(output)-1]) || slices.ContainsFunc(c.Args().Slice(), isFolder)
}

// refuseSameNames fails each input whose output in a folder would replace that of an earlier one.
func (b batch) refuseSameNames(folder string) {
	first, inAnyCase := map[string]string{}, map[string]string{}
	isBlind := sync.OnceValue(func() bool { return ignoresCase(folder) })
	for i := range b.inputs {
		in := &b.inputs[i]
		lower := strings.ToLower(in.name)
		other, taken := first[in.name]
		if twin, met := inAnyCase[lower]; met && !taken && isBlind() {
			other, taken = twin, true
		}
		if taken && in.err == nil {
			in.err = inFile(in.path, fmt.Errorf("its output would be %s, as that of %s is", in.name, other))
		} else {
			first[in.name], inAnyCase[lower] = in.path, in.path
		}
	}
}

// ignoresCase reports whether a folder takes names that differ only in case for one, as is usual
// on Windows and macOS. That depends on the disk, so it tries. A folder that cannot be written to loses nothing.
func ignoresCase(folder string) bool {
	_ = os.MkdirAll(folder, 0o777)
	probe, err := os.MkdirTemp(folder, ".gpuobj-")
	if err != nil {
		return false
	}
	defer os.Remove(probe)
	return exists(filepath.Join(folder, strings.ToUpper(filepath.Base(probe))))
}

// convert runs the batch into a folder, with one file for each input.
func (b batch) convert(folder string, rename func(string) string) error {
	for i := range b.inputs {
		b.inputs[i].name = filepath.Join(folder, rename(b.inputs[i].name))
	}
	b.refuseSameNames(folder)
	do := b.do
	b.do = func(in input, data []byte, warn func(error)) (content, error) {
		output, err := do(in, data, warn)
		if parent := filepath.Dir(in.name); err == nil {
			err = inFile(parent, os.MkdirAll(parent, 0o777))
		}
		if err != nil {
			return nil, err
		}
		cleanUpOnInterrupt()
		return nil, writeContent(in.name, output)
	}
	return b.run(io.Discard)
}
