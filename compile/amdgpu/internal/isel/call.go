package isel

import (
	"slices"
	"strings"

	"github.com/gpuobj/gpuobj/compile/amdgpu/internal/abi"
	"github.com/gpuobj/gpuobj/compile/amdgpu/internal/mir"
	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/hsaco/isa"
)

// call selects a machine operation that lowering has named.
func (s *selector) call(v *ir.Value) value {
	switch name := v.Callee().Name(); name {
	case mir.Ballot:
		return s.emit("s_and_mask", s.value(v.Args[0]), s.exec())
	case mir.InverseBallot:
		return s.inSGPRs(s.value(v.Args[0]))
	case mir.Shuffle:
		x, lane := s.value(v.Args[0]), s.value(v.Args[1])
		if x.isScalar() {
			return x
		} else if !s.plan.Divergent(v.Args[1]) {
			return s.emit("v_readlane_b32", x, lane)
		}
		return s.emit("ds_bpermute_b32", s.dword(ir.OpShl, lane, s.imm(2)), x)
	case mir.AddressOf:
		return s.addressOf(abi.SymbolName(&v.Args[0].Global().Symbol))
	case mir.ReadFixed:
		return s.emit("s_mov_b64", s.fixed(int(v.Args[0].Imm), 2))
	case mir.Barrier:
		s.barrier()
		return nil
	case mir.Trap:
		s.trap(s.concatenate(v.CallArgs()))
		return nil
	case mir.End:
		s.append(s.NewInst("s_endpgm", mir.Operand{}))
		return nil
	case mir.Kill:
		s.kill(s.value(v.Args[0]))
		return nil
	case mir.WholeQuad:
		s.tookDerivative()
		return s.value(v.Args[0])
	case "v_readfirstlane_b32":
		return s.inSGPRs(s.value(v.Args[0]))
	default:
		return s.operation(v, s.t.Op(name))
	}
}

// leavesFloats reports whether an operation ends a stretch of float arithmetic. If its result
// is uniform, moving it to an SGPR lets the scalar unit take over.
func leavesFloats(name string) bool {
	return strings.HasPrefix(name, "v_cvt_u32_") || strings.HasPrefix(name, "v_cvt_i32_")
}

func (s *selector) operation(v *ir.Value, op *mir.Op) value {
	args, r := v.CallArgs(), request{name: op.Name, mods: v.Indices()}
	if op.Is(mir.Quad) {
		defer s.tookDerivative()
	}
	if op.Is(mir.ReadsM0) && len(args) > 0 {
		s.copy(s.m0(), s.value(args[len(args)-1]))
		defer s.restoreM0()
		args = args[:len(args)-1]
	}
	var slots []*isa.Slot
	for i := range op.Long.Slots {
		if op.Long.Slots[i].Access == isa.Read {
			slots = append(slots, &op.Long.Slots[i])
		}
	}
	if len(args) == len(slots)+1 {
		r.initial, args = s.value(args[0]), args[1:]
	} else if len(args) != len(slots) {
		return s.fail("%s takes %d operands, not %d", op.Name, len(slots), len(args))
	}
	for i, arg := range args {
		switch {
		case slots[i].Flags&isa.Abs != 0:
			r.sources = append(r.sources, s.source(arg))
		case slots[i].Class&isa.TakesVGPR == 0:
			r.sources = append(r.sources, s.descriptor(arg))
		default:
			r.sources = append(r.sources, s.value(arg))
		}
	}
	switch {
	case op.Is(mir.VMEM | mir.LDS | mir.Export):
		return s.memoryOperation(v, op, r)
	case op.Name == "v_readlane_b32" && r.sources[0].isScalar(): // a copy would miss the inactive lanes
		return r.sources[0]
	case op.Name == "v_writelane_b32" && s.t.Generation < isa.GFX10 &&
		s.busLoad(s.inSGPRs(r.sources[0]), s.inSGPRs(r.sources[1])) > 1:
		s.copy(s.m0(), r.sources[1]) // which does not count against the bus
		defer s.restoreM0()
		r.sources[1] = s.m0()
	case allScalar(r.sources...) && s.scalarTwin(op.Name) != "":
		r.name = s.scalarTwin(op.Name)
	}
	result := s.make(r)
	if len(result) < s.dwords(v.Type) {
		return s.fail("%s does not give a result of this type", op.Name)
	}
	if result = result[:s.dwords(v.Type)]; leavesFloats(op.Name) && !s.plan.Divergent(v) {
		return s.inSGPRs(result)
	}
	return result
}

func (s *selector) memoryOperation(v *ir.Value, op *mir.Op, r request) (result value) {
	r.dwords = s.dwords(v.Type)
	if r.discard = op.Is(mir.Atomic) && s.uses[v.ID] == 0; op.Is(mir.Atomic) && !r.discard {
		r.mods = append(slices.Clip(r.mods), s.t.ReturnsOld())
	}
	r.volatile = v.Flags&ir.Volatile != 0
	isOrdered := r.volatile && !op.Is(mir.Sampler|mir.Atomic)
	if isOrdered {
		r.mods = slices.Concat(r.mods, s.volatilePolicy(!op.Is(mir.Writes)))
	}
	if op.Is(mir.Writes) && !op.Is(mir.Atomic) {
		s.beforeStore(r.mods)
	}
	s.exactly(op.Is(mir.Writes), func() {
		if result = s.make(r); op.Is(mir.Export) {
			s.afterExport()
		}
	})
	if isOrdered {
		s.drain(mir.AllTraffic)
	}
	if s.err != nil || r.discard {
		return nil
	}
	return result[:min(r.dwords, len(result))]
}

// addressOf adds a variable's distance to the program counter.
func (s *selector) addressOf(name string) value {
	pc := s.emit("s_getpc_b64")
	if s.t.Generation >= isa.GFX12 { // it gives 48 bits, without their sign
		pc = s.join(pc.low(), s.emit("s_sext_i32_i16", pc.high()))
	}
	var address value
	for i, add := range [...]string{"s_add_u32", "s_addc_u32"} {
		address = s.join(address, s.emit(add, pc[i:i+1], s.List(mir.Operand{Kind: mir.Symbol})))
		s.last().Symbol = &mir.Reference{Name: name, Part: mir.DistanceLow + mir.Part(i)}
	}
	return address
}
