package main

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/gpuobj/gpuobj/container/source"
)

// option is a row of a drop-in's table. As in LLVM's tools, a name takes one dash
// or two, and a value follows "=" or is the next argument.
type option struct {
	names  string // separated by spaces, as in "o output"
	value  string // the value's name in the help; empty if the option takes none
	joined bool   // the value may also follow the name directly, as in -DNAME or -O2
	help   string // empty to leave the option out of the help

	set func(value string) error // nil for an option that cannot change the result
}

// store returns an option's set function that keeps the value.
func store(to *string) func(string) error {
	return func(value string) error {
		*to = value
		return nil
	}
}

// collect is store for an option that may be repeated.
func collect(to *[]string) func(string) error {
	return func(value string) error {
		*to = append(*to, value)
		return nil
	}
}

// enable is store for an option that takes no value.
func enable(to *bool) func(string) error {
	return func(string) error {
		*to = true
		return nil
	}
}

// storeNumber is store for a number that is not negative.
func storeNumber(to *int) func(string) error {
	return func(value string) error {
		n, err := strconv.ParseInt(value, 0, 0)
		if err != nil || n < 0 {
			return fmt.Errorf("expected a number, found %q", value)
		}
		*to = int(n)
		return nil
	}
}

// parseOptions applies args to a table and returns the file names among them.
// It answers --help and --version itself, and then returns errFinished.
func parseOptions(usage string, table []option, args []string) (files []string, err error) {
	table = append(slices.Clip(table),
		option{names: "help h", help: "print this help", set: func(string) error { return printHelp(usage, table) }},
		option{names: "version", help: "print the version", set: func(string) error {
			fmt.Println(version())
			return errFinished
		}})
	for len(args) > 0 {
		arg := args[0]
		switch args = args[1:]; {
		case arg == "--":
			return append(files, args...), nil
		case len(arg) < 2 || arg[0] != '-':
			files = append(files, arg)
		default:
			if args, err = applyOption(table, arg, args); err != nil {
				return nil, err
			}
		}
	}
	return files, nil
}

// applyOption applies arg, and returns the arguments that it leaves.
func applyOption(table []option, arg string, rest []string) ([]string, error) {
	found, value, hasValue := findOption(table, strings.TrimPrefix(arg[1:], "-"))
	flag, _, _ := strings.Cut(arg, "=")
	switch {
	case found == nil:
		var known []string
		for _, o := range table {
			known = append(known, dashed(o.names)...)
		}
		return nil, usagef("the option %s is not supported%s", flag, source.Suggest(flag, slices.Values(known)))
	case found.value == "" && hasValue:
		on, err := strconv.ParseBool(value)
		if err != nil {
			return nil, usagef("%s takes no value", flag)
		} else if !on {
			return rest, nil
		}
		value = ""
	case found.value != "" && !hasValue:
		if len(rest) == 0 {
			return nil, usagef("%s needs a value", flag)
		}
		value, rest = rest[0], rest[1:]
	}
	if found.set == nil {
		return rest, nil
	}
	if err := found.set(value); err != nil {
		return nil, usagef("%s: %w", flag, err)
	}
	return rest, nil
}

// findOption prefers a whole name, and then the longest that is joined to its value.
func findOption(table []option, text string) (found *option, value string, hasValue bool) {
	longest := 0
	for i, o := range table {
		if text == "" || strings.IndexByte(o.names, text[0]) < 0 { // spares splitting most rows
			continue
		}
		for name := range strings.FieldsSeq(o.names) {
			switch after, ok := strings.CutPrefix(text, name); {
			case !ok:
			case after == "" || after[0] == '=':
				return &table[i], strings.TrimPrefix(after, "="), after != ""
			case o.joined && len(name) > longest:
				found, value, longest = &table[i], after, len(name)
			}
		}
	}
	return found, value, found != nil
}

func dashed(names string) (flags []string) {
	for name := range strings.FieldsSeq(names) {
		flags = append(flags, "--"[:min(max(len(name)-1, 1), 2)]+name)
	}
	return flags
}

func printHelp(usage string, table []option) error {
	w := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintf(w, "Usage: %s %s\n\n", program, usage)
	for _, o := range table {
		if o.help != "" {
			fmt.Fprintf(w, "  %s %s\t%s\n", strings.Join(dashed(o.names), ", "), o.value, o.help)
		}
	}
	if err := w.Flush(); err != nil {
		return err
	}
	return errFinished
}
