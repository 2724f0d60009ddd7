package llvm

import (
	"errors"

	"github.com/gpuobj/gpuobj/compile/llvm/bitcode"
	"github.com/gpuobj/gpuobj/container"
)

// Listing is DXIL's bitcode as text.
type Listing struct {
	Text     string
	Encoding bitcode.Encoding

	// Inexact is nil if [Assemble] gives back the very same bytes, and otherwise says
	// why it does not. The text still shows the module.
	Inexact error
}

// Disassemble returns the listing of DXIL's bitcode.
//
// It checks exactness without parsing the text again: the reader accepts only what
// the text can say, so the module that Assemble would write is the one that was read.
func Disassemble(data []byte) (Listing, error) {
	m, encoding, err := bitcode.Read(data)
	if err != nil {
		return Listing{}, err
	}
	matched := make(chan error)
	go func() { matched <- bitcode.Match(m, &encoding, data) }()
	p := newPrinter(m, true)
	limit := p.limitFor(len(data))
	text := p.module()
	inexact := <-matched
	if p.full() {
		return Listing{}, &container.LimitError{Limit: limit}
	}
	if inexact == nil && p.altered {
		inexact = errors.New("a name is used twice, or the text has no spelling for a linkage or a flag")
	}
	return Listing{text, encoding, inexact}, nil
}

// limitFor bounds the text of some bytes of bitcode, and returns the limit that does so.
func (p *printer) limitFor(size int) container.Limit {
	const usualGrowth = 32
	p.limit = min(container.TextGrowth.Max*size, usualGrowth*size+container.TextExcess.Max, container.FileSize.Max)
	switch p.limit {
	case container.FileSize.Max:
		return container.FileSize
	case container.TextGrowth.Max * size:
		return container.TextGrowth
	}
	return container.TextExcess
}

// Assemble verifies the text of a DXIL module and returns its bitcode. A fault at a
// place in the text is a [*source.Error] with no file name.
func Assemble(text string, encoding bitcode.Encoding) ([]byte, error) {
	m, err := parse("", text, exactDXIL)
	if err != nil {
		return nil, err
	}
	return bitcode.Write(m, encoding)
}
