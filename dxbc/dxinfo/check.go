package dxinfo

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gpuobj/gpuobj/container"
	"github.com/gpuobj/gpuobj/dxbc"
	"github.com/gpuobj/gpuobj/dxbc/rootsig"
	"github.com/gpuobj/gpuobj/dxbc/sm4"
)

// NotChecked lists what Check leaves to other tools.
func NotChecked() []string {
	return []string{
		"the rules of Direct3D's validator for what the code may do",
		"features that a shader asks for but does not use, or that follow from its resources",
		"the details of the functions in RDAT",
		"debug information, statistics, and the layout of buffers",
	}
}

type checker struct {
	container.Findings
	c *dxbc.Container
}

// Check lists the faults of a parsed container, apart from those of the containers inside it.
// Only one that Direct3D would be given, and so must be signed, is standalone.
func Check(c *dxbc.Container, read Reader, standalone bool) container.Findings {
	k := &checker{c: c}
	k.structure()
	if c.Unsigned() && standalone && c.Part("DXIL", "SHEX", "SHDR", "RTS0") != nil {
		k.unsigned()
	}
	var p *Program
	if part := c.Part("SHEX", "SHDR"); part != nil {
		p = k.tokens(part)
	} else if part := c.Part("DXIL"); part != nil {
		p = k.module(part, read)
	}
	if p == nil {
		p = fromParts(c)
	}
	k.rootSignatures(p)
	return k.Findings
}

func field(part, rest string) string { return "Parts[" + part + "]" + rest }

// structure checks that every part can be read, and the sizes, hash and checksum.
func (k *checker) structure() {
	k.Damage("Header", 0, k.c.Damage)
	seen := map[string]bool{}
	for i := range k.c.Parts {
		p := &k.c.Parts[i]
		k.Damage(field(p.Name, ""), 0, p.Damage)
		if seen[p.Name] && (dxbc.NewBody(p.Name) != nil || p.Name == "SHEX" || p.Name == "SHDR") {
			k.Addf("parts", field(p.Name, ""), contentAt(p), "the container has this part twice")
		}
		seen[p.Name] = true
	}
	if k.c.Damage != nil { // the sizes and the checksum would repeat it
		return
	}
	data, mismatches, err := k.c.Encode()
	k.Damage("Header", 0, err)
	for _, m := range mismatches[:min(len(mismatches), container.FindingCount.Max)] {
		rule, name, basis := "structure", strings.TrimPrefix(m.Field, "the "), "it computes to"
		switch holder := k.partAt(m.At); {
		case holder != nil && holder.Nested() != nil:
			continue
		case m.At == k.c.Checksum.At:
			if rule, name = "checksum", "Header.Hash"; err == nil && dxbc.DebugChecksum(data) == k.c.Checksum.Value {
				basis = "that is the debug variant; the retail checksum is"
			}
		case holder != nil && holder.Name == "HASH":
			rule, name = "hash", field("HASH", ".Hash.Digest")
		case holder != nil:
			name = field(holder.Name, " "+name)
		}
		k.Add(container.Mismatch(rule, name, m.At, m.Stated, basis, m.Computed))
	}
}

func (k *checker) partAt(offset int) *dxbc.Part {
	for i := range k.c.Parts {
		if p := &k.c.Parts[i]; contentAt(p) <= offset && offset < contentAt(p)+int(p.Size.Value) {
			return p
		}
	}
	return nil
}

func (k *checker) unsigned() {
	signed := *k.c
	signed.Checksum, signed.Overlay = dxbc.Derived[dxbc.Digest]{}, nil
	if data, err := signed.MarshalBinary(); err == nil {
		k.Add(container.Mismatch("unsigned", "Header.Hash", k.c.Checksum.At, "zero",
			"signed it would be", dxbc.Checksum(data).String()))
	}
}

// rootSignatures checks each root signature, and that the shader's own serves its bindings.
func (k *checker) rootSignatures(p *Program) {
	valid := func(r *dxbc.RootSignature, part, path string) bool {
		err := rootsig.Validate(r)
		if fault, ok := errors.AsType[*rootsig.Error](err); ok && !k.Full() {
			k.Addf("root-signature", field(part, path), k.elementAt(k.c.Part(part), r, fault.Place), "%v", err)
		}
		return err == nil
	}
	if data := dxbc.Find[*dxbc.RuntimeData](k.c, "RDAT"); data != nil {
		for i := range data.Subobjects {
			if s := &data.Subobjects[i]; s.Kind.HoldsRootSignature() {
				valid(&s.RootSignature, "RDAT", ".RuntimeData.Subobjects["+s.Name+"]")
			}
		}
	}
	root := dxbc.Find[*dxbc.RootSignature](k.c, "RTS0")
	if root == nil || !valid(root, "RTS0", ".RootSignature") || len(p.Entries) == 0 || p.Stage == dxbc.StageLibrary {
		return
	}
	at := contentAt(k.c.Part("RTS0"))
	for _, fault := range rootsig.CheckBindings(root, p.Entries[0].State.Stage, bindingsOf(p)) {
		k.Addf("root-signature", field("RTS0", ".RootSignature"), at, "the shader uses %s", fault.Msg)
	}
}

// elementAt returns the offset of an element of a root signature in a part.
func (k *checker) elementAt(part *dxbc.Part, r *dxbc.RootSignature, place rootsig.Place) int {
	switch {
	case place.Sampler:
		return offsetOf(k, part, &r.Samplers[place.Index].Filter)
	case place.Index < 0:
		return contentAt(part)
	case place.Range < 0:
		return max(offsetOf(k, part, &r.Parameters[place.Index].Visibility)-4, contentAt(part)) // which follows its type
	}
	return offsetOf(k, part, &r.Parameters[place.Index].Ranges[place.Range].Class)
}

func bindingsOf(p *Program) []dxbc.Binding {
	bindings := make([]dxbc.Binding, len(p.Resources))
	for i := range bindings {
		bindings[i] = p.Resources[i].Binding
	}
	return bindings
}

// tokens checks the parts that go with model 4 or 5 code, and returns nil if that cannot be read.
func (k *checker) tokens(part *dxbc.Part) *Program {
	code, _ := part.Body.(dxbc.Raw)
	d, err := sm4.Declarations(code)
	if err != nil {
		k.Damage(field(part.Name, ".Code"), contentAt(part), err)
		return nil
	}
	k.Damage(field(part.Name, ".Code"), contentAt(part)+d.DamageAt, d.Damage)
	p := fromTokens(d)
	k.features(p.Features, flagFeatures)
	if p.Stage == dxbc.StageLibrary {
		return p
	}
	k.declaredVaryings(d)
	definitions := dxbc.Find[*dxbc.Definitions](k.c, "RDEF")
	if definitions == nil {
		return p
	}
	rdef := k.c.Part("RDEF")
	target := dxbc.Stage(slices.Index(dxbc.Targets[:], definitions.Target))
	if stated, want := profile(target, int(definitions.Major), int(definitions.Minor)), d.Profile.String(); stated != want {
		k.Add(container.Measure("program", "the profile in", field("RDEF", ".Definitions"),
			offsetOf(k, rdef, &definitions.Minor), stated, "the code's is", want))
	}
	k.declaredResources(p, definitions, contentAt(rdef))
	return p
}

// declaredResources checks that RDEF names each register that the code declares.
func (k *checker) declaredResources(p *Program, definitions *dxbc.Definitions, offset int) {
	named := make([]dxbc.Binding, len(definitions.Bindings))
	for i, b := range definitions.Bindings {
		named[i] = definedResource(b).Binding
	}
	order := func(a, b dxbc.Binding) int {
		return cmp.Or(cmp.Compare(a.Type.Class(), b.Type.Class()), cmp.Compare(a.Space, b.Space),
			cmp.Compare(a.LowerBound, b.LowerBound))
	}
	slices.SortFunc(named, order)
	// From here on a bound is the furthest that any binding so far reaches, so one search finds a cover.
	sameBank := func(a, b dxbc.Binding) bool { return a.Type.Class() == b.Type.Class() && a.Space == b.Space }
	for i := 1; i < len(named); i++ {
		if sameBank(named[i], named[i-1]) {
			named[i].UpperBound = max(named[i].UpperBound, named[i-1].UpperBound)
		}
	}
	for _, r := range p.Resources {
		i, found := slices.BinarySearchFunc(named, r.Binding, order)
		if !found && (i == 0 || !sameBank(named[i-1], r.Binding) || named[i-1].UpperBound < r.LowerBound) {
			k.Addf("bindings", field("RDEF", ".Definitions.Bindings"), offset,
				"the code declares %s, but no binding has it", registers(r.Binding))
		}
	}
}

// declaredVaryings checks that the signatures have each component that the code declares.
func (k *checker) declaredVaryings(d *sm4.Declared) {
	type register struct {
		output         bool
		stream, number uint32
	}
	masks, firstRows := map[register]uint8{}, map[register]*dxbc.Parameter{}
	for i, names := range signatureParts {
		if s := dxbc.Find[*dxbc.Signature](k.c, names...); s != nil {
			for j, row := range s.Parameters {
				r := register{i > 0, row.Stream, row.Register} // a hull shader's outputs include its patch constants
				masks[r], firstRows[r] = masks[r]|row.Mask, cmp.Or(firstRows[r], &s.Parameters[j])
			}
		}
	}
	inputs, outputs := k.c.Part(signatureParts[0]...), k.c.Part(signatureParts[1]...)
	for _, v := range d.Varyings {
		part, letter := inputs, "v"
		if v.Output {
			part, letter = outputs, "o"
		} else {
			v.Stream = 0
		}
		r := register{v.Output, v.Stream, v.Register}
		if part == nil || part.Damage != nil || v.Mask&^masks[r] == 0 {
			continue
		}
		offset := contentAt(part)
		if row := firstRows[r]; row != nil {
			offset = offsetOf(k, part, &row.Mask)
		}
		k.Add(container.Measure("signature", fmt.Sprintf("the mask of %s%d in", letter, v.Register),
			field(part.Name, ".Signature"), offset, components(masks[r]), "the code declares", components(v.Mask)))
	}
}

func components(mask uint8) (letters string) {
	for i, letter := range "xyzw" {
		if mask>>i&1 != 0 {
			letters += string(letter)
		}
	}
	return cmp.Or(letters, "none")
}

// features compares those bits of SFI0 that the code has a say in.
func (k *checker) features(want, known dxbc.Features) {
	part := k.c.Part("SFI0")
	if part == nil {
		if want != 0 {
			k.Addf("parts", field("SFI0", ""), 0, "the part is missing, and the code needs %v", want)
		}
		return
	}
	stated, ok := part.Body.(*dxbc.Features)
	if !ok {
		return
	}
	for bit := range 64 {
		if flag := dxbc.Features(1) << bit; flag&known&(*stated^want) != 0 {
			k.Add(container.Mismatch("features", field("SFI0", ".Flags."+flag.String()), contentAt(part)+bit/8,
				*stated&flag != 0, "the code's flags say", want&flag != 0))
		}
	}
}

// unreadable records an error of a Reader.
func (k *checker) unreadable(part *dxbc.Part, err error) {
	const programHeader = 24
	name, at := field(part.Name, ".Program.Code"), contentAt(part)+programHeader
	if _, placed := errors.AsType[*container.Error](err); placed {
		k.Damage(name, at, err)
	} else {
		k.Addf("program", name, at, "%v", err)
	}
}
