package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"skill-publish-verify/contract"
)

func TestEveryKindOfFindingIsDocumented(t *testing.T) {
	pages, _ := filepath.Glob("../../docs/*.md")
	var manual strings.Builder
	for _, page := range pages {
		text, err := os.ReadFile(page)
		must(t, err)
		manual.Write(text)
	}
	for _, kind := range contract.Kinds() {
		if !strings.Contains(manual.String(), "`"+string(kind)+"`") {
			t.Errorf("%s is not in docs/", kind)
		}
	}
}
