package dxdoc

import (
	"cmp"
	"errors"
	"strings"
	"sync"

	"github.com/gpuobj/gpuobj/dxbc"
	"github.com/gpuobj/gpuobj/dxbc/sm4"
	"github.com/gpuobj/gpuobj/yamlconv/mapping"
)

// listing is the code of a part as text. Listings are independent of each other,
// so they are converted in parallel, before a document is written or after it is read.
type listing struct {
	part  *dxbc.Part
	text  string
	key   mapping.Key
	fault error // why there is no text
}

func isTokens(part string) bool { return part == "SHDR" || part == "SHEX" }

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
		switch body := p.Body.(type) {
		case *dxbc.Container:
			d.findListings(m, body)
		case dxbc.Raw:
			if isTokens(p.Name) {
				d.add(p)
			}
		}
	}
}

func (d *document) add(p *dxbc.Part) *listing {
	if d.byPart == nil {
		d.byPart = map[*dxbc.Part]*listing{}
	}
	l := &listing{part: p}
	d.listings, d.byPart[p] = append(d.listings, l), l
	return l
}

// listingOf returns the listing to write for a part, which may have no text, or the one to read into.
func (d *document) listingOf(m *mapping.Mapper, p *dxbc.Part) *listing {
	if m.Reading() && m.Has("Code") {
		return d.add(p)
	}
	return cmp.Or(d.byPart[p], new(listing))
}

func (l *listing) mapCode(m *mapping.Mapper) mapping.Key {
	l.key = mapping.If(m, "Code", l.text != "", &l.text, mapping.Text)
	return l.key
}

func (l *listing) disassemble() error {
	l.text, l.fault = sm4.Disassemble(l.part.Body.(dxbc.Raw))
	return nil
}

func (l *listing) assemble() error {
	if !l.key.Present {
		return nil
	}
	tokens, err := sm4.Assemble(l.text)
	l.part.Body = dxbc.Raw(tokens)
	return l.key.Locate(err)
}

// inParallel applies f to each listing, and returns the first one's error.
func inParallel(listings []*listing, f func(*listing) error) error {
	errs := make([]error, len(listings))
	var group sync.WaitGroup
	for i, l := range listings {
		if i == len(listings)-1 {
			errs[i] = f(l)
		} else {
			group.Go(func() { errs[i] = f(l) })
		}
	}
	group.Wait()
	return cmp.Or(errs...)
}

func (d *document) mapProgram(m *mapping.Mapper, part *dxbc.Part, p *dxbc.Program) {
	nibble := bits(4, mapping.Int[uint8])
	mapping.Default(m, "MajorVersion", &p.Major, 6, nibble).Doc("The shader model. The default is 6.0.")
	mapping.Field(m, "MinorVersion", &p.Minor, nibble)
	mapping.Field(m, "ShaderKind", &p.Stage, bits(16, numberInLLVM[dxbc.Stage])).Doc("The stage.")
	d.derived(m, "Size", &p.Size)
	mapping.Default(m, "DXILMajorVersion", &p.DXILMajor, 1, mapping.Int).Doc("The default is 1.")
	mapping.Default(m, "DXILMinorVersion", &p.DXILMinor, p.Minor, mapping.Int).Doc("The default is MinorVersion.")
	d.derived(m, "DXILSize", &p.BitcodeSize)
	mapping.If(m, "DXIL", true, &p.Bitcode, byteList).Doc("The module as bitcode, in place of Code.")
}

// disassemble lists the programs of a container and of those inside it.
func disassemble(c *dxbc.Container) (string, error) {
	var texts []string
	for queue := []*dxbc.Container{c}; len(queue) > 0; queue = queue[1:] {
		if p := queue[0].Part("SHEX", "SHDR"); p != nil {
			l := listing{part: p}
			if err := cmp.Or(l.disassemble(), l.fault); err != nil {
				return "", err
			}
			texts = append(texts, l.text)
		}
		queue = append(queue, queue[0].Embedded()...)
	}
	if texts == nil {
		return "", cmp.Or(c.Damage, errors.New("the container holds no code"))
	}
	return strings.Join(texts, "\n"), nil
}
