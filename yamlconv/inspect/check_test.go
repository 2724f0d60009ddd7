package inspect_test

import (
	"bytes"
	"encoding/binary"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/gpuobj/gpuobj/container"
	"github.com/gpuobj/gpuobj/container/reftool"
	"github.com/gpuobj/gpuobj/yamlconv"
	"github.com/gpuobj/gpuobj/yamlconv/inspect"
)

func TestValidFilesPass(t *testing.T) {
	for _, name := range samples {
		if verdict := must(inspect.Check(sample(t, name)))(t); len(verdict.Findings) > 0 || len(verdict.NotChecked) == 0 {
			t.Errorf("%s: %+v", name, verdict)
		}
	}
}

// fault is a change to a sample, and what the check should say of it.
type fault struct {
	sample string
	change string // assignments with " & " between them, or "OLD => NEW" in the dump
	rule   string
	says   string
}

const (
	psv    = "Parts[PSV0].PSVInfo."
	kernel = "AllowInvalid=true & Kernels[store]."
)

var faults = []fault{
	{"compute", "Header.Hash=000102030405060708090a0b0c0d0e0f", "checksum", "Header.Hash is 000102030405060708090a0b0c0d0e0f, but it computes to"},
	{"compute", "Header.Unsigned=true", "unsigned", "Header.Hash is zero"},
	{"compute", "Parts[HASH].Hash.Digest=ff0102030405060708090a0b0c0d0e0f", "hash", "Parts[HASH].Hash.Digest is ff01"},
	{"compute", "Header.FileSize=9999", "structure", "the size is given as 9999 bytes"},
	{"compute", "Parts[DXIL].Program.Size=7", "structure", "Size is 7, but it computes to"},
	{"compute", "Parts[PSV0]={Name: PSV0, Content: 3400}", "structure", "Parts[PSV0]: "},
	{"compute", "Parts[DXIL].Program={ShaderKind: Compute, DXIL: 4243C0DE}", "structure", "there is no module"},
	{"compute", "Parts[+]={Name: SFI0}", "parts", "twice"},
	{"compute", "Parts[PSV0]=<none>", "parts", "Parts[PSV0]: the part is missing"},
	{"compute", "Parts[DXIL].Program.ShaderKind=Vertex", "program", "ShaderKind is Vertex, but the module says Compute"},
	{"compute", "Parts[DXIL].Program.MinorVersion=5", "program", "MinorVersion is 5, but the module says 0"},
	{"compute", psv + "NumThreadsY=16", "pipeline", "NumThreadsY is 16, but the module says 4"},
	{"compute", psv + "ShaderStage=Node", "pipeline", "ShaderStage is Node, but the module says Compute"},
	{"compute", psv + "EntryName=mein", "pipeline", "EntryName is mein, but the module says main"},
	{"compute", psv + "MinimumWaveLaneCount=32", "pipeline", "MinimumWaveLaneCount is 32, but the module says 0"},
	{"compute", psv + "Resources[0].Space=3", "bindings", "Resources[0].Space is 3, but the module says 0"},
	{"compute", psv + "Resources[0].Type=SRVTyped", "bindings", "Type is SRVTyped, but the module says UAVTyped"},
	{"compute", psv + "Resources=[]", "bindings", "Resources is 0, but the module says 1"},
	{"compute", "Parts[SFI0].Flags.Doubles=true", "features", "Flags.Doubles is true, but the code's flags say false"},
	{"pixel", "Parts[SFI0].Flags.WaveOps=false", "features", "Flags.WaveOps is false, but the code's flags say true"},
	{"pixel", "Parts[SFI0]=<none>", "parts", "the code needs"},
	{"pixel", "i64 524304 => i64 16", "features", "but its instructions need WaveOps"},
	{"pixel", psv + "DepthOutput=1", "pipeline", "DepthOutput is 1, but the module says 0"},
	{"pixel", psv + "SigInputElements[TEXCOORD].Cols=3", "pipeline", "SigInputElements[1].Cols is 3, but the module says 2"},
	{"pixel", psv + "SigInputElements[1].Interpolation=Constant", "pipeline", "is Constant, but the module says Linear"},
	{"pixel", psv + "InputOutputMap[0][1]=14", "pipeline", "InputOutputMap[0][1] is 14, but the module says"},
	{"pixel", psv + "SigInputElements[+]={Cols: 1} & " + psv + "SigInputElements[+]={Cols: 1}", "pipeline", "the length of"},
	{"library", "Parts[RDAT].RuntimeData.Functions[0].Resources=[9]", "bindings", "it names resource 9"},
	{"pixel", "Parts[ISG1].Signature.Parameters[TEXCOORD].Mask=7", "signature", "Parameters[1].Mask is 7, but the module says 3"},
	{"pixel", "Parts[ISG1].Signature.Parameters[INDEX].CompType=Float32", "signature", "is Float32, but the module says UInt32"},
	{"pixel", "Parts[ISG1].Signature.Parameters[INDEX]=<none>", "signature", "no row for the module's semantic INDEX0"},
	{"pixel", "Parts[OSG1].Signature.Parameters[+]={Name: EXTRA, Register: 1}", "signature", "no semantic EXTRA0"},
	{"pixel", "Parts[RTS0].RootSignature.Parameters[0].Descriptor.ShaderRegister=9", "root-signature", "b1 in space 0: the root signature does not bind it"},
	{"pixel", "Parts[RTS0].RootSignature.Parameters[3].Table.Ranges[0].NumDescriptors=2", "root-signature", "binds only part of it"},
	{"pixel", "Parts[RTS0].RootSignature.Parameters[2].ParameterType=SRV", "root-signature", "t0"},
	{"library", "Parts[RDAT].RuntimeData.Resources[sky].LowerBound=6", "bindings", "LowerBound is 6, but the module says 5"},
	{"library", "Parts[RDAT].RuntimeData.Functions[0].ShaderKind=AnyHit", "pipeline", "is AnyHit, but the module says Miss"},

	{"fxc", "Parts[RDEF].Definitions.Bindings[albedo].Register=3", "bindings", "the code declares t2"},
	{"fxc", "Parts[RDEF].Definitions.ShaderKind=Vertex", "program", "is vs_5_0, but the code's is ps_5_0"},
	{"fxc", "Parts[ISGN].Signature.Parameters[0].Mask=1", "signature", "mask of v0 in Parts[ISGN].Signature is x, but the code declares xy"},
	{"fxc", "Parts[+]={Name: SFI0, Flags: {Doubles: true}}", "features", "Flags.Doubles is true"},
	{"fxc", "Parts[+]={Name: SFI0, Flags: {DX11_1_ShaderExtensions: true}}", "features", "ShaderExtensions is true"},
	{"fxc", "Parts[SHEX]={Name: SHEX, Content: 50000000 03000000 36000001}", "structure", "mov"},

	{"module", "Bound=3", "ids", "Bound is 3, but the ids call for at least"},
	{"module", "Schema=1", "structure", "Schema is 1"},
	{"module", "Version=1.9", "structure", "Version is 1.9"},
	{"module", "Trailer=00", "structure", "inside a word"},
	{"module", "%uint_1 %uint_1 => %uint_1 %99", "ids", "%99 is not defined"},
	{"module", "OpReturn => %90 = OpUndef %uint\n    %90 = OpUndef %uint\n    OpReturn", "ids", "already"},
	{"module", "OpIAdd %uint => OpIAdd %uint_1", "ids", "is an OpConstant"},
	{"module", "GLCompute %main => GLCompute %void", "ids", "is not a function"},
	{"module", "%void = OpTypeVoid => OpCapability Int64\n  %void = OpTypeVoid", "layout", "is after the names, but it belongs with the capabilities"},
	{"module", "OpMemoryModel Logical GLSL450 => ", "layout", "OpMemoryModel is 0"},
	{"module", "OpReturn => ", "layout", "no branch or return"},
	{"module", "OpFunctionEnd => ", "layout", "no OpFunctionEnd"},
	{"module", "OpCapability Shader => OpCapability Matrix", "capabilities", "needs the capability Shader"},
	{"module", "%void = OpTypeVoid => %90 = OpTypeFloat 64\n  %void = OpTypeVoid", "capabilities", "double needs the capability Float64"},
	{"module", "OpMemoryModel => OpCapability GroupNonUniform\n  OpMemoryModel", "capabilities", "Version is 1.0, but GroupNonUniform needs 1.3"},
	{"module", "OpMemoryModel => OpCapability RayQueryKHR\n  OpMemoryModel", "capabilities", "the extension SPV_KHR_ray_query"},

	{"kernel", kernel + "Metadata.vgpr_count=8", "registers", "granulated_workitem_vgpr_count is 8, but the code needs 21"},
	{"kernel", kernel + "Metadata.vgpr_count=17", "registers", "Metadata.vgpr_count is 17, but the code needs 21"},
	{"bundle", "Entries[1].Object.AllowInvalid=true & Entries[1].Object.Kernels[scan].Descriptor.granulated_wavefront_sgpr_count=0",
		"registers", "sgpr_count is 16, but the code needs 41"},
	{"kernel", kernel + "Descriptor.granulated_workitem_vgpr_count=1", "descriptor", "is 1, but the metadata's .vgpr_count calls for 2"},
	{"kernel", kernel + "Descriptor.group_segment_fixed_size=128", "descriptor", "is 128, but the metadata says 256"},
	{"kernel", kernel + "Descriptor.private_segment_fixed_size=16", "descriptor", "is 16, but the metadata says 0"},
	{"kernel", kernel + "Descriptor.kernarg_size=64", "descriptor", "is 64, but the metadata says 12"},
	{"kernel", kernel + "Descriptor.wavefront_size32=0", "descriptor", "is 0, but the metadata's .wavefront_size calls for 1"},
	{"kernel", kernel + "Descriptor.user_sgpr_count=1", "descriptor", "is 1, but the user SGPRs that it enables take 2"},
	{"kernel", kernel + "Metadata.kernarg_segment_size=8", "metadata", "is 8, but the arguments end at 12"},
	{"kernel", kernel + "Metadata.args[n].offset=4", "metadata", "is 4, but the argument before it ends at 8"},
	{"kernel", kernel + "Metadata.symbol=other.kd", "metadata", `"other.kd" is listed, but not defined`},
	{"kernel", "Metadata[amdhsa.target]=amdgcn-amd-amdhsa--gfx900", "metadata", "gfx900, but the ELF header says amdgcn-amd-amdhsa--gfx1100"},
	{"bundle", "Entries[2].ID=hipv4-amdgcn-amd-amdhsa--gfx1101", "bundle", "is gfx1101, but its object is for gfx1100"},
	{"bundle", "Entries[2].Object.Kernels[fill].Descriptor.kernarg_size=4", "descriptor", "is 4, but the metadata says 0"},
}

func (f fault) apply(t *testing.T, data []byte) []byte {
	t.Helper()
	before, after, inText := strings.Cut(f.change, " => ")
	if !inText {
		return must(yamlconv.Set(data, strings.Split(f.change, " & "), yamlconv.BuildOptions{}))(t)
	}
	document := string(must(yamlconv.Dump(data, yamlconv.DumpOptions{}))(t))
	if !strings.Contains(document, before) {
		t.Fatalf("there is no %q in\n%s", before, document)
	}
	return build(t, strings.ReplaceAll(document, before, after))
}

func TestSeededFaults(t *testing.T) {
	built := map[string][]byte{}
	for _, name := range samples {
		built[name] = sample(t, name)
	}
	for _, f := range faults {
		t.Run(f.sample+"/"+f.says, func(t *testing.T) {
			data := f.apply(t, built[f.sample])
			findings := must(inspect.Check(data))(t).Findings
			i := slices.IndexFunc(findings, func(found container.Finding) bool {
				return found.Rule == f.rule && strings.Contains(found.Message, f.says)
			})
			if i < 0 || len(findings) > 4 {
				t.Fatalf("got %+v", findings)
			}
			// Where a field holds a small number, the offset has to lead to it.
			found := findings[i]
			n, err := strconv.Atoi(found.Found)
			if err == nil && n > 2 && strings.HasPrefix(found.Field, "Parts") || strings.HasSuffix(found.Field, "segment_fixed_size") {
				if at := data[found.Offset]; int(at) != n && int(at&0xF) != n {
					t.Errorf("offset %#x has %d, not %d", found.Offset, at, n)
				}
			}
		})
	}
}

func TestSPIRVFaultsAreRealOnes(t *testing.T) {
	validator, valid := reftool.Path(t, "spirv-val"), sample(t, "module")
	reftool.Run(t, valid, "spirv-val", "-")
	for _, f := range faults {
		if f.sample == "module" && f.change != "Schema=1" && accepts(t, validator, f.apply(t, valid)) { // it does not read that word
			t.Errorf("spirv-val accepts %q", f.change)
		}
	}
}

func TestDXILFaultsAreRealOnes(t *testing.T) {
	validator := reftool.Path(t, "dxv")
	for _, name := range []string{"compute", "library"} {
		valid := sample(t, name)
		if !accepts(t, validator, valid) {
			t.Errorf("dxv refuses %s", name)
		}
		for _, f := range faults {
			judged := slices.Contains([]string{"pipeline", "bindings", "features", "parts"}, f.rule) // dxv signs, and so reads no digest
			if f.sample == name && judged && accepts(t, validator, f.apply(t, valid)) {
				t.Errorf("dxv accepts %q", f.change)
			}
		}
	}
}

func TestAChangedByteBreaksTheChecksum(t *testing.T) {
	data := sample(t, "fxc")
	data[bytes.Index(data, []byte("albedo"))] = 'A'
	if findings := must(inspect.Check(data))(t).Findings; len(findings) != 1 || findings[0].Rule != "checksum" || findings[0].Offset != 4 {
		t.Errorf("got %+v", findings)
	}
}

func TestADescriptorThatMissesItsKernel(t *testing.T) {
	data := sample(t, "kernel")
	finding := must(inspect.Check(fault{change: kernel + "Descriptor.group_segment_fixed_size=1"}.apply(t, data)))(t).Findings[0]
	entry := data[finding.Offset+16:]
	binary.LittleEndian.PutUint64(entry, binary.LittleEndian.Uint64(entry)+4)
	findings := must(inspect.Check(data))(t).Findings
	if !slices.ContainsFunc(findings, func(f container.Finding) bool { return f.Rule == "descriptor" && f.Offset == finding.Offset+16 }) {
		t.Errorf("got %+v", findings)
	}
}

func TestFindingsLeadToTheirFields(t *testing.T) {
	for change, want := range map[string]uint32{
		"Parts[RTS0].RootSignature.Parameters[3].Table.Ranges[0].RangeType=77": 77,
		"Parts[RTS0].RootSignature.Parameters[2].ParameterType=UAV & " +
			"Parts[RTS0].RootSignature.Parameters[2].ShaderVisibility=99": 4,
		"Parts[OSG1].Signature.Parameters[+]={Name: EXTRA, Index: 55, Register: 1}": 55,
	} {
		data := fault{change: change}.apply(t, sample(t, "pixel"))
		findings := must(inspect.Check(data))(t).Findings
		if len(findings) != 1 || binary.LittleEndian.Uint32(data[findings[0].Offset:]) != want {
			t.Errorf("%s: got %+v", change, findings)
		}
	}
}
