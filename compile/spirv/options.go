package spirv

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gpuobj/gpuobj/spirvbin"
)

// Options are dxc's -fvk and -fspv flags. The zero Options are dxc's defaults.
type Options struct {
	Target      Target // -fspv-target-env
	Unoptimized bool   // -fcgl, -O0: the code stays as written unless Vulkan could not run it so
	EntryName   string // -fspv-entrypoint-name

	// Extensions, if there are any, are the only ones allowed (-fspv-extension).
	// "KHR" stands for all of Khronos's.
	Extensions []string

	Layout             Layout // -fvk-use-gl-layout, -fvk-use-dx-layout, -fvk-use-scalar-layout
	UncheckedLayout    bool   // -Vd: a buffer's layout may be one that Vulkan's validator refuses
	UnknownImageFormat bool   // -fspv-use-unknown-image-format

	DefaultSet       uint32         // -auto-binding-space
	Shifts           []Shift        // -fvk-b-shift, -fvk-t-shift, -fvk-s-shift, -fvk-u-shift
	AutoShift        bool           // -fvk-auto-shift-bindings
	Registers        []RegisterSlot // -fvk-bind-register
	Globals          *Slot          // -fvk-bind-globals
	ResourceHeap     *Slot          // -fvk-bind-resource-heap
	SamplerHeap      *Slot          // -fvk-bind-sampler-heap
	CounterHeap      *Slot          // -fvk-bind-counter-heap
	FlattenArrays    bool           // -fspv-flatten-resource-arrays
	PreserveBindings bool           // -fspv-preserve-bindings

	AlphabeticalIO      bool // -fvk-stage-io-order=alpha
	PreserveInterface   bool // -fspv-preserve-interface
	InvertY             bool // -fvk-invert-y
	InvertW             bool // -fvk-use-dx-position-w
	NonzeroBaseInstance bool // -fvk-support-nonzero-base-instance
	NonzeroBaseVertex   bool // -fvk-support-nonzero-base-vertex

	MaximalReconvergence bool   // -fspv-enable-maximal-reconvergence
	StrictFloat          bool   // -Gis
	Denormals            string // -denorm: "preserve" or "ftz"; anything else leaves them to the driver

	Reflect bool     // -fspv-reflect
	Lines   bool     // -Zi, -fspv-debug=line
	Sources []Source // to keep in the module; the main file first
}

// Source is a file that a shader was compiled from.
type Source struct{ Name, Text string }

// Target is a version of Vulkan.
type Target uint8

// The targets.
const (
	Vulkan1_0 Target = iota
	Vulkan1_1
	Vulkan1_1SPIRV1_4
	Vulkan1_2
	Vulkan1_3
)

var targetNames = [...]string{"vulkan1.0", "vulkan1.1", "vulkan1.1spirv1.4", "vulkan1.2", "vulkan1.3"}

func (t Target) String() string { return targetNames[t] }

// ParseTarget reads the value of -fspv-target-env.
func ParseTarget(name string) (Target, error) {
	if i := slices.Index(targetNames[:], name); i >= 0 {
		return Target(i), nil
	}
	return 0, fmt.Errorf("unknown target environment %q: choose from %s", name, strings.Join(targetNames[:], ", "))
}

func (t Target) version() spirvbin.Version {
	return [...]spirvbin.Version{
		spirvbin.Version1_0, spirvbin.Version1_3, spirvbin.Version1_4, spirvbin.Version1_5, spirvbin.Version1_6,
	}[t]
}

// Layout is a family of rules for laying out buffers.
type Layout uint8

// The layouts.
const (
	RelaxedLayout Layout = iota // std140 and std430, with vectors packed as in Direct3D
	GLLayout                    // std140 and std430
	DXLayout
	ScalarLayout
)

// Slot is a binding in a descriptor set.
type Slot struct{ Set, Binding uint32 }

// Shift adds an amount to the bindings that come from one class of registers.
// One for a particular set wins over one for all.
type Shift struct {
	Class   byte // 'b', 't', 's' or 'u'
	Amount  uint32
	Set     uint32
	AllSets bool
}

// RegisterSlot binds one register. If there are any, every resource needs one.
type RegisterSlot struct {
	Class           byte
	Register, Space uint32
	Slot            Slot
}
