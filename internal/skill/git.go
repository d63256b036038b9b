package skill

import (
	"bytes"
	"context"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
	"time"

	"github.com/rs/zerolog"

	"skill-publish-verify/internal/disk"
	"skill-publish-verify/internal/proc"
)

func inRepository(dir string) bool {
	for ; !disk.Exists(filepath.Join(dir, ".git")); dir = filepath.Dir(dir) {
		if dir == filepath.Dir(dir) {
			return false
		}
	}
	return true
}

// askGit learns which paths below rel git ignores. Only git can say: a tracked
// file is published whatever the patterns are.
func (l *lister) askGit(ctx context.Context, rel string) {
	dir := filepath.Join(l.dir, rel)
	listing, err := git(ctx, dir, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
	if err != nil {
		// Deep inside an ignored directory, some versions of ls-files give up.
		if _, whole := git(ctx, dir, "check-ignore", "--quiet", "."); whole != nil && ctx.Err() == nil {
			zerolog.Ctx(ctx).Warn().Msgf("cannot tell what git ignores in %s, so nothing is left out for that: %v", dir, err)
		}
		return
	}
	names := strings.FieldsFunc(listing, func(r rune) bool { return r == 0 })
	for _, name := range names {
		if rel == "." && (name == "./" || strings.EqualFold(name, FileName)) {
			return // the skill is ignored as a whole, so it is published some other way
		}
	}
	for _, name := range names {
		l.ignored[path.Join(rel, name)] = true
	}
}

func git(ctx context.Context, dir string, args ...string) (string, error) {
	program, err := exec.LookPath("git")
	if err != nil {
		return "", err
	}
	// Inside a git hook, GIT_DIR and its kin would point at another repository.
	var env []string
	for _, name := range []string{"PATH", "HOME", "XDG_CONFIG_HOME", "GIT_CONFIG_GLOBAL", "GIT_CONFIG_NOSYSTEM"} {
		if value, ok := os.LookupEnv(name); ok {
			env = append(env, name+"="+value)
		}
	}
	var out bytes.Buffer
	_, err = proc.Check(ctx, proc.Command{
		// A repository's own fsmonitor setting names a program to run.
		Argv: append([]string{program, "-c", "core.fsmonitor=false", "--no-optional-locks"}, args...),
		Dir:  dir, Env: env, Stdout: &out, Timeout: time.Minute,
	})
	return out.String(), err
}
