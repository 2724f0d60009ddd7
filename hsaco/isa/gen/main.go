// Command gen writes the isa package's tables by asking llvm-mc.
//
// For every opcode of every format it finds a word that llvm-mc disassembles, then changes one field
// at a time and watches the text: that gives the operands, their order, sizes and types, the modifiers,
// and the bits that do not matter. llvm-mc cannot disassemble gfx6 and gfx7, so their opcodes are found
// by assembling the text of later generations.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"slices"

	"github.com/gpuobj/gpuobj/hsaco/isa/internal/layout"
)

var llvmMC = flag.String("llvm-mc", "llvm-mc-22", "the llvm-mc to ask")

// instructionSet is a group of processors that share their opcodes, and what is found out about it.
type instructionSet struct {
	name      string
	processor string // the member to ask about
	gen       int
	option    string

	formats   []layout.Format
	forms     []*form
	spellings []spelling
	aliases   []alias
}

func instructionSets() []*instructionSet {
	var sets []*instructionSet
	add := func(gen int, names ...string) {
		for _, name := range names {
			sets = append(sets, &instructionSet{name: name, processor: name, gen: gen})
		}
	}
	variant := func(gen int, name, processor, option string) {
		sets = append(sets, &instructionSet{name: name, processor: processor, gen: gen, option: option})
	}
	add(6, "gfx600")
	add(7, "gfx700")
	add(8, "gfx803", "gfx810")
	variant(9, "gfx9Generic", "gfx9-generic", "")
	add(9, "gfx900", "gfx904", "gfx906", "gfx908", "gfx90a")
	variant(9, "gfx94Generic", "gfx9-4-generic", "")
	add(9, "gfx942", "gfx950")
	add(10, "gfx1010", "gfx1011", "gfx1013", "gfx1030")
	add(11, "gfx1100", "gfx1150")
	add(12, "gfx1200", "gfx1250", "gfx1251")
	// By default LLVM has no spelling for half of a gfx12 register.
	variant(12, "gfx1200Halves", "gfx1200", "-mattr=+real-true16")
	variant(12, "gfx1250Halves", "gfx1250", "-mattr=+real-true16")
	return sets
}

func main() {
	log.SetFlags(0)
	flag.Parse()
	if err := generate(); err != nil {
		log.Fatal(err)
	}
}

func generate() error {
	sets := instructionSets()
	for _, set := range slices.Backward(sets) {
		set.formats = layout.Formats(set.gen)
		find := set.disassembleAll
		if set.gen < 8 {
			find = func() error { return set.borrow(sets) }
		}
		if err := find(); err != nil {
			return err
		}
		log.Printf("%s: %d opcodes", set.name, len(set.forms))
	}
	for _, set := range sets {
		if set.option != "" {
			continue // it shares the names of the default set
		}
		if err := set.findAliases(sets); err != nil {
			return err
		}
	}
	return errors.Join(writeOpcodes(sets, gatherOpcodes(sets)), writeNames(sets))
}

// disassembleAll tries every opcode of every format.
func (set *instructionSet) disassembleAll() error {
	var tasks []func(*asker)
	var problems []error
	for i := range set.formats {
		f := &set.formats[i]
		for opcode := range f.Opcode.Max() + 1 {
			tasks = append(tasks, func(a *asker) {
				found, err := discover(a, set.gen, set.formats, f, opcode)
				set.forms, problems = append(set.forms, found...), append(problems, err)
			})
		}
	}
	if err := runAll(set, tasks); err != nil {
		return err
	}
	if err := errors.Join(problems...); err != nil {
		return fmt.Errorf("%s: %w", set.name, err)
	}
	if set.option != "" {
		return nil
	}
	return set.findSpellings()
}
