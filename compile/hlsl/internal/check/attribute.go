package check

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/gpuobj/gpuobj/compile/hlsl/internal/syntax"
	"github.com/gpuobj/gpuobj/compile/hlsl/internal/token"
	"github.com/gpuobj/gpuobj/compile/hlsl/internal/tree"
	"github.com/gpuobj/gpuobj/compile/hlsl/internal/types"
	"github.com/gpuobj/gpuobj/compile/ir"
	spv "github.com/gpuobj/gpuobj/spirvbin"
)

// attributes lists those that mean something here, and how many arguments each takes.
var attributes = [...]struct {
	name        string
	least, most int
}{
	{"branch", 0, 0}, {"flatten", 0, 0}, {"unroll", 0, 1}, {"loop", 0, 0}, {"fastopt", 0, 0},
	{"allow_uav_condition", 0, 0}, {"forcecase", 0, 0}, {"call", 0, 0}, {"noinline", 0, 0}, {"maybe_unused", 0, 0},
	{"shader", 1, 1}, {"numthreads", 3, 3}, {"wavesize", 1, 3}, {"earlydepthstencil", 0, 0}, {"rootsignature", 1, 1},
	{"maxvertexcount", 1, 1}, {"instance", 1, 1}, {"domain", 1, 1}, {"partitioning", 1, 1}, {"outputtopology", 1, 1},
	{"outputcontrolpoints", 1, 1}, {"patchconstantfunc", 1, 1}, {"maxtessfactor", 1, 1},
	{"vk::binding", 1, 2}, {"vk::counter_binding", 1, 1}, {"vk::input_attachment_index", 1, 1}, {"vk::image_format", 1, 1},
	{"vk::push_constant", 0, 0}, {"vk::shader_record_ext", 0, 0}, {"vk::shader_record_nv", 0, 0},
	{"vk::combinedImageSampler", 0, 0}, {"vk::constant_id", 1, 1}, {"vk::location", 1, 1}, {"vk::index", 1, 1},
	{"vk::builtin", 1, 1}, {"vk::offset", 1, 1}, {"vk::ext_builtin_input", 1, 1}, {"vk::ext_builtin_output", 1, 1},
	{"vk::ext_extension", 1, 1}, {"vk::ext_capability", 1, 1}, {"vk::spvexecutionmode", 1, 1},
	{"vk::ext_instruction", 1, 2}, {"vk::ext_literal", 0, 0}, {"vk::aliased_pointer", 0, 0},
	{"vk::ext_reference", 0, 0}, {"waveopsincludehelperlanes", 0, 0},
}

// executionMode returns the SPIR-V execution mode that an attribute with no arguments stands for, or 0.
func executionMode(attribute string) spv.ExecutionMode {
	switch attribute {
	case "vk::depth_unchanged":
		return spv.ExecutionModeDepthUnchanged
	case "vk::post_depth_coverage":
		return spv.ExecutionModePostDepthCoverage
	case "vk::early_and_late_tests":
		return spv.ExecutionModeEarlyAndLateFragmentTestsAMD
	case "vk::stencil_ref_unchanged_front":
		return spv.ExecutionModeStencilRefUnchangedFrontAMD
	case "vk::stencil_ref_greater_equal_front":
		return spv.ExecutionModeStencilRefGreaterFrontAMD
	case "vk::stencil_ref_less_equal_front":
		return spv.ExecutionModeStencilRefLessFrontAMD
	case "vk::stencil_ref_unchanged_back":
		return spv.ExecutionModeStencilRefUnchangedBackAMD
	case "vk::stencil_ref_greater_equal_back":
		return spv.ExecutionModeStencilRefGreaterBackAMD
	case "vk::stencil_ref_less_equal_back":
		return spv.ExecutionModeStencilRefLessBackAMD
	}
	return 0
}

// usable returns the attributes that apply to this target and have the right number of arguments.
// It reports the others. One that would change the result and is not implemented is an error.
func (c *checker) usable(attrs []syntax.Attribute) []syntax.Attribute {
	var kept []syntax.Attribute
next:
	for _, a := range attrs {
		vulkan := strings.HasPrefix(a.Name, "vk::")
		if vulkan && !c.Vulkan {
			continue
		}
		if executionMode(a.Name) != 0 {
			kept = append(kept, a)
			continue
		}
		for _, known := range attributes {
			switch {
			case known.name != a.Name:
				continue
			case len(a.Args) < known.least || len(a.Args) > known.most:
				c.Errorf(a.At, "wrong number of arguments for attribute '%s'", a.Name)
			default:
				kept = append(kept, a)
			}
			continue next
		}
		if vulkan || strings.HasPrefix(a.Name, "node") || a.Name == "clipplanes" {
			c.Errorf(a.At, "attribute '%s' is not supported", a.Name)
		} else {
			c.Warnf(a.At, "unknown-attributes", "unknown attribute '%s' ignored", a.Name)
		}
	}
	return kept
}

// count returns the value of an attribute's argument.
func (c *checker) count(arg syntax.Expr) uint32 {
	n, _ := c.integer(arg, "this argument")
	if n < 0 || n > math.MaxUint32 {
		c.Errorf(arg.Pos(), "this argument must be from 0 to %d, not %d", uint32(math.MaxUint32), n)
	}
	return uint32(n)
}

func (c *checker) stringValue(arg syntax.Expr) string {
	e := c.expr(arg)
	s, ok := e.(*tree.String)
	if !ok {
		c.unsuited(e, "expected a string, not a value of type '%v'")
		return ""
	}
	return s.Value
}

// oneOf returns an attribute's string in lower case, if it is one of the words.
func (c *checker) oneOf(a syntax.Attribute, words ...string) string {
	word := strings.ToLower(c.stringValue(a.Args[0]))
	if !slices.Contains(words, word) {
		c.Errorf(a.Args[0].Pos(), "attribute '%s' takes one of: %s", a.Name, strings.Join(words, ", "))
	}
	return word
}

// interpolationWords are in the order of the bits of ir.Interpolation.
var interpolationWords = [...]token.Sym{token.Linear, token.NoInterpolation, token.NoPerspective, token.Centroid, token.Sample}

// payloadStages returns the stages that a payload qualifier lists, as readers.
func (c *checker) payloadStages(a syntax.Annotation) (access ir.PayloadAccess) {
	for _, name := range a.Args {
		if i := slices.Index([]string{"caller", "closesthit", "miss", "anyhit"}, name); i >= 0 {
			access |= 1 << (4 * i)
		} else if name != "" {
			c.Errorf(a.At, "expected caller, closesthit, miss or anyhit, not '%s'", name)
		}
	}
	return access
}

// decor returns what a declaration says about a name of type t. Like all below, it takes usable attributes.
func (c *checker) decor(attrs []syntax.Attribute, spelled *syntax.Type, t qualifiedType, d *syntax.Declarator) types.Decor {
	decor := types.Decor{Precise: spelled.Mods.Has(token.Precise), Coherent: t.mods.Has(token.GloballyCoherent)}
	decor.Pos, decor.RowMajor = d.At, c.rowMajor(t)
	if d.Name != nil {
		decor.Name = c.Text(d.Name.Sym)
	}
	if spelled.Mods&interpolations == 0 && d.Annotations == nil && attrs == nil {
		return decor
	}
	var varying ir.Semantic
	for i, word := range interpolationWords {
		if spelled.Mods.Has(word) {
			varying.Interpolation |= 1 << i
		}
	}
	for _, a := range d.Annotations {
		if a.Args == nil {
			varying.Name = strings.TrimRight(a.Name, "0123456789")
			index, _ := strconv.ParseUint(a.Name[len(varying.Name):], 10, 32) // none is index 0
			varying.Spelling, varying.Index, decor.Semantic = a.Name, uint32(index), a.Name
		} else if access := slices.Index([]string{"read", "write"}, strings.ToLower(a.Name)); access >= 0 {
			decor.Access |= c.payloadStages(a) << access
		} else if !slices.Contains([]string{"register", "packoffset"}, strings.ToLower(a.Name)) {
			c.Errorf(a.At, "expected a semantic, register or packoffset, not '%s'", a.Name)
		}
	}
	for _, a := range attrs {
		switch a.Name {
		case "vk::location":
			varying.VkLocation = ir.Some(c.count(a.Args[0]))
		case "vk::index":
			varying.VkIndex = ir.Some(c.count(a.Args[0]))
		case "vk::builtin":
			varying.VkBuiltIn = c.stringValue(a.Args[0])
		case "vk::offset":
			decor.VkOffset = ir.Some(c.count(a.Args[0]))
		}
	}
	if varying != (ir.Semantic{}) {
		decor.Varying = new(varying)
	}
	return decor
}

func (c *checker) vulkanBinding(attrs []syntax.Attribute) ir.Binding {
	var b ir.Binding
	for _, a := range attrs {
		switch a.Name {
		case "vk::binding":
			if b.VkBinding = ir.Some(c.count(a.Args[0])); len(a.Args) > 1 {
				b.VkSet = ir.Some(c.count(a.Args[1]))
			}
		case "vk::counter_binding":
			b.VkCounter = ir.Some(c.count(a.Args[0]))
		case "vk::input_attachment_index":
			b.VkAttachment = ir.Some(c.count(a.Args[0]))
		case "vk::image_format":
			b.VkFormat = c.stringValue(a.Args[0])
		case "vk::push_constant":
			b.PushConstant = true
		case "vk::shader_record_ext", "vk::shader_record_nv":
			b.ShaderRecord = true
		case "vk::combinedImageSampler":
			b.CombinedSampler = true
		}
	}
	return b
}

// specConstant makes v a specialisation constant if an attribute says so.
func (c *checker) specConstant(v *tree.Var, attrs []syntax.Attribute, d *syntax.Declarator) bool {
	for _, a := range attrs {
		if a.Name != "vk::constant_id" {
			continue
		}
		c.initialize(v, d)
		if _, ok := v.Init.(*tree.Const); !ok || v.Type.Kind != types.KindScalar {
			c.Errorf(d.At, "a specialization constant must be a scalar with a constant as its default value")
		}
		v.Storage, v.SpecID = tree.SpecConstant, c.count(a.Args[0])
		return true
	}
	return false
}

// builtInVariable makes a static variable a stage variable if an attribute says so.
func (c *checker) builtInVariable(v *tree.Var, attrs []syntax.Attribute) {
	for _, a := range attrs {
		switch a.Name {
		case "vk::ext_builtin_input", "vk::ext_builtin_output":
			v.Storage, v.Const = tree.BuiltIn, a.Name == "vk::ext_builtin_input"
			v.Varying = &ir.Semantic{VkBuiltInID: ir.Some(c.count(a.Args[0]))}
		case "vk::constant_id":
			c.Errorf(a.At, "a specialization constant cannot be static")
		default:
			v.Needs = cmp.Or(v.Needs, &tree.Needs{})
			c.addNeed(v.Needs, a)
		}
	}
}

func (c *checker) addNeed(needs *tree.Needs, a syntax.Attribute) {
	switch a.Name {
	case "vk::ext_extension":
		needs.Extensions = append(needs.Extensions, c.stringValue(a.Args[0]))
	case "vk::ext_capability":
		needs.Capabilities = append(needs.Capabilities, c.count(a.Args[0]))
	}
}

// entryAttribute records one attribute of a function.
func (c *checker) entryAttribute(e *tree.Attributes, a syntax.Attribute) {
	switch a.Name {
	case "shader":
		name := c.stringValue(a.Args[0])
		for e.Stage = 0; e.Stage < ir.NumStages && e.Stage.String() != name; e.Stage++ {
		}
		if e.HasStage = e.Stage != ir.NumStages && e.Stage != ir.Library; !e.HasStage {
			c.Errorf(a.Args[0].Pos(), "shader stage '%s' is not supported", name)
		}
	case "numthreads":
		for i, arg := range a.Args {
			e.Threads[i] = c.count(arg)
		}
	case "wavesize":
		for i, arg := range a.Args {
			e.WaveSize[i] = c.count(arg)
		}
	case "earlydepthstencil":
		e.EarlyDepthStencil = true
	case "rootsignature":
		e.RootSignature, e.RootSignaturePos = c.stringValue(a.Args[0]), a.At
	case "maxvertexcount":
		e.MaxVertices = c.count(a.Args[0])
	case "instance":
		e.Instances = c.count(a.Args[0])
	case "domain":
		e.Domain = c.oneOf(a, "tri", "quad", "isoline")
	case "partitioning":
		e.Partitioning = c.oneOf(a, "integer", "pow2", "fractional_even", "fractional_odd")
	case "outputtopology":
		e.OutputTopology = c.oneOf(a, "point", "line", "triangle", "triangle_cw", "triangle_ccw")
	case "outputcontrolpoints":
		e.OutputPoints = c.count(a.Args[0])
	case "patchconstantfunc":
		e.PatchName = c.stringValue(a.Args[0])
	case "maxtessfactor":
		bits, _ := c.constantAs(a.Args[0], types.Of(types.Float), "this argument")
		e.MaxTessFactor = float32(math.Float64frombits(bits))
	case "waveopsincludehelperlanes":
		e.HelperLanes = true
	case "vk::ext_instruction":
		if e.Instruction = (&ir.Instruction{Opcode: c.count(a.Args[0])}); len(a.Args) > 1 {
			e.Instruction.Set = c.stringValue(a.Args[1])
		}
	case "vk::spvexecutionmode":
		e.Modes = append(e.Modes, ir.ExecutionMode{Mode: c.count(a.Args[0])})
	default:
		if mode := executionMode(a.Name); mode != 0 {
			e.Modes = append(e.Modes, ir.ExecutionMode{Mode: uint32(mode)})
		}
		c.addNeed(&e.Needs, a)
	}
}

// hint returns what the attributes of a control statement ask for, and the count of an unroll.
func (c *checker) hint(attrs []syntax.Attribute, loop bool) (hint ir.Hint, count int) {
	for _, a := range c.usable(attrs) {
		before := hint
		switch {
		case loop && a.Name == "unroll":
			if hint = ir.HintUnroll; len(a.Args) > 0 {
				n, _ := c.constantAs(a.Args[0], types.Of(types.Int), "this argument")
				count = max(int(n), 0)
			}
		case loop && a.Name == "loop":
			hint = ir.HintLoop
		case !loop && a.Name == "branch":
			hint = ir.HintBranch
		case !loop && a.Name == "flatten":
			hint = ir.HintFlatten
		}
		if before != ir.NoHint && before != hint {
			c.Errorf(a.At, "attribute '%s' conflicts with the one before it", a.Name)
		}
	}
	return hint, count
}
