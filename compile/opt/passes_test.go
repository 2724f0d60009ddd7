package opt_test

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/compile/llvm"
	"github.com/gpuobj/gpuobj/compile/opt"
)

var update = flag.Bool("update", false, "rewrite the expected output in testdata")

func infallible(pass func(*ir.Module)) func(*ir.Module) error {
	return func(m *ir.Module) error {
		pass(m)
		return nil
	}
}

func eachFunction(pass func(*ir.Function)) func(*ir.Module) error {
	return infallible(func(m *ir.Module) {
		for _, f := range m.Definitions() {
			opt.Prune(f)
			pass(f)
		}
	})
}

var passes = map[string]func(*ir.Module) error{
	"accesses":   eachFunction(opt.SplitAccesses),
	"deadloops":  eachFunction(func(f *ir.Function) { opt.DeadLoops(f) }),
	"rounds":     func(m *ir.Module) error { return opt.Optimize(m, opt.Options{}) },
	"breaks":     infallible(func(m *ir.Module) { opt.KeepWavesInLoops(m, "true") }),
	"cfg":        eachFunction(opt.SimplifyCFG),
	"copies":     eachFunction(func(f *ir.Function) { opt.ForwardCopies(f) }),
	"deadcode":   eachFunction(opt.DeadCode),
	"exits":      eachFunction(opt.DedicateExits),
	"fold":       eachFunction(opt.Simplify),
	"inline":     opt.Inline,
	"intrinsics": infallible(opt.Intrinsics),
	"localize":   infallible(opt.Localize),
	"numbering":  eachFunction(func(f *ir.Function) { opt.NumberValues(f) }),
	"precise":    eachFunction(opt.SpreadPrecise),
	"promote":    eachFunction(func(f *ir.Function) { opt.Promote(f) }),
	"scalarize":  eachFunction(func(f *ir.Function) { opt.Scalarize(f); opt.DeadCode(f) }),
	"sroa":       eachFunction(func(f *ir.Function) { opt.SplitVariables(f) }),
	"unroll":     func(m *ir.Module) error { return opt.Optimize(m, opt.Options{Structured: true}) },
}

// TestPasses runs each pass on its archive in testdata, where every input is followed
// by the expected output or error.
func TestPasses(t *testing.T) {
	for name, pass := range passes {
		path := filepath.Join("testdata", name+".txtar")
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for i := 0; i < len(archive.Files); i += 2 {
			input, want := archive.Files[i], &archive.Files[i+1]
			t.Run(name+"/"+input.Name, func(t *testing.T) {
				got := run(t, pass, string(input.Data))
				if *update {
					want.Data = []byte(got)
				} else if got != string(want.Data) {
					t.Errorf("got:\n%s\nwant:\n%s", got, want.Data)
				}
			})
		}
		if *update {
			if err := os.WriteFile(path, txtar.Format(archive), 0o644); err != nil {
				t.Fatal(err)
			}
		}
	}
}

func parse(t *testing.T, text string) *ir.Module {
	t.Helper()
	m, err := llvm.Parse("in.ll", text)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func run(t *testing.T, pass func(*ir.Module) error, text string) string {
	m := parse(t, text)
	if err := pass(m); err != nil {
		return err.Error() + "\n"
	}
	if err := ir.Verify(m); err != nil {
		t.Error(err)
	}
	return strings.TrimSpace(llvm.Print(m)) + "\n"
}
