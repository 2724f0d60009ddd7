package signature

import (
	"cmp"

	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/dxbc"
)

// The x of the validators 1.x that changed the parts.
const (
	ValidatorUsage = 5 // rows say which components the code reads and writes
	validatorTidy  = 7 // names are shared, and the part is padded
)

// Part returns the signature as the ISG1, OSG1 or PSG1 part that validator 1.x expects.
// The domain names the tessellation factors.
func (s Signature) Part(name string, input bool, validator int, domain dxbc.TessellatorDomain) dxbc.Part {
	body := new(dxbc.Signature)
	type nameCopy struct {
		name string
		copy uint32
	}
	places, copies := map[nameCopy]int{}, map[string]uint32{}
	for _, e := range s {
		row := e.parameter(input, validator >= ValidatorUsage)
		if validator < validatorTidy && e.Kind == dxbc.SemanticArbitrary {
			row.NameCopy = copies[row.Name]
			copies[row.Name]++
		}
		if _, listed := places[nameCopy{row.Name, row.NameCopy}]; !listed {
			places[nameCopy{row.Name, row.NameCopy}], body.Names = len(body.Names), append(body.Names, row.Name)
		}
		for i, index := range e.Indices {
			row.Index, row.SystemValue = index, e.systemValue(domain, i)
			if body.Parameters = append(body.Parameters, row); e.Row != Unplaced {
				row.Register++
			}
		}
	}
	partition(body.Parameters, func(a, b dxbc.Parameter) bool {
		byName := places[nameCopy{a.Name, a.NameCopy}] - places[nameCopy{b.Name, b.NameCopy}]
		return cmp.Or(cmp.Compare(a.Stream, b.Stream), cmp.Compare(a.Register, b.Register), byName) < 0
	})
	body.Sort()
	if validator < validatorTidy {
		return dxbc.Part{Name: name, Body: body, Fill: dxbc.FillNothing}
	}
	return dxbc.Part{Name: name, Body: body}
}

// parameter returns what all the element's rows have in common.
func (e *Element) parameter(input, usage bool) dxbc.Parameter {
	row := dxbc.Parameter{Stream: uint32(e.Stream), Name: e.Name, Register: uint32(e.Row),
		Mask: e.RegisterMask(e.AllColumns())}
	if row.Type, row.MinPrecision = e.componentType(); e.Kind != dxbc.SemanticArbitrary {
		row.Name = semantics[e.Kind].name
	}
	switch {
	case usage && input:
		row.ExclusiveMask = e.RegisterMask(e.Used)
	case usage:
		row.ExclusiveMask = ^e.RegisterMask(e.Used) & 0xF
	case !input:
		row.ExclusiveMask = ^row.Mask
	}
	return row
}

// partition does the steps of a quicksort that reorder equal rows. The validator sorts
// with one that is not stable, and wants rows that share a register and a name in its
// order: the median of the second, middle and last rows is the pivot, and runs of up to
// 16 are left to a stable sort.
func partition(rows []dxbc.Parameter, less func(a, b dxbc.Parameter) bool) {
	if len(rows) <= 16 {
		return
	}
	a, b, c := 1, len(rows)/2, len(rows)-1
	if !less(rows[a], rows[b]) {
		a, b = b, a
	}
	pivot := a
	if less(rows[b], rows[c]) {
		pivot = b
	} else if less(rows[a], rows[c]) {
		pivot = c
	}
	rows[0], rows[pivot] = rows[pivot], rows[0]
	left, right := 1, len(rows)-1
	for ; ; left, right = left+1, right-1 {
		for less(rows[left], rows[0]) {
			left++
		}
		for less(rows[0], rows[right]) {
			right--
		}
		if left >= right {
			break
		}
		rows[left], rows[right] = rows[right], rows[left]
	}
	partition(rows[:left], less)
	partition(rows[left:], less)
}

func (e *Element) systemValue(domain dxbc.TessellatorDomain, row int) dxbc.SystemValue {
	inside := dxbc.SystemValue(0) // each domain's inside factor follows its edge factor
	if e.Kind == dxbc.SemanticInsideTessFactor {
		inside = 1
	}
	switch {
	case e.Role != TessFactor:
		return semantics[e.Kind].value
	case domain == dxbc.DomainQuad:
		return dxbc.ValueFinalQuadEdgeTessfactor + inside
	case domain == dxbc.DomainTri:
		return dxbc.ValueFinalTriEdgeTessfactor + inside
	case row == 0:
		return dxbc.ValueFinalLineDensityTessfactor
	}
	return dxbc.ValueFinalLineDetailTessfactor
}

func (e *Element) componentType() (dxbc.ComponentType, dxbc.MinPrecision) {
	t := e.Scalar()
	wide, narrow, least := dxbc.ComponentUInt32, dxbc.ComponentUInt16, dxbc.PrecisionUInt16
	if t.Kind == ir.Float {
		wide, narrow, least = dxbc.ComponentFloat32, dxbc.ComponentFloat16, dxbc.PrecisionFloat16
	} else if t.Sign == ir.Signed {
		wide, narrow, least = dxbc.ComponentSInt32, dxbc.ComponentSInt16, dxbc.PrecisionSInt16
	}
	switch {
	case t.Kind == ir.Void:
		return dxbc.ComponentUnknown, dxbc.PrecisionDefault
	case t.MinPrecision && t.Bits == 16:
		return narrow, least
	case t.Bits == 16:
		return narrow, dxbc.PrecisionDefault
	}
	return wide, dxbc.PrecisionDefault
}

// PSV returns the elements as the PSV0 part lists them.
func (s Signature) PSV() []dxbc.Element {
	var elements []dxbc.Element
	for _, e := range s {
		element := dxbc.Element{
			Indices: e.Indices, Cols: uint8(e.Cols), Kind: e.Kind, Interpolation: e.Interpolation,
			DynamicMask: e.Dynamic, Stream: uint8(e.Stream),
		}
		if element.Type, _ = e.componentType(); e.Kind == dxbc.SemanticArbitrary {
			element.Name = e.Name
		}
		if e.Row != Unplaced {
			element.Allocated, element.StartRow, element.StartCol = true, uint8(e.Row), uint8(e.Col)
		}
		elements = append(elements, element)
	}
	return elements
}
