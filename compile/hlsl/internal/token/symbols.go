package token

import "hash/maphash"

// Symbols interns the spellings of one compilation. It is a hash table of its own because
// that takes a third of a map's memory, and because every word of the source goes through it.
type Symbols struct {
	texts []string
	slots []slot // a power of two of them, at most half in use
	seed  maphash.Seed
}

type slot struct {
	hash uint32
	sym  Sym // None if the slot is free
}

// newSymbols returns a table of the fixed symbols.
func newSymbols() *Symbols {
	const expected = 511
	s := &Symbols{texts: make([]string, 1, expected), slots: make([]slot, 2*(expected+1)), seed: maphash.MakeSeed()}
	for _, text := range spellings[1:] {
		s.Intern(text)
	}
	return s
}

// Intern returns the one symbol that is spelled text.
func (s *Symbols) Intern(text string) Sym {
	if text == "" {
		return None
	}
	hash, mask := uint32(maphash.String(s.seed, text)), uint32(len(s.slots)-1)
	i := hash & mask
	for ; s.slots[i].sym != None; i = (i + 1) & mask {
		if found := s.slots[i]; found.hash == hash && s.texts[found.sym] == text {
			return found.sym
		}
	}
	sym := Sym(len(s.texts))
	s.slots[i], s.texts = slot{hash, sym}, append(s.texts, text)
	if len(s.texts) == cap(s.texts) {
		s.grow()
	}
	return sym
}

func (s *Symbols) grow() {
	old := s.slots
	s.slots, s.texts = make([]slot, 2*len(old)), append(make([]string, 0, len(old)-1), s.texts...)
	mask := uint32(len(s.slots) - 1)
	for _, moved := range old {
		if moved.sym == None {
			continue
		}
		i := moved.hash & mask
		for s.slots[i].sym != None {
			i = (i + 1) & mask
		}
		s.slots[i] = moved
	}
}

// Text returns a symbol's spelling.
func (s *Symbols) Text(sym Sym) string { return s.texts[sym] }

// Table holds a T for each symbol, at first the zero value.
type Table[T any] []T

// Get returns a symbol's value.
func (t Table[T]) Get(sym Sym) (value T) {
	if int(sym) < len(t) {
		return t[sym]
	}
	return value
}

// At returns where a symbol's value is, until the next call.
func (t *Table[T]) At(sym Sym) *T {
	if int(sym) >= len(*t) {
		grown := make([]T, 2*sym+1)
		copy(grown, *t)
		*t = grown
	}
	return &(*t)[sym]
}
