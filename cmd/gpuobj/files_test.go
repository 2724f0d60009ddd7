//go:build unix

package main

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/gpuobj/gpuobj/container"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantFile(t *testing.T, path, want string) {
	t.Helper()
	if got, err := os.ReadFile(path); err != nil || string(got) != want {
		t.Errorf("%s holds %q (error %v), want %q", path, got, err, want)
	}
}

func TestFailureLeavesTheOldFile(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.WriteFile("old", []byte("old"), 0o666))
	for _, path := range []string{"old", "new"} {
		err := withOutput(path, func(w io.Writer) error {
			_, _ = io.WriteString(w, "half")
			return errReported
		})
		if !errors.Is(err, errReported) {
			t.Errorf("got %v", err)
		}
	}
	wantFile(t, "old", "old")
	if left, _ := os.ReadDir("."); len(left) != 1 {
		t.Errorf("left %v", left)
	}
}

func TestOutputKeepsModesAndLinks(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.Mkdir("dir", 0o777))
	must(t, os.Symlink("../file", "dir/link"))
	must(t, writeOutput("dir/link", []byte("first")))
	must(t, os.Chmod("file", 0o760))
	must(t, writeOutput("dir/link", []byte("second")))
	wantFile(t, "file", "second")
	if info, err := os.Stat("file"); err != nil || info.Mode() != 0o760 {
		t.Errorf("the file is %v (error %v)", info, err)
	}
}

func TestOutputToAPipe(t *testing.T) {
	pipe := filepath.Join(t.TempDir(), "pipe")
	must(t, syscall.Mkfifo(pipe, 0o600))
	written := make(chan error)
	go func() { written <- writeOutput(pipe, []byte("data")) }()
	wantFile(t, pipe, "data")
	must(t, <-written)
}

func TestAFullDiskIsBlamedOnTheOutput(t *testing.T) {
	if _, err := os.Stat("/dev/full"); err != nil {
		t.Skip(err)
	}
	err := inFile("input", writeOutput("/dev/full", []byte("data")))
	if want := "/dev/full: " + syscall.ENOSPC.Error(); err == nil || err.Error() != want {
		t.Errorf("got %v, want %s", err, want)
	}
}

func TestInputFromAPipe(t *testing.T) {
	pipe, want := filepath.Join(t.TempDir(), "pipe"), strings.Repeat("0123456789", 10000)
	must(t, syscall.Mkfifo(pipe, 0o600))
	written := make(chan error)
	go func() { written <- os.WriteFile(pipe, []byte(want), 0) }()
	if got, err := readInput(pipe); err != nil || string(got) != want {
		t.Errorf("read %d bytes of %d (error %v)", len(got), len(want), err)
	}
	must(t, <-written)
}

func TestInputPastTheLimit(t *testing.T) {
	path := filepath.Join(t.TempDir(), "sparse")
	must(t, os.WriteFile(path, nil, 0o600))
	must(t, os.Truncate(path, 2<<30))
	if data, err := readInput(path); err == nil || data != nil {
		t.Errorf("read %d bytes, error %v", len(data), err)
	}
}

func TestTheSizeLimitRaisesThoseOnCode(t *testing.T) {
	limits := []*container.Limit{
		&container.FileSize, &container.DecompressedSize, &container.SPIRVSize, &container.ProgramSize, &container.ListingSize,
	}
	for size, want := range map[string][]int{
		"1000":       {1000, 1000, 128 << 20, 32 << 20, 512 << 20},
		"1610612736": {1536 << 20, 1536 << 20, 192 << 20, 48 << 20, 768 << 20},
	} {
		t.Run(size, func(t *testing.T) {
			for _, limit := range limits {
				defer func(usual container.Limit) { *limit = usual }(*limit)
			}
			must(t, setSizeLimit(size))
			for i, limit := range limits {
				if limit.Max != want[i] {
					t.Errorf("the %s is %d, want %d", limit.Name, limit.Max, want[i])
				}
			}
		})
	}
}
