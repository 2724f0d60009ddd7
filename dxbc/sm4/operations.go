package sm4

// This file holds the syntax of the instructions that execute.

var (
	dimensionNames = []string{
		1: "buffer", "texture1d", "texture2d", "texture2dms", "texture3d", "texturecube", "texture1darray",
		"texture2darray", "texture2dmsarray", "texturecubearray", "raw_buffer", "structured_buffer",
	}
	returnTypeNames = []string{1: "unorm", "snorm", "sint", "uint", "float", "mixed", "double", "<continued>", "<unused>"}
)

func operation(l *line) { operationWith(l, func(*line) {}) }

func conditional(l *line) {
	operationWith(l, func(l *line) {
		test := control(18, 1)
		if l.flag(test.shift, "_nz"); l.get(test) == 0 && !l.optional(true, "_z") {
			l.reject("the instruction needs the suffix _z or _nz")
		}
	})
}

func resourceInfo(l *line) {
	operationWith(l, func(l *line) {
		l.flag(11, "_rcpFloat")
		if l.get(control(11, 1)) == 0 {
			l.flag(12, "_uint")
		}
	})
}

func sampleInfo(l *line) { operationWith(l, func(l *line) { l.flag(11, "_uint") }) }

func barrier(l *line) {
	l.flag(14, "_uglobal")
	l.flag(13, "_ugroup")
	l.flag(12, "_g")
	l.flag(11, "_t")
}

func interfaceCall(l *line) {
	l.operandAt(" ", 0, reference)
	l.number("[", data(0))
	l.text("]")
}

// operationWith is the syntax of an operation that has suffixes of its own.
func operationWith(l *line, suffixes func(*line)) {
	extended := extensions(l)
	suffixes(l)
	if l.roles != "" && role(l.roles[0]) == floatResult {
		l.flag(13, "_sat")
	}
	if !extended {
		precise(l)
	}
	separator := " "
	for i := range len(l.roles) {
		l.operandAt(separator, i, role(l.roles[i]))
		separator = ", "
	}
	// fxc leaves a spare word after some operations, and does not list it.
	if l.optional(len(l.Data) > 0, " padding ") {
		l.words(0)
	}
}

func precise(l *line) {
	mask := control(19, 4)
	if !l.optional(l.get(mask) != 0, " [precise") {
		return
	}
	if l.optional(l.get(mask) != fullMask, "(") {
		l.set(mask, l.components(l.get(mask)))
		l.text(")")
	} else {
		l.set(mask, fullMask)
	}
	l.text("]")
}

// extensions is the syntax of the extended tokens, if there are any:
//
//	_aoffimmi_indexable [precise](1,-1,0)(texture2d)(float,float,float,float)
func extensions(l *line) bool {
	offsets := extension(l, inOffsets, "_aoffimmi")
	dimension := extension(l, inDimension, "_indexable")
	if !offsets && !dimension {
		return false
	}
	precise(l)
	if offsets {
		for i, before := range [...]string{"(", ",", ","} {
			f := field{inOffsets, 9 + 4*uint8(i), 4}
			l.text(before)
			l.set(f, uint32(l.integer(int64(l.get(f)^8)-8, -8, 7)))
		}
		l.text(")")
	}
	if dimension {
		l.enum("(", field{inDimension, 6, 5}, dimensionNames)
		if stride := (field{inDimension, 11, 12}); l.optional(l.get(stride) != 0, ", stride") {
			l.number("=", stride)
		}
		l.text(")")
	}
	if extension(l, inReturnTypes, "(") {
		returnTypes(l, inReturnTypes, 6)
	}
	return true
}

// extension is the text that announces an extended token.
func extension(l *line, word int, s string) bool {
	kind := field{word, 0, 6}
	present := l.optional(l.get(kind) != 0, s)
	if present {
		l.set(kind, uint32(inControls-word))
	}
	return present
}

// returnTypes is four types and the parenthesis that closes them.
func returnTypes(l *line, word int, shift uint8) {
	for i, before := range [...]string{"", ",", ",", ","} {
		l.enum(before, field{word, shift + 4*uint8(i), 4}, returnTypeNames)
	}
	l.text(")")
}
