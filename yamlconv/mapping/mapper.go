// Package mapping ties Go values to documents. One function per type lists its
// keys, and that function reads, writes and describes the type:
//
//	func mapPart(m *mapping.Mapper, p *Part) {
//		mapping.Required(m, "Name", &p.Name, mapping.String).Doc("The four-letter tag.")
//		mapping.Optional(m, "Align", &p.Align, 4, mapping.Hex)
//		if m.When(p.Name == "ISG1") {
//			mapping.Field(m, "Parameters", &p.Parameters, mapping.List(mapParameter))
//		}
//	}
//
// The call ([Required], [Field], [Optional]...) says when a key is present, and
// its last argument, a [Func], says how the value is spelt. Keys are written in
// the order of the calls and may be read in any order.
//
// The first error sticks and later calls read nothing, so a Func checks no errors.
package mapping

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/gpuobj/gpuobj/container"
	"github.com/gpuobj/gpuobj/container/source"
	"github.com/gpuobj/gpuobj/yamlconv/internal/emit"
	"github.com/gpuobj/gpuobj/yamlconv/internal/parse"
)

// Func maps the current value. One that names keys makes it a mapping, and
// calling another such Func directly adds that one's keys to the same mapping.
// A Func changes *v only when reading.
type Func[T any] func(m *Mapper, v *T)

// Mapper is a place in a document that is being read, written or described.
// Exactly one of in, out and schema is set.
type Mapper struct {
	Config
	in     *parse.Document
	out    emit.Output
	schema *Schema

	definitions *definitions // with schema

	at         place
	asked      []string // keys that the open mappings have looked for, outermost first
	comment    string   // for the next key that is written
	nesting    int      // of binaries
	built      int      // the size of the binaries that have been read and await the ones that hold them
	warnings   int
	unreadable error // why what was written of the current binary would not be read back
	err        error
}

// place is the state of the current value.
type place struct {
	key   string
	keyed bool // its Func has named a key

	node       *parse.Node // reading
	firstAsked int         // index in Mapper.asked
	found      int         // how many of the node's keys were asked for
	next       int         // the entry to try first, as keys tend to come in order

	depth int // writing
	flow  bool
	outer emit.Level // to return to, once keyed
}

// Reading reports whether values come from a document.
func (m *Mapper) Reading() bool { return m.in != nil }

// Writing reports whether values go to a document. A Mapper that neither reads
// nor writes is collecting the schema, over zero values.
func (m *Mapper) Writing() bool { return m.out != nil }

// When guards the keys of a variant. It returns cond, except that the schema
// takes every branch; so write a chain of ifs, with no else and no switch.
func (m *Mapper) When(cond bool) bool { return cond || m.schema != nil }

// Comment puts a remark beside the next key that is written. JSON has none.
func (m *Mapper) Comment(text string) { m.comment = text }

// Fail records err, unless it is nil or there is an error already.
func (m *Mapper) Fail(err error) {
	if m.err == nil && m.schema == nil {
		m.err = err
	}
}

// Failf records an error at the current value.
func (m *Mapper) Failf(format string, args ...any) { m.Here().Failf(format, args...) }

// Warnf reports a warning, at the current value when reading.
func (m *Mapper) Warnf(format string, args ...any) { m.Here().Warnf(format, args...) }

// Here returns the position of the current value.
func (m *Mapper) Here() Key {
	if !m.Reading() {
		return Key{m: m, name: m.at.key}
	}
	return Key{Present: true, m: m, name: m.at.key, at: m.at.node.Position()}
}

var errDescribing = errors.New("no document is being read")

// Done ends the current mapping early and returns the first error, an unknown key
// included. Call it before computing anything from the values that were read.
// It also returns an error while the schema is collected, as there are no values.
func (m *Mapper) Done() error {
	if m.schema != nil {
		return errDescribing
	}
	if m.Reading() {
		m.rejectUnknownKeys()
	}
	return m.err
}

// Has reports whether the mapping being read has the key. It does not accept the key.
func (m *Mapper) Has(key string) bool { return m.Reading() && m.lookUp(key) != nil }

func (m *Mapper) lookUp(key string) *parse.Node {
	count := m.at.node.Keys()
	for i := range count {
		at := (m.at.next + i) % count
		if k, value := m.at.node.Entry(at); k.Text == key {
			m.at.next = at + 1
			return value
		}
	}
	return nil
}

// accept makes key known in the mapping being read and returns its value, if any.
func (m *Mapper) accept(key string) *parse.Node {
	if !m.expect(parse.Mapping) {
		return nil
	}
	m.at.keyed = true
	value := m.lookUp(key)
	if value != nil && !slices.Contains(m.asked[m.at.firstAsked:], key) {
		m.at.found++
	}
	m.asked = append(m.asked, key)
	if value != nil && value.IsNone() { // LLVM's way for a macro to drop a key
		return nil
	}
	return value
}

// expect checks the kind of the value being read. An empty value is of every kind.
func (m *Mapper) expect(kind parse.Kind) bool {
	if m.err != nil {
		return false
	}
	m.at.keyed = kind == parse.Mapping
	if found := m.at.node.Kind; found != kind && found != parse.Empty {
		m.Failf("expected %v, found %v", kind, found)
		return false
	}
	return true
}

func (m *Mapper) rejectUnknownKeys() {
	if m.err != nil || m.at.found == m.at.node.Keys() {
		return
	}
	known := m.asked[m.at.firstAsked:]
	for key := range m.at.node.Entries() {
		if !slices.Contains(known, key.Text) {
			m.Fail(m.in.Errorf(key.Position(), "unknown key %q%s", key.Text, source.Suggest(key.Text, slices.Values(known))))
			return
		}
	}
}

// read applies f to a node.
func read[T any](m *Mapper, key string, node *parse.Node, v *T, f Func[T]) {
	outer := m.at
	m.at = place{key: key, node: node, firstAsked: len(m.asked)}
	f(m, v)
	m.rejectUnknownKeys()
	m.asked, m.at = m.asked[:m.at.firstAsked], outer
}

// write applies f where the emitter awaits a value.
func write[T any](m *Mapper, key string, v *T, f Func[T]) {
	outer := m.at
	m.at = place{key: key, depth: outer.depth + 1}
	m.Fail(container.DocumentDepth.Check(m.at.depth)) // or the dump could not be built
	f(m, v)
	if m.out.AwaitsValue() {
		m.openMapping()
	}
	if m.at.keyed {
		m.out.Close(m.at.outer)
	}
	m.at = outer
}

func (m *Mapper) openMapping() {
	if !m.at.keyed {
		m.at.keyed, m.at.outer = true, m.out.OpenMapping(m.at.flow)
	}
}

func (m *Mapper) writeKey(key string) {
	m.openMapping()
	m.out.Key(key, m.comment)
	m.comment = ""
}

// Key is where a value was read, or the enclosing mapping if its key was absent.
// Keep it to report what is found wrong later. The zero Key has no position.
type Key struct {
	Present bool // the key was read or written

	at     parse.Position
	m      *Mapper
	name   string
	schema *Schema
}

// Position is the part of a Key that differs between the items of a list. It takes a sixth of the room.
type Position = parse.Position

// Position returns where the key's value is.
func (k Key) Position() Position { return k.at }

// At returns the Key of the same name that was read at another position.
func (k Key) At(p Position) Key {
	k.at = p
	return k
}

func (k Key) placed() bool { return k.m != nil && k.m.Reading() }

// Doc describes the key in the schema.
func (k Key) Doc(text string) Key {
	if k.schema != nil {
		k.schema.Description = cmp.Or(k.schema.Description, text)
	}
	return k
}

// Errorf returns an error at the key's value, prefixed with the key's name.
func (k Key) Errorf(format string, args ...any) error {
	err := fmt.Errorf(format, args...)
	if !k.placed() {
		return err
	}
	if k.name == "" {
		return k.m.in.Errorf(k.at, "%v", err)
	}
	return k.m.in.Errorf(k.at, "%s: %v", k.name, err)
}

// Locate places err in the document. A *source.Error that counts from the start
// of the key's text, as an assembler's does, moves to its own line and column.
// Locate returns nil for nil, and may be called from any goroutine.
func (k Key) Locate(err error) error {
	if err == nil || !k.placed() {
		return err
	}
	inner, ok := errors.AsType[*source.Error](err)
	switch {
	case !ok:
		return k.Errorf("%v", err)
	case inner.File == "":
		return k.m.in.Move(inner, k.at)
	}
	return err
}

// Failf records an error at the key's value.
func (k Key) Failf(format string, args ...any) {
	if k.m.err == nil {
		k.m.Fail(k.Errorf(format, args...))
	}
}

// Warnf reports a warning at the key's value.
func (k Key) Warnf(format string, args ...any) {
	if k.m == nil || k.m.Warn == nil || k.m.err != nil {
		return
	}
	const most = 100 // finding a line number takes a pass over the file
	if k.m.warnings++; k.m.warnings <= most {
		k.m.Warn(k.Errorf(format, args...))
	} else if k.m.warnings == most+1 {
		k.m.Warn(errors.New("further warnings are left out"))
	}
}
