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
	w.env = append(w.env, "XDG_CACHE_HOME="+os.Getenv("XDG_CACHE_HOME")) // where Go's own cache is
	w.runOther("git", "clone", "--quiet", "file://"+repository, contract.Tool)
	return w
}

// TestLiveInstall installs from a git URL and as a skill, and does the main job with the clone gone.
func TestLiveInstall(t *testing.T) {
	w := cloned(t)
	w.runOther("sh", "-c", "cd "+contract.Tool+" && GOBIN="+w.dir+"/bin go install ./cmd/"+contract.Tool)
	// Later versions of skills need Node 22.
	w.runOther("sh", "-c", "mkdir tool project && npm install --silent --prefix tool skills@1.5.16 && cd project && "+
		"HOME=$PWD/../home DISABLE_TELEMETRY=1 ../tool/node_modules/.bin/skills add ../"+contract.Tool+" --yes --agent claude-code")
	must(t, os.RemoveAll(filepath.Join(w.dir, contract.Tool)))

	w.program = w.dir + "/bin/" + contract.Tool
	installed, _ := filepath.Glob(w.dir + "/project/.claude/skills/*")
	if len(installed) != 1 || filepath.Base(installed[0]) != contract.Tool {
		t.Fatalf("installed %q", installed)
	}
	if out := w.run(0, "lint", installed[0]); !strings.Contains(out, "0 errors, 0 warnings") {
		t.Error(out)
	}
	if out := w.run(0, "suite", "--replay", installed[0]+"/verify.cases"); !strings.Contains(out, "4 cases: 4 pass") || strings.Contains(out, "warning") {
		t.Error(out)
	}
}

// TestLiveRelease checks the release configuration, and that it stamps the version.
func TestLiveRelease(t *testing.T) {
	w := cloned(t)
	w.runOther("sh", "-c", "cd "+contract.Tool+" && git tag --force v9.8.7 && git remote set-url origin https://example.invalid/owner/repo.git && "+
		"goreleaser check && goreleaser build --single-target --output ../released")
	if w.program = w.dir + "/released"; w.run(0, "--version") != contract.Tool+" v9.8.7\n" {
		t.Error(w.run(0, "--version"))
	}
}
