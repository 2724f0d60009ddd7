package dxil

// This file is the reverse of reflection.go: from the type of a resource's symbol and the
// annotations of its structs, to the members of the buffer.

import (
	"strconv"
	"strings"

	"github.com/gpuobj/gpuobj/compile/internal/layout"
	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/container"
	"github.com/gpuobj/gpuobj/dxbc"
	"github.com/gpuobj/gpuobj/dxbc/dxinfo"
)

// annotations turns a module's structs back into those of the shader.
type annotations struct {
	*reading
	of      map[*ir.Type]node
	structs map[*ir.Type]*ir.Type
	layouts layout.Cache
}

func (r *reading) newAnnotations(wanted bool) *annotations {
	a := &annotations{reading: r, of: map[*ir.Type]node{}, structs: map[*ir.Type]*ir.Type{}}
	for list := range named(r.m, "dx.typeAnnotations").all {
		for i := 1; wanted && !list.at(0).bool() && i < list.len(); i += 2 { // the tag 0 is for structs
			a.of[list.at(i).typ()] = list.at(i + 1)
		}
	}
	return a
}

// describe fills in what a resource holds. The symbol's type points at it, or at an array.
func (a *annotations) describe(r *dxinfo.Resource, symbol *ir.Type, texel dxbc.ElementType) {
	host := symbol
	for host != nil && (host.Kind == ir.Pointer || host.Kind == ir.Array) {
		host = host.Elem
	}
	if host == nil || host.Kind != ir.Struct || len(host.Fields) == 0 {
		return
	}
	switch {
	case r.Kind == dxbc.KindCBuffer || r.Kind == dxbc.KindTBuffer:
		if a.of[host].md == nil {
			return
		}
		whole := a.layouts.Of(layout.Constants, a.structure(host, 0), false)
		r.Members, r.Size = a.members(whole, 1), max(r.Size, a.of[host].at(0).int())
	case r.Kind == dxbc.KindStructuredBuffer:
		own, item := a.of[host].at(1), host.Fields[0]
		if own.md == nil && a.of[item].md == nil {
			return
		}
		t, rowMajor := a.field(item, own, 0)
		r.Element, r.Members = a.budget.Name(typeName(t, rowMajor)), a.members(a.layouts.Of(layout.Packed, t, rowMajor).Item(), 1)
	case r.Kind <= dxbc.KindTypedBuffer && texel != dxbc.ElementInvalid:
		scalar := a.scalar(texel)
		if held := host.Fields[0].Scalar(); held.Bits == 64 { // it is read as two words
			scalar = &ir.Type{Kind: held.Kind, Bits: 64, Sign: scalar.Sign}
		}
		r.Element = dxinfo.TypeName(typeName(scalar, false), 0, host.Fields[0].Lanes())
		if isNormalized(texel) {
			r.Element = strings.ToLower(texel.String()[:len("SNorm")]) + " " + r.Element
		}
	}
}

// structure returns the struct that host mirrors, with the offsets that it has in a constant buffer.
func (a *annotations) structure(host *ir.Type, depth int) *ir.Type {
	if t := a.structs[host]; t != nil {
		return t
	}
	var fields []*ir.Type
	var members []ir.Member
	for i := 0; i < len(host.Fields) && a.budget.Spend(depth); i++ {
		n := a.of[host].at(1 + i)
		t, rowMajor := a.field(host.Fields[i], n, depth)
		member := ir.Member{Name: n.tag(tagName).text(), RowMajor: rowMajor}
		if offset := n.tag(tagOffset); offset.md != nil {
			member.PackOffset = ir.Some(offset.uint32())
		}
		fields, members = append(fields, t), append(members, member)
	}
	name := host.Name
	for _, prefix := range [...]string{"hostlayout.", "dx.alignment.legacy.", "struct.", "class."} {
		name = strings.TrimPrefix(name, prefix)
	}
	t := &ir.Type{Kind: ir.Struct, Name: name, Fields: fields}
	t.SetMembers(members)
	a.structs[host] = t
	return t
}

// field returns the type that a field's annotation describes.
func (a *annotations) field(host *ir.Type, n node, depth int) (t *ir.Type, rowMajor bool) {
	var lengths []int
	for ; host.Kind == ir.Array && a.budget.Spend(depth+len(lengths)); host = host.Elem {
		lengths = append(lengths, host.Len)
	}
	scalar := host.Scalar()
	if component := n.tag(tagComponent); component.bool() {
		scalar = a.scalar(dxbc.ElementType(component.int()))
	}
	switch matrix := n.tag(tagMatrix); {
	case matrix.md != nil && scalar.Kind != ir.Struct:
		side := func(i int) int { return min(max(matrix.at(i).int(), 1), 4) }
		t, rowMajor = a.m.Matrix(scalar, side(0), side(1)), matrix.at(2).int() == 1
		// The last array is that of its vectors, which DXC leaves out if there is only one.
		vectors := side(0) * side(1) / max(host.Lanes(), 1)
		if last := len(lengths) - 1; host.Kind != ir.Struct && last >= 0 && lengths[last] == vectors {
			lengths = lengths[:last]
		}
	case host.Kind == ir.Struct:
		t = a.structure(host, depth+1)
	case host.Kind == ir.Array: // past the limit
		t = a.m.I32
	default:
		t = a.m.VectorOrScalar(scalar, host.Lanes())
	}
	for i := len(lengths) - 1; i >= 0; i-- {
		t = &ir.Type{Kind: ir.Array, Elem: t, Len: lengths[i]}
	}
	return t, rowMajor
}

func (a *annotations) members(l *layout.Layout, depth int) (list []container.Member) {
	for i := 0; i < len(l.Fields) && a.budget.Spend(depth); i++ {
		field, member := l.Fields[i], l.Type.Members()[i]
		list = append(list, container.Member{
			Name: a.budget.Name(member.Name), Type: a.budget.Name(typeName(field.Type, member.RowMajor)),
			Offset: field.Offset, Size: field.Size, Members: a.members(field.Item(), depth+1),
		})
	}
	return list
}

// typeName spells a type as HLSL does.
func typeName(t *ir.Type, rowMajor bool) string {
	suffix := ""
	for ; t.Kind == ir.Array; t = t.Elem {
		suffix += "[" + strconv.Itoa(t.Len) + "]"
	}
	s, name := t.Scalar(), "int"
	if s.Kind == ir.Float {
		name = "float"
	} else if s.Sign == ir.Unsigned {
		name = "uint"
	}
	switch {
	case s.Kind != ir.Int && s.Kind != ir.Float:
		return s.Name + suffix
	case s.IsBool():
		name = "bool"
	case s.MinPrecision:
		name = "min16" + name
	case s.Kind == ir.Float && s.Bits == 16:
		name = "half"
	case s.Kind == ir.Float && s.Bits == 64:
		name = "double"
	case s.Bits != 32:
		name += strconv.Itoa(s.Bits) + "_t"
	}
	if t.Kind != ir.Matrix {
		return dxinfo.TypeName(name, 0, t.Lanes()) + suffix
	} else if rowMajor {
		name = "row_major " + name
	}
	return dxinfo.TypeName(name, t.Len, t.Elem.Lanes()) + suffix
}
