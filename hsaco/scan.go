package hsaco

import (
	"strings"

	"github.com/gpuobj/gpuobj/container/parallel"
	"github.com/gpuobj/gpuobj/hsaco/isa"
)

// Usage says which registers code names. A count is one more than the highest number.
type Usage struct {
	VGPRs, AGPRs, SGPRs uint64
	VCC, FlatScratch    bool
	// Indexed is an instruction that picks registers at run time, which makes the counts lower bounds.
	Indexed string
}

// tally is the Usage of one block, in a third of the room.
type tally struct {
	indexed             *isa.Opcode
	vgprs, agprs, sgprs uint16
	vcc, flatScratch    bool
}

func (u *Usage) add(t tally) {
	u.VGPRs, u.AGPRs, u.SGPRs = max(u.VGPRs, uint64(t.vgprs)), max(u.AGPRs, uint64(t.agprs)), max(u.SGPRs, uint64(t.sgprs))
	u.VCC, u.FlatScratch = u.VCC || t.vcc, u.FlatScratch || t.flatScratch
	if u.Indexed == "" && t.indexed != nil {
		u.Indexed = t.indexed.Name
	}
}

func (u *tally) note(in *isa.Inst) {
	for i := range in.Op.Slots {
		o := &in.Args[i]
		end := o.Reg + uint16(o.Count)
		switch o.Kind {
		case isa.VGPR:
			u.vgprs = max(u.vgprs, end)
		case isa.AGPR:
			u.agprs = max(u.agprs, end)
		case isa.SGPR:
			u.sgprs = max(u.sgprs, end)
		case isa.Special:
			u.vcc = u.vcc || o.Reg == isa.VCCLo || o.Reg == isa.VCCHi
			u.flatScratch = u.flatScratch || o.Reg == isa.FlatScratchLo || o.Reg == isa.FlatScratchHi
		case isa.List:
			for _, r := range in.Addresses[:o.Count] {
				u.vgprs = max(u.vgprs, uint16(r.First)+uint16(r.Count))
			}
		}
	}
	switch name := in.Op.Name; in.Op.Encoding {
	case isa.SOP1, isa.SOPC, isa.SOPP, isa.VOP1, isa.VOP3:
		if strings.HasPrefix(name[1:], "_movrel") || name == "s_set_gpr_idx_on" || name == "s_set_vgpr_msb" {
			u.indexed = in.Op
		}
	}
}

// survey is what one pass over a block of code finds.
type survey struct {
	isa   *isa.Target
	usage tally
	// shape sums up the instructions' sizes.
	shape Fingerprint
	// filled is how many more instructions fill their unused sources than do not.
	filled int
	words  []wordKind // and one for the end of the code
}

type wordKind uint8

const (
	plainStart wordKind = iota // of an instruction
	jumpStart                  // of one that reads or changes the program counter
	inside
)

func surveyCode(t *isa.Target, code []byte) survey {
	s := survey{isa: t, words: make([]wordKind, len(code)/4+1)}
	var in isa.Inst
	for at := 0; at+4 <= len(code); {
		size := t.Decode(code[at:], &in)
		if size == 0 {
			size = 4
		} else if s.note(&in); in.Op.Flow != isa.Next && in.Op.Flow != isa.End {
			s.words[at/4] = jumpStart
		}
		for word := at/4 + 1; word < (at+size)/4; word++ {
			s.words[word] = inside
		}
		s.shape.mix(uint64(size))
		at += size
	}
	return s
}

func (s *survey) note(in *isa.Inst) {
	const lowHalves = 128 // a short encoding names the high halves with the numbers above
	before := s.usage
	if s.usage.note(in); s.usage.vgprs > max(before.vgprs, lowHalves) {
		var halves isa.Inst
		if s.isa.HidesHalves(in, &halves) {
			s.usage = before
			s.usage.note(&halves)
		}
	}
	if has, filled := in.UnusedSources(); filled {
		s.filled++
	} else if has {
		s.filled--
	}
}

// starts reports whether an instruction starts at an offset, or the code ends there.
func (s *survey) starts(offset uint64) bool {
	return offset%4 == 0 && offset/4 < uint64(len(s.words)) && s.words[offset/4] != inside
}

// jumps visits the offsets of the instructions that read or change the program counter.
func (s *survey) jumps(yield func(uint32) bool) {
	for i, kind := range s.words {
		if kind == jumpStart && !yield(uint32(4*i)) {
			return
		}
	}
}

func surveyUnits(units []Unit) []survey {
	surveys := make([]survey, len(units))
	parallel.Each(len(units), func(i int) { surveys[i] = surveyCode(units[i].ISA, units[i].Code.Bytes) })
	return surveys
}
