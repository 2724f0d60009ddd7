package inspect_test

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/gpuobj/gpuobj/container"
	"github.com/gpuobj/gpuobj/yamlconv/inspect"
)

func names(files []container.File) (list []string) {
	for _, f := range files {
		list = append(list, f.Name)
	}
	return list
}

func TestExtractChoosesCodeObjects(t *testing.T) {
	data := sample(t, "bundle")
	for want, targets := range map[inspect.Selection]string{
		{}:                                  "gfx90a:xnack- gfx1100",
		{Target: "GFX90A"}:                  "gfx90a:xnack-",
		{Target: "gfx90a:xnack-"}:           "gfx90a:xnack-",
		{Kernel: "fill"}:                    "gfx90a:xnack- gfx1100",
		{Kernel: "scan"}:                    "gfx90a:xnack-",
		{Kernel: "fill", Target: "gfx1100"}: "gfx1100",
	} {
		var got []string
		for _, f := range must(inspect.Extract(data, want))(t) {
			got = append(got, summary(t, f.Data).Target)
		}
		if strings.Join(got, " ") != targets {
			t.Errorf("%+v: got %q", want, got)
		}
	}
	for want, says := range map[inspect.Selection]string{
		{Target: "gfx110"}:                  "no binary for gfx110; the file has gfx1100, gfx90a:xnack-",
		{Target: "gfx90a:xnack+"}:           "no binary for",
		{Kernel: "scan", Target: "gfx1100"}: "no kernel scan; the file has fill",
		{Sources: true}:                     "no embedded source",
	} {
		if _, err := inspect.Extract(data, want); !errors.Is(err, inspect.ErrNothing) || !strings.Contains(err.Error(), says) {
			t.Errorf("%+v: got %v", want, err)
		}
	}
	text := must(inspect.Extract(data, inspect.Selection{Target: "gfx1100", Part: ".text"}))(t)
	if len(text) != 1 || !bytes.HasPrefix(text[0].Data, []byte{0x00, 0x00, 0xB0, 0xBF}) { // s_endpgm
		t.Errorf("got %v", text)
	}
}

func TestExtractAPart(t *testing.T) {
	data := sample(t, "pixel")
	raw := must(inspect.Extract(data, inspect.Selection{Part: "rts0"}))(t)[0].Data
	wrapped := must(inspect.Extract(data, inspect.Selection{Part: "RTS0", Wrap: true}))(t)[0].Data
	s := summary(t, wrapped)
	if !bytes.Contains(data, raw) || !bytes.HasSuffix(wrapped, raw) || len(wrapped) != len(raw)+44 ||
		s.Properties["Checksum"] != "signed" || !slices.Equal(s.RootSignature, summary(t, data).RootSignature) {
		t.Errorf("got %d bytes, and %+v", len(raw), s)
	}
}

func TestExtractSources(t *testing.T) {
	for _, name := range []string{"pixel", "vulkan"} {
		files := must(inspect.Extract(sample(t, name), inspect.Selection{Sources: true}))(t)
		if len(files) != 1 || !bytes.HasPrefix(files[0].Data, []byte("struct Light {")) || !bytes.HasSuffix(files[0].Data, []byte("}\n")) {
			t.Errorf("%s: got %q", name, files)
		}
	}
}

func TestNamesFromAFileAreMadeSafe(t *testing.T) {
	cases := [][2]string{
		{"../../etc/passwd", "etc/passwd"}, {"/etc/passwd", "etc/passwd-2"}, {`C:\Users\a\..\b.hlsl`, "Users/a/b.hlsl"},
		{`\\server\share\x`, "server/share/x"}, {"..", "_"}, {".git/config", "_.git/config"}, {"a\x1b[2J:b", "a_[2J_b"},
		{"nul.hlsl", "_nul.hlsl"}, {"A.hlsl", "A.hlsl"}, {"a.HLSL", "a-2.HLSL"}, {"etc", "etc-2"}, {"A.hlsl/x", "A-3.hlsl/x"},
	}
	code, want := "--- !spirv\nCode: |\n", []string{}
	for i, c := range cases {
		quoted := strings.NewReplacer(`\`, `\\`, "\x1b", "\t").Replace(c[0])
		code, want = code+fmt.Sprintf("  %%%d = OpString \"%s\"\n  OpSource HLSL 600 %%%[1]d \"text\"\n", i+1, quoted), append(want, c[1])
	}
	if got := names(must(inspect.Extract(build(t, code), inspect.Selection{Sources: true}))(t)); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
