package inspect

import (
	"strconv"

	"github.com/gpuobj/gpuobj/compile/dxil"
	"github.com/gpuobj/gpuobj/container"
	"github.com/gpuobj/gpuobj/dxbc"
	"github.com/gpuobj/gpuobj/dxbc/dxinfo"
	"github.com/gpuobj/gpuobj/dxbc/pdb"
	"github.com/gpuobj/gpuobj/hsaco"
	"github.com/gpuobj/gpuobj/hsaco/bundle"
	"github.com/gpuobj/gpuobj/hsaco/elfobj"
	"github.com/gpuobj/gpuobj/spirvbin"
	"github.com/gpuobj/gpuobj/yamlconv/hsacodoc"
)

// open parses a file. The result has a format whenever the magic number is known.
func open(data []byte) (b binary, err error) {
	formats := [...]struct {
		kind container.Format
		tag  string
		open func([]byte) (binary, error)
	}{
		{container.DXContainer, "dxcontainer", openContainer},
		{container.PDB, "pdb", openDatabase},
		{container.SPIRV, "spirv", openModule},
		{container.AMDGPU, "hsaco", openCodeObject},
		{container.Bundle, "offload-bundle", openBundle},
		{container.HostELF, "ELF", openHost},
	}
	for _, format := range &formats {
		if format.kind == container.Detect(data) {
			b, err = format.open(data)
			b.format = format.tag
		}
	}
	return b, err
}

// HoldsGPUCode reports whether data is a binary of a known format, other than a host binary with no bundles.
func HoldsGPUCode(data []byte) bool {
	if kind := container.Detect(data); kind != container.HostELF {
		return kind != container.Unknown && kind != container.Bitcode
	}
	f, err := elfobj.Parse(data)
	return err == nil && f.Section(bundle.SectionName) != nil
}

func openContainer(data []byte) (binary, error) {
	c, err := dxbc.Parse(data)
	if err != nil {
		return binary{}, err
	}
	return binary{
		notChecked: dxinfo.NotChecked(),
		summarize:  func() (*container.Summary, error) { return dxinfo.Summarize(c, dxil.Read) },
		check:      func(standalone bool) container.Findings { return dxinfo.Check(c, dxil.Read, standalone) },
		inner:      func() ([]container.File, error) { return dxinfo.Inner(c) },
		parts:      func() []container.File { return dxinfo.Parts(c, data) },
		sources:    func() ([]container.File, error) { return dxinfo.Sources(c, dxil.Read) },
		wrap:       func(part string) ([]byte, error) { return dxinfo.Wrap(c, part) },
	}, nil
}

func openDatabase(data []byte) (binary, error) {
	f, err := pdb.Parse(data)
	if err != nil {
		return binary{}, err
	}
	if data, err = f.Container.MarshalBinary(); err != nil {
		return binary{}, err
	}
	return binary{
		summarize: func() (*container.Summary, error) {
			return &container.Summary{
				Properties: container.Properties{"GUID": f.GUID.Value.String()},
				Sections:   []container.Section{{Name: "container", Size: len(data)}},
			}, nil
		},
		inner: func() ([]container.File, error) { return []container.File{{Name: "container", Data: data}}, nil },
	}, nil
}

func openModule(data []byte) (binary, error) {
	m, err := spirvbin.Parse(data)
	if err != nil {
		return binary{}, err
	}
	return binary{
		notChecked: spirvbin.NotChecked(),
		summarize:  m.Summary,
		check:      func(bool) container.Findings { return m.Check() },
		sources:    func() ([]container.File, error) { return m.Sources(), nil },
	}, nil
}

func openCodeObject(data []byte) (binary, error) {
	f, err := elfobj.Parse(data)
	if err != nil {
		return binary{}, err
	}
	return binary{
		notChecked: hsaco.NotChecked(),
		summarize:  func() (*container.Summary, error) { return hsaco.Summarize(data, hsacodoc.Version2Kernels) },
		check:      func(bool) container.Findings { return hsaco.Check(data) },
		parts:      func() []container.File { return hsaco.Sections(f) },
	}, nil
}

func openBundle(data []byte) (binary, error) {
	b, err := bundle.Parse(data)
	if err != nil {
		return binary{}, err
	}
	return binary{
		summarize: func() (*container.Summary, error) { return b.Summary(), nil },
		check:     func(bool) container.Findings { return b.Check() },
		inner:     func() ([]container.File, error) { return b.Files(), nil },
	}, nil
}

func openHost(data []byte) (binary, error) {
	f, err := elfobj.Parse(data)
	if err != nil {
		return binary{}, err
	}
	section := f.Section(bundle.SectionName)
	return binary{
		summarize: func() (*container.Summary, error) {
			return &container.Summary{Sections: container.Sizes(hsaco.Sections(f))}, nil
		},
		parts: func() []container.File { return hsaco.Sections(f) },
		inner: func() (files []container.File, err error) {
			if section == nil {
				return nil, bundle.ErrNoSection
			}
			bundles, err := bundle.ParseSection(section.Data, int(section.Offset))
			for i, b := range bundles {
				files = append(files, container.File{Name: "bundle" + strconv.Itoa(i), Data: section.Data[b.Offset:][:b.Size]})
			}
			return files, err
		},
	}, nil
}
