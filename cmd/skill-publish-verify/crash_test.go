package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"skill-publish-verify/contract"
)

// killAfter runs the program and kills it after a delay. It returns whatever was printed.
func (w *workspace) killAfter(delay time.Duration, args ...string) string {
	cmd := w.command(args...)
	must(w, cmd.Start())
	timer := time.AfterFunc(delay, func() { _ = cmd.Process.Kill() })
	defer timer.Stop()
	_ = cmd.Wait()
	return fmt.Sprint(cmd.Stdout)
}

// runThroughKills starts or resumes the job again and again, and kills it each time
// a little later, until one call gets through. It returns what that call printed.
func (w *workspace) runThroughKills(random *rand.Rand) string {
	for delay := time.Millisecond; ; delay += time.Duration(random.Int64N(int64(delay)/3)) + 1 {
		args := []string{"case.json"}
		if jobs := w.jobs(); len(jobs) > 0 {
			args = []string{"--resume", jobs[0]}
		}
		if printed := w.killAfter(delay, args...); strings.HasSuffix(printed, "\n") {
			return printed
		}
	}
}

func TestKilledAnywhereEndsTheSame(t *testing.T) {
	t.Parallel()
	seeds := []uint64{1, 2}
	if plainMachine {
		seeds = []uint64{0, 1, 2, 3, 4, 5}
	}
	for _, seed := range seeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			random := rand.New(rand.NewPCG(seed, 1))
			installs := seed < 2
			w := memoryWorkspace(t)
			if installs {
				w = newWorkspace(t)
			}
			w.skill("scripts/run.py", "print('{}')")
			w.start() // fills the cache
			must(t, os.RemoveAll(w.dir+"/jobs"))
			if installs {
				must(t, writeWheel(w.dir+"/wheels", "alpha", "alpha"))
				w.skill("requirements.txt", "alpha")
			}

			printed := w.runThroughKills(random)
			brief := decode[contract.RunBrief](t, printed)
			job := brief.WorkDir
			ready := brief.Node == "agent_run" && len(brief.Skipped) == 0 && *brief.Preflight.SchemaExitCode == 0
			if !ready || len(w.jobs()) != 1 {
				t.Fatalf("first call: %s", printed)
			}
			if installs {
				w.runOther(brief.Python, "-c", "import alpha")
			}

			w.write(job+"/out/site/a.txt", "a")
			w.write(brief.RunRecordFile, `{"artifacts": ["out/site"]}`)
			second := decode[contract.ReportBrief](t, w.runThroughKills(random))

			w.write(second.ReportFile, validReport())
			end := envelopeOf[contract.Result](t, w.runThroughKills(random))
			if !end.OK || !slices.Equal(end.Data.Artifacts, []string{job + "/out/site"}) {
				t.Fatalf("last call: %+v", end)
			}
			_ = w.command("--resume", job).Run() // in case the kill came just after the envelope
			if got := filesIn(job); !slices.Equal(got, []string{"out/site/a.txt", "skill_verify_report.md"}) {
				t.Errorf("left %q", got)
			}
			if report := w.read(second.ReportFile); strings.Count(report, "Verified facts") != 1 {
				t.Errorf("the report:\n%s", report)
			}
		})
	}
}

func TestKilledReplayStartsOver(t *testing.T) {
	t.Parallel()
	w := memoryWorkspace(t)
	w.skill()
	job := w.start("--record").WorkDir
	w.run(0, "exec", job, "--", "sh", "-c", "mkdir out/new && echo a >out/a.txt && sleep 0.5")
	w.write(job+"/run_record.json", `{"artifacts": ["out/a.txt"]}`)
	w.run(2, "--resume", job)
	must(t, os.RemoveAll(job))

	cmd := w.command("case.json", "--replay")
	must(t, cmd.Start())
	eventually(t, "the step", func() bool { return len(w.jobs()) > 0 && len(filesIn(w.jobs()[0]+"/out")) > 0 })
	_ = cmd.Process.Kill()
	if err := cmd.Wait(); err != nil { // or else it was through already
		w.run(0, "--resume", w.jobs()[0])
	}
	if got := filesIn(w.jobs()[0]); !slices.Equal(got, []string{"out/a.txt", "skill_verify_report.md"}) {
		t.Errorf("left %q", got)
	}
}

// holdsLock reports whether some process holds a lock on the file at path,
// which tells that it is alive whatever namespace it is in.
func holdsLock(path string) bool {
	f, err := os.Open(path)
	if err != nil {
		return false
	}
	defer f.Close()
	return syscall.Flock(int(f.Fd()), syscall.LOCK_SH|syscall.LOCK_NB) != nil
}

// stubborn locks a file, starts a child that shares the lock, and ignores SIGTERM.
const stubborn = `import fcntl, os, signal, sys, time
if os.path.exists("alive"):
    sys.exit()
signal.signal(signal.SIGTERM, signal.SIG_IGN)
f = open("alive", "w")
fcntl.flock(f, fcntl.LOCK_EX)
if os.fork() == 0:
    if sys.platform == "linux":
        os.setsid()
    open("ready", "w").close()
time.sleep(120)
`

func TestSignalsLeaveNoChild(t *testing.T) {
	t.Parallel()
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGKILL} {
		t.Run(signal.String(), func(t *testing.T) {
			t.Parallel()
			w := memoryWorkspace(t)
			w.skill("scripts/run.py", stubborn)
			cmd := w.command("case.json")
			must(t, cmd.Start())
			eventually(t, "the probe", func() bool { return len(w.jobs()) > 0 && exists(w.jobs()[0]+"/skill/ready") })
			job := w.jobs()[0]

			second := envelopeOf[any](t, w.run(1, "--resume", job))
			if second.Error.Code != contract.CodeLocked || !second.Error.Retryable {
				t.Errorf("a second runner got %+v", second.Error)
			}
			if out := w.run(0, "clean", "--older-than", "0"); !strings.Contains(out, "Removed 0") {
				t.Errorf("clean on a running job:\n%s", out)
			}
			if out := w.run(0, "status"); !strings.Contains(out, "running") {
				t.Errorf("status of a running job:\n%s", out)
			}

			must(t, cmd.Process.Signal(signal))
			code := exitCodeOf(t, cmd.Wait())
			if signal != syscall.SIGKILL {
				e := envelopeOf[any](t, fmt.Sprint(cmd.Stdout)).Error
				saysHowToResume := strings.Contains(fmt.Sprint(cmd.Stderr), "--resume "+job)
				if code != 1 || e.Code != contract.CodeInterrupted || !saysHowToResume {
					t.Errorf("exit %d, %+v\n%s", code, e, cmd.Stderr)
				}
				eventually(t, "the children to end", func() bool { return !holdsLock(job + "/skill/alive") })
			}
			if out := w.run(0, "status"); !strings.Contains(out, "interrupted") {
				t.Errorf("status:\n%s", out)
			}
			w.run(2, "--resume", job)
			eventually(t, "the resume to end what a kill left", func() bool { return !holdsLock(job + "/skill/alive") })
		})
	}
}

// delivered returns a job with one artifact whose run record is waiting to be read.
func (w *workspace) delivered() (job string) {
	w.skill()
	job = w.start().WorkDir
	w.write(job+"/a.txt", "a")
	w.write(job+"/run_record.json", `{"artifacts": ["a.txt"]}`)
	return job
}

func (w *workspace) checkEnd(job string) {
	w.Helper()
	if got := filesIn(job); !slices.Equal(got, []string{"a.txt", "skill_verify_report.md"}) {
		w.Errorf("left %q", got)
	}
	if report := w.read(job + "/skill_verify_report.md"); !strings.HasPrefix(report, validReport()) {
		w.Errorf("the report is %q", report)
	}
}

func TestRacingResumesFinishOnce(t *testing.T) {
	t.Parallel()
	w := memoryWorkspace(t)
	for range 5 {
		job := w.delivered()
		w.run(2, "--resume", job)
		w.write(job+"/skill_verify_report.md", validReport())
		var racers []*exec.Cmd
		for range 8 {
			racers = append(racers, w.command("--resume", job))
			must(t, racers[len(racers)-1].Start())
		}
		codes := map[int]int{}
		for _, racer := range racers {
			codes[exitCodeOf(t, racer.Wait())]++
		}
		if codes[0] != 1 || codes[2] != 0 {
			t.Errorf("exit codes: %v", codes)
		}
		w.checkEnd(job)
	}
}

// A limit of zero on file size makes every write fail, as on a full disk, and needs no privileges.
func TestFullDiskLosesNothing(t *testing.T) {
	t.Parallel()
	w := memoryWorkspace(t)
	job := w.delivered()
	resumeOnFullDisk := func() {
		cmd := exec.Command("sh", "-c", `trap "" XFSZ; ulimit -f 0; exec "$@"`, "sh", contract.Tool, "--resume", job)
		cmd.Env = w.env
		out, _ := cmd.Output()
		e := envelopeOf[any](t, string(out)).Error
		if e == nil || !e.Retryable || !strings.Contains(e.Message, "disk is full") {
			t.Fatalf("on a full disk: %s", out)
		}
	}
	resumeOnFullDisk()
	w.run(2, "--resume", job)
	w.write(job+"/skill_verify_report.md", validReport())
	resumeOnFullDisk()

	if runtime.GOOS == "linux" { // nor is a result lost that could not be printed
		full, err := os.OpenFile("/dev/full", os.O_WRONLY, 0)
		must(t, err)
		defer full.Close()
		cmd := w.command("--resume", job)
		cmd.Stdout = full
		if exitCodeOf(t, cmd.Run()) != 1 {
			t.Error("an unwritable stdout is not a runtime error")
		}
	}
	w.run(0, "--resume", job)
	w.checkEnd(job)
}
