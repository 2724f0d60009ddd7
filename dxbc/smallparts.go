package dxbc

func (v *Features) code(c *coder) { number(c, v, 8) }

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
