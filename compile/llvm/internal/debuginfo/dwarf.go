package debuginfo

// Name is the word for a number.
type Name struct {
	Value uint64
	Word  string
}

// Names returns the words for the values of a kind. Any other value is written as a number.
func (k Kind) Names() []Name {
	switch k {
	case Bool:
		return bools
	case Tag:
		return tags
	case BaseEncoding:
		return encodings
	case Language:
		return languages
	case Virtuality:
		return virtualities
	case Flags:
		return flags
	}
	return nil
}

// AccessMask is the part of Flags that is one number, and not separate bits.
const AccessMask = 3

// Operation is a step of an Expression.
type Operation struct {
	Name
	Operands int
}

// Operations lists the steps that LLVM 3.7 knows.
var Operations = [...]Operation{
	{Name{0x06, "DW_OP_deref"}, 0}, {Name{0x22, "DW_OP_plus"}, 1}, {Name{0x9d, "DW_OP_bit_piece"}, 2},
}

var bools = []Name{{0, "false"}, {1, "true"}}

const tagAutoVariable = 0x100

var tags = []Name{
	{0x01, "DW_TAG_array_type"}, {0x02, "DW_TAG_class_type"}, {0x04, "DW_TAG_enumeration_type"},
	{0x08, "DW_TAG_imported_declaration"}, {0x0d, "DW_TAG_member"}, {0x0f, "DW_TAG_pointer_type"},
	{0x10, "DW_TAG_reference_type"}, {0x13, "DW_TAG_structure_type"}, {0x15, "DW_TAG_subroutine_type"},
	{0x16, "DW_TAG_typedef"}, {0x17, "DW_TAG_union_type"}, {0x1c, "DW_TAG_inheritance"},
	{0x1f, "DW_TAG_ptr_to_member_type"}, {0x24, "DW_TAG_base_type"}, {0x26, "DW_TAG_const_type"},
	{0x2a, "DW_TAG_friend"}, {0x30, "DW_TAG_template_value_parameter"}, {0x34, "DW_TAG_variable"},
	{0x35, "DW_TAG_volatile_type"},
	{0x37, "DW_TAG_restrict_type"}, {0x3a, "DW_TAG_imported_module"}, {0x3b, "DW_TAG_unspecified_type"},
	{0x42, "DW_TAG_rvalue_reference_type"}, {tagAutoVariable, "DW_TAG_auto_variable"}, {0x101, "DW_TAG_arg_variable"},
	{0x4106, "DW_TAG_GNU_template_template_param"}, {0x4107, "DW_TAG_GNU_template_parameter_pack"},
}

var encodings = []Name{
	{1, "DW_ATE_address"}, {2, "DW_ATE_boolean"}, {3, "DW_ATE_complex_float"}, {4, "DW_ATE_float"},
	{5, "DW_ATE_signed"}, {6, "DW_ATE_signed_char"}, {7, "DW_ATE_unsigned"}, {8, "DW_ATE_unsigned_char"},
	{16, "DW_ATE_UTF"},
}

var languages = []Name{{1, "DW_LANG_C89"}, {2, "DW_LANG_C"}, {4, "DW_LANG_C_plus_plus"}, {12, "DW_LANG_C99"}}

var virtualities = []Name{{1, "DW_VIRTUALITY_virtual"}, {2, "DW_VIRTUALITY_pure_virtual"}}

var flags = []Name{
	{1, "DIFlagPrivate"}, {2, "DIFlagProtected"}, {3, "DIFlagPublic"}, {1 << 2, "DIFlagFwdDecl"},
	{1 << 3, "DIFlagAppleBlock"}, {1 << 4, "DIFlagBlockByrefStruct"}, {1 << 5, "DIFlagVirtual"},
	{1 << 6, "DIFlagArtificial"}, {1 << 7, "DIFlagExplicit"}, {1 << 8, "DIFlagPrototyped"},
	{1 << 9, "DIFlagObjcClassComplete"}, {1 << 10, "DIFlagObjectPointer"}, {1 << 11, "DIFlagVector"},
	{1 << 12, "DIFlagStaticMember"}, {1 << 13, "DIFlagLValueReference"}, {1 << 14, "DIFlagRValueReference"},
}
