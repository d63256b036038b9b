package jobenv

import (
	"encoding/json"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"skill-publish-verify/internal/lang/languages"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/generated"
)

// maxScriptRead is how much of a shell script is searched for variables.
const maxScriptRead = 256 << 10

// readBySkill returns the hooks' variables that the skill's shell scripts read.
// The first command works that out, so that a job's start does not wait for it.
func (e *Env) readBySkill() []string {
	memo := filepath.Join(e.hooksDir(), "read-by-skill.json")
	var read []string
	if kept, err := e.Files().ReadFile(memo); err == nil && json.Unmarshal(kept, &read) == nil {
		return read
	}
	root, _ := filepath.EvalSymlinks(filepath.Join(e.Dir, SkillDir))
	if !e.Files().Has(root) {
		return nil
	}
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil: // a command cannot read it either
		case entry.IsDir() && generated.IsTooling(entry.Name()):
			return fs.SkipDir
		case entry.Type().IsRegular() && (languages.All.IsShell(path) || filepath.Ext(path) == ""):
			read = append(read, hookVariablesIn(string(disk.Head(path, maxScriptRead)))...)
		}
		return nil
	})
	slices.Sort(read)
	read = slices.Compact(read)
	data, _ := json.Marshal(read)              // strings always encode
	_ = e.Files().WriteFile(memo, data, 0o600) // or else the next command looks again
	return read
}

// hookVariablesIn returns the hooks' variables that shell code reads. ${NAME:+...} does not count:
// it is how a script adds to a list, whether or not there is one.
func hookVariablesIn(code string) (read []string) {
	for _, l := range languages.All {
		if l.Hook == nil || !strings.Contains(code, l.Hook.Variable) {
			continue
		}
		use := regexp.MustCompile(`\$\{` + l.Hook.Variable + `:?\+[^}]*\}|(\$\{?` + l.Hook.Variable + `\b)`)
		if slices.ContainsFunc(use.FindAllStringSubmatch(code, -1), func(m []string) bool { return m[1] != "" }) {
			read = append(read, l.Hook.Variable)
		}
	}
	return read
}
