package pages

import (
	"bytes"
	"testing"
)

func TestFillingLeavesContentsAlone(t *testing.T) {
	const length, piece = 5 << 20, 2 << 20
	block, filled := bytes.Repeat([]byte{7}, length), 0
	Of(block).MakeHuge()
	for next, rest := Of(block).Cut(piece); next.Size > 0; next, rest = rest.Cut(piece) {
		if !next.Fill() {
			t.Skip("this needs Linux 5.14")
		}
		filled += next.Size
	}
	if filled != length || bytes.Count(block, []byte{7}) != length {
		t.Errorf("filled %d bytes of %d, or changed them", filled, length)
	}
}
