// Package hsacodoc maps AMDGPU code objects to !hsaco documents, which lead with the kernels.
package hsacodoc

import (
	"errors"
	"slices"
	"sync/atomic"

	"github.com/gpuobj/gpuobj/container"
	"github.com/gpuobj/gpuobj/container/source"
	"github.com/gpuobj/gpuobj/hsaco"
	"github.com/gpuobj/gpuobj/yamlconv/elfdoc"
	"github.com/gpuobj/gpuobj/yamlconv/mapping"
)

// Format is the !hsaco document.
var Format = &mapping.Format{
	Tag: "hsaco", Dumps: dumps, Dump: dump, Build: build, Disassemble: hsaco.Disassemble,
	Target: func(m *mapping.Mapper) mapping.Target {
		var o hsaco.Object
		mapTarget(m, &o.Target)
		mapCodeSettings(m, &o)
		return mapping.Target{Name: o.Target.String(), WaveSize: o.WaveSize, Relocatable: o.Relocatable}
	},
}

func mapTarget(m *mapping.Mapper, t *hsaco.Target) {
	mapping.Required(m, "Target", t, mapping.Parsed(hsaco.Target.String, hsaco.ParseTarget)).
		Doc("The processor and its settings, such as gfx1100 or gfx90a:xnack-.")
}

func mapCodeSettings(m *mapping.Mapper, o *hsaco.Object) {
	mapping.Optional(m, "Relocatable", &o.Relocatable, false, mapping.Bool).
		Doc("Whether this is an object file, yet to be linked.")
	mapping.Optional(m, "WaveSize", &o.WaveSize, 0, mapping.Int).
		Doc("The lane count of functions, and of kernels that state none.")
}

func dumps(kind container.Format, llvm bool) bool { return kind == container.AMDGPU && !llvm }

// document is an Object whose code is text.
type document struct {
	hsaco.Object
	// blocks has an entry for each kernel, function and variable, in that order, which is that of hsaco.Object.Units.
	blocks      []block
	blockAt     map[*hsaco.Block]blockKeys // made once there is a fault to place
	mapped      int                        // the number of blocks that have been mapped
	sectionKeys map[string]mapping.Key

	kernelsKey, functionsKey, variablesKey, codeKey mapping.Key
}

// block is a block's code, and where it was read.
type block struct {
	code       string
	at, codeAt mapping.Position
}

type blockKeys struct{ key, codeKey mapping.Key }

// nextBlock returns the entry for the block that is being mapped.
func (d *document) nextBlock(m *mapping.Mapper) *block {
	if d.mapped++; len(d.blocks) < d.mapped {
		listed := len(d.Kernels) + len(d.Functions) + len(d.Variables) // a list is made before its items are read
		d.blocks = append(slices.Grow(d.blocks, max(listed-len(d.blocks), 0)), block{at: m.Here().Position()})
	}
	return &d.blocks[d.mapped-1]
}

// elfKey holds the whole file as LLVM's document has it, when it has no kernel-first form.
const elfKey = "ELF"

// codeLevels is how far below the top of a document its code lies.
const codeLevels = 3

func dump(m *mapping.Mapper, data []byte) error {
	if !m.Foresee(hsaco.ForecastNearLimit(data), codeLevels) {
		return nil
	}
	d, err := describe(data, m.Comparing)
	if err == nil {
		mapDocument(m, d)
		return nil
	}
	if container.IsLimit(err) {
		return err
	}
	file, elfErr := elfdoc.Describe(data)
	if elfErr != nil {
		return elfErr
	}
	m.Warnf("%w; the file is kept as plain ELF, with its code in hex", err)
	m.Comment(err.Error())
	mapping.Group(m, elfKey, true, func() { file.Map(m) })
	return nil
}

func describe(data []byte, comparing bool) (*document, error) {
	parse := hsaco.Parse
	if comparing {
		parse = hsaco.ParseUnmarked
	}
	object, err := parse(data)
	if err != nil {
		return nil, err
	}
	units, err := object.Units()
	if err != nil {
		return nil, err
	}
	texts, err := hsaco.Texts(units)
	d := &document{Object: *object, blocks: make([]block, len(units))}
	for i, text := range texts {
		d.blocks[i].code = text
	}
	return d, err
}

func build(m *mapping.Mapper) (data []byte, err error) {
	if m.When(m.Has(elfKey)) {
		mapping.Group(m, elfKey, true, func() { data, err = elfdoc.Format.Build(m) }).
			Doc("The whole file as an !ELF document, in place of all other keys.")
		if m.Reading() {
			return data, err
		}
	}
	d := document{sectionKeys: map[string]mapping.Key{}}
	mapDocument(m, &d)
	if err := m.Done(); err != nil {
		return nil, err
	}
	if err = d.assemble(); err == nil {
		data, err = d.Link(func(warning error) {
			if b, ok := d.blockOf(warning); ok {
				b.key.Warnf("%v", warning)
			} else {
				m.Warnf("%v", warning)
			}
		})
	}
	return data, d.locate(err)
}

func (d *document) assemble() error {
	units, err := d.Units()
	if err != nil {
		return err
	}
	// A short text can ask for much padding, so the total is checked on the way.
	var total atomic.Int64
	return hsaco.EachUnit(units, func(i int, u hsaco.Unit) error {
		err := container.FileSize.Check(int(total.Load()))
		if err == nil {
			u.Code, err = hsaco.Assemble(u.ISA, d.blocks[i].code)
			total.Add(int64(len(u.Code.Bytes)))
			d.blocks[i].code = "" // so that it can be freed
		}
		return err
	})
}

// blockOf finds the block that an error is about.
func (d *document) blockOf(err error) (blockKeys, bool) {
	fault, ok := errors.AsType[*hsaco.BlockError](err)
	if !ok {
		return blockKeys{}, false
	}
	if d.blockAt == nil {
		d.blockAt = map[*hsaco.Block]blockKeys{}
		add := func(b *hsaco.Block, list mapping.Key) {
			read := d.blocks[len(d.blockAt)]
			d.blockAt[b] = blockKeys{list.At(read.at), d.codeKey.At(read.codeAt)}
		}
		for i := range d.Kernels {
			add(&d.Kernels[i].Block, d.kernelsKey)
		}
		for i := range d.Functions {
			add(&d.Functions[i].Block, d.functionsKey)
		}
		for i := range d.Variables {
			add(&d.Variables[i].Block, d.variablesKey)
		}
	}
	keys, ok := d.blockAt[fault.Block]
	return keys, ok
}

// locate places an error at its section, its block or its line of code.
func (d *document) locate(err error) error {
	if fault, ok := errors.AsType[*hsaco.SectionError](err); ok {
		return d.sectionKeys[fault.Name].Locate(err)
	}
	b, ok := d.blockOf(err)
	if !ok {
		return err
	}
	if _, inCode := errors.AsType[*source.Error](err); inCode {
		return b.codeKey.Locate(err)
	}
	return b.key.Locate(err)
}

func mapDocument(m *mapping.Mapper, d *document) {
	o := &d.Object
	mapTarget(m, &o.Target)
	abis := mapping.Stringers(hsaco.HSA, hsaco.PAL, hsaco.Mesa, hsaco.NoABI)
	mapping.Optional(m, "ABI", &o.ABI, hsaco.HSA, mapping.Enum(abis)).Doc("The runtime. The default is amdhsa.")
	if m.When(o.ABI == hsaco.HSA) {
		mapping.Default(m, "Version", &o.Version, hsaco.DefaultVersion, mapping.Int).
			Doc("The code object version, from 2 to 6.")
		mapping.Optional(m, "Triple", &o.Triple, "", mapping.String).
			Doc("What comes before the target in amdhsa.target. The default is amdgcn-amd-amdhsa-.")
	}
	mapCodeSettings(m, o)
	mapping.Optional(m, "FillSources", &o.FillSources, false, mapping.Bool).
		Doc("Encodes the sources that an instruction does not use as the constant 0, as LLVM does from release 23.")
	mapping.Optional(m, "AllowInvalid", &o.AllowInvalid, false, mapping.Bool).
		Doc("Turns off the checks of the code against its descriptor and metadata.")
	mapping.Optional(m, "StripDebug", &o.StripDebug, false, mapping.Bool).
		Doc("Leaves out the debug information, for code that it cannot follow.")
	d.kernelsKey = mapping.NonEmpty(m, "Kernels", &o.Kernels, mapping.List(d.mapKernel)).Doc("The entry points.")
	d.functionsKey = mapping.NonEmpty(m, "Functions", &o.Functions, mapping.List(d.mapFunction)).Doc("The code that is not a kernel.")
	d.variablesKey = mapping.NonEmpty(m, "Variables", &o.Variables, mapping.List(d.mapVariable)).
		Doc("The data, apart from kernel descriptors.")
	mapMetadata(m, &o.Metadata).Doc("The metadata note, apart from the kernels' entries.")
	mapping.NonEmpty(m, "Symbols", &o.Symbols, mapping.List(mapping.Flow(mapSymbol))).
		Doc("The symbols that are not a block, a label or a resource.")
	mapping.NonEmpty(m, "Sections", &o.Sections, mapping.List(d.mapSection)).
		Doc("The sections that differ from the usual, in order.")
	mapLayout(m, &o.Layout)
}
