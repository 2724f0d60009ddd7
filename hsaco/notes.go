package hsaco

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tinylib/msgp/msgp"

	"github.com/gpuobj/gpuobj/container"
	"github.com/gpuobj/gpuobj/hsaco/elfobj"
)

const kernelsKey = "amdhsa.kernels"

func (n *Note) isMetadata() bool { return n.Name == "AMDGPU" && n.Type == NoteMetadata }

// IsText reports whether the note's type says that it holds text.
func (n *Note) IsText() bool {
	return n.Name == "AMD" && (n.Type == NoteV2Metadata || n.Type == NoteISAName)
}

// usualNotes returns what .note holds unless it says otherwise.
func (o *Object) usualNotes() []Note {
	metadata, isaName := Note{Name: "AMDGPU", Type: NoteMetadata}, Note{Name: "AMD", Type: NoteISAName}
	switch {
	case o.version() == 2:
		const vendor, architecture = "AMD\x00", "AMDGPU\x00"
		major, minor, stepping := o.Target.isaVersion()
		var w container.Writer
		w.U16(uint16(len(vendor)))
		w.U16(uint16(len(architecture)))
		w.Bytes(elfobj.EncodeWords([]uint32{major, minor, stepping}))
		w.Text(vendor + architecture)
		return []Note{
			{Name: "AMD", Type: NoteVersion, Desc: elfobj.EncodeWords([]uint32{2, 1})},
			{Name: "AMD", Type: NoteISAVersion, Desc: w},
		}
	case o.ABI == HSA:
		return []Note{metadata}
	case o.ABI == PAL:
		return []Note{isaName, metadata}
	}
	return []Note{isaName}
}

func (l *linker) notesOf(s *section) []Note {
	if s.key == ".note" && len(s.spec.Notes)+len(s.spec.Content) == 0 {
		return l.usualNotes()
	}
	return s.spec.Notes
}

// notes returns a section's notes, with the generated ones filled in. Only .note has those.
func (l *linker) notes(s *section) (list []elfobj.Note) {
	generated := 0
	for _, n := range l.notesOf(s) {
		switch {
		case n.Desc != nil || s.key != ".note":
		case n.isMetadata():
			if generated == 0 {
				n.Metadata = l.Metadata
			}
			n.Desc = l.encodeMetadata(n.Metadata, generated, !n.Unsorted)
			generated++
		case n.Name == "AMD" && n.Type == NoteISAName:
			n.Desc = []byte(l.isaName())
		}
		list = append(list, elfobj.Note{Name: n.Name, Type: n.Type, Desc: n.Desc})
	}
	return list
}

// usualMetadata returns the entries that an HSA metadata note has besides its kernels.
func (o *Object) usualMetadata() []Value {
	minor := uint64(min(max(o.version()-3, 0), 2))
	entries := []Value{List(Uint(1), Uint(minor)).As("amdhsa.version")}
	if o.namesTarget() {
		entries = append(entries, String(o.isaName()).As("amdhsa.target"))
	}
	return entries
}

// encodeMetadata completes the content of a metadata note. The kernels' entries are completed as they
// are written, since together they can be most of a file.
func (l *linker) encodeMetadata(stated Value, note int, sorted bool) []byte {
	if l.ABI != HSA {
		full := l.palMetadata(stated)
		return full.encode(sorted)
	}
	const filledSize = 256 // about what filledKeys take
	full := stated.withDefaults(append(l.usualMetadata(), List().As(kernelsKey))...)
	kernels := slices.DeleteFunc(slices.Clone(l.kernels), func(k *kernel) bool { return k.Note != note })
	size := full.likelySize()
	for _, k := range kernels {
		size += k.Metadata.likelySize() + 2*len(k.Name) + filledSize
	}
	return full.appendMap(make([]byte, 0, size), sorted, func(entry *Value, b []byte, sorted bool) []byte {
		if entry.Key != kernelsKey || entry.Kind != ListKind {
			return entry.appendTo(b, sorted)
		}
		b = msgp.AppendArrayHeader(b, uint32(len(kernels)+len(entry.Items)))
		var metadata Value
		for _, k := range kernels {
			metadata = k.metadata(metadata.Items)
			b = metadata.appendTo(b, sorted)
		}
		for i := range entry.Items {
			b = entry.Items[i].appendTo(b, sorted)
		}
		return b
	})
}

// checkNotes makes sure that metadata which is kept as text or bytes still goes with the kernels.
func (l *linker) checkNotes() error {
	s := l.byName[".note"]
	if s == nil || l.ABI != HSA {
		return nil
	}
	var opaque []byte
	generated, described := 0, map[string]bool{}
	for _, n := range l.notesOf(s) {
		switch {
		case n.isMetadata() && n.Desc == nil:
			generated++
		case n.isMetadata():
			opaque = append(opaque, n.Desc...)
		case n.IsText() && n.Type == NoteV2Metadata:
			opaque = append(opaque, n.Desc...)
			for line := range strings.Lines(string(n.Desc)) {
				name, ok := strings.CutPrefix(line, "  - Name:")
				if name = strings.Trim(name, " '\"\r\n"); ok && l.named(name) == nil {
					return fmt.Errorf("the metadata note describes %s, which is not defined; edit it too", spell(name))
				} else if ok {
					described[name] = true
				}
			}
		}
	}
	for _, k := range l.kernels {
		switch {
		case k.Note < 0 || k.Note < generated:
		case generated > 0:
			return &BlockError{&k.Block, fmt.Errorf("there is no metadata note %d", k.Note)}
		case opaque != nil && !described[k.symbolName()] && !bytes.Contains(opaque, []byte(k.symbolName())):
			return &BlockError{&k.Block, errors.New("the metadata note does not describe this kernel; edit the note too")}
		}
	}
	return nil
}
