package observe

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"skill-publish-verify/internal/jobenv"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/excerpt"
	"skill-publish-verify/internal/sys/secret"
)

// Bounds on Process.Code. Once a step has used up its budget, a script gets only enough to show that it exists.
const (
	maxCode    = 32 << 10
	minCode    = 200
	codeBudget = 512 << 10
)

// resolver turns the paths that the processes of a job saw into the machine's, and reads their scripts.
type resolver struct {
	env     *jobenv.Env
	secrets secret.Redactor
	// dir, skill and tmp have their links resolved. tmp is where the job's own /tmp is, or "".
	dir, skill, tmp string
	// prepared is when the job was handed to its agent.
	prepared time.Time

	resolved map[string]string
	heads    map[string]string
	codeUsed int
}

func newResolver(env *jobenv.Env) *resolver {
	res := &resolver{env: env, secrets: env.Redactor(), resolved: map[string]string{}, heads: map[string]string{}}
	res.dir = resolve(env.Dir)
	res.skill = resolve(filepath.Join(env.Dir, jobenv.SkillDir))
	res.tmp = env.Sandbox.Tmp
	res.prepared = time.Now()
	if info, err := os.Stat(env.HooksStamp()); err == nil {
		res.prepared = info.ModTime()
	}
	return res
}

// path returns where a path really is, that a process gave in dir. dir is already the machine's.
func (res *resolver) path(dir, seen string) string {
	if seen == "" {
		return ""
	}
	if !filepath.IsAbs(seen) {
		seen = filepath.Join(dir, seen)
	}
	found, ok := res.resolved[seen]
	if !ok {
		found = resolve(res.outside(filepath.Clean(seen)))
		res.resolved[seen] = found
	}
	return found
}

// outside moves a path out of the job's own /tmp. The job, and the programs that it may use, are seen through that.
func (res *resolver) outside(path string) string {
	rest, inTmp := strings.CutPrefix(path+"/", "/tmp/")
	isShown := func(dir string) bool { return dir != "" && disk.Within(dir, path) }
	if res.tmp == "" || !inTmp || isShown(res.env.Dir) || isShown(res.dir) ||
		slices.ContainsFunc(res.env.Sandbox.Readable, isShown) {
		return path
	}
	return filepath.Join(res.tmp, rest)
}

// resolve follows the links in as much of a path as exists.
func resolve(path string) string {
	if found, err := filepath.EvalSymlinks(path); err == nil {
		return found
	}
	dir := filepath.Dir(path)
	if dir == path {
		return path
	}
	return filepath.Join(resolve(dir), filepath.Base(path))
}

// head returns the start of a text file, redacted, or "" for anything else.
func (res *resolver) head(path string) string {
	text, ok := res.heads[path]
	if !ok {
		text = res.secrets.Replace(readStart(path, 2*maxCode)) // more than is kept, so as not to cut a secret
		text = strings.Clone(excerpt.Head(text, maxCode))
		res.heads[path] = text
	}
	return text
}

func readStart(path string, size int64) string {
	// A script may be a pipe, as in "bash <(...)", or a device.
	if !isFile(path) || disk.Within("/proc", path) {
		return ""
	}
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return ""
	}
	defer file.Close()
	data, _ := io.ReadAll(io.LimitReader(file, size))
	if slices.Contains(data, 0) {
		return ""
	}
	return string(data)
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// shebang returns the words of a file's #! line.
func (res *resolver) shebang(path string) []string {
	line, _, _ := strings.Cut(res.head(path), "\n")
	rest, ok := strings.CutPrefix(line, "#!")
	if !ok {
		return nil
	}
	return strings.Fields(rest)
}

// source returns the start of what a process ran.
func (res *resolver) source(p *Process) string {
	if p.Script == "" {
		return p.Code
	}
	return res.head(p.Script)
}

func (res *resolver) addCode(p *Process) {
	if p.Script != "" && p.Code == "" && !res.isAsPublished(p.Script) {
		p.Code = res.head(p.Script)
	}
	limit := maxCode
	isMachines := p.Script != "" && !disk.Within(res.dir, p.Script) && !disk.Within(resolve("/tmp"), p.Script)
	if isMachines || res.codeUsed > codeBudget {
		limit = minCode
	}
	if len(p.Code) > limit {
		p.Code = excerpt.Head(res.secrets.Replace(p.Code), limit)
	}
	res.codeUsed += len(p.Code)
}

func (res *resolver) isAsPublished(path string) bool {
	info, err := os.Stat(path)
	return err == nil && disk.Within(res.skill, path) && !info.ModTime().After(res.prepared)
}

// addHashes notes how the skill's scripts stand, so that an edit which is later taken back is still known.
func (res *resolver) addHashes(ran []Process) {
	hashes := map[string]string{}
	plugin := filepath.Join(res.dir, skill.PluginDir)
	for i := range ran {
		script := ran[i].Script
		if _, known := hashes[script]; !known && (disk.Within(res.skill, script) || disk.Within(plugin, script)) {
			hashes[script] = HashOf(script)
		}
		ran[i].ScriptHash = hashes[script]
	}
}
