package isa

import (
	"bytes"
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var vectors = flag.String("vectors", "", "an LLVM checkout's llvm/test/MC, to measure agreement on its test vectors")

var (
	runLine         = regexp.MustCompile(`RUN:.*llvm-mc.*`)
	mcpu            = regexp.MustCompile(`-mcpu=([\w-]+)`)
	instructionLine = regexp.MustCompile(
		`(?m)^[ \t]*((?:(?:s|v|ds|t?buffer|image|flat|global|scratch|lds|tensor)_|exp)[^;=\n]*?)[ \t]*(?:$|//|;)`)
	bytesLine = regexp.MustCompile(`(?m)^[ \t]*\[?(0x[^#\n]*)`)
)

// gather returns the distinct vectors in some files, for each target that their RUN lines name.
func gather(t *testing.T, files string, vector *regexp.Regexp) map[*Target]map[string]bool {
	paths, err := filepath.Glob(filepath.Join(*vectors, files))
	if len(paths) == 0 {
		t.Fatalf("no %s in %s: %v", files, *vectors, err)
	}
	found := map[*Target]map[string]bool{}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		lines := map[string]bool{}
		for _, m := range vector.FindAllSubmatch(text, -1) {
			lines[string(m[1])] = true
		}
		for _, run := range runLine.FindAllString(string(text), -1) {
			name := mcpu.FindStringSubmatch(run)
			if name == nil || ProcessorNamed(name[1]) == nil {
				continue
			}
			target, err := ProcessorNamed(name[1]).Target(64)
			if err != nil || !strings.Contains(strings.ToLower(run), "+wavefrontsize64") {
				target, _ = ProcessorNamed(name[1]).Target(0)
			}
			if found[target] == nil {
				found[target] = map[string]bool{}
			}
			maps.Copy(found[target], lines)
		}
	}
	return found
}

// tally counts the vectors that llvm-mc accepts and those on which we agree, by family of processors.
type tally map[string]struct{ agreed, all int }

func (c tally) add(t *Target, agreed bool) {
	family := fmt.Sprint("gfx", t.Generation)
	if t.Has(AGPRs) || t.isGFX125() {
		family = t.Name
	}
	count := c[family]
	if count.all++; agreed {
		count.agreed++
	}
	c[family] = count
}

func (c tally) report(t *testing.T, direction string) {
	for _, family := range slices.Sorted(maps.Keys(c)) {
		count := c[family]
		percent := 100 * float64(count.agreed) / float64(count.all)
		t.Logf("%s %s: %d of %d, %.2f%%", direction, family, count.agreed, count.all, percent)
		if percent < 99 {
			t.Fail()
		}
	}
}

// TestVectors measures agreement with the installed llvm-mc on the inputs of LLVM's own tests.
func TestVectors(t *testing.T) {
	if *vectors == "" {
		t.Skip("needs -vectors")
	}
	var in Inst
	assembled, disassembled := tally{}, tally{}
	for target, set := range gather(t, "AMDGPU/*.s", instructionLine) {
		lines := slices.Collect(maps.Keys(set))
		for i, a := range askLLVM(t, target, lines) {
			if a.code != nil {
				code, _ := target.Assemble(nil, lines[i], &in)
				assembled.add(target, bytes.Equal(code, a.code))
			}
		}
	}
	for target, set := range gather(t, "Disassembler/AMDGPU/*.txt", bytesLine) {
		if target.Generation < GFX8 {
			continue
		}
		var blocks []string
		for line := range set {
			blocks = append(blocks, formatBytes(parseBytes(line)))
		}
		for i, a := range askLLVM(t, target, blocks, "-disassemble") {
			if a.text == "" {
				continue
			}
			code := parseBytes(blocks[i])
			size := target.Decode(code, &in)
			if size == 0 {
				disassembled.add(target, false)
				continue
			}
			disassembled.add(target, comment.ReplaceAllString(in.String(), "") == comment.ReplaceAllString(a.text, ""))
			checkRoundTrip(t, target, &in, code[:size])
		}
	}
	assembled.report(t, "assemble")
	disassembled.report(t, "disassemble")
}
