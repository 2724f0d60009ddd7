package emit

import (
	"strconv"

	"github.com/gpuobj/gpuobj/container"
	"github.com/gpuobj/gpuobj/yamlconv/internal/parse"
)

// Output takes the values of a document in order. An *Emitter makes text of them, and a
// *Tree makes what parsing that text would give.
type Output interface {
	Size() int
	// Cost returns about how many bytes some text takes, if its code is so many levels deep.
	Cost(text container.Extent, depth int) int
	AwaitsValue() bool
	OpenMapping(flow bool) Level
	OpenList(flow bool) Level
	Close(outer Level)
	Key(key, comment string)
	Item()

	Word(word string)
	Int(v int64)
	Uint(v uint64)
	Hex(v uint64)
	Float(v float64, width int)
	String(s string)
	Text(s string)
	HexBytes(data []byte)
	ByteList(data []byte)

	// Mark returns a function that drops whatever is written after the mark.
	Mark() (undo func())
}

// Cost implements Output.
func (e *Emitter) Cost(text container.Extent, depth int) int {
	span := text.YAML
	if e.style == JSON {
		span = text.JSON
	}
	return span.Size + 2*(depth-1)*span.Lines
}

// Mark implements Output.
func (e *Emitter) Mark() func() {
	before := *e
	return func() { *e = before }
}

// Tree is the Output that builds nodes. Its zero value awaits the root.
type Tree struct {
	nodes   parse.Builder
	size    int // of its texts
	awaits  bool
	spelled Emitter // spells numbers
}

// Root returns the finished tree.
func (t *Tree) Root() *parse.Node { return t.nodes.Root() }

func (t *Tree) add(kind parse.Kind, text string, plain bool) {
	t.nodes.Add(kind, text, plain)
	t.size, t.awaits = t.size+len(text), false
}

func (t *Tree) open(kind parse.Kind) Level {
	t.nodes.Open(kind)
	t.awaits = false
	return Level{}
}

func (t *Tree) number(spell func(*Emitter)) {
	t.spelled.buf = t.spelled.buf[:0]
	spell(&t.spelled)
	t.Word(string(t.spelled.buf))
}

// Cost implements Output.
func (t *Tree) Cost(text container.Extent, _ int) int { return text.YAML.Size }

// The other methods of Output.

func (t *Tree) Size() int                  { return t.size }
func (t *Tree) AwaitsValue() bool          { return t.awaits }
func (t *Tree) OpenMapping(bool) Level     { return t.open(parse.Mapping) }
func (t *Tree) OpenList(bool) Level        { return t.open(parse.List) }
func (t *Tree) Close(Level)                { t.nodes.Close() }
func (t *Tree) Key(key, _ string)          { t.String(key); t.awaits = true }
func (t *Tree) Item()                      { t.awaits = true }
func (t *Tree) Word(word string)           { t.add(parse.Scalar, word, true) }
func (t *Tree) Int(v int64)                { t.Word(strconv.FormatInt(v, 10)) }
func (t *Tree) Uint(v uint64)              { t.Word(strconv.FormatUint(v, 10)) }
func (t *Tree) Hex(v uint64)               { t.number(func(e *Emitter) { e.Hex(v) }) }
func (t *Tree) Float(v float64, width int) { t.number(func(e *Emitter) { e.Float(v, width) }) }
func (t *Tree) String(s string)            { t.add(parse.Scalar, s, false) }
func (t *Tree) Text(s string)              { t.String(s) }
func (t *Tree) HexBytes(data []byte)       { t.add(parse.List, string(data), false) }
func (t *Tree) ByteList(data []byte)       { t.HexBytes(data) }

func (t *Tree) Mark() func() {
	undo, size, awaits := t.nodes.Mark(), t.size, t.awaits
	return func() {
		undo()
		t.size, t.awaits = size, awaits
	}
}
