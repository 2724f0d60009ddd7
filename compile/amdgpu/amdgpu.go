// Package amdgpu compiles the IR to code objects for AMD GPUs, gfx6 to gfx12.
//
// The work is done by the packages under internal, in this order:
//
//   - lower: to the arithmetic, accesses and instructions that the hardware has
//   - flow: which values are uniform, and how a wave runs divergent branches
//   - isel: to machine instructions on virtual registers, with exec masks
//   - regalloc: spilling, allocation and parallel copies
//   - finish: layout, wait counts, hazards and encoding
//
// The first two change the module, so they take one function at a time. The rest run
// beside them, for several functions at once.
package amdgpu

import (
	"cmp"
	"errors"
	"fmt"
	"runtime"

	"golang.org/x/sync/errgroup"

	"github.com/gpuobj/gpuobj/compile/amdgpu/internal/abi"
	"github.com/gpuobj/gpuobj/compile/amdgpu/internal/finish"
	"github.com/gpuobj/gpuobj/compile/amdgpu/internal/flow"
	"github.com/gpuobj/gpuobj/compile/amdgpu/internal/isel"
	"github.com/gpuobj/gpuobj/compile/amdgpu/internal/lower"
	"github.com/gpuobj/gpuobj/compile/amdgpu/internal/mir"
	"github.com/gpuobj/gpuobj/compile/amdgpu/internal/regalloc"
	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/container/source"
	"github.com/gpuobj/gpuobj/hsaco"
	"github.com/gpuobj/gpuobj/hsaco/isa"
)

// Options say what to compile for. The module's triple picks the ABI, and without one it is amdhsa.
type Options struct {
	// Target is a processor and any settings, such as "gfx1100" or "gfx90a:xnack-".
	Target string
	// WaveSize is 32 or 64. Zero means what the source asks for, or else the processor's default.
	WaveSize int
	// Relocatable asks for an object that has yet to be linked. Only that keeps the exported
	// functions that are no entry points, and only in a module without kernels. Beside a
	// graphics shader, those that something calls are left out too.
	Relocatable bool
	// Version is the HSA code object version, 5 or 6. Zero means what the module asks for, or else 6.
	Version int
}

// Program is a compiled module.
type Program struct {
	// Object is ready for its MarshalBinary.
	Object *hsaco.Object

	target    *mir.Target
	functions []*function
}

// function is one function on its way through the phases.
type function struct {
	*lower.Lowered
	start       abi.Start
	scratchSize int
	spills      [mir.NumFiles]int
	code        *finish.Code
	bytes       hsaco.Code
	err         error
}

// Compile compiles a module, which it changes. What the target cannot do is an error that names it.
func Compile(m *ir.Module, opts Options) (*Program, error) {
	p, err := newProgram(m, opts)
	if err = cmp.Or(err, checkRequests(m)); err != nil {
		return nil, err
	}
	funcs, err := lower.Module(m, p.target, opts.Relocatable)
	if err == nil && opts.WaveSize == 0 {
		err = checkWaveSizes(funcs, p.target.Target)
	}
	if err != nil {
		return nil, err
	}
	if len(funcs) == 0 && !opts.Relocatable {
		return nil, errors.New("the module has no kernel or shader")
	}
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for number, source := range funcs {
		f := &function{}
		p.functions = append(p.functions, f)
		plan, err := f.plan(source, p.target)
		if f.err = err; err != nil {
			break
		}
		group.Go(func() error {
			f.err = f.generate(plan, p.target, number)
			return nil
		})
	}
	_ = group.Wait() // errors are taken in order, so that the same one is always first
	for i, f := range p.functions {
		if f.err != nil {
			return nil, locate(funcs[i], f.err)
		}
	}
	return p, p.makeObject(m)
}

// locate says in which function a fault lies, and where in the source.
func locate(f *ir.Function, err error) error {
	pos := f.Pos
	if fault, ok := errors.AsType[*mir.Error](err); ok && fault.Pos != 0 {
		pos = fault.Pos
	}
	return f.Module.Errorf(pos, "in %s", source.Printable(f.Name()+": "+err.Error()))
}

func (f *function) plan(source *ir.Function, t *mir.Target) (plan *flow.Plan, err error) {
	if f.Lowered, err = lower.Function(source, t); err != nil {
		return nil, err
	}
	if err := flow.Normalize(source); err != nil {
		return nil, err
	}
	return flow.Analyze(source, t, &f.Interface)
}

func (f *function) generate(plan *flow.Plan, t *mir.Target, number int) (err error) {
	var machine *mir.Func
	// Private memory moves the registers that a wave starts with, so needing it means starting
	// again, this time without spending registers on loads.
	for _, scratch := range [...]bool{false, true} {
		if machine, f.start, err = isel.Select(plan, t, &f.Interface, scratch); err != nil {
			return err
		}
		if !scratch {
			machine.GroupLoads()
		}
		if err = regalloc.Allocate(machine); !errors.Is(err, regalloc.ErrNeedsScratch) {
			break
		}
	}
	switch {
	case err != nil:
		return err
	case f.Interface.Kind == abi.Callable && machine.Spills[mir.Lane] > 0:
		return errors.New("a function that is not inlined cannot spill registers")
	}
	f.scratchSize, f.spills, f.code = machine.ScratchSize, machine.Spills, finish.Finish(machine, number)
	f.bytes, err = f.code.Assemble()
	return err
}

func newProgram(m *ir.Module, opts Options) (*Program, error) {
	target, err := hsaco.ParseTarget(opts.Target)
	if err != nil {
		return nil, err
	}
	if target.Processor.Has(isa.ExtendedVGPRs) {
		return nil, fmt.Errorf("compiling for %s is not supported", target.Processor.Name)
	}
	target.XNACK = cmp.Or(target.XNACK, settingOf(m, target.Processor, isa.XNACK, "xnack"))
	target.SRAMECC = cmp.Or(target.SRAMECC, settingOf(m, target.Processor, isa.SRAMECC, "sramecc"))
	object := &hsaco.Object{Target: target, ABI: abiOf(m.Triple), Relocatable: opts.Relocatable}
	if object.ABI == hsaco.HSA {
		object.Metadata, object.Version = moduleMetadata(m), cmp.Or(opts.Version, versionOf(m), hsaco.DefaultVersion)
		if object.Version != 5 && object.Version != 6 {
			return nil, fmt.Errorf("code object version %d is not supported, only 5 and 6", object.Version)
		}
	}
	set, err := target.Processor.Target(cmp.Or(opts.WaveSize, waveSizeOf(m, target.Processor)))
	if err != nil {
		return nil, err
	}
	object.WaveSize = set.WaveSize
	replays := set.Has(isa.XNACK) && target.XNACK != hsaco.Off
	return &Program{Object: object, target: &mir.Target{Target: set, ABI: object.ABI, Replays: replays}}, nil
}
