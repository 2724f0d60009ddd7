// Package directx rewrites LLVM IR for the DirectX target in the conventions that
// shaders from HLSL have: entry points, resources with bindings, stage variables and
// GPU operations. The back end then lowers both alike.
package directx

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gpuobj/gpuobj/compile/dxil/internal/signature"
	"github.com/gpuobj/gpuobj/compile/internal/layout"
	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/compile/opt"
	"github.com/gpuobj/gpuobj/dxbc"
)

// Extras is what the metadata says and a shader's conventions have no place for.
type Extras struct {
	Validator         ir.Optional // the x of validator version 1.x
	Unoptimized       bool        // the entry points are optnone
	ResourcesMayAlias bool
	RootSignatures    map[*ir.Function]*dxbc.RootSignature
	Elements          map[*ir.Global]*signature.Element // of each stage variable
}

type importer struct {
	*ir.Module
	Extras
	layouts layout.Cache
	types   map[*ir.Type]*ir.Type
	bound   map[binding]*ir.Global
	members map[*ir.Global]member
	stored  map[slot][]*ir.Value
	err     error
}

// Import converts m in place. The functions of a library stay apart; those of any other
// profile are inlined into its entry point, if it has one.
func Import(m *ir.Module) (Extras, error) {
	shader, err := parseTriple(m.Triple)
	if err != nil {
		return Extras{}, err
	}
	m.Shader = shader
	im := &importer{Module: m, types: map[*ir.Type]*ir.Type{}, bound: map[binding]*ir.Global{}, stored: map[slot][]*ir.Value{}}
	im.layouts.DataLayout = m.DataLayout
	for _, step := range []func(){
		im.readOptions, im.readEntries, im.readSignatures, im.readRootSignatures, im.readConstantBuffers,
		im.inline, im.freeHandles, im.convertFunctions, im.orderResources,
	} {
		if step(); im.err != nil {
			break
		}
	}
	return im.Extras, im.err
}

// failf keeps the first error.
func (im *importer) failf(pos ir.Pos, format string, args ...any) {
	if im.err == nil {
		im.err = im.Errorf(pos, format, args...)
	}
}

func stageNamed(name string) (ir.Stage, bool) {
	for stage := range ir.NumStages {
		if stage.String() == name {
			return stage, true
		}
	}
	return 0, false
}

func parseTriple(triple string) (*ir.Shader, error) {
	if parts := strings.Split(triple, "-"); len(parts) == 4 && strings.HasPrefix(parts[0], "dxil") {
		model, isModel := strings.CutPrefix(parts[2], "shadermodel")
		stage, isStage := stageNamed(parts[3])
		if version := numbers("0"+model+".0", "."); isModel && isStage && len(version) > 1 {
			return &ir.Shader{Stage: stage, Major: int(version[0]), Minor: int(version[1]), LoosePointers: true}, nil
		}
	}
	return nil, fmt.Errorf("the triple %q does not name a shader model and a stage, as dxil-pc-shadermodel6.6-compute does", triple)
}

// numbers parses a list, and returns nil if an item is no number.
func numbers(list, separator string) (ns []uint32) {
	for item := range strings.SplitSeq(list, separator) {
		n, err := strconv.ParseUint(strings.TrimSpace(item), 10, 32)
		if err != nil {
			return nil
		}
		ns = append(ns, uint32(n))
	}
	return ns
}

func (im *importer) readOptions() {
	for _, flag := range im.NamedMetadata("llvm.module.flags") {
		if flag == nil || len(flag.Ops) != 3 || flag.Ops[1] == nil {
			continue
		}
		switch value, _ := flag.Ops[2].Int(); flag.Ops[1].Text {
		case "dx.nativelowprec":
			im.Shader.Native16Bit = value != 0 && im.Shader.Minor >= 2
		case "dx.resmayalias":
			im.ResourcesMayAlias = value != 0
		}
	}
	for _, node := range im.NamedMetadata("dx.valver") {
		version := im.record(node, "!dx.valver", 2)
		if major, minor := version.number(), version.number(); major == 1 {
			im.Validator = ir.Some(minor)
		}
	}
}

func (im *importer) readEntries() {
	shader := im.Shader
	for _, f := range im.Definitions() {
		name, isEntry := f.Attrs.OfFunc().Get("hlsl.shader")
		if !isEntry {
			continue
		}
		stage, known := stageNamed(name)
		switch {
		case !known || stage == ir.Library:
			im.failf(f.Pos, "%s has the unknown stage %q", f.Name(), name)
		case shader.Stage != ir.Library && len(shader.Entries) > 0:
			im.failf(f.Pos, "%s is a second entry point, and only a library has more than one", f.Name())
		case shader.Stage != ir.Library && stage != shader.Stage:
			im.failf(f.Pos, "%s is a %s shader, but the triple says %s", f.Name(), stage, shader.Stage)
		case len(shader.Entries) > 0 && im.Unoptimized != f.Attrs.OfFunc().Has("optnone"):
			im.failf(f.Pos, "%s differs from the other entry points in optnone", f.Name())
		}
		im.Unoptimized = f.Attrs.OfFunc().Has("optnone")
		entry := &ir.Entry{Name: f.Name(), Stage: stage, Func: f}
		im.triplet(f, "hlsl.numthreads", &entry.Threads)
		im.triplet(f, "hlsl.wavesize", &entry.WaveSize)
		shader.Entries = append(shader.Entries, entry)
	}
}

func (im *importer) triplet(f *ir.Function, key string, to *[3]uint32) {
	if text, stated := f.Attrs.OfFunc().Get(key); stated {
		if ns := numbers(text, ","); len(ns) == len(to) {
			*to = [3]uint32(ns)
		} else {
			im.failf(f.Pos, "%s of %s is %q, not three numbers", key, f.Name(), text)
		}
	}
}

func (im *importer) entryOf(f *ir.Function) *ir.Entry {
	if i := slices.IndexFunc(im.Shader.Entries, func(e *ir.Entry) bool { return e.Func == f }); i >= 0 {
		return im.Shader.Entries[i]
	}
	return nil
}

// inline leaves only the entry points and a library's exports visible, and puts
// everything into the entry point of a shader, where DXIL allows no calls.
func (im *importer) inline() {
	im.Named = nil
	opt.Intrinsics(im.Module)
	if len(im.Shader.Entries) == 0 {
		return
	}
	for _, f := range im.Definitions() {
		if im.entryOf(f) == nil && (im.Shader.Stage != ir.Library || !f.Attrs.OfFunc().Has("hlsl.export")) {
			f.Linkage = ir.Internal
		}
	}
	im.err = opt.Inline(im.Module)
}

// record reads the operands of a metadata tuple in order.
type record struct {
	im   *importer
	what string
	ops  []*ir.Metadata
	read int
}

// record starts on a tuple that must have one of the given lengths, if any are given.
func (im *importer) record(node *ir.Metadata, what string, lengths ...int) *record {
	r := &record{im: im, what: what}
	switch {
	case node == nil || node.Kind != ir.MDTuple:
		im.failf(0, "%s is not a metadata node", what)
	case len(lengths) > 0 && !slices.Contains(lengths, len(node.Ops)):
		im.failf(0, "%s has %d operands, not %d", what, len(node.Ops), lengths[0])
	default:
		r.ops = node.Ops
	}
	return r
}

func (r *record) more() bool { return r.read < len(r.ops) }

func (r *record) next() *ir.Metadata {
	if r.read++; r.read > len(r.ops) {
		return nil
	}
	return r.ops[r.read-1]
}

func (r *record) expected(what string) {
	r.im.failf(0, "operand %d of %s is not %s", r.read-1, r.what, what)
}

// number reads an integer. Its bits are sign-extended, so -1 of any width is all ones.
func (r *record) number() uint32 {
	n, ok := r.next().Int()
	if !ok {
		r.expected("an integer")
	}
	return uint32(n)
}

func (r *record) text() string {
	md := r.next()
	if md == nil || md.Kind != ir.MDString {
		r.expected("a string")
		return ""
	}
	return md.Text
}

func (r *record) value() *ir.Value {
	if md := r.next(); md != nil && md.Kind == ir.MDValue {
		return md.Value
	}
	return r.im.Absent()
}

func (r *record) float() float32 {
	v := r.value()
	if v.Op != ir.OpConst || v.Type.Kind != ir.Float {
		r.expected("a float")
		return 0
	}
	return float32(v.Float64())
}

func (r *record) function() *ir.Function {
	f := r.value().Func()
	if f == nil {
		r.expected("a function")
	}
	return f
}
