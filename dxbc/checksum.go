package dxbc

import (
	"bytes"
	"crypto/md5"
	"encoding"
	"encoding/binary"
	"encoding/hex"
)

// Digest is a container checksum or a shader hash.
type Digest [16]byte

func (d Digest) String() string { return hex.EncodeToString(d[:]) }

// IsBypass reports whether d is one of the two checksums that Direct3D takes without computing one.
func (d Digest) IsBypass() bool {
	return (d[0] == 1 || d[0] == 2) && bytes.Count(d[:], d[:1]) == len(d)
}

// Checksum returns the value that signs a container: the MD5 rounds over all that
// follows the checksum field, with a last block of Direct3D's own shape.
func Checksum(data []byte) Digest {
	return checksum(data, func(size uint32) (first, last uint32) { return size << 3, size<<3>>2 | 1 })
}

// DebugChecksum is the variant of Checksum that Microsoft's test assembler writes.
func DebugChecksum(data []byte) Digest {
	return checksum(data, func(size uint32) (first, last uint32) { return size<<4 | 0xF, size<<2 | 1<<28 })
}

// checksum takes the first and last words of the last block from the size of what is signed.
func checksum(data []byte, ends func(size uint32) (first, last uint32)) Digest {
	signed := data[min(checksumOffset+len(Digest{}), len(data)):]
	whole := len(signed) &^ (md5.BlockSize - 1)
	first, last := ends(uint32(len(signed)))
	rest := append(signed[whole:len(signed):len(signed)], 0x80)

	h := md5.New()
	h.Write(signed[:whole])
	var block [md5.BlockSize]byte
	if len(rest) > md5.BlockSize-8 {
		copy(block[:], rest)
		h.Write(block[:])
		block, rest = [md5.BlockSize]byte{}, nil
	}
	binary.LittleEndian.PutUint32(block[:], first)
	copy(block[4:], rest)
	binary.LittleEndian.PutUint32(block[md5.BlockSize-4:], last)
	h.Write(block[:])

	// Sum would add MD5's own padding. The saved state is a tag, then four big-endian words.
	state, _ := h.(encoding.BinaryMarshaler).MarshalBinary()
	var sum Digest
	for i := 0; i < len(sum); i += 4 {
		binary.LittleEndian.PutUint32(sum[i:], binary.BigEndian.Uint32(state[4+i:]))
	}
	return sum
}
