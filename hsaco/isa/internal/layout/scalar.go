package layout

func (g generation) scalarFormats() []Format {
	sdst, src0, src1 := scalar("sdst", 22, 16), scalar("src0", 7, 0), scalar("src1", 15, 8)
	imm := number("imm", Range(15, 0))
	return []Format{
		format("SOPP", 1, 23, 0b101111111, Range(22, 16), imm),
		format("SOPC", 1, 23, 0b101111110, Range(22, 16), src0, src1, number("imm", Range(15, 8))).withLiteral(true),
		format("SOP1", 1, 23, 0b101111101, Range(15, 8), sdst, src0, number("imm", Range(7, 0))).withLiteral(true),
		format("SOPK", 1, 28, 0b1011, Range(27, 23), sdst, imm).withLiteral(true),
		format("SOP2", 1, 30, 0b10, Range(29, 23), sdst, src0, src1).withLiteral(true),
		g.smem(),
	}
}

func (g generation) smem() Format {
	if g <= 7 {
		return format("SMEM", 1, 27, 0b11000, Range(26, 22),
			scalar("sdata", 21, 15), scalar("sbase", 14, 9).shift(1),
			scalar("soffset", 7, 0).coded(ScalarOffset, Bit(8), Range(7, 0)),
		).withLiteral(g == 7)
	}
	operands := []Field{
		scalar("sdata", 12, 6), scalar("sbase", 5, 0).shift(1), number("imm", Range(pick(g == 12, 10, 12), 6)),
	}
	soffset := scalar("soffset", 63, 57)
	switch g {
	case 8:
		return format("SMEM", 2, 26, 0b110000, Range(25, 18), operands...).with(
			scalar("soffset", 38, 32).coded(ScalarOffset, Bit(17), Range(51, 32)), flag("glc", 16))
	case 9:
		return format("SMEM", 2, 26, 0b110000, Range(25, 18), operands...).with(
			soffset.coded(ScalarOffset, Bit(17).Then(14, 14), Range(52, 32)).signed(), flag("glc", 16))
	case 10, 11:
		return format("SMEM", 2, 26, 0b111101, Range(25, 18), operands...).with(
			soffset.coded(ScalarOffset, Bits{}, Range(52, 32)).signed(),
			flag("glc", pick(g == 10, 16, 14)), flag("dlc", pick(g == 10, 14, 13)))
	}
	return format("SMEM", 2, 26, 0b111101, Range(18, 13), operands...).with(
		number("offset", Range(55, 32)).signed(), // a prefetch has both offsets as operands
		soffset.coded(ScalarOffset, Bits{}, Range(55, 32)).signed(), scalar("soffset.plain", 63, 57),
		flag("scale_offset", 56), modifier("th", Range(24, 23)), modifier("scope", Range(22, 21)), flag("nv", 20))
}
