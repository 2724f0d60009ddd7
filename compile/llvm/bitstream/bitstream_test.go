package bitstream

import (
	"flag"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gpuobj/gpuobj/container/reftool"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // the command line, which is parsed later, still wins
	os.Exit(m.Run())
}

const magic = "TEST"

func TestRecordsSurvive(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		w := NewWriter([]byte(magic))
		width, chunk := rapid.IntRange(1, 32).Draw(t, "width"), rapid.IntRange(2, 32).Draw(t, "chunk")
		abbrev := Abbrev{Literal(7), Fixed(width), Array(), VBR(chunk)}
		w.Share(Shared{9, []Abbrev{abbrev}})
		w.Enter(9, rapid.IntRange(3, 32).Draw(t, "id width"))
		ids := []int{Unabbreviated, FirstAbbrev, w.Define(abbrev...)}
		records := rapid.SliceOf(rapid.SliceOfN(rapid.Uint64(), 1, 9)).Draw(t, "records")
		for i, fields := range records {
			fields[0] &= 1<<width - 1
			w.Record(ids[i%len(ids)], 7, fields...)
		}
		w.End()

		r := NewReader(w.Bytes())
		if r.Next() != Block || r.Code != 9 {
			t.Fatalf("no block: %v", r.Err())
		}
		r.Enter()
		for _, fields := range records {
			if r.Next() != Record || r.Code != 7 || !slices.Equal(r.Fields, fields) {
				t.Fatalf("got %d %v, want %v: %v", r.Code, r.Fields, fields, r.Err())
			}
		}
		if block, stream := r.Next(), r.Next(); block != End || stream != End || r.Err() != nil {
			t.Fatalf("no end: %v", r.Err())
		}
	})
}

func TestSigned(t *testing.T) {
	for n, field := range map[int64]uint64{0: 0, 3: 6, -3: 7, math.MinInt64: 1, math.MaxInt64: math.MaxUint64 - 1} {
		if Signed(n) != field || Unsign(field) != n {
			t.Errorf("%d gives %d, and %d gives %d", n, Signed(n), field, Unsign(field))
		}
	}
}

func TestLLVMReadsIt(t *testing.T) {
	w := NewWriter([]byte(magic))
	w.Enter(40, 3)
	w.Record(w.Define(Fixed(4), VBR(3), Array(), Char6()), 5, 1<<40, 'a', 'Z', '_')
	w.End()
	dump := string(reftool.Run(t, w.Bytes(), "llvm-bcanalyzer", "-dump"))
	if want := "<UnknownCode5 abbrevid=4 op0=1099511627776 op1=97 op2=90 op3=95/>"; !strings.Contains(dump, want) {
		t.Errorf("want %s in\n%s", want, dump)
	}
}

func TestCountsAreNotTrusted(t *testing.T) {
	w := NewWriter([]byte(magic))
	w.Enter(9, 3)
	w.fixed(Unabbreviated, 3)
	w.vbr(1, 6)
	w.vbr(1<<50, 6)
	w.End()
	r := NewReader(w.Bytes())
	r.Next()
	if r.Enter(); r.Next() != End || r.Err() == nil || !strings.Contains(r.Err().Error(), "do not fit") {
		t.Fatal(r.Err())
	}
}
