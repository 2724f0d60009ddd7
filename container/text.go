package container

import (
	"cmp"
	"strings"
)

// Text gathers a listing, which may be far longer than the binary that it is of. It grows by
// pieces, so a listing that reaches its limit has taken no more memory than that.
type Text struct {
	pieces []string
	last   strings.Builder
	size   int
}

// Expect makes room for a first piece. A listing that fits it is not copied again.
func (t *Text) Expect(size int) { t.last.Grow(min(size, FileSize.Max, ListingSize.Max)) }

// Append adds a copy of b. It fails if that takes the text past the limit.
func (t *Text) Append(b []byte) error {
	const largestPiece = 16 << 20
	if err := cmp.Or(FileSize.Check(t.size+len(b)), ListingSize.Check(t.size+len(b))); err != nil {
		return err
	}
	if t.last.Cap()-t.last.Len() < len(b) {
		if t.last.Len() > 0 {
			t.pieces = append(t.pieces, t.last.String())
		}
		t.last.Reset()
		t.last.Grow(max(len(b), min(t.size/4, largestPiece)))
	}
	t.last.Write(b)
	t.size += len(b)
	return nil
}

// String returns the whole text.
func (t *Text) String() string {
	if t.pieces == nil {
		return t.last.String()
	}
	return strings.Join(append(t.pieces, t.last.String()), "")
}
