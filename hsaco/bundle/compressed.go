package bundle

import (
	"bytes"
	"crypto/md5"
	"fmt"
	"slices"

	"github.com/gpuobj/gpuobj/container"
	"github.com/gpuobj/gpuobj/container/compress"
)

// Compression describes the wrapper of a compressed bundle.
type Compression struct {
	// Version is 1, 2 or 3. Version 2 adds the total size, and 3 widens both sizes to 64 bits.
	Version uint16
	Method  compress.Method
	// Original is the wrapper as it was read, since no two compressors give the same stream.
	// It is written only while it has this version and method and unpacks to the bundle's bytes.
	Original []byte
	// Trailer is whatever follows the wrapper in a file of its own.
	Trailer []byte
}

const hashSize = 8

// decompress unpacks the wrapper that data starts with, and returns the wrapper's size.
func decompress(data []byte, base int) (wrapper *Compression, plain []byte, size int, err error) {
	c := container.NewCursor("compressed bundle", data, base)
	c.Bytes(len(container.MagicCompressedBundle))
	wrapper = &Compression{Version: c.U16(), Method: compress.Method(c.U16())}
	var total, plainSize uint64
	switch wrapper.Version {
	case 1:
		total, plainSize = uint64(len(data)), uint64(c.U32())
	case 2:
		total, plainSize = uint64(c.U32()), uint64(c.U32())
	case 3:
		total, plainSize = c.U64(), c.U64()
	default:
		c.Failf("version %d is not supported", wrapper.Version)
	}
	c.Bytes(hashSize)
	start := c.Pos()
	stream := c.Bytes(c.Count(total-uint64(start), 1))
	if c.Err() != nil {
		return nil, nil, 0, c.Err()
	}
	size = len(stream)
	if wrapper.Version == 1 {
		size, err = wrapper.Method.StreamSize(stream)
	}
	if err == nil {
		plain, err = wrapper.Method.Decompress(stream[:size], int(plainSize))
	}
	if err != nil {
		return nil, nil, 0, fmt.Errorf("compressed bundle at offset 0x%X: %w", base+start, err)
	}
	size += start
	wrapper.Original = data[:size]
	return wrapper, plain, size, nil
}

func (c *Compression) compress(plain []byte) ([]byte, error) {
	if old, unpacked, size, err := decompress(c.Original, 0); err == nil && size == len(c.Original) &&
		old.Version == c.Version && old.Method == c.Method && bytes.Equal(unpacked, plain) {
		return slices.Concat(c.Original, c.Trailer), nil
	}
	stream, err := c.Method.Compress(plain)
	if err != nil {
		return nil, err
	}
	var w container.Writer
	w.Text(container.MagicCompressedBundle)
	w.U16(c.Version)
	w.U16(uint16(c.Method))
	rest := len(w) + hashSize + len(stream)
	switch c.Version {
	case 1:
		w.U32(uint32(len(plain)))
	case 2:
		w.U32(uint32(rest + 8))
		w.U32(uint32(len(plain)))
	case 3:
		w.U64(uint64(rest + 16))
		w.U64(uint64(len(plain)))
	default:
		return nil, fmt.Errorf("compressed bundles have versions 1 to 3, not %d", c.Version)
	}
	hash := md5.Sum(plain)
	return slices.Concat(w, hash[:hashSize], stream, c.Trailer), nil
}
