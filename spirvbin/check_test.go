package spirvbin_test

import (
	"strings"
	"testing"

	"github.com/gpuobj/gpuobj/container/reftool"
	"github.com/gpuobj/gpuobj/spirvbin"
)

const validModule = `OpCapability Shader
OpCapability Linkage
OpMemoryModel Logical GLSL450
;notes
%void = OpTypeVoid
%int = OpTypeInt 32 1
%one = OpConstant %int 1
%local = OpTypePointer Function %int
%private = OpTypePointer Private %int
%block = OpTypeStruct %int
%signature = OpTypeFunction %void
;globals
%f = OpFunction %void None %signature
%entry = OpLabel
%v = OpVariable %local Function
%a = OpIAdd %int %one %one
;first
OpBranch %next
%next = OpLabel
%phi = OpPhi %int %a %entry
%b = OpIAdd %int %phi %one
;second
OpReturn
OpFunctionEnd
;end`

func TestCheckFollowsTheLogicalLayout(t *testing.T) {
	for _, test := range []struct{ at, added, want string }{
		{";end", "", ""},
		{";first", "%w = OpVariable %local Function", "start of its function's first block"},
		{";globals", "%w = OpVariable %local Function", "start of its function's first block"},
		{";end", "%w = OpVariable %private Private", "before the functions"},
		{";first", "%c = OpIAdd %int %b %b", "before its definition"},
		{";globals", "%s = OpTypeStruct %late\n%late = OpTypeFloat 32", "before its definition"},
		{";second", "%p = OpPhi %int %a %entry", "start of its block"},
		{";end", "%g = OpFunction %void None %signature\nOpFunctionEnd", "no body comes after"},
		{";notes", "OpDecorate %block BufferBlock", "the last to have BufferBlock is 1.3"},
	} {
		m, err := spirvbin.Assemble(strings.Replace(validModule, test.at, test.added, 1))
		if err != nil {
			t.Fatal(err)
		}
		m.Version = spirvbin.Version1_4
		findings := m.Check()
		if (len(findings) == 0) != (test.want == "") || test.want != "" && !strings.Contains(findings[0].Message, test.want) {
			t.Errorf("%q: got %v, want %q", test.added, findings, test.want)
		}
		if data, err := m.MarshalBinary(); err == nil && test.want == "" {
			t.Run("valid", func(t *testing.T) { reftool.Run(t, data, "spirv-val", "-") })
		}
	}
}
