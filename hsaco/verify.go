package hsaco

// This file is the last step of Parse.

import (
	"bytes"

	"github.com/gpuobj/gpuobj/container"
	"github.com/gpuobj/gpuobj/hsaco/elfobj"
	"github.com/gpuobj/gpuobj/hsaco/isa"
)

// verify checks that the Object links to data and that its code can be spelt, and settles its pins.
func verify(o *Object, surveys []survey, want *elfobj.File, data []byte) error {
	l, err := plan(o, surveys, (*kernel).resolve)
	if err == nil {
		o.AllowInvalid = l.check() != nil
		err = l.finish()
	}
	var same bool
	if err == nil {
		same, err = l.file.Matches(data)
	}
	if err != nil {
		return container.Errorf("code object", 0, "%v", err)
	}
	if !same {
		return difference(want, &l.file)
	}
	layout := l.fingerprint()
	settle := func(f *Fingerprint) {
		if *f == toBePinned {
			*f = layout
		}
	}
	for i := range l.Sections {
		settle(&l.Sections[i].Pinned)
	}
	for i := range l.Variables {
		settle(&l.Variables[i].Pinned)
	}
	var in isa.Inst
	for _, p := range l.pieces {
		if p.function == nil {
			continue
		}
		for i := range p.function.Code.Pins {
			settle(&p.function.Code.Pins[i].Layout)
		}
		if err := p.checkSpelling(&in); err != nil {
			return container.Errorf("section "+spell(p.section.Name), int(p.section.Offset+p.offset), "%v", err)
		}
	}
	return nil
}

// difference says where the file departs from what the linker makes.
func difference(want, linked *elfobj.File) error {
	for i, s := range want.Sections {
		if i >= len(linked.Sections) || !bytes.Equal(s.Data, linked.Sections[i].Data) {
			return unsupported(s, "its content is not what the rest of the file calls for")
		}
	}
	for i, s := range want.Sections {
		if other := linked.Sections[i]; s.Link != other.Link || s.Info != other.Info || s.Align != other.Align {
			return unsupported(s, "its link, info or alignment is not what the rest of the file calls for")
		}
	}
	return container.Errorf("ELF header", 0, "the headers or the padding are not as a linker leaves them")
}

// checkSpelling makes sure that each reference in code reads back from its text as it is.
func (p *piece) checkSpelling(in *isa.Inst) error {
	t, end := p.survey.isa, uint32(0)
	for _, ref := range p.refs() {
		at := ref.Offset &^ 3
		for !p.survey.starts(uint64(at)) {
			at -= 4
		}
		size := uint32(t.Decode(p.data()[at:], in))
		ok := size > 0 && at >= end
		if end = at + size; ok && ref.Type == Branch {
			ok = ref.Offset == at && takesLabel(t, in)
		} else if ok = ok && symbolize(t, in, at, size, &ref); ok {
			a := NewAssembler(t)
			for i := range a.pc {
				a.pc[i] = 1
			}
			_, err := a.instruction(string(t.AppendText(nil, in)), 0, in)
			ok = err == nil && bytes.Equal(a.code.Bytes, p.data()[at:end]) && len(a.code.Refs) == 1
		}
		if !ok {
			return p.errorf("the reference to %s at offset %#x is not an operand", spell(ref.Symbol), ref.Offset)
		}
	}
	return nil
}
