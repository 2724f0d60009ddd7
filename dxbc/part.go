package dxbc

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/gpuobj/gpuobj/container"
)

// Part is a named section of a container.
type Part struct {
	Name string // four bytes
	Body Body   // nil for a part that is Size zeros

	Offset  Derived[uint32] // a larger one leaves zeros before the part
	Size    Derived[uint32] // a larger one adds zeros to it
	Gap     []byte          // before the part's header
	Fill    Fill            // what brings the body to a multiple of four bytes
	Padding []byte          // after the fill, within Size

	// Original is the part as a producer laid it out, where Body is written another
	// way. It is used only while it still decodes to Body, so an edit always wins.
	Original []byte
	// Damage says why Parse left a part that has a structure as Raw.
	Damage error
}

// Body is the content of a part. [NewBody] tells which type goes with which name;
// [Raw] and a nested [*Container] go with any.
type Body interface {
	// code reads or writes the body, so that its layout is described once.
	code(c *coder)
}

// Raw is content that the package does not interpret. SHDR and SHEX parts are Raw:
// package sm4 reads them.
type Raw []byte

func (r Raw) code(c *coder) { c.array(r) }

// NewBody returns an empty body for a part name, or nil if the name has no
// structure. STAT holds a *Program in place of *Statistics from model 6 on.
func NewBody(name string) Body {
	switch name {
	case "DXIL", "ILDB":
		return new(Program)
	case "SFI0":
		return new(Features)
	case "HASH":
		return new(Hash)
	case "ISGN", "OSGN", "OSG5", "PCSG", "ISG1", "OSG1", "PSG1":
		return new(Signature)
	case "PSV0":
		return new(PSV)
	case "RTS0":
		return new(RootSignature)
	case "RDAT":
		return new(RuntimeData)
	case "ILDN":
		return new(DebugName)
	case "VERS":
		return new(CompilerVersion)
	case "SRCI":
		return new(SourceInfo)
	case "RDEF":
		return new(Definitions)
	case "STAT":
		return new(Statistics)
	case "IFCE":
		return new(Interfaces)
	case "FX10":
		return new(Effect)
	case "LIBH":
		return new(LibraryHeader)
	case "LFS0":
		return new(FunctionSignature)
	}
	return nil
}

// bodyFor is NewBody, but also looks at the content.
func bodyFor(name string, content []byte) Body {
	switch {
	case name == "STAT" && isProgram(content):
		return new(Program)
	case name == "PRIV": // an application's own bytes, whatever they look like
		return nil
	case NewBody(name) == nil && container.Detect(content) == container.DXContainer:
		return new(Container)
	}
	return NewBody(name)
}

// Fill is a way to bring a part to a multiple of four bytes.
type Fill uint8

// The fills.
const (
	FillUsual   Fill = iota // what the part's usual producer does
	FillZeros               // DXC from validator 1.7, and LLVM
	FillAB                  // fxc: bytes of 0xAB
	FillNothing             // the part stays unaligned
)

// Names lists the names by value.
func (Fill) Names() []string { return []string{"Usual", "Zeros", "AB", "Nothing"} }

// bytes returns the fill for a body of n bytes.
func (f Fill) bytes(p *Part, n int) []byte {
	if f == FillUsual {
		f = p.usualFill()
	}
	switch f {
	case FillZeros:
		return make([]byte, -n&3)
	case FillAB:
		return bytes.Repeat([]byte{fxcFiller}, -n&3)
	}
	return nil
}

func (p *Part) usualFill() Fill {
	switch p.Body.(type) {
	case Raw, *Container, *Effect, *LibraryHeader:
		return FillNothing
	case *Definitions, *FunctionSignature, *Interfaces:
		return FillAB
	case *Signature:
		if !HasMinPrecision(p.Name) {
			return FillAB
		}
	}
	return FillZeros
}

// MarshalBinary writes the part's content, without its name and size.
func (p *Part) MarshalBinary() ([]byte, error) { return joined(p.encode(coder{log: new(ledger)})) }

// encoded is a part's bytes in pieces, so that bitcode is copied only once.
type encoded [3][]byte

func (e encoded) size() int { return len(e[0]) + len(e[1]) + len(e[2]) }

func joined(e encoded, err error) ([]byte, error) { return slices.Concat(e[:]...), err }

// decode replaces a Raw body with its structure, and records whatever else it
// takes to write the same bytes.
func (p *Part) decode(at place) {
	content := p.Body.(Raw)
	body, err := read(p.Name, content, at)
	if body == nil || err != nil {
		p.Damage = err
		return
	}
	p.Body = body
	switch body.(type) {
	case *Container, *Effect:
		return // every byte has been kept
	}
	written, err := write(p.Name, body, at, settle)
	if err != nil {
		p.Body, p.Damage = content, container.Errorf(p.Name, at.offset, "%v", err)
		return
	}
	rest, same := bytes.CutPrefix(content, written[0])
	if same {
		rest, same = bytes.CutPrefix(rest, written[1])
	}
	if !same {
		// The stated values belong to the other layout, and would spoil an edited part.
		p.Original = content
		_, _ = write(p.Name, body, at, unstate)
		return
	}
	for _, p.Fill = range [...]Fill{FillUsual, FillZeros, FillAB, FillNothing} {
		if p.Padding, same = bytes.CutPrefix(rest, p.Fill.bytes(p, written.size())); same {
			return
		}
	}
}

// read decodes content. The body is nil if the part has no structure.
func read(name string, content []byte, at place) (Body, error) {
	body := bodyFor(name, content)
	if body == nil {
		return nil, nil
	}
	if at.unpacked == nil { // a part that is read alone
		at.unpacked = new(int)
	}
	c := newReader(name, content, at)
	body.code(c)
	return body, c.error()
}

// write encodes a body on its own.
func write(name string, body Body, at place, policy policy) (encoded, error) {
	c := &coder{part: name, place: at, log: &ledger{policy: policy}}
	body.code(c)
	return encoded{c.out, c.tail}, c.err
}

func (p *Part) encode(c coder) (encoded, error) {
	switch {
	case len(p.Name) != 4:
		return encoded{}, fmt.Errorf("the part name %q does not have four bytes", p.Name)
	case p.Fill > FillNothing:
		return encoded{}, fmt.Errorf("%s: fill %d is unknown", p.Name, p.Fill)
	case p.Original != nil && p.Body != nil && p.unedited(c.place):
		return encoded{p.Original}, nil
	}
	c.part = p.Name
	if p.Body != nil {
		p.Body.code(&c)
	}
	if c.err != nil {
		return encoded{}, fmt.Errorf("%s: %w", p.Name, c.err)
	}
	fill := p.Fill.bytes(p, c.pos())
	if room := int(p.Size.Value) - c.pos(); p.Size.Stated && room >= 0 {
		fill = fill[:min(room, len(fill))]
	}
	return encoded{c.out, c.tail, append(fill, p.Padding...)}, nil
}

// unedited reports whether Original still says what Body does. Its derived values
// may be stated in Body, or left to be computed.
func (p *Part) unedited(at place) bool {
	original, err := read(p.Name, p.Original, at)
	if original == nil || err != nil {
		return false
	}
	now, err := joined(write(p.Name, p.Body, at, honour))
	for _, policy := range [...]policy{honour, unstate} {
		if before, _ := joined(write(p.Name, original, at, policy)); err == nil && bytes.Equal(before, now) {
			return true
		}
	}
	return false
}
