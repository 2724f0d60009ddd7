package dxil

import (
	"fmt"

	"github.com/gpuobj/gpuobj/compile/dxil/internal/signature"
	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/dxbc"
	"github.com/gpuobj/gpuobj/dxbc/dxinfo"
)

// Semantic is an input or output of a shader that has no code.
type Semantic struct {
	Name          string
	Index         uint32
	Type          dxbc.ComponentType
	Rows, Cols    int
	Interpolation dxbc.Interpolation // the usual one if undefined
	Stream        int
	Row, Col      int // or -1, to be packed
}

// SemanticError is a fault in one of the semantics given to [Declare].
type SemanticError struct {
	Signature, Index int
	Err              error
}

func (e *SemanticError) Error() string { return e.Err.Error() }

// Declare lays out the inputs, the outputs, and the patch constants or primitive attributes
// of a stage, as for code that reads and writes them all. An error is a *SemanticError.
func Declare(stage dxbc.Stage, domain dxbc.TessellatorDomain, signatures [3][]Semantic) (dxinfo.Entry, error) {
	e := &entry{Entry: &ir.Entry{Stage: ir.Stage(stage)}}
	places := map[*signature.Element]SemanticError{}
	fail := func(err *signature.Error) (dxinfo.Entry, error) {
		fault := places[err.Element]
		fault.Err = err
		return dxinfo.Entry{}, &fault
	}
	for i, to := range [...]*signature.Signature{&e.inputs, &e.outputs, &e.third} {
		for j, s := range signatures[i] {
			element := s.element(stage, i)
			point := e.pointOf(element.Var)
			if e.signatureAt(point) != to {
				return dxinfo.Entry{}, &SemanticError{i, j, fmt.Errorf("the %v stage has no such signature", stage)}
			}
			places[element] = SemanticError{Signature: i, Index: j}
			if err := to.Add(element, point, newestModel); err != nil {
				return fail(err)
			}
		}
		if err := to.Pack(false); err != nil {
			return fail(err)
		}
	}
	return dxinfo.Entry{State: e.signatureState(), Signatures: e.signatureBodies(newestModel, domain)}, nil
}

// element gives s the variable that it would have in one of a stage's three signatures.
func (s Semantic) element(stage dxbc.Stage, signatureIndex int) *signature.Element {
	scalars := [...]ir.Type{
		dxbc.ComponentUnknown: {Kind: ir.Float, Bits: 32},
		{Kind: ir.Int, Bits: 32, Sign: ir.Unsigned}, {Kind: ir.Int, Bits: 32, Sign: ir.Signed}, {Kind: ir.Float, Bits: 32},
		{Kind: ir.Int, Bits: 16, Sign: ir.Unsigned}, {Kind: ir.Int, Bits: 16, Sign: ir.Signed}, {Kind: ir.Float, Bits: 16},
		{Kind: ir.Int, Bits: 64}, // and the rest, which no signature may hold
	}
	third, address := signatureIndex == 2, &ir.Type{Kind: ir.Pointer, Space: ir.SpaceInput}
	if signatureIndex == 1 || third && stage != dxbc.StageDomain {
		address.Space = ir.SpaceOutput
	}
	g := &ir.Global{
		Symbol: ir.Symbol{Value: &ir.Value{Type: address}}, Content: &scalars[min(int(s.Type), len(scalars)-1)],
		Semantic: &ir.Semantic{
			Arrayed: !third, PerPatch: third && stage == dxbc.StageHull, PerPrimitive: third && stage == dxbc.StageMesh,
		},
	}
	e := &signature.Element{
		Var: g, Name: s.Name, Cols: s.Cols, Interpolation: s.Interpolation, Stream: s.Stream, Row: s.Row, Col: s.Col,
	}
	for row := range s.Rows {
		e.Indices = append(e.Indices, s.Index+uint32(row))
	}
	e.Used = e.AllColumns()
	return e
}
