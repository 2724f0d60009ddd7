package parse

import (
	"iter"
	"strings"

	"github.com/gpuobj/gpuobj/container"
)

// macro is [[NAME]] or [[NAME=default]], on one line.
type macro struct {
	name, fallback string
	hasDefault     bool
	length         int // 0 if the brackets are not closed
}

// macroAt returns what s starts with. Its name is empty if that is no macro.
func macroAt(s string) (m macro) {
	s, ok := strings.CutPrefix(s, "[[")
	if !ok {
		return m
	}
	end := strings.IndexAny(s, `=[] "'(,`) // all but two of these mean a nested list, or an attribute in a source file
	if end <= 0 {
		return m
	}
	m.name, m.hasDefault = s[:end], s[end] == '='
	if m.hasDefault {
		end += max(strings.IndexAny(s[end:], "[]"), 1)
		m.fallback = s[len(m.name)+1 : end]
	}
	if strings.HasPrefix(s[end:], "]]") && !strings.Contains(s[:end], "\n") {
		m.length = end + len("[[]]")
	}
	return m
}

// macros yields the macros of a text, closed or not, with their offsets.
func macros(text string) iter.Seq2[int, macro] {
	return func(yield func(int, macro) bool) {
		for at := 0; ; at++ {
			next := strings.Index(text[at:], "[[")
			if next < 0 {
				return
			}
			at += next
			if m := macroAt(text[at:]); m.name != "" && !yield(at, m) {
				return
			}
		}
	}
}

// IndexDefaultMacro returns the offset of the first "[[NAME=", or -1. Text from a
// binary must not be written that way: with a "]]" later on the line, it would
// expand even when nothing is defined.
func IndexDefaultMacro(text string) int {
	for at, m := range macros(text) {
		if m.hasDefault {
			return at
		}
	}
	return -1
}

// expand replaces the macros that are defined or, if useDefaults is set, have a default.
func expand(text string, defines map[string]string, useDefaults bool) (string, error) {
	var out strings.Builder
	done := 0
	for at, m := range macros(text) {
		value, ok := defines[m.name]
		if !ok {
			value, ok = m.fallback, m.hasDefault && useDefaults
		}
		if !ok || m.length == 0 {
			continue
		}
		out.WriteString(text[done:at])
		out.WriteString(value)
		if err := container.FileSize.Check(out.Len()); err != nil {
			return "", err
		}
		done = at + m.length
	}
	return out.String() + text[done:], nil
}
