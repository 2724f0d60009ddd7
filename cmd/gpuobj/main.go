// Command gpuobj dumps GPU shader binaries as YAML or JSON, builds them again, and inspects them.
// It also stands in for the LLVM and DXC tools listed in dropIns.
//
// A run is too short to gain from following the CPU limit, or from named mappings.
//
//go:debug updatemaxprocs=0
//go:debug decoratemappings=0
package main

import (
	"math"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strconv"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/gpuobj/gpuobj/cmd/gpuobj/internal/heap"
	_ "github.com/gpuobj/gpuobj/cmd/gpuobj/internal/monitor"
	"github.com/gpuobj/gpuobj/container"
)

// commands lists gpuobj's own commands, and then the drop-ins for the sake of help and completion.
func commands() []*cli.Command {
	list := []*cli.Command{
		dumpCommand(),
		buildCommand(),
		compileCommand(),
		disasmCommand(),
		infoCommand(),
		checkCommand(),
		diffCommand(),
		extractCommand(),
		editCommand(),
		schemaCommand(),
		completionCommand(),
	}
	for _, tool := range dropIns {
		list = append(list, &cli.Command{Name: tool.name, Usage: tool.summary, Category: "drop-ins, which take the original's flags"})
	}
	return list
}

// dropIn takes another tool's flags, as `gpuobj NAME` or through a link called NAME.
type dropIn struct {
	name    string
	summary string
	run     func(args []string) error
}

var dropIns = []dropIn{
	{"obj2yaml", "print a binary in LLVM's YAML", obj2yaml},
	{"yaml2obj", "build a binary from LLVM's YAML or gpuobj's", yaml2obj},
	{"llc", "compile LLVM IR to a binary or to assembly", llc},
	{"opt", "print the analyses and metadata of LLVM IR for DirectX", optimizer},
	{"llvm-objcopy", "dump, add, update and remove the sections of a binary", objcopy},
	{"llvm-dis", "print DXIL's bitcode as LLVM assembly", llvmDis},
	{"dxc", "compile HLSL to DXIL or SPIR-V", dxc},
}

// program is the name that messages start with.
var program = "gpuobj"

func main() {
	heap.Start()
	os.Exit(exitCode(run(os.Args)))
}

func run(args []string) error {
	if err := setSizeLimit(os.Getenv(sizeVariable)); err != nil {
		return err
	}
	linkName := strings.TrimSuffix(strings.ToLower(filepath.Base(args[0])), ".exe") // a search of PATH on Windows gives dxc.EXE
	for _, tool := range dropIns {
		if tool.name == linkName {
			program = tool.name
			return tool.run(args[1:])
		}
	}
	for _, tool := range dropIns {
		if len(args) > 1 && tool.name == args[1] {
			program = tool.name
			return tool.run(args[2:])
		}
	}
	return runApp(args)
}

// sizeVariable is in the environment, since the drop-ins take only their originals' flags.
const sizeVariable = "GPUOBJ_MAX_SIZE"

func setSizeLimit(bytes string) error {
	if bytes == "" {
		return nil
	}
	size, err := strconv.ParseUint(bytes, 10, 31) // positions in text have 32 bits
	if err != nil {
		return usagef("%s is %q, but takes a number of bytes up to %d", sizeVariable, bytes, math.MaxInt32)
	}
	for _, code := range []*container.Limit{&container.SPIRVSize, &container.ProgramSize, &container.ListingSize} {
		code.Max = max(code.Max, int(size)/(container.FileSize.Max/code.Max))
	}
	container.FileSize.Max, container.DecompressedSize.Max = int(size), int(size)
	return nil
}

func version() string {
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return "gpuobj (unknown version)"
	}
	return "gpuobj " + info.Main.Version + " " + info.GoVersion + " " + runtime.GOOS + "/" + runtime.GOARCH
}
