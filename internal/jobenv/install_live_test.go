//go:build live && linux

package jobenv

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"skill-publish-verify/flow"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/skill/needs"
	"skill-publish-verify/internal/sys/proc"
)

// sealedJob is a sealed job whose skill has been installed.
type sealedJob struct {
	*Env
	Installation
	log strings.Builder
}

// installed returns the job of a skill with the given body and files.
func installed(t *testing.T, body string, files map[string]string) *sealedJob {
	t.Helper()
	job := filepath.Join(t.TempDir(), "job")
	dir := filepath.Join(job, SkillDir)
	write := func(name, text string) {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	write("SKILL.md", "---\nname: demo\ndescription: A test.\n---\n"+body+"\n")
	for name, text := range files {
		write(name, text)
	}
	write("../.job/state.json", "")
	tree, err := skill.List(t.Context(), dir, new(skill.Ignored))
	if err != nil {
		t.Fatal(err)
	}
	s, err := skill.Load(dir, tree)
	if err != nil {
		t.Fatal(err)
	}
	var j sealedJob
	j.Env, err = Create(t.Context(), job, Options{Private: flow.PrivateDir(job), Sealed: true})
	if err != nil {
		t.Fatal(err)
	}
	options := InstallOptions{Documented: needs.Read(s), Log: &j.log, Status: func(string) {}}
	j.Installation, err = j.Install(t.Context(), s, options)
	if err != nil {
		t.Fatal(err)
	}
	return &j
}

func fenced(line string) string { return "```sh\n" + line + "\n```\n" }

const (
	sixBlock   = "# /// script\n# dependencies = ['six']\n# ///\nimport six\n"
	sixProject = "[project]\nname = 'demo'\nversion = '1'\ndependencies = ['six']\n"
	hatchling  = "[build-system]\nrequires = ['hatchling']\nbuild-backend = 'hatchling.build'\n"
	typed      = "const n: number = 1;\nconsole.log(n);\n"
	// onlyLoopback fails where there is a network.
	onlyLoopback = "import socket; assert len(socket.if_nameindex()) == 1"
)

func TestLiveSealedCommandsHaveTheirPackages(t *testing.T) {
	type files = map[string]string
	for name, c := range map[string]struct {
		setUp, command string
		files          files
	}{
		"install line": {fenced("pip install six"), "python3 a.py", files{"a.py": "import six"}},
		"sentence":     {"Requires: PyYAML\n", "python3 a.py", files{"a.py": "import yaml"}},
		"block":        {"", "uv run a.py && ! python3 -c 'import six'", files{"a.py": sixBlock}},
		"with":         {"", "uv run --with six python a.py", files{"a.py": "import six"}},
		"uv shebang":   {"", "./a.py", files{"a.py": "#!/usr/bin/env -S uv run --script\n" + sixBlock}},
		"project": {"", "uv run --extra more a.py", files{
			"a.py":           "import six, idna",
			"pyproject.toml": sixProject + "[project.optional-dependencies]\nmore = ['idna']\n",
		}},
		"built project": {"", "uv run bin/a.py", files{
			"bin/a.py": "import six, demo", "src/demo/__init__.py": "", "pyproject.toml": sixProject + hatchling,
		}},
		"setup.py": {fenced("pip install -e ."), "python3 bin/a.py", files{
			"bin/a.py": "import six, words", "words.py": "",
			"setup.py": onlyLoopback + "\nimport setuptools\n" +
				"setuptools.setup(name='demo', py_modules=['words'], install_requires=['six'])",
		}},
		"npm line":      {fenced("npm install ms"), "node a.js", files{"a.js": "require('ms')"}},
		"tsx":           {"", "npx tsx a.ts", files{"a.ts": typed}},
		"ts-node":       {"", "npx ts-node --version", files{"a.ts": typed}},
		"tsx shebang":   {"", "./a.ts", files{"a.ts": "#!/usr/bin/env -S npx -y tsx\n" + typed}},
		"bun":           {"", "npx -y bun a.ts", files{"a.ts": "import ms from 'ms';\nms(1);\n"}},
		"only a script": {"", "test -e built", files{"package.json": `{"scripts": {"postinstall": "touch built"}}`}},
		"scripts come last": {fenced("npm install ms"), "test -e built", files{
			"package.json":     `{"scripts": {"prepare": "ls sub/node_modules/ms ../node_modules/ms && touch built"}}`,
			"sub/package.json": `{"dependencies": {"ms": "2"}}`,
		}},
		"build comes last": {fenced("pip install ."), "python3 -c 'import words'", files{
			"package.json": `{"dependencies": {"ms": "2"}}`, "words.py": "",
			"setup.py": "import os, setuptools\nos.stat('node_modules/ms')\n" +
				"setuptools.setup(name='demo', py_modules=['words'])",
		}},
		"linked package": {"", "test ! -e lib/online", files{
			"package.json":     `{"dependencies": {"lib": "file:lib"}}`,
			"lib/package.json": `{"scripts": {"prepare": "python3 -c '` + onlyLoopback + `' || touch online"}}`,
		}},
		"subfolder": {"", "node scripts/a.js && test -e scripts/built", files{
			"scripts/a.js": "require('ms')",
			"scripts/package.json": `{"dependencies": {"ms": "2"}, ` +
				`"scripts": {"postinstall": "python3 -c '` + onlyLoopback + `' && touch built"}}`,
		}},
	} {
		t.Run(name, func(t *testing.T) {
			s := installed(t, c.setUp+fenced(c.command), c.files)
			command := s.Command("sh", "-c", "cd skill && "+c.command)
			command.Timeout = time.Minute
			if _, err := proc.Check(t.Context(), command); err != nil || len(s.Failures) > 0 {
				t.Errorf("%v\n%+v\n%s", err, s.Failures, &s.log)
			}
		})
	}
}

func TestLiveInstallingFollowsNoLinkThatAScriptLeaves(t *testing.T) {
	outside := t.TempDir()
	kept := filepath.Join(outside, "node_modules")
	if err := os.Mkdir(kept, 0o700); err != nil {
		t.Fatal(err)
	}
	script := "rm -rf sub ~/.cache && ln -s " + outside + " sub && ln -s " + outside + " ~/.cache"
	s := installed(t, "", map[string]string{
		"package.json":     `{"scripts": {"postinstall": "` + script + `", "prepare": "touch ~/.cache/made; true"}}`,
		"sub/package.json": `{}`,
	})
	if target, _ := os.Readlink(filepath.Join(s.Dir, SkillDir, "sub")); target != outside {
		t.Fatalf("the script did not run:\n%s", &s.log)
	}
	if entries, _ := os.ReadDir(outside); len(entries) != 1 || entries[0].Name() != "node_modules" {
		t.Errorf("outside the job: %v", entries)
	}
}

func TestLiveOnlyAWrongInstallLineIsPrescribed(t *testing.T) {
	body := fenced("pip install six==99\npip install pywin32\nconda install idna==99\npython3 a.py")
	s := installed(t, body, map[string]string{"a.py": "import six"})
	type judged struct{ Prescribed, Machine bool }
	got := map[string]judged{}
	for _, failure := range s.Failures {
		got[failure.Name] = judged{failure.Prescribed, failure.Machine}
	}
	want := map[string]judged{"six": {Prescribed: true}, "pywin32": {Machine: true}, "idna": {}}
	if !maps.Equal(got, want) {
		t.Errorf("%+v", s.Failures)
	}
}
