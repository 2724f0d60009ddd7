// Package randomshader writes random HLSL compute shaders for tests, and works out in
// Go what they compute. Each piece of source comes with a closure that does the same.
//
// A shader runs one group of Threads threads. Each writes a hash of all that it
// computed to its element of the buffer at u0, which is binding 0.
package randomshader

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// Threads is the size of the group, and the length of the buffer.
const Threads = 16

const prelude = `struct Item { uint x; uint4 v; uint t[3]; int2x2 m; };
RWStructuredBuffer<uint> results : register(u0);
static uint hash = 1;
static Item kept = (Item)5;
bool note(uint x) { hash = hash * 31 + x; return (x & 1) != 0; }
`

// New returns a shader and the contents of its buffer after it has run.
func New(seed uint64) (source string, want []uint32) {
	g := generator{rand: rand.New(rand.NewPCG(seed, 0))}
	g.text.WriteString(prelude)
	for range 3 {
		g.function()
	}
	last := g.functions[len(g.functions)-1]
	g.linef("[numthreads(%d, 1, 1)] void main(uint id : SV_GroupIndex) {", Threads)
	g.linef("uint b = id / 4; note(%s(id, b)); note(b); results[id] = hash; }", last.name)
	for id := range uint32(Threads) {
		t, b := &thread{hash: 1}, id/4
		for i := range t.kept {
			t.kept[i] = 5
		}
		t.note(last.call(t, id, &b))
		t.note(b)
		want = append(want, t.hash)
	}
	return g.text.String(), want
}

// thread is the static variables.
type thread struct {
	hash uint32
	kept [itemWords]uint32
}

func (t *thread) note(x uint32) bool {
	t.hash = t.hash*31 + x
	return x&1 != 0
}

// frame is one call's variables, as words.
type frame struct {
	*thread
	words  []uint32
	result uint32
}

type function struct {
	name string
	call func(t *thread, a uint32, b *uint32) uint32
}

type generator struct {
	rand      *rand.Rand
	text      strings.Builder
	functions []function

	variables        []place
	counters         []expression[uint32]
	words            int // in the frame
	inLoop, inSwitch bool
}

func (g *generator) linef(format string, args ...any) { fmt.Fprintf(&g.text, format+"\n", args...) }

func pick[T any](g *generator, items ...T) T { return items[g.rand.IntN(len(items))] }

func (g *generator) function() {
	name := fmt.Sprint("f", len(g.functions))
	g.linef("uint %s(uint a, inout uint b) {", name)
	g.words = 0
	g.variables = []place{g.local("a", scalar), g.local("b", scalar)}
	for i, s := range []*shape{scalar, vector, vector, array, item, item, items} {
		v := g.local(fmt.Sprint("v", i), s)
		g.linef("%s %s%s = (%[1]s%[3]s)(a + %d);", s.name, v.text, s.suffix, i)
		g.variables = append(g.variables, v)
	}
	locals := g.variables[2:]
	g.variables = append(g.variables, place{"kept", item, func(f *frame) []uint32 { return f.kept[:] }})
	body, result := g.statements(3), g.value(2)
	g.linef("return %s;\n}", result.text)
	size := g.words
	g.functions = append(g.functions, function{name, func(t *thread, a uint32, b *uint32) uint32 {
		f := &frame{thread: t, words: make([]uint32, size)}
		f.words[0], f.words[1] = a, *b
		for i, v := range locals {
			for j := range v.words(f) {
				v.words(f)[j] = a + uint32(i)
			}
		}
		if body(f) != returned {
			f.result = result.value(f)
		}
		*b = f.words[1]
		return f.result
	}})
}
