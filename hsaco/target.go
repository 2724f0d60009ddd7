package hsaco

import (
	"cmp"
	"debug/elf"
	"errors"
	"fmt"
	"strings"

	"github.com/gpuobj/gpuobj/container"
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
					if *f.setting != Any {
						return t, fmt.Errorf("%s is set twice", f.name)
					}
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
func (o *Object) isaName() string {
	return cmp.Or(o.Triple, abis[o.ABI].triple+"-") + "-" + o.Target.String()
}

// adoptTriple sets Triple if that is all in which a name differs from isaName.
func (o *Object) adoptTriple(name string) {
	if triple, ok := strings.CutSuffix(name, "-"+o.Target.String()); ok && name != o.isaName() && o.namesTarget() {
		o.Triple = triple
	}
}

// namesTarget reports whether the metadata has amdhsa.target.
func (o *Object) namesTarget() bool { return o.ABI == HSA && o.version() >= 4 }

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

// processorOf returns the processor in e_flags, or nil. The withdrawn gfx940 and gfx941 read
// as gfx942, which has their instructions; Layout.Flags then keeps the file's own number.
func processorOf(flags uint32) *isa.Processor {
	if mach := uint8(flags); mach == 0x40 || mach == 0x4b {
		return isa.ProcessorNamed("gfx942")
	}
	return isa.ProcessorOf(flags)
}

// readSettings is the reverse of usualFlags, once the processor is known.
func (o *Object) readSettings(flags uint32) {
	for _, f := range o.Target.features() {
		switch {
		case !o.Target.Processor.Has(f.feature):
		case o.version() >= 4:
			*f.setting = Setting(max(flags>>f.shift&3, 1) - 1)
		case flags&f.bit == 0:
			*f.setting = Off
		}
	}
}

// isaVersion returns the numbers by which version 2 names the target. Up to gfx906, xnack+ is the next stepping.
func (t Target) isaVersion() (major, minor, stepping uint32) {
	p := t.Processor
	major, minor, stepping = uint32(p.Generation), uint32(p.Minor), uint32(p.Stepping)
	if t.XNACK == On && major == 9 && minor == 0 && stepping <= 6 {
		stepping++
	}
	return major, minor, stepping
}

// targetOfISAVersion reads the content of a NoteISAVersion. The processor is nil if it is unknown.
func targetOfISAVersion(desc []byte) Target {
	c := container.NewCursor("ISA version", desc, 0)
	c.U32() // the lengths of two names
	id := fmt.Sprintf("gfx%d%d%x", c.U32(), c.U32(), c.U32())
	switch id {
	case "gfx800":
		id = "gfx802"
	case "gfx804":
		id = "gfx803"
	case "gfx801", "gfx810":
		id += ":xnack+"
	case "gfx900", "gfx902", "gfx904", "gfx90c":
		id += ":xnack-"
	case "gfx901", "gfx903", "gfx905":
		id = id[:5] + string(id[5]-1) + ":xnack+"
	case "gfx906":
		id = "gfx906:sramecc-:xnack-"
	case "gfx907":
		id = "gfx906:sramecc-:xnack+"
	}
	t, _ := ParseTarget(id)
	return t
}
