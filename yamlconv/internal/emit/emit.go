// Package emit writes documents in one pass, as YAML in LLVM's layout or as JSON.
package emit

import (
	"math"
	"math/bits"
	"strconv"
	"strings"

	"github.com/gpuobj/gpuobj/container/source"
)

// Style is a way to spell a document.
type Style uint8

// The styles.
const (
	YAML Style = iota
	LLVM       // YAML with every habit of obj2yaml
	JSON
)

const (
	keyWidth = 16 // values line up after keys that are shorter than this
	llvmWrap = 70 // a flow collection breaks before an item that would start past this column
	wrap     = 100
)

// Emitter appends a document to a buffer. Copying it marks a state to go back to.
type Emitter struct {
	style     Style
	done      Text // what comes before buf
	buf       []byte
	lineStart int
	level     Level
	keepLine  bool
	awaits    bool   // a value comes next
	gap       int    // spaces before that value, if it stays on this line
	comment   string // for the end of this line
}

// Level is an open list or mapping.
type Level struct {
	indent  int // the column of its keys or dashes, or of wrapped flow items
	count   int
	closer  byte
	flow    bool
	compact bool // its first entry shares the line of a dash
}

// New starts a document. Only YAML shows the tag.
func New(style Style, tag string) *Emitter {
	e := &Emitter{style: style, buf: make([]byte, 0, 16<<10), level: Level{indent: -2}, awaits: true}
	if style == JSON {
		e.level.indent = 0
	} else {
		e.put("--- !" + tag)
		e.gap = 1
	}
	return e
}

// End returns the finished document.
func (e *Emitter) End() Text {
	e.newline(0)
	if e.style == LLVM {
		e.put("...\n")
	}
	e.done.add(piece{bytes: e.buf})
	return e.done
}

// Size returns how much has been written.
func (e *Emitter) Size() int { return e.done.Len() + len(e.buf) }

func (e *Emitter) put(s string) { e.buf = append(e.buf, s...) }

func (e *Emitter) column() int { return len(e.buf) - e.lineStart }

func (e *Emitter) spaces(n int) {
	const blanks = "                                "
	for ; n > 0; n -= len(blanks) {
		e.put(blanks[:min(n, len(blanks))])
	}
}

func (e *Emitter) putComment() {
	if e.comment != "" {
		e.put(" # " + strings.ReplaceAll(source.Printable(e.comment), "[[", "[ ["))
		e.comment = ""
	}
}

func (e *Emitter) newline(indent int) {
	e.putComment()
	e.put("\n")
	e.lineStart = len(e.buf)
	e.reserve(2 * wrap)
	e.spaces(indent)
}

// reserve makes room for n bytes and for the keys that are likely to follow them.
func (e *Emitter) reserve(n int) {
	if cap(e.buf)-len(e.buf) < n {
		e.grow(n)
	}
}

// grow starts another buffer, since one that doubles takes up to four times the document's size in all.
// A document that is mostly one long value stays in one buffer, and so is not copied again.
func (e *Emitter) grow(n int) {
	const usual = 128 << 10
	size := 2*len(e.buf) + n + n/8
	if e.done.Len() > 0 || len(e.buf) > max(n, usual) {
		e.done.add(piece{bytes: e.buf[:e.lineStart]})
		e.buf, e.lineStart = e.buf[e.lineStart:], 0
		size = max(2*len(e.buf)+n+n/8, usual)
	}
	e.buf = append(make([]byte, 0, size), e.buf...)
}

// AwaitsValue reports whether a key or an item still lacks its value.
func (e *Emitter) AwaitsValue() bool { return e.awaits }

func (e *Emitter) startValue() {
	e.spaces(e.gap)
	e.gap, e.awaits = 0, false
}

// OpenMapping starts a mapping. It returns what to pass to Close.
func (e *Emitter) OpenMapping(flow bool) Level { return e.open("{}", flow) }

// OpenList starts a list. It returns what to pass to Close.
func (e *Emitter) OpenList(flow bool) Level { return e.open("[]", flow) }

func (e *Emitter) open(brackets string, flow bool) Level {
	outer := e.level
	e.level = Level{indent: outer.indent + 2, closer: brackets[1], flow: flow || outer.flow, compact: outer.closer == ']'}
	if e.level.flow || e.style == JSON {
		e.startValue()
		if e.style != JSON {
			e.level.indent = e.column() + 2
		}
		e.put(brackets[:1])
	}
	e.awaits = false
	return outer
}

// Close ends the innermost list or mapping.
func (e *Emitter) Close(outer Level) {
	l := e.level
	e.level = outer
	switch {
	case l.flow && l.count > 0:
		e.put(" ")
	case l.flow && e.style == LLVM:
		e.put("  ")
	case e.style == JSON && l.count > 0:
		e.newline(outer.indent)
	case l.flow || e.style == JSON:
	case l.count > 0:
		return
	default:
		e.startValue()
		e.buf = append(e.buf, l.closer-2) // in ASCII an opening bracket is two before its closing one
	}
	e.buf = append(e.buf, l.closer)
}

// KeepLine stops flow collections from wrapping, until the function that it returns is called.
func (e *Emitter) KeepLine() (undo func()) {
	e.keepLine = true
	return func() { e.keepLine = false }
}

// wrapPoint returns the length of the buffer past which a flow item goes on a new line.
func (e *Emitter) wrapPoint() int {
	if e.style == LLVM {
		return e.lineStart + llvmWrap - len(", ")
	}
	return e.lineStart + wrap - len(",")
}

// next moves to where the next key or item starts.
func (e *Emitter) next() {
	l := &e.level
	full := len(e.buf) > e.wrapPoint() && !e.keepLine && l.count > 0 && (e.style == LLVM || l.closer == ']')
	if l.count > 0 && (l.flow || e.style == JSON) {
		e.put(",")
	}
	switch {
	case !l.flow && l.compact && l.count == 0 && e.style != JSON:
	case !l.flow:
		e.newline(l.indent)
	case !full:
		e.put(" ")
	case e.style == LLVM:
		e.put(" ")
		fallthrough
	default:
		e.newline(l.indent)
	}
	l.count++
	e.gap, e.awaits = 0, true
}

// Key starts an entry of a mapping. The comment, if any, ends the key's line.
func (e *Emitter) Key(key, comment string) {
	e.next()
	start := e.column()
	e.String(key)
	e.gap, e.awaits = 1, true
	if e.style != JSON && !e.level.flow {
		e.gap = max(keyWidth-(e.column()-start), 1)
	}
	if e.put(":"); e.style != JSON && comment != "" {
		e.comment = comment
	}
}

// Item starts an item of a list.
func (e *Emitter) Item() {
	if e.next(); e.style != JSON && !e.level.flow {
		e.put("- ")
	}
}

// Word writes a value that needs no quotes in any style, such as true.
func (e *Emitter) Word(word string) {
	e.startValue()
	e.put(word)
}

// Int writes a signed number.
func (e *Emitter) Int(v int64) {
	e.startValue()
	e.buf = strconv.AppendInt(e.buf, v, 10)
}

// Uint writes an unsigned number.
func (e *Emitter) Uint(v uint64) {
	e.startValue()
	e.buf = strconv.AppendUint(e.buf, v, 10)
}

// Hex writes a number in hex. JSON gets decimal, except that a number too large for
// a double becomes a string, which tools do not round.
func (e *Emitter) Hex(v uint64) {
	if e.style == JSON && v < 1<<53 {
		e.Uint(v)
		return
	}
	quote := ""
	if e.style == JSON {
		quote = `"`
	}
	e.Word(quote + "0x")
	for shift := (bits.Len64(v|1) - 1) &^ 3; shift >= 0; shift -= 4 {
		e.buf = append(e.buf, upperHex[v>>shift&15])
	}
	e.put(quote)
}

// Float writes a number of the given width in bits. It must not be a NaN.
func (e *Emitter) Float(v float64, width int) {
	switch {
	case math.IsInf(v, 0):
		word := strings.TrimPrefix(strconv.FormatFloat(v, 'g', 1, 64)[:1]+".inf", "+")
		if e.style == JSON {
			word = strconv.Quote(word)
		}
		e.Word(word)
	case v == 0 && math.Signbit(v):
		e.Word("-0.0") // as an integer it would lose its sign in other tools
	default:
		e.startValue()
		e.buf = strconv.AppendFloat(e.buf, v, 'g', -1, width)
	}
}
