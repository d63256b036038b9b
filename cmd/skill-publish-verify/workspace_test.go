package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/verify/submission"
)

// defaultFiles are a case and its skill, which every script and most workspaces start with.
var defaultFiles = map[string]string{
	"case.json":     `{"skill_path": "demo", "demand": "Show it."}`,
	"demo/SKILL.md": "---\nname: demo\ndescription: Shows a thing. Use in tests.\n---\nAnswer politely.\n",
}

// workspace is a directory to run the program in, for tests that a script cannot express.
type workspace struct {
	testing.TB
	dir     string
	program string
	env     []string
	// user, if set, is who runs the program.
	user *syscall.Credential
}

func newWorkspace(tb testing.TB) *workspace {
	tb.Helper()
	return workspaceIn(tb, "")
}

// memoryWorkspace is a quicker workspace, for a test of many jobs. The sandbox cannot read wheels there.
func memoryWorkspace(t *testing.T) *workspace {
	t.Helper()
	return workspaceIn(t, memoryDir(t))
}

func workspaceIn(tb testing.TB, parent string) *workspace {
	tb.Helper()
	// Not tb.TempDir: its name is too long for the sockets that commands make in TMPDIR.
	dir, err := os.MkdirTemp(parent, "verify-")
	must(tb, err)
	tb.Cleanup(func() { _ = os.RemoveAll(dir) })
	dir, err = filepath.EvalSymlinks(dir)
	must(tb, err)
	return &workspace{TB: tb, dir: dir, program: contract.Tool, env: append(os.Environ(), testEnv(dir)...)}
}

// setenv adds variables, each as NAME=VALUE, in place of any of the same name.
func (w *workspace) setenv(vars ...string) { w.env = append(w.env, vars...) }

func (w *workspace) abs(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(w.dir, path)
}

func (w *workspace) read(path string) string {
	w.Helper()
	data, err := os.ReadFile(w.abs(path))
	must(w, err)
	return string(data)
}

func (w *workspace) write(path, content string) {
	w.Helper()
	must(w, writeFile(w.abs(path), content))
}

// skill writes demo/ with the given names and contents, and case.json for it.
func (w *workspace) skill(files ...string) {
	w.Helper()
	for name, content := range defaultFiles {
		w.write(name, content)
	}
	for pair := range slices.Chunk(files, 2) {
		w.write("demo/"+pair[0], pair[1])
	}
}

func (w *workspace) command(args ...string) *exec.Cmd {
	cmd := exec.Command(w.program, args...)
	cmd.Dir = w.dir
	cmd.Env = w.env
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: w.user}
	cmd.Stdout = new(bytes.Buffer)
	cmd.Stderr = new(bytes.Buffer)
	return cmd
}

// run runs the program, checks its exit code, and returns its stdout.
func (w *workspace) run(want int, args ...string) string {
	w.Helper()
	cmd := w.command(args...)
	if got := exitCodeOf(w, cmd.Run()); got != want {
		w.Fatalf("%v: exit %d, want %d\n%s\n%s", args, got, want, cmd.Stdout, cmd.Stderr)
	}
	return fmt.Sprint(cmd.Stdout)
}

// runOther runs another program, which must succeed, and returns how long it took.
func (w *workspace) runOther(program string, args ...string) time.Duration {
	w.Helper()
	cmd := exec.Command(program, args...)
	cmd.Dir = w.dir
	cmd.Env = w.env
	began := time.Now()
	if out, err := cmd.CombinedOutput(); err != nil {
		w.Fatalf("%s: %v\n%s", program, err, out)
	}
	return time.Since(began)
}

// start runs the first step on case.json.
func (w *workspace) start(flags ...string) contract.RunBrief {
	w.Helper()
	return decode[contract.RunBrief](w, w.run(contract.ExitToAgent, append([]string{"case.json"}, flags...)...))
}

func (w *workspace) jobs() []string {
	jobs, _ := filepath.Glob(w.dir + "/jobs/verify-*")
	return jobs
}

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func eventually(tb testing.TB, what string, done func() bool) {
	tb.Helper()
	deadline := time.Now().Add(time.Minute)
	for !done() {
		if time.Now().After(deadline) {
			tb.Fatalf("gave up waiting for %s", what)
		}
		time.Sleep(5 * time.Millisecond)
	}
}

func exitCodeOf(tb testing.TB, err error) int {
	tb.Helper()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return exit.ExitCode()
	}
	must(tb, err)
	return 0
}

func decode[T any](tb testing.TB, text string) (v T) {
	tb.Helper()
	if err := json.Unmarshal([]byte(text), &v); err != nil {
		tb.Fatalf("%v in %q", err, text)
	}
	return v
}

func envelopeOf[T any](tb testing.TB, text string) contract.Envelope[T] {
	tb.Helper()
	return decode[contract.Envelope[T]](tb, text)
}

func validReport() string {
	return "## " + strings.Join(submission.Sections(), "\n\nSome words.\n\n## ") + "\n\nSome words.\n"
}

func writeFile(path, content string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	// A child that a parallel test forked now would hold the file open, and it could not be run: "text file busy".
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	return os.WriteFile(path, []byte(content), 0o644)
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// filesIn lists the files and links below dir.
func filesIn(dir string) (names []string) {
	_ = fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			names = append(names, name)
		}
		return nil
	})
	return names
}
