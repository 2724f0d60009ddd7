package hsacodoc_test

import (
	"bytes"
	"encoding/binary"
	"slices"
	"testing"

	"github.com/gpuobj/gpuobj/hsaco/elfobj"
	"github.com/gpuobj/gpuobj/yamlconv"
	"github.com/gpuobj/gpuobj/yamlconv/inspect"
)

// No offset, count or index in the headers makes a reader panic, or a dump lose bytes.
func TestHeaderFields(t *testing.T) {
	const sectionsAt, segmentCount, sectionCount, names, linkAt, infoAt = 40, 56, 60, 62, 40, 44
	for _, sample := range []string{kernel, kernel + "Relocatable: true\n", host("ET_REL", "")} {
		intact := build(t, sample)
		table, count := int(binary.LittleEndian.Uint64(intact[sectionsAt:])), intact[sectionCount]
		try := func(change func(data []byte)) {
			data := slices.Clone(intact)
			change(data)
			if document := dump(t, data, yamlconv.DumpOptions{}); !bytes.Equal(build(t, document), data) {
				t.Fatalf("this document builds other bytes:\n%s", document)
			}
			_, _ = inspect.Summarize(data)
			_, _ = inspect.Check(data)
			_, _ = yamlconv.Disassemble(data)
			if f, err := elfobj.Parse(data); err == nil {
				_ = f.AddSection(".added", nil)
				_ = elfobj.ByName{File: f}.RemoveSections(func(name string) bool { return name != ".text" })
				_ = elfobj.ByName{File: f}.UpdateSection(".text", nil)
			}
		}
		for _, value := range []byte{0, 1, count - 1, count, 0xff} {
			fields := []int{segmentCount, sectionCount, names}
			for i := range int(count) {
				fields = append(fields, table+i*elfobj.SectionHeaderSize+linkAt, table+i*elfobj.SectionHeaderSize+infoAt)
			}
			for _, at := range fields {
				try(func(data []byte) { data[at] = value })
			}
			try(func(data []byte) { // no sections, but their names
				clear(data[sectionsAt:][:8])
				data[sectionCount], data[names] = 0, value
			})
		}
		for i := range int(count) { // a section's header in place of the null one
			try(func(data []byte) {
				moved := data[table+i*elfobj.SectionHeaderSize:][:elfobj.SectionHeaderSize]
				copy(data[table:], moved)
				clear(moved)
			})
		}
	}
}
