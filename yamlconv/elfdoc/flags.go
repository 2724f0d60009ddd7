package elfdoc

import (
	"debug/elf"
	"fmt"
	"strconv"
	"strings"

	"github.com/gpuobj/gpuobj/hsaco/isa"
	"github.com/gpuobj/gpuobj/yamlconv/mapping"
)

// flagField is a value of some bits of an AMDGPU file's e_flags.
type flagField struct {
	name        string
	value, mask uint32
}

// flagFields lists the names for e_flags. sinceV4 is the ABI version from which a feature has two bits.
func flagFields(h *fileHeader) (list []flagField) {
	const sinceV4, genericShift = 2, 24
	if h.Machine != elf.EM_AMDGPU {
		return nil
	}
	list = append(list, flagField{"EF_AMDGPU_MACH_NONE", 0, 0xff})
	// The flags of the oldest code objects read as these.
	for i, name := range [...]string{"R600", "R630", "RS880"} {
		list = append(list, flagField{"EF_AMDGPU_MACH_R600_" + name, uint32(i + 1), 0xff})
	}
	for _, p := range isa.Processors() {
		name := strings.ToUpper(strings.ReplaceAll(p.Name, "-", "_"))
		list = append(list, flagField{"EF_AMDGPU_MACH_AMDGCN_" + name, uint32(p.Mach), 0xff})
	}
	if h.ABIVersion < sinceV4 {
		return append(list, flagField{"EF_AMDGPU_FEATURE_XNACK_V3", 0x100, 0x100},
			flagField{"EF_AMDGPU_FEATURE_SRAMECC_V3", 0x200, 0x200})
	}
	for v := uint32(1); v < 256; v++ {
		name := "EF_AMDGPU_GENERIC_VERSION_V" + strconv.Itoa(int(v))
		list = append(list, flagField{name, v << genericShift, 0xff << genericShift})
	}
	for i, feature := range [...]string{"XNACK", "SRAMECC"} {
		for v, setting := range [...]string{"UNSUPPORTED", "ANY", "OFF", "ON"} {
			name, shift := "EF_AMDGPU_FEATURE_"+feature+"_"+setting+"_V4", 8+2*i
			list = append(list, flagField{name, uint32(v) << shift, 3 << shift})
		}
	}
	return list
}

// mapFileFlags maps e_flags as a list of the fields' values.
func mapFileFlags(m *mapping.Mapper, h *fileHeader) {
	fields := flagFields(h)
	if !m.Writing() {
		mapping.FlagList(func(yield func(uint32, string) bool) {
			for _, f := range fields {
				if !yield(f.value, f.name) {
					return
				}
			}
		})(m, &h.Flags)
		return
	}
	var names []string
	rest := h.Flags
	for _, f := range fields {
		if h.Flags&f.mask == f.value {
			names, rest = append(names, f.name), rest&^f.mask
		}
	}
	if rest != 0 {
		names = append(names, fmt.Sprintf("0x%X", rest))
	}
	mapping.Unbroken(mapping.List(mapping.String[string]))(m, &names)
}
