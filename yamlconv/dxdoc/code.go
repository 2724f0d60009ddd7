package dxdoc

import (
	"bytes"
	"cmp"
	"errors"
	"strings"
	"sync/atomic"

	"github.com/gpuobj/gpuobj/compile/llvm"
	"github.com/gpuobj/gpuobj/compile/llvm/bitcode"
	"github.com/gpuobj/gpuobj/container"
	"github.com/gpuobj/gpuobj/container/parallel"
	"github.com/gpuobj/gpuobj/dxbc"
	"github.com/gpuobj/gpuobj/dxbc/sm4"
	"github.com/gpuobj/gpuobj/yamlconv/mapping"
)

// listing is the code of a part as text. Listings are independent of each other,
// so they are converted in parallel, before a document is written or after it is read.
type listing struct {
	llvm.Listing // of which model 4 code has only the text
	part         *dxbc.Part
	original     []byte // the bitcode, where the text does not give it back
	key          mapping.Key
	fault        error // why the conversion failed
}

func isTokens(part string) bool { return part == "SHDR" || part == "SHEX" }

// codeOf returns a part's bitcode or tokens, and whether it holds code at all.
func codeOf(p *dxbc.Part) (code []byte, holds bool) {
	switch body := p.Body.(type) {
	case *dxbc.Program:
		return body.Bitcode, len(body.Bitcode) > 0
	case dxbc.Raw:
		return body, isTokens(p.Name)
	}
	return nil, false
}

// findListings notes the parts that hold code, and reports any damage on the way.
func (d *document) findListings(m *mapping.Mapper, c *dxbc.Container) {
	if c.Damage != nil {
		m.Warnf("%w; the bytes are kept as they are", c.Damage)
	}
	for i := range c.Parts {
		p := &c.Parts[i]
		if p.Damage != nil {
			m.Warnf("%w; the part is kept as bytes", p.Damage)
		}
		for _, nested := range p.Nested() {
			d.findListings(m, nested)
		}
		if _, holds := codeOf(p); holds {
			d.byPart[p] = &listing{part: p}
			d.listings = append(d.listings, d.byPart[p])
		}
	}
}

// disassembleAll leaves out the code that is past the limit, and stops once the texts are more than a document can hold.
func disassembleAll(listings []*listing) error {
	taken := 0
	for _, l := range listings {
		code, _ := codeOf(l.part)
		if l.fault = container.ProgramSize.Check(taken + len(code)); l.fault == nil {
			taken += len(code)
		}
	}
	var total atomic.Int64
	parallel.Each(len(listings), func(i int) {
		if l := listings[i]; l.fault == nil && container.FileSize.Check(int(total.Load())) == nil {
			l.disassemble()
			total.Add(int64(len(l.Text)))
		}
	})
	return container.FileSize.Check(int(total.Load()))
}

func (l *listing) disassemble() {
	switch body := l.part.Body.(type) {
	case dxbc.Raw:
		l.Text, l.fault = sm4.Disassemble(body)
	case *dxbc.Program:
		if l.Listing, l.fault = llvm.Disassemble(body.Bitcode); l.Inexact != nil {
			l.original = body.Bitcode
		}
	}
}

func (l *listing) assemble() {
	switch body := l.part.Body.(type) {
	case dxbc.Raw:
		var tokens []byte
		tokens, l.fault = sm4.Assemble(l.Text)
		l.part.Body = dxbc.Raw(tokens)
	case *dxbc.Program:
		body.Bitcode, l.fault = l.bitcode()
	}
}

// bitcode assembles the text, unless it still describes the original module.
func (l *listing) bitcode() ([]byte, error) {
	if l.original == nil {
		return llvm.Assemble(l.Text, l.Encoding)
	}
	before, unreadable := llvm.Disassemble(l.original)
	if unreadable == nil && before.Text == l.Text {
		return l.original, nil
	}
	edited, err := llvm.Assemble(l.Text, l.Encoding)
	if err == nil && unreadable == nil { // only comments or spelling may have changed
		if same, _ := llvm.Assemble(before.Text, l.Encoding); bytes.Equal(same, edited) {
			return l.original, nil
		}
	}
	return edited, err
}

// mapCode maps the Code key of a part, and returns its listing, which is empty if there is no such key.
func (d *document) mapCode(m *mapping.Mapper, p *dxbc.Part) *listing {
	l := cmp.Or(d.byPart[p], &listing{part: p})
	if l.key = mapping.If(m, "Code", l.Text != "", &l.Text, mapping.Text); m.Reading() && l.key.Present {
		d.listings = append(d.listings, l)
	}
	return l
}

func (d *document) mapProgram(m *mapping.Mapper, part *dxbc.Part, p *dxbc.Program) {
	nibble := bits(4, mapping.Int[uint8])
	mapping.Default(m, "MajorVersion", &p.Major, 6, nibble).Doc("The shader model. The default is 6.0.")
	mapping.Field(m, "MinorVersion", &p.Minor, nibble).Doc("The x of shader model 6.x.")
	mapping.Field(m, "ShaderKind", &p.Stage, bits(16, numberInLLVM[dxbc.Stage])).Doc("The stage.")
	d.derived(m, "Size", &p.Size)
	usually(m, "DXILMajorVersion", &p.DXILMajor, 1, mapping.Int).Doc("The default is 1.")
	usually(m, "DXILMinorVersion", &p.DXILMinor, p.Minor, mapping.Int).Doc("The default is MinorVersion.")
	d.derived(m, "DXILSize", &p.BitcodeSize)

	l := d.mapCode(m, part)
	l.key.Doc("The module, in the assembly language of LLVM 3.7.")
	if m.When(l.key.Present) {
		e := &l.Encoding
		mapping.If(m, "Encoding", e.UnsortedConstants || len(e.MetadataKinds)+len(e.SymbolTables)+len(e.UseLists) > 0,
			e, mapEncoding).Doc("What the bitcode says and the text cannot. None of it changes the module's meaning.")
		if l.Inexact != nil {
			m.Comment(l.Inexact.Error())
		}
		mapping.NonEmpty(m, "Original", &l.original, mapping.Bytes).
			Doc("The producer's own bitcode. It is used while Code describes the same module.")
	}
	if l.fault != nil {
		m.Comment(l.fault.Error())
	}
	key := mapping.If(m, "DXIL", !l.key.Present, &p.Bitcode, byteList).Doc("The module as bitcode, in place of Code.")
	if key.Present && l.key.Present {
		key.Failf("the program has Code already")
	}
}

func mapEncoding(m *mapping.Mapper, e *bitcode.Encoding) {
	mapping.NonEmpty(m, "MetadataKinds", &e.MetadataKinds, names).Doc("The kinds of attachment that follow LLVM's own.")
	optional(m, "UnsortedConstants", &e.UnsortedConstants, mapping.Bool).
		Doc("Whether constants are in the order of their use.")
	mapping.NonEmpty(m, "SymbolTables", &e.SymbolTables, mapping.List(mapping.Flow(mapSymbolTable))).
		Doc("The order of each table of names that is not sorted.")
	mapping.NonEmpty(m, "UseLists", &e.UseLists, mapping.List(mapping.Flow(mapUseList))).
		Doc("The order in which the compiler held the uses of values and blocks.")
}

func mapSymbolTable(m *mapping.Mapper, t *bitcode.SymbolTable) {
	optional(m, "Function", &t.Function, mapping.String).Doc("The function, or none for the module's own table.")
	mapping.Field(m, "Order", &t.Order, numbers).Doc("For each entry, its place among the sorted names.")
}

func mapUseList(m *mapping.Mapper, u *bitcode.UseList) {
	optional(m, "Function", &u.Function, mapping.String).Doc("The function, or none for a value outside functions.")
	mapping.Field(m, "Value", &u.Value, mapping.Int).Doc("The number that the bitcode gives the value.")
	optional(m, "Block", &u.Block, mapping.Bool).Doc("Whether Value is the number of a block.")
	mapping.Field(m, "Order", &u.Order, numbers).Doc("For each use, its place in the list.")
}

// disassemble lists the program of a container, and those of the containers inside it.
func disassemble(c *dxbc.Container) (string, error) {
	listings, err := programs(c, 0)
	if listings == nil || err != nil {
		return "", cmp.Or(err, c.Damage, errors.New("the container holds no code"))
	}
	if err := disassembleAll(listings); err != nil {
		return "", err
	}
	texts := make([]string, len(listings))
	for i, l := range listings {
		texts[i], err = l.Text, cmp.Or(err, l.fault)
	}
	return strings.Join(texts, "\n"), err
}

func programs(c *dxbc.Container, depth int) (found []*listing, err error) {
	if err := container.ContainerDepth.Check(depth); err != nil {
		return nil, err
	}
	if p := cmp.Or(c.Part("DXIL", "SHEX", "SHDR"), c.Part("ILDB")); p != nil {
		err = p.Damage
		if _, holds := codeOf(p); holds {
			found = append(found, &listing{part: p})
		}
	}
	for _, inner := range c.Embedded() {
		more, innerErr := programs(inner, depth+1)
		found, err = append(found, more...), cmp.Or(err, innerErr)
	}
	return found, err
}
