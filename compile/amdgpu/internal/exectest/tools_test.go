package exectest

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gpuobj/gpuobj/compile/amdgpu"
	"github.com/gpuobj/gpuobj/compile/amdgpu/internal/emulator"
	"github.com/gpuobj/gpuobj/compile/llvm"
	"github.com/gpuobj/gpuobj/container/reftool"
)

var (
	targetList = flag.String("targets", "gfx900,gfx942,gfx1030,gfx1100,gfx1200",
		"the processors to test; NAME-w64 is wave64")
	keep  = flag.String("keep", "", "a folder to leave the IR and the code objects in")
	trace = flag.Bool("trace", false, "print every instruction that runs")
)

// target is a processor's name, with "-w64" if its waves are to have 64 lanes rather than 32.
type target string

func (t target) options() amdgpu.Options {
	if name, wave64 := strings.CutSuffix(string(t), "-w64"); wave64 {
		return amdgpu.Options{Target: name, WaveSize: 64}
	}
	return amdgpu.Options{Target: string(t)}
}

func targets() (all []target) {
	for name := range strings.SplitSeq(*targetList, ",") {
		all = append(all, target(name))
	}
	return all
}

// forTargets runs a subtest for each target, side by side.
func forTargets(t *testing.T, test func(*testing.T, target)) {
	for _, tg := range targets() {
		t.Run(string(tg), func(t *testing.T) {
			t.Parallel()
			test(t, tg)
		})
	}
}

// clang returns the optimized IR of an OpenCL C file, without the callable copy that clang makes of each kernel.
func clang(t testing.TB, tg target, path string, more ...string) []byte {
	opts := tg.options()
	args := []string{
		"-cl-std=CL2.0", "-target", "amdgcn-amd-amdhsa", "-mcpu=" + opts.Target, "-nogpulib", "-O2",
		"-S", "-emit-llvm", "-w", "-cl-fp32-correctly-rounded-divide-sqrt",
		"-Xclang", "-fdenormal-fp-math-f32=ieee",
		"-mllvm", "-amdgpu-internalize-symbols", "-Itestdata", "-o", "-", path,
	}
	if opts.WaveSize == 64 {
		args = append(args, "-mwavefrontsize64")
	}
	return reftool.Run(t, nil, "clang", append(args, more...)...)
}

// compiler turns IR into a linked code object.
type compiler func(t testing.TB, tg target, ir []byte) []byte

func llc(t testing.TB, tg target, ir []byte) []byte {
	return reftool.Run(t, nil, "ld.lld", "-shared", "-o", "-", reftool.File(t, "kernels.o", llcObject(t, tg, ir)))
}

func llcObject(t testing.TB, tg target, ir []byte) []byte {
	opts := tg.options()
	args := []string{"-O2", "-mcpu=" + opts.Target, "-filetype=obj"}
	if opts.WaveSize == 64 {
		args = append(args, "-mattr=+wavefrontsize64")
	}
	return reftool.Run(t, ir, "llc", args...)
}

// load compiles IR for the emulator.
func load(t testing.TB, compile compiler, tg target, ir []byte) *emulator.Object {
	t.Helper()
	save(t, ".ll", ir)
	data := compile(t, tg, ir)
	save(t, ".hsaco", data)
	object, err := emulator.Load(data)
	if err != nil {
		t.Fatal(err)
	}
	return object
}

// save writes a file named after the test, if -keep asks for it.
func save(t testing.TB, extension string, data []byte) {
	if *keep != "" {
		name := strings.ReplaceAll(t.Name(), "/", ".") + extension
		if err := os.WriteFile(filepath.Join(*keep, name), data, 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

func ours(t testing.TB, tg target, text []byte) []byte { return build(t, text, tg.options()) }

func build(t testing.TB, text []byte, opts amdgpu.Options) []byte {
	m, err := llvm.Parse("kernels.ll", string(text))
	if err != nil {
		t.Fatal(err)
	}
	program, err := amdgpu.Compile(m, opts)
	if err != nil {
		t.Fatal(err)
	}
	data, err := program.Object.MarshalBinary()
	if err != nil {
		t.Fatal(err)
	}
	return data
}
