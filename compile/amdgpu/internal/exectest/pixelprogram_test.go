package exectest

import (
	"fmt"
	"math/bits"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/gpuobj/gpuobj/hsaco/isa"
)

// A random pixel shader stirs all that it reads into one integer, from which it takes every operand.
// What a helper lane cannot know, such as the result of an atomic, goes into a second one.

var imageShapes = [...]struct {
	name                   string
	coordinates, gradients int
}{
	{"1d", 1, 1}, {"2d", 2, 2}, {"3d", 3, 3}, {"cube", 3, 2}, {"1darray", 2, 1}, {"2darray", 3, 2},
	{"2dmsaa", 3, 2}, {"2darraymsaa", 4, 2},
}

// pixelProgram writes one shader in LLVM IR.
type pixelProgram struct {
	draft
	generation  isa.Generation
	names       int
	block       string
	state, late string
	apart       bool // a quad's lanes may not all be here, so there are no derivatives
	forGood     bool // nor will there be
	effects     bool // something has been written
	exported    bool
}

func (p *pixelProgram) pick(from ...string) string { return pick(p, from) }

func (p *pixelProgram) name() string {
	p.names++
	return fmt.Sprintf("%%t%d", p.names)
}

func (p *pixelProgram) value(format string, args ...any) string {
	name := p.name()
	p.line("%s = %s", name, fmt.Sprintf(format, args...))
	return name
}

func (p *pixelProgram) start(block string) {
	p.block = block
	p.line("%s:", block[1:])
}

// randomPixelShader returns a function named after its seed. %quad must be the same in a quad's lanes.
func randomPixelShader(seed uint64, generation isa.Generation) string {
	p := &pixelProgram{draft: draft{Rand: rand.New(rand.NewPCG(seed, 5))}, generation: generation, state: "%x", late: "0"}
	result := p.pick("void", "<2 x float>")
	p.line(`define amdgpu_ps %s @seed%d(<8 x i32> inreg %%image, <4 x i32> inreg %%sampler, i32 inreg %%m0,
		i32 inreg %%n, float %%i, float %%j, i32 %%x, i32 %%quad) "InitialPSInputAddr"="15" {`, result, seed)
	p.start("%entry")
	for range 2 + p.IntN(6) {
		p.statement(0)
	}
	both := p.value("insertelement <2 x i32> %s, i32 %s, i32 1",
		p.value("insertelement <2 x i32> poison, i32 %s, i32 0", p.state), p.late)
	if result == "void" {
		p.export(0, true)
		p.line("ret void\n}")
	} else {
		p.line("ret <2 x float> %s\n}", p.value("bitcast <2 x i32> %s to <2 x float>", both))
	}
	return p.text.String()
}

func (p *pixelProgram) statement(depth int) {
	switch kind := p.IntN(20); {
	case kind < 2 && depth < 2:
		p.branch(depth)
	case kind < 4 && depth < 2:
		p.loop(depth)
	case kind == 4 && depth == 0 && !p.exported: // llc drops the earlier exports if it kills every pixel
		p.line("call void @llvm.amdgcn.kill(i1 %s)", p.value("icmp ne i32 %s, 0", p.field(p.IntN(4))))
		p.apart, p.forGood = true, true
	case kind == 5:
		p.export(1+p.IntN(7), false)
		p.effects, p.exported = true, true
	case kind == 6 && !p.apart:
		p.interpolate()
	case kind == 7:
		p.buffer()
		p.effects = true
	case kind < 10:
		p.write()
		p.effects = true
	default:
		p.use(p.read())
	}
}

// field returns a few bits of the state.
func (p *pixelProgram) field(width int) string {
	return p.value("and i32 %s, %d", p.value("lshr i32 %s, %d", p.state, p.IntN(24)), 1<<width-1)
}

// operand returns a small number with its type. Integers are few, so that lanes meet in a texel.
func (p *pixelProgram) operand(t string) string {
	switch {
	case p.chance(6) && t[0] == 'i':
		return t + " 0"
	case p.chance(6) && t[0] != 'i':
		return t + p.pick(" 0.0", " -1.0", " 2.5")
	case t == "i32":
		return "i32 " + p.field(2)
	case t == "i16":
		return "i16 " + p.value("trunc i32 %s to i16", p.field(2))
	}
	return t + " " + p.value("sitofp i32 %s to %s", p.value("sub i32 %s, 30", p.field(8)), t)
}

func (p *pixelProgram) operands(count int, t string) (list []string) {
	for range count {
		list = append(list, p.operand(t))
	}
	return list
}

func (p *pixelProgram) vector(count int, t string) string {
	v := "poison"
	for i, operand := range p.operands(count, t) {
		v = p.value("insertelement <%d x %s> %s, %s, i32 %d", count, t, v, operand, i)
	}
	return fmt.Sprintf("<%d x %s> %s", count, t, v)
}

func (p *pixelProgram) stir(into *string, t, x string) {
	switch t {
	case "half":
		x = p.value("zext i16 %s to i32", p.value("bitcast half %s to i16", x))
	case "float":
		x = p.value("bitcast float %s to i32", x)
	}
	product := p.value("mul i32 %s, 1664525", p.value("xor i32 %s, %s", *into, x))
	*into = p.value("xor i32 %s, %s", product, p.value("lshr i32 %s, 15", product))
}

// texel is four channels, of which the first few are defined.
type texel struct {
	value, element string
	defined        int
}

func (p *pixelProgram) use(t texel) {
	for lane := range t.defined {
		if !p.chance(3) {
			p.stir(&p.state, t.element, p.value("extractelement <4 x %s> %s, i32 %d", t.element, t.value, lane))
		}
	}
}

// branch uses inside it what was read before it.
func (p *pixelProgram) branch(depth int) {
	condition, apart := "%n", p.apart
	if p.chance(2) {
		condition, p.apart = p.field(1), true
	}
	t := p.read()
	before, state, late, then, join := p.block, p.state, p.late, p.name(), p.name()
	p.line("br i1 %s, label %s, label %s", p.value("icmp ne i32 %s, 0", condition), then, join)
	p.start(then)
	p.use(t)
	p.statement(depth + 1)
	p.line("br label %s", join)
	after := p.block
	p.start(join)
	p.state = p.value("phi i32 [%s, %s], [%s, %s]", state, before, p.state, after)
	p.late, p.apart = p.value("phi i32 [%s, %s], [%s, %s]", late, before, p.late, after), apart
}

// loop uses in each round what the one before has read.
func (p *pixelProgram) loop(depth int) {
	limit, apart := "%n", p.apart
	if p.chance(2) {
		limit, p.apart = p.field(2), true
	}
	header, latch, exit, next := p.name(), p.name(), p.name(), [...]string{p.name(), p.name(), p.name(), p.name()}
	p.line("br label %s", header)
	before := p.block
	p.start(header)
	phi := func(i int, t, first string) string {
		return p.value("phi %s [%s, %s], [%s, %s]", t, first, before, next[i], latch)
	}
	count, carried := phi(0, "i32", "0"), phi(1, "<4 x float>", "zeroinitializer")
	p.state, p.late = phi(2, "i32", p.state), phi(3, "i32", p.late)
	t := p.read()
	if t.element != "float" {
		p.use(t)
		t = texel{"zeroinitializer", "float", 1}
	}
	p.use(texel{carried, "float", t.defined})
	p.statement(depth + 1)
	p.line("br label %s", latch)
	p.start(latch)
	p.line("%s = add i32 %s, 1\n%s = bitcast <4 x float> %s to <4 x float>", next[0], count, next[1], t.value)
	p.line("%s = add i32 %s, 1\n%s = add i32 %s, 1", next[2], p.state, next[3], p.late)
	p.line("br i1 %s, label %s, label %s", p.value("icmp ult i32 %s, %s", count, limit), header, exit)
	p.start(exit)
	p.apart = apart
}

// descriptor now and then differs between quads, or without derivatives between lanes.
// llc loses its helper lanes in a waterfall loop that follows an effect, so none does while they are needed.
func (p *pixelProgram) descriptor(dwords int, x string) string {
	if p.chance(4) && (!p.effects || p.forGood) {
		word := "%quad"
		if p.apart {
			word = p.field(1)
		}
		x = p.value("insertelement <%d x i32> %s, i32 %s, i32 %d", dwords, x, word, p.IntN(3))
	}
	return fmt.Sprintf("<%d x i32> %s", dwords, x)
}

// image has its shape in the descriptor, which is all that says it before gfx10.
func (p *pixelProgram) image(shape int) string {
	return p.descriptor(8, p.value("insertelement <8 x i32> %%image, i32 %d, i32 3", int32(uint32(8+shape)<<28)))
}

// narrow picks the second of two types now and then, if the generation has it.
func (p *pixelProgram) narrow(wide, narrow string, since isa.Generation) string {
	if p.generation >= since && p.chance(3) {
		return narrow
	}
	return wide
}

// texelAddress returns the end of an intrinsic's name and its operands, for what takes no sampler.
func (p *pixelProgram) texelAddress(mayHaveLevel bool) (name string, operands []string) {
	shape, t := p.IntN(len(imageShapes)), p.narrow("i32", "i16", isa.GFX9)
	name, operands = imageShapes[shape].name, p.operands(imageShapes[shape].coordinates, t)
	if mayHaveLevel && !strings.Contains(name, "msaa") && p.chance(2) {
		name, operands = "mip."+name, append(operands, p.operand(t))
	}
	return name, append(operands, p.image(shape))
}

// sampleAddress is texelAddress for what takes a sampler.
func (p *pixelProgram) sampleAddress(gathers bool) (name string, operands []string) {
	shape, levels := p.IntN(6), []string{"l", "lz", "d", "d.cl"}
	if gathers {
		shape, levels = 1+2*p.IntN(3), levels[:2]
	}
	if !p.apart {
		levels = append(levels, "", "", "cl", "b", "b.cl")
	}
	words := strings.FieldsFunc(p.pick("", "c.")+p.pick(levels...), func(c rune) bool { return c == '.' })
	if !gathers && p.chance(3) {
		words = append(words, "o")
	}
	t := p.narrow("float", "half", isa.GFX9)
	gradient := t
	if p.generation >= isa.GFX10 {
		gradient = p.narrow("float", "half", isa.GFX10)
	}
	add := func(count int, t string, anyOf ...string) {
		if slices.ContainsFunc(words, func(word string) bool { return slices.Contains(anyOf, word) }) {
			operands = append(operands, p.operands(count, t)...)
		}
	}
	add(1, "i32", "o")
	add(1, t, "b")
	add(1, "float", "c")
	add(2*imageShapes[shape].gradients, gradient, "d")
	operands = append(operands, p.operands(imageShapes[shape].coordinates, t)...)
	add(1, t, "l", "cl")
	return strings.Join(append(words, imageShapes[shape].name), "."),
		append(operands, p.image(shape), p.descriptor(4, "%sampler"), p.pick("i1 false", "i1 true"))
}

func (p *pixelProgram) read() texel {
	dmask, verb := 1+p.IntN(15), p.pick("load", "load", "sample", "sample", "sample", "gather4", "getresinfo")
	t := texel{element: p.narrow("float", "half", isa.GFX8), defined: bits.OnesCount(uint(dmask))}
	var name string
	var operands []string
	switch verb {
	case "load":
		name, operands = p.texelAddress(true)
	case "getresinfo":
		shape := p.IntN(len(imageShapes))
		name, operands, t.element = imageShapes[shape].name, []string{p.operand("i32"), p.image(shape)}, "float"
	case "gather4":
		dmask, t.defined = 1<<p.IntN(4), 4
		fallthrough
	default:
		name, operands = p.sampleAddress(verb == "gather4")
	}
	call := func(result string, status int) string {
		return p.value("call %s @llvm.amdgcn.image.%s.%s(i32 %d, %s, i32 %d, i32 0)",
			result, verb, name, dmask, strings.Join(operands, ", "), status)
	}
	vector := "<4 x " + t.element + ">"
	if verb == "getresinfo" || verb == "gather4" || !p.chance(3) {
		t.value = call(vector, 0)
		return t
	}
	pair := "{" + vector + ", i32}"
	both := call(pair, 1)
	t.value = p.value("extractvalue %s %s, 0", pair, both)
	p.stir(&p.state, "i32", p.value("extractvalue %s %s, 1", pair, both))
	return t
}

func (p *pixelProgram) write() {
	if p.chance(2) {
		dmask := 1 + p.IntN(15)
		data := p.vector(max(bits.OnesCount(uint(dmask)), 2), p.narrow("float", "half", isa.GFX8))
		name, operands := p.texelAddress(true)
		p.line("call void @llvm.amdgcn.image.store.%s(%s, i32 %d, %s, i32 0, i32 0)",
			name, data, dmask, strings.Join(operands, ", "))
		return
	}
	verb, data := p.pick("swap", "cmpswap", "add", "sub", "smin", "umax", "xor", "inc"), p.operands(1, "i32")
	if verb == "cmpswap" {
		data = append(data, p.operand("i32"))
	}
	name, operands := p.texelAddress(false)
	old := p.value("call i32 @llvm.amdgcn.image.atomic.%s.%s(%s, i32 0, i32 0)",
		verb, name, strings.Join(append(data, operands...), ", "))
	if p.chance(2) {
		p.stir(&p.late, "i32", old)
	}
}

func (p *pixelProgram) buffer() {
	name, operands := "raw.", []string{p.descriptor(4, "%sampler")}
	if p.chance(2) {
		name, operands = "struct.", append(operands, p.operand("i32"))
	}
	offset := p.value("add i32 %s, %d", p.value("shl %s, 4", p.operand("i32")), 16*p.IntN(400))
	list := strings.Join(append(operands, "i32 "+offset, p.pick("i32 0", "i32 16", "i32 %n")), ", ")
	family, format := "buffer.%s.format", ""
	if p.chance(2) {
		family, format = "tbuffer.%s", ", i32 22"
	}
	if element := p.narrow("float", "half", isa.GFX8); p.chance(2) {
		p.line("call void @llvm.amdgcn.%s"+family+"(%s, %s%s, i32 0)", name, "store", p.vector(2, element), list, format)
	} else {
		p.use(texel{p.value("call <4 x %s> @llvm.amdgcn.%s"+family+"(%s%s, i32 0)", element, name, "load", list, format),
			element, 4})
	}
}

func (p *pixelProgram) interpolate() {
	where := fmt.Sprintf("i32 %d, i32 %d, i32 %%m0", p.IntN(4), p.IntN(32))
	var x string
	switch {
	case p.generation >= isa.GFX11:
		terms := p.value("call float @llvm.amdgcn.lds.param.load(%s)", where)
		x = p.value("call float @llvm.amdgcn.interp.inreg.p10(float %s, float %%i, float %[1]s)", terms)
		x = p.value("call float @llvm.amdgcn.interp.inreg.p2(float %s, float %%j, float %s)", terms, x)
	case p.chance(3):
		x = p.value("call float @llvm.amdgcn.interp.mov(i32 %d, %s)", p.IntN(3), where)
	default:
		x = p.value("call float @llvm.amdgcn.interp.p1(float %%i, %s)", where)
		x = p.value("call float @llvm.amdgcn.interp.p2(float %s, float %%j, %s)", x, where)
	}
	p.stir(&p.state, "float", x)
}

func (p *pixelProgram) export(target int, done bool) {
	if !done && p.generation < isa.GFX11 && p.chance(2) {
		p.line("call void @llvm.amdgcn.exp.compr(i32 %d, i32 %s, %s, %s, i1 false, i1 false)",
			target, p.pick("3", "12", "15"), p.vector(2, "half"), p.vector(2, "half"))
		return
	}
	p.line("call void @llvm.amdgcn.exp(i32 %d, i32 %d, i32 %s, i32 %s, %s, i1 %t, i1 %[6]t)",
		target, 3|p.IntN(4)<<2, p.state, p.late, strings.Join(p.operands(2, "i32"), ", "), done)
}
