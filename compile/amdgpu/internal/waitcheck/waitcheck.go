// Package waitcheck finds, for tests, what an emulator cannot: AMDGPU code that uses a result before it has
// arrived, or that puts two instructions closer together than the hardware allows.
//
// It works on finished machine code and shares nothing with the passes that insert waits. Where those
// keep a state for each block, this starts at each instruction that opens a window of danger and follows
// every path from there until the window closes.
package waitcheck

import (
	"fmt"
	"slices"

	"github.com/gpuobj/gpuobj/hsaco/isa"
)

// Finding is a pair of instructions that lack a wait between them.
type Finding struct {
	Rule          string
	First, Second string // each with its offset
}

func (f Finding) String() string { return fmt.Sprintf("%s: %s, then %s", f.Rule, f.First, f.Second) }

// Options say what the code may be held to beyond the hardware's own rules.
type Options struct {
	// Fenced says that every barrier stands between a release and an acquire of all memory for the workgroup.
	Fenced bool
}

// Check examines one function. It takes XNACK to be on if the processor has it.
func Check(t *isa.Target, code []byte, opts Options) (findings []Finding, err error) {
	program, err := decode(t, code)
	if err != nil {
		return nil, err
	}
	rules := slices.Concat(counterRules(t), gcnHazards(t), rdnaHazards(t, program))
	if opts.Fenced {
		rules = append(rules, fenceRules(t)...)
	}
	for _, first := range program {
		for _, r := range rules {
			if r.applies && r.opens(first) {
				if second := r.search(first); second != nil {
					findings = append(findings, Finding{r.name, first.String(), second.String()})
				}
			}
		}
	}
	return findings, nil
}

// rule describes a window of danger.
type rule struct {
	name    string
	applies bool // to this target
	opens   func(first *instruction) bool
	judge   judgement
}

// judgement is given each instruction on a path from first, and may update the path's progress.
type judgement func(first, next *instruction, p *progress) verdict

// progress is what a rule remembers along a path. Its counts must stay bounded.
type progress struct {
	count, phase int
	marked       *instruction    // the middle one of a hazard of three
	recent       [3]*instruction // candidates for that, by their count
}

type verdict uint8

const (
	open verdict = iota
	closed
	violated
)

// decide gives a violation priority over the end of the window.
func decide(violates, closes bool) verdict {
	switch {
	case violates:
		return violated
	case closes:
		return closed
	}
	return open
}

// search returns an instruction that violates the rule on some path from first, or nil.
func (r *rule) search(first *instruction) *instruction {
	type visit struct {
		at *instruction
		progress
	}
	seen := map[visit]bool{}
	var v visit
	for pending := []visit{{at: first}}; len(pending) > 0; {
		from := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		for _, next := range from.at.successors {
			v = visit{next, from.progress}
			switch verdict := r.judge(first, next, &v.progress); {
			case verdict == violated:
				return next
			case verdict == open && !next.isTarget:
				pending = append(pending, v)
			case verdict == open && !seen[v]:
				seen[v], pending = true, append(pending, v)
			}
		}
	}
	return nil
}
