package hsaco

// This file marks the addresses in a parsed file's debug information.

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/gpuobj/gpuobj/hsaco/internal/dwarf"
)

// debugMark is a label for a span's code or, with no name, the span's own start.
type debugMark struct {
	span *span
	Label
}

// markDebugAddresses marks every address in the debug information or, failing that, none.
func (r *reader) markDebugAddresses() {
	o := r.object
	if len(o.Sections) > maxLinkedSections || !slices.ContainsFunc(o.Sections, func(s Section) bool { return s.Pinned != 0 }) {
		return
	}
	if o.Relocatable {
		defer pretendLinked(r.file.Sections)()
	}
	marks := r.findDebugMarks()
	for i, s := range r.file.Sections {
		if len(marks) > 0 && (s.Name == dwarf.Unwind || o.Relocatable && holdsBlocks(s)) {
			r.spec(i).DebugAddress = s.Address
		}
	}
	labels := map[*Function][]Label{}
	for mark := range marks {
		if s := mark.span; mark.Name == "" {
			s.attributes.DebugAddress = r.file.Sections[s.section].Address + s.start
		} else {
			labels[s.function] = append(labels[s.function], mark.Label)
		}
	}
	for f, added := range labels {
		slices.SortFunc(added, func(a, b Label) int { return cmp.Compare(a.Name, b.Name) })
		f.Code.Labels = append(f.Code.Labels, added...)
		slices.SortStableFunc(f.Code.Labels, func(a, b Label) int { return cmp.Compare(a.Offset, b.Offset) })
	}
}

func (r *reader) findDebugMarks() map[debugMark]bool {
	base := r.debugBase()
	content, ok := r.object.debugContent(base)
	if !ok {
		return nil
	}
	unwindAt, _ := base(dwarf.Unwind)
	marks := map[debugMark]bool{}
	_, err := dwarf.Move(content, dwarf.Shift{Old: unwindAt}, func(address uint64, end bool) (uint64, error) {
		mark, ok := r.debugMark(address, end)
		if !ok || r.namer[mark.Name] > 0 {
			return 0, fmt.Errorf("no label can stand at %#x", address)
		}
		marks[mark] = true
		return address, nil
	})
	if err != nil {
		return nil
	}
	return marks
}

func (r *reader) debugMark(address uint64, end bool) (debugMark, bool) {
	at, ok := r.spotAt(address - bit(end))
	s, _ := r.spanAt(at)
	if at.offset += bit(end); !ok || s == nil {
		return debugMark{}, false
	}
	switch {
	case s.isCode() && isLastByte(address):
		return r.debugMark(address+1, true)
	case at.offset == s.start, !s.isCode() && at.offset <= s.end:
		return debugMark{span: s}, true
	case s.isCode() && at.offset >= s.end: // the padding after a block goes with its end
		return debugMark{s, Label{debugLabel(address, true), uint32(len(s.function.Code.Bytes))}}, true
	}
	offset, ok := r.codeOffset(s, at)
	return debugMark{s, Label{debugLabel(address, false), offset}}, ok
}
