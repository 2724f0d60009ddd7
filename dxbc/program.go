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
	c.visit(programMagicOffset+offset, func() { c.bytes(&p.Bitcode, n) })
	size.is((c.pos() + 3) / 4)
}

func (f *Features) code(c *coder) { number(c, f, 8) }

// DebugName is the ILDN part: the name of the shader's PDB.
type DebugName struct {
	Flags  uint16
	Length Derived[uint32]
	Name   string
}

func (d *DebugName) code(c *coder) {
	c.u16(&d.Flags)
	c.derived("NameLength", &d.Length, 2).is(len(d.Name))
	c.cstring(&d.Name)
}

// CompilerVersion is the VERS part.
type CompilerVersion struct {
	Major, Minor  uint16
	Flags         VersionFlags
	CommitCount   uint32
	StringsSize   Derived[uint32]
	CommitSHA     string
	CustomVersion string
}

func (v *CompilerVersion) code(c *coder) {
	c.u16(&v.Major, &v.Minor)
	word(c, &v.Flags)
	c.u32(&v.CommitCount)
	size, start := c.derived("ContentSizeInBytes", &v.StringsSize, 4), c.pos()
	for _, s := range [...]*string{&v.CommitSHA, &v.CustomVersion} {
		if !c.reading() || c.pos()-start < int(v.StringsSize.Value) { // early compilers wrote fewer
			c.cstring(s)
		}
	}
	size.is(c.pos() - start)
}

// Statistics is the STAT part of models 4 and 5, indexed by Counter. Model 4
// has the counters before CounterGSInstances.
type Statistics []uint32

func (s *Statistics) code(c *coder) {
	n := 0
	if c.reading() {
		n = min(c.in.Len()/4, int(NumCounters))
	}
	c.words((*[]uint32)(s), n)
}
