package pdb_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/gpuobj/gpuobj/container/reftool"
	"github.com/gpuobj/gpuobj/dxbc"
	"github.com/gpuobj/gpuobj/dxbc/pdb"
)

func Example() {
	sources := &dxbc.SourceInfo{Files: []dxbc.SourceFile{{Name: "main.hlsl", Content: "void main() {}"}}}
	data, err := pdb.New(dxbc.New(dxbc.Part{Name: "SRCI", Body: sources})).MarshalBinary()
	if err != nil {
		panic(err)
	}

	f, err := pdb.Parse(data)
	if err != nil {
		panic(err)
	}
	for _, file := range dxbc.Find[*dxbc.SourceInfo](f.Container, "SRCI").Files {
		fmt.Println(file.Name+":", file.Content)
	}
	// Output: main.hlsl: void main() {}
}

// sample returns a database whose container has size bytes of private data, and that container.
func sample(t testing.TB, size int) (database, shader []byte) {
	t.Helper()
	c := dxbc.New(
		dxbc.Part{Name: "HASH", Body: &dxbc.Hash{Digest: dxbc.State(dxbc.Digest{0xAB, 15: 0xCD})}},
		dxbc.Part{Name: "PRIV", Body: dxbc.Raw(bytes.Repeat([]byte("abc"), size)[:size])})
	shader, _ = c.MarshalBinary()
	database, err := pdb.New(c).MarshalBinary()
	if err != nil {
		t.Fatal(err)
	}
	return database, shader
}

func TestAgainstLLVM(t *testing.T) {
	for _, size := range []int{0, 1000, 100_000} { // the last has a directory of two blocks
		database, shader := sample(t, size)
		in, out := reftool.File(t, "in.pdb", database), filepath.Join(t.TempDir(), "stream")
		reftool.Run(t, nil, "llvm-pdbutil", "export", "--stream=5", "--out="+out, in)
		if got, _ := os.ReadFile(out); !bytes.Equal(got, shader) {
			t.Errorf("LLVM finds %d bytes that are not the container's %d", len(got), len(shader))
		}
	}
}

func TestScatteredBlocks(t *testing.T) {
	// Move the directory to a new last block.
	const block = pdb.UsualBlockSize
	data, _ := sample(t, 10)
	binary.LittleEndian.PutUint32(data[3*block:], uint32(len(data)/block))
	data = append(data, data[4*block:5*block]...)
	clear(data[4*block : 5*block])

	f, err := pdb.Parse(data)
	if err != nil || f.GUID.Stated || f.GUID.Value[0] != 0xAB {
		t.Fatalf("got %+v, %v", f, err)
	}
	if same, _ := f.MarshalBinary(); !bytes.Equal(same, data) {
		t.Error("the layout is lost")
	}
	f.Container.Part("PRIV").Body = dxbc.Raw("abcab")
	want, _ := sample(t, 5)
	if edited, _ := f.MarshalBinary(); !bytes.Equal(edited, want) {
		t.Error("the edit does not win")
	}
}

func rebuilds(t *testing.T, data []byte) {
	if f, err := pdb.Parse(data); err == nil {
		if got, err := f.MarshalBinary(); !bytes.Equal(got, data) {
			t.Fatalf("%x is not rebuilt: %v", data, err)
		}
	}
}

func TestDamageSurvives(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	whole, _ := sample(t, 600)
	for range 3000 {
		data := slices.Clone(whole)
		data[random.IntN(len(data)/512)*512+random.IntN(64)] = byte(random.Uint32()) >> random.IntN(8)
		rebuilds(t, data)
	}
}

func FuzzParse(f *testing.F) {
	data, _ := sample(f, 10)
	f.Add(data)
	f.Fuzz(rebuilds)
}

func BenchmarkParse(b *testing.B) {
	data, _ := sample(b, 1<<20)
	b.SetBytes(int64(len(data)))
	for b.Loop() {
		if _, err := pdb.Parse(data); err != nil {
			b.Fatal(err)
		}
	}
}
