// Package inspect answers the same questions of every format: what a binary needs and
// offers ([Summarize]), where it contradicts itself ([Check]), and what it holds ([Extract]).
//
// The answers come from each format's own package. This one picks the package, and goes
// on into the binaries inside a binary.
package inspect

import (
	"cmp"
	"fmt"
	"path"

	"github.com/gpuobj/gpuobj/container"
)

// binary is a parsed file of any format. A job that the format has no use for is nil.
type binary struct {
	format     string // the tag of its document
	notChecked []string

	summarize func() (*container.Summary, error)
	check     func(standalone bool) container.Findings
	inner     func() ([]container.File, error)
	parts     func() []container.File
	sources   func() ([]container.File, error)
	wrap      func(part string) ([]byte, error)
}

// found is a binary at its place in a file.
type found struct {
	binary
	name  string // the names of the binaries that lead to it, joined by slashes
	data  []byte
	depth int
	err   error // why it cannot be parsed
}

func (f *found) wrapError(err error) error {
	if err == nil || f.name == "" {
		return err
	}
	return fmt.Errorf("%s: %w", f.name, err)
}

// walk lists a file and the binaries inside it, outermost first. It fails only if the file is
// of no known format, or is past a limit.
func walk(data []byte) ([]*found, error) {
	if err := container.FileSize.Check(len(data)); err != nil {
		return nil, err
	}
	var all []*found
	unpacked := 0 // by how much inner binaries are larger than what holds them
	var visit func(f *found) error
	visit = func(f *found) error {
		if f.binary, f.err = open(f.data); f.format == "" {
			return container.ErrUnknown(f.data)
		}
		all = append(all, f)
		var files []container.File
		if f.err == nil && f.inner != nil {
			files, f.err = f.inner()
		}
		size := 0
		for _, file := range files {
			size += len(file.Data)
		}
		unpacked += max(size-len(f.data), 0)
		err := cmp.Or(limitIn(f.err), container.ContainerDepth.Check(f.depth), container.DecompressedSize.Check(unpacked))
		if err != nil {
			return err
		}
		for _, file := range files {
			if kind := container.Detect(file.Data); kind == container.Unknown || kind == container.Bitcode || kind == container.HostELF {
				continue
			}
			if err := visit(&found{name: path.Join(f.name, file.Name), data: file.Data, depth: f.depth + 1}); err != nil {
				return err
			}
		}
		return nil
	}
	err := visit(&found{data: data})
	return all, err
}

// limitIn returns err if it is about a limit.
func limitIn(err error) error {
	if container.IsLimit(err) {
		return err
	}
	return nil
}

// Summarize describes a file, and then each binary inside it. Where it returns both summaries
// and an error, the file is damaged and the summaries are of what could be read.
func Summarize(data []byte) ([]container.Summary, error) {
	all, err := walk(data)
	if err != nil {
		return nil, err
	}
	var summaries []container.Summary
	var damage error
	for _, f := range all {
		var s *container.Summary
		if err = f.err; f.summarize != nil {
			s, err = f.summarize()
		}
		if limitIn(err) != nil {
			return nil, f.wrapError(err)
		}
		if damage = cmp.Or(damage, f.wrapError(cmp.Or(err, f.err))); s != nil {
			s.Inner, s.Format, s.Size = f.name, f.format, len(f.data)
			summaries = append(summaries, withLists(*s))
		}
	}
	return summaries, damage
}

// withLists leaves no list nil, so that a script can go through each without a test.
func withLists(s container.Summary) container.Summary {
	s.Features, s.RootSignature, s.Sources = list(s.Features), list(s.RootSignature), list(s.Sources)
	s.Entries, s.Bindings, s.Constants, s.Sections = list(s.Entries), list(s.Bindings), list(s.Constants), list(s.Sections)
	for i := range s.Entries {
		e := &s.Entries[i]
		e.Inputs, e.Outputs = list(e.Inputs), list(e.Outputs)
	}
	return s
}

func list[S ~[]E, E any](s S) S {
	if s == nil {
		return S{}
	}
	return s
}

// Verdict is the result of a check.
type Verdict struct {
	Findings container.Findings
	// NotChecked says what could still be wrong with a file of this kind.
	NotChecked []string
}

// Check lists the faults of a file and of the binaries inside it. Damage is a finding: it
// fails only if the file is of no known format, or is past a limit.
func Check(data []byte) (Verdict, error) {
	all, err := walk(data)
	if err != nil {
		return Verdict{}, err
	}
	verdict, told := Verdict{container.Findings{}, []string{}}, map[string]bool{}
	for _, f := range all {
		var findings container.Findings
		if findings.Damage("File", 0, f.err); f.check != nil {
			findings = append(findings, f.check(f.depth == 0)...)
		}
		for _, finding := range findings {
			finding.Inner = f.name
			verdict.Findings = append(verdict.Findings, finding)
		}
		if !told[f.format] {
			verdict.NotChecked, told[f.format] = append(verdict.NotChecked, f.notChecked...), true
		}
	}
	return verdict, nil
}
