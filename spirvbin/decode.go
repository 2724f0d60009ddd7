package spirvbin

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gpuobj/gpuobj/container/grow"
)

// Operand is one operand of an instruction.
type Operand struct {
	Kind  Kind
	Words []uint32 // part of the instruction's own operands, so writing here edits it
}

// Decoder splits instructions into operands. How wide a number is and what an
// extended instruction takes depend on earlier instructions, so it must see
// those of one module in order. The zero value is ready to use.
type Decoder struct {
	context
	expected pattern
	operands []Operand
}

var (
	errStray     = errors.New("a word count is zero or runs past the end of the file")
	errTooShort  = errors.New("an operand is missing")
	errTooLong   = errors.New("there are more words than operands")
	errBadString = errors.New("a string does not end in zero bytes")
	errBadNumber = errors.New("a number does not match its type")
)

// Decode returns the operands of the next instruction, in a slice that the next
// call reuses. If it is unknown or damaged, the error says how, and the operands
// are those before the fault.
func (d *Decoder) Decode(in Instruction) ([]Operand, error) {
	entry, leading := in.shape()
	switch {
	case in.Op == Stray:
		return nil, errStray
	case entry == nil && in.Op.Entry() == nil:
		return nil, fmt.Errorf("opcode %d is unknown", in.Op)
	case entry == nil:
		return nil, errTooShort
	}
	d.operands = d.operands[:0]
	d.expected.reset(entry.params)
	err := d.split(in.Operands)
	d.observe(in, leading)
	return d.operands, err
}

func (d *Decoder) split(words []uint32) error {
	for at := 0; at < len(words); {
		kind, size := d.expected.next(), 1
		switch kind {
		case 0:
			return errTooLong
		case KindString:
			if size = stringWords(words[at:]); size == 0 {
				return errBadString
			}
		case KindNumber:
			format := d.numberFormat(words)
			if size = format.words(); !format.holds(words[at:]) {
				return errBadNumber
			}
		case KindExtInst:
			kind = d.extInstKind(words[at-1], words[at])
		}
		if kind >= firstTableKind && !d.expected.choose(kind, words[at]) {
			return fmt.Errorf("%s %d is unknown", tables[kind].title, words[at])
		}
		d.operands = grow.Append(d.operands, Operand{kind, words[at : at+size]})
		at += size
	}
	if d.expected.required() != 0 {
		return errTooShort
	}
	return nil
}

// pattern is a stack of the operands that an instruction may still take. It grows
// as enumerants bring operands of their own.
type pattern []param

func (p *pattern) reset(params []param) {
	*p = (*p)[:0]
	p.push(params)
}

func (p *pattern) push(params []param) {
	for i := len(params) - 1; i >= 0; i-- {
		*p = append(*p, params[i])
	}
}

// next takes the kind of the next operand, or 0 if no more are allowed.
func (p *pattern) next() Kind {
	if len(*p) == 0 {
		return 0
	}
	top := (*p)[len(*p)-1]
	if top.count != repeated {
		*p = (*p)[:len(*p)-1]
	}
	pair := func(first, second Kind) Kind {
		*p = append(*p, param{second, one})
		return first
	}
	switch top.kind {
	case kindNumberAndID:
		return pair(KindNumber, KindID)
	case kindIDAndInteger:
		return pair(KindID, KindInteger)
	case kindIDAndID:
		return pair(KindID, KindID)
	}
	return top.kind
}

// required returns the kind of the next operand that cannot be left out, or 0.
func (p pattern) required() Kind {
	for _, param := range slices.Backward(p) {
		if param.count == one {
			return param.kind
		}
	}
	return 0
}

// choose expects the operands that a value brings, and reports whether it is known.
func (p *pattern) choose(kind Kind, value uint32) bool {
	if set := kind.ImportName(); set != "" && !strings.HasPrefix(set, "NonSemantic.") {
		*p = (*p)[:0] // only non-semantic instructions may take more ids than they list
	}
	start := len(*p)
	for entry := range kind.Parts(value) {
		if entry == nil {
			return false
		}
		*p = append(*p, entry.params[entry.leading():]...)
	}
	slices.Reverse((*p)[start:])
	return true
}

// context is what earlier instructions say about the operands of later ones. The
// assembler keeps one too, so that it reads each literal as the disassembler wrote it.
type context struct {
	numbers idTable[numberFormat] // of scalar types, and of their values
	sets    idTable[Kind]
}

// observe notes an instruction that is long enough to have its result.
func (c *context) observe(in Instruction, leading int) {
	words := in.Operands
	switch {
	case leading == 2:
		if format := c.numbers.get(words[0]); format.class != notNumber {
			c.numbers.set(words[1], format)
		}
	case in.Op == OpTypeInt || in.Op == OpTypeFloat:
		c.numbers.set(words[0], formatOfType(in))
	case in.Op == OpExtInstImport:
		c.sets.set(words[0], ExtInstSet(String(words[1:])))
	}
}

// numberFormat returns the format of an instruction's numbers. It is always that
// of the first operand: a constant's type, or a switch's selector.
func (c *context) numberFormat(operands []uint32) numberFormat { return c.numbers.get(operands[0]) }

// extInstKind returns the table that names an extended instruction, or KindExtInst.
func (c *context) extInstKind(set, instruction uint32) Kind {
	if kind := c.sets.get(set); kind.Lookup(instruction) != nil {
		return kind
	}
	return KindExtInst
}

// idTable maps ids to values. Ids are nearly always dense, but a file may use
// any number, so an id far beyond the count of entries goes into a map.
type idTable[T any] struct {
	dense  []T
	sparse map[uint32]T
	stores int
}

const (
	denseIDs      = 1 << 17 // ids below this are always dense
	denseIDsEntry = 16      // and each entry pays for this many more
)

func (t *idTable[T]) get(id uint32) (value T) {
	if t.sparse != nil {
		if value, found := t.sparse[id]; found {
			return value
		}
	}
	if uint(id) < uint(len(t.dense)) {
		return t.dense[id]
	}
	return value
}

func (t *idTable[T]) set(id uint32, value T) {
	t.stores++
	if _, found := t.sparse[id]; found || uint(id) >= uint(denseIDs+denseIDsEntry*t.stores) {
		if t.sparse == nil {
			t.sparse = map[uint32]T{}
		}
		t.sparse[id] = value
		return
	}
	if int(id) >= len(t.dense) {
		grown := make([]T, max(int(id)+1, 2*len(t.dense), 256))
		copy(grown, t.dense)
		t.dense = grown
	}
	t.dense[id] = value
}
