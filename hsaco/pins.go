package hsaco

import "github.com/gpuobj/gpuobj/hsaco/isa"

// fingerprint sums up the address of every block and instruction.
func (l *linker) fingerprint() Fingerprint {
	var sum Fingerprint
	for _, s := range l.sections {
		for _, p := range s.pieces {
			sum.mix(s.Address + p.offset)
			if sum.mix(p.size); p.function != nil {
				sum.mix(uint64(p.survey.shape))
			}
		}
	}
	return sum&0xffffffffffff | 1 // short enough for any JSON reader
}

func (l *linker) checkPins() error {
	layout := l.fingerprint()
	for _, p := range l.pieces {
		if v := p.variable; v != nil {
			if v.Pinned != 0 && v.Pinned != layout {
				return p.errorf("it holds addresses that cannot follow what has moved; fix them and remove Pinned")
			}
			continue
		}
		for _, pin := range p.function.Code.Pins {
			if pin.Layout != layout {
				return &BlockError{p.owner, p.function.Code.errorAt(pin.Offset, pin.pos,
					"%q depends on an address that cannot follow what has moved; use labels and remove .pinned",
					p.instructionAt(pin.Offset))}
			}
		}
	}
	for _, s := range l.sections {
		if s.spec.Pinned == 0 || s.spec.Pinned == layout || s.followsCode {
			continue
		}
		advice := "remove the section"
		if isDebug(s.Name) {
			advice = stripDebugAdvice
		}
		return sectionErrorf(s.key, "it describes code or data that has moved; %s", advice)
	}
	return nil
}

func (p *piece) instructionAt(offset uint32) string {
	var in isa.Inst
	if p.survey.isa.Decode(p.data()[min(int(offset), len(p.data())):], &in) == 0 {
		return "the code here"
	}
	return string(p.survey.isa.AppendText(nil, &in))
}

func (f *Fingerprint) mix(v uint64) {
	const prime = 0x100000001b3
	*f = (*f ^ Fingerprint(v)) * prime
	*f ^= *f >> 32
}
