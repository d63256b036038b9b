package observe

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"skill-publish-verify/flow"
	"skill-publish-verify/internal/jobenv"
	"skill-publish-verify/internal/lang/python/venv"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/proc"
)

// job is a job with no sandbox, whose venv has nothing but an interpreter.
type job struct {
	t   testing.TB
	env *jobenv.Env
	log Log
}

func newJob(tb testing.TB, python string, files map[string]string) job {
	tb.Helper()
	interpreter, err := venv.Find(tb.Context(), python)
	if err != nil {
		tb.Fatal(err)
	}
	env := &jobenv.Env{Dir: disk.Resolve(tb.TempDir()), Python: interpreter}
	env.Vars = []string{"PATH=" + filepath.Join(env.Venv(), "bin") + ":" + os.Getenv("PATH"), "HOME=" + env.Dir}
	j := job{t: tb, env: env, log: Log(filepath.Join(flow.PrivateDir(env.Dir), "steps"))}
	j.write("venv/pyvenv.cfg",
		"home = "+filepath.Dir(interpreter.Executable)+"\ninclude-system-site-packages = false\n")
	for name, text := range files {
		j.write(name, text)
	}
	for _, dir := range []string{string(j.log), filepath.Join(env.Venv(), "bin"), env.PythonToolchain().PackageDir} {
		j.must(os.MkdirAll(dir, 0o700))
	}
	j.must(os.Symlink(interpreter.Executable, env.Interpreter()+"3"))
	j.must(Prepare(tb.Context(), env))
	return j
}

func (j job) must(err error) {
	j.t.Helper()
	if err != nil {
		j.t.Fatal(err)
	}
}

func (j job) write(name, text string) {
	j.t.Helper()
	path := filepath.Join(j.env.Dir, name)
	j.must(os.MkdirAll(filepath.Dir(path), 0o700))
	j.must(os.WriteFile(path, []byte(text), 0o700))
}

func (j job) run(line string, untraced bool) Step {
	j.t.Helper()
	step, err := j.log.Run(j.t.Context(), j.env, Call{Argv: []string{"sh", "-c", line}, Untraced: untraced})
	j.must(err)
	return step
}

// unhooked runs a line as a user would.
func (j job) unhooked(line string) proc.Result {
	j.t.Helper()
	result, err := proc.Run(j.t.Context(), j.env.Command("sh", "-c", line))
	j.must(err)
	return result
}

// summary has a line for each process that ran a script of the skill.
func (j job) summary(step Step) string {
	var lines []string
	for _, p := range step.Ran {
		if strings.Contains(p.Script, "/skill/") {
			lines = append(lines, describe(p))
		}
	}
	return strings.NewReplacer(j.env.Dir+"/skill/", "", j.env.Dir+"/", "").Replace(strings.Join(lines, "\n"))
}

func describe(p Process) string {
	var parts []string
	add := func(format string, args ...any) {
		parts = append(parts, strings.Join(strings.Fields(fmt.Sprintf(format, args...)), " "))
	}
	add("%s %s = %d", p.Script, strings.Join(p.ScriptArgs, " "), p.ExitCode)
	if p.Crash != nil {
		at := ""
		for _, frame := range p.Crash.Frames {
			if !frame.Library {
				at = fmt.Sprintf("at %s:%d", frame.File, frame.Line)
			}
		}
		add("crash %s %s %s", p.Crash.Reason, p.Crash.Subject, at)
	}
	if p.Refusal != "" {
		add("refused: %s", p.Refusal)
	}
	for _, load := range p.Loads {
		add("line %d loads %s (%s) %s", load.By.Line, load.Module, load.File, load.Through)
	}
	for _, spawn := range p.Spawns {
		note := ""
		if spawn.NotFound {
			note = "(not found)"
		}
		add("line %d starts %s %s", spawn.By.Line, strings.Join(spawn.Argv, " "), note)
	}
	return strings.Join(parts, "; ")
}

// story is a skill's main script, a line that runs it, and the summary that is expected with and without a trace.
type story struct{ name, source, line, want string }

// check also holds each story to the output and status that it has when nothing observes it.
func check(t *testing.T, python, script, usual string, files map[string]string, stories []story) {
	t.Helper()
	for _, s := range stories {
		t.Run(s.name, func(t *testing.T) {
			t.Parallel()
			j := newJob(t, python, files)
			j.write(script, s.source)
			line := strings.ReplaceAll(s.line, "RUN", usual)
			plain := j.unhooked(line)
			for _, untraced := range []bool{false, true} {
				step := j.run(line, untraced)
				if got := j.summary(step); got != s.want {
					t.Errorf("untraced: %v\n got %s\nwant %s\n%s", untraced, got, s.want, step.Output())
				}
				sameOutput := step.Stdout == plain.Stdout.String() && step.Stderr == plain.Stderr.String()
				if step.ExitCode != plain.ExitCode || !sameOutput {
					t.Errorf("observed: %d\n%s\nunobserved: %d\n%s\n%s",
						step.ExitCode, step.Output(), plain.ExitCode, plain.Stdout, plain.Stderr)
				}
			}
		})
	}
}
