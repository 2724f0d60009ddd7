package hsaco

import (
	"cmp"
	"debug/elf"
	"errors"
	"fmt"
	"slices"

	"github.com/gpuobj/gpuobj/container"
	"github.com/gpuobj/gpuobj/hsaco/elfobj"
	"github.com/gpuobj/gpuobj/hsaco/isa"
)

// linker turns an Object into an ELF file in two phases. plan settles what there is: the
// blocks' offsets in their sections, the symbols, the relocations and the sections' order.
// finish gives the tables their sizes, the sections their addresses, and fills everything in.
type linker struct {
	*Object
	surveys map[*Function]*survey
	kernels []*kernel
	staged  []*kernel // those that have a Stage
	// configured holds the registers of each shader in .AMDGPU.config.
	configured [][]Register
	pieces     []*piece
	names      map[string]*place // blocks, symbols and labels; nil for a label that several blocks have

	specs    map[string]*Section
	byName   map[string]*section
	created  []*section
	sections []*section // in header order, without the null one
	symbols  []*symbol  // in the order of their definition
	fixups   []fixup
	tables
	file elfobj.File
}

// piece is a block in its section.
type piece struct {
	*Block
	owner      *Block // the Object's block that is to blame for a fault
	section    *section
	offset     uint64
	size       uint64
	align      uint64
	symbolType elf.SymType
	data       []byte
	refs       []Ref
	pinned     Fingerprint

	function *Function // nil for data
	isa      *isa.Target
	kernel   *kernel // of the code or the descriptor
	labels   map[string]*place
	// codeAt is the size of the inline descriptor, from which the offsets in the code count.
	codeAt uint64
}

const descriptorSuffix = ".kd"

func (b *Block) symbolName() string { return elfobj.Plain(b.Name) }

func (p *piece) errorf(format string, args ...any) error {
	return &BlockError{p.owner, fmt.Errorf(format, args...)}
}

// MarshalBinary links the object. A fault in one block is a *BlockError.
func (o *Object) MarshalBinary() ([]byte, error) { return o.Link(nil) }

// Link is MarshalBinary, and tells warn of stated values that the rest of the object contradicts.
func (o *Object) Link(warn func(error)) ([]byte, error) {
	l, err := plan(o, nil)
	if err != nil {
		return nil, err
	}
	if !o.AllowInvalid {
		if err := l.check(); err != nil {
			return nil, err
		}
	}
	if err := l.finish(); err != nil {
		return nil, err
	}
	if err := l.checkPins(); err != nil {
		return nil, err
	}
	if warn != nil && !o.AllowInvalid {
		for _, f := range l.targetFaults() {
			warn(errors.New(f.finding(f.field, 0).Message))
		}
		for _, k := range l.kernels {
			for _, f := range k.faults() {
				warn(&BlockError{&k.Block, errors.New(f.finding(f.field, 0).Message)})
			}
		}
	}
	return l.file.MarshalBinary()
}

// plan runs the first phase. surveys is nil unless the caller has surveyed the code already.
func plan(o *Object, surveys map[*Function]*survey) (*linker, error) {
	units, err := o.Units()
	if err != nil {
		return nil, err
	}
	if surveys == nil {
		surveys = surveyUnits(units)
	}
	l := &linker{
		Object: o, surveys: surveys,
		names: map[string]*place{}, specs: map[string]*Section{}, byName: map[string]*section{},
	}
	for _, step := range [...]func() error{
		l.readSpecs,
		func() error { return l.collect(units) },
		l.arrange, l.addUsualSections, l.defineSymbols, l.resolveRefs, l.resolveKernels, l.orderSections,
	} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	l.configured = l.configuredShaders()
	return l, nil
}

func (l *linker) finish() error {
	for _, step := range [...]func() error{l.sizeTables, l.layOut, l.moveDebugInformation, l.fillBlocks, l.fillTables} {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

// The usual alignments.
const (
	kernelAlign     = 256
	functionAlign   = 4
	descriptorAlign = 64
	variableAlign   = 8
)

// collect makes a piece of every block, in the order that Attributes.Order describes.
func (l *linker) collect(units []Unit) error {
	var descriptors, rest []*piece
	separate, inline := formOf(l.Target.Processor, false), formOf(l.Target.Processor, true)
	for _, u := range units {
		p := &piece{
			Block: &u.Block, owner: &u.Block, function: u.Function, isa: u.ISA, symbolType: elf.STT_FUNC,
			data: u.Code.Bytes, refs: u.Code.Refs, align: functionAlign,
		}
		if rest = append(rest, p); u.Kernel == nil {
			continue
		}
		switch k := u.Kernel; {
		case isTemporary(k.Name):
			return p.errorf("a kernel needs a name that does not start with .L")
		case k.Stage > LS || k.Stage != NoStage && l.ABI == HSA:
			return p.errorf("%v has no stage %v", l.ABI, k.Stage)
		case k.Stage == NoStage && len(k.Registers) > 0:
			return p.errorf("only a shader with a Stage has Registers")
		}
		p.align = kernelAlign
		p.kernel = &kernel{
			Kernel: u.Kernel, object: l.Object, processor: l.Target.Processor,
			index: len(l.kernels), lanes: l.waveSize(u.Kernel), form: separate,
		}
		if l.kernels = append(l.kernels, p.kernel); u.Kernel.Stage != NoStage {
			l.staged = append(l.staged, p.kernel)
		}
		if l.inline(u.Kernel) {
			p.kernel.form, p.codeAt, p.symbolType = inline, inlineSize, inlineKernelSymbol
		} else if l.hasSeparateDescriptor(u.Kernel) {
			descriptors = append(descriptors, descriptorPiece(p.kernel))
		}
	}
	for i := range l.Variables {
		rest = append(rest, variablePiece(&l.Variables[i]))
	}
	l.pieces = slices.Concat(descriptors, rest)
	if !l.Relocatable {
		l.addGOT()
	}
	return nil
}

// inlineKernelSymbol is STT_AMDGPU_HSA_KERNEL.
const inlineKernelSymbol = elf.STT_LOOS

func descriptorPiece(k *kernel) *piece {
	block := &Block{Name: k.symbolName() + descriptorSuffix + k.Name[len(k.symbolName()):], Attributes: k.DescriptorAttributes}
	block.Binding, block.Visibility = cmp.Or(block.Binding, k.Binding), cmp.Or(block.Visibility, k.Visibility)
	return &piece{
		Block: block, owner: &k.Block, kernel: k, symbolType: elf.STT_OBJECT, size: descriptorSize, align: descriptorAlign,
		refs: []Ref{{Offset: entryAt, Type: Rel64, Symbol: k.Name, Addend: entryAt}},
	}
}

func variablePiece(v *Variable) *piece {
	return &piece{
		Block: &v.Block, owner: &v.Block, symbolType: elf.STT_OBJECT, align: variableAlign,
		data: v.Content, size: v.Size, refs: v.Refs, pinned: v.Pinned,
	}
}

const gotPrefix = ".Lgot."

// addGOT gives each symbol that is reached through the global offset table an entry there.
func (l *linker) addGOT() {
	entered := map[string]bool{}
	for _, p := range l.pieces {
		for _, r := range p.refs {
			if r.Type.info().direct != 0 && !entered[r.Symbol] {
				entered[r.Symbol] = true
				entry := variablePiece(&Variable{
					Block: Block{gotPrefix + r.Symbol, Attributes{Section: ".got"}},
					Size:  8, Refs: []Ref{{Type: Abs64, Symbol: r.Symbol}},
				})
				entry.owner = p.owner
				l.pieces = append(l.pieces, entry)
			}
		}
	}
}

// arrange gives each piece its offset in its section.
func (l *linker) arrange() error {
	for _, p := range l.pieces {
		usual := ".rodata"
		if p.function != nil {
			usual = ".text"
		}
		p.section = l.section(cmp.Or(p.Section, usual))
		p.section.pieces = append(p.section.pieces, p)
		if p.align = cmp.Or(p.Align, p.align); p.function != nil {
			p.align = max(p.align, p.function.Code.Align)
		}
		p.size = max(p.size, p.codeAt+uint64(len(p.data)))
		if err := cmp.Or(checkAlign(p.align), container.FileSize.Check(int(p.size))); err != nil {
			return &BlockError{p.owner, err}
		}
	}
	total := 0
	for _, s := range l.created {
		keys, key := make(map[*piece]int, len(s.pieces)), 1
		for _, p := range s.pieces {
			key = cmp.Or(p.Order, key)
			keys[p] = key
		}
		slices.SortStableFunc(s.pieces, func(a, b *piece) int { return cmp.Compare(keys[a], keys[b]) })
		for _, p := range s.pieces {
			p.offset = container.AlignUp(s.Size, p.align)
			s.Size = p.offset + p.size
		}
		total += int(s.Size)
	}
	return container.FileSize.Check(total)
}

// codeEnd describes the padding after the last instruction, into which the hardware prefetches.
type codeEnd struct {
	word        uint32
	align, size uint64
}

func (o *Object) codeEnd() codeEnd {
	switch p := o.Target.Processor; {
	case o.ABI != HSA && o.ABI != PAL:
	case p.Has(isa.UnifiedVGPRs):
		return codeEnd{wordNop, 64, 16 * 64}
	case p.Generation >= isa.GFX11:
		return codeEnd{wordCodeEnd, 128, 3 * 128}
	case p.Generation == isa.GFX10:
		return codeEnd{wordCodeEnd, 64, 3 * 64}
	}
	return codeEnd{align: 1}
}

// resolveKernels fills in each kernel's metadata and descriptor, now that its calls are known.
func (l *linker) resolveKernels() error {
	callees := map[*piece][]*piece{}
	for _, f := range l.fixups {
		if to := f.target.piece; to != nil && to != f.piece && to.kernel == nil {
			callees[f.piece] = append(callees[f.piece], to)
		}
	}
	for _, p := range l.pieces {
		if p.kernel == nil || p.function == nil {
			continue
		}
		reached := map[*piece]bool{p: true}
		for queue := []*piece{p}; len(queue) > 0; queue = queue[1:] {
			if f := queue[0].function; f != nil {
				p.kernel.usage.add(l.surveys[f].usage)
			}
			for _, callee := range callees[queue[0]] {
				if !reached[callee] {
					reached[callee], queue = true, append(queue, callee)
				}
			}
		}
		if err := p.kernel.resolve(); err != nil {
			return &BlockError{p.owner, err}
		}
	}
	return nil
}
