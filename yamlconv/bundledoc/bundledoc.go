// Package bundledoc maps clang offload bundles to !offload-bundle documents.
package bundledoc

import (
	"fmt"
	"strings"

	"github.com/gpuobj/gpuobj/container"
	"github.com/gpuobj/gpuobj/container/compress"
	"github.com/gpuobj/gpuobj/container/source"
	"github.com/gpuobj/gpuobj/hsaco"
	"github.com/gpuobj/gpuobj/hsaco/bundle"
	"github.com/gpuobj/gpuobj/yamlconv/mapping"
)

// Format is the !offload-bundle document.
var Format = &mapping.Format{Tag: "offload-bundle", Dumps: dumps, Dump: dump, Build: build, Disassemble: disassemble}

func dumps(kind container.Format, _ bool) bool { return kind == container.Bundle }

func dump(m *mapping.Mapper, data []byte) error {
	b, err := bundle.Parse(data)
	if err == nil && Foresee(m, 0, b) {
		mapBundle(m, b)
	}
	return err
}

// Foresee is [mapping.Mapper.Foresee] for bundles that are to be written some levels down.
func Foresee(m *mapping.Mapper, levels int, bundles ...*bundle.Bundle) bool {
	const codeLevels, bundleLevels = 6, 3
	entries, depth := innermostEntries(bundles)
	spirv := 0
	for _, data := range entries {
		if container.Detect(data) == container.SPIRV {
			spirv += len(data)
		}
	}
	m.Fail(container.SPIRVSize.Check(spirv))
	return m.Foresee(hsaco.ForecastNearLimit(entries...), levels+codeLevels+depth*bundleLevels)
}

// innermostEntries is entriesOf with the entries of inner bundles in their place, as far as a file
// could hold them. It also returns how many bundles deep the deepest lie.
func innermostEntries(bundles []*bundle.Bundle) (entries [][]byte, depth int) {
	for total := 0; ; depth++ {
		var inner []*bundle.Bundle
		for _, data := range entriesOf(bundles) {
			if container.Detect(data) != container.Bundle {
				entries = append(entries, data)
			} else if container.FileSize.Check(total) == nil {
				if b, err := bundle.Parse(data); err == nil {
					inner = append(inner, b)
					for _, e := range b.Entries {
						total += len(e.Data)
					}
				}
			}
		}
		if bundles = inner; inner == nil || container.ContainerDepth.Check(depth+1) != nil {
			return entries, depth
		}
	}
}

func entriesOf(bundles []*bundle.Bundle) (entries [][]byte) {
	for _, b := range bundles {
		for _, e := range b.Entries {
			entries = append(entries, e.Data)
		}
	}
	return entries
}

func build(m *mapping.Mapper) ([]byte, error) {
	var b bundle.Bundle
	mapBundle(m, &b)
	if err := m.Done(); err != nil {
		return nil, err
	}
	for _, finding := range b.Check() {
		m.Warnf("%s", finding.Message)
	}
	return b.MarshalBinary()
}

func mapBundle(m *mapping.Mapper, b *bundle.Bundle) {
	mapping.Optional(m, "Align", &b.Align, 0, mapping.Int).Doc("The alignment of each entry. The default is 4096.")
	mapping.Field(m, "Entries", &b.Entries, mapping.List(mapEntry)).Doc("One member for each target.")
	mapping.NonEmpty(m, "Trailer", &b.Trailer, mapping.Bytes).Doc("Bytes after the last entry.")
	mapping.Pointer(m, "Compression", &b.Compression, mapCompression).Doc("Compresses the whole bundle.")
}

func mapEntry(m *mapping.Mapper, e *bundle.Entry) {
	mapping.Required(m, "ID", &e.ID, mapping.String).
		Doc("The offload kind and the target, such as hipv4-amdgcn-amd-amdhsa--gfx1100.")
	mapping.NonEmpty(m, "Padding", &e.Padding, mapping.Bytes).Doc("Bytes before the zeros that align the entry.")
	mapping.NonEmpty(m, "Object", &e.Data, mapping.Binary).Doc("The entry, as a document of its own.")
}

var methods = []string{compress.Zlib: "zlib", compress.Zstd: "zstd"}

func mapCompression(m *mapping.Mapper, c *bundle.Compression) {
	mapping.Default(m, "Version", &c.Version, 3, mapping.Int).Doc("The header's version: 1, 2 or 3.")
	mapping.Default(m, "Method", &c.Method, compress.Zstd, mapping.Enum(mapping.Indexed[compress.Method](methods))).
		Doc("The compression format.")
	mapping.NonEmpty(m, "Original", &c.Original, mapping.Bytes).
		Doc("The compressed bundle, which is used only while nothing is edited.")
	mapping.NonEmpty(m, "Trailer", &c.Trailer, mapping.Bytes).Doc("Bytes after the compressed bundle.")
}

// MapPlaced maps a bundle in a section of a host binary.
func MapPlaced(m *mapping.Mapper, p *bundle.Placed) {
	if p.Bundle == nil {
		p.Bundle = &bundle.Bundle{}
	}
	mapping.Optional(m, "Offset", &p.Offset, 0, mapping.Hex).
		Doc("Where the bundle starts in the section. Host code depends on it.")
	mapBundle(m, p.Bundle)
}

func disassemble(data []byte) (string, error) {
	b, err := bundle.Parse(data)
	if err != nil {
		return "", err
	}
	return Disassemble(b)
}

// Disassemble returns the code of each AMDGPU entry, under its ID.
func Disassemble(bundles ...*bundle.Bundle) (string, error) {
	code := hsaco.ForecastNearLimit(entriesOf(bundles)...).YAML
	if err := container.FileSize.Check(code.Size + len("\t")*code.Lines); err != nil {
		return "", err
	}
	var texts []string
	total := 0
	for _, b := range bundles {
		for _, e := range b.Entries {
			if container.Detect(e.Data) != container.AMDGPU {
				continue
			}
			text, err := hsaco.Disassemble(e.Data)
			if total += len(text); err == nil {
				err = container.FileSize.Check(total)
			}
			if err != nil {
				return "", fmt.Errorf("entry %q: %w", e.ID, err)
			}
			texts = append(texts, "; entry "+source.Printable(e.ID)+"\n"+text)
		}
	}
	return strings.Join(texts, "\n"), nil
}
