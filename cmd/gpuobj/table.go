package main

import (
	"strings"
	"unicode/utf8"

	"github.com/gpuobj/gpuobj/container/source"
)

// cell is a piece of a table.
type cell struct {
	text  string
	style style
	right bool // it is aligned to the right
}

func text(s string) cell  { return cell{text: s} }
func aside(s string) cell { return cell{text: s, style: faint} }

// widthOf returns how many columns of a terminal a text takes once it is printable.
func widthOf(text string) int { return utf8.RuneCountInString(source.Printable(text)) }

// table lines up the cells of its rows. A column that is empty throughout takes no room, and
// one long cell pushes only its own row out.
func (p *page) table(indent int, rows [][]cell) {
	const gap, widest = 2, 48
	var widths []int
	for _, row := range rows {
		for i, c := range row {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			if width := widthOf(c.text); width <= widest {
				widths[i] = max(widths[i], width)
			}
		}
	}
	for _, row := range rows {
		owed := indent // spaces, which are written only if something follows them
		for i, c := range row {
			slack := max(widths[i]-widthOf(c.text), 0)
			if c.right {
				owed, slack = owed+slack, 0
			}
			if c.text != "" {
				p.pad(owed)
				p.put(c.style, c.text)
				owed = 0
			}
			if widths[i] > 0 || c.text != "" {
				owed += slack + gap
			}
		}
		p.end()
	}
}

// flow fills lines with phrases, after a label.
func (p *page) flow(indent int, label string, labelWidth int, phrases []string) {
	p.pad(indent)
	p.put(faint, label)
	margin := indent + max(labelWidth, widthOf(label)) + 2
	p.pad(margin - indent - widthOf(label))
	column := margin
	for i, phrase := range phrases {
		if i < len(phrases)-1 {
			phrase += ","
		}
		if width := widthOf(phrase); i > 0 && column+1+width > p.width {
			p.end()
			p.pad(margin)
			column = margin
		} else if i > 0 {
			phrase = " " + phrase
		}
		p.put(plain, phrase)
		column += widthOf(phrase)
	}
	p.end()
}

// bar draws a share of a width, in eighths of a column.
func bar(part, whole, width int) string {
	eighths := min(max(8*width*part/max(whole, 1), 1), 8*width)
	return strings.Repeat("█", eighths/8) + [...]string{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"}[eighths%8]
}

// shorten cuts a text to a width.
func shorten(text string, width int) string {
	if runes := []rune(text); len(runes) > width {
		return string(runes[:max(width-1, 0)]) + "…"
	}
	return text
}
