package parse

import (
	"iter"
	"strings"

	"github.com/gpuobj/gpuobj/container"
)

// macro is [[NAME]] or [[NAME=default]].
type macro struct {
	name, fallback string
	hasDefault     bool
	length         int // 0 if there is no macro
}

// macroAt returns the macro that s starts with.
func macroAt(s string) macro {
	inside, ok := strings.CutPrefix(s, "[[")
	if !ok {
		return macro{}
	}
	end := strings.IndexAny(inside, "[]\n")
	if end < 0 || !strings.HasPrefix(inside[end:], "]]") {
		return macro{}
	}
	m := macro{length: end + len("[[]]")}
	m.name, m.fallback, m.hasDefault = strings.Cut(inside[:end], "=")
	if m.name == "" || strings.ContainsAny(m.name, " \"'(,") { // a nested list, or an attribute in a source file
		return macro{}
	}
	return m
}

// macros yields the macros of a text with their offsets.
func macros(text string) iter.Seq2[int, macro] {
	return func(yield func(int, macro) bool) {
		for at := 0; ; at++ {
			next := strings.Index(text[at:], "[[")
			if next < 0 {
				return
			}
			at += next
			if m := macroAt(text[at:]); m.length > 0 && !yield(at, m) {
				return
			}
		}
	}
}

// IndexDefaultMacro returns the offset of the first macro that expands even when
// nothing is defined, or -1. Text from a binary must not be written that way.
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
		if !ok {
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
