package main

import (
	"slices"
	"strings"

	"github.com/gpuobj/gpuobj/hsaco/isa/internal/layout"
)

// lookalikes gives, for a later opcode, those of gfx6 and gfx7 that have its operands and no successor.
var lookalikes = map[string]string{
	"v_add_u32": "v_add_i32 v_sub_i32 v_subrev_i32",
	"v_and_b32": "v_lshl_b32 v_lshr_b32 v_ashr_i32 v_bfm_b32 v_bcnt_u32_b32 " +
		"v_mbcnt_lo_u32_b32 v_mbcnt_hi_u32_b32 v_cvt_pk_u16_u32 v_cvt_pk_i16_i32",
	"v_add_f32": "v_min_legacy_f32 v_max_legacy_f32 v_ldexp_f32 v_cvt_pkaccum_u8_f32 " +
		"v_cvt_pknorm_i16_f32 v_cvt_pknorm_u16_f32 v_cvt_pkrtz_f16_f32",
	"v_rcp_f32":        "v_log_clamp_f32 v_rcp_clamp_f32 v_rcp_legacy_f32 v_rsq_clamp_f32 v_rsq_legacy_f32",
	"v_rcp_f64":        "v_rcp_clamp_f64 v_rsq_clamp_f64",
	"image_atomic_sub": "image_atomic_rsub",
	"buffer_wbinvl1":   "buffer_wbinvl1_sc",
}

// unlike lists the opcodes of gfx6 and gfx7 whose operands no later opcode has.
func unlike() []*form {
	source := func(field string, dwords int, attributes ...string) operand {
		return operand{field: field, class: "svi", dwords: dwords, attributes: attributes}
	}
	lane := operand{field: "src1.scalar", class: "si", dwords: 1}
	vop2, vop3 := &layout.Format{Encoding: "VOP2"}, &layout.Format{Encoding: "VOP3"}
	forms := []*form{
		{format: vop2, example: "v_readlane_b32 s0, v0, s0", operands: []operand{
			{field: "sdst", class: "s", dwords: 1}, {field: "src0", class: "v", dwords: 1}, lane}},
		{format: vop2, example: "v_writelane_b32 v0, s0, s0", operands: []operand{
			{field: "vdst", class: "v", dwords: 1}, {field: "src0", class: "sil", dwords: 1}, lane}},
	}
	for _, name := range []string{"v_lshl_b64", "v_lshr_b64", "v_ashr_i64"} {
		forms = append(forms, &form{format: vop3, example: name + " v[0:1], v[0:1], v0", operands: []operand{
			{field: "vdst", class: "v", dwords: 2}, source("src0", 2, "b64"), source("src1", 1)}})
	}
	return forms
}

// candidates lists the forms that gfx6 and gfx7 may have, the most trustworthy first.
func candidates(sets []*instructionSet) []*form {
	var forms, renamed []*form
	for _, set := range sets {
		if set.name != "gfx803" && set.name != "gfx1010" {
			continue
		}
		for _, f := range set.forms {
			if f.format.Extension != "Plain" {
				continue
			}
			forms = append(forms, f)
			name := stem(f.name)
			others := strings.Fields(lookalikes[name])
			if rest, ok := strings.CutPrefix(name, "v_cmp"); ok {
				others = append(others, "v_cmps"+rest) // the signalling comparisons
			}
			for _, other := range others {
				like := *f
				like.example = other + strings.TrimPrefix(f.example, name)
				renamed = append(renamed, &like)
			}
		}
	}
	return slices.Concat(forms, unlike(), renamed)
}

// borrow finds the opcodes of gfx6 or gfx7 by assembling the examples of later generations.
func (set *instructionSet) borrow(sets []*instructionSet) error {
	donors := candidates(sets)
	found := make([]*form, len(donors))
	var tasks []func(*asker)
	for i, donor := range donors {
		tasks = append(tasks, func(a *asker) { found[i] = set.adopt(a, donor) })
	}
	if err := runAll(set, tasks); err != nil {
		return err
	}
	for _, f := range found {
		same := func(other *form) bool { return other.format == f.format && other.opcode == f.opcode }
		if f != nil && !slices.ContainsFunc(set.forms, same) {
			set.forms = append(set.forms, f)
		}
	}
	return set.findSpellings()
}

// adopt returns the donor's form in this set, with the modifiers that still assemble, or nil.
func (set *instructionSet) adopt(a *asker, donor *form) *form {
	text := strings.Replace(donor.example, " dim:SQ_RSRC_IMG_1D", "", 1)
	if donor.format.Encoding == "VOP3" && len(donor.operands) == 0 {
		text += "_e64"
	}
	l := a.assemble(text, "")
	i := slices.IndexFunc(set.formats, func(f layout.Format) bool { return f.Match.Matches(&l.encoding) })
	if l.name == "" || set.formats[i].Encoding != donor.format.Encoding {
		return nil
	}
	format := &set.formats[i]
	f := &form{name: l.name, format: format, opcode: format.Opcode.Get(&l.encoding), example: l.text}
	if format.Encoding == "SOP1" || format.Encoding == "VOP1" { // their operands have never moved
		f.ignored = donor.ignored
	}
	for i, o := range donor.operands {
		if !format.Literal {
			o.class = strings.ReplaceAll(o.class, "l", "")
		}
		o.attributes = slices.DeleteFunc(slices.Clone(o.attributes), func(attribute string) bool {
			if attribute == "neg" || attribute == "abs" {
				return a.assemble(withOperand(l, i, attribute+"("+l.operands[i]+")"), "").name == ""
			}
			return strings.HasPrefix(attribute, "sizes=") || attribute == "padded"
		})
		f.operands = append(f.operands, o)
	}
	for _, m := range donor.modifiers {
		field := format.Field(m.field.Name)
		if field == nil || f.overlapsOperand(field) || refuses(a, l, field.Name) {
			continue
		}
		f.modifiers = append(f.modifiers, modifier{field: field, details: m.details})
		if field.Name == "offen" {
			f.modifiers = append(f.modifiers, modifier{field: format.Field("addr64")})
		}
	}
	return f
}

// overlapsOperand reports whether an operand has a modifier's bits: an early clamp lies within the carry.
func (f *form) overlapsOperand(modifier *layout.Field) bool {
	return slices.ContainsFunc(f.operands, func(o operand) bool {
		field := f.format.Field(o.field)
		return field != nil && modifier.Mask().Without(field.Mask()) != modifier.Mask()
	})
}

func withOperand(l listing, place int, text string) string {
	operands := slices.Clone(l.operands)
	operands[place] = text
	return l.name + " " + strings.Join(operands, ", ")
}

// refuses reports whether gfx6 and gfx7 lack a modifier that the donor has and the layout allows.
func refuses(a *asker, l listing, modifier string) bool {
	switch modifier {
	case "clamp":
		return a.assemble(l.text+" clamp", "").name == ""
	case "omod":
		return a.assemble(l.text+" mul:2", "").name == ""
	}
	return slices.Contains([]string{"op_sel", "dlc", "a16", "d16"}, modifier)
}
