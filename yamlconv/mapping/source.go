package mapping

import "github.com/gpuobj/gpuobj/yamlconv/internal/parse"

const sourceKey = "Source"

// Target is what a Source is compiled for. A key that decides the code cannot be laid over the result.
type Target struct {
	Name        string
	WaveSize    int
	Relocatable bool
}

func (c Config) hasSource(format *Format) bool { return c.Compile != nil && format.Target != nil }

// mapSource maps the Source key, and returns the binary that it compiles to and the paths to omit from that.
func (m *Mapper) mapSource(format *Format) (compiled []byte, omitted []*parse.Node, key Key) {
	target := format.Target(m)
	key = Group(m, sourceKey, true, func() {
		Field(m, "Omit", &omitted, List(func(m *Mapper, path **parse.Node) {
			String(m, new(string))
			*path = m.at.node
		})).Doc("What to leave out of the compiled binary, as paths such as Parts.STAT.")
		compiled = m.Compile(m, target)
	}).Doc("Code to compile. The document's other keys then override those of the result.")
	return compiled, omitted, key
}

// buildFromSource compiles a document's Source, and builds the dump of that with the other keys laid over it.
func (m *Mapper) buildFromSource(format *Format) (data []byte) {
	compiled, omitted, key := m.mapSource(format)
	plain := len(omitted) == 0 && m.at.found == m.at.node.Keys()
	if m.at.found = m.at.node.Keys(); m.err != nil || plain {
		return compiled
	}
	quiet := m.Config
	quiet.LLVM, quiet.Warn = false, nil
	base, err := quiet.Tree(compiled)
	if err == nil {
		base.Place(key.at)
	}
	for i := 0; i < len(omitted) && err == nil; i++ {
		base, err = m.in.Remove(base, omitted[i])
	}
	if m.Fail(err); err == nil {
		llvm := m.LLVM // the dump is not in LLVM's dialect, and its defaults differ
		m.LLVM = false
		read(m, m.at.key, parse.Overlay(base, m.at.node.Without(sourceKey)), &data, func(m *Mapper, data *[]byte) { *data = m.build() })
		m.LLVM = llvm
	}
	return data
}
