package main

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/gpuobj/gpuobj/container/source"
)

// runApp runs one of gpuobj's own commands.
func runApp(args []string) error {
	if len(args) == 2 && args[1] == "--version" {
		_, err := fmt.Println(version())
		return err
	}
	var help bytes.Buffer // the library drops a failure to write
	app := &cli.Command{
		Name:           "gpuobj",
		Usage:          "inspect, edit, build and compile GPU shader binaries",
		UsageText:      "gpuobj COMMAND [FILE...] [OPTION...]\ngpuobj --version",
		Description:    `"-" or no file means standard input. "gpuobj COMMAND --help" tells more.`,
		Commands:       commands(),
		Action:         noCommand,
		Writer:         &help,
		OnUsageError:   onUsageError,
		ExitErrHandler: func(context.Context, *cli.Command, error) {},
	}
	for _, command := range app.Commands {
		command.OnUsageError, command.HideHelpCommand, command.DisableSliceFlagSeparator = onUsageError, true, true
		if len(args) > 1 && command.Name == args[1] {
			app.Commands = []*cli.Command{command} // the library would set up each of the others
			args = append(args[:2:2], normalize(command.Flags, args[2:])...)
		}
	}
	err := app.Run(context.Background(), args)
	if _, unknownTopic := err.(cli.ExitCoder); unknownTopic { //nolint:errorlint // a failed editor's error wraps one too
		return usageError{err}
	} else if err != nil || help.Len() == 0 {
		return err
	}
	return writeOutput("", help.Bytes())
}

func onUsageError(_ context.Context, _ *cli.Command, err error, _ bool) error { return usageError{err} }

func noCommand(_ context.Context, app *cli.Command) error {
	if !app.Args().Present() {
		app.Writer = os.Stderr
		_ = cli.ShowRootCommandHelp(app) // the usage error matters more
		return usagef("no command given")
	}
	var names []string
	for _, command := range app.Commands {
		names = append(names, command.Name)
	}
	return usagef("unknown command %q%s", app.Args().First(), source.Suggest(app.Args().First(), slices.Values(names)))
}

// normalize parts each flag from a value that is joined to it, as in -DNAME=1, and expands the names of files.
func normalize(flags []cli.Flag, args []string) (split []string) {
	takesValue := map[string]bool{}
	for _, flag := range flags {
		for _, name := range flag.Names() {
			takesValue[name] = flag.(cli.DocGenerationFlag).TakesValue()
		}
	}
	isValue := false
	for i, arg := range args {
		name, _, hasValue := strings.Cut(strings.TrimLeft(arg, "-"), "=")
		switch needsValue, known := takesValue[name]; {
		case isValue:
			split, isValue = append(split, arg), false
		case len(arg) < 2 || arg[0] != '-':
			split = appendFiles(split, arg)
		case arg == "--":
			return appendFiles(split, args[i:]...)
		case arg == "--help" || arg == "-h": // the library would take a file name for a help topic
			return []string{arg}
		case !known && takesValue[arg[1:2]]:
			split = append(split, arg[:2], arg[2:])
		default:
			split, isValue = append(split, arg), needsValue && !hasValue
		}
	}
	return split
}

func outputFlag() cli.Flag {
	return &cli.StringFlag{Name: "output", Aliases: []string{"o"}, TakesFile: true, Usage: "write to `FILE`, not standard output"}
}

func treeOutputFlag() cli.Flag {
	return &cli.StringFlag{Name: "output", Aliases: []string{"o"}, TakesFile: true,
		Usage: "write to `PATH`: a folder if it is one, ends in a slash, or an input is a folder"}
}

func switchFlag(name, usage string, aliases ...string) cli.Flag {
	return &cli.BoolFlag{Name: name, Aliases: aliases, Usage: usage, HideDefault: true}
}

func jsonFlag() cli.Flag { return switchFlag("json", "print JSON") }
