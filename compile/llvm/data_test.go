package llvm

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/compile/llvm/bitcode"
)

// randomTables returns arrays of each type of number. Some are zeros, and some hold what is no number.
func randomTables() string {
	random := rand.New(rand.NewPCG(1, 2))
	var text strings.Builder
	for i := range 200 {
		typ := []string{"i8", "i16", "i32", "i64", "half", "float", "double"}[i%7]
		elements := make([]string, 1+random.IntN(4))
		for j := range elements {
			n := random.IntN(2) * (random.IntN(256) - 128)
			switch {
			case random.IntN(20) == 0:
				elements[j] = typ + " undef"
			case typ[0] == 'i':
				elements[j] = fmt.Sprint(typ, " ", n)
			default:
				elements[j] = fmt.Sprintf("%s %.2f", typ, float64(n)/4)
			}
		}
		fmt.Fprintf(&text, "@t%d = constant [%d x %s] [%s]\n", i, len(elements), typ, strings.Join(elements, ", "))
	}
	return text.String()
}

// Documents pack their tables, and the compiler does not.
func TestPackedTablesGiveTheSameBitcode(t *testing.T) {
	text := randomTables()
	m, err := Parse("", text)
	if err != nil {
		t.Fatal(err)
	}
	want, err := bitcode.Write(m, bitcode.Encoding{})
	if got := mustAssemble(t, text, bitcode.Encoding{}); err != nil || !bytes.Equal(got, want) || !checkListing(t, got) {
		t.Errorf("the bitcode differs, or its listing is inexact (%v)", err)
	}
}

func TestLLVMReadsPackedTables(t *testing.T) {
	text := randomTables()
	data, tables := mustAssemble(t, text, bitcode.Encoding{}), regexp.MustCompile(`(?s)@t0 .*`)
	want := tables.FindString(asLLVMSeesIt(t, text))
	sameText(t, tables.FindString(asLLVMSeesIt(t, data)), want)
	sameText(t, tables.FindString(asLLVMSeesIt(t, exactListing(t, data).Text)), want)
}

func TestATableIsOneConstant(t *testing.T) {
	m, _, err := bitcode.Read(mustAssemble(t, "@t = constant [3 x i16] [i16 7, i16 -1, i16 9]", bitcode.Encoding{}))
	if err != nil {
		t.Fatal(err)
	}
	if table := m.Globals[0].Init; table.Op != ir.OpData || table.Datum(1) != 0xffff {
		t.Errorf("got %s", Print(m))
	}
}

func TestFaultsInATable(t *testing.T) {
	for elements, want := range map[string]string{
		"i32 1":               "1:23: [2 x i32] has 2 parts",
		"i32 1, i32 2, i32 3": "1:23: [2 x i32] has 2 parts",
		"i32 1, i64 2":        "1:31: expected a part of type i32, not i64",
		"i32 1, i32 2.5":      "1:35: '2.5' is not a value of type i32",
	} {
		if _, err := Assemble("@t = global [2 x i32] ["+elements+"]", bitcode.Encoding{}); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s\n got %v\nwant %s", elements, err, want)
		}
	}
}
