package bitcode

import (
	"encoding/binary"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/compile/llvm/bitstream"
)

// records numbers distinct records from 1.
type records struct {
	list [][]uint64
	ids  map[string]uint64
}

func (r *records) number(fields []uint64) uint64 {
	key := make([]byte, 0, 64)
	for _, field := range fields {
		key = binary.AppendUvarint(key, field)
	}
	id := r.ids[string(key)]
	if id == 0 {
		if r.ids == nil {
			r.ids = map[string]uint64{}
		}
		r.list = append(r.list, slices.Clone(fields))
		id = uint64(len(r.list))
		r.ids[string(key)] = id
	}
	return id
}

// attributeTable holds groups, each the attributes at one position, and lists of groups.
type attributeTable struct {
	groups, lists records
	known         map[*ir.Attributes]uint64

	// The first attribute that LLVM 3.7 lacks.
	unknown   string
	unknownAt ir.Pos
}

// number returns the number of the list for attrs, or 0 if there are none.
func (t *attributeTable) number(attrs *ir.Attributes, pos ir.Pos) uint64 {
	if attrs == nil || len(attrs.Func)+len(attrs.Result)+len(attrs.Params) == 0 {
		return 0
	}
	if id, ok := t.known[attrs]; ok {
		return id
	}
	var list []uint64
	add := func(slot uint64, set ir.AttributeSet) {
		if len(set) > 0 {
			list = append(list, t.groups.number(t.group(slot, set, pos)))
		}
	}
	add(slotResult, attrs.Result)
	for i, set := range attrs.Params {
		add(uint64(i+1), set)
	}
	add(slotFunction, attrs.Func)
	if t.known == nil {
		t.known = map[*ir.Attributes]uint64{}
	}
	if t.known[attrs] = 0; list != nil {
		t.known[attrs] = t.lists.number(list)
	}
	return t.known[attrs]
}

func (t *attributeTable) group(slot uint64, set ir.AttributeSet, pos ir.Pos) []uint64 {
	fields := append(make([]uint64, 0, 8), slot)
	for _, a := range set {
		code := slices.Index(attributeNames[:numDXILAttributes], a.Key)
		n, isNumber := uint64(0), false
		if takesNumber(a.Key) {
			parsed, err := strconv.ParseUint(a.Value, 10, 64)
			n, isNumber = parsed, err == nil
		}
		switch {
		case strings.Contains(a.Key+a.Value, "\x00"):
			t.lacks(a, pos)
		case a.Quoted && a.Value == "":
			fields = append(appendText(append(fields, attrKey), a.Key), 0)
		case a.Quoted:
			fields = append(appendText(append(fields, attrKeyValue), a.Key), 0)
			fields = append(appendText(fields, a.Value), 0)
		case code > 0 && isNumber:
			fields = append(fields, attrNumber, uint64(code), n)
		case code > 0 && !takesNumber(a.Key) && a.Value == "":
			fields = append(fields, attrFlag, uint64(code))
		default:
			t.lacks(a, pos)
		}
	}
	return fields
}

func appendText(fields []uint64, s string) []uint64 {
	for _, c := range []byte(s) {
		fields = append(fields, uint64(c))
	}
	return fields
}

func (t *attributeTable) lacks(a ir.Attribute, pos ir.Pos) {
	if t.unknown == "" {
		t.unknown, t.unknownAt = strconv.Quote(a.Key), pos
	}
}

func (w *writer) attributeTables() {
	t := &w.attributes
	if t.unknown != "" {
		w.lacks(t.unknownAt, "the attribute "+t.unknown+" in this form")
	}
	if len(t.lists.list) == 0 {
		return
	}
	w.Enter(blockAttributeGroups, 3)
	for i, group := range t.groups.list {
		w.add(uint64(i + 1))
		w.add(group...)
		w.emit(bitstream.Unabbreviated, attributeGroup)
	}
	w.End()
	w.Enter(blockAttributes, 3)
	for _, list := range t.lists.list {
		w.Record(bitstream.Unabbreviated, attributeList, list...)
	}
	w.End()
}

// group is the attributes at one position, whose types are looked up on first use
// because the table of types comes later.
type group struct {
	slot  uint64
	set   ir.AttributeSet
	types map[int]uint64 // by index in set
}

func (r *reader) attributeGroup() {
	id := r.field()
	g := &group{slot: r.field()}
	for r.more() {
		switch form := r.field(); form {
		case attrKey, attrKeyValue:
			a := ir.Attribute{Key: r.terminatedText(), Quoted: true}
			if form == attrKeyValue {
				a.Value = r.terminatedText()
			}
			g.set = append(g.set, a)
		default:
			r.keywordAttribute(g, form)
		}
	}
	r.groups[id] = g
}

func (r *reader) keywordAttribute(g *group, form uint64) {
	var a ir.Attribute
	code := r.field()
	if code < uint64(len(attributeNames)) {
		a.Key = attributeNames[code]
	}
	switch {
	case form == attrFlag && !takesNumber(a.Key):
	case form == attrNumber && takesNumber(a.Key):
		n := r.field()
		if a.Value = strconv.FormatUint(n, 10); a.Key == "align" && (n == 0 || n&(n-1) != 0 || n > 1<<31) {
			r.failf("invalid alignment %d", n)
		}
	case r.current:
		r.currentAttribute(g, form, &a)
	default:
		a.Key = ""
	}
	switch {
	case !r.current && (a.Key == "" || code >= numDXILAttributes):
		r.failf("unknown attribute %d", code)
	case a.Key != "": // the others only help optimisation
		g.set = append(g.set, a)
	}
}

func (r *reader) attributeList() {
	var list []*group
	for r.more() {
		g := r.groups[r.field()]
		if g == nil {
			r.failf("an attribute group is not defined")
		}
		list = append(list, g)
	}
	r.lists = append(r.lists, attributeSource{groups: list})
}

// attributeSource is a list of groups, and what it becomes on first use.
type attributeSource struct {
	groups []*group
	attrs  *ir.Attributes
}

// attributes returns the list with the given number for a callee of n parameters, or nil.
func (r *reader) attributes(id uint64, n int) *ir.Attributes {
	if id == 0 {
		return nil
	}
	source := &r.lists[r.index(id-1, len(r.lists), "attribute list")]
	if source.attrs == nil {
		source.attrs = &ir.Attributes{}
		for _, g := range source.groups {
			r.applyGroup(source.attrs, g, n)
		}
	}
	if len(source.attrs.Params) > n {
		r.failf("a parameter that has attributes does not exist")
	}
	return source.attrs
}

func (r *reader) applyGroup(attrs *ir.Attributes, g *group, params int) {
	for _, i := range slices.Sorted(maps.Keys(g.types)) {
		g.set[i].Type = r.typeAt(g.types[i])
	}
	switch set := slices.Clip(g.set); g.slot {
	case slotResult:
		attrs.Result = set
	case slotFunction:
		attrs.Func = set
	default:
		i := r.index(g.slot-1, params, "parameter")
		attrs.Params = append(attrs.Params, make([]ir.AttributeSet, max(i+1-len(attrs.Params), 0))...)
		attrs.Params[i] = set
	}
}
