// Package source holds what every text input shares: decoding, and errors that
// point at a line and column.
package source

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unsafe"

	utf "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Decode turns a file into text with "\n" line ends. It honours and drops a
// byte-order mark; bytes that are not UTF-8, as in a Latin-1 comment, pass through.
// The text may share memory with data, which must not change afterwards.
func Decode(data []byte) (string, error) {
	decoded, _, err := transform.String(utf.BOMOverride(transform.Nop), unsafe.String(unsafe.SliceData(data), len(data)))
	return strings.ReplaceAll(decoded, "\r\n", "\n"), err
}

// Error is a fault at a place in a text. A parser of embedded code leaves File
// empty and counts from the start of that code; whoever embeds it moves the error.
type Error struct {
	File   string
	Line   int // from 1
	Column int // from 1, in bytes of Text
	Msg    string
	Text   string // the whole line
}

// Errorf returns an error at a byte offset of text. Parsers carry offsets, and
// lines are counted only here.
func Errorf(file, text string, offset int, format string, args ...any) *Error {
	offset = min(max(offset, 0), len(text))
	start := strings.LastIndexByte(text[:offset], '\n') + 1
	line, _, _ := strings.Cut(text[start:], "\n")
	return &Error{
		File:   file,
		Line:   strings.Count(text[:start], "\n") + 1,
		Column: offset - start + 1,
		Msg:    fmt.Sprintf(format, args...),
		Text:   line,
	}
}

// Position returns "file:line:column".
func (e *Error) Position() string {
	return strings.TrimPrefix(fmt.Sprintf("%s:%d:%d", e.File, e.Line, e.Column), ":")
}

func (e *Error) Error() string { return e.Position() + ": " + e.Msg }

// excerptReach is how much of a long line is shown on each side of the caret.
const excerptReach = 100

// Excerpt returns two lines, safe for a terminal: the text, and a caret under the column.
func (e *Error) Excerpt() string {
	at := min(max(e.Column-1, 0), len(e.Text))
	before := Printable(e.Text[max(at-excerptReach, 0):at])
	after := Printable(e.Text[at:min(at+excerptReach, len(e.Text))])
	indent := strings.Map(func(r rune) rune {
		if r == '\t' {
			return r
		}
		return ' '
	}, before)
	return before + after + "\n" + indent + "^\n"
}

// Printable escapes whatever in s a terminal would act on or garble, tabs excepted.
func Printable(s string) string {
	if !strings.ContainsFunc(s[SkipPlain(s, 0):], func(r rune) bool { return !isPrintable(r) }) {
		return s
	}
	var out strings.Builder
	for _, piece := range strings.Split(s, "") {
		if isPrintable([]rune(piece)[0]) {
			out.WriteString(piece)
			continue
		}
		quoted := strconv.QuoteToASCII(piece)
		out.WriteString(quoted[1 : len(quoted)-1])
	}
	return out.String()
}

func isPrintable(r rune) bool {
	return r == '\t' || unicode.IsGraphic(r) && r != unicode.ReplacementChar
}
