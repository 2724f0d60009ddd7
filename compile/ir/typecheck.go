package ir

import "slices"

// What LLVM allows of types.
const (
	MaxIntBits       = 1<<23 - 1
	MaxSpace   Space = 1<<24 - 1
)

// IsStorable reports whether memory and aggregates can hold a t.
func (t *Type) IsStorable() bool {
	return t.Kind != Void && t.Kind != Func && t.Kind != Label && t.Kind != Meta && t.Kind != Token
}

// IsElement reports whether vectors of t exist.
func (t *Type) IsElement() bool { return t.Kind == Int || t.Kind == Pointer || isFloat(t) }

// Follow returns the type of the part of an aggregate that extractvalue's indices
// lead to, or nil if there is none.
func (t *Type) Follow(indices []uint32) *Type {
	for _, i := range indices {
		if !t.IsAggregate() || int(i) >= t.NumParts() {
			return nil
		}
		t = t.Part(int(i))
	}
	return t
}

// Index returns the type that the indices of a GEP lead to, or nil if there is none.
// The first index steps over whole values of t.
func (t *Type) Index(indices []*Value) *Type {
	for i, index := range indices {
		switch {
		case index.Type.Scalar().Kind != Int || i > 0 && !t.IsComposite():
			return nil
		case i == 0:
		case t.Kind != Struct:
			t = t.Elem
		case index.Op != OpConst || index.Imm >= uint64(len(t.Fields)):
			return nil
		default:
			t = t.Fields[index.Imm]
		}
	}
	return t
}

// GEPType returns the type of a GEP with the given operands, or nil if they are invalid.
func (ts *Types) GEPType(elem *Type, args []*Value) *Type {
	t, pointee := args[0].Type.Scalar(), elem.Index(args[1:])
	if t.Kind != Pointer || pointee == nil {
		return nil
	}
	if t.Elem != nil {
		t = ts.Pointer(pointee, t.Space)
	}
	if i := slices.IndexFunc(args, func(arg *Value) bool { return arg.Type.Kind == Vector }); i >= 0 {
		return ts.Vector(t, args[i].Type.Len)
	}
	return t
}

// same is ==, except that an opaque pointer matches any pointer into its space.
func same(a, b *Type) bool {
	return a == b || a.Kind == Pointer && b.Kind == Pointer && a.Space == b.Space && (a.Elem == nil || b.Elem == nil)
}

func pointsTo(pointer, t *Type) bool {
	return pointer.Kind == Pointer && (pointer.Elem == nil || same(pointer.Elem, t))
}

func isFloat(t *Type) bool { return t.Kind == Float || t.Kind == BFloat }

// lane is Scalar for operations that do not take matrices.
func lane(t *Type) *Type {
	if t.Kind == Vector {
		return t.Elem
	}
	return t
}

func sameShape(a, b *Type) bool {
	return (a.Kind == Vector) == (b.Kind == Vector) && a.Lanes() == b.Lanes()
}

func unless(ok bool, fault string) string {
	if ok {
		return ""
	}
	return fault
}

// arity returns the least and greatest number of operands that v may have.
func (v *Value) arity() (least, most int) {
	switch v.Op {
	case OpFence, OpBr, OpUnreachable:
		return 0, 0
	case OpAlloca, OpRet:
		return 0, 1
	case OpFNeg, OpFreeze, OpExtractValue, OpLoad, OpCondBr:
		return 1, 1
	case OpSelect, OpInsertElement, OpShuffle, OpCmpXchg:
		return 3, 3
	case OpGEP, OpCall:
		return 1, max(len(v.Args), 1)
	case OpPhi, OpSwitch:
		return len(v.Targets()), len(v.Targets())
	case OpAggregate, OpConstruct:
		return v.Type.NumParts(), v.Type.NumParts()
	case OpGPU:
		n := v.GPU().Info().NumOperands()
		return n, n
	}
	if v.Op.IsCast() {
		return 1, 1
	}
	return 2, 2
}

// TypeFault says what is wrong with the types in an instruction or constant
// expression, or returns "".
func (v *Value) TypeFault() string {
	if least, most := v.arity(); len(v.Args) < least || len(v.Args) > most {
		return "wrong number of operands"
	}
	switch {
	case v.Op.IsBinary() || v.Op == OpFNeg:
		if v.Args[0].Type != v.Type || v.Args[len(v.Args)-1].Type != v.Type {
			return "the operands and the result must have one type"
		}
		if v.Op < OpFAdd {
			return unless(lane(v.Type).Kind == Int, "the operands must be integers")
		}
		return unless(isFloat(lane(v.Type)), "the operands must be floats")
	case v.Op.IsCast():
		return unless(castable(v.Op, v.Args[0].Type, v.Type), "it cannot convert between these types")
	case v.Op >= OpAlloca && v.Op <= OpFence:
		return v.memoryFault()
	case v.Op >= OpCall || v.Op == OpPhi:
		return v.flowFault()
	case v.Op == OpICmp || v.Op == OpFCmp:
		return v.comparisonFault()
	}
	return v.compositeFault()
}

func castable(op Op, from, to *Type) bool {
	a, b := lane(from), lane(to)
	if op == OpBitcast && a.Kind != Pointer && b.Kind != Pointer {
		return a.IsElement() && b.IsElement() && a.Bits*from.Lanes() == b.Bits*to.Lanes()
	}
	ok := false
	switch op {
	case OpTrunc:
		ok = a.Kind == Int && b.Kind == Int && a.Bits > b.Bits
	case OpZExt, OpSExt:
		ok = a.Kind == Int && b.Kind == Int && a.Bits < b.Bits
	case OpFPToUI, OpFPToSI:
		ok = isFloat(a) && b.Kind == Int
	case OpUIToFP, OpSIToFP:
		ok = a.Kind == Int && isFloat(b)
	case OpFPTrunc:
		ok = isFloat(a) && isFloat(b) && a.Bits > b.Bits
	case OpFPExt:
		ok = isFloat(a) && isFloat(b) && a.Bits < b.Bits
	case OpPtrToInt:
		ok = a.Kind == Pointer && b.Kind == Int
	case OpIntToPtr:
		ok = a.Kind == Int && b.Kind == Pointer
	case OpBitcast, OpAddrSpaceCast:
		ok = a.Kind == Pointer && b.Kind == Pointer && (a.Space == b.Space) == (op == OpBitcast)
	}
	return ok && sameShape(from, to)
}

func (v *Value) comparisonFault() string {
	t, p := v.Args[0].Type, v.Predicate()
	switch {
	case !same(t, v.Args[1].Type):
		return "the operands must have one type"
	case !lane(v.Type).IsBool() || !sameShape(t, v.Type):
		return "the result must have one boolean for each lane"
	case v.Op == OpFCmp:
		return unless(isFloat(lane(t)) && p <= FTrue, "the operands and the predicate must be for floats")
	}
	ok := (lane(t).Kind == Int || lane(t).Kind == Pointer) && EQ <= p && p <= SLE
	return unless(ok, "the operands and the predicate must be for integers or pointers")
}

func (v *Value) compositeFault() string {
	t := v.Type
	if v.Op == OpAggregate || v.Op == OpConstruct {
		for i, part := range v.Args {
			if !same(part.Type, t.Part(i)) {
				return "a part has the wrong type"
			}
		}
		return unless(t.IsComposite(), "the type has no parts")
	}
	x, last := v.Args[0].Type, v.Args[len(v.Args)-1]
	switch v.Op {
	case OpSelect:
		if !lane(x).IsBool() || x.Kind == Vector && !sameShape(x, t) {
			return "the condition must be i1, or one i1 for each lane"
		}
		return unless(same(v.Args[1].Type, t) && same(last.Type, t), "the choices must have one type")
	case OpExtractElement:
		return unless(x.Kind == Vector && same(x.Elem, t) && last.Type.Kind == Int, "it takes a vector and an integer")
	case OpInsertElement:
		ok := x.Kind == Vector && x == t && same(x.Elem, v.Args[1].Type) && last.Type.Kind == Int
		return unless(ok, "it takes a vector, a value of its element type and an integer")
	case OpShuffle:
		if x.Kind != Vector || v.Args[1].Type != x || t.Kind != Vector || t.Elem != x.Elem {
			return "it takes two vectors of one type"
		}
		return unless(isMask(last, t.Len, 2*x.Len), "the mask must be a constant vector of i32 that names their lanes")
	case OpExtractValue, OpInsertValue:
		part := x.Follow(v.Indices())
		if part == nil || len(v.Indices()) == 0 {
			return "the indices lead to no part of the aggregate"
		}
		if v.Op == OpInsertValue {
			return unless(x == t && same(part, last.Type), "the part has the wrong type")
		}
		return unless(same(part, t), "the result has the wrong type")
	case OpGEP:
		if !pointsTo(lane(x), v.Elem()) {
			return "the pointer does not point to the stated type"
		}
		pointee := v.Elem().Index(v.Args[1:])
		return unless(pointee != nil && pointsTo(lane(t), pointee), "the indices do not lead to the result's type")
	}
	return unless(same(x, t), "the result must have the operand's type")
}

func isMask(mask *Value, lanes, limit int) bool {
	t := mask.Type
	if t.Kind != Vector || t.Len != lanes || t.Elem.Kind != Int || t.Elem.Bits != 32 {
		return false
	}
	return mask.Op == OpZero || mask.IsUndefined() || mask.Op == OpAggregate &&
		!slices.ContainsFunc(mask.Args, func(lane *Value) bool {
			return !lane.IsUndefined() && (lane.Op != OpConst || lane.Imm >= uint64(limit))
		})
}

func (v *Value) memoryFault() string {
	const mismatch = "the pointer does not point to the value's type"
	switch {
	case v.Op == OpAlloca:
		if len(v.Args) == 1 && v.Args[0].Type.Kind != Int {
			return "the count must be an integer"
		}
		return unless(v.Elem().IsStorable() && pointsTo(v.Type, v.Elem()), "it cannot allocate this type")
	case v.Op == OpLoad:
		return unless(v.Type.IsStorable() && pointsTo(v.Args[0].Type, v.Type), mismatch)
	case v.Op == OpStore:
		return unless(v.Args[0].Type.IsStorable() && pointsTo(v.Args[1].Type, v.Args[0].Type), mismatch)
	case v.Atomic.Ordering == NotAtomic || v.Op == OpCmpXchg && v.Failure() == NotAtomic:
		return "it needs a memory ordering"
	case v.Op == OpFence:
		return ""
	}
	t := v.Args[1].Type
	switch {
	case !pointsTo(v.Args[0].Type, t):
		return mismatch
	case v.Op == OpCmpXchg:
		ok := same(t, v.Args[2].Type) && len(v.Type.Fields) == 2 && same(v.Type.Fields[0], t)
		return unless(ok, "the expected, new and old values must have one type")
	}
	floats := RMWFAdd <= v.RMW() && v.RMW() <= RMWFMin || v.RMW() >= RMWFMaximum
	ok := v.RMW() == RMWXchg || floats && isFloat(lane(t)) || !floats && t.Kind == Int
	return unless(ok && same(v.Type, t), "the operation does not take this type")
}

func (v *Value) flowFault() string {
	switch v.Op {
	case OpPhi:
		mixed := slices.ContainsFunc(v.Args, func(arg *Value) bool { return !same(arg.Type, v.Type) })
		return unless(!mixed && v.Type.IsStorable(), "every value must have the phi's type")
	case OpCall:
		return v.callFault()
	case OpBr:
		return unless(len(v.Targets()) == 1, "it needs one target")
	case OpCondBr:
		return unless(v.Args[0].Type.IsBool() && len(v.Targets()) == 2, "it needs an i1 and two targets")
	case OpSwitch:
		if len(v.Args) == 0 || v.Args[0].Type.Kind != Int {
			return "the value must be an integer"
		}
		seen := make(map[uint64]bool, len(v.Args))
		for _, c := range v.Args[1:] {
			if c.Op != OpConst || c.Type != v.Args[0].Type || seen[c.Imm] {
				return "the cases must be different constants of the value's type"
			}
			seen[c.Imm] = true
		}
	}
	return ""
}

func (v *Value) callFault() string {
	signature, args := v.Elem(), v.CallArgs()
	if signature == nil || signature.Kind != Func || !pointsTo(v.Args[len(args)].Type, signature) ||
		!same(v.Type, signature.Elem) || v.Callee() != nil && v.Callee().Signature != signature {
		return "the callee has another type than the call"
	}
	if len(args) < len(signature.Fields) || len(args) > len(signature.Fields) && !signature.Variadic {
		return "wrong number of arguments"
	}
	for i, t := range signature.Fields {
		if !same(args[i].Type, t) {
			return "an argument does not have its parameter's type"
		}
	}
	return ""
}
