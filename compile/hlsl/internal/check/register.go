package check

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/gpuobj/gpuobj/compile/hlsl/internal/syntax"
	"github.com/gpuobj/gpuobj/compile/hlsl/internal/tree"
	"github.com/gpuobj/gpuobj/compile/hlsl/internal/types"
	"github.com/gpuobj/gpuobj/compile/ir"
)

// register is one register(...) annotation.
type register struct {
	class         byte
	number, space ir.Optional
	stray         bool // it binds a resource of another class
}

// registers reads a declaration's register annotations. Unless r is the zero Resource, they must suit it.
func (c *checker) registers(d *syntax.Declarator, r ir.Resource) []register {
	var list []register
	for _, a := range d.Annotations {
		if !strings.EqualFold(a.Name, "register") {
			continue
		}
		args, specific := a.Args, len(a.Args) > 1 && isProfile(a.Args[0])
		if specific {
			if args = args[1:]; !strings.HasPrefix(c.Profile, strings.ToLower(a.Args[0][:2])) {
				continue
			}
		}
		reg, ok := parseRegister(args)
		switch want := types.RegisterClass(r); {
		case !ok:
			c.Errorf(a.At, "expected a register such as t0, a space such as space1, or both")
		case r.Shape == 0 || reg.class == 0 || reg.class == want:
		case takesAnyClass(r, reg.class):
			reg.stray = len(d.Annotations) == 1
		default:
			c.Errorf(a.At, "invalid register specification: this resource takes a '%c' register", want)
		}
		if specific { // it wins over a general one
			list = slices.Insert(list, 0, reg)
		} else {
			list = append(list, reg)
		}
	}
	return list
}

// takesAnyClass reports whether a resource accepts a register of a class that is not its own.
func takesAnyClass(r ir.Resource, class byte) bool {
	legacy := (class == 's' || class == 't') && (r.Shape == ir.Sampler || types.IsTexture(r) && !r.Writable)
	return legacy || r.Shape == ir.SubpassInput
}

// isProfile reports whether a word is a stage such as vs, or a profile such as vs_5_0.
func isProfile(word string) bool {
	stage, _, _ := strings.Cut(word, "_")
	return len(stage) == 2 && stage[1]|0x20 == 's'
}

func parseRegister(args []string) (reg register, ok bool) {
	for _, arg := range args {
		arg = strings.ToLower(arg)
		digits, isSpace := strings.CutPrefix(arg, "space")
		var offset uint64
		if !isSpace && arg != "" {
			if base, index, indexed := strings.Cut(strings.TrimSuffix(arg, "]"), "["); indexed {
				arg = base
				offset, _ = strconv.ParseUint(index, 10, 31)
			}
			digits = arg[min(1, len(arg)):]
		}
		n, err := strconv.ParseUint(digits, 10, 32)
		switch {
		case err != nil:
			return reg, false
		case isSpace:
			reg.space = ir.Some(uint32(n))
		default:
			reg.class, reg.number = arg[0], ir.Some(uint32(n+offset))
		}
	}
	return reg, len(args) > 0
}

// bind makes v a resource. It takes the first register of its class, and moves that past itself.
func (c *checker) bind(v *tree.Var, binding ir.Binding, registers []register) {
	r := v.Type.Innermost().Resource
	binding.Class = types.RegisterClass(r)
	binding.CombinedSampler = binding.CombinedSampler || r.Combined
	for i := range registers {
		if reg := &registers[i]; reg.class == binding.Class || reg.stray || reg.class == 0 {
			if reg.stray && c.Vulkan { // its letter decides how the binding is shifted
				binding.Class = cmp.Or(reg.class, binding.Class)
			}
			binding.Register, binding.Space = reg.number, reg.space
			reg.number.N += uint32(v.Type.NumLeaves())
			break
		}
	}
	v.Storage, v.Binding = tree.Resource, &binding
	if !binding.Block {
		c.program.Globals = append(c.program.Globals, v)
	}
}
