// Package token holds what every phase of the HLSL front end shares: tokens and
// their lexer, positions, and the log of diagnostics.
package token

// Token is one token. It holds no pointer, so the collector skips token slices.
type Token struct {
	Sym   Sym
	Pos   Pos
	Kind  Kind
	Flags Flags
}

// Kind is a token's lexical class.
type Kind uint8

// The kinds. Keywords are identifiers, as the preprocessor sees them.
const (
	EOF Kind = iota
	Ident
	Number
	String
	Char
	Punct
	Stray // a character that starts no token, or a literal with no closing quote
)

// Flags describe a token's surroundings.
type Flags uint8

// The flags.
const (
	LineStart Flags = 1 << iota
	AfterSpace
	Painted  // names a macro that must not expand here, ever
	PackRows // #pragma pack_matrix is in effect, like the next
	PackColumns
)

// Sym is an interned spelling. Punctuation and the words of the grammar have fixed numbers.
type Sym uint32

// The fixed symbols. The modifiers are below 64, so that a word of bits is a set of them.
const (
	None Sym = iota

	// Reserved words.
	Break
	Case
	CBuffer
	Decltype
	Class
	Continue
	Default
	Discard
	Do
	Else
	Enum
	False
	For
	If
	Namespace
	Operator
	Return
	Sizeof
	Struct
	Switch
	TBuffer
	Template
	This
	True
	Typename
	Using
	While

	// Reserved modifiers.
	Centroid
	ColumnMajor
	Const
	Export
	Extern
	GroupShared
	In
	Inline
	InOut
	Linear
	NoInterpolation
	NoPerspective
	Out
	RowMajor
	SNorm
	Static
	Typedef
	Uniform
	UNorm
	Unsigned
	Volatile

	// Modifiers that may also be names.
	Center
	GloballyCoherent
	Indices
	Line
	LineAdj
	Payload
	Point
	Precise
	Primitives
	Sample
	Shared
	Triangle
	TriangleAdj
	Vertices

	LParen
	RParen
	LBracket
	RBracket
	LBrace
	RBrace
	Comma
	Semicolon
	Colon
	ColonColon
	Question
	Dot
	Ellipsis
	Arrow
	Hash
	HashHash
	Not
	Tilde
	Increment
	Decrement
	AndAnd
	OrOr
	Equal
	NotEqual
	Less
	Greater
	LessEqual
	GreaterEqual
	Plus // the operators from here to Shr are in the order of their assignments
	Minus
	Star
	Slash
	Percent
	And
	Or
	Xor
	Shl
	Shr
	PlusAssign
	MinusAssign
	StarAssign
	SlashAssign
	PercentAssign
	AndAssign
	OrAssign
	XorAssign
	ShlAssign
	ShrAssign
	Assign

	// Other words with a meaning in some places.
	Defined
	Int
	Interface
	VarArgs

	numFixed
)

var spellings = [numFixed]string{
	"",
	"break", "case", "cbuffer", "__decltype", "class", "continue", "default", "discard", "do", "else", "enum", "false",
	"for", "if", "namespace", "operator", "return", "sizeof", "struct", "switch", "tbuffer", "template", "this", "true",
	"typename", "using", "while",
	"centroid", "column_major", "const", "export", "extern", "groupshared", "in", "inline", "inout", "linear",
	"nointerpolation", "noperspective", "out", "row_major", "snorm", "static", "typedef", "uniform", "unorm",
	"unsigned", "volatile",
	"center", "globallycoherent", "indices", "line", "lineadj", "payload", "point", "precise", "primitives",
	"sample", "shared", "triangle", "triangleadj", "vertices",
	"(", ")", "[", "]", "{", "}", ",", ";", ":", "::", "?", ".", "...", "->", "#", "##", "!", "~", "++", "--",
	"&&", "||", "==", "!=", "<", ">", "<=", ">=",
	"+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>",
	"+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>=", "=",
	"defined", "int", "interface", "__VA_ARGS__",
}

// Spelling returns the text of a fixed symbol.
func (s Sym) Spelling() string { return spellings[s] }

// IsReserved reports whether s is a word that cannot be a name.
func (s Sym) IsReserved() bool { return Break <= s && s <= Volatile }

// IsModifier reports whether s is a word that can qualify a declaration.
func (s Sym) IsModifier() bool { return Centroid <= s && s <= Vertices }

// IsComparison reports whether s is a relational or equality operator.
func (s Sym) IsComparison() bool { return Equal <= s && s <= GreaterEqual }

// IsBitwise reports whether s is a binary operator that takes only integers.
func (s Sym) IsBitwise() bool { return And <= s && s <= Shr }

// IsAssignment reports whether s is = or a compound assignment.
func (s Sym) IsAssignment() bool { return PlusAssign <= s && s <= Assign }

// WithoutAssignment returns the operator of a compound assignment.
func (s Sym) WithoutAssignment() Sym { return s - PlusAssign + Plus }

// Precedence returns how tightly a binary operator binds, from 1, or 0 for any other symbol.
func (s Sym) Precedence() int {
	switch s {
	case OrOr:
		return 1
	case AndAnd:
		return 2
	case Or:
		return 3
	case Xor:
		return 4
	case And:
		return 5
	case Equal, NotEqual:
		return 6
	case Less, Greater, LessEqual, GreaterEqual:
		return 7
	case Shl, Shr:
		return 8
	case Plus, Minus:
		return 9
	case Star, Slash, Percent:
		return 10
	}
	return 0
}
