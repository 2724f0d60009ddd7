package hsaco

import (
	"cmp"
	"debug/elf"
	"errors"
	"fmt"
	"strings"

	"github.com/gpuobj/gpuobj/container/source"
	"github.com/gpuobj/gpuobj/hsaco/isa"
)

// Target is a processor and the settings that code for it was compiled with.
type Target struct {
	Processor      *isa.Processor
	SRAMECC, XNACK Setting
}

// Setting says whether code needs a feature of the processor to be on or off.
type Setting uint8

// The settings.
const (
	Any Setting = iota
	Off
	On
)

type targetFeature struct {
	name    string
	feature isa.Feature
	setting *Setting
	// bit is the feature's flag up to version 3, and shift places its two-bit field since.
	bit, shift uint32
}

func (t *Target) features() [2]targetFeature {
	return [...]targetFeature{{"sramecc", isa.SRAMECC, &t.SRAMECC, 0x200, 10}, {"xnack", isa.XNACK, &t.XNACK, 0x100, 8}}
}

// ParseTarget reads a target id such as "gfx1100" or "gfx90a:sramecc+:xnack-".
func ParseTarget(id string) (Target, error) {
	parts := strings.Split(id, ":")
	t := Target{Processor: isa.ProcessorNamed(parts[0])}
	if t.Processor == nil {
		return t, fmt.Errorf("unknown processor %q%s", parts[0], source.Suggest(parts[0], processorNames))
	}
	for _, part := range parts[1:] {
		known := false
		for _, f := range t.features() {
			for setting, sign := range [...]string{Off: "-", On: "+"} {
				if sign != "" && strings.EqualFold(part, f.name+sign) && t.Processor.Has(f.feature) {
					*f.setting, known = Setting(setting), true
				}
			}
		}
		if !known {
			return t, fmt.Errorf("%s has no setting %q", t.Processor.Name, part)
		}
	}
	return t, nil
}

func processorNames(yield func(string) bool) {
	for _, p := range isa.Processors() {
		if !yield(p.Name) {
			return
		}
	}
}

// String returns the target id.
func (t Target) String() string {
	if t.Processor == nil {
		return ""
	}
	id := t.Processor.Name
	for _, f := range t.features() {
		switch *f.setting {
		case Off:
			id += ":" + f.name + "-"
		case On:
			id += ":" + f.name + "+"
		}
	}
	return id
}

// ABI is the runtime that a code object is for.
type ABI uint8

// The ABIs.
const (
	HSA ABI = iota
	PAL
	Mesa
	NoABI
)

type abiInfo struct {
	name, triple string
	osABI        elf.OSABI
}

var abis = [...]abiInfo{
	HSA:   {"amdhsa", "amdgcn-amd-amdhsa", 64},
	PAL:   {"amdpal", "amdgcn-amd-amdpal", 65},
	Mesa:  {"mesa3d", "amdgcn-mesa-mesa3d", 66},
	NoABI: {"none", "amdgcn-unknown-unknown", elf.ELFOSABI_NONE},
}

// String returns the ABI's name in a target triple.
func (a ABI) String() string { return abis[min(a, NoABI)].name }

// version returns the code object version, which only HSA has.
func (o *Object) version() int {
	if o.ABI != HSA {
		return 0
	}
	return cmp.Or(o.Version, DefaultVersion)
}

func (o *Object) checkTarget() error {
	switch p, version := o.Target.Processor, o.version(); {
	case p == nil:
		return errors.New("the object has no target")
	case o.ABI > NoABI:
		return fmt.Errorf("ABI %d is unknown", o.ABI)
	case o.ABI == HSA && (version < 2 || version > 6):
		return fmt.Errorf("code object version %d is not supported; the versions are 2 to 6", version)
	}
	return nil
}

// isaName returns the triple and the target id.
func (o *Object) isaName() string { return abis[o.ABI].triple + "--" + o.Target.String() }

// usualFlags returns the e_flags for the target.
func (o *Object) usualFlags() uint32 {
	const firstGenericVersion = 1 << 24
	p := o.Target.Processor
	flags := uint32(p.Mach)
	for _, f := range o.Target.features() {
		switch {
		case !p.Has(f.feature):
		case o.version() >= 4:
			flags |= uint32(*f.setting+1) << f.shift
		case *f.setting != Off:
			flags |= f.bit
		}
	}
	if p.Has(isa.Generic) && o.version() >= 6 {
		flags |= firstGenericVersion
	}
	return flags
}

// setFlags is the reverse of usualFlags, once the processor is known.
func (o *Object) setFlags(flags uint32) {
	for _, f := range o.Target.features() {
		switch {
		case !o.Target.Processor.Has(f.feature):
		case o.version() >= 4:
			*f.setting = Setting(max(flags>>f.shift&3, 1) - 1)
		case flags&f.bit == 0:
			*f.setting = Off
		}
	}
	if flags != o.usualFlags() {
		o.Layout.Flags = &flags
	}
}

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
