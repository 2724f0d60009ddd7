// Package grow lengthens lists and tables that may get very long.
package grow

import "slices"

// Append is append, but doubles the room, where append adds a quarter and so leaves
// four times the list behind as garbage.
func Append[T any](list []T, item T) []T {
	if len(list) == cap(list) {
		list = slices.Grow(list, len(list)+1)
	}
	return append(list, item)
}

// Extend adds zeros to a table, if need be, until it has n items.
func Extend[T any](table []T, n int) []T {
	if n > cap(table) {
		table = slices.Grow(table, max(n, 2*cap(table)+1)-len(table))
	}
	return append(table, make([]T, max(n-len(table), 0))...)
}

// Reuse returns n zeros, in the room of a table that is no longer needed.
func Reuse[T any](table []T, n int) []T { return Extend(table[:0], n) }
