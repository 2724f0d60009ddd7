package amdgpu_test

import (
	"bytes"
	"debug/elf"
	"reflect"
	"testing"

	"github.com/gpuobj/gpuobj/compile/amdgpu"
	"github.com/gpuobj/gpuobj/container/reftool"
	"github.com/gpuobj/gpuobj/hsaco"
)

const describedKernel = `target triple = "amdgcn-amd-amdhsa"
@counter = protected addrspace(1) global i32 0, section "counters"
@table = protected addrspace(4) constant [2 x i32] [i32 1, i32 2], section "tables"

define protected amdgpu_kernel void @k(ptr addrspace(1) noalias writeonly %0, ptr addrspace(4) %1, ptr addrspace(4) %2, ptr addrspace(1) %3)
    #0 section "hot" align 1024 !kernel_arg_name !0 !kernel_arg_type !1 !kernel_arg_base_type !1 !kernel_arg_type_qual !2
    !kernel_arg_access_qual !3 !work_group_size_hint !4 {
  %hidden = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  store ptr addrspace(4) %hidden, ptr addrspace(1) %0
  ret void
}
attributes #0 = { "uniform-work-group-size"="true" "amdgpu-max-num-workgroups"="2,4294967295,4" "amdgpu-lds-size"="512"
  "device-init" "target-features"="-xnack,+sramecc" }
!llvm.printf.fmts = !{!5}
!opencl.ocl.version = !{!6}
!0 = !{!"out", !"image", !"sampler", !"pipe"}
!1 = !{!"int*", !"image2d_array_t", !"sampler_t", !"int"}
!2 = !{!"restrict volatile", !"", !"", !"pipe"}
!3 = !{!"none", !"read_only", !"none", !"write_only"}
!4 = !{i32 8, i32 4, i32 1}
!5 = !{!"1:1:4:%d\\n"}
!6 = !{i32 2, i32 0}
`

// A runtime goes by these facts, so they must be those of llc, in the object and through the assembly.
func TestKernelsAreDescribedAsByLLC(t *testing.T) {
	p := compile(t, describedKernel, amdgpu.Options{Target: "gfx906", Relocatable: true})
	theirs := reftool.Run(t, []byte(describedKernel), "llc", "-mcpu=gfx906", "-filetype=obj")
	assembled := reftool.Run(t, must(p.Assembly()), "llvm-mc", "-triple=amdgcn-amd-amdhsa", "-mcpu=gfx906", "-mattr=-xnack,+sramecc",
		"-filetype=obj")
	for _, ours := range [][]byte{must(p.Object.MarshalBinary()), assembled} {
		if got, want := launchFacts(ours), launchFacts(theirs); !reflect.DeepEqual(got, want) {
			t.Errorf("got\n%+v\nwant\n%+v", got, want)
		}
	}
}

type facts struct {
	target         string
	module, kernel hsaco.Value
	flags          map[string]elf.SectionFlag
	codeAlign      uint64
}

func launchFacts(data []byte) facts {
	o, file := must(hsaco.Parse(data)), must(elf.NewFile(bytes.NewReader(data)))
	f := facts{o.Target.String(), o.Metadata, must(o.Facts())[0].Metadata, map[string]elf.SectionFlag{}, file.Section("hot").Addralign}
	for _, key := range []string{".sgpr_count", ".vgpr_count", ".uses_dynamic_stack"} {
		f.kernel.Delete(key)
	}
	for _, name := range []string{"hot", "counters", "tables"} {
		f.flags[name] = file.Section(name).Flags
	}
	return f
}
