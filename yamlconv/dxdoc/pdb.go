package dxdoc

import (
	"github.com/gpuobj/gpuobj/container"
	"github.com/gpuobj/gpuobj/dxbc"
	"github.com/gpuobj/gpuobj/dxbc/pdb"
	"github.com/gpuobj/gpuobj/yamlconv/mapping"
)

// PDBFormat is the !pdb document.
var PDBFormat = &mapping.Format{
	Tag:   "pdb",
	Dumps: func(kind container.Format, _ bool) bool { return kind == container.PDB },
	Dump: func(m *mapping.Mapper, data []byte) error {
		var d document
		f, err := pdb.Parse(data)
		if err == nil {
			d.prepare(m, f.Container)
			d.mapPDB(m, f)
		}
		return err
	},
	Build: func(m *mapping.Mapper) ([]byte, error) {
		var d document
		f := pdb.New(dxbc.New())
		d.mapPDB(m, f)
		return d.build(m, f.Encode)
	},
	Disassemble: func(data []byte) (string, error) {
		f, err := pdb.Parse(data)
		if err != nil {
			return "", err
		}
		return disassemble(f.Container)
	},
}

func (d *document) mapPDB(m *mapping.Mapper, f *pdb.File) {
	mapping.Optional(m, "BlockSize", &f.BlockSize, pdb.UsualBlockSize, mapping.Int).Doc("The default is 512.")
	mapping.Optional(m, "Version", &f.Version, pdb.UsualVersion, mapping.Int).Doc("The default is 20000404.")
	optional(m, "Signature", &f.Signature, mapping.Hex).Doc("A time stamp.")
	mapping.Optional(m, "Age", &f.Age, 1, mapping.Int).Doc("The default is 1.")
	d.digest(m, "GUID", &f.GUID).Doc("If absent, the digest of the container's HASH part.")
	mapping.If(m, "Tables", string(f.Tables) != pdb.UsualTables, &f.Tables, mapping.Bytes).
		Doc("The rest of the information stream. The default names no streams.")
	mapping.Field(m, "Container", f.Container, d.mapContainer).Doc("The shader's debug information and sources.")
	mapping.NonEmpty(m, "Streams", &f.Streams, mapping.List(func(m *mapping.Mapper, s *pdb.Stream) {
		mapping.Required(m, "Index", &s.Index, mapping.Int).Doc("The stream's number.")
		mapping.Field(m, "Content", &s.Data, mapping.Bytes).Doc("The stream's bytes.")
	})).Doc("Any other streams.")
	mapping.NonEmpty(m, "Original", &f.Original, mapping.Bytes).
		Doc("The file as its producer laid it out. It is used while it holds the same streams.")
}
