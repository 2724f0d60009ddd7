package bitcode

// What the bitcode of current LLVM has and that of LLVM 3.7 lacks.

import (
	"math"
	"slices"
	"strings"

	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/compile/llvm/bitstream"
)

type currentTables struct {
	strings    []byte         // the names of symbols
	localNodes []*ir.Metadata // those of the functions that have been read
	bundleTags []string
	scopes     int // names seen
	aliases    []alias
}

// alias is another name for the function that is a numbered value.
type alias struct {
	*ir.Function
	aliasee uint64
}

func (r *reader) alias() {
	if !r.current {
		r.failf("aliases are not supported")
	}
	name, signature := r.symbolName(), r.typ()
	if signature.Kind != ir.Func || r.field() != 0 {
		r.failf("an alias of a variable is not supported")
	}
	r.spend(len(signature.Fields))
	f := r.m.NewFunction(name, signature)
	r.aliases = append(r.aliases, alias{f, r.field()})
	f.Type, f.Linkage, f.Visibility = r.pointer(signature, 0), r.linkage(), pick(r, ir.Protected, "visibility")
	r.addValue(f.Value)
}

func (r *reader) finishAliases() {
	for _, a := range r.aliases {
		if err := a.MakeAlias(r.values[r.index(a.aliasee, len(r.values), "value")]); err != nil {
			r.failf("%q: %v", a.Name(), err)
		}
	}
}

// findStrings looks ahead for the table of names, which follows the module.
func (r *reader) findStrings() {
	ahead := bitstream.NewReader(r.data)
	for r.strings == nil && ahead.Next() == bitstream.Block {
		if ahead.Code != blockStrings {
			ahead.Skip()
		} else if ahead.Enter(); ahead.Next() == bitstream.Record {
			r.strings = ahead.Blob
		}
	}
	if r.strings == nil {
		r.failf("the table of names is missing")
	}
}

// symbolName reads the name that a symbol's record starts with. In DXIL it has none.
func (r *reader) symbolName() string {
	if !r.current {
		return ""
	}
	rest := r.strings[r.index(r.field(), len(r.strings)+1, "name at"):]
	name := rest[:r.index(r.field(), len(rest)+1, "name of length")]
	r.spend(len(name))
	return string(name)
}

// scopeName reads the next name. The first two are those that every module has.
func (r *reader) scopeName() {
	if r.scopes++; r.scopes > len(r.m.Scopes) && r.scopes <= math.MaxUint8 {
		r.m.Scopes = append(r.m.Scopes, r.text())
	}
}

// allocaSpace reads the space that an alloca states, or takes it from the data layout.
func (r *reader) allocaSpace() ir.Space {
	if !r.current {
		return 0
	}
	if r.more() {
		return r.space(r.field())
	}
	for item := range strings.SplitSeq(r.m.DataLayout, "-") {
		if len(item) == 2 && item[0] == 'A' {
			return r.space(uint64(item[1] - '0'))
		}
	}
	return 0
}

func (t *typeReader) targetType() *ir.Type {
	target := ir.Type{Kind: ir.Target, Name: t.name}
	for range t.index(t.field(), len(t.fields)+1, "type parameter") {
		target.Fields = append(target.Fields, t.part())
	}
	for t.name = ""; t.more(); {
		target.SetInts(append(target.Ints(), uint32(t.field())))
	}
	return t.m.Intern(target)
}

// currentAttribute reads an attribute's argument, and clears its key if the IR has no use for it.
func (r *reader) currentAttribute(g *group, form uint64, a *ir.Attribute) {
	switch form {
	case attrNumber:
		switch field := r.field(); a.Key {
		case "memory":
			a.Value = memoryEffects(field)
			return
		case "denormal_fpenv":
			a.Value = denormalModes(field) + ", float: " + denormalModes(field>>4)
			return
		}
	case attrType:
		if id := r.field(); a.Key != "" {
			if g.types == nil {
				g.types = map[int]uint64{}
			}
			g.types[len(g.set)] = id
		}
		return
	case attrNoType:
		return
	case attrRange:
		r.skipRange(r.field())
	case attrRanges:
		count, bits := r.field(), r.field()
		for range count {
			r.skipRange(bits)
		}
	default:
		r.failf("attributes of form %d are not supported", form)
	}
	a.Key = ""
}

func (r *reader) skipRange(bits uint64) {
	words := uint64(2)
	if bits > 64 {
		counts := r.field()
		words = counts>>32 + counts&math.MaxUint32
	}
	r.sizedText(words)
}

// memoryEffects merges the two bits, read and write, that each kind of memory has.
func memoryEffects(field uint64) string {
	const reads, writes = 0x5555_5555, 0xAAAA_AAAA
	return [...]string{"none", "read", "write", "readwrite"}[flag(field&reads != 0)|flag(field&writes != 0)<<1]
}

// denormalModes spells the two bits for results and the two for inputs.
func denormalModes(field uint64) string {
	names := [...]string{"ieee", "preservesign", "positivezero", "dynamic"}
	return names[field&3] + "|" + names[field>>2&3]
}

// currentFlagBits is flagBits for current LLVM.
func currentFlagBits(op ir.Op) []ir.Flags {
	switch op {
	case ir.OpTrunc:
		return wrapBits
	case ir.OpOr:
		return []ir.Flags{ir.Disjoint}
	case ir.OpZExt, ir.OpUIToFP:
		return []ir.Flags{ir.NonNegative}
	case ir.OpICmp:
		return []ir.Flags{ir.SameSign}
	case ir.OpGEP:
		return []ir.Flags{ir.InBounds, 0, ir.NoUnsignedWrap}
	case ir.OpFNeg, ir.OpFPTrunc, ir.OpFPExt, ir.OpSelect, ir.OpPhi, ir.OpCall:
		return fastBits
	}
	if bits := flagBits(op); !slices.Contains(bits, ir.Unsafe) {
		return bits
	}
	return fastBits
}

func (r *reader) inlineAsm(t *ir.Type) *ir.Value {
	r.field() // its function type
	r.field() // all assembly is taken to have effects
	asm := r.m.Forward(t)
	asm.Op = ir.OpAsm
	asm.SetName(r.sizedText(r.field()) + "\x00" + r.sizedText(r.field()))
	return asm
}

// isDropped reports whether a record of a function only informs debuggers or optimisers.
func (r *reader) isDropped() bool {
	if r.Code == funcBundle {
		if tag := r.bundleTags[r.index(r.optional(), len(r.bundleTags), "operand bundle")]; !ir.IsAdvisoryBundle(tag) {
			r.failf("the operand bundle %q is not supported", tag)
		}
		return true
	}
	return r.Code == funcLocation || r.Code == funcSameLocation || funcFirstDebug <= r.Code && r.Code <= funcLastDebug
}

func (b *metadataReader) currentRecord() {
	switch b.Code {
	case mdStrings:
		b.strings()
	case mdSymbolAttachment:
		b.attach(b.values[b.index(b.field(), len(b.values), "symbol")])
	case mdIndexAt, mdIndex:
	default: // debug info, which is dropped in the end
		b.add(ir.Metadata{Kind: ir.MDDebug})
	}
}

// strings reads a blob that holds the strings' lengths and then their bytes.
func (b *metadataReader) strings() {
	count, offset := b.field(), b.index(b.field(), len(b.Blob)+1, "string at")
	rest := b.Blob[offset:]
	for length := range bitstream.VBRs(b.Blob[:offset], 6) {
		if count == 0 {
			return
		}
		n := b.index(length, len(rest)+1, "string of length")
		b.nodes, rest, count = append(b.nodes, b.m.MDString(string(rest[:n]))), rest[n:], count-1
	}
}
