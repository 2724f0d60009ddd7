package diff

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/gpuobj/gpuobj/container/parallel"
)

// unified returns the hunks that turn one text into another. In code, a line has not changed
// if it has the same shape and its names stand for lines that correspond, whatever their numbers.
func unified(before, after string, code bool) string {
	linesA, linesB := linesOf(before), linesOf(after)
	start, end, shorter := 0, 0, min(len(linesA), len(linesB))
	for start < shorter && linesA[start] == linesB[start] {
		start++
	}
	for start+end < shorter && linesA[len(linesA)-1-end] == linesB[len(linesB)-1-end] {
		end++
	}
	middles, listings := [...][]string{linesA[start : len(linesA)-end], linesB[start : len(linesB)-end]}, [2]*listing{}
	parallel.Each(len(middles), func(i int) { listings[i] = scan(middles[i], code) })
	a, b := listings[0], listings[1]

	al := newAlignment(len(a.shapes))
	al.match(a.contexts, b.contexts)
	al.match(a.shapes, b.shapes)
	al.dropRewired(a, b)
	var gaps []gap
	al.gaps(len(b.shapes), func(a0, a1, b0, b1 int) { gaps = append(gaps, gap{start + a0, start + a1, start + b0, start + b1}) })
	return hunks(gaps, linesA, linesB)
}

func linesOf(text string) []string { return strings.Split(strings.TrimSuffix(text, "\n"), "\n") }

// gap is a run of the first text's lines that the second replaces with a run of its own.
type gap struct{ a0, a1, b0, b1 int }

// dropRewired parts the lines that look alike, but whose names do not correspond.
func (al alignment) dropRewired(a, b *listing) {
	forth, back := newAlignment(len(a.names)).partners, newAlignment(len(b.names)).partners
	for i, j := range al.partners {
		if j != unmatched && a.defines[i] != unmatched && b.defines[j] != unmatched {
			forth[a.defines[i]], back[b.defines[j]] = b.defines[j], a.defines[i]
		}
	}
	// Two names whose definitions both changed are taken to correspond, so that their users stay
	// quiet. Not so %uint_1 and %uint_2, which tell the reader what they are.
	correspond := func(x, y int32) bool {
		nameA, nameB := &a.names[x], &b.names[y]
		if forth[x] == unmatched && back[y] == unmatched && (nameA.text == nameB.text || nameA.isRenumberable() && nameB.isRenumberable()) {
			forth[x], back[y] = y, x
		}
		return forth[x] == y || nameA.text == nameB.text && !nameA.isRenumberable()
	}
	for i, j := range al.partners {
		if j != unmatched && !slices.EqualFunc(a.usesOf(i), b.usesOf(int(j)), correspond) {
			al.partners[i] = unmatched
		}
	}
}

// isRenumberable reports whether a name is only a number, and is defined among the lines that differ.
func (n *name) isRenumberable() bool {
	return n.defined != unmatched && strings.Trim(n.text, "!#.L0123456789") == ""
}

// hunks prints the gaps. The lines around them are the second text's, as the added ones are.
func hunks(gaps []gap, a, b []string) string {
	const context = 3
	size := 0
	for _, g := range gaps {
		for _, lines := range [...][]string{a[g.a0:g.a1], b[max(g.b0-context, 0):min(g.b1+context, len(b))]} {
			for _, line := range lines {
				size += len("+\n") + len(line)
			}
		}
	}
	var out strings.Builder
	out.Grow(size + size/8)
	put := func(sign byte, lines []string) {
		for _, line := range lines {
			out.WriteByte(sign)
			out.WriteString(line)
			out.WriteByte('\n')
		}
	}
	heading, searched := "", 0
	for len(gaps) > 0 {
		n := 1
		for n < len(gaps) && gaps[n].b0-gaps[n-1].b1 <= 2*context {
			n++
		}
		first, last := gaps[0], gaps[n-1]
		lead, trail := min(context, first.b0), min(context, len(b)-last.b1)
		for ; searched < first.b0; searched++ {
			heading = cmp.Or(functionOf(b[searched]), heading)
		}
		fmt.Fprintf(&out, "@@ -%d,%d +%d,%d @@%s\n", first.a0-lead+1, last.a1-first.a0+lead+trail,
			first.b0-lead+1, last.b1-first.b0+lead+trail, heading)
		from := first.b0 - lead
		for _, g := range gaps[:n] {
			put(' ', b[from:g.b0])
			put('-', a[g.a0:g.a1])
			put('+', b[g.b0:g.b1])
			from = g.b1
		}
		put(' ', b[from:from+trail])
		gaps = gaps[n:]
	}
	return out.String()
}

// functionOf returns a heading for the hunks after a line that starts a function.
func functionOf(line string) string {
	if strings.HasPrefix(line, "define ") {
		name, _, _ := strings.Cut(line[strings.IndexByte(line, '@')+1:], "(")
		return " " + name
	}
	if strings.HasPrefix(line, "%") {
		if name, _, found := strings.Cut(line, " = OpFunction "); found {
			return " " + name
		}
	}
	return ""
}
