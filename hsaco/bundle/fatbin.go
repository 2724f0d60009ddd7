package bundle

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"

	"github.com/gpuobj/gpuobj/container"
)

// SectionName is the section of a host binary that holds its bundles, one for each source file.
const SectionName = ".hip_fatbin"

// ErrNoSection describes a host binary without [SectionName]. It may yet hold GPU code in another way.
var ErrNoSection = errors.New("the file has no " + SectionName + " section, and GPU code is read from no other")

// Placed is a bundle in a section. Host code holds its address, so it cannot move.
type Placed struct {
	Offset uint64
	// Size is what the bundle took up when it was read. It is not written.
	Size uint64
	*Bundle
}

// ParseSection reads the bundles of a section, which starts at offset base of its file.
func ParseSection(data []byte, base int) ([]Placed, error) {
	var list []Placed
	for rest, unpacked := data, 0; ; {
		if rest = bytes.TrimLeft(rest, "\x00"); len(rest) == 0 {
			return list, nil
		}
		offset := len(data) - len(rest)
		b, size, err := parse(rest, base+offset, unpacked)
		if err != nil {
			return nil, err
		}
		if b.Compression != nil {
			unpacked += len(b.Compression.plain)
		}
		list, rest = append(list, Placed{uint64(offset), uint64(size), b}), rest[size:]
	}
}

// MarshalSection returns a section's bytes, up to the end of its last bundle. It fails
// if a bundle runs into the next. size is that of the section, or zero if it has none yet: the
// last bundle is made to fill it where possible, since LLVM's tools read a stream to the end.
func MarshalSection(list []Placed, size uint64) ([]byte, error) {
	var w container.Writer
	for i, p := range list {
		if err := cmp.Or(container.FileSize.Check(int(p.Offset)), container.FileSize.Check(int(size))); err != nil {
			return nil, err
		}
		if uint64(len(w)) > p.Offset {
			start := list[i-1].Offset
			return nil, fmt.Errorf("the bundle at offset 0x%X needs %d bytes, but the next one leaves it %d and cannot move",
				start, uint64(len(w))-start, int64(p.Offset-start))
		}
		room := 0
		if i == len(list)-1 {
			room = int(size) - int(p.Offset)
		}
		data, err := p.marshal(room)
		if err != nil {
			return nil, err
		}
		w.Fill(int(p.Offset)-len(w), 0)
		w.Bytes(data)
	}
	return w, nil
}
