// Package lower turns a checked program into IR. It starts from the entry points and
// lowers a function when it first meets a call, so unused code costs nothing.
//
// A function is lowered once for each way in which its pointer parameters are
// passed, because a pointer's type says which address space it points into.
package lower

import (
	"fmt"
	"slices"

	"github.com/gpuobj/gpuobj/compile/hlsl/internal/emit"
	"github.com/gpuobj/gpuobj/compile/hlsl/internal/token"
	"github.com/gpuobj/gpuobj/compile/hlsl/internal/tree"
	"github.com/gpuobj/gpuobj/compile/hlsl/internal/types"
	"github.com/gpuobj/gpuobj/compile/ir"
)

// Config says what to lower, and how.
type Config struct {
	Shader ir.Shader // its stage, its model and its flags
	Entry  string    // unless the stage is a library

	Vulkan        bool     // the interface follows the rules of SPIR-V, where they differ
	Plain         bool     // every variable stays in memory
	Flags         ir.Flags // of float arithmetic
	NarrowMinimum bool     // minimum-precision types have 16 bits, not 32
	DXILMatrices  bool     // Load reads a lone matrix from a buffer by rows, whatever its order
	RawRowMajor   bool     // every matrix in a byte address buffer is row major
}

type lowerer struct {
	Config
	unit    *token.Unit
	program *tree.Program
	module  *ir.Module

	scalars   [types.NumScalars][5]*ir.Type // by components
	defs      map[*types.Def]*ir.Type
	globals   map[*tree.Var]*ir.Global
	guards    map[*tree.Var]*ir.Global  // say that a function's static variable has no value yet
	constants map[*tree.Const]*ir.Value // aggregates only
	tables    map[*ir.Value]*ir.Global  // constants that are indexed at run time
	instances map[instance]*ir.Function
	active    map[*tree.Func]bool // being lowered, so a call would recurse
	names     map[string]int

	setup   *ir.Function // initialises static variables
	pending []*tree.Var  // static variables whose values are still to be lowered
	nodes   int          // counts stage nodes
}

// Lower returns a program's IR. It is usable only if no error is logged.
func Lower(unit *token.Unit, program *tree.Program, config Config) *ir.Module {
	l := &lowerer{
		Config: config, unit: unit, program: program, module: ir.NewModule(),
		defs: map[*types.Def]*ir.Type{}, globals: map[*tree.Var]*ir.Global{}, instances: map[instance]*ir.Function{},
		constants: map[*tree.Const]*ir.Value{}, tables: map[*ir.Value]*ir.Global{},
		guards: map[*tree.Var]*ir.Global{}, active: map[*tree.Func]bool{}, names: map[string]int{},
	}
	l.module.SourceName, l.module.Locator, l.module.Shader = unit.Name, unit, new(config.Shader)
	for _, v := range program.Globals { // back ends number unused resources too
		if v.Storage == tree.Resource || v.Effects && v.Storage == tree.Static && !v.InFunction {
			l.global(v)
		}
	}
	if config.Shader.Stage == ir.Library {
		l.library()
	} else if f := l.functionNamed(config.Entry, "entry point", 0); f != nil {
		l.entry(f, config.Shader.Stage)
	}
	l.finishSetup()
	return l.module
}

func (l *lowerer) library() {
	l.module.Shader.Subobjects = l.program.Subobjects
	for _, f := range l.program.Funcs {
		switch {
		case f.Body == nil:
		case f.Attributes != nil && f.Attributes.HasStage:
			l.entry(f, f.Attributes.Stage)
		case f.Exported:
			l.export(f)
		}
	}
}

// functionNamed returns the one defined function of a name, or nil after an error.
func (l *lowerer) functionNamed(name, role string, pos token.Pos) (found *tree.Func) {
	for _, f := range l.program.Funcs {
		if f.Name != name || f.Body == nil {
			continue
		}
		if found != nil {
			l.unit.Errorf(f.Pos, "%s '%s' is overloaded", role, name)
			l.unit.Notef(found.Pos, "another definition is here")
		}
		found = f
	}
	if found == nil {
		l.unit.Errorf(pos, "%s '%s' is not defined", role, name)
	}
	return found
}

// unique returns a name that no other symbol has.
func (l *lowerer) unique(name string) string {
	if l.names[name]++; l.names[name] > 1 {
		return l.unique(fmt.Sprintf("%s.%d", name, l.names[name]-1))
	}
	return name
}

// global returns the IR of a variable that is not local, and makes it at its first use.
func (l *lowerer) global(v *tree.Var) *ir.Global {
	g := l.globals[v]
	if g != nil {
		return g
	}
	space := ir.SpacePrivate
	switch v.Storage {
	case tree.Resource:
		space = ir.SpaceResource
	case tree.Shared:
		space = ir.SpaceShared
	case tree.BuiltIn:
		if space = ir.SpaceOutput; v.Const {
			space = ir.SpaceInput
		}
	}
	g = l.module.NewGlobal(l.unique(v.Name), l.typeOf(v.Type), space)
	l.globals[v], g.Pos, g.Binding = g, v.Pos, v.Binding
	if v.Precise {
		g.Flags |= ir.Precise
	}
	if v.Needs != nil {
		l.need(*v.Needs)
	}
	switch v.Storage {
	case tree.Shared:
		g.Linkage, g.Init = ir.Internal, l.module.Undef(g.Content)
	case tree.BuiltIn:
		g.Semantic = v.Varying
	case tree.SpecConstant:
		g.Init, g.SpecID = l.constant(v.Init.(*tree.Const)), ir.Some(v.SpecID)
	case tree.Static:
		l.staticValue(v, g)
	}
	return g
}

func (l *lowerer) need(needs tree.Needs) {
	s := l.module.Shader
	s.Extensions = slices.Compact(slices.Sorted(slices.Values(append(s.Extensions, needs.Extensions...))))
	s.Capabilities = slices.Compact(slices.Sorted(slices.Values(append(s.Capabilities, needs.Capabilities...))))
}

func (l *lowerer) staticValue(v *tree.Var, g *ir.Global) {
	g.Linkage, g.Init = ir.Internal, l.module.Zero(g.Content)
	if v.Type.HoldsObject() {
		g.Init = l.module.Undef(g.Content)
	}
	if value, ok := v.Init.(*tree.Const); ok {
		g.Init = l.constant(value)
	} else if v.Init != nil && !v.InFunction {
		l.pending = append(l.pending, v)
	}
}

// newBody adds a function and starts its first block.
func (l *lowerer) newBody(name string, signature *ir.Type, pos token.Pos) *function {
	made := l.module.NewFunction(l.unique(name), signature)
	made.Linkage, made.Pos = ir.Internal, pos
	return l.startBody(made)
}

func (l *lowerer) startBody(made *ir.Function) *function {
	f := &function{lowerer: l, Builder: emit.New(made), places: map[*tree.Var]place{}}
	f.Builder.Flags, f.Pos = l.Flags, made.Pos
	f.Start(made.NewBlock("entry"))
	return f
}

func (l *lowerer) procedure(name string, pos token.Pos) *function {
	return l.newBody(name, l.module.FuncType(l.module.Void), pos)
}

// callSetup initialises the static variables, which are not all known before the end.
func (f *function) callSetup() {
	if !slices.ContainsFunc(f.program.Globals, func(v *tree.Var) bool {
		_, constant := v.Init.(*tree.Const)
		return v.Storage == tree.Static && v.Init != nil && !constant
	}) {
		return
	}
	if f.setup == nil {
		f.setup = f.module.NewFunction(f.unique("statics"), f.FuncType(f.Void))
		f.setup.Linkage = ir.Internal
	}
	f.Call(f.setup)
}

// finishSetup gives each static variable that is used its value, in the order of declaration.
func (l *lowerer) finishSetup() {
	if l.setup == nil {
		return
	}
	initializers := map[*tree.Var]*ir.Function{}
	for i := 0; i < len(l.pending); i++ { // a value may use further variables
		v := l.pending[i]
		f := l.procedure("init."+v.Name, v.Pos)
		f.Store(f.valueFor(&v.Decor, v.Init), l.globals[v].Value)
		f.finish(nil)
		initializers[v] = f.Func
	}
	f := l.startBody(l.setup)
	initialize := func() {
		for _, v := range l.program.Globals {
			if initializer := initializers[v]; initializer != nil {
				f.Call(initializer)
			}
		}
	}
	if l.Shader.Stage == ir.Library { // each export calls this, and one thread may call many
		f.once(f.newGuard("statics"), initialize)
	} else {
		initialize()
	}
	f.finish(nil)
}
