package rootsig

import (
	"fmt"
	"math"
	"math/bits"

	"github.com/gpuobj/gpuobj/dxbc"
)

// Place is an element of a root signature.
type Place struct {
	Sampler bool // Index counts static samplers, not parameters
	Index   int  // -1 for the root signature as a whole
	Range   int  // within a table, or -1
}

func parameterAt(i int) Place { return Place{Index: i, Range: -1} }
func samplerAt(i int) Place   { return Place{Sampler: true, Index: i, Range: -1} }

func (p Place) String() string {
	switch {
	case p.Sampler:
		return fmt.Sprintf("static sampler %d", p.Index)
	case p.Index < 0:
		return "the root signature"
	case p.Range < 0:
		return fmt.Sprintf("root parameter %d", p.Index)
	}
	return fmt.Sprintf("range %d of root parameter %d", p.Range, p.Index)
}

// Error is a rule that a root signature breaks.
type Error struct {
	Place Place
	Msg   string
}

func (e *Error) Error() string { return e.Place.String() + ": " + e.Msg }

const (
	firstReservedSpace = 0xFFFFFFF0
	// lowTierFlag is a root flag that the validator accepts and the language has no word for.
	lowTierFlag   dxbc.RootFlags = 1 << 31
	maxAnisotropy                = 16
	minLODBias                   = -16
	maxLODBias                   = 15.99

	rangeDataFlags = dxbc.RangeDataVolatile | dxbc.RangeDataStaticWhileSetAtExecute | dxbc.RangeDataStatic
)

// Validate returns the first rule that r breaks, as an *Error, or nil.
func Validate(r *dxbc.RootSignature) error {
	v := validator{version: r.Version, place: parameterAt(-1)}
	v.require(dxbc.RootSignature1_0 <= r.Version && r.Version <= dxbc.RootSignature1_2, "version %d is unknown", r.Version)
	knownFlags(&v, r.Flags&^lowTierFlag, dxbc.RootSignature1_0)
	for i := range r.Parameters {
		v.place = parameterAt(i)
		v.parameter(&r.Parameters[i])
	}
	for i := range r.Samplers {
		v.place = samplerAt(i)
		v.sampler(&r.Samplers[i])
	}
	if v.err == nil {
		v.registers(claimsOf(r))
	}
	return v.err
}

type validator struct {
	version uint32
	place   Place
	err     error
}

func (v *validator) require(holds bool, format string, args ...any) {
	if !holds && v.err == nil {
		v.err = &Error{v.place, fmt.Sprintf(format, args...)}
	}
}

func known[T dxbc.Vocabulary](value T) bool {
	names := value.Names()
	return uint64(value) < uint64(len(names)) && names[value] != ""
}

func knownValue[T dxbc.Vocabulary](v *validator, what string, value T) {
	v.require(known(value), "%s %d is unknown", what, uint64(value))
}

func knownFlags[T dxbc.Vocabulary](v *validator, set T, since uint32) {
	v.require(set == 0 || v.version >= since, "these flags need root signature version 1.%d", since-1)
	for bit, name := range set.Names() {
		if name != "" {
			set &^= 1 << bit
		}
	}
	v.require(set == 0, "the flags %#x are unknown", uint64(set))
}

func (v *validator) parameter(p *dxbc.RootParameter) {
	knownValue(v, "parameter type", p.Type)
	knownValue(v, "visibility", p.Visibility)
	if p.Type == dxbc.ParameterTable {
		v.table(p.Ranges)
		return
	}
	knownFlags(v, p.Flags, dxbc.RootSignature1_1)
	v.require(bits.OnesCount32(uint32(p.Flags)) <= 1, "only one DATA_ flag may be given")
}

func (v *validator) table(ranges []dxbc.DescriptorRange) {
	const end = math.MaxUint32 + 1
	v.require(len(ranges) > 0, "a table needs at least one range")
	next := uint64(0) // where an appended range starts
	for i, r := range ranges {
		v.place.Range = i
		knownValue(v, "range type", r.Class)
		v.require((r.Class == dxbc.ClassSampler) == (ranges[0].Class == dxbc.ClassSampler),
			"a table cannot mix samplers with other resources")
		v.require(r.Count > 0, "a range needs at least one descriptor")
		if r.Offset != dxbc.OffsetAppend {
			next = uint64(r.Offset)
		}
		v.require(next < end, "a range that follows an unbounded one needs an offset")
		if r.Count == dxbc.Unbounded {
			next = end
		} else {
			next += uint64(r.Count)
			v.require(uint64(r.Register)+uint64(r.Count) <= end, "the registers run past 2^32")
			v.require(next <= end, "the descriptors run past offset 2^32")
		}
		v.rangeFlags(r)
	}
}

func (v *validator) rangeFlags(r dxbc.DescriptorRange) {
	knownFlags(v, r.Flags, dxbc.RootSignature1_1)
	data := r.Flags & rangeDataFlags
	v.require(data == 0 || r.Class != dxbc.ClassSampler, "samplers have no data, so they take no DATA_ flag")
	v.require(bits.OnesCount32(uint32(data)) <= 1, "only one DATA_ flag may be given")
	v.require(data != dxbc.RangeDataStatic || r.Flags&dxbc.RangeDescriptorsVolatile == 0,
		"DATA_STATIC cannot go with DESCRIPTORS_VOLATILE")
}

func (v *validator) sampler(s *dxbc.StaticSampler) {
	knownValue(v, "visibility", s.Visibility)
	knownValue(v, "filter", s.Filter)
	v.require(s.Filter%dxbc.FilterComparison != dxbc.FilterAnisotropic-1 || v.version >= dxbc.RootSignature1_2,
		"this filter needs root signature version 1.2")
	for _, mode := range [...]dxbc.AddressMode{s.AddressU, s.AddressV, s.AddressW} {
		knownValue(v, "address mode", mode)
	}
	v.require(minLODBias <= s.MipLODBias && s.MipLODBias <= maxLODBias,
		"mipLODBias is %v, but must be from %v to %v", s.MipLODBias, minLODBias, maxLODBias)
	v.require(s.MaxAnisotropy <= maxAnisotropy, "maxAnisotropy is %d, but must be at most %d", s.MaxAnisotropy, maxAnisotropy)
	if s.Filter&dxbc.FilterMaximum == dxbc.FilterComparison {
		knownValue(v, "comparison", s.Comparison)
		v.require(s.Comparison != dxbc.CompareNone, "a comparison filter needs a comparison")
	}
	v.require(!math.IsNaN(float64(s.MinLOD)) && !math.IsNaN(float64(s.MaxLOD)), "minLOD and maxLOD must be numbers")
	knownFlags(v, s.Flags, dxbc.RootSignature1_2)
}

// registers checks that no stage sees a register twice. The fault goes to the later element.
func (v *validator) registers(all claims) {
	for i, c := range all {
		v.place = c.place
		v.require(c.space < firstReservedSpace, "the spaces from %#x are reserved for the system", firstReservedSpace)
		var other *claim
		if i > 0 && all[i-1].bank == c.bank && all[i-1].last >= c.first {
			other = &all[i-1]
		} else if c.visibility != dxbc.VisibleAll {
			other = all.meeting(bank{c.class, dxbc.VisibleAll, c.space}, c.first, c.last)
		}
		if other != nil {
			shared, earlier := registerName(c.class, max(c.first, other.first)), other.place
			if other.order > c.order {
				v.place, earlier = other.place, c.place
			}
			v.require(false, "%s in space %d is also bound by %v", shared, c.space, earlier)
		}
	}
}
