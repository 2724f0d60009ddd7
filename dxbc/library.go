package dxbc

// LibraryHeader is the LIBH part of a model 4 or 5 library. It lists the LIBF
// parts, each of which is a nested container.
type LibraryHeader struct {
	Version   uint32 // 1
	Creator   string
	Flags     uint32
	Functions []LibraryFunction
}

// LibraryFunction is an export of a model 4 or 5 library.
type LibraryFunction struct {
	Profile uint32 // nonzero where the function also has Direct3D 9 code
	Name    string
}

func (l *LibraryHeader) code(c *coder) {
	const headerSize, rowSize = 20, 8
	c.selfContained(headerSize, func(h *heap) {
		var functions span
		var creator uint32
		c.linked(func() { c.u32(&l.Version, &creator, &l.Flags, &functions.count, &functions.offset) }, func() {
			// The creator's name lies between the rows and the names in them.
			first := true
			table(c, h, &functions, &l.Functions, rowSize, func(f *LibraryFunction) {
				if first {
					c.stringAt(h, &creator, &l.Creator)
				}
				first = false
				c.u32(&f.Profile)
				c.name(h, &f.Name)
			})
			c.stringAt(h, &creator, &l.Creator)
		})
	})
}

// FunctionSignature is the LFS0 part: a library function's result, under the
// function's name, and then its parameters.
type FunctionSignature struct{ Parameters []FunctionParameter }

// FunctionParameter is a row of a FunctionSignature.
type FunctionParameter struct {
	Name, Semantic string
	Type           VariableType
	Class          VariableClass
	Rows, Columns  uint32
	Interpolation  Interpolation
	Flags          ParameterFlags

	// Where the value starts, or NoSlot.
	InRegister, InComponent   uint32
	OutRegister, OutComponent uint32
}

func (f *FunctionSignature) code(c *coder) {
	const headerSize, rowSize = 8, 48
	c.selfContained(headerSize, func(h *heap) {
		var rows span
		c.linked(func() { c.span(&rows) }, func() {
			table(c, h, &rows, &f.Parameters, rowSize, func(p *FunctionParameter) { p.code(c, h) })
		})
	})
}

func (p *FunctionParameter) code(c *coder, h *heap) {
	c.name(h, &p.Name)
	var semantic uint32
	c.linked(func() { c.u32(&semantic) }, func() {
		if semantic != 0 || p.Semantic != "" {
			c.stringAt(h, &semantic, &p.Semantic)
		}
	})
	word(c, &p.Type)
	word(c, &p.Class)
	c.u32(&p.Rows, &p.Columns)
	word(c, &p.Interpolation)
	word(c, &p.Flags)
	c.u32(&p.InRegister, &p.InComponent, &p.OutRegister, &p.OutComponent)
}
