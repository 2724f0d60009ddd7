package parse

import (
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

// HasDefaultMacro reports whether s starts with a macro that expands even when
// nothing is defined. Text from a binary must not be written that way.
func HasDefaultMacro(s string) bool { return macroAt(s).hasDefault }

// expand replaces the macros that are defined or, if useDefaults is set, have a default.
func expand(text string, defines map[string]string, useDefaults bool) (string, error) {
	var out strings.Builder
	done := 0
	for at := 0; ; {
		next := strings.Index(text[at:], "[[")
		if next < 0 {
			break
		}
		at += next
		m := macroAt(text[at:])
		value, ok := defines[m.name]
		if !ok {
			value, ok = m.fallback, m.hasDefault && useDefaults
		}
		if !ok || m.length == 0 {
			at++
			continue
		}
		out.WriteString(text[done:at])
		out.WriteString(value)
		if err := container.FileSize.Check(out.Len()); err != nil {
			return "", err
		}
		at += m.length
		done = at
	}
	return out.String() + text[done:], nil
}
