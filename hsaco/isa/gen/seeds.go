package main

import "github.com/gpuobj/gpuobj/hsaco/isa/internal/layout"

// seeder knows which bits to try for a first word. Some opcodes insist on certain bits, and
// some operands show only with them: earlier seeds show more.
type seeder struct {
	*layout.Format
	gen int
}

var none layout.Word

// with returns a value in a field, or no bits if the format lacks it.
func (s seeder) with(name string, value uint32) layout.Word {
	if field := s.Field(name); field != nil {
		return field.Bits.Word(value)
	}
	return none
}

// returns makes an atomic return the old value.
func (s seeder) returns() layout.Word { return s.with("glc", 1).Or(s.with("th", 1)) }

func (s seeder) seeds() []layout.Word {
	common := s.with("dpp_ctrl", 0x151) // a broadcast, which 64-bit operations allow too
	switch {
	case s.Extension == "DPP8":
		common = s.with("fi", 1)
	case s.Encoding == "MUBUF" && s.gen == 12: // the assembler fills in a format that nothing reads
		common = layout.Bit(55).Mask()
	}
	seeds := s.byEncoding()
	for i := range seeds {
		seeds[i] = seeds[i].Or(common)
	}
	return seeds
}

func (s seeder) byEncoding() []layout.Word {
	const wholeDword, execLo = 6, 0x7e
	switch s.Encoding {
	case "VOP1":
		return []layout.Word{none, s.with("dst_sel", wholeDword)}
	case "VOP3":
		return []layout.Word{none, s.with("sdst", execLo)}
	case "VOP3P":
		return s.packed(0)
	case "VOP3PX":
		return s.packed(64)
	case "SMEM":
		return []layout.Word{none, s.returns(), layout.Bit(17).Mask()} // the last: the offset is a number
	case "DS":
		return []layout.Word{none, s.with("gds", 1)}
	case "EXP":
		return []layout.Word{layout.Range(3, 0).Mask()} // every source enabled
	case "MUBUF", "MTBUF":
		offen, lds := s.with("offen", 1), s.with("lds", 1)
		return []layout.Word{offen, offen.Or(s.returns()), offen.Or(lds), none, lds, s.with("sc1", 1)}
	case "MIMG", "VSAMPLE":
		rays := s.with("dmask", 15).Or(s.with("r128", 1))
		tensors := s.with("dmask", 1).Or(s.with("dim", 1)).Or(layout.Range(63, 56).Word(layout.NullCode(s.gen)))
		return []layout.Word{s.with("dmask", 1), rays.Or(s.with("unorm", 1)), rays, tensors}
	case "FLAT", "GLOBAL", "SCRATCH":
		return s.flat()
	}
	return []layout.Word{none}
}

// packed returns the seeds of a VOP3P instruction that starts at bit at.
func (s seeder) packed(at int) []layout.Word {
	// llvm-mc crashes on some matrices in SGPRs.
	vgprs := s.with("src0", layout.FirstVGPR).Or(s.with("src1", layout.FirstVGPR)).Or(s.with("src2", layout.FirstVGPR))
	if s.gen == 12 {
		vgprs = vgprs.Or(layout.Bit(58).Mask()) // a scale load has v0 for the src2 that it does not use
	}
	opSelHi, abid := layout.Range(at+60, at+59).Then(at+14, at+14), layout.Bit(at+11)
	return []layout.Word{
		vgprs, vgprs.Or(opSelHi.Word(7)), vgprs.Or(opSelHi.Word(3)), vgprs.Or(abid.Mask()), none, opSelHi.Word(7),
	}
}

// flat returns seeds that have a vector address and no scalar one.
func (s seeder) flat() []layout.Word {
	off := none
	if saddr := s.Field("saddr"); saddr != nil {
		off = saddr.Bits.Word(saddr.Off)
	} else if s.gen >= 10 {
		off = layout.Range(54, 48).Word(layout.NullCode(s.gen))
	}
	enabled := off.Or(s.Field("vaddr").Enable.Mask())
	if s.Encoding == "SCRATCH" && s.gen != 10 {
		return []layout.Word{enabled, off}
	}
	return []layout.Word{off.Or(s.returns()), off, enabled.Or(s.returns()), enabled}
}
