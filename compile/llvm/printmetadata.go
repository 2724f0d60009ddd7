package llvm

import (
	"slices"

	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/compile/llvm/internal/debuginfo"
	"github.com/gpuobj/gpuobj/container/source"
)

func (p *printer) metadataName(name string) {
	p.put("!")
	for i, c := range []byte(name) {
		if isNameByte(c) && (i > 0 || !source.IsDigit(c)) {
			p.buf = append(p.buf, c)
		} else {
			p.escape(c)
		}
	}
}

func (p *printer) attachments(attached []ir.Attachment, separator string) {
	for _, a := range attached {
		if p.full() {
			return
		}
		p.put(separator)
		p.metadataName(a.Kind)
		p.put(" ")
		p.metadata(a.Node)
	}
}

// metadata prints a reference.
func (p *printer) metadata(md *ir.Metadata) {
	switch {
	case p.full():
	case md == nil:
		p.put("null")
	case md.Kind == ir.MDString:
		p.put("!")
		p.quoted(md.Text)
	case md.Kind == ir.MDValue:
		p.operand(md.Value)
	default:
		p.put("!")
		p.int(int64(p.slots[md.ID] - 1))
	}
}

func (p *printer) tuple(ops []*ir.Metadata) {
	p.put("!{")
	for i, op := range ops {
		p.comma(i)
		p.metadata(op)
	}
	p.put("}\n")
}

func (p *printer) metadataDefinitions() {
	p.gap(len(p.m.Named) > 0)
	for _, named := range p.m.Named {
		p.metadataName(named.Name)
		p.put(" = ")
		p.tuple(named.Ops)
	}
	p.gap(len(p.nodes) > 0)
	for _, md := range p.nodes {
		p.metadata(md)
		if p.put(" = "); md.Distinct {
			p.put("distinct ")
		}
		if md.Kind == ir.MDTuple {
			p.tuple(md.Ops)
			continue
		}
		if p.putAll("!", md.Text, "("); md.Text == debuginfo.Expression {
			p.expression(md.Numbers())
		} else if md.Numbers() != nil {
			p.debugFields(md)
		}
		p.put(")\n")
	}
}

func (p *printer) expression(elements []uint64) {
	operands := 0
	for i, element := range elements {
		p.comma(i)
		known := slices.IndexFunc(debuginfo.Operations[:], func(op debuginfo.Operation) bool { return op.Value == element })
		if operands > 0 || known < 0 {
			p.uint(element)
			operands--
		} else {
			p.put(debuginfo.Operations[known].Word)
			operands = debuginfo.Operations[known].Operands
		}
	}
}

func (p *printer) debugFields(md *ir.Metadata) {
	printed := 0
	for _, f := range debuginfo.Named(md.Text).Fields {
		if !f.IsShown(md) {
			continue
		}
		var ref *ir.Metadata
		if f.Kind.IsRef() {
			ref = md.Ops[f.Op]
		}
		p.comma(printed)
		printed++
		switch p.putAll(f.Name, ": "); {
		case f.Kind == debuginfo.String && ref == nil:
			p.quoted("")
		case f.Kind == debuginfo.String && ref.Kind == ir.MDString && ref.Text != "" && !p.full():
			p.quoted(ref.Text)
		case f.Kind.IsRef():
			p.metadata(ref)
		case f.Kind == debuginfo.Signed || f.Kind == debuginfo.Rotated:
			p.int(int64(md.Numbers()[f.At]))
		case f.Kind == debuginfo.Flags:
			p.debugFlags(md.Numbers()[f.At])
		default:
			p.debugNumber(f.Kind, md.Numbers()[f.At])
		}
	}
}

func (p *printer) debugNumber(kind debuginfo.Kind, n uint64) {
	for _, name := range kind.Names() {
		if name.Value == n {
			p.put(name.Word)
			return
		}
	}
	p.uint(n)
}

func (p *printer) debugFlags(flags uint64) {
	for flags != 0 {
		flag := flags & debuginfo.AccessMask
		if flag == 0 {
			flag = flags & -flags
		}
		p.debugNumber(debuginfo.Flags, flag)
		if flags &^= flag; flags != 0 {
			p.put(" | ")
		}
	}
}
