package hsaco

import "slices"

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
	full := Value{Kind: MapKind, Key: v.Key, Items: append(make([]Value, 0, len(v.Items)+len(entries)), v.Items...)}
	for _, e := range entries {
		full.supply(e)
	}
	return full
}

// supply is withDefaults for one entry, in place.
func (v *Value) supply(entry Value) {
	if i := v.index(entry.Key); i < 0 {
		v.Items = append(v.Items, entry)
	} else if v.Items[i].Kind == NilKind {
		v.Items = slices.Delete(v.Items, i, i+1)
	}
}

// blockDefaults gives a map a nil entry for each key that it lacks, so that withDefaults does not add it.
func (v *Value) blockDefaults(keys ...string) {
	for _, key := range keys {
		if !v.Has(key) {
			v.Set(key, Value{})
		}
	}
}
