package container

import (
	"errors"
	"fmt"
)

// Finding is a place where a binary contradicts itself or its format.
type Finding struct {
	Inner  string `json:",omitempty"` // as in Summary
	Rule   string // one of those that docs/info.md lists
	Field  string
	Offset int // in bytes, from the start of the file or of the Inner binary
	// Found and Expected are the two values, where the fault is that they differ.
	Found    string `json:",omitempty"`
	Expected string `json:",omitempty"`
	Message  string // a sentence with the field and the values
}

// Findings is the result of a check. It stops growing at the limit FindingCount.
type Findings []Finding

// Full reports whether further findings are dropped.
func (f Findings) Full() bool { return len(f) >= FindingCount.Max }

// Add appends a finding if there is room.
func (f *Findings) Add(finding Finding) {
	if !f.Full() {
		*f = append(*f, finding)
	}
}

// Addf records a fault that is not a difference of two values.
func (f *Findings) Addf(rule, field string, offset int, format string, args ...any) {
	f.Add(Finding{Rule: rule, Field: field, Offset: offset, Message: field + ": " + fmt.Sprintf(format, args...)})
}

// Damage records why a structure cannot be read, unless err is nil. The offset of an
// *Error counts from base.
func (f *Findings) Damage(field string, base int, err error) {
	if placed, ok := errors.AsType[*Error](err); ok {
		f.Addf("structure", field, base+placed.Offset, "%s", placed.Msg)
	} else if err != nil {
		f.Addf("structure", field, base, "%v", err)
	}
}

// Mismatch returns the finding "FIELD is FOUND, but BASIS EXPECTED", for a basis such as "the module says".
func Mismatch[T any](rule, field string, offset int, found T, basis string, expected T) Finding {
	f := Finding{Rule: rule, Field: field, Offset: offset, Found: fmt.Sprint(found), Expected: fmt.Sprint(expected)}
	f.Message = field + " is " + f.Found + ", but " + basis + " " + f.Expected
	return f
}

// Measure is Mismatch for a quantity of a field, as in "the length of FIELD is FOUND, but...".
func Measure[T any](rule, quantity, field string, offset int, found T, basis string, expected T) Finding {
	f := Mismatch(rule, quantity+" "+field, offset, found, basis, expected)
	f.Field = field
	return f
}
