target datalayout = "e-m:e-p:32:32-i1:32-i8:8-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64"
target triple = "dxil-ms-dx"

%0 = type { i8, half }
%"class.List<float>" = type { float, %"class.List<float>"* }
%struct.Hidden = type opaque
%dx.types.Handle = type { i8* }

$twice = comdat any

@shared = external addrspace(3) global [64 x i32], align 4
@table = internal unnamed_addr constant [4 x float] [float 1.000000e+00, float -0.000000e+00, float 0x3FB99999A0000000, float 0x7FF4000020000000], align 16
@halves = internal constant [2 x half] [half 0xH3C00, half 0xHFE01]
@list = global %"class.List<float>" { float 2.500000e-01, %"class.List<float>"* @list }
@pair = private global %0 { i8 -128, half undef }, section "pairs"
@hidden = external hidden global %struct.Hidden
@"\01?name@@3A" = constant [6 x i8] c"plain\00"
@0 = private constant [5 x i8] c"a \22\5C\00"
@bytes = weak_odr global [3 x i8] c"\FF\00\01"
@packed = dllexport global <{ i64, <2 x double>, {} }> <{ i64 -9223372036854775808, <2 x double> <double 1.000000e+100, double 0x3FD5555555555555>, {} zeroinitializer }>
@address = global i32 add (i32 ptrtoint ([3 x i8]* @bytes to i32), i32 4)

; Function Attrs: alwaysinline nounwind
define linkonce_odr fastcc zeroext i16 @twice(i16 signext %x, float* noalias nocapture dereferenceable(4) align 4) #0 comdat align 16 {
entry:
  %doubled = shl nuw nsw i16 %x, 1
  ret i16 %doubled
}

define void @main() !fun !2 {
  %1 = alloca [4 x <2 x float>], align 8
  %2 = alloca float, i32 3
  %3 = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 1, i32 0, i32 0, i1 false)  ; CreateHandle(resourceClass,rangeId,index,nonUniformIndex)
  %id = call i32 @dx.op.threadId.i32(i32 93, i32 0) #2  ; ThreadId(component)
  switch i32 %id, label %4 [
    i32 -1, label %"the end"
    i32 7, label %atomics
  ]

; <label>:4                                       ; preds = %7, %0
  %5 = phi float [ 0.000000e+00, %0 ], [ %sum, %7 ]
  %6 = fcmp fast ult float %5, 1.000000e+01
  br i1 %6, label %later, label %"the end", !dx.controlflow.hints !3

; <label>:7                                       ; preds = %later
  %8 = fptoui float %sum to i16
  %9 = fmul nnan arcp float %sum, %sum
  %10 = tail call fastcc zeroext i16 @twice(i16 signext %8, float* %2)
  br label %4

later:                                            ; preds = %4
  %11 = getelementptr inbounds [4 x <2 x float>], [4 x <2 x float>]* %1, i32 0, i32 %id
  %12 = load volatile <2 x float>, <2 x float>* %11, align 8, !tbaa !4
  %13 = insertelement <2 x float> %12, float %5, i32 1
  %14 = shufflevector <2 x float> %13, <2 x float> undef, <3 x i32> <i32 1, i32 undef, i32 0>
  %15 = extractelement <3 x float> %14, i32 2
  %16 = select i1 %6, float %15, float 0x7FF0000000000000
  %sum = fadd fast float %16, 1.000000e+00
  store float %sum, float* %2, align 4
  br label %7

atomics:                                          ; preds = %0
  %17 = atomicrmw umax i32 addrspace(3)* getelementptr inbounds ([64 x i32], [64 x i32] addrspace(3)* @shared, i32 0, i32 5), i32 %id seq_cst
  %18 = addrspacecast [64 x i32] addrspace(3)* @shared to i32*
  %19 = cmpxchg weak volatile i32* %18, i32 %17, i32 0 acq_rel monotonic
  %20 = extractvalue { i32, i1 } %19, 0
  %21 = insertvalue { i32, i1 } %19, i1 true, 1
  %22 = load atomic i32, i32* %18 acquire, align 4
  %23 = sdiv exact i32 %22, %20
  store atomic i32 %23, i32* %18 release, align 4
  fence seq_cst
  %24 = icmp sle i32 %23, 0
  call void (i32, ...) @print(i32 1, i1 %24, double 3.000000e+00)
  unreachable

"the end":                                        ; preds = %4, %0
  ret void
}

; Function Attrs: nounwind readonly
declare %dx.types.Handle @dx.op.createHandle(i32, i8, i32, i32, i1) #1

declare i32 @dx.op.threadId.i32(i32, i32)

declare void @print(i32, ...)

attributes #0 = { alwaysinline nounwind "fp32-denorm-mode"="ftz" "waveops-include-helper-lanes" }
attributes #1 = { nounwind readonly }
attributes #2 = { nounwind }

!llvm.ident = !{!0}
!dx.entryPoints = !{!1}

!0 = !{!"caf\C3\A9"}
!1 = !{void ()* @main, !"main", null, !2, [2 x i32] [i32 1, i32 0], %dx.types.Handle undef}
!2 = !{}
!3 = distinct !{!3, !"dx.controlflow.hints", i32 1}
!4 = !{!5, !5, i64 0}
!5 = !{!"float", !6, i64 0}
!6 = !{!"root"}
