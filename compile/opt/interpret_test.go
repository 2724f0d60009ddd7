package opt_test

import (
	"slices"

	"github.com/gpuobj/gpuobj/compile/ir"
)

// datum is a value of the interpreter: an integer, a composite or a pointer.
type datum struct {
	n     int32
	parts []datum
	to    *datum
}

func (d datum) clone() datum {
	d.parts = slices.Clone(d.parts)
	for i, part := range d.parts {
		d.parts[i] = part.clone()
	}
	return d
}

// assign keeps d's parts where they are, since pointers may lead to them.
func (d *datum) assign(from datum) {
	d.n, d.to = from.n, from.to
	for i := range d.parts {
		d.parts[i].assign(from.parts[i])
	}
}

// interpreter runs the integer programs of randomModule. It shares no arithmetic with the passes.
type interpreter struct {
	globals map[*ir.Global]*datum
	emitted []int32
}

func trace(main *ir.Function, x, y int32) []int32 {
	in := interpreter{globals: map[*ir.Global]*datum{}}
	result := in.call(main, []datum{{n: x}, {n: y}})
	return append(in.emitted, result.n)
}

// undefined is what undef reads as. A correct program never emits it.
const undefined = 0x5eadbee0

func filled(t *ir.Type, n int32) datum {
	d := datum{n: n}
	for i := range t.NumParts() {
		d.parts = append(d.parts, filled(t.Part(i), n))
	}
	return d
}

func (in *interpreter) constant(v *ir.Value) (d datum) {
	switch g := v.Global(); {
	case g != nil:
		if in.globals[g] == nil {
			initial := in.constant(g.Init)
			in.globals[g] = &initial
		}
		return datum{to: in.globals[g]}
	case v.Op == ir.OpAggregate:
		for _, part := range v.Args {
			d.parts = append(d.parts, in.constant(part))
		}
		return d
	case v.IsUndefined():
		return filled(v.Type, undefined)
	}
	return filled(v.Type, int32(v.Imm))
}

func (in *interpreter) call(f *ir.Function, params []datum) datum {
	if len(f.Blocks) == 0 {
		in.emitted = append(in.emitted, params[0].n)
		return datum{}
	}
	values := append(params, make([]datum, f.NumValues())...)
	read := func(v *ir.Value) datum {
		if v.IsLocal() {
			return values[v.ID]
		}
		return in.constant(v)
	}
	for block, from := f.Blocks[0], (*ir.Block)(nil); ; {
		var incoming []datum
		for _, phi := range block.Phis() {
			incoming = append(incoming, read(phi.Incoming(from)))
		}
		for i, v := range block.Instrs {
			var args []datum
			for _, arg := range v.Args {
				args = append(args, read(arg))
			}
			switch v.Op {
			case ir.OpPhi:
				values[v.ID] = incoming[i]
			case ir.OpRet:
				return args[0]
			case ir.OpBr:
				block, from = v.Targets()[0], block
			case ir.OpCondBr:
				block, from = v.Targets()[1-args[0].n&1], block
			case ir.OpSwitch:
				match := slices.IndexFunc(args[1:], func(d datum) bool { return d.n == args[0].n })
				block, from = v.Targets()[1+match], block
			default:
				values[v.ID] = in.execute(v, args)
			}
		}
	}
}

func (in *interpreter) execute(v *ir.Value, args []datum) (d datum) {
	switch v.Op {
	case ir.OpAlloca:
		d = filled(v.Elem(), undefined)
		return datum{to: &datum{n: d.n, parts: d.parts}}
	case ir.OpLoad:
		return args[0].to.clone()
	case ir.OpStore:
		args[1].to.assign(args[0])
	case ir.OpGEP:
		d = args[0]
		for _, index := range args[2:] {
			d.to = &d.to.parts[index.n]
		}
	case ir.OpCall:
		return in.call(v.Callee(), args[:len(args)-1])
	case ir.OpConstruct:
		d.parts = args
	case ir.OpExtractValue:
		return args[0].parts[v.Indices()[0]]
	case ir.OpExtractElement:
		return args[0].parts[args[1].n&3]
	case ir.OpInsertElement:
		d = args[0].clone()
		d.parts[args[2].n&3] = args[1]
	case ir.OpShuffle:
		for _, lane := range args[2].parts {
			d.parts = append(d.parts, slices.Concat(args[0].parts, args[1].parts)[lane.n])
		}
	case ir.OpSelect:
		return args[2-args[0].n&1]
	case ir.OpZExt:
		return args[0]
	default:
		d.n = compute(v, args[0].n, args[1].n)
		for i, lane := range args[0].parts {
			d.parts = append(d.parts, datum{n: compute(v, lane.n, args[1].parts[i].n)})
		}
	}
	return d
}

func compute(v *ir.Value, x, y int32) int32 {
	if v.Op == ir.OpICmp {
		ux, uy := uint32(x), uint32(y)
		if []bool{x == y, x != y, ux > uy, ux >= uy, ux < uy, ux <= uy, x > y, x >= y, x < y, x <= y}[v.Predicate()-ir.EQ] {
			return 1
		}
		return 0
	}
	result, known := map[ir.Op]int32{
		ir.OpAdd: x + y, ir.OpSub: x - y, ir.OpMul: x * y, ir.OpAnd: x & y, ir.OpOr: x | y, ir.OpXor: x ^ y,
	}[v.Op]
	if !known {
		panic("cannot run " + v.Op.String())
	}
	return result
}
