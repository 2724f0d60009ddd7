// Package spirvbin reads, writes, disassembles and assembles SPIR-V modules.
//
// A [Module] is a header and a list of instructions whose operands are plain
// words, so that any module survives, however new or damaged. A [Decoder] gives
// the words their meaning from the Khronos grammar.
package spirvbin

import (
	"encoding/binary"
	"fmt"
	"iter"
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"github.com/gpuobj/gpuobj/container"
)

const (
	magic       = 0x07230203
	headerWords = 5
)

// MaxOperands is the most words that can follow an opcode.
const MaxOperands = 1<<16 - 2

// Module is a SPIR-V module.
type Module struct {
	BigEndian    bool
	Version      Version
	Tool         Tool // the generator, in 16 bits
	ToolVersion  uint16
	Bound        uint32 // above every id; see MinBound
	Schema       uint32
	Instructions []Instruction
	Trailer      []byte // up to three bytes after the last whole word of a damaged file
}

// Version is the header's version word.
type Version uint32

// The released versions.
const (
	Version1_0 Version = 1<<16 | iota<<8
	Version1_1
	Version1_2
	Version1_3
	Version1_4
	Version1_5
	Version1_6

	Never = ^Version(0) // the Since of what only an extension provides
)

// String returns "major.minor", or the word in hexadecimal if its reserved bytes are set.
func (v Version) String() string {
	if v&0xFF0000FF != 0 {
		return fmt.Sprintf("%#08x", uint32(v))
	}
	return fmt.Sprintf("%d.%d", uint8(v>>16), uint8(v>>8))
}

// ParseVersion reads what String returns.
func ParseVersion(text string) (Version, error) {
	before, after, _ := strings.Cut(text, ".")
	major, majorErr := strconv.ParseUint(before, 10, 8)
	minor, minorErr := strconv.ParseUint(after, 10, 8)
	if majorErr == nil && minorErr == nil {
		return Version(major<<16 | minor<<8), nil
	}
	if word, err := strconv.ParseUint(text, 0, 32); err == nil && strings.HasPrefix(text, "0x") {
		return Version(word), nil
	}
	return 0, fmt.Errorf("%q is not a version such as 1.3", text)
}

// Instruction is an opcode and the words that follow it, the result's type and id included.
type Instruction struct {
	Op       Op
	Operands []uint32
}

// Stray is the Op of words that belong to no instruction, because a word count
// is zero or runs past the end of the file. They are written with nothing before them.
const Stray Op = 1 << 16

// Words returns the size of the instruction.
func (in Instruction) Words() int {
	if in.Op == Stray {
		return len(in.Operands)
	}
	return 1 + len(in.Operands)
}

// shape returns the opcode's entry and its leading count, or nil if the opcode
// is unknown or the instruction stops short of its result.
func (in Instruction) shape() (*Entry, int) {
	entry := in.Op.Entry()
	if entry != nil {
		if leading := entry.leading(); leading <= len(in.Operands) {
			return entry, leading
		}
	}
	return nil, 0
}

// Result returns the id that the instruction defines, or 0.
func (in Instruction) Result() uint32 {
	if _, leading := in.shape(); leading > 0 {
		return in.Operands[leading-1]
	}
	return 0
}

// ResultType returns the id of the result's type, or 0.
func (in Instruction) ResultType() uint32 {
	if _, leading := in.shape(); leading == 2 {
		return in.Operands[0]
	}
	return 0
}

// MinBound returns the least Bound that is above every result id.
func (m *Module) MinBound() uint32 { return boundOf(slices.Values(m.Instructions)) }

func boundOf(instructions iter.Seq[Instruction]) uint32 {
	var highest uint32
	for in := range instructions {
		highest = max(highest, in.Result())
	}
	return max(highest+1, highest) // saturates
}

// Parse reads a module in either byte order. It fails only if the header is
// missing: damage further on is kept, and reported by a [Decoder].
func Parse(data []byte) (*Module, error) {
	if container.Detect(data) != container.SPIRV {
		return nil, container.Errorf("SPIR-V header", 0, "the magic number is missing")
	}
	if len(data) < 4*headerWords {
		return nil, container.Errorf("SPIR-V header", len(data), "the file ends inside the %d-byte header", 4*headerWords)
	}
	m := &Module{BigEndian: binary.BigEndian.Uint32(data) == magic}
	words := make([]uint32, len(data)/4)
	for i := range words {
		words[i] = m.swap(binary.LittleEndian.Uint32(data[4*i:]))
	}
	m.Version, m.Bound, m.Schema = Version(words[1]), words[3], words[4]
	m.Tool, m.ToolVersion = Tool(words[2]>>16), uint16(words[2])
	m.Instructions = frame(words[headerWords:])
	if len(data)%4 != 0 {
		m.Trailer = slices.Clone(data[4*len(words):])
	}
	return m, nil
}

// swap converts between the module's byte order and little-endian.
func (m *Module) swap(word uint32) uint32 {
	if m.BigEndian {
		return bits.ReverseBytes32(word)
	}
	return word
}

// frame cuts words into instructions, whose operands share the memory of words.
func frame(words []uint32) []Instruction {
	count := 0
	for range instructionsIn(words) {
		count++
	}
	return slices.AppendSeq(make([]Instruction, 0, count), instructionsIn(words))
}

func instructionsIn(words []uint32) iter.Seq[Instruction] {
	return func(yield func(Instruction) bool) {
		for rest := words; len(rest) > 0; {
			var in Instruction
			if in, rest = cutInstruction(rest); !yield(in) {
				return
			}
		}
	}
}

func cutInstruction(words []uint32) (in Instruction, rest []uint32) {
	n := int(words[0] >> 16)
	if n > 0 && n <= len(words) {
		return Instruction{Op(words[0] & 0xFFFF), words[1:n:n]}, words[n:]
	}
	for n = 1; n < len(words) && !startsInstruction(words[n:]); {
		n++
	}
	return Instruction{Stray, words[:n:n]}, words[n:]
}

// startsInstruction reports whether reading can plausibly resume at words.
func startsInstruction(words []uint32) bool {
	n := int(words[0] >> 16)
	return n > 0 && n <= len(words) && Op(words[0]&0xFFFF).Entry() != nil
}

// MarshalBinary writes the module, with its header as it stands.
func (m *Module) MarshalBinary() ([]byte, error) {
	size := headerWords
	for _, in := range m.Instructions {
		if in.Op > Stray || in.Op != Stray && len(in.Operands) > MaxOperands {
			return nil, container.Errorf("SPIR-V instruction", 4*size,
				"%v with %d words does not fit the 16-bit opcode and word count", in.Op, in.Words())
		}
		size += in.Words()
	}
	if m.Tool > 0xFFFF {
		return nil, container.Errorf("SPIR-V header", 8, "generator %d does not fit in 16 bits", m.Tool)
	}
	data := make([]byte, 4*size+len(m.Trailer))
	rest := data
	put := func(words ...uint32) {
		for _, word := range words {
			binary.LittleEndian.PutUint32(rest, m.swap(word))
			rest = rest[4:]
		}
	}
	put(magic, uint32(m.Version), uint32(m.Tool)<<16|uint32(m.ToolVersion), m.Bound, m.Schema)
	for _, in := range m.Instructions {
		if in.Op != Stray {
			put(uint32(in.Words())<<16 | uint32(in.Op))
		}
		put(in.Operands...)
	}
	copy(rest, m.Trailer)
	return data, nil
}
