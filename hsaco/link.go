package hsaco

import (
	"cmp"
	"debug/elf"
	"errors"
	"fmt"
	"slices"

	"github.com/gpuobj/gpuobj/container"
	"github.com/gpuobj/gpuobj/container/grow"
	"github.com/gpuobj/gpuobj/container/intern"
	"github.com/gpuobj/gpuobj/hsaco/elfobj"
	"github.com/gpuobj/gpuobj/hsaco/isa"
)

// linker turns an Object into an ELF file in two phases. plan settles what there is: the
// blocks' offsets in their sections, the symbols, the relocations and the sections' order.
// finish gives the tables their sizes, the sections their addresses, and fills everything in.
type linker struct {
	*Object
	kernels []*kernel
	staged  []*kernel // those that have a Stage
	// configured holds the registers of each shader in .AMDGPU.config.
	configured [][]Register
	pal        []palStage
	pieces     []*piece
	stated     []*place            // of each of Object.Symbols; nil if its section has been dropped
	names      intern.Table[int32] // of the definitions
	labels     map[string]*place   // made by find; nil for a label that several blocks have

	specs    map[string]*Section
	byName   map[string]*section
	created  []*section
	sections []*section // in header order, without the null one
	symbols  []*symbol  // in the order of their definition
	fixups   []*fixup
	tables
	file elfobj.File
}

// piece is a block in its section.
type piece struct {
	*Block
	place
	owner *Block // the Object's block that is to blame for a fault
	size  uint64
	align uint64

	// A piece has a function or a variable. That of a descriptor holds only its reference.
	function *Function
	variable *Variable
	survey   *survey
	kernel   *kernel    // of the code or the descriptor
	labels   *ownLabels // nil if it has none
}

func (p *piece) data() []byte {
	if p.function != nil {
		return p.function.Code.Bytes
	}
	return p.variable.Content
}

func (p *piece) refs() []Ref {
	if p.function != nil {
		return p.function.Code.Refs
	}
	return p.variable.Refs
}

// codeAt returns the size of the inline descriptor, from which the offsets in the code count.
func (p *piece) codeAt() uint64 {
	return inlineSize * bit(p.kernel != nil && p.kernel.form.size == inlineSize)
}

// ownLabels has the place of each label in a piece and, for each reference, the one that it names or nil.
type ownLabels struct {
	places  []place
	targets []*place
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
	l, err := plan(o, nil, (*kernel).resolve)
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

// plan runs the first phase. surveys is nil unless the caller has surveyed the units already.
// resolve is called for each kernel once its usage is known, and must come to kernel.resolve.
func plan(o *Object, surveys []survey, resolve func(*kernel) error) (*linker, error) {
	units, err := o.Units()
	if err != nil {
		return nil, err
	}
	if surveys == nil {
		surveys = surveyUnits(units)
	}
	l := &linker{Object: o, specs: map[string]*Section{}, byName: map[string]*section{}}
	for _, step := range [...]func() error{
		l.readSpecs,
		func() error { return l.collect(units, surveys) },
		l.arrange, l.addUsualSections, l.defineSymbols, l.resolveRefs,
		func() error { return l.resolveKernels(resolve) },
		l.orderSections,
	} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	l.configured, l.pal = l.configuredShaders(), o.palStages()
	return l, nil
}

func (l *linker) finish() error {
	for _, step := range [...]func() error{
		l.checkPlaces, l.sizeTables, l.layOut, l.moveDebugInformation, l.fillBlocks, l.fillTables,
	} {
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
func (l *linker) collect(units []Unit, surveys []survey) error {
	separate, inline := formOf(l.Target.Processor, false), formOf(l.Target.Processor, true)
	blocks := make([]piece, len(units)+len(l.Variables))
	l.pieces = make([]*piece, 0, len(l.Kernels)+len(blocks))
	for i, u := range units {
		p := &blocks[i]
		*p = piece{Block: &u.Block, owner: &u.Block, function: u.Function, survey: &surveys[i], align: functionAlign}
		if u.Kernel == nil {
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
			index: len(l.kernels), lanes: l.waveSize(u.Kernel), form: separate, code: p,
		}
		if l.kernels = append(l.kernels, p.kernel); u.Kernel.Stage != NoStage {
			l.staged = append(l.staged, p.kernel)
		}
		if l.inline(u.Kernel) {
			p.kernel.form = inline
		} else if l.hasSeparateDescriptor(u.Kernel) {
			p.kernel.separateDescriptor = descriptorPiece(p.kernel)
			l.pieces = append(l.pieces, p.kernel.separateDescriptor)
		}
	}
	for i := range l.Variables {
		blocks[len(units)+i] = variablePiece(&l.Variables[i])
	}
	for i := range blocks {
		l.pieces = append(l.pieces, &blocks[i])
	}
	if !l.Relocatable {
		l.addGOT()
	}
	return nil
}

// inlineKernelSymbol is STT_AMDGPU_HSA_KERNEL.
const inlineKernelSymbol = elf.STT_LOOS

func (p *piece) symbolType() elf.SymType {
	switch {
	case p.Untyped:
		return elf.STT_NOTYPE
	case p.function == nil:
		return elf.STT_OBJECT
	case p.codeAt() > 0:
		return inlineKernelSymbol
	}
	return elf.STT_FUNC
}

func descriptorPiece(k *kernel) *piece {
	v := &Variable{
		Block: Block{k.symbolName() + descriptorSuffix + k.Name[len(k.symbolName()):], k.DescriptorAttributes},
		Size:  descriptorSize, Refs: []Ref{{Offset: entryAt, Type: Rel64, Symbol: k.Name, Addend: entryAt}},
	}
	v.Binding, v.Visibility = cmp.Or(v.Binding, k.Binding), cmp.Or(v.Visibility, k.Visibility)
	p := variablePiece(v)
	p.owner, p.kernel, p.align = &k.Block, k, descriptorAlign
	return &p
}

func variablePiece(v *Variable) piece {
	return piece{Block: &v.Block, owner: &v.Block, variable: v, size: v.Size, align: variableAlign}
}

const gotPrefix = ".Lgot."

// addGOT gives each symbol that is reached through the global offset table an entry there.
func (l *linker) addGOT() {
	entered := map[string]bool{}
	for _, p := range l.pieces {
		for _, r := range p.refs() {
			if r.Type.info().direct != 0 && !entered[r.Symbol] {
				entered[r.Symbol] = true
				entry := variablePiece(&Variable{
					Block: Block{gotPrefix + r.Symbol, Attributes{Section: ".got"}},
					Size:  8, Refs: []Ref{{Type: Abs64, Symbol: r.Symbol}},
				})
				entry.owner = p.owner
				l.pieces = append(l.pieces, &entry)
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
		p.place = place{section: l.section(cmp.Or(p.Section, usual)), piece: p}
		p.section.pieces = grow.Append(p.section.pieces, p)
		if p.align = cmp.Or(p.Align, p.align); p.function != nil {
			p.align = max(p.align, p.function.Code.Align)
		}
		p.size = max(p.size, p.codeAt()+uint64(len(p.data())))
		if err := cmp.Or(checkAlign(p.align), container.FileSize.Check(int(p.size))); err != nil {
			return &BlockError{p.owner, err}
		}
	}
	total := 0
	for _, s := range l.created {
		sortPieces(s.pieces)
		for _, p := range s.pieces {
			p.offset = container.AlignUp(s.Size, p.align)
			s.Size = p.offset + p.size
		}
		total += int(s.Size)
	}
	return container.FileSize.Check(total)
}

// sortPieces applies Attributes.Order, which a piece that states none takes from the one before.
func sortPieces(pieces []*piece) {
	if !slices.ContainsFunc(pieces, func(p *piece) bool { return p.Order != 0 }) {
		return
	}
	type keyed struct {
		order int
		*piece
	}
	list, order := make([]keyed, len(pieces)), 1
	for i, p := range pieces {
		order = cmp.Or(p.Order, order)
		list[i] = keyed{order, p}
	}
	slices.SortStableFunc(list, func(a, b keyed) int { return cmp.Compare(a.order, b.order) })
	for i := range list {
		pieces[i] = list[i].piece
	}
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
func (l *linker) resolveKernels(resolve func(*kernel) error) error {
	callees := map[*piece][]*piece{}
	for _, f := range l.fixups {
		if to := f.target.piece; to != nil && to != f.piece && to.kernel == nil {
			callees[f.piece] = append(callees[f.piece], to)
		}
	}
	for _, k := range l.kernels {
		reached := map[*piece]bool{k.code: true}
		for queue := []*piece{k.code}; len(queue) > 0; queue = queue[1:] {
			if s := queue[0].survey; s != nil {
				k.usage.add(s.usage)
			}
			for _, callee := range callees[queue[0]] {
				if !reached[callee] {
					reached[callee], queue = true, append(queue, callee)
				}
			}
		}
		if err := resolve(k); err != nil {
			return &BlockError{&k.Block, err}
		}
	}
	return nil
}
