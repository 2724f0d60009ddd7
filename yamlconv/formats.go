package yamlconv

import (
	"github.com/gpuobj/gpuobj/yamlconv/bundledoc"
	"github.com/gpuobj/gpuobj/yamlconv/dxdoc"
	"github.com/gpuobj/gpuobj/yamlconv/elfdoc"
	"github.com/gpuobj/gpuobj/yamlconv/hsacodoc"
	"github.com/gpuobj/gpuobj/yamlconv/mapping"
	"github.com/gpuobj/gpuobj/yamlconv/spirvdoc"
)

// formats lists every kind of document.
var formats = []*mapping.Format{
	dxdoc.Format,
	dxdoc.PDBFormat,
	spirvdoc.Format,
	hsacodoc.Format,
	bundledoc.Format,
	elfdoc.Format,
}
