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

	plain []byte // what Original unpacked to, if Parse read it
}

const hashSize = 8

// headerSizes is indexed by version.
var headerSizes = [...]int{1: 20, 2: 24, 3: 32}

// decompress unpacks the wrapper that data starts with, and returns the wrapper's size. The
// bytes that have been unpacked from the same file count towards the limit.
func decompress(data []byte, base, unpacked int) (wrapper *Compression, plain []byte, size int, err error) {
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
	if err = container.DecompressedSize.Check(int(plainSize)); err == nil {
		err = container.DecompressedSize.Check(unpacked + int(plainSize))
	}
	if err == nil && wrapper.Version == 1 {
		size, err = wrapper.Method.StreamSize(stream)
	}
	if err == nil {
		plain, err = wrapper.Method.Decompress(stream[:size], int(plainSize))
	}
	if err != nil {
		return nil, nil, 0, fmt.Errorf("compressed bundle at offset 0x%X: %w", base+start, err)
	}
	size += start
	wrapper.Original, wrapper.plain = data[:size], plain
	return wrapper, plain, size, nil
}

func (c *Compression) compress(plain []byte, room int) ([]byte, error) {
	if old, unpacked, size, err := decompress(c.Original, 0, 0); err == nil && size == len(c.Original) &&
		old.Version == c.Version && old.Method == c.Method && bytes.Equal(unpacked, plain) {
		return slices.Concat(c.Original, c.Trailer), nil
	}
	if c.Version < 1 || int(c.Version) >= len(headerSizes) {
		return nil, fmt.Errorf("compressed bundles have versions 1 to 3, not %d", c.Version)
	}
	stream, err := c.Method.Compress(plain)
	if err != nil {
		return nil, err
	}
	if c.Method == compress.Zstd && c.Version > 1 {
		stream = appendSkippable(stream, room-headerSizes[c.Version]-len(stream))
	}
	var w container.Writer
	w.Text(container.MagicCompressedBundle)
	w.U16(c.Version)
	w.U16(uint16(c.Method))
	switch total := headerSizes[c.Version] + len(stream); c.Version {
	case 1:
		w.U32(uint32(len(plain)))
	case 2:
		w.U32(uint32(total))
		w.U32(uint32(len(plain)))
	case 3:
		w.U64(uint64(total))
		w.U64(uint64(len(plain)))
	}
	hash := md5.Sum(plain)
	return slices.Concat(w, hash[:hashSize], stream, c.Trailer), nil
}

// appendSkippable lengthens a zstd stream by size bytes, if a frame that decoders skip fits in those.
func appendSkippable(stream container.Writer, size int) []byte {
	const magic, headerSize = 0x184d2a50, 8
	if size >= headerSize {
		stream.U32(magic)
		stream.U32(uint32(size - headerSize))
		stream.Fill(size-headerSize, 0)
	}
	return stream
}
