// Package spirvdoc maps SPIR-V modules to !spirv documents.
package spirvdoc

import (
	"github.com/gpuobj/gpuobj/compile"
	"github.com/gpuobj/gpuobj/container"
	"github.com/gpuobj/gpuobj/spirvbin"
	"github.com/gpuobj/gpuobj/yamlconv/mapping"
)

// Format is the !spirv document.
var Format = &mapping.Format{
	Tag: "spirv", Dumps: dumps, Dump: dump, Build: build, Disassemble: disassemble,
	Target: func(*mapping.Mapper) mapping.Target { return mapping.Target{Name: compile.SPIRV} },
}

// document is a module's header, and its instructions as text.
type document struct {
	header   spirvbin.Module
	spareIDs uint32
	bound    mapping.Stated[uint32]
	code     string
	codeKey  mapping.Key
}

func mapDocument(m *mapping.Mapper, d *document) {
	h := &d.header
	mapping.Default(m, "Version", &h.Version, spirvbin.Version1_0, mapping.Parsed(spirvbin.Version.String, spirvbin.ParseVersion)).
		Doc("The SPIR-V version, such as 1.3.")
	mapping.Optional(m, "BigEndian", &h.BigEndian, false, mapping.Bool).Doc("Whether words are stored high byte first.")
	mapping.Optional(m, "Generator", &h.Tool, 0, mapping.AtMost(0xFFFF, mapping.Enum(tools))).
		Doc("The tool that made the module, from Khronos's registry.")
	mapping.Optional(m, "GeneratorVersion", &h.ToolVersion, 0, mapping.Int).Doc("That tool's own version number.")
	mapping.Optional(m, "SpareIDs", &d.spareIDs, 0, mapping.Int).Doc("How much higher the id bound is than it need be.")
	mapping.Override(m, "Bound", &d.bound, mapping.Int).Doc("The id bound, if it is not to be computed.")
	mapping.Optional(m, "Schema", &h.Schema, 0, mapping.Int).Doc("The header's reserved word.")
	d.codeKey = mapping.Field(m, "Code", &d.code, mapping.Text).
		Doc("The instructions, as spirv-dis prints them. A comment such as '; id %7' gives a name its number.")
	mapping.NonEmpty(m, "Trailer", &h.Trailer, mapping.Bytes).Doc("Bytes after the last instruction.")
}

func tools(yield func(spirvbin.Tool, string) bool) {
	for _, tool := range spirvbin.KindTool.Entries() {
		if !yield(spirvbin.Tool(tool.Value), tool.Name) {
			return
		}
	}
}

func dumps(kind container.Format, _ bool) bool { return kind == container.SPIRV }

// parse reads a module that is to be disassembled.
func parse(data []byte) (*spirvbin.Module, error) {
	if err := container.SPIRVSize.Check(len(data)); err != nil {
		return nil, err
	}
	return spirvbin.Parse(data)
}

func dump(m *mapping.Mapper, data []byte) error {
	module, err := parse(data)
	if err != nil {
		return err
	}
	d := document{header: *module}
	d.code, err = module.Disassemble(spirvbin.Style{Compact: true, KeepNumbers: true})
	if container.IsLimit(err) {
		return err
	} else if err != nil {
		m.Warnf("%w; kept as it is", err)
	}
	if least := module.MinBound(); module.Bound >= least {
		d.spareIDs = module.Bound - least
	} else {
		d.bound = mapping.State(module.Bound, least)
	}
	mapDocument(m, &d)
	return nil
}

func build(m *mapping.Mapper) ([]byte, error) {
	var d document
	mapDocument(m, &d)
	if err := m.Done(); err != nil {
		return nil, err
	}
	words, bound, err := spirvbin.AssembleWords(d.code, d.spareIDs)
	if err != nil {
		return nil, d.codeKey.Locate(err)
	}
	d.header.Instructions, d.header.Bound = []spirvbin.Instruction{{Op: spirvbin.Stray, Operands: words}}, d.bound.Or(bound)
	return d.header.MarshalBinary()
}

func disassemble(data []byte) (string, error) {
	module, err := parse(data)
	if err != nil {
		return "", err
	}
	text, err := module.Disassemble(spirvbin.Style{})
	if container.IsLimit(err) {
		return "", err
	}
	return text, nil
}
