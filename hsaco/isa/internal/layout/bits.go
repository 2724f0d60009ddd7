package layout

// MaxWords is the length of the longest instruction, an image instruction with 13 addresses.
const MaxWords = 5

// Word is an instruction. Bit 32 is the lowest bit of its second element.
type Word [MaxWords]uint32

// Or returns the bits set in either.
func (w Word) Or(other Word) Word {
	for i := range w {
		w[i] |= other[i]
	}
	return w
}

// Without returns the bits that are not set in other.
func (w Word) Without(other Word) Word {
	for i := range w {
		w[i] &^= other[i]
	}
	return w
}

// Pattern is a value for some of an instruction's bits.
type Pattern struct{ Mask, Value Word }

// Matches reports whether w has the pattern.
func (p *Pattern) Matches(w *Word) bool {
	return (w[0]&p.Mask[0]^p.Value[0])|(w[1]&p.Mask[1]^p.Value[1])|
		(w[2]&p.Mask[2]^p.Value[2])|(w[3]&p.Mask[3]^p.Value[3]) == 0
}

// With returns the pattern that also asks for a value in b.
func (p Pattern) With(b Bits, value uint32) Pattern {
	b.Set(&p.Mask, b.Max())
	b.Set(&p.Value, value)
	return p
}

// Bits locates a number that lies in up to three pieces. The zero value has no bits, and reads as 0.
type Bits struct {
	pieces [3]piece // lowest first
	count  uint8
	width  uint8
}

// piece is a run of bits within one 32-bit word.
type piece struct {
	mask              uint32
	word, shift, base uint8 // base is its place in the number
}

// Range returns the bits from hi down to lo.
func Range(hi, lo int) Bits { return Bits{}.Then(hi, lo) }

// Bit returns one bit.
func Bit(n int) Bits { return Range(n, n) }

// Then adds more significant bits.
func (b Bits) Then(hi, lo int) Bits {
	width := uint8(hi - lo + 1)
	b.pieces[b.count] = piece{1<<width - 1, uint8(lo / 32), uint8(lo % 32), b.width}
	b.count++
	b.width += width
	return b
}

// Width is the number of bits.
func (b *Bits) Width() int { return int(b.width) }

// Max is the largest number that fits.
func (b *Bits) Max() uint32 { return 1<<b.width - 1 }

// Get reads the number.
func (b *Bits) Get(w *Word) uint32 {
	if b.count > 1 {
		return b.gather(w)
	}
	return w[b.pieces[0].word] >> (b.pieces[0].shift & 31) & b.pieces[0].mask
}

func (b *Bits) gather(w *Word) (value uint32) {
	for _, p := range b.pieces[:b.count] {
		value |= w[p.word] >> p.shift & p.mask << p.base
	}
	return value
}

// Set writes as much of value as fits.
func (b *Bits) Set(w *Word, value uint32) {
	for _, p := range b.pieces[:b.count] {
		w[p.word] = w[p.word]&^(p.mask<<(p.shift&31)) | value>>(p.base&31)&p.mask<<(p.shift&31)
	}
}

// Word returns an instruction that is zero but for value.
func (b Bits) Word(value uint32) Word {
	var w Word
	b.Set(&w, value)
	return w
}

// Mask returns an instruction with just these bits set.
func (b Bits) Mask() Word { return b.Word(b.Max()) }
