package rootsig

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/gpuobj/gpuobj/dxbc"
)

// bank is a row of registers, as some stages see it.
type bank struct {
	class      dxbc.ResourceClass
	visibility dxbc.Visibility
	space      uint32
}

func (b bank) compare(other bank) int {
	return cmp.Or(cmp.Compare(b.class, other.class), cmp.Compare(b.visibility, other.visibility),
		cmp.Compare(b.space, other.space))
}

// claim is the registers that one element binds.
type claim struct {
	bank
	first, last uint32
	place       Place
	order       int // among the elements
}

// claims is sorted by bank and first register.
type claims []claim

func claimsOf(r *dxbc.RootSignature) (all claims) {
	add := func(place Place, b bank, first, count uint32) {
		last := first + count - 1
		if count == dxbc.Unbounded {
			last = math.MaxUint32
		}
		all = append(all, claim{b, first, last, place, len(all)})
	}
	for i, p := range r.Parameters {
		if p.Type != dxbc.ParameterTable {
			add(parameterAt(i), bank{classOf(p.Type), p.Visibility, p.Space}, p.Register, 1)
			continue
		}
		for j, r := range p.Ranges {
			add(Place{Index: i, Range: j}, bank{r.Class, p.Visibility, r.Space}, r.Register, r.Count)
		}
	}
	for i, s := range r.Samplers {
		add(samplerAt(i), bank{dxbc.ClassSampler, s.Visibility, s.Space}, s.Register, 1)
	}
	slices.SortStableFunc(all, func(a, b claim) int { return cmp.Or(a.compare(b.bank), cmp.Compare(a.first, b.first)) })
	return all
}

// meeting returns the first claim on any of the registers. Those in the bank must not overlap.
func (all claims) meeting(b bank, first, last uint32) *claim {
	i, _ := slices.BinarySearchFunc(all, first, func(c claim, first uint32) int {
		return cmp.Or(c.compare(b), cmp.Compare(c.last, first))
	})
	if i < len(all) && all[i].bank == b && all[i].first <= last {
		return &all[i]
	}
	return nil
}

// access gives, for each stage that has them, its visibility and the flag that shuts it out.
var access = [...]struct {
	visibility dxbc.Visibility
	denial     dxbc.RootFlags
}{
	dxbc.StagePixel:         {dxbc.VisiblePixel, dxbc.RootDenyPixelShaderRootAccess},
	dxbc.StageVertex:        {dxbc.VisibleVertex, dxbc.RootDenyVertexShaderRootAccess},
	dxbc.StageGeometry:      {dxbc.VisibleGeometry, dxbc.RootDenyGeometryShaderRootAccess},
	dxbc.StageHull:          {dxbc.VisibleHull, dxbc.RootDenyHullShaderRootAccess},
	dxbc.StageDomain:        {dxbc.VisibleDomain, dxbc.RootDenyDomainShaderRootAccess},
	dxbc.StageMesh:          {dxbc.VisibleMesh, dxbc.RootDenyMeshShaderRootAccess},
	dxbc.StageAmplification: {dxbc.VisibleAmplification, dxbc.RootDenyAmplificationShaderRootAccess},
}

// Unbound is a shader's binding that a root signature does not serve.
type Unbound struct {
	Index int // among the bindings
	Msg   string
}

func (u Unbound) Error() string { return u.Msg }

// CheckBindings lists the bindings of a shader that a valid root signature does not
// serve. One that has no upper bound needs only its first register.
func CheckBindings(r *dxbc.RootSignature, stage dxbc.Stage, bindings []dxbc.Binding) (faults []Unbound) {
	a := access[dxbc.StageCompute] // sees only what all stages see
	if int(stage) < len(access) {
		a = access[stage]
	}
	all := claimsOf(r)
	for i, b := range bindings {
		class, last := b.Type.Class(), b.UpperBound
		if last == dxbc.Unbounded {
			last = b.LowerBound
		}
		c := cmp.Or(all.meeting(bank{class, dxbc.VisibleAll, b.Space}, b.LowerBound, last),
			all.meeting(bank{class, a.visibility, b.Space}, b.LowerBound, last))
		var fault string
		switch {
		case b.Type == dxbc.ResourceInvalid:
			continue
		case c == nil:
			fault = fmt.Sprintf("the root signature does not bind it for the %v stage", stage)
		case c.first > b.LowerBound || c.last < last:
			fault = fmt.Sprintf("%v binds only part of it", c.place)
		case c.place.Range < 0 && needsTable(b.Type):
			fault = c.place.String() + " is a root descriptor, so only a raw or structured buffer with no counter"
		case r.Flags&a.denial != 0:
			fault = "the root signature has " + flagText(a.denial)
		default:
			continue
		}
		name := registerName(class, b.LowerBound)
		if last != b.LowerBound {
			name += " to " + registerName(class, last)
		}
		faults = append(faults, Unbound{i, fmt.Sprintf("%s in space %d: %s", name, b.Space, fault)})
	}
	return faults
}

func needsTable(t dxbc.ResourceType) bool {
	return t == dxbc.ResourceSRVTyped || t == dxbc.ResourceUAVTyped || t == dxbc.ResourceUAVStructuredWithCounter
}
