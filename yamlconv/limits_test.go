package yamlconv_test

import (
	"strings"
	"testing"

	"github.com/gpuobj/gpuobj/container"
	"github.com/gpuobj/gpuobj/yamlconv"
)

func TestDocumentsThatAskForTooMuch(t *testing.T) {
	const hsaco = "--- !hsaco\nTarget: gfx1100\n"
	for _, text := range []string{
		"--- !dxcontainer\nParts: [ { Name: ABCD, Size: 1000000000 }, { Name: EFGH, Size: 1000000000 } ]",
		hsaco + "Variables: [ { Name: a, Size: 1000000000 }, { Name: b, Size: 1000000000 } ]",
		"--- !offload-bundle\nAlign: 0x40000000\nEntries: [ { ID: a, Object: { Content: AA } } ]",
	} {
		_, err := yamlconv.Build([]byte(text), yamlconv.BuildOptions{})
		if err == nil || !strings.Contains(err.Error(), container.FileSize.Name) {
			t.Errorf("%s: got %v", text, err)
		}
	}
	_, err := yamlconv.Build([]byte(hsaco+"Kernels: [ { Name: k, Code: '.fill 250000000, 4, 0' } ]"), yamlconv.BuildOptions{})
	if err == nil || !strings.Contains(err.Error(), container.CodePadding.Name) {
		t.Errorf(".fill: got %v", err)
	}
}

func TestADumpThatCouldNotBeBuilt(t *testing.T) {
	data := make([]byte, container.FileSize.Max/2+1) // its pages are never touched
	copy(data, "\x7fELF")
	if _, err := yamlconv.Dump(data, yamlconv.DumpOptions{}); err == nil || !strings.Contains(err.Error(), "too large") {
		t.Errorf("got %v", err)
	}
}
