package isa

import (
	"cmp"
	"strings"
)

// Before gfx10 a typed buffer's format is a data format in four bits and a number format in the three above.
// From gfx10 one number stands for each pair that exists.
const (
	dataFormatPrefix   = "BUF_DATA_FORMAT_"
	numberFormatPrefix = "BUF_NUM_FORMAT_"
	defaultFormat      = 1
	numberFormatShift  = 4
)

// dataFormat reads what follows "format:[": one unified name, or either or both of the older two.
func (p *parser) dataFormat() int64 {
	start, data, number := p.at, "", ""
	for n := 0; p.ok() && (n == 0 || p.accept(',')); n++ {
		switch at, name := p.placedWord(); {
		case strings.HasPrefix(name, dataFormatPrefix) && data == "":
			data = name[len(dataFormatPrefix):]
		case strings.HasPrefix(name, numberFormatPrefix) && number == "":
			number = name[len(numberFormatPrefix):]
		default:
			value := p.formatNamed(at, name)
			if n > 0 || p.Generation < GFX10 {
				p.failAt(at, "expected a data format, a number format or one of each")
			}
			p.expect(']')
			return value
		}
	}
	p.expect(']')
	data, number = cmp.Or(data, "8"), cmp.Or(number, "UNORM")
	switch {
	case p.Generation < GFX10: // each name on its own stands with the other's default
		return p.formatNamed(start, dataFormatPrefix+data) | p.formatNamed(start, numberFormatPrefix+number)&^defaultFormat
	case data == "INVALID" && number == "UNORM":
		return 0
	}
	return p.formatNamed(start, "BUF_FMT_"+data+"_"+number)
}

func (p *parser) formatNamed(at int, name string) int64 {
	value, ok := dataFormats.value(p.Target, name)
	switch {
	case name == "BUF_FMT_8_UNORM" || name == dataFormatPrefix+"8" || name == numberFormatPrefix+"UNORM":
		return defaultFormat // which never prints, so the table has no name for it
	case !ok:
		p.failAt(at, p.Name+" has no format "+name)
	}
	return value
}

// leadingFormat reads a format in its older place before the last operand: "dfmt:4, nfmt:7," or "format:22,".
func (p *parser) leadingFormat() {
	format := &p.in.Mods[Format]
	for {
		start, name := p.at, p.peekWord()
		if name != "format" && (p.Generation >= GFX10 || name != "dfmt" && name != "nfmt") {
			return
		}
		p.word()
		p.expect(':')
		switch name {
		case "dfmt":
			*format = *format&^15 | int32(p.between(0, 15))
		case "nfmt":
			*format = *format&15 | int32(p.between(0, 7))<<numberFormatShift
		default:
			*format = int32(p.between(0, 127))
		}
		p.places[MaxArgs+Format] = int32(start)
		p.accept(',')
	}
}
