// Package llvm converts between the IR and LLVM's assembly text, and between that
// text and DXIL's bitcode.
//
// The compiler uses [Parse] and [Print]. Documents use [Disassemble] and [Assemble],
// which between them keep every byte.
//
// # Shader extensions
//
// What the IR has and LLVM lacks is written like this:
//
//	shader(Stage: pixel, Major: 6, Entries: [(Name: "main", Stage: pixel, Func: @main, Outputs: [@color])])
//	%Light = type { s32 member(Name: "kind"), u32, min float, matrix<3 x <4 x float>> }
//	@t = external addrspace(resource) global handle(<4 x float>, Shape: Texture2D), binding(Register: 1)
//	@color = external addrspace(output) global <4 x float>, semantic(Name: "SV_Target"), precise
//	@size = global u32 8, specid 0
//
//	%v = construct <2 x float> {float %x, float %y}
//	%r = gpu precise float Sqrt(float %x)
//	br i1 %c, label %body, label %exit, merge %exit, continue %next, hint unroll(4)
//
// The fields in parentheses are those of the IR's structs. A GPU operation's optional
// operands are written "absent", or left off the end.
package llvm
