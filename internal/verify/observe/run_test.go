package observe

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"skill-publish-verify/internal/jobenv"
	"skill-publish-verify/internal/sys/secret"
)

func TestNoPieceOfASecretIsLeftAtACut(t *testing.T) {
	// The length does not divide that of the kept ends, so both cuts fall inside a copy.
	t.Setenv("KEY", strings.Repeat("Q", 37))
	log := Log(t.TempDir())
	env := &jobenv.Env{Dir: t.TempDir(), Vars: []string{"PATH=/usr/bin:/bin"}, Pass: []string{"KEY"}}
	if _, err := log.Run(t.Context(), env, Call{Argv: []string{"sh", "-c", `yes "$KEY" | head -n 5000`}}); err != nil {
		t.Fatal(err)
	}
	steps, err := log.Steps(env)
	if err != nil || len(steps) != 1 ||
		!strings.Contains(steps[0].Stdout, "bytes cut") || strings.Contains(steps[0].Stdout, "Q") {
		t.Errorf("%d steps, %v", len(steps), err)
	}
}

func TestSecretsAreRedactedInAllThatRan(t *testing.T) {
	t.Setenv("KEY", `hush\hush`)
	j := newJob(t, "", map[string]string{
		"skill/a.py": "import os, subprocess\nsubprocess.run(['true', os.environ['KEY']])\nopen(os.environ['KEY'])\n",
		"mine.py":    `# hush\hush`,
	})
	j.env.Pass = []string{"KEY"}
	for _, untraced := range []bool{false, true} {
		step := j.run(`python3 mine.py; COPY=$KEY python3 skill/a.py "$KEY"; true &`, untraced)
		ran, err := json.Marshal(step.Ran)
		j.must(err)
		reported, _ := os.ReadFile(reportFile(j.env, step.ID))
		leaks := bytes.Contains(append(ran, reported...), []byte("hush"))
		if leaks || !strings.Contains(j.summary(step), "no_file [redacted:KEY]") {
			t.Errorf("%s\n%s", ran, reported)
		}
	}
}

func TestACrashAfterTheStepEndedIsAdded(t *testing.T) {
	for _, untraced := range []bool{false, true} {
		j := newJob(t, "", map[string]string{"skill/a.py": "open('go').read()\n1 / 0\n"})
		fifo := filepath.Join(j.env.Dir, "go")
		j.must(syscall.Mkfifo(fifo, 0o600))
		j.run("python3 skill/a.py >/dev/null 2>&1 &", untraced)
		j.must(os.WriteFile(fifo, nil, 0o600))
		got := ""
		for start := time.Now(); got != "a.py = 1; crash at a.py:2"; time.Sleep(10 * time.Millisecond) {
			steps, err := j.log.Steps(j.env)
			j.must(err)
			got = j.summary(steps[0])
			if time.Since(start) > 20*time.Second {
				t.Fatalf("untraced: %v; got %s", untraced, got)
			}
		}
	}
}

func TestAJobThatWasNeverPreparedGetsItsHooks(t *testing.T) {
	j := newJob(t, "", map[string]string{"skill/a.py": "1 / 0\n"})
	j.must(os.RemoveAll(filepath.Dir(j.env.HooksStamp())))
	if got := j.summary(j.run("python3 skill/a.py 2>/dev/null | cat", true)); got != "a.py = 1; crash at a.py:1" {
		t.Error(got)
	}
}

func TestAReportThatCannotBeWrittenOrReadDoesNoHarm(t *testing.T) {
	j := newJob(t, "", map[string]string{"skill/a.py": "print('fine')\n"})
	for _, damage := range []string{`rm "$R"; mkdir "$R"`, `echo '{"pid": 1, "end": {}} {' > "$R"`} {
		step := j.run("R=$SKILL_VERIFY_REPORT; "+damage+"; python3 skill/a.py", true)
		if step.Output() != "fine\n\n" || j.summary(step) != "a.py = 0" {
			t.Errorf("%s: %s\n%s", damage, j.summary(step), step.Output())
		}
	}
}

func TestAnIndexCredentialIsRedactedInALateReport(t *testing.T) {
	j := newJob(t, "", map[string]string{"skill/a.py": ""})
	j.env.Credentials = []string{"index-password"}
	step := j.run("true &", true)
	late := `{"pid": 9, "start": {"dir": ".", "script": "skill/a.py", "script_args": ["index-password"]}}`
	j.must(os.WriteFile(reportFile(j.env, step.ID), []byte(late+"\n"), 0o600))
	steps, err := j.log.Steps(j.env)
	j.must(err)
	if got := j.summary(steps[0]); got != "a.py "+secret.Hidden+" = -1" {
		t.Error(got)
	}
}

func TestAKeyThatAScriptExportsIsKeptAsAHash(t *testing.T) {
	res := newResolver(&jobenv.Env{Dir: t.TempDir()})
	got := res.vars([]string{"A_TOKEN=fetched", "A_TOKEN=fetched", "A_TOKEN=other", "A_TOKEN=", "MODE=fast"})
	if strings.Contains(got[0], "fetched") || got[0] != got[1] || got[0] == got[2] ||
		got[3] != "A_TOKEN=" || got[4] != "MODE=fast" {
		t.Error(got)
	}
}

func TestAProcessThatRestartsItselfAndIsKilledKeepsItsScript(t *testing.T) {
	j := newJob(t, "", map[string]string{"skill/a.py": "import os, subprocess, sys\nif len(sys.argv) == 1:\n" +
		"    subprocess.run([sys.executable, __file__, 'child'])\n    os.kill(os.getpid(), 9)\n"})
	for _, untraced := range []bool{false, true} {
		if got := j.summary(j.run("python3 skill/a.py | cat", untraced)); strings.Count(got, "\n") != 1 {
			t.Errorf("untraced: %v; want both processes, got %s", untraced, got)
		}
	}
}

func TestACopyTooLargeToKeepHasTheHashOfItsOriginal(t *testing.T) {
	source := strings.Repeat("# line\n", maxCode)
	j := newJob(t, "", map[string]string{"skill/a.py": source, "copy.py": source})
	want := HashOf(filepath.Join(j.env.Dir, "skill/a.py"))
	for _, step := range []Step{j.run("python3 copy.py", true), Infer(j.env, "python3 copy.py", "", nil)} {
		if got := step.Ran[len(step.Ran)-1].ScriptHash; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestNoSourceIsReadForAReportThatHasNoRoom(t *testing.T) {
	res := newResolver(&jobenv.Env{Dir: t.TempDir()})
	step := Step{Ran: slices.Repeat([]Process{{Script: "a.sh"}}, maxProcesses)}
	m := merger{resolver: res, step: &step, taken: map[int]bool{}}
	if at := m.place(&report{pid: 9}); at != -1 || step.Omitted != 1 || len(res.heads) > 0 {
		t.Errorf("placed at %d, with %d omitted and %d sources read", at, step.Omitted, len(res.heads))
	}
}
