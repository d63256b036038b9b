package recording

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/jobenv"
	"skill-publish-verify/internal/lang/languages"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/skill/analysis"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/filetype"
	"skill-publish-verify/internal/sys/proc"
	"skill-publish-verify/internal/verify/evidence"
	"skill-publish-verify/internal/verify/observe"
	"skill-publish-verify/internal/verify/rules"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func writeFile(t *testing.T, path, text string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o755))
	must(t, os.WriteFile(path, []byte(text), 0o644))
}

// newStage returns a job without a venv. Its skill ships run.py and run.txt, and documents the package requests.
// Further files are given as names and contents.
func newStage(t *testing.T, files ...string) Stage {
	t.Helper()
	job := filepath.Join(t.TempDir(), "job-1")
	dir := filepath.Join(job, jobenv.SkillDir)
	for name, text := range map[string]string{"run.py": "", "run.txt": "", skill.FileName: skillText} {
		writeFile(t, filepath.Join(dir, name), text)
	}
	for pair := range slices.Chunk(files, 2) {
		writeFile(t, filepath.Join(dir, pair[0]), pair[1])
	}
	tree, err := skill.List(t.Context(), dir, skill.NewIgnored(dir))
	must(t, err)
	loaded, err := skill.Load(dir, tree)
	must(t, err)
	sources, err := languages.All.Parse(t.Context(), nil, loaded)
	must(t, err)
	return Stage{
		Env:      &jobenv.Env{Dir: job, Vars: []string{"PATH=" + os.Getenv("PATH")}, Ledger: proc.Ledger(t.TempDir())},
		Skill:    &rules.Skill{Analysis: analysis.Read(sources[0], analysis.Options{}), JobDir: job},
		Log:      observe.Log(t.TempDir()),
		Reserved: []string{"state.json"},
	}
}

func replay(t *testing.T, r *Recording, stage Stage) (contract.RunRecord, []contract.Finding, error) {
	t.Helper()
	report, err := r.Replay(t.Context(), stage)
	if err != nil {
		return contract.RunRecord{}, nil, err
	}
	return report.Record, report.Findings, nil
}

const skillText = "Run `pip install requests`."

func TestRecordingHoldsWhatTheAgentWroteButNotItsRepairs(t *testing.T) {
	stage := newStage(t)
	job := stage.Env.Dir
	tape := Tape{Dir: filepath.Join(t.TempDir(), "tape"), Env: stage.Env, Reserved: stage.Reserved}
	must(t, tape.Start())
	writeFile(t, job+"/input.txt", job)
	writeFile(t, job+"/image.png", "\x00")
	writeFile(t, job+"/state.json", "{}")
	writeFile(t, job+"/skill/run.py", "fixed")
	must(t, tape.Around("1", func() error { return os.WriteFile(job+"/out.txt", []byte("the skill's"), 0o644) }))
	writeFile(t, job+"/out.txt", "edited")

	observed := observe.Step{ID: "1", Argv: []string{"python", job + "/skill/run.py"}}
	observed.Ran = []observe.Process{{Parent: -1, Script: job + "/skill/run.py"}}
	r, err := Make(tape, Taped{
		Run:      &rules.Run{Skill: stage.Skill, Steps: []observe.Step{observed}},
		Baseline: &evidence.Baseline{Tree: stage.Skill.Tree},
	})
	must(t, err)
	wantSteps := contract.List[Step]{{
		Before: Changes{
			Files:   []File{{Path: "input.txt", Text: "@@WORK_DIR@@"}},
			Repairs: []string{"run.py"},
			Unsaved: []string{"image.png"},
		},
		Argv:         []string{"python", "@@WORK_DIR@@/skill/run.py"},
		Skill:        true,
		ShowsFailure: new(false),
		Seen:         true,
		Documented:   []string{},
		Statuses:     []int{0},
		Printed:      &Printed{},
		Made:         []MadePath{{Path: "out.txt"}}, // nothing in the skill spells that name
	}}
	if d := cmp.Diff(wantSteps, r.Steps); d != "" {
		t.Error(d)
	}
	wantAfter := Changes{Files: []File{{Path: "out.txt", Text: "edited"}}, Reworked: []string{"out.txt"}}
	if d := cmp.Diff(wantAfter, r.After); d != "" {
		t.Error(d)
	}
}

func TestReplayReportsItsStepsAndFindsARenamedArtifact(t *testing.T) {
	r := &Recording{
		SkillMD: textDigest(skillText),
		Steps: []Step{{
			Before: Changes{Files: []File{{Path: "in.json", Text: "{}"}}},
			Argv:   []string{"cp", "in.json", "day-2.json"},
		}},
	}
	stage := newStage(t)
	sample := filepath.Join(t.TempDir(), "day-1.json")
	writeFile(t, sample, "{}")
	r.Artifacts = []Artifact{{Path: "day-1.json", Type: filetype.Describe(sample).Type}}
	var statuses []string
	stage.Status = func(text string) { statuses = append(statuses, text) }

	record, findings, err := replay(t, r, stage)
	must(t, err)
	if len(findings) > 0 || !slices.Equal(record.Artifacts, []string{"day-2.json"}) {
		t.Errorf("got artifacts %q and findings %+v", record.Artifacts, findings)
	}
	if !slices.Equal(statuses, []string{"step 1 of 1: cp in.json day-2.json"}) {
		t.Errorf("got statuses %q", statuses)
	}
}

func TestReplayReportsAStepThatNoLongerWorks(t *testing.T) {
	r := &Recording{
		SkillMD:   textDigest(skillText),
		Steps:     []Step{{Argv: []string{"sh", "-c", "exit 3"}}},
		Artifacts: []Artifact{{Path: "out.txt"}},
	}
	_, findings, err := replay(t, r, newStage(t))
	must(t, err)
	if len(findings) != 1 || findings[0].Message != "`exit 3` worked in the recording and now exits with 3" {
		t.Errorf("got %+v", findings)
	}
}

func TestReplayDoesNotWriteTheRunnersFiles(t *testing.T) {
	stage := newStage(t)
	before := Changes{Files: []File{{Path: "state.json"}}}
	r := &Recording{Steps: []Step{{Before: before, Argv: []string{"true"}}}}
	if _, _, err := replay(t, r, stage); err == nil {
		t.Error("the replay succeeded")
	}
	if disk.Exists(filepath.Join(stage.Env.Dir, "state.json")) {
		t.Error("the file was written")
	}
}
