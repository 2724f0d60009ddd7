package main

import (
	"errors"
	"os/exec"
	"path/filepath"
	"testing"
)

// Every job has to keep working, as a process and through the API. Nothing is timed.
func TestJobsRun(t *testing.T) {
	b := bench{gpuobj: filepath.Join(t.TempDir(), "gpuobj.exe")}
	if output, err := exec.Command("go", "build", "-o", b.gpuobj, "../gpuobj").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	s := b.sample(t.TempDir(), 2)
	for _, j := range jobs() {
		t.Run(j.name, func(t *testing.T) {
			inputs, err := s.read(j.inputs())
			if err != nil {
				t.Fatal(err)
			}
			if err := s.command(b.gpuobj, j.command)(); err != nil {
				t.Error(err)
			}
			if err := j.api(inputs); err != nil {
				t.Error(err)
			}
		})
	}
	for _, shape := range shapes() {
		t.Run(shape.name, func(t *testing.T) {
			s, err := b.shaped(t.TempDir(), shape, 3)
			for _, j := range shape.commands() {
				_, readErr := s.read(j.inputs())
				if err := errors.Join(err, readErr, s.command(b.gpuobj, j.command)()); err != nil {
					t.Error(err)
				}
			}
		})
	}
}
