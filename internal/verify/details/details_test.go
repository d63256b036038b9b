package details

import (
	"os"
	"path/filepath"
	"testing"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/sys/secret"
)

func TestALongRunKeepsItsFailuresWithTheirTrees(t *testing.T) {
	dir := t.TempDir()
	result := &contract.Result{WorkDir: dir, ReportPath: filepath.Join(dir, "report.md")}
	if err := os.MkdirAll(filepath.Dir(filepath.Join(dir, File)), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(result.ReportPath, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	facts := &contract.Facts{Trace: contract.TraceInterpreters, ObservedSteps: make([]contract.ObservedStep, 500)}
	facts.ObservedSteps[249].ProcessTree = &contract.ProcessTree{Processes: []contract.Process{
		{Program: "python3", Args: []string{dir + "/skill/a.py"}, Script: "a.py", ExitCode: 1, Parent: -1},
	}}
	if err := Save(dir, facts, Shown{}, secret.Redactor{}); err != nil {
		t.Fatal(err)
	}
	d, err := Load(result)
	if err != nil {
		t.Fatal(err)
	}
	if len(d.Steps) != maxSteps+1 || d.StepsOmitted != 499-maxSteps || d.Trace != contract.TraceInterpreters {
		t.Fatalf("%d steps, %d omitted, trace %q", len(d.Steps), d.StepsOmitted, d.Trace)
	}
	step := d.Steps[maxSteps/2]
	if step.Number != 250 || step.Tree == nil || step.Tree.Children[0].Args != "skill/a.py" {
		t.Errorf("got %+v", step)
	}
}
