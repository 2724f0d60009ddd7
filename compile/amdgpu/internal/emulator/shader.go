package emulator

import (
	"bytes"
	"fmt"
	"io"

	"github.com/gpuobj/gpuobj/hsaco/isa"
)

// A shader has no runtime to give it buffers and images, so it runs in a world where every address and
// every descriptor is good. What it has not written there is a hash of where it looks.

// Shader is a pipeline stage or a callable function that needs no private memory.
type Shader struct {
	Target *isa.Target
	Code   []byte
	Trace  io.Writer // as in Dispatch
}

// Registers is the state in which one wave of a shader starts or ends.
type Registers struct {
	SGPRs []uint32
	VGPRs [][64]uint32
	Exec  uint64
}

// Outcome is all that can be seen of a shader's run.
type Outcome struct {
	// Registers holds the results. Exec is zero if the wave ended rather than returned.
	Registers
	// Effects has each export, texel and dword that the shader wrote, under a description of its place.
	Effects map[string]uint32
}

// world is what lies outside a shader.
type world struct {
	lines   map[uint64][]byte
	effects map[string]uint32
}

// Run runs one wave.
func (s Shader) Run(start Registers) (*Outcome, error) {
	const mostSGPRs, allDenormals, dx10Clamp, returnAddress = 13 << 6, 15 << 16, 1 << 21, 30
	k := &Kernel{Target: s.Target, descriptor: descriptor{Rsrc1: mostSGPRs | allDenormals | dx10Clamp, Rsrc3: 63}}
	k.descriptor.Rsrc1 |= uint32(256/vgprGranule(s.Target) - 1)
	m := &machine{
		Kernel: k, Dispatch: Dispatch{Trace: s.Trace}, memory: memory{{imageBase, s.Code}},
		decoded: map[uint64]*instruction{}, world: &world{map[uint64][]byte{}, map[string]uint32{}},
	}
	w, end := m.newWave(&workgroup{}, 0), imageBase+uint64(len(s.Code))
	w.setScalar(isa.Regs(isa.SGPR, returnAddress, 2), end)
	w.setScalar(w.execMask(), start.Exec)
	copy(w.scalars[:], start.SGPRs)
	copy(w.vgprs, start.VGPRs)
	for !w.ended && w.pc != end {
		if err := w.run(1); err != nil {
			return nil, err
		}
	}
	for address, line := range m.world.lines {
		for at, before := 0, freshLine(address); at < len(line); at += 4 {
			if !bytes.Equal(line[at:][:4], before[at:][:4]) {
				m.world.effects[fmt.Sprintf("memory %#x", address+uint64(at))] = le.Uint32(line[at:])
			}
		}
	}
	out := &Outcome{Effects: m.world.effects}
	if !w.ended {
		out.Registers = Registers{w.scalars[:w.sgprCount], w.vgprs, w.exec()}
	}
	return out, nil
}

const lineSize = 64

// find returns nil for bytes that are not in one line.
func (o *world) find(address uint64, size int) []byte {
	start := address &^ (lineSize - 1)
	if o.lines[start] == nil {
		o.lines[start] = freshLine(start)
	}
	return within(o.lines[start], address-start, size)
}

func freshLine(address uint64) (line []byte) {
	for at := range uint64(lineSize / 4) {
		line = le.AppendUint32(line, digest(0).with(address, at).float())
	}
	return line
}

// digest is a hash of some numbers, in order.
type digest uint64

func (d digest) with(numbers ...uint64) digest {
	for _, n := range numbers {
		d = (d ^ digest(n) + 1) * 0x9e3779b97f4a7c15
		d ^= d >> 29
	}
	return d
}

func (d digest) withWords(words []uint32) digest {
	for _, word := range words {
		d = d.with(uint64(word))
	}
	return d
}

func (d digest) withText(text string) digest {
	for _, c := range text {
		d = d.with(uint64(c))
	}
	return d
}

// float returns the bits of a multiple of a quarter, which a half holds exactly too.
func (d digest) float() uint32 { return uint32(f32.encode(float64(int64(d)>>53) / 4)) }
