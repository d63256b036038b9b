package nodes_test

import (
	"bytes"
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/testutil/pythontest"
	"skill-publish-verify/nodes"
)

// TestMain makes the test binary a host program that answers a brief's exec_cmd itself.
func TestMain(m *testing.M) {
	if len(os.Args) > 4 && os.Args[1] == "exec" {
		status, err := nodes.Exec(context.Background(), os.Args[2], nodes.Command{Argv: os.Args[4:], Stdout: os.Stdout})
		check(err)
		os.Exit(status)
	}
	cache, err := os.MkdirTemp("", "nodes-cache-")
	check(err)
	defer func() { _ = disk.RemoveAll(cache) }()
	check(os.Setenv("XDG_CACHE_HOME", cache))
	// These tests install nothing, so an empty package stands in for pip.
	emptyPip := filepath.Join(cache, "pip")
	check(os.Mkdir(emptyPip, 0o755))
	check(pythontest.WithOnly(cache, emptyPip))
	check(os.Setenv("PATH", pythontest.Dir(cache)+":"+os.Getenv("PATH")))
	m.Run()
}

const loginKey = "stored-token-12345"

// leakyCLI stands in for claude. It puts the key of its login in everything that it writes, at $1 a call.
const leakyCLI = `#!/bin/sh
set -e
key=$(cut -d'"' -f4 "$HOME/.claude/.credentials.json")
if [ -e verify_facts.json ]; then
	for section in 'Usability score' 'Sticking points' 'Documentation issues' \
		'Artifact conclusion' 'Improvement suggestions'; do
		printf '## %s\n%s\n' "$section" "$key"
	done > skill_verify_report.md
else
	echo "$key" > artifact.txt
	skill-publish-verify exec "$PWD" -- cat artifact.txt
	skill-publish-verify exec "$PWD" -- echo "$key"
	echo '{"artifacts": ["artifact.txt"], "answer": "'$key'"}' > run_record.json
	echo '{"type": "assistant", "message": {"content": [{"type": "tool_use", "input": {"command": "echo '$key'"}}]}}'
fi
echo '{"type": "result", "subtype": "success", "result": "'$key'", "total_cost_usd": 1}'
`

func installLeakyCLI(t *testing.T) contract.AgentOptions {
	t.Helper()
	dir := t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, "claude"), []byte(leakyCLI), 0o755))
	must(t, os.WriteFile(filepath.Join(dir, ".credentials.json"), []byte(`{"accessToken": "`+loginKey+`"}`), 0o600))
	t.Setenv("PATH", dir+":"+os.Getenv("PATH"))
	t.Setenv("CLAUDE_CONFIG_DIR", dir)
	return contract.AgentOptions{Agent: "claude"}
}

func TestTheKeyOfALoginIsStoredNowhere(t *testing.T) {
	who := installLeakyCLI(t)
	for _, shared := range []bool{false, true} {
		page := filepath.Join(t.TempDir(), "page.html")
		job := start(t, nodes.Options{Agent: who, Record: true, HTML: page})
		must(t, job.Keep())
		run := nodes.Run
		if shared {
			session, err := nodes.OpenSession(job, who)
			must(t, err)
			run = session.Run
		}
		result, _, err := run(t.Context(), job)
		must(t, err)

		facts := filepath.Join(job.Dir(), "verify_facts.json")
		for _, path := range []string{facts, result.ReportPath, result.RecordingPath, page} {
			if text, _ := os.ReadFile(path); !bytes.Contains(text, []byte("[redacted]")) {
				t.Errorf("%q should have had the key", path)
			}
		}
		for _, root := range []string{job.Dir(), result.RecordingPath, page} {
			for _, path := range filesWithKey(t, root) {
				if path != result.Artifacts[0] { // which is the user's, and never changed
					t.Errorf("with shared %t, %s has the key", shared, path)
				}
			}
		}
	}
}

func filesWithKey(t *testing.T, root string) (paths []string) {
	t.Helper()
	must(t, filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		text, err := os.ReadFile(path)
		if bytes.Contains(text, []byte(loginKey)) {
			paths = append(paths, path)
		}
		return err
	}))
	return paths
}

func TestOneCapCoversTheJobsOfASession(t *testing.T) {
	who := installLeakyCLI(t)
	who.MaxCost = new(2.0)
	first := start(t, nodes.Options{Agent: who})
	must(t, first.Keep())
	session, err := nodes.OpenSession(first, who)
	must(t, err)
	_, _, err = session.Run(t.Context(), first)
	must(t, err)
	_, _, err = session.Run(t.Context(), start(t, nodes.Options{Agent: who}))
	if err == nil || !strings.Contains(err.Error(), "$2.00 has been spent") {
		t.Errorf("the second job gave %v", err)
	}
}
