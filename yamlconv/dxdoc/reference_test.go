package dxdoc_test

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gpuobj/gpuobj/container/reftool"
	"github.com/gpuobj/gpuobj/yamlconv"
	"github.com/gpuobj/gpuobj/yamlconv/internal/doctest"
)

// These files hold nothing that LLVM would lose, so the two tools must agree in full.
func TestSameAsLLVM(t *testing.T) {
	for _, name := range []string{"pixel", "hull"} {
		data := build(t, document(t, name))
		theirs := string(reftool.Run(t, data, "obj2yaml"))
		if ours := dump(t, data, yamlconv.DumpOptions{LLVM: true}); ours != theirs {
			t.Errorf("we print\n%s\nand LLVM\n%s", ours, theirs)
		}
		if !bytes.Equal(reftool.Run(t, []byte(theirs), "yaml2obj"), data) || !bytes.Equal(build(t, theirs), data) {
			t.Errorf("%s: LLVM's document builds other bytes", name)
		}
	}
}

func edited(t *testing.T, data []byte, old, replacement string) string {
	t.Helper()
	return reftool.File(t, "edited", build(t, replace(t, dump(t, data, yamlconv.DumpOptions{}), old, replacement)))
}

func contains(t *testing.T, listing []byte, want string) {
	t.Helper()
	if !bytes.Contains(listing, []byte(want)) {
		t.Errorf("no %q in\n%s", want, listing)
	}
}

func TestLLVMSeesAnEditedConstant(t *testing.T) {
	file := edited(t, build(t, document(t, "pixel")), "2.500000e-01", "7.5")
	reftool.Run(t, nil, "llvm-objcopy", "--dump-section=DXIL="+file+".bc", file, os.DevNull)
	contains(t, reftool.Run(t, nil, "llvm-dis", "-o", "-", file+".bc"), "%1, 7.500000e+00")
}

// The same shader in model 5. Wine checks the checksum before it reads the code.
func TestWineSeesAnEditedConstant(t *testing.T) {
	file := edited(t, build(t, `--- !dxcontainer
Parts:
  - {Name: ISGN, Signature: {Parameters: [{Name: TEXCOORD, CompType: Float32, Mask: 1, ExclusiveMask: 1}]}}
  - {Name: OSGN, Signature: {Parameters: [{Name: SV_Target, CompType: Float32, Mask: 1}]}}
  - Name: SHEX
    Code: |
      ps_5_0
      dcl_input_ps linear v0.x
      dcl_output o0.x
      mul o0.x, v0.x, l(0.25)
      ret
`), "l(0.250000)", "l(7.5)")
	module := reftool.Run(t, nil, "vkd3d-compiler", file)
	contains(t, reftool.Run(t, module, "spirv-dis"), "OpConstant %float 7.5")
}

// dxc compiles source, and returns the container and the PDB, if there is one.
func dxc(t *testing.T, source, flags string) (shader, database []byte) {
	t.Helper()
	in := reftool.File(t, "in.hlsl", []byte(source))
	cmd := exec.CommandContext(t.Context(), reftool.Path(t, "dxc"), append(strings.Fields(flags), "-Fo", "out", "in.hlsl")...)
	cmd.Dir = filepath.Dir(in)
	if log, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, log)
	}
	shader, _ = os.ReadFile(filepath.Join(cmd.Dir, "out"))
	database, _ = os.ReadFile(filepath.Join(cmd.Dir, "out.pdb"))
	return shader, database
}

const pixelSource = `float main(float2 a : TEXCOORD0, int b : B, float c : TEXCOORD1) : SV_Target { return c * 0.25 + a.y + b; }`

func TestDXCSeesAnEditedConstant(t *testing.T) {
	shader, _ := dxc(t, pixelSource, "-T ps_6_0")
	file := edited(t, shader, "2.500000e-01", "7.5")
	reftool.Run(t, nil, "dxv", file)
	contains(t, reftool.Run(t, nil, "dxc", "-dumpbin", file), "7.500000e+00")
}

const librarySource = `
GlobalRootSignature root = {"UAV(u0)"};
StateObjectConfig config = {STATE_OBJECT_FLAGS_ALLOW_LOCAL_DEPENDENCIES_ON_EXTERNAL_DEFINITONS};
TriangleHitGroup group = {"", "hit"};
SubobjectToExportsAssociation link = {"root", "hit;group"};
RaytracingShaderConfig sizes = {16, 8};
RaytracingPipelineConfig1 depth = {1, RAYTRACING_PIPELINE_FLAG_SKIP_TRIANGLES};
RWByteAddressBuffer output;
float second(float); float first(float);
struct [raypayload] Payload { float v : read(caller) : write(closesthit); };
[shader("closesthit")] void hit(inout Payload p, BuiltInTriangleIntersectionAttributes a) { p.v = first(second(1)); }
struct Record { uint2 grid : SV_DispatchGrid; };
[shader("node")] [NodeLaunch("broadcasting")] [NumThreads(8, 1, 1)] [NodeMaxDispatchGrid(4, 4, 1)]
void split(DispatchNodeInputRecord<Record> input, [MaxRecords(2)] NodeOutput<Record> join) { output.Store(0, 1); }
[shader("vertex")] float4 vertex(float4 p : P) : SV_Position { return p; }
[shader("compute")] [numthreads(1, 2, 3)] void compute() { output.Store(0, 2); }`

// All that DXC writes has keys, and needs no stated values.
func TestDXCLayoutsAreReproduced(t *testing.T) {
	for flags, source := range map[string]string{
		"-T ps_6_0 -validator-version 1.0":      pixelSource,
		"-T ps_6_0 -validator-version 1.6":      pixelSource,
		"-T ps_6_8 -Zi -Zss -Qembed_debug":      pixelSource,
		"-T ps_6_8 -Zi -Fd out.pdb":             pixelSource,
		"-T lib_6_8":                            librarySource,
		"-T lib_6_8 -validator-version 0.0 -Vd": librarySource,
	} {
		shader, database := dxc(t, source, flags)
		text := dump(t, shader, yamlconv.DumpOptions{})
		for _, key := range []string{" Content:", " Original:", " Size:", " Digest:", " Padding:"} {
			if strings.Contains(text, key) {
				t.Errorf("%s: there is a%s in\n%s", flags, key, text)
			}
		}
		doctest.Rebuilds(t, shader)
		doctest.Rebuilds(t, database)
	}
}
