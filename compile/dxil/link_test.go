package dxil_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/gpuobj/gpuobj/compile/dxil"
	"github.com/gpuobj/gpuobj/compile/llvm"
	"github.com/gpuobj/gpuobj/container/reftool"
	"github.com/gpuobj/gpuobj/dxbc"
)

const sharedTypes = `
	enum Side { Left, Right };
	struct Part { uint3 v; uint2x3 m; row_major uint2x3 r; bool on; uint list[2][2]; };`

const exports = sharedTypes + `
	uint firstSerial() { uint n = 0; while (n * n < 1600) n++; return n; }
	static uint next = firstSerial();
	namespace calls { export uint serial() { return next++; } }
	export uint pick(uint2 v, Side side) { return v[side]; }
	export uint pick(uint2x3 m) { return m._12 * 10 + m._21; }
	export uint2x3 twice(uint2x3 m) { return 2 * m; }
	export void swap(inout uint2x3 a, inout row_major uint2x3 b) { uint2x3 c = a; a = b; b = c; }
	export Part change(Part p, uint2 steps[2], out bool was) {
		was = p.on;
		p.v.y += steps[1].x; p.m._12 += 100; p.r._12 += 200; p.list[1][0] += 300;
		return p;
	}`

const imports = sharedTypes + `
	namespace calls { uint serial(); }
	uint pick(uint2 v, Side side);
	uint pick(uint2x3 m);
	uint2x3 twice(uint2x3 m);
	void swap(inout uint2x3 a, inout row_major uint2x3 b);
	Part change(Part p, uint2 steps[2], out bool was);`

const linkedStatements = `
	uint2x3 a = {one, 2, 3, 4, 5, 6}, b = twice(a);
	put(pick(uint2(7, 8), Right)); put(pick(a)); put(b[0]);
	swap(a, b); put(a._13); put(b._21);
	Part p = {one, 2, 3, b, a, true, 1, 2, 3, 4};
	uint2 steps[2] = {1, 2, 30, 4};
	bool was;
	p = change(p, steps, was);
	put(p.v); put(p.m[0]); put(p.r[0]); put(p.list[1][0]); put(uint(was));
	put(calls::serial()); put(calls::serial());`

// TestLibrariesLinkWithDXCs has DXC link libraries from either compiler, and runs the result.
func TestLibrariesLinkWithDXCs(t *testing.T) {
	want := []uint32{8, 24, 2, 4, 6, 6, 4, 1, 32, 3, 1, 102, 3, 2, 204, 6, 303, 1, 40, 41}
	caller := strings.Replace(program(imports, linkedStatements), "[numthreads", `[shader("compute")] [numthreads`, 1)
	for _, compilers := range []string{"ours ours", "ours dxc", "dxc ours"} {
		t.Run(compilers, func(t *testing.T) {
			t.Parallel()
			var paths []string
			for i, compiler := range strings.Fields(compilers) {
				text := [...]string{caller, exports}[i]
				path := reftool.File(t, "library", mustCompile(t, "lib_6_3", text))
				if reftool.Run(t, nil, "dxv", path); compiler == "dxc" {
					reftool.Run(t, nil, "dxc", "-T", "lib_6_3", reftool.File(t, "a.hlsl", []byte(text)), "-Fo", path)
				}
				paths = append(paths, path)
			}
			if compilers == "ours dxc" { // the linker wants a library with a compiler's version to come first
				slices.Reverse(paths)
			}
			linked := filepath.Join(t.TempDir(), "linked")
			reftool.Run(t, nil, "dxc", "-link", "-T", "cs_6_3", "-E", "main", strings.Join(paths, ";"), "-Fo", linked)
			data, err := os.ReadFile(linked)
			if err != nil {
				t.Fatal(err)
			}
			if got := execute(t, parse(t, data)); !slices.Equal(got, want) {
				t.Errorf("got %v, want %v", got, want)
			}
		})
	}
}

func TestExportsHaveMangledAndPlainNames(t *testing.T) {
	data := mustCompile(t, "lib_6_3", exports+`
		[shader("miss")] void sky(inout Part p) {}
		[shader("pixel")] void shade() {}`)
	var got []string
	for _, f := range dxbc.Find[*dxbc.RuntimeData](parse(t, data), "RDAT").Functions {
		got = append(got, f.UnmangledName+" "+strings.TrimPrefix(f.Name, "\x01"))
	}
	want := []string{ // as DXC 1.9 prints them
		"change ?change@@YA?AUPart@@U1@Y01V?$vector@I$01@@AIA_N@Z",
		"pick ?pick@@YAIV?$matrix@I$01$02@@@Z",
		"pick ?pick@@YAIV?$vector@I$01@@W4Side@@@Z",
		"serial ?serial@calls@@YAIXZ",
		"shade shade",
		"sky ?sky@@YAXUPart@@@Z",
		"swap ?swap@@YAXAIAV?$matrix@I$01$02@@0@Z",
		"twice ?twice@@YA?AV?$matrix@I$01$02@@V1@@Z",
	}
	if slices.Sort(got); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestPayloadQualifiersAreRecorded(t *testing.T) {
	const text = `
		struct [raypayload] P { float4 color : read(caller) : write(miss, closesthit); uint depth : write(caller) : read(anyhit); };
		[shader("miss")] void sky(inout P p) { p.color = 1; }`
	masks := regexp.MustCompile(`(?s)dxrPayloadAnnotations.*!\{i32 0, i32 545\}.*!\{i32 0, i32 4098\}`)
	for _, test := range []struct {
		profile string
		options dxil.Options
		want    bool
	}{
		{"lib_6_7", dxil.Options{}, true}, {"lib_6_7", dxil.Options{NoPayloadQualifiers: true}, false},
		{"lib_6_6", dxil.Options{}, false}, {"lib_6_6", dxil.Options{PayloadQualifiers: true}, true},
	} {
		data, err := compileHLSL(test.profile, text, test.options)
		if err != nil {
			t.Fatal(err)
		}
		listing, err := llvm.Disassemble(dxbc.Find[*dxbc.Program](parse(t, data), "DXIL").Bitcode)
		if err != nil || masks.MatchString(listing.Text) != test.want {
			t.Errorf("%s with %+v: %v\n%s", test.profile, test.options, err, listing.Text)
		}
		validate(t, data)
	}
}
