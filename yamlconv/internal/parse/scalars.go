package parse

import (
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/gpuobj/gpuobj/container/source"
)

func isWordByte(c byte) bool { return source.IsWord(c) || c == '.' || c == '-' || c == '+' }

// plain lifts a scalar that has no quotes.
func (l *lifter) plain() {
	end := l.plainEnd(l.pos)
	for next := l.continuation(end); next > 0; next = l.continuation(end) {
		if end = l.plainEnd(next); l.at(end) == ':' {
			l.failRunOn(next)
			return
		}
	}
	l.replace(Node{Kind: Scalar, Plain: true, Text: unquote(l.text[l.pos:end], 0)}, end)
}

// failRunOn explains a plain scalar that runs on into a key on a later line.
func (l *lifter) failRunOn(key int) {
	before := l.text[strings.LastIndexByte(l.text[:l.pos], '\n')+1 : l.pos]
	switch {
	case l.flows > 0:
		l.failAt(key, "a comma is missing before this key")
	case strings.Contains(before, ":"):
		l.failAt(key, "this key is indented more than the one before it")
	default:
		l.failAt(l.pos, expectedKey)
	}
}

var mayEndPlain = [256]bool{
	' ': true, '\t': true, '\n': true, '#': true, ':': true, ',': true, '[': true, ']': true, '{': true, '}': true,
}

// plainEnd returns the end of the part of a plain scalar that is on one line.
func (l *lifter) plainEnd(start int) int {
	end := start
	for i := start; i < len(l.text); i++ {
		switch c := l.text[i]; {
		case !mayEndPlain[c]:
		case c == ' ' || c == '\t':
			continue
		case c == '\n', c == '#' && isSpace(l.text[i-1]), l.flows > 0 && isFlowIndicator(c),
			c == ':' && (isSpace(l.at(i+1)) || l.flows > 0 && isFlowIndicator(l.at(i+1))):
			return end
		}
		end = i + 1
	}
	return end
}

// continuation returns where a plain scalar that stops at end goes on, or 0.
func (l *lifter) continuation(end int) int {
	next, lineStart := end, 0
	for ; next < len(l.text) && isSpace(l.text[next]); next++ {
		if l.text[next] == '\n' {
			lineStart = next + 1
		}
	}
	if lineStart == 0 || l.flows == 0 && (next-lineStart <= l.parent() || l.at(lineStart) == '\t') || l.plainEnd(next) == next {
		return 0
	}
	return next
}

// quoted lifts a scalar in single or double quotes.
func (l *lifter) quoted() {
	quote := l.peek()
	for end := l.pos + 1; end < len(l.text); end++ {
		switch c := l.text[end]; {
		case c == '\\' && quote == '"':
			_, n := escape(l.text[end:])
			if n == 0 {
				l.failAt(end, "unknown escape; write \\\\ for a backslash, or use single quotes")
				return
			}
			end += n - 1
		case c != quote:
		case quote == '\'' && l.at(end+1) == '\'':
			end++
		default:
			l.replace(Node{Kind: Scalar, Text: unquote(l.text[l.pos+1:end], quote)}, end+1)
			return
		}
	}
	l.failAt(l.pos, "this quote is never closed")
}

// unquote folds the lines of a scalar and resolves the escapes of its kind of quote.
func unquote(s string, quote byte) string {
	special := byte('\n')
	switch quote {
	case '"':
		special = '\\'
	case '\'':
		special = '\''
	}
	if strings.IndexByte(s, '\n') < 0 && strings.IndexByte(s, special) < 0 {
		return s
	}
	var out strings.Builder
	out.Grow(len(s))
	for {
		i := 0
		for i < len(s) && s[i] != special && s[i] != '\n' {
			i++
		}
		run := s[:i]
		switch s = s[i:]; {
		case s == "":
			out.WriteString(run)
			return out.String()
		case s[0] == '\n':
			out.WriteString(strings.TrimRight(run, " \t"))
			s = fold(&out, s, " ")
		case s[0] == '\'':
			out.WriteString(run)
			out.WriteByte('\'')
			s = s[2:]
		case s[1] == '\n':
			out.WriteString(run)
			s = fold(&out, s[1:], "")
		default:
			r, n := escape(s)
			out.WriteString(run)
			out.WriteRune(r)
			s = s[n:]
		}
	}
}

// fold passes the line break that s starts with. Empty lines after it stand for
// newlines; with none, the break stands for joiner.
func fold(out *strings.Builder, s, joiner string) (rest string) {
	rest = strings.TrimLeft(s, " \t\n")
	if empty := strings.Count(s[:len(s)-len(rest)], "\n") - 1; empty > 0 {
		joiner = strings.Repeat("\n", empty)
	}
	out.WriteString(joiner)
	return rest
}

// escape decodes the escape that s starts with. Its length is 0 if it is not valid.
func escape(s string) (r rune, length int) {
	if len(s) < 2 {
		return 0, 0
	}
	if i := strings.IndexByte("nrt\"\\/ \t\n0abvfeN_LP", s[1]); i >= 0 {
		return [...]rune{'\n', '\r', '\t', '"', '\\', '/', ' ', '\t', '\n', 0, 7, 8, 11, 12, 27, 0x85, 0xA0, 0x2028, 0x2029}[i], 2
	}
	width := strings.IndexByte("xuU", s[1])
	if length = 2 + 2<<max(width, 0); width < 0 || length > len(s) {
		return 0, 0
	}
	code, err := strconv.ParseUint(s[2:length], 16, 31)
	r = rune(code)
	if err == nil && utf16.IsSurrogate(r) && len(s) >= length+6 && strings.HasPrefix(s[length:], `\u`) {
		low, _ := strconv.ParseUint(s[length+2:length+6], 16, 16)
		if pair := utf16.DecodeRune(r, rune(low)); pair != utf8.RuneError {
			return pair, length + 6
		}
	}
	if err != nil || !utf8.ValidRune(r) {
		return 0, 0
	}
	return r, length
}

// restoreRawBytes turns the code points of RawBytes back into bytes.
func restoreRawBytes(s string) string {
	const lead = 0xEE // of each of them in UTF-8
	if strings.IndexByte(s, lead) < 0 {
		return s
	}
	var out strings.Builder
	for s != "" {
		r, size := utf8.DecodeRuneInString(s)
		if IsRawByte(r) {
			out.WriteByte(byte(r))
		} else {
			out.WriteString(s[:size])
		}
		s = s[size:]
	}
	return out.String()
}

// blockScalar lifts a literal or folded block.
func (l *lifter) blockScalar() {
	start := l.pos
	indent, chomp := -1, byte(0)
	for l.pos++; !isSpace(l.peek()); l.pos++ {
		if c := l.peek(); chomp == 0 && (c == '+' || c == '-') {
			chomp = c
		} else if indent < 0 && '1' <= c && c <= '9' {
			indent = max(l.parent(), 0) + int(c-'0')
		} else {
			break
		}
	}
	if l.skipSpaces() {
		l.failAt(l.pos, "the text of a block starts on the line after %q", l.text[start])
		return
	}
	first := min(l.pos+1, len(l.text))
	end, textEnd, indent, indented := l.blockEnd(first, indent)
	if chomp == '+' {
		textEnd = end
	}
	text := dedent(l.text[first:textEnd], indent, indented)
	if chomp == '-' {
		text = strings.TrimSuffix(text, "\n")
	}
	node := Node{Kind: Scalar, Text: text, literal: l.text[start] == '|'}
	if !node.literal {
		node.Text = foldBlock(text)
	}
	l.pos = start
	if end < len(l.text) {
		end-- // stay on the block's last line
	}
	l.replace(node, end)
}

// blockEnd returns where a block ends, with and without its last empty lines, and
// its indentation. That is the first line's, if the one given is negative. It also counts the lines that have text.
func (l *lifter) blockEnd(first, indent int) (end, textEnd, found, indented int) {
	end, textEnd = first, first
	for line := range strings.Lines(l.text[first:]) {
		spaces := 0
		for spaces < len(line) && line[spaces] == ' ' && spaces != indent {
			spaces++
		}
		if spaces < len(line) && line[spaces] != '\n' {
			if indent < 0 && spaces > l.parent() {
				indent = spaces
			}
			if spaces != indent {
				break
			}
			textEnd, indented = end+len(line), indented+1
		}
		end += len(line)
	}
	return end, textEnd, max(indent, 0), indented
}

// dedent ends every line with a newline, so that a file's last one makes no difference.
func dedent(lines string, indent, indented int) string {
	var out strings.Builder
	out.Grow(len(lines) - indent*indented + 1)
	for line := range strings.Lines(lines) {
		line = strings.TrimSuffix(line, "\n")
		out.WriteString(line[min(indent, len(line)):])
		out.WriteByte('\n')
	}
	return out.String()
}

// foldBlock joins the lines of a folded block, except around indented ones.
func foldBlock(text string) string {
	var out strings.Builder
	for text != "" {
		line, _, _ := strings.Cut(text, "\n")
		rest := strings.TrimLeft(text[len(line):], "\n")
		breaks := text[len(line) : len(text)-len(rest)]
		if line != "" && rest != "" && !isSpace(line[0]) && !isSpace(rest[0]) {
			if breaks = breaks[1:]; breaks == "" {
				breaks = " "
			}
		}
		out.WriteString(line + breaks)
		text = rest
	}
	return out.String()
}
