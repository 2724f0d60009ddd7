// Package syntax parses preprocessed HLSL into a tree that says only what is written.
// A template's tree is shared by all its instances.
package syntax

import (
	"math/bits"

	"github.com/gpuobj/gpuobj/compile/hlsl/internal/token"
)

// Node is the position that every node starts with. For an operator it is the operator's.
type Node struct{ At token.Pos }

// Pos returns where diagnostics about the node point.
func (n Node) Pos() token.Pos { return n.At }

// Expr is an expression, or a type where either may stand.
type Expr interface {
	Pos() token.Pos
	expr()
}

// The expressions.
type (
	// Name is a name, perhaps qualified, perhaps with template arguments.
	Name struct {
		Node
		Sym       token.Sym
		Global    bool // it follows a bare ::
		Templated bool // it has angle brackets, even empty ones
		Scope     *Name
		Args      []Expr
	}

	// Literal is a number, a character, true or false.
	Literal struct {
		Node
		Kind token.Kind
		Sym  token.Sym
	}

	// String is adjacent string literals, joined.
	String struct {
		Node
		Value string
	}

	// Unary is a prefix or postfix operator, sizeof included.
	Unary struct {
		Node
		Op      token.Sym
		Postfix bool
		X       Expr
	}

	// Binary is an infix operator, assignments and the comma included.
	Binary struct {
		Node
		Op   token.Sym
		X, Y Expr
	}

	// Conditional is the ?: operator.
	Conditional struct {
		Node
		If, Then, Else Expr
	}

	// Call is a call or a constructor.
	Call struct {
		Node
		Callee Expr
		Args   []Expr
	}

	// Index is a subscript.
	Index struct {
		Node
		X, Index Expr
	}

	// Member is a field, a method or a swizzle.
	Member struct {
		Node
		X    Expr
		Name *Name
	}

	// Cast is a C-style cast.
	Cast struct {
		Node
		Type *Type
		X    Expr
	}

	// List is an initialiser in braces.
	List struct {
		Node
		Items []Expr
	}

	// Type is a type with its modifiers. One of Name, Record, Enum and Of is set.
	Type struct {
		Node
		Mods    Modifiers
		Packing Modifiers // row_major or column_major, if a pragma is in effect
		Name    *Name
		Tagged  bool // Name follows the word struct, which declares it if need be
		Record  *Record
		Enum    *Enum
		Of      Expr   // in __decltype
		Dims    []Expr // in a cast or a template argument
	}
)

func (*Name) expr()        {}
func (*Literal) expr()     {}
func (*String) expr()      {}
func (*Unary) expr()       {}
func (*Binary) expr()      {}
func (*Conditional) expr() {}
func (*Call) expr()        {}
func (*Index) expr()       {}
func (*Member) expr()      {}
func (*Cast) expr()        {}
func (*List) expr()        {}
func (*Type) expr()        {}

// Modifiers is a set of the words for which token.Sym.IsModifier holds. A word's bit is 1<<word.
type Modifiers uint64

// Has reports whether the set has the word.
func (m Modifiers) Has(word token.Sym) bool { return m>>word&1 != 0 }

// First returns a word of the set, or token.None.
func (m Modifiers) First() token.Sym { return token.Sym(bits.TrailingZeros64(uint64(m)) % 64) }

// Attribute is [name(args)] or [[scope::name(args)]].
type Attribute struct {
	Node
	Name string // with its scope; in lower case if it has none
	Args []Expr
}

// Annotation is what follows a colon: a semantic, register(...) or packoffset(...).
type Annotation struct {
	Node
	Name string
	Args []string // each argument's text; nil for a semantic
}

// Stmt is a statement or a declaration.
type Stmt interface {
	Pos() token.Pos
	stmt()
}

// The statements.
type (
	// Block is statements in braces, or an empty statement.
	Block struct {
		Node
		Stmts []Stmt
		End   token.Pos
	}

	// ExprStmt evaluates an expression.
	ExprStmt struct {
		Node
		X Expr
	}

	// If is an if statement. Init declares the variable that the condition names, if any.
	If struct {
		Node
		Attrs      []Attribute
		Init       Stmt
		Cond       Expr
		Then, Else Stmt
	}

	// Loop is a for, while or do statement.
	Loop struct {
		Node
		Attrs      []Attribute
		Init       Stmt
		CondInit   Stmt
		Cond, Step Expr
		Body       Stmt
		TestLast   bool
	}

	// Switch is a switch statement, whose body holds Case labels.
	Switch struct {
		Node
		Attrs []Attribute
		Init  Stmt
		Value Expr
		Body  []Stmt
	}

	// Case is a label, which has no Value if it is default.
	Case struct {
		Node
		Value Expr
	}

	// Jump is break, continue, discard or return.
	Jump struct {
		Node
		Word  token.Sym
		Value Expr
	}
)

// The declarations.
type (
	// Vars declares variables, fields or typedefs, or only the type that it defines.
	Vars struct {
		Node
		Attrs []Attribute
		Type  *Type
		Names []*Declarator
	}

	// Declarator is one name of a declaration. A parameter may have no Name.
	Declarator struct {
		Node
		Name        *Name
		Dims        []Expr // nil for []
		Annotations []Annotation
		Width       Expr // of a bit field
		Init        Expr
	}

	// Param is a function's parameter, or a template's, which has no Type if it is itself a type.
	Param struct {
		Declarator
		Attrs []Attribute
		Type  *Type
	}

	// Func declares a function or method. The Dims of its declarator are the result's.
	Func struct {
		Declarator
		Attrs   []Attribute
		Result  *Type
		Params  []*Param
		Const   bool
		Body    *Block
		Ordinal int // how many functions are declared before it
	}

	// Record is a struct, class or interface.
	Record struct {
		Node
		Name    *Name
		Bases   []*Type
		Members []Stmt
		Defined bool
	}

	// Enum is an enumeration.
	Enum struct {
		Node
		Name       *Name
		Scoped     bool
		Underlying *Type
		Values     []*Declarator
	}

	// Buffer is a cbuffer or tbuffer block.
	Buffer struct {
		Declarator
		Attrs   []Attribute
		Texture bool
		Members []Stmt
	}

	// Namespace is a namespace, which has no Name if it is anonymous.
	Namespace struct {
		Node
		Name    *Name
		Members []Stmt
	}

	// Using brings in one name, or all those of a namespace.
	Using struct {
		Node
		Name *Name
		All  bool
	}

	// Template is a declaration with template parameters, which an explicit specialisation lacks.
	Template struct {
		Node
		Params []*Param
		Decl   Stmt
	}

	// Assert is a static assertion.
	Assert struct {
		Node
		Args []Expr
	}
)

func (*Block) stmt()     {}
func (*ExprStmt) stmt()  {}
func (*If) stmt()        {}
func (*Loop) stmt()      {}
func (*Switch) stmt()    {}
func (*Case) stmt()      {}
func (*Jump) stmt()      {}
func (*Vars) stmt()      {}
func (*Func) stmt()      {}
func (*Buffer) stmt()    {}
func (*Namespace) stmt() {}
func (*Using) stmt()     {}
func (*Template) stmt()  {}
func (*Assert) stmt()    {}
