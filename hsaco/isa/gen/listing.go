package main

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gpuobj/gpuobj/hsaco/isa/internal/layout"
)

// listing is an instruction as llvm-mc printed it. The zero value stands for a refusal.
type listing struct {
	text      string
	name      string // both names of a VOPD pair, joined by "::"
	operands  []string
	modifiers []string
	encoding  layout.Word // as llvm-mc would encode it
	words     int
}

func parseListing(answer string) listing {
	line, _, _ := strings.Cut(answer, "\n")
	text, encoding, ok := strings.Cut(line, "; encoding: [")
	if !ok {
		return listing{}
	}
	l := listing{text: strings.TrimSpace(text)}
	for i, digits := range strings.Split(strings.TrimSuffix(encoding, "]"), ",") {
		b, _ := strconv.ParseUint(digits, 0, 8)
		l.encoding[i/4] |= uint32(b) << (i % 4 * 8)
		l.words = i/4 + 1
	}
	var names []string
	for half := range strings.SplitSeq(markComplaints(l.text), " :: ") {
		name, rest, _ := strings.Cut(half, " ")
		rest = strings.TrimSpace(rest)
		names = append(names, name)
		l.split(name, rest)
	}
	l.name = strings.Join(names, "::")
	return l
}

// LLVM prints an operand of the wrong class all the same, with a comment. These replace the comment.
const (
	wrongClass = "!"
	lowOnly    = "?" // a register above v127 in a field that reaches no further
)

func markComplaints(text string) string {
	for {
		before, rest, ok := strings.Cut(text, "/*")
		if !ok {
			return text
		}
		comment, after, _ := strings.Cut(rest, "*/")
		switch {
		case strings.Contains(comment, "VGPR_32_Lo128") || strings.Contains(comment, "VS_32_Lo128"):
			before += lowOnly
		case strings.HasPrefix(comment, "Invalid"):
			before += wrongClass
		}
		text = before + after
	}
}

// split sorts what follows a mnemonic into operands, which commas separate, and modifiers.
func (l *listing) split(name, rest string) {
	switch {
	case name == "exp" || name == "export":
		rest = strings.Replace(rest, " ", ", ", 1)
	case strings.HasPrefix(name, "s_wait") || name == "s_delay_alu": // a list of counters is one operand
		rest = strings.NewReplacer(") | ", ")", ") ", ")").Replace(rest)
	}
	depth, start, isOperand := 0, 0, !startsWithModifier.MatchString(rest)
	for i, c := range rest + " " {
		switch {
		case c == '(' || c == '[':
			depth++
		case c == ')' || c == ']':
			depth--
		case c == ' ' && depth == 0:
			token, more := strings.CutSuffix(rest[start:i], ",")
			start = i + 1
			if token == "" {
				continue
			}
			if isOperand {
				l.operands = append(l.operands, token)
			} else {
				l.modifiers = append(l.modifiers, token)
			}
			isOperand = more
		}
	}
}

var (
	startsWithModifier = regexp.MustCompile(`^ *(\w+:|(gds|glc|slc|dlc|scc|sc0|sc1|nt|nv|r128|clamp)\b|$)`)
	registerRange      = regexp.MustCompile(`\b([sva])(?:(\d+)|\[(\d+):(\d+)\])`)
)

// modifier returns the place and text of a modifier, or -1.
func (l *listing) modifier(name string) (int, string) {
	if name == "omod" {
		name = "mul"
	}
	i := slices.IndexFunc(l.modifiers, func(m string) bool { return m == name || strings.HasPrefix(m, name+":") })
	if i < 0 {
		return i, ""
	}
	return i, l.modifiers[i]
}

// operand returns an operand's text, or "" if there are too few.
func (l *listing) operand(i int) string {
	if i >= len(l.operands) {
		return ""
	}
	return l.operands[i]
}

// registers reads an operand: the letter of its register file, its first register, and how many it names in all.
func registers(operand string) (file string, first, count int) {
	for i, m := range registerRange.FindAllStringSubmatch(operand, -1) {
		from, _ := strconv.Atoi(m[2] + m[3])
		to, _ := strconv.Atoi(m[2] + m[4])
		if i == 0 {
			file, first = m[1], from
		}
		count += to - from + 1
	}
	if strings.HasPrefix(operand, "vcc") {
		count = 2 - strings.Count(operand, "_lo")
	}
	return file, first, count
}
