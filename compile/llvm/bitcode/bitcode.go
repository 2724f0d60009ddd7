// Package bitcode converts between the IR and LLVM's bitcode.
//
// [Write] writes the bitcode of LLVM 3.7, which DXIL is, making every choice as DXC
// does: the order of types, constants, metadata and attributes, and the
// abbreviations. What DXC leaves to the history of a compilation is an [Encoding].
package bitcode

import (
	"bytes"

	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/container"
)

// Magic starts all bitcode.
const Magic = container.MagicBitcode

// Encoding is what bitcode says and its text does not. None of it changes what a
// module means, and whatever no longer fits after an edit is ignored.
type Encoding struct {
	// MetadataKinds lists the kinds of attachment, used or not, that follow LLVM's
	// own. Those that the module uses and the list lacks are added.
	MetadataKinds []string

	// UnsortedConstants keeps constants in the order of their first use.
	UnsortedConstants bool

	SymbolTables []SymbolTable
	UseLists     []UseList
}

// SymbolTable is the order of a table of names that is not sorted. Older releases
// of DXC write names as they lie in a hash table.
type SymbolTable struct {
	Function string   // empty for the module's own table
	Order    []uint32 // for each entry, its place among the sorted names
}

// UseList is the order in which the compiler held the uses of a value or block.
type UseList struct {
	Function string // empty outside functions
	Value    uint32 // the number that bitcode gives it
	Block    bool
	Order    []uint32
}

// Match returns nil if m is valid and [Write] turns it into exactly data, and
// otherwise the reason. It settles the part of the encoding that [Read] cannot see.
func Match(m *ir.Module, encoding *Encoding, data []byte) error {
	if err := ir.Verify(m); err != nil {
		return err
	}
	at := 0
	for range 2 {
		written, err := write(m, *encoding, len(data))
		if err != nil || bytes.Equal(written, data) {
			return err
		}
		at = max(at, firstDifference(written, data))
		encoding.UnsortedConstants = !encoding.UnsortedConstants
	}
	return container.Errorf("bitcode", at, "DXC would write this differently")
}

// firstDifference looks past the module's header, whose size differs if anything does.
func firstDifference(a, b []byte) int {
	at := min(12, len(a), len(b))
	for at < min(len(a), len(b)) && a[at] == b[at] {
		at++
	}
	return at
}

// implied is what bitcode spells out and the IR leaves unsaid. Read makes these
// too, so that writing a module that was read does not change it.
type implied struct {
	label, metadata *ir.Type
	one             *ir.Value // the count of an alloca
}

func imply(m *ir.Module) implied { return implied{m.Simple(ir.Label), m.Simple(ir.Meta), m.Const32(1)} }
