package emulator

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/gpuobj/gpuobj/container"
	"github.com/gpuobj/gpuobj/hsaco/isa"
)

// Dispatch is a launch of a kernel.
type Dispatch struct {
	// Groups counts workgroups and GroupSize the work-items in each. A zero means 1, or the size that
	// the kernel requires.
	Groups, GroupSize [3]int
	// Args has an entry for each argument that is not hidden: a value's bytes, a buffer, which the
	// kernel changes in place, or as many bytes as a pointer to dynamic LDS is to have.
	Args [][]byte
	// Trace, if set, receives each instruction with the registers that it wrote.
	Trace io.Writer
}

// maxSteps is how many instructions a wave may run before it counts as hung.
const maxSteps = 2_000_000

// The bits of a descriptor's Properties. The first seven ask for user SGPRs, in this order.
const (
	wantsScratchBuffer = 1 << iota
	wantsDispatchPointer
	wantsQueuePointer
	wantsKernargPointer
	wantsDispatchID
	wantsFlatScratch
	wantsScratchSize
	wave32 = 1 << 10
)

// machine is the state that all the waves of a dispatch share.
type machine struct {
	*Kernel
	Dispatch
	memory                 memory
	kernarg, packet, queue uint64 // addresses
	ldsSize                int
	decoded                map[uint64]*instruction
	junk                   uint32
	world                  *world // of a shader
}

// workgroup is a set of waves with their LDS.
type workgroup struct {
	id    [3]int
	lds   []byte
	waves []*wave
}

// Run runs the workgroups of a dispatch one after another.
func (k *Kernel) Run(d Dispatch) error {
	for i := range 3 {
		d.Groups[i], d.GroupSize[i] = cmp.Or(d.Groups[i], 1), cmp.Or(d.GroupSize[i], k.GroupSize[i], 1)
	}
	m := &machine{Kernel: k, Dispatch: d, ldsSize: int(k.descriptor.LDSSize), decoded: map[uint64]*instruction{}}
	switch size := d.GroupSize; {
	case volume(size) > k.MaxGroupSize || k.GroupSize != [3]int{} && k.GroupSize != size:
		return fmt.Errorf("%s does not take workgroups of %v", k.Name, size)
	case k.descriptor.Preload != 0:
		return errors.New("preloaded arguments are not emulated")
	}
	m.memory = memory{{imageBase, slices.Clone(k.object.image)}}
	if err := m.passArguments(); err != nil {
		return fmt.Errorf("%s: %w", k.Name, err)
	}
	for i := range volume(d.Groups) {
		if err := m.runGroup(coordinates(i, d.Groups)); err != nil {
			return fmt.Errorf("%s: %w", k.Name, err)
		}
	}
	return nil
}

func volume(size [3]int) int { return size[0] * size[1] * size[2] }

func coordinates(i int, size [3]int) [3]int {
	return [3]int{i % size[0], i / size[0] % size[1], i / size[0] / size[1]}
}

// passArguments lays out the arguments, the dispatch packet and the queue.
func (m *machine) passArguments() error {
	kernarg, given := m.junkBytes(container.AlignUp(m.KernargSize, 16)), m.Dispatch.Args
	for i, arg := range m.Kernel.Args {
		place := kernarg[arg.Offset:][:arg.Size]
		if name, hidden := strings.CutPrefix(arg.Kind, "hidden_"); hidden {
			putUint(place, m.hiddenArgument(name))
			continue
		}
		if len(given) == 0 {
			return fmt.Errorf("argument %d is missing", i)
		}
		switch data := given[0]; {
		case arg.Kind == "global_buffer":
			putUint(place, m.memory.add(data))
		case arg.Kind == "dynamic_shared_pointer":
			m.ldsSize = container.AlignUp(m.ldsSize, 16) + len(data)
			putUint(place, uint64(m.ldsSize-len(data)))
		case arg.Kind == "by_value" && len(data) == arg.Size:
			copy(place, data)
		default:
			return fmt.Errorf("argument %d is %s of %d bytes, and was given %d", i, arg.Kind, arg.Size, len(data))
		}
		given = given[1:]
	}
	if len(given) != 0 {
		return fmt.Errorf("%d arguments too many", len(given))
	}
	m.kernarg = m.memory.add(kernarg)

	packet, queue := make([]byte, 64), make([]byte, 256)
	le.PutUint16(packet[2:], uint16(m.hiddenArgument("grid_dims")))
	for i, size := range m.Dispatch.GroupSize {
		le.PutUint16(packet[4+2*i:], uint16(size))
		le.PutUint32(packet[12+4*i:], uint32(size*m.Groups[i]))
	}
	le.PutUint32(packet[24:], m.descriptor.ScratchSize)
	le.PutUint32(packet[28:], uint32(m.ldsSize))
	le.PutUint64(packet[40:], m.kernarg)
	le.PutUint32(queue[64:], sharedAperture)
	le.PutUint32(queue[68:], privateAperture)
	m.packet, m.queue = m.memory.add(packet), m.memory.add(queue)
	return nil
}

func (m *machine) hiddenArgument(name string) uint64 {
	axis := int(name[len(name)-1]) - 'x'
	switch {
	case strings.HasPrefix(name, "block_count_"):
		return uint64(m.Groups[axis])
	case strings.HasPrefix(name, "group_size_"):
		return uint64(m.Dispatch.GroupSize[axis])
	case name == "grid_dims":
		return 3
	case name == "shared_base":
		return sharedAperture
	case name == "private_base":
		return privateAperture
	case name == "dynamic_lds_size":
		return uint64(m.ldsSize) - uint64(m.descriptor.LDSSize)
	}
	return 0
}

// runGroup gives each wave a long turn, so that one runs far ahead of the others unless a barrier stops it.
func (m *machine) runGroup(id [3]int) error {
	const turn = 5000
	m.junk = uint32(id[0]) // so that two builds of a kernel find the same in LDS
	g := &workgroup{id: id, lds: m.junkBytes(m.ldsSize)}
	for i := 0; i*m.Target.WaveSize < volume(m.Dispatch.GroupSize); i++ {
		g.waves = append(g.waves, m.newWave(g, i))
	}
	for slices.ContainsFunc(g.waves, func(w *wave) bool { return !w.ended }) {
		for _, w := range g.waves {
			if err := w.run(turn); err != nil {
				return fmt.Errorf("group %v, wave %d: %w", id, w.index, err)
			}
		}
	}
	return nil
}

func (m *machine) newWave(g *workgroup, index int) *wave {
	d := &m.descriptor
	w := &wave{machine: m, group: g, index: index, lanes: m.Target.WaveSize, pc: imageBase + m.entry}
	w.mode = uint32(field(d.Rsrc1, 12, 8) | field(d.Rsrc1, 21, 1)<<8 | field(d.Rsrc1, 23, 1)<<9)
	w.grantRegisters()
	w.scc = m.nextJunk()&1 != 0
	if field(d.Rsrc2, 0, 1) != 0 {
		w.scratch = m.junkBytes(w.lanes * container.AlignUp(int(d.ScratchSize), 4))
	}
	w.setUpScalars()

	active := min(w.lanes, volume(m.Dispatch.GroupSize)-index*w.lanes)
	w.setScalar(isa.Regs(isa.Special, isa.ExecLo, 2), 1<<active-1)
	for lane := range active {
		id, packed := coordinates(index*w.lanes+lane, m.Dispatch.GroupSize), uint32(0)
		for axis := range field(d.Rsrc2, 11, 2) + 1 {
			if packed |= uint32(id[axis]) << (10 * axis); m.Target.Has(isa.PackedWorkItemID) {
				w.vgprs[0][lane] = packed
			} else {
				w.vgprs[axis][lane] = uint32(id[axis])
			}
		}
	}
	return w
}

func vgprGranule(t *isa.Target) int { return 4 << bit(t.WaveSize == 32 || t.Has(isa.UnifiedVGPRs)) }

// grantRegisters gives the wave as many registers as the descriptor asks for, full of junk.
func (w *wave) grantRegisters() {
	d, t := &w.descriptor, w.Target
	count := vgprGranule(t) * (field(d.Rsrc1, 0, 6) + 1)
	firstAGPR := count
	switch {
	case t.Has(isa.UnifiedVGPRs):
		firstAGPR = min(count, 4*(field(d.Rsrc3, 0, 6)+1))
	case t.Has(isa.AGPRs):
		count *= 2
	}
	file := make([][64]uint32, count)
	for i := range file {
		for lane := range w.lanes {
			file[i][lane] = w.nextJunk()
		}
	}
	w.vgprs, w.agprs, w.sgprCount = file[:firstAGPR], file[firstAGPR:], t.SGPRs()
	if t.Generation < isa.GFX10 {
		w.sgprCount = 8 * (field(d.Rsrc1, 6, 4) + 1)
	}
	for i := range w.scalars {
		w.scalars[i] = w.nextJunk()
	}
}

// setUpScalars fills the user SGPRs, and after them those that the hardware supplies.
func (w *wave) setUpScalars() {
	d, next := &w.descriptor, 0
	put := func(wanted bool, dwords int, value uint64) {
		for i := 0; wanted && i < dwords; i++ {
			w.scalars[next] = uint32(value >> (32 * i))
			next++
		}
	}
	put(d.Properties&wantsScratchBuffer != 0, 2, scratchBase|swizzled<<32)
	put(d.Properties&wantsScratchBuffer != 0, 2, 1<<32-1|addsLane<<32)
	put(d.Properties&wantsDispatchPointer != 0, 2, w.packet)
	put(d.Properties&wantsQueuePointer != 0, 2, w.queue)
	put(d.Properties&wantsKernargPointer != 0, 2, w.kernarg)
	put(d.Properties&wantsDispatchID != 0, 2, 1)
	put(d.Properties&wantsFlatScratch != 0, 2, scratchBase)
	put(d.Properties&wantsScratchSize != 0, 1, uint64(d.ScratchSize))

	id := w.group.id
	if w.Target.Generation >= isa.GFX12 {
		w.setScalar(isa.Regs(isa.TTMP, 7, 1), uint64(id[1]|id[2]<<16))
		w.setScalar(isa.Regs(isa.TTMP, 8, 1), uint64(w.index<<25))
		w.setScalar(isa.Regs(isa.TTMP, 9, 1), uint64(id[0]))
		return
	}
	next = field(d.Rsrc2, 1, 5)
	waves := container.AlignUp(volume(w.Dispatch.GroupSize), w.lanes) / w.lanes
	for axis := range id {
		put(field(d.Rsrc2, 7+axis, 1) != 0, 1, uint64(id[axis]))
	}
	put(field(d.Rsrc2, 10, 1) != 0, 1, uint64(waves|w.index<<6|w.index<<20))
	put(w.scratch != nil && !w.Target.Has(isa.ArchitectedFlatScratch), 1, w.scratchOffset())
}

// nextJunk returns the next word of a fixed sequence that no program would compute.
func (m *machine) nextJunk() uint32 {
	m.junk = m.junk*1664525 + 1013904223
	return m.junk ^ m.junk>>15
}

func (m *machine) junkBytes(size int) []byte {
	data := make([]byte, container.AlignUp(size, 4))
	for i := 0; i < size; i += 4 {
		le.PutUint32(data[i:], m.nextJunk())
	}
	return data
}
