package diff

import "strings"

// listing is text cut into lines, with the numbered names in them set apart: %12, !3 and #0 of
// LLVM, %12 and %_struct_12 of SPIR-V, and labels such as .L4.
type listing struct {
	lines   []string
	shapes  []rune  // of each line: a hash of it without the digits of such names
	uses    []int32 // the names in all lines, as indexes into names
	ends    []int32 // of each line's part of uses
	names   []name
	defines []int32 // for each line, the name that it defines, or unmatched
}

type name struct {
	text    string
	defined int32 // the line, or unmatched
}

func (l *listing) usesOf(line int) []int32 {
	if line == 0 {
		return l.uses[:l.ends[0]]
	}
	return l.uses[l.ends[line-1]:l.ends[line]]
}

func isDigit(c byte) bool { return c-'0' < 10 }

func isNameByte(c byte) bool { return isDigit(c) || c|0x20-'a' < 26 || c == '_' || c == '.' }

func mix(hash uint32, c byte) uint32 { return (hash ^ uint32(c)) * 16777619 }

// scanner finds the names of one listing. LLVM numbers each function's values from 0 again.
type scanner struct {
	listing
	global, local map[string]int32
	numbered      []int32 // by the number after "%": an index into names, plus one
	inFunction    bool
}

func scan(text string, code bool) *listing {
	s := &scanner{global: map[string]int32{}, local: map[string]int32{}}
	s.lines = strings.Split(strings.TrimSuffix(text, "\n"), "\n")
	s.shapes, s.ends, s.defines = make([]rune, len(s.lines)), make([]int32, len(s.lines)), make([]int32, len(s.lines))
	for i, line := range s.lines {
		if s.defines[i] = unmatched; code {
			s.shapes[i] = s.line(i, line)
		} else {
			s.shapes[i] = hashOf(line)
		}
		s.ends[i] = int32(len(s.uses))
	}
	return &s.listing
}

func hashOf(text string) rune {
	hash := uint32(len(text))
	for i := range len(text) {
		hash = mix(hash, text[i])
	}
	return rune(hash)
}

const blockComment = "; <label>:"

// line notes the names in a line of code, and returns its shape. Spaces count only within
// quotes, since they line comments up after numbers of any width.
func (s *scanner) line(number int, line string) rune {
	if strings.HasPrefix(line, "define ") {
		s.inFunction, s.numbered = true, s.numbered[:0]
		clear(s.local)
	} else if line == "}" {
		s.inFunction = false
	}
	hash, quoted, first := uint32(1), false, len(s.uses)
	for at := 0; at < len(line); at++ {
		c, start := line[at], at
		switch {
		case c == '"':
			quoted = !quoted
		case quoted:
		case c == ' ':
			continue
		case c == '%' || c == ':' && line[:at+1] == blockComment:
			start++ // a block is defined without its sign
			fallthrough
		case c == '!' || c == '#' || c == '.' && strings.HasPrefix(line[at:], ".L"), at == 0 && isNameByte(c):
			end, digits, stem := at+1, isDigit(c), mix(hash, c)
			for ; end < len(line) && isNameByte(line[end]); end++ {
				if isDigit(line[end]) {
					digits = true
				} else {
					stem = mix(stem, line[end])
				}
			}
			rest := line[end:]
			isLabel := strings.HasPrefix(rest, ":") || c == ':'
			if !digits || at == 0 && isNameByte(c) && c != '.' && !isLabel {
				break
			}
			id := s.intern(line[start:end])
			if len(s.uses) == first && (isLabel || strings.HasPrefix(rest, " = ")) && s.names[id].defined == unmatched {
				s.names[id].defined, s.defines[number] = int32(number), id
			}
			s.uses, hash, at = append(s.uses, id), stem, end-1
			continue
		}
		hash = mix(hash, c)
	}
	return rune(hash)
}

func (s *scanner) intern(text string) int32 {
	const mostDigits = 7
	number, id := 0, int32(len(s.names))
	for i := 0; i < len(text) && number >= 0; i++ {
		if number = 10*number + int(text[i]-'0'); !isDigit(text[i]) || i == mostDigits {
			number = -1
		}
	}
	if number >= 0 && number < 16*len(s.lines) {
		if number >= len(s.numbered) {
			s.numbered = append(s.numbered, make([]int32, number+1-len(s.numbered))...)
		}
		if known := s.numbered[number]; known > 0 {
			return known - 1
		}
		s.numbered[number] = id + 1
	} else if known, ok := s.global[text]; ok {
		return known
	} else if !s.inFunction || text[0] == '!' || text[0] == '#' {
		s.global[text] = id
	} else if known, ok := s.local[text]; ok {
		return known
	} else {
		s.local[text] = id
	}
	s.names = append(s.names, name{text, unmatched})
	return id
}

// contexts returns, for each line, a hash of its shape and of the lines that define its names.
// Code has many lines of one shape, and far fewer of one context.
func (l *listing) contexts() []rune {
	keys := l.shapes
	for range 2 {
		deeper := make([]rune, len(keys))
		for i, hash := range l.shapes {
			for _, id := range l.usesOf(i) {
				if line := l.names[id].defined; line != unmatched {
					hash = (hash<<5 - hash>>27 ^ keys[line]) * 16777619
				}
			}
			deeper[i] = hash
		}
		keys = deeper
	}
	return keys
}
