package emit

import (
	"bufio"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/gpuobj/gpuobj/container/source"
	"github.com/gpuobj/gpuobj/yamlconv/internal/parse"
)

// String writes any bytes as a scalar, with the least quoting that keeps them a string.
func (e *Emitter) String(s string) {
	e.startValue()
	switch e.reserve(len(s) + len("''")); {
	case e.style != JSON && e.isPlain(s):
		e.put(s)
	case e.style != JSON && isVerbatim(s, false) && (e.style != LLVM || isASCII(s)):
		e.put("'" + strings.ReplaceAll(s, "'", "''") + "'")
	default:
		e.put(`"`)
		e.escape(s)
		e.put(`"`)
	}
}

// Text writes lines of text as a literal block. Text that a block cannot hold
// exactly, such as lines that end in CRLF, is quoted, still one line to a line.
func (e *Emitter) Text(s string) {
	switch {
	case e.style == JSON || e.level.flow || strings.Trim(s, " \t\n") == "":
		e.String(s)
	case isVerbatim(s, true):
		e.block(s)
	default:
		e.quotedLines(s)
	}
}

func (e *Emitter) block(s string) {
	e.Word("|")
	if first := strings.TrimLeft(s, "\n")[0]; first == ' ' || first == '\t' {
		e.put("2")
	}
	body, ended := strings.CutSuffix(s, "\n")
	if !ended {
		e.put("-")
	} else if strings.HasSuffix(body, "\n") {
		e.put("+")
	}
	indent := e.level.indent + 2
	if len(body) >= longValue {
		e.longBlock(body, indent)
		return
	}
	e.reserve(len(s) + indent*(strings.Count(s, "\n")+1))
	for line := range strings.SplitSeq(body, "\n") {
		if line == "" {
			e.newline(0)
			continue
		}
		e.newline(indent)
		e.put(line)
	}
}

func (e *Emitter) longBlock(body string, indent int) {
	start, size := "\n"+strings.Repeat(" ", indent), len("\n")+len(body)
	for line := range strings.SplitSeq(body, "\n") {
		size += indent * min(len(line), 1)
	}
	e.putComment()
	e.postpone(size, func(out *bufio.Writer) {
		for line := range strings.SplitSeq(body, "\n") {
			_, _ = out.WriteString(start[:1+indent*min(len(line), 1)])
			_, _ = out.WriteString(line)
		}
	})
}

func (e *Emitter) quotedLines(s string) {
	comment := e.comment
	e.comment = ""
	e.Word(`"`)
	for line := range strings.Lines(s) {
		e.put(`\`)
		if e.newline(e.level.indent + 2); line[0] == ' ' {
			e.put(`\`) // or the spaces would count as indentation
		}
		e.escape(line)
	}
	e.put(`"`)
	e.comment = comment
}

// escape writes the inside of a double-quoted string, in escapes that YAML and JSON share.
func (e *Emitter) escape(s string) {
	e.reserve(len(s) + len(s)/8)
	for at := parse.IndexDefaultMacro(s); at >= 0; at = parse.IndexDefaultMacro(s) {
		e.escape(s[:at])
		e.codePoint('[')
		s = s[at+1:]
	}
	done := 0
	for i := 0; i < len(s); {
		c, size := s[i], 1
		if ' ' <= c && c <= '~' && c != '"' && c != '\\' {
			i++
			continue
		}
		e.put(s[done:i])
		if short := strings.IndexByte("\"\\\n\r\t", c); short >= 0 {
			e.buf = append(e.buf, '\\', `"\nrt`[short])
		} else if c < utf8.RuneSelf {
			e.codePoint(rune(c))
		} else {
			size = e.escapeRune(s[i:])
		}
		i += size
		done = i
	}
	e.put(s[done:])
}

// escapeRune writes what s starts with, which is not ASCII, and returns its length.
func (e *Emitter) escapeRune(s string) int {
	r, size := utf8.DecodeRuneInString(s)
	switch {
	case size == 1 || parse.IsRawByte(r):
		e.codePoint(parse.RawBytes + rune(s[0]))
		return 1
	case r > 0xFFFF || isVisible(r):
		e.put(s[:size])
	default:
		e.codePoint(r)
	}
	return size
}

func (e *Emitter) codePoint(r rune) {
	e.buf = append(e.buf, '\\', 'u', upperHex[r>>12], upperHex[r>>8&15], upperHex[r>>4&15], upperHex[r&15])
}

func isVisible(r rune) bool { return unicode.IsGraphic(r) && r != utf8.RuneError }

func isASCII(s string) bool { return utf8.RuneCountInString(s) == len(s) }

// isVerbatim reports whether s needs no escapes, where lines allows newlines and tabs.
func isVerbatim(s string, lines bool) bool {
	for i := source.SkipPlain(s, 0); i < len(s); i = source.SkipPlain(s, i+1) {
		if lines && (s[i] == '\n' || s[i] == '\t') {
			continue
		}
		r, size := utf8.DecodeRuneInString(s[i:])
		if !isVisible(r) {
			return false
		}
		i += size - 1
	}
	return parse.IndexDefaultMacro(s) < 0
}

// isPlain follows LLVM's rule for what needs no quotes, and in other styles also
// quotes what a YAML 1.1 parser would not take for a string.
func (e *Emitter) isPlain(s string) bool {
	if s == "" || strings.IndexByte("-, ", s[0]) >= 0 || s[len(s)-1] == ' ' || IsNumber(s) {
		return false
	}
	for i := range len(s) {
		switch c := s[i]; {
		case source.IsWord(c), c == '.', c == '-', c == '^', c == ' ', c == ',' && !e.level.flow:
		default:
			return false
		}
	}
	keywords := []string{"null", "true", "false", "y", "n", "yes", "no", "on", "off"}
	if e.style == LLVM {
		keywords = keywords[:3]
	} else if strings.Trim(s, "0123456789_.-") == "" {
		return false
	}
	return !strings.HasPrefix(s, "...") && !slices.ContainsFunc(keywords, func(word string) bool { return IsKeyword(s, word) })
}

// IsKeyword reports whether s is a lower-case word as YAML spells it: null, Null or NULL.
func IsKeyword(s, word string) bool {
	return len(s) == len(word) && strings.EqualFold(s, word) && (s[1:] == word[1:] || s == strings.ToUpper(word))
}

// IsNumber reports whether YAML's core schema takes the plain scalar s for a number.
func IsNumber(s string) bool {
	const decimal = "0123456789"
	all := func(s, digits string) bool { return s != "" && strings.TrimLeft(s, digits) == "" }
	unsigned := func(s string) string {
		if s != "" && (s[0] == '+' || s[0] == '-') {
			return s[1:]
		}
		return s
	}
	s = unsigned(s)
	switch {
	case s == "" || s[0] != '.' && (s[0] < '0' || s[0] > '9'):
		return false
	case strings.EqualFold(s, ".inf"), strings.EqualFold(s, ".nan"):
		return true
	case strings.HasPrefix(s, "0x"):
		return all(s[2:], decimal+"abcdefABCDEF")
	case strings.HasPrefix(s, "0o"):
		return all(s[2:], decimal[:8])
	}
	if e := strings.IndexAny(s, "eE"); e >= 0 {
		if !all(unsigned(s[e+1:]), decimal) {
			return false
		}
		s = s[:e]
	}
	return all(strings.Replace(s, ".", "", 1), decimal)
}
