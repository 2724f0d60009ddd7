package hsaco

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/gpuobj/gpuobj/container/grow"
	"github.com/gpuobj/gpuobj/hsaco/isa"
)

// makeBlocks fills the Object's lists of kernels, functions and variables.
func (r *reader) makeBlocks() error {
	var lists [len(roles)][]*span
	for _, spans := range r.spans {
		for _, s := range spans {
			lists[s.role] = grow.Append(lists[s.role], s)
		}
	}
	o := r.object
	kernels := r.makeKernels(lists[kernelRole])
	o.Functions, o.Variables = make([]Function, len(lists[functionRole])), make([]Variable, len(lists[variableRole]))
	for i, s := range lists[functionRole] {
		r.adoptCode(s, &o.Functions[i])
	}
	for i, s := range lists[variableRole] {
		v := &o.Variables[i]
		v.Block, v.Content = *s.Block, slices.Clone(r.bytesOf(s))
		if s.variable, s.Block, s.attributes = v, &v.Block, &v.Attributes; v.Content == nil {
			v.Size = s.end - s.start
		}
		if strings.HasSuffix(v.Name, descriptorSuffix) && !o.Relocatable {
			v.Pinned = toBePinned // a descriptor whose kernel was not found
		}
	}
	var descriptors []*span
	for _, k := range kernels {
		if k.descriptor != nil {
			descriptors = append(descriptors, k.descriptor)
		}
	}
	r.simplifyAttributes(slices.Concat(descriptors, kernels, lists[functionRole], lists[variableRole]))
	units, err := o.Units()
	if err != nil {
		return err
	}
	r.surveys = surveyUnits(units)
	filled := 0
	for i, s := range slices.Concat(kernels, lists[functionRole]) {
		s.survey = &r.surveys[i]
		filled += s.survey.filled
	}
	o.FillSources = filled > 0
	return nil
}

func (r *reader) adoptCode(s *span, f *Function) {
	f.Block, f.Code.Bytes = *s.Block, slices.Clone(r.bytesOf(s)[s.codeAt:])
	s.function, s.Block, s.attributes = f, &f.Block, &f.Attributes
}

// makeKernels fills the Object's kernels, and returns their spans in that order: the metadata's.
func (r *reader) makeKernels(spans []*span) []*span {
	o := r.object
	listed := r.takeMetadata(spans)
	slices.SortStableFunc(spans, func(a, b *span) int {
		return cmp.Compare(uint(listed[a].rank-1), uint(listed[b].rank-1))
	})
	separate, inline := formOf(o.Target.Processor, false), formOf(o.Target.Processor, true)
	o.Kernels, r.descriptors = make([]Kernel, len(spans)), descriptors{make([][]byte, len(spans)), Descriptor{}}
	waveSizes := [...]Descriptor{{"wavefront_size32": 0}, {"wavefront_size32": 1}} // shared, until descriptors replaces them
	for i, s := range spans {
		k := &o.Kernels[i]
		r.adoptCode(s, &k.Function)
		k.Metadata, k.Note = listed[s].metadata, listed[s].note
		if listed[s].rank == 0 && o.ABI == HSA && r.generatesMetadata() {
			k.Note = -1
		}
		if s.codeAt > 0 {
			k.InlineDescriptor = o.version() != 2
			r.descriptors.encoded[i], k.Descriptor = r.bytesOf(s), waveSizes[inline.isWave32(r.bytesOf(s))]
		} else if d := s.descriptor; d != nil {
			r.descriptors.encoded[i], k.Descriptor = r.bytesOf(d), waveSizes[separate.isWave32(r.bytesOf(d))]
			k.DescriptorAttributes, d.attributes = d.Attributes, &k.DescriptorAttributes
		}
	}
	return spans
}

// descriptors holds each kernel's descriptor until the linker comes to that kernel. A whole
// Descriptor takes thirty times the room, so only the wave size is decoded beforehand.
type descriptors struct {
	encoded [][]byte
	room    Descriptor
}

// resolve gives a kernel its whole descriptor, and resolves it.
func (d descriptors) resolve(k *kernel) error { return d.resolveIn(k, Descriptor{}) }

// simplify is resolve, but then drops what the kernel need not state.
func (d descriptors) simplify(k *kernel) error {
	clear(d.room)
	err := d.resolveIn(k, d.room)
	k.simplify()
	return err
}

func (d descriptors) resolveIn(k *kernel, room Descriptor) error {
	if encoded := d.encoded[k.index]; encoded != nil {
		k.Descriptor = k.form.decode(encoded, room)
	}
	return k.resolve()
}

// simplifyAttributes clears what is usual, and adds the keys that turn the usual order of the spans into the real one.
func (r *reader) simplifyAttributes(usual []*span) {
	for i, s := range usual {
		s.position = i
	}
	orders := make([]int, len(usual))
	for _, spans := range r.spans {
		order := 1
		for i, s := range spans {
			if i > 0 && s.position < spans[i-1].position {
				order++
			}
			orders[s.position] = order
		}
	}
	inherited := map[int]int{}
	for i, s := range usual {
		a := s.attributes
		if orders[i] != cmp.Or(inherited[s.section], 1) {
			a.Order, inherited[s.section] = orders[i], orders[i]
		}
		a.Section = unless(r.keys[s.section], roles[s.role].section)
		a.Align = unless(a.Align, roles[s.role].align)
		if s.role == descriptorRole {
			continue
		}
		a.Visibility = unless(a.Visibility, usualVisibility(a.Binding))
		if s.descriptor != nil {
			d := s.descriptor.attributes
			d.Visibility = unless(d.Visibility, cmp.Or(a.Visibility, usualVisibility(d.Binding)))
			d.Binding = unless(d.Binding, a.Binding)
		}
		a.Binding = unless(a.Binding, Global)
	}
}

// unless returns v, or the zero value if v is the usual one.
func unless[T comparable](v, usual T) T {
	var zero T
	if v == usual {
		return zero
	}
	return v
}

// listing is a kernel's entry in the metadata.
type listing struct {
	metadata Value
	note     int
	rank     int // from 1, through all the notes
}

func (r *reader) notes() []Note {
	if i := slices.Index(r.keys, ".note"); i > 0 {
		return r.spec(i).Notes
	}
	return nil
}

func (r *reader) generatesMetadata() bool {
	return slices.ContainsFunc(r.notes(), func(n Note) bool { return n.isMetadata() && n.Desc == nil })
}

// takeMetadata moves the content of the metadata notes to the Object and to the kernels.
func (r *reader) takeMetadata(kernels []*span) map[*span]listing {
	o, listed := r.object, make(map[*span]listing, len(kernels))
	bySymbol := make(map[string]*span, len(kernels))
	for _, s := range kernels {
		bySymbol[s.symbolName()+descriptorSuffix] = s
	}
	generated := 0
	for i := range r.notes() {
		n := &r.notes()[i]
		if n.Metadata.Kind != MapKind {
			n.Unsorted = false
			continue
		}
		if o.ABI == HSA {
			// Entries that have no kernel stay behind, and all after them with them.
			entries := n.Metadata.Get(kernelsKey).Items
			for ; len(entries) > 0; entries = entries[1:] {
				s := bySymbol[entries[0].Get(".symbol").Text]
				if s == nil || listed[s].rank != 0 {
					break
				}
				listed[s] = listing{r.simplifyKernelMetadata(entries[0], s, n.Unsorted), generated, len(listed) + 1}
			}
			if generated == 0 && !n.Unsorted {
				o.adoptTriple(n.Metadata.Get("amdhsa.target").Text)
			}
			r.simplifyMetadata(n, entries)
		}
		if n.Desc = nil; generated == 0 {
			o.Metadata, n.Metadata = n.Metadata, Value{}
		}
		generated++
	}
	for _, stage := range o.palStages() {
		if stage.lanes == 0 || o.Target.Processor.Generation < isa.GFX10 {
			continue
		}
		// The stages of one pipeline may differ.
		o.WaveSize = cmp.Or(o.WaveSize, stage.lanes)
		if s := bySymbol[stage.entry+descriptorSuffix]; s != nil && stage.lanes != o.WaveSize {
			listed[s] = listing{metadata: Map(Uint(uint64(stage.lanes)).As(".wavefront_size"))}
		}
	}
	return listed
}

// simplifyMetadata removes what the linker adds. In unsorted metadata the keys stay, to hold their places.
func (r *reader) simplifyMetadata(n *Note, leftOver []Value) {
	m := &n.Metadata
	for _, usual := range append(r.object.usualMetadata(), List().As(kernelsKey)) {
		if usual.Key == kernelsKey && m.Get(kernelsKey).Kind == ListKind {
			m.Set(kernelsKey, List(leftOver...))
		}
		m.blockDefaults(usual.Key)
		if stated := m.Get(usual.Key); !n.Unsorted && bytes.Equal(stated.encode(true), usual.encode(true)) {
			m.Delete(usual.Key)
		}
	}
}

func (r *reader) simplifyKernelMetadata(m Value, s *span, unsorted bool) Value {
	m.blockDefaults(filledKeys(r.object.Target.Processor)...)
	for i, args := 0, m.Get(".args").Items; i < len(args); i++ {
		if args[i].Kind == MapKind {
			args[i].blockDefaults(".offset")
		}
	}
	if !unsorted {
		if m.Delete(".symbol"); m.Get(".name").Text == s.symbolName() {
			m.Delete(".name")
		}
	}
	return m
}
