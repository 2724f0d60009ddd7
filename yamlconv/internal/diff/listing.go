package diff

import (
	"strings"

	"github.com/gpuobj/gpuobj/container/source"
)

// listing describes lines of text, with the numbered names in them set apart: %12, !3 and #0 of
// LLVM, %12 and %_struct_12 of SPIR-V, and labels such as .L4.
type listing struct {
	shapes []rune // of each line: a hash of it without the digits of such names
	// contexts also hash the lines that define those names. Code has many lines of one shape, and few of one context.
	contexts []rune
	uses     []int32 // the names in all lines, as indexes into names
	ends     []int32 // of each line's part of uses
	names    []name
	defines  []int32 // for each line, the name that it defines, or unmatched
}

type name struct {
	text    string
	defined int32 // the line, or unmatched
	global  bool
}

func (l *listing) usesOf(line int) []int32 {
	if line == 0 {
		return l.uses[:l.ends[0]]
	}
	return l.uses[l.ends[line-1]:l.ends[line]]
}

func isNameByte(c byte) bool { return source.IsWord(c) || c == '.' }

func mix(hash uint32, c byte) uint32 { return (hash ^ uint32(c)) * 16777619 }

// scanner finds the names of one listing. LLVM numbers each function's values from 0 again.
type scanner struct {
	listing
	spelled    map[string]int32 // an index into names
	numbered   []int32          // by the number after "%": an index into names, plus one
	inFunction bool
	firstLocal int32 // of the function's names
}

// scan reads some lines from the middle of a text, so it may start inside a function.
func scan(lines []string, code bool) *listing {
	n := len(lines)
	s := &scanner{spelled: make(map[string]int32, n/2), inFunction: true}
	s.shapes, s.ends, s.defines = make([]rune, n), make([]int32, n), make([]int32, n)
	s.uses, s.names = make([]int32, 0, 3*n), make([]name, 0, n)
	for i, line := range lines {
		if s.defines[i] = unmatched; code {
			s.shapes[i] = s.line(i, line)
		} else {
			s.shapes[i] = hashOf(line)
		}
		s.ends[i] = int32(len(s.uses))
	}
	s.contexts = s.deepen(s.deepen(s.shapes))
	return &s.listing
}

func hashOf(text string) rune {
	hash := uint32(len(text))
	for i := range len(text) {
		hash = mix(hash, text[i])
	}
	return rune(hash)
}

const (
	blockComment  = "; <label>:" // defines a block of LLVM
	numberComment = "; id %"     // only says which number a name of SPIR-V has
)

// line notes the names in a line of code, and returns its shape. Spaces count only within
// quotes, since they line comments up after numbers of any width.
func (s *scanner) line(number int, line string) rune {
	if strings.HasPrefix(line, "define ") {
		s.inFunction, s.numbered = true, s.numbered[:0]
		s.firstLocal = int32(len(s.names))
	} else if line == "}" {
		s.inFunction = false
	}
	hash, quoted, first := uint32(1), false, len(s.uses)
	for at := 0; at < len(line); at++ {
		c, start := line[at], at
		switch {
		case c == '"':
			quoted = !quoted
		case quoted, c > ';' && at > 0:
		case c == ' ':
			continue
		case c == ';' && strings.HasPrefix(line[at:], numberComment):
			return rune(hash)
		case c == '%' || c == ':' && line[:at+1] == blockComment:
			start++ // a block is defined without its sign
			fallthrough
		case c == '!' || c == '#' || c == '.' && strings.HasPrefix(line[at:], ".L"), at == 0 && startsLabel(line):
			end, stem, numbered := readName(line, at, hash)
			if hash, at = stem, end-1; !numbered {
				continue
			}
			id := s.intern(line[start:end])
			defines := c == ':' || strings.HasPrefix(line[end:], ":") || strings.HasPrefix(line[end:], " = ")
			if defines && len(s.uses) == first && s.names[id].defined == unmatched {
				s.names[id].defined, s.defines[number] = int32(number), id
			}
			s.uses = append(s.uses, id)
			continue
		}
		hash = mix(hash, c)
	}
	return rune(hash)
}

// readName adds the name that starts at a byte to a hash, all but its digits.
func readName(line string, at int, hash uint32) (end int, stem uint32, numbered bool) {
	if numbered = source.IsDigit(line[at]); !numbered {
		hash = mix(hash, line[at])
	}
	for end = at + 1; end < len(line); end++ {
		if c := line[end]; source.IsDigit(c) {
			numbered = true
		} else if isNameByte(c) {
			hash = mix(hash, c)
		} else {
			break
		}
	}
	return end, hash, numbered
}

func startsLabel(line string) bool {
	end, _, _ := readName(line, 0, 0)
	return isNameByte(line[0]) && strings.HasPrefix(line[end:], ":")
}

func (s *scanner) intern(text string) int32 {
	const mostDigits = 7
	number, id := 0, int32(len(s.names))
	for i := 0; i < len(text) && number >= 0; i++ {
		if number = 10*number + int(text[i]-'0'); !source.IsDigit(text[i]) || i == mostDigits {
			number = -1
		}
	}
	if number >= 0 && number < 16*len(s.shapes)+1<<16 {
		if number >= len(s.numbered) {
			s.numbered = append(s.numbered, make([]int32, number+1-len(s.numbered))...)
		}
		if known := s.numbered[number]; known > 0 {
			return known - 1
		}
		s.numbered[number] = id + 1
	} else if known, ok := s.spelled[text]; ok && (s.names[known].global || s.inFunction && known >= s.firstLocal) {
		return known
	} else {
		s.spelled[text] = id
	}
	s.names = append(s.names, name{text, unmatched, !s.inFunction || text[0] == '!' || text[0] == '#'})
	return id
}

// deepen mixes into each line's shape the keys of the lines that define its names.
func (l *listing) deepen(keys []rune) []rune {
	deeper := make([]rune, len(keys))
	for i, hash := range l.shapes {
		for _, id := range l.usesOf(i) {
			if line := l.names[id].defined; line != unmatched {
				hash = (hash<<5 - hash>>27 ^ keys[line]) * 16777619
			}
		}
		deeper[i] = hash
	}
	return deeper
}
