// Package rootsig compiles HLSL's root signature language to a [dxbc.RootSignature],
// prints one in that language, and checks one by the rules of DXC's validator.
package rootsig

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/gpuobj/gpuobj/dxbc"
)

// Options adjusts Parse.
type Options struct {
	Version uint32 // dxbc.RootSignature1_0 and so on; 0 means 1.1
	Scope   Scope
}

// Scope says whether a root signature is local to a ray tracing shader.
type Scope uint8

// The scopes.
const (
	AsWritten Scope = iota // its flags decide, as under the rootsig profiles
	Global                 // it belongs to an entry point or a GlobalRootSignature subobject
	Local                  // it belongs to a LocalRootSignature subobject
)

// Parse compiles and validates a root signature. A fault in the text is a
// *source.Error with no file name.
func Parse(text string, opts Options) (*dxbc.RootSignature, error) {
	p := parser{scanner: scanner{text: text}, scope: opts.Scope, starts: map[Place]int{}}
	if p.Version = cmp.Or(opts.Version, dxbc.RootSignature1_1); p.Version > dxbc.RootSignature1_2 {
		return nil, fmt.Errorf("root signature version %d is not supported", p.Version)
	}
	for p.next(); p.token != ""; {
		if p.element(); p.token != "" {
			p.expect(",")
		}
	}
	if opts.Scope == Local {
		p.Flags |= dxbc.RootLocal
	}
	if fault, invalid := errors.AsType[*Error](Validate(&p.RootSignature)); invalid {
		p.failAt(p.starts[fault.Place], "%s", fault.Msg)
	}
	if p.err != nil {
		return nil, p.err
	}
	return &p.RootSignature, nil
}

type parser struct {
	scanner
	dxbc.RootSignature
	scope    Scope
	hasFlags bool
	starts   map[Place]int
}

func (p *parser) element() {
	start := p.at
	if p.accept("RootFlags") {
		p.rootFlags(start)
	} else if p.accept("StaticSampler") {
		p.starts[samplerAt(len(p.Samplers))] = start
		p.Samplers = append(p.Samplers, p.staticSampler())
	} else {
		p.starts[parameterAt(len(p.Parameters))] = start
		p.Parameters = append(p.Parameters, p.parameter())
	}
}

func (p *parser) rootFlags(start int) {
	if p.hasFlags {
		p.failAt(start, "RootFlags is given twice")
	}
	p.expect("(")
	p.Flags, p.hasFlags = flags[dxbc.RootFlags](&p.scanner), true
	if p.Flags&dxbc.RootLocal != 0 && p.scope == Global {
		p.failAt(start, "LOCAL_ROOT_SIGNATURE is only for a local root signature")
	}
	p.expect(")")
}

// argument is a "name = value" that a clause may have.
type argument struct {
	name  string
	value func()
}

// clause parses a register and the arguments, in any order and each at most once.
// It returns the names that it found.
func (p *parser) clause(class dxbc.ResourceClass, register, space *uint32, arguments ...argument) (seen []string) {
	start, letter := p.at, classes[class].letter
	arguments = append(arguments, argument{"space", func() { *space = p.number() }})
	once := func(name string, at int) {
		if slices.Contains(seen, name) {
			p.failAt(at, "%s is given twice", name)
		}
		seen = append(seen, name)
	}
	p.expect("(")
	for more := true; more; more = p.accept(",") {
		at := p.at
		if found, n, ok := p.register(); ok {
			if found != class {
				p.expected(fmt.Sprintf("a register such as %c0", letter))
			}
			once("the register", at)
			*register = n
			p.next()
		} else if i := slices.IndexFunc(arguments, func(a argument) bool { return p.accept(a.name) }); i >= 0 {
			once(arguments[i].name, at)
			p.expect("=")
			arguments[i].value()
		} else {
			var known []string
			for _, a := range arguments {
				known = append(known, a.name)
			}
			p.expected("a register or an argument", known...)
		}
	}
	if p.expect(")"); !slices.Contains(seen, "the register") {
		p.failAt(start, "a register such as %c0 is missing", letter)
	}
	return seen
}

func (p *parser) visibility(v *dxbc.Visibility) argument {
	return argument{"visibility", enum(&p.scanner, v, "a visibility", visibilityPrefix)}
}

// flagsSince is the flags argument of a clause that has had one since a version.
func flagsSince[T dxbc.Vocabulary](p *parser, version uint32, v *T) argument {
	return argument{"flags", func() {
		if p.Version < version {
			p.failAt(p.at, "these flags need root signature version 1.%d", version-1)
		}
		*v = flags[T](&p.scanner)
	}}
}

func (p *parser) parameter() (r dxbc.RootParameter) {
	start := p.at
	if p.accept("DescriptorTable") {
		return p.table()
	}
	if p.accept("RootConstants") {
		const count = "num32BitConstants"
		r.Type = dxbc.ParameterConstants
		seen := p.clause(dxbc.ClassCBuffer, &r.Register, &r.Space, p.visibility(&r.Visibility),
			argument{count, func() { r.Num32BitValues = p.number() }})
		if !slices.Contains(seen, count) {
			p.failAt(start, "%s is missing", count)
		}
		return r
	}
	for class := range dxbc.ClassSampler {
		if p.accept(classes[class].keyword) {
			r.Type = classes[class].parameter
			p.clause(class, &r.Register, &r.Space, p.visibility(&r.Visibility),
				flagsSince(p, dxbc.RootSignature1_1, &r.Flags))
			return r
		}
	}
	p.expected("an element of a root signature",
		"RootFlags", "RootConstants", "CBV", "SRV", "UAV", "DescriptorTable", "StaticSampler")
	return r
}

func (p *parser) table() (t dxbc.RootParameter) {
	t.Type = dxbc.ParameterTable
	hasVisibility := false
	p.expect("(")
	for more := true; more; more = p.accept(",") {
		start := p.at
		if !p.accept("visibility") {
			p.starts[Place{Index: len(p.Parameters), Range: len(t.Ranges)}] = start
			t.Ranges = append(t.Ranges, p.descriptorRange())
			continue
		}
		if hasVisibility {
			p.failAt(start, "visibility is given twice")
		}
		p.expect("=")
		p.visibility(&t.Visibility).value()
		hasVisibility = true
	}
	p.expect(")")
	return t
}

func (p *parser) descriptorRange() dxbc.DescriptorRange {
	for class, c := range classes {
		if p.accept(c.keyword) {
			r := dxbc.DescriptorRange{Class: dxbc.ResourceClass(class), Count: 1, Offset: dxbc.OffsetAppend}
			p.clause(r.Class, &r.Register, &r.Space, flagsSince(p, dxbc.RootSignature1_1, &r.Flags),
				argument{"numDescriptors", func() { r.Count = p.numberOr("unbounded") }},
				argument{"offset", func() { r.Offset = p.numberOr(appendKeyword) }})
			return r
		}
	}
	p.expected("a range or a visibility", "CBV", "SRV", "UAV", "Sampler", "visibility")
	return dxbc.DescriptorRange{}
}

func (p *parser) staticSampler() dxbc.StaticSampler {
	s, in := dxbc.DefaultSampler(), &p.scanner
	p.clause(dxbc.ClassSampler, &s.Register, &s.Space, p.visibility(&s.Visibility),
		argument{"filter", enum(in, &s.Filter, "a filter", filterPrefix)},
		argument{"addressU", enum(in, &s.AddressU, "an address mode", addressPrefix)},
		argument{"addressV", enum(in, &s.AddressV, "an address mode", addressPrefix)},
		argument{"addressW", enum(in, &s.AddressW, "an address mode", addressPrefix)},
		argument{"mipLODBias", func() { s.MipLODBias = p.float() }},
		argument{"maxAnisotropy", func() { s.MaxAnisotropy = p.number() }},
		argument{"comparisonFunc", enum(in, &s.Comparison, "a comparison", comparisonPrefix)},
		argument{"borderColor", enum(in, &s.BorderColor, "a border colour", borderPrefix)},
		argument{"minLOD", func() { s.MinLOD = p.float() }},
		argument{"maxLOD", func() { s.MaxLOD = p.float() }},
		flagsSince(p, dxbc.RootSignature1_2, &s.Flags))
	return s
}
