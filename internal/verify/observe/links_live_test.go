//go:build live && linux

package observe

import (
	"os"
	"path/filepath"
	"testing"

	"skill-publish-verify/internal/sys/proc"
)

func TestLiveALinkInTheJobOpensNothing(t *testing.T) {
	for _, sandbox := range []string{proc.SandboxBwrap, proc.SandboxLandlock} {
		for _, sealed := range []bool{true, false} {
			j := newSealedJob(t, sandbox)
			j.env.Sandbox.Sealed = sealed
			j.env.Sandbox.Writable = append(j.env.Sandbox.Writable, filepath.Join(j.env.Dir, "cache"))
			outside := visibleDir(t)
			swap := "mv slash_tmp old; ln -s " + outside + " slash_tmp && ln -s " + outside + " cache"
			if step := j.run(swap, false); step.ExitCode != 0 {
				t.Fatal(step.Output())
			}
			step := j.run(`touch cache/made; file=$(mktemp -p /tmp) && ls slash_tmp/ && rm "$file"`, false)
			if entries, _ := os.ReadDir(outside); len(entries) > 0 || step.ExitCode != 0 || step.Stdout != "" {
				t.Errorf("%s, sealed %v: %v\n%s", sandbox, sealed, entries, step.Output())
			}
		}
	}
}
