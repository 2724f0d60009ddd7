package pdb

import (
	"bytes"
	"fmt"
	"math"
	"slices"

	"github.com/gpuobj/gpuobj/container"
)

// msf is the envelope of a PDB: numbered streams, each scattered over blocks.
// Block 0 names a block that lists the blocks of the directory, and the directory
// gives each stream's size and then each stream's blocks.
type msf struct {
	blockSize uint32
	streams   [][]byte // none that is empty comes last
}

const (
	deletedStream = math.MaxUint32 // in place of a size
	blockMapBlock = 3              // after the header and two maps of free blocks
)

func (m msf) checkBlockSize() error {
	if size := m.blockSize; size < 512 || size > 1<<15 || size&(size-1) != 0 {
		return fmt.Errorf("the block size %d is not a power of two from 512 to 32768", size)
	}
	return nil
}

func (m msf) blocks(size int) int { return (size + int(m.blockSize) - 1) / int(m.blockSize) }

func (m msf) equal(other msf) bool {
	return m.blockSize == other.blockSize && slices.EqualFunc(m.streams, other.streams, bytes.Equal)
}

func parseMSF(data []byte) (msf, error) {
	in := container.NewCursor("PDB", data, 0)
	if string(in.Bytes(len(container.MagicPDB))) != container.MagicPDB {
		return msf{}, container.Errorf("PDB", 0, "the file does not start as an MSF 7.00 file does")
	}
	m := msf{blockSize: in.U32()}
	in.U64() // the map of free blocks, and the number of blocks
	directorySize, _, blockMap := in.U32(), in.U32(), in.U32()
	if err := m.checkBlockSize(); err != nil {
		in.Failf("%v", err)
		return m, in.Err()
	}

	unread := len(data) // streams do not share blocks, which bounds their total
	gather := func(list *container.Cursor, size int) (stream []byte) {
		if unread -= size; unread < 0 {
			in.Failf("the streams are larger than the file")
			return nil
		}
		stream = make([]byte, 0, size)
		for len(stream) < size && in.Err() == nil && list.Err() == nil {
			in.Seek(int(list.U32()) * int(m.blockSize))
			stream = append(stream, in.Bytes(min(size-len(stream), int(m.blockSize)))...)
		}
		return stream
	}
	list := container.NewCursor("PDB block map", data, 0)
	list.Seek(int(blockMap) * int(m.blockSize))
	directory := container.NewCursor("PDB stream directory", gather(list, int(directorySize)), 0)
	sizes := make([]uint32, directory.Count(uint64(directory.U32()), 4))
	if len(sizes) > math.MaxUint16 {
		directory.Failf("%d streams are too many", len(sizes))
	}
	for i := range sizes {
		sizes[i] = directory.U32()
	}
	for i, size := range sizes {
		if size != 0 && size != deletedStream {
			m.streams = append(m.streams, make([][]byte, i-len(m.streams))...)
			m.streams = append(m.streams, gather(directory, int(size)))
		}
	}
	for _, c := range [...]*container.Cursor{in, list, directory} {
		if c.Err() != nil {
			return m, c.Err()
		}
	}
	return m, nil
}

// marshal lays out everything in order, as DXC does.
func (m msf) marshal() ([]byte, error) {
	if err := m.checkBlockSize(); err != nil {
		return nil, err
	}
	streamBlocks := 0
	for _, stream := range m.streams {
		streamBlocks += m.blocks(len(stream))
	}
	directorySize := 4 * (1 + len(m.streams) + streamBlocks)
	directoryBlocks := m.blocks(directorySize)

	var out container.Writer
	next := blockMapBlock + m.blocks(4*directoryBlocks)
	listBlocks := func(n int) {
		for ; n > 0; n, next = n-1, next+1 {
			out.U32(uint32(next))
		}
	}
	out.Text(container.MagicPDB)
	out.U32(m.blockSize)
	out.U32(1)                                                      // the map of free blocks, which stays blank
	out.U32(uint32(blockMapBlock + directoryBlocks + streamBlocks)) // DXC does not count the block map
	out.U32(uint32(directorySize))
	out.U32(0)
	out.U32(blockMapBlock)
	out.Align(blockMapBlock*int(m.blockSize), 0)

	listBlocks(directoryBlocks)
	out.Align(int(m.blockSize), 0)
	out.U32(uint32(len(m.streams)))
	for _, stream := range m.streams {
		out.U32(uint32(len(stream)))
	}
	listBlocks(streamBlocks)
	for _, stream := range m.streams {
		out.Align(int(m.blockSize), 0)
		out.Bytes(stream)
	}
	out.Align(int(m.blockSize), 0)
	return out, nil
}
