; With clang 23: clang --target=amdgpu9.0a-amd-amdhsa -nogpulib -Xclang -disable-llvm-passes -c -emit-llvm llvm23.ll
target triple = "amdgpu9.0a-amd-amdhsa"

@floats = global [8 x float] [float +inf, float -inf, float -qnan, float +nan(0x5), float +snan(0x1), float f0x3EAAAAAB, float 1.000000e-01, float -0x1.8p+3]
@halves = global [3 x half] [half +qnan, half 3.332520e-01, half f0x0001]
@bfloat = global bfloat -snan(0x3F)
@double = global double +nan(0x7FFFFFFFFFFFF)

define <2 x float> @f(<2 x i32> %x) denormal_fpenv(dynamic|positivezero, float: preservesign|ieee) prefalign(16) {
  %sum = add <2 x i32> %x, splat (i32 -7)
  %float = uitofp nneg <2 x i32> %sum to <2 x float>
  %product = fmul <2 x float> %float, splat (float 2.5)
  ret <2 x float> %product
}
