package main

import (
	"archive/zip"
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

	"github.com/rogpeppe/go-internal/testscript"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/sys/shell"
	"skill-publish-verify/internal/verify/submission"
)

// cacheHome is shared by all tests, so that pip is unpacked once.
var cacheHome string

type testRun struct{ *testing.M }

func (s testRun) Run() int {
	var err error
	if cacheHome, err = os.MkdirTemp("", "verify-cache-"); err != nil {
		panic(err)
	}
	defer func() { _ = os.RemoveAll(cacheHome) }()
	return s.M.Run()
}

// TestMain puts the test binary on PATH under the program's name.
func TestMain(m *testing.M) {
	testscript.Main(testRun{m}, map[string]func(){contract.Tool: main, "scholar": scholar})
}

// offline keeps a test's jobs in dir and its installs away from any index.
func offline(dir string) []string {
	return []string{
		"SKILL_VERIFY_WORK_ROOT=" + dir + "/jobs", "XDG_CACHE_HOME=" + cacheHome,
		"PIP_NO_INDEX=1", "PIP_FIND_LINKS=" + dir + "/wheels", "PIP_CONFIG_FILE=" + os.DevNull,
	}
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
	// Not tb.TempDir: its name is too long for the sockets that commands make in TMPDIR.
	dir, err := os.MkdirTemp("", "verify-")
	must(tb, err)
	tb.Cleanup(func() { _ = os.RemoveAll(dir) })
	dir, err = filepath.EvalSymlinks(dir)
	must(tb, err)
	return &workspace{TB: tb, dir: dir, program: contract.Tool, env: append(os.Environ(), offline(dir)...)}
}

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func (w *workspace) write(path, content string) {
	w.Helper()
	if !filepath.IsAbs(path) {
		path = filepath.Join(w.dir, path)
	}
	must(w, os.MkdirAll(filepath.Dir(path), 0o755))
	must(w, os.WriteFile(path, []byte(content), 0o644))
}

// skill writes demo/ with the given names and contents, and case.json for it.
func (w *workspace) skill(files ...string) {
	w.Helper()
	w.write("demo/SKILL.md", "---\nname: demo\ndescription: Shows a thing. Use in tests.\n---\nAnswer politely.\n")
	w.write("case.json", `{"skill_path": "demo", "demand": "Show it."}`)
	for pair := range slices.Chunk(files, 2) {
		w.write("demo/"+pair[0], pair[1])
	}
}

func (w *workspace) command(args ...string) *exec.Cmd {
	cmd := exec.Command(w.program, args...)
	cmd.Dir, cmd.Env, cmd.SysProcAttr = w.dir, w.env, &syscall.SysProcAttr{Credential: w.user}
	cmd.Stdout, cmd.Stderr = new(bytes.Buffer), new(bytes.Buffer)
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

// start runs the first step on case.json.
func (w *workspace) start(flags ...string) contract.RunBrief {
	w.Helper()
	return decode[contract.RunBrief](w, w.run(contract.ExitToAgent, append([]string{"case.json"}, flags...)...))
}

func (w *workspace) jobs() []string {
	jobs, _ := filepath.Glob(w.dir + "/jobs/verify-*")
	return jobs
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

func validReport() string {
	return "## " + strings.Join(submission.Sections(), "\n\nSome words.\n\n## ") + "\n\nSome words.\n"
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

// writeWheel builds version 1.0 of a distribution with one module.
func writeWheel(dir, name, module string, requires ...string) error {
	base := strings.ReplaceAll(name, "-", "_") + "-1.0"
	info := base + ".dist-info/"
	files := map[string]string{
		module + ".py":    "VALUE = 1\n",
		info + "METADATA": strings.Join(append([]string{"Metadata-Version: 2.1\nName: " + name + "\nVersion: 1.0"}, requires...), "\nRequires-Dist: ") + "\n",
		info + "WHEEL":    "Wheel-Version: 1.0\nGenerator: test\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
		info + "RECORD":   fmt.Sprintf("%s.py,,\n%[2]sMETADATA,,\n%[2]sWHEEL,,\n%[2]sRECORD,,\n", module, info),
	}
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	for path, content := range files {
		f, err := archive.Create(path)
		if err != nil {
			return err
		}
		fmt.Fprint(f, content)
	}
	return errors.Join(archive.Close(), os.MkdirAll(dir, 0o755), os.WriteFile(filepath.Join(dir, base+"-py3-none-any.whl"), data.Bytes(), 0o644))
}

func (w *workspace) read(path string) string {
	w.Helper()
	if !filepath.IsAbs(path) {
		path = filepath.Join(w.dir, path)
	}
	data, err := os.ReadFile(path)
	must(w, err)
	return string(data)
}

// scripted returns the --agent-cmd of a script in testdata.
func (w *workspace) scripted(name string) string {
	w.Helper()
	script, err := filepath.Abs("testdata/" + name)
	must(w, err)
	return shell.Join([]string{"env", "WORK=" + w.dir, "python3", script})
}
