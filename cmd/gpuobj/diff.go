package main

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/gpuobj/gpuobj/yamlconv"
)

func diffCommand() *cli.Command {
	return &cli.Command{
		Name:      "diff",
		Usage:     "compare two binaries, or two folders of them, by part, kernel and field",
		ArgsUsage: "OLD NEW",
		Description: "Code is shown as a unified diff, without the lines that are only renumbered. The status\n" +
			"is 0 if the bytes are the same, and 1 if not.\n\n" +
			"  gpuobj diff old.dxil new.dxil\n" +
			"  gpuobj diff --json before/ after/ | jq -r '.Differences[].Path'",
		Flags:  []cli.Flag{jsonFlag()},
		Action: runDiff,
	}
}

// comparison is the result for two files. The name of one that does not exist is empty.
type comparison struct {
	Old, New    string
	Differences []yamlconv.Difference
}

func runDiff(_ context.Context, c *cli.Command) error {
	before, after := c.Args().Get(0), c.Args().Get(1)
	if c.NArg() != 2 || isStandard(before) && isStandard(after) {
		return usagef("diff compares two files or two folders")
	}
	if isFolder(before) != isFolder(after) {
		return usagef("diff cannot compare a file with a folder")
	}
	blank, asJSON := newPage(""), c.Bool("json")
	b := batch{what: "GPU binary", between: "\n", inputs: []input{{}}, read: func(input) ([]byte, error) { return nil, nil }}
	if asJSON {
		b.between = ""
	}
	if isFolder(before) {
		b.inputs = slices.Concat(listInputs([]string{before}), listInputs([]string{after}))
		slices.SortStableFunc(b.inputs, func(x, y input) int { return cmp.Compare(x.name, y.name) })
		b.inputs = slices.CompactFunc(b.inputs, func(x, y input) bool { return x.name == y.name && x.err == nil && y.err == nil })
	}
	b.do = whole(func(in input, _ []byte, _ func(error)) (out []byte, err error) {
		result := comparison{Old: before, New: after}
		if in.found {
			result = comparison{Old: filepath.Join(before, in.name), New: filepath.Join(after, in.name)}
		}
		if err := result.compare(in.found); err != nil || len(result.Differences) == 0 {
			return nil, err
		}
		if asJSON {
			out, err = appendJSON(nil, result)
		} else {
			out = result.show(blank)
		}
		return out, cmp.Or(err, errReported)
	})
	return b.print(c)
}

// compare reads both files. In a folder, either may be missing or be no binary.
func (c *comparison) compare(inFolder bool) (err error) {
	var data [2][]byte
	for i, path := range [...]*string{&c.Old, &c.New} {
		data[i], err = readBinary(input{path: *path, found: inFolder})
		if inFolder && (errors.Is(err, errSkipped) || errors.Is(err, fs.ErrNotExist)) {
			*path = ""
		} else if err != nil {
			return err
		}
	}
	if c.Old == "" && c.New == "" {
		return errSkipped
	} else if c.Old == "" || c.New == "" {
		c.Differences = []yamlconv.Difference{{Note: "the other folder has no such binary"}}
		return nil
	}
	c.Differences, err = yamlconv.Diff(data[0], data[1])
	if fault, ok := errors.AsType[*yamlconv.InputError](err); ok && fault.Second {
		return inFile(c.New, err)
	}
	return inFile(c.Old, err)
}

func (c *comparison) show(p page) []byte {
	if c.Old == "" || c.New == "" {
		p.line(bold, c.Old+c.New+": "+c.Differences[0].Note)
		return p.out
	}
	p.line(bold, "--- "+displayName(c.Old))
	p.line(bold, "+++ "+displayName(c.New))
	for _, d := range c.Differences {
		p.put(bold, d.Path+":")
		switch {
		case d.Hunks != "":
			p.out = slices.Grow(p.out, len(d.Hunks)+1)
			p.end()
			for line := range strings.Lines(d.Hunks) {
				p.line([...]style{plain, red, green, cyan}[strings.IndexByte(" -+@", line[0])], line[:len(line)-1])
			}
		case d.Note != "":
			p.line(plain, " "+d.Note)
		default:
			p.put(red, " "+cmp.Or(d.Old, "<none>"))
			p.put(plain, " -> ")
			p.line(green, cmp.Or(d.New, "<none>"))
		}
	}
	return p.out
}
