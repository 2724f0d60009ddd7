package llvm

// The text of the IR's shader extensions. What describes a shader is written as a
// record, "(Field: value, Flag)", whose fields are those of the IR's struct. That
// is done by reflection, so that the text follows the IR with no second list.

import (
	"math"
	"reflect"
	"slices"
	"strconv"

	"github.com/gpuobj/gpuobj/compile/ir"
)

var shapeWords = []string{
	ir.Texture1D: "Texture1D", ir.Texture2D: "Texture2D", ir.Texture3D: "Texture3D", ir.TextureCube: "TextureCube",
	ir.TypedBuffer: "TypedBuffer", ir.RawBuffer: "RawBuffer", ir.StructuredBuffer: "StructuredBuffer",
	ir.ConstantBuffer: "ConstantBuffer", ir.TextureBuffer: "TextureBuffer", ir.Sampler: "Sampler",
	ir.AccelerationStructure: "AccelerationStructure", ir.FeedbackTexture: "FeedbackTexture",
	ir.SubpassInput: "SubpassInput", ir.RayQuery: "RayQuery",
}

// enumWords returns the words for the values of a field's type, if it has any.
func enumWords(t reflect.Type) []string {
	var words []string
	switch t {
	case reflect.TypeFor[ir.Shape]():
		return shapeWords
	case reflect.TypeFor[ir.Stage]():
		for stage := range ir.NumStages {
			words = append(words, stage.String())
		}
	}
	return words
}

// record is a struct of the IR that the text writes field by field.
type record interface {
	ir.Shader | ir.Member | ir.Binding | ir.Semantic
}

func parseRecord[T record](p *parser, r *T) { p.field(reflect.ValueOf(r).Elem()) }

func printRecord[T record](p *printer, keyword string, r *T) {
	p.put(keyword)
	p.field(reflect.ValueOf(r).Elem())
}

func (p *parser) namedField(r reflect.Value) {
	info, ok := r.Type().FieldByName(p.tok.text)
	if !ok || !info.IsExported() {
		p.expected("a field of " + r.Type().Name())
	}
	if f := r.FieldByIndex(info.Index); f.Kind() == reflect.Bool && p.accept(tokWord) {
		f.SetBool(true)
	} else if p.accept(tokLabel) {
		p.field(f)
	} else {
		p.expected("a field and a colon")
	}
}

func (p *printer) namedFields(r reflect.Value, separator string) {
	for i := range r.NumField() {
		f, info := r.Field(i), r.Type().Field(i)
		if !info.IsExported() || f.IsZero() && info.Name != "Stage" || info.Type == reflect.TypeFor[ir.Pos]() {
			continue
		}
		if p.putAll(separator, info.Name); f.Kind() != reflect.Bool {
			p.put(": ")
			p.field(f)
		}
		separator = ", "
	}
}

func (p *parser) field(f reflect.Value) {
	switch t := f.Type(); {
	case t == reflect.TypeFor[ir.Optional]():
		f.Set(reflect.ValueOf(ir.Some(uint32(p.unsigned(math.MaxUint32)))))
	case t == reflect.TypeFor[*ir.Global]() || t == reflect.TypeFor[*ir.Function]():
		p.symbolField(f)
	case t == reflect.TypeFor[*ir.Type]():
		f.Set(reflect.ValueOf(p.typ()))
	case t.Kind() == reflect.Pointer:
		f.Set(reflect.New(t.Elem()))
		p.field(f.Elem())
	case t.Kind() == reflect.Struct:
		p.expect('(')
		p.list(')', func() { p.namedField(f) })
	case t.Kind() == reflect.Slice || t.Kind() == reflect.Array:
		p.listField(f)
	case t.Kind() == reflect.String:
		f.SetString(p.quoted())
	case f.CanFloat():
		f.SetFloat(math.Float64frombits(p.number(p.m.F64)))
	case f.CanInt():
		f.SetInt(int64(int32(p.number(p.m.I32))))
	case !f.CanUint():
		p.fail("this field takes no value")
	case p.word() != "" && slices.Contains(enumWords(t), p.word()):
		f.SetUint(uint64(slices.Index(enumWords(t), p.next().text)))
	case enumWords(t) != nil:
		p.expected("a "+t.Name(), enumWords(t)...)
	default:
		f.SetUint(p.unsigned(math.MaxUint64 >> (64 - t.Bits())))
	}
}

// listField parses each item into a place of its own, which a symbol may fill in later.
func (p *parser) listField(f reflect.Value) {
	var items []reflect.Value
	p.expect('[')
	p.list(']', func() {
		if f.Kind() == reflect.Array && len(items) == f.Len() {
			p.fail("too many items")
		}
		items = append(items, reflect.New(f.Type().Elem()).Elem())
		p.field(items[len(items)-1])
	})
	p.deferred = append(p.deferred, func() {
		if f.Kind() == reflect.Slice {
			f.Set(reflect.MakeSlice(f.Type(), len(items), len(items)))
		}
		for i, item := range items {
			f.Index(i).Set(item)
		}
	})
}

func (p *parser) symbolField(f reflect.Value) {
	if p.tok.kind != tokGlobal {
		p.expected("a symbol")
	}
	name := p.next()
	b := p.symbols.lookup(name)
	p.deferred = append(p.deferred, func() {
		symbol := reflect.ValueOf(b.value.Global())
		if b.value.Op == ir.OpFunc {
			symbol = reflect.ValueOf(b.value.Func())
		}
		if symbol.Type() != f.Type() {
			p.failAt(name.pos, "expected a "+f.Type().Elem().Name())
		}
		f.Set(symbol)
	})
}

func (p *printer) field(f reflect.Value) {
	switch value := f.Interface().(type) {
	case ir.Optional:
		p.int(int64(value.N))
	case *ir.Global:
		p.value(value.Value)
	case *ir.Function:
		p.value(value.Value)
	case *ir.Type:
		p.typ(value)
	default:
		p.plainField(f)
	}
}

func (p *printer) plainField(f reflect.Value) {
	switch words := enumWords(f.Type()); {
	case f.Kind() == reflect.Pointer:
		p.field(f.Elem())
	case f.Kind() == reflect.Struct:
		p.put("(")
		p.namedFields(f, "")
		p.put(")")
	case f.Kind() == reflect.Slice || f.Kind() == reflect.Array:
		p.put("[")
		for i := range f.Len() {
			p.comma(i)
			p.field(f.Index(i))
		}
		p.put("]")
	case f.Kind() == reflect.String:
		p.quoted(f.String())
	case f.CanFloat():
		p.put(strconv.FormatFloat(f.Float(), 'g', -1, f.Type().Bits()))
	case f.CanInt():
		p.int(f.Int())
	case f.Uint() < uint64(len(words)):
		p.put(words[f.Uint()])
	default:
		p.uint(f.Uint())
	}
}

// handleType parses "(float, Shape: Texture2D, Writable)", where the type is optional.
func (p *parser) handleType() *ir.Type {
	var resource ir.Resource
	var elem *ir.Type
	if p.expect('('); p.tok.kind != tokLabel {
		elem = p.typ()
		p.expect(',')
	}
	p.list(')', func() { p.namedField(reflect.ValueOf(&resource).Elem()) })
	return p.m.HandleType(resource, elem)
}

func (p *printer) handleType(t *ir.Type) {
	if p.put("handle("); t.Elem != nil {
		p.typ(t.Elem)
		p.put(", ")
	}
	p.namedFields(reflect.ValueOf(t.Resource), "")
	p.put(")")
}

func (p *parser) shaderProperty(g *ir.Global) bool {
	switch p.acceptOneOf("binding", "semantic", "specid", "precise") {
	case "binding":
		g.Binding = &ir.Binding{}
		parseRecord(p, g.Binding)
	case "semantic":
		g.Semantic = &ir.Semantic{}
		parseRecord(p, g.Semantic)
	case "specid":
		g.SpecID = ir.Some(uint32(p.unsigned(math.MaxUint32)))
	case "precise":
		g.Flags |= ir.Precise
	default:
		return false
	}
	return true
}

func (p *printer) shaderProperties(g *ir.Global) {
	if g.Binding != nil {
		printRecord(p, ", binding", g.Binding)
	}
	if g.Semantic != nil {
		printRecord(p, ", semantic", g.Semantic)
	}
	if g.SpecID.Set {
		p.put(", specid ")
		p.int(int64(g.SpecID.N))
	}
	if g.Flags&ir.Precise != 0 {
		p.put(", precise")
	}
}

// shaderInstruction parses what follows "gpu", as in "float Sqrt(float %x)", or
// "construct", as in "<2 x float> {float %x, float %y}".
func (p *parser) shaderInstruction(v *ir.Value) {
	if v.Type = p.typ(); v.Op == ir.OpConstruct {
		p.expect('{')
		p.list('}', func() { p.operand() })
		return
	}
	op := expectEnum(p, "a GPU operation", ir.NotGPU+1, ir.NumGPUOps-1)
	v.Imm = uint64(op)
	p.expect('(')
	p.list(')', func() {
		if p.acceptWord("absent") {
			p.push(p.m.Absent())
		} else {
			p.operand()
		}
	})
	for len(p.args) < op.Info().NumOperands() {
		p.push(p.m.Absent())
	}
}

func (p *printer) shaderInstruction(v *ir.Value) {
	p.put(" ")
	if p.typ(v.Type); v.Op == ir.OpConstruct {
		p.put(" {")
		p.operands(v.Args)
		p.put("}")
		return
	}
	args := v.Args
	for len(args) > 0 && !args[len(args)-1].Present() {
		args = args[:len(args)-1]
	}
	p.putAll(" ", v.GPU().String(), "(")
	p.operands(args)
	p.put(")")
}

// structure prints what a header block says after its terminator.
func (p *printer) structure(b *ir.Block) {
	if b.Merge != nil {
		p.put(", merge ")
		p.blockName(b.Merge)
	}
	if b.Continue != nil {
		p.put(", continue ")
		p.blockName(b.Continue)
	}
	if b.Hint != ir.NoHint {
		p.putAll(", hint ", hintWords.word(b.Hint))
		if b.UnrollCount != 0 {
			p.putAll("(", strconv.Itoa(b.UnrollCount), ")")
		}
	}
}
