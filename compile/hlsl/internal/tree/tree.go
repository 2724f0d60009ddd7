// Package tree is the checked form of a program. Every name is resolved, every
// template is instantiated, and every operand has the type that its operation needs.
package tree

import (
	"github.com/gpuobj/gpuobj/compile/hlsl/internal/builtin"
	"github.com/gpuobj/gpuobj/compile/hlsl/internal/token"
	"github.com/gpuobj/gpuobj/compile/hlsl/internal/types"
	"github.com/gpuobj/gpuobj/compile/ir"
)

// Program is a checked file.
type Program struct {
	Globals    []*Var  // in the order of declaration
	Funcs      []*Func // those that are neither methods nor templates
	Subobjects []ir.Subobject
}

// Storage is where a variable lives.
type Storage uint8

// The storages.
const (
	Local Storage = iota
	InParam
	OutParam
	InOutParam
	This
	Static
	Shared
	Resource
	SpecConstant
	BuiltIn // a stage variable that an attribute names
)

// Var is a variable or a parameter. A member of a cbuffer is none: it is a Field of the buffer's Contents.
type Var struct {
	types.Decor
	Type    types.Type
	Init    Expr // a parameter's default
	Binding *ir.Binding
	Needs   *Needs // or nil
	SpecID  uint32
	Role    token.Sym // a parameter's input primitive, or its part in a mesh

	Storage            Storage
	Const              bool
	Written            bool // something other than Init may change it
	InFunction         bool // a static variable that gets its value where it is declared
	Literal, Reference bool // how a parameter is an operand of an Instruction
	Effects            bool // Init does more than compute a value
}

// Needs are the SPIR-V extensions and capabilities that a use of something asks for.
type Needs struct {
	Extensions   []string
	Capabilities []uint32
}

// Func is a function, a method or an instance of a template.
type Func struct {
	Name       string
	Pos        token.Pos
	Result     types.Type
	Decor      types.Decor // of the result
	Params     []*Var      // a method's object is the first
	Body       Stmt        // nil if it is not defined
	Exported   bool
	Attributes *Attributes // nil if it has none
}

// Attributes are what a function's attributes say.
type Attributes struct {
	ir.Entry
	Needs
	HasStage  bool
	PatchName string

	Instruction *ir.Instruction // that a function with no body stands for
}

// Typed is what every expression starts with.
type Typed struct {
	At token.Pos
	T  types.Type
}

// Pos returns where diagnostics about the expression point.
func (t *Typed) Pos() token.Pos { return t.At }

// Type returns the expression's type.
func (t *Typed) Type() types.Type { return t.T }

// Expr is an expression. A bare *Typed is one that has an error.
type Expr interface {
	Pos() token.Pos
	Type() types.Type
}

// The expressions that name places, if their operands do.
type (
	// Ref is a variable.
	Ref struct {
		Typed
		Var *Var
	}

	// Field is a member of a struct, or its base.
	Field struct {
		Typed
		X     Expr
		Field *types.Field
	}

	// Swizzle is some components of a numeric value, counted row by row.
	Swizzle struct {
		Typed
		X     Expr
		Lanes []int
	}

	// Index is a part of an array, a matrix or a vector.
	Index struct {
		Typed
		X, Index Expr
	}

	// Contents is an element of a structured buffer, or with no Index what a constant buffer holds or an address points to.
	Contents struct {
		Typed
		Handle, Index Expr
	}

	// Texel is an element of a texture or typed buffer. Level may be nil, or a sample.
	Texel struct {
		Typed
		Handle, Coordinate, Level Expr
	}
)

// The expressions that only have values.
type (
	// Const is a constant, flattened. An integer is extended to 64 bits, and a float is a float64.
	Const struct {
		Typed
		Leaves []uint64
	}

	// String is a string literal.
	String struct {
		Typed
		Value string
	}

	// Heap is an entry of a descriptor heap.
	Heap struct {
		Typed
		Index Expr
	}

	// Convert changes the shape or components of a numeric value or an enum.
	Convert struct {
		Typed
		X Expr
	}

	// Construct flattens its operands and converts their first leaves to its own.
	Construct struct {
		Typed
		Args []Expr
	}

	// Fill is an aggregate with one scalar in every leaf.
	Fill struct {
		Typed
		X Expr
	}

	// Repack converts between an aggregate with bit fields and its twin, in which each is its whole unit of storage.
	Repack struct {
		Typed
		X Expr
	}

	// Fresh is a ray query that has not started.
	Fresh struct{ Typed }

	// Unary is -, ~ or !.
	Unary struct {
		Typed
		Op token.Sym
		X  Expr
	}

	// Binary is an operator on operands of one type, or the comma. Here && and || stop early.
	Binary struct {
		Typed
		Op   token.Sym
		X, Y Expr
	}

	// Conditional chooses a value. It evaluates both only if it is Eager, and then component by component.
	Conditional struct {
		Typed
		If, Then, Else Expr
		Eager          bool
	}

	// Assign stores Value. With an Op it stores Target Op Value, computed in Value's type.
	Assign struct {
		Typed
		Op            token.Sym
		Target, Value Expr
		GivesOld      bool
	}

	// Call calls a function. Arguments for out parameters are not converted.
	Call struct {
		Typed
		Func *Func
		Args []Expr
	}

	// Builtin calls a built-in function, or a method of Object.
	Builtin struct {
		Typed
		Sig    *builtin.Signature
		Object Expr
		Args   []Expr
	}
)

// Stmt is a statement.
type Stmt interface{ stmt() }

// The statements.
type (
	// Block is statements in order.
	Block []Stmt

	// Declare starts the life of a local variable, or initialises a static one the first time.
	Declare struct{ Var *Var }

	// Eval evaluates an expression.
	Eval struct{ X Expr }

	// If is an if statement, whose Else may be nil.
	If struct {
		Hint       ir.Hint
		Cond       Expr
		Then, Else Stmt
	}

	// Loop is any loop. All but its Body may be nil. Before runs before each test.
	Loop struct {
		Pos          token.Pos
		Hint         ir.Hint
		UnrollCount  int
		TestLast     bool
		Before, Body Stmt
		Cond, Step   Expr
	}

	// Switch is a switch statement.
	Switch struct {
		Hint  ir.Hint
		Value Expr
		Cases []*Case
	}

	// Case is adjacent labels and the statements up to the next label.
	Case struct {
		Values  []uint64
		Default bool
		Body    Block
	}

	// Jump is break, continue, discard or return.
	Jump struct {
		Pos   token.Pos
		Word  token.Sym
		Value Expr
	}
)

func (Block) stmt()   {}
func (Declare) stmt() {}
func (Eval) stmt()    {}
func (*If) stmt()     {}
func (*Loop) stmt()   {}
func (*Switch) stmt() {}
func (*Jump) stmt()   {}

// IsPlace reports whether an expression is of a kind that can name a place.
func IsPlace(e Expr) bool {
	switch e.(type) {
	case *Ref, *Field, *Index, *Swizzle, *Contents, *Texel:
		return true
	}
	return false
}

// Root returns the variable that an expression names a part of, or nil.
func Root(e Expr) *Var {
	for {
		switch part := e.(type) {
		case *Ref:
			return part.Var
		case *Field:
			e = part.X
		case *Swizzle:
			e = part.X
		case *Index:
			e = part.X
		default:
			return nil
		}
	}
}

// Constant returns the leaves of a constant or of a const variable that has one as its value.
func Constant(e Expr) ([]uint64, bool) {
	if ref, ok := e.(*Ref); ok && ref.Var.Const && (ref.Var.Storage == Local || ref.Var.Storage == Static) {
		e = ref.Var.Init
	}
	if c, ok := e.(*Const); ok {
		return c.Leaves, true
	}
	return nil, false
}

// DeclarationOf returns what is declared about the variable or field that an expression names, or nil.
func DeclarationOf(e Expr) *types.Decor {
	switch e := e.(type) {
	case *Ref:
		return &e.Var.Decor
	case *Field:
		return &e.Field.Decor
	case *Index:
		return DeclarationOf(e.X)
	}
	return nil
}
