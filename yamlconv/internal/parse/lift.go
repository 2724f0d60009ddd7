package parse

import (
	"cmp"
	"strings"

	"github.com/gpuobj/gpuobj/container"
	"github.com/gpuobj/gpuobj/container/source"
)

// lifter copies a document's punctuation to a skeleton, and leaves a placeholder for
// each scalar or long byte list. It drops comments and puts each flow collection on
// one line, so the skeleton is ASCII and the library's columns are byte offsets.
type lifter struct {
	skeleton
	itemsErr error // the library's first, in items that were cut out

	text string // the file, up to the document's end
	pos  int
	err  error

	blocks  []block // the open block collections, outermost first
	flows   int     // the number of open flow collections
	props   int     // tags and anchors since the last value, key or dash
	awaited byte    // ':' or '-' while that indicator lacks a value, or else 0
}

type block struct {
	column, keys int
	run          int     // where in the skeleton its uncut items start, or 0
	cut          *[]Node // the piece that holds the items before those, or nil
}

// pieceSize is the length of skeleton past which the items of a list are cut out: that of
// a small record, so that one is like the next. Tests change it.
var pieceSize = 20

func lift(doc *Document, s span) *lifter {
	l := &lifter{skeleton: skeleton{doc: doc}, text: doc.text[:s.end], pos: s.start, awaited: '-'}
	l.blocks = []block{{column: -1}}
	l.copy(0)
	l.out = append(l.out, "--- "...)
	if isMarker(l.text[l.pos:], "---") {
		l.pos += len("---")
		l.restOfLine(s.start)
	}
	for l.err == nil && l.skipBlank() {
		lineStart := strings.LastIndexByte(l.text[:l.pos], '\n') + 1
		indent := l.text[lineStart:l.pos]
		if strings.Contains(indent, "\t") && (len(l.blocks) > 1 || l.peek() != '{') {
			l.failAt(lineStart+strings.IndexByte(indent, '\t'), "a tab in the indentation; YAML allows only spaces there")
		}
		if len(indent) < l.parent() || len(indent) == l.parent() && (l.awaited != ':' || !l.atIndicator('-')) {
			l.supplyEmptyValue()
		}
		l.out = append(l.out, '\n')
		l.out = append(l.out, indent...)
		l.restOfLine(lineStart)
	}
	l.supplyEmptyValue()
	return l
}

func (l *lifter) failAt(offset int, format string, args ...any) {
	if l.err == nil {
		l.err = source.Errorf(l.doc.file, l.doc.text, offset, format, args...)
	}
	l.pos = len(l.text)
}

func (l *lifter) check(limit container.Limit, n int) {
	if err := limit.Check(n); err != nil {
		l.failAt(l.pos, "%v", err)
	}
}

// at returns a byte of the text, which is taken to end with a newline.
func (l *lifter) at(pos int) byte {
	if pos < len(l.text) {
		return l.text[pos]
	}
	return '\n'
}

func (l *lifter) peek() byte { return l.at(l.pos) }

func (l *lifter) atIndicator(c byte) bool { return l.peek() == c && isSpace(l.at(l.pos+1)) }

func (l *lifter) lineEnd(pos int) int {
	if n := strings.IndexByte(l.text[pos:], '\n'); n >= 0 {
		return pos + n
	}
	return len(l.text)
}

// skipSpaces passes spaces and a comment, and reports whether the line goes on.
func (l *lifter) skipSpaces() bool {
	for l.peek() == ' ' || l.peek() == '\t' {
		l.pos++
	}
	if l.peek() == '#' {
		l.pos = l.lineEnd(l.pos)
	}
	return l.peek() != '\n'
}

// skipBlank also passes line ends, and reports whether the document goes on.
func (l *lifter) skipBlank() bool {
	for !l.skipSpaces() {
		if l.pos >= len(l.text) {
			return false
		}
		l.pos++
	}
	return true
}

// parent returns the column of the key or dash that the next value belongs to.
func (l *lifter) parent() int { return l.blocks[len(l.blocks)-1].column }

// copy passes n bytes to the skeleton.
func (l *lifter) copy(n int) {
	l.shifts = append(l.shifts, shift{skeleton: len(l.out), file: l.pos})
	l.out = append(l.out, l.text[l.pos:l.pos+n]...)
	l.pos += n
}

// replace puts a placeholder for the node that ends at end.
func (l *lifter) replace(node Node, end int) {
	if node.offset = int32(l.pos); node.Kind == Scalar {
		node.Text = restoreRawBytes(node.Text)
	}
	if l.out[len(l.out)-1] == '\'' { // two quotes in a row would join the placeholders
		l.out = append(l.out, ' ')
	}
	l.shifts = append(l.shifts, shift{len(l.out), l.pos, node})
	l.out, l.pos = append(l.out, placeholder...), end
}

// supplyEmptyValue spells out a missing value. The library would take linear time
// to insert one, and after a tag would take the next key in its place.
func (l *lifter) supplyEmptyValue() {
	if l.awaited != 0 || l.props > 0 {
		l.out, l.awaited, l.props = append(l.out, " ''"...), 0, 0
	}
}

// restOfLine lifts a line of a block collection, and any value that continues it.
func (l *lifter) restOfLine(lineStart int) {
	start := -1 // of the current node, with its tag and anchor
	for l.skipSpaces() {
		if start < 0 {
			start = l.pos
		}
		switch c := l.peek(); {
		case l.atIndicator('-'):
			l.dash(l.pos - lineStart)
			start = -1
		case l.atIndicator(':') && start == l.pos:
			l.failAt(l.pos, "this \":\" has no key before it on its line")
		case l.atIndicator(':'):
			l.copy(1)
			mapping := l.enter(start-lineStart, ':')
			mapping.run, mapping.cut = 0, nil
			l.out, start = append(l.out, ' '), -1
		case c == '|' || c == '>':
			l.blockScalar()
			l.awaited, l.props = 0, 0
		default:
			l.token()
		}
	}
}

// dash copies the dash of an item, and the spaces that set the column of what follows.
func (l *lifter) dash(column int) {
	list := l.enter(column, '-')
	if l.err != nil {
		return
	}
	if list.run > 0 && len(l.out)-list.run > pieceSize {
		indent := strings.Repeat(" ", column)
		if items := l.cutItems(list.run, indent, ""); list.cut != nil {
			extend(list.cut, items)
		} else {
			l.out = append(l.out, "- "...)
			list.cut = l.startPiece(items)
			l.out = append(l.out, "\n"+indent...)
		}
		list.run = 0
	}
	list.run = cmp.Or(list.run, len(l.out))
	for l.copy(1); l.peek() == ' ' || l.peek() == '\t'; l.pos++ {
		l.out = append(l.out, ' ')
	}
}

// cutItems takes the items of a list, from an offset on, out of the skeleton.
func (l *lifter) cutItems(from int, prefix, suffix string) []Node {
	list, err := l.take(from, prefix, suffix)
	if l.itemsErr = cmp.Or(l.itemsErr, err); err != nil {
		return nil
	}
	return list.children()
}

// startPiece puts a placeholder for items that were cut out, and returns them for more to be added.
func (l *lifter) startPiece(items []Node) *[]Node {
	l.replace(Node{Kind: piece, inner: &items}, l.pos)
	return &items
}

// extend adds items to a piece. Once that is long, what it has becomes its first item, so that no large list has to grow.
func extend(cut *[]Node, items []Node) {
	if long := 48 * pieceSize; len(*cut) >= long {
		*cut = append(make([]Node, 0, long+len(items)), Node{Kind: piece, inner: new(*cut)})
	}
	*cut = append(*cut, items...)
}

// enter notes a key or a dash at a column, and returns its collection.
func (l *lifter) enter(column int, indicator byte) *block {
	for l.parent() > column {
		l.blocks = l.blocks[:len(l.blocks)-1]
	}
	if l.parent() < column {
		l.blocks = append(l.blocks, block{column: column})
	}
	b := &l.blocks[len(l.blocks)-1]
	if l.awaited, l.props = indicator, 0; indicator == ':' {
		b.keys++
	}
	l.check(container.DocumentDepth, len(l.blocks)-1)
	l.check(container.MappingKeys, b.keys)
	return b
}

// token lifts a tag, an anchor or a value that may stand in either context.
func (l *lifter) token() {
	c := l.peek()
	switch {
	case c == '!' || c == '&' || c == '*':
		l.name()
	case c == '[' || c == '{':
		l.flow()
	case c == '"' || c == '\'':
		l.quoted()
	case l.atIndicator('?'):
		l.failAt(l.pos, "explicit keys (\"? \") are not supported")
	case isFlowIndicator(c):
		l.failAt(l.pos, "unexpected %q", c)
	default:
		l.plain()
	}
	if c != '!' && c != '&' {
		l.awaited, l.props = 0, 0
	}
}

// name copies a tag, an anchor or an alias.
func (l *lifter) name() {
	end := l.pos + 1
	for isWordByte(l.at(end)) || l.peek() == '!' && l.at(end) == '!' {
		end++
	}
	if next := l.at(end); end == l.pos+1 || !isSpace(next) && (l.flows == 0 || !isFlowIndicator(next)) {
		l.failAt(end, "a name after %q takes only letters, digits and \"_.+-\"; quote a string that starts that way", l.peek())
		return
	}
	if l.props++; l.props > 2 {
		l.failAt(l.pos, "a value takes at most one tag and one anchor")
		return
	}
	l.copy(end - l.pos)
	l.out = append(l.out, ' ')
}

func isFlowIndicator(c byte) bool { return c == ',' || c|0x20 == '{' || c|0x20 == '}' }

// flow lifts a collection in brackets.
func (l *lifter) flow() {
	if m := macroAt(l.text[l.pos:]); m.length > 0 && 'A' <= m.name[0] && m.name[0] <= 'Z' {
		l.failAt(l.pos, "the macro %s is not defined; give it with -D %[1]s=VALUE", m.name)
		return
	}
	if l.byteList() {
		return
	}
	start, closer := l.pos, l.peek()+2 // in ASCII a closing bracket is two after its opening one
	l.copy(1)
	l.flows++
	l.awaited, l.props = 0, 0
	l.check(container.DocumentDepth, len(l.blocks)-1+l.flows)
	var cut *[]Node // the piece that holds the items before run
	for run, hasKey := len(l.out), false; l.skipBlank(); {
		switch c := l.peek(); c {
		case ',', closer:
			l.supplyEmptyValue()
			hasKey = false
			if closer == ']' && c == ',' && len(l.out)-run > pieceSize {
				items := l.cutItems(run, "[", "]")
				if cut != nil { // whose comma serves for this one
					extend(cut, items)
					l.pos++
					continue
				}
				cut = l.startPiece(items)
				run = len(l.out) + len(",")
			}
			if l.copy(1); c == closer {
				l.flows--
				return
			}
		case ':':
			if hasKey {
				l.failAt(l.pos, `a comma is missing before this key, or a value that holds ": " needs quotes`)
				return
			}
			l.copy(1)
			l.out, l.awaited, hasKey = append(l.out, ' '), ':', true
		case ']', '}':
			l.failAt(l.pos, "expected %q, found %q", closer, c)
		default:
			l.token()
		}
	}
	l.failAt(start, "this %q is never closed", l.text[start])
}
