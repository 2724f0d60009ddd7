package opt_test

import (
	"flag"
	"fmt"
	"slices"
	"testing"

	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/compile/opt"
)

var seeds = flag.Uint64("seeds", 200, "how many random programs to optimise")

func TestRandomProgramsKeepTheirMeaning(t *testing.T) {
	for seed := range *seeds {
		for _, options := range []opt.Options{{Structured: true}, {Scalar: true}} {
			t.Run(fmt.Sprintf("seed=%d,structured=%t", seed, options.Structured), func(t *testing.T) {
				_, before := randomModule(seed)
				m, after := randomModule(seed)
				if err := opt.Optimize(m, options); err != nil {
					t.Fatal(err)
				}
				if err := ir.Verify(m); err != nil {
					t.Fatal(err)
				}
				for _, in := range [][2]int32{{0, 1}, {2, -1}, {7, 2}, {1, 0}} {
					if got, want := trace(after, in[0], in[1]), trace(before, in[0], in[1]); !slices.Equal(got, want) {
						t.Fatalf("on %v: got %v, want %v", in, got, want)
					}
				}
			})
		}
	}
}
