package main

import (
	"cmp"
	"encoding/hex"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gpuobj/gpuobj/compile"
	"github.com/gpuobj/gpuobj/compile/hlsl"
	"github.com/gpuobj/gpuobj/container/source"
	"github.com/gpuobj/gpuobj/yamlconv"
)

// dxcJob is what dxc's flags ask for.
type dxcJob struct {
	compile.Options
	profile string

	object, listing, header, variable string
	messages                          string
	preprocessed, dependencies        string

	preprocess, dumpBinary              bool
	onlyDependencies, writeDependencies bool
	showIncludes                        bool

	directX directXJob
}

func dxc(args []string) error {
	job := &dxcJob{Options: compile.Options{Target: compile.DXIL}}
	table := slices.Concat(job.languageOptions(), job.outputOptions(), job.vulkanOptions(), job.directXOptions())
	args, err := dxcArguments(table, args)
	if err != nil {
		return err
	}
	files, err := parseOptions("-T PROFILE [OPTION...] FILE", table, args)
	if err != nil {
		return err
	}
	if len(files) == 0 {
		return usagef("no input file; see --help")
	}
	last := len(files) - 1
	if last > 0 {
		warn(fmt.Errorf("as in dxc, only the last input counts, so these are ignored: %q", files[:last]))
	}
	path, data, err := readSource(files[last:])
	if err != nil {
		return err
	}
	if job.dumpBinary {
		return inFile(path, job.writeListing(cmp.Or(job.listing, "-"), data))
	}
	if strings.HasPrefix(job.profile, rootSignatureProfile) {
		return job.compileRootSignature(path, data)
	}
	if job.profile != "" {
		if job.HLSL.Profile, err = hlsl.ParseProfile(job.profile); err != nil {
			return usageError{err}
		}
	}
	switch {
	case job.preprocess || job.onlyDependencies:
		return job.runPreprocessor(path, data)
	case job.profile == "":
		return usagef("no target profile; give one, as in -T ps_6_0")
	}
	settle := job.settleDirectX
	if job.Target == compile.SPIRV {
		settle = job.settleVulkan
	}
	if err := settle(); err != nil {
		return err
	}
	expectCompilation(data, job.Options)
	result, err := compile.Compile(displayName(path), data, job.Options)
	if err := job.finish(path, result.Report, err); err != nil {
		return err
	}
	if job.Target == compile.DXIL {
		if result.Binary, err = job.writeSideFiles(result); err != nil {
			return err
		}
	}
	return job.writeProducts(result.Binary)
}

// dxcArguments rewrites dxc's own spellings for parseOptions. It reads @files, turns /Name
// into -Name, and joins the values of an option that takes several.
func dxcArguments(table []option, args []string) (rewritten []string, err error) {
	var words []string
	for _, arg := range args {
		path, isFile := strings.CutPrefix(arg, "@")
		if !isFile {
			words = append(words, arg)
			continue
		}
		data, err := readInput(path)
		if err != nil {
			return nil, err
		}
		text, err := source.Decode(data)
		if err != nil {
			return nil, inFile(path, err)
		}
		words = append(words, splitWords(text)...)
	}
	for len(words) > 0 {
		word := words[0]
		words = words[1:]
		found, _, hasValue := findOption(table, strings.TrimLeft(word, "-/"))
		// An unknown /Name must be refused as an option, and not ignored as one more input.
		slashed := strings.HasPrefix(word, "/") && (found != nil || !strings.ContainsAny(word[1:], "/.")) && !exists(word)
		if slashed {
			word = "-" + word[1:]
		}
		if found == nil || word[0] != '-' {
			rewritten = append(rewritten, word)
			continue
		}
		rewritten = append(rewritten, "-"+strings.TrimLeft(word, "-/"))
		if n := min(len(strings.Fields(found.value)), len(words)); n > 0 && !hasValue {
			rewritten, words = append(rewritten, strings.Join(words[:n], " ")), words[n:]
		}
	}
	return rewritten, nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// splitWords splits at white space outside double quotes, and drops the quotes.
func splitWords(text string) []string {
	quoted := false
	words := strings.FieldsFunc(text, func(r rune) bool {
		quoted = quoted != (r == '"')
		return r <= ' ' && !quoted
	})
	for i, word := range words {
		words[i] = strings.ReplaceAll(word, `"`, "")
	}
	return words
}

func (job *dxcJob) runPreprocessor(path string, data []byte) error {
	text, err := source.Decode(data)
	if err != nil {
		return inFile(path, err)
	}
	out, report, err := hlsl.Preprocess(displayName(path), text, job.FrontEnd())
	if err := job.finish(path, report, err); err != nil || !job.preprocess {
		return err
	}
	return writeOutput(cmp.Or(job.preprocessed, job.object, withExtension(path, ".i")), out)
}

// withExtension returns the name of an input's product, which for standard input is standard output.
func withExtension(path, extension string) string {
	if isStandard(path) {
		return path
	}
	return strings.TrimSuffix(path, filepath.Ext(path)) + extension
}

// finish reports on a run of the front end, and writes the dependencies if it succeeded.
func (job *dxcJob) finish(path string, report hlsl.Report, failure error) error {
	if job.showIncludes && len(report.Sources) > 0 {
		for _, included := range report.Sources[1:] {
			fmt.Printf("; Opening file [%s]\n", source.Printable(included.Name))
		}
	}
	if job.messages != "" {
		messages, _ := errors.AsType[hlsl.Diagnostics](failure)
		if err := writeOutput(job.messages, []byte(slices.Concat(report.Warnings, messages).Error())); err != nil {
			return err
		}
	}
	if len(report.Warnings) > 0 {
		warn(report.Warnings)
	}
	switch {
	case failure != nil:
		return inFile(path, failure)
	case job.dependencies != "" || job.onlyDependencies:
		return writeOutput(job.dependencies, job.makeRule(path, report.Sources))
	case job.writeDependencies:
		return writeOutput(withExtension(cmp.Or(job.object, path), ".d"), job.makeRule(path, report.Sources))
	}
	return nil
}

// makeRule returns the rule, in make's syntax, that says which files the output depends on.
func (job *dxcJob) makeRule(path string, sources []hlsl.Source) []byte {
	escape := strings.NewReplacer(" ", `\ `, "#", `\#`, "$", "$$").Replace
	var names []string
	for _, s := range sources {
		names = append(names, escape(s.Name))
	}
	return []byte(escape(cmp.Or(job.object, job.header, path)) + ": " + strings.Join(names, " \\\n ") + "\n")
}

func (job *dxcJob) writeProducts(binary []byte) error {
	if job.object == "" && job.header == "" {
		job.listing = cmp.Or(job.listing, "-")
	}
	if job.listing != "" {
		if err := job.writeListing(job.listing, binary); err != nil {
			return err
		}
	}
	if job.header != "" {
		name := cmp.Or(job.variable, "g_"+cmp.Or(job.HLSL.Entry, "main"))
		if err := writeOutput(job.header, cArray(name, binary)); err != nil {
			return err
		}
	}
	if job.object != "" {
		return writeBinary(job.object, binary)
	}
	return nil
}

func (job *dxcJob) writeListing(path string, binary []byte) error {
	text, err := yamlconv.Disassemble(binary)
	if err != nil {
		return err
	}
	return writeOutput(path, []byte(text))
}

// cArray returns the C definition of an array of bytes.
func cArray(name string, data []byte) []byte {
	const perLine = 12
	out := fmt.Appendf(nil, "const unsigned char %s[] = {\n", name)
	for line := range slices.Chunk(data, perLine) {
		out = append(out, ' ')
		for i := range line {
			out = append(hex.AppendEncode(append(out, " 0x"...), line[i:i+1]), ',')
		}
		out = append(out, '\n')
	}
	return append(out, "};\n"...)
}
