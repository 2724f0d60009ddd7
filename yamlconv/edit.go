package yamlconv

import (
	"bytes"
	"cmp"

	"github.com/gpuobj/gpuobj/container"
	"github.com/gpuobj/gpuobj/container/parallel"
	"github.com/gpuobj/gpuobj/yamlconv/internal/diff"
	"github.com/gpuobj/gpuobj/yamlconv/internal/parse"
	"github.com/gpuobj/gpuobj/yamlconv/mapping"
)

// Set returns a binary with some values of its document changed. Each assignment is PATH=VALUE,
// as in "Parts[PSV0].PSVInfo.NumThreadsX=8"; docs/commands.md has the syntax. An error in
// one is a *source.Error in the file opts.File, which has an assignment on each line.
func Set(data []byte, assignments []string, opts BuildOptions) ([]byte, error) {
	root, err := mapping.Config{Formats: formats}.Tree(data)
	if err != nil {
		return nil, err
	}
	doc, err := parse.Assign(root, opts.File, assignments)
	if err != nil {
		return nil, err
	}
	return opts.config().Build(doc)
}

// Difference is a value that the documents of two binaries do not share.
type Difference = diff.Difference

// InputError is an error about one of the two binaries given to Diff.
type InputError struct {
	Second bool
	Err    error
}

func (e *InputError) Error() string { return e.Err.Error() }

// Unwrap returns Err.
func (e *InputError) Unwrap() error { return e.Err }

// Diff compares two binaries by their documents. It returns no differences only if the bytes
// are the same. An error is an *InputError.
func Diff(a, b []byte) ([]Difference, error) {
	if container.Detect(a) != container.Unknown && bytes.Equal(a, b) {
		return nil, nil
	}
	var trees [2]*parse.Node
	var errs [2]error
	parallel.Each(len(trees), func(i int) {
		var err error
		if trees[i], err = (mapping.Config{Formats: formats, Comparing: true}).Tree([...][]byte{a, b}[i]); err != nil {
			errs[i] = &InputError{i == 1, err}
		}
	})
	if err := cmp.Or(errs[:]...); err != nil {
		return nil, err
	}
	return diff.Trees(trees[0], trees[1]), nil
}
