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
	pattern             string // its group is the name
}{
	{"dataFormats", "tbuffer_load_format_x", "format", 0, 127, `format:\[(.*)\]`},
	{"dppControls", "v_mov_b32_dpp", "dpp_ctrl", 0x100, 0x1ff, `v0 (\w+(?::\d+)?) row_mask`},
	{"exportTargets", "exp", "target", 0, 63, `^exp\w* ([^i]\w+)`},
	{"hardwareRegisters", "s_getreg_b32", "imm", 31 << 11, 31<<11 | 63, `hwreg\((HW\w+)`},
	{"messages", "s_sendmsg", "imm", 0, 1023, `sendmsg\((MSG.*)\)`},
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
				text := set.show(a, f, field, value)
				if v.name == "hardwareRegisters" {
					value &= 63
				}
				if m := pattern.FindStringSubmatch(text); m != nil && (v.name != "messages" || set.gen < 11 || value < 256) {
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
		if kind := []string{"mrt", "pos", "", "", "param", "param", "param", "param"}[value/8]; kind != "" {
			text = fmt.Sprintf("exp %s%d off, off, off, off", kind, value-map[string]uint32{"pos": 12, "param": 32}[kind])
		}
		if name, ok := map[uint32]string{8: "mrtz", 9: "null"}[value]; ok {
			text = "exp " + name + " off, off, off, off"
		}
	case "s_getreg_b32":
		text = fmt.Sprint("s_getreg_b32 s0, ", value)
	case "s_sendmsg":
		text = fmt.Sprint("s_sendmsg ", value)
	default:
		text = fmt.Sprint(f.name, " v0, off, s[0:3], s0 format:", value)
	}
	return a.assemble(text, "").text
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
