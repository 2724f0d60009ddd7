package container_test

import (
	"errors"
	"fmt"
	"testing"

	"github.com/gpuobj/gpuobj/container"
)

func ExampleCursor() {
	var w container.Writer
	w.U32(7)
	w.CString("main")
	w.Align(4, 0xAB)

	c := container.NewCursor("record", w, 0x100)
	fmt.Println(c.U32(), c.CString(), c.U64())
	fmt.Println(c.Err())
	// Output:
	// 7 main 0
	// record at offset 0x109: 8 bytes are needed, but 3 remain
}

func TestTextKeepsItsPiecesInOrderUpToTheLimit(t *testing.T) {
	for _, limit := range []*container.Limit{&container.FileSize, &container.ListingSize} {
		t.Run(limit.Name, func(t *testing.T) {
			defer func(usual container.Limit) { *limit = usual }(*limit)
			limit.Max = 10_000
			var text container.Text
			var want []byte
			text.Expect(100)
			for i := 0; ; i++ {
				line := fmt.Appendf(nil, "%*d\n", i%50, i)
				if err := text.Append(line); err != nil {
					if !container.IsLimit(err) || len(want)+len(line) <= limit.Max || text.String() != string(want) {
						t.Errorf("got %v after %d bytes, and the text\n%s", err, len(want), text.String())
					}
					return
				}
				if want = append(want, line...); len(want) > limit.Max {
					t.Fatalf("the text has %d bytes", len(want))
				}
			}
		})
	}
}

func TestDetect(t *testing.T) {
	elf := func(machine string) string { return container.MagicELF + string(make([]byte, 14)) + machine }
	for data, want := range map[string]container.Format{
		"": container.Unknown, "DXB": container.Unknown, "DXBC": container.DXContainer,
		"\x03\x02\x23\x07": container.SPIRV, "\x07\x23\x02\x03": container.SPIRV,
		elf("\xe0\x00"): container.AMDGPU, elf("\x3e\x00"): container.HostELF, elf(""): container.HostELF,
		"CCOB": container.Bundle, "BC\xc0\xde": container.Bitcode,
	} {
		if got := container.Detect([]byte(data)); got != want {
			t.Errorf("Detect(%q) = %v, want %v", data, got, want)
		}
	}
}

func TestCursorKeepsItsFirstError(t *testing.T) {
	for name, read := range map[string]func(*container.Cursor){
		"negative length": func(c *container.Cursor) { c.Bytes(-1) },
		"huge count":      func(c *container.Cursor) { c.Count(1<<63, 2) },
		"seek past end":   func(c *container.Cursor) { c.Seek(5) },
		"open string":     func(c *container.Cursor) { c.CString() },
	} {
		c := container.NewCursor("data", []byte("abcd"), 16)
		c.U8()
		read(c)
		if c.U8() != 0 || c.Len() != 0 {
			t.Errorf("%s: reading went on", name)
		}
		if err, ok := errors.AsType[*container.Error](c.Err()); !ok || err.Offset != 17 {
			t.Errorf("%s: got %v, want an error at offset 17", name, c.Err())
		}
	}
}

func TestLimit(t *testing.T) {
	limit := container.Limit{Name: "size", Max: 10}
	for n, refused := range map[int]bool{-1: true, 0: false, 10: false, 11: true} {
		if err := limit.Check(n); (err != nil) != refused {
			t.Errorf("Check(%d) = %v", n, err)
		}
	}
}
