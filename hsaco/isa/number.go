package isa

import (
	"slices"
	"strconv"
	"strings"
)

// syntax is a way to write a number that has a field of its own.
type syntax uint8

const (
	decimal syntax = iota
	hexadecimal
	small // decimal up to 64, like a constant
	label
	waitcnt
	depctr
	delay
	hwreg
	sendmsg
	gprIndex
	version
	attribute
	parameter
	exportTarget
)

// syntaxNames are the attributes that the table uses.
var syntaxNames = [...]string{
	"decimal", "hex", "small", "label", "waitcnt", "depctr", "delay", "hwreg", "sendmsg", "gpridx", "version",
	"attr", "param", "target",
}

var (
	indexModes = []string{"SRC0", "SRC1", "SRC2", "DST"}
	parameters = []string{"p10", "p20", "p0"}
)

func (t *Target) appendNumber(dst []byte, s *Slot, value int64) []byte {
	if s.field.Signed {
		return appendSignedHex(dst, value)
	}
	value &= int64(s.field.Bits.Max())
	switch s.syntax {
	case waitcnt:
		return appendCounters(dst, t.counters, value)
	case depctr:
		return appendCounters(dst, t.dependencies, value)
	case delay:
		return appendDelay(dst, value)
	case hwreg:
		return t.appendHardwareRegister(dst, value)
	case sendmsg:
		return t.appendMessage(dst, value)
	case version:
		return appendVersion(dst, value)
	case gprIndex:
		if value < 1<<len(indexModes) {
			return appendIndexModes(dst, value)
		}
	case attribute:
		return append(appendDecimal(append(dst, "attr"...), value>>2), '.', "xyzw"[value&3])
	case parameter:
		if int(value) < len(parameters) {
			return append(dst, parameters[value]...)
		}
		return appendDecimal(append(dst, "invalid_param_"...), value)
	case exportTarget:
		if name := exportTargets.name(t, value); name != "" {
			return append(dst, name...)
		}
		return appendDecimal(append(dst, "invalid_target_"...), value)
	}
	if s.syntax == decimal || s.syntax == label || s.syntax == small && value <= 64 {
		return appendDecimal(dst, value)
	}
	return appendHex(dst, uint64(value))
}

// number reads the operand of a slot that takes an immediate. Most take a plain number as well as their own syntax.
func (p *parser) number(s *Slot, o *Operand) {
	var value int64
	switch named := startsWord(p.peek()); {
	case s.syntax == label && p.symbolic(o):
		return
	case s.syntax == waitcnt && named:
		value = p.counts(p.counters)
	case s.syntax == depctr && named:
		value = p.counts(p.dependencies)
	case s.syntax == delay && named:
		value = p.delay()
	case s.syntax == hwreg && p.acceptCall("hwreg"):
		value = p.hardwareRegister()
	case s.syntax == hwreg && p.accept('{'):
		value = p.hardwareRegisterFields()
	case s.syntax == sendmsg && p.acceptCall("sendmsg"):
		value = p.message()
	case s.syntax == gprIndex && p.acceptCall("gpr_idx"):
		for n := 0; p.ok() && p.peek() != ')' && (n == 0 || p.accept(',')); n++ {
			value |= 1 << p.choice(indexModes)
		}
		p.expect(')')
	case s.syntax == attribute:
		value = p.attribute()
	case s.syntax == parameter:
		value = p.choice(parameters)
	case s.syntax == exportTarget:
		value = p.term(exportTargets, "export target")
	default:
		value = p.integer()
	}
	*o = Imm(value)
}

// term reads a name from a vocabulary.
func (p *parser) term(v vocabulary, what string) int64 {
	start, name := p.placedWord()
	value, ok := v.value(p.Target, name)
	if !ok {
		p.failAt(start, p.Name+" has no "+what+" "+strconv.Quote(name))
	}
	return value
}

func (p *parser) attribute() int64 {
	start := p.at
	digits, ok := strings.CutPrefix(p.word(), "attr")
	number, err := strconv.ParseUint(digits, 10, 6)
	if !ok || err != nil {
		p.failAt(start, "expected an attribute from attr0.x to attr63.w")
	}
	p.expect('.')
	return int64(number)<<2 | p.choice([]string{"x", "y", "z", "w"})
}

func appendIndexModes(dst []byte, value int64) []byte {
	dst = append(dst, "gpr_idx("...)
	separator := ""
	for i, name := range indexModes {
		if value>>i&1 != 0 {
			dst, separator = append(append(dst, separator...), name...), ","
		}
	}
	return append(dst, ')')
}

// A hardware register's operand has its number in six bits, then the first bit in five, then the width less one.

func (t *Target) appendHardwareRegister(dst []byte, value int64) []byte {
	dst = append(dst, "hwreg("...)
	if name := hardwareRegisters.name(t, value&63); name != "" {
		dst = append(dst, name...)
	} else {
		dst = appendDecimal(dst, value&63)
	}
	if first, width := value>>6&31, value>>11+1; first != 0 || width != 32 {
		dst = appendDecimal(append(appendDecimal(append(dst, ", "...), first), ", "...), width)
	}
	return append(dst, ')')
}

func (p *parser) hardwareRegister() int64 {
	var number, first int64
	width := int64(32)
	if startsWord(p.peek()) {
		number = p.hardwareRegisterName()
	} else {
		number = p.between(0, 63)
	}
	if p.accept(',') {
		first = p.between(0, 31)
		p.expect(',')
		width = p.between(1, 32)
	}
	p.expect(')')
	return number | first<<6 | (width-1)<<11
}

// hardwareRegisterFields reads what follows the brace of "{id: 1, offset: 4, size: 2}".
func (p *parser) hardwareRegisterFields() int64 {
	fields := [...]int64{0, 0, 31}
	for n := 0; p.ok() && (n == 0 || p.accept(',')); n++ {
		i := p.choice([]string{"id", "offset", "size"})
		p.expect(':')
		least := [...]int64{0, 0, 1}[i]
		fields[i] = p.between(least, [...]int64{63, 31, 32}[i]) - least
	}
	p.expect('}')
	return fields[0] | fields[1]<<6 | fields[2]<<11
}

// hardwareRegisterName also takes gfx12's HW_REG_WAVE_ names without the WAVE, as they were first written.
func (p *parser) hardwareRegisterName() int64 {
	if p.Generation >= GFX12 {
		var buffer [64]byte
		longer := append(append(buffer[:0], "HW_REG_WAVE"...), strings.TrimPrefix(p.peekWord(), "HW_REG")...)
		if value, ok := hardwareRegisters.value(p.Target, string(longer)); ok {
			p.word()
			return value
		}
	}
	return p.term(hardwareRegisters, "hardware register")
}

// messageParts returns where the message, operation and stream lie. From gfx11 there is only the first.
func (t *Target) messageParts() [3]struct{ shift, greatest int64 } {
	if t.Generation >= GFX11 {
		return [3]struct{ shift, greatest int64 }{{0, 255}, {8, 0}, {8, 0}}
	}
	return [3]struct{ shift, greatest int64 }{{0, 15}, {4, 7}, {8, 3}}
}

func (t *Target) appendMessage(dst []byte, value int64) []byte {
	if name := messages.name(t, value); name != "" {
		return append(append(append(dst, "sendmsg("...), name...), ')')
	}
	parts, rest := t.messageParts(), value
	for _, part := range parts {
		rest &^= part.greatest << part.shift
	}
	if rest != 0 {
		return appendDecimal(dst, value)
	}
	separator := "sendmsg("
	for _, part := range parts {
		dst, separator = appendDecimal(append(dst, separator...), value>>part.shift&part.greatest), ", "
	}
	return append(dst, ')')
}

func (p *parser) message() (value int64) {
	start, named := p.at, startsWord(p.peek())
	for i, part := range p.messageParts() {
		switch {
		case i > 0 && !p.accept(','):
		case startsWord(p.peek()):
			value |= p.messageName(i, value) & (part.greatest << part.shift)
		default:
			value |= p.between(0, part.greatest) << part.shift
		}
	}
	if p.expect(')'); named && messages.name(p.Target, value) == "" {
		p.failAt(start, "this message takes another operation or stream")
	}
	return value
}

// messageName reads the name of a message (part 0) or of one of its operations, and returns
// a whole message that has it. The table lists those, such as "MSG_GS, GS_OP_CUT, 0".
func (p *parser) messageName(part int, message int64) int64 {
	start, name := p.placedWord()
	for _, m := range messages {
		first, rest, _ := strings.Cut(m.name, ", ")
		second, _, _ := strings.Cut(rest, ",")
		matches := part == 0 && first == name || part == 1 && second == name && int64(m.value)&15 == message
		if matches && m.sets&p.set != 0 {
			return int64(m.value)
		}
	}
	p.failAt(start, p.Name+" has no such message")
	return 0
}

var (
	delayCauses = []string{
		"NO_DEP", "VALU_DEP_1", "VALU_DEP_2", "VALU_DEP_3", "VALU_DEP_4", "TRANS32_DEP_1", "TRANS32_DEP_2", "TRANS32_DEP_3",
		"FMA_ACCUM_CYCLE_1", "SALU_CYCLE_1", "SALU_CYCLE_2", "SALU_CYCLE_3",
	}
	delaySkips = []string{"SAME", "NEXT", "SKIP_1", "SKIP_2", "SKIP_3", "SKIP_4"}
	delayNames = []string{"instid0", "instskip", "instid1"}
	delayParts = [...]struct {
		shift, mask int64
		names       *[]string
	}{
		{0, 15, &delayCauses}, {4, 7, &delaySkips}, {7, -1, &delayCauses},
	}
)

func appendDelay(dst []byte, value int64) []byte {
	start, separator := len(dst), ""
	for i, part := range &delayParts {
		switch n := int(value >> part.shift & part.mask); {
		case n >= len(*part.names):
			return appendHex(dst[:start], uint64(value))
		case n != 0:
			dst = append(append(append(dst, separator...), delayNames[i]...), '(')
			dst, separator = append(append(dst, (*part.names)[n]...), ')'), " | "
		}
	}
	if value == 0 {
		return append(dst, '0')
	}
	return dst
}

func (p *parser) delay() (value int64) {
	for n := 0; p.ok() && (n == 0 || p.accept('|')); n++ {
		part := &delayParts[p.choice(delayNames)]
		p.expect('(')
		value |= p.choice(*part.names) << part.shift
		p.expect(')')
	}
	return value
}

// versionConstants make up the operand of s_version: a code in the low byte, and three flags.
var versionConstants = [...]struct {
	name  string
	value int64
}{
	{"UC_VERSION_GFX7", 0}, {"UC_VERSION_GFX10", 4}, {"UC_VERSION_GFX11", 6}, {"UC_VERSION_GFX12", 9},
	{"UC_VERSION_W64_BIT", 1 << 13}, {"UC_VERSION_W32_BIT", 1 << 14}, {"UC_VERSION_MDP_BIT", 1 << 15},
}

func versionConstant(name string) (int64, bool) {
	for i := range versionConstants {
		if versionConstants[i].name == name {
			return versionConstants[i].value, true
		}
	}
	return 0, false
}

func appendVersion(dst []byte, value int64) []byte {
	if value&0x1f00 != 0 {
		return appendHex(dst, uint64(value))
	}
	start, codes, flags := len(dst), versionConstants[:4], versionConstants[4:]
	dst = appendDecimal(dst, value&0xff)
	for _, code := range codes {
		if code.value == value&0xff {
			dst = append(dst[:start], code.name...)
		}
	}
	compound := false
	for _, flag := range flags {
		if value&flag.value == 0 {
			continue
		}
		if compound {
			dst = append(slices.Insert(dst, start, '('), ')')
		}
		dst, compound = append(append(dst, '|'), flag.name...), true
	}
	return dst
}
