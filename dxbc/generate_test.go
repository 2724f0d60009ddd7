package dxbc

import (
	"pgregory.net/rapid"
)

// maker draws the bodies that the property tests write.
type maker struct{ *rapid.T }

func (m maker) below(n int) int    { return rapid.IntRange(0, n-1).Draw(m.T, "n") }
func (m maker) byte(n int) uint8   { return uint8(m.below(n)) }
func (m maker) word() uint32       { return rapid.Uint32().Draw(m.T, "word") }
func (m maker) bytes(n int) []byte { return rapid.SliceOfN(rapid.Byte(), 1, n).Draw(m.T, "bytes") }

// name favours repeats and shared endings, which string tables treat specially.
func (m maker) name() string {
	return rapid.SampledFrom([]string{"A", "BA", "TEXCOORD", "COORD", "SV_Position", "é"}).Draw(m.T, "name")
}

func some[T any](m maker, most int, item func() T) (items []T) {
	for range m.below(most + 1) {
		items = append(items, item())
	}
	return items
}

func (m maker) words(n int) (words []uint32) {
	for range n {
		words = append(words, m.word())
	}
	return words
}

func (m maker) part() Part {
	makers := [...]func() Part{
		func() Part { return Part{Name: "PRIV", Body: Raw(m.bytes(9))} },
		func() Part { return Part{Name: "SFI0", Body: new(Features(m.word()))} },
		func() Part { return Part{Name: "ILDN", Body: &DebugName{Name: m.name()}} },
		func() Part {
			return Part{Name: "ILDB", Body: &Program{Major: 6, Minor: m.byte(10), Bitcode: m.bytes(20)}}
		},
		func() Part { return Part{Name: "ISG1", Body: m.signature(true)} },
		func() Part { return Part{Name: "OSGN", Body: m.signature(false)} },
		func() Part { return Part{Name: "PSV0", Body: m.psv()} },
		func() Part { return Part{Name: "RTS0", Body: new(m.rootSignature())} },
		func() Part { return Part{Name: "RDEF", Body: m.definitions()} },
		func() Part { return Part{Name: "RDAT", Body: m.runtimeData()} },
		func() Part { return Part{Name: "IFCE", Body: m.interfaces()} },
		func() Part { return Part{Name: "SRCI", Body: m.sourceInfo()} },
	}
	return makers[m.below(len(makers))]()
}

func (m maker) signature(modern bool) *Signature {
	return &Signature{Parameters: some(m, 5, func() Parameter {
		p := Parameter{Name: m.name(), Index: m.word(), Register: m.word(), Mask: m.byte(16)}
		if modern {
			p.Stream, p.MinPrecision = uint32(m.below(4)), MinPrecision(m.below(6))
		}
		return p
	})}
}

func (m maker) psv() *PSV {
	element := func() Element {
		return Element{
			Name: m.name(), Indices: append(some(m, 2, func() uint32 { return uint32(m.below(3)) }), 0),
			StartRow: m.byte(32), Cols: m.byte(5), StartCol: m.byte(4), Allocated: m.below(2) == 0,
			Kind: SemanticKind(m.below(30)), DynamicMask: m.byte(16), Stream: m.byte(4),
		}
	}
	p := &PSV{
		Version: uint32(3 + m.below(2)), Stage: StageDomain, EntryName: m.name(), MaxWaveLanes: m.word(),
		StageInfo:    StageInfo{InputControlPoints: m.word(), OutputPositionPresent: 1, Domain: DomainQuad},
		InputVectors: m.byte(3), PatchOrPrimVectors: m.byte(3), OutputVectors: [4]uint8{m.byte(12)},
		Inputs: some(m, 3, element), Outputs: some(m, 3, element), PatchOrPrim: some(m, 3, element),
		Resources:  some(m, 3, func() Binding { return Binding{ResourceCBV, m.word(), m.word(), m.word(), KindCBuffer, 0} }),
		NameLayout: NameLayout(m.below(2)),
	}
	p.InputOutputMaps[0] = m.words(MapWords(p.InputVectors, p.OutputVectors[0]))
	p.PatchOutputMap = m.words(MapWords(p.PatchOrPrimVectors, p.OutputVectors[0]))
	return p
}

func (m maker) rootSignature() RootSignature {
	return RootSignature{
		Version: uint32(1 + m.below(3)),
		Parameters: some(m, 4, func() RootParameter {
			p := RootParameter{Type: ParameterType(m.below(5)), Visibility: Visibility(m.below(8))}
			if p.Type != ParameterTable {
				p.Register, p.Space = m.word(), m.word()
				return p
			}
			p.Ranges = some(m, 3, func() DescriptorRange {
				return DescriptorRange{ClassUAV, m.word(), m.word(), m.word(), 0, m.word()}
			})
			return p
		}),
		Samplers: some(m, 2, DefaultSampler),
	}
}

func (m maker) typ(depth int) Type {
	t := Type{Name: m.name(), Base: VariableType(m.below(4)), Rows: 1, Columns: uint16(m.below(5))}
	if depth > 0 && m.below(2) == 0 {
		t.Class = ClassStruct
		t.Members = some(m, 2, func() Member { return Member{m.name(), m.typ(depth - 1), uint32(m.below(64))} })
		t.Interfaces = some(m, 1, func() Type { return m.typ(depth - 1) })
	}
	return t
}

func (m maker) definitions() *Definitions {
	variable := func() Variable {
		value := m.bytes(8)
		return Variable{Name: m.name(), Size: uint32(len(value)), Default: value, Type: m.typ(2), TextureStart: NoSlot}
	}
	return &Definitions{
		Target: TargetCompute, Major: 5, Minor: m.byte(2), Creator: m.name(),
		Bindings: some(m, 3, func() NamedBinding { return NamedBinding{Name: m.name(), Register: m.word()} }),
		Buffers:  some(m, 2, func() Buffer { return Buffer{Name: m.name(), Variables: some(m, 3, variable)} }),
	}
}

func (m maker) runtimeData() *RuntimeData {
	port := func() NodePort {
		return NodePort{PortInput, some(m, 2, func() PortAttribute {
			return PortAttribute{Kind: PortOutputID, ID: NodeID{m.name(), 1}}
		})}
	}
	return &RuntimeData{
		Revision:  Revision(1 + m.below(2)),
		Resources: some(m, 2, func() LibraryResource { return LibraryResource{Name: m.name(), ID: m.word()} }),
		Functions: append(some(m, 2, func() Function {
			return Function{Name: m.name(), Stage: StageCompute, Resources: m.words(m.below(3)),
				Entry: &EntryDetail{NumThreads: m.words(3)}}
		}), Function{Stage: StageNode, Node: &Node{Inputs: some(m, 2, port), Outputs: some(m, 2, port)}}),
		Subobjects: some(m, 2, func() Subobject {
			return Subobject{Kind: SubobjectLocalRootSignature, Name: m.name(), RootSignature: m.rootSignature()}
		}),
	}
}

func (m maker) sourceInfo() *SourceInfo {
	return &SourceInfo{
		Compression: Compression(m.below(2)),
		Files:       some(m, 2, func() SourceFile { return SourceFile{Name: m.name(), Content: string(m.bytes(9))} }),
		Args:        some(m, 2, func() Arg { return Arg{m.name(), m.name()} }),
	}
}

func (m maker) interfaces() *Interfaces {
	choice := func() ClassChoice { return ClassChoice{uint16(m.below(3)), m.word()} }
	return &Interfaces{
		Slots:     some(m, 2, func() InterfaceSlot { return InterfaceSlot{uint32(m.below(4)), some(m, 3, choice)} }),
		Types:     some(m, 3, func() ClassType { return ClassType{Name: m.name(), Stride: uint16(m.below(9))} }),
		Instances: some(m, 2, func() ClassInstance { return ClassInstance{Name: m.name(), Texture: NoClassSlot} }),
	}
}
