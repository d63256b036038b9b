//go:build live && linux

package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"skill-publish-verify/contract"
)

const nobody = 65534

// confined is a workspace with a home outside /tmp, used as a given user.
type confined struct {
	*workspace
	home string
	uid  int
}

func newConfined(t *testing.T, uid int) *confined {
	t.Helper()
	c := &confined{workspace: newWorkspace(t), uid: uid}
	var err error
	c.home, err = os.MkdirTemp("/var/tmp", "verify-home-")
	must(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(c.home) })

	// The programs live in that home, and Python behind a version manager's shim there.
	for _, name := range []string{contract.Tool, "uv"} {
		path, err := exec.LookPath(name)
		must(t, err)
		data, err := os.ReadFile(path)
		must(t, err)
		c.write(c.home+"/.local/bin/"+name, string(data))
		must(t, os.Chmod(c.home+"/.local/bin/"+name, 0o755))
	}
	c.runOther("sh", "-c", `v=$0/.pyenv/versions/3; n=$(basename "$(readlink -f /usr/bin/python3)")
		mkdir -p $v/bin $v/lib $0/.pyenv/shims && cp /usr/bin/$n $v/bin/ && cp -r /usr/lib/$n $v/lib/
		printf '#!/bin/sh\nexec %s "$@"\n' $v/bin/$n >$0/.pyenv/shims/python3 && chmod +x $0/.pyenv/shims/python3`, c.home)
	c.write(c.home+"/secret", "x")
	c.write(c.home+"/.local/share/secret", "x")
	must(t, writeWheel(c.home+"/wheels", "alpha", "alpha"))
	must(t, writeWheel(c.home+"/wheels", "beta", "beta"))
	must(t, writeWheel(c.home+"/wheels", "gamma", "gamma"))
	c.write(c.home+"/.config/pip/pip.conf", "[global]\nno-index = true\nfind-links = ~/wheels\n")
	c.skill("requirements.txt", "alpha", "scripts/run.py", fmt.Sprintf("open(%q, 'w')", c.home+"/probed"),
		"package.json", `{"dependencies": {"mine": "file:mine"}}`,
		"mine/package.json", `{"name": "mine", "version": "1.0.0"}`, "mine/index.js", "")
	c.runOther("chown", "-R", fmt.Sprint(uid), c.home, c.dir)

	path := []string{c.home + "/.pyenv/shims", c.home + "/.local/bin"}
	for _, program := range []string{"bwrap", "npm", "chromium"} {
		found, err := exec.LookPath(program)
		must(t, err)
		path = append(path, filepath.Dir(found))
	}
	c.program = c.home + "/.local/bin/" + contract.Tool
	c.env = []string{"HOME=" + c.home, "PATH=" + strings.Join(path, ":"), "SKILL_VERIFY_WORK_ROOT=" + c.dir + "/jobs"}
	if uid != os.Geteuid() {
		c.user = &syscall.Credential{Uid: uint32(uid), Gid: uint32(uid)}
	}
	return c
}

// succeeds reports whether a shell line does under exec.
func (c *confined) succeeds(job, line string) bool {
	cmd := c.command("exec", "--timeout", "120", job, "--", "sh", "-ec", line)
	code := exitCodeOf(c, cmd.Run())
	c.Logf("%s: exit %d\n%.600s", line, code, cmd.Stderr)
	return code == 0
}

func TestLiveSandboxes(t *testing.T) {
	users := []int{os.Geteuid()}
	if os.Geteuid() == 0 {
		users = append(users, nobody)
	}
	for _, uid := range users {
		for _, sandbox := range []string{"bwrap", "landlock"} {
			t.Run(fmt.Sprintf("%s/uid_%d", sandbox, uid), func(t *testing.T) {
				t.Parallel()
				checkSandbox(t, newConfined(t, uid), sandbox)
			})
		}
	}
}

func checkSandbox(t *testing.T, c *confined, sandbox string) {
	t.Helper()
	other := c.start("--sandbox", sandbox, "--no-install")
	brief := c.start("--sandbox", sandbox)
	if len(brief.Installed) != 1 || len(brief.InstalledNode) != 1 || *brief.Preflight.SchemaExitCode == 0 {
		t.Errorf("installed %v and %v, skipped %v; the probe exited with %d",
			brief.Installed, brief.InstalledNode, brief.Skipped, *brief.Preflight.SchemaExitCode)
	}
	// Chromium will not start as root with its own sandbox.
	chromium := "chromium --headless --disable-gpu --disable-background-networking --disable-component-update" +
		" --disable-sync --no-first-run --host-resolver-rules='MAP * ~NOTFOUND'"
	if c.uid == 0 {
		chromium += " --no-sandbox"
	}
	weak := sandbox == "landlock"
	for line, want := range map[string]bool{
		`python3 -c "import sys, alpha; assert '.pyenv' in sys.base_prefix"`:                                   true,
		`pip install beta && uv pip install gamma && python -c "import beta, gamma"`:                           true,
		`npm install -g --offline ./skill/mine && cd skill && node -e 'require("mine")'`:                       true,
		`python3 -c "import multiprocessing as m; assert m.Pool(2).map(abs, [-1]) == [1]; m.Manager().list()"`: true,
		`echo '<p>hi' >p.html; ` + chromium + ` --screenshot=p.png p.html; test -s p.png`:                      true,
		`f=$(mktemp /tmp/verify-XXXXXX); mv $f $TMPDIR/; rm $(mktemp /dev/shm/verify-XXXXXX); echo >/dev/null`: true,

		"touch " + c.home + "/escaped":                                          false,
		"touch " + c.home + "/.local/bin/escaped":                               false,
		"touch /var/tmp/" + filepath.Base(c.home) + "-escaped":                  false,
		`touch "$(dirname "$(python -c 'import pip; print(pip.__file__)')")/x"`: false,
		"touch " + c.home + "/.cache/" + contract.Tool + "/downloads/x":         false,

		"cat " + c.home + "/secret":              weak,
		"cat " + c.home + "/.local/share/secret": weak,
		"cat " + other.BriefPath:                 weak,
		"cat " + c.dir + "/demo/SKILL.md":        weak,
		"touch .job/x":                           weak,
	} {
		if got := c.succeeds(brief.WorkDir, line); got != want {
			t.Errorf("%s: succeeded is %v", line, got)
		}
	}
	c.write(brief.RunRecordFile, `{"artifacts": ["p.png"]}`)
	report := decode[contract.ReportBrief](t, c.run(2, "--resume", brief.WorkDir))
	findings, _ := json.Marshal(report.Findings)
	blocked := `"write_blocked","severity":"warning","subject":"` + c.home + `/escaped"`
	if report.Sandbox != sandbox || !bytes.Contains(findings, []byte(blocked)) ||
		bytes.Contains(findings, []byte("wrote_home")) {
		t.Errorf("sandbox %s, findings %s", report.Sandbox, findings)
	}
}
