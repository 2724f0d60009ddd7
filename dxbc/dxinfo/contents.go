package dxinfo

import (
	"fmt"
	"strconv"

	"github.com/gpuobj/gpuobj/container"
	"github.com/gpuobj/gpuobj/dxbc"
)

// Sources returns the source files that a container holds.
func Sources(c *dxbc.Container, read Reader) ([]container.File, error) {
	p := &Program{}
	for _, name := range [...]string{"ILDB", "DXIL"} {
		if module := dxbc.Find[*dxbc.Program](c, name); module != nil && p.Sources == nil {
			var err error
			if p, err = read(module.Bitcode, Declarations); err != nil {
				return nil, err
			}
		}
	}
	return sources(c, p), nil
}

func sources(c *dxbc.Container, p *Program) (files []container.File) {
	info := dxbc.Find[*dxbc.SourceInfo](c, "SRCI")
	if info == nil {
		return p.Sources
	}
	for _, f := range info.Files {
		files = append(files, container.File{Name: f.Name, Data: []byte(f.Content)})
	}
	return files
}

// Inner returns the containers inside one: the shaders of an effect and the functions of a
// model 4 or 5 library. Each is named after its function or its position. It fails if some
// were left unopened for a limit.
func Inner(c *dxbc.Container) (files []container.File, err error) {
	for i := range c.Parts {
		if damage := c.Parts[i].Damage; container.IsLimit(damage) {
			return nil, damage
		}
	}
	header := dxbc.Find[*dxbc.LibraryHeader](c, "LIBH")
	for i, inner := range c.Embedded() {
		file := container.File{Name: "shader" + strconv.Itoa(i)}
		if header != nil && i < len(header.Functions) {
			file.Name = header.Functions[i].Name
		}
		if file.Data, err = inner.MarshalBinary(); err != nil {
			return nil, err
		}
		files = append(files, file)
	}
	return files, nil
}

// Parts returns the content of each part of data, which c was parsed from.
func Parts(c *dxbc.Container, data []byte) (files []container.File) {
	for i := range c.Parts {
		p := &c.Parts[i]
		files = append(files, container.File{Name: p.Name, Data: data[contentAt(p):][:p.Size.Value]})
	}
	return files
}

// contentAt returns where the content of a parsed part starts, which is after its size.
func contentAt(p *dxbc.Part) int { return p.Size.At + 4 }

// Wrap returns a signed container that holds only the first part with that name.
func Wrap(c *dxbc.Container, name string) ([]byte, error) {
	found := c.Part(name)
	if found == nil {
		return nil, fmt.Errorf("part '%s' not found", name)
	}
	p := *found
	p.Gap, p.Offset = nil, dxbc.Derived[uint32]{}
	return dxbc.New(p).MarshalBinary()
}
