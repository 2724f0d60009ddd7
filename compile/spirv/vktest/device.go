//go:build linux && (amd64 || arm64)

package vktest

import (
	"cmp"
	"errors"
	"sync"
	"unsafe"

	"github.com/ebitengine/purego"
)

// A device is lavapipe's. It has one queue family and one type of memory, which the
// host can map, so both are always number 0.
type device struct {
	loader        uintptr
	handle, queue handle
	submitting    sync.Mutex
}

// sharedDevice opens the device once, for as long as the test binary runs.
var sharedDevice = sync.OnceValues(func() (*device, error) {
	loader, err := purego.Dlopen("libvulkan.so.1", purego.RTLD_NOW)
	vk := &library{loader, err}

	var instance handle
	application := applicationInfo{header: header{kind: kindApplication}, apiVersion: version13}
	info := instanceInfo{header: header{kind: kindInstance}, application: &application}
	vk.try("vkCreateInstance", uintptr(unsafe.Pointer(&info)), 0, uintptr(unsafe.Pointer(&instance)))

	var all [32]handle
	count := uint32(len(all))
	vk.try("vkEnumeratePhysicalDevices", instance, uintptr(unsafe.Pointer(&count)), uintptr(unsafe.Pointer(&all)))
	for _, physical := range all[:count] {
		var p properties
		vk.do("vkGetPhysicalDeviceProperties", physical, uintptr(unsafe.Pointer(&p)))
		if p.deviceType == cpuDevice && p.apiVersion >= version13 {
			dev := open(vk, physical)
			return dev, vk.err
		}
	}
	return nil, cmp.Or(vk.err, errors.New("no CPU device has Vulkan 1.3"))
})

func open(vk *library, physical handle) *device {
	var supported *features
	for _, kind := range [...]uint32{kindVulkan13Features, kindVulkan12Features, kindVulkan11Features, kindFeatures} {
		supported = &features{header: header{kind, supported}}
	}
	vk.do("vkGetPhysicalDeviceFeatures2", physical, uintptr(unsafe.Pointer(supported)))

	dev := &device{loader: vk.loader}
	queue := queueInfo{header: header{kind: kindQueue}, count: 1, priorities: new(float32)}
	info := deviceInfo{header: header{kindDevice, supported}, queueCount: 1, queues: &queue}
	vk.try("vkCreateDevice", physical, uintptr(unsafe.Pointer(&info)), 0, uintptr(unsafe.Pointer(&dev.handle)))
	vk.do("vkGetDeviceQueue", dev.handle, 0, 0, uintptr(unsafe.Pointer(&dev.queue)))
	return dev
}
