//go:build live

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
)

const actionDir = "../../.github/actions/verify"

type actionStep struct {
	Name string            `yaml:"name,omitempty"`
	Uses string            `yaml:"uses,omitempty"`
	With map[string]string `yaml:"with,omitempty"`
	Run  string            `yaml:"run,omitempty"`
	Env  map[string]string `yaml:"env,omitempty"`
}

// actionSteps returns the action's steps, and the default of each input by the expression that reads it.
func actionSteps(t *testing.T) ([]actionStep, map[string]string) {
	t.Helper()
	data, err := os.ReadFile(actionDir + "/action.yml")
	must(t, err)
	var action struct {
		Inputs map[string]struct{ Default string }
		Runs   struct{ Steps []actionStep }
	}
	must(t, yaml.Unmarshal(data, &action))
	defaults := map[string]string{}
	for name, input := range action.Inputs {
		defaults["${{ inputs."+name+" }}"] = input.Default
	}
	return action.Runs.Steps, defaults
}

// useRealGo lets a workspace build with this machine's caches.
func (w *workspace) useRealGo() {
	w.Helper()
	for _, name := range []string{"GOCACHE", "GOMODCACHE"} {
		value, err := exec.Command("go", "env", name).Output()
		must(w, err)
		w.setenv(name + "=" + strings.TrimSpace(string(value)))
	}
}

// shell runs a script, and returns its output and exit code.
func (w *workspace) shell(script string, env ...string) (string, int) {
	w.Helper()
	cmd := exec.Command("bash", "-eo", "pipefail", "-c", script)
	cmd.Dir = w.dir
	cmd.Env = append(cmd.Env, w.env...)
	cmd.Env = append(cmd.Env, "GIT_AUTHOR_NAME=a", "GIT_AUTHOR_EMAIL=a@example.com")
	cmd.Env = append(cmd.Env, "GIT_COMMITTER_NAME=a", "GIT_COMMITTER_EMAIL=a@example.com")
	cmd.Env = append(cmd.Env, env...)
	out, err := cmd.CombinedOutput()
	return string(out), exitCodeOf(w, err)
}

// expect runs a script, and checks its exit code and that its output has each text.
func (w *workspace) expect(want int, script string, texts ...string) string {
	w.Helper()
	out, got := w.shell(script)
	if got != want {
		w.Fatalf("%s: exit %d, want %d\n%s", script, got, want, out)
	}
	for _, text := range texts {
		if !strings.Contains(out, text) {
			w.Fatalf("%s: no %q in:\n%s", script, text, out)
		}
	}
	return out
}

func (w *workspace) scriptSkill(dir, code string) {
	w.Helper()
	front := "---\nname: " + filepath.Base(dir) + "\ndescription: Makes it. Use in tests.\n---\n"
	w.write(dir+"/SKILL.md", front+"```sh\npython3 scripts/make.py\n```\n")
	w.write(dir+"/scripts/make.py", code)
}

// actionWorkspace builds the program by the action's step, and writes ./action, which runs its
// check in the folder ci as GitHub's runner would. BASE stands for the event's commit.
func actionWorkspace(t *testing.T) *workspace {
	t.Helper()
	w := newWorkspace(t)
	w.useRealGo()
	dir, err := filepath.Abs(actionDir)
	must(t, err)
	w.setenv("GITHUB_ACTION_PATH="+dir, "RUNNER_TEMP="+w.dir+"/temp", "GITHUB_PATH="+w.dir+"/path")
	w.setenv("GITHUB_STEP_SUMMARY="+w.dir+"/summary", "GITHUB_BASE_REF=", "RUNNER_ENVIRONMENT=self-hosted")
	steps, defaults := actionSteps(t)
	var scripts []string
	for _, step := range steps {
		if strings.Contains(step.Run, "${{") {
			t.Fatalf("%s has an expression in its shell line", step.Name)
		}
		var lines []string
		for name, value := range step.Env {
			if given, isInput := defaults[value]; isInput {
				value = "${" + name + ":-" + given + "}"
			} else if strings.Contains(value, "github.event") {
				value = "${BASE:-}"
			}
			lines = append(lines, "export "+name+"="+value)
		}
		if step.Run != "" {
			scripts = append(scripts, strings.Join(append(lines, step.Run), "\n"))
		}
	}
	w.expect(0, scripts[0])
	w.write("action", ": > summary\nPATH=$(cat path):$PATH\ncd ci\n"+scripts[1])
	return w
}

// TestLiveAction follows a repository from init on, through the action's own steps.
func TestLiveAction(t *testing.T) {
	w := actionWorkspace(t)
	w.scriptSkill("repo/skills/good", "print('made')\n")
	w.scriptSkill("repo/skills/unread", "import yaml\n")
	w.scriptSkill("repo/skills/crashes", "print(undefined)\n")
	w.expect(0, "cd repo; git init -qb main; git add .; git commit -qm skills")
	// pullRequest commits a change on a branch, and checks its merge out as actions/checkout does by default.
	pullRequest := func(change string) string {
		return `(cd repo; git checkout -qB topic main; ` + change + `; git add .; git commit -qm change
			git checkout -qB merged main; git merge -q --no-ff -m merge topic; git checkout -q main)
			rm -rf ci; git clone -q --depth 1 --branch merged "file://$PWD/repo" ci
			GITHUB_BASE_REF=main BASE=$(git -C repo rev-parse main) bash action`
	}
	const push = `rm -rf ci; git clone -q repo ci; BASE=$(git -C repo rev-parse main~) bash action`

	w.expect(0, "cd repo; skill-publish-verify init --action acme/tool; git add .; git commit -qm init; actionlint")
	w.expect(0, push, "It will fail later ones", "smoke . --update-baseline")
	w.expect(0, "export VERIFY_CHANGED_ONLY=false; "+push, "It will fail later ones")
	const touchOld = "echo >> skills/unread/SKILL.md; echo >> skills/crashes/SKILL.md"
	w.expect(1, pullRequest(touchOld), "Did not pass: smoke\n", "--update-baseline")
	w.expect(0, "cd repo; skill-publish-verify smoke . --update-baseline; git commit -qam baseline")
	w.expect(0, pullRequest(touchOld), "2 skills: 2 pass")
	w.expect(0, pullRequest("echo Notes > NOTES.md"), "no skill has changed")

	out := w.expect(1, pullRequest("echo 'See [it](absent.md).' >> skills/good/SKILL.md"),
		"1 skill: 1 fail", "Did not pass: lint smoke\n")
	if n := strings.Count(out, "::error file=skills/good/SKILL.md,line=8,"); n != 1 {
		t.Errorf("%d annotations for one fault:\n%s", n, out)
	}
	w.expect(0, "cat summary", "## Lint", "## Smoke test", "absent.md")

	// With no base, or one that a forced push has removed, every skill is checked.
	w.expect(0, "rm -rf ci; git clone -q repo ci; bash action", "3 skills: 3 pass")
	w.expect(0, "BASE="+strings.Repeat("0", 40)+" bash action", "3 skills: 3 pass")
	w.expect(0, "BASE="+strings.Repeat("1", 40)+" bash action", "3 skills: 3 pass", "fetch-depth")
	w.expect(0, "VERIFY_PATH=skills/good bash action", "1 skill: 1 pass")
	w.expect(3, "VERIFY_SMOKE=no bash action", "true or false")

	// Only the cases that have a recording are replayed, and only if their skill changed.
	cases, err := filepath.Abs("../../verify.cases")
	must(t, err)
	w.setenv("CASES=" + cases)
	w.expect(0, `cd repo; mkdir -p verify.cases/recordings
		cp -R "$CASES"/{csv-page.json,version-bump.json,inputs,skills} verify.cases
		cp "$CASES/recordings/csv-page.json" verify.cases/recordings; git add .; git commit -qm cases`)
	w.expect(0, push, "1 case: 1 pass")
	w.expect(1, pullRequest("echo 'print(1)' > verify.cases/skills/csv-page/scripts/csv_page.py"),
		"::error file=verify.cases/csv-page.json,", "1 case: 1 fail")
	if out := w.expect(0, pullRequest(touchOld)); strings.Contains(out, "csv-page") {
		t.Errorf("an unchanged case was replayed:\n%s", out)
	}

	// Stand-ins play Ubuntu 24.04, where bubblewrap works only after the setting is changed.
	w.write("ubuntu/bwrap", "#!/bin/sh\n[ -e "+w.dir+"/sudo.log ] && PATH=${PATH#*ubuntu:} exec bwrap \"$@\"\nexit 1\n")
	w.write("ubuntu/sudo", "#!/bin/sh\necho \"$@\" >> "+w.dir+"/sudo.log\n")
	const ubuntu = `chmod +x ubuntu/*; export PATH=$PWD/ubuntu:$PATH RUNNER_OS=Linux; `
	w.expect(1, ubuntu+"bash action", "smoke could not be run", "== suite")
	w.expect(0, ubuntu+"RUNNER_ENVIRONMENT=github-hosted bash action; cat sudo.log",
		"sysctl -q -w kernel.apparmor_restrict_unprivileged_userns=0")
}

// TestLiveActionSyntax gives actionlint the action's metadata, and its steps as those of a workflow,
// since it does not read the steps of an action.
func TestLiveActionSyntax(t *testing.T) {
	w := newWorkspace(t)
	must(t, os.CopyFS(w.dir+"/.github/actions/verify", os.DirFS(actionDir)))
	steps, defaults := actionSteps(t)
	encoded, err := yaml.Marshal(append(steps, actionStep{Uses: "./.github/actions/verify"}))
	must(t, err)
	var text strings.Builder
	text.WriteString("on:\n  workflow_call:\n    inputs:\n")
	for expression := range defaults {
		input := strings.TrimPrefix(strings.Fields(expression)[1], "inputs.")
		text.WriteString("      " + input + ": {type: string}\n")
	}
	text.WriteString("jobs:\n  steps:\n    runs-on: ubuntu-24.04\n    steps:\n")
	for line := range strings.Lines(string(encoded)) {
		text.WriteString("      " + line)
	}
	w.write(".github/workflows/steps.yml", text.String())
	w.expect(0, "git init -q; skill-publish-verify init; actionlint")
}
