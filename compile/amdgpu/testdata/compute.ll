; Kernels for every ABI. Each CHECK is a regular expression for what follows the one before.

@table = internal addrspace(4) constant [3 x i16] [i16 1, i16 2, i16 -3]
@s0 = addrspace(1) global ptr addrspace(4) getelementptr ([3 x i16], ptr addrspace(4) @table, i32 0, i32 1)
@tile = internal addrspace(3) global [64 x i32] poison

; CHECK ^variables:
; CHECK s_getpc_b64
; CHECK "s0"@rel32@lo
; CHECK ds_(write|store)_b32
; CHECK s_barrier
; CHECK ds_(read|load)_b32
define amdgpu_kernel void @variables(ptr addrspace(1) %out, i8 %shift) {
  %item = call i32 @llvm.amdgcn.workitem.id.y()
  %entry = load ptr addrspace(4), ptr addrspace(1) @s0
  %short = load i16, ptr addrspace(4) %entry
  %wide = sext i16 %short to i32
  %mine = getelementptr i32, ptr addrspace(3) @tile, i32 %item
  store i32 %wide, ptr addrspace(3) %mine
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %other = getelementptr i32, ptr addrspace(3) @tile, i8 %shift
  %read = load i32, ptr addrspace(3) %other
  store i32 %read, ptr addrspace(1) %out
  ret void
}

; CHECK ^private:
; CHECK (buffer|scratch)_store_(dword|b32)
; CHECK (buffer|scratch)_load_(dword|b32)
define internal amdgpu_kernel void @private(ptr addrspace(1) %out, i32 %i, i32 %j) {
  %array = alloca [100 x i32], addrspace(5)
  %first = getelementptr i32, ptr addrspace(5) %array, i32 %i
  %second = getelementptr i32, ptr addrspace(5) %array, i32 %j
  store i32 7, ptr addrspace(5) %first
  %read = load i32, ptr addrspace(5) %second
  store i32 %read, ptr addrspace(1) %out
  ret void
}

; Beside a kernel this is left out, so it may do what only a kernel can.
define i32 @helper() {
  %item = call i32 @llvm.amdgcn.workitem.id.x()
  ret i32 %item
}
