package rootsig

import (
	"iter"
	"strings"

	"github.com/gpuobj/gpuobj/dxbc"
)

// The prefixes that the language puts before the names of dxbc's vocabulary.
const (
	visibilityPrefix = "SHADER_VISIBILITY_"
	filterPrefix     = "FILTER_"
	addressPrefix    = "TEXTURE_ADDRESS_"
	comparisonPrefix = "COMPARISON_"
	borderPrefix     = "STATIC_BORDER_COLOR_"

	appendKeyword = "DESCRIPTOR_RANGE_OFFSET_APPEND"
)

// classes gives the keyword and register letter of each dxbc.ResourceClass.
var classes = [...]struct {
	keyword   string
	letter    byte
	parameter dxbc.ParameterType // as a root descriptor
}{
	dxbc.ClassSRV:     {"SRV", 't', dxbc.ParameterSRV},
	dxbc.ClassUAV:     {"UAV", 'u', dxbc.ParameterUAV},
	dxbc.ClassCBuffer: {"CBV", 'b', dxbc.ParameterCBV},
	dxbc.ClassSampler: {keyword: "Sampler", letter: 's'},
}

// classOf returns the class of a parameter that is not a table.
func classOf(t dxbc.ParameterType) dxbc.ResourceClass {
	switch t {
	case dxbc.ParameterSRV:
		return dxbc.ClassSRV
	case dxbc.ParameterUAV:
		return dxbc.ClassUAV
	}
	return dxbc.ClassCBuffer
}

// keyword spells a name of dxbc's as the language does: MirrorOnce is MIRROR_ONCE.
func keyword(name string) string {
	name = strings.TrimPrefix(name, "SAMPLER_FLAG_")
	name = strings.Replace(name, "CBVSRVUAV", "CbvSrvUav", 1)
	var word []byte
	for i, c := range []byte(name) {
		if i > 0 && c <= 'Z' && name[i-1] >= 'a' {
			word = append(word, '_')
		}
		word = append(word, c)
	}
	return strings.ToUpper(string(word))
}

// keywords lists the index and keyword of each name that T has.
func keywords[T dxbc.Vocabulary](prefix string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		var zero T
		for i, name := range zero.Names() {
			if name != "" && !yield(i, prefix+keyword(name)) {
				return
			}
		}
	}
}
