// Package signature decides which register and components each input and output of a
// stage takes. The metadata, the signature parts and PSV0 all read the result.
package signature

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/dxbc"
)

// Unplaced is the row and column of an element that has no register.
const Unplaced = -1

const (
	maxRows     = 32
	maxTargets  = 8
	maxName     = 64
	maxElements = 255 // the PSV0 part counts them in a byte
)

// Element is one semantic: a rectangle of components.
type Element struct {
	Var           *ir.Global
	Name          string
	Indices       []uint32 // the semantic index of each row
	Cols          int
	Interpolation dxbc.Interpolation
	Stream        int
	Row, Col      int // or Unplaced

	// These are set by Signature.Add.
	ID    int
	Point Point
	Kind  dxbc.SemanticKind
	Role  Role

	// The columns that the code reads or writes, and those where it computes the row.
	// Bit 0 is the element's first column.
	Used, Dynamic uint8
}

// Scalar returns the type of the element's components.
func (e *Element) Scalar() *ir.Type { return e.Var.Content.Repeated() }

// Rows returns the number of registers that the element spans.
func (e *Element) Rows() int { return len(e.Indices) }

// IsDepth reports whether the element is any of the depth outputs.
func (e *Element) IsDepth() bool {
	return dxbc.SemanticDepth <= e.Kind && e.Kind <= dxbc.SemanticDepthGreaterEqual
}

// RegisterMask moves a mask of the element's columns to its place in the register.
func (e *Element) RegisterMask(columns uint8) uint8 { return columns << max(e.Col, 0) }

// AllColumns returns the mask of the element's columns.
func (e *Element) AllColumns() uint8 { return 1<<e.Cols - 1 }

// Components visits the number, 4*row + column, of each of the element's components in
// the given columns. An element with no register has none.
func (e *Element) Components(columns uint8) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := 0; i < 4*e.Rows() && e.Row != Unplaced; i++ {
			if e.RegisterMask(columns)>>(i%4)&1 != 0 && !yield(4*e.Row+i) {
				return
			}
		}
	}
}

// Error is a rule that an element breaks.
type Error struct {
	Element *Element
	Rule    string
}

func (e *Error) Error() string {
	if index := e.Element.Indices[0]; index > 0 {
		return fmt.Sprintf("the semantic %s%d %s", e.Element.Name, index, e.Rule)
	}
	return "the semantic " + e.Element.Name + " " + e.Rule
}

func (e *Element) errorf(format string, args ...any) *Error {
	return &Error{e, fmt.Sprintf(format, args...)}
}

// Signature is the inputs, the outputs, or the patch constants or primitive attributes
// of one entry point.
type Signature []*Element

// Add works out what e means at a point in shader model 6.model, and appends it unless
// its role is Outside.
func (s *Signature) Add(e *Element, p Point, model int) *Error {
	e.ID, e.Point, e.Kind = len(*s), p, KindOf(e.Name)
	if e.Kind == dxbc.SemanticInvalid {
		return e.errorf("is not a system value, though it starts with SV_")
	}
	switch e.Role = roleOf(e.Kind, p); {
	case e.Role == Invalid:
		return e.errorf("is not valid for %s", p)
	case model < semantics[e.Kind].model:
		return e.errorf("needs shader model 6.%d", semantics[e.Kind].model)
	case e.Role == Arbitrary:
		e.Kind = dxbc.SemanticArbitrary
	}
	if err := e.checkShape(); err != nil || e.Role == Outside {
		return err
	}
	if err := e.settleInterpolation(); err != nil {
		return err
	}
	if len(*s) == maxElements {
		return e.errorf("does not fit in the signature's %d registers", maxRows)
	}
	for _, other := range *s {
		if err := e.checkAgainst(other); err != nil {
			return err
		}
	}
	*s = append(*s, e)
	return nil
}

func (e *Element) checkShape() *Error {
	scalar, class := e.Scalar(), integers
	if scalar.Kind == ir.Float {
		class = floats
	} else if scalar.IsBool() {
		class = booleans
	}
	rows, cols, lastIndex := e.limits()
	switch {
	case len(e.Name) == 0 || len(e.Name) > maxName:
		return e.errorf("must have 1 to %d characters", maxName)
	case scalar.Bits > 32:
		return e.errorf("cannot have a 64-bit type")
	case semantics[e.Kind].types&class == 0:
		return e.errorf("must be %s", [...]string{floats: "a float", integers: "an integer", booleans: "a bool",
			integers | booleans: "a bool or an integer"}[semantics[e.Kind].types])
	case scalar.Sign == ir.Signed && semantics[e.Kind].types != anything && e.Role != Outside:
		return e.errorf("must be unsigned")
	case scalar.Bits == 16 && e.Role != Outside && (e.Kind == dxbc.SemanticIsFrontFace || e.Kind == dxbc.SemanticCoverage):
		return e.errorf("cannot have a 16-bit type")
	case e.Rows() > rows || e.Cols > cols:
		return e.errorf("has %d rows of %d components, and at most %d of %d are allowed", e.Rows(), e.Cols, rows, cols)
	case e.Kind == dxbc.SemanticPosition && e.Cols != 4, e.Kind == dxbc.SemanticBarycentrics && e.Cols != 3:
		return e.errorf("must have %d components", cols)
	case slices.Max(e.Indices) > lastIndex:
		return e.errorf("cannot have an index over %d", lastIndex)
	}
	return nil
}

func (e *Element) limits() (rows, cols int, lastIndex uint32) {
	switch e.Kind {
	case dxbc.SemanticArbitrary, dxbc.SemanticClipDistance, dxbc.SemanticCullDistance:
		return maxRows, 4, ^uint32(0)
	case dxbc.SemanticTarget:
		return maxTargets, 4, maxTargets - 1
	case dxbc.SemanticTessFactor, dxbc.SemanticInsideTessFactor:
		return 4, 1, 3
	case dxbc.SemanticPosition:
		return 1, 4, 0
	case dxbc.SemanticBarycentrics:
		return 1, 3, 1
	case dxbc.SemanticDomainLocation, dxbc.SemanticDispatchThreadID, dxbc.SemanticGroupID, dxbc.SemanticGroupThreadID:
		return 1, 3, 0
	}
	return 1, 1, 0
}

func (e *Element) checkAgainst(other *Element) *Error {
	shared := func(index uint32) bool { return slices.Contains(other.Indices, index) }
	switch {
	case e.Stream != other.Stream:
	case strings.EqualFold(e.Name, other.Name) && slices.ContainsFunc(e.Indices, shared):
		return e.errorf("is used twice")
	case e.Kind == dxbc.SemanticBarycentrics && other.Kind == e.Kind && e.hasPerspective() == other.hasPerspective():
		return e.errorf("may be read twice only if one is noperspective")
	case e.IsDepth() && other.IsDepth():
		return e.errorf("is a second depth output, after %s", other.Name)
	}
	return nil
}

// settleInterpolation gives e the mode that its type and meaning imply.
func (e *Element) settleInterpolation() *Error {
	constant := e.Scalar().Kind != ir.Float || e.Point == MeshPrimitiveOut
	switch mode := e.Interpolation; {
	case !e.Point.interpolates():
		e.Interpolation = dxbc.InterpolateUndefined
	case constant && mode > dxbc.InterpolateConstant:
		return e.errorf("cannot be interpolated, since it is an integer or belongs to a primitive")
	case constant:
		e.Interpolation = dxbc.InterpolateConstant
	case mode == dxbc.InterpolateConstant && e.Kind == dxbc.SemanticBarycentrics:
		return e.errorf("must be interpolated")
	case e.Kind == dxbc.SemanticPosition:
		e.Interpolation = withoutPerspective(mode)
	case mode == dxbc.InterpolateUndefined:
		e.Interpolation = dxbc.InterpolateLinear
	}
	return nil
}

func (e *Element) hasPerspective() bool {
	return e.Interpolation != withoutPerspective(e.Interpolation)
}

func withoutPerspective(mode dxbc.Interpolation) dxbc.Interpolation {
	switch mode {
	case dxbc.InterpolateLinearCentroid, dxbc.InterpolateLinearNoperspectiveCentroid:
		return dxbc.InterpolateLinearNoperspectiveCentroid
	case dxbc.InterpolateLinearSample, dxbc.InterpolateLinearNoperspectiveSample:
		return dxbc.InterpolateLinearNoperspectiveSample
	}
	return dxbc.InterpolateLinearNoperspective
}

// Mode returns the interpolation that a set of HLSL's modifiers asks for.
func Mode(modifiers ir.Interpolation) dxbc.Interpolation {
	mode := dxbc.InterpolateLinear
	switch {
	case modifiers == 0:
		return dxbc.InterpolateUndefined
	case modifiers&ir.NoInterpolation != 0:
		return dxbc.InterpolateConstant
	case modifiers&ir.PerSample != 0:
		mode = dxbc.InterpolateLinearSample
	case modifiers&ir.Centroid != 0:
		mode = dxbc.InterpolateLinearCentroid
	}
	if modifiers&ir.NoPerspective != 0 {
		return withoutPerspective(mode)
	}
	return mode
}

// Find returns the first element of a kind, or nil.
func (s Signature) Find(kind dxbc.SemanticKind) *Element {
	if i := slices.IndexFunc(s, func(e *Element) bool { return e.Kind == kind }); i >= 0 {
		return s[i]
	}
	return nil
}

// Vectors returns the number of registers that a stream takes.
func (s Signature) Vectors(stream int) int {
	n := 0
	for _, e := range s {
		if e.Stream == stream && e.Row != Unplaced {
			n = max(n, e.Row+e.Rows())
		}
	}
	return n
}
