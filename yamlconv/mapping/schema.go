package mapping

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
)

// Schema is a JSON Schema, ready for encoding/json. The variants of a value are
// merged, so it accepts every valid document and some that build refuses.
type Schema struct {
	Dialect     string             `json:"$schema,omitempty"`
	Anchor      string             `json:"$anchor,omitempty"`
	Ref         string             `json:"$ref,omitempty"`
	Description string             `json:"description,omitempty"`
	Types       []string           `json:"type,omitempty"`
	Const       string             `json:"const,omitempty"`
	Examples    []string           `json:"examples,omitempty"` // names, which are read in any case
	Properties  map[string]*Schema `json:"properties,omitempty"`
	Others      *Schema            `json:"additionalProperties,omitempty"`
	Items       *Schema            `json:"items,omitempty"`
	AnyOf       []*Schema          `json:"anyOf,omitempty"`
	Not         *Schema            `json:"not,omitempty"`
	Definitions map[string]*Schema `json:"$defs,omitempty"`

	anything bool
	parent   *Schema
	site     site
}

// site tells one use of a type from another, so that recursion can be seen.
type site struct {
	key    string
	goType any // a nil *T
}

// Schema describes the documents of every format.
func (c Config) Schema() *Schema {
	root := &Schema{Dialect: "https://json-schema.org/draft/2020-12/schema"}
	root.Description, root.Definitions = "A gpuobj document, which describes one GPU binary.", map[string]*Schema{}
	shared := &definitions{root.Definitions, map[definition]bool{}}
	c.Warn = nil
	for _, format := range c.Formats {
		m := &Mapper{Config: c, schema: &Schema{}, definitions: shared}
		Field(m, formatKey, new(string), String).Doc("The kind of binary. In YAML a tag may say it.").schema.Const = format.Tag
		Field(m, contentKey, new([]byte), Bytes).Doc("The whole binary, in place of all other keys.")
		for _, m.LLVM = range []bool{false, true} {
			_, _ = format.Build(m) // the error is Done's
		}
		if c.hasSource(format) {
			m.mapSource(format)
		}
		root.AnyOf = append(root.AnyOf, m.schema)
	}
	anchors := 0
	root.finish(&anchors)
	return root
}

// finish names the schemas that are referred to, and closes mappings to other keys.
func (s *Schema) finish(anchors *int) {
	if s == nil {
		return
	}
	if s.anything {
		*s = Schema{Description: s.Description}
	}
	if s.Anchor != "" {
		*anchors++
		s.Anchor = "type" + strconv.Itoa(*anchors)
	}
	if same := s.recursion(); same != nil {
		s.Ref = "#" + same.Anchor
	}
	if s.Ref != "" && s.Types != nil { // one variant is a binary, and another is not
		variant := *s
		variant.Ref, variant.Description, variant.Anchor = "", "", ""
		*s = Schema{Anchor: s.Anchor, Description: s.Description, AnyOf: []*Schema{{Ref: s.Ref}, &variant}}
	}
	for _, key := range slices.Sorted(maps.Keys(s.Properties)) {
		s.Properties[key].finish(anchors)
	}
	for _, name := range slices.Sorted(maps.Keys(s.Definitions)) {
		s.Definitions[name].finish(anchors)
	}
	for _, inner := range append([]*Schema{s.Items, s.Others}, s.AnyOf...) {
		inner.finish(anchors)
	}
	if s.Properties != nil && s.Others == nil {
		s.Others = &Schema{Not: &Schema{}}
	}
}

// recursion returns the enclosing schema of the same type under the same key, if any.
func (s *Schema) recursion() *Schema {
	for outer := s.parent; outer != nil; outer = outer.parent {
		if outer.site == s.site && outer != s.parent {
			return outer
		}
	}
	return nil
}

func appendNew(list []string, more []string) []string {
	for _, item := range more {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}

func (s *Schema) allow(types ...string)     { s.Types = appendNew(s.Types, types) }
func (s *Schema) allowInteger()             { s.allow("integer", "string") } // "0x1F", or a macro
func (s *Schema) allowNames(names []string) { s.Examples = appendNew(s.Examples, names) }
func (s *Schema) allowBinary()              { s.Ref = "#" }

// describe applies f to the schema in *slot, which it makes if need be.
func describe[T any](m *Mapper, slot **Schema, key string, v *T, f Func[T]) {
	outer, at := m.schema, m.at
	if *slot == nil {
		*slot = &Schema{parent: outer, site: site{key, (*T)(nil)}}
	}
	if same := (*slot).recursion(); same != nil {
		same.Anchor = "wanted"
		return
	}
	m.schema, m.at = *slot, place{key: key}
	f(m, v)
	m.schema, m.at = outer, at
}

func describeKey[T any](m *Mapper, key string, v *T, f Func[T]) *Schema {
	if m.schema.allow("object"); m.schema.Properties == nil {
		m.schema.Properties = map[string]*Schema{}
	}
	property := m.schema.Properties[key]
	describe(m, &property, key, v, f)
	m.schema.Properties[key] = property
	return property
}

func describeItems[T any](m *Mapper, item Func[T]) {
	m.schema.allow("array")
	describe(m, &m.schema.Items, m.at.key, new(T), item)
}

func describeEntries[T any](m *Mapper, value Func[T]) {
	m.schema.allow("object")
	describe(m, &m.schema.Others, m.at.key, new(T), value)
}

// Shared gives f's type a definition of its own in the schema, which each use refers to.
// It changes nothing in documents.
func Shared[T any](name string, f Func[T]) Func[T] {
	return func(m *Mapper, v *T) {
		if m.schema == nil {
			f(m, v)
			return
		}
		m.schema.Ref = "#/$defs/" + name
		if seen := (definition{name, m.LLVM}); !m.definitions.described[seen] {
			m.definitions.described[seen] = true
			shared := cmp.Or(m.definitions.byName[name], &Schema{})
			m.definitions.byName[name] = shared
			describe(m, &shared, name, v, f)
		}
	}
}

// definitions are the schemas that Shared has named. Each is described once in each dialect.
type definitions struct {
	byName    map[string]*Schema
	described map[definition]bool
}

type definition struct {
	name string
	llvm bool
}
