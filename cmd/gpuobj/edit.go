package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/gpuobj/gpuobj/container/source"
	"github.com/gpuobj/gpuobj/yamlconv"
)

func editCommand() *cli.Command {
	return &cli.Command{
		Name:      "edit",
		Usage:     "change a binary, in an editor or with --set",
		ArgsUsage: "FILE",
		Description: "Opens the file's document in $VISUAL or $EDITOR, and builds what is saved. After an error\n" +
			"the editor opens again with the edit kept. The file is replaced whole or not at all, and\n" +
			"a signed one stays signed. A PATH is what diff and check print; <none> removes a value.\n\n" +
			"  gpuobj edit shader.dxil\n" +
			"  gpuobj edit shader.dxil --set 'Parts[SFI0].Flags.WaveOps=true' --set 'Parts[STAT]=<none>'\n" +
			"  gpuobj edit in.hsaco --set 'Kernels[reduce].Metadata.vgpr_count=64' -o out.hsaco",
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "output", Aliases: []string{"o"}, TakesFile: true, Usage: "write to `FILE`, and leave the input alone"},
			&cli.StringSliceFlag{Name: "set", Usage: "assign `PATH=VALUE`, and open no editor"},
		},
		Action: runEdit,
	}
}

func runEdit(_ context.Context, c *cli.Command) error {
	assignments := c.StringSlice("set")
	if len(assignments) == 0 && isStandard(c.Args().First()) {
		return usagef("an editor needs a named file; only --set can read standard input")
	}
	path, data, err := readOneInput(c.Args().Slice())
	if err != nil {
		return err
	}
	output := cmp.Or(c.String("output"), path)
	if len(assignments) == 0 {
		return inFile(path, (&editing{path: path, output: output, original: data}).run())
	}
	if data, err = yamlconv.Set(data, assignments, yamlconv.BuildOptions{File: "--set", Warn: warn}); err != nil {
		return inFile(path, err)
	}
	return writeBinary(output, data)
}

// editing is a binary whose document is in an editor.
type editing struct {
	path, output string
	original     []byte
	document     []byte // as it was dumped
	draft        string // the file that the editor has
}

func (e *editing) run() (err error) {
	if e.document, err = yamlconv.Dump(e.original, yamlconv.DumpOptions{Warn: func(err error) { warn(inFile(e.path, err)) }}); err != nil {
		return err
	}
	cleanUpOnInterrupt()
	forget, err := temporary(e.createDraft, func() { warn(e.abandon(errors.New("interrupted"))) })
	if err != nil {
		return err
	}
	defer forget()
	if err := e.untilBuilt(); err != nil {
		return e.abandon(err)
	}
	return os.RemoveAll(filepath.Dir(e.draft))
}

// createDraft gives the draft a private folder, and the binary's name for the editor to show.
func (e *editing) createDraft() error {
	folder, err := os.MkdirTemp("", "gpuobj-")
	if err != nil {
		return err
	}
	e.draft = filepath.Join(folder, filepath.Base(e.path)+".yaml")
	if err = os.WriteFile(e.draft, e.document, 0o600); err != nil {
		os.RemoveAll(folder)
	}
	return err
}

// abandon removes the draft, unless it holds an edit: then the error says where it is.
func (e *editing) abandon(cause error) error {
	if saved, err := os.ReadFile(e.draft); err == nil && !isBlank(saved) && !bytes.Equal(saved, e.document) {
		return fmt.Errorf("%w; the edit is kept in %s", cause, e.draft)
	}
	os.RemoveAll(filepath.Dir(e.draft))
	return cause
}

func isBlank(draft []byte) bool { return len(bytes.TrimSpace(withoutNotice(draft))) == 0 }

func (e *editing) untilBuilt() error {
	for offered, failed := e.document, false; ; failed = true {
		if err := runEditor(e.draft); err != nil {
			return err
		}
		saved, err := readInput(e.draft)
		switch {
		case err != nil:
			return err
		case failed && bytes.Equal(saved, offered):
			return errors.New("the error was left as it is, so nothing is written")
		case isBlank(saved):
			return errors.New("the document is empty, so nothing is written")
		}
		body := withoutNotice(saved)
		data, err := yamlconv.Build(body, yamlconv.BuildOptions{File: e.draft, Warn: warn})
		if err == nil {
			return e.save(data)
		}
		offered = withNotice(body, err)
		report("error", err)
		if err := os.WriteFile(e.draft, offered, 0o600); err != nil {
			return err
		}
	}
}

func (e *editing) save(data []byte) error {
	if e.output != e.path {
		return writeBinary(e.output, data)
	}
	if bytes.Equal(data, e.original) {
		warn(inFile(e.path, errors.New("nothing was changed")))
		return nil
	}
	if now, err := readInput(e.path); err == nil && !bytes.Equal(now, e.original) {
		return errors.New("another program has changed the file since it was opened, so nothing is written")
	}
	return writeBinary(e.output, data)
}

// noticeMark starts each line that tells of an error, at the top of a draft.
const noticeMark = "# gpuobj: "

// withNotice puts an error above a document, and moves its line number to match.
func withNotice(body []byte, err error) []byte {
	const noticeLines = 2
	message := err.Error()
	if fault, ok := errors.AsType[*source.Error](err); ok {
		fault.Line += noticeLines
		message = fmt.Sprintf("line %d, column %d: %s", fault.Line, fault.Column, fault.Msg)
	}
	notice := noticeMark + source.Printable(message) + "\n" + noticeMark + "correct it, or leave without saving to give up.\n"
	return append([]byte(notice), body...)
}

// withoutNotice also undoes what an editor may do to the encoding, so that a notice can be put in front.
func withoutNotice(saved []byte) []byte {
	text, err := source.Decode(saved)
	if err != nil {
		return saved
	}
	for strings.HasPrefix(text, noticeMark) {
		_, text, _ = strings.Cut(text, "\n")
	}
	return []byte(text)
}

// runEditor takes the editor's command as git does: the shell reads it, and the file comes last.
func runEditor(path string) error {
	editor := cmp.Or(os.Getenv("VISUAL"), os.Getenv("EDITOR"))
	cmd := exec.Command("sh", "-c", cmp.Or(editor, "vi")+` "$1"`, "sh", path)
	if runtime.GOOS == "windows" {
		words := append(splitWords(cmp.Or(strings.TrimSpace(editor), "notepad")), path)
		cmd = exec.Command(words[0], words[1:]...)
	}
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	temporaries.childHasTerminal.Store(true)
	defer temporaries.childHasTerminal.Store(false)
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("the editor %q failed (%w), so nothing is written", cmp.Or(editor, "vi"), err)
	}
	return nil
}
