package main

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/urfave/cli/v3"

	"github.com/gpuobj/gpuobj/container"
	"github.com/gpuobj/gpuobj/yamlconv/inspect"
)

func infoCommand() *cli.Command {
	return &cli.Command{
		Name:      "info",
		Usage:     "summarise binaries: entry points, signatures, bindings, registers and sizes",
		ArgsUsage: "[FILE|FOLDER...]",
		Description: "With --json, each binary is one object, of the same shape for every format. One inside\n" +
			"another, as in a bundle, gets an object of its own.\n\n" +
			"  gpuobj info shader.dxil\n" +
			"  gpuobj info --json shaders | jq -r '.Bindings[].Name'\n" +
			"  gpuobj info --json app.so | jq '.Entries[] | {Name, Usage}'",
		Flags: []cli.Flag{outputFlag(), jsonFlag(), switchFlag("all", "list every member and argument, however many", "a")},
		Action: func(_ context.Context, c *cli.Command) error {
			blank, asJSON, all := newPage(c.String("output")), c.Bool("json"), c.Bool("all")
			b := binaries(c, whole(func(in input, data []byte, warn func(error)) (out []byte, err error) {
				summaries, damage := inspect.Summarize(data)
				if summaries == nil {
					return nil, damage
				} else if damage != nil {
					warn(fmt.Errorf("%w; the summary is of what could be read", damage))
				}
				if !asJSON {
					sheet := sheet{page: blank, all: all}
					sheet.file(displayName(in.path), summaries)
					return sheet.out, nil
				}
				type named struct {
					File string
					*container.Summary
				}
				for i := 0; i < len(summaries) && err == nil; i++ {
					out, err = appendJSON(out, named{in.path, &summaries[i]})
				}
				return out, err
			}))
			if !asJSON {
				b.between = "\n"
			}
			return b.print(c)
		},
	}
}

// appendJSON appends a value as one line, which suits jq and line-based tools alike.
func appendJSON[T any](out []byte, value T) ([]byte, error) {
	var line strings.Builder
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	for _, r := range line.String() {
		if r >= 0x7F && unicode.In(r, unicode.Cc, unicode.Bidi_Control) { // JSON allows these, but a terminal acts on them
			out = fmt.Appendf(out, `\u%04x`, r)
		} else {
			out = utf8.AppendRune(out, r)
		}
	}
	return out, err
}

func checkCommand() *cli.Command {
	return &cli.Command{
		Name:      "check",
		Usage:     "find where binaries contradict themselves",
		ArgsUsage: "[FILE|FOLDER...]",
		Description: "Checks checksums and hashes, DirectX parts against their code and root signature, AMDGPU\n" +
			"descriptors against metadata and code, and SPIR-V's ids, layout and capabilities. It is not\n" +
			"dxv or spirv-val: --verbose says what is left out. A valid file gives no output, and a\n" +
			"finding gives the status 1.\n\n" +
			"  gpuobj check shaders\n" +
			"  gpuobj check --json shader.dxil | jq -r '.Findings[].Field'",
		Flags: []cli.Flag{jsonFlag(), switchFlag("verbose", "name each file that passes too, and say what is not checked", "v")},
		Action: func(_ context.Context, c *cli.Command) error {
			blank, asJSON, verbose := newPage(""), c.Bool("json"), c.Bool("verbose")
			return binaries(c, whole(func(in input, data []byte, _ func(error)) (out []byte, err error) {
				verdict, err := inspect.Check(data)
				if err != nil {
					return nil, err
				}
				type named struct {
					File string
					inspect.Verdict
				}
				if asJSON {
					out, err = appendJSON(nil, named{in.path, verdict})
				} else {
					out = showVerdict(blank, displayName(in.path), verdict, verbose)
				}
				if err == nil && len(verdict.Findings) > 0 {
					err = errReported
				}
				return out, err
			})).print(c)
		},
	}
}

func showVerdict(p page, name string, verdict inspect.Verdict, verbose bool) []byte {
	for _, f := range verdict.Findings {
		p.put(bold, fmt.Sprintf("%s:%#x: ", within(name, f.Inner), f.Offset))
		p.put(plain, f.Message)
		p.line(faint, " ["+f.Rule+"]")
	}
	if !verbose {
		return p.out
	}
	if len(verdict.Findings) == 0 {
		p.put(bold, name+": ")
		p.line(green, "no findings")
	}
	for _, what := range verdict.NotChecked {
		p.line(faint, "  not checked: "+what)
	}
	return p.out
}

// within names a binary inside a file as linkers name the member of an archive.
func within(file, inner string) string {
	if inner == "" {
		return file
	}
	return file + "(" + inner + ")"
}
