package hsaco

import (
	"bytes"
	"cmp"
	"debug/elf"
	"strings"

	"github.com/gpuobj/gpuobj/container"
	"github.com/gpuobj/gpuobj/hsaco/elfobj"
	"github.com/gpuobj/gpuobj/hsaco/isa"
)

// ForecastNearLimit is Forecast, but gives zeros for files that are too small for their text to
// reach the limit on a file's size. Making a gigabyte of text takes ten seconds, which is too
// late to find that it is past the limit, so this also errs a little on the high side.
func ForecastNearLimit(files ...[]byte) (size, lines int) {
	const mostGrowth = 32
	total := 0
	for _, data := range files {
		total += len(data)
	}
	if total < container.FileSize.Max/mostGrowth {
		return 0, 0
	}
	size, lines = Forecast(files...)
	return size + size/32, lines
}

// Forecast tells from a sample about how long code objects are as text, and how many lines their code has.
func Forecast(files ...[]byte) (size, lines int) {
	for _, data := range files {
		if r, err := readHeader(data); err == nil {
			fileSize, fileLines := r.forecast()
			size, lines = size+fileSize, lines+fileLines
		}
	}
	return size, lines
}

func (r *reader) forecast() (size, lines int) {
	t, err := r.object.Target.Processor.Target(r.object.waveSize(nil))
	for _, s := range r.file.Sections {
		switch {
		case isCode(s) && err == nil:
			codeSize, codeLines := sampleText(t, s)
			size, lines = size+codeSize, lines+codeLines
		case s.Type == elf.SHT_NOTE:
			size += sampleNotes(s)
		case isDebug(s.Name): // as hex
			size += 2 * len(s.Data)
		case isRelocations(s.Type):
			size += 3 * len(s.Data)
		case holdsBlocks(s): // zeros may take no room
			size += 2 * (len(s.Data) - bytes.Count(s.Data, []byte{0}))
		}
	}
	if table := cmp.Or(r.file.SectionOfType(elf.SHT_SYMTAB), r.file.SectionOfType(elf.SHT_DYNSYM)); table != nil {
		size += r.sampleSymbols(table)
	}
	if table := r.file.Section(".debug_line"); table != nil && !r.object.Relocatable {
		labels := min(len(table.Data), lines) // a row can take as little as a byte
		size, lines = size+labels*len(debugLabel(0x10000, false)+":\n"), lines+labels
	}
	return size, lines
}

// sampleNotes returns about how much text a section's notes take. MessagePack can only be
// read from its start, so the sample of metadata is its first kernels.
func sampleNotes(s *elfobj.Section) (size int) {
	const most = 32 << 10
	notes, _ := s.Notes() // Parse reports any fault
	for _, n := range notes {
		if note := (Note{Name: n.Name, Type: n.Type}); !note.isMetadata() {
			size += 2 * len(n.Desc) // as hex
			continue
		}
		start := n.Desc[:min(len(n.Desc), most)]
		sample, _, _ := decoder(start).value(start, 0) // it keeps what came before the cut
		size += sample.textSize(0) * len(n.Desc) / max(len(start), 1)
	}
	return size
}

// textSize returns about how long v is in a document, as a line for each key.
func (v *Value) textSize(depth int) int {
	const keyWidth = 17
	size := max(len(v.Text), len("0"))
	if v.Key != "" {
		size += 2*depth + max(len(v.Key)+len(": "), keyWidth) + len("\n")
	}
	for i := range v.Items {
		size += v.Items[i].textSize(depth + 1)
	}
	return size
}

// sampleSymbols returns about how much text the symbols in a table take, with the keys around them.
func (r *reader) sampleSymbols(table *elfobj.Section) (size int) {
	const most, blockKeys, otherKeys = 4096, len("  - Name:            \n    Code:            |\n"), len("      :\n")
	// A kernel's usual settings, less the names that its metadata leaves out.
	const descriptorKeys = 120
	sample, stride := *table, len(table.Data)/elfobj.SymbolSize/most|1 // out of step with pairs
	sample.Data = nil
	for at := 0; at+elfobj.SymbolSize <= len(table.Data); at += stride * elfobj.SymbolSize {
		sample.Data = append(sample.Data, table.Data[at:at+elfobj.SymbolSize]...)
	}
	symbols, _ := r.file.Symbols(&sample) // Parse reports any fault
	for _, s := range symbols {
		switch {
		case s.Section == elf.SHN_ABS: // a resource, whose function's name is left out
			size += len(s.Name) - strings.LastIndexByte(s.Name, '.')
		case s.Size == 0:
			size += otherKeys + len(s.Name)
		case mayBeDescriptor(s):
			size += descriptorKeys
		default:
			size += blockKeys + len(s.Name)
		}
	}
	return size * stride
}

// sampleText prints a window in the middle of each stretch of a section, and scales the result up.
func sampleText(t *isa.Target, s *elfobj.Section) (size, lines int) {
	const window, longestInstruction = 512, 32
	stretch := max(container.FileSize.Max>>14, window)&^3 + 4 // out of step with any alignment
	p, sampled := printer{isa: t, onlyPadding: true}, 0
	for start := 0; start < len(s.Data); start += stretch {
		start := start + max(min(len(s.Data)-start, stretch)-window, 0)/2&^3
		p.rest.Bytes, p.out, p.filled = s.Data[start:min(start+window+longestInstruction, len(s.Data))], p.out[:0], 0
		at := uint32(0)
		for ; int(at) < min(window, len(p.rest.Bytes)); lines++ {
			length, _ := p.statement(at, &p.in) // only a reference can fail
			if at += length; p.in.Op != nil && labelSlot(&p.in) >= 0 {
				size, lines, p.in.Op = size+len(".L100:\n"), lines+1, nil
			}
		}
		size, sampled = size+len(p.out), sampled+int(at)
	}
	scale := float64(len(s.Data)) / float64(max(sampled, 1))
	return int(float64(size) * scale), int(float64(lines) * scale)
}
