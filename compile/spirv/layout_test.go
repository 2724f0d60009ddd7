package spirv_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/gpuobj/gpuobj/compile/spirv"
	"github.com/gpuobj/gpuobj/compile/spirv/vktest"
	"github.com/gpuobj/gpuobj/container/reftool"
)

// randomStructs declares some nested structs, and returns the path to each scalar of the last, Top.
func randomStructs(random *rand.Rand, matrixScalar string) (text string, scalars []string) {
	var inner string
	for _, name := range []string{"Low", "Middle", "Top"} {
		var members string
		var all []string
		for i := range 2 + random.IntN(4) {
			member := fmt.Sprint("m", i)
			kind, paths := []string{"float", "uint", "double", "float16_t"}[random.IntN(4)], []string{""}
			switch rows, columns := 1+random.IntN(4), 2+random.IntN(3); random.IntN(5) {
			case 0, 1:
				kind, paths = fmt.Sprint(kind, columns), indexed(columns, paths)
			case 2:
				order := []string{"row_major", "column_major"}[random.IntN(2)]
				kind, paths = fmt.Sprintf("%s %s%dx%d", order, matrixScalar, rows, columns), indexed(rows, indexed(columns, paths))
			case 3:
				if inner != "" {
					kind, paths = inner, scalars
				}
			}
			declarator := member
			if random.IntN(4) == 0 {
				declarator, paths = member+"[2]", indexed(2, paths)
			}
			members += kind + " " + declarator + "; "
			for _, path := range paths {
				all = append(all, "."+member+path)
			}
		}
		text, inner, scalars = text+"struct "+name+" { "+members+"};\n", name, all
	}
	return text, scalars
}

func indexed(n int, paths []string) (longer []string) {
	for i := range n {
		for _, path := range paths {
			longer = append(longer, fmt.Sprintf("[%d]%s", i, path))
		}
	}
	return longer
}

var layoutFlags = [...]string{
	spirv.RelaxedLayout: "-O3", spirv.GLLayout: "-fvk-use-gl-layout",
	spirv.DXLayout: "-fvk-use-dx-layout", spirv.ScalarLayout: "-fvk-use-scalar-layout",
}

// eachLayout makes a shader that numbers the scalars of a struct in one buffer element, copies
// the struct whole to the next, and lists that one's scalars. Constants stays zero.
func eachLayout(t *testing.T, matrixScalars []string, test func(t *testing.T, text string, scalars int, o spirv.Options)) {
	for seed := range 16 {
		structs, scalars := randomStructs(rand.New(rand.NewPCG(uint64(seed), 0)), matrixScalars[seed/8%len(matrixScalars)])
		var fill, list strings.Builder
		for i, path := range scalars {
			fmt.Fprintf(&fill, "Data[0]%s = %d;\n", path, i)
			fmt.Fprintf(&list, "Out[%d] = Data[1]%s;\n", i, path)
		}
		text := structs + `
			RWStructuredBuffer<Top> Data; RWStructuredBuffer<uint> Out; cbuffer Constants { Top zero; float16_t after; }
			[numthreads(1, 1, 1)] void main() {` + fill.String() + `
				Top copy = Data[0];
				if (after != 0) copy = zero;
				Data[1] = copy;` + list.String() + "}"
		o := spirv.Options{Layout: spirv.Layout(seed % 4), Target: []spirv.Target{spirv.Vulkan1_0, spirv.Vulkan1_3}[seed/4%2]}
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			test(t, text, len(scalars), o)
		})
	}
}

func TestLayoutsHoldTheirData(t *testing.T) {
	eachLayout(t, []string{"float", "int"}, func(t *testing.T, text string, scalars int, o spirv.Options) {
		_, module := compile(t, "cs_6_2", text, o)
		validate(t, module, o)
		results := vktest.Run(t, vktest.Dispatch{Module: module, Buffers: []vktest.Buffer{
			{Data: make([]byte, 1<<16)}, {Binding: 1, Data: make([]byte, 4*scalars)},
			{Binding: 2, Uniform: true, Data: make([]byte, 1<<16)},
		}})
		want := make([]uint32, scalars)
		for i := range want {
			want[i] = uint32(i)
		}
		if got := vktest.Values[uint32](results[1]); !slices.Equal(got, want) {
			t.Errorf("got %v from\n%s", got, text)
		}
	})
}

// Each word of the raw buffer is its own number.
func TestRawStructsFollowTheLayout(t *testing.T) {
	const text = `
		struct Vertex { uint3 position, normal; uint2 uv[2]; };
		struct Edge { uint weight; Vertex ends[2]; };
		ByteAddressBuffer In; RWByteAddressBuffer Out;
		[numthreads(1, 1, 1)] void main() {
			Edge e = In.Load<Edge>(4);
			Out.Store<Vertex>(0, e.ends[1]);
		}`
	std430 := []uint32{17, 18, 19, 0, 21, 22, 23, 0, 25, 26, 27, 28}
	packed := []uint32{12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 0, 0}
	for layout, want := range [...][]uint32{
		spirv.RelaxedLayout: std430, spirv.GLLayout: std430, spirv.DXLayout: packed, spirv.ScalarLayout: packed,
	} {
		check := func(t *testing.T, module []byte) {
			words := make([]uint32, 32)
			for i := range words {
				words[i] = uint32(i)
			}
			buffers := []vktest.Buffer{{Data: vktest.Bytes(words...)}, {Binding: 1, Data: make([]byte, 4*len(want))}}
			if got := vktest.Values[uint32](vktest.Run(t, vktest.Dispatch{Module: module, Buffers: buffers})[1]); !slices.Equal(got, want) {
				t.Errorf("got %v, want %v", got, want)
			}
		}
		t.Run(layoutFlags[layout], func(t *testing.T) {
			_, module := compile(t, "cs_6_2", text, spirv.Options{Layout: spirv.Layout(layout)})
			check(t, module)
			t.Run("dxc", func(t *testing.T) {
				path := reftool.File(t, "raw.hlsl", []byte(text))
				check(t, reftool.Run(t, nil, "dxc", "-spirv", "-T", "cs_6_2", layoutFlags[layout], path, "-Fo", "/dev/stdout"))
			})
		})
	}
}

func TestLayoutsAgainstDXC(t *testing.T) {
	eachLayout(t, []string{"float"}, func(t *testing.T, text string, _ int, o spirv.Options) {
		m, _ := compile(t, "cs_6_2", text, o)
		hasInterfaceOfDXC(t, m, reftool.File(t, "layout.hlsl", []byte(text)), "-T", "cs_6_2", "-enable-16bit-types", layoutFlags[o.Layout])
	})
}
