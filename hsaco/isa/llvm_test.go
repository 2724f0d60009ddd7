package isa

import (
	"bytes"
	"encoding/binary"
	"errors"
	"flag"
	"fmt"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/gpuobj/gpuobj/container/reftool"
)

var perOpcode = flag.Int("samples", 4, "random instructions to try for each opcode")

// answer is what llvm-mc made of a line or of some bytes. It is empty for a refusal.
type answer struct {
	text string
	code []byte
}

// askLLVM assembles lines, or disassembles lines of bytes, in one run of llvm-mc.
func askLLVM(t *testing.T, target *Target, lines []string, options ...string) []answer {
	t.Helper()
	const separator = "s_nop 0x7abc"
	args := []string{"-triple=amdgcn", "-show-encoding", "-mcpu=" + target.Name}
	args = append(append(args, fmt.Sprint("-mattr=+wavefrontsize", target.WaveSize)), options...)
	after := "\n" + separator + "\n"
	if slices.Contains(options, "-disassemble") {
		after = "\n[0xbc 0x7a 0x80 0xbf]\n"
	}
	cmd := exec.CommandContext(t.Context(), reftool.Path(t, "llvm-mc"), args...)
	cmd.Stdin = strings.NewReader(strings.Join(append(lines, ""), after))
	out, err := cmd.Output()
	if exit := new(exec.ExitError); err != nil && (!errors.As(err, &exit) || exit.ExitCode() != 1) {
		t.Fatalf("llvm-mc %q: %v", args, err)
	}
	outputs := strings.Split(string(out), "\t"+separator)
	if len(outputs) != len(lines)+1 {
		t.Fatalf("llvm-mc %q gave %d answers to %d lines", args, len(outputs)-1, len(lines))
	}
	answers := make([]answer, len(lines))
	for i := range answers {
		_, line, _ := strings.Cut(outputs[i], "\t")
		line, _, _ = strings.Cut(line, "\n")
		if text, encoding, ok := strings.Cut(line, "; encoding:"); ok && !strings.Contains(encoding, "A") { // no fixup
			answers[i] = answer{strings.TrimSpace(text), parseBytes(encoding)}
		}
	}
	return answers
}

var (
	byteText = regexp.MustCompile(`0x[[:xdigit:]]+`)
	comment  = regexp.MustCompile(` */\*.*?\*/`)
)

func parseBytes(text string) (code []byte) {
	for _, digits := range byteText.FindAllString(text, -1) {
		b, _ := strconv.ParseUint(digits, 0, 8)
		code = append(code, byte(b))
	}
	return code
}

func formatBytes(code []byte) string { return fmt.Sprintf("[% #x]", code) }

// llvmStrays reports the cases in which llvm-mc's text and bits disagree with each other, and we do not follow.
func llvmStrays(in *Inst) bool {
	for i, s := range in.Op.Slots {
		o := in.Args[i]
		if (o.Kind == Literal || o.Kind == Literal64) && (s.Type != B32 || o.Flags != 0 || in.Op.Encoding == VOPD) {
			return true // it resizes these literals, or takes them for inline constants
		}
	}
	if lanes := in.Mods[DPPLanes] | in.Mods[DPPCtrl]; lanes >= codeZero && lanes <= codeLiteral {
		return true // it takes these for inline constants too
	}
	switch name, text := in.Op.Name, in.String(); name {
	case "s_sendmsg", "s_sendmsghalt", "s_delay_alu", "ds_swizzle_b32": // it drops bits that it has no name for
		return !containsAny(text, "(MSG", "instid", "swizzle(")
	case "s_setreg_imm32_b32", "v_pk_fmac_f16": // it misreads the floats that it prints
		return strings.Contains(text, ".")
	default:
		return name == "tensor_stop" || in.Op.target.isGFX125() && strings.HasPrefix(name, "v_dual_dot2acc_f32_bf16")
	}
}

// TestAgainstLLVM gives llvm-mc random instructions of every opcode. What it accepts must be what we meant.
func TestAgainstLLVM(t *testing.T) {
	for _, target := range distinctTargets() {
		t.Run(fmt.Sprint(target.Name, "/", target.WaveSize), func(t *testing.T) {
			t.Parallel()
			var lines, blocks []string
			var codes [][]byte
			for in, code := range samples(target, *perOpcode/4) {
				if text := in.String(); !strings.Contains(text, encodingComment) && !llvmStrays(in) {
					lines, codes = append(lines, text), append(codes, code)
				}
			}
			var accepted []string
			for i, a := range askLLVM(t, target, lines) {
				switch {
				case a.code == nil: // it knows more rules
				case bytes.Equal(a.code, codes[i]):
					accepted, blocks = append(accepted, lines[i]), append(blocks, formatBytes(a.code))
				default:
					t.Errorf("%s is %x, not %x", lines[i], a.code, codes[i])
				}
			}
			if len(accepted) < len(lines)*9/10 {
				t.Errorf("llvm-mc accepts only %d of %d", len(accepted), len(lines))
			}
			if target.Generation < GFX8 {
				return // it has no disassembler for these
			}
			for i, a := range askLLVM(t, target, blocks, "-disassemble") {
				if a.text != accepted[i] {
					t.Errorf("%s is %q, not %q", blocks[i], a.text, accepted[i])
				}
			}
		})
	}
}

// TestHalvesAgainstLLVM checks the gfx12 opcodes that nothing decodes to.
func TestHalvesAgainstLLVM(t *testing.T) {
	for _, name := range []string{"gfx1200", "gfx1250"} {
		target := target(t, name, 0)
		var lines []string
		for in := range samples(target, *perOpcode) {
			if halves := new(Inst); target.HidesHalves(in, halves) && !llvmStrays(halves) {
				lines = append(lines, string(target.appendInstruction(nil, halves)))
			}
		}
		checked := 0
		for i, a := range askLLVM(t, target, lines, "-mattr=+real-true16") {
			code, err := target.Assemble(nil, lines[i], new(Inst))
			if err != nil || a.code == nil {
				continue
			}
			if checked++; !bytes.Equal(code, a.code) {
				t.Errorf("%s: %s is %x, not %x", name, lines[i], a.code, code)
			}
		}
		if checked <= len(lines)/2 {
			t.Errorf("%s: only %d of %d lines assemble", name, checked, len(lines))
		}
	}
}

func TestProcessorsAgainstLLVM(t *testing.T) {
	for _, p := range Processors() {
		if p.Name == "gfx1154" || p.Name == "gfx12-5-generic" { // LLVM 23 adds these
			continue
		}
		object := reftool.Run(t, nil, "llvm-mc", "-triple=amdgcn-amd-amdhsa", "-mcpu="+p.Name, "-filetype=obj")
		flags := binary.LittleEndian.Uint32(object[48:])
		xnack, sramecc := flags&0x300 != 0, flags&0xc00 != 0
		found := ProcessorOf(flags)
		if found == nil || found.Name != p.Name || xnack != p.Has(XNACK) || sramecc != p.Has(SRAMECC) {
			t.Errorf("%+v has e_flags %#x", p, flags)
		}
	}
}

func TestSpellingsAgainstLLVM(t *testing.T) {
	byProcessor := map[string][]string{}
	for _, c := range spellings {
		byProcessor[c.processor] = append(byProcessor[c.processor], c.text)
	}
	for name, lines := range byProcessor {
		target := target(t, name, 0)
		for i, a := range askLLVM(t, target, lines) {
			if code, err := target.Assemble(nil, lines[i], new(Inst)); !bytes.Equal(code, a.code) {
				t.Errorf("%s: %s is %x, not %x, %v", name, lines[i], a.code, code, err)
			}
		}
	}
}
