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
)

// Value is a MessagePack value. The zero Value is nil, and reads as an empty map.
type Value struct {
	Kind Kind
	// Key is the value's key in its map. One that spells a number in decimal is stored as that number.
	Key string
	// Bits holds a boolean as 0 or 1, an integer in two's complement, or a float64's bits.
	Bits  uint64
	Text  string
	Items []Value // of a list or a map
}

// Kind is the type of a Value.
type Kind uint8

// The kinds of Value.
const (
	NilKind Kind = iota
	BoolKind
	UintKind
	NegativeKind
	FloatKind
	StringKind
	ListKind
	MapKind
)

// Uint returns an integer Value.
func Uint(n uint64) Value { return Value{Kind: UintKind, Bits: n} }

// String returns a string Value.
func String(s string) Value { return Value{Kind: StringKind, Text: s} }

// Bool returns a boolean Value.
func Bool(b bool) Value { return Value{Kind: BoolKind, Bits: bit(b)} }

// List returns a list Value.
func List(items ...Value) Value { return Value{Kind: ListKind, Items: items} }

// Map returns a map of entries, each of which is named by As.
func Map(entries ...Value) Value { return Value{Kind: MapKind, Items: entries} }

// As returns v as the entry of a map.
func (v Value) As(key string) Value {
	v.Key = key
	return v
}

func bit(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}

func (v Value) index(key string) int {
	for i := range v.Items {
		if v.Items[i].Key == key {
			return i
		}
	}
	return -1
}

// Has reports whether a map has a key, even with a nil value.
func (v Value) Has(key string) bool { return v.index(key) >= 0 }

// Get returns a map's entry, or nil.
func (v Value) Get(key string) Value {
	if i := v.index(key); i >= 0 {
		return v.Items[i]
	}
	return Value{}
}

// Uint returns the value of a boolean or of an integer that is not negative, and otherwise zero.
func (v Value) Uint() uint64 {
	if v.Kind == UintKind || v.Kind == BoolKind {
		return v.Bits
	}
	return 0
}

// Set adds or replaces a map's entry.
func (v *Value) Set(key string, entry Value) {
	if v.Kind = MapKind; v.Has(key) {
		v.Items[v.index(key)] = entry.As(key)
	} else {
		v.Items = append(v.Items, entry.As(key))
	}
}

// Delete removes a map's entry.
func (v *Value) Delete(key string) {
	if i := v.index(key); i >= 0 {
		v.Items = slices.Delete(v.Items, i, i+1)
	}
}

// withDefaults returns a copy of a map that has each of the entries, unless v gives it as nil.
func (v Value) withDefaults(entries ...Value) Value {
	full := Value{Kind: MapKind, Key: v.Key, Items: slices.Clone(v.Items)}
	for _, e := range entries {
		if !v.Has(e.Key) {
			full.Items = append(full.Items, e)
		} else if v.Get(e.Key).Kind == NilKind {
			full.Delete(e.Key)
		}
	}
	return full
}

// blockDefaults gives a map a nil entry for each key that it lacks, so that withDefaults does not add it.
func (v *Value) blockDefaults(keys ...string) {
	for _, key := range keys {
		if !v.Has(key) {
			v.Set(key, Value{})
		}
	}
}

func numericKey(key string) (uint64, bool) {
	if key == "" || key[0] > '9' || key[0] < '0' || key[0] == '0' && key != "0" {
		return 0, false
	}
	n, err := strconv.ParseUint(key, 10, 64)
	return n, err == nil
}

// compareKeys orders a map as LLVM writes it: numbers, then strings.
func compareKeys(a, b Value) int {
	x, aNumeric := numericKey(a.Key)
	y, bNumeric := numericKey(b.Key)
	return cmp.Or(cmp.Compare(bit(bNumeric), bit(aNumeric)), cmp.Compare(x, y), cmp.Compare(a.Key, b.Key))
}

// appendTo encodes v in the shortest form.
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
		entries := v.Items
		if sorted && !slices.IsSortedFunc(entries, compareKeys) {
			entries = slices.Clone(entries)
			slices.SortStableFunc(entries, compareKeys)
		}
		b = msgp.AppendMapHeader(b, uint32(len(entries)))
		for i := range entries {
			if n, numeric := numericKey(entries[i].Key); numeric {
				b = msgp.AppendUint64(b, n)
			} else {
				b = msgp.AppendString(b, entries[i].Key)
			}
			b = entries[i].appendTo(b, sorted)
		}
		return b
	}
	return msgp.AppendNil(b)
}

// valueDepth leaves a document room for the levels around the metadata.
const valueDepth = 32

// readValue decodes the value that b starts with. It accepts only what a document can hold.
func readValue(b []byte, depth int) (v Value, rest []byte, err error) {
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
		v.Kind = StringKind
		v.Text, rest, err = msgp.ReadStringBytes(b)
	case msgp.ArrayType:
		return readItems(ListKind, msgp.ReadArrayHeaderBytes, b, depth)
	case msgp.MapType:
		return readItems(MapKind, msgp.ReadMapHeaderBytes, b, depth)
	default:
		err = fmt.Errorf("a value has type %v", kind)
	}
	return v, rest, err
}

func readItems(kind Kind, header func([]byte) (uint32, []byte, error), b []byte, depth int) (Value, []byte, error) {
	if depth == valueDepth {
		return Value{}, nil, fmt.Errorf("values nest more than %d deep", valueDepth)
	}
	count, b, err := header(b)
	if kind == MapKind && err == nil {
		err = container.MappingKeys.Check(int(count))
	}
	v := Value{Kind: kind, Items: make([]Value, 0, min(count, 32))}
	for i := uint32(0); i < count && err == nil; i++ {
		var key, item Value
		if kind == MapKind {
			if key, b, err = readValue(b, depth+1); err != nil {
				break
			}
		}
		item, b, err = readValue(b, depth+1)
		if item.Key = key.Text; key.Kind == UintKind {
			item.Key = strconv.FormatUint(key.Bits, 10)
		}
		v.Items = append(v.Items, item)
	}
	if err == nil && kind == MapKind && repeatsKey(v.Items) {
		err = errors.New("a map repeats a key")
	}
	return v, b, err
}

func repeatsKey(entries []Value) bool {
	if !slices.IsSortedFunc(entries, compareKeys) {
		entries = slices.SortedFunc(slices.Values(entries), compareKeys)
	}
	for i := 1; i < len(entries); i++ {
		if entries[i].Key == entries[i-1].Key {
			return true
		}
	}
	return false
}

// ParseMetadata decodes the content of a metadata note.
func ParseMetadata(desc []byte) (Value, error) {
	v, rest, err := readValue(desc, 0)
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
