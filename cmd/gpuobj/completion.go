package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/urfave/cli/v3"
)

func completionCommand() *cli.Command {
	return &cli.Command{
		Name:      "completion",
		Usage:     "print a script that lets a shell complete commands and flags",
		ArgsUsage: "bash|zsh|fish",
		Description: "Put one of these in the shell's start-up file.\n\n" +
			"  source <(gpuobj completion bash)\n" +
			"  source <(gpuobj completion zsh)     # after compinit\n" +
			"  gpuobj completion fish | source",
		Action: func(_ context.Context, c *cli.Command) error {
			switch shell := strings.Join(c.Args().Slice(), " "); shell {
			case "bash":
				return writeOutput("", []byte(bashCompletion(commands())))
			case "zsh":
				return writeOutput("", []byte("autoload -U +X bashcompinit && bashcompinit\n"+bashCompletion(commands())))
			case "fish":
				return writeOutput("", []byte(fishCompletion(commands())))
			default:
				return usagef("expected bash, zsh or fish, found %q", shell)
			}
		},
	}
}

// The scripts hold every word, so completing never runs a half-typed command.

func bashCompletion(commands []*cli.Command) string {
	var names, cases strings.Builder
	for _, command := range commands {
		names.WriteString(command.Name + " ")
		fmt.Fprintf(&cases, "      %s) words='--help", command.Name)
		for _, flag := range command.Flags {
			cases.WriteString(" " + strings.Join(dashed(strings.Join(flag.Names(), " ")), " "))
		}
		cases.WriteString("' ;;\n")
	}
	return `_gpuobj() {
  local word=${COMP_WORDS[COMP_CWORD]} words=
  if ((COMP_CWORD == 1)); then
    words='` + names.String() + `--help --version'
  elif [[ ${COMP_WORDS[1]} == completion ]]; then
    words='bash zsh fish'
  elif [[ $word == -* ]]; then
    case ${COMP_WORDS[1]} in
` + cases.String() + `    esac
  fi
  COMPREPLY=($(compgen -W "$words" -- "$word"))
}
complete -o default -F _gpuobj gpuobj
`
}

func fishCompletion(commands []*cli.Command) string {
	var out strings.Builder
	quote := strings.NewReplacer(`'`, `\'`, "`", "").Replace
	for _, command := range commands {
		fmt.Fprintf(&out, "complete -c gpuobj -f -n __fish_use_subcommand -a %s -d '%s'\n", command.Name, quote(command.Usage))
		for _, flag := range command.Flags {
			fmt.Fprintf(&out, "complete -c gpuobj -n '__fish_seen_subcommand_from %s'", command.Name)
			for _, name := range flag.Names() {
				out.WriteString([...]string{" -s ", " -l "}[min(len(name)-1, 1)] + name)
			}
			described := flag.(cli.DocGenerationFlag)
			if described.TakesValue() {
				out.WriteString(" -r")
			}
			fmt.Fprintf(&out, " -d '%s'\n", quote(described.GetUsage()))
		}
	}
	return out.String() + "complete -c gpuobj -f -n '__fish_seen_subcommand_from completion' -a 'bash zsh fish'\n"
}
