package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gpuobj/gpuobj/container/source"
)

// runApp runs one of gpuobj's own commands.
func runApp(args []string) error {
	if len(args) == 2 && args[1] == "--version" {
		_, err := fmt.Println(version())
		return err
	}
	app := &cli.App{
		Name:                      "gpuobj",
		Usage:                     "inspect, edit, build and compile GPU shader binaries",
		UsageText:                 "gpuobj COMMAND [FILE...] [OPTION...]\ngpuobj --version",
		Description:               `"-" or no file means standard input. "gpuobj COMMAND --help" tells more.`,
		Commands:                  commands(),
		Action:                    noCommand,
		DisableSliceFlagSeparator: true,
		OnUsageError:              onUsageError,
		ExitErrHandler:            func(*cli.Context, error) {},
	}
	for _, tool := range dropIns {
		app.Commands = append(app.Commands, &cli.Command{
			Name: tool.name, Usage: tool.summary, Category: "drop-ins, which take the original's flags",
		})
	}
	for _, command := range app.Commands {
		command.OnUsageError, command.HideHelpCommand = onUsageError, true
		if len(args) > 1 && command.HasName(args[1]) {
			rest, err := flagsFirst(command, args[2:])
			if err != nil {
				return err
			}
			args = append(args[:2:2], rest...)
		}
	}
	return app.Run(args)
}

func onUsageError(_ *cli.Context, err error, _ bool) error { return usageError{err} }

func noCommand(c *cli.Context) error {
	if !c.Args().Present() {
		c.App.Writer = c.App.ErrWriter
		_ = cli.ShowAppHelp(c) // the usage error matters more
		return usagef("no command given")
	}
	var names []string
	for _, command := range c.App.Commands {
		names = append(names, command.Name)
	}
	return usagef("unknown command %q%s", c.Args().First(), source.Suggest(c.Args().First(), slices.Values(names)))
}

// flagsFirst moves flags ahead of file names, since the library stops at the first
// of those. It also splits a joined value, as in -DNAME=1.
func flagsFirst(command *cli.Command, args []string) ([]string, error) {
	takesValue := map[string]bool{}
	for _, flag := range command.Flags {
		for _, name := range flag.Names() {
			takesValue[name] = flag.(cli.DocGenerationFlag).TakesValue()
		}
	}
	var flags, files []string
	for i := 0; i < len(args); i++ {
		arg := args[i]
		name, _, hasValue := strings.Cut(strings.TrimLeft(arg, "-"), "=")
		needsValue, known := takesValue[name]
		switch {
		case arg == "--":
			files, i = append(files, args[i+1:]...), len(args)
		case arg == "--help" || arg == "-h": // the library would take a file name for a help topic
			return []string{arg}, nil
		case len(arg) < 2 || arg[0] != '-':
			files = append(files, arg)
		case !known && takesValue[arg[1:2]]:
			flags = append(flags, arg[:2], arg[2:])
		case !needsValue || hasValue:
			flags = append(flags, arg)
		case i+1 == len(args):
			return nil, usagef("%s needs a value", arg)
		default:
			flags, i = append(flags, arg, args[i+1]), i+1
		}
	}
	return slices.Concat(flags, []string{"--"}, files), nil
}

func outputFlag() cli.Flag {
	return &cli.StringFlag{Name: "output", Aliases: []string{"o"}, TakesFile: true, Usage: "write to `FILE`, not standard output"}
}

func treeOutputFlag() cli.Flag {
	return &cli.StringFlag{Name: "output", Aliases: []string{"o"}, TakesFile: true,
		Usage: "write to `PATH`: a folder if it is one, ends in a slash, or an input is a folder"}
}

func switchFlag(name, usage string, aliases ...string) cli.Flag {
	return &cli.BoolFlag{Name: name, Aliases: aliases, Usage: usage, DisableDefaultText: true}
}

func jsonFlag() cli.Flag { return switchFlag("json", "print JSON") }
