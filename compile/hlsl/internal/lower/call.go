package lower

import (
	"encoding/binary"
	"slices"

	"github.com/gpuobj/gpuobj/compile/hlsl/internal/tree"
	"github.com/gpuobj/gpuobj/compile/hlsl/internal/types"
	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/container"
)

// instance identifies one lowering of a function.
type instance struct {
	source  *tree.Func
	passing string // for each parameter, the id of its type, or minus that of its stage node
}

// invoke calls a function, and lowers it if these arguments need a new instance. An argument is
// held for a value and memory for a pointer. A stagePlace is not passed, but built into the instance.
func (f *function) invoke(source *tree.Func, args []place) *ir.Value {
	var few [32]byte
	key, values := few[:0], make([]*ir.Value, 0, len(args))
	for _, arg := range args {
		switch arg := arg.(type) {
		case held:
			values = append(values, arg.value)
		case memory:
			values = append(values, arg.pointer)
		case stagePlace:
			key = binary.AppendVarint(key, -int64(arg.node.id))
			continue
		}
		key = binary.AppendVarint(key, int64(values[len(values)-1].Type.ID))
	}
	callee := f.instances[instance{source, string(key)}]
	switch {
	case f.active[source]:
		f.unit.Fatalf(f.Pos, "'%s' calls itself, and recursion is not allowed", source.Name)
	case callee == nil:
		callee = f.instantiate(source, args, values)
		f.instances[instance{source, string(key)}] = callee
	}
	if result := f.Call(callee, values...); source.Result.Kind != types.KindVoid {
		return result
	}
	return nil
}

// instantiate makes a function for arguments like these, of which values are those that are passed.
func (f *function) instantiate(source *tree.Func, args []place, values []*ir.Value) *ir.Function {
	params := make([]*ir.Type, len(values))
	for i, v := range values {
		params[i] = v.Type
	}
	signature := f.FuncType(f.typeOf(source.Result), params...)
	var instruction *ir.Instruction
	if source.Attributes != nil {
		f.need(source.Attributes.Needs)
		instruction = source.Attributes.Instruction
	}
	if source.Body != nil {
		return f.define(source, signature, args)
	}
	if instruction == nil && (f.Vulkan || f.Config.Shader.Stage != ir.Library) {
		f.unit.Fatalf(f.Pos, "'%s' is declared but not defined", source.Name)
	}
	declared := f.NewFunction(f.unique(source.Name), signature)
	if instruction != nil {
		in := ir.Instruction{Func: declared.Name(), Opcode: instruction.Opcode, Set: instruction.Set}
		for i, param := range source.Params {
			if param.Literal {
				in.Literals = append(in.Literals, uint32(i))
			}
		}
		f.module.Shader.Instructions = append(f.module.Shader.Instructions, in)
	} else {
		f.link(declared, source)
	}
	return declared
}

func (l *lowerer) define(source *tree.Func, signature *ir.Type, args []place) *ir.Function {
	f := l.newBody(source.Name, signature, source.Pos)
	f.source, l.active[source] = source, true
	l.unit.Limit(source.Pos, container.SyntaxDepth, len(l.active))
	next := f.Func.Params
	for i, v := range source.Params {
		switch args[i].(type) {
		case held:
			f.bind(v, next[0])
		case memory:
			f.places[v] = memory{next[0]}
			next[0].SetName(v.Name)
		default:
			f.places[v] = args[i]
			continue
		}
		next = next[1:]
	}
	f.statement(source.Body)
	f.finish(nil)
	delete(l.active, source)
	return f.Func
}

// export adds a library function, whose in parameters are values and whose others are pointers.
func (l *lowerer) export(source *tree.Func) {
	var params []*ir.Type
	for _, v := range source.Params {
		t := l.typeOf(v.Type)
		if v.Storage != tree.InParam {
			t = l.module.Pointer(t, ir.SpacePrivate)
		}
		params = append(params, t)
	}
	f := l.newBody(source.Name, l.module.FuncType(l.typeOf(source.Result), params...), source.Pos)
	f.Func.Linkage = ir.External
	l.link(f.Func, source)
	var args []place
	for i, param := range f.Func.Params {
		if param.SetName(source.Params[i].Name); param.Type.Kind == ir.Pointer {
			args = append(args, memory{param})
		} else {
			args = append(args, held{param})
		}
	}
	f.callSetup()
	f.finish(f.invoke(source, args))
}

// copyBack is the write to an out argument that follows a call.
type copyBack struct {
	from     memory
	to       place
	fromType types.Type
	toType   types.Type
}

// finishCopies writes from the left, in whichever order the arguments were evaluated.
func (f *function) finishCopies(copies []copyBack) {
	if !f.Vulkan {
		slices.Reverse(copies)
	}
	for _, c := range copies {
		c.to.store(f, f.convert(c.from.load(f), c.fromType, c.toType))
	}
}

// copyIn returns a new variable of type t that stands in for an argument.
func (f *function) copyIn(arg place, argType, t types.Type, read bool, copies *[]copyBack) memory {
	temporary := memory{f.Alloca("", f.typeOf(t))}
	if read {
		temporary.store(f, f.convert(arg.load(f), argType, t))
	}
	*copies = append(*copies, copyBack{temporary, arg, t, argType})
	return temporary
}

// argumentAt returns which of a call's arguments is evaluated nth. The language leaves that open, but
// shaders come to depend on DXC's order: the object, then from the left for SPIR-V and from the right for DXIL.
func (f *function) argumentAt(n, count int, hasObject bool) int {
	switch {
	case f.Vulkan:
		return n
	case hasObject:
		return (count - n) % count
	}
	return count - 1 - n
}

func (f *function) call(e *tree.Call) *ir.Value {
	var copies []copyBack
	args := make([]place, len(e.Args))
	hasObject := len(args) > 0 && e.Func.Params[0].Storage == tree.This
	for n := range args {
		i := f.argumentAt(n, len(args), hasObject)
		param := e.Func.Params[i]
		arg, t := f.place(e.Args[i]), e.Args[i].Type()
		f.Pos = e.Args[i].Pos()
		switch imported := e.Func.Body == nil; {
		case imported && param.Reference && isMemory(arg):
			args[i] = arg
		case imported && param.Reference:
			args[i] = f.copyIn(arg, t, param.Type, true, &copies)
		case imported && param.Storage == tree.InParam:
			args[i] = held{arg.load(f)}
		case imported:
			args[i] = f.copyIn(arg, t, param.Type, param.Storage != tree.OutParam, &copies)
		case param.Storage == tree.This:
			args[i] = f.object(arg, e.Args[i], param, &copies)
		case param.Storage == tree.InParam:
			args[i] = f.input(arg, param, isUnaliased(e, i))
		case isReadOnly(arg): // a global resource, which no callee can replace
			args[i] = f.spill(arg.load(f))
		case t == param.Type && (isFixed(arg) || isShared(arg) || isMemory(arg) && isUnaliased(e, i)):
			args[i] = arg
		default:
			args[i] = f.copyIn(arg, t, param.Type, param.Storage == tree.InOutParam, &copies)
		}
	}
	f.Pos = e.At
	result := f.invoke(e.Func, args)
	f.finishCopies(copies)
	return result
}

func isMemory(p place) bool {
	_, ok := p.(memory)
	return ok
}

// isFixed reports whether a place is the same on every run, so that an instance can have it built in.
func isFixed(p place) bool {
	stage, ok := p.(stagePlace)
	return ok && stage.vertex == nil
}

// isUnaliased reports whether argument i is part of a variable that the callee can change in
// no other way. Then it cannot tell the variable from a copy.
func isUnaliased(e *tree.Call, i int) bool {
	root := tree.Root(e.Args[i])
	switch {
	case root == nil:
		return false
	case root.Const && root.Storage != tree.This || root.Type.Is(ir.RayQuery):
		return true
	case root.Storage > tree.InOutParam:
		return false
	}
	writes := func(i int) bool { return e.Func.Params[i].Storage != tree.InParam }
	for j, other := range e.Args {
		if j != i && tree.Root(other) == root && (writes(i) || writes(j)) {
			return false
		}
	}
	return true
}

func isReadOnly(p place) bool {
	m, ok := p.(memory)
	if !ok {
		return false
	}
	switch root := m.pointer.Root(); m.pointer.Type.Space {
	case ir.SpaceConstants, ir.SpaceInput, ir.SpaceResource:
		return true
	case ir.SpaceBuffer:
		return root.GPU() == ir.BufferPointer && !root.Args[0].Type.Resource.Writable
	}
	return false
}

// input passes an in argument. An aggregate that stays as it is is not copied.
func (f *function) input(arg place, param *tree.Var, unaliased bool) place {
	switch stays := !param.Written && param.Type.IsAggregate(); {
	case param.Type.Kind == types.KindStream || param.Type.Is(ir.RayQuery):
		return arg
	case stays && (isFixed(arg) || isReadOnly(arg) || isMemory(arg) && unaliased):
		return arg
	}
	value := arg.load(f)
	if param.Coherent {
		cohere(value)
	}
	if !param.Written && param.Type.Kind == types.KindArray && !value.IsLocal() {
		return f.readable(value)
	}
	return held{value}
}

// object passes the object of a method, which is never copied if it may be written.
func (f *function) object(arg place, e tree.Expr, this *tree.Var, copies *[]copyBack) place {
	root := tree.Root(e)
	protected := this.Written && (isReadOnly(arg) || root != nil && root.Const)
	switch {
	case (isMemory(arg) || isFixed(arg)) && !protected:
		return arg
	case this.Written && !protected:
		return f.copyIn(arg, this.Type, this.Type, true, copies)
	}
	return f.spill(arg.load(f))
}
