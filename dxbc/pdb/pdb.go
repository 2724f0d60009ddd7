// Package pdb reads and writes the program databases that DXC makes for shaders.
// Each holds a container with the shader's debug information, sources and arguments.
package pdb

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/gpuobj/gpuobj/container"
	"github.com/gpuobj/gpuobj/dxbc"
)

// The streams that have a meaning here.
const (
	infoStream      = 1
	containerStream = 5
)

// What DXC writes.
const (
	UsualBlockSize = 512
	UsualVersion   = 20000404
	// UsualTables is an empty table of named streams.
	UsualTables = "\x00\x00\x00\x00" + "\x00\x00\x00\x00" + "\x01\x00\x00\x00" +
		"\x00\x00\x00\x00" + "\x00\x00\x00\x00" + "\x00\x00\x00\x00" + "\x00\x00\x00\x00"
)

// File is a shader's program database.
type File struct {
	BlockSize               uint32
	Version, Signature, Age uint32
	GUID                    dxbc.Derived[dxbc.Digest] // the digest of the container's HASH part
	Tables                  []byte                    // the rest of the information stream
	Container               *dxbc.Container
	Streams                 []Stream // any others that are not empty

	// Original is the file as a producer laid out its blocks, where that is not as
	// DXC does. It is used only while it still holds the same streams.
	Original []byte
}

// Stream is a stream that the package does not interpret.
type Stream struct {
	Index uint16
	Data  []byte
}

// New returns a database for c, as DXC would write it.
func New(c *dxbc.Container) *File {
	return &File{BlockSize: UsualBlockSize, Version: UsualVersion, Age: 1, Tables: []byte(UsualTables), Container: c}
}

// Parse reads a database. The offsets in its container count from that container's start.
func Parse(data []byte) (*File, error) {
	m, err := parseMSF(data)
	if err != nil {
		return nil, err
	}
	if len(m.streams) <= containerStream || container.Detect(m.streams[containerStream]) != container.DXContainer {
		return nil, container.Errorf("PDB", 0, "stream %d holds no shader container", containerStream)
	}
	f := &File{BlockSize: m.blockSize}
	if f.Container, err = dxbc.Parse(m.streams[containerStream]); err != nil {
		return nil, err
	}
	info := container.NewCursor("PDB information stream", m.streams[infoStream], 0)
	f.Version, f.Signature, f.Age = info.U32(), info.U32(), info.U32()
	copy(f.GUID.Value[:], info.Bytes(len(f.GUID.Value)))
	if f.Tables = info.Rest(); info.Err() != nil {
		return nil, info.Err()
	}
	digest, _ := f.shaderHash()
	f.GUID.Stated = f.GUID.Value != digest
	for i, stream := range m.streams {
		if len(stream) > 0 && i != infoStream && i != containerStream {
			f.Streams = append(f.Streams, Stream{uint16(i), stream})
		}
	}
	if written, err := m.marshal(); err != nil || !bytes.Equal(written, data) {
		f.Original = data
	}
	return f, nil
}

func (f *File) shaderHash() (digest dxbc.Digest, known bool) {
	const flagsSize = 4
	part, _ := f.Container.Section("HASH")
	if len(part) < flagsSize+len(digest) {
		return digest, false
	}
	return dxbc.Digest(part[flagsSize:]), true
}

// MarshalBinary writes the database.
func (f *File) MarshalBinary() ([]byte, error) {
	data, _, err := f.Encode()
	return data, err
}

// Encode writes the database, and lists the stated values that differ from the computed ones.
func (f *File) Encode() ([]byte, []dxbc.Mismatch, error) {
	if f.Container == nil {
		return nil, nil, errors.New("a PDB needs a container")
	}
	shader, mismatches, err := f.Container.Encode()
	if err != nil {
		return nil, nil, err
	}
	guid, known := f.shaderHash()
	if f.GUID.Stated && f.GUID.Value != guid {
		if known {
			mismatches = append(mismatches, dxbc.Mismatch{
				Field: "the GUID", At: f.GUID.At, Stated: f.GUID.Value.String(), Computed: guid.String(),
			})
		}
		guid = f.GUID.Value
	}
	var info container.Writer
	info.U32(f.Version)
	info.U32(f.Signature)
	info.U32(f.Age)
	info.Bytes(guid[:])
	info.Bytes(f.Tables)

	m := msf{blockSize: f.BlockSize, streams: [][]byte{infoStream: info, containerStream: shader}}
	for _, s := range f.Streams {
		for len(m.streams) <= int(s.Index) {
			m.streams = append(m.streams, nil)
		}
		if m.streams[s.Index] != nil {
			return nil, nil, fmt.Errorf("stream %d is taken", s.Index)
		}
		m.streams[s.Index] = s.Data
	}
	if original, err := parseMSF(f.Original); err == nil && original.equal(m) {
		return f.Original, mismatches, nil
	}
	data, err := m.marshal()
	return data, mismatches, err
}
