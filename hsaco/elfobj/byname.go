package elfobj

import (
	"debug/elf"
	"fmt"
)

// ByName edits a file's sections by name, as objcopy does.
type ByName struct{ *File }

func (f ByName) named(name string) (*Section, error) {
	if s := f.File.Section(name); s != nil && name != "" {
		return s, nil
	}
	return nil, fmt.Errorf("section '%s' not found", name)
}

// Section returns a section's bytes.
func (f ByName) Section(name string) ([]byte, error) {
	s, err := f.named(name)
	if err != nil {
		return nil, err
	}
	if s.Data == nil {
		return nil, fmt.Errorf("cannot dump section '%s': it has no contents", name)
	}
	return s.Data, nil
}

// UpdateSection replaces a section's bytes.
func (f ByName) UpdateSection(name string, data []byte) error {
	s, err := f.named(name)
	if err != nil {
		return err
	}
	return f.File.UpdateSection(s, data)
}

// RemoveSections removes the sections whose names match. A test that even the empty name
// passes is taken to mean "all but some", and spares the tables of symbols and names.
func (f ByName) RemoveSections(match func(name string) bool) error {
	spared := map[*Section]bool{}
	if len(f.Sections) > 0 && match("") {
		spared[f.Sections[f.Names]] = true
		if symtab := f.SectionOfType(elf.SHT_SYMTAB); symtab != nil {
			spared[symtab], spared[f.Link(symtab)] = true, true
		}
	}
	return f.File.RemoveSections(func(s *Section) bool { return !spared[s] && match(s.Name) })
}
