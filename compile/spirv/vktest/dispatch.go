//go:build linux && (amd64 || arm64)

package vktest

import (
	"errors"
	"fmt"
	"slices"
	"time"
	"unsafe"
)

const (
	maxSets      = 8
	maxPushBytes = 256
	// patience bounds the wait for a shader that may never end.
	patience = time.Minute
)

// A job owns the objects of one dispatch.
type job struct {
	library
	dev     *device
	objects []object
}

type object struct {
	destructor string
	handle     handle
}

func (dev *device) run(d Dispatch) ([][]byte, error) {
	if err := d.check(); err != nil {
		return nil, err
	}
	j := &job{library: library{loader: dev.loader}, dev: dev}
	defer j.release()

	setLayouts := j.setLayouts(d.Buffers)
	layout, pipeline := j.pipeline(d, setLayouts)
	sets := j.descriptorSets(setLayouts, len(d.Buffers))
	contents := make([][]byte, len(d.Buffers))
	for i, b := range d.Buffers {
		contents[i] = j.bind(b, sets[b.Set])
	}
	j.submit(j.record(d, layout, pipeline, sets))
	for i, mapped := range contents {
		contents[i] = slices.Clone(mapped)
	}
	return contents, j.err
}

func (d *Dispatch) check() error {
	for _, b := range d.Buffers {
		if b.Set >= maxSets || len(b.Data) == 0 {
			return fmt.Errorf("buffer %d.%d must have contents, and a set below %d", b.Set, b.Binding, maxSets)
		}
	}
	if n := len(d.PushConstants); n%4 != 0 || n > maxPushBytes {
		return errors.New("push constants must be at most 64 whole words")
	}
	return nil
}

// release does nothing after an error, when the shader may still be running.
func (j *job) release() {
	for _, o := range slices.Backward(j.objects) {
		j.do(o.destructor, j.dev.handle, o.handle, 0)
	}
}

// create makes an object through vkCreateX, and has it destroyed through vkDestroyX.
func create[Info any](j *job, x string, info *Info) (h handle) {
	j.try("vkCreate"+x, j.dev.handle, uintptr(unsafe.Pointer(info)), 0, uintptr(unsafe.Pointer(&h)))
	j.objects = append(j.objects, object{"vkDestroy" + x, h})
	return h
}

func (b Buffer) descriptorType() uint32 {
	if b.Uniform {
		return uniformBuffer
	}
	return storageBuffer
}

func (j *job) setLayouts(buffers []Buffer) []handle {
	bindings := make([][]layoutBinding, 1)
	for _, b := range buffers {
		for len(bindings) <= int(b.Set) {
			bindings = append(bindings, nil)
		}
		binding := layoutBinding{binding: b.Binding, descriptorType: b.descriptorType(), count: 1, stages: computeStage}
		bindings[b.Set] = append(bindings[b.Set], binding)
	}
	layouts := make([]handle, len(bindings))
	for i, set := range bindings {
		layouts[i] = create(j, "DescriptorSetLayout", &setLayoutInfo{
			header: header{kind: kindSetLayout}, count: uint32(len(set)), bindings: unsafe.SliceData(set),
		})
	}
	return layouts
}

func (j *job) pipeline(d Dispatch, setLayouts []handle) (layout, pipeline handle) {
	layout = create(j, "PipelineLayout", &pipelineLayoutInfo{
		header: header{kind: kindPipelineLayout}, setCount: uint32(len(setLayouts)), sets: &setLayouts[0],
		rangeCount: 1, ranges: &pushRange{stages: computeStage, size: maxPushBytes},
	})
	module := create(j, "ShaderModule", &shaderModuleInfo{
		header: header{kind: kindShaderModule}, size: uint64(len(d.Module)), code: &Values[uint32](d.Module)[0],
	})
	stage := shaderStageInfo{
		header: header{kind: kindShaderStage}, stage: computeStage, module: module, entry: &[]byte(d.Entry + "\x00")[0],
	}
	info := computePipelineInfo{header: header{kind: kindComputePipeline}, stage: stage, layout: layout}
	j.try("vkCreateComputePipelines", j.dev.handle, 0, 1, uintptr(unsafe.Pointer(&info)), 0,
		uintptr(unsafe.Pointer(&pipeline)))
	j.objects = append(j.objects, object{"vkDestroyPipeline", pipeline})
	return layout, pipeline
}

func (j *job) descriptorSets(layouts []handle, buffers int) []handle {
	count, room := uint32(len(layouts)), uint32(max(buffers, 1))
	sizes := []poolSize{{uniformBuffer, room}, {storageBuffer, room}}
	pool := create(j, "DescriptorPool", &descriptorPoolInfo{
		header: header{kind: kindDescriptorPool}, maxSets: count, sizeCount: uint32(len(sizes)), sizes: &sizes[0],
	})
	sets := make([]handle, count)
	info := descriptorSetsInfo{header{kind: kindDescriptorSets}, pool, count, &layouts[0]}
	j.try("vkAllocateDescriptorSets", j.dev.handle, uintptr(unsafe.Pointer(&info)), uintptr(unsafe.Pointer(&sets[0])))
	return sets
}

// bind fills a new buffer and puts it in its set. The result is the buffer's own memory.
func (j *job) bind(b Buffer, set handle) []byte {
	size := uint64(len(b.Data))
	buffer := create(j, "Buffer", &bufferInfo{header: header{kind: kindBuffer}, size: size, usage: bufferUsage})
	var needed memoryRequirements
	j.do("vkGetBufferMemoryRequirements", j.dev.handle, buffer, uintptr(unsafe.Pointer(&needed)))

	var memory handle
	info := memoryInfo{header: header{kind: kindMemory}, size: needed.size}
	j.try("vkAllocateMemory", j.dev.handle, uintptr(unsafe.Pointer(&info)), 0, uintptr(unsafe.Pointer(&memory)))
	j.objects = append(j.objects, object{"vkFreeMemory", memory})
	j.try("vkBindBufferMemory", j.dev.handle, buffer, memory, 0)

	write := descriptorWrite{
		header: header{kind: kindDescriptorWrite}, set: set, binding: b.Binding, count: 1,
		descriptorType: b.descriptorType(), buffer: &bufferRange{buffer: buffer, size: size},
	}
	j.do("vkUpdateDescriptorSets", j.dev.handle, 1, uintptr(unsafe.Pointer(&write)), 0, 0)

	var start *byte
	if j.try("vkMapMemory", j.dev.handle, memory, 0, uintptr(size), 0, uintptr(unsafe.Pointer(&start))); j.err != nil {
		return nil
	}
	mapped := unsafe.Slice(start, size)
	copy(mapped, b.Data)
	return mapped
}

func (j *job) record(d Dispatch, layout, pipeline handle, sets []handle) (commands handle) {
	pool := create(j, "CommandPool", &plainInfo{header: header{kind: kindCommandPool}})
	info := commandBuffersInfo{header: header{kind: kindCommandBuffers}, pool: pool, count: 1}
	j.try("vkAllocateCommandBuffers", j.dev.handle, uintptr(unsafe.Pointer(&info)), uintptr(unsafe.Pointer(&commands)))

	j.try("vkBeginCommandBuffer", commands, uintptr(unsafe.Pointer(&plainInfo{header: header{kind: kindBeginCommands}})))
	j.do("vkCmdBindPipeline", commands, computeBindPoint, pipeline)
	j.do("vkCmdBindDescriptorSets", commands, computeBindPoint, layout, 0, uintptr(len(sets)),
		uintptr(unsafe.Pointer(&sets[0])), 0, 0)
	if push := d.PushConstants; len(push) > 0 {
		j.do("vkCmdPushConstants", commands, layout, computeStage, 0, uintptr(len(push)), uintptr(unsafe.Pointer(&push[0])))
	}
	j.do("vkCmdDispatch", commands, uintptr(d.Groups[0]), uintptr(d.Groups[1]), uintptr(d.Groups[2]))
	barrier := memoryBarrier{header{kind: kindMemoryBarrier}, shaderWrite, hostRead}
	j.do("vkCmdPipelineBarrier", commands, computePipeStage, hostPipeStage, 0, 1, uintptr(unsafe.Pointer(&barrier)),
		0, 0, 0, 0)
	j.try("vkEndCommandBuffer", commands)
	return commands
}

func (j *job) submit(commands handle) {
	fence := create(j, "Fence", &plainInfo{header: header{kind: kindFence}})
	info := submitInfo{header: header{kind: kindSubmit}, count: 1, commands: &commands}
	j.dev.submitting.Lock()
	j.try("vkQueueSubmit", j.dev.queue, 1, uintptr(unsafe.Pointer(&info)), fence)
	j.dev.submitting.Unlock()
	j.try("vkWaitForFences", j.dev.handle, 1, uintptr(unsafe.Pointer(&fence)), 1, uintptr(patience))
}
