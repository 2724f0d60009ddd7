package yamlconv

import "github.com/gpuobj/gpuobj/yamlconv/mapping"

// formats lists every kind of document.
var formats = []*mapping.Format{}
