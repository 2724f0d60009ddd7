package dxil_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/gpuobj/gpuobj/container/reftool"
	"github.com/gpuobj/gpuobj/dxbc"
)

var seeds = flag.Uint64("seeds", 12, "how many random shaders to try")

func forSeeds(t *testing.T, test func(*testing.T, *rand.Rand)) {
	for seed := range *seeds {
		t.Run(fmt.Sprint("seed=", seed), func(t *testing.T) {
			t.Parallel()
			test(t, rand.New(rand.NewPCG(seed, 0)))
		})
	}
}

func oneOf(r *rand.Rand, choices ...string) string { return choices[r.IntN(len(choices))] }

// withDXC returns the path of what dxc makes of a source file, and its container.
func withDXC(t *testing.T, path, profile, entry string, flags ...string) (string, *dxbc.Container) {
	t.Helper()
	output := filepath.Join(t.TempDir(), "theirs")
	reftool.Run(t, nil, "dxc", append(flags, path, "-T", profile, "-E", entry, "-Fo", output)...)
	data, err := os.ReadFile(output)
	if err != nil {
		t.Fatal(err)
	}
	return output, parse(t, data)
}

func randomInputs(r *rand.Rand) []string {
	inputs := []string{
		"float4 position : SV_Position", oneOf(r, "float clip[2] : SV_ClipDistance", "float3 clip : SV_ClipDistance, float2 cull : SV_CullDistance"),

		"uint layer : SV_RenderTargetArrayIndex", "bool front : SV_IsFrontFace", "uint id : SV_PrimitiveID",
	}
	r.Shuffle(len(inputs), reflect.Swapper(inputs))
	inputs = inputs[:r.IntN(3)]
	for i := range 4 + r.IntN(10) {
		scalar := oneOf(r, "float", "float", "centroid float", "noperspective float", "uint", "min16float")
		input := fmt.Sprintf("%s%d a%d%s : %s%d", scalar, 1+r.IntN(4), i, oneOf(r, "", "", "[2]"), oneOf(r, "A", "B"), 2*i)
		inputs = slices.Insert(inputs, r.IntN(len(inputs)+1), input)
	}
	return inputs
}

func TestSignaturesPackStably(t *testing.T) {
	forSeeds(t, func(t *testing.T, r *rand.Rand) {
		inputs := randomInputs(r)
		source := func(n int) string {
			return "float main(" + strings.Join(inputs[:n], ", ") + ") : SV_Target { return 0; }"
		}
		rows := func(c *dxbc.Container) []dxbc.Parameter { return dxbc.Find[*dxbc.Signature](c, "ISG1").Parameters }
		data := mustCompile(t, "ps_6_0", source(len(inputs)))
		all, taken := rows(parse(t, data)), [32]uint8{}
		for _, row := range all {
			if taken[row.Register]&row.Mask != 0 {
				t.Errorf("%+v overlaps another row", row)
			}
			taken[row.Register] |= row.Mask
		}
		for _, row := range rows(parse(t, mustCompile(t, "ps_6_0", source(len(inputs)/2)))) {
			if !slices.Contains(all, row) {
				t.Errorf("%+v moves when more inputs follow it", row)
			}
		}
		t.Run("dxc", func(t *testing.T) {
			_, theirs := withDXC(t, reftool.File(t, "random.hlsl", []byte(source(len(inputs)))), "ps_6_0", "main")
			if !slices.Equal(all, rows(theirs)) {
				t.Errorf("for %s\ngot  %v\nwant %v", source(len(inputs)), all, rows(theirs))
			}
		})
	})
}

// randomStructs declares structs S0 to Sn, and returns an expression for one scalar in each member of the last.
func randomStructs(r *rand.Rand, n int) (declarations string, scalars []string) {
	for level := range n + 1 {
		inner := scalars
		declarations, scalars = declarations+fmt.Sprintf("struct S%d {", level), nil
		for i := range 1 + r.IntN(5) {
			rows, columns := 2+r.IntN(3), 2+r.IntN(3) // dxc misreads a matrix that starts within a row
			t, paths := fmt.Sprint(oneOf(r, "uint", "uint64_t"), columns), []string{"[1]"}
			if kind := r.IntN(4); kind == 0 {
				t = fmt.Sprintf("%s uint%dx%d", oneOf(r, "row_major", "column_major"), rows, columns)
				paths[0] = fmt.Sprintf("._m%d%d", r.IntN(rows), r.IntN(columns))
			} else if kind == 1 && level > 0 {
				t, paths = fmt.Sprint("S", level-1), inner[len(inner)-1:]
			}
			dimension, index := "", ""
			if r.IntN(4) == 0 {
				dimension, index = "[2]", "[one]"
			}
			declarations += fmt.Sprintf("%s m%d%s;", t, i, dimension)
			scalars = append(scalars, fmt.Sprintf(".m%d%s%s", i, index, paths[0]))
		}
		declarations += "};\n"
	}
	return declarations, scalars
}

// TestBuffersAreLaidOutAsByDXC runs both compilers' code, which tells where it finds each member.
func TestBuffersAreLaidOutAsByDXC(t *testing.T) {
	forSeeds(t, func(t *testing.T, r *rand.Rand) {
		declarations, scalars := randomStructs(r, 1)
		var statements string
		for _, path := range scalars {
			statements += fmt.Sprintf("put(uint(constants%s)); put(uint(elements[0]%[1]s));", path)
		}
		text := program(declarations+"ConstantBuffer<S1> constants; StructuredBuffer<S1> elements;", statements)
		_, theirs := withDXC(t, reftool.File(t, "random.hlsl", []byte(text)), "cs_6_3", "main")
		if got, want := execute(t, parse(t, mustCompile(t, "cs_6_3", text))), execute(t, theirs); !slices.Equal(got, want) {
			t.Errorf("for %s\ngot  %v\nwant %v", text, got, want)
		}
	})
}
