package mir

import (
	"math/bits"

	"github.com/gpuobj/gpuobj/hsaco/isa"
)

// RegSet is a set of physical registers: the scalar ones, then the vector ones.
type RegSet [8]uint64

const firstVector = 256

// Add adds an operand's registers, if it has any.
func (s *RegSet) Add(o Operand) {
	first := int(o.Reg)
	if o.Kind == VGPR {
		first += firstVector
	} else if o.Kind != SGPR && o.Kind != Fixed {
		return
	}
	for r := first; r < first+int(o.Count); r++ {
		s[r/64] |= 1 << (r % 64)
	}
}

// SetOf returns the registers of the given operands.
func SetOf(operands ...Operand) (s RegSet) {
	for _, o := range operands {
		s.Add(o)
	}
	return s
}

// Has reports whether the set has register r of a file.
func (s *RegSet) Has(file Kind, r int) bool {
	if file == VGPR {
		r += firstVector
	}
	return (file == SGPR || file == VGPR) && s[r/64]>>(r%64)&1 != 0
}

// Or returns the union.
func (s RegSet) Or(t RegSet) RegSet {
	for i := range s {
		s[i] |= t[i]
	}
	return s
}

// And returns the intersection.
func (s RegSet) And(t RegSet) RegSet {
	for i := range s {
		s[i] &= t[i]
	}
	return s
}

// Meets reports whether the sets share a register.
func (s *RegSet) Meets(t *RegSet) bool {
	var common uint64
	for i := range s {
		common |= s[i] & t[i]
	}
	return common != 0
}

// IsEmpty reports whether the set has no register.
func (s RegSet) IsEmpty() bool { return s == RegSet{} }

// Scalars returns the scalar members.
func (s RegSet) Scalars() RegSet { return RegSet{s[0], s[1], s[2], s[3]} }

// Vectors returns the vector members.
func (s RegSet) Vectors() RegSet { return RegSet{4: s[4], s[5], s[6], s[7]} }

// Pairs returns the set with the other half of each aligned pair added.
func (s RegSet) Pairs() RegSet {
	const even = 0x5555555555555555
	for i, word := range s {
		s[i] |= word&even<<1 | word>>1&even
	}
	return s
}

// Touches returns the physical registers that an instruction reads and writes.
func (in *Inst) Touches() (reads, writes RegSet) {
	for _, o := range in.Args {
		if o.Access&isa.Read != 0 {
			reads.Add(o)
		}
		if o.Access&isa.Write != 0 {
			writes.Add(o)
		}
	}
	return reads, writes
}

// Len returns how many registers the set has.
func (s RegSet) Len() (n int) {
	for _, word := range s {
		n += bits.OnesCount64(word)
	}
	return n
}
