package hsaco

// The debug information keeps the addresses that it was written for. Parse
// marks each of them on its block or as a label, and the linker rewrites it from those marks.

import (
	"bytes"
	"cmp"
	"debug/elf"
	"encoding/binary"
	"fmt"
	"io"
	"slices"
	"sort"
	"strconv"

	"github.com/gpuobj/gpuobj/container"
	"github.com/gpuobj/gpuobj/container/compress"
	"github.com/gpuobj/gpuobj/hsaco/internal/dwarf"
)

// debugLabel names the label for an old address. The end of a block has its own, since the
// next block may start at the same address.
func debugLabel(address uint64, blockEnd bool) string {
	name := ".Ldwarf_" + strconv.FormatUint(address, 16)
	if blockEnd {
		return name + "_end"
	}
	return name
}

// isLastByte reports whether an address in code is that of the last byte of a word. GCC ends the
// extent of a location there, within a call. It stays with the label that follows it.
func isLastByte(address uint64) bool { return address%4 == 3 }

// debugContent returns the debug sections by name, unless one that is pinned cannot be rewritten.
func (o *Object) debugContent(base debugBase) (map[string][]byte, bool) {
	content := map[string][]byte{}
	for _, s := range o.Sections {
		flags := container.Or(s.Flags, 0)
		if !dwarf.Covers(s.Name) || flags&elf.SHF_ALLOC != 0 && s.Name != dwarf.Unwind || len(s.Refs) > 0 && !o.Relocatable {
			if s.Pinned != 0 && isDebug(s.Name) {
				return nil, false
			}
			continue
		}
		data, ok := s.Content, true
		if flags&elf.SHF_COMPRESSED != 0 {
			var err error
			data, err = unpack(data)
			ok = err == nil && len(s.Refs) == 0
		} else if len(s.Refs) > 0 {
			data, ok = applyDebugRefs(&s, base)
		}
		if content[s.Name] = data; !ok {
			return nil, false
		}
	}
	return content, true
}

// A compressed section starts with its method, and its size and alignment when unpacked.
const packedSizeAt, packedHeaderSize = 8, 24

func packingOf(packed []byte) compress.Method {
	if elf.CompressionType(packed[0]) == elf.COMPRESS_ZSTD {
		return compress.Zstd
	}
	return compress.Zlib
}

func unpack(packed []byte) ([]byte, error) {
	const mostRatio = 256 // keeps the work in step with the file's size
	if len(packed) < packedHeaderSize {
		return nil, io.ErrUnexpectedEOF
	}
	size := min(binary.LittleEndian.Uint64(packed[packedSizeAt:]), uint64(mostRatio*len(packed)))
	return packingOf(packed).Decompress(packed[packedHeaderSize:], int(size))
}

// repack compresses data in the way of an earlier version of it.
func repack(data, earlier []byte) ([]byte, error) {
	stream, err := packingOf(earlier).Compress(data)
	packed := slices.Concat(earlier[:packedHeaderSize], stream)
	binary.LittleEndian.PutUint64(packed[packedSizeAt:], uint64(len(data)))
	return packed, err
}

// moveDebugInformation rewrites the debug sections if the layout is not the one that they are pinned to.
func (l *linker) moveDebugInformation() error {
	layout := l.fingerprint()
	stale := slices.IndexFunc(l.sections, func(s *section) bool {
		moved := s.spec.Pinned != layout || !l.Relocatable && s.spec.DebugAddress != 0 && s.spec.DebugAddress != s.Address
		return s.spec.Pinned > toBePinned && moved && dwarf.Covers(s.key)
	})
	if stale < 0 {
		return nil
	}
	content, ok := l.debugContent(l.debugBase)
	if unwind := l.byName[dwarf.Unwind]; !ok || unwind != nil && unwind.spec.DebugAddress == 0 {
		return nil
	}
	err := l.rewriteDebugSections(content, l.sections[stale])
	if err == nil && l.fingerprint() != layout { // .eh_frame has grown, and pushed the code along whole
		err = l.rewriteDebugSections(content, l.sections[stale])
	}
	return err
}

func (l *linker) rewriteDebugSections(content map[string][]byte, blamed *section) error {
	if l.Relocatable {
		pretendLinked(l.file.Sections) // until layOut
	}
	var unwindAt dwarf.Shift
	if s := l.byName[dwarf.Unwind]; s != nil {
		unwindAt = dwarf.Shift{Old: s.spec.DebugAddress, New: s.Address}
	}
	moved, err := dwarf.Move(content, unwindAt, l.debugLocator())
	if err != nil {
		// What Move cannot read has left Parse without marks, and is the real cause.
		_, unread := dwarf.Move(content, unwindAt, func(address uint64, _ bool) (uint64, error) { return address, nil })
		return sectionErrorf(blamed.key, "it cannot follow what has moved (%v); %s", cmp.Or(unread, err), stripDebugAdvice)
	}
	for _, s := range l.sections {
		if s.followsCode = dwarf.Covers(s.key); !s.followsCode {
			continue
		}
		rewritten, canChange := moved[s.key]
		switch {
		case canChange && s.rela != nil:
			err = l.takeDebugRefs(s, rewritten)
		case !canChange || bytes.Equal(rewritten.Data, content[s.key]):
			rewritten.Data = slices.Clone(s.spec.Content)
		case s.Flags&elf.SHF_COMPRESSED != 0:
			rewritten.Data, err = repack(rewritten.Data, s.spec.Content)
		}
		if err != nil {
			return &SectionError{s.key, err}
		}
		s.SetData(rewritten.Data)
	}
	return l.layOut()
}

const stripDebugAdvice = "set StripDebug: true to leave the debug information out"

// debugLocator finds an old address by its label, or else at the start of a block or inside a variable.
func (l *linker) debugLocator() dwarf.Locate {
	blocks := slices.DeleteFunc(slices.Clone(l.pieces), func(p *piece) bool { return p.DebugAddress == 0 })
	slices.SortFunc(blocks, func(a, b *piece) int { return cmp.Compare(a.DebugAddress, b.DebugAddress) })
	inBlock := func(address uint64, end bool) (uint64, bool) {
		i := sort.Search(len(blocks), func(i int) bool { return blocks[i].DebugAddress > address-bit(end) }) - 1
		if i < 0 || i > 0 && blocks[i-1].DebugAddress == blocks[i].DebugAddress {
			return 0, false
		}
		p, offset := blocks[i], address-blocks[i].DebugAddress
		return p.section.Address + p.offset + offset, offset == 0 || p.function == nil && offset <= p.size
	}
	find := func(address uint64, end bool) (uint64, bool) {
		if label := l.named(debugLabel(address, false)); label != nil {
			return label.address(), true
		}
		moved, found := inBlock(address, end)
		if blockEnd := l.named(debugLabel(address, true)); blockEnd != nil && (end || !found) {
			return blockEnd.address(), true
		}
		return moved, found
	}
	return func(address uint64, end bool) (uint64, error) {
		moved, found := find(address, end)
		if !found && isLastByte(address) {
			moved, found = find(address+1, true)
			moved--
		}
		if found {
			return moved, nil
		}
		if _, defined := l.find(debugLabel(address, true)); end && !defined {
			return 0, fmt.Errorf("%w, for %#x", dwarf.ErrGone, address)
		}
		return 0, fmt.Errorf("the label or DebugAddress for %#x is missing or repeated", address)
	}
}
