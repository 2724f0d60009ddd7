package lower

import (
	"math/bits"
	"slices"
	"strings"

	"github.com/gpuobj/gpuobj/compile/amdgpu/internal/abi"
	"github.com/gpuobj/gpuobj/compile/amdgpu/internal/mir"
	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/compile/opt"
	"github.com/gpuobj/gpuobj/hsaco/isa"
)

// dimensions describes the shapes of image, in the order of the dim modifier.
var dimensions = [...]struct {
	name                   string
	coordinates, gradients int
	arrayed                bool
}{
	{"1d", 1, 1, false}, {"2d", 2, 2, false}, {"3d", 3, 3, false}, {"cube", 3, 2, true},
	{"1darray", 2, 1, true}, {"2darray", 3, 2, true}, {"2dmsaa", 3, 2, false}, {"2darraymsaa", 4, 2, true},
}

// imageAccess is an image intrinsic of either era, taken apart.
type imageAccess struct {
	words             []string // of the instruction's name, such as sample, c, lz
	data, address     []*ir.Value
	resource, sampler *ir.Value
	dmask, policy     int
	status            bool // a word after the data says whether the texel was resident
	mods              []uint32
}

func (a *imageAccess) has(word string) bool { return slices.Contains(a.words, word) }

func (a *imageAccess) samples() bool { return a.has("sample") || a.has("gather4") || a.has("getlod") }

// dataOperands returns how many of the intrinsic's first arguments are data.
func (a *imageAccess) dataOperands() int {
	switch {
	case a.has("cmpswap"):
		return 2
	case a.has("store"), a.has("atomic"):
		return 1
	}
	return 0
}

func (a *imageAccess) set(mod isa.Mod, on bool) {
	if on {
		a.mods = append(a.mods, mir.Mod(mod, 1))
	}
}

// fits reports whether the descriptors, the data and a result have sizes that the instructions can take.
func (a *imageAccess) fits(result *ir.Type) bool {
	isTexel := func(t *ir.Type) bool {
		width := t.Scalar().Bits
		return !t.IsAggregate() && t.Lanes() <= maxOperand && (width == 16 || width == 32 || width == 64 && a.has("atomic"))
	}
	if size := abi.Bits(a.resource.Type); size != 128 && size != 256 || a.sampler != nil && abi.Bits(a.sampler.Type) != 128 ||
		len(a.address) > maxOperand || slices.ContainsFunc(a.data, func(x *ir.Value) bool { return !isTexel(x.Type) }) {
		return false
	}
	if fields := result.Fields; result.Kind == ir.Struct { // with a status
		return len(fields) == 2 && isTexel(fields[0]) && fields[1].Kind == ir.Int && fields[1].Bits == 32
	}
	return result.Kind == ir.Void || isTexel(result)
}

// maxOperand is the most dwords that one operand has.
const maxOperand = 16

func (l *lowerer) image(c *intrinsic) *ir.Value {
	a := imageAccess{words: strings.Split(c.name, ".")[1:]}
	a.words = slices.DeleteFunc(a.words, func(word string) bool { return word == "nortn" || word == "x" })
	dim := len(dimensions) - 1
	for dim >= 0 && !a.has(dimensions[dim].name) {
		dim--
	}
	if a.has("bvh") || len(a.words) == 0 {
		return c.unsupported()
	}
	for i := range a.dataOperands() {
		a.data = append(a.data, c.arg(i))
	}
	if dim < 0 {
		l.retiredImage(c, &a)
	} else {
		a.words = a.words[:slices.Index(a.words, dimensions[dim].name)]
		l.currentImage(c, &a, dim)
	}
	switch {
	case l.err != nil:
		return l.Undef(c.Type)
	case !a.fits(c.Type):
		return c.malformed()
	case a.has("atomic"):
		return l.imageAtomic(c, &a)
	case a.has("store"):
		return l.imageStore(&a)
	}
	return l.imageRead(c, &a)
}

// currentImage reads the arguments: any data, dmask, the address, the resource, for sampling
// the sampler and unorm, then the status control and the cache policy.
func (l *lowerer) currentImage(c *intrinsic, a *imageAccess, dim int) {
	at, end := len(a.data), len(c.Args)-4
	if !a.has("atomic") {
		a.dmask = c.constant(at) & 15
		at++
	}
	unnormalized := true
	if a.samples() {
		end -= 2
		a.sampler, unnormalized = c.arg(end+1), c.constant(end+2) != 0
	}
	a.resource = c.arg(end)
	control := c.constant(len(c.Args) - 3)
	a.status, a.policy = control&3 != 0, c.constant(len(c.Args)-2)
	a.set(isa.TFE, control&1 != 0)
	if l.t.Generation < isa.GFX12 || a.samples() || a.has("msaa") { // gfx12's other encoding has no room for these
		a.set(isa.LWE, control&2 != 0)
		a.set(isa.Unorm, unnormalized)
	} else if control&3 == 2 {
		a.set(isa.TFE, true)
	}
	if l.t.Generation >= isa.GFX10 {
		a.mods = append(a.mods, mir.Mod(isa.Dim, dim))
	} else {
		a.set(isa.DA, dimensions[dim].arrayed)
	}
	if at >= end {
		c.malformed()
	} else {
		l.imageAddress(c, a, c.Args[at:end], dim)
	}
}

// imageAddress packs the operands, which come as the offset, the bias, the reference, the
// gradients, the coordinates, and the level or clamp.
func (l *lowerer) imageAddress(c *intrinsic, a *imageAccess, operands []*ir.Value, dim int) {
	count := func(n int, words ...string) int {
		if slices.ContainsFunc(words, a.has) {
			return n
		}
		return 0
	}
	extras, gradients := count(1, "o")+count(1, "b")+count(1, "c"), count(dimensions[dim].gradients, "d", "cd")
	coordinates := dimensions[dim].coordinates + count(1, "l", "cl", "mip")
	if a.has("getresinfo") { // it takes a level alone
		coordinates = 1
	}
	if len(operands) != extras+2*gradients+coordinates ||
		slices.ContainsFunc(operands, func(x *ir.Value) bool { return x.Type.Bits != 16 && x.Type.Bits != 32 }) {
		c.malformed()
		return
	}
	last := operands[len(operands)-1]
	a.set(isa.A16, last.Type.Bits == 16)
	if gradients > 0 && operands[extras].Type.Bits == 16 && l.t.Generation >= isa.GFX10 {
		a.words = append(a.words, "g16")
	} else if gradients > 0 && operands[extras].Type != last.Type && l.t.Generation < isa.GFX10 {
		l.fail(c.Type, "on %s, an image's gradients must be as wide as its coordinates", l.t.Name)
	}
	// Level zero has opcodes of its own. A level below it is clamped to it.
	if i := slices.Index(a.words, "l"); i >= 0 && last.Op == ir.OpConst && last.Float64() <= 0 {
		a.words[i], coordinates = "lz", coordinates-1
	} else if a.has("mip") && last.IsZero() {
		a.words, coordinates = a.words[:1], coordinates-1
	}
	for _, n := range append(slices.Repeat([]int{1}, extras), gradients, gradients, coordinates) {
		a.address, operands = append(a.address, l.pack(operands[:n]...)...), operands[n:]
	}
}

// retiredImage reads the intrinsics of LLVM 4 to 6, whose address is one vector and whose
// modifiers are an argument each. They do not say the dimension, which gfx10 needs.
func (l *lowerer) retiredImage(c *intrinsic, a *imageAccess) {
	if l.t.Generation >= isa.GFX10 {
		l.fail(c.Type, "%s is a retired intrinsic without a dimension, which %s needs", c.Callee().Name(), l.t.Name)
	}
	at := len(a.data)
	a.address, a.resource = l.words(c.arg(at)), c.arg(at+1)
	at += 2
	mods := []isa.Mod{isa.GLC, isa.SLC, isa.LWE, isa.DA}
	if a.samples() {
		a.sampler, mods = c.arg(at), append([]isa.Mod{isa.Unorm}, mods...)
		at++
	} else {
		a.set(isa.Unorm, true)
	}
	if a.has("atomic") {
		mods = []isa.Mod{isa.R128, isa.DA, isa.SLC}
	} else {
		if dmask := c.arg(at); dmask.Op == ir.OpConst { // any other means no channels
			a.dmask = int(dmask.Imm & 15)
		}
		at++
	}
	for i, mod := range mods {
		a.set(mod, c.constant(at+i) != 0)
		a.status = a.status || mod == isa.LWE && c.constant(at+i) != 0
	}
	c.takes(at + len(mods))
}

// emitImage makes the instruction. first is its data, or what its result starts as, or nil.
func (l *lowerer) emitImage(a *imageAccess, result *ir.Type, first []*ir.Value) *ir.Value {
	name := "image_" + strings.Join(a.words, "_")
	switch name {
	case "image_getresinfo", "image_getlod":
		name = "image_get_" + name[len("image_get"):]
	case "image_atomic_pk_add":
		name += "_f16"
		if a.data[0].Type.Scalar().Kind == ir.BFloat {
			name = "image_atomic_pk_add_bf16"
		}
	}
	var args []*ir.Value
	if first != nil {
		args = append(args, l.tuple(first))
	}
	resource := l.words(a.resource)
	if len(resource) == 4 { // the instruction names eight registers, and reads four
		a.set(isa.R128, l.t.Generation != isa.GFX9)
		a.resource = l.tuple(append(resource, slices.Repeat([]*ir.Value{l.Undef(l.I32)}, 4)...))
	}
	if args = append(args, l.tuple(a.address), l.descriptor(a.resource)); a.sampler != nil {
		args = append(args, l.descriptor(a.sampler))
	}
	return l.withPolicy(l.op(name, result, args...), a.policy, append(a.mods, mir.Mod(isa.DMask, a.dmask)))
}

func (l *lowerer) imageAtomic(c *intrinsic, a *imageAccess) *ir.Value {
	var words []*ir.Value
	for _, x := range a.data {
		words = append(words, l.words(x)...)
	}
	a.dmask = 1<<len(words) - 1
	return l.fromWords(opt.Parts(l.Builder, l.emitImage(a, l.dwords(len(words)/len(a.data)), words)), c.Type)
}

// Some processors check that the registers of packed halves exist as if each half had its own.
const unpackedExcess = 2

func (l *lowerer) imageStore(a *imageAccess) *ir.Value {
	t := a.data[0].Type.Scalar()
	if a.set(isa.D16, t.Bits == 16); t.Bits == 16 && l.t.Name == "gfx810" {
		l.out.Interface.SpareVGPRs = unpackedExcess
	}
	words := append(l.texelWords(a.data[0]), slices.Repeat([]*ir.Value{l.Undef(l.I32)}, 4)...)
	return l.emitImage(a, l.Void, words[:l.texelDwords(max(bits.OnesCount(uint(a.dmask)), 1), t)])
}

func (l *lowerer) imageRead(c *intrinsic, a *imageAccess) *ir.Value {
	t := c.Type
	if t == l.Void { // it only warms the cache
		return l.prefetchImage(a)
	}
	if t.Kind == ir.Struct {
		t = t.Fields[0]
	}
	if a.dmask == 0 && !a.status {
		return l.Undef(c.Type)
	}
	// Lane i of the result is the i-th channel in the mask, but a gather fills four from one.
	wanted, isGather, isHalf := 15, a.has("gather4") || a.has("msaa"), t.Scalar().Bits == 16
	if !isGather && !isHalf {
		wanted = int(l.demanded[c.ID]) & (1<<min(t.Lanes(), 4) - 1)
	}
	var position [4]int // of each lane's channel in the result, from 1
	count, lane, dmask := 0, 0, 0
	for rest := a.dmask; rest != 0; rest, lane = rest&(rest-1), lane+1 {
		if wanted>>lane&1 != 0 {
			count++
			position[lane], dmask = count, dmask|rest&-rest
		}
	}
	if a.dmask = dmask; dmask == 0 { // the status needs some channel
		a.dmask, count = 1, 1
	}
	if a.has("gather4") || a.has("msaa") && l.t.Generation >= isa.GFX11 {
		position, count = [4]int{1, 2, 3, 4}, 4
	}
	if a.set(isa.D16, isHalf); isHalf && a.has("gather4") && l.t.Generation < isa.GFX10 && !l.t.Has(isa.UnpackedD16) {
		l.out.Interface.SpareVGPRs = unpackedExcess
	}
	var initial []*ir.Value
	n := l.texelDwords(count, t.Scalar())
	if a.status { // a texel that is not resident writes nothing, and must read as zero
		n++
		initial = slices.Repeat([]*ir.Value{l.Const32(0)}, n)
	}
	words := opt.Parts(l.Builder, l.emitImage(a, l.dwords(n), initial))
	lane = -1
	return l.assemble(c.Type, false, func(scalar *ir.Type) *ir.Value {
		switch lane++; {
		case lane == t.Lanes() && a.status:
			return words[n-1]
		case lane >= min(t.Lanes(), 4) || position[lane] == 0:
			return l.Undef(scalar)
		}
		return l.channel(words, position[lane]-1, scalar)
	})
}

// prefetchImage reads into registers that nothing uses.
func (l *lowerer) prefetchImage(a *imageAccess) *ir.Value {
	read := l.emitImage(a, l.dwords(max(bits.OnesCount(uint(a.dmask)), 1)), nil)
	if read.Op == ir.OpCall {
		read.Flags = ir.Volatile
	}
	return read
}

// findDemandedLanes works out which lanes of each vector anything uses. For a struct it is
// those of the first field, which are known only once every user of that field has been seen.
func (l *lowerer) findDemandedLanes() {
	l.demanded = make([]uint32, l.Func.NumValues())
	var fields []*ir.Value
	for v := range l.Func.Instrs() {
		lanes := ^uint32(0)
		switch {
		case v.Op == ir.OpExtractElement && v.Args[1].Op == ir.OpConst:
			lanes = 1 << v.Args[1].Imm
		case v.Op == ir.OpExtractValue:
			fields, lanes = append(fields, v), 0
		}
		for _, arg := range v.Args {
			if arg.Block != nil {
				l.demanded[arg.ID] |= lanes
			}
		}
	}
	for _, v := range fields {
		if whole := v.Args[0]; v.Indices()[0] == 0 && whole.Block != nil {
			l.demanded[whole.ID] |= l.demanded[v.ID]
		}
	}
}
