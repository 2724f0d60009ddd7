package container

// Summary is what one binary offers to a pipeline and asks of the hardware, in terms
// that all formats share. As JSON it is the shape that docs/info.md describes.
type Summary struct {
	// Inner names a binary inside the file, such as an entry of a bundle. It is empty for the file itself.
	Inner  string `json:",omitempty"`
	Format string // the tag of its document, such as "dxcontainer"
	Size   int
	// Target is a shader profile, a version of SPIR-V, or a processor.
	Target     string     `json:",omitempty"`
	Properties Properties `json:",omitempty"`

	Features      []string
	Entries       []Entry
	Bindings      []Binding
	Constants     []Constant
	RootSignature []string // its elements, in HLSL's language for them
	Sources       []string // the names of the embedded source files
	Sections      []Section
}

// Properties holds the facts that only some formats or stages have.
type Properties map[string]string

// Set records a fact, unless the value is empty.
func (p *Properties) Set(name, value string) {
	if value == "" {
		return
	}
	if *p == nil {
		*p = Properties{}
	}
	(*p)[name] = value
}

// Entry is an entry point, or a function that a library exports.
type Entry struct {
	Name       string
	Stage      string     // by Direct3D's name for it, whatever the format
	Threads    []int      `json:",omitempty"` // the size of a group, if the binary fixes it
	Properties Properties `json:",omitempty"`

	Inputs  []Varying
	Outputs []Varying
	// Patch holds patch constants, or a mesh's primitive attributes.
	Patch []Varying `json:",omitempty"`

	Arguments []Member `json:",omitempty"` // of a kernel
	Usage     *Usage   `json:",omitempty"` // of machine code
}

// None stands for a register, a space or an offset that is not assigned.
const None = -1

// Varying is an input or an output of a stage: a rectangle of components in registers of four.
type Varying struct {
	Name        string // a semantic without its index, or a variable
	Index       int    // of the semantic
	SystemValue string `json:",omitempty"`
	Type        string
	Stream      int `json:",omitempty"`

	Register, Rows  int // Register is a location in SPIR-V
	Column, Columns int

	Interpolation string `json:",omitempty"`
}

// BindingKind is a way to access a resource.
type BindingKind string

// The kinds of binding.
const (
	ConstantBuffer        BindingKind = "ConstantBuffer"
	StorageBuffer         BindingKind = "StorageBuffer" // raw or structured
	TypedBuffer           BindingKind = "TypedBuffer"
	Texture               BindingKind = "Texture"
	Sampler               BindingKind = "Sampler"
	CombinedSampler       BindingKind = "CombinedSampler"
	AccelerationStructure BindingKind = "AccelerationStructure"
	InputAttachment       BindingKind = "InputAttachment"
	PushConstants         BindingKind = "PushConstants"
	ShaderRecord          BindingKind = "ShaderRecord"
	OtherBinding          BindingKind = "Other"
)

// Binding is a resource, or an array of them, that the application supplies.
type Binding struct {
	Name     string // empty if the binary is stripped
	Kind     BindingKind
	Type     string // as HLSL would declare it
	Writable bool

	Class       string `json:",omitempty"` // Direct3D's kind of register: b, t, u or s
	Space, Slot int    // in SPIR-V, the descriptor set and the binding
	Count       int    // 0 for an array with no bound

	// Size is that of a buffer's fixed part, and Stride that of each element that follows it.
	Size    int      `json:",omitempty"`
	Stride  int      `json:",omitempty"`
	Members []Member `json:",omitempty"`
}

// Member is a field of a buffer or a struct, or an argument of a kernel.
type Member struct {
	Name         string
	Type         string
	Offset, Size int      // in bytes, from the start of what holds it
	Members      []Member `json:",omitempty"`
}

// Constant is a value that the application may replace when it makes a pipeline.
type Constant struct {
	Name    string
	ID      int
	Type    string
	Default string
}

// Usage is the share of a compute unit that a kernel takes.
type Usage struct {
	WaveSize               int
	SGPRs, VGPRs, AGPRs    int
	SGPRSpills, VGPRSpills int
	LDS                    int // in bytes for each group
	Scratch                int // in bytes for each thread
	DynamicStack           bool
	CodeSize               int

	// Occupancy is how many waves one SIMD can hold, of MaxOccupancy.
	Occupancy, MaxOccupancy int
	LimitedBy               string `json:",omitempty"` // "VGPRs", "SGPRs", "LDS" or "group size"
}

// Section is a share of a binary's bytes.
type Section struct {
	Name string
	Size int
}

// Budget keeps a summary in proportion to its binary, where structs and names may be shared.
type Budget struct {
	count, text int
	Err         error // a *LimitError
}

// Spend reports whether there is room for one more member, that many structs deep.
func (b *Budget) Spend(depth int) bool {
	if b.count++; b.Err == nil {
		b.Err = MemberCount.Check(b.count)
	}
	if b.Err == nil {
		b.Err = MemberDepth.Check(depth)
	}
	return b.Err == nil
}

// Name counts a name that the summary is to hold and returns it, or "" once there is no room.
func (b *Budget) Name(name string) string {
	if b.text += len(name); b.Err == nil {
		b.Err = SummaryText.Check(b.text)
	}
	if b.Err != nil {
		return ""
	}
	return name
}

// File is something that a binary holds, under the name that the binary gives it.
type File struct {
	Name string // any bytes: it is not safe as a path
	Data []byte
}

// Sizes returns a section for each file.
func Sizes(files []File) []Section {
	sections := make([]Section, len(files))
	for i, f := range files {
		sections[i] = Section{f.Name, len(f.Data)}
	}
	return sections
}
