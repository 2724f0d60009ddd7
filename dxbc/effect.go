package dxbc

import (
	"bytes"
	"encoding/binary"
	"iter"

	"github.com/gpuobj/gpuobj/container"
)

// Effect is the FX10 part of a compiled effect, cut at the shaders in it. Its other
// records are not interpreted, and point past the shaders, so each shader has to
// keep its size.
type Effect []EffectPiece

// EffectPiece is some of an effect's own bytes, which end with the size of the
// shader that follows. The last piece has no shader.
type EffectPiece struct {
	Records []byte
	Shader  *Container
}

// precededBySize reports whether records ends with the size n.
func precededBySize(records []byte, n int) bool {
	return len(records) >= 4 && binary.LittleEndian.Uint32(records[len(records)-4:]) == uint32(n)
}

func (e *Effect) code(c *coder) {
	if c.reading() {
		e.cut(c)
		return
	}
	for i, piece := range *e {
		if c.array(piece.Records); piece.Shader == nil {
			continue
		}
		shader := c.capture(func() { piece.Shader.code(c) })
		if c.array(shader); !precededBySize(piece.Records, len(shader)) {
			c.failf("shader %d now has %d bytes, but a shader in an effect has to keep its size", i, len(shader))
		}
	}
}

func (e *Effect) cut(c *coder) {
	inside, err := c.inside()
	if c.fail(err); err != nil {
		return
	}
	data, done := c.in.Rest(), 0
	for at, shader := range scan(data, inside) {
		if size := int(shader.FileSize.Value); precededBySize(data[done:at], size) {
			*e, done = append(*e, EffectPiece{data[done:at:at], shader}), at+size
		}
	}
	*e = append(*e, EffectPiece{Records: data[done:]})
}

// scan finds the containers in data, with their positions. It stops at one that is
// damaged, so that it reads each byte once.
func scan(data []byte, at place) iter.Seq2[int, *Container] {
	return func(yield func(int, *Container) bool) {
		for pos := 0; ; {
			skipped := bytes.Index(data[pos:], []byte(container.MagicDXContainer))
			if pos += skipped; skipped < 0 || len(data)-pos < headerSize {
				return
			}
			if binary.LittleEndian.Uint32(data[pos+versionOffset:]) != 1 {
				pos++
				continue
			}
			inner, err := parse(data[pos:], at.plus(pos))
			if err != nil || inner.Damage != nil {
				return
			}
			if inner.Overlay = nil; !yield(pos, inner) {
				return
			}
			pos += int(inner.FileSize.Value)
		}
	}
}

// Nested returns the containers that the part's structure holds.
func (p *Part) Nested() (found []*Container) {
	switch body := p.Body.(type) {
	case *Container:
		found = append(found, body)
	case *Effect:
		for _, piece := range *body {
			if piece.Shader != nil {
				found = append(found, piece.Shader)
			}
		}
	}
	return found
}

// Embedded returns the containers inside this one: those that are Nested, and
// copies of those within raw parts, such as the library that Direct2D keeps in PRIV.
func (c *Container) Embedded() (found []*Container) {
	inside, overLimit := place{fileSize: c.rawSize(), unpacked: new(int)}.inside()
	for i := range c.Parts {
		found = append(found, c.Parts[i].Nested()...)
		if raw, ok := c.Parts[i].Body.(Raw); ok && overLimit == nil {
			for _, inner := range scan(raw, inside) {
				found = append(found, inner)
			}
		}
	}
	return found
}

func (c *Container) rawSize() (size int) {
	for i := range c.Parts {
		raw, _ := c.Parts[i].Body.(Raw)
		size += len(raw)
	}
	return size
}
