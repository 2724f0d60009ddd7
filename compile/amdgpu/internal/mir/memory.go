package mir

import (
	"strconv"

	"github.com/gpuobj/gpuobj/compile/ir"
)

// atomics names each operation for vector memory, and for LDS with the letter of its type.
var atomics = [ir.NumRMWs]struct{ memory, shared, letter string }{
	ir.RMWXchg: {"swap", "wrxchg", "b"}, ir.RMWAdd: {"add", "add", "u"}, ir.RMWSub: {"sub", "sub", "u"},
	ir.RMWAnd: {"and", "and", "b"}, ir.RMWOr: {"or", "or", "b"}, ir.RMWXor: {"xor", "xor", "b"},
	ir.RMWMax: {"smax", "max", "i"}, ir.RMWMin: {"smin", "min", "i"},
	ir.RMWUMax: {"umax", "max", "u"}, ir.RMWUMin: {"umin", "min", "u"},
	ir.RMWUIncWrap: {"inc", "inc", "u"}, ir.RMWUDecWrap: {"dec", "dec", "u"},
	ir.RMWFAdd: {"add_f", "add", "f"},
}

// AtomicName returns the instruction of a family such as "global" that does an atomic
// operation. The target may lack it.
func AtomicName(family string, op ir.RMW, bits int, returns bool) string {
	row := atomics[op]
	switch {
	case family == "ds" && (returns || op == ir.RMWXchg):
		return "ds_" + row.shared + "_rtn_" + row.letter + strconv.Itoa(bits)
	case family == "ds":
		return "ds_" + row.shared + "_" + row.letter + strconv.Itoa(bits)
	case op == ir.RMWFAdd:
		return family + "_atomic_" + row.memory + strconv.Itoa(bits)
	case bits == 64:
		return family + "_atomic_" + row.memory + "_x2"
	}
	return family + "_atomic_" + row.memory
}

// The scopes of synchronisation, from the narrowest. Lowering puts these in ir.Atomic.Scope.
const (
	ScopeWave = iota
	ScopeGroup
	ScopeDevice
	ScopeSystem
)

// SizeSuffix returns how the name of a vector or scalar memory instruction says its size.
func SizeSuffix(bytes int, loads bool) string {
	switch {
	case bytes > 4:
		return "dwordx" + strconv.Itoa(bytes/4)
	case bytes == 4:
		return "dword"
	case loads:
		return [...]string{"ubyte", "ushort"}[bytes/2]
	}
	return [...]string{"byte", "short"}[bytes/2]
}
