// Package dxdoc maps DirectX containers to !dxcontainer documents, and shader
// program databases to !pdb documents.
package dxdoc

import (
	"bytes"

	"github.com/gpuobj/gpuobj/compile"
	"github.com/gpuobj/gpuobj/container"
	"github.com/gpuobj/gpuobj/container/parallel"
	"github.com/gpuobj/gpuobj/dxbc"
	"github.com/gpuobj/gpuobj/dxbc/dxinfo"
	"github.com/gpuobj/gpuobj/yamlconv/mapping"
)

// Format is the !dxcontainer document.
var Format = &mapping.Format{
	Tag:   "dxcontainer",
	Dumps: func(kind container.Format, _ bool) bool { return kind == container.DXContainer },
	Dump: func(m *mapping.Mapper, data []byte) error {
		var d document
		c, err := dxbc.Parse(data)
		if err == nil {
			d.prepare(m, c)
			d.mapContainer(m, c)
		} else if m.LLVM {
			m.Fail(err)
		}
		return err
	},
	Build: func(m *mapping.Mapper) ([]byte, error) {
		var d document
		var c dxbc.Container
		d.declared = mapDeclared(m)
		d.mapContainer(m, &c)
		m.Reserve(statedEnd(&c)) // signing a gigabyte takes seconds
		return d.build(m, func() ([]byte, []dxbc.Mismatch, error) {
			if d.declared != nil { // only now, since it moves the parts that listings point at
				applyDeclared(&c, d.declared)
			}
			return c.Encode()
		})
	},
	Disassemble: func(data []byte) (string, error) {
		c, err := dxbc.Parse(data)
		if err != nil {
			return "", err
		}
		return disassemble(c)
	},
	Target: func(*mapping.Mapper) mapping.Target { return mapping.Target{Name: compile.DXIL} },
}

// document holds what a container's document has beyond the container.
type document struct {
	places   []mapping.Key // of the stated values; a Derived's At counts them from 1
	listings []*listing
	recounts []recount
	counts   map[*dxbc.Container]dxbc.Statistics
	byPart   map[*dxbc.Part]*listing // when writing
	declared *dxinfo.Entry           // what the Signatures key says, if there is one

	undersized bool // the header's FileSize is too small, on purpose
}

// statedEnd returns how far the offsets and sizes that are stated for its parts take a container.
func statedEnd(c *dxbc.Container) (end int) {
	for i := range c.Parts {
		end = max(end, int(c.Parts[i].Offset.Value)) + int(c.Parts[i].Size.Value)
	}
	return end
}

// build finishes reading, assembles the code and reports where stated values differ.
func (d *document) build(m *mapping.Mapper, encode func() ([]byte, []dxbc.Mismatch, error)) ([]byte, error) {
	if err := m.Done(); err != nil {
		return nil, err
	}
	parallel.Each(len(d.listings), func(i int) { d.listings[i].assemble() })
	for _, l := range d.listings {
		m.Fail(l.key.Locate(l.fault))
	}
	for _, r := range d.recounts {
		r.apply(d.count(r.holder))
	}
	if err := m.Done(); err != nil {
		return nil, err
	}
	data, mismatches, err := encode()
	for _, mismatch := range mismatches {
		key := m.Here()
		if mismatch.At > 0 {
			key = d.places[mismatch.At-1]
		}
		if m.LLVM && mismatch.Short && !d.undersized {
			key.Failf("%s is too small: %s is needed", mismatch.Stated, mismatch.Computed)
		}
		key.Warnf("%v; the stated value is used", mismatch)
	}
	return data, err
}

// prepare readies a container for writing its document: it reports damage, and
// turns code into text.
func (d *document) prepare(m *mapping.Mapper, c *dxbc.Container) {
	if m.LLVM {
		d.prepareForLLVM(m, c)
		return
	}
	d.byPart = map[*dxbc.Part]*listing{}
	d.findListings(m, c)
	m.Fail(disassembleAll(d.listings))
	for _, l := range d.listings {
		if l.fault != nil {
			m.Warnf("%s: %w; the code is kept as bytes", l.part.Name, l.fault)
		}
	}
}

// prepareForLLVM leaves the parts that obj2yaml has no keys for as bytes. Since
// obj2yaml cannot warn, it refuses the damage that LLVM's refuses.
func (d *document) prepareForLLVM(m *mapping.Mapper, c *dxbc.Container) {
	if len(c.LostOffsets) > 0 {
		m.Fail(c.Damage)
	}
	if c.FileSize.Stated {
		whole, _ := c.MarshalBinary()
		d.undersized = int(c.FileSize.Value) < len(whole)
	}
	for i := range c.Parts {
		switch p := &c.Parts[i]; p.Name {
		case "DXIL", "SFI0", "HASH", "PSV0", "RTS0", "ISG1", "OSG1", "PSG1":
			m.Fail(p.Damage)
		case "ILDB", "ILDN", "VERS", "SRCI":
		default:
			content, err := p.MarshalBinary()
			m.Fail(err)
			*p = dxbc.Part{Name: p.Name, Body: dxbc.Raw(content), Offset: p.Offset, Size: p.Size, Gap: p.Gap}
		}
	}
}

func (d *document) mapContainer(m *mapping.Mapper, c *dxbc.Container) {
	var offsets []uint32
	var offsetsKey mapping.Key
	for _, p := range c.Parts {
		offsets = append(offsets, p.Offset.Value)
	}
	if m.Reading() {
		c.Major = 1
	}
	odd := c.Checksum.Stated || c.Major != 1 || c.Minor != 0 || c.FileSize.Stated || len(c.LostOffsets) > 0
	if c.Damage != nil && !m.LLVM {
		m.Comment(c.Damage.Error())
	}
	mapping.Group(m, "Header", m.LLVM || odd, func() {
		d.mapChecksum(m, c)
		mapping.Group(m, "Version", m.LLVM || c.Major != 1 || c.Minor != 0, func() {
			mapping.Field(m, "Major", &c.Major, mapping.Int).Doc("The default is 1.")
			mapping.Field(m, "Minor", &c.Minor, mapping.Int).Doc("The default is 0.")
		}).Doc("The version of the container format. The default is 1.0.")
		d.derived(m, "FileSize", &c.FileSize)
		mapping.If(m, "AllowInvalid", d.undersized, &d.undersized, mapping.Bool).
			Doc("Whether yaml2obj takes a FileSize or PartOffsets that leaves too little room, as build does.")
		d.derived(m, "PartCount", &c.PartCount)
		offsetsKey = mapping.If(m, "PartOffsets", m.LLVM, &offsets, numbers).
			Doc("Where each part starts, if that is not to be computed. Gaps are filled with zeros.")
		mapping.NonEmpty(m, "LostOffsets", &c.LostOffsets, numbers).
			Doc("More entries of the part table, which lead to no whole part.")
	}).Doc("The container's header. All of it can be computed.")
	part := mapping.Shared("Part", func(m *mapping.Mapper, p *dxbc.Part) { d.mapPart(m, c, p) })
	mapping.Field(m, "Parts", &c.Parts, mapping.List(part)).Doc("The parts, in file order.")
	mapping.NonEmpty(m, "Trailer", &c.Trailer, mapping.Bytes).Doc("Bytes after the last part, which FileSize counts.")
	mapping.NonEmpty(m, "Overlay", &c.Overlay, mapping.Bytes).Doc("Bytes past FileSize, outside the checksum.")

	if !m.Reading() || !offsetsKey.Present {
		return
	}
	if len(offsets) != len(c.Parts) {
		offsetsKey.Failf("there are %d offsets for %d parts", len(offsets), len(c.Parts))
		return
	}
	at := d.remember(offsetsKey)
	for i, offset := range offsets {
		c.Parts[i].Offset = dxbc.Derived[uint32]{Value: offset, Stated: true, At: at}
	}
}

func (d *document) mapChecksum(m *mapping.Mapper, c *dxbc.Container) {
	unsigned := c.Unsigned() && !m.LLVM
	key := mapping.Optional(m, "Unsigned", &unsigned, false, mapping.Bool).Doc("Whether the checksum is left zero.")
	if unsigned && m.Writing() {
		return
	}
	d.digest(m, "Hash", &c.Checksum).Doc("The checksum that signs the container, if it is not to be computed.")
	if unsigned && m.Reading() {
		if c.Checksum.Stated {
			key.Failf("an unsigned container has no Hash")
		}
		c.Checksum.Stated = true
	}
}

func allZero(b []byte) bool { return len(bytes.TrimLeft(b, "\x00")) == 0 }
