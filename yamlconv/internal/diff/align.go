package diff

import (
	"slices"
	"sort"

	"github.com/aymanbagabas/go-udiff/lcs"
)

// unmatched is the partner of an item that the other side lacks.
const unmatched = -1

// alignment pairs the items of two sequences, in order.
type alignment struct {
	partners []int32 // in the second sequence, of each item of the first
}

func newAlignment(n int) alignment {
	a := alignment{make([]int32, n)}
	for i := range a.partners {
		a.partners[i] = unmatched
	}
	return a
}

// gaps calls f with each pair of runs that lie between two matches.
func (al alignment) gaps(lenB int, f func(a0, a1, b0, b1 int)) {
	a0, b0 := 0, 0
	for a, b := range al.partners {
		if b == unmatched {
			continue
		}
		if a > a0 || int(b) > b0 {
			f(a0, a, b0, int(b))
		}
		a0, b0 = a+1, int(b)+1
	}
	if a0 < len(al.partners) || b0 < lenB {
		f(a0, len(al.partners), b0, lenB)
	}
}

// match pairs equal keys among the items that have no partner yet. The library gives up
// after about a hundred edits, so long runs are first cut at the keys that are unique.
func (al alignment) match(a, b []rune) {
	const long = 200
	trim := func(a0, a1, b0, b1 int) (int, int, int, int) {
		for ; a0 < a1 && b0 < b1 && a[a0] == b[b0]; a0, b0 = a0+1, b0+1 {
			al.partners[a0] = int32(b0)
		}
		for ; a0 < a1 && b0 < b1 && a[a1-1] == b[b1-1]; a1, b1 = a1-1, b1-1 {
			al.partners[a1-1] = int32(b1 - 1)
		}
		return a0, a1, b0, b1
	}
	al.gaps(len(b), func(a0, a1, b0, b1 int) {
		if a0, a1, b0, b1 = trim(a0, a1, b0, b1); a1-a0+b1-b0 > long {
			al.anchor(a[a0:a1], b[b0:b1], a0, b0)
		}
	})
	al.gaps(len(b), func(a0, a1, b0, b1 int) {
		a0, a1, b0, b1 = trim(a0, a1, b0, b1)
		al.search(a[a0:a1], b[b0:b1], a0, b0)
	})
}

// search applies the library, and again to what it leaves for as long as that helps.
func (al alignment) search(a, b []rune, a0, b0 int) {
	const few = 64
	if len(a) == 0 || len(b) == 0 || len(a)*len(b) <= few && !slices.ContainsFunc(a, func(key rune) bool { return slices.Contains(b, key) }) {
		return
	}
	i, j := 0, 0
	for _, edit := range append(lcs.DiffRunes(a, b), lcs.Diff{Start: len(a), End: len(a)}) {
		for ; i < edit.Start; i, j = i+1, j+1 {
			al.partners[a0+i] = int32(b0 + j)
		}
		if i, j = edit.End, edit.ReplEnd; edit.End-edit.Start < len(a) {
			al.search(a[edit.Start:edit.End], b[edit.ReplStart:edit.ReplEnd], a0+edit.Start, b0+edit.ReplStart)
		}
	}
}

// anchor pairs the most keys, of those that each side has once, that are in the same order.
func (al alignment) anchor(a, b []rune, a0, b0 int) {
	type sighting struct{ inA, inB, at int32 }
	seen := make(map[rune]sighting, len(b))
	for j, key := range b {
		seen[key] = sighting{0, seen[key].inB + 1, int32(j)}
	}
	for _, key := range a {
		if s, ok := seen[key]; ok {
			s.inA++
			seen[key] = s
		}
	}
	type link struct{ a, b, before int32 }
	var links []link
	var ends []int32 // the link that ends the best chain of each length
	for i, key := range a {
		if s := seen[key]; s.inA == 1 && s.inB == 1 {
			length := sort.Search(len(ends), func(n int) bool { return links[ends[n]].b > s.at })
			l := link{int32(i), s.at, unmatched}
			if length > 0 {
				l.before = ends[length-1]
			}
			if length == len(ends) {
				ends = append(ends, 0)
			}
			ends[length], links = int32(len(links)), append(links, l)
		}
	}
	if len(ends) > 0 {
		for at := ends[len(ends)-1]; at != unmatched; at = links[at].before {
			al.partners[a0+int(links[at].a)] = int32(b0) + links[at].b
		}
	}
}
