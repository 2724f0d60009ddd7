; Buffers of every kind, writable textures, groupshared memory, waves and a root signature.
target triple = "dxil-pc-shadermodel6.6-compute"

%Particle = type { <3 x float>, i32, double }
%Constants = type <{ float, <2 x i32> }>

@tile = internal addrspace(3) global [8 x <2 x float>] poison
@total = internal addrspace(3) global i32 poison
@weights = private constant [2 x [2 x float]] [[2 x float] [float 1.0, float 2.0], [2 x float] [float 3.0, float 4.0]]
@name = private constant [10 x i8] c"particles\00"

define internal float @weight(i32 %i) {
  %row = and i32 %i, 1
  %wide = zext i32 %row to i64
  %at = getelementptr [2 x [2 x float]], ptr @weights, i64 0, i64 %wide, i64 1
  %w = load float, ptr %at
  ret float %w
}

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" {
  %id = call i32 @llvm.dx.thread.id(i32 0)
  %lane = call i32 @llvm.dx.flattened.thread.id.in.group()
  %constants = call target("dx.CBuffer", target("dx.Layout", %Constants, 12, 0, 4)) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %typed = call target("dx.TypedBuffer", <4 x float>, 0, 0, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 4, i32 %lane, i1 true, ptr null)
  %raw = call target("dx.RawBuffer", i8, 0, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 4, i32 1, i32 0, ptr null)
  %structured = call target("dx.RawBuffer", float, 0, 0) @llvm.dx.resource.handlefromimplicitbinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %rwTyped = call target("dx.TypedBuffer", <2 x i32>, 1, 0, 1) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %rwRaw = call target("dx.RawBuffer", i8, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr null)
  %particles = call target("dx.RawBuffer", %Particle, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 2, i32 1, i32 0, ptr @name)
  %image = call target("dx.Texture", float, 1, 0, 0, 2) @llvm.dx.resource.handlefrombinding(i32 0, i32 3, i32 1, i32 0, ptr null)

  %row = call { float, float, float, float } @llvm.dx.resource.load.cbufferrow.4(target("dx.CBuffer", target("dx.Layout", %Constants, 12, 0, 4)) %constants, i32 0)
  %scale = extractvalue { float, float, float, float } %row, 0
  %texel = call { <4 x float>, i1 } @llvm.dx.resource.load.typedbuffer(target("dx.TypedBuffer", <4 x float>, 0, 0, 0) %typed, i32 %id)
  %color = extractvalue { <4 x float>, i1 } %texel, 0
  %mapped = extractvalue { <4 x float>, i1 } %texel, 1
  %words = call { <2 x i32>, i1 } @llvm.dx.resource.load.rawbuffer(target("dx.RawBuffer", i8, 0, 0) %raw, i32 %id, i32 poison)
  %pair = extractvalue { <2 x i32>, i1 } %words, 0
  %element = call { float, i1 } @llvm.dx.resource.load.rawbuffer(target("dx.RawBuffer", float, 0, 0) %structured, i32 %id, i32 0)
  %mass = extractvalue { float, i1 } %element, 0

  %xy = shufflevector <4 x float> %color, <4 x float> poison, <2 x i32> <i32 0, i32 1>
  %slot = getelementptr [8 x <2 x float>], ptr addrspace(3) @tile, i32 0, i32 %lane
  store <2 x float> %xy, ptr addrspace(3) %slot
  %before = atomicrmw add ptr addrspace(3) @total, i32 1 monotonic
  call void @llvm.dx.group.memory.barrier.with.group.sync()
  %first = load float, ptr addrspace(3) @tile
  %w = call float @weight(i32 %before)
  %chosen = select i1 %mapped, float %first, float %w
  %scaled = call float @llvm.fmuladd.f32(float %chosen, float %scale, float %mass)
  %negated = fneg float %scaled
  %sum = call float @llvm.dx.wave.reduce.sum.f32(float %negated)

  %next = call i32 @llvm.dx.resource.updatecounter(target("dx.RawBuffer", %Particle, 1, 0) %particles, i8 1)
  %particle = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", %Particle, 1, 0) %particles, i32 %next)
  %age = getelementptr %Particle, ptr %particle, i32 0, i32 2
  %precise = fpext float %sum to double
  store double %precise, ptr %age
  call void @llvm.dx.resource.store.typedbuffer(target("dx.TypedBuffer", <2 x i32>, 1, 0, 1) %rwTyped, i32 %id, <2 x i32> %pair)
  call void @llvm.dx.resource.store.rawbuffer(target("dx.RawBuffer", i8, 1, 0) %rwRaw, i32 %id, i32 poison, <4 x float> %color)
  call void @llvm.dx.resource.store.texture(target("dx.Texture", float, 1, 0, 0, 2) %image, <2 x i32> %pair, float %sum)
  ret void
}

!dx.rootsignatures = !{!0}
!0 = !{ptr @main, !{!1, !2}, i32 2}
!1 = !{!"RootCBV", i32 0, i32 0, i32 0, i32 0}
!2 = !{!"DescriptorTable", i32 0, !{!"SRV", i32 6, i32 0, i32 0, i32 -1, i32 0}, !{!"UAV", i32 4, i32 0, i32 0, i32 -1, i32 0}}
