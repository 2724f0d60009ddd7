package mapping

import (
	"encoding/hex"
	"errors"
	"strings"

	"github.com/gpuobj/gpuobj/container"
	"github.com/gpuobj/gpuobj/container/source"
	"github.com/gpuobj/gpuobj/yamlconv/internal/emit"
	"github.com/gpuobj/gpuobj/yamlconv/internal/parse"
)

// Shape is the form of a value in a document.
type Shape = parse.Kind

// The shapes.
const (
	NoShape      = parse.Empty // a key with no value, or nothing is being read
	ScalarShape  = parse.Scalar
	ListShape    = parse.List
	MappingShape = parse.Mapping
)

// Shape returns the form of the value being read, for a Func that takes several.
func (m *Mapper) Shape() Shape {
	if !m.Reading() {
		return NoShape
	}
	return m.at.node.Kind
}

// Flow writes f's mapping or list, and all within it, on one line: { A: 1, B: 2 }.
func Flow[T any](f Func[T]) Func[T] {
	return func(m *Mapper, v *T) {
		m.at.flow = true
		f(m, v)
	}
}

// Unbroken is Flow for a list of flags, which LLVM never breaks into lines.
func Unbroken[T any](f Func[T]) Func[T] {
	return func(m *Mapper, v *T) {
		if text, ok := m.out.(*emit.Emitter); ok && m.LLVM {
			defer text.KeepLine()()
		}
		Flow(f)(m, v)
	}
}

// List maps a slice, one item to a line.
func List[T any](item Func[T]) Func[[]T] {
	return func(m *Mapper, v *[]T) {
		if m.Reading() && m.expect(parse.List) {
			*v = make([]T, m.at.node.Len())
		}
		Items(m, *v, item)
	}
}

// FlowList maps a slice as [ 1, 2, 3 ].
func FlowList[T any](item Func[T]) Func[[]T] { return Flow(List(item)) }

// Array maps the list under key onto a fixed number of items, as in
// Array(m, "Size", size[:], Int). It is always written, as a flow list.
func Array[T any](m *Mapper, key string, items []T, item Func[T]) Key {
	return Field(m, key, &items, Flow(func(m *Mapper, items *[]T) { Items(m, *items, item) }))
}

// Items maps the current value as a list of exactly len(items) items.
func Items[T any](m *Mapper, items []T, item Func[T]) {
	switch {
	case m.Writing():
		outer := m.out.OpenList(m.at.flow)
		for i := 0; i < len(items) && m.hasRoom(0); i++ {
			m.out.Item()
			write(m, m.at.key, &items[i], item)
		}
		m.out.Close(outer)
	case !m.Reading():
		describeItems(m, item)
	case !m.expect(parse.List):
	case m.at.node.Len() != len(items):
		m.Failf("expected %d items, found %d", len(items), m.at.node.Len())
	default:
		for i, node := range m.in.Items(m.at.node) {
			read(m, m.at.key, node, &items[i], item)
			m.in.Release(node)
		}
		m.in.ReleaseList(m.at.node)
	}
}

// Entries maps a mapping whose keys are data, in order. The keys must be distinct.
// The entry's key is set before value is called.
func Entries[T any](key func(*T) *string, value Func[T]) Func[[]T] {
	return func(m *Mapper, v *[]T) {
		switch {
		case m.Writing():
			m.Fail(container.MappingKeys.Check(len(*v)))
			for i := range *v {
				Field(m, *key(&(*v)[i]), &(*v)[i], value)
			}
		case !m.Reading():
			describeEntries(m, value)
		case m.expect(parse.Mapping):
			*v = make([]T, 0, m.at.node.Keys())
			for name, node := range m.at.node.Entries() {
				if !node.IsNone() {
					*v = (*v)[:len(*v)+1]
					entry := &(*v)[len(*v)-1]
					*key(entry) = name.Text
					read(m, name.Text, node, entry, value)
				}
			}
			m.at.found = m.at.node.Keys()
		}
	}
}

// Bytes maps bytes as a string of hex digits, in lines if it is long. It reads
// digits with any spaces between them, and also a list of numbers.
func Bytes(m *Mapper, v *[]byte) {
	if m.Writing() {
		if m.hasRoom(len("AB") * len(*v)) {
			m.out.HexBytes(*v)
		}
		return
	}
	readBytes(m, v)
}

// ByteList maps bytes as [ 0x42, 0x43 ]. It reads what Bytes reads.
func ByteList(m *Mapper, v *[]byte) {
	if m.Writing() {
		if m.hasRoom(len("0x1, ") * len(*v)) {
			m.out.ByteList(*v)
		}
		return
	}
	readBytes(m, v)
}

// FixedBytes maps a digest or the like, as in FixedBytes(m, "Hash", true, hash[:], Bytes).
// It is written only if present is true.
func FixedBytes(m *Mapper, key string, present bool, v []byte, f Func[[]byte]) Key {
	stated := v
	k := If(m, key, present, &stated, f)
	if m.Reading() {
		if copy(v, stated); len(stated) != len(v) {
			k.Failf("expected %d bytes, found %d", len(v), len(stated))
		}
	}
	return k
}

func readBytes(m *Mapper, v *[]byte) {
	if !m.Reading() {
		m.schema.allow("string", "integer")
		describeItems(m, Int[byte])
		return
	}
	if data := m.at.node.Bytes(); data != nil {
		*v = data
	} else if m.at.node.Kind == parse.List {
		List(Int[byte])(m, v)
	} else if text, ok := m.scalar(); ok {
		*v = m.decodeHex(text)
	}
}

func (m *Mapper) decodeHex(text string) []byte {
	digits := make([]byte, 0, len(text))
	for i := range len(text) {
		if c := text[i]; c != ' ' && c != '\n' && c != '\t' {
			digits = append(digits, c)
		}
	}
	n, err := hex.Decode(digits, digits)
	if bad, ok := errors.AsType[hex.InvalidByteError](err); ok {
		at := strings.IndexByte(text, byte(bad))
		m.Fail(m.Here().Locate(source.Errorf("", text, at, "expected a hex digit, found %.1q", text[at:])))
	} else if err != nil {
		m.Failf("expected two hex digits for each byte, found %d digits", len(digits))
	}
	return digits[:n:n]
}
