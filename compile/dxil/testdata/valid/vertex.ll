; A constant buffer as clang writes it: members as variables, and the handle in memory.
target triple = "dxil-pc-shadermodel6.2-vertex"

%Camera = type <{ float, [2 x <4 x float>] }>

@camera = internal global target("dx.CBuffer", target("dx.Layout", %Camera, 48, 0, 16)) poison
@zoom = external addrspace(2) global float
@offsets = external addrspace(2) global [2 x <4 x float>]

define internal void @bind() {
  %handle = call target("dx.CBuffer", target("dx.Layout", %Camera, 48, 0, 16)) @llvm.dx.resource.handlefrombinding(i32 1, i32 2, i32 1, i32 0, i1 false, ptr null)
  store target("dx.CBuffer", target("dx.Layout", %Camera, 48, 0, 16)) %handle, ptr @camera
  ret void
}

define void @main() "hlsl.shader"="vertex" {
  call void @bind()
  %id = call i32 @llvm.dx.load.input.i32(i32 1, i32 0, i8 0, i32 poison)
  %eye = and i32 %id, 1
  %position = call <4 x float> @llvm.dx.load.input.v4f32(i32 0, i32 %eye, i8 0, i32 poison)
  %at = getelementptr [2 x <4 x float>], ptr addrspace(2) @offsets, i32 0, i32 %eye
  %offset = load <4 x float>, ptr addrspace(2) %at
  %moved = fadd <4 x float> %position, %offset
  %zoom = load float, ptr addrspace(2) @zoom
  call void @llvm.dx.store.output.v4f32(i32 0, i32 0, i8 0, <4 x float> %moved)
  call void @llvm.dx.store.output.f32(i32 1, i32 0, i8 1, float %zoom)
  ret void
}

!hlsl.cbs = !{!5}
!dx.semantic.signatures = !{!0}
!0 = !{ptr @main, !{!1, !2}, !{!3, !4}}
!1 = !{i32 0, !"POSITION", i32 9, i32 0, !{i32 0, i32 1}, i32 0, i32 2, i8 4, i32 -1, i8 -1, i8 0, i8 0, i32 0}
!2 = !{i32 1, !"SV_VertexID", i32 5, i32 1, !{i32 0}, i32 0, i32 1, i8 1, i32 -1, i8 -1, i8 0, i8 0, i32 0}
!3 = !{i32 0, !"SV_Position", i32 9, i32 3, !{i32 0}, i32 0, i32 1, i8 4, i32 -1, i8 -1, i8 0, i8 0, i32 0}
!4 = !{i32 1, !"TEXCOORD", i32 9, i32 0, !{i32 0}, i32 0, i32 1, i8 2, i32 -1, i8 -1, i8 0, i8 0, i32 0}
!5 = !{ptr @camera, ptr addrspace(2) @zoom, ptr addrspace(2) @offsets}
