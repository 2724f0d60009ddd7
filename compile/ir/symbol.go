package ir

// Linkage is a symbol's linkage, as LLVM's keyword.
type Linkage string

// The linkages that the compiler tells apart.
const (
	External Linkage = ""
	Internal Linkage = "internal"
	Private  Linkage = "private"
)

// Symbol is what variables and functions share.
type Symbol struct {
	// Value is the symbol's address. Its Name, Pos, Align and Attached are the symbol's.
	*Value

	Linkage     Linkage
	Visibility  Visibility
	UnnamedAddr UnnamedAddr
	DLLStorage  DLLStorage
	DSOLocal    bool
	Comdat      string
	Section     string
}

// Exported reports whether code outside the module can name the symbol.
func (s *Symbol) Exported() bool { return s.Linkage != Internal && s.Linkage != Private }

// Visibility says what outside the linked file can name a symbol. This and the next two are numbered as in bitcode.
type Visibility uint8

// The visibilities.
const (
	Visible Visibility = iota
	Hidden
	Protected
)

func (v Visibility) String() string { return [...]string{"", "hidden", "protected"}[v] }

// UnnamedAddr says where a symbol's address means nothing.
type UnnamedAddr uint8

// The places.
const (
	NamedAddr UnnamedAddr = iota
	GloballyUnnamed
	LocallyUnnamed
)

func (u UnnamedAddr) String() string { return [...]string{"", "unnamed_addr", "local_unnamed_addr"}[u] }

// DLLStorage says whether a symbol comes from a DLL or goes to one.
type DLLStorage uint8

// The storage classes.
const (
	NoDLL DLLStorage = iota
	DLLImport
	DLLExport
)

func (d DLLStorage) String() string { return [...]string{"", "dllimport", "dllexport"}[d] }
