package spirvbin

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/gpuobj/gpuobj/container/reftool"
)

// agreesWithSPIRVTools checks that spirv-dis prints m as we do, and that spirv-as reads that as we do.
func agreesWithSPIRVTools(t *testing.T, m *Module) {
	t.Helper()
	theirs := string(reftool.Run(t, marshal(t, m), "spirv-dis", "--no-color", "-"))
	sameLines(t, m.String(), theirs)

	assembled, err := Parse(reftool.Run(t, []byte(theirs), "spirv-as", "-o", "-", "--preserve-numeric-ids", "-"))
	if err != nil {
		t.Fatal(err)
	}
	sameLines(t, listing(assemble(t, theirs), Style{Compact: true}), listing(assembled, Style{Compact: true}))
}

func TestSampleAgainstSPIRVTools(t *testing.T) {
	m := assemble(t, sample)
	agreesWithSPIRVTools(t, m)
	if theirs := reftool.Run(t, []byte(sample), "spirv-as", "-o", "-", "-"); !bytes.Equal(theirs[20:], marshal(t, m)[20:]) {
		t.Error("bare names are not numbered as spirv-as numbers them")
	}
}

func TestLiteralsAgainstSPIRVTools(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var text strings.Builder
	for id, scalar := range []string{"Float 16", "Float 16 BFloat16KHR", "Float 32", "Float 64", "Int 32 1", "Int 64 0"} {
		fmt.Fprintf(&text, "%%t%d = OpType%s\n", id, scalar)
		format := formatOfType(assemble(t, "%t = OpType"+scalar).Instructions[0])
		for i := range 400 {
			n := random.Uint64() >> (64 - format.width) >> (i % 2 * random.IntN(int(format.width)))
			fmt.Fprintf(&text, "%%c%d_%d = OpConstant %%t%[1]d !%[3]d", id, i, uint32(n))
			if format.words() == 2 {
				fmt.Fprintf(&text, " !%d", n>>32)
			}
			text.WriteByte('\n')
		}
	}
	agreesWithSPIRVTools(t, assemble(t, text.String()))
}

func TestBuiltInNamesAgainstSPIRVTools(t *testing.T) {
	var decorations, variables string
	for _, b := range KindBuiltIn.Entries() {
		if b.Value <= uint32(BuiltInDeviceIndex) {
			decorations += fmt.Sprintf("OpDecorate %%%d BuiltIn %s\n", b.Value+2, b.Name)
			variables += fmt.Sprintf("%%%d = OpVariable %%1 Input\n", b.Value+2)
		}
	}
	agreesWithSPIRVTools(t, assemble(t, decorations+"%1 = OpTypeBool\n"+variables))
}
