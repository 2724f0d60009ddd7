package parse

import (
	"slices"
	"strings"

	"github.com/gpuobj/gpuobj/container"
)

// resolver finishes a tree in the order of the file: it splices in the pieces of
// lists, applies tags, aliases and merge keys, and checks keys.
type resolver struct {
	doc      *Document
	anchors  map[string]anchor
	size     int // of all that was resolved, counting each use of an anchor
	repeated int // the part of size that came from aliases
	deepest  int
	err      error
}

type anchor struct {
	node         Node // whose children every alias shares
	size, height int
}

// nodeSize is about what a value takes in memory once it is mapped.
const nodeSize = 128

func (r *resolver) failf(n *Node, format string, args ...any) {
	if r.err == nil {
		r.err = r.doc.Errorf(n.Position(), format, args...)
	}
}

func (r *resolver) check(n *Node, limit container.Limit, value int) {
	if err := limit.Check(value); err != nil {
		r.failf(n, "%v", err)
	}
}

func (r *resolver) resolve(n *Node, depth int) {
	switch n.Kind {
	case List:
		r.list(n, depth)
	case Mapping:
		r.mapping(n, depth)
	case tagged:
		tag := *n
		*n = *n.child(0)
		r.resolve(n, depth)
		n.Plain = n.Plain && strings.TrimPrefix(tag.Text, "!") != "str"
		if n.Kind == Mapping || n.Kind == Empty {
			n.Text, n.offset = tag.Text, tag.offset
		}
		return
	case anchored:
		name, size, deepest := n.Text, r.size, r.deepest
		*n, r.deepest = *n.child(0), depth
		r.resolve(n, depth)
		r.anchors[name] = anchor{*n, r.size - size, r.deepest - depth}
		r.deepest = max(r.deepest, deepest)
		return
	case alias:
		r.alias(n, depth)
		return
	}
	r.size += nodeSize + len(n.Text)
	r.deepest = max(r.deepest, depth)
}

func (r *resolver) list(n *Node, depth int) {
	if slices.ContainsFunc(n.children(), func(item Node) bool { return item.Kind == piece }) {
		*n.inner = appendItems(make([]Node, 0, countItems(n)), n)
	}
	for i := range n.children() {
		r.resolve(n.child(i), depth+1)
	}
}

func countItems(list *Node) int {
	count := len(list.children())
	for i := range list.children() {
		if item := list.child(i); item.Kind == piece {
			count += countItems(item) - 1
		}
	}
	return count
}

// appendItems appends the items of a list, with those of each piece in its place.
func appendItems(items []Node, list *Node) []Node {
	for i := range list.children() {
		if item := list.child(i); item.Kind == piece {
			items = appendItems(items, item)
		} else {
			items = append(items, *item)
		}
	}
	return items
}

func (r *resolver) alias(n *Node, depth int) {
	a, ok := r.anchors[n.Text]
	if !ok {
		r.failf(n, "no anchor &%s comes before this alias", n.Text)
	}
	r.size += a.size
	r.repeated += a.size
	r.deepest = max(r.deepest, depth+a.height)
	r.check(n, container.AliasExpansion, r.repeated)
	r.check(n, container.DocumentDepth, r.deepest)
	if r.err == nil {
		*n = a.node
	}
}

func (r *resolver) mapping(n *Node, depth int) {
	var merged []Node
	entries, seen := n.children()[:0], map[string]bool{}
	for key, value := range n.Entries() {
		r.resolve(key, depth+1)
		switch r.resolve(value, depth+1); {
		case r.err != nil:
			return
		case key.Kind != Scalar:
			r.failf(key, "expected a key, found %v", key.Kind)
		case key.Plain && key.Text == "<<" && value.inner != nil && value.Kind == List:
			merged = append(merged, value.children()...)
		case key.Plain && key.Text == "<<":
			merged = append(merged, *value)
		case seen[key.Text]:
			r.failf(key, "duplicate key %q", key.Text)
		default:
			entries, seen[key.Text] = append(entries, *key, *value), true
		}
	}
	for i := range merged {
		if other := &merged[i]; other.Kind != Mapping {
			r.failf(other, "expected a mapping to merge, found %v", other.Kind)
		}
		for key, value := range merged[i].Entries() {
			if !seen[key.Text] {
				entries, seen[key.Text] = append(entries, *key, *value), true
			}
		}
	}
	*n.inner = entries
	r.check(n, container.MappingKeys, n.Keys())
}
