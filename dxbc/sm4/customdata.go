package sm4

// This file holds the syntax of custom data, which shares one opcode.

const (
	classShift     = 11
	constantsClass = 3 << classShift
	messageClass   = 4 << classShift
)

var classNames = []string{"comment", "debugInfo", "opaque", "constants", 5: "clipPlanes"}

// A message is this header, then its operands, then its text.
var (
	messageID       = field{0, 0, 32}
	messageFormat   = field{1, 0, 32}
	messageLength   = field{2, 0, 32}
	messageOperands = field{3, 0, 32}
	messageWords    = field{4, 0, 32}
)

const (
	messageHeaderWords = 5
	printfID           = 0x200102
	errorfID           = 0x200103
)

// The kinds of custom data that have mnemonics of their own.
var (
	constantsForm = form{name: "dcl_immediateConstantBuffer", syntax: constants}
	printfForm    = form{name: "printf", syntax: func(l *line) { message(l, printfID) }}
	errorfForm    = form{name: "errorf", syntax: func(l *line) { message(l, errorfID) }}
)

func (in *Instruction) isMessage() bool {
	return in.Opcode == opCustomData && in.Controls == messageClass
}

// form returns the form in which a decoded instruction is printed.
func (in *Instruction) form() *form {
	switch {
	case in.isMessage() && in.get(messageID) == errorfID:
		return &errorfForm
	case in.isMessage():
		return &printfForm
	case in.Opcode == opCustomData && in.Controls == constantsClass && len(in.Data) > 0 && len(in.Data)%4 == 0:
		return &constantsForm
	}
	return in.Opcode.form()
}

func customData(l *line) {
	l.enum(" ", control(classShift, 32-classShift), classNames)
	if l.isMessage() {
		l.reject("a message is written as printf or errorf")
	}
	l.text(" ")
	l.words(0)
}

func constants(l *line) {
	const nextRow = ",\n                              "
	l.Controls = constantsClass
	l.text(" { ")
	for next, more := 0, true; more; more = l.optional(next < len(l.Data), nextRow) {
		for _, before := range [...]string{"{ ", ", ", ", ", ", "} {
			l.text(before)
			l.set(data(next), l.value(l.get(data(next)), untyped))
			next++
		}
		l.text("}")
	}
	l.text(" }")
}

func message(l *line, id uint32) {
	l.Controls = messageClass
	l.set(messageID, id)
	l.set(messageFormat, bit(!l.optional(l.get(messageFormat) == 0, "_verbatim")))
	l.set(messageWords, 0) // the encoder counts the operands

	stored := appendWords(nil, l.Data[messageHeaderWords:])
	l.text(" ")
	text := l.quoted(string(stored[:min(uint64(l.get(messageLength)), uint64(len(stored)))]))
	l.set(messageLength, uint32(len(text)))
	l.Data = append(l.Data[:messageHeaderWords], bytesToWords([]byte(text+"\x00\x00\x00\x00"))...)

	for i := 0; l.optional(i < len(l.Operands), ","); i++ {
		l.operandAt(" ", i, untyped)
	}
}
