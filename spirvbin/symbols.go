package spirvbin

import (
	"math"
	"strings"

	"github.com/gpuobj/gpuobj/container/grow"
	"github.com/gpuobj/gpuobj/container/intern"
	"github.com/gpuobj/gpuobj/container/source"
)

// symbols holds the ids of a text. A name can be used before its number is
// known, so words hold an index into list until resolve replaces it.
type symbols struct {
	list     []symbol // list[0] is unused
	byName   intern.Table[uint32]
	byNumber idTable[uint32]
	uses     []int32 // positions of the words that hold an index

	recent [256]struct { // a cache of byName: most uses are of a type, or come soon after the definition
		name  string
		index uint32
	}
}

type symbol struct {
	at      int32  // offset of its definition, or else of its first use
	number  uint32 // for a name, what its comment asks for, or 0
	named   bool
	defined bool
}

// symbol returns the index for the current token, which is an id.
func (a *assembler) symbol() uint32 {
	name, found := strings.CutPrefix(a.token, "%")
	if !found || name == "" {
		a.expected("an id")
		return 0
	}
	next := uint32(len(a.list))
	if number, numeric := decimal(name); numeric {
		if index := a.byNumber.get(number); index != 0 {
			return index
		}
		a.byNumber.set(number, next)
		a.list = grow.Append(a.list, symbol{at: int32(a.at), number: number})
		return next
	}
	recent := &a.recent[roughHash(name)]
	if recent.name == name {
		return recent.index
	}
	index := a.byName.Find(intern.Hash(0).WithText(name), func(index uint32) bool { return a.nameOf(a.list[index]) == a.token })
	if recent.name, recent.index = name, *index; *index != 0 {
		return *index
	}
	for i := range len(name) {
		if !source.IsWord(name[i]) && name[i] != '.' && name[i] != '-' {
			a.failf(a.at+1+i, "an id can hold only letters, digits, '_', '.' and '-'")
		}
	}
	if source.IsDigit(name[0]) && strings.Trim(name, "0123456789") == "" {
		a.failf(a.at, "an id must fit in 32 bits")
	}
	*index, recent.index = next, next
	a.list = grow.Append(a.list, symbol{at: int32(a.at), named: true})
	return next
}

// define returns the index for the current token, which is a result. A numbered
// id may be defined twice or never, which is how such broken modules are written.
func (a *assembler) define() uint32 {
	index := a.symbol()
	s := &a.list[index]
	if s.named && s.defined {
		a.failf(a.at, "%s is already defined on line %d", a.token, 1+strings.Count(a.text[:s.at], "\n"))
	}
	s.at, s.defined = int32(a.at), true
	return index
}

func (a *assembler) putID(index uint32) {
	a.uses = append(a.uses, int32(len(a.words)))
	a.words = append(a.words, index)
}

func (a *assembler) nameOf(s symbol) string {
	return a.text[s.at:][:1+tokenLength(a.text[s.at+1:])]
}

func (a *assembler) definedNames(yield func(string) bool) {
	for _, s := range a.list {
		if s.named && s.defined && !yield(a.nameOf(s)) {
			return
		}
	}
}

// resolve numbers the names and patches the words. A name gets the number in its
// comment unless a numbered or earlier definition has it, as happens when a line
// is copied. The others follow every number in use, and then the spare ones.
func (a *assembler) resolve(spare uint32) {
	var highest uint32
	for index, s := range a.list {
		if s.named && !s.defined {
			a.failf(int(s.at), "%s is never defined%s", a.nameOf(s), source.Suggest(a.nameOf(s), a.definedNames))
			return
		}
		highest = max(highest, s.number)
		if !s.named || s.number == 0 {
			continue
		}
		if !a.list[a.byNumber.get(s.number)].defined {
			a.byNumber.set(s.number, uint32(index))
		} else if a.list[index].number = 0; a.hasRawWords {
			a.failf(int(s.at), "id %d is given twice, and raw words may refer to it: remove one of the comments", s.number)
		}
	}
	next := uint64(highest) + 1 + uint64(spare)
	for index, s := range a.list {
		if s.named && s.number == 0 {
			if next >= math.MaxUint32 {
				a.failf(int(s.at), "no number is left for %s", a.nameOf(s))
			}
			a.list[index].number = uint32(next)
			next++
		}
	}
	for _, at := range a.uses {
		a.words[at] = a.list[a.words[at]].number
	}
}
