// Package debuginfo describes the debug info records of LLVM 3.7 once, for both
// the text and the bitcode.
//
// In an [ir.Metadata], Ops holds a record's references in the order that LLVM
// visits them, which decides how metadata is numbered. Numbers holds the other
// fields at their positions in the bitcode record.
package debuginfo

import "github.com/gpuobj/gpuobj/compile/ir"

// Kind is the type of a field.
type Kind uint8

// The kinds of field.
const (
	Ref    Kind = iota // metadata or null
	String             // a Ref whose string the text writes without "!"
	Scope              // a Ref that is never null, so bitcode does not add one to its id
	Unsigned
	Signed
	Rotated // signed, with the sign in the lowest bit of the bitcode's field
	Bool
	Tag
	BaseEncoding
	Language
	Virtuality
	Flags
)

// IsRef reports whether fields of this kind are kept in Ops.
func (k Kind) IsRef() bool { return k <= Scope }

// Field is one field of a record.
type Field struct {
	Name    string
	Kind    Kind
	At      int    // its position in the bitcode record, whose first field says "distinct"
	Op      int    // its position in Ops
	Always  bool   // the text shows it even if it has its default
	Default uint64 // for a number
}

// IsShown reports whether the text of md has this field.
func (f Field) IsShown(md *ir.Metadata) bool {
	const tagAt = 1
	return f.Always || md.Numbers()[f.At] != f.Default || f.Kind.IsRef() && md.Ops[f.Op] != nil ||
		f.Name == "arg" && md.Numbers()[tagAt] != tagAutoVariable
}

// Record is one kind of node. Its fields are in the order of the text.
type Record struct {
	Name   string
	Code   int // in bitcode
	Fields []Field
}

// The records that get special treatment.
const (
	Location   = "DILocation"
	Expression = "DIExpression" // has no fields: Numbers is a list of operations
)

// Where a Location keeps its fields.
const (
	LineAt, ColumnAt     = 1, 2
	ScopeOp, InlinedAtOp = 0, 1
)

const always, optional = true, false

// Records lists every record that shaders use.
var Records = [...]Record{
	{Location, 7, []Field{
		{"line", Unsigned, LineAt, 0, always, 0}, {"column", Unsigned, ColumnAt, 0, optional, 0},
		{"scope", Scope, 3, ScopeOp, always, 0}, {"inlinedAt", Ref, 4, InlinedAtOp, optional, 0},
	}},
	{Expression, 29, nil},
	{"DISubrange", 13, []Field{
		{"count", Signed, 1, 0, always, 0}, {"lowerBound", Rotated, 2, 0, optional, 0},
	}},
	{"DIEnumerator", 14, []Field{
		{"name", String, 2, 0, always, 0}, {"value", Rotated, 1, 0, always, 0},
	}},
	{"DIBasicType", 15, []Field{
		{"tag", Tag, 1, 0, optional, 0x24}, {"name", String, 2, 0, optional, 0},
		{"size", Unsigned, 3, 0, optional, 0}, {"align", Unsigned, 4, 0, optional, 0},
		{"encoding", BaseEncoding, 5, 0, optional, 0},
	}},
	{"DIFile", 16, []Field{
		{"filename", String, 1, 0, always, 0}, {"directory", String, 2, 1, always, 0},
	}},
	{"DIDerivedType", 17, []Field{
		{"tag", Tag, 1, 0, always, 0}, {"name", String, 2, 2, optional, 0}, {"scope", Ref, 5, 1, optional, 0},
		{"file", Ref, 3, 0, optional, 0}, {"line", Unsigned, 4, 0, optional, 0},
		{"baseType", Ref, 6, 3, always, 0}, {"size", Unsigned, 7, 0, optional, 0},
		{"align", Unsigned, 8, 0, optional, 0}, {"offset", Unsigned, 9, 0, optional, 0},
		{"flags", Flags, 10, 0, optional, 0}, {"extraData", Ref, 11, 4, optional, 0},
	}},
	{"DICompositeType", 18, []Field{
		{"tag", Tag, 1, 0, always, 0}, {"name", String, 2, 2, optional, 0}, {"scope", Ref, 5, 1, optional, 0},
		{"file", Ref, 3, 0, optional, 0}, {"line", Unsigned, 4, 0, optional, 0},
		{"baseType", Ref, 6, 3, optional, 0}, {"size", Unsigned, 7, 0, optional, 0},
		{"align", Unsigned, 8, 0, optional, 0}, {"offset", Unsigned, 9, 0, optional, 0},
		{"flags", Flags, 10, 0, optional, 0}, {"elements", Ref, 11, 4, optional, 0},
		{"runtimeLang", Language, 12, 0, optional, 0}, {"vtableHolder", Ref, 13, 5, optional, 0},
		{"templateParams", Ref, 14, 6, optional, 0}, {"identifier", String, 15, 7, optional, 0},
	}},
	{"DISubroutineType", 19, []Field{
		{"flags", Flags, 1, 0, optional, 0}, {"types", Ref, 2, 0, always, 0},
	}},
	{"DICompileUnit", 20, []Field{
		{"language", Language, 1, 0, always, 0}, {"file", Ref, 2, 0, always, 0},
		{"producer", String, 3, 1, optional, 0}, {"isOptimized", Bool, 4, 0, always, 0},
		{"flags", String, 5, 2, optional, 0}, {"runtimeVersion", Unsigned, 6, 0, always, 0},
		{"splitDebugFilename", String, 7, 3, optional, 0}, {"emissionKind", Unsigned, 8, 0, always, 0},
		{"enums", Ref, 9, 4, optional, 0}, {"retainedTypes", Ref, 10, 5, optional, 0},
		{"subprograms", Ref, 11, 6, optional, 0}, {"globals", Ref, 12, 7, optional, 0},
		{"imports", Ref, 13, 8, optional, 0}, {"dwoId", Unsigned, 14, 0, optional, 0},
	}},
	{"DISubprogram", 21, []Field{
		{"name", String, 2, 2, optional, 0}, {"linkageName", String, 3, 3, optional, 0},
		{"scope", Ref, 1, 1, always, 0}, {"file", Ref, 4, 0, optional, 0}, {"line", Unsigned, 5, 0, optional, 0},
		{"type", Ref, 6, 4, optional, 0}, {"isLocal", Bool, 7, 0, always, 0},
		{"isDefinition", Bool, 8, 0, always, 0}, {"scopeLine", Unsigned, 9, 0, optional, 0},
		{"containingType", Ref, 10, 5, optional, 0}, {"virtuality", Virtuality, 11, 0, optional, 0},
		{"virtualIndex", Unsigned, 12, 0, optional, 0}, {"flags", Flags, 13, 0, optional, 0},
		{"isOptimized", Bool, 14, 0, always, 0}, {"function", Ref, 15, 6, optional, 0},
		{"templateParams", Ref, 16, 7, optional, 0}, {"declaration", Ref, 17, 8, optional, 0},
		{"variables", Ref, 18, 9, optional, 0},
	}},
	{"DILexicalBlock", 22, []Field{
		{"scope", Ref, 1, 1, always, 0}, {"file", Ref, 2, 0, optional, 0}, {"line", Unsigned, 3, 0, optional, 0},
		{"column", Unsigned, 4, 0, optional, 0},
	}},
	{"DILexicalBlockFile", 23, []Field{
		{"scope", Ref, 1, 1, always, 0}, {"file", Ref, 2, 0, optional, 0},
		{"discriminator", Unsigned, 3, 0, always, 0},
	}},
	{"DINamespace", 24, []Field{
		{"name", String, 3, 2, optional, 0}, {"scope", Ref, 1, 1, always, 0}, {"file", Ref, 2, 0, optional, 0},
		{"line", Unsigned, 4, 0, optional, 0},
	}},
	{"DITemplateTypeParameter", 25, []Field{
		{"name", String, 1, 0, optional, 0}, {"type", Ref, 2, 1, always, 0},
	}},
	{"DITemplateValueParameter", 26, []Field{
		{"tag", Tag, 1, 0, optional, 0x30}, {"name", String, 2, 0, optional, 0}, {"type", Ref, 3, 1, optional, 0},
		{"value", Ref, 4, 2, always, 0},
	}},
	{"DIGlobalVariable", 27, []Field{
		{"name", String, 2, 1, optional, 0}, {"linkageName", String, 3, 4, optional, 0},
		{"scope", Ref, 1, 0, always, 0}, {"file", Ref, 4, 2, optional, 0}, {"line", Unsigned, 5, 0, optional, 0},
		{"type", Ref, 6, 3, optional, 0}, {"isLocal", Bool, 7, 0, always, 0},
		{"isDefinition", Bool, 8, 0, always, 0}, {"variable", Ref, 9, 5, optional, 0},
		{"declaration", Ref, 10, 6, optional, 0},
	}},
	{"DILocalVariable", 28, []Field{
		{"tag", Tag, 1, 0, always, 0}, {"name", String, 3, 1, optional, 0}, {"arg", Unsigned, 7, 0, optional, 0},
		{"scope", Ref, 2, 0, always, 0}, {"file", Ref, 4, 2, optional, 0}, {"line", Unsigned, 5, 0, optional, 0},
		{"type", Ref, 6, 3, optional, 0}, {"flags", Flags, 8, 0, optional, 0},
	}},
	{"DIImportedEntity", 31, []Field{
		{"tag", Tag, 1, 0, always, 0}, {"name", String, 5, 2, optional, 0}, {"scope", Ref, 2, 0, always, 0},
		{"entity", Ref, 3, 1, optional, 0}, {"line", Unsigned, 4, 0, optional, 0},
	}},
}

// Named returns the record with the given name, or nil.
func Named(name string) *Record {
	for i := range Records {
		if Records[i].Name == name {
			return &Records[i]
		}
	}
	return nil
}

// Coded returns the record with the given bitcode number, or nil.
func Coded(code int) *Record {
	for i := range Records {
		if Records[i].Code == code {
			return &Records[i]
		}
	}
	return nil
}

// New returns the contents of a node whose fields all have their defaults.
func (r *Record) New() ir.Metadata {
	md := ir.Metadata{Kind: ir.MDDebug, Text: r.Name}
	if r.Name == Expression {
		return md
	}
	md.SetNumbers(make([]uint64, len(r.Fields)+1))
	refs := 0
	for _, f := range r.Fields {
		if md.Numbers()[f.At] = f.Default; f.Kind.IsRef() {
			refs++
		}
	}
	md.Ops = make([]*ir.Metadata, refs)
	return md
}

// IsLocation reports whether an attachment is an instruction's place in the source.
func IsLocation(a ir.Attachment) bool { return a.Kind == "dbg" && IsLocationNode(a.Node) }

// IsLocationNode reports whether md is a place in the source.
func IsLocationNode(md *ir.Metadata) bool { return md.Kind == ir.MDDebug && md.Text == Location }
