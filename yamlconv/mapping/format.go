package mapping

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/gpuobj/gpuobj/container"
	"github.com/gpuobj/gpuobj/container/source"
	"github.com/gpuobj/gpuobj/yamlconv/internal/emit"
	"github.com/gpuobj/gpuobj/yamlconv/internal/parse"
)

// Format is one kind of document.
type Format struct {
	Tag string // without the "!"

	// Dumps reports whether binaries of a kind are dumped as this format. The first
	// format in the table that says so is taken.
	Dumps func(kind container.Format, llvm bool) bool

	// Dump maps data's keys. If it returns an error, whatever it wrote is dropped
	// and data is written whole under Content, with the error as a warning. Only
	// a *container.LimitError, or an error given to m.Fail, ends the dump.
	Dump func(m *Mapper, data []byte) error

	// Build maps the same keys, returns early if m.Done gives an error, and then
	// makes the binary. The schema is collected through it too. A *source.Error
	// that it returns must have its place in the document already.
	Build func(m *Mapper) ([]byte, error)

	// Disassemble returns the code in data as text. It may be nil.
	Disassemble func(data []byte) (string, error)

	// Target returns what a document's Source is compiled for, and may map keys to learn it.
	// It is nil if the format has no Source.
	Target func(m *Mapper) Target
}

// Config is what stays the same throughout a document.
type Config struct {
	Formats []*Format
	LLVM    bool        // the dialect of obj2yaml and yaml2obj
	Warn    func(error) // may be nil
	// Comparing leaves out of a dump what only serves an edit, and would differ wherever code has moved.
	Comparing bool

	// Compile maps the keys under Source and, when reading, compiles it. With nil there is no Source.
	Compile func(m *Mapper, target Target) []byte
}

// The keys that every format has.
const (
	formatKey  = "Format"
	contentKey = "Content"
)

// formatOf returns the format that data is dumped as, or nil.
func (c Config) formatOf(data []byte) *Format {
	kind := container.Detect(data)
	for _, format := range c.Formats {
		if format.Dumps(kind, c.LLVM) {
			return format
		}
	}
	return nil
}

// Disassemble returns the code in data as text.
func (c Config) Disassemble(data []byte) (string, error) {
	format := c.formatOf(data)
	if format == nil {
		return "", container.ErrUnknown(data)
	}
	if format.Disassemble == nil {
		return "", errors.New("cannot disassemble this kind of file (" + container.Detect(data).String() + ")")
	}
	return format.Disassemble(data)
}

// Dump returns the document for data, as YAML or JSON.
func (c Config) Dump(data []byte, json bool) (emit.Text, error) {
	style := emit.YAML
	if json {
		style = emit.JSON
	} else if c.LLVM {
		style = emit.LLVM
	}
	format := c.formatOf(data)
	if format == nil {
		return emit.Text{}, container.ErrUnknown(data)
	}
	out := emit.New(style, format.Tag)
	if err := c.dumpTo(out, format, data, json); err != nil {
		return emit.Text{}, err
	}
	text := out.End()
	return text, checkDumpSize(text.Len())
}

// Tree returns the document for data as a tree, with a Format key and no text behind it.
func (c Config) Tree(data []byte) (*parse.Node, error) {
	format := c.formatOf(data)
	if format == nil {
		return nil, container.ErrUnknown(data)
	}
	out := new(emit.Tree)
	if err := cmp.Or(container.FileSize.Check(len(data)), c.dumpTo(out, format, data, true)); err != nil {
		return nil, err
	}
	return out.Root(), nil
}

func (c Config) dumpTo(out emit.Output, format *Format, data []byte, withKey bool) error {
	m := &Mapper{Config: c, out: out}
	write(m, "", &data, func(m *Mapper, data *[]byte) { m.dump(format, *data, withKey) })
	return m.err
}

// Build returns the binary that a document describes.
func (c Config) Build(doc *parse.Document) ([]byte, error) {
	var data []byte
	m := &Mapper{Config: c, in: doc}
	read(m, "", doc.Root, &data, func(m *Mapper, data *[]byte) {
		if m.at.node.Tag() == "" && !m.Has(formatKey) {
			m.Failf("the document has no tag or Format key; expected one of !%s", strings.Join(c.tags(), ", !"))
		}
		Binary(m, data)
	})
	if m.err != nil {
		return nil, m.err
	}
	return data, nil
}

// Binary maps a binary inside a binary, as a document of its own whose Format key
// names its kind. Bytes of no known format go under Content.
func Binary(m *Mapper, data *[]byte) {
	m.nesting++
	defer func() { m.nesting-- }()
	switch err := container.ContainerDepth.Check(m.nesting); {
	case err != nil:
		m.Failf("%w", err)
	case m.Reading():
		before := m.built
		*data = m.build()
		m.built = before // what it holds is now counted in it
		if m.Reserve(len(*data)) {
			m.built += len(*data)
		}
	case m.Writing():
		m.dump(m.formatOf(*data), *data, true)
	default:
		m.schema.allowBinary()
	}
}

func (m *Mapper) dump(format *Format, data []byte, withKey bool) {
	if format != nil {
		If(m, formatKey, withKey, &format.Tag, String)
		undo, at, outer := m.out.Mark(), m.at, m.unreadable
		m.unreadable = nil
		err := format.Dump(m, data)
		err, m.unreadable = cmp.Or(err, m.unreadable), outer
		if err == nil || container.IsLimit(err) {
			m.Fail(err)
			return
		}
		undo()
		m.at = at
		m.Warnf("%w; the bytes are kept as they are", err)
		m.Comment(err.Error())
	}
	Field(m, contentKey, &data, Bytes)
}

func (m *Mapper) build() (data []byte) {
	tag := m.at.node.Tag()
	key := Field(m, formatKey, &tag, String)
	tag = strings.TrimPrefix(tag, "!")
	if key.Present && m.at.node.Tag() != "" && !strings.EqualFold(tag, m.at.node.Tag()) {
		key.Failf("%q contradicts the tag !%s", tag, m.at.node.Tag())
	}
	known := slices.IndexFunc(m.Formats, func(f *Format) bool { return strings.EqualFold(f.Tag, tag) })
	switch {
	case m.err != nil:
	case tag != "" && known < 0:
		key.Failf("unknown format %q%s", tag, suggest(tag, m.tags()...))
	case m.Has(contentKey) && m.at.node.Keys() == m.at.found+1:
		Field(m, contentKey, &data, Bytes)
	case tag == "":
		m.Failf("missing key %q", formatKey)
	case m.hasSource(m.Formats[known]) && m.Has(sourceKey):
		data = m.buildFromSource(m.Formats[known])
	default:
		var err error
		data, err = m.Formats[known].Build(m)
		if _, placed := errors.AsType[*source.Error](err); !placed {
			err = m.Here().Locate(err)
		}
		m.Fail(err)
	}
	return data
}

func (c Config) tags() (tags []string) {
	for _, format := range c.Formats {
		tags = append(tags, format.Tag)
	}
	return tags
}
