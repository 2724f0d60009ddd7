package main

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"golang.org/x/term"

	"github.com/gpuobj/gpuobj/cmd/gpuobj/internal/heap"
	"github.com/gpuobj/gpuobj/container"
)

// isStandard reports whether a path stands for standard input or output.
func isStandard(path string) bool { return path == "" || path == "-" }

func displayName(path string) string {
	if isStandard(path) {
		return "<stdin>"
	}
	return path
}

// readOneInput reads the only file among args, or standard input if there is none.
func readOneInput(args []string) (path string, data []byte, err error) {
	return readOne(args, heap.ExpectWork)
}

// readSource is readOneInput for a compiler.
func readSource(args []string) (path string, data []byte, err error) {
	return readOne(args, heap.ExpectCompilation)
}

func readOne(args []string, expect func(size int)) (path string, data []byte, err error) {
	if len(args) > 1 {
		return "", nil, usagef("expected one input file, found %q and %q", args[0], args[1])
	}
	if path = "-"; len(args) == 1 {
		path = args[0]
	}
	data, err = readFile(path, expect)
	return path, data, err
}

// readInput reads a file or standard input. Its errors name the file.
func readInput(path string) ([]byte, error) { return readFile(path, heap.ExpectWork) }

func readFile(path string, expect func(size int)) ([]byte, error) {
	file := os.Stdin
	if !isStandard(path) {
		var err error
		if file, err = os.Open(path); err != nil {
			return nil, inFile(path, err)
		}
		defer file.Close()
	}
	return readAll(path, file, expect)
}

// The sizes from which a job allocates enough for heap.ExpectWork to pay: for any
// input, and for a binary whose code is taken apart.
const largeInput, largeBinary = 400 << 10, 32 << 10

// readAll calls expect before it reads a large file.
func readAll(path string, file *os.File, expect func(size int)) ([]byte, error) {
	size := 0
	if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
		size = int(info.Size())
	}
	if err := container.FileSize.Check(size); err != nil {
		return nil, inFile(path, err)
	}
	if size >= largeInput {
		expect(size)
	}
	// A stream is read in pieces, since a buffer that doubles takes four times the limit to reach it.
	const largestPiece = 16 << 20
	var pieces [][]byte
	for total, next := 0, size+bytes.MinRead; ; next = min(total, largestPiece) {
		piece := make([]byte, next)
		n, err := io.ReadFull(file, piece)
		total, pieces = total+n, append(pieces, piece[:n])
		switch over := container.FileSize.Check(total); {
		case over != nil:
			return nil, inFile(path, over)
		case err == nil:
		case !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF):
			return nil, inFile(path, err)
		case len(pieces) == 1:
			return pieces[0], nil
		default:
			return slices.Concat(pieces...), nil
		}
	}
}

// shortWrite is the most bytes that reach a file in well under a millisecond.
const shortWrite = 1 << 20

// writeOutput writes data to a file, whole or not at all, or to standard output.
func writeOutput(path string, data []byte) error { return writeContent(path, bytes.NewBuffer(data)) }

// content is output that need not lie in one piece.
type content interface {
	io.WriterTo
	Len() int
}

func writeContent(path string, data content) error {
	if data.Len() > shortWrite && !isStandard(path) {
		cleanUpOnInterrupt()
	}
	return withOutput(path, func(w io.Writer) error {
		_, err := data.WriteTo(w)
		if isStandard(path) {
			return inFile("<stdout>", err)
		}
		return inFile(path, err)
	})
}

// writeBinary is writeOutput for what must not go to a terminal.
func writeBinary(path string, data []byte) error {
	if isStandard(path) && term.IsTerminal(int(os.Stdout.Fd())) {
		return usagef("the output is binary and standard output is a terminal; name a file for it")
	}
	return writeOutput(path, data)
}

// withOutput lets write fill a file, which is replaced only if write succeeds.
// Standard output, pipes and devices are written as they are.
func withOutput(path string, write func(io.Writer) error) error {
	if isStandard(path) {
		return write(os.Stdout)
	}
	old, err := os.OpenFile(path, os.O_WRONLY, 0)
	if errors.Is(err, fs.ErrNotExist) {
		return replaceFile(path, nil, write)
	} else if err != nil {
		return inFile(path, err)
	}
	defer old.Close()
	info, err := old.Stat()
	if err != nil {
		return inFile(path, err)
	}
	if !info.Mode().IsRegular() {
		return write(old)
	}
	if stdout, err := os.Stdout.Stat(); err == nil && os.SameFile(info, stdout) { // as with -o /dev/stdout >> log
		return write(os.Stdout)
	}
	old.Close() // Windows cannot replace an open file
	return replaceFile(path, info, write)
}

// replaceFile writes beside the file that path leads to, and renames. The libraries
// for this also sync the disk, which takes longer than most runs of gpuobj.
func replaceFile(path string, old fs.FileInfo, write func(io.Writer) error) error {
	target, mode := followLinks(path), fs.FileMode(0o666)
	if old != nil {
		mode = old.Mode().Perm()
	}
	dir, _ := filepath.Split(target)
	var temp *os.File
	forget, err := temporary(func() (err error) {
		temp, err = os.OpenFile(dir+".gpuobj-"+strconv.FormatUint(rand.Uint64(), 36), os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
		return err
	}, func() {
		if os.Remove(temp.Name()) != nil { // Windows cannot remove an open file
			temp.Close()
			os.Remove(temp.Name())
		}
	})
	if err != nil {
		return inFile(path, err)
	}
	defer forget()
	if old != nil {
		_ = temp.Chmod(mode) // undoes the umask, where the file system has modes
	}
	err = write(temp)
	if closeErr := temp.Close(); err == nil {
		err = closeErr
	}
	if err == nil {
		err = os.Rename(temp.Name(), target)
	}
	if err != nil {
		os.Remove(temp.Name())
	}
	if system, ok := errors.AsType[*fs.PathError](err); ok && system.Path == temp.Name() {
		return inFile(path, system)
	}
	return err
}

// followLinks is filepath.EvalSymlinks for a link whose target may not exist yet.
// The caller has opened path, so there is no loop.
func followLinks(path string) string {
	target, err := os.Readlink(path)
	if err != nil {
		return path
	}
	if dir, _ := filepath.Split(path); !filepath.IsAbs(target) {
		target = dir + target
	}
	return followLinks(target)
}
