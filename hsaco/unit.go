package hsaco

import (
	"cmp"

	"github.com/gpuobj/gpuobj/container/parallel"
	"github.com/gpuobj/gpuobj/hsaco/isa"
)

// Unit is a kernel or a function, with the instruction set that its code is in.
type Unit struct {
	*Function
	Kernel *Kernel // nil for a function
	ISA    *isa.Target
}

// Units lists the kernels and then the functions.
func (o *Object) Units() ([]Unit, error) {
	if err := o.checkTarget(); err != nil {
		return nil, err
	}
	units := make([]Unit, 0, len(o.Kernels)+len(o.Functions))
	for i := range o.Kernels {
		units = append(units, Unit{Function: &o.Kernels[i].Function, Kernel: &o.Kernels[i]})
	}
	for i := range o.Functions {
		units = append(units, Unit{Function: &o.Functions[i]})
	}
	for i := range units {
		u := &units[i]
		var err error
		if u.ISA, err = o.Target.Processor.Target(o.waveSize(u.Kernel)); err != nil {
			return nil, &BlockError{&u.Block, err}
		}
		if o.FillSources {
			u.ISA = u.ISA.FillingSources()
		}
	}
	return units, nil
}

// waveSize returns the lane count of a kernel or, for nil, of the functions.
func (o *Object) waveSize(k *Kernel) int {
	p := o.Target.Processor
	if k == nil && o.WaveSize == 0 && len(o.Kernels) > 0 {
		k = &o.Kernels[0]
	}
	if p.Generation < isa.GFX10 || p.Has(isa.Wave32Only) {
		return p.DefaultWaveSize()
	}
	if k != nil {
		// The descriptor comes first, since it is what the hardware reads.
		if wave32, stated := k.Descriptor["wavefront_size32"]; stated {
			return 64 >> min(wave32, 1)
		}
		if lanes := k.Metadata.Get(".wavefront_size").Uint(); lanes == 32 || lanes == 64 {
			return int(lanes)
		}
	}
	return cmp.Or(o.WaveSize, p.DefaultWaveSize())
}

// EachUnit calls f on all cores, and returns the error of the first unit that has one, as a *BlockError.
func EachUnit(units []Unit, f func(i int, u Unit) error) error {
	errs := make([]error, len(units))
	parallel.Each(len(units), func(i int) { errs[i] = f(i, units[i]) })
	for i, err := range errs {
		if err != nil {
			return &BlockError{&units[i].Block, err}
		}
	}
	return nil
}
