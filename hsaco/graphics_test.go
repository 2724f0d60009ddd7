package hsaco_test

import (
	"bytes"
	"debug/elf"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/gpuobj/gpuobj/container"
	"github.com/gpuobj/gpuobj/container/reftool"
	"github.com/gpuobj/gpuobj/hsaco"
	"github.com/gpuobj/gpuobj/hsaco/elfobj"
)

func TestShaderOutgrowsItsRegisters(t *testing.T) {
	for _, abi := range []hsaco.ABI{hsaco.PAL, hsaco.Mesa} {
		o := newObject(t, "gfx900", "v_mov_b32 v3, 0\ns_endpgm")
		o.ABI, o.Relocatable, o.Kernels[0].Stage = abi, true, hsaco.PS
		grown := rewrite(t, parse(t, link(t, o)), func(text string) string { return strings.Replace(text, "v3", "v4", 1) })
		_, err := grown.MarshalBinary()
		wantError(t, err, "needs 5 VGPRs")
	}
}

// fromAMDsCompiler returns a gfx700 pipeline with the habits of AMD's own shader compiler: no section is aligned, the
// entry point is local, the symbol table counts no locals, a relocation has no symbol, and unused operands are not zero.
func fromAMDsCompiler(t failer, code []uint32) []byte {
	const computeRSRC1, fourVGPRs = 0x2e12, 0
	const names = "\x00.shstrtab\x00.text\x00.data\x00.rel.data\x00.strtab\x00.symtab\x00.note\x00"
	text, symbols := elfobj.EncodeWords(code), make(container.Writer, elfobj.SymbolSize)
	entry := elfobj.Symbol{NameAt: 1, Type: elf.STT_FUNC, Section: 2, Size: uint64(len(text))}
	entry.Encode(&symbols)
	metadata := elfobj.Note{Name: "AMD", Type: hsaco.NotePALMetadata, Desc: elfobj.EncodeWords([]uint32{computeRSRC1, fourVGPRs})}
	f := elfobj.File{
		Header: elfobj.Header{OSABI: 65, Type: elf.ET_REL, Machine: elf.EM_AMDGPU, Flags: 0x22, Names: 1},
		Sections: []*elfobj.Section{
			{},
			{Type: elf.SHT_STRTAB, Data: []byte(names)},
			{Type: elf.SHT_PROGBITS, Flags: elf.SHF_ALLOC | elf.SHF_EXECINSTR, Align: 256, Data: text},
			{Type: elf.SHT_PROGBITS, Flags: elf.SHF_ALLOC | elf.SHF_WRITE, Align: 32, Data: []byte("sixteen bytes...")},
			{Type: elf.SHT_REL, Info: 3, EntrySize: 16, Data: elfobj.EncodeWords([]uint32{0, 0, 12, 0})},
			{Type: elf.SHT_STRTAB, Data: []byte("\x00_amdgpu_cs_main\x00")},
			{Type: elf.SHT_SYMTAB, Link: 5, EntrySize: elfobj.SymbolSize, Data: symbols},
			{Type: elf.SHT_NOTE, Data: elfobj.EncodeNotes([]elfobj.Note{metadata}, 4)},
		},
	}
	nameAt, offset := 0, uint64(elfobj.HeaderSize)
	for _, s := range f.Sections[1:] {
		nameAt += strings.IndexByte(names[nameAt:], 0) + 1
		s.NameAt, s.Offset, s.Size = uint32(nameAt), offset, uint64(len(s.Data))
		offset += s.Size
	}
	f.SectionsAt = container.AlignUp(offset, 4)
	data, err := f.MarshalBinary()
	check(t, err)
	return data
}

func TestAPipelineFromAMDsCompilerCanBeEdited(t *testing.T) {
	const getPC, move, nop, end = 0xbe801f80, 0x7e060280, 0xbf800001, 0xbf810000
	data := fromAMDsCompiler(t, []uint32{getPC, move, end, 0, 0})
	grown := rewrite(t, parse(t, data), func(text string) string {
		const want = "s_getpc_b64 s[0:1] /* encoding: BE801F80 */\nv_mov_b32_e32 v3, 0\ns_endpgm\n.fill 2, 4, 0x00000000\n"
		if !strings.HasSuffix(text, want) {
			t.Errorf("the code is\n%s", text)
		}
		return strings.Replace(text, "s_endpgm", "s_nop 1\ns_endpgm", 1)
	})
	if !bytes.Equal(link(t, grown), fromAMDsCompiler(t, []uint32{getPC, move, nop, end, 0, 0})) {
		t.Error("the edited file is not what the compiler would have written")
	}
	_, err := rewrite(t, parse(t, data), strings.NewReplacer("v3", "v4").Replace).MarshalBinary()
	wantError(t, err, "needs 5 VGPRs")
}

func TestEachStageOfAPipelineHasItsOwnWaveSize(t *testing.T) {
	type stage struct {
		convention string
		lanes      int
	}
	for _, want := range [][]stage{{{"gs", 32}, {"ps", 64}}, {{"vs", 64}, {"ps", 32}}, {{"kernel", 32}}} {
		var source []byte
		for _, s := range want {
			source = fmt.Appendf(source, `define amdgpu_%s void @%[1]s() "target-features"="+wavefrontsize%d" { ret void }`, s.convention, s.lanes)
		}
		units, err := parse(t, reftool.Run(t, source, "llc", "-mtriple=amdgcn-amd-amdpal", "-mcpu=gfx1030", "-filetype=obj")).Units()
		check(t, err)
		var got []stage
		for _, u := range units {
			got = append(got, stage{u.Name, u.ISA.WaveSize})
		}
		if !slices.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}
