package bitcode

import (
	"slices"

	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/compile/llvm/bitstream"
	"github.com/gpuobj/gpuobj/compile/llvm/internal/debuginfo"
)

func (w *writer) moduleMetadata() {
	if len(w.nodes) == 0 && len(w.m.Named) == 0 {
		return
	}
	w.Enter(blockMetadata, 3)
	code, vbr, array, char := bitstream.Literal, bitstream.VBR, bitstream.Array(), bitstream.Fixed(8)
	var stringAbbrev, locationAbbrev, nameAbbrev int
	if slices.ContainsFunc(w.nodes, func(md *ir.Metadata) bool { return md.Kind == ir.MDString }) {
		stringAbbrev = w.Define(code(mdString), array, char)
	}
	if slices.ContainsFunc(w.nodes, debuginfo.IsLocationNode) {
		locationAbbrev = w.Define(code(mdLocation), bitstream.Fixed(1), vbr(6), vbr(8), vbr(6), vbr(6))
	}
	if len(w.m.Named) > 0 {
		nameAbbrev = w.Define(code(mdName), array, char)
	}
	for _, md := range w.nodes {
		switch md.Kind {
		case ir.MDString:
			w.text(stringAbbrev, mdString, md.Text)
		case ir.MDValue:
			w.addTypedConstants(md.Value)
			w.emit(plain, mdValue)
		case ir.MDTuple:
			w.expect(len(md.Ops))
			for _, op := range md.Ops {
				w.add(w.nodeOrNull(op))
			}
			w.emit(plain, choose(md.Distinct, mdDistinctTuple, mdTuple))
		case ir.MDDebug:
			code := w.debugRecord(md)
			w.emit(choose(code == mdLocation, locationAbbrev, plain), code)
		}
	}
	for _, named := range w.m.Named {
		w.text(nameAbbrev, mdName, named.Name)
		w.expect(len(named.Ops))
		for _, op := range named.Ops {
			w.add(w.nodeOrNull(op) - 1)
		}
		w.emit(plain, mdNamed)
	}
	w.End()
}

func (w *writer) debugRecord(md *ir.Metadata) (code int) {
	record := debuginfo.Named(md.Text)
	w.add(flag(md.Distinct))
	switch {
	case record == nil || record.Fields != nil && len(md.Numbers()) != len(record.Fields)+1:
		w.lacks(0, "this form of "+md.Text)
		return mdTuple
	case record.Fields == nil:
		w.add(md.Numbers()...)
	default:
		w.add(md.Numbers()[1:]...)
	}
	for _, f := range record.Fields {
		switch field := &w.fields[f.At]; {
		case f.Kind.IsRef():
			*field = w.nodeOrNull(md.Ops[f.Op]) - flag(f.Kind == debuginfo.Scope)
		case f.Kind == debuginfo.Rotated:
			*field = *field<<1 ^ -(*field >> 63)
		}
	}
	return record.Code
}

func (w *writer) metadataKinds() {
	w.Enter(blockMetadata, 3)
	for i, kind := range slices.Concat(builtinKinds, w.kinds) {
		w.add(uint64(i))
		w.text(plain, mdKind, kind)
	}
	w.End()
}

// localMetadata numbers and writes the metadata that wraps a function's own values.
func (w *writer) localMetadata(locals []*ir.Value) {
	if len(locals) == 0 {
		return
	}
	w.body.wrappers = map[*ir.Value]uint64{}
	w.Enter(blockMetadata, 3)
	for _, local := range locals {
		if _, done := w.body.wrappers[local]; !done {
			w.body.wrappers[local] = uint64(len(w.nodes) + len(w.body.wrappers))
			w.Record(plain, mdValue, w.typeID(local.Type), w.valueID(local))
		}
	}
	w.End()
}

func (w *writer) attachments(f *ir.Function) {
	w.Enter(blockAttachments, 3)
	record := func(attached []ir.Attachment) {
		for _, a := range attached {
			w.add(w.kind(a.Kind), w.nodeOrNull(a.Node)-1)
		}
		w.emit(plain, mdAttachment)
	}
	if len(f.Attached()) > 0 {
		record(f.Attached())
	}
	index := uint64(0)
	for v := range f.Instrs() {
		if _, others := splitLocation(v); len(others) > 0 {
			w.add(index)
			record(others)
		}
		index++
	}
	w.End()
}
