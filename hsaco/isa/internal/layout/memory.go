package layout

import "slices"

func (g generation) memoryFormats() []Format {
	formats := []Format{g.ds(), g.export()}
	if g == 12 {
		return slices.Concat(formats, vbuffer(), vimage(), vflat())
	}
	return slices.Concat(formats, g.buffer(), []Format{g.image()}, g.flat())
}

func (g generation) ds() Format {
	gcn3 := g == 8 || g == 9
	return format("DS", 2, 26, 0b110110, pick(gcn3, Range(24, 17), Range(25, 18)),
		vector("vdst", 56).acc(25), vector("vaddr", 32).acc(25), vector("data0", 40).acc(25), vector("data1", 48).acc(25),
		modifier("offset", Range(15, 0)), modifier("offset0", Range(7, 0)), modifier("offset1", Range(15, 8)),
		flag("gds", pick(gcn3, 16, 17)))
}

func (g generation) export() Format {
	return format("EXP", 2, 26, pick[uint32](g == 8 || g == 9, 0b110001, 0b111110), Bits{},
		number("target", Range(9, 4)),
		vector("src0", 32).enable(0), vector("src1", 40).enable(1),
		vector("src2", 48).enable(2), vector("src3", 56).enable(3),
		flag("done", 11), flag("compr", 10), flag("vm", 12), flag("row_en", 13))
}

// cachePolicy returns the cache bits before gfx12. The third is dlc, but in gfx9 scc; CDNA 3 renames all three.
func (g generation) cachePolicy(glc, slc, third int) []Field {
	if g == 9 {
		return []Field{
			flag("glc", glc), flag("slc", slc), flag("scc", third),
			flag("sc0", glc), flag("nt", slc), flag("sc1", third),
		}
	}
	return []Field{flag("glc", glc), flag("slc", slc), flag("dlc", third)}
}

// temporalHints returns gfx12's cache bits.
func temporalHints() []Field {
	return []Field{modifier("th", Range(54, 52)), modifier("scope", Range(51, 50)), flag("nv", 7)}
}

func (g generation) buffer() []Format {
	operands := []Field{
		vector("vdata", 40).acc(55), vector("vaddr", 32), scalar("srsrc", 52, 48).shift(2), scalar("soffset", 63, 56),
	}
	offset, dataFormat := modifier("offset", Range(11, 0)), modifier("format", Range(25, 19))
	if g == 11 {
		mods := slices.Concat([]Field{flag("idxen", 55), flag("offen", 54), offset},
			g.cachePolicy(14, 12, 13), []Field{flag("tfe", 53)})
		return []Format{
			format("MUBUF", 2, 26, 0b111000, Range(25, 18), operands...).with(mods...),
			format("MTBUF", 2, 26, 0b111010, Range(18, 15), operands...).with(dataFormat).with(mods...),
		}
	}
	gcn3 := g == 8 || g == 9
	addressing := []Field{flag("idxen", 13), flag("offen", 12), flag("addr64", 15), offset}
	typedOpcode := pick(gcn3, Range(18, 15), Range(18, 16))
	if g == 10 {
		typedOpcode = typedOpcode.Then(53, 53)
	}
	return []Format{
		format("MUBUF", 2, 26, 0b111000, Range(pick(g == 10, 25, 24), 18), operands...).with(addressing...).
			with(g.cachePolicy(14, pick(gcn3, 17, 54), 15)...).with(flag("lds", 16), flag("tfe", 55)),
		format("MTBUF", 2, 26, 0b111010, typedOpcode, operands...).with(dataFormat).with(addressing...).
			with(g.cachePolicy(14, 54, pick(gcn3, 53, 15))...).with(flag("tfe", 55)),
	}
}

func vbuffer() []Format {
	operands := []Field{vector("vdata", 32), vector("vaddr", 64), scalar("srsrc", 47, 41), scalar("soffset", 6, 0)}
	mods := slices.Concat([]Field{flag("idxen", 63), flag("offen", 62), modifier("offset", Range(94, 72))},
		temporalHints(), []Field{flag("tfe", 22)})
	return []Format{
		format("MTBUF", 3, 26, 0b110001, Range(17, 14), operands...).matching(Range(21, 18), 0b1000).
			with(modifier("format", Range(61, 55))).with(mods...),
		format("MUBUF", 3, 26, 0b110001, Range(21, 14), operands...).with(mods...),
	}
}

// bytesFrom returns count bytes, from bit lo.
func bytesFrom(lo, count int) []Bits {
	bytes := make([]Bits, count)
	for i := range bytes {
		bytes[i] = Range(lo+8*i+7, lo+8*i)
	}
	return bytes
}

func (g generation) image() Format {
	vaddr, dmask := vector("vaddr", 32), modifier("dmask", Range(11, 8))
	f := format("MIMG", 2, 26, 0b111100, Range(24, 18).Then(0, 0),
		vector("vdata", 40).acc(16), scalar("srsrc", 52, 48).shift(2))
	switch g {
	case 11:
		f.Opcode = Range(25, 18)
		return f.with(vaddr.coded(ImageAddress, Bit(0), bytesFrom(64, 4)...), scalar("ssamp", 62, 58).shift(2),
			dmask, modifier("dim", Range(4, 2)), flag("unorm", 7)).with(g.cachePolicy(14, 12, 13)...).
			with(flag("r128", 15), flag("a16", 16), flag("tfe", 53), flag("lwe", 54), flag("d16", 17))
	case 10:
		return f.with(vaddr.coded(ImageAddress, Range(2, 1), bytesFrom(64, 12)...), scalar("ssamp", 57, 53).shift(2),
			dmask, modifier("dim", Range(5, 3)), flag("unorm", 12)).with(g.cachePolicy(13, 25, 7)...).
			with(flag("r128", 15), flag("a16", 62), flag("tfe", 16), flag("lwe", 17), flag("d16", 63))
	}
	return f.with(vaddr.coded(ImageAddress, Bits{}), scalar("ssamp", 57, 53).shift(2), dmask, flag("unorm", 12)).
		with(g.cachePolicy(13, 25, 7)...).
		with(flag("r128", 15), flag("a16", 15), flag("tfe", 16), flag("lwe", 17), flag("da", 14), flag("d16", 63))
}

func vimage() []Format {
	vaddr, further := vector("vaddr", 64), bytesFrom(72, 3)
	common := []Field{
		vector("vdata", 32), scalar("srsrc", 47, 41), modifier("dmask", Range(25, 22)), modifier("dim", Range(2, 0)),
	}
	null := NullCode(12)
	tensors := []Field{ // gfx1250 keeps the SGPRs of a tensor's descriptors where addresses would be
		scalar("group0", 71, 64), scalar("group1", 79, 72),
		scalar("group2", 87, 80).off(null), scalar("group3", 95, 88).off(null),
	}
	return []Format{
		format("MIMG", 3, 26, 0b110100, Range(21, 14), common...).
			with(vaddr.coded(ImageAddress, Bits{}, append(further, Range(63, 56))...)).with(tensors...).
			with(temporalHints()...).with(flag("r128", 4), flag("a16", 6), flag("tfe", 55), flag("d16", 5)),
		format("VSAMPLE", 3, 26, 0b111001, Range(21, 14), common...).
			with(vaddr.coded(ImageAddress, Bits{}, further...), scalar("ssamp", 61, 55), flag("unorm", 13)).
			with(temporalHints()...).with(flag("r128", 4), flag("a16", 6), flag("tfe", 3), flag("lwe", 40), flag("d16", 5)),
	}
}

// segments are the three kinds of flat instruction, by the number that selects them.
var segments = [...]string{"FLAT", "SCRATCH", "GLOBAL"}

func (g generation) flat() []Format {
	operands := []Field{
		vector("vdst", 56).acc(55), vector("vaddr", 32).enable(pick(g == 11, 55, 13)), vector("vdata", 40).acc(55),
	}
	base := format("FLAT", 2, 26, 0b110111, Range(24, 18), operands...)
	switch {
	case g == 6:
		return nil
	case g <= 8:
		return []Format{base.with(flag("glc", 16), flag("slc", 17))}
	}
	segment, off, signBit, mods := Range(15, 14), NullCode(int(g)), 12, g.cachePolicy(16, 17, pick(g == 9, 25, 12))
	switch g {
	case 9:
		off = 0x7f
	case 10:
		signBit = 11
	case 11:
		segment, mods = Range(17, 16), g.cachePolicy(14, 15, 13)
	}
	formats := make([]Format, len(segments))
	for i, name := range segments {
		f, offset := base.matching(segment, uint32(i)), modifier("offset", Range(signBit-1, 0))
		if name != "FLAT" {
			f, offset = f.with(scalar("saddr", 54, 48).off(off)), modifier("offset", Range(signBit, 0)).signed()
		}
		f.Encoding = name
		formats[i] = f.with(offset).with(mods...).with(flag("lds", 13))
	}
	return formats
}

func vflat() []Format {
	formats := make([]Format, len(segments))
	for i, name := range segments {
		formats[i] = format(name, 3, 24, 0b11101100|uint32(i), Range(21, 14),
			vector("vdst", 32), vector("vaddr", 64).enable(49), vector("vdata", 55),
			scalar("saddr", 6, 0).off(NullCode(12)),
			modifier("offset", Range(95, 72)).signed(), flag("scale_offset", 48)).with(temporalHints()...)
	}
	return formats
}
