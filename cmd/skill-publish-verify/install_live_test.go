//go:build live

package main

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"skill-publish-verify/contract"
)

// cloned returns a workspace with a clone of the last commit in skill-publish-verify/.
func cloned(t *testing.T) *workspace {
	t.Helper()
	w := newWorkspace(t)
	repository, err := filepath.Abs("../..")
	must(t, err)
	w.setenv("XDG_CACHE_HOME=" + os.Getenv("XDG_CACHE_HOME")) // where Go's own cache is
	w.runOther("git", "clone", "--quiet", "file://"+repository, contract.Tool)
	return w
}

// TestLiveInstall installs from a git URL and as a skill, and does the main job with the clone gone.
func TestLiveInstall(t *testing.T) {
	w := cloned(t)
	w.runOther("sh", "-c", "cd "+contract.Tool+" && GOBIN="+w.dir+"/bin go install ./cmd/"+contract.Tool)
	// Later versions of skills need Node 22.
	w.runOther("sh", "-ec", `mkdir tool project
		npm install --silent --prefix tool skills@1.5.16
		cd project
		export HOME=$PWD/../home DISABLE_TELEMETRY=1
		../tool/node_modules/.bin/skills add "../$0" --yes --agent claude-code`, contract.Tool)
	must(t, os.RemoveAll(filepath.Join(w.dir, contract.Tool)))

	w.program = w.dir + "/bin/" + contract.Tool
	installed, _ := filepath.Glob(w.dir + "/project/.claude/skills/*")
	if len(installed) != 1 || filepath.Base(installed[0]) != contract.Tool {
		t.Fatalf("installed %q", installed)
	}
	if out := w.run(0, "lint", installed[0]); !strings.Contains(out, "0 errors, 0 warnings") {
		t.Error(out)
	}
	out := w.run(0, "suite", "--replay", installed[0]+"/verify.cases")
	if !strings.Contains(out, "4 cases: 4 pass") || strings.Contains(out, "warning") {
		t.Error(out)
	}
}

// TestLiveRelease builds this machine's archive, and uses what is in it with the clone gone.
func TestLiveRelease(t *testing.T) {
	w := cloned(t)
	w.runOther("sh", "-ec", `cd "$0"
		git tag --force v9.8.7
		git remote set-url origin https://example.invalid/owner/repo.git
		goreleaser check
		sed "s/goos: .*/goos: [$1]/; s/goarch: .*/goarch: [$2]/" .goreleaser.yaml > ../one-target.yaml
		goreleaser release --skip publish --config ../one-target.yaml
		mkdir ../unpacked
		tar -xzf dist/*.tar.gz -C ../unpacked`, contract.Tool, runtime.GOOS, runtime.GOARCH)
	must(t, os.RemoveAll(w.abs(contract.Tool)))

	unpacked := w.abs("unpacked/" + contract.Tool)
	w.program = filepath.Join(unpacked, contract.Tool)
	if version := w.run(0, "--version"); version != contract.Tool+" v9.8.7\n" {
		t.Error(version)
	}
	if out := w.run(0, "smoke", unpacked+"/verify.cases/skills"); !strings.Contains(out, "3 skills: 3 pass") {
		t.Error(out)
	}
	if out := w.run(1, "smoke", unpacked+"/verify.cases/flawed"); !strings.Contains(out, "missing_module") {
		t.Error(out)
	}

	brief := w.run(contract.ExitToAgent, unpacked+"/verify.cases/csv-page.json")
	job := decode[contract.RunBrief](t, brief).WorkDir
	w.run(0, "exec", job, "--",
		"python3", "skill/scripts/csv_page.py", "inputs/rainfall.csv", "--output", "out/rainfall.html")
	w.write(job+"/run_record.json", `{"artifacts": ["out/rainfall.html"]}`)
	w.run(contract.ExitToAgent, "--resume", job)
	w.write(job+"/skill_verify_report.md", validReport())
	result := envelopeOf[contract.Result](t, w.run(0, "--resume", job)).Data
	if result.Verdict != contract.VerdictPass {
		t.Errorf("the four steps gave %+v", result)
	}
}
