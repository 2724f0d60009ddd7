package hsaco

import "strings"

// Disassemble returns the code in a file as text, in the order of its addresses.
// It takes some files that Parse does not.
func Disassemble(data []byte) (string, error) {
	r, err := readToSpell(data)
	if err != nil {
		return "", err
	}
	units, err := r.object.Units()
	if err != nil {
		return "", err
	}
	for _, u := range units {
		u.Code.Pins = nil
	}
	texts, err := Texts(units)
	if err != nil {
		return "", err
	}
	textOf := make(map[*Function]string, len(units))
	for i, u := range units {
		textOf[u.Function] = texts[i]
	}
	var out strings.Builder
	out.WriteString("; " + r.object.isaName() + "\n")
	for _, spans := range r.spans {
		for _, s := range spans {
			if s.function == nil {
				continue
			}
			if s.Name != "" {
				out.WriteString("\n" + spell(s.Name) + ":\n")
			}
			for line := range strings.Lines(textOf[s.function]) {
				if !strings.HasSuffix(line, ":\n") {
					out.WriteByte('\t')
				}
				out.WriteString(line)
			}
		}
	}
	return out.String(), nil
}
