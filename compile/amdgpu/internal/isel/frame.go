package isel

import (
	"math"

	"github.com/gpuobj/gpuobj/compile/amdgpu/internal/abi"
	"github.com/gpuobj/gpuobj/compile/amdgpu/internal/mir"
	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/container"
	"github.com/gpuobj/gpuobj/hsaco"
	"github.com/gpuobj/gpuobj/hsaco/isa"
)

// This file has the start and the end of a function.

// prologue copies the parameters out of the registers that they arrive in, so that the
// allocator is free to leave them there or not.
func (s *selector) prologue(start *abi.Start) {
	var arrived [mir.NumFiles]mir.Operand
	entry := mir.Inst{Op: mir.Entry}
	for file, count := range [...]int{mir.SGPR: start.SGPRs, mir.VGPR: start.VGPRs} {
		if count > min(s.Limit[file], math.MaxUint8) { // the longest tuple
			s.fail("the parameters take more registers than there are")
			return
		}
		if count > 0 {
			arrived[file] = s.NewPinned(mir.Kind(file), 0, count)
			entry.Args = append(entry.Args, arrived[file].Written())
		}
	}
	if s.append(entry); s.iface.Kind == abi.Callable {
		s.append(mir.Inst{Op: mir.Called})
		if !s.t.Has(isa.ArchitectedFlatScratch) { // for pointers to the caller's variables
			s.ScratchBuffer = mir.Regs(mir.Fixed, 0, 4)
		}
	}
	incoming := func(at mir.Operand) value {
		if at.Kind != mir.Fixed {
			at.Reg += arrived[at.Kind].Reg
		}
		return s.spread(at)
	}
	if s.HasScratch {
		s.setUpScratch(start, incoming)
	}
	var to, from value
	for i, at := range start.Params {
		if s.uses[i] == 0 {
			continue
		}
		x := incoming(at.Operand)
		switch {
		case at.Bits != 0 && at.Shift == 0:
			s.values[i] = s.dword(ir.OpAnd, x, s.imm(1<<at.Bits-1))
		case at.Bits != 0 && at.Kind == mir.VGPR:
			s.values[i] = s.emit("v_bfe_u32", x, s.imm(int64(at.Shift)), s.imm(int64(at.Bits)))
		case at.Bits != 0:
			s.values[i] = s.dword(ir.OpLShr, x, s.imm(int64(at.Shift)))
		case at.Kind == mir.Fixed:
			s.values[i] = x
		default:
			s.values[i] = s.spread(s.NewTuple(at.Kind, len(x)))
			to, from = append(to, s.values[i]...), append(from, x...)
		}
	}
	s.copy(to, from)
	s.restoreM0()
	s.startPixels()
}

// restoreM0 lifts the limit that m0 puts on LDS addresses up to gfx8.
func (s *selector) restoreM0() {
	if s.t.Generation < isa.GFX9 && s.iface.UsesShared {
		s.copy(s.m0(), s.imm(-1))
	}
}

// setUpScratch points a descriptor at this wave's part of private memory, unless the hardware does so.
func (s *selector) setUpScratch(start *abi.Start, incoming func(mir.Operand) value) {
	if s.iface.Kind == abi.Callable {
		s.fail("a function that is not inlined cannot use private memory")
	}
	if s.t.Has(isa.ArchitectedFlatScratch) || s.err != nil {
		return
	}
	offset := incoming(start.ScratchOffset)
	if s.iface.FlatScratch && (s.iface.Kind != abi.Kernel || s.t.ABI == hsaco.PAL) {
		s.fail("on %s, a flat pointer to private memory is supported only in a kernel, and not under PAL", s.t.Name)
	} else if s.iface.FlatScratch {
		s.setUpFlatScratch(incoming(start.FlatScratchInit), offset)
	}
	first := 0
	if start.ScratchBuffer.Kind == mir.None {
		first = container.AlignUp(max(start.SGPRs, len(s.iface.Results)), 4)
	}
	s.ScratchBuffer = mir.Regs(mir.Fixed, first, 4)
	s.Reserved.Add(s.ScratchBuffer)
	buffer := s.spread(s.ScratchBuffer)
	switch {
	case start.ScratchBuffer.Kind != mir.None:
	case s.t.ABI == hsaco.PAL: // it is in the global table
		table, at := mir.Regs(mir.SGPR, 0, 1), int64(0)
		if s.iface.IsMerged(s.t) {
			table.Reg = 8
		}
		if s.iface.Kind == abi.Shader && s.iface.Stage == hsaco.CS {
			at = 16
		}
		if s.t.Generation < isa.GFX8 {
			at /= 4
		}
		if int(table.Reg) >= start.SGPRs {
			s.fail("under PAL, private memory needs the address of the global table in s%d", table.Reg)
			return
		}
		s.assign(buffer, "s_load_dwordx4", s.join(incoming(table), s.tableHigh()), s.imm(at))
		if s.t.WaveSize == 32 {
			s.assign(buffer[3:], "s_and_b32", buffer[3:], s.imm(^int64(1<<21)))
		}
	default:
		s.buildScratchBuffer(buffer, incoming)
	}
	s.assign(buffer.low(), "s_add_u32", buffer.low(), offset)
	s.assign(buffer.high(), "s_addc_u32", buffer.high(), s.imm(0))
}

func (s *selector) tableHigh() value {
	if high := s.iface.TableHigh; high != nil {
		return s.imm(int64(int32(*high)))
	}
	return s.emit("s_getpc_b64").high()
}

// buildScratchBuffer makes a descriptor that interleaves the lanes' dwords, around an address
// that Mesa passes or that a loader fills in.
func (s *selector) buildScratchBuffer(buffer value, incoming func(mir.Operand) value) {
	switch pointer := mir.Regs(mir.SGPR, 0, 2); {
	case s.t.ABI == hsaco.Mesa && s.iface.Stage == hsaco.CS:
		s.copy(buffer[:2], incoming(pointer))
	case s.t.ABI == hsaco.Mesa:
		s.assign(buffer[:2], "s_load_dwordx2", incoming(pointer), s.imm(0))
	default:
		for i, name := range mir.ScratchSymbols {
			s.assign(buffer[i:i+1], "s_mov_b32", s.List(mir.Operand{Kind: mir.Symbol}))
			s.last().Symbol = &mir.Reference{Name: name, Part: mir.Absolute}
		}
	}
	format := int64(0x00e00000)
	switch {
	case s.t.Generation >= isa.GFX10:
		format = 0x31c16000 | int64(s.t.WaveSize/64)<<21
	case s.t.Generation == isa.GFX8:
		format = 0x00e80000
	case s.t.Generation < isa.GFX8:
		format = 0x00e8f000
	}
	s.copy(buffer[2:], s.join(s.imm(-1), s.imm(format)))
}

func (s *selector) setUpFlatScratch(init, offset value) {
	const flatScratchLow, wholeRegister = 20, 31 << 11 // as s_setreg names them
	register := s.fixed(isa.FlatScratchLo, 2)
	if s.t.Generation < isa.GFX9 { // the size of a lane's part, and the wave's offset in units of 256 bytes
		s.copy(register, s.join(init.high(), s.dword(ir.OpLShr, s.dword(ir.OpAdd, init.low(), offset), s.imm(8))))
		return
	}
	base := s.add64(init, s.join(offset, s.imm(0)))
	if s.t.Generation == isa.GFX9 {
		s.copy(register, base)
		return
	}
	for i, half := range base {
		s.append(s.NewInst("s_setreg_b32", mir.Imm(int64(flatScratchLow+i)|wholeRegister), half))
	}
}

// epilogue ends the wave, or leaves the results for the code that follows or that called.
func (s *selector) epilogue(ret *ir.Value) {
	if len(ret.Args) == 0 && s.iface.Kind != abi.Callable {
		s.append(s.NewInst("s_endpgm", mir.Operand{}))
		return
	}
	s.leaveWholeQuads()
	var to value
	from := s.concatenate(ret.Args)
	for _, at := range s.iface.Results[:len(from)] {
		if int(at.Reg) >= s.Limit[at.Kind] {
			s.fail("the results take more registers than there are")
			return
		}
		to = append(to, s.NewPinned(at.Kind, int(at.Reg), 1))
	}
	s.copy(to, from)
	s.append(mir.Inst{Op: mir.Return, Args: to})
	if s.iface.Kind == abi.Callable {
		s.drain(mir.SharedTraffic | mir.LoadTraffic)
		s.emit("s_setpc_b64", s.fixed(abi.ReturnAddress, 2))
	}
}

// trap enters the HSA runtime's handler.
func (s *selector) trap(queue value) {
	const abort = 2
	in := s.NewInst("s_trap", mir.Imm(abort))
	if len(queue) > 0 {
		in.Args = append(in.Args, s.NewPinned(mir.SGPR, 0, len(queue)))
		s.copy(s.spread(in.Args[1]), queue)
	}
	if s.append(in); s.t.IsRDNA3() {
		s.abortQueue()
	}
}

// abortQueue does the handler's work, for waves that run with a privilege under which a trap does nothing.
func (s *selector) abortQueue() {
	const getDoorbell, interrupt, doorbellBits, waveAbort, fatalHalt = 128, 1, 0x3ff, 0x400, 5
	doorbell := s.emit("s_sendmsg_rtn_b32", s.imm(getDoorbell))
	s.emit("s_waitcnt", s.imm(0))
	s.copy(s.m0(), s.dword(ir.OpOr, s.dword(ir.OpAnd, doorbell, s.imm(doorbellBits)), s.imm(waveAbort)))
	s.emit("s_sendmsg", s.imm(interrupt))
	halt := &mir.Block{}
	s.append(mir.Inst{Op: mir.Label, Target: halt})
	s.emit("s_sethalt", s.imm(fatalHalt))
	s.branch("s_branch", halt)
}
