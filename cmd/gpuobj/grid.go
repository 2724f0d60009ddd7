package main

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gpuobj/gpuobj/container"
)

const gridColumns = 4

// register is a row of a signature's grid.
type register struct {
	stream, number, rows int
	varyings             []container.Varying // from left to right, with no overlap
}

// registersOf arranges the varyings that have a place. One that collides with another, as
// the second source of a blend does, gets a row of its own.
func registersOf(varyings []container.Varying) (registers []register, unplaced []container.Varying) {
	varyings = slices.Clone(varyings)
	slices.SortStableFunc(varyings, func(a, b container.Varying) int {
		return cmp.Or(a.Stream-b.Stream, a.Register-b.Register, a.Column-b.Column)
	})
	end := 0 // of the last row so far
	for _, v := range varyings {
		if v.Register < 0 || v.Columns < 1 || v.Column < 0 || v.Column+v.Columns > gridColumns {
			unplaced = append(unplaced, v)
			continue
		}
		if n := len(registers) - 1; n < 0 || registers[n].stream != v.Stream || registers[n].number != v.Register || v.Column < end {
			registers = append(registers, register{stream: v.Stream, number: v.Register})
		}
		r := &registers[len(registers)-1]
		r.varyings, r.rows, end = append(r.varyings, v), max(r.rows, v.Rows), v.Column+v.Columns
	}
	return registers, unplaced
}

func (r register) label() string {
	label := strconv.Itoa(r.number)
	if r.rows > 1 {
		label += "-" + strconv.Itoa(r.number+r.rows-1)
	}
	if r.stream > 0 {
		label = "stream " + strconv.Itoa(r.stream) + ": " + label
	}
	return label
}

func varyingName(v container.Varying) string {
	name := cmp.Or(v.Name, v.SystemValue, "_")
	if v.Index > 0 {
		name += strconv.Itoa(v.Index)
	}
	return name
}

// edges says where each column of a grid starts, and where the last one ends.
type edges [gridColumns + 1]int

const brackets = len("[]")

// edgesOf widens columns until each name fits, within reason.
func edgesOf(registers []register) (e edges) {
	const narrowest, longestName = 7, 24
	for column := range gridColumns {
		e[column+1] = e[column] + narrowest
		for _, r := range registers {
			for _, v := range r.varyings {
				if v.Column+v.Columns == column+1 {
					e[column+1] = max(e[column+1], e[v.Column]+min(widthOf(varyingName(v)), longestName)+brackets)
				}
			}
		}
	}
	return e
}

// signature draws a grid with a row for each register and a column for each component.
func (s *sheet) signature(title string, varyings []container.Varying) {
	registers, unplaced := registersOf(varyings)
	labelWidth, columns := max(len(title), len("Outputs")), edgesOf(registers)
	for _, r := range registers {
		labelWidth = max(labelWidth, len(r.label()))
	}
	if len(registers) > 0 {
		heading := fmt.Sprintf("  %-*s   ", labelWidth, title)
		for i, letter := range "xyzw" {
			heading += fmt.Sprintf("%-*c", columns[i+1]-columns[i], letter)
		}
		s.line(faint, strings.TrimRight(heading, " "))
		title = ""
	}
	for _, r := range registers {
		s.put(faint, fmt.Sprintf("  %*s  ", labelWidth, r.label()))
		s.register(r, columns)
	}
	var others []string
	for _, v := range unplaced {
		others = append(others, varyingName(v)+" "+v.Type)
	}
	if others != nil {
		s.flow(2, title, labelWidth, others)
	}
}

func (s *sheet) register(r register, columns edges) {
	column, notes := 0, make([]string, len(r.varyings))
	free := func(until int) {
		for ; column < until; column++ {
			s.put(faint, " ·")
			s.pad(columns[column+1] - columns[column] - 2)
		}
	}
	for i, v := range r.varyings {
		free(v.Column)
		column += v.Columns
		room, colour := columns[column]-columns[v.Column]-brackets, green
		name := shorten(varyingName(v), room)
		if v.SystemValue != "" {
			colour = magenta
		}
		s.put(colour, fmt.Sprintf("[%-*s]", room, name))
		if notes[i] = strings.TrimSpace(v.Type + " " + v.Interpolation); name != varyingName(v) {
			notes[i] = varyingName(v) + " " + notes[i]
		}
	}
	free(gridColumns)
	s.line(faint, "  "+strings.Join(notes, ", "))
}
