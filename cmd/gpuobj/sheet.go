package main

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/gpuobj/gpuobj/container"
)

// sheet lays summaries out for info.
type sheet struct {
	page
	all    bool // nothing is left out for being long
	brief  bool // for one of many binaries in a file: no properties, arguments or sizes
	elided bool
}

func (s *sheet) file(name string, summaries []container.Summary) {
	for i := range summaries {
		if s.brief = i > 0 && len(summaries) > 2 && !s.all; i > 0 {
			s.end()
		}
		s.summary(name, &summaries[i])
		s.elided = s.elided || s.brief
	}
	if s.elided {
		s.end()
		s.line(faint, "--all lists what is left out.")
	}
}

func (s *sheet) heading(title, remark string) {
	if s.brief {
		s.pad(1)
	} else {
		s.end()
	}
	s.put(bold, title)
	if remark != "" {
		s.put(plain, "  "+remark)
	}
	s.end()
}

func (s *sheet) summary(name string, b *container.Summary) {
	title, target, size := within(name, b.Inner), "  "+cmp.Or(b.Target, b.Format), "  "+grouped(b.Size)+" bytes"
	if s.put(bold, title); s.onScreen && widthOf(title+target+size) > s.width {
		s.end()
	}
	s.put(cyan, target)
	s.line(plain, size)
	if !s.brief {
		s.properties(b)
	}
	if len(b.Entries) > 0 && b.Entries[0].Usage != nil {
		s.kernels(b.Entries)
	} else {
		s.entries(b.Entries)
	}
	s.bindings(b.Bindings)
	s.constants(b.Constants)
	if len(b.RootSignature) > 0 {
		s.heading("Root signature", "")
		for _, element := range b.RootSignature {
			s.flow(0, "", 0, strings.Split(element, ", "))
		}
	}
	if !s.brief {
		s.sizes(b)
	}
}

func (s *sheet) properties(b *container.Summary) {
	labelWidth := len("Features")
	for key := range b.Properties {
		labelWidth = max(labelWidth, len(key))
	}
	for _, key := range slices.Sorted(maps.Keys(b.Properties)) {
		s.flow(2, key, labelWidth, strings.Split(b.Properties[key], ", "))
	}
	if len(b.Features) > 0 {
		s.flow(2, "Features", labelWidth, b.Features)
	}
	if len(b.Sources) > 0 {
		s.flow(2, "Sources", labelWidth, b.Sources)
	}
}

// grouped writes a number with commas between its thousands.
func grouped(n int) string {
	if n < 1000 {
		return strconv.Itoa(n)
	}
	return grouped(n/1000) + "," + strconv.Itoa(1000 + n%1000)[1:]
}

func count(n int) cell { return cell{text: strconv.Itoa(n), right: true} }

func facts(e *container.Entry) (list []string) {
	if len(e.Threads) == 3 {
		list = append(list, fmt.Sprintf("%d × %d × %d threads", e.Threads[0], e.Threads[1], e.Threads[2]))
	}
	for _, key := range slices.Sorted(maps.Keys(e.Properties)) {
		list = append(list, strings.TrimSuffix(key+" "+e.Properties[key], " true"))
	}
	return list
}

// entries gives those with signatures or arguments a heading each, and the rest one table.
func (s *sheet) entries(entries []container.Entry) {
	var simple [][]cell
	for i := range entries {
		e := &entries[i]
		if len(entries) > 1 && len(e.Inputs)+len(e.Outputs)+len(e.Patch)+len(e.Arguments) == 0 {
			simple = append(simple, []cell{aside(e.Stage), text(e.Name), text(strings.Join(facts(e), ", "))})
			continue
		}
		s.heading(strings.TrimSpace(e.Stage+" shader "+e.Name), strings.Join(facts(e), ", "))
		s.signature("Inputs", e.Inputs)
		s.signature("Outputs", e.Outputs)
		if e.Stage == "Mesh" {
			s.signature("Per primitive", e.Patch)
		} else {
			s.signature("Patch", e.Patch)
		}
		s.arguments(e)
	}
	if simple != nil {
		s.heading("Entry points", "")
		s.table(2, simple)
	}
}

func (s *sheet) arguments(e *container.Entry) {
	s.table(2, s.members(nil, e.Arguments, 0, 0, func(m container.Member, at int, name string) []cell {
		return []cell{offset(at), text(name), aside(m.Type), size(m.Size)}
	}))
}

func offset(at int) cell {
	if at < 0 {
		return cell{}
	}
	return cell{"+" + strconv.Itoa(at), faint, true}
}

func size(n int) cell {
	if n == 0 {
		return cell{}
	}
	return cell{grouped(n) + " B", faint, true}
}

// members appends a row for each member, with its offset from the start of the whole.
func (s *sheet) members(rows [][]cell, list []container.Member, base, depth int, row func(container.Member, int, string) []cell) [][]cell {
	const mostMembers, deepest = 12, 2
	indent := strings.Repeat("  ", depth)
	for i, m := range list {
		if i == mostMembers && len(list) > mostMembers+1 && !s.all {
			s.elided = true
			return append(rows, row(container.Member{}, container.None, fmt.Sprintf("%s… %d more", indent, len(list)-i)))
		}
		at := container.None
		if m.Offset != container.None {
			at = base + m.Offset
		}
		if rows = append(rows, row(m, at, indent+cmp.Or(m.Name, "_"))); depth+1 < deepest || s.all {
			rows = s.members(rows, m.Members, max(at, 0), depth+1, row)
		} else if len(m.Members) > 0 {
			s.elided = true
		}
	}
	return rows
}

func (s *sheet) bindings(bindings []container.Binding) {
	if len(bindings) == 0 {
		return
	}
	s.heading("Bindings", "")
	var rows [][]cell
	for _, b := range bindings {
		name, bytes := cmp.Or(b.Name, "_"), size(b.Size)
		if b.Count == 0 {
			name += "[]"
		} else if b.Count > 1 {
			name += "[" + strconv.Itoa(b.Count) + "]"
		}
		if b.Stride > 0 {
			bytes = cell{strings.TrimPrefix(bytes.text+" + ", " + ") + "n × " + size(b.Stride).text, faint, true}
		}
		typ := b.Type
		if b.Class == "" && len(b.Members) > 0 { // the type is only the name of a struct
			if typ = string(b.Kind); b.Writable {
				typ = "RW" + typ
			}
		}
		rows = append(rows, []cell{{text: slot(b), style: cyan}, {text: name, style: bold}, text(typ), bytes})
		rows = s.members(rows, b.Members, 0, 0, func(m container.Member, at int, name string) []cell {
			return []cell{offset(at), text("  " + name), aside(m.Type), size(m.Size)}
		})
	}
	s.table(2, rows)
}

func slot(b container.Binding) string {
	switch {
	case b.Slot == container.None:
		return b.Class + "-"
	case b.Class == "":
		return fmt.Sprintf("set %d, binding %d", max(b.Space, 0), b.Slot)
	case b.Space > 0:
		return fmt.Sprintf("%s%d, space%d", b.Class, b.Slot, b.Space)
	}
	return b.Class + strconv.Itoa(b.Slot)
}

func (s *sheet) constants(constants []container.Constant) {
	var rows [][]cell
	for _, c := range constants {
		rows = append(rows, []cell{{strconv.Itoa(c.ID), cyan, true}, text(cmp.Or(c.Name, "_")), aside(c.Type), text("= " + c.Default)})
	}
	if rows != nil {
		s.heading("Specialisation constants", "")
		s.table(2, rows)
	}
}

// kernels is one table, so that many compare at a glance. A column of zeros is left out.
func (s *sheet) kernels(entries []container.Entry) {
	columns := [...]struct {
		title  string
		value  func(*container.Usage) int
		always bool
		alarms bool
	}{
		{"Wave", func(u *container.Usage) int { return u.WaveSize }, true, false},
		{"SGPRs", func(u *container.Usage) int { return u.SGPRs }, true, false},
		{"VGPRs", func(u *container.Usage) int { return u.VGPRs }, true, false},
		{"AGPRs", func(u *container.Usage) int { return u.AGPRs }, false, false},
		{"LDS", func(u *container.Usage) int { return u.LDS }, true, false},
		{"Scratch", func(u *container.Usage) int { return u.Scratch }, true, true},
		{"Spills", func(u *container.Usage) int { return u.SGPRSpills + u.VGPRSpills }, true, true},
		{"Code", func(u *container.Usage) int { return u.CodeSize }, true, false},
	}
	rows := make([][]cell, 1+len(entries))
	for _, column := range columns {
		if !column.always && !slices.ContainsFunc(entries, func(e container.Entry) bool { return column.value(e.Usage) > 0 }) {
			continue
		}
		rows[0] = append(rows[0], cell{column.title, faint, true})
		for i, e := range entries {
			c := count(column.value(e.Usage))
			if column.alarms && c.text != "0" {
				c.style = red
			}
			rows[1+i] = append(rows[1+i], c)
		}
	}
	rows[0] = append(rows[0], aside("Occupancy"), aside("Name"))
	for i := range entries {
		e, occupancy := &entries[i], cell{}
		if u := e.Usage; u.MaxOccupancy > 0 {
			occupancy.text = strings.TrimSpace(fmt.Sprintf("%d/%d %s", u.Occupancy, u.MaxOccupancy, u.LimitedBy))
			if 2*u.Occupancy < u.MaxOccupancy {
				occupancy.style = yellow
			}
		}
		remarks := facts(&container.Entry{Threads: e.Threads})
		if e.Stage != "Compute" && e.Stage != "" {
			remarks = append(remarks, e.Stage)
		}
		if e.Usage.DynamicStack {
			remarks = append(remarks, "dynamic stack")
		}
		rows[1+i] = append(rows[1+i], occupancy, cell{text: e.Name, style: bold}, aside(strings.Join(remarks, ", ")))
	}
	if !s.brief {
		s.heading("Kernels", "")
	}
	s.table(2, rows)
	const fewKernels = 2
	for i := range entries {
		if e := &entries[i]; len(e.Arguments) > 0 && (len(entries) <= fewKernels && !s.brief || s.all) {
			s.heading("Arguments", "of "+e.Name)
			s.arguments(e)
		} else if len(e.Arguments) > 0 {
			s.elided = true
		}
	}
}

// sizes draws the largest sections, and the rest as one.
func (s *sheet) sizes(b *container.Summary) {
	const mostBars, barWidth = 7, 30
	var sections []container.Section
	places, total := map[string]int{}, 0
	for _, section := range b.Sections {
		if _, seen := places[section.Name]; section.Size == 0 {
			continue
		} else if !seen {
			places[section.Name], sections = len(sections), append(sections, container.Section{Name: section.Name})
		}
		sections[places[section.Name]].Size += section.Size
		total += section.Size
	}
	if total == 0 {
		return
	}
	slices.SortStableFunc(sections, func(a, b container.Section) int { return b.Size - a.Size })
	if !s.all {
		sections = sections[:min(len(sections), mostBars)]
	}
	total = max(total, b.Size) // compressed sections may add up to more
	rest := total
	for _, section := range sections {
		rest -= section.Size
	}
	if rest > 0 {
		sections = append(sections, container.Section{Name: "the rest", Size: rest})
	}
	var rows [][]cell
	for _, section := range sections {
		rows = append(rows, []cell{
			text(section.Name), {grouped(section.Size), plain, true},
			{strconv.Itoa((200*section.Size/total+1)/2) + "%", faint, true}, {text: bar(section.Size, total, barWidth), style: blue},
		})
	}
	s.heading("Bytes", "")
	s.table(2, rows)
}
