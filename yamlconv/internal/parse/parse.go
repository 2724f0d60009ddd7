// Package parse reads YAML and JSON documents into trees with positions.
//
// goccy/go-yaml parses the structure, but at about 10 MB/s and with 100 bytes of
// garbage for each byte. So every scalar is first lifted out, and the library sees only
// the skeleton of punctuation that remains. The items of lists are cut out of that in
// turn: most have the same skeleton as an earlier one, whose parse serves again.
package parse

import (
	"cmp"
	"errors"
	"strings"

	"github.com/gpuobj/gpuobj/container"
	"github.com/gpuobj/gpuobj/container/source"
)

// File is a text of any number of documents, each parsed on demand.
type File struct {
	name, text string
	spans      []span
}

type span struct{ start, end int }

// Split decodes a file, expands its macros and finds its documents.
func Split(name string, data []byte, defines map[string]string) (*File, error) {
	if kind := container.Detect(data); kind != container.Unknown {
		return nil, errors.New("this is a binary (" + kind.String() + "), not a YAML or JSON document")
	}
	text, err := source.Decode(data)
	if err != nil {
		return nil, err
	}
	if at := strings.IndexByte(text, 0); at >= 0 {
		return nil, source.Errorf(name, text, at, "a zero byte: this is not text, or is UTF-16 with no byte-order mark")
	}
	text = strings.ReplaceAll(text, "\r", "\n")
	if strings.HasPrefix(text, "```") {
		return nil, source.Errorf(name, text, 0, "a Markdown code fence is not part of a document")
	}
	// JSON tools undo the escape that keeps [[a=b]] in a string from being a macro.
	json := strings.HasPrefix(strings.TrimLeft(text, " \t\n"), "{")
	if text, err = expand(text, defines, !json); err != nil {
		return nil, err
	}
	f := &File{name: name, text: text}
	f.findDocuments(json)
	return f, nil
}

// Text returns the whole file, decoded and with its macros replaced.
func (f *File) Text() string { return f.text }

// Len returns the number of documents.
func (f *File) Len() int { return len(f.spans) }

// findDocuments needs no parser, since a marker at the start of a line is never
// part of a value. JSON documents simply follow one another.
func (f *File) findDocuments(json bool) {
	open := false
	begin := func(at int) {
		f.spans, open = append(f.spans, span{at, at}), true
	}
	at := 0
	for line := range strings.Lines(f.text) {
		switch {
		case open && line[0] == ' ':
		case isMarker(line, "---"):
			begin(at)
		case isMarker(line, "..."):
			open = false
		case !open && (line[0] == '%' || isBlank(line)):
		case !open, json && line[0] == '{' && strings.HasSuffix(strings.TrimRight(f.text[:at], " \t\n"), "}"):
			begin(at)
		}
		if at += len(line); open {
			f.spans[len(f.spans)-1].end = at
		}
	}
}

func isMarker(line, marker string) bool {
	return strings.HasPrefix(line, marker) && (len(line) == len(marker) || isSpace(line[len(marker)]))
}

func isSpace(c byte) bool { return c == ' ' || c == '\n' || c == '\t' }

// isBlank reports whether a line holds no more than a comment.
func isBlank(line string) bool {
	line = strings.TrimLeft(line, " \t\n")
	return line == "" || line[0] == '#'
}

// Parse parses a document, counting from 0.
func (f *File) Parse(index int) (*Document, error) {
	doc := &Document{file: f.name, text: f.text}
	err := doc.parse(f.spans[index])
	if located, ok := errors.AsType[*source.Error](err); ok {
		located.Msg += hint(located.Text)
	}
	return doc, err
}

// hint names a likely cause of a syntax error in a line.
func hint(line string) string {
	switch {
	case strings.Contains(line, "\u00A0"):
		return " (this line has a no-break space, U+00A0, which YAML does not take for a space)"
	case strings.HasPrefix(strings.TrimSpace(line), "//"):
		return ` (a comment starts with "#")`
	}
	return ""
}

func (d *Document) parse(s span) error {
	l := lift(d, s)
	if l.err != nil {
		return l.err
	}
	root, err := l.take(0, "", "")
	if err := cmp.Or(l.itemsErr, err); err != nil {
		return err
	}
	r := resolver{doc: d, anchors: map[string]anchor{}}
	d.Root = &root
	r.resolve(d.Root, 0)
	d.unshared = len(r.anchors) == 0
	return r.err
}
