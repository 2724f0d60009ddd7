package isa

import (
	"fmt"
	"strings"
)

// SyntaxError is a fault in a line of assembly.
type SyntaxError struct {
	Offset int // in bytes from the start of the line
	Msg    string
}

func (e *SyntaxError) Error() string { return e.Msg }

// fault is a reason why an instruction cannot be encoded, if it has a message.
type fault struct {
	place   int // an operand's index, or MaxArgs plus a Mod
	message string
}

// wording says whether errors need their real messages. Forms are often tried in vain, and that must be cheap.
type wording bool

const (
	terse     wording = false
	explained wording = true

	untold = "error" // stands in for a message
)

func (w wording) join(parts ...string) string {
	if w == terse {
		return untold
	}
	return strings.Join(parts, "")
}

// expected says what a slot takes.
func (w wording) expected(s *Slot, count int) string {
	if w == terse {
		return untold
	}
	var choices []string
	for i, name := range []string{"SGPR", "VGPR", "AGPR", "an inline constant", "a literal", "a number"} {
		switch class := Class(1) << i; {
		case s.Class&class == 0:
		case class > TakesAGPR:
			choices = append(choices, name)
		case count == 1:
			choices = append(choices, "one "+name)
		default:
			choices = append(choices, fmt.Sprintf("%d %ss", count, name))
		}
	}
	return "expected " + strings.Join(choices, " or ") + " as " + s.Role
}
