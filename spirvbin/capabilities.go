package spirvbin

import (
	"slices"
	"strings"

	"github.com/gpuobj/gpuobj/container"
)

// This file checks that a module declares what it uses.

func (k *checker) enable(c Capability) {
	if entry := KindCapability.Lookup(uint32(c)); entry != nil && !k.capabilities[c] {
		k.capabilities[c] = true
		for _, implied := range entry.Capabilities {
			k.enable(implied)
		}
	}
}

// requires checks, at its first use, that the module declares what an opcode or enumerant needs.
func (k *checker) requires(entry *Entry) {
	withdrawn := entry.Last != 0 && entry.Last < k.Version
	if len(entry.Capabilities)+len(entry.Extensions) == 0 && entry.Since <= k.Version && !withdrawn || k.judged[entry] {
		return
	}
	switch k.judged[entry] = true; {
	case withdrawn:
		k.Add(container.Mismatch("capabilities", "Version", k.offset, k.Version, "the last to have "+entry.Name+" is", entry.Last))
	case len(entry.Capabilities) > 0:
		k.needs(entry.Name, entry.Capabilities...)
	default:
		k.available(entry)
	}
}

func (k *checker) needs(what string, oneOf ...Capability) {
	var names []string
	for _, c := range oneOf {
		if k.capabilities[c] {
			return
		}
		names = append(names, c.String())
	}
	k.failf("capabilities", "%s needs the capability %s, which is not declared", what, strings.Join(names, " or "))
}

// available checks that the module's version has an entry, or else one of its extensions.
func (k *checker) available(entry *Entry) {
	switch {
	case entry.Since <= k.Version, slices.ContainsFunc(entry.Extensions, func(name string) bool { return k.extensions[name] }):
	case len(entry.Extensions) > 0:
		k.failf("capabilities", "%s needs the extension %s, which is not declared",
			entry.Name, strings.Join(entry.Extensions, " or "))
	case entry.Since != Never:
		k.Add(container.Mismatch("capabilities", "Version", k.offset, k.Version, entry.Name+" needs", entry.Since))
	}
}

// width checks the capability that a number's width needs, which the grammar cannot say.
func (k *checker) width() {
	what, float := numberName(k.in), k.in.Op == OpTypeFloat
	storage16 := []Capability{CapabilityStorageBuffer16BitAccess, CapabilityStoragePushConstant16, CapabilityStorageInputOutput16,
		CapabilityWorkgroupMemoryExplicitLayout16BitAccessKHR}
	switch width := k.in.word(1); {
	case width == 64 && float:
		k.needs(what, CapabilityFloat64)
	case width == 64:
		k.needs(what, CapabilityInt64)
	case width == 16 && (k.extensions["SPV_AMD_gpu_shader_half_float"] || k.extensions["SPV_AMD_gpu_shader_int16"]):
	case width == 16 && float:
		k.needs(what, append([]Capability{CapabilityFloat16, CapabilityFloat16Buffer}, storage16...)...)
	case width == 16:
		k.needs(what, append([]Capability{CapabilityInt16}, storage16...)...)
	case width == 8 && !float:
		k.needs(what, CapabilityInt8, CapabilityStorageBuffer8BitAccess, CapabilityStoragePushConstant8,
			CapabilityWorkgroupMemoryExplicitLayout8BitAccessKHR)
	}
}
