package container_test

import (
	"go/constant"
	"go/token"
	"go/types"
	"os"
	"regexp"
	"strings"
	"testing"
)

func TestTheManualListsEveryLimit(t *testing.T) {
	code, err := os.ReadFile("limits.go")
	if err != nil {
		t.Fatal(err)
	}
	manual, err := os.ReadFile("../docs/limits.md")
	if err != nil {
		t.Fatal(err)
	}
	text := strings.ToLower(strings.ReplaceAll(string(manual), "`", ""))
	limits := regexp.MustCompile(`Limit\{"(.*)", (.*)\}`).FindAllStringSubmatch(string(code), -1)
	if rows := strings.Count(text, "\n| ") - 1; rows != len(limits) {
		t.Errorf("the manual has %d limits and the code %d", rows, len(limits))
	}
	for _, limit := range limits {
		value, err := types.Eval(token.NewFileSet(), nil, token.NoPos, limit[2])
		if err != nil || value.Value.Kind() != constant.Int {
			t.Fatalf("%s is not a number: %v", limit[2], err)
		}
		row := `\| ` + regexp.QuoteMeta(strings.ToLower(limit[1])) + `[^|]*\| ` + value.Value.String() + ` `
		if !regexp.MustCompile(row).MatchString(text) {
			t.Errorf("the manual lacks the %s, %v", limit[1], value.Value)
		}
	}
}
