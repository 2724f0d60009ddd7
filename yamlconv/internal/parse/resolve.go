package parse

import (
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
	node         *Node // which every alias shares
	size, height int
}

// nodeSize is about what a value takes in memory once it is mapped.
const nodeSize = 128

func (r *resolver) failf(n *Node, format string, args ...any) {
	if r.err == nil {
		r.err = r.doc.Errorf(n, format, args...)
	}
}

func (r *resolver) check(n *Node, limit container.Limit, value int) {
	if err := limit.Check(value); err != nil {
		r.failf(n, "%v", err)
	}
}

func (r *resolver) resolve(n *Node, depth int) *Node {
	switch n.Kind {
	case List:
		n.children = r.items(make([]*Node, 0, len(n.children)), n, depth)
	case Mapping:
		r.mapping(n, depth)
	case tagged:
		value := *r.resolve(n.children[0], depth)
		value.Plain = value.Plain && strings.TrimPrefix(n.Text, "!") != "str"
		if value.Kind == Mapping || value.Kind == Empty {
			value.Text, value.offset = n.Text, n.offset
		}
		return &value
	case anchored:
		size, deepest := r.size, r.deepest
		r.deepest = depth
		value := r.resolve(n.children[0], depth)
		r.anchors[n.Text] = anchor{value, r.size - size, r.deepest - depth}
		r.deepest = max(r.deepest, deepest)
		return value
	case alias:
		return r.alias(n, depth)
	}
	r.size += nodeSize + len(n.Text)
	r.deepest = max(r.deepest, depth)
	return n
}

func (r *resolver) items(items []*Node, list *Node, depth int) []*Node {
	for _, item := range list.children {
		if item.Kind == piece {
			items = r.items(items, item, depth)
		} else {
			items = append(items, r.resolve(item, depth+1))
		}
	}
	return items
}

func (r *resolver) alias(n *Node, depth int) *Node {
	a, ok := r.anchors[n.Text]
	if !ok {
		r.failf(n, "no anchor &%s comes before this alias", n.Text)
	}
	r.size += a.size
	r.repeated += a.size
	r.deepest = max(r.deepest, depth+a.height)
	r.check(n, container.AliasExpansion, r.repeated)
	r.check(n, container.DocumentDepth, r.deepest)
	if r.err != nil {
		return n
	}
	return a.node
}

func (r *resolver) mapping(n *Node, depth int) {
	var merged []*Node
	written, seen := *n, map[string]bool{}
	n.children = n.children[:0]
	for key, value := range written.Entries() {
		switch key, value = r.resolve(key, depth+1), r.resolve(value, depth+1); {
		case r.err != nil:
			return
		case key.Kind != Scalar:
			r.failf(key, "expected a key, found %v", key.Kind)
		case key.Plain && key.Text == "<<" && value.children != nil && value.Kind == List:
			merged = append(merged, value.children...)
		case key.Plain && key.Text == "<<":
			merged = append(merged, value)
		case seen[key.Text]:
			r.failf(key, "duplicate key %q", key.Text)
		default:
			n.children, seen[key.Text] = append(n.children, key, value), true
		}
	}
	for _, other := range merged {
		if other.Kind != Mapping {
			r.failf(other, "expected a mapping to merge, found %v", other.Kind)
		}
		for key, value := range other.Entries() {
			if !seen[key.Text] {
				n.children, seen[key.Text] = append(n.children, key, value), true
			}
		}
	}
	r.check(n, container.MappingKeys, n.Keys())
}
