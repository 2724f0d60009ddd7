// Package ir is the one intermediate form: an ordered SSA control-flow graph in
// LLVM's shape, extended with what shaders need. Both front ends produce it, every
// back end consumes it, and the DXIL dump passes through it unchanged.
//
// # Values
//
// Instructions, parameters, constants, globals and functions are all a [Value];
// each [Op] documents its operands. There are no use lists. A pass calls
// [Value.Replace] or [Value.Delete] and then [Function.Sweep], or lets
// [Function.Rewrite] do all three. Side tables are slices indexed by id.
//
// Types and constants are interned by their [Module], so == compares them. The
// [Builder] never folds or reorders.
//
// # Shaders
//
// A module from HLSL keeps these conventions.
//
//   - Integer types are signed or unsigned, but operations decide as in LLVM (sdiv,
//     udiv). A change of sign or of minimum precision alone is a bitcast. Booleans are
//     i1 everywhere, in buffers too; back ends widen them.
//   - Pointers know their pointee. Locals are allocas in the entry block, and out
//     parameters are pointers.
//   - A matrix is an aggregate of its row vectors, whatever its order in memory.
//     Only the matrix rows of the [GPUOp] table compute with whole matrices.
//   - A resource is a global of handle type, or an array of them, with a [Binding].
//     Loading it gives the handle that GPU operations take. Buffer contents are reached
//     through the pointer that [BufferPointer] gives. Back ends lay buffers out.
//   - An [Entry] names a function with no parameters that loads and stores stage
//     variables: globals in [SpaceInput] and [SpaceOutput], one for each semantic.
//   - Control flow is structured as in SPIR-V: see [Block].
package ir
