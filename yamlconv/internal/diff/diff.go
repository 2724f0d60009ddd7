// Package diff compares the documents of two binaries: lists by the names of their items,
// mappings by key, and code line by line.
package diff

import (
	"cmp"
	"encoding/hex"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gpuobj/gpuobj/container/parallel"
	"github.com/gpuobj/gpuobj/container/source"
	"github.com/gpuobj/gpuobj/yamlconv/internal/parse"
)

// Difference is a value that two documents do not share. It has either Old and New, or Hunks, or a Note.
type Difference struct {
	Path     string // as an assignment takes it
	Old, New string `json:",omitempty"` // one is empty if that document does not have the value
	Hunks    string `json:",omitempty"` // of text, in the unified format
	Note     string `json:",omitempty"`
}

// Trees lists the differences between two trees from a parse.Builder, in the order of the documents.
func Trees(a, b *parse.Node) []Difference {
	var d differ
	d.values("", "", a, b)
	parallel.Each(len(d.texts), func(i int) {
		t := d.texts[i]
		found := &d.found[t.place]
		if found.Hunks = unified(t.before, t.after, t.code); found.Hunks == "" {
			found.Note = "differs only in numbering or spacing"
		}
	})
	return d.found
}

type differ struct {
	found []Difference
	texts []texts // compared last, on all cores
}

// texts are two that differ, and the place of their Difference.
type texts struct {
	before, after string
	code          bool
	place         int
}

func (d *differ) notef(path, format string, args ...any) {
	d.found = append(d.found, Difference{Path: path, Note: fmt.Sprintf(format, args...)})
}

func equal(a, b *parse.Node) bool {
	if a == nil || b == nil || a.Kind != b.Kind || a.Text != b.Text || a.Plain != b.Plain || a.Keys() != b.Keys() || a.Len() != b.Len() {
		return false
	}
	for i := range a.Keys() {
		keyA, valueA := a.Entry(i)
		if keyB, valueB := b.Entry(i); keyA.Text != keyB.Text || !equal(valueA, valueB) {
			return false
		}
	}
	for i := 0; a.Text == "" && i < a.Len(); i++ {
		if !equal(a.Item(i), b.Item(i)) {
			return false
		}
	}
	return true
}

func isBytes(n *parse.Node) bool { return n.Kind == parse.List && n.Text != "" }

// hasRecords reports whether n is a list whose items deserve a line each.
func hasRecords(n *parse.Node) bool {
	const mostInLine = 16
	return n.Kind == parse.List && !isBytes(n) && n.Len() > 0 && (n.Item(0).Kind != parse.Scalar || n.Len() > mostInLine)
}

// values compares what two documents have under a key. One of them may be nil.
func (d *differ) values(path, key string, a, b *parse.Node) {
	const fewBytes = 32
	before := len(d.found)
	// What a dump leaves out is at its default, and so is as good as empty.
	x, y := cmp.Or(a, &parse.Node{Kind: cmp.Or(b, a).Kind}), cmp.Or(b, &parse.Node{Kind: cmp.Or(a, b).Kind})
	switch {
	case equal(a, b):
		return
	case key == "Encoding" || key == "Original":
		d.notef(path, "differs, which changes only how the rest is stored")
	case x.Kind != y.Kind:
	case x.Kind == parse.Mapping:
		d.mappings(path, x, y)
	case isBytes(x) && isBytes(y) && max(len(x.Text), len(y.Text)) > fewBytes:
		d.bytes(path, x.Text, y.Text)
	case (hasRecords(x) || hasRecords(y)) && !isBytes(x) && !isBytes(y):
		d.lists(path, x, y)
	case a != nil && b != nil && x.Kind == parse.Scalar && (strings.Contains(x.Text, "\n") || strings.Contains(y.Text, "\n")):
		d.texts = append(d.texts, texts{x.Text, y.Text, key == "Code", len(d.found)})
		d.found = append(d.found, Difference{Path: path})
	}
	if len(d.found) == before {
		d.found = append(d.found, Difference{Path: path, Old: brief(a), New: brief(b)})
	}
}

func (d *differ) mappings(path string, a, b *parse.Node) {
	if kindA, kindB := a.Get("Format"), b.Get("Format"); kindA != nil && kindB != nil && kindA.Text != kindB.Text {
		d.values(keyPath(path, "Format"), "", kindA, kindB) // nothing else compares
		return
	}
	for key, value := range a.Entries() {
		d.values(keyPath(path, key.Text), key.Text, value, b.Get(key.Text))
	}
	for key, value := range b.Entries() {
		if a.Get(key.Text) == nil {
			d.values(keyPath(path, key.Text), key.Text, nil, value)
		}
	}
}

func keyPath(path, key string) string {
	bare := strings.TrimPrefix(key, ".")
	if strings.ContainsAny(bare, ".[=") {
		return path + "[" + key + "]"
	}
	return strings.TrimPrefix(path+"."+bare, ".")
}

func (d *differ) bytes(path, a, b string) {
	first, count := min(len(a), len(b)), 0
	for i := first - 1; i >= 0; i-- {
		if a[i] != b[i] {
			first, count = i, count+1
		}
	}
	if len(a) == len(b) {
		d.notef(path, "%d of %d bytes differ, the first at %#x", count, len(a), first)
	} else {
		d.notef(path, "%d bytes -> %d bytes, which differ from %#x", len(a), len(b), first)
	}
}

// items is a list with the step that leads to each item: its name, if no other has that.
type items struct {
	*parse.Node
	steps []string
	named map[string]int
}

func itemsOf(list *parse.Node) items {
	it, count := items{list, make([]string, list.Len()), map[string]int{}}, map[string]int{}
	for i := range it.steps {
		it.steps[i] = list.Item(i).Name()
		count[it.steps[i]]++
	}
	for i, name := range it.steps {
		if _, err := strconv.Atoi(name); name != "" && count[name] == 1 && err != nil && !strings.Contains(name, "]") {
			it.named[name] = i
		} else {
			it.steps[i] = strconv.Itoa(i)
		}
	}
	return it
}

// lists pairs items by name wherever they are. Of the rest it pairs those that are equal, and
// then those that lie in the same places between them.
func (d *differ) lists(path string, listA, listB *parse.Node) {
	a, b := itemsOf(listA), itemsOf(listB)
	partners, taken := newAlignment(a.Len()).partners, make([]bool, b.Len())
	var restA, restB, order []int
	for i, step := range a.steps {
		_, named := a.named[step]
		if j, found := b.named[step]; named && found {
			partners[i], taken[j], order = int32(j), true, append(order, j)
		} else {
			restA = append(restA, i)
		}
	}
	for j := range taken {
		if !taken[j] {
			restB = append(restB, j)
		}
	}
	al := newAlignment(len(restA))
	al.match(a.hashes(restA), b.hashes(restB))
	al.gaps(len(restB), func(a0, a1, b0, b1 int) {
		for ; a0 < a1 && b0 < b1; a0, b0 = a0+1, b0+1 {
			if x, y := a.Item(restA[a0]), b.Item(restB[b0]); x.Name() == y.Name() || a1-a0 == b1-b0 && sameKeys(x, y) {
				al.partners[a0] = int32(b0)
			}
		}
	})
	for i, j := range al.partners {
		if j != unmatched {
			partners[restA[i]], taken[restB[j]] = int32(restB[j]), true
		}
	}
	for i, j := range partners {
		if at := path + "[" + a.steps[i] + "]"; j != unmatched {
			d.values(at, "", a.Item(i), b.Item(int(j)))
		} else {
			d.found = append(d.found, Difference{Path: at, Old: brief(a.Item(i))})
		}
	}
	for j := range taken {
		if !taken[j] {
			d.found = append(d.found, Difference{Path: path + "[" + b.steps[j] + "]", New: brief(b.Item(j))})
		}
	}
	if !slices.IsSorted(order) {
		d.notef(path, "the order differs")
	}
}

// sameKeys reports whether one mapping could be the other with a new name.
func sameKeys(a, b *parse.Node) bool {
	for key := range a.Entries() {
		if b.Get(key.Text) == nil {
			return false
		}
	}
	return true
}

func (it items) hashes(indexes []int) []rune {
	keys := make([]rune, len(indexes))
	for i, at := range indexes {
		keys[i] = hashTree(it.Item(at))
	}
	return keys
}

func hashTree(n *parse.Node) rune {
	hash := hashOf(n.Text)
	for _, value := range n.Entries() {
		hash = 31*hash + hashTree(value)
	}
	for i := 0; n.Text == "" && i < n.Len(); i++ {
		hash = 31*hash + hashTree(n.Item(i))
	}
	return hash
}

// brief spells a value on one line, or as much of it as fits there.
func brief(n *parse.Node) string {
	if n == nil {
		return ""
	}
	return string(appendBrief(nil, n))
}

func appendBrief(out []byte, n *parse.Node) []byte {
	const room, mostBytes = 100, 32
	switch lines := strings.Count(n.Text, "\n"); {
	case isBytes(n) && len(n.Text) <= mostBytes:
		return append(out, strings.ToUpper(hex.EncodeToString([]byte(n.Text)))...)
	case isBytes(n):
		return fmt.Appendf(out, "(%d bytes)", len(n.Text))
	case n.Kind == parse.Scalar && lines > 0:
		return fmt.Appendf(out, "(%d lines)", lines)
	case n.Kind == parse.Scalar && !n.Plain && (n.Text == "" || source.IsDigit(n.Text[0]) || strings.TrimSpace(n.Text) != n.Text):
		return strconv.AppendQuote(out, n.Text)
	case n.Kind == parse.Scalar:
		return append(out, n.Text...)
	}
	brackets, count := "[]", n.Len()
	if n.Kind == parse.Mapping {
		brackets, count = "{}", n.Keys()
	}
	out = append(out, brackets[0])
	for i := range count {
		if i > 0 {
			out = append(out, ", "...)
		}
		if len(out) > room {
			out = append(out, "..."...)
			break
		}
		if n.Kind == parse.List {
			out = appendBrief(out, n.Item(i))
		} else {
			key, value := n.Entry(i)
			out = appendBrief(append(append(out, key.Text...), ": "...), value)
		}
	}
	return append(out, brackets[1])
}
