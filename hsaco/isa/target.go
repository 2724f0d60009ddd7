package isa

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/gpuobj/gpuobj/hsaco/isa/internal/layout"
)

// Target is a processor with a wave size, which sets the width of lane masks. It is safe for concurrent use.
type Target struct {
	*Processor
	WaveSize int

	fillsSources bool
	formats      []format
	byPrefix     [512]uint64 // for a word's top nine bits, a bit for each format that it may have
	scalars      [128]Operand
	counters     []counter // of s_waitcnt
	dependencies []counter // of s_waitcnt_depctr
	names        func() *nameIndex

	mutex   sync.Mutex
	opcodes map[*opcodeRow]*Opcode
}

// format is a layout and the opcodes that have been met in it.
type format struct {
	layout.Format
	opcodes []atomic.Pointer[Opcode]
}

// noOpcode marks a number that was looked for in vain.
var noOpcode Opcode

type targetKey struct {
	processor    string
	waveSize     int
	fillsSources bool
}

var targets sync.Map // of targetKey to *Target

// Target returns the processor's instruction set for waves of 32 or 64 lanes; 0 means DefaultWaveSize.
func (p *Processor) Target(waveSize int) (*Target, error) {
	waveSize = cmp.Or(waveSize, p.DefaultWaveSize())
	if waveSize != p.DefaultWaveSize() && (waveSize != 64 || p.Has(Wave32Only)) {
		return nil, fmt.Errorf("%s has no waves of %d lanes", p.Name, waveSize)
	}
	return p.target(targetKey{p.Name, waveSize, false}), nil
}

// FillingSources returns the target that encodes as LLVM does from release 23. From gfx10 on, a source that a
// VOP3 or VOP3P instruction does not use is then the constant 0, and not s0. Its opcodes are its own.
func (t *Target) FillingSources() *Target { return t.target(targetKey{t.Name, t.WaveSize, true}) }

func (p *Processor) target(key targetKey) *Target {
	t, ok := targets.Load(key)
	if !ok {
		t, _ = targets.LoadOrStore(key, newTarget(p, key))
	}
	return t.(*Target)
}

func newTarget(p *Processor, key targetKey) *Target {
	t := &Target{Processor: p, WaveSize: key.waveSize, fillsSources: key.fillsSources, opcodes: map[*opcodeRow]*Opcode{}}
	for i, f := range layout.Formats(int(p.Generation)) {
		t.formats = append(t.formats, format{f, make([]atomic.Pointer[Opcode], f.Opcode.Max()+1)})
		for prefix := range uint32(len(t.byPrefix)) {
			if prefix&(f.Match.Mask[0]>>23) == f.Match.Value[0]>>23 {
				t.byPrefix[prefix] |= 1 << i
			}
		}
	}
	for code := range t.scalars {
		t.scalars[code] = t.scalarRegister(code)
	}
	t.counters, t.dependencies = waitCounters(p.Generation), dependencyCounters(p.set)
	t.names = sync.OnceValue(t.indexNames)
	return t
}

// opcodeIn returns the opcode with a number in a format, or &noOpcode.
func (t *Target) opcodeIn(f *format, number uint32) *Opcode {
	if op := f.opcodes[number].Load(); op != nil {
		return op
	}
	order := func(r opcodeRow, number uint32) int {
		return cmp.Or(cmp.Compare(r.encoding.String(), f.Encoding), cmp.Compare(r.extension.String(), f.Extension),
			cmp.Compare(uint32(r.number), number))
	}
	op := &noOpcode
	first, _ := slices.BinarySearchFunc(opcodeRows[:], number, order)
	for i := first; i < len(opcodeRows) && order(opcodeRows[i], number) == 0; i++ {
		if t.has(&opcodeRows[i], t.set) {
			op = t.opcode(&opcodeRows[i])
		}
	}
	f.opcodes[number].Store(op)
	return op
}

func (t *Target) has(r *opcodeRow, sets instructionSet) bool {
	otherWave := "wave64"
	if t.WaveSize == 64 {
		otherWave = "wave32"
	}
	return r.sets&sets != 0 && !strings.HasSuffix(r.spare.String(), otherWave)
}

// opcode returns the one Opcode that the target makes of a row.
func (t *Target) opcode(r *opcodeRow) *Opcode {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.opcodes[r] == nil {
		t.opcodes[r] = t.compile(r)
	}
	return t.opcodes[r]
}

// Opcodes yields every opcode that the target decodes.
func (t *Target) Opcodes() iter.Seq[*Opcode] {
	return func(yield func(*Opcode) bool) {
		for i := range opcodeRows {
			if t.has(&opcodeRows[i], t.set) && !yield(t.opcode(&opcodeRows[i])) {
				return
			}
		}
	}
}

// halves is the set of rows that spell halves of registers on a processor where LLVM does not print
// them. They can be assembled, but nothing decodes to them.
func (t *Target) halves() instructionSet {
	switch t.set {
	case gfx1200:
		return gfx1200Halves
	case gfx1250, gfx1251:
		return gfx1250Halves
	}
	return 0
}

// nameIndex finds the rows that share a name, by their index in opcodeRows plus one.
type nameIndex struct {
	last     map[string]uint16
	previous [len(opcodeRows) + 1]uint16
	forms    [len(opcodeRows) + 1]atomic.Pointer[[]*Opcode] // by the last row
}

func (t *Target) indexNames() *nameIndex {
	index := &nameIndex{last: make(map[string]uint16, 2048)}
	sets := t.set | t.halves()
	for i := range opcodeRows {
		if r := &opcodeRows[i]; t.has(r, sets) {
			name, _ := cutSuffix(r.name.String())
			index.previous[i+1], index.last[name] = index.last[name], uint16(i+1)
		}
	}
	for _, a := range &aliases {
		if a.sets&t.set != 0 {
			index.last[a.from] = index.last[a.to]
		}
	}
	return index
}

// forms returns the opcodes of the name whose last row is given, in the order in which the assembler tries them.
func (t *Target) forms(index *nameIndex, last uint16) []*Opcode {
	if forms := index.forms[last].Load(); forms != nil {
		return *forms
	}
	var forms []*Opcode
	for _, sets := range []instructionSet{t.set, t.halves()} {
		start := len(forms)
		for i := last; i != 0; i = index.previous[i] {
			if r := &opcodeRows[i-1]; r.sets&sets != 0 {
				forms = append(forms, t.opcode(r))
			}
		}
		slices.SortFunc(forms[start:], func(a, b *Opcode) int {
			return cmp.Or(cmp.Compare(a.Extension, b.Extension), cmp.Compare(a.format.Words, b.format.Words))
		})
	}
	index.forms[last].Store(&forms)
	return forms
}

// suffix is the end of a mnemonic that picks an encoding.
type suffix string

func cutSuffix(mnemonic string) (string, suffix) {
	at := max(0, strings.LastIndexByte(mnemonic, '_'))
	switch mnemonic[at:] {
	case "_dpp":
		at = len(strings.TrimSuffix(mnemonic[:at], "_e64"))
	case "_e32", "_e64", "_sdwa":
	default:
		at = len(mnemonic)
	}
	return mnemonic[:at], suffix(mnemonic[at:])
}

func (s suffix) allows(op *Opcode) bool {
	long := op.Encoding == VOP3 || op.Encoding == VOP3P || op.format.Words > 1 && op.Extension == Plain
	switch s {
	case "_e32":
		return op.Extension == Plain && !long
	case "_e64":
		return op.Extension == Plain && long
	case "_e64_dpp":
		return op.Extension >= DPP16 && long
	case "_dpp":
		return op.Extension >= DPP16
	case "_sdwa":
		return op.Extension == SDWA
	}
	return true
}

// Forms yields the opcodes that a mnemonic may mean, the shortest first. It takes the names of
// other generations where llvm-mc does.
func (t *Target) Forms(mnemonic string) iter.Seq[*Opcode] {
	return func(yield func(*Opcode) bool) {
		index := t.names()
		name, suffix := cutSuffix(mnemonic)
		for _, op := range t.forms(index, index.last[name]) {
			if suffix.allows(op) && !yield(op) {
				return
			}
		}
	}
}

// Lookup returns the first of Forms, or nil.
func (t *Target) Lookup(mnemonic string) *Opcode {
	for op := range t.Forms(mnemonic) {
		return op
	}
	return nil
}
