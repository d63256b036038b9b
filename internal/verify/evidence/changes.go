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
	"skill-publish-verify/internal/verify/rules"
)

// changes compares the skill's folder with the baseline. They are in the order of their names.
func (b *Baseline) changes(ctx context.Context) ([]rules.Change, error) {
	now, err := scanSkill(ctx, b.Dir, b.Tree)
	if err != nil {
		return nil, err
	}
	var all []rules.Change
	add := func(name string, kind rules.ChangeKind) {
		all = append(all, rules.Change{Name: name, Kind: kind, Time: changeTime(filepath.Join(b.Dir, name))})
	}
	for _, name := range b.Tree.Files {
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
	slices.SortFunc(all, func(a, b rules.Change) int { return strings.Compare(a.Name, b.Name) })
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
				return promised.Has(name) && !strings.Contains(b.PackageJSON, `"`+name+`"`)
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
