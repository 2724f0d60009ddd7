package builtin

import (
	"slices"

	"github.com/gpuobj/gpuobj/compile/hlsl/internal/types"
)

// Rows returns an object's methods, or the functions if the object is invalid.
func Rows(object types.Type) []Row {
	if !object.IsValid() {
		return functions[:]
	}
	return slices.Concat(methodTables(object)...)
}

// Form returns a row's class, and the types as written of all the parameters that it has for an object.
func (row *Row) Form(object types.Type) (class string, words []string, params []Param) {
	r := resolver{Site: Site{Object: object, Args: make([]types.Type, 12)}, Signature: &Signature{Row: row}}
	r.split()
	return r.class, r.words, r.Params
}
