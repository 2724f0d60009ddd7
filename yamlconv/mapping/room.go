package mapping

// This file keeps a document, and the binary that it stands for, within the limit on a file's size.

import (
	"fmt"
	"strings"

	"github.com/gpuobj/gpuobj/container"
)

// checkDumpSize refuses a document that Build would.
func checkDumpSize(size int) error {
	if err := container.FileSize.Check(size); err != nil {
		return fmt.Errorf("its document would be too large: %w", err)
	}
	return nil
}

// hasRoom reports whether the document can take so many more bytes, and fails if not. A dump
// that is too large to be built is thus refused before it is all written.
func (m *Mapper) hasRoom(size int) bool {
	m.Fail(checkDumpSize(m.out.Size() + size))
	return m.err == nil
}

// Foresee reports whether the document being written can take some text whose code lies so many
// levels below the current value, and fails if not. Call it before making a long one.
func (m *Mapper) Foresee(text container.Extent, levels int) bool {
	return m.hasRoom(m.out.Cost(text, m.at.depth+levels))
}

func (m *Mapper) foreseeText(text string) bool {
	var extent container.Extent
	extent.AddText(len(text), strings.Count(text, "\n"))
	return m.Foresee(extent, 0)
}

// Reserve reports whether a binary of some size fits beside those that have been built, and fails
// if not. A short document can ask for many large binaries, so their sum is checked on the way.
func (m *Mapper) Reserve(size int) bool {
	if err := container.FileSize.Check(m.built + size); err != nil {
		m.Failf("%w", err)
	}
	return m.err == nil
}
