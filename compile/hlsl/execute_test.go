package hlsl_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/gpuobj/gpuobj/compile"
	"github.com/gpuobj/gpuobj/compile/hlsl"
	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/compile/spirv"
	"github.com/gpuobj/gpuobj/compile/spirv/vktest"
	"github.com/gpuobj/gpuobj/container/reftool"
)

var computeProfile = hlsl.Profile{Stage: ir.Compute, Major: 6, Minor: 6}

func compileCompute(t *testing.T, name, text string, opts hlsl.Options) []byte {
	t.Helper()
	opts.Profile = computeProfile
	result, err := compile.Compile(name, []byte(text), compile.Options{
		Target: compile.SPIRV, HLSL: opts, SPIRV: spirv.Options{Target: spirv.Vulkan1_2, Unoptimized: opts.Unoptimized},
	})
	if err != nil {
		t.Fatal(err)
	}
	return result.Binary
}

// runExpectations executes a shader that includes expect.hlsli.
func runExpectations(t *testing.T, module []byte, text string) {
	t.Helper()
	out := vktest.Run(t, vktest.Dispatch{Module: module, Buffers: []vktest.Buffer{
		{Binding: 0, Data: make([]byte, 4096)}, {Binding: 1, Data: make([]byte, 256)},
	}})
	results, lines := vktest.Values[uint32](out[0]), strings.Split(text, "\n")
	if written := strings.Count(text, " EXPECT(") + strings.Count(text, " NEAR("); int(results[1]) != written {
		t.Errorf("%d checks ran, of %d", results[1], written)
	}
	for _, line := range results[3:][:results[2]] {
		t.Errorf("line %d failed: %s", line, lines[line-1])
	}
}

func eachRunFile(t *testing.T, test func(t *testing.T, path, text string, version hlsl.Version)) {
	paths, _ := filepath.Glob("testdata/run/*.hlsl")
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		version := hlsl.Version2021
		if strings.Contains(path, "2018") {
			version = hlsl.Version2018
		}
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			test(t, path, string(text), version)
		})
	}
}

func TestExecution(t *testing.T) {
	eachRunFile(t, func(t *testing.T, path, text string, version hlsl.Version) {
		for _, plain := range []bool{false, true} {
			runExpectations(t, compileCompute(t, path, text, hlsl.Options{Version: version, Unoptimized: plain}), text)
		}
	})
}

// runAsFor executes, as SPIR-V, what the front end makes of a text for a target. The result is its one buffer.
func runAsFor(t *testing.T, target, text string, version hlsl.Version, size int) []byte {
	t.Helper()
	opts := compile.Options{Target: target, HLSL: hlsl.Options{Profile: computeProfile, Version: version}}
	m, _, err := hlsl.Compile("t.hlsl", text, opts.FrontEnd())
	if err != nil {
		t.Fatal(err)
	}
	module, err := spirv.Compile(m, spirv.Options{})
	if err != nil {
		t.Fatal(err)
	}
	binary, err := module.MarshalBinary()
	if err != nil {
		t.Fatal(err)
	}
	return vktest.Run(t, vktest.Dispatch{Module: binary, Buffers: []vktest.Buffer{{Data: make([]byte, size)}}})[0]
}

// The expected values are those that DXC's output for each target computes.
func TestRulesThatDifferByTarget(t *testing.T) {
	const text = `RWByteAddressBuffer results;
		int next(inout int n) { return n++; }
		struct S { int a; int digits(int b, int c) { return 100 * a + 10 * b + c; } };
		void both(out float a, out float b) { a = 1; b = 2; }
		[numthreads(1, 1, 1)] void main() {
			S s[2] = {7, 8};
			int n = 0, last;
			results.Store(0, s[next(n)].digits(next(n), next(n)));
			results.Store(4, mad(next(n), 10, next(n)));
			both(last, last);
			results.Store(8, last);
			row_major int2x2 rows = {1, 2, 3, 4};
			results.Store(12, rows);
			results.Store<column_major int2x2>(28, rows);
			static const bool enabled = false;
			results.Store(44, enabled ? next(n) : next(n));
		}`
	for _, c := range []struct {
		target  string
		version hlsl.Version
		want    []int32
	}{
		{compile.SPIRV, hlsl.Version2021, []int32{712, 34, 2, 1, 3, 2, 4, 1, 3, 2, 4, 5}},
		{compile.SPIRV, hlsl.Version2018, []int32{712, 34, 2, 1, 3, 2, 4, 1, 3, 2, 4, 6}},
		{compile.DXIL, hlsl.Version2021, []int32{721, 43, 2, 1, 2, 3, 4, 1, 3, 2, 4, 5}},
		{compile.DXIL, hlsl.Version2018, []int32{721, 43, 2, 1, 2, 3, 4, 1, 3, 2, 4, 5}},
	} {
		if got := vktest.Values[int32](runAsFor(t, c.target, text, c.version, 4*len(c.want))); !slices.Equal(got, c.want) {
			t.Errorf("for %s, HLSL %v: got %v, want %v", c.target, c.version, got, c.want)
		}
	}
}

// dxcPath skips the test without dxc, even in CI, since no distribution packages it.
func dxcPath(t *testing.T) string {
	dxc, err := exec.LookPath("dxc")
	if err != nil {
		t.Skip("dxc is not installed")
	}
	return dxc
}

// TestDXCMeetsTheExpectations checks the tests themselves.
func TestDXCMeetsTheExpectations(t *testing.T) {
	dxc := dxcPath(t)
	eachRunFile(t, func(t *testing.T, path, text string, version hlsl.Version) {
		text = regexp.MustCompile(".*// not for dxc.*").ReplaceAllString(text, "")
		object := filepath.Join(t.TempDir(), "out.spv")
		args := []string{
			"-spirv", "-fspv-target-env=vulkan1.2", "-T", "cs_6_6", "-HV", fmt.Sprint(version),
			"-I", filepath.Dir(path), "-Fo", object, reftool.File(t, "test.hlsl", []byte(text)),
		}
		if out, err := exec.Command(dxc, args...).CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, out)
		}
		module, err := os.ReadFile(object)
		if err != nil {
			t.Fatal(err)
		}
		runExpectations(t, module, text)
	})
}
