package llvm

import (
	"math"
	"slices"
	"strconv"

	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/compile/llvm/internal/debuginfo"
	"github.com/gpuobj/gpuobj/container/grow"
)

func (p *parser) metadataDefinition() {
	name := p.next()
	p.expect('=')
	if name.number < 0 {
		named := &ir.NamedMetadata{Name: name.text}
		p.expect('!')
		p.expect('{')
		p.list('}', func() { named.Ops = append(named.Ops, p.node()) })
		p.m.Named = append(p.m.Named, named)
		return
	}
	// Equal nodes stay apart, as they may in bitcode.
	node := p.numberedNode(p.nodes.define(p, name))
	contents := p.nodeContents()
	contents.ID = node.ID
	*node = contents
}

func (p *parser) numberedNode(b *binding[*ir.Metadata]) *ir.Metadata {
	if b.value == nil {
		b.value = p.m.NewMetadata(ir.Metadata{Kind: ir.MDTuple})
	}
	return b.value
}

func (p *parser) attachment() ir.Attachment {
	return ir.Attachment{Kind: p.next().text, Node: p.node()}
}

// node parses a node's number, or a node written in place.
func (p *parser) node() *ir.Metadata {
	if p.tok.kind == tokMetadata && p.tok.number >= 0 {
		return p.numberedNode(p.nodes.lookup(p.next()))
	}
	p.descend(&p.valueDepth)
	contents := p.nodeContents()
	p.valueDepth--
	return p.m.NewMetadata(contents)
}

func (p *parser) nodeContents() ir.Metadata {
	distinct := p.acceptWord("distinct")
	md := ir.Metadata{Kind: ir.MDTuple}
	switch {
	case p.accept('!'):
		p.expect('{')
		base := len(p.ops)
		p.list('}', func() {
			op := p.nodeOperand()
			p.ops = grow.Append(p.ops, op)
		})
		md.Ops, p.ops = slices.Clone(p.ops[base:]), p.ops[:base]
	case p.tok.kind != tokMetadata || p.tok.number >= 0:
		p.expected("a metadata node")
	case p.mode == exactDXIL:
		md = p.debugRecord()
	default:
		md = ir.Metadata{Kind: ir.MDDebug, Text: p.next().text}
		p.parenthesised()
	}
	md.Distinct = distinct
	return md
}

func (p *parser) nodeOperand() *ir.Metadata {
	if p.acceptWord("null") {
		return nil
	}
	at, md := p.here(), p.metadataOperand()
	if md.Kind == ir.MDValue && md.Value.IsLocal() {
		p.failAt(at, "a metadata node cannot hold a local value")
	}
	return md
}

func (p *parser) metadataOperand() *ir.Metadata {
	switch {
	case p.tok.kind == '!' && p.peek() == '"':
		p.next()
		return p.m.MDString(p.quoted())
	case p.tok.kind == '!' || p.tok.kind == tokMetadata || p.word() == "distinct":
		return p.node()
	}
	return p.m.MDValue(p.value(p.storableType()))
}

func (p *parser) debugRecord() ir.Metadata {
	record := debuginfo.Named(p.tok.text)
	if record == nil {
		p.expected("a debug info record of LLVM 3.7")
	}
	at, md := p.next().pos, record.New()
	p.expect('(')
	p.list(')', func() {
		if record.Name == debuginfo.Expression {
			md.SetNumbers(append(md.Numbers(), p.expressionElement()))
		} else {
			p.debugField(record, &md)
		}
	})
	if record.Name == debuginfo.Location && md.Ops[debuginfo.ScopeOp] == nil {
		p.failAt(at, "a location needs a scope")
	}
	return md
}

func (p *parser) expressionElement() uint64 {
	for _, op := range debuginfo.Operations {
		if p.acceptWord(op.Word) {
			return op.Value
		}
	}
	return p.unsigned(math.MaxUint64)
}

func (p *parser) debugField(record *debuginfo.Record, md *ir.Metadata) {
	i := slices.IndexFunc(record.Fields, func(f debuginfo.Field) bool { return f.Name == p.tok.text })
	if i < 0 || p.tok.kind != tokLabel {
		var known []string
		for _, f := range record.Fields {
			known = append(known, f.Name)
		}
		p.expected("a field of "+record.Name, known...)
	}
	p.next()
	switch f := record.Fields[i]; {
	case f.Kind == debuginfo.String && p.tok.kind == tokString:
		if md.Ops[f.Op] = nil; p.tok.text != "" {
			md.Ops[f.Op] = p.m.MDString(p.tok.text)
		}
		p.next()
	case f.Kind.IsRef():
		md.Ops[f.Op] = p.nodeOperand()
	case f.Kind == debuginfo.Signed || f.Kind == debuginfo.Rotated:
		n, err := strconv.ParseInt(p.tok.text, 10, 64)
		if err != nil || !p.accept(tokNumber) {
			p.expected("a number")
		}
		md.Numbers()[f.At] = uint64(n)
	default:
		md.Numbers()[f.At] = p.debugNumber(f.Kind)
		for f.Kind == debuginfo.Flags && p.accept('|') {
			md.Numbers()[f.At] |= p.debugNumber(f.Kind)
		}
	}
}

func (p *parser) debugNumber(kind debuginfo.Kind) uint64 {
	for _, name := range kind.Names() {
		if p.acceptWord(name.Word) {
			return name.Value
		}
	}
	return p.unsigned(math.MaxUint64)
}
