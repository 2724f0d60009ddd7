package token

import (
	"sort"
	"strings"

	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/container"
)

// Pos is a place in the source. Positive ones count the bytes of all files, one
// inclusion after another. Negative ones count the tokens that macro bodies gave.
type Pos = ir.Pos

// File is one inclusion of a source text.
type File struct {
	Name       string
	Text       string
	Base       Pos // of its first byte
	IncludedAt Pos

	renames []rename
	counted struct{ offset, lines int } // the last line count, as most queries move forwards
}

// rename is a #line directive.
type rename struct {
	offset int
	name   string
	shift  int
}

// Macro is what a position needs to know of the macro that it comes from.
type Macro struct {
	Name Sym
	Body []Token
}

// expansion is one use of a macro.
type expansion struct {
	first Pos // minus the position of its first token
	site  Pos
	*Macro
}

// Unit is the state that the phases of one compilation share.
type Unit struct {
	Name string // of the main file
	*Symbols
	Log

	files      []*File
	expansions []expansion
	size       int
	expanded   Pos
}

// NewUnit returns a unit with no files.
func NewUnit(name string) *Unit { return &Unit{Name: name, Symbols: newSymbols()} }

// AddFile gives a text its range of positions, and "\n" for every line end.
func (u *Unit) AddFile(name, text string, includedAt Pos) *File {
	if strings.IndexByte(text, '\r') >= 0 {
		text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
	}
	f := &File{Name: name, Text: text, Base: Pos(u.size + 1), IncludedAt: includedAt}
	u.size += len(text) + 1
	u.Limit(includedAt, container.FileSize, u.size)
	u.files = append(u.files, f)
	if len(text) > 2 && strings.IndexByte(text[:2], 0) >= 0 {
		u.Fatalf(f.Base, "this file is binary, or UTF-16 with no byte-order mark")
	}
	return f
}

// AddExpansion records a use of a macro. Token i of its body has the result minus i as its position.
func (u *Unit) AddExpansion(site Pos, macro *Macro) Pos {
	first := u.expanded + 1
	u.expanded += Pos(len(macro.Body))
	u.expansions = append(u.expansions, expansion{first, site, macro})
	return -first
}

// unexpand returns the use of a macro that a negative position comes from, and
// the position in the macro's definition.
func (u *Unit) unexpand(pos Pos) (use *expansion, spelled Pos) {
	i := sort.Search(len(u.expansions), func(i int) bool { return u.expansions[i].first > -pos })
	use = &u.expansions[i-1]
	return use, use.Body[-pos-use.first].Pos
}

// Locate returns the file and offset at which the token at pos was written, or its outermost macro used.
func (u *Unit) Locate(pos Pos) (*File, int) {
	for pos < 0 {
		use, _ := u.unexpand(pos)
		pos = use.site
	}
	i := sort.Search(len(u.files), func(i int) bool { return u.files[i].Base > pos })
	f := u.files[max(i-1, 0)]
	return f, max(int(pos-f.Base), 0)
}

// Line returns the file name and line number of an offset, as #line has changed them.
func (f *File) Line(offset int) (name string, line int) {
	if offset < f.counted.offset {
		f.counted.lines -= strings.Count(f.Text[offset:f.counted.offset], "\n")
	} else {
		f.counted.lines += strings.Count(f.Text[f.counted.offset:offset], "\n")
	}
	f.counted.offset = offset
	i := sort.Search(len(f.renames), func(i int) bool { return f.renames[i].offset > offset })
	if i == 0 {
		return f.Name, f.counted.lines + 1
	}
	return f.renames[i-1].name, f.counted.lines + 1 + f.renames[i-1].shift
}

// Rename gives the line after the one that ends at pos a number, and a file name unless that is empty.
func (f *File) Rename(pos Pos, name string, line int) {
	offset := int(pos - f.Base)
	if current, _ := f.Line(offset); name == "" {
		name = current
	}
	f.renames = append(f.renames, rename{offset, name, line - f.counted.lines - 2})
}

// Position returns the file name, line and column of pos, for a back end that writes line numbers.
func (u *Unit) Position(pos Pos) (name string, line, column int) {
	f, offset := u.Locate(pos)
	name, line = f.Line(offset)
	return name, line, offset - strings.LastIndexByte(f.Text[:offset], '\n')
}
