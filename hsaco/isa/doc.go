// Package isa decodes, encodes, prints and parses AMDGPU instructions, for gfx6 to gfx12, in the
// syntax of llvm-objdump. Start from a Processor's Target.
//
// Three tables drive all four directions. Package layout says where each encoding keeps its fields;
// the generated opcodeRows say which of them each opcode uses, and for what; modifierSyntaxes says how
// modifiers are written. A row becomes an Opcode the first time it is needed, so nothing is built at start-up.
//
// Decoding is as lenient as LLVM's and keeps only what the text shows; encoding is strict. Where the
// two would not give the same bits back, AppendText adds the bits in a comment that Assemble honours.
package isa

//go:generate go run ./gen
