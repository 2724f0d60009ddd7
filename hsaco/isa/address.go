package isa

import (
	"fmt"
	"strings"

	"github.com/gpuobj/gpuobj/hsaco/isa/internal/layout"
)

// This file codes the addresses that are more than a register in a field.

// Bits of a scalar offset's Aux field, before gfx10. Later, both parts are always there and null means none.
const (
	offsetIsNumber = 1
	offsetHasBoth  = 2
)

// scalarOffsetRange returns the least and greatest number that a scalar load can add.
func (op *Opcode) scalarOffsetRange(f *layout.Field) (least, greatest int64) {
	switch width := f.Further[0].Width(); {
	case op.format.Literal:
		return 0, 1<<32 - 1
	case !f.Signed:
		return 0, 1<<width - 1
	case strings.Contains(op.Name, "buffer"):
		return 0, 1<<(width-1) - 1
	default:
		return -1 << (width - 1), 1<<(width-1) - 1
	}
}

func (d *decoder) scalarOffset(s *Slot, o *Operand) bool {
	f := s.field
	code, stored, mode := f.Code(d.w), f.Further[0].Get(d.w), f.Aux.Get(d.w)
	number := int64(stored)
	if f.Signed {
		number = int64(signExtend(stored, f.Further[0].Width()))
	}
	switch {
	case d.Generation >= GFX10 && code == d.nullCode() && (number != 0 || d.Generation >= GFX12), mode == offsetIsNumber:
		*o = Imm(number)
		return true
	case d.Generation >= GFX10 || mode == offsetIsNumber|offsetHasBoth:
		d.in.Mods[Offset] = int32(number)
	case mode == 0 && code == codeLiteral && d.in.Op.format.Literal:
		*o, d.words = Imm(int64(d.w[1])), 2
		return true
	case mode == 0 && d.Generation == GFX9:
		code = stored & 127
	}
	return code < codeZero && d.source(s, o, code, 1)
}

func (e *encoder) scalarOffset(s *Slot, o *Operand) {
	f := s.field
	number, mode := int64(e.in.Mods[Offset]), uint32(offsetIsNumber|offsetHasBoth)
	switch {
	case o.Kind == Const && number == 0:
		number, mode = o.Value, offsetIsNumber
		if e.Generation >= GFX10 {
			f.SetCode(&e.w, e.nullCode())
		}
	case !o.IsRegister():
		e.fail("expected an SGPR, with or without an offset, or a number alone")
	case number == 0 && e.Generation < GFX10: // the register stands where the number would
		code := e.source(s, o, 1)
		if code >= codeZero {
			e.fail("expected an SGPR")
		}
		f.Further[0].Set(&e.w, code)
		return
	default:
		e.store(s, o, e.source(s, o, 1))
	}
	if least, greatest := e.in.Op.scalarOffsetRange(f); number < least || number > greatest {
		e.fail(fmt.Sprintf("the offset must be from %d to %d", least, greatest))
	}
	if number > int64(f.Further[0].Max()) { // gfx7 alone
		e.literal, e.literalWords, number, mode = uint64(number), 1, codeLiteral, 0
	}
	f.Aux.Set(&e.w, mode)
	f.Further[0].Set(&e.w, uint32(number))
}

// noScratchAddress is gfx10.3's saddr for a scratch instruction that has no vaddr either.
const noScratchAddress = 0x7f

func (d *decoder) hasNoAddress(s *Slot) bool {
	op := d.in.Op
	return d.set == gfx1030 && (s.size == scratchAddress || s.field.Off != 0) &&
		op.Slots[len(op.Slots)-1].field.Code(d.w) == noScratchAddress
}

// offCode returns the code that turns an operand off.
func (e *encoder) offCode(s *Slot) uint32 {
	if op := e.in.Op; op.Encoding == SCRATCH && e.set == gfx1030 {
		if i := op.Slot("vaddr"); i >= 0 && e.in.Args[i].Kind == None {
			return noScratchAddress
		}
	}
	return s.field.Off
}

// addressParts returns the sizes of the members of an image instruction's address list.
// Each has one register, but the last takes all that the encoding has no fields for, and a ray's are vectors.
// Before gfx12 the address can be one range instead; before gfx10 it must be.
func (in *Inst) addressParts() (sizes [MaxAddresses]uint8, count int) {
	op := in.Op
	slot := op.Slot("vaddr")
	if op.target.Generation >= GFX11 && strings.HasPrefix(op.Name, "image_bvh") {
		switch op.Name {
		case "image_bvh_intersect_ray":
			sizes = [MaxAddresses]uint8{1, 1, 3, 3, 3}
		case "image_bvh64_intersect_ray":
			sizes = [MaxAddresses]uint8{2, 1, 3, 3, 3}
		case "image_bvh8_intersect_ray":
			sizes = [MaxAddresses]uint8{2, 2, 3, 3, 1}
		default:
			sizes = [MaxAddresses]uint8{2, 2, 3, 3, 2}
		}
		return sizes, 5 - int(in.Mods[A16]&1)
	}
	dwords := in.Dwords(slot)
	count = min(dwords, 1+len(op.Slots[slot].field.Further))
	for i := range count {
		sizes[i] = 1
	}
	if count > 0 {
		sizes[count-1] += uint8(dwords - count)
	}
	return sizes, count
}

func (d *decoder) imageAddress(f *layout.Field, o *Operand, dwords int) bool {
	first, moreWords := f.Bits.Get(d.w), int(f.Aux.Get(d.w))
	d.words += moreWords
	sizes, count := d.in.addressParts()
	if moreWords == 0 && d.Generation < GFX12 || count == 1 {
		*o = Regs(VGPR, int(first), dwords)
		return int(first)+dwords <= 256
	}
	*o = Operand{Kind: List, Count: uint8(count)}
	for i := range count {
		if i > 0 {
			first = f.Further[i-1].Get(d.w)
		}
		if d.in.Addresses[i] = (VGPRRange{uint8(first), sizes[i]}); int(first)+int(sizes[i]) > 256 {
			return false
		}
	}
	return d.Generation == GFX12 || count-1 <= 4*moreWords
}

func (e *encoder) imageAddress(s *Slot, o *Operand, dwords int) {
	f := s.field
	sizes, count := e.in.addressParts()
	if o.Kind != List && (e.Generation < GFX12 || count == 1) {
		// Before gfx10 nothing encodes the size; later, five to seven may be padded to eight.
		if e.Generation < GFX10 && o.Count > 0 && o.Count <= 16 || o.Count == 8 && dwords >= 5 && dwords <= 7 {
			dwords = int(o.Count)
		}
		e.store(s, o, e.source(s, o, dwords))
		return
	}
	if o.Kind != List || int(o.Count) != count || count == 1 {
		e.fail(fmt.Sprintf("expected an address of %d registers in %d parts", dwords, count))
		return
	}
	for i, part := range e.in.Addresses[:count] {
		if part.Count != sizes[i] {
			e.fail(fmt.Sprintf("part %d of the address takes %d registers", i+1, sizes[i]))
		}
		e.checkVector(int(part.First), int(part.Count))
		if i == 0 {
			f.Bits.Set(&e.w, uint32(part.First))
		} else {
			f.Further[i-1].Set(&e.w, uint32(part.First))
		}
	}
	if e.Generation < GFX12 {
		moreWords := (count + 2) / 4
		f.Aux.Set(&e.w, uint32(moreWords))
		e.words += moreWords
	}
}
