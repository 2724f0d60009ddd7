; Textures of every kind, both kinds of sampler, and a rasterizer-ordered buffer.
target triple = "dxil-pc-shadermodel6.0-pixel"

define void @main() "hlsl.shader"="pixel" {
  %u = call float @llvm.dx.load.input.f32(i32 1, i32 0, i8 0, i32 poison)
  %v = call float @llvm.dx.load.input.f32(i32 1, i32 0, i8 1, i32 poison)
  %index = call i32 @llvm.dx.load.input.i32(i32 2, i32 0, i8 0, i32 poison)
  %u4 = insertelement <4 x float> zeroinitializer, float %u, i32 0
  %at4 = insertelement <4 x float> %u4, float %v, i32 1
  %at3 = shufflevector <4 x float> %at4, <4 x float> poison, <3 x i32> <i32 0, i32 1, i32 2>
  %at2 = shufflevector <4 x float> %at4, <4 x float> poison, <2 x i32> <i32 0, i32 1>
  %sampler = call target("dx.Sampler", 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %comparer = call target("dx.Sampler", 1) @llvm.dx.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr null)

  %line = call target("dx.Texture", <4 x float>, 0, 0, 0, 1) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %line.texel = call <4 x float> @llvm.dx.resource.sample(target("dx.Texture", <4 x float>, 0, 0, 0, 1) %line, target("dx.Sampler", 0) %sampler, float %u, i32 1)
  %line.sum = fadd <4 x float> %at4, %line.texel

  %plane = call target("dx.Texture", <4 x float>, 0, 0, 0, 2) @llvm.dx.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr null)
  %plane.texel = call <4 x float> @llvm.dx.resource.samplebias(target("dx.Texture", <4 x float>, 0, 0, 0, 2) %plane, target("dx.Sampler", 0) %sampler, <2 x float> %at2, float %u, <2 x i32> <i32 -1, i32 2>)
  %plane.sum = fadd <4 x float> %line.sum, %plane.texel

  %volume = call target("dx.Texture", <4 x float>, 0, 0, 0, 4) @llvm.dx.resource.handlefrombinding(i32 0, i32 2, i32 1, i32 0, ptr null)
  %volume.texel = call <4 x float> @llvm.dx.resource.samplelevel(target("dx.Texture", <4 x float>, 0, 0, 0, 4) %volume, target("dx.Sampler", 0) %sampler, <3 x float> %at3, float %v, <3 x i32> zeroinitializer)
  %volume.sum = fadd <4 x float> %plane.sum, %volume.texel

  %cube = call target("dx.Texture", <4 x float>, 0, 0, 0, 5) @llvm.dx.resource.handlefrombinding(i32 0, i32 3, i32 1, i32 0, ptr null)
  %cube.texel = call <4 x float> @llvm.dx.resource.sample(target("dx.Texture", <4 x float>, 0, 0, 0, 5) %cube, target("dx.Sampler", 0) %sampler, <3 x float> %at3, <3 x i32> poison)
  %cube.sum = fadd <4 x float> %volume.sum, %cube.texel

  %lines = call target("dx.Texture", <4 x float>, 0, 0, 0, 6) @llvm.dx.resource.handlefrombinding(i32 0, i32 4, i32 1, i32 0, ptr null)
  %lines.texel = call <4 x float> @llvm.dx.resource.sample.clamp(target("dx.Texture", <4 x float>, 0, 0, 0, 6) %lines, target("dx.Sampler", 0) %sampler, <2 x float> %at2, i32 0, float %v)
  %lines.sum = fadd <4 x float> %cube.sum, %lines.texel

  %planes = call target("dx.Texture", <4 x float>, 0, 0, 0, 7) @llvm.dx.resource.handlefrombinding(i32 0, i32 5, i32 1, i32 0, ptr null)
  %planes.texel = call <4 x float> @llvm.dx.resource.samplegrad(target("dx.Texture", <4 x float>, 0, 0, 0, 7) %planes, target("dx.Sampler", 0) %sampler, <3 x float> %at3, <2 x float> %at2, <2 x float> %at2, <2 x i32> zeroinitializer)
  %planes.sum = fadd <4 x float> %lines.sum, %planes.texel

  %cubes = call target("dx.Texture", <4 x float>, 0, 0, 0, 9) @llvm.dx.resource.handlefrombinding(i32 0, i32 6, i32 1, i32 0, ptr null)
  %cubes.texel = call <4 x float> @llvm.dx.resource.sample(target("dx.Texture", <4 x float>, 0, 0, 0, 9) %cubes, target("dx.Sampler", 0) %sampler, <4 x float> %at4, <3 x i32> poison)
  %cubes.sum = fadd <4 x float> %planes.sum, %cubes.texel

  %samples = call target("dx.MSTexture", <4 x float>, 0, 4, 0, 3) @llvm.dx.resource.handlefrombinding(i32 0, i32 7, i32 1, i32 0, ptr null)
  %samples.texel = call <4 x float> @llvm.dx.resource.load.level(target("dx.MSTexture", <4 x float>, 0, 4, 0, 3) %samples, <2 x i32> zeroinitializer, i32 %index, <2 x i32> zeroinitializer)
  %samples.sum = fadd <4 x float> %cubes.sum, %samples.texel

  %layers = call target("dx.MSTexture", <4 x float>, 0, 4, 0, 8) @llvm.dx.resource.handlefrombinding(i32 0, i32 8, i32 1, i32 0, ptr null)
  %layers.texel = call <4 x float> @llvm.dx.resource.load.level(target("dx.MSTexture", <4 x float>, 0, 4, 0, 8) %layers, <3 x i32> zeroinitializer, i32 %index, <2 x i32> zeroinitializer)
  %layers.sum = fadd <4 x float> %samples.sum, %layers.texel

  %depth = call target("dx.Texture", float, 0, 0, 0, 2) @llvm.dx.resource.handlefrombinding(i32 0, i32 9, i32 1, i32 0, ptr null)
  %lit = call float @llvm.dx.resource.samplecmp(target("dx.Texture", float, 0, 0, 0, 2) %depth, target("dx.Sampler", 1) %comparer, <2 x float> %at2, float %v, <2 x i32> zeroinitializer)
  %depth.texel = call <4 x float> @llvm.dx.resource.gather(target("dx.Texture", float, 0, 0, 0, 2) %depth, target("dx.Sampler", 0) %sampler, <2 x float> %at2, i32 0, <2 x i32> zeroinitializer)
  %depth.sum = fadd <4 x float> %layers.sum, %depth.texel

  %ordered = call target("dx.TypedBuffer", float, 1, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr null)
  call void @llvm.dx.resource.store.typedbuffer(target("dx.TypedBuffer", float, 1, 1, 0) %ordered, i32 %index, float %lit)
  %dark = fcmp oeq float %lit, 0.0
  call void @llvm.dx.discard(i1 %dark)
  call void @llvm.dx.store.output.v4f32(i32 0, i32 0, i8 0, <4 x float> %depth.sum)
  call void @llvm.dx.store.output.f32(i32 1, i32 0, i8 0, float %lit)
  ret void
}

!dx.semantic.signatures = !{!0}
!0 = !{ptr @main, !{!1, !2, !3}, !{!4, !5}}
!1 = !{i32 0, !"SV_Position", i32 9, i32 3, !{i32 0}, i32 0, i32 1, i8 4, i32 -1, i8 -1, i8 0, i8 0, i32 0}
!2 = !{i32 1, !"TEXCOORD", i32 9, i32 0, !{i32 0}, i32 0, i32 1, i8 2, i32 -1, i8 -1, i8 0, i8 0, i32 0}
!3 = !{i32 2, !"INDEX", i32 5, i32 0, !{i32 0}, i32 0, i32 1, i8 1, i32 -1, i8 -1, i8 0, i8 0, i32 0}
!4 = !{i32 0, !"SV_Target", i32 9, i32 16, !{i32 0}, i32 0, i32 1, i8 4, i32 -1, i8 -1, i8 0, i8 0, i32 0}
!5 = !{i32 1, !"SV_Depth", i32 9, i32 17, !{i32 0}, i32 0, i32 1, i8 1, i32 -1, i8 -1, i8 0, i8 0, i32 0}
