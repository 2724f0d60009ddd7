package bitcode

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/compile/llvm/bitstream"
)

// Write returns the bitcode of a module that [ir.Verify] accepts. Poison becomes
// undef, and flags that LLVM 3.7 lacks are dropped, since they only permit
// optimisation. Anything else that it lacks is an error.
func Write(m *ir.Module, encoding Encoding) ([]byte, error) {
	return write(m, encoding, likelySize(m))
}

// likelySize guesses at the size of a module's bitcode.
func likelySize(m *ir.Module) int {
	const leastSize = 4096
	size := leastSize + 5*m.NumConstants() + 7*m.NumMetadata() + 7*m.NumTypes()
	for s := range m.Symbols() {
		size += 8 + len(s.Name())
	}
	for _, f := range m.Funcs {
		size += 12 + 10*f.NumInstrs() + 8*len(f.Blocks)
	}
	for _, g := range m.Globals {
		if g.Init != nil && g.Init.Op == ir.OpData {
			size += 2 * len(g.Init.Name())
		}
	}
	return size
}

// The abbreviations that all blocks of a kind share.
const (
	abbrevSymbol8 = bitstream.FirstAbbrev + iota
	abbrevSymbol7
	abbrevSymbol6
	abbrevBlockSymbol6
)

const (
	abbrevConstType = bitstream.FirstAbbrev + iota
	abbrevConstInteger
	abbrevConstCast
)

const (
	abbrevLoad = bitstream.FirstAbbrev + iota
	abbrevBinary
	abbrevBinaryFlags
	abbrevCast
	abbrevRetVoid
	abbrevRet
	abbrevUnreachable
	abbrevGEP
)

const plain = bitstream.Unabbreviated

type writer struct {
	*bitstream.Writer
	numbering
	m      *ir.Module
	err    error
	fields []uint64 // of the record being built

	symbolOrders map[string][]uint32 // by function
	useLists     map[string][]UseList
	body         writtenBody
	names        []symbol // of the table being gathered
}

func write(m *ir.Module, encoding Encoding, sizeHint int) ([]byte, error) {
	w := &writer{
		Writer: bitstream.NewWriter(append(make([]byte, 0, sizeHint), Magic...)), m: m,
		fields: make([]uint64, 0, 128), symbolOrders: map[string][]uint32{}, useLists: map[string][]UseList{},
	}
	for _, table := range encoding.SymbolTables {
		w.symbolOrders[table.Function] = table.Order
	}
	for _, list := range encoding.UseLists {
		w.useLists[list.Function] = append(w.useLists[list.Function], list)
	}
	w.module(m, encoding)

	w.Enter(blockModule, 3)
	w.Record(plain, moduleVersion, versionDXIL)
	w.sharedAbbrevs()
	w.attributeTables()
	w.typeTable()
	w.symbols()
	w.constants(w.values[len(m.Globals)+len(m.Funcs):], true)
	w.moduleMetadata()
	w.metadataKinds()
	w.moduleNames()
	w.useListBlock("", len(w.values), 0)
	for _, f := range m.Definitions() {
		w.function(f)
	}
	w.End()
	if w.err != nil {
		return nil, w.err
	}
	return w.Bytes(), nil
}

func (w *writer) lacks(pos ir.Pos, what string) {
	if w.err == nil {
		w.err = w.m.Errorf(pos, "DXIL's bitcode cannot hold %s", what)
	}
}

func (w *writer) add(fields ...uint64) { w.fields = append(w.fields, fields...) }

// expect makes room for the fields of a record that may be very long.
func (w *writer) expect(fields int) { w.fields = slices.Grow(w.fields, fields) }

// emit writes the record that has been built.
func (w *writer) emit(abbrev, code int) {
	w.Record(abbrev, code, w.fields...)
	w.fields = w.fields[:0]
}

func (w *writer) text(abbrev, code int, s string) {
	w.TextRecord(abbrev, code, w.fields, s)
	w.fields = w.fields[:0]
}

// signedText is text for the records where DXC sign-extends each byte to 32 bits.
func (w *writer) signedText(abbrev, code int, s string) {
	for _, c := range []byte(s) {
		w.add(uint64(uint32(int8(c))))
	}
	w.emit(abbrev, code)
}

func flag(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}

// alignment returns an alignment's logarithm plus one, or zero if it is unstated.
func alignment(v *ir.Value) uint64 { return uint64(bits.Len32(v.Align())) }

// upTo is a field that is wide enough for n.
func upTo[T int | uint64](n T) bitstream.Operand { return bitstream.Fixed(bits.Len64(uint64(n))) }

func (w *writer) sharedAbbrevs() {
	code, fixed, vbr := bitstream.Literal, bitstream.Fixed, bitstream.VBR
	array, char6, typ := bitstream.Array(), bitstream.Char6(), upTo(len(w.types))
	w.Share(
		bitstream.Shared{Block: blockSymbols, Abbrevs: []bitstream.Abbrev{
			{fixed(3), vbr(8), array, fixed(8)},
			{code(symbolValue), vbr(8), array, fixed(7)},
			{code(symbolValue), vbr(8), array, char6},
			{code(symbolBlock), vbr(8), array, char6},
		}},
		bitstream.Shared{Block: blockConstants, Abbrevs: []bitstream.Abbrev{
			{code(constType), typ},
			{code(constInteger), vbr(8)},
			{code(constCast), fixed(4), typ, vbr(8)},
			{code(constNull)},
		}},
		bitstream.Shared{Block: blockFunction, Abbrevs: []bitstream.Abbrev{
			{code(instLoad), vbr(6), typ, vbr(4), fixed(1)},
			{code(instBinary), vbr(6), vbr(6), fixed(4)},
			{code(instBinary), vbr(6), vbr(6), fixed(4), fixed(7)},
			{code(instCast), vbr(6), typ, fixed(4)},
			{code(instRet)},
			{code(instRet), vbr(6)},
			{code(instUnreachable)},
			{code(instGEP), fixed(1), typ, array, vbr(6)},
		}},
	)
}

// typeAbbrevs is the abbreviations of the table of types.
type typeAbbrevs struct{ pointer, function, tuple, name, named, array int }

func (w *writer) typeTable() {
	code, bit, array, typ := bitstream.Literal, bitstream.Fixed(1), bitstream.Array(), upTo(len(w.types))
	w.Enter(blockTypes, 4)
	abbrevs := typeAbbrevs{
		pointer:  w.Define(code(typePointer), typ, bitstream.Literal(0)),
		function: w.Define(code(typeFunction), bit, array, typ),
		tuple:    w.Define(code(typeTuple), bit, array, typ),
		name:     w.Define(code(typeName), array, bitstream.Char6()),
		named:    w.Define(code(typeStruct), bit, array, typ),
		array:    w.Define(code(typeArray), bitstream.VBR(8), typ),
	}
	w.Record(plain, typeCount, uint64(len(w.types)))
	for _, t := range w.types {
		if t.Kind == ir.Struct && t.Name != "" {
			w.signedText(choose(bitstream.IsChar6(t.Name), abbrevs.name, plain), typeName, t.Name)
		}
		w.emit(w.typeRecord(t, abbrevs))
	}
	w.End()
}

func choose(condition bool, then, otherwise int) int {
	if condition {
		return then
	}
	return otherwise
}

func (w *writer) typeRecord(t *ir.Type, abbrevs typeAbbrevs) (abbrev, code int) {
	list := func(head ...uint64) {
		w.add(head...)
		for _, field := range t.Fields {
			w.add(w.typeID(field))
		}
	}
	switch {
	case t.Sign != ir.Signless || t.MinPrecision:
		w.lacks(0, "a type with a sign or a minimum precision")
	case t.Kind == ir.Int:
		w.add(uint64(t.Bits))
		return plain, typeInteger
	case t.Kind == ir.Pointer && t.Elem == nil:
		w.lacks(0, "an opaque pointer")
	case t.Kind == ir.Pointer && t.Space > ir.MaxSpace:
		w.lacks(0, "an address space that has only a name")
	case t.Kind == ir.Pointer:
		w.add(w.typeID(t.Elem), uint64(t.Space))
		return choose(t.Space == 0, abbrevs.pointer, plain), typePointer
	case t.Kind == ir.Func:
		list(flag(t.Variadic), w.typeID(t.Elem))
		return abbrevs.function, typeFunction
	case t.Opaque:
		w.add(0)
		return plain, typeOpaque
	case t.Kind == ir.Struct:
		if list(flag(t.Packed)); t.Identified {
			return abbrevs.named, typeStruct
		}
		return abbrevs.tuple, typeTuple
	case t.Kind == ir.Array:
		w.add(uint64(t.Len), w.typeID(t.Elem))
		return abbrevs.array, typeArray
	case t.Kind == ir.Vector:
		w.add(uint64(t.Len), w.typeID(t.Elem))
		return plain, typeVector
	}
	for _, p := range plainTypes {
		if p.kind == t.Kind && p.bits == t.Bits && p.code < typeToken {
			return plain, p.code
		}
	}
	w.lacks(0, cmp.Or(t.Name, "a matrix, handle, token or bfloat type"))
	return plain, typeVoid
}

// nameList numbers distinct names from 1, and gives the empty name 0.
type nameList map[string]uint64

// add reports whether the name is new.
func (l nameList) add(name string) bool {
	isNew := name != "" && l[name] == 0
	if isNew {
		l[name] = uint64(len(l) + 1)
	}
	return isNew
}

// symbols writes the records of the module itself.
func (w *writer) symbols() {
	m, comdats, sections := w.m, nameList{}, nameList{}
	for s := range m.Symbols() {
		if comdats.add(s.Placement().Comdat) {
			w.add(comdatAny, uint64(len(s.Placement().Comdat)))
			w.text(plain, moduleComdat, s.Placement().Comdat)
		}
	}
	if m.Triple != "" {
		w.signedText(plain, moduleTriple, m.Triple)
	}
	if m.DataLayout != "" {
		w.signedText(plain, moduleDataLayout, m.DataLayout)
	}
	for s := range m.Symbols() {
		if sections.add(s.Placement().Section) {
			w.signedText(plain, moduleSection, s.Placement().Section)
		}
	}
	if len(m.Globals) > 0 {
		abbrev := w.variableAbbrev(len(sections))
		for _, g := range m.Globals {
			w.variable(g, abbrev, sections[g.Placement().Section], comdats[g.Placement().Comdat])
		}
	}
	for _, f := range m.Funcs {
		const collector, prologue, prefix, personality = 0, 0, 0, 0
		w.add(w.typeID(f.Signature), uint64(f.CallConv), flag(len(f.Blocks) == 0), linkageCode(f.Linkage),
			w.attributes.number(f.Attrs, f.Pos), alignment(f.Value), sections[f.Placement().Section],
			uint64(f.Visibility), collector, flag(f.UnnamedAddr == ir.GloballyUnnamed), prologue,
			uint64(f.DLLStorage), comdats[f.Placement().Comdat], prefix, personality)
		if w.emit(plain, moduleFunction); len(f.Blocks) == 0 && len(f.Attached()) > 0 {
			w.lacks(f.Pos, "metadata on a declaration")
		}
	}
}

func linkageCode(l ir.Linkage) uint64 { return uint64(max(slices.Index(linkages[:], l), 0)) }

func (w *writer) variableAbbrev(sections int) int {
	var typ, align uint64
	for s := range w.m.Symbols() {
		if align = max(align, alignment(s.Value)); s.Global() != nil {
			typ = max(typ, w.typeID(s.Global().Content))
		}
	}
	optional := func(n uint64) bitstream.Operand {
		if n == 0 {
			return bitstream.Literal(0)
		}
		return upTo(n)
	}
	return w.Define(bitstream.Literal(moduleVariable), upTo(typ), bitstream.VBR(6), bitstream.VBR(6), bitstream.Fixed(5),
		optional(align), optional(uint64(sections)))
}

func (w *writer) variable(g *ir.Global, abbrev int, section, comdat uint64) {
	const threadLocal = 0
	var initialiser uint64
	if g.Init != nil {
		initialiser = w.constantID(g.Init) + 1
	}
	w.add(w.typeID(g.Content), uint64(g.Type.Space)<<variableSpaceShift|variableExplicitType|flag(g.Constant),
		initialiser, linkageCode(g.Linkage), alignment(g.Value), section)
	rare := [...]uint64{
		uint64(g.Visibility), threadLocal, flag(g.UnnamedAddr == ir.GloballyUnnamed),
		flag(g.ExternallyInitialized), uint64(g.DLLStorage), comdat,
	}
	if slices.Max(rare[:]) > 0 {
		w.add(rare[:]...)
		abbrev = plain
	}
	if w.emit(abbrev, moduleVariable); len(g.Attached()) > 0 {
		w.lacks(g.Pos, "metadata on a variable")
	}
}
