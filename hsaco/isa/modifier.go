package isa

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/gpuobj/gpuobj/container/source"
	"github.com/gpuobj/gpuobj/hsaco/isa/internal/layout"
)

// style is a way to write a modifier.
type style uint8

const (
	bare         style = iota // glc
	decimalValue              // offset:16
	hexValue                  // dmask:0xf
	smallValue                // bitop3:10, bitop3:0xb
	namedValue                // scope:SCOPE_SE
	bitList                   // op_sel:[0,1]
	outputScale               // mul:2
	temporalHint              // th:TH_LOAD_NT
	dataFormat                // format:[BUF_FMT_32_FLOAT]
	swizzled                  // offset:swizzle(SWAP,1)

	// These print even at their default.
	alwaysDecimal
	alwaysHex
	alwaysName

	// These have no default.
	requiredName
	dppControl // row_shl:1
	laneList   // dpp8:[0,1,2,3,4,5,6,7]
)

// modifierSyntax is a spelling of a modifier.
type modifierSyntax struct {
	name    string
	mod     Mod
	style   style
	initial int32
	prefix  string // of its values' names
	names   []string
}

var (
	selections    = []string{"BYTE_0", "BYTE_1", "BYTE_2", "BYTE_3", "WORD_0", "WORD_1", "DWORD"}
	unusedBits    = []string{"PAD", "SEXT", "PRESERVE"}
	matrixFormats = []string{"FP8", "BF8", "FP6", "BF6", "FP4"}
	scaleRows     = []string{"ROW0", "ROW1"}
	scaleFormats  = []string{"E8", "E5M3", "E4M3"}
	dimensions    = []string{"1D", "2D", "3D", "CUBE", "1D_ARRAY", "2D_ARRAY", "2D_MSAA", "2D_MSAA_ARRAY"}
)

const scaleFormat = "MATRIX_SCALE_FMT_"

var modifierSyntaxes = [...]modifierSyntax{
	{name: "offset", mod: Offset, style: decimalValue},
	{name: "offset0", mod: Offset0, style: decimalValue},
	{name: "offset1", mod: Offset1, style: decimalValue},
	{name: "gds", mod: GDS}, {name: "offen", mod: Offen}, {name: "idxen", mod: Idxen}, {name: "addr64", mod: Addr64},
	{name: "glc", mod: GLC}, {name: "slc", mod: SLC}, {name: "dlc", mod: DLC}, {name: "scc", mod: SCCB},
	{name: "sc0", mod: GLC}, {name: "nt", mod: SLC}, {name: "sc1", mod: SCCB},
	{name: "th", mod: TH, style: temporalHint},
	{name: "scope", mod: Scope, style: namedValue, prefix: "SCOPE_", names: []string{"CU", "SE", "DEV", "SYS"}},
	{name: "nv", mod: NV}, {name: "scale_offset", mod: ScaleOffset},
	{name: "lds", mod: LDS}, {name: "tfe", mod: TFE}, {name: "lwe", mod: LWE},
	{name: "format", mod: Format, style: dataFormat, initial: defaultFormat},
	{name: "dmask", mod: DMask, style: hexValue},
	{name: "dim", mod: Dim, style: requiredName, prefix: "SQ_RSRC_IMG_", names: dimensions},
	{name: "unorm", mod: Unorm}, {name: "da", mod: DA}, {name: "r128", mod: R128},
	{name: "a16", mod: A16}, {name: "d16", mod: D16},
	{name: "done", mod: Done}, {name: "compr", mod: Compr}, {name: "vm", mod: VM}, {name: "row_en", mod: RowEn},
	{name: "clamp", mod: Clamp}, {name: "high", mod: High},
	{name: "omod", mod: OMod, style: outputScale},
	{name: "op_sel", mod: OpSel, style: bitList},
	{name: "op_sel_hi", mod: OpSelHi, style: bitList},
	{name: "neg_lo", mod: NegLo, style: bitList},
	{name: "neg_hi", mod: NegHi, style: bitList},
	{name: "byte_sel", mod: ByteSel, style: decimalValue},
	{name: "bitop3", mod: BitOp3, style: smallValue},
	{name: "scale_sel", mod: ScaleSel, style: decimalValue},
	{name: "cbsz", mod: CBSZ, style: decimalValue},
	{name: "abid", mod: ABID, style: decimalValue},
	{name: "blgp", mod: BLGP, style: decimalValue},
	{name: "neg", mod: BLGP, style: bitList},
	{name: "index_key", mod: IndexKey, style: decimalValue},
	{name: "matrix_a_fmt", mod: MatrixAFormat, style: namedValue, prefix: "MATRIX_FMT_", names: matrixFormats},
	{name: "matrix_b_fmt", mod: MatrixBFormat, style: namedValue, prefix: "MATRIX_FMT_", names: matrixFormats},
	{name: "matrix_a_scale", mod: MatrixAScale, style: namedValue, prefix: "MATRIX_SCALE_", names: scaleRows},
	{name: "matrix_b_scale", mod: MatrixBScale, style: namedValue, prefix: "MATRIX_SCALE_", names: scaleRows},
	{name: "matrix_a_scale_fmt", mod: MatrixAScaleFormat, style: namedValue, prefix: scaleFormat, names: scaleFormats},
	{name: "matrix_b_scale_fmt", mod: MatrixBScaleFormat, style: namedValue, prefix: scaleFormat, names: scaleFormats},
	{name: "matrix_a_reuse", mod: MatrixAReuse}, {name: "matrix_b_reuse", mod: MatrixBReuse},
	{name: "dst_sel", mod: DstSel, style: alwaysName, initial: 6, names: selections},
	{name: "dst_unused", mod: DstUnused, style: alwaysName, initial: 2, prefix: "UNUSED_", names: unusedBits},
	{name: "src0_sel", mod: Src0Sel, style: alwaysName, initial: 6, names: selections},
	{name: "src1_sel", mod: Src1Sel, style: alwaysName, initial: 6, names: selections},
	{name: "dpp_ctrl", mod: DPPCtrl, style: dppControl},
	{name: "dpp8", mod: DPPLanes, style: laneList},
	{name: "row_mask", mod: RowMask, style: alwaysHex, initial: 15},
	{name: "bank_mask", mod: BankMask, style: alwaysHex, initial: 15},
	{name: "bound_ctrl", mod: BoundCtrl, style: decimalValue},
	{name: "fi", mod: FI, style: decimalValue},
	{name: "wait_vdst", mod: WaitVDst, style: alwaysDecimal},
	{name: "wait_va_vdst", mod: WaitVDst, style: alwaysDecimal},
	{name: "wait_vm_vsrc", mod: WaitVMVSrc, style: alwaysDecimal},
	{name: "wait_exp", mod: WaitExp, style: alwaysDecimal},
}

// The spellings that only some opcodes use.
var (
	addedOffset   = modifierSyntax{name: "offset", mod: Offset, style: hexValue}
	swizzleOffset = modifierSyntax{name: "offset", mod: Offset, style: swizzled}

	loadHints = modifierSyntax{name: "th", mod: TH, style: temporalHint, prefix: "TH_LOAD_",
		names: []string{"RT", "NT", "HT", "LU", "NT_RT", "RT_NT", "NT_HT", ""}}
	storeHints = modifierSyntax{name: "th", mod: TH, style: temporalHint, prefix: "TH_STORE_",
		names: []string{"RT", "NT", "HT", "WB", "NT_RT", "RT_NT", "NT_HT", "NT_WB"}}
	atomicHints = modifierSyntax{name: "th", mod: TH, style: temporalHint, prefix: "TH_ATOMIC_",
		names: []string{"RT", "RETURN", "NT", "NT_RETURN", "CASCADE_RT", "", "CASCADE_NT", ""}}
)

func syntaxOfModifier(name string) *modifierSyntax {
	return &modifierSyntaxes[slices.IndexFunc(modifierSyntaxes[:], func(m modifierSyntax) bool { return m.name == name })]
}

func syntaxOfHint(kind string) *modifierSyntax {
	switch kind {
	case "store":
		return &storeHints
	case "atomic":
		return &atomicHints
	}
	return &loadHints
}

// String returns the modifier's usual spelling.
func (m Mod) String() string {
	return modifierSyntaxes[slices.IndexFunc(modifierSyntaxes[:], func(s modifierSyntax) bool { return s.mod == m })].name
}

// modifier is a modifier of one opcode.
type modifier struct {
	*modifierSyntax
	field     *layout.Field // nil for addedOffset, which its operand encodes
	valid     uint32        // the bits of the field that the opcode has
	entries   string        // of a bitList: for each a digit that numbers its bit, or "-"
	standard  int32         // the value when it is not written
	always    bool          // it prints even then
	mandatory bool
}

func (m *modifier) set(w *layout.Word, value int32) {
	m.field.Bits.Set(w, m.field.Bits.Get(w)&^m.valid|(uint32(value)+m.field.Bias)&m.valid)
}

// holds reports whether the field has room for a value.
func (m *modifier) holds(value int32) bool {
	if m.field.Signed {
		return value == signExtend(uint32(value), m.field.Bits.Width())
	}
	return uint32(value)&^m.valid == 0
}

// allows reports whether a value means anything.
func (m *modifier) allows(t *Target, value int32) bool {
	switch {
	case m.mandatory:
		return value == 1
	case m.style == dppControl:
		return value < 0x100 || dppControls.name(t, int64(value)) != ""
	case m.field.Bias != 0:
		return value == 0 || value == 1
	}
	return m.names == nil || int(value) < len(m.names)
}

func (m *modifier) complaint(value int32) string {
	switch greatest := int32(m.valid); {
	case m.field.Signed:
		return fmt.Sprintf("%s must be from %d to %d", m.name, -greatest/2-1, greatest/2)
	case m.style == decimalValue && m.field.Bias == 0:
		return fmt.Sprintf("%s must be from 0 to %d", m.name, greatest)
	}
	return fmt.Sprintf("%s cannot be %d", m.name, value)
}

// Values with a meaning of their own.
const (
	hintBypass  = 3 // at system scope
	hintCascade = 4 // and above, for atomics, from device scope
	scopeDevice = 2
	scopeSystem = 3
)

var outputScales = [...]string{"mul:1", "mul:2", "mul:4", "div:2"}

func (m *modifier) append(dst []byte, in *Inst, value int32) []byte {
	t := in.Op.target
	switch m.style {
	case bare:
		return append(dst, m.name...)
	case outputScale:
		return append(dst, outputScales[value&3]...)
	case dppControl:
		if value >= 0x100 {
			return append(dst, dppControls.name(t, int64(value))...)
		}
		return appendLanes(append(dst, "quad_perm:"...), value, 4, 2)
	}
	dst = append(append(dst, m.name...), ':')
	switch m.style {
	case laneList:
		return appendLanes(dst, value, 8, 3)
	case bitList:
		separator := byte('[')
		for _, bit := range []byte(m.entries) {
			dst, separator = append(dst, separator, '0'+byte(uint32(value)>>(bit-'0')&1)), ','
		}
		return append(dst, ']')
	case swizzled:
		return t.appendSwizzle(dst, int64(value))
	case dataFormat:
		if name := dataFormats.name(t, int64(value)); name != "" {
			return append(append(append(dst, '['), name...), ']')
		}
	case namedValue, alwaysName, requiredName, temporalHint:
		if name := m.nameOf(in, value); name != "" {
			return append(append(dst, m.prefix...), name...)
		}
	}
	if m.style == hexValue || m.style == alwaysHex || m.style == temporalHint || m.style == smallValue && value > 10 {
		return appendSignedHex(dst, int64(value))
	}
	return appendDecimal(dst, int64(value))
}

// nameOf returns a value's name, or "". Some temporal hints depend on the scope.
func (m *modifier) nameOf(in *Inst, value int32) string {
	switch atomic, scope := m.modifierSyntax == &atomicHints, in.Mods[Scope]; {
	case uint(value) >= uint(len(m.names)), atomic && value >= hintCascade && scope < scopeDevice:
		return ""
	case m.style == temporalHint && !atomic && value == hintBypass && scope == scopeSystem:
		return "BYPASS"
	}
	return m.names[value]
}

func appendLanes(dst []byte, value int32, lanes, width int) []byte {
	separator := byte('[')
	for lane := range lanes {
		dst, separator = append(dst, separator, '0'+byte(value>>(lane*width))&(1<<width-1)), ','
	}
	return append(dst, ']')
}

// modifier reads one modifier.
func (p *parser) modifier() {
	start, name := p.placedWord()
	m, value := p.findModifier(name), int64(1)
	if negated, ok := strings.CutPrefix(name, "no"); m == nil && ok {
		if m, value = p.findModifier(negated), 0; m != nil && m.style != bare {
			m = nil
		}
	}
	switch {
	case m == nil:
		p.failAt(start, p.unknownModifier(name))
		return
	case p.places[MaxArgs+m.mod] != 0:
		p.failAt(start, m.name+" is given twice")
	case m.style == dppControl && name != "quad_perm":
		value = p.dppControl(start, name)
	case m.style != bare:
		p.expect(':')
		value = p.modifierValue(m, name)
	}
	p.places[MaxArgs+m.mod], p.in.Mods[m.mod] = int32(start), int32(value)
}

func (p *parser) findModifier(name string) *modifier {
	mods := p.in.Op.modifiers
	for i := range mods {
		if mods[i].name == name && mods[i].style != outputScale && mods[i].style != dppControl {
			return &mods[i]
		}
	}
	for i := range mods {
		if m := &mods[i]; m.style == outputScale && (name == "mul" || name == "div") ||
			m.style == dppControl && startsWithAny(name, "quad_perm", "row_", "wave_") {
			return m
		}
	}
	return nil
}

func (p *parser) unknownModifier(name string) string {
	if p.wording == terse {
		return untold
	}
	if kind, _ := registerNamed(name); name == "" || source.IsDigit(name[0]) || kind != None {
		return "expected a modifier or the end of the instruction"
	}
	var known []string
	for _, m := range p.in.Op.modifiers {
		known = append(known, m.name)
	}
	return p.in.Op.mnemonics[0] + " takes no " + name + " on " + p.Name + source.Suggest(name, slices.Values(known))
}

func (p *parser) modifierValue(m *modifier, name string) int64 {
	switch start := p.at; {
	case m.style == dppControl:
		return p.lanes(4, 2)
	case m.style == laneList:
		return p.lanes(8, 3)
	case m.style == bitList:
		return p.bitList(m)
	case m.style == outputScale:
		switch factor := p.integer(); {
		case factor == 1:
			return 0
		case factor == 2 && name == "div":
			return 3
		case (factor == 2 || factor == 4) && name == "mul":
			return factor / 2
		}
		p.failAt(start, "expected mul:2, mul:4 or div:2")
	case m.style == swizzled && p.acceptCall("swizzle"):
		return p.swizzle()
	case m.style == dataFormat && p.accept('['):
		return p.dataFormat()
	case m.names != nil && (startsWord(p.peek()) || m.mod == Dim):
		return p.valueName(m)
	case m.mod == BoundCtrl && p.Generation < GFX11:
		p.between(0, 1) // AMD's assembler wrote the set bit as bound_ctrl:0
		return 1
	}
	return p.between(math.MinInt32, math.MaxInt32)
}

func (p *parser) valueName(m *modifier) int64 {
	start, word := p.placedWord()
	name, _ := strings.CutPrefix(word, m.prefix)
	if m.style == temporalHint {
		switch atomic := m.modifierSyntax == &atomicHints; {
		case word == "TH_DEFAULT":
			name = "RT"
		case name == "BYPASS" && !atomic:
			return hintBypass
		case name == "RT_RETURN" && atomic:
			name = "RETURN"
		}
	}
	if i := slices.Index(m.names, name); i >= 0 && name != "" {
		return int64(i)
	}
	names := slices.DeleteFunc(slices.Clone(m.names), func(s string) bool { return s == "" })
	p.failAt(start, "expected one of "+m.prefix+strings.Join(names, ", "+m.prefix))
	return 0
}

func (p *parser) lanes(count, width int) (value int64) {
	separator := byte('[')
	for lane := range count {
		p.expect(separator)
		value, separator = value|p.between(0, 1<<width-1)<<(lane*width), ','
	}
	p.expect(']')
	return value
}

// bitList reads a list of bits. Those left out are zero, and the last of op_sel's is the result's.
func (p *parser) bitList(m *modifier) (value int64) {
	p.expect('[')
	for i := 0; p.ok() && (i == 0 || p.accept(',')); i++ {
		start := p.at
		switch bit := p.between(0, 1); {
		case bit == 0 && i < 4:
		case i >= len(m.entries) || m.entries[i] == '-':
			p.failAt(start, "this entry of "+m.name+" cannot be set")
		default:
			value |= 1 << (m.entries[i] - '0')
		}
	}
	p.expect(']')
	return value
}

// dppControl reads the rest of a control other than quad_perm.
func (p *parser) dppControl(start int, name string) int64 {
	var buffer [32]byte
	text := append(buffer[:0], name...)
	if p.accept(':') {
		text = appendDecimal(append(text, ':'), p.integer())
	}
	value, ok := dppControls.value(p.Target, string(text))
	if !ok {
		p.failAt(start, p.Name+" has no DPP control "+string(text))
	}
	return value
}
