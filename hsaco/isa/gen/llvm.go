package main

import (
	"encoding/binary"
	"errors"
	"fmt"
	"iter"
	"os/exec"
	"strconv"
	"strings"

	"github.com/gpuobj/gpuobj/hsaco/isa/internal/layout"
)

// A question is one line of input for llvm-mc.
type question struct {
	mode mode
	line string
}

// mode is a way to run llvm-mc. Questions of one mode share a run.
type mode struct {
	disassemble bool
	option      string
}

// An asker is how a task talks to llvm-mc. The task waits in ask while the others catch up, so it
// reads as straight-line code although one process answers thousands of tasks at once.
type asker struct {
	yield  func(question) bool
	answer string
}

func (a *asker) ask(q question) string {
	a.yield(q)
	return a.answer
}

// disassemble returns what llvm-mc prints first for the bytes of w.
func (a *asker) disassemble(w layout.Word, option string) string {
	line := []byte{'['}
	for _, word := range w {
		for _, b := range binary.LittleEndian.AppendUint32(nil, word) {
			line = append(strconv.AppendUint(line, uint64(b), 10), ' ')
		}
	}
	return a.ask(question{mode{true, option}, string(append(line, ']'))})
}

func (a *asker) assemble(text, option string) listing {
	return parseListing(a.ask(question{mode{false, option}, text}))
}

// runAll runs the tasks in step until all have returned.
func runAll(set *instructionSet, tasks []func(*asker)) error {
	type running struct {
		*asker
		next func() (question, bool)
	}
	var live []running
	for _, task := range tasks {
		a := new(asker)
		next, _ := iter.Pull(func(yield func(question) bool) {
			a.yield = yield
			task(a)
		})
		live = append(live, running{a, next})
	}
	for len(live) > 0 {
		lines, waiting := map[mode][]string{}, map[mode][]*asker{}
		still := live[:0]
		for _, r := range live {
			if q, ok := r.next(); ok {
				lines[q.mode], waiting[q.mode] = append(lines[q.mode], q.line), append(waiting[q.mode], r.asker)
				still = append(still, r)
			}
		}
		live = still
		for m, askers := range waiting {
			answers, err := runLLVM(set, m, lines[m])
			if err != nil {
				return err
			}
			for i, a := range askers {
				a.answer = answers[i]
			}
		}
	}
	return nil
}

// separator follows every question, since one may get no lines in answer, or several.
const separator = "s_nop 0x7abc"

func runLLVM(set *instructionSet, m mode, lines []string) ([]string, error) {
	args := []string{"-triple=amdgcn", "-show-encoding", "-disable-symbolication", "-mcpu=" + set.processor}
	args = append(args, strings.Fields(set.option+" "+m.option)...)
	after := "\n" + separator + "\n"
	if m.disassemble {
		args, after = append(args, "-disassemble"), "\n[0xbc 0x7a 0x80 0xbf]\n"
	}
	cmd := exec.Command(*llvmMC, args...)
	cmd.Stdin = strings.NewReader(strings.Join(lines, after) + after)
	out, err := cmd.Output()
	var exit *exec.ExitError
	switch {
	case err != nil && !errors.As(err, &exit):
		return nil, err
	case err == nil || exit.ExitCode() == 1: // it refused some lines, as many are meant to be
	case len(lines) == 1: // it crashes on a few meaningless words, which is a refusal too
		return []string{""}, nil
	default:
		first, err := runLLVM(set, m, lines[:len(lines)/2])
		second, err2 := runLLVM(set, m, lines[len(lines)/2:])
		return append(first, second...), errors.Join(err, err2)
	}
	answers := strings.Split(string(out), "\t"+separator)
	if len(answers) != len(lines)+1 {
		return nil, fmt.Errorf("llvm-mc %q: %d answers to %d questions", args, len(answers)-1, len(lines))
	}
	for i, answer := range answers {
		_, answers[i], _ = strings.Cut(answer, "\t") // drops the rest of the separator's lines
	}
	return answers[:len(lines)], nil
}
