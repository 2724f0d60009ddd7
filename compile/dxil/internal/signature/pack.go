package signature

import (
	"cmp"
	"slices"

	"github.com/gpuobj/gpuobj/dxbc"
)

// clipRows is how many registers clip and cull distances may take between them.
const clipRows = 2

// Pack checks the elements that have a place already, and gives one to the rest. An
// element's place depends only on those before it, so two stages agree as far as their
// signatures do. With tight set, fewer registers matter more than that.
func (s Signature) Pack(tight bool) *Error {
	var streams [4]packer
	var waiting Signature
	for _, e := range s {
		switch {
		case e.Role == Unpacked || e.Role == Shadow:
			if e.Row != Unplaced {
				return e.errorf("takes no register, so it cannot be placed")
			}
		case e.Row == Unplaced:
			waiting = append(waiting, e)
		case e.Role == Target && (e.Row != int(e.Indices[0]) || e.Col != 0):
			return e.errorf("must start the register of its index")
		default:
			if rule := streams[e.Stream].conflict(e, e.Row, e.Col); rule != "" {
				return e.errorf("%s at row %d, column %d", rule, e.Row, e.Col)
			}
			streams[e.Stream].put(e, e.Row, e.Col)
		}
	}
	if tight && len(s) > 0 && s[0].Point != VertexIn {
		slices.SortStableFunc(waiting, hardestFirst)
	}
	for i, e := range waiting {
		if tight && e.Role == ClipCull && e.Row == Unplaced {
			streams[e.Stream].packDistances(waiting[i:])
		}
		if e.Row == Unplaced && (tight && e.Role == ClipCull || !streams[e.Stream].place(e)) {
			if e.Role == ClipCull {
				return e.errorf("does not fit: clip and cull distances share %d registers", clipRows)
			}
			return e.errorf("does not fit in the signature's %d registers", maxRows)
		}
	}
	return nil
}

func hardestFirst(a, b *Element) int {
	group := func(e *Element) int {
		switch {
		case e.Cols == 4 && e.Role != ClipCull:
			return 0
		case e.Role == TessFactor && e.Rows() > 1:
			return 1
		case e.Role == ClipCull:
			return 4
		}
		return [...]int{2, 3, 5}[e.Role.rank()]
	}
	return cmp.Or(group(a)-group(b), cmp.Compare(a.Interpolation, b.Interpolation), b.Rows()-a.Rows(), b.Cols-a.Cols)
}

// rank orders the elements within a register, from left to right.
func (r Role) rank() int {
	switch r {
	case Arbitrary, Target:
		return 0
	case Generated:
		return 2
	}
	return 1
}

// links says which neighbours a row is indexed together with.
type links uint8

const (
	above links = 1 << iota
	below
)

type register struct {
	owners [4]*Element
	links  links
	fixed  bool // a system value lives here, so links cannot grow
}

type packer struct {
	registers [maxRows]register
	top       int // the first register above all that are used

	// Clip and cull distances are packed among themselves, in whole registers set aside.
	clip     *packer
	reserved []int
}

func (p *packer) place(e *Element) bool {
	switch {
	case e.Point == VertexIn:
		return p.fit(e, p.top, maxRows, 0)
	case e.Role == Target:
		return p.fit(e, int(e.Indices[0]), int(e.Indices[0])+e.Rows(), 0)
	case e.Role == TessFactor && e.Rows() > 1:
		return p.fit(e, 0, maxRows, 3)
	case e.Role == ClipCull:
		return p.placeDistance(e)
	}
	return p.fit(e, 0, maxRows, 0)
}

func (p *packer) placeDistance(e *Element) bool {
	if p.clip == nil {
		p.clip = new(packer)
	}
	if !p.clip.fit(e, 0, clipRows, 0) {
		return false
	}
	if missing := e.Row + e.Rows() - len(p.reserved); missing > 0 {
		whole := *e
		whole.Cols, whole.Indices = 4, e.Indices[:missing]
		if !p.fit(&whole, 0, maxRows, 0) {
			return false
		}
		for i := range missing {
			p.reserved = append(p.reserved, whole.Row+i)
		}
	}
	e.Row = p.reserved[e.Row]
	return e.Rows() == 1 || p.reserved[1] == e.Row+1
}

// packDistances places the clip and cull distances that start a list, where they may
// share registers with other elements. Those that fail stay unplaced.
func (p *packer) packDistances(list Signature) {
	stream := list[0].Stream
	list = slices.DeleteFunc(slices.Clone(list), func(e *Element) bool {
		return e.Role != ClipCull || e.Stream != stream
	})
	tryAt := func(group Signature, first, end int) bool {
		before := *p
		for _, e := range group {
			if !p.fit(e, first, end, 0) {
				for _, e := range group {
					e.Row, e.Col = Unplaced, Unplaced
				}
				*p = before
				return false
			}
		}
		return true
	}
	groups, height := [clipRows]Signature{list}, clipRows
	if !slices.ContainsFunc(list, func(e *Element) bool { return e.Rows() > 1 }) {
		var apart packer
		groups, height = [clipRows]Signature{}, 1
		for _, e := range list {
			if apart.fit(e, 0, clipRows, 0) {
				groups[e.Row] = append(groups[e.Row], e)
			}
		}
	}
	for _, group := range groups {
		for row := 0; row+height <= maxRows && !tryAt(group, row, row+height); {
			row++
		}
	}
}

// fit puts e in the first place that suits it within the rows [first, end).
func (p *packer) fit(e *Element, first, end, firstCol int) bool {
	for row := first; row+e.Rows() <= end; row++ {
		for col := firstCol; col+e.Cols <= 4; col++ {
			if p.conflict(e, row, col) == "" {
				p.put(e, row, col)
				return true
			}
		}
	}
	return false
}

func (e *Element) links(row int) (l links) {
	if row > 0 {
		l |= above
	}
	if row < e.Rows()-1 {
		l |= below
	}
	return l
}

// conflict returns the rule that e would break at a place, or "".
func (p *packer) conflict(e *Element, row, col int) string {
	if row < 0 || col < 0 || row+e.Rows() > maxRows || col+e.Cols > 4 {
		return "is out of range"
	}
	for i := range e.Rows() {
		r, own := &p.registers[row+i], e.links(i)
		for at, other := range r.owners {
			switch {
			case other == nil:
			case col <= at && at < col+e.Cols:
				return "overlaps " + other.Name
			case other.Interpolation != e.Interpolation:
				return "has another interpolation mode than " + other.Name + ", which shares its register,"
			case other.isNarrow() != e.isNarrow():
				return "has another width than " + other.Name + ", which shares its register,"
			case (col-at)*(e.Role.rank()-other.Role.rank()) < 0:
				return "is on the wrong side of " + other.Name + " (system values come last)"
			}
		}
		if r.links != 0 && (e.Role == System || e.Role == Generated) || r.fixed && own&^r.links != 0 ||
			e.Role == TessFactor && r.links&^own != 0 {
			return "mixes a system value and an indexed array in one register"
		}
	}
	return ""
}

func (e *Element) isNarrow() bool { return e.Scalar().Bits == 16 && !e.Scalar().MinPrecision }

func (p *packer) put(e *Element, row, col int) {
	e.Row, e.Col, p.top = row, col, max(p.top, row+e.Rows())
	for i := range e.Rows() {
		r := &p.registers[row+i]
		r.links |= e.links(i)
		r.fixed = r.fixed || e.Role == System || e.Role == Generated || e.Role == TessFactor
		for at := col; at < col+e.Cols; at++ {
			r.owners[at] = e
		}
	}
}

// HasRoomForViewID reports whether a driver could add one flat component to a pixel shader's packed inputs.
func (s Signature) HasRoomForViewID() bool {
	var closed [maxRows]bool
	for _, e := range s {
		for i := 0; e.Row != Unplaced && i < e.Rows(); i++ {
			closed[e.Row+i] = closed[e.Row+i] || e.Rows() > 1 || e.Col+e.Cols == 4 || e.Interpolation != dxbc.InterpolateConstant
		}
	}
	return slices.Contains(closed[:], false)
}

// CheckTessFactors reports what is wrong with the patch constants for a domain, or "".
// A stage that only reads the factors may leave either out.
func (s Signature) CheckTessFactors(domain dxbc.TessellatorDomain, optional bool) string {
	has := func(kind dxbc.SemanticKind, rows int) bool {
		if e := s.Find(kind); e != nil {
			return e.Rows() == rows
		}
		return optional || rows == 0
	}
	fit := func(edges, inside int) bool {
		return has(dxbc.SemanticTessFactor, edges) && has(dxbc.SemanticInsideTessFactor, inside)
	}
	switch {
	case domain == dxbc.DomainIsoLine && !fit(2, 0):
		return "the isoline domain needs SV_TessFactor[2] and no SV_InsideTessFactor"
	case domain == dxbc.DomainTri && !fit(3, 1):
		return "the tri domain needs SV_TessFactor[3] and one SV_InsideTessFactor"
	case domain == dxbc.DomainQuad && !fit(4, 2):
		return "the quad domain needs SV_TessFactor[4] and SV_InsideTessFactor[2]"
	}
	return ""
}
