package dxbc

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/gpuobj/gpuobj/container"
)

// These methods change whole parts by name, as llvm-objcopy does. A signed
// container stays signed, and a shader hash that was right stays right.

func (c *Container) existing(name string) (*Part, error) {
	if p := c.Part(name); p != nil {
		return p, nil
	}
	return nil, fmt.Errorf("part '%s' not found", name)
}

// Section returns the content of the first part with that name. For DXIL that is
// the bitcode alone, which other tools can read.
func (c *Container) Section(name string) ([]byte, error) {
	p, err := c.existing(name)
	if err != nil {
		return nil, err
	}
	if program, ok := p.Body.(*Program); ok && name == "DXIL" {
		return program.Bitcode, nil
	}
	return joined(p.encode(c.writer(new(ledger), 0)))
}

// AddSection appends a part.
func (c *Container) AddSection(name string, content []byte) error {
	if len(name) != 4 {
		return fmt.Errorf("the part name %q does not have four bytes", name)
	}
	if c.Part(name) != nil {
		return fmt.Errorf("part '%s' exists already", name)
	}
	c.Parts = append(c.Parts, c.parsePart(name, content))
	return c.rearrange()
}

// UpdateSection replaces the content of the first part with that name. A program
// also takes bare bitcode, and then keeps its header.
func (c *Container) UpdateSection(name string, content []byte) error {
	p, err := c.existing(name)
	if err != nil {
		return err
	}
	if old, ok := p.Body.(*Program); ok && container.Detect(content) == container.Bitcode {
		program := *old
		program.Bitcode, program.Size, program.BitcodeSize = content, Derived[uint32]{}, Derived[uint32]{}
		*p = Part{Name: name, Body: &program}
	} else {
		*p = c.parsePart(name, content)
	}
	return c.rearrange()
}

func (c *Container) parsePart(name string, content []byte) Part {
	p := Part{Name: name, Body: Raw(content)}
	p.decode(place{stage: c.stage()})
	return p
}

// RemoveSections drops the parts whose names match.
func (c *Container) RemoveSections(match func(name string) bool) error {
	if h := Find[*Hash](c, "HASH"); h != nil && h.Flags&HashIncludesSource != 0 && match("ILDB") {
		h.Digest = State(h.resolve(c.hasher(), new(ledger))) // the PDB still goes by it
	}
	before := len(c.Parts)
	if c.Parts = slices.DeleteFunc(c.Parts, func(p Part) bool { return match(p.Name) }); len(c.Parts) == before {
		return nil
	}
	return c.rearrange()
}

// rearrange forgets what belonged to the former layout.
func (c *Container) rearrange() error {
	if len(c.LostOffsets) > 0 {
		return c.Damage
	}
	c.FileSize.Stated = false
	for i := range c.Parts {
		if p := &c.Parts[i]; len(bytes.Trim(p.Gap, "\x00")) == 0 {
			p.Gap = nil
		}
	}
	return nil
}
