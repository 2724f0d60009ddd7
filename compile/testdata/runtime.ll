; Just enough of Direct3D to run a random shader's DXIL on the CPU. It prints each store.

@thread = global i32 0
@format = constant [4 x i8] c"%u\0A\00"
declare i32 @printf(ptr, ...)

define i32 @run() {
entry:
  br label %loop
loop:
  %id = phi i32 [ 0, %entry ], [ %next, %loop ]
  store i32 %id, ptr @thread
  call void @main()
  %next = add i32 %id, 1
  %more = icmp ult i32 %next, 16
  br i1 %more, label %loop, label %end
end:
  ret i32 0
}

define %dx.types.Handle @dx.op.createHandle(i32, i8, i32, i32, i1) {
  ret %dx.types.Handle zeroinitializer
}

define i32 @dx.op.flattenedThreadIdInGroup.i32(i32) {
  %id = load i32, ptr @thread
  ret i32 %id
}

define void @dx.op.bufferStore.i32(i32, %dx.types.Handle, i32, i32, i32 %value, i32, i32, i32, i8) {
  call i32 (ptr, ...) @printf(ptr @format, i32 %value)
  ret void
}

; The operations 37 to 40 are the signed maximum and minimum, and then the unsigned.
define i32 @dx.op.binary.i32(i32 %op, i32 %x, i32 %y) {
  %signedLess = icmp slt i32 %x, %y
  %unsignedLess = icmp ult i32 %x, %y
  %isSigned = icmp ult i32 %op, 39
  %less = select i1 %isSigned, i1 %signedLess, i1 %unsignedLess
  %isMax = trunc i32 %op to i1
  %first = xor i1 %less, %isMax
  %result = select i1 %first, i32 %x, i32 %y
  ret i32 %result
}

define i32 @dx.op.unaryBits.i32(i32, i32 %x) {
  %count = call i32 @llvm.ctpop.i32(i32 %x)
  ret i32 %count
}
