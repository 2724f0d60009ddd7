package dxdoc

import (
	"math"

	"github.com/gpuobj/gpuobj/dxbc"
	"github.com/gpuobj/gpuobj/yamlconv/mapping"
)

// remember returns the At by which a mismatch finds key again.
func (d *document) remember(key mapping.Key) int {
	d.places = append(d.places, key)
	return len(d.places)
}

func state[T comparable](d *document, m *mapping.Mapper, v *dxbc.Derived[T], key mapping.Key) mapping.Key {
	if m.Reading() && key.Present {
		v.Stated, v.At = true, d.remember(key)
	}
	return key
}

// derived maps a value that build can compute, and that LLVM's dialect always shows.
func (d *document) derived(m *mapping.Mapper, key string, v *dxbc.Derived[uint32]) {
	state(d, m, v, mapping.If(m, key, v.Stated || m.LLVM, &v.Value, mapping.Int)).Doc("Computed if absent.")
}

// digest is derived for a checksum or a hash.
func (d *document) digest(m *mapping.Mapper, key string, v *dxbc.Derived[dxbc.Digest]) mapping.Key {
	return state(d, m, v, mapping.FixedBytes(m, key, v.Stated || m.LLVM, v.Value[:], byteList))
}

// usually maps a key that LLVM's dialect always has, and a dump leaves out when it is def.
func usually[T comparable](m *mapping.Mapper, key string, v *T, def T, f mapping.Func[T]) mapping.Key {
	if m.LLVM {
		return mapping.Default(m, key, v, def, f)
	}
	return mapping.Optional(m, key, v, def, f)
}

// optional maps a key that is left out when it is zero.
func optional[T comparable](m *mapping.Mapper, key string, v *T, f mapping.Func[T]) mapping.Key {
	var zero T
	return mapping.Optional(m, key, v, zero, f)
}

// listed maps a list that LLVM's dialect always has, and a dump leaves out when it is empty.
func listed[T any](m *mapping.Mapper, key string, v *[]T, item mapping.Func[T]) mapping.Key {
	return mapping.If(m, key, m.LLVM || len(*v) > 0, v, mapping.List(item))
}

// row puts a small record on one line, except in LLVM's dialect.
func row[T any](f mapping.Func[T]) mapping.Func[T] {
	return func(m *mapping.Mapper, v *T) {
		if m.LLVM {
			f(m, v)
		} else {
			mapping.Flow(f)(m, v)
		}
	}
}

func byteList(m *mapping.Mapper, v *[]byte) {
	if m.LLVM {
		mapping.ByteList(m, v)
	} else {
		mapping.Bytes(m, v)
	}
}

func numbers(m *mapping.Mapper, v *[]uint32)  { mapping.FlowList(mapping.Int[uint32])(m, v) }
func hexWords(m *mapping.Mapper, v *[]uint32) { mapping.FlowList(mapping.Hex[uint32])(m, v) }
func names(m *mapping.Mapper, v *[]string)    { mapping.FlowList(mapping.String[string])(m, v) }

// orNone maps a number whose largest value stands for none or no limit, and is written as -1.
func orNone(m *mapping.Mapper, v *uint32) {
	n := int64(*v)
	if n == math.MaxUint32 {
		n = -1
	}
	if mapping.Int(m, &n); m.Reading() {
		if *v = uint32(n); n < -1 || n > math.MaxUint32 {
			m.Failf("%d is out of range (-1 to %d)", n, uint32(math.MaxUint32))
		}
	}
}

func enum[T dxbc.Vocabulary](m *mapping.Mapper, v *T) {
	mapping.Enum(mapping.Indexed[T]((*v).Names()))(m, v)
}

// numberInLLVM is enum for the fields that LLVM writes as numbers.
func numberInLLVM[T dxbc.Vocabulary](m *mapping.Mapper, v *T) {
	if m.LLVM && m.Writing() {
		mapping.Int(m, v)
	} else {
		enum(m, v)
	}
}

func flagList[T dxbc.Vocabulary](m *mapping.Mapper, v *T) {
	mapping.FlagList(mapping.Bits[T]((*v).Names()))(m, v)
}

// flagKeys adds a boolean key for each flag that is set.
func flagKeys[T dxbc.Vocabulary](m *mapping.Mapper, v *T) {
	mapping.FlagKeys(mapping.Bits[T]((*v).Names()))(m, v)
}

// allFlagKeys is flagKeys, but LLVM's dialect shows the clear flags too.
func allFlagKeys[T dxbc.Vocabulary](m *mapping.Mapper, v *T) {
	mapping.AllFlagKeys(mapping.Bits[T]((*v).Names()))(m, v)
}

// bits maps a field of that many bits.
func bits[T mapping.Integer](width int, f mapping.Func[T]) mapping.Func[T] {
	return mapping.AtMost(T(1<<width-1), f)
}

// oneTo maps a count that cannot be zero.
func oneTo[T mapping.Integer](most T) mapping.Func[T] {
	return func(m *mapping.Mapper, v *T) {
		if mapping.Int(m, v); m.Reading() && (*v < 1 || *v > most) {
			m.Failf("expected 1 to %d", most)
		}
	}
}
