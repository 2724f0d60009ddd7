package mapping

import "slices"

// If maps a key that is written only if present is true. Reading leaves *v as it
// is when the key is absent. Every other way to map a key is built on this one.
func If[T any](m *Mapper, key string, present bool, v *T, f Func[T]) Key {
	switch {
	case m.Reading():
		node := m.accept(key)
		if node == nil {
			return Key{m: m, name: key, at: m.at.node.Position()}
		}
		read(m, key, node, v, f)
		return Key{Present: true, m: m, name: key, at: node.Position()}
	case m.Writing():
		if present {
			m.writeKey(key)
			write(m, key, v, f)
		}
		return Key{Present: present, m: m, name: key}
	}
	return Key{m: m, name: key, schema: describeKey(m, key, v, f)}
}

// Field maps a key that is always written. When it is absent, *v stays as it is.
func Field[T any](m *Mapper, key string, v *T, f Func[T]) Key { return If(m, key, true, v, f) }

// Required maps a key that has no sensible default.
func Required[T any](m *Mapper, key string, v *T, f Func[T]) Key {
	k := Field(m, key, v, f)
	if m.Reading() && !k.Present {
		m.failMissing(key)
	}
	return k
}

// failMissing blames a slip of the finger, if there is one, for an absent key.
func (m *Mapper) failMissing(key string) {
	for found := range m.at.node.Entries() {
		if hint := suggest(found.Text, key); hint != "" && !slices.Contains(m.asked[m.at.firstAsked:], found.Text) {
			m.Fail(m.in.Errorf(found.Position(), "missing key %q, found %q%s", key, found.Text, hint))
		}
	}
	m.Failf("missing key %q", key)
}

// Default maps a key that is always written, and reads as def when absent.
func Default[T any](m *Mapper, key string, v *T, def T, f Func[T]) Key {
	k := Field(m, key, v, f)
	if m.Reading() && !k.Present {
		*v = def
	}
	return k
}

// Optional maps a key that is left out when *v is def, and reads as def when absent.
func Optional[T comparable](m *Mapper, key string, v *T, def T, f Func[T]) Key {
	k := If(m, key, *v != def, v, f)
	if m.Reading() && !k.Present {
		*v = def
	}
	return k
}

// NonEmpty maps a key that is left out when the slice is empty.
func NonEmpty[S ~[]E, E any](m *Mapper, key string, v *S, f Func[S]) Key {
	return If(m, key, len(*v) > 0, v, f)
}

// Pointer maps a key that is present exactly when *v is not nil.
func Pointer[T any](m *Mapper, key string, v **T, f Func[T]) Key {
	return If(m, key, *v != nil, v, func(m *Mapper, v **T) {
		if *v == nil {
			*v = new(T)
		}
		f(m, *v)
	})
}

// Stated is a value that build works out later, unless the document states it.
type Stated[T comparable] struct {
	Value T
	Set   bool
	Key   Key
}

// State returns what to write for a value in a file: nothing if it is the computed one.
func State[T comparable](actual, computed T) Stated[T] {
	return Stated[T]{Value: actual, Set: actual != computed}
}

// Or returns the stated value, with a warning if it differs, or else the computed one.
func (s Stated[T]) Or(computed T) T {
	if !s.Set {
		return computed
	}
	if s.Value != computed {
		s.Key.Warnf("the stated value %v is used, but the computed one is %v", s.Value, computed)
	}
	return s.Value
}

// Override maps a key that is present exactly when s.Set is true.
func Override[T comparable](m *Mapper, key string, s *Stated[T], f Func[T]) Key {
	k := If(m, key, s.Set, &s.Value, f)
	if m.Reading() {
		s.Set, s.Key = k.Present, k
	}
	return k
}

// Group maps a key whose value is a mapping of the keys that body names, for
// nesting that has no Go type of its own. It is written only if present is true.
// When the key is absent, body is not called.
func Group(m *Mapper, key string, present bool, body func()) Key {
	return If(m, key, present, &struct{}{}, func(*Mapper, *struct{}) { body() })
}
