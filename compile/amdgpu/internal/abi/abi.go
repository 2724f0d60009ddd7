// Package abi holds what compiled code must agree on with the hardware and the driver:
// the layout of data, and which registers a function starts and ends with.
package abi

import (
	"github.com/gpuobj/gpuobj/compile/amdgpu/internal/mir"
	"github.com/gpuobj/gpuobj/container"
	"github.com/gpuobj/gpuobj/hsaco"
	"github.com/gpuobj/gpuobj/hsaco/isa"
)

// Kind is a way to start a function.
type Kind uint8

// The kinds of function.
const (
	Kernel   Kind = iota // dispatched, with its arguments in memory
	Shader               // a pipeline stage, with its arguments in registers
	Callable             // called by code that another compiler made
)

// Input is a value that the hardware can give a kernel. They arrive in this order.
type Input uint8

// The inputs. A lowered kernel has one parameter for each.
const (
	ScratchBuffer Input = iota
	DispatchPtr
	QueuePtr
	KernargPtr
	DispatchID
	FlatScratchInit
	GroupX
	GroupY
	GroupZ
	ScratchOffset
	ItemX
	ItemY
	ItemZ
	NumInputs
)

var inputs = [NumInputs]struct {
	field  string // of the kernel descriptor
	dwords int
}{
	{"user_sgpr_private_segment_buffer", 4}, {"user_sgpr_dispatch_ptr", 2}, {"user_sgpr_queue_ptr", 2},
	{"user_sgpr_kernarg_segment_ptr", 2}, {"user_sgpr_dispatch_id", 2}, {"user_sgpr_flat_scratch_init", 2},
	{"system_sgpr_workgroup_id_x", 1}, {"system_sgpr_workgroup_id_y", 1}, {"system_sgpr_workgroup_id_z", 1},
	{"enable_private_segment", 1}, {"", 1}, {"", 1}, {"", 1},
}

// Dwords returns the input's size.
func (in Input) Dwords() int { return inputs[in].dwords }

// Location is where a parameter or result is: some registers, or Bits bits of one from Shift up.
type Location struct {
	mir.Operand
	Shift, Bits int
}

// Argument is an entry of a kernel's argument block.
type Argument struct {
	Name         string
	Offset, Size int
	Kind         string // the metadata's .value_kind
	Space        string // and its .address_space, for a pointer
	Access       string // and its .actual_access
	PointeeAlign int    // for a pointer to LDS
}

// PrintfFormats is the named metadata that a module has if it writes to the runtime's printf buffer.
const PrintfFormats = "llvm.printf.fmts"

// Interface is all that the outside world needs to know of a function.
type Interface struct {
	Kind  Kind
	Stage hsaco.Stage

	// Params and Results have a dword each. A kernel's Params come from Start instead.
	Params, Results []Location
	// PixelEnabled and PixelPlaced say which of a pixel shader's inputs are computed, and which have registers.
	PixelEnabled, PixelPlaced uint32

	Arguments                 []Argument
	KernargSize, KernargAlign int
	GroupSize                 [3]int // zero unless the kernel requires one
	MaxGroupSize              int

	SharedSize, ScratchSize int
	UsesShared, UsesPrivate bool
	FlatScratch             bool // a flat pointer may lead to private memory

	SingleDenormals, OtherDenormals Denormals
	QuietsNaNs, ClampsNaNs          bool // the modes ieee and dx10_clamp
	ExportsColour, ExportsDepth     bool // what the pipeline expects of a pixel shader

	// TableHigh is the upper half of the address of PAL's global table, or nil if that is the code's.
	TableHigh *uint32

	MaxVGPRs, MaxSGPRs int // what the source asks for, or zero
	SpareVGPRs         int // how many must be granted beyond those that the code names
}

// Denormals says, as the mode register does, which denormals do not count as zero.
type Denormals uint64

// The modes.
const (
	KeepInputs Denormals = 1 << iota
	KeepResults

	FlushAll Denormals = 0
	KeepAll            = KeepInputs | KeepResults
)

// IsVector reports whether parameter i arrives in a VGPR.
func (f *Interface) IsVector(i int) bool {
	if f.Kind == Kernel {
		return Input(i) >= ItemX
	}
	return f.Params[i].Kind == mir.VGPR
}

// Start is the state in which a wave starts.
type Start struct {
	Params                                        []Location
	ScratchBuffer, ScratchOffset, FlatScratchInit mir.Operand // zero if absent
	SGPRs, VGPRs                                  int         // how many are filled
	Descriptor                                    hsaco.Descriptor
}

// Start places the parameters that are used, and those that private memory needs.
func (f *Interface) Start(t *mir.Target, used func(param int) bool, scratch bool) Start {
	s := Start{Params: f.Params, Descriptor: hsaco.Descriptor{"float_denorm_mode_32": uint64(f.SingleDenormals)}}
	if f.OtherDenormals != KeepAll {
		s.Descriptor["float_denorm_mode_16_64"] = uint64(f.OtherDenormals)
	}
	if !f.QuietsNaNs && t.Generation < isa.GFX12 {
		s.Descriptor["ieee_mode"] = 0
	}
	if !f.ClampsNaNs && t.Generation < isa.GFX12 {
		s.Descriptor["dx10_clamp"] = 0
	}
	if scratch {
		s.Descriptor[inputs[ScratchOffset].field] = 1
	}
	scratch = scratch && !t.Has(isa.ArchitectedFlatScratch)
	if f.Kind == Kernel {
		f.startKernel(&s, t, used, scratch)
	} else {
		f.startShader(&s, t, scratch)
	}
	return s
}

func (f *Interface) startKernel(s *Start, t *mir.Target, used func(int) bool, scratch bool) {
	var wanted [NumInputs]bool
	for in := range wanted {
		wanted[in] = used(in)
	}
	wanted[ScratchBuffer] = scratch && (t.ABI == hsaco.HSA || t.ABI == hsaco.Mesa)
	wanted[FlatScratchInit], wanted[ScratchOffset], wanted[GroupX] = scratch && f.FlatScratch, scratch, true
	s.Params = make([]Location, NumInputs)
	s.Descriptor[inputs[KernargPtr].field] = 0 // or else having arguments turns it on, and moves the registers after it
	for in := range ItemX {
		if in == GroupX {
			s.endUserSGPRs(t, wanted[GroupX:ScratchOffset])
		}
		if !wanted[in] {
			continue
		}
		s.Descriptor[inputs[in].field] = 1
		if in >= GroupX && t.Generation >= isa.GFX12 {
			x, yz := mir.Regs(mir.Fixed, mir.FirstTTMP+9, 1), mir.Regs(mir.Fixed, mir.FirstTTMP+7, 1)
			s.Params[in] = [...]Location{{Operand: x}, {yz, 0, 16}, {yz, 16, 16}}[in-GroupX]
			continue
		}
		s.Params[in].Operand = mir.Regs(mir.SGPR, s.SGPRs, in.Dwords())
		s.SGPRs += in.Dwords()
	}
	s.ScratchBuffer, s.ScratchOffset = s.Params[ScratchBuffer].Operand, s.Params[ScratchOffset].Operand
	s.FlatScratchInit = s.Params[FlatScratchInit].Operand

	last := 0
	for axis := range 3 {
		if wanted[ItemX+Input(axis)] {
			last = axis
		}
	}
	s.Descriptor["system_vgpr_workitem_id"] = uint64(last)
	for axis := range last + 1 {
		at := Location{Operand: mir.Regs(mir.VGPR, axis, 1)}
		if t.Has(isa.PackedWorkItemID) && last > 0 {
			at = Location{mir.Regs(mir.VGPR, 0, 1), 10 * axis, 10}
		}
		s.Params[ItemX+Input(axis)], s.VGPRs = at, int(at.End())
	}
}

// endUserSGPRs pads the user SGPRs where a wave would otherwise start with fewer than 16,
// which the first gfx11 processors initialise wrongly.
func (s *Start) endUserSGPRs(t *mir.Target, groupIDs []bool) {
	if t.IsRDNA3() && t.WaveSize == 32 {
		least := 16
		for _, wanted := range groupIDs {
			if wanted {
				least--
			}
		}
		s.SGPRs = max(s.SGPRs, least)
	}
	s.Descriptor["user_sgpr_count"] = uint64(s.SGPRs)
}

func (f *Interface) startShader(s *Start, t *mir.Target, scratch bool) {
	s.SGPRs = f.FirstSGPR(t)
	for _, at := range f.Params {
		if at.Kind == mir.SGPR {
			s.SGPRs = max(s.SGPRs, int(at.End()))
		} else {
			s.VGPRs = max(s.VGPRs, int(at.End()))
		}
	}
	// The driver knows which of the parameters are user data.
	s.Descriptor["user_sgpr_count"], s.Descriptor[inputs[GroupX].field] = 0, 0
	if f.Stage == hsaco.CS {
		s.Descriptor["user_sgpr_count"] = uint64(f.FirstSGPR(t))
	}
	switch {
	case scratch && f.IsMerged(t):
		s.ScratchOffset = mir.Regs(mir.SGPR, 5, 1)
	case scratch:
		s.ScratchOffset = mir.Regs(mir.SGPR, s.SGPRs, 1)
	}
	s.SGPRs = max(s.SGPRs, int(s.ScratchOffset.End()))
}

// IsMerged reports whether the hardware runs this stage and the one before as one.
func (f *Interface) IsMerged(t *mir.Target) bool {
	return t.Generation >= isa.GFX9 && (f.Stage == hsaco.HS || f.Stage == hsaco.GS)
}

// FirstSGPR returns where scalar parameters start. What leads to private memory may come before them.
func (f *Interface) FirstSGPR(t *mir.Target) int {
	if f.Kind == Shader && t.ABI == hsaco.Mesa {
		return 2
	}
	if f.Kind == Callable && !t.Has(isa.ArchitectedFlatScratch) {
		return CallerInputs
	}
	return 0
}

// The SGPRs in which a Callable finds the inputs of the kernel that it serves, and the two that it returns through.
const CallerInputs, CallerInputsEnd, ReturnAddress = 4, 16, 30

// Limits returns how many registers of each file the function may use, and those among them that it may not.
func (f *Interface) Limits(t *mir.Target) (limit [mir.NumFiles]int, reserved mir.RegSet) {
	const simds, addressable = 4, 256
	// A whole workgroup must fit the register files at once.
	file := 256
	if t.Generation >= isa.GFX10 || t.Has(isa.UnifiedVGPRs) {
		file = 512 * 64 / t.WaveSize
	}
	waves := container.AlignUp(max(f.MaxGroupSize, 1), simds*t.WaveSize) / (simds * t.WaveSize)
	limit[mir.VGPR], limit[mir.SGPR] = min(file/waves&^7, addressable), t.SGPRs()
	if t.Generation >= isa.GFX10 {
		limit[mir.VGPR] &^= 15 // the unit in which the hardware allocates
	}
	switch {
	case t.IsCDNA2():
		limit[mir.VGPR]-- // see finish.Code.VGPRs
	case t.Has(isa.FixedSGPRCount):
		limit[mir.SGPR] = 96 - 6
	case t.Generation < isa.GFX8:
		limit[mir.SGPR] -= 4
	}
	const least = 24
	for file, asked := range [...]int{mir.SGPR: f.MaxSGPRs, mir.VGPR: f.MaxVGPRs} {
		if asked > 0 {
			limit[file] = min(limit[file], max(asked, least))
		}
	}
	limit[mir.VGPR] -= f.SpareVGPRs
	if f.Kind == Callable { // it has no frame in which to save what the caller keeps
		limit[mir.SGPR] = ReturnAddress
		reserved.Add(mir.Regs(mir.SGPR, 0, f.FirstSGPR(t)))
		for first := 40; first < addressable; first += 16 {
			reserved.Add(mir.Regs(mir.VGPR, first, 8))
		}
	}
	return limit, reserved
}
