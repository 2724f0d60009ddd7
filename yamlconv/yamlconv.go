// Package yamlconv turns GPU binaries into YAML or JSON documents, and documents
// back into the same bytes.
//
// An error in a binary is a *container.Error, and one in a document is a
// *source.Error with its line and column. Those in the HLSL of a document's Source
// are hlsl.Diagnostics.
package yamlconv

import (
	"errors"
	"fmt"
	"io"

	"github.com/gpuobj/gpuobj/container"
	"github.com/gpuobj/gpuobj/yamlconv/internal/parse"
	"github.com/gpuobj/gpuobj/yamlconv/mapping"
)

// DumpOptions adjusts Dump. The zero value gives YAML.
type DumpOptions struct {
	JSON bool
	LLVM bool        // print what obj2yaml prints, adding only the keys that it lacks to keep every byte
	Warn func(error) // told of damage, which is kept as bytes; may be nil
}

// Dump returns the document for a binary. Build turns it into the same bytes.
func Dump(data []byte, opts DumpOptions) ([]byte, error) {
	text, err := DumpText(data, opts)
	if err != nil {
		return nil, err
	}
	return text.Bytes(), nil
}

// Text is a finished document, kept in the pieces that it was made in.
type Text interface {
	io.WriterTo
	Len() int
	Bytes() []byte // joins the pieces
}

// DumpText is Dump for a document that is only to be written out, which then is never in memory twice.
// The text refers to data, which must not change until it has been written.
func DumpText(data []byte, opts DumpOptions) (Text, error) {
	if err := container.FileSize.Check(len(data)); err != nil {
		return nil, err
	}
	text, err := mapping.Config{Formats: formats, LLVM: opts.LLVM, Warn: opts.Warn}.Dump(data, opts.JSON)
	if err != nil {
		return nil, err
	}
	return text, nil
}

// BuildOptions adjusts Build.
type BuildOptions struct {
	File     string            // the name in messages
	Defines  map[string]string // the values of [[NAME]] macros
	Document int               // which of several documents to build, from 1; with 0 there must be only one
	LLVM     bool              // take yaml2obj's defaults, and refuse what it refuses
	Warn     func(error)       // told where a stated value is not the computed one; may be nil
	Includes bool              // a Source may include files, from in or below File's folder
}

func (o BuildOptions) config() mapping.Config {
	return mapping.Config{Formats: formats, LLVM: o.LLVM, Warn: o.Warn, Compile: o.compileSource}
}

// Build returns the binary that a YAML or JSON document describes. An error or a
// warning may share memory with text.
func Build(text []byte, opts BuildOptions) ([]byte, error) {
	if err := container.FileSize.Check(len(text)); err != nil {
		return nil, err
	}
	file, err := parse.Split(opts.File, text, opts.Defines)
	switch {
	case err != nil:
		return nil, err
	case file.Len() == 0:
		return nil, errors.New("there is no document")
	case opts.Document == 0 && file.Len() > 1:
		return nil, fmt.Errorf("there are %d documents; choose one with --docnum", file.Len())
	case opts.Document < 0 || opts.Document > file.Len():
		return nil, fmt.Errorf("cannot find document %d: the last is number %d", opts.Document, file.Len())
	}
	doc, err := file.Parse(max(opts.Document-1, 0))
	if err != nil {
		return nil, err
	}
	return opts.config().Build(doc)
}

// Preprocess returns a file's text with its macros replaced. It may share memory with text.
func Preprocess(text []byte, opts BuildOptions) (string, error) {
	file, err := parse.Split(opts.File, text, opts.Defines)
	if err != nil {
		return "", err
	}
	return file.Text(), nil
}

// Disassemble returns the code in a binary as text, with none of its other contents.
func Disassemble(data []byte) (string, error) {
	return mapping.Config{Formats: formats}.Disassemble(data)
}

// Schema returns the JSON Schema of every format's documents.
func Schema() *mapping.Schema { return BuildOptions{}.config().Schema() }
