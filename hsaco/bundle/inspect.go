package bundle

import (
	"strings"

	"github.com/gpuobj/gpuobj/container"
	"github.com/gpuobj/gpuobj/container/compress"
	"github.com/gpuobj/gpuobj/hsaco/elfobj"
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

// Check lists the entries that a runtime would pick for the wrong processor, or never.
func (b *Bundle) Check() (findings container.Findings) {
	seen := map[string]bool{}
	for _, e := range b.Entries {
		field := "Entries[" + e.ID + "].ID"
		if seen[e.ID] {
			findings.Addf("bundle", field, 0, "an earlier entry has the same ID")
		}
		seen[e.ID] = true
		_, target, _ := strings.Cut(e.ID, "-gfx")
		name, _, _ := strings.Cut("gfx"+target, ":")
		if named := isa.ProcessorNamed(name); named != nil && container.Detect(e.Data) == container.AMDGPU {
			if file, err := elfobj.Parse(e.Data); err == nil && isa.ProcessorOf(file.Flags) != nil && isa.ProcessorOf(file.Flags) != named {
				findings.Add(container.Measure("bundle", "the processor in", field, 0, name, "its object is for", isa.ProcessorOf(file.Flags).Name))
			}
		}
	}
	return findings
}
