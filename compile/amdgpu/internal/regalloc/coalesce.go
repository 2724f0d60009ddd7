package regalloc

import (
	"cmp"
	"math"
	"slices"

	"github.com/gpuobj/gpuobj/compile/amdgpu/internal/mir"
	"github.com/gpuobj/gpuobj/container/grow"
)

// web is a set of tuples that share neighbouring registers. The columns of a file's pinned
// web are its physical registers.
type web struct {
	file       mir.Kind
	columns    [][]segment
	late       [][]segment // by column, while coalescing: what a long one has yet to take in
	tuples     []int32     // the first register of each; nil once it has been merged into another
	align      int
	place      int
	start, end int32

	pinned, mask bool
}

// home is where a tuple starts.
type home struct {
	*web
	column int
}

// width returns how many registers the web spans. A pinned one is as wide as its file.
func (w *web) width() int {
	const file = 256
	if w.pinned {
		return file
	}
	return len(w.columns)
}

func (w *web) findExtent() {
	w.start, w.end = math.MaxInt32, 0
	for _, column := range w.columns {
		if len(column) > 0 {
			w.start, w.end = min(w.start, column[0].start), max(w.end, column[len(column)-1].end)
		}
	}
}

// websOf returns the webs of a file, in a slice that the next call reuses.
func (a *allocator) websOf(file mir.Kind) []*web {
	a.order = slices.Grow(a.order[:0], len(a.webs))
	for i := range a.webs {
		if w := &a.webs[i]; w.file == file && w.tuples != nil {
			a.order = append(a.order, w)
		}
	}
	return a.order
}

func (a *allocator) find(r int32) (*web, int) {
	index := int32(a.Regs[r].Index)
	h := a.homes[r-index]
	return h.web, h.column + int(index)
}

// coalesce builds the webs. Unless pinned is set nothing joins a pinned one, where it could not be spilled.
func (a *allocator) coalesce(pinned bool) {
	a.makeWebs()
	blocks := slices.Clone(a.Blocks)
	slices.SortStableFunc(blocks, func(x, y *mir.Block) int { return cmp.Compare(y.Depth, x.Depth) })
	for _, b := range blocks {
		for i := range b.Insts {
			for pairs := b.Insts[i].Args; b.Insts[i].Op == mir.Copy && len(pairs) > 0; pairs = pairs[2:] {
				if to, from := pairs[0], pairs[1]; to.Kind == from.Kind && to.Kind.IsAllocated() {
					a.join(to.Reg, from.Reg, pinned)
				}
			}
		}
	}
	for i := range a.webs {
		a.webs[i].settle()
	}
}

func (a *allocator) makeWebs() {
	a.homes, a.firsts = grow.Reuse(a.homes, len(a.Regs)), a.firsts[:0]
	for r := 0; r < len(a.Regs); r += int(a.Regs[r].Count) {
		if slices.ContainsFunc(a.ranges[r:r+int(a.Regs[r].Count)], func(column []segment) bool { return column != nil }) {
			a.firsts = grow.Append(a.firsts, int32(r))
		}
	}
	a.webs = grow.Reuse(a.webs, len(a.firsts)+int(mir.NumFiles))
	pinned := a.webs[len(a.firsts):]
	for i, r := range a.firsts {
		w, reg := &a.webs[i], a.Regs[r]
		w.file, w.mask, w.align = reg.File, reg.Mask, a.Target.Alignment(reg.File, int(reg.Count))
		w.columns, w.tuples = slices.Clip(a.ranges[r:r+int32(reg.Count)]), slices.Clip(a.firsts[i:i+1])
		if a.homes[r] = (home{w, 0}); reg.Pinned {
			pinned[reg.File].file, pinned[reg.File].pinned = reg.File, true
			a.absorb(&pinned[reg.File], w, int(reg.Place))
		}
	}
}

// join makes two registers one, if the narrower one's web fits into the other's that way.
func (a *allocator) join(x, y int32, pinned bool) {
	outer, outerColumn := a.find(x)
	inner, innerColumn := a.find(y)
	if cmp.Or(outer.width()-inner.width(), len(outer.tuples)-len(inner.tuples)) < 0 {
		outer, inner, outerColumn, innerColumn = inner, outer, innerColumn, outerColumn
	}
	at, width := outerColumn-innerColumn, len(inner.columns)
	if outer == inner || at < 0 || at+width > outer.width() || at%inner.align != 0 {
		return
	}
	if isVCC := inner.mask && width == a.Target.MaskDwords(); outer.pinned &&
		(!pinned || at+width > a.Limit[outer.file] && !isVCC || a.isReserved(outer.file, at, width)) {
		return
	}
	inner.settle()
	for i, column := range inner.columns {
		if outer.conflicts(at+i, column) {
			return
		}
	}
	a.absorb(outer, inner, at)
}

func (a *allocator) absorb(outer, inner *web, at int) {
	if missing := at + len(inner.columns) - len(outer.columns); missing > 0 {
		outer.columns = append(outer.columns, make([][]segment, missing)...)
	}
	for i, column := range inner.columns {
		outer.add(at+i, column)
	}
	for _, first := range inner.tuples {
		a.homes[first] = home{outer, a.homes[first].column + at}
	}
	outer.tuples, outer.mask = append(outer.tuples, inner.tuples...), outer.mask || inner.mask
	inner.tuples = nil
}

func (w *web) conflicts(i int, segments []segment) bool {
	return i < len(w.columns) && conflict(w.columns[i], segments) ||
		i < len(w.late) && conflict(w.late[i], segments)
}

// add puts segments in a column. A long one takes them in batches, since each time its rest has to move.
func (w *web) add(i int, segments []segment) {
	const batch = 256
	if len(w.columns[i]) < 4*batch {
		w.columns[i] = union(w.columns[i], segments)
		return
	}
	w.late = grow.Extend(w.late, len(w.columns))
	if w.late[i] = union(w.late[i], segments); len(w.late[i]) > batch {
		w.settle()
	}
}

func (w *web) settle() {
	for i, segments := range w.late {
		w.columns[i] = union(w.columns[i], segments)
	}
	w.late = nil
}

// conflict reports whether two ranges ever hold different values at once.
func conflict(xs, ys []segment) bool {
	for len(xs) > 0 && len(ys) > 0 {
		x, y := xs[0], ys[0]
		if x.start < y.end && y.start < x.end && (x.value != y.value || x.value == unique) {
			return true
		}
		if x.end < y.end {
			xs = skipTo(xs[1:], y.start)
		} else {
			ys = skipTo(ys[1:], x.start)
		}
	}
	return false
}

// skipTo drops the segments that end by a position.
func skipTo(segments []segment, position int32) []segment {
	if len(segments) == 0 || segments[0].end > position {
		return segments
	}
	return segments[firstAfter(segments, position):]
}

// firstAfter returns the index of the first segment that ends after a position.
func firstAfter(segments []segment, position int32) int {
	i, _ := slices.BinarySearchFunc(segments, position+1, func(s segment, end int32) int { return cmp.Compare(s.end, end) })
	return i
}

// union merges ranges that do not conflict. It may reuse xs.
func union(xs, ys []segment) []segment {
	// With many to add, the rest of xs waits aside, or each would move it.
	const many = 8
	var rest []segment
	if len(ys) > many {
		ahead := firstAfter(xs, ys[0].start)
		xs, rest = xs[:ahead], slices.Clone(xs[ahead:])
	}
	for _, y := range ys {
		for len(rest) > 0 && rest[0].start <= y.end {
			xs, rest = append(xs, rest[0]), rest[1:]
		}
		from := firstAfter(xs, y.start)
		to := from
		for ; to < len(xs) && xs[to].start < y.end; to++ {
			y.start, y.end = min(y.start, xs[to].start), max(y.end, xs[to].end)
		}
		// A copy's source ends where the copy starts. Joining those spares a long list from being moved.
		if to < len(xs) && xs[to].start == y.end && xs[to].value == y.value {
			y.end, to = xs[to].end, to+1
		}
		xs = slices.Replace(xs, from, to, y)
	}
	return append(xs, rest...)
}
