package llvm

import (
	"regexp"
	"testing"

	"github.com/gpuobj/gpuobj/compile/llvm/bitcode"
	"github.com/gpuobj/gpuobj/compile/llvm/bitstream"
)

// retiredRecords returns a function of (i32*, i32) that uses each retired instruction record.
func retiredRecords() []byte {
	w := bitstream.NewWriter([]byte(bitcode.Magic))
	records := func(all ...[]uint64) {
		for _, r := range all {
			w.Record(bitstream.Unabbreviated, int(r[0]), r[1:]...)
		}
	}
	type r = []uint64
	w.Enter(8, 3)
	records(r{1, 1})
	w.Enter(17, 4)
	records(r{1, 5}, r{7, 32}, r{8, 0, 0}, r{21, 0, 0, 1, 0}, r{7, 1}, r{18, 0, 0, 3})
	w.End()
	records(r{8, 2, 0, 0, 0, 0, 0, 0, 0})
	w.Enter(12, 4)
	records(r{1, 1}, r{30, 2, 1}, r{24, 1, 2, 3, 0}, r{42, 1, 2, 3, 1, 4, 1}, r{37, 1, 2, 2, 0, 5, 1},
		r{9, 1, 3, 32}, r{5, 2, 4, 1}, r{37, 4, 1, 1, 0, 6, 1, 2, 1}, r{10, 2})
	w.End()
	w.End()
	return w.Bytes()
}

func TestRetiredRecords(t *testing.T) {
	listing, err := Disassemble(retiredRecords())
	if err != nil {
		t.Fatal(err)
	}
	sameText(t, listing.Text, `define i32 @0(i32*, i32) {
  %3 = getelementptr inbounds i32, i32* %0, i32 %1
  store i32 %1, i32* %3, align 4
  store atomic volatile i32 %1, i32* %3 release, align 4
  %4 = cmpxchg i32* %3, i32 %1, i32 %1 acq_rel acquire
  %5 = extractvalue { i32, i1 } %4, 0
  %6 = icmp eq i32 %5, %1
  %7 = select i1 %6, i32 %5, i32 %1
  %8 = cmpxchg weak i32* %3, i32 %7, i32 %7 seq_cst monotonic
  ret i32 %7
}
`)
	fileName := regexp.MustCompile(`(?m)^source_filename.*\n`)
	theirs, ours := asLLVMSeesIt(t, retiredRecords()), asLLVMSeesIt(t, listing.Text)
	sameText(t, fileName.ReplaceAllString(ours, ""), fileName.ReplaceAllString(theirs, ""))
}
