// Package self knows where this program and its cache are.
package self

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/shell"
)

// Command returns a shell line that runs this program with args from any directory.
func Command(args ...string) string { return shell.Join(append([]string{Path()}, args...)) }

// Path returns a path to this program that stays valid after it exits.
func Path() string { return path() }

var path = sync.OnceValue(func() string {
	exe, err := os.Executable()
	if err != nil {
		return contract.Tool
	}
	// "go run" builds into go-build123/b001/exe/, which it deletes on exit.
	if filepath.Base(filepath.Dir(exe)) == "exe" && strings.Contains(exe, "/go-build") {
		if kept, err := keepCopy(exe); err == nil {
			return kept
		}
	}
	return exe
})

func keepCopy(exe string) (string, error) {
	cache := ProgramCacheDir()
	if cache == "" {
		return "", os.ErrNotExist
	}
	data, err := os.ReadFile(exe)
	if err != nil {
		return "", err
	}
	kept := filepath.Join(cache, "bin", fmt.Sprintf("%.8x", sha256.Sum256(data)), contract.Tool)
	if disk.Exists(kept) {
		return kept, nil
	}
	if err := os.MkdirAll(filepath.Dir(kept), 0o700); err != nil {
		return "", err
	}
	return kept, disk.WriteFile(kept, data, 0o755)
}
