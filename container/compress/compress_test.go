package compress_test

import (
	"bytes"
	"testing"

	"github.com/gpuobj/gpuobj/container/compress"
)

func TestOnlyTheStatedSizeUnpacks(t *testing.T) {
	for _, method := range []compress.Method{compress.Zlib, compress.Zstd} {
		for _, data := range [][]byte{nil, bytes.Repeat([]byte("s_nop 0\n"), 500)} {
			packed, err := method.Compress(data)
			if err != nil {
				t.Fatal(err)
			}
			if got, err := method.Decompress(packed, len(data)); err != nil || !bytes.Equal(got, data) {
				t.Errorf("method %d: %d bytes came back as %d: %v", method, len(data), len(got), err)
			}
			for _, size := range []int{len(data) - 1, len(data) + 1, 1<<31 - 1} {
				if _, err := method.Decompress(packed, size); err == nil {
					t.Errorf("method %d: %d bytes passed for %d", method, len(data), size)
				}
			}
		}
	}
}

func TestAStreamThatEndsBadly(t *testing.T) {
	data := bytes.Repeat([]byte("s_nop 0\n"), 50_000) // its room grows more than once
	for _, method := range []compress.Method{compress.Zlib, compress.Zstd} {
		packed, err := method.Compress(data)
		if err != nil {
			t.Fatal(err)
		}
		if got, err := method.Decompress(packed, len(data)); err != nil || !bytes.Equal(got, data) {
			t.Errorf("method %d: %d bytes came back as %d: %v", method, len(data), len(got), err)
		}
		if _, err := method.Decompress(packed[:len(packed)-1], len(data)); err == nil {
			t.Errorf("method %d: a stream that is cut short passed", method)
		}
		packed[len(packed)-1] ^= 1
		if _, err := method.Decompress(packed, len(data)); err == nil && method == compress.Zlib {
			t.Error("a wrong checksum passed")
		}
	}
}
