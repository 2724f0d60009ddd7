package dxdoc

// This file holds the Signatures key, which states once what ISG1, OSG1, PSG1 and PSV0 all say.

import (
	"cmp"
	"errors"
	"slices"

	"github.com/gpuobj/gpuobj/compile/dxil"
	"github.com/gpuobj/gpuobj/dxbc"
	"github.com/gpuobj/gpuobj/dxbc/dxinfo"
	"github.com/gpuobj/gpuobj/yamlconv/mapping"
)

// mapDeclared returns the stage and signatures that a document states, or nil. No dump has them.
func mapDeclared(m *mapping.Mapper) (declared *dxinfo.Entry) {
	mapping.Group(m, "Signatures", false, func() {
		var stage dxbc.Stage
		var domain dxbc.TessellatorDomain
		var lists [3][]dxil.Semantic
		var keys [3][]mapping.Key
		list := func(i int, key string) mapping.Key {
			return mapping.Field(m, key, &lists[i], mapping.List(func(m *mapping.Mapper, s *dxil.Semantic) {
				keys[i] = append(keys[i], m.Here())
				mapSemantic(m, s)
			}))
		}
		mapping.Required(m, "Stage", &stage, enum).Doc("The stage, which decides what each semantic means.")
		mapping.Field(m, "Domain", &domain, enum).Doc("The shape of a patch, which names the tessellation factors.")
		list(0, "Inputs").Doc("The inputs, for ISG1.")
		list(1, "Outputs").Doc("The outputs, for OSG1.")
		list(2, "Patch").Doc("The patch constants or a mesh's primitive attributes, for PSG1.")
		if m.Done() != nil {
			return
		}
		entry, err := dxil.Declare(stage, domain, lists)
		if fault, ok := errors.AsType[*dxil.SemanticError](err); ok {
			keys[fault.Signature][fault.Index].Failf("%v", err)
		}
		entry.State.Domain, declared = domain, &entry
	}).Doc("A stage's inputs and outputs, from which ISG1, OSG1, PSG1 and PSV0 get whatever they leave out.")
	return declared
}

func mapSemantic(m *mapping.Mapper, s *dxil.Semantic) {
	upTo := func(most int) mapping.Func[int] { return mapping.AtMost(most, mapping.Int[int]) }
	mapping.Required(m, "Name", &s.Name, mapping.String).Doc("The semantic, without its index.")
	mapping.Field(m, "Index", &s.Index, mapping.Int).Doc("The semantic's index.")
	mapping.Default(m, "CompType", &s.Type, dxbc.ComponentFloat32, enum).
		Doc("The type of each component. The default is Float32.")
	mapping.Default(m, "Cols", &s.Cols, 4, oneTo(4)).Doc("The number of components. The default is 4.")
	mapping.Default(m, "Rows", &s.Rows, 1, oneTo(32)).
		Doc("The number of registers, for an array or a matrix. The default is 1.")
	mapping.Field(m, "Interpolation", &s.Interpolation, enum).Doc("The default is what the type and the semantic imply.")
	mapping.Default(m, "Stream", &s.Stream, 0, upTo(3)).Doc("The geometry shader's output stream.")
	placed := mapping.Default(m, "StartRow", &s.Row, -1, upTo(31)).
		Doc("The first register. If it is absent, the element is packed as the compiler would.")
	column := mapping.Default(m, "StartCol", &s.Col, min(s.Row, 0), upTo(3)).Doc("The first component, from 0.")
	if column.Present && !placed.Present {
		column.Failf("it needs a StartRow too")
	}
}

// applyDeclared fills in the parts that repeat the signatures, and adds those that are missing.
func applyDeclared(c *dxbc.Container, e *dxinfo.Entry) {
	at := slices.IndexFunc(c.Parts, func(p dxbc.Part) bool { return p.Name == "PSV0" || p.Name == "DXIL" })
	if at < 0 {
		at = len(c.Parts)
	}
	add := func(name string, body dxbc.Body) {
		c.Parts, at = slices.Insert(c.Parts, at, dxbc.Part{Name: name, Body: body}), at+1
	}
	for i, name := range [...]string{"ISG1", "OSG1", "PSG1"} {
		if stated := dxbc.Find[*dxbc.Signature](c, name); stated != nil && stated.Parameters == nil {
			*stated = *e.Signatures[i]
		} else if c.Part(name) == nil && (i < 2 || len(e.Signatures[i].Parameters) > 0) {
			add(name, e.Signatures[i])
		}
	}
	if c.Part("PSV0") == nil {
		add("PSV0", declaredPSV(e))
	}
	p, want := dxbc.Find[*dxbc.PSV](c, "PSV0"), &e.State
	if p == nil {
		return
	}
	for i, elements := range p.Signatures() {
		if *elements == nil {
			*elements = *want.Signatures()[i]
		}
	}
	fill(&p.InputVectors, want.InputVectors)
	fill(&p.OutputVectors, want.OutputVectors)
	fill(&p.PatchOrPrimVectors, want.PatchOrPrimVectors)
	fill(&p.Domain, want.Domain)
	fill(&p.DepthOutput, want.DepthOutput)
	fill(&p.SampleFrequency, want.SampleFrequency)
	fill(&p.OutputPositionPresent, want.OutputPositionPresent)
}

// fill sets a field that the document left zero.
func fill[T comparable](field *T, value T) { *field = cmp.Or(*field, value) }

// declaredPSV is the PSV0 part of a document that has Signatures and says no more of it.
func declaredPSV(e *dxinfo.Entry) *dxbc.PSV {
	return &dxbc.PSV{Version: llvmPSVVersion, Stage: e.State.Stage, MaxWaveLanes: dxbc.Unbounded}
}
