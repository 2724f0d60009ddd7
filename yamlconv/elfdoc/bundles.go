package elfdoc

import (
	"debug/elf"

	"github.com/gpuobj/gpuobj/container"
	"github.com/gpuobj/gpuobj/hsaco/bundle"
	"github.com/gpuobj/gpuobj/hsaco/elfobj"
	"github.com/gpuobj/gpuobj/yamlconv/bundledoc"
	"github.com/gpuobj/gpuobj/yamlconv/mapping"
)

// openBundles replaces the content of a host binary's .hip_fatbin with the bundles in it.
func (d *Document) openBundles(m *mapping.Mapper) error {
	for i := range d.chunks {
		c := &d.chunks[i]
		if elfobj.Plain(c.name) != bundle.SectionName || c.typ != elf.SHT_PROGBITS {
			continue
		}
		bundles, err := bundle.ParseSection(c.content, c.contentAt)
		if container.IsLimit(err) {
			return err
		} else if err != nil {
			m.Warnf("%w; section %s is kept as it is", err, bundle.SectionName)
		}
		const levels = 4 // the sections, this one, its bundles and one of them
		if len(bundles) == 0 || !bundledoc.Foresee(m, levels, unplaced(bundles)...) {
			continue
		}
		// Only in a relocatable file can the section grow, and then only its trailing zeros need stating.
		c.bundles, c.hasContent, c.size = bundles, false, new(uint64(len(c.content)))
		if last := bundles[len(bundles)-1]; d.header.Type == elf.ET_REL && last.Offset+last.Size == *c.size {
			c.size = nil
		}
	}
	return nil
}

func disassemble(data []byte) (string, error) {
	f, err := elfobj.Parse(data)
	if err != nil {
		return "", err
	}
	s := f.Section(bundle.SectionName)
	if s == nil {
		return "", bundle.ErrNoSection
	}
	bundles, err := bundle.ParseSection(s.Data, int(s.Offset))
	if err != nil {
		return "", err
	}
	return bundledoc.Disassemble(unplaced(bundles)...)
}

func unplaced(placed []bundle.Placed) []*bundle.Bundle {
	bundles := make([]*bundle.Bundle, len(placed))
	for i, p := range placed {
		bundles[i] = p.Bundle
	}
	return bundles
}
