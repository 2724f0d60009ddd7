package dxbc

import "bytes"

// Program is a DXIL module with its header: the DXIL, ILDB (with debug
// information) and STAT (reflection) parts.
type Program struct {
	Stage                Stage
	Major, Minor         uint8 // the shader model
	DXILMajor, DXILMinor uint8
	Bitcode              []byte

	Size        Derived[uint32] // of the part, in 32-bit words
	BitcodeSize Derived[uint32]
}

const (
	programMagic       = "DXIL"
	programMagicOffset = 8
	bitcodeOffset      = 16 // from the magic
)

func isProgram(content []byte) bool {
	return len(content) > programMagicOffset && bytes.HasPrefix(content[programMagicOffset:], []byte(programMagic))
}

func (p *Program) code(c *coder) {
	c.packed(bitField{&p.Minor, 4}, bitField{&p.Major, 4})
	c.skip(1)
	number(c, &p.Stage, 2)
	size := c.derived("the program's Size", &p.Size, 4)
	c.array([]byte(programMagic))
	c.u8(&p.DXILMinor, &p.DXILMajor)
	c.skip(2)
	offset := c.implied(bitcodeOffset, 4)
	n := c.derived("DXILSize", &p.BitcodeSize, 4).is(len(p.Bitcode))
	c.visit(programMagicOffset+offset, func() { c.lastBytes(&p.Bitcode, n) })
	size.is((c.pos() + 3) / 4)
}
