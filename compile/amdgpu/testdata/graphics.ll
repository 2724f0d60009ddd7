; Shaders for every ABI but amdhsa. Each CHECK is a regular expression for what follows the one before.

; CHECK ^derivatives:
; CHECK s_wqm_b\d+ exec
; CHECK s_and_b\d+ exec\w*, exec
; CHECK image_store
; CHECK s_mov_b\d+ exec
; CHECK image_sample v\[\d+:\d+\], .* dmask:0x9
; CHECK s_and_b\d+ exec\w*, exec
; CHECK ; return to shader part epilog
define amdgpu_ps <2 x float> @derivatives(<8 x i32> inreg %image, <4 x i32> inreg %sampler, float %u, float %v, i32 %x) {
  call void @llvm.amdgcn.image.store.1d.f32.i32(float %u, i32 1, i32 %x, <8 x i32> %image, i32 0, i32 0)
  %texel = call <4 x float> @llvm.amdgcn.image.sample.2d.v4f32.f32(i32 15, float %u, float %v, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  %ends = shufflevector <4 x float> %texel, <4 x float> poison, <2 x i32> <i32 0, i32 3>
  ret <2 x float> %ends
}

; CHECK ^level_zero:
; CHECK image_sample_lz v\d+, v\[0:1\]|image_sample_lz v\d+, \[v0, v1\]
; CHECK image_load v
define amdgpu_vs float @level_zero(<8 x i32> inreg %image, <4 x i32> inreg %sampler, float %u, float %v, i32 %x) {
  %a = call float @llvm.amdgcn.image.sample.l.2d.f32.f32(i32 1, float %u, float %v, float 0.0, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  %b = call float @llvm.amdgcn.image.load.mip.1d.f32.i32(i32 1, i32 %x, i32 0, <8 x i32> %image, i32 0, i32 0)
  %sum = fadd float %a, %b
  ret float %sum
}

; CHECK ^residency:
; CHECK v_mov_b32_e32 v\d+, 0
; CHECK image_load v\[\d+:\d+\], .* dmask:0x2.* tfe
define amdgpu_cs float @residency(<8 x i32> inreg %image, i32 %x) {
  %both = call { <4 x float>, i32 } @llvm.amdgcn.image.load.1d.sl_v4f32i32s.i32(i32 15, i32 %x, <8 x i32> %image, i32 1, i32 0)
  %texel = extractvalue { <4 x float>, i32 } %both, 0
  %status = extractvalue { <4 x float>, i32 } %both, 1
  %green = extractelement <4 x float> %texel, i32 1
  %missing = icmp ne i32 %status, 0
  %result = select i1 %missing, float 1.0, float %green
  ret float %result
}

; CHECK ^waterfall:
; CHECK ^\.LBB
; CHECK v_readfirstlane_b32
; CHECK s_and_saveexec
; CHECK image_atomic_add
; CHECK s_cbranch_execnz
define amdgpu_gs float @waterfall(<8 x i32> %image, i32 %x) {
  %old = call i32 @llvm.amdgcn.image.atomic.add.1d.i32.i32(i32 1, i32 %x, <8 x i32> %image, i32 0, i32 0)
  %result = bitcast i32 %old to float
  ret float %result
}

; CHECK ^discard:
; CHECK s_cbranch_scc1
; CHECK exp\w* (null|mrt0),? off
; CHECK s_endpgm
; CHECK buffer_load_format_xy v
; CHECK exp\w* mrt0,? v\d+, v\d+, off, off done
define amdgpu_ps void @discard(<4 x i32> inreg %buffer, float %alpha, i32 %index) {
  %keep = fcmp ogt float %alpha, 0.5
  call void @llvm.amdgcn.kill(i1 %keep)
  %color = call <2 x float> @llvm.amdgcn.struct.buffer.load.format.v2f32(<4 x i32> %buffer, i32 %index, i32 0, i32 0, i32 0)
  %red = extractelement <2 x float> %color, i32 0
  %green = extractelement <2 x float> %color, i32 1
  call void @llvm.amdgcn.exp.f32(i32 0, i32 3, float %red, float %green, float poison, float poison, i1 true, i1 true)
  ret void
}

; CHECK ^leaf:
; CHECK v_mul_f32_e32 v0, v0, v1
; CHECK s_setpc_b64 s\[30:31\]
define float @leaf(float %x, float %y) {
  %product = fmul float %x, %y
  ret float %product
}
