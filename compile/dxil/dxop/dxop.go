// Package dxop lists DXIL's operations. A program performs one by calling the
// function dx.op.CLASS.OVERLOAD with the operation's number as the first argument.
package dxop

// Prefix starts the name of every function that performs an operation.
const Prefix = "dx.op."

// Op is an operation's number.
type Op uint32

// Info is an operation's row in the table.
type Info struct {
	Name      string
	Class     string // operations of one class share their functions
	Attribute Attribute
	Operands  string // the names of the arguments after the number, with commas between
}

// Attribute is the LLVM attribute that an operation's function has besides nounwind.
type Attribute string

// The attributes.
const (
	Impure      Attribute = ""
	ReadNone    Attribute = "readnone"
	ReadOnly    Attribute = "readonly"
	ArgMemOnly  Attribute = "argmemonly"
	NoDuplicate Attribute = "noduplicate"
	NoReturn    Attribute = "noreturn"
)

// Info returns op's row, or nil if no operation has that number.
func (op Op) Info() *Info {
	if op >= Op(len(table)) || table[op].Name == "" {
		return nil
	}
	return &table[op]
}
