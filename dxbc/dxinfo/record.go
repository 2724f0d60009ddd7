package dxinfo

// This file words the findings about one structure of a part, and finds where its fields are.

import (
	"slices"
	"strconv"

	"github.com/gpuobj/gpuobj/container"
	"github.com/gpuobj/gpuobj/dxbc"
)

const moduleSays = "the module says"

// record is a structure in a part, whose fields are being compared.
type record struct {
	*checker
	part       *dxbc.Part
	rule, path string
}

func (r record) within(step string) record {
	r.path += step + "."
	return r
}

// locate returns the file offset of a field of a part. The writer knows where each field is,
// so that is where the part changes when the field takes another value. If nothing changes,
// the part's version or stage does not have the field.
func locate[T any](part *dxbc.Part, field *T, other T) (offset int, exists bool) {
	bare, own := dxbc.Part{Name: part.Name, Body: part.Body}, *field
	before, _ := bare.MarshalBinary()
	*field = other
	after, _ := bare.MarshalBinary()
	*field = own
	at := 0
	for at < min(len(before), len(after)) && before[at] == after[at] {
		at++
	}
	if exists = at < max(len(before), len(after)); !exists || part.Original != nil { // whose layout is another
		at = 0
	}
	return contentAt(part) + at, exists
}

// offsetOf is locate for a number that the part is known to have.
func offsetOf[T ~uint8 | ~uint16 | ~uint32](k *checker, part *dxbc.Part, field *T) int {
	if k.Full() {
		return 0
	}
	offset, _ := locate(part, field, *field^1)
	return offset
}

// agree reports whether a field of a record is right.
func agree[T comparable](r record, key string, stated *T, want T) bool {
	if *stated == want || r.Full() {
		return true
	}
	offset, exists := locate(r.part, stated, want)
	if exists {
		r.Add(container.Mismatch(r.rule, field(r.part.Name, r.path+key), offset, *stated, moduleSays, want))
	}
	return !exists
}

// sameLength reports whether a list is as long as it should be.
func sameLength[T any](r record, key string, stated *[]T, want int) bool {
	n := len(*stated)
	if n == want {
		return true
	}
	offset := contentAt(r.part)
	if r.part.Name == "PSV0" { // where a count comes before all that depends on it
		offset, _ = locate(r.part, stated, slices.Concat(*stated, make([]T, 1))[:n^1])
	}
	r.Add(container.Measure(r.rule, "the length of", field(r.part.Name, r.path+key), offset, n, moduleSays, want))
	return false
}

// required finds a part, and returns its body if that can be read.
func required[B dxbc.Body](k *checker, name, rule, key string) (r record, body B, ok bool) {
	part := k.c.Part(name)
	if part == nil {
		k.Addf("parts", field(name, ""), 0, "the part is missing, and the module calls for it")
		return r, body, false
	}
	body, ok = part.Body.(B)
	return record{k, part, rule, "." + key + "."}, body, ok
}

func item(key string, i int) string { return key + "[" + strconv.Itoa(i) + "]" }
