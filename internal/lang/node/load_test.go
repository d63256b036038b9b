package node

import (
	"strings"
	"testing"

	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/testutil/skilltest"
)

func TestOnlyTheSkillsOwnTasksAreFound(t *testing.T) {
	s := skilltest.Load(t, "", "tool/package.json", `{"scripts": {"build": "tsc", "start": "a", "ci": "b"}}`,
		"templates/package.json", `{"scripts": {"dev": "vite"}}`)
	for line, want := range map[string]lang.Task{
		"npm run -s build -- --watch":    {Name: "build", Dir: "tool"},
		"npm --prefix tool start":        {Name: "start", Dir: "."},
		"pnpm build":                     {Name: "build", Dir: "tool"},
		"npm run build --workspace tool": {Name: "build", Dir: "."},
		"npm -w tool run build":          {Name: "build", Dir: "."},
		"pnpm --filter tool build":       {Name: "build", Dir: "."},
		"pnpm -r build":                  {Name: "build", Dir: "."},
		"npm ci":                         {},
		"npm run dev":                    {},
		"make build":                     {},
	} {
		if got, _ := taskOf(s, "", strings.Fields(line)); got != want {
			t.Errorf("%s: got %+v, want %+v", line, got, want)
		}
	}
}
