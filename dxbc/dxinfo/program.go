// Package dxinfo summarises DirectX containers, and checks their parts against each other
// and against the code.
//
// Both jobs start from a [Program]. This package reads one from model 4 and 5 code. A
// DXIL module takes the compiler's bitcode reader, so the caller supplies a [Reader].
package dxinfo

import (
	"cmp"
	"strconv"

	"github.com/gpuobj/gpuobj/container"
	"github.com/gpuobj/gpuobj/dxbc"
)

// Program is what a shader's code declares, in the terms of the parts that repeat it.
type Program struct {
	Stage        dxbc.Stage
	Major, Minor int
	Properties   container.Properties

	Features  dxbc.Features // that its flags ask for
	Used      dxbc.Features // that its instructions are seen to need
	Entries   []Entry
	Resources []Resource // in the order of PSV0
	Sources   []container.File

	// ViewIDState is the metadata dx.viewIdState, from which PSV0's dependency tables are copied.
	ViewIDState []uint32
}

// Entry is an entry point.
type Entry struct {
	Name       string
	Properties container.Properties
	// State has the fields of PSV0 other than the bindings and the dependency tables.
	State dxbc.PSV
	// Signatures are the inputs, the outputs, and the patch constants or primitive attributes.
	// Model 4 and 5 code has no names for them, so there they are nil.
	Signatures [3]*dxbc.Signature
}

// Resource is a binding with whatever else is known of it.
type Resource struct {
	dxbc.Binding
	Name                string
	Count               int    // as declared, where the registers are left to the linker
	Element             string // the HLSL type in its angle brackets
	Size                int    // of a constant buffer, or of a structured buffer's element
	Members             []container.Member
	Ordered, Comparison bool
}

// Depth is how much of a DXIL module a Reader reads.
type Depth uint8

// The depths.
const (
	Declarations Depth = iota // only the metadata
	Layouts                   // and the members of buffers
	Code                      // the metadata and the instructions, which are verified and give Used
)

// Reader reads the bitcode of a DXIL module. Package compile/dxil has one.
type Reader func(bitcode []byte, depth Depth) (*Program, error)

// signatureParts lists the parts that may hold each of an Entry's Signatures, DXIL's first.
var signatureParts = [3][]string{{"ISG1", "ISGN"}, {"OSG1", "OSG5", "OSGN"}, {"PSG1", "PCSG"}}

func profile(stage dxbc.Stage, major, minor int) string {
	prefixes := [...]string{"ps", "vs", "gs", "hs", "ds", "cs", "lib", dxbc.StageMesh: "ms", "as"}
	prefix := ""
	if int(stage) < len(prefixes) {
		prefix = prefixes[stage]
	}
	return cmp.Or(prefix, stage.String()) + "_" + strconv.Itoa(major) + "_" + strconv.Itoa(minor)
}

// registers spells the registers of a binding, as in "t3" or "u0-u7, space1".
func registers(b dxbc.Binding) string {
	letter := classLetter(b.Type.Class())
	text := letter + strconv.Itoa(int(b.LowerBound))
	if b.UpperBound == dxbc.Unbounded {
		text += " onwards"
	} else if b.UpperBound != b.LowerBound {
		text += "-" + letter + strconv.Itoa(int(b.UpperBound))
	}
	if b.Space != 0 {
		text += ", space" + strconv.Itoa(int(b.Space))
	}
	return text
}

func classLetter(class dxbc.ResourceClass) string { return "tubs"[class : class+1] }

// TypeName spells a scalar, a vector or, with more than no rows, a matrix.
func TypeName(scalar string, rows, columns int) string {
	switch {
	case rows > 0:
		return scalar + strconv.Itoa(rows) + "x" + strconv.Itoa(columns)
	case columns > 1:
		return scalar + strconv.Itoa(columns)
	}
	return scalar
}

// pick returns the word for a number in a file, or "" if there is none.
func pick[N ~uint8 | ~uint32](n N, words ...string) string {
	if uint64(n) < uint64(len(words)) {
		return words[n]
	}
	return ""
}
