package dxil

import (
	"crypto/md5"
	"slices"

	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/dxbc"
	"github.com/gpuobj/gpuobj/dxbc/pdb"
)

// embedSources turns the module into that of the ILDB part.
func (p *Program) embedSources() {
	m := p.m
	p.nameResources()
	var files []*ir.Metadata
	for _, file := range p.options.Sources {
		files = append(files, m.MDTuple(m.MDString(file.Name), m.MDString(file.Content)))
	}
	m.SetNamedMetadata("dx.source.contents", files...)
	m.SetNamedMetadata("dx.source.mainFileName", m.MDTuple(files[0].Ops[0]))
}

// Database returns the PDB of a compiled shader, and records the PDB's name in the shader.
// With no name given, that is the shader's hash.
func Database(shader *dxbc.Container, name string, sources *dxbc.SourceInfo) (database *pdb.File, recorded string) {
	digest := dxbc.Digest(md5.Sum(dxbc.Find[*dxbc.Program](shader, "DXIL").Bitcode))
	if name == "" {
		name = digest.String() + ".pdb"
	}
	debugName := dxbc.Part{Name: "ILDN", Body: &dxbc.DebugName{Name: name}}
	parts := []dxbc.Part{{Name: "SRCI", Body: sources}, debugName,
		{Name: "HASH", Body: &dxbc.Hash{Digest: dxbc.State(digest)}}}
	if reflection := shader.Part("STAT"); reflection != nil {
		parts = append(parts, dxbc.Part{Name: "STAT", Body: reflection.Body})
	}
	at := slices.IndexFunc(shader.Parts, func(part dxbc.Part) bool { return part.Name == "HASH" })
	shader.Parts = slices.Insert(shader.Parts, max(at, 0), debugName)
	return pdb.New(dxbc.New(parts...)), name
}
