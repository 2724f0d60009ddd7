package dxdoc

import (
	"github.com/gpuobj/gpuobj/dxbc"
	"github.com/gpuobj/gpuobj/yamlconv/mapping"
)

func mapSignature(m *mapping.Mapper, s *dxbc.Signature, part string) {
	mapping.Field(m, "Parameters", &s.Parameters, mapping.List(row(func(m *mapping.Mapper, p *dxbc.Parameter) {
		mapParameter(m, p, part)
	}))).Doc("One row for each register of each element.")
	mapping.NonEmpty(m, "NameOrder", &s.Names, names).Doc("The string table, if it is not in the order of the rows.")
	if m.When(dxbc.HasMinPrecision(part)) {
		keep := m.Writing() && !s.Sorted()
		optional(m, "KeepOrder", &keep, mapping.Bool).
			Doc("Whether to leave the rows as listed. They are otherwise sorted by stream, register and name.")
		if m.Reading() && !keep {
			s.Sort()
		}
	}
}

func mapParameter(m *mapping.Mapper, p *dxbc.Parameter, part string) {
	if m.When(dxbc.HasStream(part)) {
		usually(m, "Stream", &p.Stream, 0, mapping.Int).Doc("The geometry shader's output stream.")
	}
	mapping.Field(m, "Name", &p.Name, mapping.String).Doc("The semantic, without its index.")
	mapping.Field(m, "Index", &p.Index, mapping.Int).Doc("The semantic's index.")
	usually(m, "SystemValue", &p.SystemValue, 0, enum).Doc("What the row means to the pipeline, if anything.")
	mapping.Field(m, "CompType", &p.Type, enum).Doc("The type of each component.")
	mapping.Field(m, "Register", &p.Register, registerOrNone).Doc("The row, or -1 for a value that has no register.")
	mapping.Field(m, "Mask", &p.Mask, mapping.Int).Doc("The columns that it takes: 1 is x, and 8 is w.")
	mapping.Field(m, "ExclusiveMask", &p.ExclusiveMask, mapping.Int).
		Doc("The columns that an input always reads, or an output never writes.")
	if m.When(dxbc.HasMinPrecision(part)) {
		usually(m, "MinPrecision", &p.MinPrecision, 0, enum).Doc("The least precision that it may be held in.")
	}
	optional(m, "Reserved", &p.Reserved, mapping.Hex).Doc("The two bytes after the masks.")
	optional(m, "NameCopy", &p.NameCopy, mapping.Int).Doc("Which copy of the name in the string table, from 0.")
}

// registerOrNone is orNone for the fields that LLVM writes as unsigned.
func registerOrNone(m *mapping.Mapper, v *uint32) {
	if m.LLVM && m.Writing() {
		mapping.Int(m, v)
	} else {
		orNone(m, v)
	}
}
