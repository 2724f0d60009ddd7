package container

import (
	"errors"
	"fmt"
)

// Limit is a bound on what an input may ask for. Every limit is listed here and
// in docs/limits.md.
type Limit struct {
	Name string
	Max  int
}

// The limits. A program may change them before it makes any other call.
var (
	FileSize          = Limit{"file size in bytes", 1 << 30}
	DecompressedSize  = Limit{"decompressed size in bytes", 1 << 30}
	SPIRVSize         = Limit{"size in bytes of the SPIR-V in a file that is disassembled", 1 << 27}
	ProgramSize       = Limit{"size in bytes of the code in a DXContainer that is disassembled", 1 << 25}
	ListingSize       = Limit{"size in bytes of one module or function as text", 1 << 29}
	ContainerDepth    = Limit{"depth of binaries inside binaries", 16}
	NestedSize        = Limit{"size in bytes of a DXContainer times its levels of containers", 1 << 26}
	PackedSources     = Limit{"decompressed size in bytes of the sources in a DXContainer", 1 << 27}
	DocumentDepth     = Limit{"nesting depth of a document", 128}
	MappingKeys       = Limit{"number of keys in one mapping of a document", 4096}
	AliasExpansion    = Limit{"size in bytes of what the aliases of a document repeat", 1 << 28}
	CodePadding       = Limit{"size in bytes of .fill and alignment in one AMDGPU function", 1 << 26}
	SyntaxDepth       = Limit{"nesting depth of code", 1000}
	IncludeDepth      = Limit{"include depth", 200}
	RepeatedText      = Limit{"size in bytes of the files that are included again", 1 << 27}
	MacroExpansion    = Limit{"number of tokens from macro expansion and repeated includes", 1 << 22}
	TemplateDepth     = Limit{"depth of template instantiation", 256}
	TemplateInstances = Limit{"number of template instantiations", 1 << 16}
	Overloads         = Limit{"number of overloads or partial specialisations of one name", 4096}
	UsedNamespaces    = Limit{"number of namespaces that one scope uses", 1024}
	TypeSize          = Limit{"number of scalars in a type", 1 << 28}
	StructMembers     = Limit{"number of members of a struct, at every depth", 1 << 18}
	FunctionSize      = Limit{"number of instructions in a function after inlining and unrolling", 1 << 20}
	TextGrowth        = Limit{"size of DXIL as text, as a multiple of its size as bitcode", 1000}
	TextExcess        = Limit{"size in bytes of DXIL as text, past 32 times its size as bitcode", 1 << 26}
	MemberCount       = Limit{"number of buffer members in a summary", 1 << 18}
	SummaryText       = Limit{"size in bytes of the names in a summary", 1 << 26}
	MemberDepth       = Limit{"depth of structs in a summary", 64}
	FindingCount      = Limit{"number of findings in one binary", 100}
	UnrollCount       = Limit{"number of unrolled iterations", 1 << 16}
)

// LimitError reports an input past a limit.
type LimitError struct{ Limit Limit }

func (e *LimitError) Error() string {
	return fmt.Sprintf("the %s is over the limit of %d", e.Limit.Name, e.Limit.Max)
}

// IsLimit reports whether err is or wraps a *LimitError.
func IsLimit(err error) bool {
	_, is := errors.AsType[*LimitError](err)
	return is
}

// Check returns a *LimitError if n is past the limit. A negative n is a size
// that has overflowed.
func (l Limit) Check(n int) error {
	if n < 0 || n > l.Max {
		return &LimitError{l}
	}
	return nil
}
