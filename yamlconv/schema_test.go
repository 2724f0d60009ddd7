package yamlconv_test

import (
	"testing"

	"github.com/gpuobj/gpuobj/yamlconv"
	"github.com/gpuobj/gpuobj/yamlconv/mapping"
)

func TestSchemaDescribesEveryKey(t *testing.T) {
	keys := 0
	var visit func(path string, s *mapping.Schema)
	visit = func(path string, s *mapping.Schema) {
		if s == nil {
			return
		}
		for key, property := range s.Properties {
			if keys++; property.Description == "" {
				t.Errorf("%s.%s has no description", path, key)
			}
			visit(path+"."+key, property)
		}
		for name, shared := range s.Definitions {
			visit(name, shared)
		}
		for _, inner := range append([]*mapping.Schema{s.Items, s.Others}, s.AnyOf...) {
			visit(path, inner)
		}
	}
	if visit("", yamlconv.Schema()); keys < 500 {
		t.Errorf("the schema has only %d keys", keys)
	}
}
