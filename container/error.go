package container

import "fmt"

// Error is a fault in a binary input.
type Error struct {
	Where  string // the structure being read, such as "PSV0"
	Offset int    // in bytes, from the start of the file
	Msg    string
}

func (e *Error) Error() string {
	return fmt.Sprintf("%s at offset %#x: %s", e.Where, e.Offset, e.Msg)
}

// Errorf returns an *Error with a formatted message.
func Errorf(where string, offset int, format string, args ...any) error {
	return &Error{Where: where, Offset: offset, Msg: fmt.Sprintf(format, args...)}
}
