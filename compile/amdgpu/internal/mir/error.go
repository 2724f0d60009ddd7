package mir

import (
	"fmt"

	"github.com/gpuobj/gpuobj/compile/ir"
)

// Error is something in the source that the target cannot do.
type Error struct {
	Pos ir.Pos
	Msg string
}

func (e *Error) Error() string { return e.Msg }

// Errorf returns an Error.
func Errorf(pos ir.Pos, format string, args ...any) error {
	return &Error{pos, fmt.Sprintf(format, args...)}
}
