package bitcode

import (
	"bytes"
	"math"
	"slices"
	"strings"

	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/compile/llvm/bitstream"
	"github.com/gpuobj/gpuobj/container"
	"github.com/gpuobj/gpuobj/container/grow"
)

// Read returns all of the module in DXIL's bitcode, without verifying it. A fault,
// or anything that GPU code does not use, is a [*container.Error]. Arrays of numbers
// are packed as [ir.OpData], which the compiler does not take: use [Load] for that.
func Read(data []byte) (*ir.Module, Encoding, error) { return read(data, everything) }

// ReadDeclarations is Read, but passes over the bodies of functions.
func ReadDeclarations(data []byte) (*ir.Module, error) {
	m, _, err := read(data, declarationsOnly)
	return m, err
}

// purpose is what a module is read for.
type purpose uint8

const (
	everything purpose = iota
	declarationsOnly
	compiling
)

// Load reads and verifies a module for the compiler, from DXIL's or current LLVM's
// bitcode. It drops debug info, and attributes that only inform optimisation.
func Load(data []byte) (*ir.Module, error) {
	m, _, err := read(data, compiling)
	if err != nil {
		return nil, err
	}
	if err := ir.Verify(m); err != nil {
		return nil, err
	}
	return m, nil
}

func read(data []byte, purpose purpose) (m *ir.Module, encoding Encoding, err error) {
	if !bytes.HasPrefix(data, []byte(Magic)) {
		return nil, Encoding{}, container.Errorf("bitcode", 0, "this is not LLVM bitcode")
	}
	r := &reader{
		Reader: bitstream.NewReader(data), m: ir.NewModule(), data: data, budget: 8*len(data) + 1024,
		forCompiler: purpose == compiling, skipBodies: purpose == declarationsOnly,
		groups: map[uint64]*group{}, kinds: map[uint64]string{}, forward: map[uint64]*ir.Value{},
		heights: map[*ir.Value]int32{},
	}
	r.implied = imply(r.m)
	defer func() {
		switch p := recover().(type) {
		case nil:
		case bailout:
			m, encoding, err = nil, Encoding{}, r.Err()
		default:
			panic(p)
		}
	}()
	for r.next() == bitstream.Block {
		if r.Code == blockModule {
			r.module()
			return r.m, r.encoding, nil
		}
		r.Skip()
	}
	r.failf("there is no module")
	return
}

// bailout unwinds the reader, whose stream holds the fault.
type bailout struct{}

// reader accepts only what the text can say, so that printing a module loses nothing.
type reader struct {
	*bitstream.Reader
	implied
	m        *ir.Module
	encoding Encoding
	data     []byte
	fields   []uint64 // what is left of the current record
	budget   int      // of items that take memory but no room in the file

	forCompiler bool
	skipBodies  bool
	current     bool // not LLVM 3.7
	currentTables

	types   []*ir.Type
	groups  map[uint64]*group
	lists   []attributeSource
	values  []*ir.Value
	forward map[uint64]*ir.Value // used but not defined yet
	nodes   []*ir.Metadata
	kinds   map[uint64]string
	heights map[*ir.Value]int32 // of the constants whose parts have parts
	named   []int32             // in the table being read: the numbers of values, and the complements of those of blocks

	sections, comdats []string
	initialisers      []uint32       // by variable: the number of a constant plus one, or zero
	bodies            []*ir.Function // those still to come
	body              readBody
	locations         map[place]*ir.Metadata
}

func (r *reader) failf(format string, args ...any) {
	r.Failf(format, args...)
	panic(bailout{})
}

func (r *reader) unsupported(what string) { r.failf("%s record %d is not supported", what, r.Code) }

func (r *reader) next() bitstream.Entry {
	entry := r.Next()
	if r.Err() != nil {
		panic(bailout{})
	}
	r.fields = r.Fields
	return entry
}

// records enters a block and calls read for each record in it.
func (r *reader) records(read func()) {
	r.Enter()
	for entry := r.next(); entry != bitstream.End; entry = r.next() {
		if entry == bitstream.Block {
			r.failf("unexpected block %d", r.Code)
		}
		read()
	}
}

func (r *reader) more() bool { return len(r.fields) > 0 }

func (r *reader) field() uint64 {
	if len(r.fields) == 0 {
		r.tooShort()
	}
	field := r.fields[0]
	r.fields = r.fields[1:]
	return field
}

func (r *reader) tooShort() { r.failf("record %d has too few fields", r.Code) }

// optional returns the next field, or zero if the record has ended.
func (r *reader) optional() uint64 {
	if !r.more() {
		return 0
	}
	return r.field()
}

// index checks that i is below n.
func (r *reader) index(i uint64, n int, what string) int {
	if i >= uint64(n) {
		r.failf("there is no %s %d", what, i)
	}
	return int(i)
}

func (r *reader) spend(items int) {
	if r.budget -= items; r.budget < 0 {
		r.failf("the module declares far more than its size allows")
	}
}

// text returns fields as bytes.
func text(fields []uint64) string {
	var s strings.Builder
	s.Grow(len(fields))
	for _, field := range fields {
		s.WriteByte(byte(field))
	}
	return s.String()
}

// text takes the rest of the record.
func (r *reader) text() string { return r.sizedText(uint64(len(r.fields))) }

func (r *reader) sizedText(n uint64) string {
	if n > uint64(len(r.fields)) {
		r.tooShort()
	}
	s := text(r.fields[:n])
	r.fields = r.fields[n:]
	return s
}

func (r *reader) terminatedText() string {
	s := r.sizedText(uint64(slices.Index(r.fields, 0)))
	r.field()
	return s
}

func (r *reader) alignment(field uint64) uint32 {
	return uint32(uint64(1) << r.index(field, 33, "alignment with the code") >> 1)
}

func (r *reader) module() {
	r.Enter()
	for entry := r.next(); entry != bitstream.End; entry = r.next() {
		if entry == bitstream.Block {
			r.moduleBlock()
		} else {
			r.moduleRecord()
		}
	}
	r.endValues(len(r.values))
	for i, value := range r.initialisers {
		if value != 0 {
			r.m.Globals[i].Init = r.values[r.index(uint64(value-1), len(r.values), "constant")]
		}
	}
	r.finishAliases()
	if len(r.bodies) > 0 && !r.skipBodies {
		r.failf("the function %q has no body", r.bodies[0].Name())
	}
	if r.forCompiler {
		r.m.DropDebugInfo(append(r.nodes, r.localNodes...))
	}
}

func (r *reader) moduleBlock() {
	switch r.Code {
	case blockAttributeGroups:
		r.records(r.attributeGroup)
	case blockAttributes:
		r.records(r.attributeList)
	case blockTypes:
		r.typeTable()
	case blockConstants:
		r.constants()
	case blockMetadata, blockMetadataKinds:
		r.metadataBlock()
	case blockSymbols:
		if r.current { // it only says where the bodies are
			r.Skip()
		} else {
			r.symbolTable("")
		}
	case blockUseLists:
		r.useLists("")
	case blockFunction:
		if r.skipBodies {
			r.Skip()
		} else {
			r.function()
		}
	case blockBundleTags:
		r.records(func() { r.bundleTags = append(r.bundleTags, r.text()) })
	case blockScopes:
		r.records(r.scopeName)
	default:
		r.Skip()
	}
}

func (r *reader) moduleRecord() {
	switch r.Code {
	case moduleVersion:
		r.version()
	case moduleTriple:
		r.m.Triple = r.text()
	case moduleDataLayout:
		r.m.DataLayout = r.text()
	case moduleSourceName:
		r.m.SourceName = r.text()
	case moduleSection:
		r.sections = append(r.sections, r.text())
	case moduleComdat:
		name := r.symbolName()
		if r.field() != comdatAny {
			r.failf("only comdats of the kind \"any\" are supported")
		}
		if !r.current {
			name = r.sizedText(r.field())
		}
		r.comdats = append(r.comdats, name)
	case moduleVariable:
		r.variable()
	case moduleFunction:
		r.declaration()
	case moduleAlias:
		r.alias()
	case moduleNamesAt, moduleHash, moduleGUIDs:
	default:
		r.unsupported("module")
	}
}

func (r *reader) version() {
	switch version := r.field(); {
	case version == versionCurrent && r.forCompiler:
		r.current = true
		r.findStrings()
	case version == versionCurrent:
		r.failf("this is the bitcode of a later LLVM than DXIL's 3.7: it can be compiled, but not shown as text")
	case version != versionDXIL:
		r.failf("version %d of bitcode is not supported", version)
	}
}

// pick returns the value of an optional field, which is at most last.
func pick[T ~uint8](r *reader, last T, what string) T {
	return T(r.index(r.optional(), int(last)+1, what))
}

// listed returns the name that an optional field selects, counting from 1.
func (r *reader) listed(names []string, what string) string {
	if i := r.optional(); i != 0 {
		return names[r.index(i-1, len(names), what)]
	}
	return ""
}

// linkage also takes the retired numbers, which some writers still use.
func (r *reader) linkage() ir.Linkage {
	n := r.field()
	if i := slices.Index([]uint64{1, 10, 4, 11}, n); i >= 0 {
		n = 16 + uint64(i)
	}
	if n >= uint64(len(linkages)) || n != 0 && linkages[n] == ir.External {
		r.failf("linkage %d is not supported", n)
	}
	return linkages[n]
}

// absent checks that an optional field is zero.
func (r *reader) absent(what string) {
	if r.optional() != 0 {
		r.failf("%s is not supported", what)
	}
}

// addValue numbers a symbol or a constant. A long list takes at once the room
// that the rest of the block could need, which costs nothing until it is used.
func (r *reader) addValue(v *ir.Value) {
	const long, shortRecordBits = 4096, 32
	if len(r.values) == cap(r.values) && len(r.values) >= long {
		r.values = slices.Grow(r.values, max(len(r.values), r.Left()/shortRecordBits))
	}
	r.values = grow.Append(r.values, v)
}

func (r *reader) variable() {
	name, t, bits := r.symbolName(), r.typ(), r.field()
	space := r.space(bits >> variableSpaceShift)
	if bits&variableExplicitType == 0 {
		t, space = r.pointee(t), t.Space
	}
	g := r.m.NewGlobal(name, r.storable(t), space)
	g.Type, g.Constant = r.pointer(t, space), bits&variableConstant != 0
	r.initialisers = grow.Append(r.initialisers, uint32(min(r.field(), math.MaxUint32)))
	g.Linkage = r.linkage()
	g.SetAlign(r.alignment(r.field()))
	section := r.listed(r.sections, "section")
	g.Visibility = pick(r, ir.Protected, "visibility")
	r.absent("thread-local storage")
	g.UnnamedAddr, g.ExternallyInitialized = pick(r, ir.LocallyUnnamed, "unnamed_addr"), r.optional() != 0
	g.DLLStorage = pick(r, ir.DLLExport, "DLL storage")
	g.Place(ir.Placement{Section: section, Comdat: r.listed(r.comdats, "comdat")})
	r.optional() // attributes, which mean nothing to a GPU
	g.DSOLocal = r.optional() != 0
	r.addValue(g.Value)
}

func (r *reader) declaration() {
	name, signature := r.symbolName(), r.typ()
	if signature.Kind == ir.Pointer {
		signature = r.pointee(signature)
	}
	if signature.Kind != ir.Func {
		r.failf("a function does not have a function type")
	}
	r.spend(len(signature.Fields))
	f := r.m.Declare(name, signature)
	f.Type, f.CallConv = r.pointer(signature, 0), ir.CallConv(r.index(r.field(), maxCallConv+1, "calling convention"))
	hasBody := r.field() == 0
	if hasBody {
		r.bodies = grow.Append(r.bodies, f)
	}
	if hasBody || r.forCompiler {
		f.AddParams()
	}
	f.Linkage, f.Attrs = r.linkage(), r.attributes(r.field(), len(signature.Fields))
	f.SetAlign(r.alignment(r.field()))
	section := r.listed(r.sections, "section")
	f.Visibility = pick(r, ir.Protected, "visibility")
	r.absent("garbage collection")
	f.UnnamedAddr = pick(r, ir.LocallyUnnamed, "unnamed_addr")
	r.absent("prologue data")
	f.DLLStorage = pick(r, ir.DLLExport, "DLL storage")
	f.Place(ir.Placement{Section: section, Comdat: r.listed(r.comdats, "comdat")})
	r.absent("prefix data")
	r.absent("a personality function")
	f.DSOLocal = r.optional() != 0
	r.absent("a function outside address space 0")
	r.addValue(f.Value)
}
