// Package vktest lets tests execute SPIR-V compute shaders on lavapipe, Mesa's Vulkan
// driver for the CPU. It loads libvulkan.so.1 at run time and needs no cgo. Set
// VK_DRIVER_FILES to lavapipe's lvp_icd file if the loader does not find it.
package vktest

import (
	"cmp"
	"encoding/binary"
	"os"
	"testing"

	"github.com/gpuobj/gpuobj/container/reftool"
)

// Dispatch is one run of a compute shader.
type Dispatch struct {
	Module []byte
	Entry  string // "main" if empty
	// Buffers must cover every binding that the shader uses: the driver does not check.
	Buffers       []Buffer
	PushConstants []byte
	Groups        [3]uint32 // a count of 0 stands for 1
}

// Buffer is a storage or uniform buffer and its initial contents.
type Buffer struct {
	Set, Binding uint32
	Uniform      bool
	Data         []byte
}

// Run validates the module, executes it with every core feature of Vulkan 1.3 that lavapipe
// has, and returns the final contents of d.Buffers, in their order. It may be called from
// parallel tests. Without lavapipe the test is skipped, except in CI, where it fails.
func Run(t testing.TB, d Dispatch) [][]byte {
	t.Helper()
	dev, err := sharedDevice()
	if err != nil && os.Getenv("CI") == "" {
		t.Skipf("no Vulkan on the CPU: %v", err)
	} else if err != nil {
		t.Fatalf("no Vulkan on the CPU: %v", err)
	}
	// An invalid module would crash the driver, and the test binary with it.
	reftool.Run(t, d.Module, "spirv-val", "--target-env", "vulkan1.3", "--scalar-block-layout", "-")

	d.Entry = cmp.Or(d.Entry, "main")
	for i, n := range d.Groups {
		d.Groups[i] = max(n, 1)
	}
	contents, err := dev.run(d)
	if err != nil {
		t.Fatal(err)
	}
	return contents
}

// Number is a type that buffers hold.
type Number interface {
	~int16 | ~uint16 | ~int32 | ~uint32 | ~int64 | ~uint64 | ~float32 | ~float64
}

// Bytes returns the contents of a buffer that holds the values.
func Bytes[T Number](values ...T) []byte {
	data, _ := binary.Append(nil, binary.LittleEndian, values) // a Number has a fixed size
	return data
}

// Values returns the whole values that a buffer holds.
func Values[T Number](data []byte) []T {
	values := make([]T, len(data)/binary.Size(T(0)))
	_, _ = binary.Decode(data, binary.LittleEndian, values) // data is long enough
	return values
}
