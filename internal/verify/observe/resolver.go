package observe

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"skill-publish-verify/internal/jobenv"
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
	// inSight keeps a link or a false report from bringing into the evidence what the seal hides.
	inSight func(path string) bool

	resolved map[string]string
	heads    map[string]string
	codeUsed int
}

func newResolver(env *jobenv.Env) *resolver {
	res := &resolver{env: env, secrets: env.Redactor(), resolved: map[string]string{}, heads: map[string]string{}}
	res.dir = disk.Resolve(env.Dir)
	res.skill = disk.Resolve(filepath.Join(env.Dir, jobenv.SkillDir))
	res.tmp = env.Sandbox.Tmp
	res.inSight = func(string) bool { return true }
	if env.Sandbox.Sealed {
		res.inSight = env.Sandbox.Sight()
	}
	res.prepared = time.Now()
	if info, err := env.Files().Lstat(env.HooksStamp()); err == nil {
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
		found = disk.Resolve(res.outside(filepath.Clean(seen)))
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

// head returns the start of a text file, redacted, or "" for anything else.
func (res *resolver) head(path string) string {
	text, ok := res.heads[path]
	if !ok && res.inSight(path) {
		text = res.secrets.Replace(startOfText(path, 2*maxCode)) // more than is kept, so as not to cut a secret
		text = strings.Clone(excerpt.Head(text, maxCode))
		res.heads[path] = text
	}
	return text
}

// startOfText returns "" for a binary file, and for a pipe, which the script of "bash <(...)" is.
func startOfText(path string, size int64) string {
	if disk.Within("/proc", path) {
		return ""
	}
	data := disk.Head(path, size)
	if slices.Contains(data, 0) {
		return ""
	}
	return string(data)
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
	if p.Script != "" && !res.isInJob(p.Script) || res.codeUsed > codeBudget {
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

// isInJob counts /tmp as the job's, since without a sandbox that is where an agent keeps its own files.
func (res *resolver) isInJob(path string) bool {
	return disk.Within(res.dir, path) || disk.Within(disk.Resolve("/tmp"), path)
}

// addHashes notes how the job's scripts stand. That shows an edit which is later taken back, and a faithful copy.
func (res *resolver) addHashes(ran []Process) {
	hashes := map[string]string{}
	for i := range ran {
		p := &ran[i]
		_, known := hashes[p.Script]
		if !known && p.ScriptHash == "" && res.isInJob(p.Script) && res.inSight(p.Script) {
			hashes[p.Script] = HashOf(p.Script)
		}
		p.ScriptHash = cmp.Or(p.ScriptHash, hashes[p.Script])
	}
}
