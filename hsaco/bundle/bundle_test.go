package bundle_test

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gpuobj/gpuobj/container"
	"github.com/gpuobj/gpuobj/container/compress"
	"github.com/gpuobj/gpuobj/container/reftool"
	"github.com/gpuobj/gpuobj/hsaco"
	"github.com/gpuobj/gpuobj/hsaco/bundle"
)

func TestMain(m *testing.M) {
	if err := errors.Join(flag.Set("rapid.seed", "1"), flag.Set("rapid.nofailfile", "true")); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

const (
	hostID   = "host-x86_64-unknown-linux-gnu-"
	deviceID = "hipv4-amdgcn-amd-amdhsa--gfx1100"
)

func Example() {
	b := &bundle.Bundle{
		Entries:     []bundle.Entry{{ID: hostID}, {ID: deviceID, Data: []byte("a code object")}},
		Compression: &bundle.Compression{Version: 3, Method: compress.Zstd},
	}
	data, err := b.MarshalBinary()
	if err != nil {
		log.Fatal(err)
	}
	if b, err = bundle.Parse(data); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s: %s\n", b.Entries[1].ID, b.Entries[1].Data)
	// Output: hipv4-amdgcn-amd-amdhsa--gfx1100: a code object
}

func drawBundle(t *rapid.T) *bundle.Bundle {
	someBytes := rapid.SliceOfN(rapid.Byte(), 0, 20)
	b := &bundle.Bundle{Align: rapid.SampledFrom([]uint64{0, 1, 8}).Draw(t, "align")}
	for range rapid.IntRange(0, 3).Draw(t, "entries") {
		b.Entries = append(b.Entries, bundle.Entry{
			ID: rapid.String().Draw(t, "id"), Data: someBytes.Draw(t, "data"), Padding: someBytes.Draw(t, "padding"),
		})
	}
	if version := rapid.Uint16Range(0, 3).Draw(t, "version"); version > 0 {
		b.Compression = &bundle.Compression{Version: version}
	}
	return b
}

func TestSectionsComeBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		list := []bundle.Placed{{Bundle: drawBundle(t)}, {Offset: 1 << 15, Bundle: drawBundle(t)}}
		data, err := bundle.MarshalSection(list, 0)
		if err != nil {
			t.Fatal(err)
		}
		parsed, err := bundle.ParseSection(data, 0)
		if err != nil || len(parsed) != len(list) {
			t.Fatalf("%d bundles, %v", len(parsed), err)
		}
		for i, p := range list {
			for j, e := range p.Entries {
				if got := parsed[i].Entries[j]; got.ID != e.ID || !bytes.Equal(got.Data, e.Data) {
					t.Fatalf("got %+v, want %+v", got, e)
				}
			}
		}
		if again, err := bundle.MarshalSection(parsed, 0); err != nil || !bytes.Equal(again, data) {
			t.Fatalf("the section does not come back: %v", err)
		}
	})
}

func TestBundleCannotRunIntoTheNext(t *testing.T) {
	b := &bundle.Bundle{Align: 1, Entries: []bundle.Entry{{Data: make([]byte, 44)}}}
	_, err := bundle.MarshalSection([]bundle.Placed{{Bundle: b}, {Offset: 64, Bundle: b}}, 0)
	if err == nil || !strings.Contains(err.Error(), "needs 100 bytes, but the next one leaves it 64") {
		t.Errorf("got %v", err)
	}
}

func bundler(t *testing.T, args ...string) []byte {
	output := filepath.Join(t.TempDir(), "output")
	reftool.Run(t, nil, "clang-offload-bundler", append(args, "--type=o", "--output="+output)...)
	data, err := os.ReadFile(output)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestAgainstClang(t *testing.T) {
	inputs := []string{"--input=" + reftool.File(t, "host", nil), "--input=" + reftool.File(t, "device", []byte("before"))}
	for _, flag := range []string{"--bundle-align=1", "--bundle-align=4096", "--compress"} {
		data := bundler(t, append(inputs, flag, "--targets="+hostID+","+deviceID)...)
		b, err := bundle.Parse(data)
		if err != nil {
			t.Fatal(err)
		}
		if again, err := b.MarshalBinary(); err != nil || !bytes.Equal(again, data) {
			t.Fatalf("%s: the bundle does not come back: %v", flag, err)
		}
		b.Entries[1].Data = []byte("after the edit")
		unbundlesAsEdited(t, b)
	}
	for version := range uint16(3) {
		for _, method := range []compress.Method{compress.Zlib, compress.Zstd} {
			unbundlesAsEdited(t, &bundle.Bundle{
				Entries:     []bundle.Entry{{ID: hostID}, {ID: deviceID, Data: []byte("new")}},
				Compression: &bundle.Compression{Version: version + 1, Method: method},
			})
		}
	}
}

func unbundlesAsEdited(t *testing.T, b *bundle.Bundle) {
	t.Helper()
	data, err := bundle.MarshalSection([]bundle.Placed{{Bundle: b}}, 1<<14)
	if err != nil {
		t.Fatal(err)
	}
	if got := bundler(t, "--unbundle", "--targets="+deviceID, "--input="+reftool.File(t, "bundle", data)); !bytes.Equal(got, b.Entries[1].Data) {
		t.Errorf("clang unbundles %q", got)
	}
	if parsed, err := bundle.ParseSection(data, 0); err != nil || !bytes.Equal(parsed[0].Entries[1].Data, b.Entries[1].Data) {
		t.Errorf("the section does not read back: %v", err)
	}
}

func FuzzParse(f *testing.F) {
	for _, c := range []*bundle.Compression{nil, {Version: 1, Method: compress.Zstd}, {Version: 3}} {
		data, _ := (&bundle.Bundle{Align: 8, Entries: []bundle.Entry{{ID: "a", Data: []byte("data")}}, Compression: c}).MarshalBinary()
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if b, err := bundle.Parse(data); err == nil {
			if again, err := b.MarshalBinary(); err != nil || !bytes.Equal(again, data) {
				t.Fatalf("the bundle does not come back: %v", err)
			}
		}
	})
}

func BenchmarkRepack(b *testing.B) {
	packed := &bundle.Bundle{
		Entries:     []bundle.Entry{{ID: deviceID, Data: bytes.Repeat([]byte("some machine code "), 1<<14)}},
		Compression: &bundle.Compression{Version: 3, Method: compress.Zstd},
	}
	for b.Loop() {
		if _, err := packed.MarshalBinary(); err != nil {
			b.Fatal(err)
		}
	}
}

func TestCheck(t *testing.T) {
	entry := func(id, target string) bundle.Entry {
		parsed, err := hsaco.ParseTarget(target)
		if err != nil {
			t.Fatal(err)
		}
		data, err := (&hsaco.Object{Target: parsed}).MarshalBinary()
		if err != nil {
			t.Fatal(err)
		}
		return bundle.Entry{ID: id, Data: data}
	}
	const hip = "hipv4-amdgcn-amd-amdhsa--"
	for want, entries := range map[string][]bundle.Entry{
		"":                         {entry(hip+"gfx90a:xnack+", "gfx90a"), entry(hip+"gfx90a:xnack-", "gfx90a:xnack-")},
		"is for gfx90a:xnack-":     {entry(hip+"gfx90a", "gfx90a:xnack-")},
		"is gfx906, but":           {entry("hip-amdgcn-amd-amdhsa-gfx906+xnack", "gfx900")},
		"is gfx803, but":           {entry(hip+"fiji", "gfx900")},
		"earlier entry for gfx90a": {entry(hip+"gfx90a", "gfx90a"), entry(hip+"gfx90a:xnack+", "gfx90a")},
	} {
		findings := (&bundle.Bundle{Entries: entries}).Check()
		if len(findings) != min(len(want), 1) || want != "" && !strings.Contains(findings[0].Message, want) {
			t.Errorf("got %v, want %q", findings, want)
		}
	}
	data, err := (&bundle.Bundle{Compression: &bundle.Compression{Version: 2}}).MarshalBinary()
	if err != nil {
		t.Fatal(err)
	}
	for damage := range 2 {
		data[16] ^= byte(damage)
		if b, err := bundle.Parse(data); err != nil || len(b.Check()) != damage {
			t.Errorf("%d bits of the hash are wrong, and Check disagrees: %v", damage, err)
		}
	}
}

func TestBundlesOfASectionShareTheLimit(t *testing.T) {
	defer func(usual int) { container.DecompressedSize.Max = usual }(container.DecompressedSize.Max)
	container.DecompressedSize.Max = 2500
	one, err := (&bundle.Bundle{Trailer: make([]byte, 1000), Compression: &bundle.Compression{Version: 3}}).MarshalBinary()
	if err != nil {
		t.Fatal(err)
	}
	for count, refused := range map[int]bool{2: false, 3: true} {
		_, err := bundle.ParseSection(bytes.Repeat(one, count), 0)
		if _, over := errors.AsType[*container.LimitError](err); over != refused {
			t.Errorf("%d bundles: %v", count, err)
		}
	}
}
