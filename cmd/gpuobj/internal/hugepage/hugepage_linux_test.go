package hugepage

import (
	"bytes"
	"testing"
)

func TestFillingLeavesContentsAlone(t *testing.T) {
	const length = 2*size + size/2
	block := bytes.Repeat([]byte{7}, length)
	pages, filled := Advise(block, 0), 0
	for more := pages.FillNext(); more > 0; more = pages.FillNext() {
		filled += more
	}
	if filled == 0 {
		t.Skip("this needs Linux 5.14")
	}
	if filled != length || bytes.Count(block, []byte{7}) != length {
		t.Errorf("filled %d bytes of %d, or changed them", filled, length)
	}
}
