// Package spirv compiles shaders in the IR to SPIR-V for Vulkan, with the
// interface that dxc would give them.
//
// [Compile] works in four steps:
//
//  1. Rewrite what should be optimised in its Vulkan form: hull shaders and ray payloads.
//  2. Optimise. This also legalises, since Vulkan cannot keep resources in variables.
//  3. Assign bindings. For each entry point, assign locations and built-ins, and lower
//     what SPIR-V lacks to plainer IR.
//  4. Emit instructions, declaring types and variables when they are first used.
//     Capabilities and extensions then follow from the grammar.
package spirv

import (
	"errors"
	"slices"

	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/compile/opt"
	spv "github.com/gpuobj/gpuobj/spirvbin"
)

// compiler is the state that a module's entry points share.
type compiler struct {
	builder
	Options
	m       *ir.Module
	version spv.Version
	err     error

	types     map[typeKey]id
	layouts   map[typeKey]*structLayout
	blocks    map[blockKey]id
	constants map[constantKey]id
	resources map[*ir.Global]*resource
	heaps     map[*ir.Type]*resource
	variables map[*ir.Global]id
	classes   map[*ir.Global]spv.StorageClass // where the address space does not tell
	payloads  map[*ir.Global]uint32           // the locations of outgoing payloads

	ofEveryEntry []*ir.Global // built-ins that are named by number, and what the options keep though it is unused
}

// Compile returns the SPIR-V for a module from HLSL. It changes m.
func Compile(m *ir.Module, o Options) (*spv.Module, error) {
	if m.Shader == nil {
		return nil, errors.New("SPIR-V can be compiled only from HLSL")
	}
	if len(m.Shader.Entries) == 0 {
		return nil, errors.New("a library with no entry point is not supported for SPIR-V")
	}
	c := &compiler{
		builder: newBuilder(), Options: o, m: m, version: o.Target.version(),
		types: map[typeKey]id{}, layouts: map[typeKey]*structLayout{}, blocks: map[blockKey]id{},
		constants: map[constantKey]id{},
		resources: map[*ir.Global]*resource{}, heaps: map[*ir.Type]*resource{},
		variables: map[*ir.Global]id{}, classes: map[*ir.Global]spv.StorageClass{}, payloads: map[*ir.Global]uint32{},
	}
	named := map[[2]string]bool{}
	for _, entry := range m.Shader.Entries {
		key := [2]string{entry.Stage.String(), entry.Name}
		if named[key] {
			return nil, m.Errorf(entry.Func.Pos, "two %s entry points are named %s", entry.Stage, entry.Name)
		}
		named[key] = true
		joinHull(m, entry)
	}
	c.copyPayloads()
	if c.Unoptimized = c.Unoptimized && runsAsWritten(m); c.Unoptimized {
		if err := opt.CheckSize(m.Funcs...); err != nil {
			return nil, err
		}
		for _, f := range m.Definitions() {
			opt.Prune(f)
			opt.SpreadPrecise(f)
			opt.Expand(f, c.isNative)
		}
	} else if err := opt.Optimize(m, opt.Options{Structured: true, Native: c.isNative}); err != nil {
		return nil, err
	}
	for _, n := range m.Shader.Capabilities {
		c.require(spv.Capability(n))
	}
	c.extensions = m.Shader.Extensions
	c.bindResources()
	c.describeSources()
	c.ofEveryEntry = slices.DeleteFunc(slices.Clone(m.Globals), func(g *ir.Global) bool {
		return !isNumberedBuiltIn(g) && (!g.SpecID.Set || !c.Unoptimized) && (g.Binding == nil || !c.PreserveBindings)
	})
	for _, entry := range m.Shader.Entries {
		if c.err == nil {
			c.entryPoint(entry)
		}
	}
	if c.err != nil {
		return nil, c.err
	}
	return c.finish(c.Options)
}

// failf keeps the first error. Whatever is emitted after it is thrown away.
func (c *compiler) failf(pos ir.Pos, format string, args ...any) {
	if c.err == nil {
		c.err = c.m.Errorf(pos, format, args...)
	}
}

// needs fails unless the target is at least the given one.
func (c *compiler) needs(target Target, pos ir.Pos, what string) {
	if c.Target < target {
		c.failf(pos, "%s needs -fspv-target-env=%v or later", what, target)
	}
}

// runsAsWritten reports whether Vulkan could run a module without inlining and
// promotion: resources are used where they are loaded, and calls take only whole locals.
func runsAsWritten(m *ir.Module) bool {
	for _, f := range m.Definitions() {
		for v := range f.Instrs() {
			if !isLegal(v) {
				return false
			}
		}
	}
	return len(m.Shader.Entries) == 1 && !isRecursive(m.Shader.Entries[0].Func, map[*ir.Function]bool{})
}

func isLegal(v *ir.Value) bool {
	switch {
	case v.Op == ir.OpCall:
		return !v.Type.Holds(ir.Handle) && !slices.ContainsFunc(v.CallArgs(), func(arg *ir.Value) bool {
			return arg.Type.Holds(ir.Handle) || arg.Type.Kind == ir.Pointer && arg.Op != ir.OpAlloca && arg.Op != ir.OpParam
		})
	case v.GPU() == ir.NonUniform:
		return false // it would be lost on its way through a variable
	case v.Op == ir.OpStore:
		return !v.Args[0].Type.Holds(ir.Handle)
	case v.Type.Holds(ir.Handle):
		loaded := v.Op == ir.OpLoad && v.Args[0].Type.Space == ir.SpaceResource
		return (loaded || v.GPU() == ir.HeapHandle) && !v.Type.Resource.Ordered
	case v.GPU().Rereads():
		return false // these must see which input they are given, and may change its type
	case v.GPU() >= ir.Sample && v.GPU() <= ir.SampleCmpGrad:
		offset := v.Operand("offset")
		return offset == nil || !offset.IsLocal()
	}
	return true
}

// isRecursive reports whether calls from f can go round. done is false for the callers of f.
func isRecursive(f *ir.Function, done map[*ir.Function]bool) bool {
	if finished, seen := done[f]; seen {
		return !finished
	}
	done[f] = false
	for v := range f.Instrs() {
		if callee := v.Callee(); callee != nil && isRecursive(callee, done) {
			return true
		}
	}
	done[f] = true
	return false
}
