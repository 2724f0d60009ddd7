package ir

// extra is the fields that most values lack. Copies of a value share it, so it never changes,
// except in a symbol, which is never copied.
type extra struct {
	name    string
	subject subject
	rare    *rare
}

// subject is what an operation is about besides its operands. None has more than one.
type subject interface{ isSubject() }

func (*Global) isSubject()   {}
func (*Function) isSubject() {}
func (*Metadata) isSubject() {}
func (*Type) isSubject()     {}
func (*targets) isSubject()  {}

// rare is the fields that most extras lack.
type rare struct {
	indices   []uint32
	attached  []Attachment
	callAttrs *Attributes
	placement *Placement
}

func (v *Value) extras() extra {
	if v.extra == nil {
		return extra{}
	}
	return *v.extra
}

// setExtras allocates only for what no other value can share.
func (v *Value) setExtras(e extra) {
	t, isElem := e.subject.(*Type)
	switch {
	case e.name != "" || e.rare != nil || e.subject != nil && !isElem:
		v.extra = new(e)
	case !isElem:
		v.extra = nil
	case t.asElem == nil:
		t.asElem = new(e)
		fallthrough
	default:
		v.extra = t.asElem
	}
}

func (v *Value) subject() subject {
	if v.extra == nil {
		return nil
	}
	return v.extra.subject
}

// Name returns what the source calls v, or "".
func (v *Value) Name() string {
	if v.extra == nil {
		return ""
	}
	return v.extra.name
}

// SetName sets what Name returns.
func (v *Value) SetName(name string) {
	if v.Global() != nil || v.Func() != nil {
		v.extra.name = name
	} else if name != v.Name() {
		e := v.extras()
		e.name = name
		v.setExtras(e)
	}
}

// Elem returns the type that a GEP steps over, an alloca holds or a call calls, or nil.
func (v *Value) Elem() *Type { t, _ := v.subject().(*Type); return t }

// SetElem sets what Elem returns, which cannot be made nil.
func (v *Value) SetElem(t *Type) {
	if t != v.Elem() {
		e := v.extras()
		e.subject = t
		v.setExtras(e)
	}
}

// Global returns the variable whose address v is, or nil.
func (v *Value) Global() *Global { g, _ := v.subject().(*Global); return g }

// Func returns the function whose address v is, or nil.
func (v *Value) Func() *Function { f, _ := v.subject().(*Function); return f }

// Metadata returns what an OpMetadata wraps, or nil.
func (v *Value) Metadata() *Metadata { md, _ := v.subject().(*Metadata); return md }

var nothingRare rare

func (v *Value) rare() *rare {
	if v.extra == nil || v.extra.rare == nil {
		return &nothingRare
	}
	return v.extra.rare
}

func (v *Value) setRare(r rare) {
	e := v.extras()
	if e.rare = nil; r.indices == nil && len(r.attached) == 0 && r.callAttrs == nil && r.placement == nil {
		v.setExtras(e)
		return
	}
	both := &struct {
		extra
		r rare
	}{e, r}
	both.rare, v.extra = &both.r, &both.extra
}

// Indices returns the path of an extractvalue or insertvalue, which the caller does not change.
// On other values a back end may keep numbers of its own there.
func (v *Value) Indices() []uint32 { return v.rare().indices }

// SetIndices keeps the slice as v's indices.
func (v *Value) SetIndices(indices []uint32) {
	r := *v.rare()
	r.indices = indices
	v.setRare(r)
}

// AddIndex adds a step to v's path. The commonest paths are shared by the whole module.
func (m *Module) AddIndex(v *Value, i uint32) {
	if v.extra != nil || i >= uint32(len(m.paths)) {
		v.SetIndices(append(v.Indices(), i))
		return
	}
	if m.paths[i] == nil {
		m.paths[i] = &extra{rare: &rare{indices: []uint32{i}}}
	}
	v.extra = m.paths[i]
}

// Attached returns v's metadata, which the caller does not change.
func (v *Value) Attached() []Attachment { return v.rare().attached }

// SetAttached keeps the slice as v's metadata.
func (v *Value) SetAttached(attached []Attachment) {
	if r := *v.rare(); len(attached) > 0 || len(r.attached) > 0 {
		r.attached = attached
		v.setRare(r)
	}
}

// Attach adds to v's metadata. It is for a value that no other has been copied from.
func (v *Value) Attach(a Attachment) { v.SetAttached(append(v.Attached(), a)) }

// CallAttrs returns the attributes at a call site, or nil.
func (v *Value) CallAttrs() *Attributes { return v.rare().callAttrs }

// SetCallAttrs sets what CallAttrs returns.
func (v *Value) SetCallAttrs(attrs *Attributes) {
	if r := *v.rare(); attrs != r.callAttrs {
		r.callAttrs = attrs
		v.setRare(r)
	}
}
