// Package builtin lists HLSL's built-in functions and methods. A row gives a name, a
// signature and the way to build IR for a call, and nothing is read before a call needs it.
//
// A signature is "class: result(parameters)". A parameter is an optional mode (out or
// ref), a type and a name, and ends in "?" if it may be left out. A type is
//
//   - a numeric type, or T, the one scalar of the class that the arguments combine to;
//   - either of those before "#" (the shape that the arguments share), "*" (the same,
//     but never a matrix), "~" (the argument's own shape), or a size that the object
//     decides: "D" (its dimensions), "C" (with the array layer), "L" (with the level too);
//   - E, the object's element, or E4, four of its components;
//   - X, the template argument, or else the type of the argument, or else uint;
//   - memory, a writable resource or else a uint;
//   - one of the words of objectWord.
//
// A parameter that has no meaning for an object, such as a cube's offset, is dropped.
package builtin

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gpuobj/gpuobj/compile/hlsl/internal/types"
	"github.com/gpuobj/gpuobj/compile/ir"
)

// Row is one built-in function or method.
type Row struct {
	Name      string
	signature string
	how       lowering
}

// Mode is how an argument is passed.
type Mode uint8

// The modes.
const (
	In  Mode = iota
	Out      // written through a pointer, and converted
	Ref      // the address of the argument itself
)

// Param is a parameter of one call.
type Param struct {
	Name string
	Type types.Type
	Mode Mode
}

// Signature is a row's signature for one call. It has a parameter for each argument.
type Signature struct {
	*Row
	Object types.Type
	Result types.Type
	Params []Param

	RowMajor bool // X is declared so, which the caller of Resolve sets
}

// Site is what a call gives a row to work with.
type Site struct {
	Object   types.Type // invalid for a function
	Template types.Type // invalid if the call has none
	Args     []types.Type
	Native16 bool
	Wide     bool // a literal among the arguments does not fit an int
}

// Resolve picks the row that takes as many arguments as the call has, and gives it types.
// The caller checks that each argument converts to its parameter.
func Resolve(rows []*Row, site Site) (*Signature, error) {
	var counts []int
	for _, row := range rows {
		r := resolver{Site: site, Signature: &Signature{Row: row, Object: site.Object}}
		least, most := r.split()
		if n := len(site.Args); least <= n && n <= most {
			return r.Signature, r.resolve()
		}
		for n := least; n <= most; n++ {
			counts = append(counts, n)
		}
	}
	slices.Sort(counts)
	counts = slices.Compact(counts)
	list := strings.ReplaceAll(strings.Trim(fmt.Sprint(counts), "[]"), " ", " or ")
	if n := len(counts); n > 2 && counts[n-1]-counts[0] == n-1 {
		list = fmt.Sprintf("%d to %d", counts[0], counts[n-1])
	}
	return nil, fmt.Errorf("the number of arguments must be %s, not %d", list, len(site.Args))
}

// resolver types one row for one call.
type resolver struct {
	Site
	*Signature
	class, result string
	words         []string // the type of each parameter, as written
	generic       types.Scalar
	shape         types.Type
}

// maxVariadic is the most arguments that "..." takes.
const maxVariadic = 64

// split reads the row's signature, and returns how many arguments it takes.
func (r *resolver) split() (least, most int) {
	head, list, _ := strings.Cut(r.signature[:len(r.signature)-1], "(")
	if r.class, r.result, _ = strings.Cut(head, ": "); r.result == "" {
		r.class, r.result = "", head
	}
	r.Params, r.words = make([]Param, 0, len(r.Args)), make([]string, 0, len(r.Args))
	for text := range strings.SplitSeq(list, ", ") {
		param, word, optional := parseParam(text)
		if text == "" || r.Site.Object.Kind == types.KindObject && lacks(r.Site.Object.Resource, param.Name) {
			continue
		}
		times := 1
		if word == "..." {
			times = maxVariadic
		} else if !optional {
			least++
		}
		for most += times; len(r.Params) < min(most, len(r.Args)); {
			r.Params, r.words = append(r.Params, param), append(r.words, word)
		}
	}
	return least, most
}

func parseParam(text string) (p Param, word string, optional bool) {
	text, optional = strings.CutSuffix(text, "?")
	word, p.Name, _ = strings.Cut(text, " ")
	if p.Mode = Mode(max(slices.Index([]string{"", "out", "ref"}, word), 0)); p.Mode != In {
		word, p.Name, _ = strings.Cut(p.Name, " ")
	}
	return p, word, optional
}

// lacks reports whether a parameter has no meaning for a resource.
func lacks(r ir.Resource, param string) bool {
	switch param {
	case "sampler":
		return r.Combined
	case "offset":
		return r.Shape == ir.TextureCube || r.Shape == ir.TypedBuffer || r.Writable
	case "sample", "samples":
		return !r.Multisampled
	case "height":
		return r.Shape == ir.Texture1D
	case "depth":
		return r.Shape != ir.Texture3D
	case "elements":
		return !r.Arrayed
	}
	return false
}

func (r *resolver) resolve() error {
	if err := r.unify(); err != nil {
		return err
	}
	for i, word := range r.words {
		t, err := r.typeOf(word, r.Args[i])
		if err != nil {
			return fmt.Errorf("argument %d %w", i+1, err)
		}
		r.Params[i].Type = t
	}
	if r.Template.IsValid() && !strings.Contains(r.signature, "X") {
		return errors.New("it takes no template argument")
	}
	var err error
	if r.Result, err = r.typeOf(r.result, types.Of(types.Uint)); err != nil {
		return fmt.Errorf("its result %w", err)
	}
	if s, ok := r.how.(shaped); ok {
		return s.shape(r.Signature)
	}
	return nil
}

// unify finds T and the shared shape.
func (r *resolver) unify() error {
	fixed := false
	for i, word := range r.words {
		generic, shared := word[0] == 'T', strings.HasSuffix(word, "#") || strings.HasSuffix(word, "*")
		arg, mode := r.Args[i], r.Params[i].Mode
		if arg.Kind == types.KindEnum {
			arg = types.Of(arg.Scalar)
		}
		switch {
		case !generic && !shared || mode == Out:
			continue
		case !arg.IsNumeric():
			return fmt.Errorf("argument %d has type '%v', which is not numeric", i+1, arg)
		case strings.HasSuffix(word, "*") && arg.Kind == types.KindMatrix:
			return fmt.Errorf("argument %d has type '%v', but must be a scalar or a vector", i+1, arg)
		case generic && !fixed:
			r.generic, fixed = types.Combine(arg.Scalar, r.generic), mode == Ref
		}
		if !shared {
			continue
		}
		if !r.shape.IsValid() {
			r.shape = arg
		}
		common, ok := sharedShape(r.shape, arg)
		if !ok {
			return fmt.Errorf("'%v' and '%v' have no shape in common", r.shape, arg)
		}
		r.shape = common
	}
	if r.class == "" {
		return nil
	}
	if r.generic == types.LiteralInt && r.Wide && (r.class == "number" || r.class == "integer") {
		r.generic = types.Int64
	}
	scalar := inClass(r.class, r.generic)
	if scalar == types.NoScalar || fixed && scalar != r.generic {
		return fmt.Errorf("it does not work on '%v'", r.generic)
	}
	r.generic = scalar
	return nil
}

// sharedShape is types.CommonShape for a function, which cuts a vector or matrix down even to a float1 or a float1x1.
func sharedShape(a, b types.Type) (types.Type, bool) {
	switch a.Kind {
	case types.KindScalar:
		return b, true
	case b.Kind:
		a.Rows, a.Cols = min(a.Rows, b.Rows), min(a.Cols, b.Cols)
		return a, true
	}
	return types.CommonShape(a, b)
}

// inClass returns the scalar of a class that stands for s, or NoScalar if none does.
func inClass(class string, s types.Scalar) types.Scalar {
	accept := func(ok bool, otherwise types.Scalar) types.Scalar {
		if ok {
			return s
		}
		return otherwise
	}
	exact := s.IsInteger() && !s.IsMinimum()
	switch class {
	case "number":
		return accept(s != types.Bool, types.Float)
	case "real":
		return accept(s.IsFloat() && s != types.Double, types.Float)
	case "anyreal":
		return accept(s.IsFloat(), types.Float)
	case "double":
		return accept(s == types.Double, types.NoScalar)
	case "integer":
		return accept(s.IsInteger(), types.Int).Widened()
	case "unsigned":
		return accept(s == types.Uint || s == types.Uint64 || s == types.LiteralInt, types.NoScalar).Concrete()
	case "bits32":
		return accept(s.Bits() == 32 && s != types.Bool && !s.IsMinimum(), types.NoScalar).Widened()
	case "bits16":
		switch s {
		case types.LiteralInt:
			return types.Int16
		case types.LiteralFloat:
			return types.Float16
		}
		return accept(s.Bits() == 16, types.NoScalar)
	case "atomic":
		return accept(exact && s.Bits() >= 32, types.NoScalar)
	case "exchange":
		return accept(exact && s.Bits() >= 32 || s == types.Float, types.NoScalar)
	case "integer32":
		return accept(s.IsInteger() && s.Bits() == 32, types.Int).Widened()
	case "ordered32":
		if s == types.LiteralInt {
			return types.Uint
		}
		return inClass("integer32", s)
	case "ordered64":
		return accept(s == types.Uint64, types.Int64)
	}
	return s
}

// typeOf returns the type that a word stands for, given the argument that is passed for it.
func (r *resolver) typeOf(word string, arg types.Type) (types.Type, error) {
	object := r.Site.Object
	switch word {
	case "void":
		return types.Void, nil
	case "E":
		return object.Elem, nil
	case "memory":
		if arg.Kind == types.KindObject && arg.Resource.Writable {
			return arg, nil
		}
		return types.Of(types.Uint), nil
	case "E4":
		return types.Vector(object.Elem.Scalar, 4), nil
	case "X", "...":
		if r.Template.IsValid() {
			arg = r.Template
		}
		if arg.HoldsObject() || arg.Kind == types.KindVoid || arg.Kind == types.KindString {
			return arg, fmt.Errorf("has type '%v', which is not data", arg)
		}
		return arg.With(arg.Scalar.Concrete()), nil
	}
	if what, fits := objectWord(word, arg); what != "" {
		if !fits {
			return arg, fmt.Errorf("has type '%v', but must be %s", arg, what)
		}
		return arg, nil
	}
	return r.numericType(word, arg)
}

func (r *resolver) numericType(word string, arg types.Type) (types.Type, error) {
	name := word
	if strings.IndexByte("#*~DCL", word[len(word)-1]) >= 0 {
		name = word[:len(word)-1]
	}
	t, ok := types.Of(r.generic), true
	switch {
	case name[0] != 'T':
		t, ok = types.Numeric(name, r.Native16)
	case name != "T":
		t = types.Vector(r.generic, int(name[1]-'0'))
	}
	if !ok {
		return t, errors.New("needs -enable-16bit-types")
	}
	switch word[len(name):] {
	case "#", "*":
		return r.shape.With(t.Scalar), nil
	case "~":
		if arg.IsNumeric() {
			return arg.With(t.Scalar), nil
		}
	case "D":
		return types.VectorOrScalar(t.Scalar, r.Site.Object.Resource.Dimensions()), nil
	case "C":
		return types.VectorOrScalar(t.Scalar, r.Site.Object.Resource.Coordinates()), nil
	case "L":
		return types.Vector(t.Scalar, r.Site.Object.Resource.Coordinates()+1), nil
	default:
		if t.Kind == types.KindScalar && arg.IsNumeric() && !arg.IsSingle() {
			return t, fmt.Errorf("has type '%v', but must be a scalar", arg)
		}
	}
	return t, nil
}

// objectWord describes a word that stands for the argument's own type, and reports whether
// the argument fits. The description is empty for any other word.
func objectWord(word string, arg types.Type) (what string, fits bool) {
	sampler := arg.Is(ir.Sampler)
	switch word {
	case "sampler":
		return "a SamplerState", sampler && !arg.Resource.Comparison
	case "comparison":
		return "a SamplerComparisonState", sampler && arg.Resource.Comparison
	case "anysampler":
		return "a sampler", sampler
	case "texture":
		return "a Texture2D or Texture2DArray", arg.Is(ir.Texture2D)
	case "scene":
		return "a RaytracingAccelerationStructure", arg.Is(ir.AccelerationStructure)
	case "ray":
		return "a RayDesc", arg.Kind == types.KindStruct && arg.Name == "RayDesc"
	case "struct":
		return "a struct with no object in it", arg.Kind == types.KindStruct && !arg.HoldsObject()
	case "string":
		return "a string", arg.Kind == types.KindString
	}
	return "", false
}
