package ir

// Linkage says which code can name a symbol, and what a linker does with two of one name.
type Linkage uint8

// The linkages.
const (
	External Linkage = iota
	Private
	Internal
	AvailableExternally
	LinkOnce
	WeakAny
	Common
	Appending
	ExternWeak
	LinkOnceODR
	WeakODR
)

var linkageNames = [...]string{
	"", "private", "internal", "available_externally", "linkonce", "weak", "common", "appending", "extern_weak",
	"linkonce_odr", "weak_odr",
}

func (l Linkage) String() string { return linkageNames[l] }

// Symbol is what variables and functions share.
type Symbol struct {
	// Value is the symbol's address. Its Name, Pos, Align and Attached are the symbol's.
	*Value

	Linkage     Linkage
	Visibility  Visibility
	UnnamedAddr UnnamedAddr
	DLLStorage  DLLStorage
	DSOLocal    bool
}

// Placement is where a linker puts a symbol.
type Placement struct{ Section, Comdat string }

// Placement returns the symbol's placement, which is mostly empty.
func (s *Symbol) Placement() Placement {
	if p := s.rare().placement; p != nil {
		return *p
	}
	return Placement{}
}

// Place sets what Placement returns.
func (s *Symbol) Place(p Placement) {
	if r := *s.rare(); p != s.Placement() {
		r.placement = new(p)
		s.setRare(r)
	}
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
