package main

import (
	"bytes"
	"fmt"
	"path"
	"regexp"
	"strings"

	"github.com/gpuobj/gpuobj/container"
	"github.com/gpuobj/gpuobj/dxbc"
	"github.com/gpuobj/gpuobj/hsaco/elfobj"
)

// sectioned is a binary whose sections can be changed by name.
type sectioned interface {
	Section(name string) ([]byte, error)
	AddSection(name string, content []byte) error
	UpdateSection(name string, content []byte) error
	RemoveSections(match func(name string) bool) error
	MarshalBinary() ([]byte, error)
}

func parseSectioned(data []byte) (sectioned, error) {
	switch kind := container.Detect(data); kind {
	case container.DXContainer:
		return dxbc.Parse(data)
	case container.AMDGPU, container.HostELF:
		file, err := elfobj.Parse(data)
		return elfobj.ByName{File: file}, err
	default:
		return nil, fmt.Errorf("cannot change the sections of this kind of file (%v)", kind)
	}
}

// copyPlan is what llvm-objcopy was asked to do.
type copyPlan struct {
	dump, extract, add, update []sectionFile
	remove, only, keep         []string
	regex                      bool
}

// sectionFile is an argument of the form SECTION=FILE.
type sectionFile struct {
	section, file string
	content       []byte
}

func collectPair(to *[]sectionFile) func(string) error {
	return func(value string) error {
		section, file, _ := strings.Cut(value, "=")
		if section == "" || file == "" {
			return fmt.Errorf("expected SECTION=FILE, found %q", value)
		}
		*to = append(*to, sectionFile{section: section, file: file})
		return nil
	}
}

func objcopy(args []string) error {
	var plan copyPlan
	const pair, pattern = "SECTION=FILE", "PATTERN"
	files, err := parseOptions("[OPTION...] INPUT [OUTPUT]", []option{
		{names: "dump-section", value: pair, help: "write a section's content to FILE", set: collectPair(&plan.dump)},
		{names: "extract-section", value: pair, help: "write a binary of one section", set: collectPair(&plan.extract)},
		{names: "add-section", value: pair, help: "add a section", set: collectPair(&plan.add)},
		{names: "update-section", value: pair, help: "replace a section's content", set: collectPair(&plan.update)},
		{names: "R remove-section", value: pattern, joined: true, help: "remove sections", set: collect(&plan.remove)},
		{names: "j only-section", value: pattern, joined: true, help: "remove all other sections", set: collect(&plan.only)},
		{names: "keep-section", value: pattern, help: "keep sections whatever else is said", set: collect(&plan.keep)},
		{names: "regex", help: "take patterns as regular expressions, not globs", set: enable(&plan.regex)},
		{names: "w wildcard"},
	}, args)
	if err != nil {
		return err
	}
	if len(files) == 0 || len(files) > 2 {
		return usagef("expected an input file and at most one output file")
	}
	removes, err := plan.removal()
	if err != nil {
		return err
	}
	input, output := files[0], files[len(files)-1]
	data, err := readInput(input)
	if err != nil {
		return err
	}
	for _, inputs := range [...][]sectionFile{plan.add, plan.update} {
		for i := range inputs {
			if inputs[i].content, err = readInput(inputs[i].file); err != nil {
				return err
			}
		}
	}
	copied, err := plan.apply(data, removes)
	if err != nil {
		return inFile(input, err)
	}

	// Nothing is written until all of it is known to be right.
	for _, out := range append(plan.dump, plan.extract...) {
		if err := writeBinary(out.file, out.content); err != nil {
			return err
		}
	}
	if output == input && !isStandard(output) && bytes.Equal(copied, data) {
		return nil
	}
	return writeBinary(output, copied)
}

// apply returns the changed binary, and fills in the content of what is dumped or extracted.
func (plan *copyPlan) apply(data []byte, removes func(string) bool) ([]byte, error) {
	binary, err := parseSectioned(data)
	if err != nil {
		return nil, err
	}
	for i, s := range plan.dump {
		if plan.dump[i].content, err = binary.Section(s.section); err != nil {
			return nil, err
		} else if len(plan.dump[i].content) == 0 && container.Detect(data) == container.DXContainer {
			return nil, fmt.Errorf("part '%s' is empty", s.section)
		}
	}
	for i, s := range plan.extract {
		if _, err := binary.Section(s.section); err != nil {
			return nil, err
		}
		others := func(name string) bool { return name != s.section }
		if plan.extract[i].content, err = new(copyPlan).apply(data, others); err != nil {
			return nil, err
		}
	}
	if err := binary.RemoveSections(removes); err != nil {
		return nil, err
	}
	for _, s := range plan.add {
		if err := binary.AddSection(s.section, s.content); err != nil {
			return nil, err
		}
	}
	for _, s := range plan.update {
		if err := binary.UpdateSection(s.section, s.content); err != nil {
			return nil, err
		}
	}
	return binary.MarshalBinary()
}

// removal returns the test for a section that is to go. Keeping wins over removing.
func (plan *copyPlan) removal() (func(string) bool, error) {
	var matchers [3]func(string) bool
	for i, patterns := range [...][]string{plan.keep, plan.only, plan.remove} {
		var err error
		if matchers[i], err = matcher(patterns, plan.regex); err != nil {
			return nil, usageError{err}
		}
	}
	keep, only, remove := matchers[0], matchers[1], matchers[2]
	return func(name string) bool { return !keep(name) && !only(name) && (len(plan.only) > 0 || remove(name)) }, nil
}

// matcher tests a name against patterns. A glob that starts with "!" excludes.
func matcher(patterns []string, regex bool) (func(string) bool, error) {
	if regex && len(patterns) > 0 {
		expression, err := regexp.Compile("^(?:" + strings.Join(patterns, "|") + ")$")
		return expression.MatchString, err
	}
	for _, pattern := range patterns {
		if _, err := path.Match(pattern, ""); err != nil {
			return nil, fmt.Errorf("%q: %w", pattern, err)
		}
	}
	return func(name string) (matches bool) {
		for _, pattern := range patterns {
			glob, excludes := strings.CutPrefix(pattern, "!")
			if ok, _ := path.Match(strings.ReplaceAll(glob, "[!", "[^"), name); ok && excludes {
				return false
			} else if ok {
				matches = true
			}
		}
		return matches
	}, nil
}
