// Package emulator runs AMDGPU kernels and shaders on the CPU, for tests.
//
// It takes nothing from the compiler but machine code, and reads a code object as a runtime would. It is
// stricter than hardware wherever that exposes a fault: registers, LDS and scratch start out as junk, every
// buffer straddles a 4 GiB boundary, and an unknown instruction, a stray address or a register that the
// descriptor does not grant is an error. Every instruction completes at once, so a missing wait goes unseen:
// package waitcheck looks for those.
package emulator

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/tinylib/msgp/msgp"

	"github.com/gpuobj/gpuobj/container"
	"github.com/gpuobj/gpuobj/hsaco/isa"
)

var le = binary.LittleEndian

// Object is a loaded code object.
type Object struct {
	Kernels []*Kernel

	processor *isa.Processor
	image     []byte
}

// Kernel is an entry point, with what the metadata says of it.
type Kernel struct {
	Name         string `json:".name"`
	Symbol       string `json:".symbol"`
	Args         []Arg  `json:".args"`
	GroupSize    [3]int `json:".reqd_workgroup_size"` // zeros if any will do
	MaxGroupSize int    `json:".max_flat_workgroup_size"`
	KernargSize  int    `json:".kernarg_segment_size"`
	VGPRs        int    `json:".vgpr_count"`

	// Target is the instruction set, and Code the kernel's own instructions.
	Target *isa.Target `json:"-"`
	Code   []byte      `json:"-"`

	object     *Object
	entry      uint64 // an offset in the image
	descriptor descriptor
}

// Arg is a kernel argument.
type Arg struct {
	Name   string `json:".name"`
	Kind   string `json:".value_kind"`
	Offset int    `json:".offset"`
	Size   int    `json:".size"`
}

// descriptor is the 64 bytes from which the hardware starts a wave.
type descriptor struct {
	LDSSize, ScratchSize, KernargSize uint32
	_                                 uint32
	EntryOffset                       int64
	_                                 [20]byte
	Rsrc3, Rsrc1, Rsrc2               uint32
	Properties, Preload               uint16
	_                                 uint32
}

// Load reads a linked HSA code object of version 4 or later.
func Load(data []byte) (*Object, error) {
	file, err := elf.NewFile(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	o := &Object{processor: isa.ProcessorOf(le.Uint32(data[0x30:]))}
	if file.Type != elf.ET_DYN || o.processor == nil {
		return nil, errors.New("not a linked code object for a known processor")
	}
	for _, p := range file.Progs {
		switch content := data[p.Off : p.Off+p.Filesz]; p.Type {
		case elf.PT_LOAD:
			o.image = append(o.image, make([]byte, max(0, int(p.Vaddr+p.Memsz)-len(o.image)))...)
			copy(o.image[p.Vaddr:], content)
		case elf.PT_NOTE:
			if err := o.readNotes(content); err != nil {
				return nil, err
			}
		}
	}
	symbols, err := file.DynamicSymbols()
	if err != nil {
		return nil, err
	}
	if err := o.relocate(file, symbols); err != nil {
		return nil, err
	}
	for _, k := range o.Kernels {
		if err := k.locate(o, symbols); err != nil {
			return nil, fmt.Errorf("kernel %s: %w", k.Name, err)
		}
	}
	return o, nil
}

// Kernel returns the kernel with a name, or nil.
func (o *Object) Kernel(name string) *Kernel {
	for _, k := range o.Kernels {
		if k.Name == name {
			return k
		}
	}
	return nil
}

func (o *Object) readNotes(notes []byte) error {
	const headerSize, metadataNote = 12, 32
	for len(notes) >= headerSize {
		start := headerSize + container.AlignUp(int(le.Uint32(notes)), 4)
		end := start + int(le.Uint32(notes[4:]))
		if le.Uint32(notes[8:]) == metadataNote {
			var text bytes.Buffer
			if _, err := msgp.UnmarshalAsJSON(&text, notes[start:end]); err != nil {
				return err
			}
			var metadata struct {
				Kernels []*Kernel `json:"amdhsa.kernels"`
			}
			if err := json.Unmarshal(text.Bytes(), &metadata); err != nil {
				return err
			}
			o.Kernels = append(o.Kernels, metadata.Kernels...)
		}
		notes = notes[container.AlignUp(end, 4):]
	}
	return nil
}

func (o *Object) relocate(file *elf.File, symbols []elf.Symbol) error {
	const absolute64, relative64 = 3, 13
	section := file.SectionByType(elf.SHT_RELA)
	if section == nil {
		return nil
	}
	relocations := make([]elf.Rela64, section.Size/uint64(binary.Size(elf.Rela64{})))
	if err := binary.Read(section.Open(), le, relocations); err != nil {
		return err
	}
	for _, r := range relocations {
		address := imageBase + uint64(r.Addend)
		switch kind := elf.R_TYPE64(r.Info); kind {
		case absolute64:
			address += symbols[elf.R_SYM64(r.Info)-1].Value
		case relative64:
		default:
			return fmt.Errorf("dynamic relocation of type %d", kind)
		}
		le.PutUint64(o.image[r.Off:], address)
	}
	return nil
}

// locate reads the kernel's descriptor and finds its code.
func (k *Kernel) locate(o *Object, symbols []elf.Symbol) error {
	i := slices.IndexFunc(symbols, func(s elf.Symbol) bool { return s.Name == k.Symbol })
	if i < 0 {
		return fmt.Errorf("no dynamic symbol %s", k.Symbol)
	}
	if _, err := binary.Decode(o.image[symbols[i].Value:], le, &k.descriptor); err != nil {
		return err
	}
	k.object, k.entry = o, symbols[i].Value+uint64(k.descriptor.EntryOffset)
	i = slices.IndexFunc(symbols, func(s elf.Symbol) bool { return s.Value == k.entry && s.Size > 0 })
	if i < 0 || k.entry%256 != 0 {
		return errors.New("the descriptor does not lead to a function aligned to 256 bytes")
	}
	k.Code = o.image[k.entry:][:symbols[i].Size]
	waveSize := 64
	if k.descriptor.Properties&wave32 != 0 {
		waveSize = 32
	}
	var err error
	k.Target, err = o.processor.Target(waveSize)
	return err
}

// field returns width bits of a word, from bit low.
func field[T uint32 | uint64 | int32](word T, low, width int) int {
	return int(word>>low) & (1<<width - 1)
}
