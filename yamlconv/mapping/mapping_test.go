package mapping

import (
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"math"
	"os"
	"reflect"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/gpuobj/gpuobj/container"
	"github.com/gpuobj/gpuobj/container/reftool"
	"github.com/gpuobj/gpuobj/container/source"
	"github.com/gpuobj/gpuobj/yamlconv/internal/parse"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // the command line, which is parsed later, still wins
	_ = flag.Set("rapid.checks", "500")
	os.Exit(m.Run())
}

// record has a field for each kind of key and value.
type record struct {
	Name     string
	Stage    uint8
	Threads  [3]uint16
	Offset   int8
	Address  uint64
	Access   uint32
	Flags    uint32
	Bias     float32
	Size     Stated[uint32]
	Code     string
	Data     []byte
	List     []byte
	Inner    []byte
	Children []record
	Pair     *[2]string
}

var (
	stages = Indexed[uint8]([]string{"Pixel", "Vertex", 5: "Compute"})
	access = Bits[uint32]([]string{"Read", "Write"})
)

func mapRecord(m *Mapper, r *record) {
	Required(m, "Name", &r.Name, String).Doc("What it is called.")
	Optional(m, "Stage", &r.Stage, 0, Enum(stages))
	if m.When(r.Stage == 5) {
		Array(m, "Threads", r.Threads[:], Int)
	}
	Optional(m, "Offset", &r.Offset, 0, Int)
	Optional(m, "Address", &r.Address, 0, Hex)
	Optional(m, "Access", &r.Access, 0, FlagList(access))
	Optional(m, "Flags", &r.Flags, 0, AllFlagKeys(access))
	If(m, "Bias", math.Float32bits(r.Bias) != 0, &r.Bias, Float32)
	if Override(m, "Size", &r.Size, Int); m.Reading() {
		r.Size.Or(4)
		r.Size.Key = Key{}
	}
	code := Optional(m, "Code", &r.Code, "", Text)
	if at := strings.Index(r.Code, "bad_opcode"); at >= 0 && m.Reading() {
		m.Fail(code.Locate(source.Errorf("", r.Code, at, "unknown opcode")))
	}
	NonEmpty(m, "Data", &r.Data, Bytes)
	NonEmpty(m, "List", &r.List, ByteList)
	NonEmpty(m, "Inner", &r.Inner, Binary)
	NonEmpty(m, "Children", &r.Children, List(mapRecord))
	Pointer(m, "Pair", &r.Pair, Flow(func(m *Mapper, pair *[2]string) {
		Field(m, "A", &pair[0], String)
		Field(m, "B", &pair[1], Text)
	}))
}

// holding returns a Config whose one format is *v, whatever the bytes. It takes a
// binary that starts like SPIR-V for a damaged one.
func holding[T any](v *T, f Func[T]) Config {
	return Config{Formats: []*Format{{
		Tag:   "test",
		Dumps: func(kind container.Format, _ bool) bool { return kind != container.Unknown },
		Dump: func(m *Mapper, data []byte) error {
			if container.Detect(data) == container.SPIRV {
				Group(m, "Half", true, func() { Field(m, "Written", &data, ByteList) })
				return errors.New("damaged")
			}
			f(m, v)
			return nil
		},
		Build: func(m *Mapper) ([]byte, error) {
			f(m, v)
			return nil, m.Done()
		},
	}}}
}

func (c Config) buildText(text []byte) error {
	file, err := parse.Split("", text, nil)
	if err != nil {
		return err
	}
	doc, err := file.Parse(0)
	if err == nil {
		_, err = c.Build(doc)
	}
	return err
}

func dumpValue[T any](t rapid.TB, v T, f Func[T], style string) []byte {
	c := holding(&v, f)
	c.LLVM = style == "llvm"
	text, err := c.Dump([]byte(container.MagicDXContainer), style == "json")
	if err != nil {
		t.Fatal(err)
	}
	return text.Bytes()
}

var awkward = rapid.Custom(func(t *rapid.T) string {
	return strings.Join(rapid.SliceOfN(rapid.OneOf(rapid.StringN(0, 2, -1), rapid.SampledFrom([]string{
		" ", "\n", "\n", "\r", "\t", "\x00", "\x1b[2J", "\x80", "\xff", "\xee", "\uEF80", "\u0085", "\u2028", "\uFEFF", "\uFFFD",
		"'", `"`, `\`, "#", ": ", "-", "---", "...", ",", "[", "{", "|", "&a", "*a", "!", "<<", "<none>", "[[", "[[A=", "[[A=", "]]", "]]",
		"a", "null", "tRue", "No", "~", "0", "0x1F", "1e3", ".inf", "+", "_", "😀",
	})), 0, 5).Draw(t, ""), "")
})

func drawRecord(t *rapid.T, depth int) record {
	r := record{
		Name:    awkward.Draw(t, "name"),
		Stage:   rapid.Uint8Max(7).Draw(t, "stage"),
		Offset:  rapid.Int8().Draw(t, "offset"),
		Address: rapid.Uint64().Draw(t, "address"),
		Access:  rapid.Uint32().Draw(t, "access"),
		Flags:   rapid.Uint32().Draw(t, "flags"),
		Bias:    rapid.Float32().Draw(t, "bias"),
		Code:    awkward.Draw(t, "code"),
		Data:    rapid.SliceOfN(rapid.Byte(), 1, 80).Draw(t, "data"),
		List:    rapid.SliceOfN(rapid.Byte(), 1, 80).Draw(t, "list"),
		Inner:   []byte(rapid.SampledFrom([]string{"other", container.MagicSPIRV}).Draw(t, "inner")),
		Pair:    &[2]string{awkward.Draw(t, "a"), awkward.Draw(t, "b")},
	}
	for range rapid.IntRange(0, depth).Draw(t, "children") {
		r.Children = append(r.Children, drawRecord(t, depth-1))
	}
	return r
}

// throughJSONTool gives what a tool makes of JSON: other escapes, order and spacing.
func throughJSONTool(t rapid.TB, text []byte) []byte {
	var value any
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	if err := decoder.Decode(&value); err != nil {
		t.Fatalf("%v in:\n%s", err, text)
	}
	text, _ = json.Marshal(value)
	return text
}

func TestRoundTrip(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want := drawRecord(t, 2)
		for _, style := range []string{"yaml", "llvm", "json"} {
			text := dumpValue(t, want, mapRecord, style)
			if !utf8.Valid(text) || bytes.ContainsAny(text, "\x00\x1b\r\u0085\u2028") {
				t.Fatalf("not safe text: %q", text)
			}
			if style == "json" {
				text = throughJSONTool(t, text)
			}
			var got record
			if err := holding(&got, mapRecord).buildText(text); err != nil || !reflect.DeepEqual(got, want) {
				t.Fatalf("%s\nerror %v\n got %#v\nwant %#v", text, err, got, want)
			}
		}
	})
}

func TestLLVMParsesWhatIsWritten(t *testing.T) {
	var all []byte
	for seed := range 200 {
		r := rapid.Custom(func(t *rapid.T) record { return drawRecord(t, 1) }).Example(seed)
		all = append(all, dumpValue(t, r, mapRecord, []string{"yaml", "llvm"}[seed%2])...)
	}
	out := reftool.Run(t, nil, "yaml-bench", "-canonical", reftool.File(t, "all.yaml", all))
	if got := bytes.Count(out, []byte("%YAML")); got != 200 {
		t.Errorf("LLVM read %d documents of 200", got)
	}
}

type tree struct {
	Kind       TreeKind
	Bits       uint64
	Text, Name string
	Items      []tree
}

func mapTree(m *Mapper, t *tree) {
	Field(m, "Tree", t, Any(func(t *tree) Tree[tree] { return Tree[tree]{&t.Kind, &t.Bits, &t.Text, &t.Items, &t.Name} }))
}

func drawTree(t *rapid.T, depth int) tree {
	v := tree{Kind: TreeKind(rapid.IntRange(0, int(StringTree)+min(depth, 1)*2).Draw(t, "kind"))}
	switch v.Kind {
	case BoolTree:
		v.Bits = rapid.Uint64Max(1).Draw(t, "")
	case IntTree:
		v.Bits = uint64(rapid.Int64Max(-1).Draw(t, ""))
	case UintTree:
		v.Bits = rapid.Uint64().Draw(t, "")
	case FloatTree:
		v.Bits = math.Float64bits(rapid.Float64().Draw(t, ""))
	case StringTree:
		v.Text = awkward.Draw(t, "")
	case ListTree, MapTree:
		v.Items = []tree{}
		for _, name := range rapid.SliceOfNDistinct(awkward, 0, 3, rapid.ID).Draw(t, "") {
			if v.Items = append(v.Items, drawTree(t, depth-1)); v.Kind == MapTree {
				v.Items[len(v.Items)-1].Name = name
			}
		}
	}
	return v
}

func TestTreeKeepsTypes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want := drawTree(t, 3)
		for _, style := range []string{"yaml", "llvm", "json"} {
			var got tree
			text := dumpValue(t, want, mapTree, style)
			err := holding(&got, mapTree).buildText(text)
			if err != nil || !reflect.DeepEqual(got, want) {
				t.Fatalf("%s\nerror %v\n got %+v\nwant %+v", text, err, got, want)
			}
		}
	})
}

func TestFloatBitsSurvive(t *testing.T) {
	for _, bits := range []uint32{0x80000000, 0x7F800000, 0xFF800000, 0x7F800001, 0xFFC12345, 1, 0x7F7FFFFF} {
		for _, style := range []string{"yaml", "json"} {
			var got record
			text := dumpValue(t, record{Bias: math.Float32frombits(bits)}, mapRecord, style)
			if err := holding(&got, mapRecord).buildText(text); err != nil || math.Float32bits(got.Bias) != bits {
				t.Errorf("%#x came back as %#x, error %v, from:\n%s", bits, math.Float32bits(got.Bias), err, text)
			}
		}
	}
}

func TestLayout(t *testing.T) {
	r := record{
		Name: "1e3", Stage: 5, Access: 0x81, Flags: 2, Code: "a\n  b\n", List: bytes.Repeat([]byte{0xAB, 1}, 8),
		Inner: []byte(container.MagicSPIRV), Children: []record{{Name: "no", Code: "a\r\n b\r\n", Pair: &[2]string{"a,b"}}},
	}
	for _, style := range []string{"yaml", "llvm", "json"} {
		want, err := os.ReadFile("testdata/layout." + style)
		if got := dumpValue(t, r, mapRecord, style); err != nil || !bytes.Equal(got, want) {
			t.Errorf("%s: error %v, got:\n%s", style, err, got)
		}
	}
}

func TestMessages(t *testing.T) {
	for keys, want := range map[string]string{
		"Stage: compute\nThreads: [1, 0x2, 0b11]\nAccess: read\nFlags: { Read: Yes }\nOffset: <none>": "",

		"Addrss: 1":                      `3:1: unknown key "Addrss"; did you mean Address?`,
		"Threads: [1, 1, 1]":             `3:1: unknown key "Threads"`,
		"Flags: { write: true }":         `3:10: unknown key "write"; did you mean Write?`,
		"Children:\n- Stage: 1":          `4:3: Children: missing key "Name"`,
		"Children:\n- name: a":           `4:3: missing key "Name", found "name"; did you mean Name?`,
		"Stage: Pixle":                   `3:8: Stage: unknown value "Pixle"; did you mean Pixel?`,
		"Stage: Hull":                    `3:8: Stage: unknown value "Hull"; expected Pixel, Vertex, Compute, or a number`,
		"Stage: 5\nThreads: [1]":         "4:10: Threads: expected 3 items, found 1",
		"Offset: -129":                   "3:9: Offset: -129 is out of range (-128 to 127)",
		"Address: -1":                    "3:10: Address: -1 is out of range (0 to 18446744073709551615)",
		"Address: 010":                   "3:10: Address: 010 could be octal or decimal; write 0o10 or 10",
		"Offset: 1.5":                    `3:9: Offset: expected an integer, found "1.5"`,
		"Offset: [1]":                    "3:9: Offset: expected a scalar, found a list",
		"Children: { a: 1 }":             "3:11: Children: expected a list, found a mapping",
		"Pair: { A: NULL, B: null }":     "3:21: B: expected a string, found null; quote it if it is text",
		"Pair: 1":                        "3:7: Pair: expected a mapping, found a scalar",
		"Bias: 1e50":                     `3:7: Bias: expected a 32-bit floating-point number, found "1e50"`,
		"Data: ABC":                      "3:7: Data: expected two hex digits for each byte, found 3 digits",
		"Data: |\n  AB\n  CG":            `5:4: expected a hex digit, found "G"`,
		"Data: [1, 256]":                 "3:11: Data: 256 is out of range (0 to 255)",
		"Code: |\n  nop\n    bad_opcode": "5:5: unknown opcode",
		"Inner: { Format: tset, A: 1 }":  `3:18: Format: unknown format "tset"; did you mean test?`,
		"Inner: { A: 1 }":                `3:8: Inner: missing key "Format"`,
		"Format: other":                  `3:9: Format: "other" contradicts the tag !test`,
		"Size: 5":                        "3:7: Size: the stated value 5 is used, but the computed one is 4",
		"Inner: " + strings.Repeat("{ Format: test, Name: a, Inner: ", 20) + strings.Repeat("}", 20): "3:488: Inner: the depth of binaries inside binaries is over the limit of 16",
	} {
		got := ""
		c := holding(new(record), mapRecord)
		c.Warn = func(err error) { got = err.Error() }
		if err := c.buildText([]byte("--- !test\nName: a\n" + keys)); err != nil {
			got = err.Error()
		}
		if got != want {
			t.Errorf("%q\n got %s\nwant %s", keys, got, want)
		}
	}
}

func TestDumpRefusesWhatBuildWould(t *testing.T) {
	deep, wide := tree{}, tree{Kind: MapTree, Items: make([]tree, container.MappingKeys.Max+1)}
	for range container.DocumentDepth.Max {
		deep = tree{Kind: ListTree, Items: []tree{deep}}
	}
	for _, v := range []tree{deep, wide} {
		_, err := holding(&v, mapTree).Dump([]byte(container.MagicDXContainer), false)
		if _, ok := errors.AsType[*container.LimitError](err); !ok {
			t.Errorf("got %v, want a limit", err)
		}
	}
}

func TestSchema(t *testing.T) {
	keys := holding(new(record), mapRecord).Schema().AnyOf[0].Properties
	child := keys["Children"].Items
	switch {
	case keys["Name"].Description != "What it is called.":
		t.Error("the description is lost")
	case keys["Threads"] == nil:
		t.Error("a variant is missing")
	case !reflect.DeepEqual(keys["Stage"].Examples, []string{"Pixel", "Vertex", "Compute"}):
		t.Errorf("the names of stages are %v", keys["Stage"].Examples)
	case keys["Inner"].Ref != "#":
		t.Error("a nested binary is not a document")
	case child.Properties["Children"].Ref != "#"+keys["Children"].Anchor:
		t.Error("a recursive type does not refer to itself")
	}
}

func BenchmarkBulk(b *testing.B) {
	code := strings.Repeat("%12 = OpAccessChain %_ptr_Uniform_float %buffer %int_0\n", 20000)
	for name, r := range map[string]record{"code": {Code: code}, "hex": {Data: []byte(code)}, "list": {List: []byte(code)}} {
		for _, style := range []string{"yaml", "llvm", "json"} {
			text := dumpValue(b, r, mapRecord, style)
			b.Run("write/"+name+"/"+style, func(b *testing.B) {
				b.SetBytes(int64(len(text)))
				for b.Loop() {
					dumpValue(b, r, mapRecord, style)
				}
			})
			b.Run("read/"+name+"/"+style, func(b *testing.B) {
				b.SetBytes(int64(len(text)))
				for b.Loop() {
					if err := holding(new(record), mapRecord).buildText(text); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}

func TestAValueThatWouldNotBeReadIsKeptAsBytes(t *testing.T) {
	for value, want := range map[int]string{7: "Small:", 8: "Content:         44584243 # Small is 8"} {
		c := holding(&value, func(m *Mapper, v *int) { Field(m, "Small", v, AtMost(7, Int[int])) })
		if text, err := c.Dump([]byte("DXBC"), false); err != nil || !strings.Contains(strings.ReplaceAll(string(text.Bytes()), "'", ""), want) {
			t.Errorf("%d: got %s, %v", value, text.Bytes(), err)
		}
	}
}
