package compress

import (
	"bytes"
	"io"

	"github.com/klauspost/compress/zstd"

	"github.com/gpuobj/gpuobj/container"
)

// StreamSize returns the length of the stream that packed starts with, for a format that does not record it.
func (m Method) StreamSize(packed []byte) (int, error) {
	if m == Zstd {
		return zstdFrameSize(packed)
	}
	rest := bytes.NewReader(packed)
	stream, err := m.reader(rest)
	if err != nil {
		return 0, err
	}
	defer stream.Close()
	_, err = io.Copy(io.Discard, io.LimitReader(stream, int64(container.DecompressedSize.Max)+1))
	return len(packed) - rest.Len(), err
}

// zstdFrameSize walks a frame's blocks, since the decoder reads on into whatever follows.
func zstdFrameSize(packed []byte) (int, error) {
	const repeatedByte, checksumSize = 1, 4
	var frame zstd.Header
	if err := frame.Decode(packed); err != nil {
		return 0, err
	}
	c := container.NewCursor("zstd frame", packed, 0)
	c.Bytes(frame.HeaderSize)
	for last := false; !last && c.Err() == nil; {
		block := int(c.U16()) | int(c.U8())<<16
		size := block >> 3
		if block>>1&3 == repeatedByte {
			size = 1
		}
		c.Bytes(size)
		last = block&1 != 0
	}
	if frame.HasCheckSum {
		c.Bytes(checksumSize)
	}
	return c.Pos(), c.Err()
}
