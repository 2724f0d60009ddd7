package bundle

import (
	"bytes"
	"crypto/md5"
	"encoding/hex"
	"strings"

	"github.com/gpuobj/gpuobj/container"
	"github.com/gpuobj/gpuobj/container/compress"
	"github.com/gpuobj/gpuobj/hsaco"
	"github.com/gpuobj/gpuobj/hsaco/isa"
)

// Files returns each entry under its ID.
func (b *Bundle) Files() []container.File {
	files := make([]container.File, len(b.Entries))
	for i, e := range b.Entries {
		files[i] = container.File{Name: e.ID, Data: e.Data}
	}
	return files
}

// Summary describes the bundle itself. Its sections are the entries, uncompressed.
func (b *Bundle) Summary() *container.Summary {
	s := &container.Summary{Sections: container.Sizes(b.Files())}
	if c := b.Compression; c != nil && c.Method == compress.Zlib {
		s.Properties.Set("Compression", "zlib")
	} else if c != nil {
		s.Properties.Set("Compression", "zstd")
	}
	return s
}

// Check lists the entries that a runtime would pick for the wrong processor, or never, and a wrong hash.
func (b *Bundle) Check() (findings container.Findings) {
	if c := b.Compression; c != nil && c.plain != nil {
		at, sum := headerSizes[c.Version]-hashSize, md5.Sum(c.plain)
		if stated := c.Original[at:][:hashSize]; !bytes.Equal(stated, sum[:hashSize]) {
			findings.Add(container.Mismatch("bundle", "the hash in Compression", at,
				hex.EncodeToString(stated), "the content gives", hex.EncodeToString(sum[:hashSize])))
		}
	}
	seen, firstFor := map[string]bool{}, map[*isa.Processor]hsaco.Target{}
	for _, e := range b.Entries {
		field := "Entries[" + e.ID + "].ID"
		if seen[e.ID] {
			findings.Addf("bundle", field, 0, "an earlier entry has the same ID")
		}
		seen[e.ID] = true
		named, hasSettings := e.target()
		if named.Processor == nil {
			continue
		}
		if other, has := firstFor[named.Processor]; !has {
			firstFor[named.Processor] = named
		} else if (other.XNACK == hsaco.Any) != (named.XNACK == hsaco.Any) ||
			(other.SRAMECC == hsaco.Any) != (named.SRAMECC == hsaco.Any) {
			findings.Addf("bundle", field, 0, "it must state the same settings as the earlier entry for %v", other)
		}
		switch built, err := hsaco.TargetOf(e.Data); {
		case err != nil:
		case built.Processor != named.Processor:
			findings.Add(container.Measure("bundle", "the processor in", field, 0,
				named.Processor.Name, "its object is for", built.Processor.Name))
		case hasSettings && !(serves(built.XNACK, named.XNACK) && serves(built.SRAMECC, named.SRAMECC)):
			findings.Add(container.Measure("bundle", "the target in", field, 0, named, "its object is for", built))
		}
	}
	return findings
}

func serves(built, named hsaco.Setting) bool { return built == hsaco.Any || built == named }

// target reads the target in the entry's ID, and reports whether the ID can tell a setting
// that is off from one that may be either. Before version 4 it has only "+name" for one that is on.
func (e Entry) target() (t hsaco.Target, hasSettings bool) {
	_, id, _ := strings.Cut(e.ID, "-amdhsa-")
	id = strings.TrimPrefix(strings.TrimPrefix(id, "unknown"), "-")
	if !strings.Contains(id, ":") {
		id, _, _ = strings.Cut(id, "+")
	}
	t, _ = hsaco.ParseTarget(id)
	return t, strings.HasPrefix(e.ID, "hipv4-")
}
