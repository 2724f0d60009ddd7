package amdgpu_test

import (
	"encoding/binary"
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/gpuobj/gpuobj/compile/amdgpu"
	"github.com/gpuobj/gpuobj/compile/amdgpu/internal/emulator"
	"github.com/gpuobj/gpuobj/compile/amdgpu/internal/waitcheck"
	"github.com/gpuobj/gpuobj/hsaco"
)

var graphs = flag.Int("graphs", 60, "how many random control-flow graphs to run")

// graph is a random reducible control-flow graph over some variables: edges that no
// structured language has, with branches that may be uniform, divergent, or either by turns.
type graph struct {
	blocks    []graphBlock
	variables int // the first half start uniform
}

type graphBlock struct {
	steps      []graphStep
	test       graphStep // its target is a bit number
	then, next int       // then is taken if the test holds, while fuel lasts if it leads back
	deadEnd    string    // the rest of a block that no lane goes to, if there is one
}

type graphStep struct{ op, target, x, y int }

// The operations: four of arithmetic, then the setting of a flag and a choice by one.
const setFlag, useFlag, graphOps, graphFlags, graphFuel = 4, 5, 6, 3, 5

// deadEnds never come back. # stands for a block's number.
var deadEnds = []string{
	"br label %dead#",
	"store volatile i32 %seed, ptr addrspace(1) %out\nbr label %dead#",
	"%flag.# = load volatile i1, ptr addrspace(5) %flag0\nbr i1 %flag.#, label %dead#, label %spin#\nspin#:\nbr label %spin#",
	"call void @llvm.trap()\nunreachable",
	"call void @llvm.amdgcn.endpgm()\nunreachable",
	"ret void",
}

func newGraph(r *rand.Rand) *graph {
	g := &graph{blocks: make([]graphBlock, 3+r.IntN(24)), variables: []int{4, 8, 64}[r.IntN(3)]}
	n := len(g.blocks)
	var loops [][2]int // the first and last block of each, properly nested
	for range r.IntN(6) {
		first := r.IntN(n)
		loop, nests := [2]int{first, first + r.IntN(n-first)}, true
		for _, other := range loops {
			inside := func(x, y [2]int) bool { return y[0] <= x[0] && x[1] <= y[1] }
			nests = nests && (inside(loop, other) || inside(other, loop) || loop[1] < other[0] || other[1] < loop[0])
		}
		if nests {
			loops = append(loops, loop)
		}
	}
	// An edge may enter a loop only at its first block.
	forward := func(from int) int {
		to := min(from+1+r.IntN(1+r.IntN(8)), n)
		for again := true; again; {
			again = false
			for _, loop := range loops {
				if from < loop[0] && loop[0] < to && to <= loop[1] {
					to, again = loop[0], true
				}
			}
		}
		return to
	}
	step := func() graphStep {
		among := g.variables >> r.IntN(2)
		return graphStep{r.IntN(graphOps), among - 1 - r.IntN(g.variables/2), r.IntN(among), r.IntN(among)}
	}
	for i := range g.blocks {
		b := &g.blocks[i]
		for range r.IntN(2 + g.variables/4) {
			b.steps = append(b.steps, step())
		}
		b.test, b.then, b.next = step(), forward(i), i+1
		if r.IntN(4) == 0 {
			b.next = forward(i)
		}
		if r.IntN(10) == 0 {
			b.deadEnd = deadEnds[r.IntN(len(deadEnds))]
		}
		for _, loop := range loops {
			if loop[0] <= i && i <= loop[1] && (i == loop[1] || r.IntN(5) == 0) {
				b.then = loop[0]
			}
		}
	}
	return g
}

// run is what one work-item computes.
func (g *graph) run(seed, item uint32) (sum uint32) {
	vars, fuel := make([]uint32, g.variables), make([]int, len(g.blocks))
	var flags [graphFlags]bool
	for i := range vars {
		vars[i] = (seed + item*uint32(2*i/g.variables)) * uint32(2*i+3)
	}
	for at := 0; at < len(g.blocks); {
		b := g.blocks[at]
		for _, s := range b.steps {
			switch x, y := vars[s.x], vars[s.y]; {
			case s.op == setFlag:
				flags[s.target%graphFlags] = x < y
			case s.op == useFlag && flags[s.x%graphFlags]:
				vars[s.target] = y
			case s.op != useFlag:
				vars[s.target] = [...]uint32{x + y, x - y, x * y, x ^ y}[s.op] + uint32(at)
			}
		}
		taken := vars[b.test.x]>>(b.test.target%4)&1 != 0
		if b.test.op == useFlag {
			taken = flags[b.test.x%graphFlags]
		}
		if fuel[at]++; b.then <= at {
			taken = (taken || b.test.op == 0) && fuel[at] < graphFuel
		}
		if at = b.next; taken {
			at = b.then
		}
	}
	for _, x := range vars {
		sum = sum*31 + x
	}
	return sum
}

// text returns the graph as a kernel that keeps its variables in allocas.
func (g *graph) text() string {
	var out strings.Builder
	count := 0
	line := func(format string, args ...any) { fmt.Fprintf(&out, format+"\n", args...) }
	value := func(format string, args ...any) string {
		count++
		line("%%t%d = %s", count, fmt.Sprintf(format, args...))
		return fmt.Sprintf("%%t%d", count)
	}
	load := func(t, name string, i int) string { return value("load %s, ptr addrspace(5) %%%s%d", t, name, i) }
	store := func(t, x, name string, i int) { line("store %s %s, ptr addrspace(5) %%%s%d", t, x, name, i) }
	declare := func(t, x, name string, i int) {
		line("%%%s%d = alloca %s, addrspace(5)", name, i, t)
		store(t, x, name, i)
	}
	line(`define amdgpu_kernel void @graph(ptr addrspace(1) %%out, i32 %%seed) "amdgpu-num-vgpr"="24" "amdgpu-num-sgpr"="24" {`)
	item := value("call i32 @llvm.amdgcn.workitem.id.x()")
	for i := range g.variables {
		declare("i32", value("mul i32 %s, %d",
			value("add i32 %%seed, %s", value("mul i32 %s, %d", item, 2*i/g.variables)), 2*i+3), "v", i)
	}
	for i := range graphFlags {
		declare("i1", "false", "flag", i)
	}
	for i := range g.blocks {
		declare("i32", "0", "fuel", i)
	}
	line("br label %%b0")
	for at, b := range g.blocks {
		if line("b%d:", at); b.deadEnd != "" {
			square := value("mul i32 %s, %[1]s", load("i32", "v", b.test.y)) // which is never 2
			line("br i1 %s, label %%dead%d, label %%live%[2]d", value("icmp eq i32 %s, 2", square), at)
			line("dead%d:\n%s\nlive%[1]d:", at, strings.ReplaceAll(b.deadEnd, "#", fmt.Sprint(at)))
		}
		for _, s := range b.steps {
			switch x, y := load("i32", "v", s.x), load("i32", "v", s.y); s.op {
			case setFlag:
				store("i1", value("icmp ult i32 %s, %s", x, y), "flag", s.target%graphFlags)
			case useFlag:
				store("i32", value("select i1 %s, i32 %s, i32 %s", load("i1", "flag", s.x%graphFlags), y,
					load("i32", "v", s.target)), "v", s.target)
			default:
				store("i32", value("add i32 %s, %d",
					value("%s i32 %s, %s", [...]string{"add", "sub", "mul", "xor"}[s.op], x, y), at), "v", s.target)
			}
		}
		taken := value("icmp ne i32 %s, 0", value("and i32 %s, %d", load("i32", "v", b.test.x), 1<<(b.test.target%4)))
		if b.test.op == useFlag {
			taken = load("i1", "flag", b.test.x%graphFlags)
		}
		if b.then <= at {
			fuel := value("add i32 %s, 1", load("i32", "fuel", at))
			store("i32", fuel, "fuel", at)
			taken = value("and i1 %s, %s", value("or i1 %s, %t", taken, b.test.op == 0),
				value("icmp ult i32 %s, %d", fuel, graphFuel))
		}
		line("br i1 %s, label %%b%d, label %%b%d", taken, b.then, b.next)
	}
	line("b%d:", len(g.blocks))
	sum := "0"
	for i := range g.variables {
		sum = value("add i32 %s, %s", value("mul i32 %s, 31", sum), load("i32", "v", i))
	}
	line("store i32 %s, ptr addrspace(1) %s\nret void\n}", sum,
		value("getelementptr i32, ptr addrspace(1) %%out, i32 %s", item))
	return out.String()
}

// execute runs a module's only kernel in one workgroup, and checks its waits.
func execute(t *testing.T, text string, opts amdgpu.Options, items int, args ...[]byte) {
	t.Helper()
	data, err := compile(t, text, opts).Object.MarshalBinary()
	if err != nil {
		t.Fatal(err)
	}
	if faults := hsaco.Check(data); len(faults) > 0 {
		t.Error(faults)
	}
	object, err := emulator.Load(data)
	if err != nil {
		t.Fatal(err)
	}
	k := object.Kernels[0]
	if err := k.Run(emulator.Dispatch{GroupSize: [3]int{items}, Args: args}); err != nil {
		t.Fatal(err)
	}
	if findings, err := waitcheck.Check(k.Target, k.Code, waitcheck.Options{}); err != nil || len(findings) > 0 {
		t.Fatal(findings, err)
	}
}

func TestRandomGraphs(t *testing.T) {
	targets := []amdgpu.Options{
		{Target: "gfx600"}, {Target: "gfx803"}, {Target: "gfx900"}, {Target: "gfx942"}, {Target: "gfx1010"},
		{Target: "gfx1030", WaveSize: 64}, {Target: "gfx1100"}, {Target: "gfx1100", WaveSize: 64}, {Target: "gfx1200"},
	}
	for seed := range *graphs {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			const items = 70
			r := rand.New(rand.NewPCG(uint64(seed), 0))
			g, start, out := newGraph(r), r.Uint32(), make([]byte, 4*items)
			execute(t, g.text(), targets[seed%len(targets)], items, out, binary.LittleEndian.AppendUint32(nil, start))
			for item := range uint32(items) {
				if got, want := binary.LittleEndian.Uint32(out[4*item:]), g.run(start, item); got != want {
					t.Fatalf("item %d computes %#x, want %#x", item, got, want)
				}
			}
		})
	}
}

// A loop too long for a branch's 16 bits goes by way of islands.
func TestLongBranches(t *testing.T) {
	const steps, rounds = 12000, 3
	var text strings.Builder
	text.WriteString(`define amdgpu_kernel void @long(ptr addrspace(1) %out) {
	entry:
		%item = call i32 @llvm.amdgcn.workitem.id.x()
		%at = getelementptr i32, ptr addrspace(1) %out, i32 %item
		%odd = trunc i32 %item to i1
		br i1 %odd, label %loop, label %end
	loop:
		%i = phi i32 [0, %entry], [%next, %loop]
		%x0 = load i32, ptr addrspace(1) %at
	`)
	want := uint32(0)
	for i := range steps {
		fmt.Fprintf(&text, "%%y%d = xor i32 %%x%[1]d, %d\n%%x%d = mul i32 %%y%[1]d, 5\n", i, 1000+i, i+1)
	}
	for i := range rounds * steps {
		want = (want ^ uint32(1000+i%steps)) * 5
	}
	fmt.Fprintf(&text, `store i32 %%x%d, ptr addrspace(1) %%at
		%%next = add i32 %%i, 1
		%%again = icmp ult i32 %%next, %d
		br i1 %%again, label %%loop, label %%end
	end:
		ret void
	}`, steps, rounds)
	out := make([]byte, 8)
	execute(t, text.String(), amdgpu.Options{Target: "gfx1030"}, 2, out)
	if got := binary.LittleEndian.Uint64(out); got != uint64(want)<<32 {
		t.Errorf("got %#x, want %#x in the upper half", got, want)
	}
}
