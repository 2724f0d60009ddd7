package hsaco

import (
	"bytes"
	"cmp"
	"debug/elf"
	"strconv"
	"strings"

	"github.com/gpuobj/gpuobj/container"
	"github.com/gpuobj/gpuobj/hsaco/elfobj"
	"github.com/gpuobj/gpuobj/hsaco/isa"
)

// ForecastNearLimit is Forecast, but gives zeros for files that are too small for their text to
// reach the limit on a file's size. Making a gigabyte of text takes ten seconds, which is too
// late to find that it is past the limit, so this also errs a little on the high side.
func ForecastNearLimit(files ...[]byte) container.Extent {
	const mostGrowth = 32
	total := 0
	for _, data := range files {
		total += len(data)
	}
	if total < container.FileSize.Max/mostGrowth {
		return container.Extent{}
	}
	text := Forecast(files...)
	text.Add(text, 1.0/32)
	return text
}

// Forecast tells from a sample about how much text code objects make.
func Forecast(files ...[]byte) (text container.Extent) {
	for _, data := range files {
		if r, err := readHeader(data); err == nil {
			text.Add(r.forecast(), 1)
		}
	}
	return text
}

func (r *reader) forecast() (text container.Extent) {
	t, err := r.object.Target.Processor.Target(r.object.waveSize(nil))
	symbols := 0
	if table := cmp.Or(r.file.SectionOfType(elf.SHT_SYMTAB), r.file.SectionOfType(elf.SHT_DYNSYM)); table != nil {
		text.Add(r.sampleSymbols(table))
		symbols = len(table.Data) / elfobj.SymbolSize
	}
	for _, s := range r.file.Sections {
		switch {
		case isCode(s) && err == nil:
			text.Add(sampleText(t, s, symbols))
		case s.Type == elf.SHT_NOTE:
			notes, _ := s.Notes() // Parse reports any fault
			for _, n := range notes {
				text.Add(sampleNote(n))
			}
		case isDebug(s.Name): // as hex
			text.AddText(2*len(s.Data), 0)
		case isRelocations(s.Type):
			text.AddText(3*len(s.Data), 0)
		case holdsBlocks(s): // zeros may take no room
			text.AddText(2*(len(s.Data)-bytes.Count(s.Data, []byte{0})), 0)
		}
	}
	if table := r.file.Section(".debug_line"); table != nil && !r.object.Relocatable {
		labels := min(len(table.Data), text.YAML.Lines) // a row can take as little as a byte
		text.AddText(labels*len(debugLabel(0x10000, false)+":\n"), labels)
	}
	return text
}

// sampleNote measures a note. MessagePack can only be read from its start, so the sample of
// metadata is its first kernels.
func sampleNote(n elfobj.Note) (text container.Extent, scale float64) {
	const most, kernelDepth = 32 << 10, 3
	if note := (Note{Name: n.Name, Type: n.Type}); !note.isMetadata() {
		text.AddText(2*len(n.Desc), 0) // as hex
		return text, 1
	}
	start := n.Desc[:min(len(n.Desc), most)]
	sample, _, _ := decoder(start).value(start, 0) // it keeps what came before the cut
	sample.measure(&text, -kernelDepth)
	return text, float64(len(n.Desc)) / float64(max(len(start), 1))
}

// measure adds v to text, as a line for each key. A kernel's metadata has depth zero.
func (v *Value) measure(text *container.Extent, depth int) {
	if v.Key != "" {
		text.AddKey(v.Key, depth)
	}
	switch {
	case len(v.Items) > 0:
		text.AddBrackets(depth + 1)
	case v.Text != "":
		text.AddText(len(v.Text), 0)
		text.JSON.Size += len(`""`)
	default:
		text.AddText(len("0"), 0)
	}
	for i := range v.Items {
		v.Items[i].measure(text, depth+1)
	}
}

// sampleSymbols measures some of the symbols in a table, with the keys around them.
func (r *reader) sampleSymbols(table *elfobj.Section) (text container.Extent, scale float64) {
	const most = 4096
	entry := func(name string, depth int, keys ...string) {
		text.AddBrackets(depth)
		text.AddText(len(name), 0)
		for _, key := range keys {
			text.AddKey(key, depth)
			text.AddText(len("0"), 0)
		}
	}
	sample, stride := *table, len(table.Data)/elfobj.SymbolSize/most|1 // out of step with pairs
	sample.Data = nil
	for at := 0; at+elfobj.SymbolSize <= len(table.Data); at += stride * elfobj.SymbolSize {
		sample.Data = append(sample.Data, table.Data[at:at+elfobj.SymbolSize]...)
	}
	symbols, _ := r.file.Symbols(&sample) // Parse reports any fault
	for _, s := range symbols {
		switch {
		case s.Section == elf.SHN_ABS: // a resource, whose function's name is left out
			text.AddText(len(s.Name)-strings.LastIndexByte(s.Name, '.'), 0)
		case s.Section == elf.SHN_UNDEF:
			entry(s.Name, -1, "Name", "Binding")
		case s.Size == 0:
			text.AddText(len(s.Name)+len(":\n"), 1)
		case mayBeDescriptor(s): // its usual settings, less the names that its metadata leaves out
			entry("", 0, "float_denorm_mode_16_64", "workgroup_processor_mode", "memory_ordered", "forward_progress", "ieee_mode")
		default:
			entry(s.Name, -1, "Name", "Code")
		}
	}
	return text, float64(stride)
}

// sampleText prints a window in the middle of each stretch of a section.
func sampleText(t *isa.Target, s *elfobj.Section, symbols int) (text container.Extent, scale float64) {
	const window, longestInstruction = 512, 32
	stretch := max(container.FileSize.Max>>14, window)&^3 + 4 // out of step with any alignment
	p, sampled, labels := printer{isa: t, onlyPadding: true}, 0, 0
	for start := 0; start < len(s.Data); start += stretch {
		start := start + max(min(len(s.Data)-start, stretch)-window, 0)/2&^3
		p.rest.Bytes, p.out, p.filled = s.Data[start:min(start+window+longestInstruction, len(s.Data))], p.out[:0], 0
		at, lines := uint32(0), 0
		for ; int(at) < min(window, len(p.rest.Bytes)); lines++ {
			length, _ := p.statement(at, &p.in) // only a reference can fail
			if at += length; p.in.Op != nil && labelSlot(&p.in) >= 0 {
				labels, p.in.Op = labels+1, nil
			}
		}
		text.AddText(len(p.out), lines)
		sampled += int(at)
	}
	scale = float64(len(s.Data)) / float64(max(sampled, 1))
	// Each function numbers its own labels, and a label stands for a distance of about two digits.
	name := len(".L" + strconv.Itoa(int(float64(labels)*scale)/max(symbols/4, 1)))
	text.AddText(labels*(name+len(":\n")+name-2), labels)
	return text, scale
}
