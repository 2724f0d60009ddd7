package exectest

import (
	"encoding/binary"
	"iter"
	"slices"
	"strings"
	"testing"

	"github.com/gpuobj/gpuobj/compile/amdgpu/internal/emulator"
	"github.com/gpuobj/gpuobj/compile/amdgpu/internal/waitcheck"
	"github.com/gpuobj/gpuobj/hsaco/isa"
)

// fenced holds for every OpenCL kernel here, as they all synchronize through sync().
var fenced = waitcheck.Options{Fenced: true}

func findings(t *testing.T, target *isa.Target, code []byte, opts waitcheck.Options) []waitcheck.Finding {
	t.Helper()
	found, err := waitcheck.Check(target, code, opts)
	if err != nil {
		t.Fatal(err)
	}
	return found
}

func checkWaits(t *testing.T, target *isa.Target, code []byte, opts waitcheck.Options) {
	t.Helper()
	if found := findings(t, target, code, opts); len(found) != 0 {
		t.Errorf("%v (and %d more)", found[0], len(found)-1)
	}
}

// checkDeletions takes each wait and each nop out of llc's shorter kernels in turn. llc leaves some that
// nothing needs, such as those that order atomics, so the checker cannot be expected to miss every one.
func checkDeletions(t *testing.T, object *emulator.Object) {
	const longest, leastShare = 500, 0.9
	deleted, noticed := 0, 0
	for _, k := range object.Kernels {
		for at, in := range instructions(k.Target, k.Code) {
			if len(k.Code) > longest || !isWait(k.Target, in.Op.Name) {
				continue
			}
			if deleted++; len(findings(t, k.Target, without(k.Target, k.Code, at), fenced)) != 0 {
				noticed++
			} else {
				t.Logf("%s passes without %#x: %s", k.Name, at, in)
			}
		}
	}
	t.Logf("noticed %d of %d deletions", noticed, deleted)
	if deleted < 20 || float64(noticed) < leastShare*float64(deleted) {
		t.Fail()
	}
}

// isWait leaves out what llc emits whether or not anything depends on it.
func isWait(target *isa.Target, name string) bool {
	switch name {
	case "s_nop": // later it only aligns loops
		return target.Generation < isa.GFX10
	case "s_waitcnt_depctr": // in wave64 it follows each write to a lane mask
		return target.WaveSize == 32
	}
	return strings.HasPrefix(name, "s_wait")
}

// instructions yields each with its offset.
func instructions(target *isa.Target, code []byte) iter.Seq2[int, *isa.Inst] {
	return func(yield func(int, *isa.Inst) bool) {
		var in isa.Inst
		for at := 0; target.Decode(code[at:], &in) > 0 && yield(at, &in); {
			at += 4 * int(in.Original.Len)
		}
	}
}

// without deletes an instruction of one word, and shortens the branches that cross it.
func without(target *isa.Target, code []byte, gap int) []byte {
	edited := slices.Clone(code)
	for at, in := range instructions(target, code) {
		if in.Op.Flow == isa.Branch || in.Op.Flow == isa.CondBranch {
			words := int(in.Args[0].Value)
			switch to := at + 4 + 4*words; {
			case at < gap && gap < to:
				words--
			case to <= gap && gap < at:
				words++
			}
			binary.LittleEndian.PutUint16(edited[at:], uint16(words))
		}
	}
	return slices.Delete(edited, gap, gap+4)
}
