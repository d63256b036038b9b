package evidence

import (
	"context"
	"encoding/json"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/lang/node"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/shell"
	"skill-publish-verify/internal/verify/observe"
	"skill-publish-verify/internal/verify/rules"
)

// changes returns what was changed in the skill's folder and in its copies, in the order of the names.
func (b *Baseline) changes(
	ctx context.Context, job disk.Beneath, copies []string, steps []observe.Step,
) ([]rules.Change, error) {
	all, err := b.changesIn(ctx, job, b.Dir)
	if err != nil {
		return nil, err
	}
	for _, dir := range copies {
		inCopy, err := b.changesIn(ctx, job, dir)
		if err != nil {
			return nil, err
		}
		// A copy need not be whole.
		all = append(all, slices.DeleteFunc(inCopy, func(c rules.Change) bool { return c.Kind == rules.Removed })...)
	}
	all = append(all, b.passingEdits(steps)...)
	slices.SortStableFunc(all, func(a, b rules.Change) int { return strings.Compare(a.Name, b.Name) })
	return slices.CompactFunc(all, func(a, b rules.Change) bool { return a.Name == b.Name }), nil
}

// passingEdits returns the edits that scripts had when they ran, which the agent may have taken back since.
func (b *Baseline) passingEdits(steps []observe.Step) (edits []rules.Change) {
	for _, step := range steps {
		for _, p := range step.Ran {
			name := disk.Rel(b.Dir, p.Script)
			published := b.Files[name].Hash
			if published != "" && p.ScriptHash != "" && (p.ScriptHash != published || b.editedAndRestored(step, name)) {
				edits = append(edits, rules.Change{Name: name, Kind: rules.Edited, Time: step.Started})
			}
		}
	}
	return edits
}

// editedAndRestored reports whether a step wrote a file, and has two commands that would.
func (b *Baseline) editedAndRestored(step observe.Step, name string) bool {
	if changeTime(filepath.Join(b.Dir, name)).Before(step.Started) {
		return false
	}
	writers := slices.DeleteFunc(shell.Commands(step.Argv), func(c shell.Command) bool { return !skill.Edits(c, name) })
	return len(writers) > 1
}

// copies returns the folders that have the skill's SKILL.md and that a script was run from, other than its own.
// Documents often tell a user to keep a skill in some place, such as ~/.claude/skills.
func (b *Baseline) copies(job string, steps []observe.Step) (dirs []string) {
	seen := map[string]bool{b.Dir: true, job: true}
	for _, step := range steps {
		for _, p := range step.Ran {
			for dir := filepath.Dir(p.Script); disk.Within(job, dir) && !seen[dir]; dir = filepath.Dir(dir) {
				seen[dir] = true
				if hash := observe.HashOf(filepath.Join(dir, skill.FileName)); hash == b.Files[skill.FileName].Hash {
					dirs = append(dirs, dir)
				}
			}
		}
	}
	return dirs
}

// changesIn compares a folder with the baseline.
func (b *Baseline) changesIn(ctx context.Context, job disk.Beneath, dir string) ([]rules.Change, error) {
	now, err := scanSkill(ctx, job, dir, b.Tree)
	if err != nil {
		return nil, err
	}
	var all []rules.Change
	add := func(name string, kind rules.ChangeKind) {
		all = append(all, rules.Change{Name: name, Kind: kind, Time: changeTime(filepath.Join(dir, name))})
	}
	for _, name := range b.Tree.Shipped() {
		before := b.Files[name]
		switch file := now[name]; {
		case file.Hash == "" && before.Hash != "":
			add(name, rules.Removed)
		case file.Hash != before.Hash:
			add(name, rules.Edited)
		case file.Executable() && !before.Executable():
			add(name, rules.MadeExecutable)
		}
	}
	for _, name := range now.Files() {
		if _, existed := b.Files[name]; !existed && !b.Tree.Has(name) {
			add(name, rules.Added)
		}
	}
	return all, nil
}

// changeTime is when a file was last written, moved or given another mode. It is zero if the file is gone.
func changeTime(path string) time.Time {
	var stat unix.Stat_t
	if unix.Lstat(path, &stat) != nil {
		return time.Time{}
	}
	return time.Unix(stat.Ctim.Unix())
}

// onlyPromisedPackagesAdded reports whether all that changed in the root
// package.json is what a documented "npm install NAME" does to it.
func (b *Baseline) onlyPromisedPackagesAdded(promised lang.Promised) bool {
	now, _ := contract.ReadText(filepath.Join(b.Dir, node.PackageJSON), contract.MaxSkillMDBytes)
	var rest [2]string
	for i, text := range []string{b.PackageJSON, now} {
		// The file is free-form, and all of it has to be compared.
		var manifest map[string]any
		if json.Unmarshal([]byte(text), &manifest) != nil {
			return false
		}
		for _, group := range []string{"dependencies", "devDependencies"} {
			packages, _ := manifest[group].(map[string]any)
			maps.DeleteFunc(packages, func(name string, _ any) bool {
				return promised.Has(name)
			})
			if len(packages) == 0 {
				delete(manifest, group)
			}
		}
		canonical, _ := json.Marshal(manifest)
		rest[i] = string(canonical)
	}
	return rest[0] == rest[1]
}
