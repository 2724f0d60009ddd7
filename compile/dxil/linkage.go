package dxil

import (
	"slices"
	"strings"

	"github.com/gpuobj/gpuobj/compile/ir"
)

// A library's exports and imports have the signatures that DXC gives them, so that the
// libraries of both compilers link with each other. Structs and arrays pass by address, and
// such a result is the first parameter. A matrix passes by value, as a struct of its rows.

// byValue marks the address of a matrix that lowering turns into the matrix itself.
const byValue = "by_value"

// plainName returns a function's name without its mangling.
func plainName(f *ir.Function) string {
	mangled, isMangled := strings.CutPrefix(f.Name(), "\x01?")
	if !isMangled {
		return f.Name()
	}
	name, _, _ := strings.Cut(mangled, "@")
	return name
}

// wrapLinkage passes all aggregates by address, since the optimiser takes their values
// apart. The function that takes values becomes internal, and is inlined.
func (p *Program) wrapLinkage() {
	entries := map[*ir.Function]bool{}
	for _, e := range p.m.Shader.Entries {
		entries[e.Func], entries[e.PatchFunc] = true, true
	}
	for _, f := range slices.Clone(p.m.Funcs) {
		switch isImport := len(f.Blocks) == 0; {
		case !f.Exported() || entries[f]:
		case p.options.ShadersOnly && !isImport:
			f.Linkage = ir.Internal
		case passesResource(f.Signature.Elem) || slices.ContainsFunc(f.Signature.Fields, passesResource):
			p.failf(f.Pos, "%s takes or gives a resource, which no export or import can", plainName(f))
		case !f.Signature.Elem.IsAggregate() && !slices.ContainsFunc(f.Signature.Fields, (*ir.Type).IsAggregate):
		case isImport:
			defineImport(f, byAddress(f))
		default:
			defineExport(byAddress(f), f)
		}
	}
}

func passesResource(t *ir.Type) bool {
	return t.Holds(ir.Handle) || t.Kind == ir.Pointer && t.Elem.Holds(ir.Handle)
}

// byAddress declares the function that takes over f's name.
func byAddress(f *ir.Function) *ir.Function {
	m, result := f.Module, f.Signature.Elem
	var params []*ir.Type
	var attrs []ir.AttributeSet
	add := func(t *ir.Type, set ir.AttributeSet) {
		if t.Kind == ir.Matrix {
			set = ir.AttributeSet{{Key: ir.RowMajorAttribute}, {Key: byValue}}
		}
		if t.IsAggregate() {
			t = m.Pointer(t, ir.SpacePrivate)
		}
		params, attrs = append(params, t), append(attrs, set)
	}
	if result.IsAggregate() {
		add(result, f.Attrs.OfResult())
		attrs[0], result = append(attrs[0], ir.Attribute{Key: "sret"}), m.Void
	}
	for i, t := range f.Signature.Fields {
		add(t, f.Attrs.Param(i))
	}
	linked := m.NewFunction(f.Name(), m.FuncType(result, params...))
	linked.Pos, linked.Attrs, f.Linkage = f.Pos, &ir.Attributes{Params: attrs}, ir.Internal
	return linked
}

func defineExport(linked, inner *ir.Function) {
	b := ir.StartBody(linked)
	args := slices.Clone(linked.Params[len(linked.Params)-len(inner.Params):])
	for i, t := range inner.Signature.Fields {
		if t.IsAggregate() {
			args[i] = b.Load(t, args[i])
		}
	}
	result := b.Call(inner, args...)
	if result.Type.IsAggregate() {
		result = b.Store(result, linked.Params[0])
	}
	b.RetResult(result)
}

func defineImport(inner, linked *ir.Function) {
	b, t := ir.StartBody(inner), inner.Signature.Elem
	var args []*ir.Value
	if t.IsAggregate() {
		args = append(args, b.Alloca("", t))
	}
	for _, arg := range inner.Params {
		if arg.Type.IsAggregate() {
			arg = b.Store(arg, b.Alloca("", arg.Type)).Args[1]
		}
		args = append(args, arg)
	}
	result := b.Call(linked, args...)
	if t.IsAggregate() {
		result = b.Load(t, args[0])
	}
	b.RetResult(result)
}

func givesMatrix(f *ir.Function) bool {
	return f.Attrs.Param(0).Has(byValue) && f.Attrs.Param(0).Has("sret")
}

// receiveMatrices gives each matrix that the function takes or gives by value a local variable.
func (l *lowering) receiveMatrices() {
	for i, param := range l.Func.Params {
		attrs := l.Func.Attrs.Param(i)
		if !attrs.Has(byValue) {
			continue
		}
		t := l.types.linked(param.Type.Elem)
		local := l.newAlloca(t)
		if l.variables[param].storage[0] = local; attrs.Has("sret") {
			l.result = local
		} else {
			l.atStart(func() *ir.Value { return l.Store(param, local) }).SetAlign(local.Align())
		}
	}
}

// callWithMatrices finishes a call whose arguments are lowered.
func (l *lowering) callWithMatrices(call *ir.Value) *ir.Value {
	callee, args := call.Callee(), call.CallArgs()
	for i, arg := range args {
		if attrs := callee.Attrs.Param(i); attrs.Has(byValue) && !attrs.Has("sret") {
			args[i] = l.loadWhole(arg)
		}
	}
	if !givesMatrix(callee) {
		return call
	}
	result := l.Call(callee, args[1:]...)
	result.Type = args[0].Type.Elem
	l.Store(result, args[0]).SetAlign(l.alignment(result.Type))
	return nil
}

func (l *lowering) loadWhole(pointer *ir.Value) *ir.Value {
	load := l.Load(pointer.Type.Elem, pointer)
	load.SetAlign(l.alignment(load.Type))
	return load
}

// settleParameters gives a function its final signature, once every call of it is lowered.
func (p *Program) settleParameters(f *ir.Function) {
	for i, param := range f.Params {
		if param.Type.Kind != ir.Pointer {
			continue
		}
		if t := p.types.linked(param.Type.Elem); f.Attrs.Param(i).Has(byValue) {
			param.Type = t
		} else {
			param.Type = p.m.Pointer(t, param.Type.Space)
		}
	}
	if givesMatrix(f) {
		f.Signature, f.Params = p.m.FuncType(f.Params[0].Type), f.Params[1:]
	}
	for i, param := range f.Params {
		param.ID, param.Imm = int32(i), uint64(i)
	}
	f.Renumber()
}
