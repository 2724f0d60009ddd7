package spirvbin

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/gpuobj/gpuobj/container"
)

// summarizer describes a module.
type summarizer struct {
	*index
	container.Summary
	budget container.Budget
}

func (s *summarizer) name(t target) string {
	if s.budget.Err != nil {
		return ""
	}
	return s.budget.Name(String(s.names[t]))
}

// Summary describes the module's interface. It passes over whatever is damaged, and fails
// only with a *container.LimitError.
func (m *Module) Summary() (*container.Summary, error) {
	s := &summarizer{index: indexModule(m)}
	s.Target = "SPIR-V " + m.Version.String()
	s.Properties.Set("Compiler", m.Tool.String()+" "+strconv.Itoa(int(m.ToolVersion)))
	modes := map[uint32][]Instruction{}
	var groupSize Instruction
	for _, in := range s.declarations {
		switch in.Op {
		case OpCapability:
			s.Features = append(s.Features, Capability(in.word(0)).String())
		case OpExtension:
			s.Features = append(s.Features, String(in.Operands))
		case OpMemoryModel:
			s.Properties.Set("MemoryModel", AddressingModel(in.word(0)).String()+" "+MemoryModel(in.word(1)).String())
		case OpSource:
			s.Properties.Set("Language", SourceLanguage(in.word(0)).String()+" "+strconv.Itoa(int(in.word(1))))
		case OpExecutionMode, OpExecutionModeId:
			modes[in.word(0)] = append(modes[in.word(0)], in)
		case OpVariable:
			s.variable(in)
		case OpSpecConstant, OpSpecConstantTrue, OpSpecConstantFalse:
			s.specialization(in)
		case OpConstantComposite, OpSpecConstantComposite:
			if s.number(whole(in.word(1)), DecorationBuiltIn, container.None) == int(BuiltInWorkgroupSize) {
				groupSize = in
			}
		}
	}
	for _, in := range s.declarations {
		if in.Op == OpEntryPoint {
			s.entry(in, modes[in.word(1)], groupSize)
		}
	}
	s.kernelArguments(m)
	slices.SortStableFunc(s.Bindings, func(a, b container.Binding) int {
		return cmp.Or(cmp.Compare(uint(a.Space), uint(b.Space)), cmp.Compare(uint(a.Slot), uint(b.Slot)))
	})
	for _, file := range s.sources() {
		s.Sources = append(s.Sources, s.budget.Name(file.Name))
	}
	s.Sections = m.sections(len(s.declarations))
	return &s.Summary, s.budget.Err
}

// sections shares the module's bytes out by purpose. The functions start at the given instruction.
func (m *Module) sections(functions int) []container.Section {
	list := []container.Section{{Name: "preamble"}, {Name: "debug"}, {Name: "decorations"}, {Name: "declarations"}, {Name: "functions"}}
	var debugSets idTable[bool]
	for i, in := range m.Instructions {
		share := 0
		switch section := sectionOf(in.Op); {
		case in.Op == OpExtInstImport:
			debugSets.set(in.word(0), strings.Contains(String(in.from(1)), "DebugInfo"))
		case section >= inStrings && section <= inProcesses, in.Op == OpLine, in.Op == OpNoLine,
			in.Op == OpExtInst && debugSets.get(in.word(2)):
			share = 1
		case i >= functions:
			share = 4
		case section == inAnnotations:
			share = 2
		case section > inAnnotations:
			share = 3
		}
		list[share].Size += 4 * in.Words()
	}
	return slices.DeleteFunc(list, func(s container.Section) bool { return s.Size == 0 })
}

func stageName(model ExecutionModel) string {
	switch model {
	case ExecutionModelTessellationControl:
		return "Hull"
	case ExecutionModelTessellationEvaluation:
		return "Domain"
	case ExecutionModelFragment:
		return "Pixel"
	case ExecutionModelGLCompute, ExecutionModelKernel:
		return "Compute"
	case ExecutionModelTaskNV, ExecutionModelTaskEXT:
		return "Amplification"
	case ExecutionModelMeshNV, ExecutionModelMeshEXT:
		return "Mesh"
	}
	return strings.TrimSuffix(model.String(), "KHR")
}

// entry describes an entry point. A constant that is the built-in group size overrides any mode.
func (s *summarizer) entry(in Instruction, modes []Instruction, groupSize Instruction) {
	model := ExecutionModel(in.word(0))
	e := container.Entry{Name: String(in.from(2)), Stage: stageName(model)}
	for _, mode := range modes {
		if !s.budget.Spend(0) {
			return
		}
		var values []int
		for _, word := range mode.from(2) {
			if values = append(values, int(word)); mode.Op == OpExecutionModeId {
				values[len(values)-1] = s.constant(word)
			}
		}
		if which := ExecutionMode(mode.word(1)); which == ExecutionModeLocalSize || which == ExecutionModeLocalSizeId {
			e.Threads = values
		} else {
			e.Properties.Set(which.String(), cmp.Or(joinNumbers(values), "true"))
		}
	}
	if groupSize.Op != OpNop && (e.Threads != nil || e.Stage == "Compute") {
		e.Threads = []int{s.constant(groupSize.word(2)), s.constant(groupSize.word(3)), s.constant(groupSize.word(4))}
	}
	for _, id := range in.from(2 + len(e.Name)/4 + 1) {
		s.varying(&e, s.definition(id))
	}
	for _, list := range [...][]container.Varying{e.Inputs, e.Outputs, e.Patch} {
		slices.SortStableFunc(list, func(a, b container.Varying) int {
			return cmp.Or(cmp.Compare(uint(a.Register), uint(b.Register)), cmp.Compare(a.Column, b.Column))
		})
	}
	s.Entries = append(s.Entries, e)
}

func joinNumbers(numbers []int) string {
	texts := make([]string, len(numbers))
	for i, n := range numbers {
		texts[i] = strconv.Itoa(n)
	}
	return strings.Join(texts, " ")
}

// varying adds an input or output to an entry point. A block adds each of its members.
func (s *summarizer) varying(e *container.Entry, variable Instruction) {
	class, id := StorageClass(variable.word(2)), variable.word(1)
	if variable.Op != OpVariable || class != StorageClassInput && class != StorageClassOutput {
		return
	}
	t, list := s.definition(variable.word(0)).word(2), &e.Outputs
	if class == StorageClassInput {
		list = &e.Inputs
	}
	perVertex := e.Stage == "Hull" || e.Stage == "Mesh" && class == StorageClassOutput ||
		class == StorageClassInput && (e.Stage == "Domain" || e.Stage == "Geometry" || s.has(whole(id), DecorationPerVertexKHR))
	if s.has(whole(id), DecorationPatch) {
		list, perVertex = &e.Patch, false
	} else if s.has(whole(id), DecorationPerPrimitiveEXT) && e.Stage == "Mesh" {
		list = &e.Patch
	}
	if outer := s.definition(t); perVertex && outer.Op == OpTypeArray {
		t = outer.word(1)
	}
	location := s.number(whole(id), DecorationLocation, container.None)
	block := s.definition(t)
	if block.Op != OpTypeStruct || !s.has(whole(t), DecorationBlock) {
		*list = append(*list, s.place(whole(id), t, location))
		return
	}
	for i, member := range block.from(1) {
		if !s.budget.Spend(1) {
			return
		}
		v := s.place(target{t, uint32(i)}, member, location)
		if *list = append(*list, v); v.Register != container.None {
			location = v.Register + v.Rows
		}
	}
}

func (s *summarizer) place(t target, typ uint32, location int) container.Varying {
	v := container.Varying{
		Name: s.name(t), Type: s.typeName(typ, 0), Index: s.number(t, DecorationIndex, 0), Stream: s.number(t, DecorationStream, 0),
		Register: s.number(t, DecorationLocation, location), Column: s.number(t, DecorationComponent, 0),
	}
	v.Rows, v.Columns = s.locations(typ, 0)
	if builtIn, ok := s.decoration(t, DecorationBuiltIn); ok {
		v.SystemValue, v.Register = BuiltIn(builtIn.word(0)).String(), container.None
	}
	for _, d := range [...]Decoration{DecorationFlat, DecorationNoPerspective, DecorationCentroid, DecorationSample} {
		if s.has(t, d) {
			v.Interpolation += d.String()
		}
	}
	return v
}

// kernelArguments lists the parameters of OpenCL kernels, which have no other bindings.
func (s *summarizer) kernelArguments(m *Module) {
	kernels, count := map[uint32]int{}, 0
	for _, in := range s.declarations {
		if in.Op == OpEntryPoint {
			if count++; ExecutionModel(in.word(0)) == ExecutionModelKernel && count <= len(s.Entries) {
				kernels[in.word(1)] = count
			}
		}
	}
	current := 0
	for i := len(s.declarations); i < len(m.Instructions) && len(kernels) > 0; i++ {
		if in := m.Instructions[i]; in.Op == OpFunction {
			current = kernels[in.word(1)]
		} else if in.Op == OpFunctionParameter && current > 0 {
			argument := s.member(whole(in.word(1)), in.word(0), 1)
			s.Entries[current-1].Arguments = append(s.Entries[current-1].Arguments, argument)
		}
	}
}

func (s *summarizer) specialization(in Instruction) {
	id, t := whole(in.word(1)), s.definition(in.word(0))
	c := container.Constant{Name: s.name(id), ID: s.number(id, DecorationSpecId, container.None), Type: s.typeName(in.word(0), 0)}
	if in.Op != OpSpecConstant {
		c.Default = strconv.FormatBool(in.Op == OpSpecConstantTrue)
	} else if t.Op == OpTypeInt || t.Op == OpTypeFloat {
		if format := formatOfType(t); format.holds(in.from(2)) {
			c.Default = string(format.appendText(nil, in.from(2)))
		}
	}
	if c.ID != container.None {
		s.Constants = append(s.Constants, c)
	}
}

// Sources returns the source files whose text the module holds.
func (m *Module) Sources() []container.File { return indexModule(m).sources() }

func (x *index) sources() (files []container.File) {
	texts := map[uint32]string{}
	name := func(id uint32) string { // read once, however often it is named
		if _, known := texts[id]; !known {
			texts[id] = x.text(id)
		}
		return texts[id]
	}
	text := func(id uint32) string { // and as a file's content it counts only once
		if _, used := texts[id]; used {
			return ""
		}
		return name(id)
	}
	add := func(id uint32, text string) {
		if text != "" {
			files = append(files, container.File{Name: name(id), Data: []byte(text)})
		}
	}
	extend := func(text string) {
		if len(files) > 0 {
			files[len(files)-1].Data = append(files[len(files)-1].Data, text...)
		}
	}
	var sets idTable[Kind]
	for _, in := range x.declarations {
		switch in.Op {
		case OpSource:
			add(in.word(2), String(in.from(3)))
		case OpSourceContinued:
			extend(String(in.Operands))
		case OpExtInstImport:
			sets.set(in.word(0), ExtInstSet(String(in.from(1))))
		case OpExtInst:
			if entry := sets.get(in.word(2)).Lookup(in.word(3)); entry != nil && entry.Name == "DebugSource" {
				add(in.word(4), text(in.word(5)))
			} else if entry != nil && entry.Name == "DebugSourceContinued" {
				extend(text(in.word(4)))
			}
		}
	}
	return files
}
