// Package dxbc reads and writes DXContainer files, the envelope of Direct3D
// shaders from model 4.0 (DXBC) to model 6 (DXIL).
//
// [Parse] gives a [Container] whose parts are plain structs, and
// [Container.MarshalBinary] gives back the same bytes. Sizes, offsets, string
// tables, the shader hash and the checksum follow any edit in between.
package dxbc

import (
	"cmp"
	"encoding/binary"
	"slices"

	"github.com/gpuobj/gpuobj/container"
)

const (
	headerSize     = 32
	partHeaderSize = 8
	checksumOffset = 4
	versionOffset  = 20
	fileSizeOffset = 24
)

// Container is a DXContainer file.
type Container struct {
	Checksum     Derived[Digest] // state zero for an unsigned container
	Major, Minor uint16
	FileSize     Derived[uint32]
	PartCount    Derived[uint32]
	Parts        []Part

	Trailer []byte // after the last part, within FileSize
	Overlay []byte // past FileSize, so outside the checksum

	// LostOffsets is the end of a damaged part table, from the first entry that
	// does not lead to a whole part. What it points at is in Trailer.
	LostOffsets []uint32
	// Damage says why Parse could not follow the header to its end.
	Damage error
}

// New returns a version 1.0 container, which is written signed.
func New(parts ...Part) *Container { return &Container{Major: 1, Parts: parts} }

// Part returns the first part with one of the names, or nil.
func (c *Container) Part(names ...string) *Part {
	for i := range c.Parts {
		if slices.Contains(names, c.Parts[i].Name) {
			return &c.Parts[i]
		}
	}
	return nil
}

// Find returns the body of the first part that has one of the names and a body
// of type B, or else the zero B.
func Find[B Body](c *Container, names ...string) B {
	for i := range c.Parts {
		if body, ok := c.Parts[i].Body.(B); ok && slices.Contains(names, c.Parts[i].Name) {
			return body
		}
	}
	var none B
	return none
}

// Parse reads a container, and fails only if data has no whole header and part
// table. Other faults are recorded in the Damage fields, and their bytes kept.
// The result shares memory with data.
func Parse(data []byte) (*Container, error) {
	return parse(data, place{fileSize: len(data), unpacked: new(int)})
}

// place is where a container or a part lies.
type place struct {
	offset int   // in the outermost file
	depth  int   // the number of containers around this one
	stage  Stage // of the container's DXIL program

	fileSize int  // of the outermost file, or as much of it as has been written
	unpacked *int // how many bytes of sources it has given so far
}

func (at place) plus(offset int) place {
	at.offset += offset
	return at
}

// inside returns the place of a container that lies at this one, in a part. It fails if that is
// too deep, as each level takes a checksum and a copy of up to the whole file.
func (at place) inside() (place, error) {
	at.depth++
	return at, cmp.Or(container.ContainerDepth.Check(at.depth), container.NestedSize.Check((1+at.depth)*at.fileSize))
}

func parse(data []byte, at place) (*Container, error) {
	in := container.NewCursor("container header", data, at.offset)
	if container.Detect(data) != container.DXContainer {
		in.Failf("the file does not start with %q", container.MagicDXContainer)
	}
	in.Seek(checksumOffset)
	c := &Container{Checksum: Derived[Digest]{Stated: true, At: at.offset + checksumOffset}}
	copy(c.Checksum.Value[:], in.Bytes(len(Digest{})))
	c.Major, c.Minor = in.U16(), in.U16()
	c.FileSize = Derived[uint32]{At: at.offset + in.Pos(), Value: in.U32()}
	c.PartCount = Derived[uint32]{At: at.offset + in.Pos(), Value: in.U32()}
	offsets := make([]uint32, in.Count(uint64(c.PartCount.Value), 4))
	for i := range offsets {
		offsets[i] = in.U32()
	}
	if err := in.Err(); err != nil {
		return nil, err
	}

	end := c.split(data, offsets, at.offset)
	size := len(data)
	if stated := int(c.FileSize.Value); end <= stated && stated <= size {
		size = stated
	} else {
		c.FileSize.Stated = true
		if c.Damage == nil {
			c.Damage = container.Errorf("container header", c.FileSize.At,
				"the size is given as %d bytes, but the file has %d", stated, size)
		}
	}
	c.Trailer, c.Overlay = data[end:size:size], data[size:]
	c.Checksum.Stated = c.Checksum.Value == Digest{} || c.Checksum.Value != Checksum(data[:size])

	at.stage = c.stage()
	for i := range c.Parts {
		p := &c.Parts[i]
		p.decode(at.plus(int(p.Offset.Value) + partHeaderSize))
	}
	programs := c.hasher()
	for i := range c.Parts {
		if h, ok := c.Parts[i].Body.(*Hash); ok {
			h.resolve(programs, &ledger{policy: settle})
		}
	}
	return c, nil
}

// split cuts data into raw parts, and returns where the last one ends.
func (c *Container) split(data []byte, offsets []uint32, base int) int {
	end := headerSize + 4*len(offsets)
	c.Parts = slices.Grow(c.Parts, min(len(offsets), (len(data)-end)/partHeaderSize))
	for i, offset := range offsets {
		start := int(offset)
		in := container.NewCursor("part", data, base)
		in.Seek(start)
		if start < end {
			in.Failf("it starts before %#x, where what precedes it ends", base+end)
		}
		name := string(in.Bytes(4))
		content := in.Bytes(int(in.U32()))
		if in.Err() != nil {
			c.LostOffsets, c.Damage = offsets[i:], in.Err()
			break
		}
		c.Parts = append(c.Parts, Part{
			Name:   name,
			Body:   Raw(content),
			Gap:    data[end:start:start],
			Offset: Derived[uint32]{Value: offset, At: base + headerSize + 4*i},
			Size:   Derived[uint32]{Value: uint32(len(content)), At: base + start + 4},
		})
		end = in.Pos()
	}
	return end
}

// stage returns the DXIL program's stage, which the oldest PSV0 needs and does not hold.
func (c *Container) stage() Stage {
	if p := Find[*Program](c, "DXIL"); p != nil {
		return p.Stage
	}
	if raw := Find[Raw](c, "DXIL"); len(raw) >= 4 {
		return Stage(binary.LittleEndian.Uint16(raw[2:]))
	}
	return StagePixel
}

// MarshalBinary writes the container.
func (c *Container) MarshalBinary() ([]byte, error) {
	data, _, err := c.Encode()
	return data, err
}

// Encode writes the container, and lists the stated values that differ from the computed ones.
func (c *Container) Encode() ([]byte, []Mismatch, error) {
	var log ledger
	data, err := c.encode(&log, 0, 0)
	return data, log.mismatches, err
}

// encode takes how many bytes the containers around this one hold already.
func (c *Container) encode(log *ledger, depth, held int) ([]byte, error) {
	if err := container.ContainerDepth.Check(depth); err != nil {
		return nil, err
	}
	count := len(c.Parts) + len(c.LostOffsets)
	contents, total, writer := make([]encoded, len(c.Parts)), headerSize+4*count, c.writer(log, depth)
	for i := range c.Parts {
		var err error
		writer.fileSize = held + total
		if contents[i], err = c.Parts[i].encode(writer); err != nil {
			return nil, err
		}
		total += partHeaderSize + max(contents[i].size(), int(c.Parts[i].Size.Value))
		if err := container.FileSize.Check(held + total); err != nil {
			return nil, err
		}
	}

	out := make(container.Writer, headerSize+4*count, total)
	for i, content := range contents {
		p := &c.Parts[i]
		out.Bytes(p.Gap)
		offset := log.room("PartOffsets", &p.Offset, len(out))
		out.Patch32(headerSize+4*i, offset)
		size := log.size(p, content.size())
		if err := container.FileSize.Check(max(len(out), int(offset)) + int(size)); err != nil {
			return nil, err
		}
		out.Fill(int(offset)-len(out), 0)
		out.Text(p.Name)
		out.U32(size)
		for _, piece := range content {
			out.Bytes(piece)
		}
		out.Fill(int(size)-content.size(), 0)
	}
	for i, offset := range c.LostOffsets {
		out.Patch32(headerSize+4*(len(c.Parts)+i), offset)
	}
	out.Bytes(c.Trailer)

	copy(out, container.MagicDXContainer)
	out.Patch32(versionOffset, uint32(c.Major)|uint32(c.Minor)<<16)
	out.Patch32(fileSizeOffset, log.room("FileSize", &c.FileSize, len(out)))
	out.Patch32(fileSizeOffset+4, resolve(log, "PartCount", &c.PartCount, uint32(count)))
	sum := c.Checksum.Value
	if !c.Checksum.Stated || !c.Unsigned() && !sum.IsBypass() {
		sum = resolve(log, "the checksum", &c.Checksum, Checksum(out))
	}
	copy(out[checksumOffset:], sum[:])
	return append(out, c.Overlay...), nil
}

// writer returns the coder that each part starts from.
func (c *Container) writer(log *ledger, depth int) coder {
	return coder{log: log, programs: c.hasher(), place: place{depth: depth, stage: c.stage()}}
}

// Unsigned reports whether the checksum is stated as zero, as it is before validation.
func (c *Container) Unsigned() bool { return c.Checksum.Stated && c.Checksum.Value == Digest{} }

// code lets a container be the body of a part, as each function of a model 4 library is.
func (c *Container) code(k *coder) {
	var err error
	if k.reading() {
		var nested *Container
		var at place
		if at, err = k.inside(); err == nil {
			nested, err = parse(k.in.Rest(), at)
		}
		if err == nil {
			*c = *nested
		}
	} else {
		k.out, err = c.encode(k.log, k.depth+1, k.fileSize)
	}
	k.fail(err)
}
