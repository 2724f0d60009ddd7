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

func (u *Usage) add(other Usage) {
	u.VGPRs, u.AGPRs, u.SGPRs = max(u.VGPRs, other.VGPRs), max(u.AGPRs, other.AGPRs), max(u.SGPRs, other.SGPRs)
	u.VCC, u.FlatScratch = u.VCC || other.VCC, u.FlatScratch || other.FlatScratch
	if u.Indexed == "" {
		u.Indexed = other.Indexed
	}
}

func (u *Usage) note(in *isa.Inst) {
	for i := range in.Op.Slots {
		o := &in.Args[i]
		end := uint64(o.Reg) + uint64(o.Count)
		switch o.Kind {
		case isa.VGPR:
			u.VGPRs = max(u.VGPRs, end)
		case isa.AGPR:
			u.AGPRs = max(u.AGPRs, end)
		case isa.SGPR:
			u.SGPRs = max(u.SGPRs, end)
		case isa.Special:
			u.VCC = u.VCC || o.Reg == isa.VCCLo || o.Reg == isa.VCCHi
			u.FlatScratch = u.FlatScratch || o.Reg == isa.FlatScratchLo || o.Reg == isa.FlatScratchHi
		case isa.List:
			for _, r := range in.Addresses[:o.Count] {
				u.VGPRs = max(u.VGPRs, uint64(r.First)+uint64(r.Count))
			}
		}
	}
	switch name := in.Op.Name; in.Op.Encoding {
	case isa.SOP1, isa.SOPC, isa.SOPP, isa.VOP1, isa.VOP3:
		if strings.HasPrefix(name[1:], "_movrel") || name == "s_set_gpr_idx_on" || name == "s_set_vgpr_msb" {
			u.Indexed = name
		}
	}
}

// survey is what one pass over a block of code finds.
type survey struct {
	isa   *isa.Target
	usage Usage
	// shape sums up the instructions' sizes.
	shape Fingerprint
	// inside marks the words that do not start an instruction.
	inside []bool
	// jumps lists the instructions that read or change the program counter.
	jumps []uint32
}

func surveyCode(t *isa.Target, code []byte) survey {
	s := survey{isa: t, inside: make([]bool, len(code)/4+1)}
	var in isa.Inst
	for at := 0; at+4 <= len(code); {
		size := t.Decode(code[at:], &in)
		if size == 0 {
			size = 4
		} else if s.usage.note(&in); in.Op.Flow != isa.Next && in.Op.Flow != isa.End {
			s.jumps = append(s.jumps, uint32(at))
		}
		for word := at/4 + 1; word < (at+size)/4; word++ {
			s.inside[word] = true
		}
		s.shape.mix(uint64(size))
		at += size
	}
	return s
}

// starts reports whether an instruction starts at an offset, or the code ends there.
func (s *survey) starts(offset uint64) bool {
	return offset%4 == 0 && offset/4 < uint64(len(s.inside)) && !s.inside[offset/4]
}

func surveyUnits(units []Unit) []survey {
	surveys := make([]survey, len(units))
	parallel.Each(len(units), func(i int) { surveys[i] = surveyCode(units[i].ISA, units[i].Code.Bytes) })
	return surveys
}
