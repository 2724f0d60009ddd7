package ir

import "slices"

// Attribute is one attribute of a function, parameter or result.
type Attribute struct {
	Key    string
	Value  string // the string after "=", or the text of the argument, as in align 4 or memory(none)
	Type   *Type  // the argument of byval, byref, sret and the like
	Quoted bool   // a string attribute, and not one of LLVM's keywords
}

// AttributeSet is the attributes at one position.
type AttributeSet []Attribute

// Get returns the value of an attribute, and whether the set has it.
func (s AttributeSet) Get(key string) (string, bool) {
	if i := slices.IndexFunc(s, func(a Attribute) bool { return a.Key == key }); i >= 0 {
		return s[i].Value, true
	}
	return "", false
}

// Has reports whether the set has an attribute.
func (s AttributeSet) Has(key string) bool {
	_, ok := s.Get(key)
	return ok
}

// Attributes is all the attributes of a function or call. A nil *Attributes has none.
type Attributes struct {
	Func   AttributeSet
	Result AttributeSet
	Params []AttributeSet // may be shorter than the parameter list
}

// OfFunc returns the attributes of the function or call as a whole.
func (a *Attributes) OfFunc() AttributeSet {
	if a == nil {
		return nil
	}
	return a.Func
}

// OfResult returns the attributes of the result.
func (a *Attributes) OfResult() AttributeSet {
	if a == nil {
		return nil
	}
	return a.Result
}

// Param returns the attributes of parameter i.
func (a *Attributes) Param(i int) AttributeSet {
	if a == nil || i >= len(a.Params) {
		return nil
	}
	return a.Params[i]
}

// effects assumes the worst of whatever the attributes do not rule out.
func (a *Attributes) effects() Effects {
	effects, convergent := Reads|Writes|Convergent, Effects(0)
	for _, attr := range a.OfFunc() {
		switch {
		case attr.Key == "readnone", attr.Key == "memory" && attr.Value == "none":
			effects = 0
		case attr.Key == "readonly", attr.Key == "memory" && (attr.Value == "read" || attr.Value == "argmem: read"):
			effects = Reads
		case attr.Key == "convergent":
			convergent = Convergent
		}
	}
	return effects | convergent
}

// IsAdvisoryBundle reports whether an operand bundle only informs or restrains
// optimisations that this compiler does not make. Front ends drop those.
func IsAdvisoryBundle(tag string) bool {
	switch tag {
	case "convergencectrl",
		"align", "cold", "dereferenceable", "dereferenceable_or_null", "ignore", "nonnull", "noundef", "separate_storage": // of llvm.assume
		return true
	}
	return false
}

// CallConv is a calling convention, numbered as in LLVM.
type CallConv uint16

// The calling conventions of GPU code.
const (
	CallC          CallConv = 0
	CallFast       CallConv = 8
	CallCold       CallConv = 9
	CallSPIRFunc   CallConv = 75
	CallSPIRKernel CallConv = 76
	CallAMDVS      CallConv = 87
	CallAMDGS      CallConv = 88
	CallAMDPS      CallConv = 89
	CallAMDCS      CallConv = 90
	CallAMDKernel  CallConv = 91
	CallAMDHS      CallConv = 93
	CallAMDLS      CallConv = 95
	CallAMDES      CallConv = 96
	CallAMDGfx     CallConv = 100
)
