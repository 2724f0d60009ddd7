package parse

import (
	"slices"
	"strings"

	"github.com/gpuobj/gpuobj/container/source"
)

// shortestByteList is the length below which a list is not worth lifting.
const shortestByteList = 16

// byteList lifts a long list of nothing but numbers below 256, if one starts here.
func (l *lifter) byteList() bool {
	if l.peek() != '[' {
		return false
	}
	var data []byte
	text := l.text
	for i := l.pos + 1; i < len(text); i++ {
		for i < len(text) && (text[i] == ' ' || text[i] == '\n') {
			i++
		}
		value, n := leadingByte(text[i:])
		if n == 0 {
			return false
		}
		if data = append(data, value); len(data) == shortestByteList {
			data = slices.Grow(data, max(strings.IndexByte(text[i:], ']'), 0)/len("0x00, "))
		}
		for i += n; i < len(text) && (text[i] == ' ' || text[i] == '\n'); {
			i++
		}
		if c := l.at(i); c == ']' && len(data) >= shortestByteList {
			l.replace(Node{Kind: List, Text: string(data)}, i+1)
			return true
		} else if c != ',' {
			break
		}
	}
	return false
}

// leadingByte returns the number below 256 that s starts with, and its length or 0.
func leadingByte(s string) (value byte, n int) {
	if len(s) >= len("0x00") && s[0] == '0' && s[1] == 'x' {
		high, low := hexValues[s[2]], hexValues[s[3]]
		if high == 0 {
			return 0, 0
		}
		second := low >> 4 // 1 if there is such a digit; a branch on that would be mispredicted
		return high&15<<(4*second) | low&15, len("0x0") + int(second)
	}
	decimal := 0
	for ; n < min(len(s), 3) && source.IsDigit(s[n]); n++ {
		decimal = decimal*10 + int(s[n]-'0')
	}
	if decimal > 255 || n > 1 && s[0] == '0' {
		return 0, 0
	}
	return byte(decimal), n
}

// hexValues gives 16 plus the value of a hex digit, and 0 for any other byte.
var hexValues = [256]byte{
	'0': 16, 17, 18, 19, 20, 21, 22, 23, 24, 25,
	'A': 26, 27, 28, 29, 30, 31,
	'a': 26, 27, 28, 29, 30, 31,
}
