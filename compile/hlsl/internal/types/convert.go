package types

// Reshapes reports whether a numeric value of one shape converts to another: a single
// component spreads, trailing rows and columns drop, and a vector and a matrix
// convert if they have equally many components or the matrix is one row or column.
func Reshapes(from, to Type) bool {
	have, want := from.NumLeaves(), to.NumLeaves()
	switch {
	case have == 1 || want == 1:
		return true
	case from.Kind == to.Kind:
		return to.Rows <= from.Rows && to.Cols <= from.Cols
	}
	flat := func(t Type) bool { return t.Rows == 1 || t.Cols == 1 }
	return have == want || want < have && flat(from) && flat(to)
}

// SourceLane returns which component of a from becomes component i of a to.
func SourceLane(from, to Type, i int) int {
	switch {
	case from.NumLeaves() == 1:
		return 0
	case from.Kind == KindMatrix && to.Kind == KindMatrix:
		return i/int(to.Cols)*int(from.Cols) + i%int(to.Cols)
	}
	return i
}

// CommonShape returns the shape in which an operator works on an a and a b: the
// larger if one is a single component, and otherwise the one that the other truncates to.
func CommonShape(a, b Type) (Type, bool) {
	if a.NumLeaves() < b.NumLeaves() {
		a, b = b, a
	}
	if Reshapes(b, a) {
		return a, true
	}
	return b, Reshapes(a, b)
}

// Cost ranks the implicit conversions of a call's arguments, for choosing among overloads.
// It counts each of several flaws in a field of its own, so that costs add and compare.
type Cost uint64

// The flaws, from the least serious.
const (
	spreads Cost = 1 << (8 * iota)
	promotes
	demotes
	signOnEntry
	signOnExit
	castOnEntry
	castOnExit
	truncates

	// Unassignable is worse than any conversion: a value where an out parameter needs a place.
	Unassignable = truncates << 4
)

// ConversionCost returns the cost of passing a from as a to. The components are judged
// in two steps, into the type that the two combine to and out of it.
func ConversionCost(from, to Type) Cost {
	var cost Cost
	switch have, want := from.NumLeaves(), to.NumLeaves(); {
	case from == to:
		return 0
	case have < want:
		cost = spreads
	case have > want:
		cost = truncates
	}
	source, target := from.Innermost(), to.Innermost()
	if source.Kind == KindEnum {
		source = Of(source.Scalar)
		cost += promotes
	}
	if !source.IsNumeric() || !target.IsNumeric() {
		return cost + promotes
	}
	middle := Combine(source.Scalar, target.Scalar)
	return cost + stepCost(target.Scalar, middle, promotes, signOnEntry, castOnEntry) +
		stepCost(middle, source.Scalar, demotes, signOnExit, castOnExit)
}

func stepCost(to, from Scalar, widening, sign, cast Cost) Cost {
	sameFamily := to.IsFloat() && from.IsFloat() || to.IsInteger() && from.IsInteger()
	switch {
	case to == from:
		return 0
	case !sameFamily:
		return cast
	case to.IsLiteral() || from.IsLiteral():
		if to.IsMinimum() || from.IsMinimum() {
			return cast
		}
		return 0
	case widens(from, to):
		return widening
	case to.IsInteger() && to.Unsigned() == from.Unsigned() && !to.IsMinimum():
		return sign
	}
	return cast
}

// widens reports whether a conversion within a family is a promotion.
func widens(from, to Scalar) bool {
	if from.IsFloat() {
		return to > from
	}
	if from < Int16 {
		return to > from && to.IsUnsigned() == from.IsUnsigned()
	}
	return to.Bits() > from.Bits() && !to.IsMinimum()
}
