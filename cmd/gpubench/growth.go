package main

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
)

const growthColumns = " | Input KB | Output KB | gpuobj | Growth | Peak MB | Bound"

// grow prints the growth of each job.
func (b *bench) grow(large, tenfold sample) error {
	printHeading("Ten times as large" + growthColumns)
	return printRows(b.jobs, func(j job) ([]string, error) { return b.growth(j.command, large, tenfold) })
}

// growth returns the cells that say how a command's time and memory follow the size of its input.
func (b *bench) growth(command string, large, tenfold sample) ([]string, error) {
	_, err := large.read(filesIn(command))
	inputs, tenfoldErr := tenfold.read(filesIn(command))
	if err := cmp.Or(err, tenfoldErr); err != nil {
		return nil, err
	}
	runs := b.runs/3 + 1
	times, err := medians(runs, large.command(b.gpuobj, command), tenfold.command(b.gpuobj, command))
	if err != nil {
		return nil, err
	}
	peak, err := tenfold.peak(runs, command)
	output, outputErr := tenfold.output(b.gpuobj, strings.Fields(strings.Replace(command, " out", " -", 1))...)
	row := []string{kilobytes(inputs[0]), kilobytes(output), milliseconds(times[1]), ratio(times[1], times[0]), megabytes(peak), ""}
	if strings.HasPrefix(command, "dump") || strings.HasPrefix(command, "build") {
		row[5] = megabytes(30e6 + 8*max(len(inputs[0]), len(output)))
	}
	return row, cmp.Or(err, outputErr)
}

// commands returns what is timed on a shape, by name.
func (s shape) commands() []job {
	if s.size == 0 {
		const compile = "compile a.shape.hlsl -T cs_6_0 -o out --target "
		return []job{
			{name: s.name + " to DXIL", command: compile + "dxil"},
			{name: s.name + " to SPIR-V", command: "dxc a.shape.hlsl -T cs_6_0 -spirv -fspv-target-env=vulkan1.1 -Fo out"},
			{name: s.name + " to AMDGPU", command: compile + "gfx1100"},
		}
	}
	return []job{
		{name: "dump " + s.name, command: "dump a.shape"},
		{name: "build " + s.name, command: "build a.shape.yaml -o out"},
	}
}

// shaped returns a sample with so many repeats of a shape.
func (b *bench) shaped(scratch string, s shape, repeats int) (sample, error) {
	made := b.sample(filepath.Join(scratch, strings.ReplaceAll(s.name, " ", "-")), repeats)
	name := "a.shape.hlsl"
	if s.size > 0 {
		name = "a.shape.source"
	}
	return made, made.write(name, []byte(s.text(repeats)))
}

// largeRepeats returns how many repeats of a shape make a large input.
func (b *bench) largeRepeats(scratch string, s shape) (int, error) {
	repeats := 100
	for range 2 { // the second guess is made at about the final size, where numbers and names are as long
		size, want := strings.Count(s.text(10*repeats), "\n"), largeShader
		if s.size > 0 {
			made, err := b.shaped(scratch, s, 10*repeats)
			binary, buildErr := made.make("a.shape")
			if err := cmp.Or(err, buildErr); err != nil {
				return 0, err
			}
			size, want = len(binary), s.size
		}
		repeats = 10 * repeats * want / size
	}
	return repeats, nil
}

// growShapes prints the growth of each shape's jobs.
func (b *bench) growShapes(scratch string) (failures error) {
	printHeading("Shapes, ten times as large" + growthColumns)
	for _, s := range shapes() {
		jobs := named(s.commands(), b.only)
		if len(jobs) == 0 {
			continue
		}
		repeats, err := b.largeRepeats(scratch, s)
		large, largeErr := b.shaped(scratch, s, repeats)
		tenfold, tenfoldErr := b.shaped(scratch, s, 10*repeats)
		if err = cmp.Or(err, largeErr, tenfoldErr); err != nil {
			failures = errors.Join(failures, fmt.Errorf("%s: %w", s.name, err))
			continue
		}
		failures = errors.Join(failures, printRows(jobs, func(j job) ([]string, error) { return b.growth(j.command, large, tenfold) }))
	}
	return failures
}
