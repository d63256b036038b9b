//go:build live && linux

package main

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"skill-publish-verify/contract"
)

// mountsWrapper runs a shell line in a mount namespace of its own, and then the program there as a user.
const mountsWrapper = `#!/bin/sh
exec /usr/bin/unshare -m /bin/sh -ec '
C=$HOME/.cache/skill-publish-verify; P=$PATH; PATH=/usr/bin:/bin
readonly_mount() { mount --bind "$1" "$1"; mount -o remount,bind,ro "$1"; }
small() { mount -t tmpfs -o size=$1,uid=%[1]d,mode=700 small "$2"; }
%[2]s
exec setpriv --reuid %[1]d --regid %[1]d --clear-groups env PATH="$P" $INSIDE %[3]s "$@"' sh "$@"
`

// after returns c with a program that first runs a shell line as root. What that mounts, no other process sees.
func (c *confined) after(t *testing.T, line string) *workspace {
	t.Helper()
	w := *c.workspace
	w.TB = t
	w.user = nil
	w.program = t.TempDir() + "/wrapper"
	w.write(w.program, fmt.Sprintf(mountsWrapper, c.uid, line, c.program))
	must(t, os.Chmod(w.program, 0o700))
	return &w
}

func needRoot(t *testing.T) {
	t.Helper()
	if os.Geteuid() != 0 {
		t.Skip("only root can mount, and act as two users")
	}
}

func TestLiveNoExecWorkRoot(t *testing.T) {
	needRoot(t)
	c := newConfined(t, nobody)
	c.write("tasks.json", `[{"skill": "demo", "task": "Show it.", "expect": ["it"]}]`)
	w := c.after(t, `mkdir -p jobs; mount -t tmpfs -o noexec,mode=700,uid=65534 none jobs`)
	for _, args := range [][]string{
		{"case.json"},
		{"lint", "--json", "--install", "demo"},
		{"check", "--json", "--tasks", "tasks.json", "--skills-dir", "."},
	} {
		failure := envelopeOf[any](t, w.run(1, args...)).Error
		if failure.Code != contract.CodeIsolate || !strings.Contains(failure.Message, "noexec") ||
			!strings.Contains(failure.Message, "--work-root") {
			t.Errorf("%v: %+v", args, failure)
		}
	}
}

// The sandbox has a /dev of its own, in which the shared pip must still be found.
func TestLiveCacheInSharedMemory(t *testing.T) {
	cache, err := os.MkdirTemp("/dev/shm", "verify-")
	must(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(cache) })
	w := newWorkspace(t)
	w.skill()
	w.setenv("XDG_CACHE_HOME=" + cache)
	job := w.start("--sandbox", "bwrap").WorkDir
	if version := w.run(0, "exec", job, "--", "pip", "--version"); !strings.Contains(version, cache) {
		t.Error(version)
	}
}

func TestLiveUnusableCaches(t *testing.T) {
	needRoot(t)
	for _, uid := range []int{0, nobody} {
		t.Run(fmt.Sprint("uid_", uid), func(t *testing.T) {
			t.Parallel()
			c := newConfined(t, uid)
			// npm takes an archive through its cache, and this one does not fit on a small disk.
			c.runOther("sh", "-ec", `cd demo; rm scripts/run.py; head -c 300000 /dev/urandom >mine/data
				tar czf mine.tgz mine; rm -r mine`)
			c.skill("package.json", `{"dependencies": {"mine": "file:mine.tgz"}}`, "main.py", "import alpha",
				"SKILL.md", defaultFiles["demo/SKILL.md"]+"Run `pip install -r requirements.txt` and `npm install`.\n")
			outer := c.start("--sandbox", "landlock").WorkDir // which also fills the cache
			for name, line := range map[string]string{
				"read_only":           `readonly_mount $C`,
				"read_only_downloads": `readonly_mount $C/downloads/uv; readonly_mount $C/downloads/npm`,
				"full":                `small 4k $C; head -c 4096 /dev/zero >$C/filler`,
				"nearly_full":         `small 64k $C`,
				"full_downloads":      `small 4k $C/downloads`,
				"noexec":              `mount --bind $C $C; mount -o remount,bind,noexec $C`,
				"another_owner":       `mount -t tmpfs -o uid=1234,mode=700 other $C`,
				"another_owners_home": `mount -t tmpfs -o uid=1234,mode=750 other $HOME/.cache`,
				"another_owners_part": `mount -t tmpfs -o uid=1234,mode=700 other $C/downloads/npm`,
				"no_home":             `export PIP_CONFIG_FILE=$HOME/pip.conf; unset HOME`,
				"in_landlock": fmt.Sprintf(`INSIDE="%s exec %s -- env -C $PWD HOME=$HOME PATH=$P `+
					`SKILL_VERIFY_WORK_ROOT=$SKILL_VERIFY_WORK_ROOT"`, c.program, outer),
			} {
				c.write(c.home+"/pip.conf", "[global]\nno-index = true\nfind-links = "+c.home+"/wheels\n")
				for _, sandbox := range []string{"bwrap", "landlock", "off"} {
					if name == "in_landlock" && sandbox == "bwrap" {
						sandbox = "auto" // Landlock forbids mounts
					}
					t.Run(name+"/"+sandbox, func(t *testing.T) { checkHealthyJob(c.after(t, line), sandbox) })
				}
			}
		})
	}
}

func checkHealthyJob(w *workspace, sandbox string) {
	w.Helper()
	brief := w.start("--sandbox", sandbox)
	if len(brief.Installed) != 1 || len(brief.InstalledNode) != 1 {
		w.Fatalf("installed %v and %v, skipped %v", brief.Installed, brief.InstalledNode, brief.Skipped)
	}
	w.run(0, "exec", brief.WorkDir, "--", "sh", "-ec", "python3 skill/main.py; pip --version")
	w.write(brief.RunRecordFile, `{"artifacts": [], "answer": "Done."}`)
	report := decode[contract.ReportBrief](w, w.run(contract.ExitToAgent, "--resume", brief.WorkDir))
	if report.Verdict != contract.VerdictPass || len(report.Findings) > 0 {
		w.Errorf("%s, with %+v", report.Verdict, report.Findings)
	}
}
