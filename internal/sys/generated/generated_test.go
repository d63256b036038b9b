package generated

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func TestNames(t *testing.T) {
	for name, want := range map[string]string{
		".git":                "tooling local",
		"node_modules":        "tooling local installed cache",
		"venv/bin/tool":       "installed",
		"scripts/a.pyc":       "cache",
		"home/.config/uv":     "cache",
		"my.config/uv":        "",
		"venv_notes/build.md": "",
	} {
		var got []string
		for i, is := range []func(string) bool{IsTooling, IsLocal, IsInstalled, IsCache} {
			if is(name) {
				got = append(got, []string{"tooling", "local", "installed", "cache"}[i])
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

func TestMakeDirMarksOnlyAnEmptyDirectory(t *testing.T) {
	users := t.TempDir()
	ours := filepath.Join(users, "results")
	for _, dir := range []string{ours, users} {
		if err := MakeDir(dir); err != nil {
			t.Fatal(err)
		}
	}
	if !ByUs(ours, os.ModeDir) || ByUs(users, os.ModeDir) {
		t.Error("only the new directory should be marked")
	}
}

func TestMakeDirMarksADirectoryThatAFullDiskLeftUnmarked(t *testing.T) {
	dir := t.TempDir()
	var usual syscall.Rlimit
	if err := syscall.Getrlimit(syscall.RLIMIT_FSIZE, &usual); err != nil {
		t.Fatal(err)
	}
	_ = syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Max: usual.Max})
	err := MakeDir(dir)
	_ = syscall.Setrlimit(syscall.RLIMIT_FSIZE, &usual)
	if err == nil {
		t.Fatal("the mark was written with no room for it")
	}
	if err := MakeDir(dir); err != nil || !ByUs(dir, os.ModeDir) {
		t.Errorf("the second try did not mark it: %v", err)
	}
}
