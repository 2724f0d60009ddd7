package isa

import (
	"math/bits"
	"strings"
)

// The offset of ds_swizzle_b32 says which lane each lane reads. Below swizzleQuad it holds three masks of
// five bits, which are applied to the lane's number in the order and, or, xor.
const (
	swizzleQuad   = 0x8000
	swizzleRotate = 0xc000 // from gfx9, like the next
	swizzleFFT    = 0xe000
	laneMask      = 31
)

var swizzleModes = []string{"QUAD_PERM", "BITMASK_PERM", "SWAP", "REVERSE", "BROADCAST", "FFT", "ROTATE"}

func swizzleMasks(and, or, xor int64) int64 { return and | or<<5 | xor<<10 }

// appendSwizzle names an offset, unless the name would stand for other bits.
func (t *Target) appendSwizzle(dst []byte, offset int64) []byte {
	call := func(mode string, args ...int64) []byte {
		dst = append(append(dst, "swizzle("...), mode...)
		for _, arg := range args {
			dst = appendDecimal(append(dst, ','), arg)
		}
		return append(dst, ')')
	}
	isPowerOfTwo := func(n int64) bool { return bits.OnesCount64(uint64(n)) == 1 }
	and, or, xor := offset&laneMask, offset>>5&laneMask, offset>>10&laneMask
	switch group := laneMask + 1 - and; {
	case t.Generation >= GFX9 && offset&^laneMask == swizzleFFT:
		return call("FFT", and)
	case t.Generation >= GFX9 && offset&^swizzleMasks(0, laneMask, 1) == swizzleRotate:
		return call("ROTATE", xor&1, or)
	case offset&^0xff == swizzleQuad:
		return call("QUAD_PERM", offset&3, offset>>2&3, offset>>4&3, offset>>6&3)
	case offset >= swizzleQuad:
	case and == laneMask && or == 0 && isPowerOfTwo(xor):
		return call("SWAP", xor)
	case and == laneMask && or == 0 && xor > 0 && isPowerOfTwo(xor+1):
		return call("REVERSE", xor+1)
	case group > 1 && isPowerOfTwo(group) && or < group && xor == 0:
		return call("BROADCAST", group, or)
	case and&or == 0 && xor&^and == 0:
		dst = append(dst, `swizzle(BITMASK_PERM,"`...)
		for bit := 4; bit >= 0; bit-- {
			dst = append(dst, "01pi"[and>>bit&1<<1|(or|xor)>>bit&1])
		}
		return append(dst, `")`...)
	}
	return appendDecimal(dst, offset)
}

// swizzle reads what follows "swizzle(".
func (p *parser) swizzle() (offset int64) {
	arg := func(least, greatest int64) int64 {
		p.expect(',')
		return p.between(least, greatest)
	}
	groupSize := func(least, greatest int64) int64 {
		start := p.at
		size := arg(least, greatest)
		if size&(size-1) != 0 {
			p.failAt(start, "the size of a group is a power of two")
		}
		return size
	}
	modes := swizzleModes
	if p.Generation < GFX9 {
		modes = modes[:len(modes)-2]
	}
	switch modes[p.choice(modes)] {
	case "QUAD_PERM":
		offset = swizzleQuad | arg(0, 3) | arg(0, 3)<<2 | arg(0, 3)<<4 | arg(0, 3)<<6
	case "BITMASK_PERM":
		p.expect(',')
		offset = p.swizzlePattern()
	case "SWAP":
		offset = swizzleMasks(laneMask, 0, groupSize(1, 16))
	case "REVERSE":
		offset = swizzleMasks(laneMask, 0, groupSize(2, 32)-1)
	case "BROADCAST":
		size := groupSize(2, 32)
		offset = swizzleMasks(laneMask+1-size, arg(0, size-1), 0)
	case "FFT":
		offset = swizzleFFT | arg(0, laneMask)
	case "ROTATE":
		offset = swizzleRotate | arg(0, 1)<<10 | arg(0, laneMask)<<5
	}
	p.expect(')')
	return offset
}

// swizzlePattern reads a letter for each bit of the lane's number: clear it, set it, preserve it or invert it.
func (p *parser) swizzlePattern() (offset int64) {
	p.expect('"')
	start, pattern := p.placedWord()
	if len(pattern) != 5 || strings.Trim(pattern, "01pi") != "" {
		p.failAt(start, "expected five of 0, 1, p and i")
		return 0
	}
	for _, c := range pattern {
		offset = offset<<1 | [...]int64{0, swizzleMasks(0, 1, 0), 1, swizzleMasks(1, 0, 1)}[strings.IndexRune("01pi", c)]
	}
	p.expect('"')
	return offset
}
