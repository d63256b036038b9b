//go:build live

package main

import (
	"os"
	"os/exec"
	"strings"
	"testing"
)

// TestLiveScripts needs uv, npm and the package indexes.
func TestLiveScripts(t *testing.T) {
	for _, program := range []string{"uv", "npm"} {
		_, err := exec.LookPath(program)
		must(t, err)
	}
	// The scripts get this machine's way to the indexes, in place of none.
	env := []string{"PIP_NO_INDEX=", "PIP_CONFIG_FILE=", "REAL_HOME=" + os.Getenv("HOME")}
	for _, v := range os.Environ() {
		name, _, _ := strings.Cut(strings.ToUpper(v), "=")
		if strings.HasPrefix(name, "PIP_") || strings.HasSuffix(name, "_PROXY") || strings.Contains(name, "CERT") || strings.Contains(name, "CA_BUNDLE") {
			env = append(env, v)
		}
	}
	runScripts(t, "testdata/live", env...)
}
