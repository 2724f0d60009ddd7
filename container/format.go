// Package container holds what every binary format shares: detection by magic,
// a bounds-checked cursor and writer, errors with offsets, and the limits.
package container

import (
	"bytes"
	"encoding/binary"
)

// Format is a kind of file, as told by its first bytes.
type Format uint8

// The formats that Detect tells apart.
const (
	Unknown     Format = iota
	DXContainer        // DXBC or DXIL
	SPIRV              // in either byte order
	AMDGPU             // an ELF code object
	HostELF            // any other ELF file, which may hold bundles
	Bundle             // a clang offload bundle, plain or compressed
	PDB                // a shader program database
	Bitcode            // a bare LLVM module
)

var formatNames = [...]string{
	Unknown:     "unknown",
	DXContainer: "DXContainer",
	SPIRV:       "SPIR-V",
	AMDGPU:      "AMDGPU code object",
	HostELF:     "ELF",
	Bundle:      "offload bundle",
	PDB:         "PDB",
	Bitcode:     "LLVM bitcode",
}

func (f Format) String() string { return formatNames[f] }

// The bytes that each format starts with.
const (
	MagicDXContainer      = "DXBC"
	MagicSPIRV            = "\x03\x02\x23\x07"
	MagicSPIRVBigEndian   = "\x07\x23\x02\x03"
	MagicELF              = "\x7fELF"
	MagicBundle           = "__CLANG_OFFLOAD_BUNDLE__"
	MagicCompressedBundle = "CCOB"
	MagicPDB              = "Microsoft C/C++ MSF 7.00\r\n\x1aDS\x00\x00\x00"
	MagicBitcode          = "BC\xc0\xde"
)

const (
	elfMachineOffset = 18
	elfMachineAMDGPU = 224
)

// Detect names the format of data from its magic number alone, so a damaged file
// is still recognised.
func Detect(data []byte) Format {
	has := func(magic string) bool { return bytes.HasPrefix(data, []byte(magic)) }
	switch {
	case has(MagicDXContainer):
		return DXContainer
	case has(MagicSPIRV), has(MagicSPIRVBigEndian):
		return SPIRV
	case has(MagicELF):
		if len(data) >= elfMachineOffset+2 && binary.LittleEndian.Uint16(data[elfMachineOffset:]) == elfMachineAMDGPU {
			return AMDGPU
		}
		return HostELF
	case has(MagicBundle), has(MagicCompressedBundle):
		return Bundle
	case has(MagicPDB):
		return PDB
	case has(MagicBitcode):
		return Bitcode
	}
	return Unknown
}

// ErrUnknown says why data is no GPU binary that can be read.
func ErrUnknown(data []byte) error {
	if len(data) == 0 {
		return Errorf("magic number", 0, "the file is empty")
	}
	if kind := Detect(data); kind != Unknown {
		return Errorf("magic number", 0, "there is no document for %v", kind)
	}
	return Errorf("magic number", 0, "%q starts no known GPU binary", data[:min(len(data), 4)])
}
