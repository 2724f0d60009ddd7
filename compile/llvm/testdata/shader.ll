shader(Stage: pixel, Major: 6, Minor: 2, Entries: [(Name: "main", Stage: pixel, Func: @main, Inputs: [@uv], Outputs: [@color], Threads: [8, 4, 1], MaxTessFactor: 1.5)])

%Light = type { s32 member(Name: "kind", PackOffset: 0), min float member(), matrix<3 x <4 x float>> member(RowMajor) }

@lights = external addrspace(resource) global handle(%Light, Shape: StructuredBuffer, Writable), binding(Register: 1, Coherent)
@texture = external addrspace(resource) global handle(<4 x float>, Shape: Texture2D), binding()
@sampler = external addrspace(resource) global handle(Shape: Sampler), binding(Space: 0)
@uv = external addrspace(input) global float, semantic(Name: "TEXCOORD", Index: 3)
@color = external addrspace(output) global <4 x float>, semantic(Name: "SV_Target"), precise
@count = global u32 4294967295, specid 0

define void @main() {
entry:
  %t = load handle(<4 x float>, Shape: Texture2D), handle(<4 x float>, Shape: Texture2D) addrspace(resource)* @texture
  %s = load handle(Shape: Sampler), handle(Shape: Sampler) addrspace(resource)* @sampler
  %u = load float, float addrspace(input)* @uv
  br label %loop

loop:                                             ; preds = %body, %entry
  %done = fcmp fast precise ogt float %u, 5.000000e-01
  br i1 %done, label %exit, label %body, merge %exit, continue %body, hint unroll(4)

body:                                             ; preds = %loop
  %at = construct <2 x float> {float %u, float 1.000000e+00}
  %texel = gpu <4 x float> Sample(handle(<4 x float>, Shape: Texture2D) %t, handle(Shape: Sampler) %s, <2 x float> %at, absent, float %u)
  %root = gpu precise <4 x float> Sqrt(<4 x float> splat (float 2.000000e+00))
  store <4 x float> %texel, <4 x float> addrspace(output)* @color
  br label %loop

exit:                                             ; preds = %loop
  ret void
}
