package hsaco

import (
	"strings"

	"github.com/gpuobj/gpuobj/container/grow"
)

// labelIndex finds the labels of one block by name. The zero value is empty.
type labelIndex struct {
	// numbered holds .L0, .L1 and so on, as a dump names them, since a map of very many outgrows the cache.
	numbered []int32
	named    map[string]int
}

func labelNumber(name string) (uint64, bool) {
	digits, ok := strings.CutPrefix(name, ".L")
	if !ok {
		return 0, false
	}
	return numericKey(digits)
}

func (x *labelIndex) find(name string) (index int, found bool) {
	if n, ok := labelNumber(name); ok && n < uint64(len(x.numbered)) {
		return int(x.numbered[n]), true
	}
	index, found = x.named[name]
	return index, found
}

// add reports whether the name is new.
func (x *labelIndex) add(name string, index int) bool {
	if _, found := x.find(name); found {
		return false
	}
	if n, ok := labelNumber(name); ok && n == uint64(len(x.numbered)) {
		x.numbered = grow.Append(x.numbered, int32(index))
	} else if x.named == nil {
		x.named = map[string]int{name: index}
	} else {
		x.named[name] = index
	}
	return true
}
