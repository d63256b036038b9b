package evidence

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/jobenv"
	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/lang/node"
	"skill-publish-verify/internal/lang/python"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/sys/digest"
	"skill-publish-verify/internal/sys/generated"
)

// Baseline is the job as it was before an agent touched it, and what the skill said then.
type Baseline struct {
	Dir  string      `json:"dir"`
	Tree *skill.Tree `json:"tree"`
	// Files has every file in the skill's copy, with those that installing left there.
	Files map[string]FileSum `json:"files"`
	// Packages maps the venv's distributions to their versions.
	Packages map[string]string `json:"packages"`
	SkillMD  string            `json:"skill_md"`
	Promised Promised          `json:"promised"`
	// Imports has, for each top-level module that the skill cannot do without, one place that imports it.
	Imports map[string]Place `json:"imports"`
	// PackageJSON is the text of the root package.json, if there is one.
	PackageJSON string `json:"package_json,omitempty"`

	// Findings are those of reading the skill. They are kept from the agent until its run is over.
	Findings []contract.Finding `json:"findings,omitempty"`

	document *skill.Document
}

// Digest names the published files by their content and modes.
func (b *Baseline) Digest() string {
	sums := map[string]FileSum{}
	for _, name := range b.Tree.Files {
		sums[name] = b.Files[name]
	}
	return digest.Of(sums)
}

// FileSum is enough to tell that a file has changed.
type FileSum struct {
	Hash       string `json:"hash"`
	Executable bool   `json:"executable,omitempty"`
}

// Place is a line of a published file.
type Place struct {
	File string `json:"file"`
	Line int    `json:"line"`
}

// TakeBaseline looks at the job's copy of the skill and at its venv.
func TakeBaseline(ctx context.Context, env *jobenv.Env, sources *lang.Sources) (*Baseline, error) {
	s := sources.Skill
	b := &Baseline{
		Dir: s.Dir, Tree: s.Tree, SkillMD: s.Text, Promised: promisedBy(s),
		Files: map[string]FileSum{}, Packages: map[string]string{}, Imports: map[string]Place{},
	}
	b.PackageJSON, _ = s.Read(node.PackageJSON)
	for _, name := range slices.Concat(s.Files, filesBelow(s.Dir)) {
		if _, done := b.Files[name]; !done {
			b.Files[name] = sumOf(filepath.Join(s.Dir, name))
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
	}
	for name, p := range python.Installed(env.PythonToolchain()) {
		b.Packages[name] = p.Version
	}
	for _, name := range python.Files(s) {
		source := sources.Of(name)
		if source == nil || skill.IsSample(name) && !strings.Contains(s.Text, name) {
			continue
		}
		for _, imp := range source.Imports {
			top := python.TopLevel(imp.Name)
			if _, known := b.Imports[top]; !known && !imp.Optional && top != "" {
				b.Imports[top] = Place{name, imp.Line}
			}
		}
	}
	return b, nil
}

// sumOf returns the zero FileSum for a file that is not there.
func sumOf(path string) FileSum {
	if target, err := os.Readlink(path); err == nil {
		return FileSum{Hash: "link to " + target}
	}
	f, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return FileSum{}
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil || !info.Mode().IsRegular() {
		return FileSum{}
	}
	hash := sha256.New()
	_, _ = io.CopyBuffer(hash, io.LimitReader(f, info.Size()), make([]byte, min(info.Size()+1, 64<<10)))
	return FileSum{Hash: fmt.Sprintf("%.12x", hash.Sum(nil)), Executable: info.Mode()&0o111 != 0}
}

// filesBelow lists the files and links below dir, caches aside.
func filesBelow(dir string) (names []string) {
	_ = fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
		case generated.IsCache(name) && entry.IsDir():
			return fs.SkipDir
		case !generated.IsCache(name) && !entry.IsDir():
			names = append(names, name)
		}
		return nil
	})
	return names
}
