package check

import (
	"github.com/gpuobj/gpuobj/compile/hlsl/internal/syntax"
	"github.com/gpuobj/gpuobj/compile/ir"
)

// subobjectFields returns a letter for each field of a subobject: s for a string and n for a number.
func subobjectFields(kind string) string {
	switch kind {
	case "GlobalRootSignature", "LocalRootSignature":
		return "s"
	case "SubobjectToExportsAssociation", "TriangleHitGroup":
		return "ss"
	case "ProceduralPrimitiveHitGroup":
		return "sss"
	case "StateObjectConfig", "RaytracingPipelineConfig":
		return "n"
	case "RaytracingShaderConfig", "RaytracingPipelineConfig1":
		return "nn"
	}
	return ""
}

// subobjects records a declaration of ray tracing state, and reports whether it is one.
func (c *checker) subobjects(decl *syntax.Vars) bool {
	if !c.scope.namespace || decl.Type.Name == nil {
		return false
	}
	kind := c.Text(decl.Type.Name.Sym)
	fields := subobjectFields(kind)
	if fields == "" || c.lookupType(c.scope, decl.Type.Name.Sym) != nil {
		return false
	}
	for _, d := range decl.Names {
		list, ok := d.Init.(*syntax.List)
		if !ok || len(list.Items) != len(fields) {
			c.Errorf(d.At, "a %s takes %d values in braces", kind, len(fields))
			continue
		}
		s := ir.Subobject{Kind: kind, Name: c.Text(d.Name.Sym), Pos: d.At}
		// No expression can name it, and the runtime knows no namespaces.
		c.within(c.global, func() {
			c.declare(&syntax.Name{Node: d.Node, Sym: c.Intern("subobject " + s.Name)}, &overloads{at: d.At})
		})
		for i, item := range list.Items {
			if fields[i] == 's' {
				s.Strings = append(s.Strings, c.stringValue(item))
			} else {
				s.Numbers = append(s.Numbers, c.count(item))
			}
		}
		c.program.Subobjects = append(c.program.Subobjects, s)
	}
	return true
}
