package mir

import (
	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/hsaco/isa"
)

// Lowering names machine operations in the shared IR, as calls, so that the optimiser can
// share, move and delete them. A call's arguments are the operation's sources, with Absent
// for "off", and its Indices are the modifiers. One argument more in front is the value that
// the result starts with; an operation that reads m0 takes that as its last.

// The operations that such a call can name although no instruction does them.
const (
	Ballot        = "ballot"         // a boolean as the mask of the active lanes in which it holds
	InverseBallot = "inverse.ballot" // a uniform mask as a boolean
	Shuffle       = "shuffle"        // a dword, from the lane that each lane names
	AddressOf     = "address"        // of a global variable
	ReadFixed     = "fixed"          // the Fixed registers that start at a constant number
	Kill          = "kill"           // ends the pixels in which a boolean is false
	WholeQuad     = "wqm"            // a dword, which helper lanes must have computed too
	Barrier       = "barrier"        // waits for the workgroup's other waves
	Trap          = "trap"           // ends the dispatch, and may take the address of its queue
	End           = "end"            // ends the wave
)

// Arity returns how many arguments a call of the operation has, if its result starts as nothing.
func (op *Op) Arity() (n int) {
	for _, slot := range op.Long.Slots {
		if slot.Access == isa.Read {
			n++
		}
	}
	if op.Is(ReadsM0) {
		n++
	}
	return n
}

// TraitsOf returns the traits of anything that a call can name.
func (t *Target) TraitsOf(name string) Traits {
	switch name {
	case Ballot:
		return Gathers | Convergent
	case InverseBallot:
		return Varies
	case Shuffle:
		return Convergent
	case AddressOf, ReadFixed:
		return Gathers
	case WholeQuad:
		return Convergent | Quad
	case Kill, Barrier, Trap, End:
		return Reads | Writes | Convergent
	}
	return t.Op(name).Traits
}

// Call appends a call of a machine operation. Unlike the rest of Target it changes shared
// state, as all that builds IR does.
func (t *Target) Call(b *ir.Builder, name string, result *ir.Type, args ...*ir.Value) *ir.Value {
	callee := t.callees[name]
	if callee == nil {
		callee = b.NewFunction(name, b.FuncType(b.Void))
		callee.Attrs = &ir.Attributes{}
		traits := t.TraitsOf(name)
		if traits&Writes == 0 {
			callee.Attrs.Func = ir.AttributeSet{{Key: [...]string{"readnone", Reads: "readonly"}[traits&Reads]}}
		}
		if traits&Convergent != 0 {
			callee.Attrs.Func = append(callee.Attrs.Func, ir.Attribute{Key: "convergent"})
		}
		if t.callees == nil {
			t.callees = map[string]*ir.Function{}
		}
		t.callees[name] = callee
	}
	call := b.Call(callee, args...)
	call.Type = result
	return call
}

// IsOperation reports whether a function stands for a machine operation.
func (t *Target) IsOperation(f *ir.Function) bool { return t.callees[f.Name()] == f }
