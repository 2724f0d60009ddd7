package spirv

import (
	"fmt"
	"slices"
	"strings"

	spv "github.com/gpuobj/gpuobj/spirvbin"
)

// requirements are what a module must declare.
type requirements struct {
	capabilities []spv.Capability
	extensions   []string
	available    []spv.Capability // those, and all that they imply
}

// findRequirements reads from the grammar what each opcode and enumerant needs.
// It starts from those that depend on more than that, such as a type's width.
func (b *builder) findRequirements(code []section, o Options) (*requirements, error) {
	var used usedEntries
	for _, s := range code {
		if err := used.scan(s); err != nil {
			return nil, err
		}
	}
	r := &requirements{extensions: slices.Compact(slices.Sorted(slices.Values(b.extensions)))}
	r.declare(spv.CapabilityShader)
	for _, c := range b.capabilities {
		r.declare(c)
	}
	// What leaves no choice goes first, since it may settle the choices of the rest.
	choices := func(entry *spv.Entry) int { return min(len(entry.Capabilities), 2) }
	slices.SortStableFunc(used.list, func(x, y *spv.Entry) int { return choices(x) - choices(y) })
	for _, entry := range used.list {
		if len(entry.Capabilities) > 0 && !slices.ContainsFunc(entry.Capabilities, r.has) {
			r.declare(entry.Capabilities[max(slices.IndexFunc(entry.Capabilities, isPortable), 0)])
		}
	}
	for _, c := range r.capabilities {
		entry := spv.KindCapability.Lookup(uint32(c))
		if entry == nil {
			continue // the source asked for it by number
		}
		if entry.Since > o.Target.version() && len(entry.Extensions) == 0 {
			return nil, fmt.Errorf("the capability %v needs a later -fspv-target-env than %v", c, o.Target)
		}
		if err := r.extend(entry, o); err != nil {
			return nil, err
		}
	}
	for _, entry := range used.list {
		if err := r.extend(entry, o); err != nil {
			return nil, err
		}
	}
	return r, nil
}

// usedEntries collects the distinct opcodes and enumerants that need anything.
type usedEntries struct {
	list    []*spv.Entry
	decoder spv.Decoder
}

func (u *usedEntries) note(entry *spv.Entry) {
	if len(entry.Capabilities)+len(entry.Extensions) > 0 && !slices.Contains(u.list, entry) {
		u.list = append(u.list, entry)
	}
}

func (u *usedEntries) scan(code section) error {
	for _, in := range code {
		operands, err := u.decoder.Decode(in)
		if err != nil {
			return fmt.Errorf("cannot write an %v: %w", in.Op, err)
		}
		if len(in.Operands) > spv.MaxOperands {
			return fmt.Errorf("an %v has %d operands, and SPIR-V allows %d", in.Op, len(in.Operands), spv.MaxOperands)
		}
		u.note(in.Op.Entry())
		for _, operand := range operands {
			if len(operand.Kind.Entries()) > 0 {
				for entry := range operand.Kind.Parts(operand.Words[0]) {
					u.note(entry)
				}
			}
		}
	}
	return nil
}

// isPortable reports whether a capability is for Vulkan, and for every vendor.
func isPortable(c spv.Capability) bool {
	return c != spv.CapabilityKernel && !strings.HasSuffix(c.String(), "NV")
}

func (r *requirements) has(c spv.Capability) bool { return slices.Contains(r.available, c) }

func (r *requirements) declare(c spv.Capability) {
	if r.has(c) {
		return
	}
	r.capabilities = append(r.capabilities, c)
	for next := []spv.Capability{c}; len(next) > 0; next = next[1:] {
		r.available = append(r.available, next[0])
		if entry := spv.KindCapability.Lookup(uint32(next[0])); entry != nil {
			next = append(next, entry.Capabilities...)
		}
	}
}

// preferredExtensions lists the prefixes to choose by where several extensions provide
// one thing. The two specific ones have been in drivers longer than their twins.
var preferredExtensions = [...]string{"SPV_KHR_", "SPV_NV_shader_subgroup_partitioned", "SPV_EXT_", "SPV_GOOGLE_hlsl", "SPV_"}

// extend declares an extension that provides entry, if the target lacks it.
func (r *requirements) extend(entry *spv.Entry, o Options) error {
	declared := func(name string) bool { return slices.Contains(r.extensions, name) }
	if entry.Since <= o.Target.version() || len(entry.Extensions) == 0 || slices.ContainsFunc(entry.Extensions, declared) {
		return nil
	}
	for _, prefix := range preferredExtensions {
		for _, name := range entry.Extensions {
			if strings.HasPrefix(name, prefix) && o.allows(name) {
				r.extensions = append(r.extensions, name)
				return nil
			}
		}
	}
	return fmt.Errorf("%s needs %s, which -fspv-extension does not allow", entry.Name, strings.Join(entry.Extensions, " or "))
}

func (o Options) allows(extension string) bool {
	return len(o.Extensions) == 0 || slices.Contains(o.Extensions, extension) ||
		slices.Contains(o.Extensions, "KHR") && strings.HasPrefix(extension, "SPV_KHR_")
}
