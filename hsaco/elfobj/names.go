package elfobj

import (
	"strconv"
	"strings"
)

// Namer makes names unique, so that a document can refer to sections and symbols by name.
// As in LLVM's documents, a repeated name gets a suffix such as " (1)", which Plain removes.
type Namer map[string]int

// Unique returns name, with a suffix if it has been seen before or would be taken for having one.
func (n Namer) Unique(name string) string {
	seen := n[name]
	if n[name]++; seen == 0 && Plain(name) == name {
		return name
	}
	return name + " (" + strconv.Itoa(seen) + ")"
}

// Plain removes the suffix that made a name unique.
func Plain(name string) string {
	if open := strings.LastIndex(name, " ("); open >= 0 && strings.HasSuffix(name, ")") {
		return name[:open]
	}
	return name
}

// SectionNames returns a unique name for each section. The null section's is empty.
func (f *File) SectionNames() []string {
	namer, names := Namer{}, make([]string, len(f.Sections))
	for i, s := range f.Sections {
		names[i] = namer.Unique(s.Name)
	}
	return names
}
