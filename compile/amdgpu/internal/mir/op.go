package mir

import (
	"slices"
	"strings"

	"github.com/gpuobj/gpuobj/hsaco/isa"
)

// Op is an operation of one target, in all its encodings.
type Op struct {
	Name string // as the compiler spells it on every generation
	// Long takes any operands that the operation can have. Short, if there is one, is half
	// its size and takes a literal on every generation.
	Long, Short *isa.Opcode
	Swapped     string // the operation that has the first two sources the other way round
	Traits      Traits
}

// Traits are facts about an operation that its operands do not show.
type Traits uint32

// The traits.
const (
	Reads      Traits = 1 << iota // its result depends on memory
	Writes                        // it has an effect besides its result
	Convergent                    // it reads other lanes
	Varies                        // lanes may get different results from equal operands
	Gathers                       // its result is the same in all lanes, whatever its operands
	ReadsSCC
	ReadsM0
	EarlyClobber // its result may not share registers with a source
	Atomic

	// The unit that runs it.
	SALU
	SMEM
	VALU
	LDS
	VMEM
	Export
	Parameters     // it fetches a pixel's attributes
	Flat           // with VMEM and LDS: the address decides
	Sampler        // with VMEM
	Transcendental // with VALU
	Quad           // it takes derivatives across a quad of pixels
)

// Is reports whether the operation has any of the given traits.
func (op *Op) Is(traits Traits) bool { return op.Traits&traits != 0 }

// spellings lists the operations whose names changed in ways that the assembler's aliases do
// not cover. The first row that suits the generation counts.
var spellings = [...]struct {
	name        string
	first, last isa.Generation
	spelling    string
}{
	{"v_add_nc_u32", 6, 7, "v_add_i32"}, {"v_add_nc_u32", 8, 9, "v_add_u32"},
	{"v_sub_nc_u32", 6, 7, "v_sub_i32"}, {"v_sub_nc_u32", 8, 9, "v_sub_u32"},
	{"v_subrev_nc_u32", 6, 7, "v_subrev_i32"}, {"v_subrev_nc_u32", 8, 9, "v_subrev_u32"},
	{"v_add_co_u32", 6, 7, "v_add_i32"}, {"v_add_co_u32", 8, 8, "v_add_u32"},
	{"v_sub_co_u32", 6, 7, "v_sub_i32"}, {"v_sub_co_u32", 8, 8, "v_sub_u32"},
	{"v_add_co_ci_u32", 6, 8, "v_addc_u32"}, {"v_add_co_ci_u32", 9, 9, "v_addc_co_u32"},
	{"v_sub_co_ci_u32", 6, 8, "v_subb_u32"}, {"v_sub_co_ci_u32", 9, 9, "v_subb_co_u32"},
	{"v_add_i32", 10, 12, "v_add_nc_i32"}, {"v_sub_i32", 10, 12, "v_sub_nc_i32"},
	{"exp", 12, 12, "export"}, {"lds_param_load", 12, 12, "ds_param_load"},
}

// Op returns the named operation, or nil if the target lacks it. A name that ends in
// "_mask" means the 32-bit or 64-bit operation, whichever suits a lane mask.
func (t *Target) Op(name string) *Op {
	found, ok := t.ops.Load(name)
	if !ok {
		found, _ = t.ops.LoadOrStore(name, t.lookUp(name))
	}
	return found.(*Op)
}

func (t *Target) lookUp(name string) *Op {
	spelling := name
	if stem, ok := strings.CutSuffix(name, "_mask"); ok {
		spelling = stem + [...]string{1: "_b32", "_b64"}[t.MaskDwords()]
	}
	for _, s := range &spellings {
		if s.name == name && s.first <= t.Generation && t.Generation <= s.last {
			spelling = s.spelling
			break
		}
	}
	op := &Op{Name: name, Swapped: swapped(name)}
	for form := range t.Forms(spelling) {
		switch {
		case op.Long == nil:
			op.Long = form
		case form.Encoding == isa.VOP3 && form.Extension == isa.Plain && op.Long.Encoding < isa.VOP3:
			op.Short, op.Long = op.Long, form
		}
	}
	if op.Long == nil {
		return nil
	}
	if op.Traits = traitsOf(name, op.Long); t.IsRDNA3() && hasPrefix(name, "v_mad_u64", "v_mad_i64") {
		op.Traits |= EarlyClobber
	}
	return op
}

func hasPrefix(name string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(p string) bool { return strings.HasPrefix(name, p) })
}

func contains(name string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(p string) bool { return strings.Contains(name, p) })
}

func swapped(name string) string {
	pairs := [...][2]string{{"v_sub_f", "v_subrev_f"}, {"v_sub_nc", "v_subrev_nc"}, {"lt_", "gt_"}, {"le_", "ge_"}}
	for _, pair := range pairs {
		for i, from := range pair {
			if strings.Contains(name, from) && hasPrefix(name, "v_sub", "v_cmp") {
				return strings.Replace(name, from, pair[1-i], 1)
			}
		}
	}
	if hasPrefix(name, "v_add_", "v_mul_", "v_and_b", "v_or_b", "v_xor_b", "v_min_", "v_max_", "v_cmp_") &&
		!contains(name, "class") {
		return name
	}
	return ""
}

// traitsOf goes by the encoding and the name, which are regular enough.
func traitsOf(name string, form *isa.Opcode) Traits {
	switch form.Encoding {
	case isa.SOP1, isa.SOP2, isa.SOPC, isa.SOPK, isa.SOPP:
		return SALU | Gathers | scalarTraits(name, form)
	case isa.SMEM:
		return SMEM | Gathers | memoryTraits(name)
	case isa.DS:
		if contains(name, "permute", "swizzle") {
			return LDS | Convergent | Varies
		}
		return LDS | memoryTraits(name)
	case isa.FLAT:
		return VMEM | LDS | Flat | Varies | memoryTraits(name)
	case isa.LDSDIR:
		return Parameters | Varies | Convergent | ReadsM0 | Quad
	case isa.EXP:
		return Export | Writes
	case isa.MIMG, isa.VSAMPLE:
		return VMEM | imageTraits(name)
	case isa.MUBUF, isa.MTBUF, isa.GLOBAL, isa.SCRATCH:
		return VMEM | memoryTraits(name)
	}
	return VALU | vectorTraits(name, form)
}

func scalarTraits(name string, form *isa.Opcode) (traits Traits) {
	if form.Encoding == isa.SOPP || form.Flow == isa.SetPC || contains(name, "etreg", "barrier", "waitcnt") {
		traits = Reads | Writes | Convergent
	}
	if hasPrefix(name, "s_cselect", "s_addc_", "s_subb_", "s_cbranch_scc") {
		traits |= ReadsSCC
	}
	if hasPrefix(name, "s_sendmsg") {
		traits |= ReadsM0
	}
	return traits
}

func memoryTraits(name string) Traits {
	switch {
	case contains(name, "load", "read"):
		return Reads
	case contains(name, "atomic", "rtn"):
		return Reads | Writes | Varies | Atomic
	}
	return Reads | Writes
}

func imageTraits(name string) Traits {
	if !contains(name, "sample", "gather", "get_", "msaa") {
		return memoryTraits(name)
	}
	traits := Reads | Sampler
	if name == "image_get_resinfo" {
		return Reads
	}
	if name == "image_get_lod" || !contains(name+"_", "_l_", "_lz_", "_d_", "_cd_", "msaa") {
		traits |= Quad | Convergent
	}
	return traits
}

func vectorTraits(name string, form *isa.Opcode) Traits {
	switch {
	case hasPrefix(name, "v_readlane", "v_readfirstlane"):
		return Gathers | Convergent
	case hasPrefix(name, "v_permlane", "v_writelane") || form.Extension >= isa.DPP16:
		return Varies | Convergent
	case hasPrefix(name, "v_mbcnt"):
		return Varies
	case form.Encoding == isa.VINTERP:
		return Varies | Convergent | Quad
	case hasPrefix(name, "v_interp"):
		return Varies | ReadsM0 | EarlyClobber
	case hasPrefix(name, "v_rcp", "v_rsq", "v_sqrt", "v_exp", "v_log", "v_sin", "v_cos"):
		return Transcendental
	}
	return 0
}
