package recording

import (
	"slices"
	"testing"
)

func TestRepairsAreTakenOutOfAStep(t *testing.T) {
	const run = "python skill/run.py"
	edited := []string{"run.py"}
	for _, test := range []struct {
		name, script string
		repairs      []string
		want         string
		skipped      []string
	}{
		{name: "no repair", script: run, want: run},
		{"edit", "sed -i s/a/b/ skill/run.py && " + run, edited, "true && " + run, edited},
		{"chmod", "chmod +x skill/run.py && " + run, edited, "true && " + run, edited},
		{"inline patch", `python -c 'fix("run.py")' && ` + run, edited, "true && " + run, edited},
		{"unknown program", "fixer && echo done", edited, "", edited},
		{"the skill changes itself", run, edited, run, edited},
		{name: "documented package", script: "pip install requests", want: "pip install requests"},
		{"one package of two", "pip install requests rich", nil, "pip install requests", []string{"rich"}},
		{"only package", "pip install rich", nil, "", []string{"rich"}},
		{name: "shipped list", script: "pip install -r run.txt", want: "pip install -r run.txt"},
		{"own list", "pip install requests -r own.txt", nil, "pip install requests", []string{"own.txt"}},
		{"install that runs", "uv run --with rich skill/run.py", nil, "uv run skill/run.py", []string{"rich"}},
		{"system package", "apt-get install jq", nil, "", []string{"jq"}},
		{name: "kill by number", script: "kill -9 4242"},
		{name: "kill by name", script: "pkill server"},
		{name: "kill of its own child", script: "kill -9 $!", want: "kill -9 $!"},
	} {
		t.Run(test.name, func(t *testing.T) {
			step := Step{Argv: []string{"sh", "-c", test.script}, Repairs: test.repairs}
			p := newPlayer(&Recording{Steps: []Step{step}}, newStage(t))
			var got string
			if argv := p.withoutRepairs(step, step.Argv); argv != nil {
				got = argv[2]
			}
			if got != test.want {
				t.Errorf("kept %q, want %q", got, test.want)
			}
			var skipped []string
			for _, f := range p.findings {
				skipped = append(skipped, f.Subject)
			}
			if !slices.Equal(skipped, test.skipped) {
				t.Errorf("skipped %q, want %q", skipped, test.skipped)
			}
		})
	}
}
