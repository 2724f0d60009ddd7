// Package sm4 reads and writes Direct3D shader model 4 and 5 programs, the contents
// of a container's SHDR or SHEX part.
//
// [Disassemble] and [Assemble] convert between tokens and fxc's assembly syntax.
// [Parse] and [Program.MarshalBinary] convert between tokens and an editable model.
// Both pairs give back the bytes they were given.
package sm4

import (
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/gpuobj/gpuobj/container"
)

// Stage is the kind of a program.
type Stage uint16

// The stages. A Library program is one function of a shader library.
const (
	Pixel Stage = iota
	Vertex
	Geometry
	Hull
	Domain
	Compute
	Library Stage = 0xFFF0
)

// Profile is a stage and a shader model.
type Profile struct {
	Stage        Stage
	Major, Minor uint8
}

var stagePrefixes = [...]string{Pixel: "ps", Vertex: "vs", Geometry: "gs", Hull: "hs", Domain: "ds", Compute: "cs"}

// String returns fxc's name for the profile, such as "ps_5_0".
func (p Profile) String() string {
	prefix := "lib"
	if int(p.Stage) < len(stagePrefixes) {
		prefix = stagePrefixes[p.Stage]
	} else if p.Stage != Library {
		prefix = fmt.Sprintf("stage%d", p.Stage)
	}
	return fmt.Sprintf("%s_%d_%d", prefix, p.Major, p.Minor)
}

// profiles yields every profile that a program may have.
func profiles(yield func(Profile) bool) {
	for _, stage := range [...]Stage{Pixel, Vertex, Geometry, Hull, Domain, Compute, Library} {
		for _, p := range [...]Profile{{stage, 4, 0}, {stage, 4, 1}, {stage, 5, 0}, {stage, 5, 1}} {
			if !yield(p) {
				return
			}
		}
	}
}

func (p Profile) token() uint32 { return uint32(p.Stage)<<16 | uint32(p.Major)<<4 | uint32(p.Minor) }

// hasSpaces reports whether resources are bound as ranges in register spaces.
func (p Profile) hasSpaces() bool { return p.Major == 5 && p.Minor == 1 }

// Program is a decoded SHDR or SHEX part.
type Program struct {
	Profile      Profile
	Instructions []Instruction
}

// Instruction is a declaration, an operation or a block of custom data.
type Instruction struct {
	Opcode Opcode
	// Controls holds the first token's opcode-specific bits, in their places:
	// saturation, test, precise mask, the class of custom data, and so on.
	Controls uint32
	// Extended holds the tokens for texel offsets, resource dimension and return
	// types, in that order and without their continuation bits. An absent one is 0.
	Extended [3]uint32
	Operands []Operand
	// Data holds the words that are not operands, such as a declaration's counts.
	Data []uint32
	// Raw holds all the words of an instruction that the fields above cannot
	// describe. If it is set, they are ignored.
	Raw []uint32
}

// reset empties the instruction and keeps its storage.
func (in *Instruction) reset() { *in = Instruction{Operands: in.Operands[:0], Data: in.Data[:0]} }

// headerWords counts the version token and the length token.
const headerWords = 2

// Parse decodes a SHDR or SHEX part. It fails, with a [*container.Error], only if
// the two header words are unusable; a damaged instruction is kept in Raw.
func Parse(part []byte) (*Program, error) {
	profile, body, err := unpack(part)
	if err != nil {
		return nil, err
	}
	program := &Program{Profile: profile}
	var again []uint32
	for words := range instructions(body) {
		var in Instruction
		if err = in.decode(words); err == nil {
			again, err = in.encode(again[:0])
		}
		if err != nil || !slices.Equal(again, words) {
			in = Instruction{Opcode: Opcode(words[0] & opcodeMask), Raw: words}
		}
		program.Instructions = append(program.Instructions, in)
	}
	return program, nil
}

// MarshalBinary encodes the program, computing every length.
func (p *Program) MarshalBinary() ([]byte, error) {
	if !slices.Contains(slices.Collect(profiles), p.Profile) {
		return nil, fmt.Errorf("%v is not a shader model 4 or 5 profile", p.Profile)
	}
	var body []uint32
	for i := range p.Instructions {
		var err error
		if body, err = p.Instructions[i].encode(body); err != nil {
			return nil, fmt.Errorf("instruction %d (%v): %w", i, p.Instructions[i].Opcode, err)
		}
	}
	return pack(p.Profile, body), nil
}

func unpack(part []byte) (Profile, []uint32, error) {
	const where = "shader model 4/5 program"
	if len(part) < 4*headerWords {
		return Profile{}, nil, container.Errorf(where, 0, "%d bytes are too few for the header", len(part))
	}
	words := bytesToWords(part)
	if 4*uint64(words[1]) != uint64(len(part)) {
		return Profile{}, nil, container.Errorf(where, 4, "it states %d words but has %d bytes", words[1], len(part))
	}
	for profile := range profiles {
		if profile.token() == words[0] {
			return profile, words[headerWords:], nil
		}
	}
	return Profile{}, nil, container.Errorf(where, 0, "unknown version token %#x", words[0])
}

func pack(profile Profile, body []uint32) []byte {
	length := headerWords + len(body)
	header := appendWords(make([]byte, 0, 4*length), []uint32{profile.token(), uint32(length)})
	return appendWords(header, body)
}

func bytesToWords(data []byte) []uint32 {
	words := make([]uint32, len(data)/4)
	for i := range words {
		words[i] = binary.LittleEndian.Uint32(data[4*i:])
	}
	return words
}

func appendWords(data []byte, words []uint32) []byte {
	for _, word := range words {
		data = binary.LittleEndian.AppendUint32(data, word)
	}
	return data
}
