package diff

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// changed returns the added and removed lines of some hunks.
func changed(hunks string) (lines []string) {
	for line := range strings.Lines(hunks) {
		if line[0] == '+' || line[0] == '-' {
			lines = append(lines, strings.TrimSuffix(line, "\n"))
		}
	}
	return lines
}

func TestRenumberingIsQuiet(t *testing.T) {
	for _, c := range []struct{ name, before, after, want string }{
		{"an insertion", "%1 = a|%2 = b %1|ret %2", "%1 = z|%2 = a|%3 = b %2|ret %3", "+%1 = z"},
		{"a user of it", "%1 = a|%2 = b %1|ret %2", "%1 = a|%2 = neg %1|%3 = b %2|ret %3", "-%2 = b %1|+%2 = neg %1|+%3 = b %2"},
		{"swapped operands", "%1 = a|%2 = b|%3 = sub %1, %2", "%1 = a|%2 = b|%3 = sub %2, %1", "-%3 = sub %1, %2|+%3 = sub %2, %1"},
		{"another operand, defined earlier", "%1 = a|%2 = b|ret %1", "%1 = a|%2 = b|ret %2", "-ret %1|+ret %2"},
		{"the same text for another value", "%1 = a|%2 = b|use %1|x %2", "%1 = z|%2 = a|%3 = b|use %1|x %3", "+%1 = z|-use %1|+use %1"},
		{"a changed definition", "%1 = a|b %1", "x|%2 = c|b %2", "-%1 = a|+x|+%2 = c"},
		{"a constant", "%1 = add i32 7|ret %1", "%1 = add i32 8|ret %1", "-%1 = add i32 7|+%1 = add i32 8"},
		{"metadata", "!1 = !{}|!2 = !{!1}|f #0|attributes #0 = {}", "!2 = !{}|!3 = !{!2}|f #1|attributes #1 = {}", ""},
		{"blocks", "br %9|; <label>:9   ; preds = %0|ret", "nop|br %10|; <label>:10  ; preds = %0|ret", "+nop"},
		{"labels", "b .L0|x|.L0:|b .L1|.L1:", "c .L0|.L0:|b .L1|x|.L1:|b .L2|.L2:", "+c .L0|+.L0:"},
		{"named ids", "%_struct_4 = S|%p_4 = P %_struct_4 ; id %5", "%_struct_7 = S|%p_7 = P %_struct_7 ; id %8", ""},
		{"named constants", "%u_1 = C 1|use %u_1", "%u_2 = C 2|use %u_2", "-%u_1 = C 1|-use %u_1|+%u_2 = C 2|+use %u_2"},
		{"strings", `s "a %1"`, `s "a %2"`, `-s "a %1"|+s "a %2"`},
		{"registers", "v_mov_b32 v1, v2", "v_mov_b32 v1, v3", "-v_mov_b32 v1, v2|+v_mov_b32 v1, v3"},
		{"each function's own numbers", "define f|%1 = a|u %1|}|define g|%1 = b|%2 = c|u %2|}",
			"define f|%1 = z|%2 = a|u %2|}|define g|%1 = b|%2 = c|u %1|}", "+%1 = z|-u %2|+u %1"},
	} {
		lines := strings.NewReplacer("|", "\n").Replace
		if got := strings.Join(changed(unified(lines(c.before), lines(c.after), true)), "|"); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

// program returns numbered code in which each line uses earlier ones, with new lines before some.
func program(length int, insertBefore map[int]bool) string {
	var text strings.Builder
	random, numbers, next := rand.New(rand.NewPCG(1, 2)), make([]int, length), 0
	for i := range length {
		if insertBefore[i] {
			fmt.Fprintf(&text, "%%%d = inserted\n", next)
			next++
		}
		numbers[i], next = next, next+1
		fmt.Fprintf(&text, "%%%d = %s %%%d, %%%d\n", numbers[i], []string{"add", "mul", "sub"}[random.IntN(3)],
			numbers[max(i-1-random.IntN(4), 0)], numbers[max(i-1-random.IntN(50), 0)])
	}
	return text.String()
}

func TestManyInsertionsInLongCode(t *testing.T) {
	random, places := rand.New(rand.NewPCG(3, 4)), map[int]bool{}
	for len(places) < 500 {
		places[random.IntN(20000)] = true
	}
	lines := changed(unified(program(20000, nil), program(20000, places), true))
	if len(lines) != len(places) || slices.ContainsFunc(lines, func(line string) bool { return !strings.HasSuffix(line, "inserted") }) {
		t.Errorf("%d lines changed, want the %d inserted ones", len(lines), len(places))
	}
}

// apply is what patch does with hunks.
func apply(t *testing.T, before []string, hunks string) (after []string) {
	at := 0
	for line := range strings.SplitSeq(strings.TrimSuffix(hunks, "\n"), "\n") {
		var startA, countA, startB, countB int
		if n, _ := fmt.Sscanf(line, "@@ -%d,%d +%d,%d @@", &startA, &countA, &startB, &countB); n == 4 {
			if after, at = append(after, before[at:startA-1]...), startA-1; len(after) != startB-1 {
				t.Fatalf("%q comes after %d lines", line, len(after))
			}
			continue
		}
		if line[0] != '+' {
			if at++; before[at-1] != line[1:] {
				t.Fatalf("line %d is %q, and the hunk has %q", at, before[at-1], line)
			}
		}
		if line[0] != '-' {
			after = append(after, line[1:])
		}
	}
	return append(after, before[at:]...)
}

func TestHunksOfPlainTextApply(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for range 200 {
		words := 2 + random.IntN(500)
		before := make([]string, 1+random.IntN(600))
		for i := range before {
			before[i] = fmt.Sprint("line ", random.IntN(words))
		}
		after := append(slices.Clone(before), "end")
		for range random.IntN(200) {
			at := random.IntN(len(after))
			after = slices.Replace(after, at, min(at+random.IntN(3), len(after)-1), before[:random.IntN(min(len(before), 3))]...)
		}
		if got := apply(t, before, unified(strings.Join(before, "\n"), strings.Join(after, "\n"), false)); !slices.Equal(got, after) {
			t.Fatalf("got %q, want %q", got, after)
		}
	}
}

func BenchmarkUnified(b *testing.B) {
	before, after := program(50000, nil), program(50000, map[int]bool{10: true, 30000: true})
	b.SetBytes(int64(len(before) + len(after)))
	for b.Loop() {
		unified(before, after, true)
	}
}
