//go:build linux && (amd64 || arm64)

package vktest

import (
	"fmt"

	"github.com/ebitengine/purego"
)

// This file holds the part of Vulkan's C interface that a dispatch needs. Go lays
// these structs out as C does; a blank field is one that stays zero.

type (
	handle = uintptr
	result int32
)

const (
	version13        = 1<<22 | 3<<12
	cpuDevice        = 4
	uniformBuffer    = 6
	storageBuffer    = 7
	bufferUsage      = 0x10 | 0x20 // uniform and storage
	computeStage     = 0x20
	computeBindPoint = 1
	shaderWrite      = 0x40
	hostRead         = 0x2000
	computePipeStage = 0x800
	hostPipeStage    = 0x4000
)

// A header starts every extensible struct.
type header struct {
	kind uint32
	next *features
}

// The kinds of struct.
const (
	kindApplication      = 0
	kindInstance         = 1
	kindQueue            = 2
	kindDevice           = 3
	kindSubmit           = 4
	kindMemory           = 5
	kindFence            = 8
	kindBuffer           = 12
	kindShaderModule     = 16
	kindShaderStage      = 18
	kindComputePipeline  = 29
	kindPipelineLayout   = 30
	kindSetLayout        = 32
	kindDescriptorPool   = 33
	kindDescriptorSets   = 34
	kindDescriptorWrite  = 35
	kindCommandPool      = 39
	kindCommandBuffers   = 40
	kindBeginCommands    = 42
	kindMemoryBarrier    = 46
	kindVulkan11Features = 49
	kindVulkan12Features = 51
	kindVulkan13Features = 53
	kindFeatures         = 1000059000
)

type (
	// features has room for the longest list of feature switches.
	features struct {
		header
		_ [64]uint32
	}
	properties struct {
		apiVersion, _, _, _, deviceType uint32
		_                               [128]uint64
	}
	applicationInfo struct {
		header
		_             [3]uint64
		_, apiVersion uint32
	}
	instanceInfo struct {
		header
		_           uint32
		application *applicationInfo
		_           [4]uint64
	}
	queueInfo struct {
		header
		_, _, count uint32
		priorities  *float32
	}
	deviceInfo struct {
		header
		_, queueCount uint32
		queues        *queueInfo
		_             [5]uint64
	}
	bufferInfo struct {
		header
		_     uint32
		size  uint64
		usage uint32
		_     [2]uint64
	}
	memoryRequirements struct{ size, _, _ uint64 }
	memoryInfo         struct {
		header
		size uint64
		_    uint32
	}
	shaderModuleInfo struct {
		header
		_    uint32
		size uint64
		code *uint32
	}
	layoutBinding struct {
		binding, descriptorType, count, stages uint32
		_                                      uint64
	}
	setLayoutInfo struct {
		header
		_, count uint32
		bindings *layoutBinding
	}
	pushRange          struct{ stages, _, size uint32 }
	pipelineLayoutInfo struct {
		header
		_, setCount uint32
		sets        *handle
		rangeCount  uint32
		ranges      *pushRange
	}
	shaderStageInfo struct {
		header
		_, stage uint32
		module   handle
		entry    *byte
		_        uint64
	}
	computePipelineInfo struct {
		header
		_      uint32
		stage  shaderStageInfo
		layout handle
		_      [2]uint64
	}
	poolSize           struct{ descriptorType, count uint32 }
	descriptorPoolInfo struct {
		header
		_, maxSets, sizeCount uint32
		sizes                 *poolSize
	}
	descriptorSetsInfo struct {
		header
		pool    handle
		count   uint32
		layouts *handle
	}
	bufferRange struct {
		buffer  handle
		_, size uint64
	}
	descriptorWrite struct {
		header
		set                               handle
		binding, _, count, descriptorType uint32
		_                                 uint64
		buffer                            *bufferRange
		_                                 uint64
	}
	// plainInfo describes a fence, a command pool or a recording, with nothing but defaults.
	plainInfo struct {
		header
		_ [2]uint64
	}
	commandBuffersInfo struct {
		header
		pool     handle
		_, count uint32
	}
	memoryBarrier struct {
		header
		before, after uint32
	}
	submitInfo struct {
		header
		_        [3]uint64
		count    uint32
		commands *handle
		_        [2]uint64
	}
)

// A library is the Vulkan loader. Its first error sticks, and later calls do nothing.
type library struct {
	loader uintptr
	err    error
}

// do calls a function, whose result means nothing if it is void. Converting a pointer
// in the argument list keeps what it points to alive and in place.
//
//go:uintptrescapes
func (l *library) do(name string, args ...uintptr) result {
	if l.err != nil {
		return 0
	}
	var function uintptr
	if function, l.err = purego.Dlsym(l.loader, name); l.err != nil {
		return 0
	}
	status, _, _ := purego.SyscallN(function, args...)
	return result(status)
}

// try calls a function that returns a result.
//
//go:uintptrescapes
func (l *library) try(name string, args ...uintptr) {
	if status := l.do(name, args...); status != 0 {
		l.err = fmt.Errorf("%s returned VkResult %d", name, status)
	}
}
