package sm4

// A direction is the printer or the parser. Each method is handed what the instruction
// holds and returns what the text says: the printer writes the argument and returns it,
// the parser ignores it and reads. So one function describes a syntax for both.
type direction interface {
	// text is fixed text. A blank in it matches any number of blanks.
	text(s string)
	// optional is text that may be absent.
	optional(present bool, s string) bool
	// more reports whether anything comes before the end of the line or of a list.
	more(present bool) bool
	// named reports whether one of the names comes next.
	named(present bool, names []string) bool
	integer(n, least, most int64) int64
	// name is one of a list of names, or a number that has none.
	name(n, most uint32, names []string) uint32
	// components is a write mask in letters.
	components(mask uint32) uint32
	// value is one component of an immediate.
	value(bits uint32, r role) uint32
	quoted(s string) string
	operand(o *Operand, r role)
	// reject refuses the text just read. What the printer writes is parsed back, so it does nothing.
	reject(why string)
}

// A line ties one instruction to its text.
type line struct {
	direction
	Instruction
	profile Profile
	roles   string
}

// A field is a run of bits in an instruction.
type field struct {
	word         int // an index into Data, or one of the constants below
	shift, width uint8
}

const (
	inControls = -1 - iota
	inOffsets
	inDimension
	inReturnTypes
)

func data(word int) field { return field{word, 0, 32} }

func control(shift, width uint8) field { return field{inControls, shift, width} }

func (f field) most() uint32 { return 1<<f.width - 1 }

// word returns the storage of a field. Data grows to include it.
func (in *Instruction) word(f field) *uint32 {
	switch {
	case f.word == inControls:
		return &in.Controls
	case f.word < 0:
		return &in.Extended[inOffsets-f.word]
	}
	for len(in.Data) <= f.word {
		in.Data = append(in.Data, 0)
	}
	return &in.Data[f.word]
}

func (in *Instruction) get(f field) uint32 { return *in.word(f) >> f.shift & f.most() }

func (in *Instruction) set(f field, n uint32) {
	word := in.word(f)
	*word = *word&^(f.most()<<f.shift) | n&f.most()<<f.shift
}

// number is some text and then a field in decimal.
func (l *line) number(before string, f field) {
	l.text(before)
	l.set(f, uint32(l.integer(int64(l.get(f)), 0, int64(f.most()))))
}

// enum is some text and then the name of a field's value.
func (l *line) enum(before string, f field, names []string) {
	l.text(before)
	l.set(f, l.name(l.get(f), f.most(), names))
}

// flag is text that is there when a bit of the controls is set.
func (l *line) flag(shift uint8, s string) {
	f := control(shift, 1)
	l.set(f, bit(l.optional(l.get(f) != 0, s)))
}

// operandAt is some text and then operand number i.
func (l *line) operandAt(before string, i int, r role) {
	if i == len(l.Operands) {
		l.Operands = append(l.Operands, Operand{})
	}
	l.text(before)
	l.operand(&l.Operands[i], r)
}

// list is the rest of Data, from a word on, in braces. It returns the number of items.
func (l *line) list(first int, item func(field)) uint32 {
	l.text("{")
	next := first
	for more := l.more(next < len(l.Data)); more; more = l.optional(next < len(l.Data), ", ") {
		item(data(next))
		next++
	}
	l.text("}")
	return uint32(next - first)
}

// words is the rest of Data as a list of plain numbers.
func (l *line) words(first int) {
	l.list(first, func(f field) { l.set(f, l.value(l.get(f), unsigned)) })
}
