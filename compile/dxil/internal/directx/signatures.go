package directx

import (
	"github.com/gpuobj/gpuobj/compile/dxil/internal/signature"
	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/dxbc"
)

// readSignatures makes a stage variable, an array of rows, for each element of
// !dx.semantic.signatures.
func (im *importer) readSignatures() {
	im.Elements = map[*ir.Global]*signature.Element{}
	for _, node := range im.NamedMetadata("dx.semantic.signatures") {
		r := im.record(node, "an entry of !dx.semantic.signatures", 3)
		entry := im.entryOf(r.function())
		if entry == nil {
			r.expected("an entry point")
			return
		}
		entry.Inputs = im.readElements(entry, r.next(), ir.SpaceInput)
		entry.Outputs = im.readElements(entry, r.next(), ir.SpaceOutput)
	}
}

func (im *importer) readElements(entry *ir.Entry, list *ir.Metadata, space ir.Space) (variables []*ir.Global) {
	if list == nil {
		return nil
	}
	for id, node := range im.record(list, "a signature").ops {
		if entry.Stage != ir.Vertex && entry.Stage != ir.Pixel {
			im.failf(entry.Func.Pos, "signature metadata is supported for vertex and pixel shaders, and %s is a %s shader",
				entry.Name, entry.Stage)
		}
		e, scalar := im.readElement(entry.Func.Pos, im.record(node, "a signature element", 13), id)
		if im.err != nil {
			return nil
		}
		e.Var = im.NewGlobal(e.Name, im.Array(im.Vector(scalar, e.Cols), e.Rows()), space)
		e.Var.Pos, e.Var.Semantic = entry.Func.Pos, &ir.Semantic{Name: e.Name, Index: e.Indices[0]}
		im.Elements[e.Var] = e
		variables = append(variables, e.Var)
	}
	return variables
}

func (im *importer) readElement(pos ir.Pos, r *record, position int) (*signature.Element, *ir.Type) {
	id, e := r.number(), &signature.Element{Name: r.text()}
	scalar, kind := im.scalarOf(dxbc.ElementType(r.number())), dxbc.SemanticKind(r.number())
	for indices := im.record(r.next(), "the list of semantic indices"); indices.more(); {
		e.Indices = append(e.Indices, indices.number())
	}
	e.Interpolation = dxbc.Interpolation(r.number())
	rows := r.number()
	e.Cols, e.Row, e.Col = int(r.number()), int(int32(r.number())), int(int32(r.number()))
	_, _, stream := r.number(), r.number(), r.number() // the masks are computed from the code

	rule := ""
	switch {
	case int(id) != position:
		rule = "must have its position in the list as its id"
	case scalar == nil:
		rule = "must be a bool, or a 16-bit or 32-bit integer or float"
	case kind != signature.KindOf(e.Name) && kind != dxbc.SemanticArbitrary:
		rule = "has a kind that disagrees with its name"
	case rows == 0 || int(rows) != e.Rows():
		rule = "needs one semantic index for each row"
	case e.Cols < 1 || e.Cols > 4:
		rule = "must have 1 to 4 columns"
	case e.Interpolation >= dxbc.InterpolateInvalid:
		rule = "has an unknown interpolation mode"
	case (e.Row == signature.Unplaced) != (e.Col == signature.Unplaced):
		rule = "must have both a start row and a start column, or neither"
	case stream != 0:
		rule = "must be in stream 0"
	}
	if rule != "" {
		im.failf(pos, "the signature element %s %s", e.Name, rule)
	}
	return e, scalar
}

func (im *importer) scalarOf(t dxbc.ElementType) *ir.Type {
	switch t {
	case dxbc.ElementI1:
		return im.Bool
	case dxbc.ElementI16:
		return im.SignedInt(16, ir.Signed)
	case dxbc.ElementU16:
		return im.I16
	case dxbc.ElementI32:
		return im.SignedInt(32, ir.Signed)
	case dxbc.ElementU32:
		return im.I32
	case dxbc.ElementF16:
		return im.F16
	case dxbc.ElementF32:
		return im.F32
	}
	return nil
}

// component returns the address that the first three arguments of llvm.dx.load.input or
// llvm.dx.store.output name, for an access to a t.
func (c *converter) component(call *ir.Value, output bool, t *ir.Type) *ir.Value {
	var variables []*ir.Global
	if entry := c.entryOf(c.Func); entry != nil && output {
		variables = entry.Outputs
	} else if entry != nil {
		variables = entry.Inputs
	}
	id, row, col := call.Args[0], call.Args[1], call.Args[2]
	if id.Op != ir.OpConst || id.Imm >= uint64(len(variables)) {
		return c.reject(call, "does not name an element of its entry point's signature")
	}
	e := c.Elements[variables[id.Imm]]
	switch {
	case col.Op != ir.OpConst || col.Imm+uint64(t.Lanes()) > uint64(e.Cols):
		return c.reject(call, "needs a constant column within "+e.Name)
	case row.Type.Kind != ir.Int || row.Op == ir.OpConst && row.Imm >= uint64(e.Rows()):
		return c.reject(call, "needs a row within "+e.Name)
	case t.Scalar().Kind != e.Scalar().Kind || t.Scalar().Bits != e.Scalar().Bits:
		return c.reject(call, "has another type than "+e.Name)
	}
	return c.GEP(e.Var.Content, e.Var.Value, c.Const32(0), row, c.Const32(int(col.Imm)))
}
