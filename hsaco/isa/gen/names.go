package main

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/gpuobj/gpuobj/hsaco/isa/internal/layout"
)

// spelling is the name of a value.
type spelling struct {
	vocabulary string
	value      uint32
	text       string
}

// vocabularies says where to see the names of each kind of value.
var vocabularies = []struct {
	name, opcode, field string
	from, to            uint32
	rest                uint32 // the field's other bits
	pattern             string // its group is the name
}{
	{"dataFormats", "tbuffer_load_format_x", "format", 0, 127, 0, `format:\[(.*)\]`},
	{"dppControls", "v_mov_b32_dpp", "dpp_ctrl", 0x100, 0x1ff, 0, `v0 (\w+(?::\d+)?) row_mask`},
	{"exportTargets", "exp", "target", 0, 63, 0, `^exp\w* ([^i]\w+)`},
	{"hardwareRegisters", "s_getreg_b32", "imm", 0, 63, 31 << 11, `hwreg\((HW\w+)`},
	{"messages", "s_sendmsg", "imm", 0, 1023, 0, `sendmsg\((MSG.*)\)`},
}

// findSpellings lists the names of values: by disassembling, or in gfx6 and gfx7 by assembling numbers.
func (set *instructionSet) findSpellings() error {
	var tasks []func(*asker)
	for _, v := range vocabularies {
		i := slices.IndexFunc(set.forms, func(f *form) bool {
			return strings.Replace(f.name, "export", "exp", 1) == v.opcode && f.format.Field(v.field) != nil
		})
		if i < 0 {
			continue
		}
		f, pattern := set.forms[i], regexp.MustCompile(v.pattern)
		field := f.format.Field(v.field)
		for value := v.from; value <= v.to; value++ {
			tasks = append(tasks, func(a *asker) {
				m := pattern.FindStringSubmatch(set.show(a, f, field, v.rest|value))
				// Where LLVM overlooks bits, the name goes to the first value, which has none of them.
				same := func(s spelling) bool { return s.vocabulary == v.name && s.text == m[1] }
				if m != nil && !slices.ContainsFunc(set.spellings, same) {
					set.spellings = append(set.spellings, spelling{v.name, value, m[1]})
				}
			})
		}
	}
	return runAll(set, tasks)
}

// show returns the text of an instruction that has a value in a field.
func (set *instructionSet) show(a *asker, f *form, field *layout.Field, value uint32) string {
	if set.gen >= 8 {
		w := f.format.Match.Value.Or(f.format.Opcode.Word(f.opcode)).Or(f.fixed).Or(field.Bits.Word(value))
		return parseListing(a.disassemble(w, "")).text
	}
	var text string
	switch f.name {
	case "exp":
		text = fmt.Sprintf("exp %s off, off, off, off", earlyExportTarget(value))
	case "s_getreg_b32":
		text = fmt.Sprint("s_getreg_b32 s0, ", value)
	case "s_sendmsg":
		text = fmt.Sprint("s_sendmsg ", value)
	default:
		text = fmt.Sprint(f.name, " v0, off, s[0:3], s0 format:", value)
	}
	return a.assemble(text, "").text
}

// earlyExportTarget names a target of gfx6 and gfx7, where the assembler takes no number.
func earlyExportTarget(value uint32) string {
	switch {
	case value >= 32:
		return fmt.Sprint("param", value-32)
	case value >= 12:
		return fmt.Sprint("pos", value-12)
	case value == 8:
		return "mrtz"
	case value == 9:
		return "null"
	}
	return fmt.Sprint("mrt", value)
}

// alias is a mnemonic that the assembler takes for another.
type alias struct{ from, to string }

// stem drops the suffixes that name an encoding.
func stem(name string) string {
	for _, suffix := range []string{"_dpp", "_sdwa", "_e32", "_e64"} {
		name = strings.TrimSuffix(name, suffix)
	}
	return name
}

// respellings guesses at the other names of an opcode: LLVM keeps many that it once printed.
func respellings(name string) []string {
	guesses := []string{
		strings.Replace(name, "_nc_", "_", 1), strings.TrimSuffix(name, "_b32"),
		strings.Replace(name, "xad", "xor_add", 1), transposedSize.ReplaceAllString(name, "_tr_"),
	}
	if m := matrixName.FindStringSubmatch(name); m != nil {
		guesses = append(guesses, m[1]+m[2], m[1]+m[2]+"_1k", m[1]+strings.ReplaceAll(m[2], "_", ""))
	}
	return guesses
}

var (
	transposedSize = regexp.MustCompile(`_tr\d+_`)
	matrixName     = regexp.MustCompile(`^(v_s?mfmac?_.*x\d+)(?:_\d+b)?_(.*)`)
)

// findAliases offers the assembler the names that only other sets have, and guesses.
func (set *instructionSet) findAliases(sets []*instructionSet) error {
	known, asked := map[string]bool{}, map[string]bool{}
	for _, f := range set.forms {
		known[stem(f.name)] = true
	}
	var tasks []func(*asker)
	offer := func(name string, f *form) {
		text := name + strings.ReplaceAll(strings.TrimPrefix(f.example, f.name), ".l", "")
		switch { // gfx12 has no glc
		case set.gen == 12 && strings.Contains(name, "atomic"):
			text = strings.Replace(text, " glc", " th:TH_ATOMIC_RETURN", 1)
		case set.gen == 12:
			text = strings.Replace(text, " glc", "", 1)
		}
		if known[name] || asked[text] || f.format.Extension != "Plain" || strings.Contains(name, "::") {
			return
		}
		asked[text] = true
		tasks = append(tasks, func(a *asker) {
			found := alias{name, stem(a.assemble(text, "-mattr=-real-true16").name)}
			if known[found.to] && !slices.Contains(set.aliases, found) {
				set.aliases = append(set.aliases, found)
			}
		})
	}
	for _, other := range sets {
		for _, f := range other.forms {
			offer(stem(f.name), f)
		}
	}
	for _, f := range set.forms {
		for _, name := range respellings(stem(f.name)) {
			offer(name, f)
		}
	}
	return runAll(set, tasks)
}
