package dxbc

// Interfaces is the IFCE part: the classes that a model 5 shader can be linked with at run time.
type Interfaces struct {
	Slots     []InterfaceSlot
	Types     []ClassType
	Instances []ClassInstance
	Reserved  uint64 // fxc leaves it uninitialised
}

// InterfaceSlot is an interface variable, with the classes that may be bound to it.
type InterfaceSlot struct {
	Count   uint32 // of slots: the length of an array, or 1
	Choices []ClassChoice
}

// ClassChoice pairs a class with the function table that the code then calls through.
type ClassChoice struct {
	Type  uint16 // indexes Interfaces.Types
	Table uint32
}

// ClassType is a class, with what each of its instances takes up.
type ClassType struct {
	Name               string
	Reserved           uint16
	Stride             uint16 // in a constant buffer, in registers
	Textures, Samplers uint16
}

// ClassInstance is a variable of a class, or an array of them, and where its members start.
type ClassInstance struct {
	Name             string
	Type             uint16 // indexes Interfaces.Types
	Count            uint16
	Buffer, Offset   uint16 // a constant buffer, and a register in it
	Texture, Sampler uint16 // or NoClassSlot
}

// NoClassSlot stands where a ClassInstance has no register.
const NoClassSlot = 0xFFFF

func (f *Interfaces) code(c *coder) {
	const slotSize, typeSize, instanceSize = 16, 12, 16
	total := 0
	for _, s := range f.Slots {
		total += int(s.Count)
	}
	instances, types, slots := c.implied(len(f.Instances), 4), c.implied(len(f.Types), 4), c.implied(len(f.Slots), 4)
	c.implied(total, 4)
	instancesAt, typesAt, slotsAt := c.offset32(), c.offset32(), c.offset32()
	number(c, &f.Reserved, 8)

	// What the rows point at follows them all, each item on a multiple of four bytes.
	var choices, typeNames, instanceNames []func()
	later := func(queue *[]func(), n int, fields func()) {
		at := c.offset32()
		*queue = append(*queue, func() {
			c.out.Align(4, fxcFiller)
			at.leadsToAny(n, fields)
		})
	}
	slotsAt.leadsToAny(slots, func() {
		list(c, &f.Slots, slots, slotSize, func(s *InterfaceSlot) {
			c.u32(&s.Count)
			n := c.implied(len(s.Choices), 4)
			later(&choices, n, func() { list(c, &s.Choices, n, 2, func(choice *ClassChoice) { c.u16(&choice.Type) }) })
			later(&choices, n, func() {
				for i := range s.Choices {
					c.u32(&s.Choices[i].Table)
				}
			})
		})
	})
	typesAt.leadsToAny(types, func() {
		list(c, &f.Types, types, typeSize, func(t *ClassType) {
			later(&typeNames, 1, func() { c.cstring(&t.Name) })
			c.u16(&t.Reserved, &t.Stride, &t.Textures, &t.Samplers)
		})
	})
	instancesAt.leadsToAny(instances, func() {
		list(c, &f.Instances, instances, instanceSize, func(v *ClassInstance) {
			later(&instanceNames, 1, func() { c.cstring(&v.Name) })
			c.u16(&v.Type, &v.Count, &v.Buffer, &v.Offset, &v.Texture, &v.Sampler)
		})
	})
	for _, queue := range [...][]func(){choices, instanceNames, typeNames} {
		for i := 0; i < len(queue) && c.error() == nil; i++ {
			queue[i]()
		}
	}
}
