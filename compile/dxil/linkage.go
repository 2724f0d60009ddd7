package dxil

import (
	"slices"

	"github.com/gpuobj/gpuobj/compile/ir"
)

// wrapLinkage passes aggregates to and from a library's exports and imports by address,
// since DXIL has no aggregate values. A result becomes the first parameter. The function
// that takes values becomes internal, and is inlined.
func (p *Program) wrapLinkage() {
	m := p.m
	for _, f := range slices.Clone(m.Funcs) {
		result, isImport := f.Signature.Elem, len(f.Blocks) == 0
		switch {
		case !f.Exported() || slices.ContainsFunc(m.Shader.Entries, func(e *ir.Entry) bool { return e.Func == f }):
			continue
		case p.options.ShadersOnly && !isImport:
			f.Linkage = ir.Internal
			continue
		case !result.IsAggregate() && !slices.ContainsFunc(f.Signature.Fields, (*ir.Type).IsAggregate):
			continue
		}
		params := slices.Clone(f.Signature.Fields)
		if result.IsAggregate() {
			params, result = slices.Insert(params, 0, result), m.Void
		}
		for i, t := range params {
			if t.IsAggregate() {
				params[i] = m.Pointer(t, ir.SpacePrivate)
			}
		}
		linked := m.NewFunction(f.Name, m.FuncType(result, params...))
		if linked.Pos, f.Linkage = f.Pos, ir.Internal; isImport {
			defineImport(f, linked)
		} else {
			defineExport(linked, f)
		}
	}
}

func startBody(f *ir.Function) *ir.Builder {
	b := ir.NewBuilder(f)
	b.Pos = f.Pos
	b.Start(f.NewBlock(""))
	return b
}

func endBody(b *ir.Builder, result *ir.Value) {
	if result.Type == b.Void {
		b.Ret()
	} else {
		b.Ret(result)
	}
}

func defineExport(linked, byValue *ir.Function) {
	b := startBody(linked)
	args := slices.Clone(linked.Params[len(linked.Params)-len(byValue.Params):])
	for i, t := range byValue.Signature.Fields {
		if t.IsAggregate() {
			args[i] = b.Load(t, args[i])
		}
	}
	result := b.Call(byValue, args...)
	if result.Type.IsAggregate() {
		result = b.Store(result, linked.Params[0])
	}
	endBody(b, result)
}

func defineImport(byValue, linked *ir.Function) {
	b, t := startBody(byValue), byValue.Signature.Elem
	var args []*ir.Value
	if t.IsAggregate() {
		args = append(args, b.Alloca("", t))
	}
	for _, arg := range byValue.Params {
		if arg.Type.IsAggregate() {
			arg = b.Store(arg, b.Alloca("", arg.Type)).Args[1]
		}
		args = append(args, arg)
	}
	result := b.Call(linked, args...)
	if t.IsAggregate() {
		result = b.Load(t, args[0])
	}
	endBody(b, result)
}
