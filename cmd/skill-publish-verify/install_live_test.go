//go:build live

package main

import (
	"os"
	"path/filepath"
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

// TestLiveRelease checks the release configuration, and that it stamps the version.
func TestLiveRelease(t *testing.T) {
	w := cloned(t)
	w.runOther("sh", "-ec", `cd "$0"
		git tag --force v9.8.7
		git remote set-url origin https://example.invalid/owner/repo.git
		goreleaser check
		goreleaser build --single-target --output ../released`, contract.Tool)
	w.program = w.dir + "/released"
	if version := w.run(0, "--version"); version != contract.Tool+" v9.8.7\n" {
		t.Error(version)
	}
}
