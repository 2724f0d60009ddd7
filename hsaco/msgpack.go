package hsaco

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/tinylib/msgp/msgp"

	"github.com/gpuobj/gpuobj/container"
	"github.com/gpuobj/gpuobj/container/source"
)

func numericKey(key string) (uint64, bool) {
	if key == "" || !source.IsDigit(key[0]) || key[0] == '0' && key != "0" {
		return 0, false
	}
	n, err := strconv.ParseUint(key, 10, 64)
	return n, err == nil
}

// compareKeys orders a map as LLVM writes it: numbers, then strings.
func compareKeys(a, b string) int {
	x, aNumeric := numericKey(a)
	y, bNumeric := numericKey(b)
	return cmp.Or(cmp.Compare(bit(bNumeric), bit(aNumeric)), cmp.Compare(x, y), cmp.Compare(a, b))
}

// keyOrder appends the positions of a map's entries to order, sorted by key if asked.
func (v *Value) keyOrder(order []int, sorted bool) []int {
	for i := range v.Items {
		order = append(order, i)
	}
	if sorted {
		slices.SortStableFunc(order, func(i, j int) int { return compareKeys(v.Items[i].Key, v.Items[j].Key) })
	}
	return order
}

// usualKeys is a number of keys that few maps pass.
const usualKeys = 32

// encode returns v in the shortest form.
func (v *Value) encode(sorted bool) []byte {
	return v.appendTo(make([]byte, 0, v.likelySize()), sorted)
}

func (v *Value) likelySize() int {
	size := len(v.Key) + len(v.Text) + 3
	for i := range v.Items {
		size += v.Items[i].likelySize()
	}
	return size
}

func (v *Value) appendTo(b []byte, sorted bool) []byte {
	switch v.Kind {
	case BoolKind:
		return msgp.AppendBool(b, v.Bits != 0)
	case UintKind:
		return msgp.AppendUint64(b, v.Bits)
	case NegativeKind:
		return msgp.AppendInt64(b, int64(v.Bits))
	case FloatKind:
		return msgp.AppendFloat(b, math.Float64frombits(v.Bits))
	case StringKind:
		return msgp.AppendString(b, v.Text)
	case ListKind:
		b = msgp.AppendArrayHeader(b, uint32(len(v.Items)))
		for i := range v.Items {
			b = v.Items[i].appendTo(b, sorted)
		}
		return b
	case MapKind:
		return v.appendMap(b, sorted, (*Value).appendTo)
	}
	return msgp.AppendNil(b)
}

func (v *Value) appendMap(b []byte, sorted bool, appendEntry func(entry *Value, b []byte, sorted bool) []byte) []byte {
	b = msgp.AppendMapHeader(b, uint32(len(v.Items)))
	for _, i := range v.keyOrder(make([]int, 0, usualKeys), sorted) {
		entry := &v.Items[i]
		if n, numeric := numericKey(entry.Key); numeric {
			b = msgp.AppendUint64(b, n)
		} else {
			b = msgp.AppendString(b, entry.Key)
		}
		b = appendEntry(entry, b, sorted)
	}
	return b
}

// valueDepth leaves a document room for the levels around the metadata.
const valueDepth = 32

// decoder holds the metadata as a string, of which every key and text is a part.
type decoder string

// value decodes the value that b, a tail of the metadata, starts with. It accepts only what a document can hold.
func (d decoder) value(b []byte, depth int) (v Value, rest []byte, err error) {
	switch kind := msgp.NextType(b); kind {
	case msgp.NilType:
		rest, err = msgp.ReadNilBytes(b)
	case msgp.BoolType:
		var truth bool
		truth, rest, err = msgp.ReadBoolBytes(b)
		v = Bool(truth)
	case msgp.UintType:
		v.Kind = UintKind
		v.Bits, rest, err = msgp.ReadUint64Bytes(b)
	case msgp.IntType:
		var n int64
		n, rest, err = msgp.ReadInt64Bytes(b)
		if v = Uint(uint64(n)); n < 0 {
			v.Kind = NegativeKind
		}
	case msgp.Float32Type, msgp.Float64Type:
		var f float64
		if f, rest, err = msgp.ReadFloat64Bytes(b); math.IsNaN(f) || math.IsInf(f, 0) {
			err = errors.New("a float is not finite")
		}
		v = Value{Kind: FloatKind, Bits: math.Float64bits(f)}
	case msgp.StrType:
		var text []byte
		if text, rest, err = msgp.ReadStringZC(b); err == nil {
			v = String(string(d[len(d)-len(rest)-len(text) : len(d)-len(rest)]))
		}
	case msgp.ArrayType:
		return d.items(ListKind, msgp.ReadArrayHeaderBytes, b, depth)
	case msgp.MapType:
		return d.items(MapKind, msgp.ReadMapHeaderBytes, b, depth)
	default:
		err = fmt.Errorf("a value has type %v", kind)
	}
	return v, rest, err
}

func (d decoder) items(kind Kind, header func([]byte) (uint32, []byte, error), b []byte, depth int) (Value, []byte, error) {
	if depth == valueDepth {
		return Value{}, nil, fmt.Errorf("values nest more than %d deep", valueDepth)
	}
	count, b, err := header(b)
	if kind == MapKind && err == nil {
		err = container.MappingKeys.Check(int(count))
	}
	v := Value{Kind: kind, Items: make([]Value, 0, min(count, usualKeys))}
	for i := uint32(0); i < count && err == nil; i++ {
		var key, item Value
		if kind == MapKind {
			if key, b, err = d.value(b, depth+1); err != nil {
				break
			}
		}
		item, b, err = d.value(b, depth+1)
		if item.Key = key.Text; key.Kind == UintKind {
			item.Key = strconv.FormatUint(key.Bits, 10)
		}
		v.Items = append(v.Items, item)
	}
	if err == nil && kind == MapKind && v.repeatsKey() {
		err = errors.New("a map repeats a key")
	}
	return v, b, err
}

func (v *Value) repeatsKey() bool {
	order := v.keyOrder(make([]int, 0, usualKeys), true)
	return len(slices.CompactFunc(order, func(i, j int) bool { return v.Items[i].Key == v.Items[j].Key })) < len(v.Items)
}

// ParseMetadata decodes the content of a metadata note.
func ParseMetadata(desc []byte) (Value, error) {
	v, rest, err := decoder(desc).value(desc, 0)
	switch {
	case err != nil:
	case v.Kind != MapKind:
		err = errors.New("it is not a map")
	case len(rest) > 0:
		err = fmt.Errorf("%d bytes follow the map", len(rest))
	default:
		return v, nil
	}
	return Value{}, container.Errorf("MessagePack metadata", len(desc)-len(rest), "%v", err)
}
