// Command gen writes spirvbin's constants and tables from the Khronos grammar.
//
// Its argument is the include/spirv folder of the spirv-headers package.
package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"go/format"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// sets lists the extended instruction sets. The grammar files do not say under
// which name a module imports them; one that ends in a dot takes any revision.
var sets = []struct{ file, goName, importName string }{
	{"glsl.std.450", "GLSL", "GLSL.std.450"},
	{"opencl.std.100", "OpenCL", "OpenCL.std"},
	{"debuginfo", "DebugInfo", "DebugInfo"},
	{"opencl.debuginfo.100", "OpenCLDebug", "OpenCL.DebugInfo.100"},
	{"nonsemantic.shader.debuginfo", "ShaderDebug", "NonSemantic.Shader.DebugInfo."},
	{"nonsemantic.clspvreflection", "Clspv", "NonSemantic.ClspvReflection."},
	{"nonsemantic.vkspreflection", "Vksp", "NonSemantic.VkspReflection."},
	{"nonsemantic.debugbreak", "Break", "NonSemantic.DebugBreak"},
	{"nonsemantic.debugprintf", "Printf", "NonSemantic.DebugPrintf"},
	{"spv-amd-gcn-shader", "AMDGCN", "SPV_AMD_gcn_shader"},
	{"spv-amd-shader-ballot", "AMDBallot", "SPV_AMD_shader_ballot"},
	{"spv-amd-shader-explicit-vertex-parameter", "AMDVertex", "SPV_AMD_shader_explicit_vertex_parameter"},
	{"spv-amd-shader-trinary-minmax", "AMDTrinary", "SPV_AMD_shader_trinary_minmax"},
	{"tosa.001000.1", "TOSA", "TOSA.001000.1"},
	{"arm.motion-engine.100", "ArmMotion", "Arm.MotionEngine.100"},
}

// plainKinds maps the grammar's kinds that have no table to the package's.
var plainKinds = map[string]string{
	"IdResultType": "KindResultType", "IdResult": "KindResult",
	"IdRef": "KindID", "IdScope": "KindID", "IdMemorySemantics": "KindID",
	"LiteralInteger": "KindInteger", "LiteralString": "KindString", "LiteralFloat": "KindFloat",
	"LiteralContextDependentNumber": "KindNumber",
	"LiteralExtInstInteger":         "KindExtInst",
	"LiteralSpecConstantOpInteger":  "KindOp",
	"PairLiteralIntegerIdRef":       "kindNumberAndID",
	"PairIdRefLiteralInteger":       "kindIDAndInteger",
	"PairIdRefIdRef":                "kindIDAndID",
}

// commonOps bounds the opcodes that are found by index. The vendors' ranges start above it.
const commonOps = 4096

type grammar struct {
	Instructions []entry
	Classes      []struct{ Tag string } `json:"instruction_printing_class"`
	OperandKinds []struct {
		Kind, Category string
		Enumerants     []entry
	} `json:"operand_kinds"`
}

// entry is an instruction or an enumerant, which the grammar spells differently.
type entry struct {
	Opname, Enumerant                 string
	Opcode, Value                     number
	Operands, Parameters              []struct{ Kind, Quantifier string }
	Class, Version, LastVersion       string
	Aliases, Capabilities, Extensions []string
}

func (e entry) name() string  { return e.Opname + e.Enumerant }
func (e entry) value() number { return e.Opcode + e.Value }

// number is written plainly or as a hexadecimal string.
type number uint64

func (n *number) UnmarshalJSON(text []byte) error {
	v, err := strconv.ParseUint(strings.Trim(string(text), `"`), 0, 32)
	*n = number(v)
	return err
}

// enum becomes a Go type, its constants and a table.
type enum struct {
	goName, title string
	mask          bool
	importName    string
	entries       []entry
	localKinds    map[string]string // of its instruction set
}

type generator struct {
	enums             []enum
	constants, tables bytes.Buffer
}

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: gen PREFIX/include/spirv")
	}
	root := os.Args[1]
	var g generator
	core := readGrammar(root, "spirv.core")
	g.add(core, enum{goName: "Op", title: "opcode"}, "")
	for _, set := range sets {
		title := strings.TrimSuffix(set.importName, ".") + " instruction"
		instructions := enum{goName: set.goName, title: title, importName: set.importName}
		g.add(readGrammar(root, "extinst."+set.file), instructions, set.goName)
	}
	g.enums = append(g.enums, enum{goName: "Tool", title: "generator", entries: readTools(root)})

	g.writeKinds(core)
	for _, e := range g.enums {
		g.writeConstants(e)
		g.writeEntries(e)
	}
	save("constants_gen.go", &g.constants)
	save("tables_gen.go", &g.tables)
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func readGrammar(root, name string) grammar {
	var g grammar
	data := must(os.ReadFile(filepath.Join(root, "unified1", name+".grammar.json")))
	return must(g, json.Unmarshal(data, &g))
}

// readTools reads the registry of generator numbers.
func readTools(root string) []entry {
	var registry struct {
		IDs []struct {
			Value  number `xml:"value,attr"`
			Vendor string `xml:"vendor,attr"`
			Tool   string `xml:"tool,attr"`
		} `xml:"ids>id"`
	}
	err := xml.Unmarshal(must(os.ReadFile(filepath.Join(root, "spir-v.xml"))), &registry)
	var tools []entry
	for _, id := range must(registry.IDs, err) {
		name := strings.TrimSpace(id.Vendor + " " + id.Tool)
		if slices.ContainsFunc(tools, func(e entry) bool { return e.name() == name }) {
			name += fmt.Sprint(" ", id.Value) // a vendor may hold several numbers
		}
		tools = append(tools, entry{Enumerant: name, Value: id.Value})
	}
	return tools
}

func save(name string, code *bytes.Buffer) {
	const header = "// Code generated by spirvbin/internal/gen from the Khronos SPIR-V grammar. DO NOT EDIT.\n\n" +
		"package spirvbin\n\n"
	if err := os.WriteFile(name, must(format.Source([]byte(header+code.String()))), 0o644); err != nil {
		log.Fatal(err)
	}
}

// add takes a grammar's instructions and enumerations, prefixing the names of the latter.
func (g *generator) add(from grammar, instructions enum, prefix string) {
	instructions.entries, instructions.localKinds = from.Instructions, map[string]string{}
	g.enums = append(g.enums, instructions)
	for _, k := range from.OperandKinds {
		if len(k.Enumerants) == 0 {
			continue
		}
		goName := prefix + strings.TrimPrefix(strings.TrimPrefix(k.Kind, "DebugInfo"), "Debug")
		instructions.localKinds[k.Kind] = "Kind" + goName
		g.enums = append(g.enums, enum{
			goName: goName, title: k.Kind, mask: k.Category == "BitEnum",
			entries: k.Enumerants, localKinds: instructions.localKinds,
		})
	}
}

// identifier drops what Go does not allow in a name, and capitalises the words.
func identifier(name string) string {
	var out string
	for word := range strings.FieldsFuncSeq(name, func(r rune) bool { return strings.ContainsRune("-_@ /.()'+#,&", r) }) {
		out += strings.ToUpper(word[:1]) + word[1:]
	}
	return out
}

func (g *generator) writeKinds(core grammar) {
	w := &g.constants
	fmt.Fprint(w, "// The kinds that have a table of entries.\nconst (\n")
	for i, e := range g.enums {
		fmt.Fprintf(w, "Kind%s = firstTableKind + %d\n", e.goName, i)
	}
	fmt.Fprint(w, ")\n\n// The classes of the core instructions.\nconst (\n")
	for i, class := range core.Classes {
		fmt.Fprintf(w, "Class%s Class = %d\n", identifier(class.Tag), i+1)
	}
	fmt.Fprint(w, ")\n")

	w = &g.tables
	fmt.Fprint(w, "var tables = [...]table{\n")
	for _, e := range g.enums {
		fmt.Fprintf(w, "Kind%s: {%q, %q, %t, entries%[1]s, names%[1]s},\n", e.goName, e.title, e.importName, e.mask)
	}
	fmt.Fprint(w, "}\n")
}

func (g *generator) writeConstants(e enum) {
	w := &g.constants
	fmt.Fprintf(w, "\n// %s is a SPIR-V %s.\ntype %[1]s uint32\n\n", e.goName, e.title)
	fmt.Fprintf(w, "func (v %s) String() string { return Kind%[1]s.Format(uint32(v)) }\n\n", e.goName)
	fmt.Fprintf(w, "// The values of %s.\nconst (\n", e.goName)
	for _, entry := range e.entries {
		name := entry.name()
		if e.goName == "Op" {
			name = name[len("Op"):]
		}
		fmt.Fprintf(w, "%s%s %[1]s = %[3]d\n", e.goName, identifier(name), entry.value())
	}
	fmt.Fprint(w, ")\n")
}

func (g *generator) writeEntries(e enum) {
	type spelling struct {
		name  string
		index int
	}
	var names []spelling
	w := &g.tables
	slices.SortFunc(e.entries, func(a, b entry) int { return cmp.Compare(a.value(), b.value()) })
	fmt.Fprintf(w, "\nvar entries%s = []Entry{\n", e.goName)
	for i, entry := range e.entries {
		fmt.Fprintf(w, "{Value: %d, Name: %q%s},\n", entry.value(), entry.name(), e.details(entry))
		for _, name := range append(entry.Aliases, entry.name()) {
			names = append(names, spelling{name, i})
		}
	}
	if e.goName == "Op" {
		fmt.Fprint(w, "}\n\n// commonOps holds one more than the index of each opcode in entriesOp.\nvar commonOps = [...]uint16{\n")
		for i, entry := range e.entries {
			if entry.value() < commonOps {
				fmt.Fprintf(w, "%d: %d,\n", entry.value(), i+1)
			}
		}
	}
	slices.SortStableFunc(names, func(a, b spelling) int { return strings.Compare(a.name, b.name) })
	fmt.Fprintf(w, "}\n\nvar names%s = []spelling{", e.goName)
	for i, s := range names {
		if i%4 == 0 {
			fmt.Fprintln(w)
		}
		fmt.Fprintf(w, "{%q, %d},", s.name, s.index)
	}
	fmt.Fprint(w, "\n}\n")
}

// details returns the fields of an Entry that follow its name.
func (e enum) details(entry entry) string {
	var out string
	list := func(field, goType string, items []string) {
		if len(items) > 0 {
			out += fmt.Sprintf(", %s: []%s{%s}", field, goType, strings.Join(items, ", "))
		}
	}
	var params, capabilities, extensions []string
	for _, p := range slices.Concat(entry.Operands, entry.Parameters) {
		kind := cmp.Or(plainKinds[p.Kind], e.localKinds[p.Kind], "Kind"+p.Kind)
		count := map[string]string{"": "one", "?": "optional", "*": "repeated"}[p.Quantifier]
		params = append(params, "{"+kind+", "+count+"}")
	}
	for _, name := range entry.Capabilities {
		capabilities = append(capabilities, "Capability"+identifier(name))
	}
	for _, name := range entry.Extensions {
		extensions = append(extensions, strconv.Quote(name))
	}
	if entry.Class != "" {
		out += ", Class: Class" + identifier(entry.Class)
	}
	if entry.Version == "None" {
		out += ", Since: Never"
	} else if minor, ok := strings.CutPrefix(entry.Version, "1."); ok && minor != "0" {
		out += ", Since: Version1_" + minor
	}
	if minor, ok := strings.CutPrefix(entry.LastVersion, "1."); ok {
		out += ", Last: Version1_" + minor
	}
	list("params", "param", params)
	list("Capabilities", "Capability", capabilities)
	list("Extensions", "string", extensions)
	return out
}
