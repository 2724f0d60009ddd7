package parse

// This file changes trees: by path, and by laying one over another. No node is changed in
// place, since aliases share them.

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gpuobj/gpuobj/container"
	"github.com/gpuobj/gpuobj/container/source"
)

// IsNone reports whether n is "<none>", which stands for no value at all.
func (n *Node) IsNone() bool { return n.Plain && n.Text == "<none>" }

// Get returns the value of a mapping's key, or nil.
func (n *Node) Get(key string) *Node {
	if i := n.keyIndex(key); i >= 0 {
		return n.child(2*i + 1)
	}
	return nil
}

func (n *Node) keyIndex(key string) int {
	for i := range n.Keys() {
		if n.child(2*i).Text == key {
			return i
		}
	}
	return -1
}

// Name returns what an item of a list goes by, or "".
func (n *Node) Name() string {
	for _, key := range [...]string{"Name", ".name", "ID"} {
		if name := n.Get(key); name != nil && name.Kind == Scalar {
			return name.Text
		}
	}
	return ""
}

// with returns a copy of n in which count children, from at on, are replaced.
func (n *Node) with(at, count int, children ...Node) *Node {
	return new(n.holding(slices.Concat(n.children()[:at], children, n.children()[at+count:])...))
}

// Without returns a mapping without one of its keys.
func (n *Node) Without(key string) *Node { return n.with(2*n.keyIndex(key), 2) }

// Overlay returns base with the values of over. Mappings are merged by key. Lists of mappings
// are merged by name, and by position where an item has none. Anything else is replaced.
func Overlay(base, over *Node) *Node {
	switch {
	case base.Kind == Mapping && over.Kind == Mapping:
		return overlayEntries(base, over)
	case base.Kind == List && over.Kind == List && len(over.children()) > 0 && over.Item(0).Kind == Mapping:
		return new(over.holding(overlayItems(base.children(), over.children())...))
	}
	return over
}

func overlayEntries(base, over *Node) *Node {
	merged := over.holding(slices.Clone(base.children())...)
	for key, value := range over.Entries() {
		switch i, entries := merged.keyIndex(key.Text), merged.inner; {
		case i < 0:
			*entries = append(*entries, *key, *value)
		case value.IsNone():
			*entries = slices.Delete(*entries, 2*i, 2*i+2)
		default:
			*merged.child(2 * i), *merged.child(2*i + 1) = *key, *Overlay(merged.child(2*i+1), value)
		}
	}
	return &merged
}

// overlayItems gives each item to the first of its name that is not taken. Semantics share
// their names, so an Index has to match too.
func overlayItems(base, over []Node) []Node {
	merged, byName := slices.Clone(base), map[string][]int{}
	for i, item := range base {
		byName[item.Name()] = append(byName[item.Name()], i)
	}
	for at, item := range over {
		if name, index := item.Name(), item.Get("Index"); name != "" {
			rank := slices.IndexFunc(byName[name], func(i int) bool {
				return index == nil || base[i].Get("Index") == nil || base[i].Get("Index").Text == index.Text
			})
			if at = len(base); rank >= 0 {
				at = byName[name][rank]
				byName[name] = slices.Delete(byName[name], rank, rank+1)
			}
		}
		if at < len(base) {
			merged[at] = *Overlay(&merged[at], &item)
		} else {
			merged = append(merged, item)
		}
	}
	return merged
}

// step is a key, a name or a number in a path.
type step struct {
	text   string
	offset int
}

// appendStep, in place of an item's name or number, adds an item to a list.
const appendStep = "+"

// splitPath reads a path such as Parts[PSV0].PSVInfo, up to the end of the text or an "=".
func splitPath(text string, offset int) (steps []step, end int, err error) {
	for end < len(text) && text[end] != '=' {
		if text[end] == '.' {
			end++
			continue
		}
		length := strings.IndexAny(text[end:]+".", ".[=")
		word := text[end : end+length]
		if length == 0 {
			if length = strings.IndexByte(text[end:], ']') + 1; length == 0 {
				return nil, 0, errors.New(`a "[" is not closed`)
			}
			word = text[end+1 : end+length-1]
		}
		steps, end = append(steps, step{word, offset + end}), end+length
	}
	if len(steps) == 0 {
		return nil, 0, errors.New("the path is empty")
	}
	return steps, end, container.DocumentDepth.Check(len(steps))
}

// Assign returns the document that root becomes after assignments such as "Parts[SFI0].Flags.Doubles=true".
// Errors, and those of building the document, point into the assignments, one to a line.
func Assign(root *Node, file string, assignments []string) (*Document, error) {
	d := &Document{Root: root, file: file, text: strings.Join(assignments, "\n")}
	offset := 0
	for _, assignment := range assignments {
		steps, end, err := splitPath(assignment, offset)
		if err == nil && end == len(assignment) {
			err = errors.New("expected PATH=VALUE")
		}
		if err != nil {
			return nil, source.Errorf(file, d.text, offset, "%v", err)
		}
		value, err := d.value(span{offset + end + 1, offset + len(assignment)})
		if err == nil {
			d.Root, err = d.assign(d.Root, steps, value)
		}
		if err != nil {
			return nil, err
		}
		offset += len(assignment) + 1
	}
	return d, nil
}

// value reads a line that starts with a bracket or a quote as YAML. Any other text is a scalar as it stands.
func (d *Document) value(s span) (*Node, error) {
	text := d.text[s.start:s.end]
	if text == "" || !strings.Contains(`[{"'`, text[:1]) || strings.Contains(text, "\n") {
		return &Node{Kind: Scalar, Plain: true, Text: text, offset: int32(s.start)}, nil
	}
	alone := &Document{file: d.file, text: strings.Repeat(" ", s.start) + text}
	err := alone.parse(span{0, s.end})
	if fault, ok := errors.AsType[*source.Error](err); ok {
		err = source.Errorf(d.file, d.text, fault.Column-1, "%s", fault.Msg)
	}
	return alone.Root, err
}

// Remove returns root without what a scalar of the document, a path, leads to.
func (d *Document) Remove(root, path *Node) (*Node, error) {
	steps, _, err := splitPath(path.Text, int(path.offset))
	if err != nil {
		return nil, d.Errorf(path.Position(), "%v", err)
	}
	return d.assign(root, steps, &Node{Kind: Scalar, Plain: true, Text: "<none>", offset: path.offset})
}

// assign returns n with a value at the end of a path. A key that is missing is added, since
// documents leave defaults out; whether it is known shows when the document is built.
func (d *Document) assign(n *Node, path []step, value *Node) (*Node, error) {
	if len(path) == 0 {
		if n.Kind == Scalar && !n.Plain && value.Kind == Scalar && !value.IsNone() { // a string stays one
			return &Node{Kind: Scalar, Text: value.Text, offset: value.offset}, nil
		}
		return value, nil
	}
	s, removes := path[0], len(path) == 1 && value.IsNone()
	fresh := &Node{offset: int32(s.offset)}
	switch {
	case n.Kind == List && n.Text == "", n.Kind == Empty && s.text == appendStep:
		list := &Node{Kind: List, inner: n.inner, offset: int32(s.offset)}
		if s.text == appendStep {
			item, err := d.assign(fresh, path[1:], value)
			return list.with(list.Len(), 0, *item), err
		}
		i, err := list.find(s.text)
		if err != nil {
			return n, d.Errorf(fresh.Position(), "%v", err)
		} else if removes {
			return list.with(i, 1), nil
		}
		item, err := d.assign(list.Item(i), path[1:], value)
		return list.with(i, 1, *item), err
	case n.Kind != Mapping && n.Kind != Empty:
		return n, d.Errorf(fresh.Position(), "this is inside a single value, which can only be set as a whole")
	}
	m := &Node{Kind: Mapping, Text: n.Text, inner: n.inner, offset: int32(s.offset)}
	if m.Keys() > 0 && strings.HasPrefix(m.child(0).Text, ".") && !strings.HasPrefix(s.text, ".") {
		s.text = "." + s.text // AMD's keys start with the dot that the path has before them
	}
	i, count, key := m.keyIndex(s.text), 2, Node{Kind: Scalar, Text: s.text, offset: int32(s.offset)}
	if i < 0 {
		i, count = m.Keys(), 0
	} else if fresh = m.child(2*i + 1); removes {
		return m.with(2*i, 2), nil
	}
	inner, err := d.assign(fresh, path[1:], value)
	return m.with(2*i, count, key, *inner), err
}

// find returns the item of a list that has a name, or a number from 0.
func (n *Node) find(text string) (int, error) {
	if i, err := strconv.Atoi(text); err == nil {
		if i < 0 || i >= n.Len() {
			return 0, fmt.Errorf("there is no item %d: the list has %d, numbered from 0", i, n.Len())
		}
		return i, nil
	}
	names := make([]string, n.Len())
	for i, item := range n.children() {
		names[i] = item.Name()
	}
	i := slices.Index(names, text)
	if i < 0 {
		return 0, fmt.Errorf("no item is named %q%s", text, source.Suggest(text, slices.Values(names)))
	} else if other := slices.Index(names[i+1:], text); other >= 0 {
		return 0, fmt.Errorf("items %d and %d are both named %q; choose one by its number", i, i+1+other, text)
	}
	return i, nil
}

// Place moves the nodes of a tree that came from no text to that of another node.
func (n *Node) Place(at Position) {
	n.offset = at.offset
	for i := range n.children() {
		n.child(i).Place(at)
	}
}
