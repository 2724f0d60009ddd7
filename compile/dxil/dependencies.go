package dxil

import (
	"github.com/gpuobj/gpuobj/compile/dxil/dxop"
	"github.com/gpuobj/gpuobj/compile/dxil/internal/signature"
	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/dxbc"
)

// The runtime uses the dependency tables to work out which values differ between views,
// and refuses a pipeline in which too many do.

// sources is a set of what a value may depend on: the components of the inputs, those of
// the patch constants, and the view. A component's number is 4*row + column.
type sources [sourceView/64 + 1]uint64

const (
	numComponents = 128
	sourceInputs  = 0
	sourcePatch   = numComponents
	sourceView    = 2 * numComponents
)

func (s *sources) has(i int) bool { return s[i/64]>>(i%64)&1 != 0 }

func (s *sources) set(i int) { s[i/64] |= 1 << (i % 64) }

// add reports whether it changed s.
func (s *sources) add(other *sources) bool {
	before := *s
	for i, word := range other {
		s[i] |= word
	}
	return *s != before
}

// flow follows the sources through an entry point's code.
type flow struct {
	e       *entry
	outputs [4][]sources // by stream, then by component
	third   []sources
	memory  map[*ir.Value]*sources // by variable
	changed bool
}

// signatureOf returns the signature that an operation reads or writes, and whether it
// writes. Its arguments then start with an element's id, a row and a column.
func (e *entry) signatureOf(v *ir.Value) (s signature.Signature, writes bool) {
	switch op, _ := operationOf(v); op {
	case dxop.LoadInput, dxop.EvalCentroid, dxop.EvalSampleIndex, dxop.EvalSnapped, dxop.AttributeAtVertex:
		return e.inputs, false
	case dxop.StoreOutput, dxop.StoreVertexOutput:
		return e.outputs, true
	case dxop.LoadOutputControlPoint:
		return e.outputs, false
	case dxop.LoadPatchConstant:
		return e.third, false
	case dxop.StorePatchConstant, dxop.StorePrimitiveOutput:
		return e.third, true
	}
	return nil, false
}

// markSignatures notes which components the finished code reads and writes, and what
// those that it writes depend on.
func (p *Program) markSignatures() {
	for _, e := range p.entries {
		e.flow = &flow{e: e, third: make([]sources, 4*e.third.Vectors(0)), memory: map[*ir.Value]*sources{}}
		for stream := range e.flow.outputs {
			e.flow.outputs[stream] = make([]sources, 4*e.outputs.Vectors(stream))
		}
		for _, f := range [...]*ir.Function{e.Func, e.PatchFunc} {
			if f == nil || len(e.inputs)+len(e.outputs)+len(e.third) == 0 {
				continue
			}
			for v := range f.Instrs() {
				if s, writes := e.signatureOf(v); s != nil && (writes || s[0].Point != signature.HullPointOut) {
					element, column := s[v.Args[1].Imm], uint8(1)<<v.Args[3].Imm
					if element.Used |= column; v.Args[2].IsLocal() {
						element.Dynamic |= column
					}
				}
			}
			if !p.fromLLVM && len(e.outputs)+len(e.third) > 0 {
				e.flow.follow(f)
			}
		}
		if p.fromLLVM {
			e.flow.assumeAll()
		}
	}
}

// assumeAll ties every input that is read to every output that is written, as LLVM does.
func (fl *flow) assumeAll() {
	var read sources
	for _, in := range fl.e.inputs {
		for i := range in.Components(in.Used) {
			read.set(sourceInputs + i)
		}
	}
	for _, out := range fl.e.outputs {
		for i := range out.Components(out.Used) {
			fl.outputs[out.Stream][i] = read
		}
	}
}

// follow lets a value depend on its operands, and a phi or a store also on every branch
// that may run before it.
func (fl *flow) follow(f *ir.Function) {
	values, branches := make([]sources, f.NumValues()), make([]sources, f.NumBlocks())
	for fl.changed = true; fl.changed; {
		fl.changed = false
		for _, block := range f.Blocks {
			for _, v := range block.Instrs {
				var from sources
				for _, arg := range v.Args {
					if arg.IsLocal() {
						from.add(&values[arg.ID])
					}
				}
				if v.Op == ir.OpPhi || v.Effects()&ir.Writes != 0 {
					from.add(&branches[block.ID])
				}
				fl.access(v, &from)
				isNews := values[v.ID].add(&from)
				fl.changed = fl.changed || isNews && len(f.Blocks) > 1
			}
			for _, succ := range block.Succs() {
				branches[succ.ID].add(&values[block.Terminator().ID])
			}
		}
	}
}

// access adds to from what v reads, and passes from on to what v writes.
func (fl *flow) access(v *ir.Value, from *sources) {
	if op, _ := operationOf(v); op == dxop.ViewID {
		from.set(sourceView)
	}
	if v.Address() != nil {
		variable := v.Address().Root()
		if fl.memory[variable] == nil {
			fl.memory[variable] = new(sources)
		}
		if from.add(fl.memory[variable]); v.Op != ir.OpLoad {
			fl.changed = fl.memory[variable].add(from) || fl.changed
		}
	}
	s, writes := fl.e.signatureOf(v)
	if s == nil {
		return
	}
	e, row := s[v.Args[1].Imm], v.Args[2]
	for i := range e.Components(1 << v.Args[3].Imm) {
		switch {
		case row.Op == ir.OpConst && i/4 != e.Row+int(row.Imm):
		case writes && (e.Point == signature.PatchOut || e.Point == signature.MeshPrimitiveOut):
			fl.third[i].add(from)
		case writes:
			fl.outputs[e.Stream][i].add(from)
		case e.Point == signature.HullPointOut:
			from.add(&fl.outputs[0][i])
		case e.Point == signature.DomainIn:
			from.set(sourcePatch + i)
		default:
			from.set(sourceInputs + i)
		}
	}
}

// masks returns, for each of n sources from the first on, a bit for each output that depends on it.
func masks(outputs []sources, first, n int) []uint32 {
	words := dxbc.MaskWords(uint8(len(outputs) / 4))
	table := make([]uint32, n*words)
	for out := range outputs {
		for in := range n {
			if outputs[out].has(first + in) {
				table[in*words+out/32] |= 1 << (out % 32)
			}
		}
	}
	return table
}

// dependencies fills in which outputs may depend on which inputs, and on the view.
func (p *Program) dependencies(e *entry, psv *dxbc.PSV) {
	if e.flow == nil {
		return
	}
	e.countVectors(psv)
	inputs, views := 4*int(psv.InputVectors), 0
	if p.flags&flagViewID != 0 {
		psv.UsesViewID, views = 1, 1
	}
	for stream, outputs := range e.flow.outputs[:e.streams()] {
		psv.ViewIDOutputMasks[stream] = masks(outputs, sourceView, views)
		psv.InputOutputMaps[stream] = masks(outputs, sourceInputs, inputs)
	}
	switch e.Stage {
	case ir.Domain:
		psv.PatchOutputMap = masks(e.flow.outputs[0], sourcePatch, len(e.flow.third))
	case ir.Hull, ir.Mesh:
		psv.ViewIDPatchOrPrimMask = masks(e.flow.third, sourceView, views)
		psv.InputPatchMap = masks(e.flow.third, sourceInputs, inputs)
	}
}
