package main

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gpuobj/gpuobj/hsaco/isa/internal/layout"
)

// modifier is a modifier that an opcode takes.
type modifier struct {
	field   *layout.Field
	details string      // what follows the name in the table
	shown   layout.Word // bits to flip so that it prints
}

func (p *prober) findModifiers() error {
	operandBits := p.used
	for i := range p.format.Fields {
		f := &p.format.Fields[i]
		var m modifier
		switch {
		case f.Name == "dpp_ctrl":
			m.field, p.used = f, p.used.Or(f.Mask())
		case f.Kind == layout.Modifier && p.isFree(f.Mask()):
			m = p.findModifier(f)
		case f.Kind == layout.List:
			m = p.findList(f, p.used.Without(operandBits))
		}
		if m.field != nil {
			p.modifiers = append(p.modifiers, m)
		}
	}
	for _, text := range p.base.modifiers {
		name, _, _ := strings.Cut(text, ":")
		if !slices.ContainsFunc(p.modifiers, func(m modifier) bool { return m.field.Role() == name }) &&
			!strings.HasPrefix(name, "row_") && text != "offset:0x0" {
			return fmt.Errorf("no field explains %s", text)
		}
	}
	p.sortModifiers()
	return nil
}

func (p *prober) findModifier(f *layout.Field) modifier {
	change := f.Bits.Word(1 << (f.Bits.Width() - 1))
	switch {
	case f.Bias != 0:
		change = f.Mask()
	case f.Name == "th":
		change = f.Bits.Word(2)
	}
	l := p.try(flipped(p.word, change))
	_, before := p.base.modifier(f.Role())
	_, after := l.modifier(f.Role())
	m := modifier{field: f}
	switch {
	case before == after:
		return modifier{}
	case l.name == "":
		m.details = "!"
	case f.Name == "th":
		m.details = "=" + strings.ToLower(strings.Split(after+"_load", "_")[1])
	}
	if before == "" {
		m.shown = change
	}
	p.used = p.used.Or(f.Mask())
	return m
}

// findList matches the bits of a field such as op_sel to the entries of its list. Other modifiers hold the bits taken.
func (p *prober) findList(f *layout.Field, taken layout.Word) modifier {
	entries := func(l listing) []string {
		_, text := l.modifier(f.Name)
		return strings.FieldsFunc(strings.TrimPrefix(text, f.Name), func(c rune) bool { return c != '0' && c != '1' })
	}
	// A list that does not print has its default: all ones if changing a bit shows a lone zero.
	before := entries(p.base)
	var bits []string
	var valid, first uint32
	for i := range f.Bits.Width() {
		bit := f.Bits.Word(1 << i)
		if bit.Without(taken) != bit {
			continue
		}
		l := p.try(flipped(p.word, bit))
		after, value := entries(l), strconv.Itoa(int(f.Bits.Get(&p.word)>>i&1^1))
		entry := -1
		for j := range max(len(before), len(after)) {
			if len(after) > 0 && after[j] == value && (len(before) == 0 || before[j] != value) ||
				l.name != "" && len(after) == 0 && before[j] != value {
				entry = j
			}
		}
		if entry < 0 {
			continue
		}
		if bits == nil {
			bits, first = slices.Repeat([]string{"-"}, max(len(before), len(after))), 1<<i
		}
		bits[entry], valid = strconv.Itoa(i), valid|1<<i
	}
	if bits == nil {
		return modifier{}
	}
	p.used = p.used.Or(f.Bits.Word(valid))
	m := modifier{field: f, details: "[" + strings.Join(bits, ",") + "]"}
	if len(before) == 0 {
		m.shown = f.Bits.Word(first)
	}
	if f.Name == "op_sel_hi" {
		zeros := entries(p.try(p.word.Without(f.Bits.Word(valid))))
		ones := entries(p.try(p.word.Or(f.Bits.Word(valid))))
		switch {
		case len(zeros) > 0 && len(ones) > 0:
			m.details += "=always"
		case len(zeros) > 0:
			m.details += "=ones"
		}
	}
	return m
}

// sortModifiers puts the modifiers in the order in which they print, where one word shows them all.
// Those of an extension word always come last.
func (p *prober) sortModifiers() {
	own := p.modifiers
	if i := slices.IndexFunc(own, func(m modifier) bool { return strings.HasPrefix(m.field.Name, "dpp") }); i >= 0 {
		own = own[:i]
	}
	w := p.word
	for _, m := range own {
		w = flipped(w, m.shown)
	}
	l := p.try(w)
	place := func(m modifier) int {
		i, _ := l.modifier(m.field.Role())
		return i
	}
	if !slices.ContainsFunc(own, func(m modifier) bool { return place(m) < 0 }) {
		slices.SortFunc(own, func(a, b modifier) int { return cmp.Compare(place(a), place(b)) })
	}
}
