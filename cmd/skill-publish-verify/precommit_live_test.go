//go:build live

package main

import (
	"path/filepath"
	"testing"
)

// TestLivePreCommit has the real pre-commit build the hooks from a copy of this checkout, and run them.
func TestLivePreCommit(t *testing.T) {
	w := newWorkspace(t)
	w.useRealGo()
	source, err := filepath.Abs("../..")
	must(t, err)
	// With -trimpath, a build in another folder finds what the action's test compiled.
	w.setenv("SOURCE="+source, "PRE_COMMIT_HOME="+w.dir+"/cache", "GOFLAGS=-trimpath -buildvcs=false", "CGO_ENABLED=0")
	w.expect(0, `mkdir tool; cp -R "$SOURCE"/{.pre-commit-hooks.yaml,go.mod,go.sum,cmd,contract,flow,internal,nodes} tool
		cd tool; git init -q; git add .; git commit -qm tool; git tag v1
		pre-commit validate-manifest .pre-commit-hooks.yaml`)

	w.scriptSkill("repo/skills/good", "print('made')\n")
	w.scriptSkill("repo/skills/old", "import yaml\n")
	w.write("repo/.pre-commit-config.yaml",
		"repos:\n- repo: "+w.dir+"/tool\n  rev: v1\n  hooks: [{id: skill-lint}, {id: skill-smoke}]\n")
	w.expect(0, "cd repo; git init -q; git add .; git commit -qm skills; pre-commit install")

	// A commit is checked for the skills that it touches, and no others.
	w.expect(0, "cd repo; echo Notes > NOTES.md; git add .; git commit -m notes", "Passed")
	w.expect(0, "cd repo; echo >> NOTES.md; echo >> skills/good/scripts/make.py; git commit -am good", "Passed")
	w.scriptSkill("repo/verify.cases/flawed", "import yaml\n")
	w.expect(0, "cd repo; echo text > notes.zip; git add .; git commit -m cases", "Skipped")
	w.expect(1, "cd repo; echo >> skills/old/scripts/make.py; git commit -am old",
		"undeclared_import", "1 skill: 1 fail")
	w.expect(1, "cd repo; pre-commit run skill-smoke --hook-stage manual --all-files",
		"missing_module", "1 pass, 1 fail")
}
