package sm4

import "math/bits"

// This file holds the syntax of the declarations.

var (
	globalFlagNames = []string{
		"refactoringAllowed", "enableDoublePrecisionFloatOps", "forceEarlyDepthStencil",
		"enableRawAndStructuredBuffers", "skipOptimization", "enableMinimumPrecision",
		"enable11_1DoubleExtensions", "enable11_1ShaderExtensions", "allResourcesBound",
	}
	systemValueNames = []string{
		"undefined", "position", "clip_distance", "cull_distance", "rendertarget_array_index",
		"viewport_array_index", "vertex_id", "primitive_id", "instance_id", "is_front_face", "sampleIndex",
		"finalQuadUeq0EdgeTessFactor", "finalQuadVeq0EdgeTessFactor",
		"finalQuadUeq1EdgeTessFactor", "finalQuadVeq1EdgeTessFactor",
		"finalQuadUInsideTessFactor", "finalQuadVInsideTessFactor",
		"finalTriUeq0EdgeTessFactor", "finalTriVeq0EdgeTessFactor", "finalTriWeq0EdgeTessFactor",
		"finalTriInsideTessFactor", "finalLineDetailTessFactor", "finalLineDensityTessFactor",
		"barycentrics", "shadingrate", "cullprimitive",
	}
	interpolationNames = []string{
		1: "constant", "linear", "linear centroid", "linear noperspective", "linear noperspective centroid",
		"linear sample", "linear noperspective sample",
	}
	topologyNames = []string{
		1: "pointlist", "linelist", "linestrip", "trianglelist", "trianglestrip",
		10: "linelist_adj", "linestrip_adj", "trianglelist_adj", "trianglestrip_adj",
	}
	primitiveNames    = []string{1: "point", "line", "triangle", 6: "lineadj", "triangleadj"}
	samplerModeNames  = []string{"mode_default", "mode_comparison", "mode_mono"}
	accessNames       = []string{"immediateIndexed", "dynamicIndexed"}
	domainNames       = []string{1: "domain_isoline", "domain_tri", "domain_quad"}
	tessOutputNames   = []string{1: "output_point", "output_line", "output_triangle_cw", "output_triangle_ccw"}
	partitioningNames = []string{
		1: "partitioning_integer", "partitioning_pow2", "partitioning_fractional_odd", "partitioning_fractional_even",
	}
)

// The fields that are also read for their meaning.
var (
	systemValueField   = field{0, 0, 16}
	interpolationField = field{inControls, 11, 4}
	samplerModeField   = field{inControls, 11, 4}
	dimensionField     = field{inControls, 11, 5}
	primitiveField     = field{inControls, 11, 6} // or a topology
	controlPointsField = field{inControls, 11, 6}
	domainField        = field{inControls, 11, 2}
	tessellatorField   = field{inControls, 11, 3} // its partitioning or its output
)

// The flags of a UAV, by bit.
const coherentBit, orderedBit, counterBit = 16, 17, 23

func count(l *line)    { l.number(" ", data(0)) }
func register(l *line) { l.operandAt(" ", 0, declared) }

func globalFlags(l *line) {
	flags := control(11, 13)
	rest := l.get(flags)
	for more := l.more(rest != 0); more; more = l.optional(rest != 0, " |") {
		l.text(" ")
		position := l.name(uint32(bits.TrailingZeros32(rest)), uint32(flags.width-1), globalFlagNames)
		l.set(flags, l.get(flags)|1<<position)
		rest &= rest - 1
	}
}

func indexableTemp(l *line) {
	l.number(" x", data(0))
	l.number("[", data(1))
	l.number("], ", data(2))
}

// Inputs and outputs.

func systemValue(l *line) {
	register(l)
	l.enum(", ", systemValueField, systemValueNames)
}

func interpolation(l *line) {
	if l.named(l.get(interpolationField) != 0, interpolationNames) {
		l.enum(" ", interpolationField, interpolationNames)
	}
}

func pixelInput(l *line) {
	interpolation(l)
	register(l)
}

func pixelSystemValue(l *line) {
	interpolation(l)
	systemValue(l)
}

func indexRange(l *line) {
	register(l)
	count(l)
}

// Resources.

// space ends the declaration of a bound resource.
func space(l *line, word int) {
	if l.profile.hasSpaces() {
		l.number(", space=", data(word))
	}
}

func constantBuffer(l *line) {
	register(l)
	if l.profile.hasSpaces() {
		l.number("[", data(0))
		l.text("]")
	}
	l.enum(", ", control(11, 1), accessNames)
	space(l, 1)
}

func sampler(l *line) {
	register(l)
	l.enum(", ", samplerModeField, samplerModeNames)
	space(l, 0)
}

func typedResource(l *line) {
	const texture2DMS, texture2DMSArray = 4, 9
	l.enum("_", dimensionField, dimensionNames)
	if d := l.get(dimensionField); d == texture2DMS || d == texture2DMSArray {
		l.number("(", control(16, 7))
		l.text(")")
	}
	typedRegister(l)
}

func typedRegister(l *line) {
	l.text(" (")
	returnTypes(l, 0, 0)
	register(l)
	space(l, 1)
}

func rawResource(l *line) {
	register(l)
	space(l, 0)
}

func structuredResource(l *line) {
	register(l)
	l.number(", ", data(0))
	space(l, 1)
}

func uavFlags(l *line) {
	l.flag(coherentBit, "_glc")
	l.flag(counterBit, "_opc")
	l.flag(orderedBit, "_rov")
}

func typedUAV(l *line) {
	l.enum("_", dimensionField, dimensionNames)
	uavFlags(l)
	typedRegister(l)
}

func rawUAV(l *line) {
	uavFlags(l)
	rawResource(l)
}

func structuredUAV(l *line) {
	uavFlags(l)
	structuredResource(l)
}

// Compute shaders.

func threadGroup(l *line) {
	l.number(" ", data(0))
	l.number(", ", data(1))
	l.number(", ", data(2))
}

func rawShared(l *line) {
	register(l)
	l.number(", ", data(0))
}

func structuredShared(l *line) {
	rawShared(l)
	l.number(", ", data(1))
}

// Geometry and tessellation.

func inputPrimitive(l *line) {
	const beforePatches, maxControlPoints = 7, 32
	points := int64(l.get(primitiveField)) - beforePatches
	if l.optional(points >= 1 && points <= maxControlPoints, " patch") {
		l.set(primitiveField, uint32(beforePatches+l.integer(points, 1, maxControlPoints)))
	} else {
		l.enum(" ", primitiveField, primitiveNames)
	}
}

func outputTopology(l *line)          { l.enum(" ", primitiveField, topologyNames) }
func controlPoints(l *line)           { l.number(" ", controlPointsField) }
func tessellatorDomain(l *line)       { l.enum(" ", domainField, domainNames) }
func tessellatorPartitioning(l *line) { l.enum(" ", tessellatorField, partitioningNames) }
func tessellatorOutput(l *line)       { l.enum(" ", tessellatorField, tessOutputNames) }

func maxTessFactor(l *line) {
	l.text(" l(")
	l.set(data(0), l.value(l.get(data(0)), floats))
	l.text(")")
}

// Interfaces.

func functionBody(l *line) { l.number(" fb", data(0)) }

func functionTable(l *line) {
	l.number(" ft", data(0))
	l.text(" = ")
	table(l, "fb", data(1))
}

func interfaceTables(l *line) {
	l.flag(11, "_dynamicindexed")
	l.number(" fp", data(0))
	l.number("[", field{2, 16, 16})
	l.number("][", data(1))
	l.text("] = ")
	table(l, "ft", field{2, 0, 16})
}

// table is a list of ids, which are stored after the word that counts them.
func table(l *line, prefix string, length field) {
	n := l.list(length.word+1, func(f field) { l.number(prefix, f) })
	if n > length.most() {
		l.reject("the table is too long for its count")
	}
	l.set(length, n)
}
