// Package check resolves names, instantiates templates and types expressions. It reads
// declarations once, in order. The bodies of methods wait for the end of their struct,
// and those of templates for the end of the file, and only if something calls them.
package check

import (
	"slices"

	"github.com/gpuobj/gpuobj/compile/hlsl/internal/syntax"
	"github.com/gpuobj/gpuobj/compile/hlsl/internal/token"
	"github.com/gpuobj/gpuobj/compile/hlsl/internal/tree"
	"github.com/gpuobj/gpuobj/compile/hlsl/internal/types"
	"github.com/gpuobj/gpuobj/compile/internal/slab"
	"github.com/gpuobj/gpuobj/container"
)

// Config is the dialect to check.
type Config struct {
	Version      int // the language's year
	Native16     bool
	ExportAll    bool   // functions are exported unless they are static or inline
	RowMajor     bool   // the order of matrices that state none
	DXILMatrices bool   // a structured buffer of matrices has that order too, whatever they state
	Profile      string // such as ps_6_0, for register annotations that name one
	Vulkan       bool   // the names and attributes of namespace vk have their meaning
}

// The versions that change the rules.
const (
	version2021 = 2021
	version202x = 2022
)

type checker struct {
	*token.Unit
	Config
	context

	program  tree.Program
	global   *scope
	uniforms *tree.Var // $Globals, once it has a member
	table    types.Table
	records  map[*types.Def]*record
	lists    map[argList]*argList
	numbers  token.Table[*tree.Const] // the first use of each
	queue    []*function              // instances whose bodies wait to be checked
	effects  int                      // counts the expressions so far that may change something
	work     int                      // counts the instances so far
	searches int                      // counts the calls of member

	spare *scope // block scopes that can be used again, linked by their parents
	nodes

	// What resolving a call takes. Their memory serves one declaration after another.
	sites     slab.Slab[site]
	typeLists slab.Slab[types.Type]
}

// nodes holds the commonest parts of the tree.
type nodes struct {
	refs      slab.Slab[tree.Ref]
	consts    slab.Slab[tree.Const]
	binaries  slab.Slab[tree.Binary]
	fields    slab.Slab[tree.Field]
	swizzles  slab.Slab[tree.Swizzle]
	vars      slab.Slab[tree.Var]
	leaves    slab.Slab[uint64]
	lanes     slab.Slab[int]
	exprLists slab.Slab[tree.Expr]
	stmtLists slab.Slab[tree.Stmt]
}

// context is where in the program the checker is.
type context struct {
	scope  *scope
	body   *body     // nil outside functions
	buffer *tree.Var // the enclosing cbuffer
}

// Check returns the program that the parser reads. It is usable only if no error is logged.
func Check(unit *token.Unit, parser *syntax.Parser, config Config) *tree.Program {
	c := &checker{Unit: unit, Config: config, table: types.Table{}, records: map[*types.Def]*record{}}
	c.global = &scope{parent: newPredeclared(""), namespace: true}
	c.scope = c.global
	for d := parser.Next(); d != nil; d = parser.Next() {
		c.declaration(d)
		c.sites.Release(false)
		c.typeLists.Release(false)
	}
	for i := 0; i < len(c.queue) && !parser.Lost; i++ {
		f := c.queue[i]
		if c.Context = f.reasons; !f.defined {
			c.findDefinition(f)
		}
		if f.defined {
			c.functionBody(f)
		}
	}
	c.Context = nil
	return &c.program
}

// within runs f in another scope, outside any function.
func (c *checker) within(s *scope, f func()) {
	outer := c.context
	c.context = context{scope: s}
	f()
	c.context = outer
}

// instantiating runs f with a note for its errors that says which template it is for.
func (c *checker) instantiating(pos token.Pos, name string, f func()) {
	outer, reason := c.Context, token.Reason{Pos: pos, Text: "in the instantiation of '" + name + "' asked for here"}
	c.Context = append(slices.Clip(outer), reason)
	c.work++
	c.Limit(pos, container.TemplateDepth, len(c.Context))
	c.Limit(pos, container.TemplateInstances, c.work)
	f()
	c.Context = outer
}

func (c *checker) declarations(decls []syntax.Stmt) {
	for _, d := range decls {
		c.declaration(d)
	}
}

// declaration checks one declaration, and returns the statements that run where it stands.
func (c *checker) declaration(d syntax.Stmt) tree.Block {
	switch d := d.(type) {
	case *syntax.Vars:
		return c.variables(d)
	case *syntax.Func:
		c.function(d)
	case *syntax.Buffer:
		c.constantBuffer(d)
	case *syntax.Namespace:
		c.namespace(d)
	case *syntax.Using:
		c.using(d)
	case *syntax.Template:
		c.template(d)
	case *syntax.Assert:
		c.assertion(d)
	}
	return nil
}

func (c *checker) namespace(d *syntax.Namespace) {
	if !c.scope.namespace {
		c.Errorf(d.At, "a namespace can only be defined at file scope or in another namespace")
		return
	}
	if d.Name == nil {
		c.declarations(d.Members)
		return
	}
	found := c.scope.own(d.Name.Sym)
	if found == nil && c.scope == c.global {
		found = c.member(c.global.parent, d.Name.Sym)
	}
	inner, _ := found.(*scope)
	if inner == nil {
		inner = &scope{at: d.Name.At, prefix: c.qualified(d.Name) + "::", namespace: true}
		c.declare(d.Name, inner)
	}
	inner.parent = c.scope
	c.scope = inner // and still in any cbuffer
	c.declarations(d.Members)
	c.scope = inner.parent
}

func (c *checker) using(d *syntax.Using) {
	switch e := c.resolve(d.Name).(type) {
	case nil:
	case *scope:
		if !slices.Contains(c.scope.imports, e) {
			c.scope.imports = append(c.scope.imports, e)
			c.Limit(d.Name.At, container.UsedNamespaces, len(c.scope.imports)) // each lookup searches them all
		}
	case *overloads:
		set := c.overloadSet(&syntax.Name{Node: d.Name.Node, Sym: d.Name.Sym})
		*set = *set.with(e)
		c.limitOverloads(d.Name.At, set)
	default:
		if d.All {
			c.Errorf(d.Name.At, "'%s' is not a namespace", c.Text(d.Name.Sym))
		}
		c.declare(d.Name, e)
	}
}

func (c *checker) assertion(d *syntax.Assert) {
	if len(d.Args) == 0 || len(d.Args) > 2 {
		c.Errorf(d.At, "a static assertion takes a condition and a message")
		return
	}
	if holds, ok := c.constantAs(d.Args[0], types.Of(types.Bool), "a static assertion"); ok && holds == 0 {
		message := ""
		if len(d.Args) == 2 {
			message = ": " + c.stringValue(d.Args[1])
		}
		c.Errorf(d.At, "static assertion failed%s", message)
	}
}

// needs2021 reports a feature that earlier versions of the language lack.
func (c *checker) needs2021(pos token.Pos, feature string) {
	if c.Version < version2021 {
		c.Errorf(pos, "%s need HLSL 2021 or later", feature)
	}
}
