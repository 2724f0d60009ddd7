package dxdoc

import (
	"github.com/gpuobj/gpuobj/container"
	"github.com/gpuobj/gpuobj/dxbc"
	"github.com/gpuobj/gpuobj/yamlconv/mapping"
)

func (d *document) mapPart(m *mapping.Mapper, holder *dxbc.Container, p *dxbc.Part) {
	name := mapping.Required(m, "Name", &p.Name, mapping.String).Doc("The part's tag, of four characters.")
	if m.Reading() && len(p.Name) != 4 {
		name.Failf("%q does not have four characters", p.Name)
	}
	d.derived(m, "Size", &p.Size)
	// In LLVM's dialect the offsets and sizes stand for runs of zeros, and for a missing fill.
	mapping.If(m, "Gap", len(p.Gap) > 0 && !(m.LLVM && allZero(p.Gap)), &p.Gap, mapping.Bytes).
		Doc("Bytes before the part's header.")
	padded := len(p.Padding) > 0 && !(m.LLVM && allZero(p.Padding))
	if m.When(!m.Writing() || !m.LLVM || padded || !impliedBySize(p)) {
		d.mapBody(m, holder, p)
	}
	mapping.If(m, "Fill", p.Fill != dxbc.FillUsual && (!m.LLVM || padded || p.Fill != dxbc.FillNothing),
		&p.Fill, mapping.AtMost(dxbc.FillNothing, enum[dxbc.Fill])).
		Doc("What brings the part to a multiple of four bytes, if not what its usual producer writes.")
	mapping.If(m, "Padding", padded, &p.Padding, mapping.Bytes).Doc("Bytes after the fill, which Size counts.")
	if len(p.Original) > 0 {
		m.Comment("the producer's own layout, used until the part is edited")
	}
	mapping.NonEmpty(m, "Original", &p.Original, mapping.Bytes).
		Doc("The part as its producer laid it out. It is used while it says what the other keys say.")
	m.Comment("")

	// A Size alone is that many zeros, except that LLVM gives its signatures a header.
	if m.Reading() && p.Body == nil && (!p.Size.Stated || dxbc.HasMinPrecision(p.Name)) {
		switch {
		case p.Name == "PSV0" && d.declared != nil:
			p.Body = declaredPSV(d.declared)
		case p.Name != "IFCE": // which stored documents leave empty
			p.Body = dxbc.NewBody(p.Name)
		}
	}
}

// impliedBySize reports whether a part is the zeros that a Size with no body gives.
func impliedBySize(p *dxbc.Part) bool {
	switch body := p.Body.(type) {
	case dxbc.Raw:
		return allZero(body) && p.Name != "PRIV" && p.Damage == nil && dxbc.NewBody(p.Name) == nil
	case *dxbc.Features:
		return *body == 0
	case *dxbc.Hash:
		return body.Flags == 0 && body.Digest.Value == dxbc.Digest{}
	}
	return false
}

func (d *document) mapBody(m *mapping.Mapper, holder *dxbc.Container, p *dxbc.Part) {
	b := bodies{m, p, dxbc.NewBody(p.Name)}
	body(b, "Flags", mapFeatures).Doc("SFI0: the optional features that the shader needs.")
	body(b, "Hash", d.mapHash).Doc("HASH: the shader hash.")
	body(b, "Signature", func(m *mapping.Mapper, s *dxbc.Signature) { mapSignature(m, s, p.Name) }).
		Doc("ISG1, OSG1, PSG1, ISGN, OSGN, OSG5 or PCSG: the inputs, outputs or patch constants.")
	body(b, "PSVInfo", d.mapPSV).Doc("PSV0: what the runtime needs to validate a pipeline.")
	body(b, "RootSignature", d.mapRootSignature).Doc("RTS0: the root signature.")
	body(b, "RuntimeData", d.mapRuntimeData).Doc("RDAT: a library's resources, functions and subobjects.")
	body(b, "DebugName", d.mapDebugName).Doc("ILDN: the name of the shader's PDB.")
	body(b, "CompilerVersion", d.mapCompilerVersion).Doc("VERS: the compiler that made the shader.")
	body(b, "SourceInfo", d.mapSourceInfo).Doc("SRCI: the sources and arguments of the compilation.")
	body(b, "Definitions", mapDefinitions).Doc("RDEF: the bindings and buffers of a model 4 or 5 shader.")
	body(b, "Statistics", func(m *mapping.Mapper, s *dxbc.Statistics) { d.mapStatistics(m, holder, s) }).
		Doc("STAT: the instruction counts of a model 4 or 5 shader.")
	body(b, "Interfaces", mapInterfaces).Doc("IFCE: the classes that a model 5 shader can be linked with.")
	body(b, "Library", mapLibraryHeader).Doc("LIBH: the functions of a model 4 or 5 library.")
	body(b, "FunctionSignature", mapFunctionSignature).Doc("LFS0: a library function's result and parameters.")
	body(b, "Effect", d.mapEffect).Doc("FX10: an effect, cut at its shaders. Each shader has to keep its size.")
	if p.Name == "STAT" {
		b.usual = (*dxbc.Program)(nil)
	}
	body(b, "Program", func(m *mapping.Mapper, program *dxbc.Program) { d.mapProgram(m, p, program) }).
		Doc("DXIL, ILDB or STAT: a DXIL module.")
	b.usual = (*dxbc.Container)(nil)
	body(b, "Container", d.mapContainer).Doc("A container inside this part, as in LIBF.")
	d.mapRaw(b)
}

// bodies is a part whose body is being mapped, under the key that goes with its type.
type bodies struct {
	m     *mapping.Mapper
	part  *dxbc.Part
	usual dxbc.Body // of the type that the part's name calls for
}

func body[T any, B interface {
	*T
	dxbc.Body
}](b bodies, key string, f mapping.Func[T]) mapping.Key {
	v, present := b.part.Body.(B)
	if _, fits := b.usual.(B); !b.m.When(present || fits) {
		return mapping.Key{}
	}
	pointer := (*T)(v)
	k := mapping.Pointer(b.m, key, &pointer, f)
	b.set(k, B(pointer))
	return k
}

// set gives the part the body that was read under key, if there was one.
func (b bodies) set(key mapping.Key, body dxbc.Body) {
	if !b.m.Reading() || !key.Present {
		return
	}
	if b.part.Body != nil {
		key.Failf("the part has its content under another key already")
	}
	b.part.Body = body
}

// mapRaw maps the bodies that package dxbc holds as bytes.
func (d *document) mapRaw(b bodies) {
	m, p := b.m, b.part
	raw, present := p.Body.(dxbc.Raw)
	if m.When(isTokens(p.Name)) {
		key := d.mapCode(m, p).key.Doc("SHDR or SHEX: the program, in fxc's assembly syntax.")
		b.set(key, dxbc.Raw{})
		present = present && !key.Present
	}
	if m.When(p.Name == "PRIV") {
		if container.Detect(raw) == container.DXContainer && !m.LLVM {
			m.Comment("holds a container, which is the application's own")
		}
		key := mapping.If(m, "PrivateData", present, (*[]byte)(&raw), byteList).Doc("PRIV: an application's own data.")
		b.set(key, raw)
		present = false
	}
	if present && !m.LLVM {
		m.Comment(d.whyRaw(p))
	}
	key := mapping.If(m, "Content", present, (*[]byte)(&raw), mapping.Bytes).
		Doc("The part's bytes, in place of its structure.")
	b.set(key, raw)
}

func (d *document) whyRaw(p *dxbc.Part) string {
	if l := d.byPart[p]; l != nil && l.fault != nil {
		return l.fault.Error()
	}
	if p.Damage != nil {
		return p.Damage.Error()
	}
	switch p.Name {
	case "Aon9", "XNAS", "XNAP":
		return "Direct3D 9 code is not decoded"
	case "SDBG", "SPDB", "PDBI":
		return "this debug information is not decoded"
	}
	return "this part is not known"
}

// llvmFeatures is how many of the features LLVM has keys for.
const llvmFeatures = 34

func mapFeatures(m *mapping.Mapper, f *dxbc.Features) {
	known := f.Names()
	if m.LLVM && m.Writing() {
		known = known[:llvmFeatures]
	}
	mapping.AllFlagKeys(mapping.Bits[dxbc.Features](known))(m, f)
}

func (d *document) mapHash(m *mapping.Mapper, h *dxbc.Hash) {
	allFlagKeys(m, &h.Flags)
	d.digest(m, "Digest", &h.Digest).Doc("If absent, the MD5 of DXIL's bitcode, or of ILDB's with IncludesSource.")
}

func (d *document) mapDebugName(m *mapping.Mapper, n *dxbc.DebugName) {
	usually(m, "Flags", &n.Flags, 0, mapping.Int).Doc("Reserved.")
	d.derived(m, "NameLength", &n.Length)
	mapping.Field(m, "DebugName", &n.Name, mapping.String).Doc("The file name.")
}

func (d *document) mapCompilerVersion(m *mapping.Mapper, v *dxbc.CompilerVersion) {
	mapping.Field(m, "Major", &v.Major, mapping.Int).Doc("The first number of the compiler's version.")
	mapping.Field(m, "Minor", &v.Minor, mapping.Int).Doc("The second number.")
	allFlagKeys(m, &v.Flags)
	mapping.Field(m, "CommitCount", &v.CommitCount, mapping.Int).Doc("The number of commits in the compiler's history.")
	d.derived(m, "ContentSizeInBytes", &v.StringsSize)
	mapping.Field(m, "CommitSha", &v.CommitSHA, mapping.String).Doc("The commit that it was built from.")
	mapping.Field(m, "CustomVersionString", &v.CustomVersion, mapping.String).Doc("A vendor's own name for the build.")
}
