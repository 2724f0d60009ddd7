package ir

// Shape is the kind of a resource.
type Shape uint8

// The shapes.
const (
	Texture1D Shape = iota + 1
	Texture2D
	Texture3D
	TextureCube
	TypedBuffer
	RawBuffer
	StructuredBuffer
	ConstantBuffer
	TextureBuffer // tbuffer
	Sampler
	AccelerationStructure
	FeedbackTexture
	SubpassInput
	RayQuery // not a resource: it lives in an alloca, whose address the operations take
)

// Norm says that a texel's floats are normalised integers.
type Norm uint8

// The normalisations.
const (
	NoNorm Norm = iota
	UNorm
	SNorm
)

// Resource describes a handle type, apart from its element type.
type Resource struct {
	Shape        Shape
	Writable     bool
	Arrayed      bool
	Multisampled bool
	Comparison   bool // Sampler
	Combined     bool // a texture with a sampler of its own, so the sampler operand is Absent
	Ordered      bool // rasterizer ordered
	Append       bool // an AppendStructuredBuffer
	Consume      bool // a ConsumeStructuredBuffer
	RowMajor     bool // a structured buffer of matrices
	Norm         Norm
	Param        uint32 // a sample count, the flags of a ray query, or the kind of feedback
}

// Dimensions returns how many components a direction or an offset in the resource has.
func (r Resource) Dimensions() int {
	switch r.Shape {
	case Texture2D, FeedbackTexture:
		return 2
	case Texture3D, TextureCube:
		return 3
	}
	return 1
}

// Coordinates returns how many components a place in the resource has, its array layer included.
func (r Resource) Coordinates() int {
	if r.Arrayed {
		return r.Dimensions() + 1
	}
	return r.Dimensions()
}

// LooseGlobals names the constant buffer of the variables that are in no other.
const LooseGlobals = "$Globals"

// Optional is a number that the source may leave unstated.
type Optional struct {
	N   uint32
	Set bool
}

// Some returns a stated number.
func Some(n uint32) Optional { return Optional{n, true} }

// Member is what the source says about a struct's field.
type Member struct {
	Name       string
	Pos        Pos
	RowMajor   bool     // a matrix, or an array of them
	IsBase     bool     // the field holds a base class
	Reduced    bool     // DXC packs it in constant buffers as if it had minimum precision, which its type has not
	PackOffset Optional // in bytes, from packoffset or register(c#)
	VkOffset   Optional // in bytes, from [[vk::offset]]
	Semantic   string   // for reflection only
	Access     PayloadAccess
}

// PayloadAccess says which stages may use a field of a ray's payload, as DXIL does: four
// bits each for the caller, closest hit, miss and any hit, of which 1 is read and 2 write.
type PayloadAccess uint16

// Binding is where the source binds a resource. Back ends assign what it leaves
// open, in the order of Module.Globals, which is the order of declaration.
type Binding struct {
	Register Optional
	Space    Optional
	Class    byte // the register's letter: 'b', 't', 'u' or 's'
	Block    bool // a cbuffer or tbuffer block, or $Globals, and not a ConstantBuffer<T>
	Coherent bool // globallycoherent
	InStruct bool // a member of a global struct

	VkBinding, VkSet, VkCounter, VkAttachment Optional
	VkFormat                                  string // [[vk::image_format]]
	PushConstant, ShaderRecord                bool
	HalfTexels                                bool // its element is a half, even if that has 32 bits
	CombinedSampler                           bool
}
