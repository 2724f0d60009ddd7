package diff

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"
)

// unified returns the hunks that turn one text into another. In code, a line has not changed
// if it has the same shape and its names stand for lines that correspond, whatever their numbers.
func unified(before, after string, code bool) string {
	var a, b *listing
	var contextsA, contextsB []rune
	var other sync.WaitGroup
	other.Go(func() {
		b = scan(after, code)
		contextsB = b.contexts()
	})
	a = scan(before, code)
	contextsA = a.contexts()
	other.Wait()

	al := newAlignment(len(a.lines))
	al.match(contextsA, contextsB)
	al.match(a.shapes, b.shapes)
	al.dropRewired(a, b)
	return al.hunks(a.lines, b.lines)
}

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
		textA, textB := a.names[x].text, b.names[y].text
		if forth[x] == unmatched && back[y] == unmatched && (textA == textB || isNumber(textA) && isNumber(textB)) {
			forth[x], back[y] = y, x
		}
		return forth[x] == y
	}
	for i, j := range al.partners {
		if j != unmatched && !slices.EqualFunc(a.usesOf(i), b.usesOf(int(j)), correspond) {
			al.partners[i] = unmatched
		}
	}
}

func isNumber(name string) bool { return strings.Trim(name, "!#.L0123456789") == "" }

// hunks prints the gaps. The lines around them are the second text's, as the added ones are.
func (al alignment) hunks(a, b []string) string {
	const context = 3
	type gap struct{ a0, a1, b0, b1 int }
	var gaps []gap
	al.gaps(len(b), func(a0, a1, b0, b1 int) { gaps = append(gaps, gap{a0, a1, b0, b1}) })
	var out strings.Builder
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
