package container

// Extent is about how much text something makes, wherever in a document it will lie.
type Extent struct{ YAML, JSON Span }

// Span is some text, without the indentation that its place in the document gives each of its lines.
type Span struct{ Size, Lines int }

// Add adds the extent of a whole, given that of a sample and how many times larger the whole is.
func (e *Extent) Add(sample Extent, scale float64) {
	e.YAML.add(int(float64(sample.YAML.Size)*scale), int(float64(sample.YAML.Lines)*scale))
	e.JSON.add(int(float64(sample.JSON.Size)*scale), int(float64(sample.JSON.Lines)*scale))
}

// AddText adds a part of a value, with so many line breaks.
func (e *Extent) AddText(size, lines int) {
	e.YAML.add(size, lines)
	e.JSON.add(size+len(`\`)*lines, 0)
}

// AddKey adds a key that lies so many levels deeper than code does.
func (e *Extent) AddKey(key string, depth int) {
	const width = 17
	e.YAML.add(2*depth+max(len(key)+len(": "), width)+len("\n"), 1)
	e.JSON.add(2*(depth+1)+len(key)+len(`"": ,`+"\n"), 1)
}

// AddBrackets adds those around the keys or items of that depth.
func (e *Extent) AddBrackets(depth int) { e.JSON.add(2*2*depth+len("{\n},\n"), 2) }

func (s *Span) add(size, lines int) { s.Size, s.Lines = s.Size+size, s.Lines+lines }
