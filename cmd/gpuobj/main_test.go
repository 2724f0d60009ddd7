package main

import (
	"encoding/hex"
	"os"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/gpuobj/gpuobj/container/reftool"
)

func TestMain(m *testing.M) {
	programs := map[string]func(){"gpuobj": main}
	for _, tool := range dropIns {
		programs[tool.name] = main
	}
	testscript.Main(m, programs)
}

// TestScripts runs testdata/*.txtar, where gpuobj and its drop-ins are on PATH.
// Beside testscript's own commands, a script has:
//
//	status N PROGRAM ARG...   run a program that must exit with N
//	ref TOOL ARG...           run a reference tool, or skip the script if it is missing
//	unhex FILE DIGITS...      write bytes
func TestScripts(t *testing.T) {
	// TestMain put the drop-ins first on PATH. Scripts keep them, but they are no reference.
	scriptPath := os.Getenv("PATH")
	_, outerPath, _ := strings.Cut(scriptPath, string(os.PathListSeparator))
	os.Setenv("PATH", outerPath)
	t.Cleanup(func() { os.Setenv("PATH", scriptPath) })
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"status": scriptStatus,
			"ref":    scriptRef,
			"unhex":  scriptUnhex,
		},
		Setup: func(env *testscript.Env) error {
			env.Setenv("PATH", scriptPath)
			env.Values[testKey{}] = env.T()
			return nil
		},
	})
}

func TestALinkMayHaveAnyCase(t *testing.T) {
	defer func(usual string) { program = usual }(program)
	if err := run([]string{"bin/DXC.EXE", "-T", "ps_6_0"}); err == nil || !strings.Contains(err.Error(), "no input file") {
		t.Errorf("got %v, want dxc to ask for an input", err)
	}
}

type testKey struct{}

func scriptStatus(ts *testscript.TestScript, _ bool, args []string) {
	got := "0"
	if err := ts.Exec(args[1], args[2:]...); err != nil {
		got = strings.TrimPrefix(err.Error(), "exit status ")
	}
	if got != args[0] {
		ts.Fatalf("exit status %s, want %s", got, args[0])
	}
}

func scriptRef(ts *testscript.TestScript, mustFail bool, args []string) {
	path := reftool.Path(ts.Value(testKey{}).(testing.TB), args[0])
	if err := ts.Exec(path, args[1:]...); (err != nil) != mustFail {
		ts.Fatalf("%s: unexpected result: %v", args[0], err)
	}
}

func scriptUnhex(ts *testscript.TestScript, _ bool, args []string) {
	data, err := hex.DecodeString(strings.Join(args[1:], ""))
	ts.Check(err)
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), data, 0o666))
}
