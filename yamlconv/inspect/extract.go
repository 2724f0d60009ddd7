package inspect

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/gpuobj/gpuobj/container"
	"github.com/gpuobj/gpuobj/container/source"
)

// Selection says what to take out of a file. The zero Selection takes everything.
type Selection struct {
	// Target and Kernel choose among the binaries in the file. Unless Part or Sources
	// is given too, those binaries are the result.
	Target string // a processor or a profile, with or without settings such as ":xnack-"
	Kernel string // the name of an entry point

	Part    string // the name of a part or a section
	Wrap    bool   // puts the part in a signed container of its own
	Sources bool
}

// Extract returns the selected contents of a file. Their names are relative paths with
// slashes, which differ by more than case and lead nowhere outside a folder.
func Extract(data []byte, want Selection) ([]container.File, error) {
	all, err := walk(data)
	if err != nil {
		return nil, err
	}
	e := extraction{Selection: want, taken: map[string]int{}}
	for _, f := range all {
		if err = f.err; err == nil {
			err = e.from(f)
		}
		if err != nil {
			return nil, f.wrapError(err)
		}
	}
	if len(e.files) == 0 {
		return nil, e.nothing()
	}
	return e.files, nil
}

// ErrNothing is the cause of the error for a selection that matches nothing.
var ErrNothing = errors.New("there is no")

type extraction struct {
	Selection
	files []container.File
	taken map[string]int // by path in lower case: how many have asked for it

	// What there is, for the message when nothing matches.
	targets, kernels, parts []string
	chosen                  bool
}

func (e *extraction) from(f *found) error {
	everything := e.Selection == Selection{}
	if !e.chooses(f) {
		return nil
	}
	if e.chosen = true; e.Part == "" && !e.Sources && (!everything || f.depth > 0) {
		if f.format == "offload-bundle" {
			return nil
		}
		e.add(cmp.Or(f.name, "binary")+extensionOf(f.format), f.data)
		if !everything || f.sources == nil {
			return nil
		}
	}
	if f.parts != nil && (e.Part != "" || everything && f.depth == 0 && f.format != "ELF") {
		if err := e.addParts(f); err != nil {
			return err
		}
	}
	if f.sources != nil && (e.Sources || everything) {
		files, err := f.sources()
		for _, file := range files {
			if e.Sources { // nothing else is in their way
				e.add(cmp.Or(file.Name, "source"), file.Data)
			} else {
				e.add("sources/"+cmp.Or(file.Name, "source"), file.Data)
			}
		}
		return err
	}
	return nil
}

func extensionOf(format string) string {
	switch format {
	case "dxcontainer":
		return ".dxbc"
	case "spirv":
		return ".spv"
	}
	return "." + format
}

// chooses reports whether a binary has the target and the kernel that are asked for.
func (e *extraction) chooses(f *found) bool {
	if e.Target == "" && e.Kernel == "" {
		return true
	}
	s, _ := f.summarize() // whatever can be read will do
	if s == nil || s.Target == "" {
		return false
	}
	e.targets = append(e.targets, s.Target)
	have := strings.Split(strings.ToLower(s.Target), ":")
	for word := range strings.SplitSeq(strings.ToLower(e.Target), ":") {
		if word != "" && !slices.Contains(have, word) {
			return false
		}
	}
	first := len(e.kernels)
	for _, entry := range s.Entries {
		e.kernels = append(e.kernels, entry.Name)
	}
	return e.Kernel == "" || slices.Contains(e.kernels[first:], e.Kernel)
}

func (e *extraction) addParts(f *found) (err error) {
	for _, part := range f.parts() {
		if e.parts = append(e.parts, part.Name); e.Part != "" && !strings.EqualFold(part.Name, e.Part) {
			continue
		}
		if e.Wrap && f.wrap == nil {
			return errors.New("only a part of a DirectX container can be wrapped")
		} else if e.Wrap {
			if part.Data, err = f.wrap(part.Name); err != nil {
				return err
			}
		}
		e.add(path.Join(f.name, strings.TrimPrefix(part.Name, ".")+".bin"), part.Data)
	}
	return nil
}

func (e *extraction) nothing() error {
	among := func(what, name string, known []string) error {
		const mostListed = 12
		known = slices.Compact(slices.Sorted(slices.Values(known)))
		hint := source.Suggest(name, slices.Values(known))
		if len(known) > 0 && len(known) <= mostListed {
			hint = "; the file has " + strings.Join(known, ", ")
		}
		return fmt.Errorf("%w %s %s%s", ErrNothing, what, name, hint)
	}
	switch {
	case !e.chosen && e.Kernel != "" && (e.Target == "" || len(e.kernels) > 0):
		return among("kernel", e.Kernel, e.kernels)
	case !e.chosen && e.Target != "":
		return among("binary for", e.Target, e.targets)
	case e.Part != "":
		return among("part", e.Part, e.parts)
	case e.Sources:
		return fmt.Errorf("%w embedded source", ErrNothing)
	}
	return fmt.Errorf("%w part, source or binary inside the file", ErrNothing)
}

// add gives a file a safe name that no other has, and that is no other's folder.
func (e *extraction) add(name string, data []byte) {
	const folder = -1
	steps, at := safeSteps(name), ""
	for i, step := range steps {
		last := i == len(steps)-1
		for try := step; ; {
			key := strings.ToLower(path.Join(at, try))
			if asked := e.taken[key]; asked == 0 || asked == folder && !last {
				if at, e.taken[key] = path.Join(at, try), folder; last {
					e.taken[key] = 1
				}
				break
			}
			counter := strings.ToLower(path.Join(at, step)) + "\x00"
			e.taken[counter]++
			extension := path.Ext(step)
			try = strings.TrimSuffix(step, extension) + "-" + strconv.Itoa(e.taken[counter]+1) + extension
		}
	}
	e.files = append(e.files, container.File{Name: at, Data: data})
}

// safeSteps splits a name from a file into steps that are plain names on every system.
// A drive, a root and each ".." are dropped, and nothing is hidden.
func safeSteps(name string) (steps []string) {
	const longest, deepest = 200, 32
	if len(name) >= 2 && name[1] == ':' {
		name = name[2:]
	}
	for step := range strings.FieldsFuncSeq(name, func(r rune) bool { return r == '/' || r == '\\' }) {
		step = strings.TrimRight(strings.Map(func(r rune) rune {
			if !unicode.IsGraphic(r) || r == unicode.ReplacementChar || strings.ContainsRune(`<>:"|?*`, r) {
				return '_'
			}
			return r
		}, strings.ToValidUTF8(step[max(len(step)-longest, 0):], "_")), ". ")
		if step == "" {
			continue
		}
		if step[0] == '.' || step[0] == '-' || isDevice(step) {
			step = "_" + step
		}
		steps = append(steps, step)
	}
	if len(steps) == 0 {
		return []string{"_"}
	}
	return steps[max(len(steps)-deepest, 0):]
}

// isDevice reports whether Windows takes a name for a device.
func isDevice(name string) bool {
	stem, _, _ := strings.Cut(strings.ToUpper(name), ".")
	return slices.Contains([]string{"CON", "PRN", "AUX", "NUL", "CONIN$", "CONOUT$"}, strings.TrimSpace(stem)) ||
		len(stem) == 4 && (stem[:3] == "COM" || stem[:3] == "LPT") && unicode.IsDigit(rune(stem[3]))
}
