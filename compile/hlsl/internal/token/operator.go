package token

import "cmp"

// Compare applies a comparison operator.
func Compare[T cmp.Ordered](op Sym, x, y T) bool {
	switch op {
	case Equal:
		return x == y
	case NotEqual:
		return x != y
	case Less:
		return x < y
	case Greater:
		return x > y
	case LessEqual:
		return x <= y
	}
	return x >= y
}

// Arithmetic applies an arithmetic or bitwise operator to 64-bit integers. It
// reports false for a division by zero.
func Arithmetic(op Sym, x, y uint64, unsigned bool) (uint64, bool) {
	if (op == Slash || op == Percent) && y == 0 {
		return 0, false
	}
	if unsigned {
		return arithmetic(op, x, y), true
	}
	return uint64(arithmetic(op, int64(x), int64(y))), true
}

func arithmetic[T int64 | uint64](op Sym, x, y T) T {
	switch op {
	case Plus:
		return x + y
	case Minus:
		return x - y
	case Star:
		return x * y
	case Slash:
		return x / y
	case Percent:
		return x % y
	case And:
		return x & y
	case Or:
		return x | y
	case Xor:
		return x ^ y
	case Shl:
		return x << (y & 63)
	}
	return x >> (y & 63)
}
