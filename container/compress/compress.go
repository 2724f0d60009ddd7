// Package compress packs and unpacks the zlib and zstd streams that binaries embed.
// It stands apart from package container so that formats without compression do
// not link the codecs.
package compress

import (
	"bytes"
	"compress/zlib"
	"errors"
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
	const growth = 32 // few streams hold more than this many times their size, so few are copied
	var data []byte
	for len(data) < size && err == nil {
		more := make([]byte, min(growth*max(len(packed), len(data), 1), size))
		_, err = io.ReadFull(stream, more[copy(more, data):])
		data = more
	}
	var extra int64
	if err == nil {
		extra, err = io.Copy(io.Discard, io.LimitReader(stream, 1)) // which checks the stream's end
	}
	if extra > 0 || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return nil, fmt.Errorf("the stream does not unpack to the stated %d bytes", size)
	} else if err != nil {
		return nil, err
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
