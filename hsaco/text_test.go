package hsaco_test

import (
	"bytes"
	"encoding/binary"
	"flag"
	"math/rand/v2"
	"testing"

	"github.com/gpuobj/gpuobj/hsaco"
	"github.com/gpuobj/gpuobj/hsaco/isa"
)

var randomWords = flag.Int("words", 100_000, "how many random words to print and assemble for each processor")

// Labels, quoted names and comments share a line with whatever package isa prints.
func TestAnyWordsComeBackFromText(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for _, name := range []string{"gfx600", "gfx803", "gfx906", "gfx950", "gfx1010", "gfx1030", "gfx1100", "gfx1200", "gfx1250"} {
		target, err := isa.ProcessorNamed(name).Target(0)
		check(t, err)
		for range *randomWords / 1000 {
			var code hsaco.Code
			for range 1000 {
				word := r.Uint32()
				if r.IntN(2) == 0 { // unused fields are zero in a valid instruction
					word &= r.Uint32() | r.Uint32()&0xffff0000 | 0xfc000000*uint32(r.IntN(2))
				}
				code.Bytes = binary.LittleEndian.AppendUint32(code.Bytes, word)
			}
			text, err := code.Text(target)
			check(t, err)
			if again, err := hsaco.Assemble(target, text); err != nil || !bytes.Equal(again.Bytes, code.Bytes) {
				t.Fatalf("%s: the bytes differ, or: %v", name, err)
			}
		}
	}
}

func TestSwizzleMaskIsNoQuotedName(t *testing.T) {
	const text = "ds_swizzle_b32 v3, v2 offset:swizzle(BITMASK_PERM,\"pp0pi\")\ns_endpgm\n"
	o := parse(t, link(t, newObject(t, "gfx1030", text)))
	units, err := o.Units()
	check(t, err)
	if got, err := units[0].Code.Text(units[0].ISA); err != nil || got != text {
		t.Errorf("got %q, %v", got, err)
	}
}
