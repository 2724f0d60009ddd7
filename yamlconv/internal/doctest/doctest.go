// Package doctest holds what the tests of several kinds of document share.
package doctest

import (
	"bytes"
	"testing"

	"github.com/gpuobj/gpuobj/container"
	"github.com/gpuobj/gpuobj/yamlconv"
)

// Rebuilds checks that each dialect's dump of data builds the same bytes. A dump may be refused
// for an unknown format, and obj2yaml's for damage too.
func Rebuilds(t *testing.T, data []byte) { rebuilds(t, data, false) }

// RebuildsWithinLimits is Rebuilds for data that may also be refused for a limit.
func RebuildsWithinLimits(t *testing.T, data []byte) { rebuilds(t, data, true) }

func rebuilds(t *testing.T, data []byte, mayBeOver bool) {
	for _, opts := range []yamlconv.DumpOptions{{}, {JSON: true}, {LLVM: true}} {
		text, err := yamlconv.Dump(data, opts)
		if err != nil {
			over := mayBeOver && container.IsLimit(err)
			if kind := container.Detect(data); !over && !opts.LLVM && kind != container.Unknown && kind != container.Bitcode {
				t.Fatalf("%+v: %v", opts, err)
			}
			continue
		}
		if again, err := yamlconv.Build(text, yamlconv.BuildOptions{LLVM: opts.LLVM}); err != nil || !bytes.Equal(again, data) {
			t.Fatalf("%+v: the binary is not rebuilt (error %v) from\n%s", opts, err, text)
		}
	}
}
