package ir

// extra is the fields that most values lack. Copies of a value share it, so it never changes.
type extra struct {
	indices  []uint32
	attached []Attachment
	aux      Aux
}

func (v *Value) extras() extra {
	if v.extra == nil {
		return extra{}
	}
	return *v.extra
}

func (v *Value) setExtras(e extra) {
	if v.extra = nil; e.indices != nil || e.attached != nil || e.aux != nil {
		v.extra = new(e)
	}
}

// Indices returns the path of an extractvalue or insertvalue, which the caller does not change.
// On other values a back end may keep numbers of its own there.
func (v *Value) Indices() []uint32 {
	if v.extra == nil {
		return nil
	}
	return v.extra.indices
}

// SetIndices keeps the slice as v's indices.
func (v *Value) SetIndices(indices []uint32) {
	e := v.extras()
	e.indices = indices
	v.setExtras(e)
}

// Attached returns v's metadata, which the caller does not change.
func (v *Value) Attached() []Attachment {
	if v.extra == nil {
		return nil
	}
	return v.extra.attached
}

// SetAttached keeps the slice as v's metadata.
func (v *Value) SetAttached(attached []Attachment) {
	if len(attached) > 0 || len(v.Attached()) > 0 {
		e := v.extras()
		e.attached = attached
		v.setExtras(e)
	}
}

// Attach adds to v's metadata. It is for a value that no other has been copied from.
func (v *Value) Attach(a Attachment) { v.SetAttached(append(v.Attached(), a)) }

// Aux is a *Global, a *Function, a *Metadata, or the *Attributes of a call.
type Aux interface{ aux() }

func (*Global) aux()     {}
func (*Function) aux()   {}
func (*Metadata) aux()   {}
func (*Attributes) aux() {}

// Aux returns what v stands for or carries, or nil.
func (v *Value) Aux() Aux {
	if v.extra == nil {
		return nil
	}
	return v.extra.aux
}

// SetAux sets what Aux returns.
func (v *Value) SetAux(aux Aux) {
	if aux != v.Aux() {
		e := v.extras()
		e.aux = aux
		v.setExtras(e)
	}
}

// Global returns the variable whose address v is, or nil.
func (v *Value) Global() *Global { g, _ := v.Aux().(*Global); return g }

// Func returns the function whose address v is, or nil.
func (v *Value) Func() *Function { f, _ := v.Aux().(*Function); return f }

// Metadata returns what an OpMetadata wraps, or nil.
func (v *Value) Metadata() *Metadata { md, _ := v.Aux().(*Metadata); return md }

// CallAttrs returns the attributes at a call site, or nil.
func (v *Value) CallAttrs() *Attributes { a, _ := v.Aux().(*Attributes); return a }

// setIndex gives v a path of one step. The first few paths are shared by the whole module.
func (m *Module) setIndex(v *Value, i int) {
	if i >= len(m.paths) {
		v.SetIndices([]uint32{uint32(i)})
		return
	}
	if m.paths[i] == nil {
		m.paths[i] = &extra{indices: []uint32{uint32(i)}}
	}
	v.extra = m.paths[i]
}
