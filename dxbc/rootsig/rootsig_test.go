package rootsig_test

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/gpuobj/gpuobj/container/reftool"
	"github.com/gpuobj/gpuobj/dxbc"
	"github.com/gpuobj/gpuobj/dxbc/rootsig"
)

func Example() {
	r, err := rootsig.Parse("CBV(b0), DescriptorTable(SRV(t0, numDescriptors = 4))", rootsig.Options{})
	if err != nil {
		panic(err)
	}
	textures := dxbc.Binding{Type: dxbc.ResourceSRVTyped, LowerBound: 2, UpperBound: 5}
	fmt.Println(rootsig.CheckBindings(r, dxbc.StagePixel, []dxbc.Binding{textures}))
	// Output: [t2 to t5 in space 0: range 0 of root parameter 1 binds only part of it]
}

var valid = []string{
	"RootFlags(0)",
	"RootFlags(LOCAL_ROOT_SIGNATURE)",
	"rootflags(allow_input_assembler_input_layout | CBV_SRV_UAV_HEAP_DIRECTLY_INDEXED | DENY_MESH_SHADER_ROOT_ACCESS),",
	"CBV(b0), SRV(space = 3, t1, flags = DATA_STATIC), UAV(u4294967295, visibility = SHADER_VISIBILITY_PIXEL, flags = 0)",
	"RootConstants(num32BitConstants = 3, b1, space = 010, visibility = SHADER_VISIBILITY_AMPLIFICATION)",
	"CBV(b0, visibility = SHADER_VISIBILITY_VERTEX), CBV(b0, visibility = SHADER_VISIBILITY_PIXEL)",
	"DescriptorTable(SRV(t0, numDescriptors = unbounded), UAV(u0, offset = 0, numDescriptors = 2), CBV(b2))",
	"DescriptorTable(Sampler(s0, flags = DESCRIPTORS_VOLATILE, offset = DESCRIPTOR_RANGE_OFFSET_APPEND))",
	"DescriptorTable(SRV(t0, flags = DESCRIPTORS_STATIC_KEEPING_BUFFER_BOUNDS_CHECKS | DATA_STATIC_WHILE_SET_AT_EXECUTE))",
	"StaticSampler(s0), StaticSampler(s1, comparisonFunc = COMPARISON_NONE, minLOD = -0, maxLOD = -0.0)",
	"StaticSampler(s3, filter = FILTER_COMPARISON_MIN_LINEAR_MAG_POINT_MIP_LINEAR, addressU = TEXTURE_ADDRESS_MIRROR_ONCE," +
		" addressV = TEXTURE_ADDRESS_CLAMP, addressW = TEXTURE_ADDRESS_BORDER, mipLODBias = -.5f, maxAnisotropy = 0," +
		" comparisonFunc = COMPARISON_GREATER_EQUAL, borderColor = STATIC_BORDER_COLOR_OPAQUE_BLACK_UINT," +
		" minLOD = 1, maxLOD = 3.402823466e+38f, space = 1)",
}

var invalid = []struct{ text, want string }{
	{"CBV(b0) SRV(t0)", `1:9: expected ',', found "SRV"`},
	{"CBV(t0)", `1:5: expected a register such as b0, found "t0"`},
	{"CBV(b0, b1)", "1:9: the register is given twice"},
	{"CBV(space = 1)", "1:4: a register such as b0 is missing"},
	{"CBV(b0, spce = 1)", `1:9: expected a register or an argument, found "spce"`},
	{"CBV(b0", "1:7: expected ')', but the root signature ends"},
	{"CBV(b0, space = 0x10)", "1:17: expected a decimal number"},
	{"CBV(b0, space = 4294967280)", "1:1: the spaces from 0xfffffff0 are reserved"},
	{"CBV(b0, flags = DATA_STATIC | DATA_VOLATILE)", "1:1: only one DATA_ flag"},
	{"Sampler(s0)", "1:1: expected an element"},
	{"RootConstants(b0)", "1:1: num32BitConstants is missing"},
	{"RootFlags(0), RootFlags(0)", "1:15: RootFlags is given twice"},
	{"RootFlags(1)", "1:11: expected a flag"},
	{"DescriptorTable(visibility = SHADER_VISIBILITY_ALL)", "1:1: a table needs at least one range"},
	{"DescriptorTable()", "1:17: expected a range or a visibility"},
	{"DescriptorTable(SRV(t0), Sampler(s0))", "1:26: a table cannot mix samplers"},
	{"DescriptorTable(SRV(t0, numDescriptors = 0))", "1:17: a range needs at least one"},
	{"DescriptorTable(SRV(t0, numDescriptors = unbounded), UAV(u0))", "1:54: a range that follows an unbounded one"},
	{"DescriptorTable(SRV(t4294967295, numDescriptors = 2))", "1:17: the registers run past"},
	{"DescriptorTable(SRV(t0, numDescriptors = 3, offset = 4294967294))", "1:17: the descriptors run past"},
	{"DescriptorTable(Sampler(s0, flags = DATA_STATIC))", "1:17: samplers have no data"},
	{"DescriptorTable(SRV(t0, flags = DATA_STATIC | DESCRIPTORS_VOLATILE))", "1:17: DATA_STATIC cannot go with"},
	{"SRV(t5), DescriptorTable(SRV(t0, numDescriptors = 8))", "1:26: t5 in space 0 is also bound by root parameter 0"},
	{"CBV(b0, visibility = SHADER_VISIBILITY_HULL), RootConstants(b0, num32BitConstants = 1)", "1:47: b0 in space 0 is also"},
	{"StaticSampler(s0), DescriptorTable(Sampler(s0))", "1:1: s0 in space 0 is also bound by range 0 of root parameter 0"},
	{"StaticSampler(s0, mipLODBias = 16)", "1:1: mipLODBias is 16"},
	{"StaticSampler(s0, maxAnisotropy = 17)", "1:1: maxAnisotropy is 17"},
	{"StaticSampler(s0, maxLOD = 1e39)", "1:28: expected a number within"},
	{"StaticSampler(s0, maxLOD = nan)", "1:28: expected a number within"},
	{"StaticSampler(s0, filter = FILTER_COMPARISON_ANISOTROPIC, comparisonFunc = COMPARISON_NONE)", "needs a comparison"},
	{"StaticSampler(s0, filter = FILTER_MIN_MAG_ANISOTROPIC_MIP_POINT)", "1:1: this filter needs root signature version 1.2"},
	{"StaticSampler(s0, flags = UINT_BORDER_COLOR)", "1:27: these flags need root signature version 1.2"},
}

func TestErrors(t *testing.T) {
	for _, c := range invalid {
		if _, err := rootsig.Parse(c.text, rootsig.Options{}); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %s", c.text, err, c.want)
		}
	}
}

func TestOptions(t *testing.T) {
	r, err := rootsig.Parse("StaticSampler(s0, flags = NON_NORMALIZED_COORDINATES)",
		rootsig.Options{Version: dxbc.RootSignature1_2, Scope: rootsig.Local})
	if err != nil || r.Flags != dxbc.RootLocal || r.Samplers[0].Flags != dxbc.SamplerNonNormalizedCoordinates {
		t.Errorf("got %+v, %v", r, err)
	}
	if _, err := rootsig.Parse("CBV(b0, flags = 0)", rootsig.Options{Version: dxbc.RootSignature1_0}); err == nil {
		t.Error("version 1.0 took flags")
	}
	if _, err := rootsig.Parse("RootFlags(LOCAL_ROOT_SIGNATURE)", rootsig.Options{Scope: rootsig.Global}); err == nil {
		t.Error("a global root signature was made local")
	}
}

// DXC must accept the same texts, and give the same container.
func TestAgainstDXC(t *testing.T) {
	dxc := reftool.Path(t, "dxc")
	texts := valid
	for _, c := range invalid {
		texts = append(texts[:len(texts):len(texts)], c.text)
	}
	for _, text := range texts {
		for version := uint32(dxbc.RootSignature1_0); version <= dxbc.RootSignature1_1; version++ {
			in, out := reftool.File(t, "in.hlsl", []byte(`#define RS "`+text+`"`)), filepath.Join(t.TempDir(), "out")
			refusal := exec.Command(dxc, "-T", fmt.Sprint("rootsig_1_", version-1), "-E", "RS", "-Fo", out, in).Run()
			r, err := rootsig.Parse(text, rootsig.Options{Version: version})
			if (err == nil) != (refusal == nil) {
				t.Errorf("%s: we say %v, and DXC %v", text, err, refusal)
			} else if err == nil {
				want, _ := os.ReadFile(out)
				if got, _ := dxbc.New(dxbc.Part{Name: "RTS0", Body: r}).MarshalBinary(); !bytes.Equal(got, want) {
					t.Errorf("%s:\n got %x\nwant %x", text, got, want)
				}
			}
		}
	}
}

func TestCheckBindings(t *testing.T) {
	r, err := rootsig.Parse(`RootFlags(DENY_HULL_SHADER_ROOT_ACCESS), SRV(t0), UAV(u0), StaticSampler(s0),
		CBV(b1, visibility = SHADER_VISIBILITY_VERTEX), DescriptorTable(SRV(t1, numDescriptors = 2), SRV(t3))`, rootsig.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		stage       dxbc.Stage
		kind        dxbc.ResourceType
		first, last uint32
		want        string
	}{
		{dxbc.StagePixel, dxbc.ResourceSRVRaw, 0, 0, ""},
		{dxbc.StageNode, dxbc.ResourceSampler, 0, 0, ""},
		{dxbc.StagePixel, dxbc.ResourceSRVTyped, 1, 2, ""},
		{dxbc.StagePixel, dxbc.ResourceSRVTyped, 3, dxbc.Unbounded, ""},
		{dxbc.StageVertex, dxbc.ResourceCBV, 1, 1, ""},
		{dxbc.StageCompute, dxbc.ResourceCBV, 1, 1, "does not bind it for the Compute stage"},
		{dxbc.StagePixel, dxbc.ResourceSRVTyped, 1, 3, "only part of it"},
		{dxbc.StagePixel, dxbc.ResourceSRVTyped, 0, 0, "root descriptor"},
		{dxbc.StagePixel, dxbc.ResourceUAVStructuredWithCounter, 0, 0, "root descriptor"},
		{dxbc.StageHull, dxbc.ResourceSampler, 0, 0, "DENY_HULL_SHADER_ROOT_ACCESS"},
	} {
		faults := rootsig.CheckBindings(r, c.stage, []dxbc.Binding{{Type: c.kind, LowerBound: c.first, UpperBound: c.last}})
		if (faults == nil) != (c.want == "") || !strings.Contains(fmt.Sprint(faults), c.want) {
			t.Errorf("%+v: got %v", c, faults)
		}
	}
}

// Whatever parses is printed as a text that parses to the same.
func FuzzFormat(f *testing.F) {
	for _, text := range valid {
		if _, err := rootsig.Parse(text, rootsig.Options{}); err != nil {
			f.Errorf("%s: %v", text, err)
		}
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		opts := rootsig.Options{Version: dxbc.RootSignature1_2}
		r, err := rootsig.Parse(text, opts)
		if err != nil {
			return
		}
		printed := strings.Join(rootsig.Format(r), ",\n")
		if again, err := rootsig.Parse(printed, opts); err != nil || !reflect.DeepEqual(r, again) {
			t.Errorf("%s\nis printed as\n%s\nwhich gives %+v, %v", text, printed, again, err)
		}
	})
}

func BenchmarkParse(b *testing.B) {
	text := valid[2] + ", " + valid[len(valid)-1]
	for b.Loop() {
		if _, err := rootsig.Parse(text, rootsig.Options{}); err != nil {
			b.Fatal(err)
		}
	}
}
