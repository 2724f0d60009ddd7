package parse

import (
	"flag"
	"fmt"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/parser"
	"github.com/goccy/go-yaml/token"
	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // the command line, which is parsed later, still wins
	_ = flag.Set("rapid.checks", "1000")
	os.Exit(m.Run())
}

// showLibrary is show for the library's own tree.
func showLibrary(n ast.Node) string {
	var parts []string
	switch n := n.(type) {
	case *ast.MappingNode:
		for _, pair := range n.Values {
			parts = append(parts, showLibrary(pair.Key)+":"+showLibrary(pair.Value))
		}
		return "{" + strings.Join(parts, " ") + "}"
	case *ast.SequenceNode:
		for _, item := range n.Values {
			parts = append(parts, showLibrary(item))
		}
		return "[" + strings.Join(parts, " ") + "]"
	case *ast.LiteralNode:
		return strconv.Quote(n.Value.Value)
	}
	switch t := n.GetToken(); t.Type {
	case token.SingleQuoteType, token.DoubleQuoteType:
		return strconv.Quote(t.Value)
	case token.ImplicitNullType:
		return ""
	default:
		return t.Value
	}
}

// writer draws a document in many styles. It keeps clear of what the library gets
// wrong on its own, such as tabs in plain scalars; parseCases covers those.
type writer struct {
	*rapid.T
	strings.Builder
}

func (w *writer) pick(choices ...string) string { return rapid.SampledFrom(choices).Draw(w.T, "") }
func (w *writer) upTo(n int) int                { return rapid.IntRange(0, n).Draw(w.T, "") }
func (w *writer) put(choices ...string)         { w.WriteString(w.pick(choices...)) }

func (w *writer) several(most int, choices ...string) {
	for range w.upTo(most) {
		w.put(choices...)
	}
}

func (w *writer) scalar(indent string) {
	switch w.upTo(3) {
	case 0:
		w.put("x", "0x1F", "00112233", "-1.5", "null", "é", "a b", "a#b", "it's", `a"b`, "a|b", strings.Repeat("DEADBEEF", 9))
	case 1:
		w.put("'")
		w.several(5, "a", " b", "''", `"`, `\`, " #", ": ", "[", "é", "x\n"+indent+" y")
		w.put("'")
	case 2:
		w.put(`"`)
		w.several(5, "a", " b", "'", `\"`, `\\`, `\n`, `\t`, `\u00e9`, " #", ": ", "}", "x\n"+indent+" y", "x\\\n"+indent+" y")
		w.put(`"`)
	case 3:
		w.put("[ 0", "[7")
		for range w.upTo(2 * shortestByteList) {
			w.put(", ", ",", ", \n"+indent+" ")
			w.put("0", "255", "0x0", "0xfF", "0x1A", "12", "1", "2", "3", "4", "5", "6", w.pick("7", "8", "256", "0x100", "010", "1a"))
		}
		w.put(" ]", "]")
	}
}

func (w *writer) flow(indent string, depth int) {
	if depth == 0 || w.upTo(1) == 0 {
		w.scalar(indent)
		return
	}
	brackets := w.pick("[]", "{}")
	w.put(brackets[:1] + " ")
	for i := range w.upTo(3) {
		if i > 0 {
			w.put(", ", ",", ",\n"+indent+" ", ", # ] '\n"+indent+" ")
		}
		if brackets == "{}" {
			w.key(i)
			w.put(" ")
		}
		w.flow(indent, depth-1)
	}
	w.put(brackets[1:])
}

func (w *writer) key(i int) {
	fmt.Fprintf(w, w.pick("Key%d:", ".k_%d:", "'a: %d':", `"\t%d":`, "two words%d:"), i)
}

func (w *writer) endLine(indent string) {
	w.put("\n", " \n", " # it's: [\n", "\n\n", "\n"+indent+"# \"|\n")
}

// value follows a key or a dash at indent.
func (w *writer) value(indent string, depth int) {
	switch deeper := indent + w.pick(" ", "  ", "    "); w.upTo(min(2+depth, 4)) {
	case 0, 1:
		w.put(" ", "     ")
		w.flow(indent, 2)
		w.endLine(indent)
	case 2:
		w.put(" |\n", " |-\n", " |+\n", " | # c\n", " >\n")
		w.put(deeper + "first\n")
		w.several(4, deeper+"a: [ 'b\n", deeper+"# c\n", deeper+"- \"é\n", "\n"+deeper+"---\n")
	default:
		w.endLine(indent)
		w.block(deeper, depth-1)
	}
}

func (w *writer) block(indent string, depth int) {
	list := w.upTo(1) == 0
	for i := range 1 + w.upTo(3) {
		w.put(indent)
		switch {
		case !list:
			w.key(i)
			w.value(indent, depth)
		case w.upTo(1) == 0:
			w.put("-")
			w.value(indent, depth)
		default:
			w.put("- ")
			w.key(0)
			w.value(indent+"  ", depth)
		}
	}
}

func TestLiftingChangesNothing(t *testing.T) {
	defer func(size int) { pieceSize = size }(pieceSize)
	rapid.Check(t, func(t *rapid.T) {
		pieceSize = rapid.IntRange(0, 200).Draw(t, "pieceSize")
		w := writer{T: t}
		w.block("", 3)
		whole, err := parser.ParseBytes([]byte(w.String()), 0)
		if err != nil {
			t.Fatalf("%v in:\n%s", err, w.String())
		}
		if got, want := showFile(w.String(), nil), showLibrary(whole.Docs[0].Body); got != want {
			t.Fatalf("%s\n got %s\nwant %s", w.String(), got, want)
		}
	})
}
