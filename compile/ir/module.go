package ir

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/gpuobj/gpuobj/compile/internal/slab"
	"github.com/gpuobj/gpuobj/container/grow"
	"github.com/gpuobj/gpuobj/container/intern"
)

// Module is one unit of compilation.
type Module struct {
	Types

	SourceName string
	Triple     string
	DataLayout string
	Globals    []*Global
	Funcs      []*Function
	Named      []*NamedMetadata
	Scopes     []string // names of synchronisation scopes; see ScopeSystem
	Shader     *Shader  // nil for plain LLVM IR
	Locator    Locator

	HadDebugInfo bool // the source had debug info, which the front end dropped

	numConstants int
	numMetadata  int
	constants    intern.Table[*Value]
	metadata     intern.Table[*Metadata] // strings and tuples
	wrapped      []*Metadata             // by constant id, what MDValue gives
	operands     []*Value                // by metadata id, what MetadataOperand gives
	small        [16]*Value              // what Const32 gives
	paths        [8]*extra               // see AddIndex
	spare        []*Value                // scratch for RewriteBlock
	graph        Graph                   // and for Function.Graph

	values      slab.Slab[Value]
	args        slab.Slab[*Value]
	blocks      slab.Slab[roomyBlock]
	targets     slab.Slab[targets]
	longTargets slab.Slab[*Block]
	extras      slab.Slab[extra]
	globals     slab.Slab[Global]
	funcs       slab.Slab[Function]
	nodes       slab.Slab[Metadata]
}

// The synchronisation scopes that every module has.
const (
	ScopeSystem = iota
	ScopeSingleThread
)

// NewModule returns an empty module.
func NewModule() *Module {
	m := &Module{Scopes: []string{ScopeSystem: "", ScopeSingleThread: "singlethread"}}
	m.init()
	return m
}

// Locator is how a front end lets later phases report errors in the source.
type Locator interface {
	ErrorAt(pos Pos, msg string) error
}

// Errorf returns an error that points at pos, if the front end knows where that is.
func (m *Module) Errorf(pos Pos, format string, args ...any) error {
	if m.Locator == nil || pos == 0 {
		return fmt.Errorf(format, args...)
	}
	return m.Locator.ErrorAt(pos, fmt.Sprintf(format, args...))
}

// Global is a global variable.
type Global struct {
	Symbol

	Content               *Type
	Init                  *Value // nil for a declaration
	Constant              bool
	ExternallyInitialized bool

	Binding  *Binding  // a resource
	Semantic *Semantic // a stage variable
	SpecID   Optional  // a specialisation constant, with Init as its default; it is not Constant
}

// SourceName returns the name that reflection gives a resource. Several cbuffers may share one.
func (g *Global) SourceName() string {
	if name, _, _ := strings.Cut(g.Name(), "."); g.Binding != nil && g.Binding.Block {
		return name
	}
	return g.Name()
}

// NewGlobal adds a variable, whose address has a pointer type that knows its pointee.
func (m *Module) NewGlobal(name string, content *Type, space Space) *Global {
	g := m.globals.New(Global{Content: content})
	g.Value = m.standFor(g, OpGlobal, name, m.Pointer(content, space))
	m.Globals = grow.Append(m.Globals, g)
	return g
}

// NewFunction adds a function that has parameters and no body.
func (m *Module) NewFunction(name string, signature *Type) *Function {
	f := m.Declare(name, signature)
	f.AddParams()
	return f
}

// Declare is NewFunction without the parameters. The compiler needs them even in a
// declaration, but text and bitcode do not.
func (m *Module) Declare(name string, signature *Type) *Function {
	f := m.funcs.New(Function{Module: m, Signature: signature})
	f.Value = m.standFor(f, OpFunc, name, m.Pointer(signature, 0))
	m.Funcs = grow.Append(m.Funcs, f)
	return f
}

// CopyArgs returns a copy of a list of values, more cheaply than make.
func (m *Module) CopyArgs(args []*Value) []*Value { return m.args.Clone(args) }

// Forward returns a stand-in for the address of a symbol that is not defined yet.
func (m *Module) Forward(t *Type) *Value { return m.newConstant(Value{Op: OpGlobal, Type: t}) }

// Adopt makes a stand-in from Forward the address of s, which nothing uses yet.
func (s *Symbol) Adopt(forward *Value) {
	s.ID = forward.ID
	*forward = *s.Value
	s.Value = forward
}

// Function returns the function of the given name, or nil. It searches them all.
func (m *Module) Function(name string) *Function {
	if i := slices.IndexFunc(m.Funcs, func(f *Function) bool { return f.Name() == name }); i >= 0 {
		return m.Funcs[i]
	}
	return nil
}

// Definitions returns the functions that have bodies.
func (m *Module) Definitions() []*Function {
	return slices.DeleteFunc(slices.Clone(m.Funcs), func(f *Function) bool { return len(f.Blocks) == 0 })
}

// Symbols visits the variables, then the functions.
func (m *Module) Symbols() iter.Seq[*Symbol] {
	return func(yield func(*Symbol) bool) {
		for _, g := range m.Globals {
			if !yield(&g.Symbol) {
				return
			}
		}
		for _, f := range m.Funcs {
			if !yield(&f.Symbol) {
				return
			}
		}
	}
}
