package layout

import "slices"

func (g generation) vectorFormats() []Format {
	src0, src1, vdst := source("src0", 0), vector("src1", 9), vector("vdst", 17)
	sdst := scalar("sdst", 24, 17)
	formats := slices.Concat(
		g.extended(format("VOP1", 1, 25, 0b0111111, Range(16, 9), vdst, sdst, src0).withLiteral(true)),
		g.extended(format("VOPC", 1, 25, 0b0111110, Range(24, 17), src0, src1).withLiteral(true)),
		g.extended(format("VOP2", 1, 31, 0, Range(30, 25), vdst, sdst, src0, src1, scalar("src1.scalar", 16, 9)).
			withLiteral(true)),
	)
	if g == 9 || g == 12 {
		formats = append(formats, g.vop3px())
	}
	if g >= 9 {
		formats = append(formats, g.extended(g.vop3p())...)
	}
	formats = append(formats, g.extended(g.vop3())...)
	if g >= 11 {
		return append(formats, vopd(), vopd3(), g.vinterp(), ldsdir())
	}
	return append(formats, format("VINTRP", 1, 26, pick[uint32](g == 8 || g == 9, 0b110101, 0b110010), Range(17, 16),
		vector("vdst", 18), vector("src0", 0), number("attr", Range(15, 8)), number("param", Range(7, 0))))
}

func (g generation) vop3() Format {
	f := format("VOP3", 2, 26, pick[uint32](g >= 10, 0b110101, 0b110100), Range(25, pick(g <= 7, 17, 16)),
		vector("vdst", 0).hi(14), scalar("sdst", 7, 0), scalar("sdst.carry", 14, 8),
		source("src0", 32).neg(61).sext(61).abs(8).hi(11),
		source("src1", 41).neg(62).sext(62).abs(9).hi(12),
		source("src2", 50).neg(63).sext(63).abs(10).hi(13),
		number("attr", Range(39, 38).Then(37, 32)), number("param", Range(48, 41)),
		flag("high", 40), modifier("bitop3", Range(63, 61).Then(10, 8).Then(60, 59)),
		modifier("byte_sel", Bit(12).Then(11, 11)), modifier("byte_sel.dst", Range(14, 13)),
		modifier("scale_sel", Range(14, 11)), flag("bound_ctrl.swap", 12), flag("fi.swap", 11),
		list("op_sel", Range(14, 11)), flag("clamp", pick(g <= 7, 11, 15)), modifier("omod", Range(60, 59)))
	return f.withLiteral(g >= 10)
}

// packedOperands are the operands of a VOP3P instruction that starts at bit at.
func packedOperands(at int) []Field {
	return []Field{
		vector("vdst", at).acc(at + 15),
		source("src0", at+32).neg(at + 61).abs(at + 8).acc(at + 59),
		source("src1", at+41).neg(at + 62).abs(at + 9).acc(at + 60),
		source("src2", at+50).neg(at + 63).abs(at + 10).acc(at + 15),
	}
}

// matrixControls are the modifiers of a matrix multiplication that starts at bit at.
func (g generation) matrixControls(at int) []Field {
	if g == 9 {
		return []Field{
			modifier("cbsz", Range(at+10, at+8)), modifier("abid", Range(at+14, at+11)),
			modifier("blgp", Range(at+63, at+61)), list("neg", Range(at+63, at+61)),
		}
	}
	return []Field{
		modifier("matrix_a_fmt", Range(at+13, at+11)), modifier("matrix_b_fmt", Range(at+60, at+59).Then(at+14, at+14)),
		modifier("index_key.wide", Range(at+12, at+11)), flag("index_key", at+11),
	}
}

// matrixScales are gfx1250's modifiers for loading a matrix's scale factors.
func matrixScales() []Field {
	return []Field{
		flag("matrix_a_scale", 11), flag("matrix_b_scale", 59),
		modifier("matrix_a_scale_fmt", Range(62, 61)), modifier("matrix_b_scale_fmt", Range(9, 8)),
		flag("matrix_a_reuse", 13), flag("matrix_b_reuse", 14),
	}
}

func (g generation) vop3p() Format {
	f := format("VOP3P", 2, 24, 0b11001100, Range(23, 16), packedOperands(0)...).withLiteral(true)
	if g == 9 {
		f = format("VOP3P", 2, 23, 0b110100111, Range(22, 16), packedOperands(0)...)
	}
	return f.with(g.matrixControls(0)...).with(matrixScales()...).with(
		list("op_sel", Range(13, 11)), list("op_sel_hi", Range(60, 59).Then(14, 14)),
		list("neg_lo", Range(63, 61)), list("neg_hi", Range(10, 8)), flag("clamp", 15))
}

// vop3px is two VOP3P instructions in one: the first loads the scale factors that the second multiplies with.
func (g generation) vop3px() Format {
	operands := append(packedOperands(64), source("scale0", 32), source("scale1", 41))
	if g == 9 {
		return format("VOP3PX", 4, 16, 0xd3ac, Range(86, 80), operands...).matching(Range(95, 87), 0b110100111).
			with(list("op_sel", Range(13, 11)), list("op_sel_hi", Range(60, 59))).with(g.matrixControls(64)...)
	}
	return format("VOP3PX", 4, 20, 0xcc3, Range(87, 80).Then(19, 16), operands...).matching(Range(95, 88), 0b11001100).
		with(g.matrixControls(64)...).with(matrixScales()...).
		with(list("neg_lo", Range(127, 125)), list("neg_hi", Range(74, 72)))
}

func vopd() Format {
	second := Field{Name: "vdst.y", Kind: Vector, Bits: Range(55, 49), Shift: 1, Xor: FirstVGPR}
	return format("VOPD", 2, 26, 0b110010, Range(25, 17),
		vector("vdst", 56), source("src0", 0), vector("src1", 9),
		second.coded(SecondDest, Bit(56)), source("src0.y", 32), vector("src1.y", 41)).withLiteral(true)
}

func vopd3() Format {
	return format("VOPD3", 3, 24, 0b11001111, Range(23, 12),
		vector("vdst", 64), source("src0", 0).neg(41), vector("src1", 48).neg(42),
		vector("src2", 56).neg(43), scalar("src2.scalar", 63, 56),
		vector("vdst.y", 88), source("src0.y", 32).neg(44), vector("src1.y", 72).neg(45),
		vector("src2.y", 80).neg(46), scalar("src2.scalar.y", 87, 80), modifier("bitop3", Range(87, 80)))
}

func (g generation) vinterp() Format {
	return format("VINTERP", 2, 24, 0b11001101, Range(pick(g == 11, 22, 20), 16),
		vector("vdst", 0).hi(14), source("src0", 32).neg(61).hi(11),
		source("src1", 41).neg(62).hi(12), source("src2", 50).neg(63).hi(13),
		flag("clamp", 15), list("op_sel", Range(14, 11)), modifier("wait_exp", Range(10, 8)))
}

func ldsdir() Format {
	return format("LDSDIR", 1, 24, 0b11001110, Range(21, 20), vector("vdst", 0), number("attr", Range(15, 8)),
		modifier("wait_vdst", Range(19, 16)), modifier("wait_va_vdst", Range(19, 16)), flag("wait_vm_vsrc", 23))
}

// extended returns the format's extensions in this generation, and then the format itself.
// An extension is announced by a reserved code in src0, and holds the real src0.
func (g generation) extended(f Format) []Format {
	var formats []Format
	short := f.Words == 1
	if short && g >= 8 && g <= 10 {
		formats = append(formats, g.sdwa(f))
	}
	if short && g >= 8 || g >= 11 {
		formats = append(formats, dpp16(f))
	}
	if short && g >= 10 || g >= 11 {
		formats = append(formats, dpp8(f))
	}
	return append(formats, f)
}

// extend starts an extension of f. It returns the place of the new word and of the old src0.
func extend(f *Format, name string) (at, src0 int) {
	at, src0 = 32*f.Words, 32*(f.Words-1)
	f.Extension, f.Words, f.Literal, f.Fields = name, f.Words+1, false, slices.Clone(f.Fields)
	moved := f.Field("src0")
	moved.Kind, moved.Bits, moved.Xor = Vector, Range(at+7, at), FirstVGPR
	return at, src0
}

func dpp16(f Format) Format {
	at, src0 := extend(&f, "DPP16")
	if at == 32 {
		*f.Field("src0") = f.Field("src0").neg(52).sext(52).abs(53)
		if src1 := f.Field("src1"); src1 != nil {
			*src1 = src1.neg(54).sext(54).abs(55)
		}
	}
	return f.matching(Range(src0+8, src0), 0xfa).with(
		modifier("dpp_ctrl", Range(at+16, at+8)), modifier("row_mask", Range(at+31, at+28)),
		modifier("bank_mask", Range(at+27, at+24)), flag("bound_ctrl", at+19), flag("fi", at+18))
}

func dpp8(f Format) Format {
	at, src0 := extend(&f, "DPP8")
	fi := Field{Name: "fi", Kind: Modifier, Bits: Range(src0+1, src0), Bias: 1} // src0 is 0xe9, or 0xea with fi
	return f.matching(Range(src0+8, src0+2), 0xe8>>2).with(modifier("dpp8", Range(at+31, at+8)), fi)
}

func (g generation) sdwa(f Format) Format {
	extend(&f, "SDWA")
	for i, name := range []string{"src0", "src1"} {
		src, at := f.Field(name), 48+8*i
		if src == nil {
			continue
		}
		*src = src.sext(at + 3).neg(at + 4).abs(at + 5)
		if g >= 9 { // a ninth bit, set for a scalar
			src.Kind, src.Bits = Source, src.Bits.Then(at+7, at+7)
		}
	}
	if f.Encoding == "VOPC" && g >= 9 {
		f = f.with(scalar("sdst", 46, 40).coded(CompareDest, Bit(47)))
	} else {
		f = f.with(flag("clamp", 45), modifier("omod", Range(47, 46)),
			modifier("dst_sel", Range(42, 40)), modifier("dst_unused", Range(44, 43)))
	}
	return f.matching(Range(8, 0), 0xf9).with(modifier("src0_sel", Range(50, 48)), modifier("src1_sel", Range(58, 56)))
}
