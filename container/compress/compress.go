// Package compress packs and unpacks the zlib and zstd streams that binaries embed.
// It stands apart from package container so that formats without compression do
// not link the codecs.
package compress

import (
	"bytes"
	"compress/zlib"
	"fmt"
	"io"

	"github.com/klauspost/compress/zstd"

	"github.com/gpuobj/gpuobj/container"
)

// Method is a compression format, numbered as LLVM numbers them.
type Method uint16

// The methods.
const (
	Zlib Method = iota
	Zstd
)

func (m Method) unknown() error { return fmt.Errorf("compression method %d is not supported", m) }

// Decompress unpacks a stream that its header says holds size bytes. Memory grows
// with the bytes that really arrive, never with the claim.
func (m Method) Decompress(packed []byte, size int) ([]byte, error) {
	if err := container.DecompressedSize.Check(size); err != nil {
		return nil, err
	}
	stream, err := m.reader(bytes.NewReader(packed))
	if err != nil {
		return nil, err
	}
	defer stream.Close()
	data, err := io.ReadAll(io.LimitReader(stream, int64(size)+1))
	if err != nil {
		return nil, err
	}
	if len(data) != size {
		return nil, fmt.Errorf("the stream does not unpack to the stated %d bytes", size)
	}
	return data, nil
}

func (m Method) reader(packed io.Reader) (io.ReadCloser, error) {
	switch m {
	case Zlib:
		return zlib.NewReader(packed)
	case Zstd:
		decoder, err := zstd.NewReader(packed, zstd.WithDecoderConcurrency(1))
		if err != nil {
			return nil, err
		}
		return decoder.IOReadCloser(), nil
	}
	return nil, m.unknown()
}

// Compress packs data. The same data always gives the same stream.
func (m Method) Compress(data []byte) ([]byte, error) {
	switch m {
	case Zlib:
		var packed bytes.Buffer
		stream := zlib.NewWriter(&packed)
		if _, err := stream.Write(data); err != nil {
			return nil, err
		}
		err := stream.Close()
		return packed.Bytes(), err
	case Zstd:
		// An edited bundle has to fit where the old one stood, so size matters most.
		encoder, err := zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1),
			zstd.WithEncoderLevel(zstd.SpeedBestCompression), zstd.WithEncoderCRC(false), zstd.WithZeroFrames(true))
		if err != nil {
			return nil, err
		}
		return encoder.EncodeAll(data, nil), nil
	}
	return nil, m.unknown()
}
