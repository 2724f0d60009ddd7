package dxbc

import (
	"bytes"
	"crypto/md5"
	"encoding/binary"
	"errors"
	"flag"
	"os"
	"os/exec"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gpuobj/gpuobj/container"
	"github.com/gpuobj/gpuobj/container/reftool"
)

func TestMain(m *testing.M) {
	if err := errors.Join(flag.Set("rapid.seed", "1"), flag.Set("rapid.nofailfile", "true")); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

func marshal(t rapid.TB, c *Container) []byte {
	t.Helper()
	data, err := c.MarshalBinary()
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func mustParse(t rapid.TB, data []byte) *Container {
	t.Helper()
	c, err := Parse(data)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

// forget clears what Parse records of the values that are computed, so that bodies compare equal.
func forget(v reflect.Value) {
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface:
		forget(v.Elem())
	case reflect.Slice:
		for i := range v.Len() {
			forget(v.Index(i))
		}
	case reflect.Struct:
		if d, ok := v.Addr().Interface().(*Derived[uint32]); ok && !d.Stated {
			*d = Derived[uint32]{}
		}
		for _, field := range v.Fields() {
			forget(field)
		}
	}
}

func TestBodiesSurvive(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m := maker{t}
		want := New(some(m, 6, m.part)...)
		data := marshal(t, want)
		got := mustParse(t, data)
		if !bytes.Equal(marshal(t, got), data) || got.Checksum.Stated || got.Damage != nil {
			t.Fatalf("the container is not read as it was written: %+v", got)
		}
		for i, p := range got.Parts {
			if psv, ok := p.Body.(*PSV); ok { // the layouts may coincide
				psv.NameLayout = want.Parts[i].Body.(*PSV).NameLayout
			}
			if forget(reflect.ValueOf(p.Body)); p.Original != nil || !reflect.DeepEqual(p.Body, want.Parts[i].Body) {
				t.Fatalf("%s: got %+v\nwant %+v\n%v", p.Name, p.Body, want.Parts[i].Body, p.Damage)
			}
		}
	})
}

// rebuilds checks that whatever Parse accepts is written back exactly.
func rebuilds(t rapid.TB, data []byte) {
	if c, err := Parse(data); err == nil && !bytes.Equal(marshal(t, c), data) {
		t.Fatalf("got %x\nwant %x", marshal(t, c), data)
	}
}

func TestDamageSurvives(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m := maker{t}
		whole := marshal(t, New(m.part(), m.part()))
		for range 40 {
			data := slices.Clone(whole)
			data[len(data)-1-m.below(len(data))] = m.byte(256)
			rebuilds(t, data)
			rebuilds(t, data[:m.below(len(data))])
		}
	})
}

func samples() (files [][]byte) {
	generator := rapid.Custom(func(t *rapid.T) []byte { return marshal(t, New(maker{t}.part(), maker{t}.part())) })
	for seed := range 40 {
		files = append(files, generator.Example(seed))
	}
	return files
}

func FuzzParse(f *testing.F) {
	for _, data := range samples() {
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) { rebuilds(t, data) })
}

// The last block takes one of two shapes, by the length.
func TestChecksumAgainstWine(t *testing.T) {
	tool := reftool.Path(t, "vkd3d-compiler")
	accepts := func(data []byte) bool {
		return exec.CommandContext(t.Context(), tool, "-o", os.DevNull, reftool.File(t, "in.dxbc", data)).Run() == nil
	}
	const emptyComputeShader = "\x50\x00\x05\x00\x03\x00\x00\x00\x3e\x00\x00\x01"
	for _, n := range []int{0, 7, 8, 15, 16, 17, 100} {
		data := marshal(t, New(Part{Name: "SHEX", Body: Raw(emptyComputeShader)}, Part{Name: "PRIV", Body: make(Raw, n)}))
		if !accepts(data) {
			t.Errorf("a container of %d bytes is refused", len(data))
		}
		if data[checksumOffset]++; accepts(data) {
			t.Errorf("a wrong checksum is accepted")
		}
	}
}

func TestHashFollowsTheProgram(t *testing.T) {
	for flags, covered := range map[HashFlags]string{0: "new code", HashIncludesSource: "debug"} {
		c := mustParse(t, marshal(t, New(
			Part{Name: "HASH", Body: &Hash{Flags: flags}},
			Part{Name: "ILDB", Body: &Program{Bitcode: []byte("debug")}},
			Part{Name: "DXIL", Body: &Program{Bitcode: []byte("code")}})))
		Find[*Program](c, "DXIL").Bitcode = []byte("new code")
		if want := md5.Sum([]byte(covered)); !bytes.Contains(marshal(t, c), want[:]) {
			t.Errorf("with flags %d the hash is not that of %q", flags, covered)
		}
	}
}

func TestStrippingDebugInfoKeepsTheHash(t *testing.T) {
	c := New(Part{Name: "HASH", Body: &Hash{Flags: HashIncludesSource}},
		Part{Name: "ILDB", Body: &Program{Bitcode: []byte("debug")}}, Part{Name: "DXIL", Body: new(Program)})
	if err := c.RemoveSections(func(name string) bool { return name == "ILDB" }); err != nil {
		t.Fatal(err)
	}
	data, mismatches, _ := c.Encode()
	if want := md5.Sum([]byte("debug")); !bytes.Contains(data, want[:]) || mismatches != nil {
		t.Errorf("got %x, %v", data, mismatches)
	}
}

func TestStatedValuesWin(t *testing.T) {
	c := New(Part{Name: "RTS0", Body: &RootSignature{ParameterCount: State[uint32](9)}, Size: State[uint32](28)})
	data, mismatches, err := c.Encode()
	if err != nil || len(mismatches) != 2 || mismatches[0].String() != "NumRootParameters is stated as 9, but computes to 0" {
		t.Fatalf("got %v, %v", mismatches, err)
	}
	if part := data[36:]; len(part) != 8+28 || part[4] != 28 || part[12] != 9 {
		t.Errorf("got %x", part)
	}
}

func TestOriginalYieldsToAnEdit(t *testing.T) {
	var foreign container.Writer // a signature whose name lies before its row
	for _, word := range []uint32{1, 12, 'A', 8, 0, 0, 3, 0, 15} {
		foreign.U32(word)
	}
	data := marshal(t, New(Part{Name: "ISGN", Body: Raw(foreign)}))
	c := mustParse(t, data)
	if c.Parts[0].Original == nil || !bytes.Equal(marshal(t, c), data) {
		t.Fatalf("the layout is lost: %+v", c.Parts[0])
	}
	Find[*Signature](c, "ISGN").Parameters[0].Name = "LONGER"
	got := Find[*Signature](mustParse(t, marshal(t, c)), "ISGN")
	if want := []Parameter{{Name: "LONGER", Type: ComponentFloat32, Mask: 15}}; !slices.Equal(got.Parameters, want) {
		t.Errorf("got %+v", got)
	}
}

func TestCircularTypeIsDamage(t *testing.T) {
	pointer := Type{Name: "p", Pointee: &Type{}}
	data := marshal(t, New(Part{Name: "RDEF", Body: &Definitions{
		Major: 5, Buffers: []Buffer{{Variables: []Variable{{Type: pointer}}}},
	}}))
	const content, typeSize, pointeeField = 44, 36, 16
	self := len(data) - typeSize
	binary.LittleEndian.PutUint32(data[self+pointeeField:], uint32(self-content))
	if damage := mustParse(t, data).Parts[0].Damage; damage == nil || !strings.Contains(damage.Error(), "types nest") {
		t.Errorf("got %v", damage)
	}
}

func TestALargeContainerNestsLessDeeply(t *testing.T) {
	data := marshal(t, New(Part{Name: "PRIV", Body: make(Raw, container.NestedSize.Max/3)}))
	for range 3 {
		data = marshal(t, New(Part{Name: "LIBF", Body: Raw(data)}))
	}
	c, err := Parse(data)
	if err != nil {
		t.Fatal(err)
	}
	over, _ := errors.AsType[*container.LimitError](c.Parts[0].Nested()[0].Parts[0].Damage)
	if over == nil || over.Limit != container.NestedSize || !bytes.Equal(marshal(t, c), data) {
		t.Errorf("the third level has the fault %v, or does not come back", over)
	}
}

func TestSourcesAreCountedTogether(t *testing.T) {
	defer func(usual container.Limit) { container.PackedSources = usual }(container.PackedSources)
	container.PackedSources.Max = 1500
	sources := Part{Name: "SRCI", Body: &SourceInfo{
		Compression: CompressionZlib, Files: []SourceFile{{Name: "a.hlsl", Content: string(make([]byte, 1000))}},
	}}
	data := marshal(t, New(sources, sources))
	c, err := Parse(data)
	if err != nil {
		t.Fatal(err)
	}
	if c.Parts[0].Damage != nil || !container.IsLimit(c.Parts[1].Damage) || !bytes.Equal(marshal(t, c), data) {
		t.Errorf("the faults are %v and %v, or the container does not come back", c.Parts[0].Damage, c.Parts[1].Damage)
	}
}

func TestNestingIsBounded(t *testing.T) {
	data := marshal(t, New())
	for range 2 * container.ContainerDepth.Max {
		data = marshal(t, New(Part{Name: "LIBF", Body: Raw(data)}))
	}
	rebuilds(t, data)
	depth, c := 0, mustParse(t, data)
	for ; c.Parts[0].Damage == nil; depth++ {
		c = c.Parts[0].Nested()[0]
	}
	if depth != container.ContainerDepth.Max {
		t.Errorf("%d containers were opened", depth)
	}
}

func TestUnwritable(t *testing.T) {
	for want, p := range map[string]Part{
		"does not have four bytes": {Name: "DX"},
		"contains a zero byte":     {Name: "ILDN", Body: &DebugName{Name: "a\x00"}},
		"has a stream":             {Name: "OSGN", Body: &Signature{Parameters: []Parameter{{Stream: 1}}}},
		"256 does not fit":         {Name: "PSV0", Body: &PSV{Version: 1, Inputs: make([]Element, 256)}},
		"has to keep its size":     {Name: "FX10", Body: &Effect{{Records: []byte{1, 0, 0, 0}, Shader: New()}}},
		"over the limit":           {Name: "PRIV", Size: State[uint32](1 << 31)},
	} {
		if _, err := New(p).MarshalBinary(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func BenchmarkParse(b *testing.B) {
	files := samples()
	for b.Loop() {
		for _, data := range files {
			mustParse(b, data)
		}
	}
}

func BenchmarkMarshal(b *testing.B) {
	c := New(Part{Name: "HASH", Body: new(Hash)}, Part{Name: "DXIL", Body: &Program{Bitcode: make([]byte, 128<<10)}})
	for b.Loop() {
		b.SetBytes(int64(len(marshal(b, c))))
	}
}
