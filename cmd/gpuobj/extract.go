package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/urfave/cli/v3"

	"github.com/gpuobj/gpuobj/container"
	"github.com/gpuobj/gpuobj/yamlconv/inspect"
)

func extractCommand() *cli.Command {
	return &cli.Command{
		Name:      "extract",
		Usage:     "take parts, sources or code objects out of binaries",
		ArgsUsage: "[FILE|FOLDER...]",
		Description: "Without -o it lists what it would write. With no selection it takes everything. A name from\n" +
			"inside a file never leads outside the output folder, and replaces nothing without --force.\n\n" +
			"  gpuobj extract app.so\n" +
			"  gpuobj extract app.so --target gfx1100 --kernel reduce -o reduce.hsaco\n" +
			"  gpuobj extract shader.dxil --part RTS0 --wrap -o root.bin\n" +
			"  gpuobj extract shader.pdb --sources -o src",
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "output", Aliases: []string{"o"}, TakesFile: true,
				Usage: "write one result to the file `PATH` (- is standard output), or any number into a folder"},
			&cli.StringFlag{Name: "part", Usage: "take the part or ELF section `NAME`"},
			switchFlag("wrap", "put that part in a signed container of its own"),
			switchFlag("sources", "take the embedded source files"),
			&cli.StringFlag{Name: "target", Usage: "take the binaries for a `PROCESSOR` or profile"},
			&cli.StringFlag{Name: "kernel", Usage: "take the binaries that have the kernel or entry point `NAME`"},
			switchFlag("force", "replace files in the output folder", "f"),
		},
		Action: runExtract,
	}
}

func runExtract(_ context.Context, c *cli.Command) error {
	want := inspect.Selection{
		Target: c.String("target"), Kernel: c.String("kernel"), Part: c.String("part"), Wrap: c.Bool("wrap"), Sources: c.Bool("sources"),
	}
	if want.Wrap && want.Part == "" {
		return usagef("--wrap needs --part")
	}
	output, many, blank := c.String("output"), c.NArg() > 1 || isFolder(c.Args().First()), newPage("")
	toFolder := namesFolder(c) || many || want.Sources || want == inspect.Selection{}
	b := binaries(c, whole(func(in input, data []byte, _ func(error)) ([]byte, error) {
		files, err := inspect.Extract(data, want)
		switch {
		case in.found && errors.Is(err, inspect.ErrNothing):
			return nil, errSkipped
		case err != nil:
			return nil, err
		case output == "":
			return listFiles(blank, files, displayName(in.path), many), nil
		case isStandard(output) && many:
			return nil, errors.New("several inputs need a folder after -o")
		case (isStandard(output) || !toFolder) && len(files) > 1:
			return nil, fmt.Errorf("%d things match, the first being %s and %s; choose one, or give a folder, as in -o out/",
				len(files), files[0].Name, files[1].Name)
		case isStandard(output) && want.Sources:
			return files[0].Data, nil
		case isStandard(output) || !toFolder:
			return nil, writeBinary(output, files[0].Data)
		case many:
			return nil, unpack(filepath.Join(output, in.name), files, c.Bool("force"))
		}
		return nil, unpack(output, files, c.Bool("force"))
	}))
	if b.what = "binary that has what was asked for"; !isStandard(output) {
		b.refuseSameNames(output)
	}
	return b.run(os.Stdout)
}

func listFiles(p page, files []container.File, name string, many bool) []byte {
	rows := make([][]cell, len(files))
	for i, f := range files {
		if rows[i] = []cell{{grouped(len(f.Data)), faint, true}, text(f.Name)}; many {
			rows[i][1].text = within(name, f.Name)
		}
	}
	p.table(0, rows)
	return p.out
}

// unpack writes files into a folder. It follows no link that leads out of it, and writes
// nothing if a file is there already with other contents.
func unpack(folder string, files []container.File, force bool) error {
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	root, err := os.OpenRoot(folder)
	if err != nil {
		return err
	}
	defer root.Close()
	for _, f := range files {
		info, err := root.Lstat(f.Name)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			return fmt.Errorf("in %s: %w", folder, err)
		} else if !info.Mode().IsRegular() {
			return fmt.Errorf("%s is in the way, and is not a plain file", filepath.Join(folder, f.Name))
		}
		if old, _ := root.ReadFile(f.Name); !force && !bytes.Equal(old, f.Data) {
			return fmt.Errorf("%s exists and differs; --force replaces it", filepath.Join(folder, f.Name))
		}
	}
	cleanUpOnInterrupt()
	for _, f := range files {
		if err := root.MkdirAll(filepath.Dir(f.Name), 0o777); err != nil {
			return fmt.Errorf("in %s: %w", folder, err)
		}
		if err := replaceFile(filepath.Join(folder, f.Name), nil, func(w io.Writer) error {
			_, err := w.Write(f.Data)
			return err
		}); err != nil {
			return err
		}
	}
	return nil
}
