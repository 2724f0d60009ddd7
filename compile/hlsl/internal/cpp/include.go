package cpp

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gpuobj/gpuobj/compile/hlsl/internal/token"
	"github.com/gpuobj/gpuobj/container"
	"github.com/gpuobj/gpuobj/container/source"
)

// identity is what #pragma once remembers. Two spellings of one file give the
// same, whatever their case and whichever directory they start from.
func identity(name, text string) Source { return Source{strings.ToLower(path.Base(name)), text} }

func (p *Preprocessor) include(pos token.Pos) {
	p.lexer.AtLineEnd()
	namePos := p.lexer.Pos()
	name, angled, ok := p.lexer.HeaderName()
	if rest := p.line(); !ok {
		name, angled, ok = p.headerName(p.expandAll(rest))
	}
	if !ok {
		p.unit.Errorf(pos, `expected "FILENAME" or <FILENAME>`)
		return
	}
	h := p.search(namePos, name, angled)
	if h == nil {
		p.unit.Fatalf(namePos, "'%s' file not found", name)
	}
	if !p.once[identity(h.Name, h.Text)] {
		p.includers = append(p.includers, p.lexer)
		p.unit.Limit(namePos, container.IncludeDepth, len(p.includers))
		if p.included[h] { // a few files that each include the next twice would never end
			const leastCost = 1 << 10
			p.repeated, p.repeatsAt = p.repeated+max(len(h.Text), leastCost), cmp.Or(p.repeatsAt, len(p.includers))
			p.unit.Limit(namePos, container.RepeatedText, p.repeated)
		}
		p.included[h] = true
		p.lexer = token.NewLexer(p.unit, p.unit.AddFile(h.Name, h.Text, namePos))
	}
}

// headerName reads a file name that has been split into tokens.
func (p *Preprocessor) headerName(tokens []token.Token) (name string, angled, ok bool) {
	n := len(tokens)
	if n == 0 || tokens[0].Kind != token.String && (tokens[0].Sym != token.Less || tokens[n-1].Sym != token.Greater) {
		return "", false, false
	}
	text := p.spell(tokens)
	return text[1 : len(text)-1], text[0] == '<', true
}

// search looks beside the current file, then beside each file that led to it, then in the
// include directories. A name in angle brackets tries the include directories first.
func (p *Preprocessor) search(pos token.Pos, name string, angled bool) *Source {
	name = slashed(name)
	dirs := []string{parent(p.lexer.File.Name)}
	for _, includer := range slices.Backward(p.includers) {
		dirs = append(dirs, parent(includer.File.Name))
	}
	switch {
	case path.IsAbs(name) || strings.Contains(name, ":"):
		dirs = []string{""}
	case angled:
		dirs = slices.Concat(p.config.IncludeDirs, dirs)
	default:
		dirs = append(dirs, p.config.IncludeDirs...)
	}
	for _, anyCase := range [...]bool{false, true} {
		for _, dir := range dirs {
			candidate := join(dir, name)
			if anyCase {
				candidate = p.matchCase(candidate)
			}
			if h := p.read(pos, candidate); h != nil {
				return h
			}
		}
	}
	return nil
}

func slashed(name string) string { return strings.ReplaceAll(name, `\`, "/") }

// parent and join go through package filepath, which on Windows keeps the two slashes before a server's name.
func parent(name string) string { return slashed(filepath.Dir(slashed(name))) }

func join(dir, name string) string { return slashed(filepath.Join(slashed(dir), name)) }

// matchCase returns the existing path that differs from name only in letter case, or name.
func (p *Preprocessor) matchCase(name string) string {
	dir, base := parent(name), path.Base(name)
	if _, err := fs.Stat(p.config.Files, name); err == nil || dir == name {
		return name
	}
	dir = p.matchCase(dir)
	entries, _ := fs.ReadDir(p.config.Files, dir) // no entries is the answer for a missing directory
	for _, entry := range entries {
		if strings.EqualFold(entry.Name(), base) {
			return join(dir, entry.Name())
		}
	}
	return name
}

// read returns a file, or nil if there is none of that name.
func (p *Preprocessor) read(pos token.Pos, name string) *Source {
	h, known := p.found[name]
	if known {
		return h
	}
	h, err := load(p.config.Files, name)
	if err != nil {
		p.unit.Fatalf(pos, "%v", err)
	}
	if p.found[name] = h; h != nil {
		p.Sources = append(p.Sources, *h)
	}
	return h
}

// load gives neither a source nor an error if the name is not that of a regular file.
func load(files fs.FS, name string) (*Source, error) {
	f, err := files.Open(name)
	if errors.Is(err, fs.ErrPermission) {
		return nil, err
	} else if err != nil {
		return nil, nil
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil || !info.Mode().IsRegular() {
		return nil, err
	}
	if err := container.FileSize.Check(int(info.Size())); err != nil {
		return nil, err
	}
	data := make([]byte, info.Size())
	if _, err := io.ReadFull(f, data); err != nil {
		return nil, err
	}
	text, err := source.Decode(data)
	return &Source{name, text}, err
}
